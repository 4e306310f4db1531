// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/sched.h>
#include <kunit/visibility.h>

#include "core/trace.h"
#include "table/rehash.h"

/* Entries copied under the lock at one time. */
#define STEP_ENTRIES	32U
/* Hashing this many bytes of a key counts as copying one more entry. */
#define BYTES_PER_ENTRY	32U
#define LOOK_AHEAD	24U

const char *kshape_rehash_cause_name(enum kshape_rehash_cause cause)
{
	static const char *const names[KSHAPE_REHASH_CAUSES] = {
		[KSHAPE_REHASH_GROW] = "grow",
		[KSHAPE_REHASH_COMPACT] = "compact",
		[KSHAPE_REHASH_SHRINK] = "shrink",
		[KSHAPE_REHASH_CLEAR] = "clear",
		[KSHAPE_REHASH_GUARD] = "guard",
	};

	return names[cause];
}

static u32 grown_capacity(const struct kshape_table *table)
{
	if (!table->small)
		return table->capacity * 2;
	if (table->capacity == KSHAPE_SMALL_MAX)
		return KSHAPE_HANDOVER;
	return min(table->capacity * 2, KSHAPE_SMALL_MAX);
}

/*
 * V8's rules, on the room below the headroom.  The largest table has room for twice
 * %KSHAPE_ENTRIES_MAX, so when it is full, it has many holes and compacts.
 */
static bool should_grow(const struct kshape_map *map, const struct kshape_table *table)
{
	u32 usable = table->capacity - (map->eager ? kshape_headroom(table->capacity) : 0);

	return map->live > usable / 2 && table->capacity < 2 * KSHAPE_ENTRIES_MAX;
}

static bool choose_size(struct kshape_map *map, struct kshape_rehash *rehash,
			enum kshape_rehash_need need)
{
	const struct kshape_table *table = kshape_map_locked_table(map);
	u32 capacity = table->capacity;

	if (need != KSHAPE_NEED_LESS &&
	    kshape_map_is_full(map, table, need == KSHAPE_NEED_HEADROOM)) {
		if (should_grow(map, table))
			capacity = grown_capacity(table);
		if (need == KSHAPE_NEED_HEADROOM)
			capacity = max(capacity, 1U << map->floor_bits);
		rehash->cause = capacity > table->capacity ? KSHAPE_REHASH_GROW :
							     KSHAPE_REHASH_COMPACT;
	} else if (need == KSHAPE_NEED_LESS && kshape_map_is_sparse(map, table)) {
		rehash->cause = KSHAPE_REHASH_SHRINK;
		capacity = roundup_pow_of_two(capacity / 2);
	} else if (map->long_chain) {
		rehash->cause = KSHAPE_REHASH_GUARD;
	} else {
		return false;
	}
	rehash->size.capacity = capacity;
	rehash->size.small = table->small && capacity <= KSHAPE_SMALL_MAX;
	rehash->size.timed = table->deadlines;
	return true;
}

static bool plan(struct kshape_map *map, struct kshape_rehash *rehash, enum kshape_rehash_need need)
{
	const struct kshape_table *table = kshape_map_locked_table(map);

	*rehash = (struct kshape_rehash){ .copied = table->first };
	if (!choose_size(map, rehash, need))
		return false;
	rehash->new_hash = rehash->cause == KSHAPE_REHASH_GUARD;
	rehash->append_limit = min(table->capacity,
				   table->used + rehash->size.capacity - map->live);
	if (table->used - table->first == map->live) {
		rehash->size.sequence_size = table->listed - min(table->listed, table->first);
	} else {
		rehash->size.sequence_size = map->live;
		rehash->closes_before = table->used;
	}
	return true;
}

/* Return: 1 if there are steps to take, 0 if no rehash is needed, or an error. */
int kshape_rehash_begin(struct kshape_map *map, struct kshape_rehash *rehash,
			enum kshape_rehash_need need)
{
	struct kshape_hasher hasher;
	struct kshape_table *to;
	bool needed;

	lockdep_assert_held(&map->rehash_mutex);
	spin_lock_bh(&map->lock);
	needed = plan(map, rehash, need);
	if (needed)
		map->rehash = rehash;
	hasher = kshape_map_locked_table(map)->hasher;
	spin_unlock_bh(&map->lock);
	if (!needed)
		return 0;

	to = kshape_table_alloc(map->store, rehash->size, rehash->cause == KSHAPE_REHASH_GROW ?
				KSHAPE_WITHIN_QUOTA : KSHAPE_OVERDRAW);
	if (IS_ERR(to)) {
		spin_lock_bh(&map->lock);
		map->rehash = NULL;
		spin_unlock_bh(&map->lock);
		return PTR_ERR(to);
	}
	if (rehash->new_hash)
		kshape_hasher_init(&hasher, true);
	to->hasher = hasher;
	/* Nobody looks at it until a step has raised copied, under the lock. */
	rehash->to = to;
	return 1;
}
EXPORT_SYMBOL_IF_KUNIT(kshape_rehash_begin);

static struct kshape_probe probe_again(const struct kshape_table *to,
				       const struct kshape_table_entry *entry)
{
	return kshape_probe(&to->hasher, kshape_key_value(entry->key, entry->meta));
}

/* Repeat in the new table what was just done to the value of @entry in the old one. */
void kshape_rehash_mirror(struct kshape_map *map, const struct kshape_table_entry *entry)
{
	struct kshape_rehash *rehash = map->rehash;
	struct kshape_table_entry *copy;
	struct kshape_trail trail;

	if (entry - kshape_map_locked_table(map)->entries >= rehash->copied)
		return;
	copy = kshape_table_find(rehash->to, rehash->new_hash ? probe_again(rehash->to, entry) :
								kshape_probe_of(entry), &trail);
	if (entry->value == KSHAPE_HOLE)
		kshape_table_erase(rehash->to, copy, &trail);
	else
		copy->value = entry->value;
}

static __always_inline void copy_entries(struct kshape_map *map, struct kshape_rehash *rehash,
					 bool small, bool new_hash)
{
	const struct kshape_table *from = kshape_map_locked_table(map);
	u32 index = rehash->copied, used = from->used, end = min(used, index + STEP_ENTRIES);
	/* A local copy, which the compiler can keep in registers across the stores. */
	struct kshape_table to = *rehash->to;

	for (; index < end; index++) {
		const struct kshape_table_entry *entry = &from->entries[index];
		struct kshape_table_entry *copy = &to.entries[to.used];

		if (!small && index + LOOK_AHEAD < used)
			kshape_table_prefetch(&to, entry[LOOK_AHEAD].meta);
		if (entry->value == KSHAPE_HOLE && index < rehash->closes_before)
			continue;
		*copy = *entry;
		if (to.used < to.sequence_size)
			to.sequence[to.used] = kshape_table_sequence(from, index);
		if (unlikely(to.deadlines))
			to.deadlines[to.used] = from->deadlines[index];
		if (likely(entry->value != KSHAPE_HOLE)) {
			if (new_hash) {
				struct kshape_probe probe = probe_again(rehash->to, entry);

				copy->meta = probe.meta;
				end -= min(end, probe.len / BYTES_PER_ENTRY);
			}
			kshape_table_link(&to, to.used, copy->meta, small);
		}
		to.used++;
	}
	rehash->to->used = to.used;
	rehash->copied = index;
}

/* Shrinking joins chains, so keys that no insertion found crowded can be after it. */
static void check_chains(struct kshape_map *map, const struct kshape_table *to, u32 index)
{
	for (; index < to->used; index++) {
		const struct kshape_table_entry *entry = &to->entries[index];

		if (entry->value == KSHAPE_HOLE || !kshape_link_load(&entry->next, to->small))
			continue;
		if (kshape_chain_length(to, kshape_bucket_of(to, entry->meta)) > KSHAPE_CHAIN_MAX) {
			map->long_chain = true;
			return;
		}
	}
}

static struct kshape_state state_of(const struct kshape_table *table)
{
	return (struct kshape_state){ table->small ? "small" : "large", table->capacity };
}

/* Return: The old table. */
struct kshape_table *kshape_map_publish(struct kshape_map *map, struct kshape_table *to,
					enum kshape_rehash_cause cause)
{
	struct kshape_table *from = kshape_map_locked_table(map);
	struct kshape_event event = {
		.subject = "table",
		.id = kshape_id(&map->container),
		.from = state_of(from),
		.to = state_of(to),
		.cause = kshape_rehash_cause_name(cause),
	};

	to->listed = min(to->used, to->sequence_size);
	to->base = from->base + from->used - to->used;
	rcu_assign_pointer(map->table, to);
	map->rehash = NULL;
	map->rehashes[cause]++;
	if (cause == KSHAPE_REHASH_GUARD || cause == KSHAPE_REHASH_CLEAR)
		map->long_chain = false;
	kshape_event_add(&map->store->log, &event);
	trace_kshape_rehash(map->store, &event);
	return from;
}

static void free_table(struct kshape_reaper *reaper, void *table)
{
	kshape_table_free(reaper->store, table);
}

/* Under the lock.  Return: The old table, if the new one is now in use; else NULL. */
static struct kshape_table *step(struct kshape_map *map, struct kshape_rehash *rehash)
{
	struct kshape_table *to = rehash->to;
	u32 before = to->used;

	if (likely(!to->small && !rehash->new_hash))
		copy_entries(map, rehash, false, false);
	else
		copy_entries(map, rehash, to->small, rehash->new_hash);
	if (rehash->cause == KSHAPE_REHASH_SHRINK)
		check_chains(map, to, before);
	if (rehash->copied < kshape_map_locked_table(map)->used)
		return NULL;
	return kshape_map_publish(map, to, rehash->cause);
}

/* Return: Whether there is more to copy.  If not, the new table is in use. */
bool kshape_rehash_step(struct kshape_map *map, struct kshape_rehash *rehash)
{
	struct kshape_table *old;

	spin_lock_bh(&map->lock);
	old = step(map, rehash);
	spin_unlock_bh(&map->lock);
	if (old)
		kshape_defer(map->store, free_table, old);
	return !old;
}
EXPORT_SYMBOL_IF_KUNIT(kshape_rehash_step);

static bool rehash_at_once(struct kshape_map *map)
{
	struct kshape_table *from = kshape_map_locked_table(map);
	struct kshape_rehash rehash;

	if (map->rehash)
		return false;
	if (!plan(map, &rehash, KSHAPE_NEED_ROOM))
		return true;
	if (from->capacity > KSHAPE_NOWAIT_REHASH_MAX || rehash.new_hash)
		return false;
	rehash.to = kshape_table_alloc(map->store, rehash.size, KSHAPE_NO_WAIT);
	if (IS_ERR(rehash.to))
		return false;
	rehash.to->hasher = from->hasher;
	while (!step(map, &rehash))
		;
	kshape_defer_nowait(map->store, free_table, from);
	return true;
}

/* Inside kshape_nowait_begin().  Return: Whether there may now be room. */
bool kshape_map_rehash_nowait(struct kshape_map *map)
{
	bool done;

	spin_lock_bh(&map->lock);
	done = rehash_at_once(map);
	spin_unlock_bh(&map->lock);
	return done;
}

int kshape_map_rehash_locked(struct kshape_map *map, enum kshape_rehash_need need)
{
	struct kshape_rehash rehash;
	int ret;

	while ((ret = kshape_rehash_begin(map, &rehash, need)) > 0)
		while (kshape_rehash_step(map, &rehash))
			cond_resched();
	return ret;
}

/* Wait for a rehash that is under way, then do those that are still needed. */
int kshape_map_rehash(struct kshape_map *map, enum kshape_rehash_need need)
{
	int err;

	mutex_lock(&map->rehash_mutex);
	err = kshape_map_rehash_locked(map, need);
	mutex_unlock(&map->rehash_mutex);
	return err;
}
