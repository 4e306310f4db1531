/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Arrays that specialise to their contents. */
#ifndef KSHAPE_ARRAY_ARRAY_H
#define KSHAPE_ARRAY_ARRAY_H

#include <linux/mutex.h>
#include <kshape/array.h>

#include "array/elements.h"
#include "core/number.h"

struct kshape_array {
	struct kshape_container container;
	struct kshape_elements __rcu *elements;
	u64 dead_link;
	struct kshape_store *store;
	struct mutex lock;	/* guards elements and their contents */
};

extern const struct kshape_type_ops kshape_array_ops;

static __always_inline struct kshape_array *kshape_as_array(struct kshape_container *container)
{
	return container_of(container, struct kshape_array, container);
}

static __always_inline bool kshape_is_array(const struct kshape_container *container)
{
	return kshape_cell_type(&container->cell) == KSHAPE_ARRAY;
}

static __always_inline struct kshape_elements *kshape_elements(struct kshape_array *array)
{
	return rcu_dereference_check(array->elements, rcu_read_lock_any_held());
}

static __always_inline struct kshape_elements *kshape_locked_elements(struct kshape_array *array)
{
	return rcu_dereference_protected(array->elements, lockdep_is_held(&array->lock));
}

static inline bool kshape_is_index(struct kshape_value key)
{
	key = kshape_unsign_zero(key);
	return key.type == KSHAPE_UINT || (key.type == KSHAPE_INT && key.integer >= 0);
}

/* JavaScript's rule for the ends of a range. */
static inline u32 kshape_relative_index(s64 index, u32 length)
{
	return clamp_t(s64, index < 0 ? index + length : index, 0, length);
}

/* array.c */
struct kshape_container *kshape_array_around(struct kshape_store *store,
					     struct kshape_elements *elements);
struct kshape_container *kshape_array_from_words(struct kshape_store *store, const u64 *words,
						 u32 count);
struct kshape_value kshape_array_get_any(struct kshape_array *array, struct kshape_value key);
unsigned int kshape_array_read(struct kshape_array *array, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max);
const char *kshape_kind_cause_name(enum kshape_kind_cause cause);
struct kshape_buffer *kshape_array_buffer(struct kshape_container *array);

/* methods.c */
int kshape_array_set(struct kshape_array *array, struct kshape_value key,
		     struct kshape_value value);
int kshape_array_push(struct kshape_array *array, struct kshape_value value);
int kshape_array_delete(struct kshape_array *array, struct kshape_value key);
struct kshape_value kshape_array_peek(struct kshape_array *array, bool first);
int kshape_array_take_if(struct kshape_array *array, bool first, struct kshape_value expected);

/* edit.c */
int kshape_array_restrict(struct kshape_array *array, u32 integrity);

static inline u32 kshape_array_length(struct kshape_array *array)
{
	return kshape_window(kshape_elements(array)).length;
}

/* The commonest case makes no call, so it saves no registers. */
static __always_inline struct kshape_value kshape_array_get(struct kshape_array *array,
							    struct kshape_value key)
{
	const struct kshape_elements *elements = kshape_elements(array);
	union kshape_window window = kshape_window(elements);

	if (likely(READ_ONCE(elements->kind) == KSHAPE_PACKED_SMI && key.type == KSHAPE_INT &&
		   key.bits < window.length))
		return kshape_smi_element(elements, window, key.bits);
	return kshape_array_get_any(array, key);
}

#endif
