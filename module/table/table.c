// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/log2.h>
#include <linux/nospec.h>
#include <kshape/map.h>

#include "table/table.h"

#define BUCKETS_PER_ENTRY 2

/* Ways to set three bits of seven.  None holds another, so a lone key stops 31 misses in 32. */
const u8 kshape_filters[32] = {
	0x0b, 0x0d, 0x0e, 0x13, 0x15, 0x16, 0x19, 0x1a, 0x1c, 0x23, 0x25, 0x26, 0x29, 0x2a, 0x2c,
	0x31, 0x32, 0x34, 0x43, 0x45, 0x46, 0x49, 0x4a, 0x4c, 0x51, 0x52, 0x54, 0x58, 0x61, 0x62,
	0x64, 0x68,
};
EXPORT_SYMBOL_GPL(kshape_filters);

static u32 buckets_for(u32 capacity)
{
	return roundup_pow_of_two(capacity) * BUCKETS_PER_ENTRY;
}

static size_t bucket_bytes(u32 capacity, bool small)
{
	return buckets_for(capacity) * (small ? sizeof(u8) : sizeof(u32));
}

static size_t body_bytes(u32 capacity, bool small)
{
	return capacity * sizeof(struct kshape_table_entry) + bucket_bytes(capacity, small);
}

/* A large table's body is a power of two, which a header would double. */
static size_t header_bytes(u32 capacity, bool small)
{
	return sizeof(struct kshape_table) + (small ? body_bytes(capacity, small) : 0);
}

void kshape_table_free_deadlines(struct kshape_store *store, struct kshape_table *table)
{
	kshape_free(store, table->deadlines, table->capacity * sizeof(u64));
	table->deadlines = NULL;
}

/* Frees the memory, but not the keys and values in it. */
void kshape_table_free(struct kshape_store *store, struct kshape_table *table)
{
	kshape_table_free_deadlines(store, table);
	kshape_free(store, table->sequence, table->sequence_size * sizeof(u64));
	if (!table->small)
		kshape_free(store, table->entries, body_bytes(table->capacity, false));
	kshape_free(store, table, header_bytes(table->capacity, table->small));
}

static int alloc_numbers(struct kshape_store *store, u64 **numbers, u32 count,
			 enum kshape_budget budget)
{
	u64 *block = count ? kshape_alloc_as(store, count * sizeof(u64), budget) : NULL;

	if (!IS_ERR(block))
		*numbers = block;
	return PTR_ERR_OR_ZERO(block);
}

/* The caller sets the hasher. */
struct kshape_table *kshape_table_alloc(struct kshape_store *store, struct kshape_table_size size,
					enum kshape_budget budget)
{
	struct kshape_table *table;
	void *body;
	int err;

	table = kshape_zalloc_as(store, header_bytes(size.capacity, size.small), budget);
	if (IS_ERR(table))
		return table;
	*table = (struct kshape_table){
		.capacity = size.capacity,
		.shift = 32 - ilog2(buckets_for(size.capacity)),
		.small = size.small,
		.sequence_size = size.sequence_size,
	};

	body = size.small ? table + 1 :
			    kshape_zalloc_as(store, body_bytes(size.capacity, false), budget);
	if (!IS_ERR(body)) {
		table->entries = body;
		table->buckets = table->entries + size.capacity;
	}
	err = PTR_ERR_OR_ZERO(body) ?:
	      alloc_numbers(store, &table->sequence, size.sequence_size, budget) ?:
	      alloc_numbers(store, &table->deadlines, size.timed ? size.capacity : 0, budget);
	if (err)
		kshape_table_free(store, table);
	return ERR_PTR(err) ?: table;
}

/* Reap the keys and values of a table that nobody uses. */
void kshape_table_release(struct kshape_reaper *reaper, struct kshape_table *table)
{
	for (; table->first < table->used; table->first++) {
		struct kshape_table_entry *entry = &table->entries[table->first];

		if (entry->value == KSHAPE_HOLE)
			continue;
		kshape_reap(reaper, entry->value);
		if (kshape_class_is_cell(entry->meta))
			kshape_reap(reaper, entry->key);
	}
}

/* The rest of kshape_table_value().  Each retry means that a writer has used up an entry. */
struct kshape_value __kshape_table_value(const struct kshape_table *table,
					 struct kshape_probe probe,
					 const struct kshape_table_entry *entry)
{
	struct kshape_trail trail;

	do {
		/* The time first: an entry that is still there afterwards had not been renewed. */
		bool expired = kshape_has_expired(table, entry);
		/* Pairs with the releases in kshape_table_erase() and kshape_table_move(). */
		u64 word = smp_load_acquire(&entry->value);

		if (likely(word != KSHAPE_HOLE))
			return expired ? kshape_absent() : kshape_unpack(word);
	} while ((entry = kshape_table_find(table, probe, &trail)));
	return kshape_absent();
}
EXPORT_SYMBOL_GPL(__kshape_table_value);

/* Return: Its length.  *@twins is how many of its entries have @meta. */
static __always_inline unsigned int measure_chain(const struct kshape_table *table, u32 bucket,
						  u32 meta, unsigned int *twins)
{
	bool small = table->small;
	u32 link = kshape_link_load(kshape_bucket_link(table, bucket, small), small);
	unsigned int length;

	for (length = 0, *twins = 0; link; length++) {
		const struct kshape_table_entry *entry = kshape_link_entry(table, link, small);

		*twins += entry->meta == meta;
		link = kshape_link_load(&entry->next, small);
	}
	return length;
}

unsigned int kshape_chain_length(const struct kshape_table *table, u32 bucket)
{
	unsigned int twins;

	return measure_chain(table, bucket, KSHAPE_CLASS_INVALID, &twins);
}

/* Whether one more key with @meta would make its chain too slow to search. */
bool kshape_chain_is_full(const struct kshape_table *table, u32 meta)
{
	unsigned int twins;

	return measure_chain(table, kshape_bucket_of(table, meta), meta, &twins) >=
	       KSHAPE_CHAIN_MAX || twins >= KSHAPE_TWINS_MAX;
}

/* Return: The first index from @low up to @high whose number is at least @least. */
static u32 bisect(const u64 *numbers, u32 low, u32 high, u64 least)
{
	if (low == high || numbers[low] >= least)
		return low;
	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (numbers[middle] < least)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

u32 kshape_table_first_unexpired(const struct kshape_table *table, u32 low, u32 high, u64 now)
{
	return bisect(table->deadlines, low, high, now + 1);
}

/* Return: The first index, up to @used, whose sequence number is at least @number. */
static u32 index_of(const struct kshape_table *table, u32 used, u64 number, u32 hint)
{
	u32 listed = table->listed;

	if (number >= table->base + listed)
		return min_t(u64, number - table->base, used);
	if (hint < listed && table->sequence[array_index_nospec(hint, listed)] == number)
		return hint;
	return bisect(table->sequence, 0, listed, number);
}

/* Return: What may be read next.  *@stop is for pass(). */
static struct kshape_span span_at(const struct kshape_table *table, struct kshape_cursor *cursor,
				  u64 *stop)
{
	/* Pairs with the release in kshape_table_append(). */
	u32 used = smp_load_acquire(&table->used);
	u32 index = index_of(table, used, cursor->next, cursor->hint), end;

	*stop = kshape_cursor_begin(cursor, table->base + used);
	index = array_index_nospec(clamp(READ_ONCE(table->first), index, used), used + 1);
	if (unlikely(table->deadlines))
		index = kshape_table_first_unexpired(table, index, used, kshape_now());
	end = clamp(index_of(table, used, *stop, U32_MAX), index, index + KSHAPE_SCAN_MAX);
	return (struct kshape_span){ &table->entries[index], &table->entries[end] };
}

static void pass(const struct kshape_table *table, struct kshape_cursor *cursor,
		 const struct kshape_table_entry *next, u64 stop, unsigned int found)
{
	cursor->hint = next - table->entries;
	kshape_cursor_advance(cursor, kshape_table_sequence(table, cursor->hint), stop, found);
}

unsigned int kshape_table_read(const struct kshape_table *table, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max)
{
	struct kshape_entry *out = entries;
	u64 stop;
	struct kshape_span span = span_at(table, cursor, &stop);

	while (out < entries + max && kshape_span_next(&span, out))
		out++;
	pass(table, cursor, span.at, stop, out - entries);
	return out - entries;
}

/**
 * kshape_map_span() - move a cursor past the next stretch of a Map or Set
 * @map: the Map or Set; %NULL or any other container has no entries
 * @cursor: as for kshape_read(), whose promises hold if the whole span is read
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: The stretch, for kshape_span_next().  It is at most a few thousand entries.
 */
struct kshape_span kshape_map_span(struct kshape_container *map, struct kshape_cursor *cursor)
{
	const struct kshape_table *table;
	struct kshape_span span = {};
	u64 stop;

	if (!map || (kshape_type(map) != KSHAPE_MAP && kshape_type(map) != KSHAPE_SET))
		cursor->flags |= KSHAPE_CURSOR_DONE;
	if (kshape_cursor_done(cursor))
		return span;
	table = __kshape_table(map);
	span = span_at(table, cursor, &stop);
	pass(table, cursor, span.end, stop, span.end - span.at);
	return span;
}
EXPORT_SYMBOL_GPL(kshape_map_span);
