/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Values as they are stored: one word each.  <kshape/layout.h> lists the tags. */
#ifndef KSHAPE_CORE_WORD_H
#define KSHAPE_CORE_WORD_H

#include <linux/bitops.h>
#include <linux/overflow.h>
#include <linux/prefetch.h>

#include "core/container.h"
#include "core/memory.h"
#include "core/number.h"

#define KSHAPE_HOLE		0ULL
#define KSHAPE_WORD_DOUBLE	2
#define KSHAPE_WORD_STRING	3
#define KSHAPE_WORD_ODDBALL	7
#define KSHAPE_WORD_STRING_MAX	7
#define KSHAPE_SHARES_MAX	BIT(29)

/*
 * With its sign rotated to the bottom and this taken from its exponent, a double
 * from 2^-256 to 2^256 starts with two zero bits, which makes room for the tag.
 */
#define KSHAPE_EXPONENT_OFFSET \
	((u64)(KSHAPE_EXPONENT_BIAS - 256) << (KSHAPE_FRACTION_BITS + 1))

static __always_inline u64 kshape_word_double(u64 word)
{
	return ror64((word >> 2) + KSHAPE_EXPONENT_OFFSET, 1);
}

struct kshape_number {
	struct kshape_cell cell;
	u64 bits;
};

static __always_inline bool kshape_is_cell(u64 word)
{
	return !(word & 7) && word != KSHAPE_HOLE;
}

static __always_inline struct kshape_cell *kshape_word_cell(u64 word)
{
	return (struct kshape_cell *)word;
}

static __always_inline u64 kshape_cell_word(const struct kshape_cell *cell)
{
	return (unsigned long)cell;
}

static inline bool kshape_is_box(const struct kshape_cell *cell)
{
	return kshape_cell_type(cell) <= KSHAPE_STRING;
}

static __always_inline bool kshape_is_long_string(struct kshape_value value)
{
	return value.type == KSHAPE_STRING && value.len > KSHAPE_INLINE_MAX;
}

static __always_inline u64 kshape_oddball_word(struct kshape_value value)
{
	return value.bits << 8 | value.type << 3 | KSHAPE_WORD_ODDBALL;
}

/* Return: The cell behind a value that came out of a store, or the hole if it needs none. */
static inline u64 kshape_lender(struct kshape_value value)
{
	if (kshape_is_long_string(value))
		return (unsigned long)value.bytes - offsetof(struct kshape_string, bytes);
	return kshape_is_container_type(value.type) ? value.bits : KSHAPE_HOLE;
}

/* Not a type that callers have: a box of this store, which packing shares and does not copy. */
#define KSHAPE_BOX 254

/* For a value, not a key, that the store lends and the caller holds. */
static inline struct kshape_value kshape_share_box(struct kshape_value value)
{
	return kshape_is_long_string(value) ? __kshape_value(KSHAPE_BOX, kshape_lender(value)) :
					      value;
}

u64 __kshape_pack_immediate(struct kshape_value value);
int kshape_pack_cell(struct kshape_store *store, struct kshape_value value, u64 *word,
		     enum kshape_budget budget);
struct kshape_string *kshape_string_alloc(struct kshape_store *store, u32 len,
					  enum kshape_budget budget);
void kshape_box_put(struct kshape_store *store, struct kshape_cell *box);

/* Return: The word for @value, or the hole if it needs a cell or is no value. */
static __always_inline u64 kshape_immediate_word(struct kshape_value value)
{
	u64 bits;

	if (value.type == KSHAPE_INT) {
		bits = value.bits << 2;
		return (s64)bits >> 2 == value.integer ? bits | KSHAPE_WORD_INT : KSHAPE_HOLE;
	}
	if (value.type == KSHAPE_STRING && value.len <= KSHAPE_WORD_STRING_MAX) {
		bits = le64_to_cpu((__force __le64)value.bits);
		return bits << 8 | value.len << 3 | KSHAPE_WORD_STRING;
	}
	if (value.type == KSHAPE_DOUBLE) {
		bits = rol64(value.bits, 1) - KSHAPE_EXPONENT_OFFSET;
		return bits >> 62 ? KSHAPE_HOLE : bits << 2 | KSHAPE_WORD_DOUBLE;
	}
	if (value.type >= KSHAPE_UNDEFINED && value.type <= KSHAPE_BOOLEAN)
		return kshape_oddball_word(value);
	return KSHAPE_HOLE;
}

/* The same, with a call for all but integers. */
static __always_inline u64 kshape_pack_immediate(struct kshape_value value)
{
	return likely(value.type == KSHAPE_INT) ? kshape_immediate_word(value) :
						  __kshape_pack_immediate(value);
}

/* Make a word that owns a copy of @value, or a reference to its container. */
static __always_inline int kshape_pack_as(struct kshape_store *store, struct kshape_value value,
					  u64 *word, enum kshape_budget budget)
{
	*word = kshape_pack_immediate(value);
	return likely(*word != KSHAPE_HOLE) ? 0 : kshape_pack_cell(store, value, word, budget);
}

/* May sleep. */
static __always_inline int kshape_pack(struct kshape_store *store, struct kshape_value value,
				       u64 *word)
{
	return kshape_pack_as(store, value, word, KSHAPE_WITHIN_QUOTA);
}

/* Return: The integer in @word plus @amount; or the hole, unless both fit in a word. */
static __always_inline u64 kshape_word_plus(u64 word, s64 amount)
{
	s64 sum;

	if ((word & 3) != KSHAPE_WORD_INT || check_add_overflow((s64)word >> 2, amount, &sum))
		return KSHAPE_HOLE;
	return kshape_immediate_word(kshape_int(sum));
}

static inline u64 kshape_word_hold(u64 word)
{
	if (kshape_is_cell(word))
		refcount_inc(&kshape_word_cell(word)->refs);
	return word;
}

/*
 * Take @count references that a container will keep.  With enough memory a user could
 * overflow the count, so they stop well short of that.
 */
static inline int kshape_word_share(u64 word, u32 count)
{
	if (!kshape_is_cell(word) || !count)
		return 0;
	if (refcount_read(&kshape_word_cell(word)->refs) + (u64)count > KSHAPE_SHARES_MAX)
		return -EOVERFLOW;
	refcount_add(count, &kshape_word_cell(word)->refs);
	return 0;
}

/* The same test, for a reference that is already taken. */
static __always_inline bool kshape_is_overshared(u64 word)
{
	return kshape_is_cell(word) &&
	       unlikely(refcount_read(&kshape_word_cell(word)->refs) > KSHAPE_SHARES_MAX);
}

/* Give up a word that readers could see.  May sleep. */
static __always_inline void kshape_retire(struct kshape_store *store, u64 word)
{
	if (unlikely(kshape_is_cell(word)))
		__kshape_retire(store, word);
}

/* Give up a word that no reader could see.  May sleep. */
static __always_inline void kshape_drop(struct kshape_store *store, u64 word)
{
	if (unlikely(kshape_is_cell(word)))
		__kshape_drop(store, word);
}

/* The same two for any writer.  One that cannot wait is inside kshape_nowait_begin(). */
static __always_inline void kshape_retire_as(struct kshape_store *store, u64 word,
					     enum kshape_budget budget)
{
	if (unlikely(kshape_is_cell(word)) && budget == KSHAPE_NO_WAIT)
		__kshape_retire_nowait(store, word);
	else
		kshape_retire(store, word);
}

static __always_inline void kshape_drop_as(struct kshape_store *store, u64 word,
					   enum kshape_budget budget)
{
	if (unlikely(kshape_is_cell(word)) && budget == KSHAPE_NO_WAIT &&
	    !kshape_is_box(kshape_word_cell(word)))
		__kshape_retire_nowait(store, word);
	else
		kshape_drop(store, word);
}

static inline void kshape_drop_container(struct kshape_store *store,
					 struct kshape_container *container)
{
	if (container)
		__kshape_drop(store, kshape_cell_word(&container->cell));
}

/* The caller holds the lock that guards @slot, and retires the word that this returns. */
static __always_inline u64 kshape_word_replace(u64 *slot, u64 word)
{
	u64 old = *slot;

	/* Pairs with the address dependency of a reader's READ_ONCE(), as in RCU. */
	smp_store_release(slot, word);
	return old;
}

static inline void kshape_reap_slots(struct kshape_reaper *reaper, u64 *slots, u32 count)
{
	u32 i;

	for (i = 0; i < count; i++) {
		if (i + 8 < count && kshape_is_cell(slots[i + 8]))
			prefetchw(kshape_word_cell(slots[i + 8]));
		kshape_reap(reaper, slots[i]);
		slots[i] = KSHAPE_HOLE;
	}
}

#endif
