/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Arrays that specialise to their contents. */
#ifndef KSHAPE_ARRAY_ARRAY_H
#define KSHAPE_ARRAY_ARRAY_H

#include <linux/mutex.h>
#include <kshape/array.h>

#include "array/elements.h"
#include "core/attention.h"

struct kshape_array {
	struct kshape_container container;
	struct kshape_elements __rcu *elements;
	union {
		u64 dead_link;
		struct {
			spinlock_t quick_lock;	/* all that a quick write needs, unless locked */
			bool locked;		/* set under quick_lock */
		};
	};
	struct kshape_store *store;
	struct mutex lock;	/* with locked set, guards elements and their contents */
};

/* For a caller that has just taken the mutex: wait out a quick write, and stop any more. */
static inline void kshape_array_claim(struct kshape_array *array)
{
	spin_lock(&array->quick_lock);
	WRITE_ONCE(array->locked, true);
	spin_unlock(&array->quick_lock);
}

static inline void kshape_array_lock(struct kshape_array *array, unsigned int subclass)
{
	mutex_lock_nested(&array->lock, subclass);
	kshape_array_claim(array);
}

static inline void kshape_array_unlock(struct kshape_array *array)
{
	smp_store_release(&array->locked, false);	/* pairs with kshape_begin_quickly() */
	mutex_unlock(&array->lock);
}

/* For a caller that will change the array. */
static inline void kshape_array_lock_unpaused(struct kshape_array *array)
{
	kshape_array_lock(array, 0);
	while (kshape_is_paused(array->store)) {
		kshape_array_unlock(array);
		kshape_await_resume(array->store);
		kshape_array_lock(array, 0);
	}
}

extern const struct kshape_type_ops kshape_array_ops;

static __always_inline struct kshape_array *kshape_as_array(struct kshape_container *container)
{
	return container_of(container, struct kshape_array, container);
}

static __always_inline struct kshape_elements *kshape_elements(struct kshape_array *array)
{
	return __kshape_elements(&array->container);
}

static __always_inline struct kshape_elements *kshape_locked_elements(struct kshape_array *array)
{
	return rcu_dereference_protected(array->elements, lockdep_is_held(&array->lock) ||
							  lockdep_is_held(&array->quick_lock));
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
					     struct kshape_elements *elements,
					     enum kshape_budget budget);
struct kshape_container *kshape_array_from_words(struct kshape_store *store, const u64 *words,
						 u32 count);
unsigned int kshape_array_read(struct kshape_array *array, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max);
const char *kshape_kind_cause_name(enum kshape_kind_cause cause);
struct kshape_buffer *kshape_array_buffer(struct kshape_container *array);

/* derive.c */
struct kshape_container *kshape_array_empty(struct kshape_store *store, enum kshape_budget budget);

/* methods.c */
int kshape_array_set(struct kshape_array *array, struct kshape_value key,
		     struct kshape_value value);
int kshape_array_push(struct kshape_array *array, struct kshape_value value);
int kshape_array_delete(struct kshape_array *array, struct kshape_value key);
int kshape_array_set_if(struct kshape_array *array, struct kshape_value key,
			const struct kshape_condition *condition, struct kshape_value value);
struct kshape_value kshape_array_peek(struct kshape_array *array, bool first);
int kshape_array_take_if(struct kshape_array *array, bool first, struct kshape_value expected);

/* edit.c */
int kshape_array_restrict(struct kshape_array *array, u32 integrity);
void kshape_array_fit(struct kshape_array *array);
int kshape_array_drain(struct kshape_array *from, struct kshape_array *to);

static inline u32 kshape_array_length(struct kshape_array *array)
{
	return kshape_window(kshape_elements(array)).length;
}

static __always_inline struct kshape_value kshape_array_get(struct kshape_array *array,
							    struct kshape_value key)
{
	key = kshape_unsign_zero(key);
	return key.type == KSHAPE_INT ? kshape_array_at(&array->container, key.bits) :
					kshape_absent();
}

#endif
