// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a write leaves undone, and the worker that does it for writers that cannot wait. */
#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <kshape/nowait.h>

#include "table/write.h"

/* Return: Whether the table should shrink. */
static bool catch_up(struct kshape_map *map)
{
	bool lagging, sparse;

	do {
		cond_resched();
		spin_lock_bh(&map->lock);
		lagging = kshape_skip_old_holes(kshape_map_locked_table(map));
		sparse = kshape_map_is_sparse(map, kshape_map_locked_table(map)) && !map->rehash;
		spin_unlock_bh(&map->lock);
	} while (lagging);
	return sparse;
}

/* Finish what a delete could not do under the lock.  If it fails, the table is only too large. */
void kshape_map_tidy(struct kshape_map *map)
{
	if (catch_up(map))
		kshape_map_rehash(map, KSHAPE_NEED_LESS);
}

/* A writer that holds the mutex may be waiting for the collector. */
void kshape_map_tidy_weak(struct kshape_container *container)
{
	struct kshape_map *map = kshape_as_map(container);

	if (!catch_up(map) || !mutex_trylock(&map->rehash_mutex))
		return;
	kshape_map_rehash_locked(map, KSHAPE_NEED_LESS);
	mutex_unlock(&map->rehash_mutex);
}

/* Any context but a hard interrupt. */
void kshape_map_ask_upkeep(struct kshape_map *map)
{
	struct kshape_upkeep *upkeep = &map->store->upkeep;

	spin_lock_bh(&upkeep->lock);
	if (list_empty(&map->in_upkeep) && !upkeep->stopped) {
		list_add_tail(&map->in_upkeep, &upkeep->maps);
		queue_work(kshape_upkeep_queue, &upkeep->work);
	}
	spin_unlock_bh(&upkeep->lock);
}

/* For a map that is dead. */
void kshape_map_forgo_upkeep(struct kshape_map *map)
{
	if (!map->eager && !map->cache)
		return;
	spin_lock_bh(&map->store->upkeep.lock);
	list_del(&map->in_upkeep);
	spin_unlock_bh(&map->store->upkeep.lock);
}

/* Return: The id of the next map, or 0.  The list holds no reference, so only that is safe. */
static u32 next_id(struct kshape_upkeep *upkeep)
{
	struct kshape_map *map;
	u32 id = 0;

	spin_lock_bh(&upkeep->lock);
	map = list_first_entry_or_null(&upkeep->maps, struct kshape_map, in_upkeep);
	if (map && !upkeep->stopped) {
		list_del_init(&map->in_upkeep);
		id = kshape_id(&map->container);
	}
	spin_unlock_bh(&upkeep->lock);
	return id;
}

/* It does no harm to a map that needs nothing, such as one that has taken a dead one's id. */
static void tend(struct kshape_map *map)
{
	if (map->cache && kshape_cache_expire(map))
		kshape_map_ask_upkeep(map);
	else
		kshape_map_tidy(map);
	kshape_map_rehash(map, KSHAPE_NEED_HEADROOM);
}

/* Borrowing memory has the cgroup reclaim that much, which is then free for others. */
static void relieve_starvation(struct kshape_upkeep *upkeep)
{
	bool starved;

	spin_lock_bh(&upkeep->lock);
	starved = upkeep->starved;
	upkeep->starved = false;
	spin_unlock_bh(&upkeep->lock);
	if (starved)
		kvfree(kvmalloc(SZ_1M, KSHAPE_GFP));
}

static void keep_up(struct work_struct *work)
{
	struct kshape_store *store = container_of(work, struct kshape_store, upkeep.work);
	struct mem_cgroup *old_memcg = set_active_memcg(store->memcg);
	unsigned long id;

	relieve_starvation(&store->upkeep);
	while ((id = next_id(&store->upkeep))) {
		struct kshape_container *container = kshape_container_next(store, &id);

		if (container && kshape_is_map_or_set(container) &&
		    kshape_as_map(container)->serves != KSHAPE_OBJECT)
			tend(kshape_as_map(container));
		kshape_drop_container(store, container);
	}
	set_active_memcg(old_memcg);
}

int kshape_upkeep_init(struct kshape_store *store)
{
	spin_lock_init(&store->upkeep.lock);
	INIT_LIST_HEAD(&store->upkeep.maps);
	INIT_WORK(&store->upkeep.work, keep_up);
	return 0;
}

void kshape_upkeep_stop(struct kshape_store *store)
{
	spin_lock_bh(&store->upkeep.lock);
	store->upkeep.stopped = true;
	spin_unlock_bh(&store->upkeep.lock);
	cancel_work_sync(&store->upkeep.work);
}

/**
 * kshape_map_reserve() - keep room in a Map or Set for writers that cannot wait
 * @map: the Map or Set
 * @entries: how many it is to have room for from now on, also when it has just been drained
 *
 * Even if this fails, a worker grows the table ahead of need from now on.
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EOPNOTSUPP for %NULL or another container, -EOVERFLOW past
 * %KSHAPE_ENTRIES_MAX, -EDQUOT or -ENOMEM.
 */
int kshape_map_reserve(struct kshape_container *map, u32 entries)
{
	struct kshape_map *ours = kshape_as_map(map);
	u8 before;
	int err;

	if (!map || !kshape_is_map_or_set(map) || kshape_is_weak(map))
		return -EOPNOTSUPP;
	if (entries > KSHAPE_ENTRIES_MAX)
		return -EOVERFLOW;
	mutex_lock(&ours->rehash_mutex);
	spin_lock_bh(&ours->lock);
	before = ours->floor_bits;
	ours->floor_bits = ilog2(kshape_capacity_with_headroom(entries));
	ours->eager = true;
	spin_unlock_bh(&ours->lock);
	err = kshape_map_rehash_locked(ours, KSHAPE_NEED_HEADROOM);
	if (err) {
		spin_lock_bh(&ours->lock);
		ours->floor_bits = before;
		spin_unlock_bh(&ours->lock);
	}
	mutex_unlock(&ours->rehash_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(kshape_map_reserve);
