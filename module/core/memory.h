/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Memory that counts against a store's quota and the caller's cgroup. */
#ifndef KSHAPE_CORE_MEMORY_H
#define KSHAPE_CORE_MEMORY_H

#include <linux/mm.h>

#include "core/payer.h"
#include "core/store.h"

/* A cgroup at its limit gets an error, and not the OOM killer. */
#define KSHAPE_GFP (GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* What to do when a store is full. */
enum kshape_budget {
	KSHAPE_WITHIN_QUOTA,	/* wait for pending frees, then fail */
	KSHAPE_OVERDRAW,	/* wait for them, then go over: removal must not fail */
	KSHAPE_OVERDRAW_NOW,	/* go over: this memory is needed to free other memory */
	KSHAPE_NO_WAIT,		/* fail, and never sleep */
};

static inline u64 kshape_default_quota(void)
{
	return (u64)totalram_pages() * PAGE_SIZE / 4;
}

int kshape_memory_init(void);
void kshape_memory_exit(void);
size_t kshape_cost(size_t size);
int kshape_charge(struct kshape_store *store, size_t cost);
void *kshape_alloc_uncounted_nowait(struct kshape_store *store, size_t size, gfp_t gfp);
void *__kshape_alloc(struct kshape_store *store, size_t size, enum kshape_budget budget, gfp_t gfp);
void kshape_free(struct kshape_store *store, const void *block, size_t size);

/* Return: Uninitialised memory, or an error pointer.  May wait for a grace period. */
static inline void *kshape_alloc_as(struct kshape_store *store, size_t size,
				    enum kshape_budget budget)
{
	return __kshape_alloc(store, size, budget, 0);
}

/* Most kernels zero all that they allocate, and then this costs nothing more. */
static inline void *kshape_zalloc_as(struct kshape_store *store, size_t size,
				     enum kshape_budget budget)
{
	return __kshape_alloc(store, size, budget, __GFP_ZERO);
}

static inline void *kshape_alloc(struct kshape_store *store, size_t size)
{
	return kshape_alloc_as(store, size, KSHAPE_WITHIN_QUOTA);
}

/* Count, or with a negative @bytes stop counting, what a kernel library holds for us. */
static inline void kshape_account(struct kshape_store *store, s64 bytes)
{
	atomic64_add(bytes, &store->bytes);
	if (store->payer)
		atomic64_add(bytes, &store->payer->bytes);
}

/* An array that doubles.  Room that is not in use is all zeros. */
struct kshape_vector {
	void *items;
	u32 count;
	u32 room;
};

int kshape_vector_grow(struct kshape_store *store, struct kshape_vector *vector, size_t size,
		       enum kshape_budget budget);

static inline void kshape_vector_free(struct kshape_store *store, struct kshape_vector *vector,
				      size_t size)
{
	kshape_free(store, vector->items, vector->room * size);
}

#endif
