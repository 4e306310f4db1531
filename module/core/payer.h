/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The total that one unprivileged user's stores may hold.  It stays with their creator. */
#ifndef KSHAPE_CORE_PAYER_H
#define KSHAPE_CORE_PAYER_H

#include <linux/atomic.h>
#include <linux/uidgid.h>

struct kshape_payer {
	atomic64_t bytes;
	u32 stores;		/* payers_lock */
	kuid_t uid;
};

extern unsigned long kshape_user_max_bytes;

void kshape_payers_init(void);
struct kshape_payer *kshape_payer_join(kuid_t uid);
void kshape_payer_leave(struct kshape_payer *payer);

/* Return: Whether *@bytes had room for @cost below @limit, and so has grown. */
static inline bool kshape_add_within(atomic64_t *bytes, size_t cost, u64 limit)
{
	s64 before = atomic64_read(bytes);

	do {
		if (before + cost > limit)
			return false;
	} while (!atomic64_try_cmpxchg(bytes, &before, before + cost));
	return true;
}

static inline bool kshape_payer_charge(struct kshape_payer *payer, size_t cost)
{
	return kshape_add_within(&payer->bytes, cost, READ_ONCE(kshape_user_max_bytes));
}

static inline bool kshape_payer_far_overdrawn(struct kshape_payer *payer)
{
	return payer && atomic64_read(&payer->bytes) / 2 > READ_ONCE(kshape_user_max_bytes);
}

#endif
