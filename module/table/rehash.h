/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Replacing a map's table.  Entries are copied in short steps.  Meanwhile the old
 * table stays the truth: it serves readers and writers, and changes to entries
 * already copied are made in both.  One store then publishes the new one.
 */
#ifndef KSHAPE_TABLE_REHASH_H
#define KSHAPE_TABLE_REHASH_H

#include <linux/log2.h>

#include "table/map.h"

/* The map's lock guards it. */
struct kshape_rehash {
	struct kshape_table *to;
	u32 copied;		/* the old entries before this index are in the new table */
	u32 closes_before;	/* holes from here on are copied, since their numbers are not */
	u32 append_limit;	/* the old table may use this many, which the new has room for */
	struct kshape_table_size size;
	bool new_hash;
	enum kshape_rehash_cause cause;
};

/* What made a writer ask for a rehash.  It may no longer hold. */
enum kshape_rehash_need {
	KSHAPE_NEED_ROOM,
	KSHAPE_NEED_HEADROOM,	/* in an eager map */
	KSHAPE_NEED_LESS,
};

/* A writer that cannot wait rehashes a table of up to this capacity itself. */
#define KSHAPE_NOWAIT_REHASH_MAX 1024U

/* Return: The room that lets writers go on while a worker rehashes. */
static inline u32 kshape_headroom(u32 capacity)
{
	return capacity <= KSHAPE_NOWAIT_REHASH_MAX ? 0 :
						      max(capacity / 4, KSHAPE_NOWAIT_REHASH_MAX);
}

static inline u32 kshape_capacity_with_headroom(u32 entries)
{
	u32 capacity = roundup_pow_of_two(max(entries, KSHAPE_TABLE_MIN));

	return entries + kshape_headroom(capacity) > capacity ? 2 * capacity : capacity;
}

/* @early asks whether the worker is due, and not whether the next entry would fit. */
static inline bool kshape_map_is_full(const struct kshape_map *map,
				      const struct kshape_table *table, bool early)
{
	if (!early)
		return table->used == table->capacity;
	return map->eager && (table->used + kshape_headroom(table->capacity) >= table->capacity ||
			      table->capacity < 1U << map->floor_bits);
}

/* An eager map shrinks later, or it would soon grow again. */
static __always_inline bool kshape_map_is_sparse(const struct kshape_map *map,
						 const struct kshape_table *table)
{
	return map->live < table->capacity / 4 >> map->eager &&
	       table->capacity > 1U << map->floor_bits;
}

int kshape_map_rehash(struct kshape_map *map, enum kshape_rehash_need need);
int kshape_map_rehash_locked(struct kshape_map *map, enum kshape_rehash_need need);
bool kshape_map_rehash_nowait(struct kshape_map *map);
struct kshape_table *kshape_map_publish(struct kshape_map *map, struct kshape_table *to,
					enum kshape_rehash_cause cause);
void kshape_rehash_mirror(struct kshape_map *map, const struct kshape_table_entry *entry);
const char *kshape_rehash_cause_name(enum kshape_rehash_cause cause);

/* The steps of kshape_map_rehash(), which holds rehash_mutex across them. */
int kshape_rehash_begin(struct kshape_map *map, struct kshape_rehash *rehash,
			enum kshape_rehash_need need);
bool kshape_rehash_step(struct kshape_map *map, struct kshape_rehash *rehash);

#endif
