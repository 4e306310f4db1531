// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A map's writers.  They hold its spinlock for one change, and allocate outside it. */
#include <linux/sched.h>

#include "table/rehash.h"

/* Entries stored under the lock at one time. */
#define RUN_MAX		32U
/* Holes that the first-live index passes under the lock at one time. */
#define SKIP_MAX	1024U
#define LOOK_AHEAD	8U

enum store_result {
	STORED,
	NEEDS_KEY,
	NEEDS_REHASH,
	AT_LIMIT,
};

/* What an entry takes over, and afterwards what is left for the caller to give up. */
struct handover {
	u64 key_cell;	/* the hole until it is known to be needed */
	u64 word;
};

/*
 * A miss that passes no entry has added a bit to the chain's filter, which can
 * happen only a few times.  So only the others need to count the chain.
 */
static noinline bool is_crowded(struct kshape_map *map, const struct kshape_table *table, u32 meta)
{
	if (kshape_chain_length(table, kshape_bucket_of(table, meta)) >= KSHAPE_CHAIN_MAX)
		map->long_chain = true;
	return map->long_chain;
}

static __always_inline enum store_result try_store(struct kshape_map *map,
						   struct kshape_table *table,
						   struct kshape_probe probe, struct handover *own)
{
	struct kshape_table_entry *entry;
	struct kshape_trail trail;

	entry = kshape_table_find(table, probe, &trail);
	if (entry) {
		own->word = kshape_word_replace(&entry->value, own->word);
		if (unlikely(map->rehash))
			kshape_rehash_mirror(map, entry);
		return STORED;
	}

	if (unlikely(kshape_class_is_cell(probe.meta) ||
		     kshape_class_of(probe.meta) == KSHAPE_CLASS_INVALID)) {
		if (own->key_cell == KSHAPE_HOLE)
			return NEEDS_KEY;
		probe.payload = own->key_cell;
	}
	if (unlikely(map->live == KSHAPE_ENTRIES_MAX))
		return AT_LIMIT;
	if (unlikely(table->used == table->capacity || map->rehash ||
		     (trail.passed && is_crowded(map, table, probe.meta))))
		return NEEDS_REHASH;

	kshape_table_append(table, probe.payload, probe.meta, own->word);
	WRITE_ONCE(map->live, map->live + 1);
	*own = (struct handover){};
	return STORED;
}

/* Takes over @word, even if it fails. */
int kshape_map_store(struct kshape_map *map, struct kshape_value key, u64 word)
{
	struct handover own = { .word = word };
	enum store_result result;
	struct kshape_table *table;
	int err = 0;

	do {
		spin_lock_bh(&map->lock);
		table = kshape_map_locked_table(map);
		result = try_store(map, table, kshape_probe(&table->hasher, key), &own);
		spin_unlock_bh(&map->lock);

		if (result == NEEDS_KEY)
			err = kshape_key_own(map->store, key, &own.key_cell);
		else if (result == NEEDS_REHASH)
			err = kshape_map_rehash(map, KSHAPE_NEED_ROOM);
		else if (result == AT_LIMIT)
			err = -EOVERFLOW;
	} while (result != STORED && !err);

	kshape_drop(map->store, own.key_cell);
	if (err)
		kshape_drop(map->store, own.word);
	else
		kshape_retire(map->store, own.word);
	return err;
}

static __always_inline bool store_at_once(struct kshape_map *map, struct kshape_value key,
					  u64 *word)
{
	struct handover own = { .word = *word };
	enum store_result result;
	struct kshape_table *table;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	if (likely(kshape_is_plain_int(&table->hasher, key)))
		result = try_store(map, table, kshape_probe_int(&table->hasher, key), &own);
	else
		result = try_store(map, table, kshape_probe_any(&table->hasher, key), &own);
	spin_unlock_bh(&map->lock);
	*word = own.word;
	return result == STORED;
}

/*
 * Store *@word, which is no container, unless that needs memory.  It does not sleep.
 * Return: Whether it did; *@word is then the one displaced, for the caller to retire.
 */
bool kshape_map_try_store(struct kshape_map *map, struct kshape_value key, u64 *word)
{
	return store_at_once(map, key, word);
}

static noinline int set_with_cells(struct kshape_map *map, struct kshape_value key,
				   struct kshape_value value)
{
	u64 word;

	return kshape_note_link(map->store, &map->container, key) ?:
	       kshape_note_link(map->store, &map->container, value) ?:
	       kshape_pack(map->store, value, &word) ?: kshape_map_store(map, key, word);
}

int kshape_map_set(struct kshape_map *map, struct kshape_value key, struct kshape_value value)
{
	u64 word = kshape_pack_immediate(value);

	if (unlikely(word == KSHAPE_HOLE || key.len > KSHAPE_INLINE_MAX ||
		     !store_at_once(map, key, &word)))
		return set_with_cells(map, key, value);
	kshape_retire(map->store, word);
	return 0;
}

/* Return: How many leading entries were stored under one lock, with nothing to allocate. */
unsigned int kshape_map_set_run(struct kshape_map *map, const struct kshape_entry *entries,
				unsigned int count)
{
	struct kshape_probe probes[RUN_MAX];
	struct kshape_table *table;
	struct handover own = {};
	unsigned int ready, done;
	u64 words[RUN_MAX];

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	for (ready = 0; ready < min(count, RUN_MAX); ready++) {
		words[ready] = kshape_pack_immediate(entries[ready].value);
		if (words[ready] == KSHAPE_HOLE || kshape_is_long_string(entries[ready].key))
			break;
		probes[ready] = kshape_probe(&table->hasher, entries[ready].key);
		kshape_table_prefetch(table, probes[ready].meta);
	}
	for (done = 0; done < ready && !kshape_is_cell(own.word); done++) {
		own.word = words[done];
		if (try_store(map, table, probes[done], &own) != STORED)
			break;
	}
	spin_unlock_bh(&map->lock);
	kshape_retire(map->store, own.word);
	return done;
}

/* Return: Whether holes are left before the oldest entry. */
static __always_inline bool skip_holes(struct kshape_table *table)
{
	u32 first = table->first, end = min(table->used, first + SKIP_MAX);

	while (first < end && table->entries[first].value == KSHAPE_HOLE)
		first++;
	WRITE_ONCE(table->first, first);
	return first == end && end < table->used;
}

/* Return: Whether the table should shrink. */
static bool catch_up(struct kshape_map *map)
{
	bool lagging, sparse;

	do {
		cond_resched();
		spin_lock_bh(&map->lock);
		lagging = skip_holes(kshape_map_locked_table(map));
		sparse = kshape_map_is_sparse(map, kshape_map_locked_table(map)) && !map->rehash;
		spin_unlock_bh(&map->lock);
	} while (lagging);
	return sparse;
}

/* Finish what a delete could not do under the lock.  If it fails, the table is only too large. */
static noinline void tidy(struct kshape_map *map)
{
	if (catch_up(map))
		kshape_map_rehash(map, KSHAPE_NEED_LESS);
}

/* A writer that holds the mutex may be waiting for the collector. */
void kshape_map_tidy_weak(struct kshape_container *container)
{
	struct kshape_map *map = kshape_as_map(container);

	if (!catch_up(map) || !mutex_trylock(&map->rehash_mutex))
		return;
	kshape_map_rehash_locked(map, KSHAPE_NEED_LESS);
	mutex_unlock(&map->rehash_mutex);
}

/* Return: The word that @entry had. */
static __always_inline u64 erase(struct kshape_map *map, struct kshape_table *table,
				 struct kshape_table_entry *entry, const struct kshape_trail *trail)
{
	u64 word = entry->value;

	kshape_table_erase(table, entry, trail);
	WRITE_ONCE(map->live, map->live - 1);
	if (unlikely(map->rehash))
		kshape_rehash_mirror(map, entry);
	return word;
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
	word = entry ? erase(map, table, entry, &trail) : KSHAPE_HOLE;
	spin_unlock_bh(&map->lock);
	return word;
}

static __always_inline int erase_and_unlock(struct kshape_map *map, struct kshape_table *table,
					    struct kshape_probe probe)
	__releases(&map->lock)
{
	struct kshape_table_entry *entry;
	struct kshape_trail trail;
	bool untidy = false;
	u64 key_word, word;

	entry = kshape_table_find(table, probe, &trail);
	if (!entry) {
		spin_unlock_bh(&map->lock);
		return -ENOENT;
	}
	key_word = kshape_key_word(entry->key, probe.meta);
	word = erase(map, table, entry, &trail);
	if (table->entries[table->first].value == KSHAPE_HOLE)
		untidy = skip_holes(table);
	untidy |= kshape_map_is_sparse(map, table);
	spin_unlock_bh(&map->lock);

	kshape_retire(map->store, key_word);
	kshape_retire(map->store, word);
	if (unlikely(untidy))
		tidy(map);
	return 0;
}

int kshape_map_delete(struct kshape_map *map, struct kshape_value key)
{
	struct kshape_table *table;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	if (likely(kshape_is_plain_int(&table->hasher, key)))
		return erase_and_unlock(map, table, kshape_probe_int(&table->hasher, key));
	return erase_and_unlock(map, table, kshape_probe_any(&table->hasher, key));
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

int kshape_map_delete_oldest(struct kshape_map *map)
{
	const struct kshape_table_entry *oldest;
	struct kshape_table *table;

	for (;;) {
		spin_lock_bh(&map->lock);
		table = kshape_map_locked_table(map);
		if (unlikely(!map->live)) {
			spin_unlock_bh(&map->lock);
			return -ENOENT;
		}
		oldest = &table->entries[table->first];
		if (likely(oldest->value != KSHAPE_HOLE))
			break;
		spin_unlock_bh(&map->lock);
		tidy(map);
	}
	prefetch_next_oldest(table);
	/* With no length, a probe matches by payload: that finds a long string by its box. */
	return erase_and_unlock(map, table, (struct kshape_probe){ oldest->key, oldest->meta });
}
