// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A map's life, and its readers. */
#include <linux/log2.h>

#include "table/map.h"

/* Keys looked up together, so that their cache misses overlap. */
#define LOOKUP_GROUP 32U

static_assert(offsetof(struct kshape_map, dead_link) == KSHAPE_DEAD_LINK_OFFSET);
static_assert((KSHAPE_MAP | 1) == KSHAPE_SET);

static void map_free(struct kshape_store *store, struct kshape_container *container)
{
	struct kshape_map *map = kshape_as_map(container);

	if (map->serves != KSHAPE_OBJECT)
		this_cpu_dec(store->census->containers[map->serves]);
	kshape_table_free(store, kshape_map_private_table(map));
	mutex_destroy(&map->rehash_mutex);
	kshape_free(store, map, sizeof(*map));
}

/* @room is for at most 128 entries.  The map is unlisted, so it is still private. */
struct kshape_map *kshape_map_create(struct kshape_store *store, u32 serves, u32 room,
				     enum kshape_budget budget)
{
	u32 capacity = roundup_pow_of_two(max(room, KSHAPE_TABLE_MIN));
	struct kshape_table *table;
	struct kshape_map *map;

	table = kshape_table_alloc(store, capacity, true, 0, budget);
	if (IS_ERR(table))
		return ERR_CAST(table);
	kshape_hasher_init(&table->hasher, false);
	map = kshape_alloc_as(store, sizeof(*map), budget);
	if (IS_ERR(map)) {
		kshape_table_free(store, table);
		return map;
	}

	*map = (struct kshape_map){ .store = store, .serves = serves };
	kshape_cell_init(&map->container.cell, serves == KSHAPE_SET ? KSHAPE_SET : KSHAPE_MAP, 0);
	RCU_INIT_POINTER(map->table, table);
	mutex_init(&map->rehash_mutex);
	spin_lock_init(&map->lock);
	if (serves != KSHAPE_OBJECT)
		this_cpu_inc(store->census->containers[serves]);
	return map;
}

/* Add a new key, lent by a store, to a private map with room for it.  Its value is undefined. */
void kshape_map_preset(struct kshape_map *map, struct kshape_value key)
{
	struct kshape_table *table = kshape_map_private_table(map);
	struct kshape_probe probe = kshape_probe(&table->hasher, key);

	kshape_table_append(table, kshape_word_hold(kshape_lender(key)) ?: probe.payload,
			    probe.meta, kshape_oddball_word(kshape_undefined()));
	map->live++;
}

static struct kshape_container *map_new(struct kshape_store *store, u32 type)
{
	struct kshape_map *map = kshape_map_create(store, type, 0, KSHAPE_WITHIN_QUOTA);
	int err;

	if (IS_ERR(map))
		return ERR_CAST(map);
	err = kshape_container_list(store, &map->container);
	if (err) {
		map_free(store, &map->container);
		return ERR_PTR(err);
	}
	return &map->container;
}

static struct kshape_store *map_store(struct kshape_container *container)
{
	return kshape_as_map(container)->store;
}

static void map_release(struct kshape_reaper *reaper, struct kshape_container *container)
{
	kshape_table_release(reaper, kshape_map_private_table(kshape_as_map(container)));
}

const struct kshape_type_ops kshape_map_ops = {
	.create = map_new,
	.store = map_store,
	.release = map_release,
	.free = map_free,
};

struct kshape_value kshape_map_get_any(struct kshape_map *map, struct kshape_value key)
{
	const struct kshape_table *table = kshape_map_table(map);
	const struct kshape_hasher *hasher = &table->hasher;

	if (unlikely(key.type != KSHAPE_STRING || key.len > KSHAPE_KEY_MAX || hasher->siphash))
		return kshape_table_get(table, kshape_probe_any(hasher, key));
	if (key.len <= KSHAPE_INLINE_MAX)
		return kshape_table_get(table, kshape_probe_word(hasher, key.bits, key.len));
	return kshape_table_get(table, kshape_probe_bytes(hasher, key.bytes, key.len));
}

static void get_group(const struct kshape_table *table, struct kshape_entry *entries,
		      unsigned int count)
{
	struct kshape_probe probes[LOOKUP_GROUP];
	bool small = table->small;
	unsigned int i;

	for (i = 0; i < count; i++) {
		probes[i] = kshape_probe(&table->hasher, entries[i].key);
		kshape_table_prefetch(table, probes[i].meta);
	}
	for (i = 0; i < count && !small; i++) {
		u32 bucket = kshape_bucket_of(table, probes[i].meta);
		u32 link = kshape_link_load(kshape_bucket_link(table, bucket, false), false);

		prefetch(kshape_link_entry(table, link, false));
	}
	for (i = 0; i < count; i++)
		entries[i].value = kshape_table_get(table, probes[i]);
}

void kshape_map_get_many(struct kshape_map *map, struct kshape_entry *entries, unsigned int count)
{
	while (count) {
		unsigned int group = min(count, LOOKUP_GROUP);

		get_group(kshape_map_table(map), entries, group);
		entries += group;
		count -= group;
	}
}
