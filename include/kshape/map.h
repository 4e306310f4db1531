/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Lookups and walks in a Map or Set with no call, for hot paths. */
#ifndef _KSHAPE_MAP_H
#define _KSHAPE_MAP_H

#include <kshape/kshape.h>
#include <kshape/map-layout.h>

/* A stretch of a table's entries, good until rcu_read_unlock().  Its fields are private. */
struct kshape_span {
	const struct kshape_table_entry *at;
	const struct kshape_table_entry *end;
};

struct kshape_span kshape_map_span(struct kshape_container *map, struct kshape_cursor *cursor);
struct kshape_value __kshape_map_get(struct kshape_container *map, struct kshape_value key);

/**
 * kshape_map_get() - look up a key, inline if it is an integer or a string
 * @map: a Map or Set, weak or not; %NULL or any other container has no keys
 * @key: any value.  Where the compiler can see its type, only that case is compiled
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: As from kshape_get().
 */
static __always_inline struct kshape_value kshape_map_get(struct kshape_container *map,
							  struct kshape_value key)
{
	const struct kshape_hasher *hasher;
	const struct kshape_table *table;

	if (unlikely(!map || !kshape_is_map_or_set(map)))
		return kshape_absent();
	table = __kshape_table(map);
	hasher = &table->hasher;
	if (likely(kshape_is_plain_int(hasher, key)))
		return kshape_table_get_int(table, key);
	if (unlikely(key.type != KSHAPE_STRING || key.len > KSHAPE_KEY_MAX || hasher->siphash))
		return __kshape_map_get(map, key);
	if (key.len <= KSHAPE_INLINE_MAX)
		return kshape_table_get(table,
					kshape_probe_word(hasher, key.bits, key.len, key.len));
	return kshape_table_get(table, kshape_probe_bytes(hasher, key.bytes, key.len));
}

/**
 * kshape_span_next() - take the next entry of a span
 * @span: from kshape_map_span()
 * @entry: filled in, and lent until rcu_read_unlock()
 *
 * Context: The read section in which @span was taken.
 * Return: Whether there was one.
 */
static __always_inline bool kshape_span_next(struct kshape_span *span, struct kshape_entry *entry)
{
	while (span->at < span->end) {
		const struct kshape_table_entry *at = span->at++;
		u64 word = READ_ONCE(at->value);

		if (likely(word)) {
			entry->key = kshape_key_value(at->key, at->meta);
			entry->value = kshape_unpack(word);
			return true;
		}
	}
	return false;
}

#endif /* _KSHAPE_MAP_H */
