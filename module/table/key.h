/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Keys and their hashes.  A key is a 64-bit payload and a class, so no number and
 * no string of up to eight bytes is boxed.  Its meta is 28 bits of hash above the class.
 */
#ifndef KSHAPE_TABLE_KEY_H
#define KSHAPE_TABLE_KEY_H

#include <linux/hash.h>
#include <linux/siphash.h>

#include "core/number.h"
#include "core/word.h"

#define KSHAPE_CLASS_BITS	4
#define KSHAPE_CLASS_MASK	((1U << KSHAPE_CLASS_BITS) - 1)

enum kshape_key_class {
	/* Below this, the class is a short string's length. */
	KSHAPE_CLASS_LONG_STRING = KSHAPE_INLINE_MAX + 1,
	KSHAPE_CLASS_CONTAINER,
	KSHAPE_CLASS_ODDBALL,
	KSHAPE_CLASS_INT,
	KSHAPE_CLASS_UINT,
	KSHAPE_CLASS_DOUBLE,
	KSHAPE_CLASS_INVALID,	/* no entry has it */
};

struct kshape_hasher {
	siphash_key_t secret;
	bool siphash;		/* else two multiplications, until a chain grows long */
};

/* A key to look for.  A long string's payload is its bytes here, and its box in an entry. */
struct kshape_probe {
	u64 payload;
	u32 meta;
	u32 len;
};

void kshape_hasher_init(struct kshape_hasher *hasher, bool siphash);
struct kshape_probe kshape_probe_any(const struct kshape_hasher *hasher, struct kshape_value key);
struct kshape_value __kshape_key_value(u64 payload, u32 meta);
int kshape_key_own(struct kshape_store *store, struct kshape_value key, u64 *cell);

static __always_inline u32 kshape_class_of(u32 meta)
{
	return meta & KSHAPE_CLASS_MASK;
}

static __always_inline bool kshape_class_is_cell(u32 meta)
{
	return kshape_class_of(meta) == KSHAPE_CLASS_LONG_STRING ||
	       kshape_class_of(meta) == KSHAPE_CLASS_CONTAINER;
}

/* Return: The word that an entry's key owns, or the hole. */
static __always_inline u64 kshape_key_word(u64 payload, u32 meta)
{
	return unlikely(kshape_class_is_cell(meta)) ? payload : KSHAPE_HOLE;
}

/* A number's class follows from its type, so random 64-bit keys cause no wrong guesses. */
#define KSHAPE_NUMBER_CLASS(type) ((type) + KSHAPE_CLASS_INT - KSHAPE_INT)

/* For an entry's meta. */
static __always_inline bool kshape_class_is_number(u32 meta)
{
	return kshape_class_of(meta) >= KSHAPE_CLASS_INT;
}

static __always_inline struct kshape_value kshape_number_key(u64 payload, u32 meta)
{
	return __kshape_value(kshape_class_of(meta) - KSHAPE_NUMBER_CLASS(0), payload);
}

static __always_inline struct kshape_value kshape_key_value(u64 payload, u32 meta)
{
	if (likely(kshape_class_is_number(meta)))
		return kshape_number_key(payload, meta);
	return __kshape_key_value(payload, meta);
}

static __always_inline u64 kshape_load64(const void *bytes)
{
	u64 word;

	__builtin_memcpy(&word, bytes, sizeof(word));
	return word;
}

/* Both halves of a product, so that every bit of the result depends on the high bits too. */
static __always_inline u64 kshape_fold(u64 a, u64 b)
{
	unsigned __int128 product = (unsigned __int128)a * b;

	return (u64)(product >> 64) ^ (u64)product;
}

/* The second multiplication spreads keys in arithmetic progression, whatever the secret. */
static __always_inline u32 kshape_meta(u64 hash, u32 class)
{
	return (hash * GOLDEN_RATIO_64 >> 32 & ~KSHAPE_CLASS_MASK) | class;
}

/* Strings that differ only in trailing zeros have one payload, so @len tells them apart. */
static __always_inline struct kshape_probe kshape_probe_word(const struct kshape_hasher *hasher,
							     u64 payload, u32 len, u32 class)
{
	u64 hash = kshape_fold(payload ^ hasher->secret.key[0], hasher->secret.key[1]) + len;

	return (struct kshape_probe){ .payload = payload, .meta = kshape_meta(hash, class) };
}

/* Every byte counts.  The last block overlaps the one before, or itself. */
static __always_inline struct kshape_probe kshape_probe_bytes(const struct kshape_hasher *hasher,
							      const char *bytes, u32 len)
{
	const char *last = bytes + len - 8, *at = bytes;
	u64 salt = hasher->secret.key[1];
	u64 hash = hasher->secret.key[0];

	if (len > 16) {
		for (; at + 8 < last; at += 16)
			hash = kshape_fold(kshape_load64(at) ^ salt, kshape_load64(at + 8) ^ hash);
		at = last - 8;
	}
	hash = kshape_fold(kshape_load64(at) ^ salt, kshape_load64(last) ^ hash);
	return (struct kshape_probe){
		.payload = (unsigned long)bytes,
		.meta = kshape_meta(hash + len, KSHAPE_CLASS_LONG_STRING),
		.len = len,
	};
}

/* Whether kshape_probe_int() applies. */
static __always_inline bool kshape_is_plain_int(const struct kshape_hasher *hasher,
						struct kshape_value key)
{
	return kshape_is_integer(key) && !hasher->siphash;
}

static __always_inline struct kshape_probe kshape_probe_int(const struct kshape_hasher *hasher,
							    struct kshape_value key)
{
	return kshape_probe_word(hasher, key.bits, 0, KSHAPE_NUMBER_CLASS(key.type));
}

static __always_inline struct kshape_probe kshape_probe(const struct kshape_hasher *hasher,
							struct kshape_value key)
{
	if (likely(kshape_is_plain_int(hasher, key)))
		return kshape_probe_int(hasher, key);
	return kshape_probe_any(hasher, key);
}

/* The kernel's memcmp() goes byte by byte on some machines.  @len is over 8. */
static __always_inline bool kshape_same_bytes(const char *a, const char *b, u32 len)
{
	u32 at = 0;

	do {
		if (kshape_load64(a + at) != kshape_load64(b + at))
			return false;
		at += 8;
	} while (at + 8 < len);
	return kshape_load64(a + len - 8) == kshape_load64(b + len - 8);
}

/* For an entry with the probe's meta. */
static __always_inline bool kshape_probe_matches(struct kshape_probe probe, u64 payload)
{
	const struct kshape_string *string = (const struct kshape_string *)payload;

	if (!probe.len)
		return payload == probe.payload;
	return kshape_cell_extra(&string->cell) == probe.len &&
	       kshape_same_bytes(string->bytes, (const char *)probe.payload, probe.len);
}

#endif
