// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported writers, which hand each call to its type of container. */
#include "api/slot.h"
#include "array/array.h"
#include "object/object.h"

static bool is_set(const struct kshape_container *container)
{
	return kshape_type(container) == KSHAPE_SET || kshape_type(container) == KSHAPE_WEAKSET;
}

/* Return: 0, or -EDOM if a Map or Set of this type takes no such entry. */
int kshape_check_entry(const struct kshape_container *container, struct kshape_value key,
		       struct kshape_value value)
{
	if (is_set(container) && (value.type != KSHAPE_BOOLEAN || !value.bits))
		return -EDOM;
	return kshape_is_weak(container) && !kshape_is_container_type(key.type) ? -EDOM : 0;
}

static noinline int set_other(struct kshape_container *container, struct kshape_value key,
			      struct kshape_value value)
{
	if (kshape_is_object(container))
		return kshape_object_set(kshape_as_object(container), &(struct kshape_write){ key },
					 value);
	return kshape_check_entry(container, key, value) ?:
	       kshape_map_set(kshape_as_map(container), key, value);
}

/**
 * kshape_set() - give a key a value
 * @container: a Map, Set, array or object
 * @key: any value; in an array an index, in an object a string, and in a weak
 *	 collection a container.  A new key goes last, and an old one keeps its place
 * @value: any value, but in a Set only true.  Strings are copied
 *
 * Context: Process context.  May sleep.
 * Return: 0, or an error, after which the contents are unchanged:
 * * -EDOM		- this type of container takes no such key or value
 * * -EINVAL		- the value, or a key that may have any type, is %KSHAPE_ABSENT
 * * -EXDEV		- the key or value is a container of another store
 * * -ENAMETOOLONG	- the key is over %KSHAPE_KEY_MAX
 * * -EMSGSIZE		- the value is over %KSHAPE_STRING_MAX
 * * -EOVERFLOW		- %KSHAPE_ENTRIES_MAX or %KSHAPE_LENGTH_MAX is reached
 * * -EPERM		- the container's integrity, or a property's attributes, forbid it
 * * -ERANGE		- the index is past the end of a typed array
 * * -EDQUOT		- the store is at its quota
 * * -EUSERS		- an unprivileged user made it, whose stores are at their limit
 * * -EINTR		- the task was killed while it waited for memory to be freed
 * * -ENOMEM		- the machine or the caller's cgroup is out of memory
 */
int kshape_set(struct kshape_container *container, struct kshape_value key,
	       struct kshape_value value)
{
	kshape_assert_writer();
	if (likely(kshape_cell_type(&container->cell) == KSHAPE_MAP))
		return kshape_map_set(kshape_as_map(container), key, value);
	if (kshape_is_array(container))
		return kshape_array_set(kshape_as_array(container), key, value);
	return set_other(container, key, value);
}
EXPORT_SYMBOL_GPL(kshape_set);

/**
 * kshape_set_many() - set several keys in turn, up to the first that fails
 * @container: as for kshape_set()
 * @entries: the keys and their values
 * @count: how many there are
 * @done: set to how many were set
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EINTR if the task is killed, or an error from kshape_set().
 */
int kshape_set_many(struct kshape_container *container, const struct kshape_entry *entries,
		    unsigned int count, unsigned int *done)
{
	bool is_map = kshape_type(container) == KSHAPE_MAP;
	unsigned int at = 0, run = 0;
	int err = 0;

	while (at < count && !err) {
		if (is_map)
			run = kshape_map_set_run(kshape_as_map(container), entries + at,
						 count - at);
		if (!run)
			err = kshape_set(container, entries[at].key, entries[at].value);
		if (!err)
			at += run ?: 1;
		if (!err && at < count)
			err = kshape_yield();
	}
	*done = at;
	return err;
}
EXPORT_SYMBOL_GPL(kshape_set_many);

/**
 * kshape_push() - append to an array, or add a member to a Set
 * @container: the array or Set
 * @value: any value
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EOPNOTSUPP for another container, or an error as from kshape_set().
 */
int kshape_push(struct kshape_container *container, struct kshape_value value)
{
	if (kshape_type(container) == KSHAPE_ARRAY)
		return kshape_array_push(kshape_as_array(container), value);
	if (is_set(container))
		return kshape_set(container, value, kshape_bool(true));
	return -EOPNOTSUPP;
}
EXPORT_SYMBOL_GPL(kshape_push);

/**
 * kshape_delete() - remove a key; in an array, leave a hole
 * @container: a Map, Set, array or object
 * @key: the key
 *
 * The quota never stops it.
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ENOENT, -EDOM or -EPERM as for kshape_set(), -EOPNOTSUPP for a typed
 * array, or -ENOMEM, -EUSERS or -EINTR if an array or object could not change its form.
 */
int kshape_delete(struct kshape_container *container, struct kshape_value key)
{
	kshape_assert_writer();
	if (likely(kshape_is_map_or_set(container)))
		return kshape_map_delete(kshape_as_map(container), key);
	if (kshape_is_object(container))
		return kshape_object_delete(kshape_as_object(container), key, NULL);
	return kshape_array_delete(kshape_as_array(container), key);
}
EXPORT_SYMBOL_GPL(kshape_delete);

/**
 * kshape_delete_oldest() - remove the first entry of a Map or Set, in constant time
 * @container: the Map or Set
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ENOENT if it is empty, or -EOPNOTSUPP for another container.
 */
int kshape_delete_oldest(struct kshape_container *container)
{
	int err = kshape_is_map_or_set(container) ? kshape_take_oldest(container, NULL) :
						    -EOPNOTSUPP;

	return err == -ENODATA ? -ENOENT : err;
}
EXPORT_SYMBOL_GPL(kshape_delete_oldest);

/**
 * kshape_clear() - empty a Map, Set or array in one step
 * @container: the container.  An array keeps its kind
 *
 * The quota never stops it.
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EPERM, -ENOMEM, -EUSERS, -EINTR, or -EOPNOTSUPP for an object, a typed
 * array or a weak collection.
 */
int kshape_clear(struct kshape_container *container)
{
	if (kshape_is_map_or_set(container) && !kshape_is_weak(container))
		return kshape_map_clear(kshape_as_map(container));
	return kshape_array_set_length(container, 0);
}
EXPORT_SYMBOL_GPL(kshape_clear);

/**
 * kshape_restrict() - prevent extensions, seal or freeze
 * @container: an array or an object
 * @integrity: the level to raise it to; %KSHAPE_EXTENSIBLE only asks
 *
 * Context: Process context.  May sleep.
 * Return: The level that it now has, -EINVAL, -EDQUOT, -EUSERS, -ENOMEM, -EINTR, or
 * -EOPNOTSUPP for a typed array or another container.
 */
int kshape_restrict(struct kshape_container *container, u32 integrity)
{
	if (integrity > KSHAPE_FROZEN)
		return -EINVAL;
	if (kshape_is_object(container))
		return kshape_object_restrict(kshape_as_object(container), integrity);
	if (!kshape_is_array(container))
		return -EOPNOTSUPP;
	return kshape_array_restrict(kshape_as_array(container), integrity);
}
EXPORT_SYMBOL_GPL(kshape_restrict);
