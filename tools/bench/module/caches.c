// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A slab cache for each size of the peers' entries, so that none is rounded up far. */
#include "subject.h"

#define SIZE_STEP	sizeof(long)
#define ENTRY_MAX	288	/* a header and the longest word */

static struct {
	struct kmem_cache *cache;
	char name[24];
} classes[ENTRY_MAX / SIZE_STEP];

struct kmem_cache *bench_cache(size_t size)
{
	return classes[(size - 1) / SIZE_STEP].cache;
}

int bench_caches_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(classes); i++) {
		unsigned int size = (i + 1) * SIZE_STEP;

		snprintf(classes[i].name, sizeof(classes[i].name), "kshape-bench-%u", size);
		classes[i].cache = kmem_cache_create(classes[i].name, size, 0, 0, NULL);
		if (!classes[i].cache) {
			bench_caches_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

void bench_caches_exit(void)
{
	unsigned int i;

	rcu_barrier();
	for (i = 0; i < ARRAY_SIZE(classes); i++)
		kmem_cache_destroy(classes[i].cache);
}
