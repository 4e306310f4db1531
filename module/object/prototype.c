// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Giving objects prototypes, at birth or later.  A chain has no cycle, and a bounded length. */
#include "object/change.h"

/* Return: At least the length of the longest chain that leads up to @object. */
static u32 height_of(struct kshape_store *store, struct kshape_container *object)
{
	struct kshape_shape *base = object ? kshape_shape_child(store->empty_shape,
								kshape_edge_to(object)) : NULL;
	u32 height = base ? base->height : 0;

	kshape_shape_put(base);
	return height;
}

/* Return: The shape that has only the prototype of @object, or NULL.  Under rcu_read_lock(). */
static struct kshape_shape *base_above(struct kshape_container *object)
{
	struct kshape_view view = kshape_object_view(kshape_as_object(object));
	struct kshape_shape *shape = view.shape ?: READ_ONCE(view.body->dictionary->base);

	return shape ? kshape_shape_base(shape) : NULL;
}

/* Return: Whether @heir, or a new object, may come below @base. */
static bool has_room_below(struct kshape_shape *base, struct kshape_container *heir)
{
	u32 total = height_of(base->store, heir);
	struct kshape_shape *shape = base;

	lockdep_assert_held(&base->store->prototype_lock);
	if (!heir && base->height)
		return true;
	rcu_read_lock();
	while (shape && shape->prototype != heir && ++total <= KSHAPE_DEPTH_MAX)
		shape = base_above(shape->prototype);
	rcu_read_unlock();
	return !shape;
}

/* Record that @heir, or a new object, comes below @base. */
static void raise_heights(struct kshape_shape *base, struct kshape_container *heir)
{
	u32 height = height_of(base->store, heir) + 1;
	struct kshape_shape *shape = base->prototype ? base : NULL;

	lockdep_assert_held(&base->store->prototype_lock);
	rcu_read_lock();
	for (; shape && shape->height < height; shape = base_above(shape->prototype))
		shape->height = height++;
	rcu_read_unlock();
}

/* Return: The shape that has only @prototype, or nothing, held; or an error pointer. */
static struct kshape_shape *base_for(struct kshape_store *store, struct kshape_container *prototype,
				     struct kshape_container *heir)
{
	struct kshape_shape *base;

	if (!prototype)
		return kshape_shape_hold(store->empty_shape);
	if (!kshape_is_object(prototype))
		return ERR_PTR(-EDOM);
	if (kshape_store_of(prototype) != store)
		return ERR_PTR(-EXDEV);
	base = ERR_PTR(kshape_container_list(store, prototype)) ?:
	       kshape_shape_follow(store->empty_shape, kshape_edge_to(prototype));
	if (IS_ERR(base) || has_room_below(base, heir))
		return base;
	kshape_shape_put(base);
	return ERR_PTR(-ELOOP);
}

/* As in JavaScript, this refusal comes before that of a cycle. */
static bool is_tied(struct kshape_container *object, const struct kshape_container *prototype)
{
	struct kshape_view view;
	bool tied;

	rcu_read_lock();
	view = kshape_object_view(kshape_as_object(object));
	tied = kshape_view_closed(view) && kshape_view_prototype(view) != prototype;
	rcu_read_unlock();
	return tied;
}

/* *@old is the prototype that it had, if this succeeds. */
static int rebase(struct kshape_object *object, struct kshape_shape *base,
		  struct kshape_container **old)
{
	int err;

	do {
		struct kshape_change change;
		struct kshape_view view;

		rcu_read_lock();
		view = kshape_object_view(object);
		*old = kshape_view_prototype(view);
		if (*old == base->prototype || kshape_view_closed(view)) {
			rcu_read_unlock();
			return *old == base->prototype ? 0 : -EPERM;
		}
		if (!view.shape) {
			rcu_read_unlock();
			return kshape_dictionary_rebase(view.body->dictionary, base, old);
		}
		change = kshape_change_begin(object, view);
		rcu_read_unlock();
		err = kshape_change_remake(&change, (struct kshape_recipe){ .base = base });
	} while (err == -EAGAIN);
	return err;
}

static int set_locked(struct kshape_store *store, struct kshape_container *object,
		      struct kshape_container *prototype)
{
	struct kshape_shape *base = base_for(store, prototype, object);
	struct kshape_container *old;
	int err;

	if (IS_ERR(base))
		return PTR_ERR(base);
	err = kshape_note_link(store, object, kshape_ref(prototype)) ?:
	      kshape_word_share(kshape_container_word(prototype), 1);
	if (!err) {
		err = rebase(kshape_as_object(object), base, &old);
		kshape_retire(store, kshape_container_word(err ? prototype : old));
	}
	if (!err)
		raise_heights(base, object);
	kshape_shape_put(base);
	return err;
}

/**
 * kshape_object_set_prototype() - change what an object inherits from
 * @object: the object
 * @prototype: an object, or %NULL for none
 *
 * Context: Process context.  May sleep.
 * Return: 0; -ELOOP if it would make a cycle, or a chain of more than %KSHAPE_DEPTH_MAX
 * prototypes; -EPERM if @object is not extensible; -EDOM if @prototype is no object;
 * -EXDEV, -EDQUOT or -ENOMEM.
 */
int kshape_object_set_prototype(struct kshape_container *object, struct kshape_container *prototype)
{
	struct kshape_store *store = kshape_store_of(object);
	int err;

	if (!kshape_is_object(object))
		return -EOPNOTSUPP;
	if (is_tied(object, prototype))
		return -EPERM;
	mutex_lock(&store->prototype_lock);
	err = set_locked(store, object, prototype);
	mutex_unlock(&store->prototype_lock);
	return err;
}
EXPORT_SYMBOL_GPL(kshape_object_set_prototype);

/* Make an object of as many leading entries as a shape will take.  Takes over @shape. */
static struct kshape_container *make_shaped(struct kshape_shape *shape,
					    const struct kshape_entry *entries, unsigned int *count)
{
	struct kshape_store *store = shape->store;
	struct kshape_container *object;
	u64 words[KSHAPE_PROPERTIES_MAX];
	unsigned int packed;
	int err = 0;

	for (packed = 0; packed < *count; packed++) {
		struct kshape_value name = entries[packed].key;
		struct kshape_shape *child;

		if (name.type != KSHAPE_STRING || kshape_shape_find(shape, shape->count, name) >= 0)
			break;
		child = kshape_shape_add(shape, name);
		err = PTR_ERR_OR_ZERO(child);
		if (err)
			break;
		kshape_shape_put(shape);
		shape = child;
		err = kshape_pack(store, entries[packed].value, &words[packed]);
		if (err)
			break;
	}
	*count = packed;
	object = err && err != -ENOSPC ? ERR_PTR(err) :
		 kshape_object_from_words(shape, words, KSHAPE_WITHIN_QUOTA);
	while (IS_ERR(object) && packed--)
		kshape_drop(store, words[packed]);
	kshape_shape_put(shape);
	return object;
}

/**
 * kshape_object_new() - make an object straight in its final shape
 * @store: the store that it will belong to
 * @prototype: an object, or %NULL for none
 * @entries: its properties.  A repeated name keeps its first place and its last value
 * @count: how many there are
 *
 * Context: Process context.  May sleep.
 * Return: The object, for kshape_put(), or an error pointer: an error as from
 * kshape_set() or kshape_object_set_prototype().
 */
struct kshape_container *kshape_object_new(struct kshape_store *store,
					   struct kshape_container *prototype,
					   const struct kshape_entry *entries, unsigned int count)
{
	struct kshape_container *object;
	unsigned int done = count;
	struct kshape_shape *base;
	int err = 0;

	if (prototype)
		mutex_lock(&store->prototype_lock);
	base = base_for(store, prototype, NULL);
	if (prototype && !IS_ERR(base))
		raise_heights(base, NULL);
	if (prototype)
		mutex_unlock(&store->prototype_lock);
	object = IS_ERR(base) ? ERR_CAST(base) : make_shaped(base, entries, &done);
	if (IS_ERR(object))
		return object;

	for (; done < count && !err; done++)
		err = kshape_is_absent(entries[done].value) ? -EINVAL :
		      kshape_object_define(object, entries[done].key, entries[done].value, 0) ?:
		      kshape_yield();
	if (err)
		kshape_drop_container(store, object);
	return ERR_PTR(err) ?: object;
}
EXPORT_SYMBOL_GPL(kshape_object_new);
