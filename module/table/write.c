// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Any write to a map: with a condition or limits, and by a writer that can wait or cannot. */
#include "table/write.h"

/* A writer that cannot wait tries this often, in case others take the room that it makes. */
#define NOWAIT_ATTEMPTS 6

/* What an attempt may give, apart from 0 and errors. */
enum {
	NEEDS_KEY = 1,
	NEEDS_REHASH,
	NEEDS_TIDYING,
};

/*
 * A miss that passes no entry has added a bit to the chain's filter, which can
 * happen only a few times.  So only the others need to count the chain.
 */
bool kshape_map_is_crowded(struct kshape_map *map, u32 meta)
{
	if (kshape_chain_is_full(kshape_map_locked_table(map), meta))
		map->long_chain = true;
	return map->long_chain;
}

void kshape_map_remove(struct kshape_map *map, struct kshape_table_entry *entry,
		       const struct kshape_trail *trail, u64 displaced[2])
{
	displaced[0] = kshape_key_word(entry->key, entry->meta);
	displaced[1] = kshape_map_erase(map, kshape_map_locked_table(map), entry, trail);
	kshape_note_change(map->store);
}

/* The map is not empty.  Return: Its first entry, or NULL if there are many holes to pass yet. */
struct kshape_table_entry *kshape_map_find_oldest(struct kshape_map *map,
						  struct kshape_trail *trail)
{
	struct kshape_table *table = kshape_map_locked_table(map);

	if (kshape_skip_old_holes(table))
		return NULL;
	return kshape_table_find(table, kshape_probe_of(&table->entries[table->first]), trail);
}

static bool has_room(struct kshape_map *map, const struct kshape_table *table)
{
	return table->used < (map->rehash ? map->rehash->append_limit : table->capacity);
}

static bool evict(struct kshape_map *map, struct kshape_map_write *write)
{
	struct kshape_trail trail;
	struct kshape_table_entry *oldest = kshape_map_find_oldest(map, &trail);

	if (!oldest)
		return false;
	if (kshape_has_expired(kshape_map_locked_table(map), oldest))
		this_cpu_inc(map->store->census->expirations);
	else
		this_cpu_inc(map->store->census->evictions);
	kshape_map_remove(map, oldest, &trail, write->displaced);
	return true;
}

/* Before an entry is appended.  Deadlines never fall, so the expired are always the oldest. */
static void set_deadline(struct kshape_map *map, struct kshape_table *table, u64 lifetime)
{
	if (likely(!table->deadlines))
		return;
	lifetime = min_not_zero(lifetime, kshape_map_limits(&map->container).ttl_ns);
	table->deadlines[table->used] = max(kshape_now() + lifetime,
					    table->used ? table->deadlines[table->used - 1] : 0);
	kshape_cache_arm(map, lifetime);
}

static int insert(struct kshape_map *map, struct kshape_map_write *write, struct kshape_probe probe,
		  const struct kshape_trail *trail)
{
	struct kshape_table *table = kshape_map_locked_table(map);
	bool evicts = map->cache && map->live &&
		      map->live == kshape_map_limits(&map->container).max_entries;

	if (map->live == KSHAPE_ENTRIES_MAX && !evicts)
		return -EOVERFLOW;
	if (kshape_class_needs_cell(probe.meta)) {
		if (write->key_cell == KSHAPE_HOLE)
			return NEEDS_KEY;
		probe.payload = write->key_cell;
	}
	if (!has_room(map, table) || (trail->passed && kshape_map_is_crowded(map, probe.meta)))
		return NEEDS_REHASH;
	if (evicts && !evict(map, write))
		return NEEDS_TIDYING;

	set_deadline(map, table, write->lifetime);
	kshape_table_append(table, probe.payload, probe.meta, write->word);
	WRITE_ONCE(map->live, map->live + 1);
	write->key_cell = KSHAPE_HOLE;
	write->word = KSHAPE_HOLE;
	return 0;
}

static int change(struct kshape_map *map, struct kshape_map_write *write,
		  struct kshape_table_entry *entry, const struct kshape_trail *trail)
{
	struct kshape_table *table = kshape_map_locked_table(map);

	if (write->action <= KSHAPE_MAP_UPDATE) {
		write->displaced[0] = kshape_map_replace(map, entry, write->word);
		write->word = KSHAPE_HOLE;
		return 0;
	}
	if (write->action == KSHAPE_MAP_DELETE) {
		kshape_map_remove(map, entry, trail, write->displaced);
	} else if (has_room(map, table)) {
		set_deadline(map, table, 0);
		kshape_table_move(table, entry, trail);
		if (map->rehash)
			kshape_rehash_mirror(map, entry);
	} else {
		return NEEDS_REHASH;
	}
	write->untidy = kshape_map_is_untidy(map, table);
	return 0;
}

static bool is_met(const struct kshape_condition *condition, const struct kshape_table *table,
		   const struct kshape_table_entry *entry)
{
	if (!entry)
		return kshape_is_absent(condition->value);
	return kshape_meets(condition, kshape_unpack(entry->value),
			    kshape_table_sequence(table, entry - table->entries));
}

/* Under the lock.  Return: 0, an error, or for a new entry something that it needs first. */
int kshape_map_attempt(struct kshape_map *map, struct kshape_map_write *write)
{
	struct kshape_table *table = kshape_map_locked_table(map);
	struct kshape_probe probe = kshape_probe(&table->hasher, write->key);
	struct kshape_table_entry *entry;
	struct kshape_trail trail;
	int ret;

	entry = kshape_table_find(table, probe, &trail);
	if (entry && kshape_has_expired(table, entry)) {
		this_cpu_inc(map->store->census->expirations);
		kshape_map_remove(map, entry, &trail, write->displaced);
		entry = NULL;
	}
	if (write->condition && !is_met(write->condition, table, entry))
		return -ECANCELED;
	if (entry)
		ret = change(map, write, entry, &trail);
	else if (write->action == KSHAPE_MAP_STORE)
		ret = insert(map, write, probe, &trail);
	else
		ret = -ENOENT;
	if (!ret)
		kshape_note_change(map->store);
	/* With no room at all, the next writer rehashes at once or asks for itself. */
	if (kshape_map_is_full(map, table, true) && !map->rehash && has_room(map, table))
		kshape_map_ask_upkeep(map);
	return ret;
}

static void retire_displaced(struct kshape_map *map, struct kshape_map_write *write)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(write->displaced); i++) {
		kshape_retire_as(map->store, write->displaced[i], write->budget);
		write->displaced[i] = KSHAPE_HOLE;
	}
}

/* After the last attempt, with the lock free. */
void kshape_map_write_end(struct kshape_map *map, struct kshape_map_write *write)
{
	retire_displaced(map, write);
	kshape_drop_as(map->store, write->key_cell, write->budget);
	kshape_drop_as(map->store, write->word, write->budget);
	if (write->untidy && write->budget == KSHAPE_NO_WAIT)
		kshape_map_ask_upkeep(map);
	else if (write->untidy)
		kshape_map_tidy(map);
}

static int supply(struct kshape_map *map, struct kshape_map_write *write, int need)
{
	if (need == NEEDS_KEY)
		return kshape_key_own(map->store, write->key, &write->key_cell, write->budget);
	if (write->budget != KSHAPE_NO_WAIT && need == NEEDS_REHASH)
		return kshape_map_rehash(map, KSHAPE_NEED_ROOM);
	if (write->budget != KSHAPE_NO_WAIT) {
		cond_resched();
		return 0;
	}
	if (need == NEEDS_TIDYING || kshape_map_rehash_nowait(map))
		return 0;
	kshape_map_ask_upkeep(map);
	return -ENOBUFS;
}

/* Return: 0, -ENOENT, -ECANCELED, -ENOBUFS if it cannot wait for room, or as from kshape_set(). */
int kshape_map_write(struct kshape_map *map, struct kshape_map_write *write)
{
	bool nowait = write->budget == KSHAPE_NO_WAIT;
	unsigned int attempts = 0;
	int ret;

	do {
		if (nowait) {
			spin_lock_bh(&map->lock);
			map->eager = true;
		} else {
			kshape_map_lock_unpaused(map);
		}
		ret = kshape_map_attempt(map, write);
		spin_unlock_bh(&map->lock);
		if (ret <= 0)
			break;
		retire_displaced(map, write);
		ret = nowait && ++attempts == NOWAIT_ATTEMPTS ? -ENOBUFS : supply(map, write, ret);
	} while (!ret);
	kshape_map_write_end(map, write);
	return ret;
}

/* Make @write, which has no word yet, with a caller's value. */
int kshape_map_set_any(struct kshape_map *map, struct kshape_map_write *write,
		       struct kshape_value value)
{
	return kshape_note_link(map->store, &map->container, write->key) ?:
	       kshape_note_link(map->store, &map->container, value) ?:
	       kshape_pack_as(map->store, value, &write->word, write->budget) ?:
	       kshape_map_write(map, write);
}

/* Return: Whether the key has an integer and the sum needs no box, so that it is done. */
bool kshape_map_try_add(struct kshape_map *map, struct kshape_value key, s64 amount, bool nowait,
			struct kshape_value *sum)
{
	struct kshape_table_entry *entry;
	u64 word = KSHAPE_HOLE;

	spin_lock_bh(&map->lock);
	entry = kshape_map_find_live(map, key);
	if (entry && (nowait || !kshape_is_paused(map->store)))
		word = kshape_word_plus(entry->value, amount);
	if (word != KSHAPE_HOLE) {
		kshape_map_replace(map, entry, word);
		kshape_note_change(map->store);
		*sum = kshape_unpack(word);
	}
	spin_unlock_bh(&map->lock);
	return word != KSHAPE_HOLE;
}

/* The caller takes over the references to the key and the value. */
u64 kshape_map_expunge(struct kshape_container *container, struct kshape_container *key)
{
	struct kshape_map *map = kshape_as_map(container);
	struct kshape_table_entry *entry;
	struct kshape_table *table;
	struct kshape_trail trail;
	u64 word;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	entry = kshape_table_find(table, kshape_probe_any(&table->hasher, kshape_ref(key)), &trail);
	word = entry ? kshape_map_erase(map, table, entry, &trail) : KSHAPE_HOLE;
	spin_unlock_bh(&map->lock);
	return word;
}
