/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Reading and writing in one step.  These may sleep, and need a reference to each
 * container that they are given.  Of an object, they see only its own properties.
 */
#ifndef _KSHAPE_ATOMIC_H
#define _KSHAPE_ATOMIC_H

#include <kshape/kshape.h>

int kshape_add(struct kshape_container *container, struct kshape_value key,
	       struct kshape_value amount, struct kshape_value *sum);
int kshape_add_many(struct kshape_container *container, struct kshape_entry *entries,
		    unsigned int count, unsigned int *done);
int kshape_set_if(struct kshape_container *container, struct kshape_value key,
		  struct kshape_value expected, struct kshape_value value);
int kshape_exchange(struct kshape_container *container, struct kshape_value key,
		    struct kshape_value value, struct kshape_value *old);
int kshape_take_oldest(struct kshape_container *container, struct kshape_entry *taken);
int kshape_move_to_end(struct kshape_container *container, struct kshape_value key);
struct kshape_container *kshape_drain(struct kshape_container *container, bool *from_before);
void kshape_drain_end(struct kshape_container *container, struct kshape_container *drained,
		      bool delivered);

static inline int kshape_set_if_absent(struct kshape_container *container, struct kshape_value key,
				       struct kshape_value value)
{
	return kshape_set_if(container, key, kshape_absent(), value);
}

#endif /* _KSHAPE_ATOMIC_H */
