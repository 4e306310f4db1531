// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An object's readers. */
#include <linux/nospec.h>

#include "object/object.h"

/* Searching one more object, counted as comparing this many bytes. */
#define PROTOTYPE_WORK 16

/* Return: The table of a dictionary object, which lasts as long as the object, or NULL. */
struct kshape_map *kshape_object_table(struct kshape_object *object)
{
	struct kshape_map *table;
	struct kshape_view view;

	rcu_read_lock();
	view = kshape_object_view(object);
	table = view.shape ? NULL : view.body->dictionary->values;
	rcu_read_unlock();
	return table;
}

/* Return: The attributes of an own property, or -ENOENT. */
int kshape_view_own(struct kshape_view view, struct kshape_value name, struct kshape_value *value)
{
	int offset;

	if (!view.shape) {
		*value = kshape_map_get_any(view.body->dictionary->values, name);
		if (kshape_is_absent(*value))
			return -ENOENT;
		return kshape_dictionary_attributes(view.body->dictionary, name);
	}
	offset = kshape_shape_find(view.shape, view.shape->count, name);
	*value = offset < 0 ? kshape_absent() : kshape_unpack(READ_ONCE(view.slots[offset]));
	return offset < 0 ? -ENOENT : kshape_owner(view.shape, offset)->edge.attributes;
}

struct kshape_value kshape_object_get(struct kshape_object *object, struct kshape_value key)
{
	struct kshape_container *holder = key.type == KSHAPE_STRING ? &object->container : NULL;

	while (holder) {
		struct kshape_view view = kshape_object_view(kshape_as_object(holder));
		struct kshape_value value;
		int offset;

		if (likely(view.shape)) {
			offset = kshape_shape_find(view.shape, view.shape->count, key);
			if (offset >= 0)
				return kshape_unpack(READ_ONCE(view.slots[offset]));
		} else {
			value = kshape_map_get_any(view.body->dictionary->values, key);
			if (!kshape_is_absent(value))
				return value;
		}
		holder = kshape_view_prototype(view);
	}
	return kshape_absent();
}

/**
 * kshape_object_own() - look up a property without following prototypes
 * @object: the object
 * @name: a string
 * @value: set to its value, which is lent until rcu_read_unlock()
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: Its attributes, -ENOENT, or -EDOM if @name is no string.
 */
int kshape_object_own(struct kshape_container *object, struct kshape_value name,
		      struct kshape_value *value)
{
	kshape_assert_reader();
	if (!kshape_is_object(object))
		return -EOPNOTSUPP;
	if (name.type != KSHAPE_STRING)
		return -EDOM;
	return kshape_view_own(kshape_object_view(kshape_as_object(object)), name, value);
}
EXPORT_SYMBOL_GPL(kshape_object_own);

/**
 * kshape_object_prototype() - find an object's prototype
 * @object: the object
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: The prototype, lent until rcu_read_unlock(); or %NULL if there is none,
 * as for a new object or any other container.
 */
struct kshape_container *kshape_object_prototype(struct kshape_container *object)
{
	kshape_assert_reader();
	if (!kshape_is_object(object))
		return NULL;
	return kshape_view_prototype(kshape_object_view(kshape_as_object(object)));
}
EXPORT_SYMBOL_GPL(kshape_object_prototype);

/* Return: What the prototypes add to a lookup, in the units of %KSHAPE_WORK_MAX. */
u64 kshape_inherit_work(struct kshape_container *container, struct kshape_value name)
{
	struct kshape_value own;
	u64 work = 0;

	if (kshape_object_own(container, name, &own) != -ENOENT)
		return 0;
	while ((container = kshape_object_prototype(container)))
		work += PROTOTYPE_WORK + name.len;
	return work;
}

u32 kshape_object_size(struct kshape_object *object)
{
	struct kshape_view view = kshape_object_view(object);

	return view.shape ? view.shape->count : READ_ONCE(view.body->dictionary->values->live);
}

/* A delete takes the value and then the attributes, so having none counts only if it is there. */
static bool is_enumerable(struct kshape_dictionary *dictionary, struct kshape_value name)
{
	if (kshape_dictionary_attributes(dictionary, name) & KSHAPE_NONENUMERABLE)
		return false;
	smp_rmb();	/* pairs with the release that unlinks the attributes */
	return !kshape_is_absent(kshape_map_get_any(dictionary->values, name));
}

static unsigned int read_dictionary(struct kshape_dictionary *dictionary,
				    struct kshape_cursor *cursor, struct kshape_entry *entries,
				    unsigned int max)
{
	unsigned int count = kshape_map_read(dictionary->values, cursor, entries, max);
	unsigned int kept = 0, i;

	if (!READ_ONCE(dictionary->attributes) || cursor->flags & KSHAPE_CURSOR_ALL)
		return count;
	for (i = 0; i < count; i++)
		if (is_enumerable(dictionary, entries[i].key))
			entries[kept++] = entries[i];
	return kept;
}

/* A dictionary keeps the numbers of the properties that it began with, so a cursor carries over. */
unsigned int kshape_object_read(struct kshape_object *object, struct kshape_cursor *cursor,
				struct kshape_entry *entries, unsigned int max)
{
	u8 hidden = cursor->flags & KSHAPE_CURSOR_ALL ? 0 : KSHAPE_NONENUMERABLE;
	struct kshape_view view = kshape_object_view(object);
	unsigned int found = 0;
	u64 next, stop;
	u32 offset;

	if (!view.shape)
		return read_dictionary(view.body->dictionary, cursor, entries, max);
	stop = kshape_cursor_begin(cursor, kshape_view_number(view, view.shape->count));
	offset = kshape_view_numbered(view) ? 0 : min_t(u64, cursor->next, view.shape->count);
	offset = array_index_nospec(offset, view.shape->count + 1U);
	for (; (next = kshape_view_number(view, offset)) < stop && found < max; offset++) {
		const struct kshape_edge *edge = &kshape_owner(view.shape, offset)->edge;

		if (next < cursor->next || edge->attributes & hidden)
			continue;
		entries[found].key = edge->name;
		entries[found++].value = kshape_unpack(READ_ONCE(view.slots[offset]));
	}
	kshape_cursor_advance(cursor, max(next, cursor->next), stop, found);
	return found;
}

/* Return: Whether the object is extensible, and none of its properties has attributes. */
bool kshape_view_is_plain(struct kshape_view view)
{
	struct kshape_map *attributes;
	u32 offset;

	if (kshape_view_closed(view))
		return false;
	if (!view.shape) {
		/* Pairs with the release in set_attributes(). */
		attributes = smp_load_acquire(&view.body->dictionary->attributes);
		return !attributes || !READ_ONCE(attributes->live);
	}
	for (offset = 0; offset < view.shape->count; offset++)
		if (kshape_owner(view.shape, offset)->edge.attributes)
			return false;
	return true;
}

/* As in JavaScript, the level follows from the attributes, however they were set.  May sleep. */
int kshape_object_integrity(struct kshape_object *object)
{
	struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_ALL };
	u8 shared = KSHAPE_NONCONFIGURABLE | KSHAPE_NONWRITABLE;
	bool closed, known;
	int err;

	do {
		struct kshape_entry entry;
		int attributes = -ENOENT;
		struct kshape_view view;

		rcu_read_lock();
		view = kshape_object_view(object);
		closed = kshape_view_closed(view);
		if (closed && kshape_object_read(object, &cursor, &entry, 1))
			attributes = kshape_view_own(view, entry.key, &entry.value);
		if (attributes >= 0)
			shared &= attributes;
		known = !view.shape && !(shared & ~READ_ONCE(view.body->dictionary->forced));
		rcu_read_unlock();
		err = kshape_yield();
	} while (!err && closed && !known && shared & KSHAPE_NONCONFIGURABLE &&
		 !kshape_cursor_done(&cursor));

	if (err || !closed)
		return err ?: KSHAPE_EXTENSIBLE;
	if (!(shared & KSHAPE_NONCONFIGURABLE))
		return KSHAPE_NONEXTENSIBLE;
	return shared & KSHAPE_NONWRITABLE ? KSHAPE_FROZEN : KSHAPE_SEALED;
}

/**
 * kshape_object_info() - describe an object's storage
 * @container: the object
 * @info: filled in
 *
 * Context: Any context but NMI.
 * Return: 0, or -EOPNOTSUPP if it is not an object.
 */
int kshape_object_info(struct kshape_container *container, struct kshape_object_info *info)
{
	struct kshape_object *object = kshape_as_object(container);
	struct kshape_view view;

	if (!kshape_is_object(container))
		return -EOPNOTSUPP;
	rcu_read_lock();
	view = kshape_object_view(object);
	*info = (struct kshape_object_info){
		.shape = view.shape ? view.shape->layout.shape_id : 0,
		.properties = view.shape ? view.shape->count : kshape_object_size(object),
		.slots = kshape_view_capacity(object, view),
		.in_object = !view.body,
	};
	rcu_read_unlock();
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_object_info);

/**
 * kshape_object_representation() - find what a field has held in objects of this shape
 * @container: the object
 * @name: one of its own properties
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: An &enum kshape_representation that covers every value read from the field
 * since the object took its present shape, and in a dictionary is always tagged; or an
 * error as from kshape_object_own().
 */
int kshape_object_representation(struct kshape_container *container, struct kshape_value name)
{
	struct kshape_value value;
	int offset = kshape_object_own(container, name, &value);
	struct kshape_view view;

	if (offset < 0)
		return offset;
	view = kshape_object_view(kshape_as_object(container));
	if (!view.shape)
		return KSHAPE_REPRESENT_TAGGED;
	offset = kshape_shape_find(view.shape, view.shape->count, name);
	smp_rmb();	/* pairs with the release that stores a value after kshape_widen() */
	return offset < 0 ? -ENOENT : READ_ONCE(kshape_owner(view.shape, offset)->representation);
}
EXPORT_SYMBOL_GPL(kshape_object_representation);
