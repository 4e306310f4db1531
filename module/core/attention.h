/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What a writer owes to others: it waits while a save has paused the store, and it wakes
 * those who watch.  Both are rare, so both cost it one load.  It makes that load under the
 * spinlock of its change, which is a read section, and whoever sets the word waits out a
 * grace period.  A writer under a mutex is waited for by taking that mutex.
 */
#ifndef KSHAPE_CORE_ATTENTION_H
#define KSHAPE_CORE_ATTENTION_H

#include "core/store.h"

#define KSHAPE_PAUSED	1
#define KSHAPE_WATCHER	2	/* added once for each */

static __always_inline bool kshape_needs_attention(const struct kshape_store *store)
{
	return unlikely(atomic_read(&store->attention));
}

static __always_inline bool kshape_is_paused(const struct kshape_store *store)
{
	return unlikely(atomic_read(&store->attention) & KSHAPE_PAUSED);
}

int kshape_pause(struct kshape_store *store);
void kshape_resume(struct kshape_store *store);
void kshape_await_resume(struct kshape_store *store);

void kshape_watch_begin(struct kshape_store *store);
void kshape_watch_end(struct kshape_store *store);
u64 kshape_watch_arm(struct kshape_store *store);
void kshape_wake_watchers(struct kshape_store *store);

/* After a change, and still under its spinlock. */
static __always_inline void kshape_note_change(struct kshape_store *store)
{
	if (kshape_needs_attention(store))
		kshape_wake_watchers(store);
}

#endif
