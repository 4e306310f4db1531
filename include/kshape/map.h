/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Lookups in a Map or Set with no call, for hot paths. */
#ifndef _KSHAPE_MAP_H
#define _KSHAPE_MAP_H

#include <kshape/kshape.h>
#include <kshape/map-layout.h>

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
		return kshape_table_get(table, kshape_probe_int(hasher, key));
	if (unlikely(key.type != KSHAPE_STRING || key.len > KSHAPE_KEY_MAX || hasher->siphash))
		return __kshape_map_get(map, key);
	if (key.len <= KSHAPE_INLINE_MAX)
		return kshape_table_get(table,
					kshape_probe_word(hasher, key.bits, key.len, key.len));
	return kshape_table_get(table, kshape_probe_bytes(hasher, key.bytes, key.len));
}

#endif /* _KSHAPE_MAP_H */
