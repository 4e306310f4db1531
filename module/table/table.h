/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The ordered hash table: bucket heads over one array of entries in insertion
 * order.  A table never changes size; a Map replaces its table instead.
 *
 * The map's lock guards all that changes.  Readers need only RCU, because an
 * entry is complete before it is linked, its key never changes, and deleting it
 * leaves its own link intact.
 */
#ifndef KSHAPE_TABLE_TABLE_H
#define KSHAPE_TABLE_TABLE_H

#include <linux/ktime.h>
#include <linux/prefetch.h>

#include "core/memory.h"
#include "table/key.h"

#define KSHAPE_TABLE_MIN	4U
#define KSHAPE_SMALL_MAX	254U
#define KSHAPE_HANDOVER		512U
/* Chance alone makes a chain this long in about one bucket of 10^10. */
#define KSHAPE_CHAIN_MAX	10U
/* Keys with the very same hash, each of which a search may have to read.  Rarer still. */
#define KSHAPE_TWINS_MAX	6U

struct kshape_table_size {
	u32 capacity;
	u32 sequence_size;
	bool small;
	bool timed;		/* it has deadlines */
};

struct kshape_table *kshape_table_alloc(struct kshape_store *store, struct kshape_table_size size,
					enum kshape_budget budget);
void kshape_table_free_deadlines(struct kshape_store *store, struct kshape_table *table);
u32 kshape_table_first_unexpired(const struct kshape_table *table, u32 low, u32 high, u64 now);
void kshape_table_free(struct kshape_store *store, struct kshape_table *table);
void kshape_table_release(struct kshape_reaper *reaper, struct kshape_table *table);
unsigned int kshape_chain_length(const struct kshape_table *table, u32 bucket);
bool kshape_chain_is_full(const struct kshape_table *table, u32 meta);
unsigned int kshape_table_read(const struct kshape_table *table, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max);

/* Entries grow older while the machine is suspended, too. */
static inline u64 kshape_now(void)
{
	return ktime_get_boottime_ns();
}

static __always_inline bool kshape_has_expired(const struct kshape_table *table,
					       const struct kshape_table_entry *entry)
{
	return unlikely(table->deadlines) &&
	       table->deadlines[entry - table->entries] <= kshape_now();
}

/* With no length, a probe matches by payload: that finds a long string by its box. */
static __always_inline struct kshape_probe kshape_probe_of(const struct kshape_table_entry *entry)
{
	return (struct kshape_probe){ entry->key, entry->meta, 0 };
}

static inline u32 kshape_table_buckets(const struct kshape_table *table)
{
	return 1U << (32 - table->shift);
}

static inline u64 kshape_table_sequence(const struct kshape_table *table, u32 index)
{
	return index < table->listed ? table->sequence[index] : table->base + index;
}

static __always_inline void kshape_link_store(void *link, u32 value, bool small)
{
	if (small)
		smp_store_release((u8 *)link, value);	/* pairs with kshape_link_load() */
	else
		smp_store_release((u32 *)link, value);	/* likewise */
}

/* Put entry @index, whose other fields are set, at the head of its chain. */
static __always_inline void kshape_table_link(struct kshape_table *table, u32 index, u32 meta,
					      bool small)
{
	void *bucket = kshape_bucket_link(table, kshape_bucket_of(table, meta), small);
	u32 head = kshape_link_load(bucket, small);
	u32 link = index + 1;

	if (!small)
		link = index << KSHAPE_FILTER_BITS | (head & KSHAPE_FILTER_MASK) |
		       kshape_filter_of(meta);
	kshape_link_store(&table->entries[index].next, head, small);
	kshape_link_store(bucket, link, small);
}

/* There must be room.  The table takes over @key and @word. */
static __always_inline void kshape_table_append(struct kshape_table *table, u64 key, u32 meta,
						u64 word)
{
	u32 index = table->used;

	table->entries[index].key = key;
	table->entries[index].value = word;
	table->entries[index].meta = meta;
	if (unlikely(table->small))
		kshape_table_link(table, index, meta, true);
	else
		kshape_table_link(table, index, meta, false);
	/* Pairs with the acquire in span_at(). */
	smp_store_release(&table->used, index + 1);
}

/* Unlinking keeps holes out of chains, however often one key comes and goes. */
static __always_inline void kshape_table_erase(struct kshape_table *table,
					       struct kshape_table_entry *entry,
					       const struct kshape_trail *trail)
{
	kshape_link_store(trail->link, kshape_link_load(&entry->next, table->small), table->small);
	/* Pairs with __kshape_table_value(): who sees the hole will not find it again. */
	smp_store_release(&entry->value, KSHAPE_HOLE);
}

/* There must be room.  The copy takes the entry's place in its chain, so no reader misses both. */
static inline void kshape_table_move(struct kshape_table *table, struct kshape_table_entry *entry,
				     const struct kshape_trail *trail)
{
	u32 index = table->used, link = index + 1;

	if (!table->small)
		link = index << KSHAPE_FILTER_BITS |
		       (kshape_link_load(trail->link, false) & KSHAPE_FILTER_MASK);
	table->entries[index] = *entry;
	kshape_link_store(trail->link, link, table->small);
	smp_store_release(&entry->value, KSHAPE_HOLE);	/* as in kshape_table_erase() */
	/* Last, so that no walk or collector that reaches the copy sees the original too. */
	smp_store_release(&table->used, index + 1);
}

static __always_inline void kshape_table_prefetch(const struct kshape_table *table, u32 meta)
{
	prefetch(kshape_bucket_link(table, kshape_bucket_of(table, meta), table->small));
}

/* A quarter of them lie across two cache lines. */
static __always_inline void kshape_entry_prefetch(const struct kshape_table_entry *entry)
{
	prefetch(entry);
	prefetch(&entry->next);
}

/* For a large table, some time after kshape_table_prefetch(). */
static __always_inline void kshape_table_prefetch_head(const struct kshape_table *table, u32 meta)
{
	const void *bucket = kshape_bucket_link(table, kshape_bucket_of(table, meta), false);

	kshape_entry_prefetch(kshape_link_entry(table, kshape_link_load(bucket, false), false));
}

#endif
