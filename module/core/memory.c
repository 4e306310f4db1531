// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/nospec.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "core/memory.h"

/* A restore holds the old contents, the new ones, and what it builds them from. */
#define RESTORE_QUOTAS 4

/* Most blocks are boxes and objects, and kmalloc() would round some of those up by half. */
#define SMALL_STEP	8
#define SMALL_MAX	64

static struct kmem_cache *small_caches[SMALL_MAX / SMALL_STEP] __ro_after_init;

void kshape_memory_exit(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(small_caches); i++)
		kmem_cache_destroy(small_caches[i]);
}

int __init kshape_memory_init(void)
{
	static const char *const names[ARRAY_SIZE(small_caches)] = {
		"kshape-8", "kshape-16", "kshape-24", "kshape-32",
		"kshape-40", "kshape-48", "kshape-56", "kshape-64",
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(small_caches); i++) {
		unsigned int size = (i + 1) * SMALL_STEP;

		/* Strings are copied to and from processes. */
		small_caches[i] = kmem_cache_create_usercopy(names[i], size, SMALL_STEP,
							     SLAB_ACCOUNT, 0, size, NULL);
		if (!small_caches[i]) {
			kshape_memory_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

static __always_inline bool is_small(size_t size)
{
	return size - 1 < SMALL_MAX;
}

static __always_inline struct kmem_cache *cache_for(size_t size)
{
	return small_caches[array_index_nospec((size - 1) / SMALL_STEP, ARRAY_SIZE(small_caches))];
}

/* What the allocator really sets aside for @size bytes. */
static __always_inline size_t block_size(size_t size)
{
	if (likely(is_small(size)))
		return ALIGN(size, SMALL_STEP);
	if (likely(size <= KMALLOC_MAX_SIZE))
		return kmalloc_size_roundup(size);
	/* kvmalloc() takes huge pages where it can. */
	return ALIGN(size, IS_ENABLED(CONFIG_HAVE_ARCH_HUGE_VMALLOC) ? PMD_SIZE : PAGE_SIZE);
}

/* Each slab object also costs a pointer to its cgroup. */
static size_t block_cost(size_t block)
{
	return block <= KMALLOC_MAX_CACHE_SIZE ? block + sizeof(void *) : block;
}

size_t kshape_cost(size_t size)
{
	return block_cost(block_size(size));
}

static __always_inline int try_charge(struct kshape_store *store, size_t cost, u64 quota)
{
	if (!kshape_add_within(&store->bytes, cost, quota))
		return -EDQUOT;
	if (!store->payer || kshape_payer_charge(store->payer, cost))
		return 0;
	atomic64_sub(cost, &store->bytes);
	return -EUSERS;
}

static bool may_settle(struct kshape_store *store, enum kshape_budget budget)
{
	return budget != KSHAPE_OVERDRAW_NOW && !kshape_is_collector(store);
}

static int charge_after_frees(struct kshape_store *store, size_t cost, u64 quota)
{
	int err;

	if (READ_ONCE(store->restorer) == current) {
		quota = size_mul(quota, RESTORE_QUOTAS);
		if (!try_charge(store, cost, quota))
			return 0;
	}
	/* Under the lock, no other writer can start the collector, whose memory counts too. */
	err = kshape_settle_and_lock(store);
	if (err)
		return err;
	err = try_charge(store, cost, quota);
	mutex_unlock(&store->graveyard.flush_lock);
	return err;
}

static noinline int charge_when_full(struct kshape_store *store, size_t cost,
				     enum kshape_budget budget, int err)
{
	if (may_settle(store, budget))
		err = charge_after_frees(store, cost, READ_ONCE(store->max_bytes));
	if (!err || budget == KSHAPE_WITHIN_QUOTA)
		return err;
	/* Removal can make an object ten times larger, so the user's total needs a hard end. */
	if (budget == KSHAPE_OVERDRAW && kshape_payer_far_overdrawn(store->payer))
		return -EUSERS;
	kshape_account(store, cost);
	return 0;
}

/* Count @cost more bytes.  Return: 0, -EDQUOT, -EUSERS at the user's limit, or -EINTR. */
static __always_inline int charge(struct kshape_store *store, size_t cost,
				  enum kshape_budget budget)
{
	int err = -EDQUOT;

	if (budget != KSHAPE_OVERDRAW_NOW)
		err = try_charge(store, cost, READ_ONCE(store->max_bytes));
	if (likely(!err) || budget == KSHAPE_NO_WAIT)
		return err;
	return charge_when_full(store, cost, budget, err);
}

int kshape_charge(struct kshape_store *store, size_t cost)
{
	return charge(store, cost, KSHAPE_WITHIN_QUOTA);
}

/* A charge that cannot wait makes nobody reclaim, even if the cgroup is full of clean cache. */
static void ask_to_reclaim(struct kshape_upkeep *upkeep)
{
	spin_lock_bh(&upkeep->lock);
	if (!upkeep->starved && !upkeep->stopped) {
		upkeep->starved = true;
		queue_work(kshape_upkeep_queue, &upkeep->work);
	}
	spin_unlock_bh(&upkeep->lock);
}

/* Without leave to sleep, kvmalloc() is kmalloc(). */
static __always_inline void *take_block(size_t size, gfp_t gfp)
{
	return likely(is_small(size)) ? kmem_cache_alloc(cache_for(size), gfp) :
					kvmalloc(size, gfp);
}

/* Not GFP_ATOMIC, which would pass the cgroup's limit and use up the machine's reserves. */
void *kshape_alloc_uncounted_nowait(struct kshape_store *store, size_t size, gfp_t gfp)
{
	struct mem_cgroup *old_memcg = set_active_memcg(store->memcg);
	void *memory = take_block(size, gfp | GFP_NOWAIT | __GFP_ACCOUNT | __GFP_NOWARN);

	set_active_memcg(old_memcg);
	if (unlikely(!memory))
		ask_to_reclaim(&store->upkeep);
	return memory;
}

static void *alloc_block(struct kshape_store *store, size_t block, enum kshape_budget budget,
			 gfp_t gfp)
{
	int reclaims = atomic_read(&store->reclaims);
	void *memory;

	if (unlikely(budget == KSHAPE_NO_WAIT))
		return kshape_alloc_uncounted_nowait(store, block, gfp);
	memory = take_block(block, gfp | KSHAPE_GFP);
	if (likely(memory) || !may_settle(store, budget))
		return memory;
	/* What filled the cgroup may be waiting to be freed, or have just been. */
	if (!kshape_frees_pending(store) && atomic_read(&store->reclaims) == reclaims)
		return NULL;
	return kshape_settle_killable(store) ? NULL : take_block(block, gfp | KSHAPE_GFP);
}

void *__kshape_alloc(struct kshape_store *store, size_t size, enum kshape_budget budget, gfp_t gfp)
{
	size_t block = block_size(size);
	int err = charge(store, block_cost(block), budget);
	void *memory;

	if (unlikely(err))
		return ERR_PTR(err);
	memory = alloc_block(store, block, budget, gfp);
	if (unlikely(!memory)) {
		kshape_account(store, -block_cost(block));
		return ERR_PTR(-ENOMEM);
	}
	return memory;
}

/* @size is what was asked for.  No reader may still see @block. */
void kshape_free(struct kshape_store *store, const void *block, size_t size)
{
	if (!block)
		return;
	if (likely(is_small(size)))
		kmem_cache_free(cache_for(size), (void *)block);
	else
		kvfree(block);
	kshape_account(store, -block_cost(block_size(size)));
}

int kshape_vector_grow(struct kshape_store *store, struct kshape_vector *vector, size_t size,
		       enum kshape_budget budget)
{
	u32 room = max(vector->room * 2, 16U);
	void *items;

	if (room * size > INT_MAX)
		return -EOVERFLOW;
	items = kshape_zalloc_as(store, room * size, budget);
	if (IS_ERR(items))
		return PTR_ERR(items);
	if (vector->room)
		memcpy(items, vector->items, vector->room * size);
	kshape_vector_free(store, vector, size);
	vector->items = items;
	vector->room = room;
	return 0;
}
