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

#include <linux/prefetch.h>

#include "core/memory.h"
#include "table/key.h"

#define KSHAPE_TABLE_MIN	4U
#define KSHAPE_SMALL_MAX	254U
#define KSHAPE_HANDOVER		512U
/* Chance alone makes a chain this long in about one bucket of 10^10. */
#define KSHAPE_CHAIN_MAX	10U

/*
 * A link leads to an entry, and is 0 at the end of a chain.  A small table's is
 * a byte: the index plus one.  A large table's has the index above a filter, the
 * union of three bits for each key from there on.  Most misses end at the filter,
 * without touching an entry.
 */
#define KSHAPE_FILTER_BITS	7
#define KSHAPE_FILTER_MASK	(BIT(KSHAPE_FILTER_BITS) - 1)

extern const u8 kshape_filters[32];

struct kshape_table_entry {
	u64 key;		/* a payload, as in struct kshape_probe */
	u64 value;		/* a word; the hole once deleted */
	u32 meta;
	u32 next;		/* a link; a small table uses only its first byte */
};

struct kshape_table {
	void *buckets;
	struct kshape_table_entry *entries;
	struct kshape_hasher hasher;
	u32 capacity;
	u8 shift;		/* from a meta to its bucket */
	bool small;

	/*
	 * Cursors name entries by sequence numbers, which rise and survive a
	 * rehash.  Entry i has base + i, unless a rehash closed a gap after it:
	 * those first few are listed.
	 */
	u64 base;
	u64 *sequence;
	u32 listed;
	u32 sequence_size;

	u32 used;		/* entries and holes */
	u32 first;		/* there are only holes before this */
};

/* How a search went, for writers. */
struct kshape_trail {
	void *link;		/* the one that leads to the entry found */
	unsigned int passed;	/* other entries looked at */
};

struct kshape_table *kshape_table_alloc(struct kshape_store *store, u32 capacity, bool small,
					u32 sequence_size, enum kshape_budget budget);
void kshape_table_free(struct kshape_store *store, struct kshape_table *table);
void kshape_table_release(struct kshape_reaper *reaper, struct kshape_table *table);
unsigned int kshape_chain_length(const struct kshape_table *table, u32 bucket);
unsigned int kshape_table_read(const struct kshape_table *table, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max);

static inline u32 kshape_table_buckets(const struct kshape_table *table)
{
	return 1U << (32 - table->shift);
}

static __always_inline u32 kshape_bucket_of(const struct kshape_table *table, u32 meta)
{
	return meta >> table->shift;
}

static inline u64 kshape_table_sequence(const struct kshape_table *table, u32 index)
{
	return index < table->listed ? table->sequence[index] : table->base + index;
}

/* The helpers take @small apart from the table, so that a constant folds away. */
static __always_inline void *kshape_bucket_link(const struct kshape_table *table, u32 bucket,
						bool small)
{
	return table->buckets + (size_t)bucket * (small ? sizeof(u8) : sizeof(u32));
}

static __always_inline u32 kshape_link_load(const void *link, bool small)
{
	/* Pairs with kshape_link_store(): an entry is complete before it is linked. */
	return small ? smp_load_acquire((const u8 *)link) : smp_load_acquire((const u32 *)link);
}

static __always_inline void kshape_link_store(void *link, u32 value, bool small)
{
	if (small)
		smp_store_release((u8 *)link, value);	/* pairs with kshape_link_load() */
	else
		smp_store_release((u32 *)link, value);	/* likewise */
}

static __always_inline struct kshape_table_entry *
kshape_link_entry(const struct kshape_table *table, u32 link, bool small)
{
	return &table->entries[small ? link - 1 : link >> KSHAPE_FILTER_BITS];
}

static __always_inline u32 kshape_filter_of(u32 meta)
{
	return kshape_filters[meta >> KSHAPE_CLASS_BITS & 31];
}

static __always_inline bool kshape_link_admits(u32 link, u32 meta, bool small)
{
	return small ? link : !(kshape_filter_of(meta) & ~link);
}

static __always_inline struct kshape_table_entry *
__kshape_table_find(const struct kshape_table *table, struct kshape_probe probe,
		    struct kshape_trail *trail, bool small)
{
	trail->link = kshape_bucket_link(table, kshape_bucket_of(table, probe.meta), small);
	for (trail->passed = 0;; trail->passed++) {
		u32 link = kshape_link_load(trail->link, small);
		struct kshape_table_entry *entry;

		if (!kshape_link_admits(link, probe.meta, small))
			return NULL;
		entry = kshape_link_entry(table, link, small);
		if (likely(entry->meta == probe.meta && kshape_probe_matches(probe, entry->key)))
			return entry;
		trail->link = &entry->next;
	}
}

/* A reader may find an entry that has just been deleted: its value is the hole. */
static __always_inline struct kshape_table_entry *
kshape_table_find(const struct kshape_table *table, struct kshape_probe probe,
		  struct kshape_trail *trail)
{
	if (unlikely(table->small))
		return __kshape_table_find(table, probe, trail, true);
	return __kshape_table_find(table, probe, trail, false);
}

static __always_inline struct kshape_value kshape_table_get(const struct kshape_table *table,
							    struct kshape_probe probe)
{
	struct kshape_table_entry *entry;
	struct kshape_trail trail;

	entry = kshape_table_find(table, probe, &trail);
	return entry ? kshape_unpack(READ_ONCE(entry->value)) : kshape_absent();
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
	/* Pairs with the acquire in kshape_table_read(). */
	smp_store_release(&table->used, index + 1);
}

/* Unlinking keeps holes out of chains, however often one key comes and goes. */
static __always_inline void kshape_table_erase(struct kshape_table *table,
					       struct kshape_table_entry *entry,
					       const struct kshape_trail *trail)
{
	WRITE_ONCE(entry->value, KSHAPE_HOLE);
	kshape_link_store(trail->link, kshape_link_load(&entry->next, table->small), table->small);
}

static __always_inline void kshape_table_prefetch(const struct kshape_table *table, u32 meta)
{
	prefetch(kshape_bucket_link(table, kshape_bucket_of(table, meta), table->small));
}

/* For a large table, some time after kshape_table_prefetch(). */
static __always_inline void kshape_table_prefetch_head(const struct kshape_table *table, u32 meta)
{
	const void *bucket = kshape_bucket_link(table, kshape_bucket_of(table, meta), false);

	prefetch(kshape_link_entry(table, kshape_link_load(bucket, false), false));
}

#endif
