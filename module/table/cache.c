// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A Map's limits, and the alarm that has its expired entries removed. */
#include "table/write.h"

/* Entries removed under the lock at one time, and before other maps get a turn. */
#define EXPIRE_GROUP	32
#define EXPIRE_TURN	4096
#define ALARM_MAX_NS	(3600 * NSEC_PER_SEC)

struct kshape_cache {
	struct kshape_limits limits;
	bool armed;			/* the map's lock: the alarm or the worker will look */
	struct kshape_map *map;
	struct delayed_work alarm;
};

struct kshape_limits kshape_map_limits(struct kshape_container *container)
{
	const struct kshape_cache *cache = kshape_as_map(container)->cache;

	return cache ? cache->limits : (struct kshape_limits){};
}

/* It never blocks, so whoever frees the map can wait for it. */
static void ring(struct work_struct *work)
{
	kshape_map_ask_upkeep(container_of(work, struct kshape_cache, alarm.work)->map);
}

/* For a private, empty map. */
int kshape_cache_attach(struct kshape_map *map, const struct kshape_limits *limits)
{
	struct kshape_cache *cache = kshape_alloc(map->store, sizeof(*cache));

	if (IS_ERR(cache))
		return PTR_ERR(cache);
	*cache = (struct kshape_cache){ .limits = *limits, .map = map };
	INIT_DELAYED_WORK(&cache->alarm, ring);
	map->cache = cache;
	return 0;
}

void kshape_cache_free(struct kshape_map *map)
{
	if (!map->cache)
		return;
	cancel_delayed_work_sync(&map->cache->alarm);
	kshape_free(map->store, map->cache, sizeof(*map->cache));
}

/* Under the map's lock.  A timer can be an eighth late, so it rings early and is set again. */
void kshape_cache_arm(struct kshape_map *map, u64 delay_ns)
{
	if (map->cache->armed)
		return;
	map->cache->armed = true;
	delay_ns = min_t(u64, delay_ns - delay_ns / 8, ALARM_MAX_NS);
	mod_delayed_work(kshape_reclaim_queue, &map->cache->alarm, nsecs_to_jiffies(delay_ns) + 1);
}

/* Under the lock.  Return: Whether there may be more to remove now; if not, the alarm is set. */
static bool expire_group(struct kshape_map *map, u64 displaced[EXPIRE_GROUP][2])
{
	const struct kshape_table *table = kshape_map_locked_table(map);
	struct kshape_table_entry *oldest;
	u64 now = kshape_now(), deadline;
	struct kshape_trail trail;
	unsigned int count;

	for (count = 0; count < EXPIRE_GROUP; count++) {
		if (!map->live || !table->deadlines) {
			map->cache->armed = false;
			return false;
		}
		oldest = kshape_map_find_oldest(map, &trail);
		if (!oldest)
			break;
		deadline = table->deadlines[oldest - table->entries];
		if (deadline > now) {
			map->cache->armed = false;
			kshape_cache_arm(map, deadline - now);
			return false;
		}
		this_cpu_inc(map->store->census->expirations);
		kshape_map_remove(map, oldest, &trail, displaced[count]);
	}
	return true;
}

/* Remove expired entries, for one turn.  Return: Whether there may be more. */
bool kshape_cache_expire(struct kshape_map *map)
{
	unsigned int group, i;
	bool more = true;

	for (group = 0; more && group < EXPIRE_TURN / EXPIRE_GROUP; group++) {
		u64 displaced[EXPIRE_GROUP][2] = {};

		spin_lock_bh(&map->lock);
		more = expire_group(map, displaced);
		spin_unlock_bh(&map->lock);
		for (i = 0; i < EXPIRE_GROUP; i++) {
			kshape_retire(map->store, displaced[i][0]);
			kshape_retire(map->store, displaced[i][1]);
		}
		cond_resched();
	}
	return more;
}

/*
 * Under rcu_read_lock(), in a map with a ttl.
 * Return: When the key expires; 0 if it is gone, or has come again at the place @end or later.
 */
u64 kshape_map_deadline(struct kshape_map *map, struct kshape_value key, u64 end)
{
	const struct kshape_table *table = kshape_map_table(map);
	struct kshape_table_entry *entry;
	struct kshape_trail trail;

	entry = kshape_table_find(table, kshape_probe(&table->hasher, key), &trail);
	if (!entry || kshape_table_sequence(table, entry - table->entries) >= end)
		return 0;
	return table->deadlines[entry - table->entries];
}
