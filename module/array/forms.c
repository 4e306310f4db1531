// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The three ways to store elements: 4-byte integers, unboxed doubles and tagged words. */
#include <linux/bitmap.h>

#include "array/elements.h"
#include "core/number.h"

/* A NaN that no value has, because kshape_double() makes all NaNs one. */
#define HOLE_NAN 0xfff7fffffff7ffffULL

static s32 *smis(const struct kshape_elements *elements)
{
	return (s32 *)elements->slots;
}

/* Every s32 is a value, so a holey store keeps a bit for each slot that is filled. */
static unsigned long *filled(const struct kshape_elements *elements)
{
	return (unsigned long *)&elements->slots[DIV_ROUND_UP(elements->capacity, 2)];
}

static size_t smi_bytes(u32 capacity, bool holey)
{
	return (DIV_ROUND_UP(capacity, 2) + (holey ? BITS_TO_LONGS(capacity) : 0)) * sizeof(u64);
}

static struct kshape_value smi_load(const struct kshape_elements *elements, u32 slot)
{
	if (kshape_is_holey(elements) && !test_bit_acquire(slot, filled(elements)))
		return kshape_absent();
	return kshape_int(READ_ONCE(smis(elements)[slot]));
}

static int smi_encode(struct kshape_store *store, struct kshape_value value, u64 *raw)
{
	*raw = value.bits;
	return 0;
}

static void smi_store(struct kshape_elements *elements, u32 slot, u64 raw)
{
	unsigned long *bits = &filled(elements)[BIT_WORD(slot)];

	WRITE_ONCE(smis(elements)[slot], raw);
	if (kshape_is_holey(elements))
		smp_store_release(bits, *bits | BIT_MASK(slot));	/* pairs with smi_load() */
}

static void smi_punch(struct kshape_elements *elements, u32 slot, u32 count)
{
	for (; count; slot++, count--) {
		unsigned long *bits = &filled(elements)[BIT_WORD(slot)];

		WRITE_ONCE(*bits, *bits & ~BIT_MASK(slot));
	}
}

static void smi_copy(struct kshape_elements *to, const struct kshape_elements *from, u32 count)
{
	memcpy(smis(to), smis(from), count * sizeof(s32));
	if (kshape_is_holey(from))
		bitmap_copy(filled(to), filled(from), count);
	else if (kshape_is_holey(to))
		bitmap_fill(filled(to), count);
}

static size_t word_bytes(u32 capacity, bool holey)
{
	return capacity * sizeof(u64);
}

static void word_store(struct kshape_elements *elements, u32 slot, u64 raw)
{
	kshape_word_replace(&elements->slots[slot], raw);
}

static void word_fill(struct kshape_elements *elements, u32 slot, u32 count, u64 raw)
{
	for (; count; slot++, count--)
		WRITE_ONCE(elements->slots[slot], raw);
}

static void word_copy(struct kshape_elements *to, const struct kshape_elements *from, u32 count)
{
	memcpy(to->slots, from->slots, count * sizeof(u64));
}

static struct kshape_value double_load(const struct kshape_elements *elements, u32 slot)
{
	u64 bits = READ_ONCE(elements->slots[slot]);

	return bits == HOLE_NAN ? kshape_absent() : kshape_double(bits);
}

static int double_encode(struct kshape_store *store, struct kshape_value value, u64 *raw)
{
	kshape_exact_double(value, raw);
	return 0;
}

static void double_punch(struct kshape_elements *elements, u32 slot, u32 count)
{
	word_fill(elements, slot, count, HOLE_NAN);
}

static struct kshape_value tagged_load(const struct kshape_elements *elements, u32 slot)
{
	return kshape_unpack(READ_ONCE(elements->slots[slot]));
}

static int tagged_encode(struct kshape_store *store, struct kshape_value value, u64 *raw)
{
	return kshape_pack(store, value, raw);
}

static void tagged_punch(struct kshape_elements *elements, u32 slot, u32 count)
{
	word_fill(elements, slot, count, KSHAPE_HOLE);
}

const struct kshape_form kshape_forms[KSHAPE_KINDS / 2] = {
	{ smi_bytes, smi_load, smi_encode, smi_store, smi_punch, smi_copy },
	{ word_bytes, double_load, double_encode, word_store, double_punch, word_copy },
	{ word_bytes, tagged_load, tagged_encode, word_store, tagged_punch, word_copy },
};
