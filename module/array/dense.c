// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The forms of the fast kinds: 4-byte integers, unboxed doubles and tagged words. */
#include <linux/bitops.h>
#include <linux/sizes.h>

#include "array/elements.h"
#include "core/number.h"

/* A NaN that no value has, because kshape_double() makes all NaNs one. */
#define HOLE_NAN	0xfff7fffffff7ffffULL
#define COPY_BYTES	((size_t)SZ_1M)

/* The order to move @count slots in, so that none is overwritten before it is read. */
static __always_inline u32 move_order(u32 step, u32 count, u64 to_slot, u64 from_slot)
{
	kshape_pace(step);
	return to_slot > from_slot ? count - 1 - step : step;
}

/* With no @from, it writes zeros. */
static void copy_bytes(void *to, const void *from, size_t size)
{
	size_t done;

	for (done = 0; done < size; done += COPY_BYTES) {
		if (from)
			memcpy(to + done, from + done, min(size - done, COPY_BYTES));
		else
			memset(to + done, 0, min(size - done, COPY_BYTES));
		if (done)
			cond_resched();
	}
}

static size_t smi_bytes(u32 capacity)
{
	return ALIGN(capacity * sizeof(s32), sizeof(long));
}

static struct kshape_value smi_load(const struct kshape_elements *elements, u64 slot)
{
	return kshape_int(READ_ONCE(kshape_smis(elements)[slot]));
}

static int smi_encode(struct kshape_store *store, u32 kind, struct kshape_value value, u64 *raw)
{
	*raw = value.bits;
	return 0;
}

static void smi_store(struct kshape_elements *elements, u64 slot, u64 raw)
{
	WRITE_ONCE(kshape_smis(elements)[slot], raw);
}

static void smi_move(struct kshape_elements *to, u64 to_slot, const struct kshape_elements *from,
		     u64 from_slot, u32 count)
{
	u32 step;

	if (to != from)
		return copy_bytes(kshape_smis(to) + to_slot, kshape_smis(from) + from_slot,
				  count * sizeof(s32));
	for (step = 0; step < count; step++) {
		u32 i = move_order(step, count, to_slot, from_slot);

		smi_store(to, to_slot + i, kshape_smis(from)[from_slot + i]);
	}
}

const struct kshape_form kshape_smi_form = {
	.bytes = smi_bytes,
	.load = smi_load,
	.encode = smi_encode,
	.store = smi_store,
	.move = smi_move,
};

/* Every s32 is a value, so a holey store also keeps a bit for each slot that is filled. */
static unsigned long *filled(const struct kshape_elements *elements)
{
	return (void *)elements->slots + smi_bytes(elements->capacity);
}

static size_t holey_smi_bytes(u32 capacity)
{
	return smi_bytes(capacity) + BITS_TO_LONGS(capacity) * sizeof(long);
}

/* The slots too: a search compares those of holes, so its time would tell of the heap. */
static int holey_smi_init(struct kshape_store *store, struct kshape_elements *elements)
{
	copy_bytes(elements->slots, NULL, holey_smi_bytes(elements->capacity));
	return 0;
}

static struct kshape_value holey_smi_load(const struct kshape_elements *elements, u64 slot)
{
	if (!test_bit_acquire(slot, filled(elements)))
		return kshape_absent();
	return smi_load(elements, slot);
}

static void holey_smi_store(struct kshape_elements *elements, u64 slot, u64 raw)
{
	unsigned long *bits = &filled(elements)[BIT_WORD(slot)];

	smi_store(elements, slot, raw);
	smp_store_release(bits, *bits | BIT_MASK(slot));	/* pairs with holey_smi_load() */
}

static void holey_smi_punch(struct kshape_elements *elements, u64 slot, u32 count)
{
	while (count) {
		u32 run = min_t(u32, count, BITS_PER_LONG - slot % BITS_PER_LONG);
		unsigned long *bits = &filled(elements)[BIT_WORD(slot)];
		unsigned long mask = GENMASK(run - 1, 0) << slot % BITS_PER_LONG;

		/* The word also vouches for its other slots: pairs with holey_smi_load(). */
		smp_store_release(bits, *bits & ~mask);
		slot += run;
		count -= run;
	}
}

static void holey_smi_move(struct kshape_elements *to, u64 to_slot,
			   const struct kshape_elements *from, u64 from_slot, u32 count)
{
	u32 step;

	for (step = 0; step < count; step++) {
		u32 i = move_order(step, count, to_slot, from_slot);

		if (test_bit(from_slot + i, filled(from)))
			holey_smi_store(to, to_slot + i, kshape_smis(from)[from_slot + i]);
		else
			holey_smi_punch(to, to_slot + i, 1);
	}
}

const struct kshape_form kshape_holey_smi_form = {
	.bytes = holey_smi_bytes,
	.init = holey_smi_init,
	.load = holey_smi_load,
	.encode = smi_encode,
	.store = holey_smi_store,
	.punch = holey_smi_punch,
	.move = holey_smi_move,
};

static size_t wide_bytes(u32 capacity)
{
	return capacity * sizeof(u64);
}

static u64 wide_load(const struct kshape_elements *elements, u64 slot)
{
	return READ_ONCE(elements->slots[slot]);
}

static void wide_store(struct kshape_elements *elements, u64 slot, u64 raw)
{
	kshape_word_replace(&elements->slots[slot], raw);
}

static void wide_fill(struct kshape_elements *elements, u64 slot, u32 count, u64 raw)
{
	u32 i;

	for (i = 0; i < count; i++) {
		kshape_pace(i);
		WRITE_ONCE(elements->slots[slot + i], raw);
	}
}

static void wide_move(struct kshape_elements *to, u64 to_slot, const struct kshape_elements *from,
		      u64 from_slot, u32 count)
{
	u32 step;

	if (to != from)
		return copy_bytes(to->slots + to_slot, from->slots + from_slot,
				  count * sizeof(u64));
	for (step = 0; step < count; step++) {
		u32 i = move_order(step, count, to_slot, from_slot);

		wide_store(to, to_slot + i, from->slots[from_slot + i]);
	}
}

static struct kshape_value double_load(const struct kshape_elements *elements, u64 slot)
{
	u64 bits = wide_load(elements, slot);

	return bits == HOLE_NAN ? kshape_absent() : kshape_double(bits);
}

static int double_encode(struct kshape_store *store, u32 kind, struct kshape_value value, u64 *raw)
{
	kshape_exact_double(value, raw);
	return 0;
}

static void double_punch(struct kshape_elements *elements, u64 slot, u32 count)
{
	wide_fill(elements, slot, count, HOLE_NAN);
}

const struct kshape_form kshape_double_form = {
	.bytes = wide_bytes,
	.load = double_load,
	.encode = double_encode,
	.store = wide_store,
	.punch = double_punch,
	.move = wide_move,
};

static void tagged_release(struct kshape_reaper *reaper, struct kshape_elements *elements)
{
	kshape_reap_slots(reaper, elements->slots + elements->window.head, elements->window.length);
}

static struct kshape_value tagged_load(const struct kshape_elements *elements, u64 slot)
{
	return kshape_unpack(wide_load(elements, slot));
}

static int tagged_encode(struct kshape_store *store, u32 kind, struct kshape_value value, u64 *raw)
{
	return kshape_pack(store, value, raw);
}

static void tagged_punch(struct kshape_elements *elements, u64 slot, u32 count)
{
	wide_fill(elements, slot, count, KSHAPE_HOLE);
}

const struct kshape_form kshape_tagged_form = {
	.bytes = wide_bytes,
	.release = tagged_release,
	.load = tagged_load,
	.word = wide_load,
	.encode = tagged_encode,
	.store = wide_store,
	.punch = tagged_punch,
	.move = wide_move,
};
