// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A map's life. */
#include <linux/log2.h>

#include "table/map.h"

static_assert(offsetof(struct kshape_map, dead_link) == KSHAPE_DEAD_LINK_OFFSET);
static_assert(offsetof(struct kshape_map, table) == offsetof(struct kshape_map_head, table));
static_assert(KSHAPE_MAP == 8 && KSHAPE_SET == 9 && KSHAPE_WEAKMAP == 12 && KSHAPE_WEAKSET == 13);

static void map_free(struct kshape_store *store, struct kshape_container *container)
{
	struct kshape_map *map = kshape_as_map(container);

	if (map->serves != KSHAPE_OBJECT)
		this_cpu_dec(store->census->containers[map->serves]);
	kshape_cache_free(map);
	kshape_map_forgo_upkeep(map);
	kshape_table_free(store, kshape_map_private_table(map));
	mutex_destroy(&map->rehash_mutex);
	kshape_free(store, map, sizeof(*map));
}

/* A private map with a small table, whose capacity is rounded up from at most 128. */
struct kshape_map *kshape_map_create(struct kshape_store *store, u32 serves,
				     struct kshape_table_size size, enum kshape_budget budget)
{
	struct kshape_table *table;
	struct kshape_map *map;

	size.capacity = roundup_pow_of_two(max(size.capacity, KSHAPE_TABLE_MIN));
	size.small = true;
	table = kshape_table_alloc(store, size, budget);
	if (IS_ERR(table))
		return ERR_CAST(table);
	kshape_hasher_init(&table->hasher, false);
	map = kshape_alloc_as(store, sizeof(*map), budget);
	if (IS_ERR(map)) {
		kshape_table_free(store, table);
		return map;
	}

	*map = (struct kshape_map){ .store = store, .serves = serves };
	map->floor_bits = ilog2(KSHAPE_TABLE_MIN);
	INIT_LIST_HEAD(&map->in_upkeep);
	kshape_cell_init(&map->container.cell, serves == KSHAPE_OBJECT ? KSHAPE_MAP : serves, 0);
	RCU_INIT_POINTER(map->table, table);
	mutex_init(&map->rehash_mutex);
	spin_lock_init(&map->lock);
	if (serves != KSHAPE_OBJECT)
		this_cpu_inc(store->census->containers[serves]);
	return map;
}

/* Add a new key, lent by a store, to a private map with room for it.  @value needs no cell. */
void kshape_map_preset(struct kshape_map *map, struct kshape_value key, struct kshape_value value)
{
	struct kshape_table *table = kshape_map_private_table(map);
	struct kshape_probe probe = kshape_probe(&table->hasher, key);

	kshape_table_append(table, kshape_word_hold(kshape_lender(key)) ?: probe.payload,
			    probe.meta, kshape_pack_immediate(value));
	map->live++;
}

struct kshape_container *kshape_map_new(struct kshape_store *store, u32 type,
					const struct kshape_limits *limits,
					enum kshape_budget budget)
{
	struct kshape_table_size size = { .timed = limits && limits->ttl_ns };
	struct kshape_map *map = kshape_map_create(store, type, size, budget);
	int err;

	if (IS_ERR(map))
		return ERR_CAST(map);
	err = limits && kshape_has_limits(limits) ? kshape_cache_attach(map, limits) : 0;
	if (kshape_is_weak(&map->container))
		err = kshape_container_seed(store, &map->container);
	else
		err = err ?: kshape_container_list(store, &map->container);
	if (err) {
		map_free(store, &map->container);
		return ERR_PTR(err);
	}
	return &map->container;
}

static struct kshape_container *map_new(struct kshape_store *store, u32 type)
{
	return kshape_map_new(store, type, NULL, KSHAPE_WITHIN_QUOTA);
}

static struct kshape_container *cache_new(struct kshape_store *store,
					  const struct kshape_limits *limits)
{
	return kshape_map_new(store, KSHAPE_MAP, limits, KSHAPE_WITHIN_QUOTA);
}

static struct kshape_store *map_store(struct kshape_container *container)
{
	return kshape_as_map(container)->store;
}

static void map_release(struct kshape_reaper *reaper, struct kshape_container *container)
{
	kshape_table_release(reaper, kshape_map_private_table(kshape_as_map(container)));
}

/* One table, old or new, has each reference once. */
static void map_visit(struct kshape_graph *graph, struct kshape_container *container)
{
	const struct kshape_table *table = rcu_dereference_raw(kshape_as_map(container)->table);
	/* Pairs with the release in kshape_table_append(). */
	u32 used = smp_load_acquire(&table->used), i;

	for (i = READ_ONCE(table->first); i < used; i++) {
		const struct kshape_table_entry *entry = &table->entries[i];
		u64 word = READ_ONCE(entry->value);

		kshape_pace(i);
		if (word == KSHAPE_HOLE)
			continue;
		if (kshape_is_weak(container)) {
			kshape_graph_weak_edge(graph, entry->key, word);
			continue;
		}
		if (kshape_class_of(entry->meta) == KSHAPE_CLASS_CONTAINER)
			kshape_graph_edge(graph, entry->key);
		if (kshape_is_cell(word))
			kshape_graph_edge(graph, word);
	}
}

const struct kshape_type_ops kshape_map_ops = {
	.create = map_new,
	.create_cache = cache_new,
	.limits = kshape_map_limits,
	.store = map_store,
	.release = map_release,
	.free = map_free,
	.visit = map_visit,
	.expunge = kshape_map_expunge,
	.tidy = kshape_map_tidy_weak,
	.store_init = kshape_upkeep_init,
	.store_exit = kshape_upkeep_stop,
};
