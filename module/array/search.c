// SPDX-License-Identifier: GPL-2.0 OR MIT
/* indexOf and includes.  They take no lock, and one short read section after another. */
#include "array/array.h"

/* Slots that a scan of bare words covers in one section. */
#define BARE_SCAN_MAX	BIT(16)
#define BLOCK_PAIRS	16
#define BOTH_LANES	0x0000000100000001ULL

struct search {
	struct kshape_value value;
	bool holes_match;
	u64 index;		/* the next to look at, or the one found */
	u64 end;
};

/*
 * Two integers to a word, with no branch for each.  Taking 1 from a lane sets its top
 * bit if the lane was 0, which is a match, or if the signs differ, which is a false alarm.
 */
static __always_inline bool block_may_hold(const u64 *pairs, u64 wanted)
{
	u64 even = 0, odd = 0;
	unsigned int i;

#pragma GCC unroll 16
	for (i = 0; i < BLOCK_PAIRS; i += 2) {
		even |= (data_race(pairs[i]) ^ wanted) - BOTH_LANES;	/* a match is read again */
		odd |= (data_race(pairs[i + 1]) ^ wanted) - BOTH_LANES;	/* likewise */
	}
	return (even | odd) & BOTH_LANES << 31;
}

/* Return: The first slot that holds @wanted, or @end. */
static u64 scan_smis(const struct kshape_elements *elements, u64 slot, u64 end, s32 wanted)
{
	const s32 *smis = kshape_smis(elements);

	while (slot < end) {
		u64 stop;

		while (slot % 2 == 0 && slot + 2 * BLOCK_PAIRS <= end &&
		       !block_may_hold(&elements->slots[slot / 2], (u32)wanted * BOTH_LANES))
			slot += 2 * BLOCK_PAIRS;
		stop = min(end, slot % 2 ? slot + 1 : slot + 2 * BLOCK_PAIRS);
#pragma GCC unroll 8
		for (; slot < stop; slot++)
			if (READ_ONCE(smis[slot]) == wanted)
				return slot;
	}
	return end;
}

static u64 scan_words(const struct kshape_elements *elements, u64 slot, u64 end, u64 wanted)
{
#pragma GCC unroll 8
	for (; slot < end; slot++)
		if (READ_ONCE(elements->slots[slot]) == wanted)
			break;
	return slot;
}

/* Return: The first slot whose box is as long as @string and ends like it, or @end. */
static u64 scan_boxes(const struct kshape_elements *elements, u64 slot, u64 end,
		      struct kshape_value string)
{
	u32 tag = string.len << KSHAPE_CELL_TYPE_BITS | KSHAPE_STRING, last = string.len - 8;
	u64 ending = kshape_load64(string.bytes + last);

	for (; slot < end; slot++) {
		u64 word = READ_ONCE(elements->slots[slot]);
		const struct kshape_string *box = (const struct kshape_string *)word;

		if (kshape_is_cell(word) && READ_ONCE(box->cell.tag) == tag &&
		    kshape_load64(box->bytes + last) == ending)
			break;
	}
	return slot;
}

/*
 * Where a value has one form in a store, slots are compared as they lie.
 * Return: The first slot that may match, or @end; or just @slot for other searches.
 */
static u64 scan_bare(const struct kshape_elements *elements, const struct search *search, u64 slot,
		     u64 end)
{
	const struct kshape_form *form = kshape_form_of(elements);
	struct kshape_value value = search->value;
	u64 raw;

	if (search->holes_match && form != &kshape_smi_form)
		return slot;
	if (form == &kshape_smi_form || form == &kshape_holey_smi_form)
		return kshape_is_smi(value) ? scan_smis(elements, slot, end, value.integer) : end;
	/* Zero has two forms. */
	if (value.type == KSHAPE_INT && !value.integer)
		return slot;
	if (form == &kshape_double_form)
		return kshape_exact_double(value, &raw) ? scan_words(elements, slot, end, raw) :
							  end;
	raw = kshape_to_container(value) ? value.bits : kshape_pack_immediate(value);
	if (form == &kshape_tagged_form && raw != KSHAPE_HOLE)
		return scan_words(elements, slot, end, raw);
	if (form == &kshape_tagged_form && kshape_is_long_string(value) &&
	    value.len <= KSHAPE_STRING_MAX)
		return scan_boxes(elements, slot, end, value);
	return slot;
}

/* Return: Whether it found the value.  If not, it has moved on, or a writer has. */
static bool search_some(struct search *search, const struct kshape_elements *elements)
{
	u16 cuts = kshape_cuts(elements);
	union kshape_window window = kshape_window(elements);
	/* Comparing a long string counts as many steps. */
	u32 cost = 1 + search->value.len / 64, steps;
	u64 end, index = search->index;

	search->end = min_t(u64, search->end, window.length);
	if (index >= search->end)
		return false;
	end = min(search->end, index + (search->value.len ? KSHAPE_SCAN_MAX : BARE_SCAN_MAX));
	if (READ_ONCE(elements->kind) == KSHAPE_DICTIONARY)
		end = search->end;

	for (steps = 0; index < end && steps < KSHAPE_SCAN_MAX; steps += cost, index++) {
		struct kshape_value element;

		if (!search->holes_match)
			index = kshape_skip_holes(elements, window, index, end);
		if (index < end)
			index = scan_bare(elements, search, kshape_slot_of(window, index),
					  window.head + end) - window.head;
		if (index >= end)
			break;
		element = kshape_element(elements, window, index);
		search->index = index;
		if (kshape_is_absent(element) && search->holes_match)
			return !kshape_was_cut(elements, cuts);
		if (kshape_equal(element, search->value))
			return true;
	}
	search->index = index;
	return false;
}

static s64 find(struct kshape_container *array, struct kshape_value value, s64 start,
		bool holes_match)
{
	struct search search = { .value = kshape_unsign_zero(value), .holes_match = holes_match };
	bool found;
	int err;

	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	if (kshape_is_absent(value))
		return -EINVAL;
	rcu_read_lock();
	search.end = kshape_array_length(kshape_as_array(array));
	search.index = kshape_relative_index(start, search.end);
	for (;;) {
		found = search_some(&search, kshape_elements(kshape_as_array(array)));
		rcu_read_unlock();
		if (found || search.index >= search.end)
			return found ? (s64)search.index : -ENOENT;
		err = kshape_yield();
		if (err)
			return err;
		rcu_read_lock();
	}
}

/**
 * kshape_array_index_of() - find an element, as JavaScript's indexOf() does
 * @array: the array.  A dictionary takes time for its elements, not for its length
 * @value: what to find.  NaN is never found, and a hole is never a match
 * @start: the first index to look at
 *
 * Context: Process context.  May sleep.
 * Return: The first index that has it, -ENOENT, -EINVAL if @value is absent, or
 * -EINTR if the task is killed.
 */
s64 kshape_array_index_of(struct kshape_container *array, struct kshape_value value, s64 start)
{
	return find(array, value, kshape_is_nan(value) ? S64_MAX : start, false);
}
EXPORT_SYMBOL_GPL(kshape_array_index_of);

/**
 * kshape_array_includes() - look for an element, as JavaScript's includes() does
 * @array: as for kshape_array_index_of()
 * @value: what to find.  NaN matches NaN, and undefined matches a hole
 * @start: the first index to look at
 *
 * Context: Process context.  May sleep.
 * Return: 1 if it is there, 0 if not, or an error as from kshape_array_index_of().
 */
int kshape_array_includes(struct kshape_container *array, struct kshape_value value, s64 start)
{
	s64 index = find(array, value, start, value.type == KSHAPE_UNDEFINED);

	return index >= 0 ? 1 : index == -ENOENT ? 0 : index;
}
EXPORT_SYMBOL_GPL(kshape_array_includes);
