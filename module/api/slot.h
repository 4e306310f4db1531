/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Each atomic operation looks at a slot, and then writes it on condition that it is unchanged.
 * No lock is held in between, so the device can copy to a process there, and a long string is
 * compared there.  If the condition fails, the error is -ECANCELED, for kshape_retry().
 */
#ifndef KSHAPE_API_SLOT_H
#define KSHAPE_API_SLOT_H

#include <kshape/atomic.h>

#include "core/word.h"

struct kshape_slot {
	struct kshape_store *store;
	struct kshape_container *container;	/* held; or NULL for the root */
	struct kshape_value key;
	struct kshape_condition seen;
	enum kshape_budget budget;		/* KSHAPE_NO_WAIT, or the default */
};

static inline struct kshape_slot kshape_slot_at(struct kshape_container *container,
						struct kshape_value key)
{
	return (struct kshape_slot){ kshape_store_of(container), container, key };
}

/* write.c */
int kshape_check_entry(const struct kshape_container *container, struct kshape_value key,
		       struct kshape_value value);

/* slot.c.  Under rcu_read_lock().  Return: 0, or why the slot can have no value. */
int kshape_slot_peek(struct kshape_slot *slot);

/* After a look that succeeds, call the matching release or keep what was seen. */
int kshape_slot_look(struct kshape_slot *slot);
int kshape_slot_look_oldest(struct kshape_slot *slot);
int kshape_slot_write(struct kshape_slot *slot, struct kshape_value value);
int kshape_slot_take(struct kshape_slot *slot);

static inline void kshape_slot_release(struct kshape_slot *slot)
{
	kshape_drop(slot->store, kshape_lender(slot->seen.value));
}

static inline void kshape_slot_release_oldest(struct kshape_slot *slot)
{
	kshape_drop(slot->store, kshape_lender(slot->key));
	kshape_slot_release(slot);
}

/* atomic.c */
int kshape_slot_add(struct kshape_slot *slot, struct kshape_value amount, struct kshape_value *sum);
int kshape_slot_set_if(struct kshape_slot *slot, struct kshape_value expected,
		       struct kshape_value value);

#endif
