// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Assigning, defining and deleting properties, by JavaScript's rules in strict mode. */
#include "core/attention.h"
#include "object/change.h"
#include "object/site.h"

static bool inherits_nonwritable(struct kshape_view view, struct kshape_value name)
{
	struct kshape_container *holder;
	struct kshape_value value;

	while ((holder = kshape_view_prototype(view))) {
		int attributes;

		view = kshape_object_view(kshape_as_object(holder));
		attributes = kshape_view_own(view, name, &value);
		if (attributes >= 0)
			return attributes & KSHAPE_NONWRITABLE;
	}
	return false;
}

static bool keeps_value(const struct kshape_write *write, struct kshape_value value)
{
	struct kshape_value given = kshape_unpack(write->word);

	return kshape_is_absent(given) || (given.type == value.type && kshape_equal(given, value));
}

/*
 * Under rcu_read_lock(), judge a write to a property that has @attributes and @value, or
 * that is not there if @attributes is negative.  Return: Its new attributes, -ECANCELED
 * or -EPERM.
 */
int kshape_write_permit(struct kshape_write *write, struct kshape_view view, int attributes,
			struct kshape_value value)
{
	bool absent = attributes < 0;

	if (write->condition && kshape_is_absent(write->condition->value) != absent)
		return -ECANCELED;
	if (absent) {
		if (kshape_view_closed(view) ||
		    (!write->defines && inherits_nonwritable(view, write->name)))
			return -EPERM;
		write->word = write->word ?: kshape_oddball_word(kshape_undefined());
		return write->attributes;
	}
	if (!write->defines)
		return attributes & KSHAPE_NONWRITABLE ? -EPERM : attributes;
	if (!(attributes & KSHAPE_NONCONFIGURABLE))
		return write->attributes;
	/* All that may still change is that it stops being writable. */
	if (write->attributes != attributes &&
	    write->attributes != (attributes | KSHAPE_NONWRITABLE))
		return -EPERM;
	return attributes & KSHAPE_NONWRITABLE && !keeps_value(write, value) ? -EPERM :
									       write->attributes;
}

/* If it succeeds, the write's word is the one displaced.  Ends the read section. */
static int write_shaped(struct kshape_object *object, struct kshape_view view,
			struct kshape_write *write)
	__releases(RCU)
{
	int offset = write->site ? kshape_site_find(write->site, view.shape, write->name) :
				   kshape_shape_find(view.shape, view.shape->count, write->name);
	int before = offset < 0 ? -ENOENT : kshape_owner(view.shape, offset)->edge.attributes;
	struct kshape_value value = kshape_absent();
	struct kshape_change change;
	int after, err;

	if (offset >= 0 && write->defines)
		value = kshape_unpack(READ_ONCE(view.slots[offset]));
	after = kshape_write_permit(write, view, before, value);
	if (offset < 0 && write->budget == KSHAPE_NO_WAIT && after != -ECANCELED)
		after = -ENOENT;
	if (after < 0 || after == before) {
		err = min(after, 0);
		if (!err && write->word != KSHAPE_HOLE)
			err = kshape_update_slot(object, view.shape, offset, write);
		rcu_read_unlock();
		return err;
	}

	change = kshape_change_begin(object, view);
	rcu_read_unlock();
	change.word = write->word;
	change.offset = offset;
	if (offset < 0)
		err = kshape_change_add(&change, (struct kshape_edge){ write->name, after });
	else
		err = kshape_change_remake(&change, (struct kshape_recipe){
			.redefine = true,
			.attributes = after,
		});
	write->word = change.word;
	return err;
}

/* If the word could close a cycle, that must have been noted. */
int kshape_object_write(struct kshape_store *store, struct kshape_object *object,
			struct kshape_write *write)
{
	u64 word = write->word;
	int err;

	do {
		struct kshape_view view;

		write->word = word;
		rcu_read_lock();
		view = kshape_object_view(object);
		if (!view.shape) {
			rcu_read_unlock();
			if (write->site)
				kshape_site_count(write->site, KSHAPE_MISS_DICTIONARY);
			return kshape_dictionary_write(view, write);
		}
		err = write_shaped(object, view, write);
		if (err == -EAGAIN && write->budget != KSHAPE_NO_WAIT)
			kshape_await_resume(store);
	} while (err == -EAGAIN);

	if (err)
		kshape_drop_as(store, word, write->budget);
	else
		kshape_retire_as(store, write->word, write->budget);
	return err;
}

/* Make @write, which has no word yet, with a caller's value. */
int kshape_object_set(struct kshape_object *object, struct kshape_write *write,
		      struct kshape_value value)
{
	struct kshape_store *store = kshape_store_of(&object->container);
	u64 work = 0;
	int err;

	if (write->name.type != KSHAPE_STRING)
		return -EDOM;
	if (write->name.len > KSHAPE_KEY_MAX)
		return -ENAMETOOLONG;
	rcu_read_lock();
	err = write->defines ? 0 : kshape_check_name(&object->container, write->name, &work);
	rcu_read_unlock();
	if (!err && (!write->defines || !kshape_is_absent(value)))
		err = kshape_note_link(store, &object->container, value) ?:
		      kshape_pack_as(store, value, &write->word, write->budget);
	return err ?: kshape_object_write(store, object, write);
}

/**
 * kshape_object_define() - give an own property a value and attributes
 * @object: the object
 * @name: a string
 * @value: any value; %KSHAPE_ABSENT keeps the old one, or gives a new property undefined
 * @attributes: any of %KSHAPE_NONWRITABLE, %KSHAPE_NONENUMERABLE and %KSHAPE_NONCONFIGURABLE
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EPERM where JavaScript's defineProperty() would throw, or an error as
 * from kshape_set().
 */
int kshape_object_define(struct kshape_container *object, struct kshape_value name,
			 struct kshape_value value, unsigned int attributes)
{
	struct kshape_write write = { .name = name, .defines = true, .attributes = attributes };

	if (!kshape_is_object(object))
		return -EOPNOTSUPP;
	if (attributes & ~KSHAPE_ATTRIBUTES)
		return -EINVAL;
	return kshape_object_set(kshape_as_object(object), &write, value);
}
EXPORT_SYMBOL_GPL(kshape_object_define);

/* @condition may be NULL. */
int kshape_object_delete(struct kshape_object *object, struct kshape_value key,
			 const struct kshape_condition *condition)
{
	struct kshape_change change;
	struct kshape_store *store;
	int offset, err;

	if (key.type != KSHAPE_STRING)
		return -EDOM;
	do {
		struct kshape_view view;

		rcu_read_lock();
		view = kshape_object_view(object);
		if (!view.shape) {
			rcu_read_unlock();
			return kshape_dictionary_delete(view.body->dictionary, key, condition);
		}
		offset = kshape_shape_find(view.shape, view.shape->count, key);
		if (offset < 0 ||
		    kshape_owner(view.shape, offset)->edge.attributes & KSHAPE_NONCONFIGURABLE) {
			rcu_read_unlock();
			return offset < 0 ? -ENOENT : -EPERM;
		}
		store = view.shape->store;
		change = kshape_change_begin(object, view);
		rcu_read_unlock();
		change.offset = offset;
		change.condition = condition;
		err = kshape_change_remove(&change);
	} while (err == -EAGAIN);

	if (!err)
		kshape_retire(store, change.word);
	return err;
}

/* Move every property to @to, as kshape_map_drain() does.  The object becomes a dictionary. */
int kshape_object_drain(struct kshape_object *object, struct kshape_map *to)
{
	int err;

	do {
		struct kshape_change change;
		struct kshape_view view;

		rcu_read_lock();
		view = kshape_object_view(object);
		if (!view.shape || !kshape_view_is_plain(view)) {
			rcu_read_unlock();
			return view.shape ? -EPERM : kshape_dictionary_drain(view, to);
		}
		change = kshape_change_begin(object, view);
		rcu_read_unlock();
		err = kshape_change_to_dictionary(&change, "drain", KSHAPE_OVERDRAW);
	} while (err == -EAGAIN);
	return err;
}

/* A task that is killed cannot finish the survey, but the change has been made. */
static int level_reached(struct kshape_object *object, u32 asked)
{
	int level = kshape_object_integrity(object);

	return level < 0 && asked != KSHAPE_EXTENSIBLE ? asked : level;
}

/* Return: The level that it now has, or an error. */
int kshape_object_restrict(struct kshape_object *object, u32 integrity)
{
	struct kshape_recipe recipe = { .close = true };
	int err = integrity == KSHAPE_EXTENSIBLE ? 0 : -EAGAIN;

	if (integrity >= KSHAPE_SEALED)
		recipe.forced |= KSHAPE_NONCONFIGURABLE;
	if (integrity == KSHAPE_FROZEN)
		recipe.forced |= KSHAPE_NONWRITABLE;
	while (err == -EAGAIN) {
		struct kshape_change change;
		struct kshape_view view;

		rcu_read_lock();
		view = kshape_object_view(object);
		if (!view.shape) {
			rcu_read_unlock();
			kshape_dictionary_restrict(view.body->dictionary, recipe.forced);
			return level_reached(object, integrity);
		}
		change = kshape_change_begin(object, view);
		rcu_read_unlock();
		err = kshape_change_remake(&change, recipe);
	}
	return err ?: level_reached(object, integrity);
}
