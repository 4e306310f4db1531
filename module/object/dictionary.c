// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Objects without a shape: a table of values and, for the few that need it, one of attributes. */
#include "object/object.h"
#include "table/write.h"

static struct kshape_shape *hold_base(struct kshape_shape *shape)
{
	struct kshape_shape *base = kshape_shape_base(shape);

	return base ? kshape_shape_hold(base) : NULL;
}

/* Return: A private table with the shape's names, or just those with attributes; or NULL. */
static struct kshape_map *table_for(struct kshape_shape *shape, bool of_attributes, bool numbered,
				    enum kshape_budget budget)
{
	struct kshape_map *map;
	u32 offset, count = 0;

	for (offset = 0; offset < shape->count; offset++)
		count += !of_attributes || kshape_owner(shape, offset)->edge.attributes;
	if (of_attributes && !count)
		return NULL;
	map = kshape_map_create(shape->store, KSHAPE_OBJECT,
				(struct kshape_table_size){ count, numbered ? count : 0 }, budget);
	for (offset = 0; !IS_ERR(map) && offset < shape->count; offset++) {
		const struct kshape_edge *edge = &kshape_owner(shape, offset)->edge;

		if (!of_attributes || edge->attributes)
			kshape_map_preset(map, edge->name, kshape_int(edge->attributes));
	}
	return map;
}

static void drop_table(struct kshape_store *store, struct kshape_map *map)
{
	if (!IS_ERR_OR_NULL(map))
		kshape_drop_container(store, &map->container);
}

/*
 * Make a dictionary like @shape.  The caller puts the real values and numbers in its
 * table, and passes on the object's reference to the prototype.
 */
struct kshape_dictionary *kshape_dictionary_create(struct kshape_shape *shape, bool numbered,
						   enum kshape_budget budget)
{
	struct kshape_map *values = table_for(shape, false, numbered, budget);
	struct kshape_map *attributes = IS_ERR(values) ? values :
					table_for(shape, true, false, budget);
	struct kshape_dictionary *dictionary;
	int err;

	/* A listing shows keys and figures but no values, so filling those in later is safe. */
	err = PTR_ERR_OR_ZERO(attributes) ?:
	      kshape_container_list(shape->store, &values->container);
	dictionary = ERR_PTR(err) ?: kshape_alloc_as(shape->store, sizeof(*dictionary), budget);
	if (IS_ERR(dictionary)) {
		drop_table(shape->store, values);
		drop_table(shape->store, attributes);
		return dictionary;
	}
	*dictionary = (struct kshape_dictionary){
		.values = values,
		.attributes = attributes,
		.base = hold_base(shape),
		.closed = shape->closed,
	};
	mutex_init(&dictionary->lock);
	return dictionary;
}

/* All but the prototype, which is the object's to drop. */
void kshape_dictionary_release(struct kshape_reaper *reaper, struct kshape_dictionary *dictionary)
{
	if (dictionary->values)
		kshape_reap(reaper, kshape_container_word(&dictionary->values->container));
	if (dictionary->attributes)
		kshape_reap(reaper, kshape_container_word(&dictionary->attributes->container));
	kshape_shape_put(dictionary->base);
	dictionary->values = NULL;
	dictionary->attributes = NULL;
	dictionary->base = NULL;
}

/* For one that has been released or never used, or NULL. */
void kshape_dictionary_free(struct kshape_store *store, struct kshape_dictionary *dictionary)
{
	if (!dictionary)
		return;
	drop_table(store, dictionary->values);
	drop_table(store, dictionary->attributes);
	kshape_shape_put(dictionary->base);
	mutex_destroy(&dictionary->lock);
	kshape_free(store, dictionary, sizeof(*dictionary));
}

/* Under rcu_read_lock(). */
u8 kshape_dictionary_attributes(struct kshape_dictionary *dictionary, struct kshape_value name)
{
	/* Pairs with the release in set_attributes(). */
	struct kshape_map *attributes = smp_load_acquire(&dictionary->attributes);

	return READ_ONCE(dictionary->forced) |
	       (attributes ? kshape_map_get_any(attributes, name).bits : 0);
}

static int set_attributes(struct kshape_dictionary *dictionary, struct kshape_value name,
			  u8 attributes)
{
	struct kshape_map *map = dictionary->attributes;

	lockdep_assert_held(&dictionary->lock);
	if (!attributes) {
		if (map)
			kshape_map_delete(map, name);
		return 0;
	}
	if (!map) {
		map = kshape_map_create(dictionary->values->store, KSHAPE_OBJECT,
					(struct kshape_table_size){}, KSHAPE_WITHIN_QUOTA);
		if (IS_ERR(map))
			return PTR_ERR(map);
		smp_store_release(&dictionary->attributes, map);	/* see the reader above */
	}
	return kshape_map_set(map, name, kshape_int(attributes));
}

static void lock_unpaused(struct kshape_dictionary *dictionary)
{
	struct kshape_store *store = dictionary->values->store;

	mutex_lock(&dictionary->lock);
	while (kshape_is_paused(store)) {
		mutex_unlock(&dictionary->lock);
		kshape_await_resume(store);
		mutex_lock(&dictionary->lock);
	}
}

/* After a change that is not to the table of values, and so has told nobody. */
static void announce(struct kshape_dictionary *dictionary)
{
	/* Wait out an update_nowait() that saw the old attributes. */
	spin_lock_bh(&dictionary->values->lock);
	kshape_wake_watchers(dictionary->values->store);
	spin_unlock_bh(&dictionary->values->lock);
}

/* Attributes go first, so a hidden property is never seen.  Then only a new value can fail. */
static int write_locked(struct kshape_view view, struct kshape_write *write)
{
	struct kshape_map_write entry = { .key = write->name, .condition = write->condition };
	struct kshape_dictionary *dictionary = view.body->dictionary;
	struct kshape_map *values = dictionary->values;
	int before = 0, after = 0, err = 0;
	struct kshape_value value;

	if (unlikely(write->defines || dictionary->attributes || dictionary->base ||
		     dictionary->closed)) {
		rcu_read_lock();
		before = kshape_view_own(view, write->name, &value);
		after = kshape_write_permit(write, view, before, value);
		rcu_read_unlock();
	}
	if (after != max(before, 0)) {
		err = after < 0 ? after : set_attributes(dictionary, write->name, after);
		if (!err)
			announce(dictionary);
	}
	if (err || write->word == KSHAPE_HOLE) {
		kshape_drop(values->store, write->word);
		return err;
	}
	entry.word = write->word;
	err = kshape_map_write(values, &entry);
	if (err && before < 0)
		set_attributes(dictionary, write->name, 0);
	return err;
}

static int update_nowait(struct kshape_dictionary *dictionary, struct kshape_write *write)
{
	struct kshape_map_write entry = {
		KSHAPE_MAP_UPDATE, KSHAPE_NO_WAIT, write->name, write->word, write->condition,
	};
	struct kshape_map *values = dictionary->values;
	int err;

	spin_lock_bh(&values->lock);
	if (kshape_dictionary_attributes(dictionary, write->name) & KSHAPE_NONWRITABLE)
		err = kshape_map_find_live(values, write->name) ? -EPERM : -ENOENT;
	else
		err = kshape_map_attempt(values, &entry);
	spin_unlock_bh(&values->lock);
	kshape_map_write_end(values, &entry);
	return err;
}

int kshape_dictionary_write(struct kshape_view view, struct kshape_write *write)
{
	int err;

	if (write->budget == KSHAPE_NO_WAIT)
		return update_nowait(view.body->dictionary, write);
	lock_unpaused(view.body->dictionary);
	err = write_locked(view, write);
	mutex_unlock(&view.body->dictionary->lock);
	return err;
}

int kshape_dictionary_delete(struct kshape_dictionary *dictionary, struct kshape_value name,
			     const struct kshape_condition *condition)
{
	struct kshape_map_write entry = { KSHAPE_MAP_DELETE, .key = name, .condition = condition };
	bool fixed;
	int err;

	lock_unpaused(dictionary);
	rcu_read_lock();
	fixed = kshape_dictionary_attributes(dictionary, name) & KSHAPE_NONCONFIGURABLE &&
		!kshape_is_absent(kshape_map_get_any(dictionary->values, name));
	rcu_read_unlock();
	err = fixed ? -EPERM : kshape_map_write(dictionary->values, &entry);
	if (!err)
		set_attributes(dictionary, name, 0);
	mutex_unlock(&dictionary->lock);
	return err;
}

int kshape_dictionary_drain(struct kshape_view view, struct kshape_map *to)
{
	struct kshape_dictionary *dictionary = view.body->dictionary;
	int err;

	lock_unpaused(dictionary);
	err = kshape_view_is_plain(view) ? kshape_map_drain(dictionary->values, to) : -EPERM;
	mutex_unlock(&dictionary->lock);
	return err;
}

void kshape_dictionary_restrict(struct kshape_dictionary *dictionary, u8 forced)
{
	lock_unpaused(dictionary);
	WRITE_ONCE(dictionary->forced, dictionary->forced | forced);
	WRITE_ONCE(dictionary->closed, true);
	announce(dictionary);
	mutex_unlock(&dictionary->lock);
}

/* Give it the prototype of @base.  *@old is the one that it had, which the caller retires. */
int kshape_dictionary_rebase(struct kshape_dictionary *dictionary, struct kshape_shape *base,
			     struct kshape_container **old)
{
	struct kshape_shape *before;
	int err = -EPERM;

	lock_unpaused(dictionary);
	before = dictionary->base;
	if (!dictionary->closed) {
		/* Pairs with the address dependency in kshape_view_prototype(). */
		smp_store_release(&dictionary->base, hold_base(base));
		*old = before ? before->prototype : NULL;
		kshape_shape_retire(before);
		announce(dictionary);
		err = 0;
	}
	mutex_unlock(&dictionary->lock);
	return err;
}
