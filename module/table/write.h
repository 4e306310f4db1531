/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A map's writers.  They hold its spinlock for one change, and allocate outside it.  write.c
 * can make any change; plain.c makes the commonest sooner, while no rule but the table's applies.
 */
#ifndef KSHAPE_TABLE_WRITE_H
#define KSHAPE_TABLE_WRITE_H

#include "core/attention.h"
#include "table/rehash.h"

/* Holes that the first-live index passes under the lock at one time. */
#define KSHAPE_SKIP_MAX 1024U

enum kshape_map_action {
	KSHAPE_MAP_STORE,
	KSHAPE_MAP_UPDATE,	/* a store that adds no key */
	KSHAPE_MAP_DELETE,
	KSHAPE_MAP_MOVE,	/* to the end */
};

struct kshape_map_write {
	enum kshape_map_action action;
	enum kshape_budget budget;	/* KSHAPE_NO_WAIT, or the default */
	struct kshape_value key;
	u64 word;			/* taken over, even if the write fails */
	const struct kshape_condition *condition;	/* or NULL */
	u64 lifetime;			/* of a new entry in ns, unless 0 or over the map's */

	/* The rest is the write's own. */
	u64 key_cell;			/* the hole until it is known to be needed */
	u64 displaced[2];		/* to retire once the lock is free */
	bool untidy;
};

/* write.c */
int kshape_map_write(struct kshape_map *map, struct kshape_map_write *write);
int kshape_map_attempt(struct kshape_map *map, struct kshape_map_write *write);
void kshape_map_write_end(struct kshape_map *map, struct kshape_map_write *write);
void kshape_map_remove(struct kshape_map *map, struct kshape_table_entry *entry,
		       const struct kshape_trail *trail, u64 displaced[2]);
struct kshape_table_entry *kshape_map_find_oldest(struct kshape_map *map,
						  struct kshape_trail *trail);
bool kshape_map_is_crowded(struct kshape_map *map, u32 meta);
bool kshape_map_try_add(struct kshape_map *map, struct kshape_value key, s64 amount, bool nowait,
			struct kshape_value *sum);
int kshape_map_set_any(struct kshape_map *map, struct kshape_map_write *write,
		       struct kshape_value value);

/* upkeep.c */
void kshape_map_tidy(struct kshape_map *map);
void kshape_map_ask_upkeep(struct kshape_map *map);

/* cache.c */
void kshape_cache_arm(struct kshape_map *map, u64 delay_ns);
bool kshape_cache_expire(struct kshape_map *map);

/* For a writer that may sleep.  A dictionary's tables do not wait, since its mutex has. */
static inline void kshape_map_lock_unpaused(struct kshape_map *map)
	__acquires(&map->lock)
{
	spin_lock_bh(&map->lock);
	while (kshape_is_paused(map->store) && map->serves != KSHAPE_OBJECT) {
		spin_unlock_bh(&map->lock);
		kshape_await_resume(map->store);
		spin_lock_bh(&map->lock);
	}
}

/* Under the lock.  Return: The entry, unless there is none or it has expired. */
static __always_inline struct kshape_table_entry *kshape_map_find_live(struct kshape_map *map,
								       struct kshape_value key)
{
	const struct kshape_table *table = kshape_map_locked_table(map);
	struct kshape_table_entry *entry;
	struct kshape_trail trail;

	entry = kshape_table_find(table, kshape_probe(&table->hasher, key), &trail);
	return entry && kshape_has_expired(table, entry) ? NULL : entry;
}

/* Return: The word that @entry had. */
static __always_inline u64 kshape_map_replace(struct kshape_map *map,
					      struct kshape_table_entry *entry, u64 word)
{
	word = kshape_word_replace(&entry->value, word);
	if (unlikely(map->rehash))
		kshape_rehash_mirror(map, entry);
	return word;
}

/* Likewise. */
static __always_inline u64 kshape_map_erase(struct kshape_map *map, struct kshape_table *table,
					    struct kshape_table_entry *entry,
					    const struct kshape_trail *trail)
{
	u64 word = entry->value;

	kshape_table_erase(table, entry, trail);
	WRITE_ONCE(map->live, map->live - 1);
	if (unlikely(map->rehash))
		kshape_rehash_mirror(map, entry);
	return word;
}

/* Return: Whether holes are left before the oldest entry. */
static __always_inline bool kshape_skip_old_holes(struct kshape_table *table)
{
	u32 first = table->first, end = min(table->used, first + KSHAPE_SKIP_MAX);

	while (first < end && table->entries[first].value == KSHAPE_HOLE)
		first++;
	WRITE_ONCE(table->first, first);
	return first == end && end < table->used;
}

/* After an entry has gone.  Return: Whether there is work for kshape_map_tidy(). */
static __always_inline bool kshape_map_is_untidy(struct kshape_map *map, struct kshape_table *table)
{
	bool lagging = table->entries[table->first].value == KSHAPE_HOLE &&
		       kshape_skip_old_holes(table);

	return lagging || kshape_map_is_sparse(map, table);
}

#endif
