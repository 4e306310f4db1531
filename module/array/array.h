/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Arrays that specialise to their contents. */
#ifndef KSHAPE_ARRAY_ARRAY_H
#define KSHAPE_ARRAY_ARRAY_H

#include <linux/mutex.h>

#include "array/elements.h"

struct kshape_array {
	struct kshape_container container;
	struct kshape_elements __rcu *elements;
	u64 dead_link;
	struct kshape_store *store;
	struct mutex lock;	/* guards elements and their contents */
};

extern const struct kshape_type_ops kshape_array_ops;

static inline struct kshape_array *kshape_as_array(struct kshape_container *container)
{
	return container_of(container, struct kshape_array, container);
}

struct kshape_container *kshape_array_from_words(struct kshape_store *store, const u64 *words,
						 u32 count);
struct kshape_value kshape_array_get(struct kshape_array *array, struct kshape_value key);
u32 kshape_array_length(struct kshape_array *array);
unsigned int kshape_array_read(struct kshape_array *array, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max);
int kshape_array_set(struct kshape_array *array, struct kshape_value key,
		     struct kshape_value value);
int kshape_array_push(struct kshape_array *array, struct kshape_value value);
int kshape_array_delete(struct kshape_array *array, struct kshape_value key);
int kshape_array_clear(struct kshape_array *array);

static inline bool kshape_is_index(struct kshape_value key)
{
	return key.type == KSHAPE_UINT || (key.type == KSHAPE_INT && key.integer >= 0);
}

#endif
