// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Emptying a map in one step, by giving it a fresh table. */
#include "table/write.h"

/* What a map held. */
struct haul {
	struct kshape_table *table;
	u32 live;
	u64 time;
};

/* Writers that cannot wait will fill it again as fast as before, so they keep their room. */
static struct kshape_table *fresh_table(struct kshape_map *map)
{
	bool timed = kshape_map_limits(&map->container).ttl_ns;
	struct kshape_table_size least = { KSHAPE_TABLE_MIN, .small = true, .timed = timed };
	struct kshape_table_size roomy = { .timed = timed };
	struct kshape_table *table = ERR_PTR(-ENOMEM);

	spin_lock_bh(&map->lock);
	if (map->eager)
		roomy.capacity = max(kshape_capacity_with_headroom(map->live),
				     1U << map->floor_bits);
	spin_unlock_bh(&map->lock);

	if (roomy.capacity > least.capacity)
		table = kshape_table_alloc(map->store, roomy, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(table))
		table = kshape_table_alloc(map->store, least, KSHAPE_OVERDRAW);
	if (!IS_ERR(table))
		kshape_hasher_init(&table->hasher, false);
	return table;
}

static int take_all(struct kshape_map *map, struct haul *haul)
{
	struct kshape_table *fresh = fresh_table(map);

	if (IS_ERR(fresh))
		return PTR_ERR(fresh);
	mutex_lock(&map->rehash_mutex);
	kshape_map_lock_unpaused(map);
	haul->live = map->live;
	haul->time = kshape_now();
	haul->table = kshape_map_publish(map, fresh, KSHAPE_REHASH_CLEAR);
	WRITE_ONCE(map->live, 0);
	kshape_note_change(map->store);
	spin_unlock_bh(&map->lock);
	mutex_unlock(&map->rehash_mutex);
	return 0;
}

static void release_table(struct kshape_reaper *reaper, void *table)
{
	kshape_table_release(reaper, table);
	kshape_table_free(reaper->store, table);
}

int kshape_map_clear(struct kshape_map *map)
{
	struct haul haul;
	int err = take_all(map, &haul);

	if (!err)
		kshape_defer(map->store, release_table, haul.table);
	return err;
}

/* What had expired goes, and the rest no longer expires. */
static void stop_clock(struct kshape_store *store, struct haul *haul)
{
	struct kshape_table *table = haul->table;
	u32 end = kshape_table_first_unexpired(table, table->first, table->used, haul->time);
	struct kshape_trail trail;
	u32 index;

	/* Its readers have yet to look at the deadlines. */
	synchronize_rcu();
	for (index = table->first; index < end; index++) {
		struct kshape_table_entry *entry = &table->entries[index];

		kshape_pace(index);
		if (entry->value == KSHAPE_HOLE)
			continue;
		kshape_table_find(table, kshape_probe_of(entry), &trail);
		kshape_retire(store, entry->value);
		kshape_table_erase(table, entry, &trail);
		kshape_retire(store, kshape_key_word(entry->key, entry->meta));
		this_cpu_inc(store->census->expirations);
		haul->live--;
	}
	WRITE_ONCE(table->first, end);
	kshape_table_free_deadlines(store, table);
}

/* Move every entry to @to, a new map.  Nobody may write to that until after a grace period. */
int kshape_map_drain(struct kshape_map *from, struct kshape_map *to)
{
	struct kshape_table *unused;
	struct haul haul;
	int err = take_all(from, &haul);

	if (err)
		return err;
	if (haul.table->deadlines)
		stop_clock(from->store, &haul);
	mutex_lock(&to->rehash_mutex);
	spin_lock_bh(&to->lock);
	unused = rcu_replace_pointer(to->table, haul.table, lockdep_is_held(&to->lock));
	WRITE_ONCE(to->live, haul.live);
	spin_unlock_bh(&to->lock);
	mutex_unlock(&to->rehash_mutex);
	kshape_defer(to->store, release_table, unused);
	return 0;
}
