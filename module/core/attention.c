// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/poll.h>
#include <linux/sched.h>

#include "core/attention.h"

/* Stop drains, and every writer that can sleep.  Do not wait for a process until the resume. */
int kshape_pause(struct kshape_store *store)
{
	if (down_write_killable(&store->save_lock))
		return -EINTR;
	atomic_or(KSHAPE_PAUSED, &store->attention);
	synchronize_rcu();
	return 0;
}

void kshape_resume(struct kshape_store *store)
{
	atomic_fetch_andnot(KSHAPE_PAUSED, &store->attention);
	if (wq_has_sleeper(&store->resumed)) {
		wake_up_all(&store->resumed);
		/* Give them a turn before the next save. */
		schedule_timeout_killable(2);
	}
	up_write(&store->save_lock);
}

/* Hold no lock of an array or a dictionary: the save takes those. */
void kshape_await_resume(struct kshape_store *store)
{
	wait_event(store->resumed, !kshape_is_paused(store));
}

/* Afterwards each change is either visible, or made by a writer that will wake us. */
void kshape_watch_begin(struct kshape_store *store)
{
	atomic_add(KSHAPE_WATCHER, &store->attention);
	synchronize_rcu();
}

void kshape_watch_end(struct kshape_store *store)
{
	atomic_sub(KSHAPE_WATCHER, &store->attention);
}

/* Return: A version, which rises after any change that the caller cannot yet see. */
u64 kshape_watch_arm(struct kshape_store *store)
{
	u64 version = atomic64_read(&store->version);

	/* A full barrier on each side, which pairs with those in kshape_wake_watchers(). */
	atomic_xchg(&store->armed, true);
	return version;
}

/* Only the first change after each arming costs more than a barrier. */
void kshape_wake_watchers(struct kshape_store *store)
{
	smp_mb();	/* the change, then armed */
	if (!atomic_read(&store->armed) || !atomic_xchg(&store->armed, false))
		return;
	atomic64_inc(&store->version);
	wake_up_interruptible_poll(&store->changed, EPOLLIN | EPOLLRDNORM);
}
