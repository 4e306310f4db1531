/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Replacing a map's table.  Entries are copied in short steps.  Meanwhile the old
 * table stays the truth: it serves readers, updates and deletes, and changes to
 * entries already copied are made in both.  One store then publishes the new one.
 */
#ifndef KSHAPE_TABLE_REHASH_H
#define KSHAPE_TABLE_REHASH_H

#include "table/map.h"

/* The map's lock guards it. */
struct kshape_rehash {
	struct kshape_table *to;
	u32 copied;		/* the old entries before this index are in the new table */
	u32 capacity;
	u32 sequence_size;
	bool small;
	bool keep_holes;	/* there were none to close, so sequence has no room */
	bool new_hash;
	enum kshape_rehash_cause cause;
};

/* What made a writer ask for a rehash.  It may no longer hold. */
enum kshape_rehash_need {
	KSHAPE_NEED_ROOM,
	KSHAPE_NEED_LESS,
};

static __always_inline bool kshape_map_is_sparse(const struct kshape_map *map,
						 const struct kshape_table *table)
{
	return map->live < table->capacity / 4 && table->capacity > KSHAPE_TABLE_MIN;
}

int kshape_map_rehash(struct kshape_map *map, enum kshape_rehash_need need);
int kshape_map_rehash_locked(struct kshape_map *map, enum kshape_rehash_need need);
int kshape_map_clear(struct kshape_map *map);
void kshape_rehash_mirror(struct kshape_map *map, const struct kshape_table_entry *entry);
const char *kshape_rehash_cause_name(enum kshape_rehash_cause cause);

/* The steps of kshape_map_rehash(), which holds rehash_mutex across them. */
int kshape_rehash_begin(struct kshape_map *map, struct kshape_rehash *rehash,
			enum kshape_rehash_need need);
bool kshape_rehash_step(struct kshape_map *map, struct kshape_rehash *rehash);

#endif
