// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The commonest writes, to a map that has no limits and that nobody watches or saves. */
#include "table/write.h"

/* Entries stored under the lock at one time. */
#define RUN_MAX		32U
/* A longer key would keep the lock too long, if a run had many. */
#define RUN_KEY_MAX	256U
#define LOOK_AHEAD	8U

/* Under the lock. */
static __always_inline bool is_plain(const struct kshape_map *map)
{
	return likely(!map->cache && !map->eager && !kshape_needs_attention(map->store));
}

/* After a search that found nothing.  Return: Whether it needed no memory, and so is done. */
static __always_inline bool try_append(struct kshape_map *map, struct kshape_table *table,
				       struct kshape_probe probe, const struct kshape_trail *trail,
				       u64 word)
{
	if (unlikely(kshape_class_needs_cell(probe.meta) || map->live == KSHAPE_ENTRIES_MAX ||
		     table->used == table->capacity || map->rehash ||
		     (trail->passed && kshape_map_is_crowded(map, probe.meta))))
		return false;
	kshape_table_append(table, probe.payload, probe.meta, word);
	WRITE_ONCE(map->live, map->live + 1);
	return true;
}

/* Return: As above.  *@word is then the one displaced. */
static __always_inline bool try_store(struct kshape_map *map, struct kshape_table *table,
				      struct kshape_probe probe, u64 *word)
{
	struct kshape_table_entry *entry;
	struct kshape_trail trail;

	entry = kshape_table_find(table, probe, &trail);
	if (!entry && !try_append(map, table, probe, &trail, *word))
		return false;
	*word = entry ? kshape_map_replace(map, entry, *word) : KSHAPE_HOLE;
	return true;
}

static __always_inline bool store_at_once(struct kshape_map *map, struct kshape_value key,
					  u64 *word)
{
	struct kshape_table *table;
	bool done;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	if (!is_plain(map))
		done = false;
	else if (likely(kshape_is_plain_int(&table->hasher, key)))
		done = try_store(map, table, kshape_probe_int(&table->hasher, key), word);
	else
		done = try_store(map, table, kshape_probe_any(&table->hasher, key), word);
	spin_unlock_bh(&map->lock);
	return done;
}

/*
 * Store *@word, which can close no cycle, if that is quick.  It does not sleep.
 * Return: Whether it did; *@word is then the one displaced, for the caller to retire.
 */
bool kshape_map_try_store(struct kshape_map *map, struct kshape_value key, u64 *word)
{
	return store_at_once(map, key, word);
}

static noinline int set_in_full(struct kshape_map *map, struct kshape_value key,
				struct kshape_value value)
{
	return kshape_map_set_any(map, &(struct kshape_map_write){ .key = key }, value);
}

int kshape_map_set(struct kshape_map *map, struct kshape_value key, struct kshape_value value)
{
	u64 word = kshape_pack_immediate(value);

	if (unlikely(word == KSHAPE_HOLE || key.len > KSHAPE_INLINE_MAX ||
		     !store_at_once(map, key, &word)))
		return set_in_full(map, key, value);
	kshape_retire(map->store, word);
	return 0;
}

/* Return: How many leading entries were stored under one lock, with nothing to allocate. */
unsigned int kshape_map_set_run(struct kshape_map *map, const struct kshape_entry *entries,
				unsigned int count)
{
	u64 words[RUN_MAX], displaced = KSHAPE_HOLE;
	struct kshape_probe probes[RUN_MAX];
	struct kshape_table *table;
	unsigned int ready, done;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	count = is_plain(map) ? min(count, RUN_MAX) : 0;
	for (ready = 0; ready < count; ready++) {
		words[ready] = kshape_pack_immediate(entries[ready].value);
		if (words[ready] == KSHAPE_HOLE || kshape_is_long_string(entries[ready].key))
			break;
		probes[ready] = kshape_probe(&table->hasher, entries[ready].key);
		kshape_table_prefetch(table, probes[ready].meta);
	}
	for (done = 0; done < ready && !kshape_is_cell(displaced); done++) {
		displaced = words[done];
		if (!try_store(map, table, probes[done], &displaced))
			break;
	}
	spin_unlock_bh(&map->lock);
	kshape_retire(map->store, displaced);
	return done;
}

/* Return: How many leading entries were added to under one lock.  Their values become the sums. */
unsigned int kshape_map_add_run(struct kshape_map *map, struct kshape_entry *entries,
				unsigned int count)
{
	struct kshape_probe probes[RUN_MAX];
	struct kshape_table *table;
	unsigned int ready, done;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	count = is_plain(map) ? min(count, RUN_MAX) : 0;
	for (ready = 0; ready < count; ready++) {
		if (entries[ready].value.type != KSHAPE_INT || entries[ready].key.len > RUN_KEY_MAX)
			break;
		probes[ready] = kshape_probe(&table->hasher, entries[ready].key);
		kshape_table_prefetch(table, probes[ready].meta);
	}
	for (done = 0; done < ready && !table->small; done++)
		kshape_table_prefetch_head(table, probes[done].meta);
	for (done = 0; done < ready; done++) {
		struct kshape_trail trail;
		struct kshape_table_entry *entry = kshape_table_find(table, probes[done], &trail);
		u64 word = kshape_word_plus(entry ? entry->value : KSHAPE_WORD_INT,
					    entries[done].value.integer);

		if (unlikely(word == KSHAPE_HOLE))
			break;
		if (likely(entry))
			kshape_map_replace(map, entry, word);
		else if (!try_append(map, table, probes[done], &trail, word))
			break;
		entries[done].value = kshape_unpack(word);
	}
	spin_unlock_bh(&map->lock);
	return done;
}

/* Unless it is NULL, *@taken gets the entry, held. */
static __always_inline int erase_and_unlock(struct kshape_map *map, struct kshape_table *table,
					    struct kshape_probe probe, struct kshape_entry *taken)
	__releases(&map->lock)
{
	struct kshape_table_entry *entry;
	struct kshape_trail trail;
	u64 key_word, word;
	bool untidy;

	entry = kshape_table_find(table, probe, &trail);
	if (!entry) {
		spin_unlock_bh(&map->lock);
		return -ENOENT;
	}
	key_word = kshape_key_word(entry->key, probe.meta);
	word = kshape_map_erase(map, table, entry, &trail);
	untidy = kshape_map_is_untidy(map, table);
	if (taken) {
		taken->key = kshape_key_value(entry->key, probe.meta);
		taken->value = kshape_unpack(word);
		kshape_word_hold(key_word);
		kshape_word_hold(kshape_lender(taken->value));
	}
	spin_unlock_bh(&map->lock);

	kshape_retire(map->store, key_word);
	kshape_retire(map->store, word);
	if (unlikely(untidy))
		kshape_map_tidy(map);
	return 0;
}

static noinline int delete_in_full(struct kshape_map *map, struct kshape_value key)
{
	return kshape_map_write(map, &(struct kshape_map_write){ KSHAPE_MAP_DELETE, .key = key });
}

int kshape_map_delete(struct kshape_map *map, struct kshape_value key)
{
	struct kshape_table *table;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	if (!is_plain(map)) {
		spin_unlock_bh(&map->lock);
		return delete_in_full(map, key);
	}
	if (likely(kshape_is_plain_int(&table->hasher, key)))
		return erase_and_unlock(map, table, kshape_probe_int(&table->hasher, key), NULL);
	return erase_and_unlock(map, table, kshape_probe_any(&table->hasher, key), NULL);
}

/* The oldest go in turn, so fetch the buckets of later ones, then the heads of their chains. */
static void prefetch_next_oldest(const struct kshape_table *table)
{
	const struct kshape_table_entry *oldest = &table->entries[table->first];

	if (table->used - table->first <= 2 * LOOK_AHEAD || table->small)
		return;
	kshape_table_prefetch(table, oldest[2 * LOOK_AHEAD].meta);
	kshape_table_prefetch_head(table, oldest[LOOK_AHEAD].meta);
}

/* @taken is as for kshape_take_oldest().  Return: Whether that was quick, and so is done. */
bool kshape_map_try_take_oldest(struct kshape_map *map, struct kshape_entry *taken)
{
	struct kshape_table *table;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	if (!is_plain(map) || !map->live || table->entries[table->first].value == KSHAPE_HOLE) {
		spin_unlock_bh(&map->lock);
		return false;
	}
	prefetch_next_oldest(table);
	return !erase_and_unlock(map, table, kshape_probe_of(&table->entries[table->first]), taken);
}
