// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/mm.h>
#include <linux/slab.h>

#include "core/memory.h"

/* What the allocator really sets aside for @size bytes. */
static size_t block_size(size_t size)
{
	return size > KMALLOC_MAX_SIZE ? PAGE_ALIGN(size) : kmalloc_size_roundup(size);
}

/* Each slab object also costs a pointer to its cgroup. */
static size_t block_cost(size_t block)
{
	return block <= KMALLOC_MAX_CACHE_SIZE ? block + sizeof(void *) : block;
}

static bool try_charge(struct kshape_store *store, size_t cost)
{
	s64 bytes = atomic64_read(&store->bytes);

	do {
		if (bytes + cost > store->max_bytes)
			return false;
	} while (!atomic64_try_cmpxchg(&store->bytes, &bytes, bytes + cost));
	return true;
}

/* Return: Whether the quota allows @cost more bytes, which are then counted. */
bool kshape_charge(struct kshape_store *store, size_t cost, enum kshape_budget budget)
{
	if (budget != KSHAPE_OVERDRAW_NOW) {
		if (likely(try_charge(store, cost)))
			return true;
		kshape_store_settle(store);
	}
	if (budget == KSHAPE_WITHIN_QUOTA)
		return try_charge(store, cost);
	kshape_account(store, cost);
	return true;
}

/* A cgroup at its limit should get an error, not the OOM killer, where that can be asked. */
static void *alloc_block(size_t block, gfp_t gfp)
{
	gfp |= GFP_KERNEL_ACCOUNT | __GFP_NOWARN;
	if (block <= PAGE_SIZE)
		return kmalloc(block, gfp | __GFP_RETRY_MAYFAIL);
	return kvmalloc(block, gfp);
}

void *__kshape_alloc(struct kshape_store *store, size_t size, enum kshape_budget budget, gfp_t gfp)
{
	size_t block = block_size(size);
	void *memory;

	if (!kshape_charge(store, block_cost(block), budget))
		return ERR_PTR(-EDQUOT);
	memory = alloc_block(block, gfp);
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
