// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/sched.h>
#include <linux/slab.h>

#include "core/parcel.h"

#define GRAVES_PER_BATCH	127	/* a batch fills 2 KiB */
#define STEPS_PER_YIELD		1024

struct kshape_grave_batch {
	struct kshape_grave_batch *older;
	unsigned int count;
	struct {
		kshape_release_fn *release;
		void *item;
	} graves[GRAVES_PER_BATCH];
};

struct workqueue_struct *kshape_reclaim_queue, *kshape_upkeep_queue;

static u64 *dead_link(struct kshape_container *container)
{
	return (void *)container + KSHAPE_DEAD_LINK_OFFSET;
}

/* Drop one reference.  Containers that die wait on the reaper's list. */
void kshape_reap(struct kshape_reaper *reaper, u64 word)
{
	for (;;) {
		const struct kshape_type_ops *ops;
		struct kshape_container *container;

		if (++reaper->steps % STEPS_PER_YIELD == 0)
			cond_resched();
		if (!kshape_is_cell(word))
			return;
		if (kshape_is_box(kshape_word_cell(word))) {
			kshape_box_put(reaper->store, kshape_word_cell(word));
			return;
		}
		if (!refcount_dec_and_test(&kshape_word_cell(word)->refs)) {
			if (!reaper->quiet)
				kshape_collect_soon(reaper->store);
			return;
		}
		container = container_of(kshape_word_cell(word), struct kshape_container, cell);
		ops = kshape_ops(container);
		word = ops->vacate ? ops->vacate(container) : KSHAPE_HOLE;
		*dead_link(container) = (unsigned long)reaper->dead;
		reaper->dead = container;
	}
}

/* Drop all that a container refers to.  This may be done twice. */
void kshape_reap_contents(struct kshape_reaper *reaper, struct kshape_container *container)
{
	kshape_parcels_release(reaper, container);
	kshape_ops(container)->release(reaper, container);
}

void kshape_reap_dead(struct kshape_reaper *reaper)
{
	struct kshape_container *container;

	while ((container = reaper->dead)) {
		reaper->dead = (struct kshape_container *)*dead_link(container);
		*dead_link(container) = KSHAPE_HOLE;
		kshape_reap_contents(reaper, container);
		kshape_container_unlist(reaper->store, container);
		kshape_ops(container)->free(reaper->store, container);
		if (++reaper->steps % STEPS_PER_YIELD == 0)
			cond_resched();
	}
}

static void release_cell(struct kshape_reaper *reaper, void *cell)
{
	kshape_reap(reaper, kshape_cell_word(cell));
}

static void release_locked(struct kshape_store *store, kshape_release_fn *release, void *item)
{
	struct kshape_reaper reaper = { .store = store };

	lockdep_assert_held_read(&store->collector.lock);
	release(&reaper, item);
	kshape_reap_dead(&reaper);
}

/* For an item that no reader has seen.  While the collector runs no count may fall, so it waits. */
void kshape_release_now(struct kshape_store *store, kshape_release_fn *release, void *item)
{
	if (!down_read_trylock(&store->collector.lock))
		return kshape_defer(store, release, item);
	release_locked(store, release, item);
	up_read(&store->collector.lock);
}

void __kshape_drop(struct kshape_store *store, u64 word)
{
	struct kshape_cell *cell = kshape_word_cell(word);
	bool dropped;

	if (kshape_is_box(cell))
		return kshape_box_put(store, cell);
	rcu_read_lock();
	dropped = !READ_ONCE(store->collector.running) && refcount_dec_not_one(&cell->refs);
	rcu_read_unlock();
	if (unlikely(!dropped))
		kshape_release_now(store, release_cell, cell);
	else if (unlikely(kshape_has_seeds(store)))
		kshape_collect_some_day(store);
}

/* It takes no lock that is held across an allocation, so writers can wait for it. */
static void empty_graveyard(struct work_struct *work)
{
	struct kshape_store *store = container_of(work, struct kshape_store, graveyard.work.work);
	struct kshape_grave_batch *batch, *older;
	unsigned int i;

	spin_lock_bh(&store->graveyard.lock);
	batch = store->graveyard.batches;
	store->graveyard.batches = NULL;
	spin_unlock_bh(&store->graveyard.lock);
	if (!batch)
		return;

	synchronize_rcu();
	for (; batch; batch = older) {
		down_read(&store->collector.lock);
		for (i = 0; i < batch->count; i++)
			release_locked(store, batch->graves[i].release, batch->graves[i].item);
		up_read(&store->collector.lock);
		older = batch->older;
		kshape_free(store, batch, sizeof(*batch));
		cond_resched();
	}
	atomic_inc(&store->reclaims);
}

static void add_grave(struct kshape_grave_batch *batch, kshape_release_fn *release, void *item)
{
	batch->graves[batch->count].release = release;
	batch->graves[batch->count++].item = item;
}

static void add_batch(struct kshape_graveyard *graveyard, struct kshape_grave_batch *batch)
{
	lockdep_assert_held(&graveyard->lock);
	batch->older = graveyard->batches;
	graveyard->batches = batch;
	/* Under the lock, so that whoever adds to this batch can also flush it. */
	queue_delayed_work(kshape_reclaim_queue, &graveyard->work, 1);
}

static bool has_room(const struct kshape_graveyard *graveyard, unsigned int count)
{
	return graveyard->batches && graveyard->batches->count + count <= GRAVES_PER_BATCH;
}

/* Return: Whether there was room, which there is in a @fresh batch. */
static bool bury(struct kshape_graveyard *graveyard, struct kshape_grave_batch *fresh,
		 kshape_release_fn *release, void *item)
{
	bool room;

	spin_lock_bh(&graveyard->lock);
	if (fresh) {
		fresh->count = 0;
		add_batch(graveyard, fresh);
	}
	room = has_room(graveyard, 1);
	if (room)
		add_grave(graveyard->batches, release, item);
	spin_unlock_bh(&graveyard->lock);
	return room;
}

/* Return: 0, or -ENOMEM, after which there is nothing to end. */
int kshape_nowait_begin(struct kshape_store *store)
{
	struct kshape_grave_batch **spare;

	local_bh_disable();
	spare = this_cpu_ptr(store->graveyard.spares);
	*spare = *spare ?: kshape_alloc_uncounted_nowait(store, sizeof(**spare), __GFP_ZERO);
	if (*spare)
		return 0;
	local_bh_enable();
	return -ENOMEM;
}

void kshape_defer_nowait(struct kshape_store *store, kshape_release_fn *release, void *item)
{
	struct kshape_grave_batch *spare = *this_cpu_ptr(store->graveyard.spares);

	lockdep_assert_in_softirq();
	if (!WARN_ON_ONCE(spare->count == GRAVES_PER_BATCH))
		add_grave(spare, release, item);
}

void __kshape_retire_nowait(struct kshape_store *store, u64 word)
{
	kshape_defer_nowait(store, release_cell, kshape_word_cell(word));
}

static void hand_in(struct kshape_store *store, struct kshape_grave_batch **spare)
{
	struct kshape_graveyard *graveyard = &store->graveyard;
	struct kshape_grave_batch *ours = *spare;

	spin_lock(&graveyard->lock);
	if (has_room(graveyard, ours->count)) {
		for (; ours->count; ours->count--)
			add_grave(graveyard->batches, ours->graves[ours->count - 1].release,
				  ours->graves[ours->count - 1].item);
	} else {
		kshape_account(store, kshape_cost(sizeof(*ours)));
		add_batch(graveyard, ours);
		*spare = NULL;
	}
	spin_unlock(&graveyard->lock);
}

void kshape_nowait_end(struct kshape_store *store)
{
	struct kshape_grave_batch **spare = this_cpu_ptr(store->graveyard.spares);

	if ((*spare)->count)
		hand_in(store, spare);
	local_bh_enable();
}

/* Call @release after a grace period.  Readers must already have no way to @item. */
void kshape_defer(struct kshape_store *store, kshape_release_fn *release, void *item)
{
	struct kshape_grave_batch *fresh;

	might_sleep();
	if (bury(&store->graveyard, NULL, release, item))
		return;
	fresh = kshape_alloc_as(store, sizeof(*fresh), KSHAPE_OVERDRAW_NOW);
	if (IS_ERR(fresh)) {
		synchronize_rcu();
		down_read(&store->collector.lock);
		release_locked(store, release, item);
		up_read(&store->collector.lock);
		return;
	}
	bury(&store->graveyard, fresh, release, item);
}

void __kshape_retire(struct kshape_store *store, u64 word)
{
	kshape_defer(store, release_cell, kshape_word_cell(word));
}

/* Only a hint. */
bool kshape_frees_pending(struct kshape_store *store)
{
	return work_busy(&store->graveyard.work.work) || work_busy(&store->collector.work.work);
}

static u64 settles_so_far(struct kshape_graveyard *graveyard)
{
	smp_mb();	/* after the caller's own retiring; pairs with settle_locked() */
	return READ_ONCE(graveyard->settles);
}

/* One that began after the caller came has served it too, so a crowd waits for two at most. */
static int settle_locked(struct kshape_store *store, u64 earlier, bool killable)
{
	struct kshape_graveyard *graveyard = &store->graveyard;

	lockdep_assert_held(&graveyard->flush_lock);
	if (graveyard->settled > earlier)
		return 0;
	smp_store_mb(graveyard->settles, graveyard->settles + 1);	/* see settles_so_far() */
	flush_delayed_work(&graveyard->work);
	if (killable && fatal_signal_pending(current))
		return -EINTR;
	kshape_collect_now(store);
	if (killable && fatal_signal_pending(current))
		return -EINTR;
	flush_delayed_work(&graveyard->work);
	graveyard->settled = graveyard->settles;
	return 0;
}

/* Not for the collector.  Return: 0, and then flush_lock is held; or -EINTR. */
int kshape_settle_and_lock(struct kshape_store *store)
{
	u64 earlier = settles_so_far(&store->graveyard);
	int err;

	if (fatal_signal_pending(current) || mutex_lock_killable(&store->graveyard.flush_lock))
		return -EINTR;
	err = settle_locked(store, earlier, true);
	if (err)
		mutex_unlock(&store->graveyard.flush_lock);
	return err;
}

int kshape_settle_killable(struct kshape_store *store)
{
	int err = kshape_settle_and_lock(store);

	if (!err)
		mutex_unlock(&store->graveyard.flush_lock);
	return err;
}

/**
 * kshape_store_settle() - wait until all that can no longer be reached is freed
 * @store: the store
 *
 * Context: Process context.  May sleep for grace periods and a collection.
 */
void kshape_store_settle(struct kshape_store *store)
{
	u64 earlier = settles_so_far(&store->graveyard);

	mutex_lock(&store->graveyard.flush_lock);
	settle_locked(store, earlier, false);
	mutex_unlock(&store->graveyard.flush_lock);
}
EXPORT_SYMBOL_GPL(kshape_store_settle);

/*
 * For a store that nobody can reach.  Every cycle passes through a listed
 * container, so emptying those frees the rest.
 */
void kshape_break_cycles(struct kshape_store *store)
{
	struct kshape_reaper reaper = { .store = store };
	struct kshape_container *container;
	unsigned long id;

	for (id = 0; (container = kshape_container_next(store, &id)); id++) {
		kshape_reap_contents(&reaper, container);
		release_cell(&reaper, &container->cell);
		kshape_reap_dead(&reaper);
	}
}

/* Even if this fails, the rest works, apart from kshape_nowait_begin(). */
int kshape_graveyard_init(struct kshape_graveyard *graveyard)
{
	spin_lock_init(&graveyard->lock);
	mutex_init(&graveyard->flush_lock);
	INIT_DELAYED_WORK(&graveyard->work, empty_graveyard);
	graveyard->spares = alloc_percpu_gfp(struct kshape_grave_batch *, KSHAPE_GFP);
	return graveyard->spares ? 0 : -ENOMEM;
}

void kshape_graveyard_exit(struct kshape_graveyard *graveyard)
{
	int cpu;

	if (!graveyard->spares)
		return;
	for_each_possible_cpu(cpu)
		kfree(*per_cpu_ptr(graveyard->spares, cpu));
	free_percpu(graveyard->spares);
}

int kshape_reclaim_init(void)
{
	kshape_reclaim_queue = alloc_workqueue("kshape", WQ_UNBOUND, 0);
	if (!kshape_reclaim_queue)
		return -ENOMEM;
	kshape_upkeep_queue = alloc_workqueue("kshape-upkeep", WQ_UNBOUND, 0);
	if (!kshape_upkeep_queue)
		destroy_workqueue(kshape_reclaim_queue);
	return kshape_upkeep_queue ? 0 : -ENOMEM;
}

void kshape_reclaim_exit(void)
{
	destroy_workqueue(kshape_upkeep_queue);
	destroy_workqueue(kshape_reclaim_queue);
}
