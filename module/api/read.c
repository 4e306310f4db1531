// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported readers, which hand each call to its type of container. */
#include "array/array.h"
#include "object/object.h"
#include "table/map.h"

/**
 * kshape_get() - look up a key
 * @container: any container; %NULL has no keys, so lookups can be chained
 * @key: any value.  An array has only indices; an object has only strings, and inherits
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: The value, lent until rcu_read_unlock(); true for a member of a Set;
 * or %KSHAPE_ABSENT.
 */
struct kshape_value kshape_get(struct kshape_container *container, struct kshape_value key)
{
	kshape_assert_reader();
	if (unlikely(!container))
		return kshape_absent();
	if (likely(kshape_is_map_or_set(container)))
		return kshape_is_integer(key) ? kshape_map_get(container, key) :
						kshape_map_get_any(kshape_as_map(container), key);
	if (kshape_is_object(container))
		return kshape_object_get(kshape_as_object(container), key);
	return kshape_array_get(kshape_as_array(container), key);
}
EXPORT_SYMBOL_GPL(kshape_get);

/**
 * kshape_get_many() - look up several keys, overlapping their cache misses
 * @container: as for kshape_get()
 * @entries: each gets the value of its key, as from kshape_get()
 * @count: how many there are
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 */
void kshape_get_many(struct kshape_container *container, struct kshape_entry *entries,
		     unsigned int count)
{
	if (container && kshape_is_map_or_set(container))
		return kshape_map_get_many(kshape_as_map(container), entries, count);
	for (; count; count--, entries++)
		entries->value = kshape_get(container, entries->key);
}
EXPORT_SYMBOL_GPL(kshape_get_many);

/**
 * kshape_size() - count a container's entries
 * @container: the container, or %NULL
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: The count; for an array its length, holes included; for an object its own
 * properties; and 0 for a weak collection.
 */
u32 kshape_size(struct kshape_container *container)
{
	kshape_assert_reader();
	if (!container || kshape_is_weak(container))
		return 0;
	if (kshape_is_map_or_set(container))
		return READ_ONCE(kshape_as_map(container)->live);
	if (kshape_is_object(container))
		return kshape_object_size(kshape_as_object(container));
	return kshape_array_length(kshape_as_array(container));
}
EXPORT_SYMBOL_GPL(kshape_size);

/**
 * kshape_read() - read the next entries in a container's order
 * @container: the container; %NULL and weak collections have no entries
 * @cursor: all zeros at first, or with %KSHAPE_CURSOR_FOLLOW.  It may be kept for
 *	    any time between read sections
 * @entries: filled in, and lent until rcu_read_unlock()
 * @max: room in @entries
 *
 * Every entry that stays is read once, in order, whatever writers do.  Holes are
 * skipped.  A call takes bounded time, so it may find nothing in a long run of
 * holes: go on until kshape_cursor_done().
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: How many entries were read.
 */
unsigned int kshape_read(struct kshape_container *container, struct kshape_cursor *cursor,
			 struct kshape_entry *entries, unsigned int max)
{
	kshape_assert_reader();
	if (!container || kshape_is_weak(container))
		cursor->flags |= KSHAPE_CURSOR_DONE;
	if (kshape_cursor_done(cursor))
		return 0;
	if (kshape_is_map_or_set(container))
		return kshape_map_read(kshape_as_map(container), cursor, entries, max);
	if (kshape_is_object(container))
		return kshape_object_read(kshape_as_object(container), cursor, entries, max);
	return kshape_array_read(kshape_as_array(container), cursor, entries, max);
}
EXPORT_SYMBOL_GPL(kshape_read);

/**
 * kshape_table_info() - describe a hash table
 * @container: a Map, a Set or a dictionary object
 * @info: filled in.  The chain figures are exact while nothing writes
 *
 * Context: Process context.  May sleep.  Takes time in proportion to the table.
 * Return: 0, or -EOPNOTSUPP if the container has no table.
 */
int kshape_table_info(struct kshape_container *container, struct kshape_table_info *info)
{
	struct kshape_map *map = kshape_map_of(container);

	if (!map)
		return -EOPNOTSUPP;
	kshape_map_info(map, info);
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_table_info);

/**
 * kshape_table_chain() - list the keys in one bucket, in the order that a search meets them
 * @container: a Map, a Set or a dictionary object
 * @bucket: the bucket's number
 * @links: filled in, and lent until rcu_read_unlock()
 * @max: room in @links
 *
 * Show the result only to those who may write the table: it helps to choose keys
 * that collide.
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: How many were listed, -ERANGE past the last bucket, or -EOPNOTSUPP if
 * the container has no table.
 */
int kshape_table_chain(struct kshape_container *container, u32 bucket,
		       struct kshape_link *links, unsigned int max)
{
	struct kshape_map *map = kshape_map_of(container);

	return map ? kshape_map_chain(map, bucket, links, max) : -EOPNOTSUPP;
}
EXPORT_SYMBOL_GPL(kshape_table_chain);
