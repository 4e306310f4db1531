/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Keys of any type.  No number, and no string of up to eight bytes, is boxed. */
#ifndef KSHAPE_TABLE_KEY_H
#define KSHAPE_TABLE_KEY_H

#include <kshape/map-layout.h>

#include "core/number.h"
#include "core/word.h"

void kshape_hasher_init(struct kshape_hasher *hasher, bool siphash);
struct kshape_probe kshape_probe_any(const struct kshape_hasher *hasher, struct kshape_value key);
int kshape_key_own(struct kshape_store *store, struct kshape_value key, u64 *cell,
		   enum kshape_budget budget);

static __always_inline bool kshape_class_is_cell(u32 meta)
{
	return kshape_class_of(meta) == KSHAPE_CLASS_LONG_STRING ||
	       kshape_class_of(meta) == KSHAPE_CLASS_CONTAINER;
}

/* Making the cell is also what finds why an invalid key is one. */
static __always_inline bool kshape_class_needs_cell(u32 meta)
{
	return kshape_class_is_cell(meta) || kshape_class_of(meta) == KSHAPE_CLASS_INVALID;
}

/* Return: The word that an entry's key owns, or the hole. */
static __always_inline u64 kshape_key_word(u64 payload, u32 meta)
{
	return unlikely(kshape_class_is_cell(meta)) ? payload : KSHAPE_HOLE;
}

static __always_inline struct kshape_probe kshape_probe(const struct kshape_hasher *hasher,
							struct kshape_value key)
{
	if (likely(kshape_is_plain_int(hasher, key)))
		return kshape_probe_int(hasher, key);
	return kshape_probe_any(hasher, key);
}

/* The same, with no call for a long string either. */
static __always_inline struct kshape_probe kshape_probe_inline(const struct kshape_hasher *hasher,
							       struct kshape_value key)
{
	if (kshape_is_long_string(key) && likely(key.len <= KSHAPE_KEY_MAX && !hasher->siphash))
		return kshape_probe_bytes(hasher, key.bytes, key.len);
	return kshape_probe(hasher, key);
}

#endif
