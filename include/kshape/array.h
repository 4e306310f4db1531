/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What only arrays can do.  kshape_get(), kshape_set(), kshape_push() and the
 * rest of <kshape/kshape.h> work on them too.
 *
 * Each call gives -EOPNOTSUPP for a container that is no array.  An index of type
 * s64 is JavaScript's: a negative one counts from the end, and any is clamped to
 * the array, so %S64_MAX is the end.
 */
#ifndef _KSHAPE_ARRAY_H
#define _KSHAPE_ARRAY_H

#include <kshape/kshape.h>
#include <kshape/layout.h>

/* Readers.  These need rcu_read_lock() and nothing else. */
int kshape_array_get_range(struct kshape_container *array, u64 start, struct kshape_value *values,
			   unsigned int count);
void *kshape_typed_array_data(struct kshape_container *array, u32 kind);
struct kshape_value __kshape_array_at(struct kshape_container *array, u64 index);

/**
 * kshape_array_at() - read an element, inline if the array is of packed small integers
 * @array: the array; %NULL or any other container has no elements
 * @index: the index
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: As from kshape_get().
 */
static __always_inline struct kshape_value kshape_array_at(struct kshape_container *array,
							   u64 index)
{
	const struct kshape_elements *elements;
	union kshape_window window;

	if (unlikely(!array || !kshape_is_array(array)))
		return kshape_absent();
	elements = __kshape_elements(array);
	window = kshape_window(elements);
	if (likely(READ_ONCE(elements->kind) == KSHAPE_PACKED_SMI && index < window.length))
		return kshape_smi_element(elements, window, index);
	return __kshape_array_at(array, index);
}

/* Searches.  These take no lock, but may sleep. */
s64 kshape_array_index_of(struct kshape_container *array, struct kshape_value value, s64 start);
int kshape_array_includes(struct kshape_container *array, struct kshape_value value, s64 start);

/* New arrays, for kshape_put().  These may sleep. */
struct kshape_container *kshape_array_new(struct kshape_store *store, u64 length);
struct kshape_container *kshape_typed_array_new(struct kshape_store *store, u32 kind, u64 length);
struct kshape_container *kshape_array_from(struct kshape_container *source);
struct kshape_container *kshape_array_slice(struct kshape_container *array, s64 start, s64 end);
struct kshape_container *kshape_array_concat(struct kshape_container *first,
					     struct kshape_container *second);

/* Writers.  These may sleep.  Each does all of its work, or none. */
int kshape_array_set_length(struct kshape_container *array, u64 length);
int kshape_array_set_range(struct kshape_container *array, u64 start,
			   const struct kshape_value *values, unsigned int count);
int kshape_array_fill(struct kshape_container *array, struct kshape_value value, s64 start,
		      s64 end);
int kshape_array_pop(struct kshape_container *array, struct kshape_value *taken);
int kshape_array_shift(struct kshape_container *array, struct kshape_value *taken);
int kshape_array_splice(struct kshape_container *array, s64 start, u64 remove,
			const struct kshape_value *values, unsigned int count,
			struct kshape_container **removed);

static inline int kshape_array_unshift(struct kshape_container *array,
				       const struct kshape_value *values, unsigned int count)
{
	return kshape_array_splice(array, 0, 0, values, count, NULL);
}

#endif /* _KSHAPE_ARRAY_H */
