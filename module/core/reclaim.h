/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Freeing.  A reference that readers could follow is *retired*: it is dropped
 * only after a grace period.  So a count that reaches zero proves that no reader
 * is left, a reader may take a reference to whatever it sees, and a dead
 * container's children need no grace period of their own.
 */
#ifndef KSHAPE_CORE_RECLAIM_H
#define KSHAPE_CORE_RECLAIM_H

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

struct kshape_container;
struct kshape_store;

struct kshape_graveyard {
	spinlock_t lock;			/* guards batches */
	struct kshape_grave_batch *batches;	/* the newest first */
	struct delayed_work work;
	/* Room for writers that cannot wait.  It counts against the quota once it is used. */
	struct kshape_grave_batch * __percpu *spares;
	/* While one flush moves the work from its timer to the queue, another would miss it. */
	struct mutex flush_lock;
	u64 settles;				/* begun; flush_lock */
	u64 settled;				/* the last that ended; flush_lock */
};

/* Frees dead containers from a list that runs through them, so depth costs no stack. */
struct kshape_reaper {
	struct kshape_store *store;
	struct kshape_container *dead;
	unsigned int steps;
	bool quiet;		/* what it drops is no reason to collect */
};

typedef void kshape_release_fn(struct kshape_reaper *reaper, void *item);

/* Work on the second waits for work on the first, so they must not share a queue's slots. */
extern struct workqueue_struct *kshape_reclaim_queue, *kshape_upkeep_queue;

int kshape_reclaim_init(void);
void kshape_reclaim_exit(void);
int kshape_graveyard_init(struct kshape_graveyard *graveyard);
void kshape_graveyard_exit(struct kshape_graveyard *graveyard);
bool kshape_frees_pending(struct kshape_store *store);
int kshape_settle_and_lock(struct kshape_store *store);
int kshape_settle_killable(struct kshape_store *store);

/* Between these two, softirqs are off and a few items can be deferred with no allocation. */
int kshape_nowait_begin(struct kshape_store *store);
void kshape_nowait_end(struct kshape_store *store);
void kshape_defer_nowait(struct kshape_store *store, kshape_release_fn *release, void *item);
void __kshape_retire_nowait(struct kshape_store *store, u64 word);

/* All of these may sleep, and none can fail. */
void kshape_defer(struct kshape_store *store, kshape_release_fn *release, void *item);
void kshape_release_now(struct kshape_store *store, kshape_release_fn *release, void *item);
void __kshape_retire(struct kshape_store *store, u64 word);
void __kshape_drop(struct kshape_store *store, u64 word);
void kshape_reap(struct kshape_reaper *reaper, u64 word);
void kshape_reap_contents(struct kshape_reaper *reaper, struct kshape_container *container);
void kshape_reap_dead(struct kshape_reaper *reaper);
void kshape_break_cycles(struct kshape_store *store);

#endif
