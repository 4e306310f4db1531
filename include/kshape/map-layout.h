/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How a key is hashed and found in a table, for inline lookups.  None of it is for callers. */
#ifndef _KSHAPE_MAP_LAYOUT_H
#define _KSHAPE_MAP_LAYOUT_H

#include <linux/hash.h>
#include <linux/siphash.h>
#include <kshape/layout.h>

/* A key is a 64-bit payload and a class.  Its meta is 28 bits of hash above the class. */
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

/* A number's class follows from its type, so random 64-bit keys cause no wrong guesses. */
#define KSHAPE_NUMBER_CLASS(type) ((type) + KSHAPE_CLASS_INT - KSHAPE_INT)

struct kshape_value __kshape_key_value(u64 payload, u32 meta);

static __always_inline u32 kshape_class_of(u32 meta)
{
	return meta & KSHAPE_CLASS_MASK;
}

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

	/* With a field left out, GCC 16 keeps the probe whole, and spills it in every lookup. */
	return (struct kshape_probe){ payload, kshape_meta(hash, class), 0 };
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
	return likely(kshape_is_integer(key)) && likely(!hasher->siphash);
}

static __always_inline struct kshape_probe kshape_probe_int(const struct kshape_hasher *hasher,
							    struct kshape_value key)
{
	return kshape_probe_word(hasher, key.bits, 0, KSHAPE_NUMBER_CLASS(key.type));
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
	u64 value;		/* a word; the hole once deleted or moved */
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
	u64 *deadlines;		/* of each entry, never falling; NULL unless entries expire */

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

/* How a search went, which only writers use. */
struct kshape_trail {
	void *link;		/* the one that leads to the entry found */
	unsigned int passed;	/* other entries looked at */
};

static __always_inline u32 kshape_bucket_of(const struct kshape_table *table, u32 meta)
{
	return meta >> table->shift;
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

/*
 * Search from the link that @trail has: a bucket, or one that a search from there has reached.
 * @hash is the probe's meta with any class, so that a miss need not work that out.
 */
static __always_inline struct kshape_table_entry *
kshape_chain_find(const struct kshape_table *table, struct kshape_probe probe, u32 hash,
		  struct kshape_trail *trail, bool small)
{
	for (trail->passed = 0;; trail->passed++) {
		u32 link = kshape_link_load(trail->link, small);
		struct kshape_table_entry *entry;

		if (!kshape_link_admits(link, hash, small))
			return NULL;
		entry = kshape_link_entry(table, link, small);
		if (likely(entry->meta == probe.meta && kshape_probe_matches(probe, entry->key)))
			return entry;
		trail->link = &entry->next;
	}
}

static __always_inline struct kshape_table_entry *
__kshape_table_find(const struct kshape_table *table, struct kshape_probe probe, u32 hash,
		    struct kshape_trail *trail)
{
	u32 bucket = kshape_bucket_of(table, hash);

	if (unlikely(table->small)) {
		trail->link = kshape_bucket_link(table, bucket, true);
		return kshape_chain_find(table, probe, hash, trail, true);
	}
	trail->link = kshape_bucket_link(table, bucket, false);
	return kshape_chain_find(table, probe, hash, trail, false);
}

/* A reader may find an entry that has just been deleted or moved: its value is the hole. */
static __always_inline struct kshape_table_entry *
kshape_table_find(const struct kshape_table *table, struct kshape_probe probe,
		  struct kshape_trail *trail)
{
	return __kshape_table_find(table, probe, probe.meta, trail);
}

struct kshape_value __kshape_table_value(const struct kshape_table *table,
					 struct kshape_probe probe,
					 const struct kshape_table_entry *entry);

/* @entry is what a search for @probe has found, or NULL. */
static __always_inline struct kshape_value
kshape_table_value(const struct kshape_table *table, struct kshape_probe probe,
		   const struct kshape_table_entry *entry)
{
	u64 word;

	if (!entry)
		return kshape_absent();
	word = READ_ONCE(entry->value);
	if (likely(!table->deadlines) && (likely((word & 3) == KSHAPE_WORD_INT) || word))
		return kshape_unpack(word);
	return __kshape_table_value(table, probe, entry);
}

static __always_inline struct kshape_value kshape_table_get(const struct kshape_table *table,
							    struct kshape_probe probe)
{
	struct kshape_trail trail;

	return kshape_table_value(table, probe, kshape_table_find(table, probe, &trail));
}

/* Where kshape_is_plain_int() holds. */
static __always_inline struct kshape_value kshape_table_get_int(const struct kshape_table *table,
								struct kshape_value key)
{
	struct kshape_probe probe = kshape_probe_word(&table->hasher, key.bits, 0, 0);
	struct kshape_trail trail;
	u32 hash = probe.meta;

	probe.meta += KSHAPE_NUMBER_CLASS(key.type);
	return kshape_table_value(table, probe, __kshape_table_find(table, probe, hash, &trail));
}

/* The start of a Map or Set. */
struct kshape_map_head {
	struct kshape_container container;
	struct kshape_table __rcu *table;
};

/* Weak or not. */
static __always_inline bool kshape_is_map_or_set(const struct kshape_container *container)
{
	return (kshape_cell_type(&container->cell) & ~(KSHAPE_MAP ^ KSHAPE_WEAKSET)) == KSHAPE_MAP;
}

static __always_inline struct kshape_table *__kshape_table(struct kshape_container *map)
{
	return rcu_dereference_check(container_of(map, struct kshape_map_head, container)->table,
				     rcu_read_lock_any_held());
}

#endif /* _KSHAPE_MAP_LAYOUT_H */
