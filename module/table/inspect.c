// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A map's figures and chains.  Long scans take many short read sections. */
#include "table/map.h"

/* Return: The end of the buckets to scan in this read section. */
static u32 scan_end(const struct kshape_table *table, u32 bucket)
{
	return min(kshape_table_buckets(table), bucket + KSHAPE_SCAN_MAX);
}

static void count_chains(struct kshape_map *map, struct kshape_table_info *info)
{
	u32 bucket = 0;
	bool more;

	do {
		const struct kshape_table *table;
		u32 end;

		rcu_read_lock();
		table = kshape_map_table(map);
		for (end = scan_end(table, bucket); bucket < end; bucket++) {
			unsigned int length = kshape_chain_length(table, bucket);

			info->chains[min(length, KSHAPE_CHAIN_CLASSES - 1U)]++;
			info->longest = max(info->longest, length);
		}
		more = bucket < kshape_table_buckets(table);
		rcu_read_unlock();
	} while (more && !kshape_yield());
}

void kshape_map_info(struct kshape_map *map, struct kshape_table_info *info)
{
	const struct kshape_table *table;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	*info = (struct kshape_table_info){
		.small = table->small,
		.siphash = table->hasher.siphash,
		.capacity = table->capacity,
		.live = map->live,
		.holes = table->used - map->live,
		.buckets = kshape_table_buckets(table),
	};
	memcpy(info->rehashes, map->rehashes, sizeof(info->rehashes));
	spin_unlock_bh(&map->lock);
	count_chains(map, info);
}

/* Return: The number that the next entry will have, once a write under way has ended. */
u64 kshape_map_end(struct kshape_map *map)
{
	u64 end;

	spin_lock_bh(&map->lock);
	end = kshape_map_locked_table(map)->base + kshape_map_locked_table(map)->used;
	spin_unlock_bh(&map->lock);
	return end;
}

/* Move *@bucket up to the first one with a chain.  May sleep. */
bool kshape_map_next_chain(struct kshape_map *map, u32 *bucket)
{
	bool found, more;

	do {
		const struct kshape_table *table;
		u32 end;

		rcu_read_lock();
		table = kshape_map_table(map);
		end = scan_end(table, *bucket);
		while (*bucket < end && !kshape_chain_length(table, *bucket))
			++*bucket;
		found = *bucket < end;
		more = *bucket < kshape_table_buckets(table);
		rcu_read_unlock();
	} while (!found && more && !kshape_yield());
	return found;
}

int kshape_map_chain(struct kshape_map *map, u32 bucket, struct kshape_link *links,
		     unsigned int max)
{
	const struct kshape_table *table = kshape_map_table(map);
	bool small = table->small;
	unsigned int count;
	u32 link;

	if (bucket >= kshape_table_buckets(table))
		return -ERANGE;
	link = kshape_link_load(kshape_bucket_link(table, bucket, small), small);
	for (count = 0; link && count < max; count++) {
		const struct kshape_table_entry *entry = kshape_link_entry(table, link, small);

		links[count].key = kshape_key_value(entry->key, entry->meta);
		links[count].index = entry - table->entries;
		link = kshape_link_load(&entry->next, small);
	}
	return count;
}
