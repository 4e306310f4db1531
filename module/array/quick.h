/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Most writes store or take one element of a packed array, and change neither its kind nor its
 * capacity.  Those need no plan, and only a spinlock.  Each call returns whether it was such a
 * write, which is then done.
 */
#ifndef KSHAPE_ARRAY_QUICK_H
#define KSHAPE_ARRAY_QUICK_H

#include "array/edit.h"

/* Return: Whether a quick write may go ahead.  Either way, the caller unlocks. */
static __always_inline bool kshape_begin_quickly(struct kshape_array *array)
	__acquires(&array->quick_lock)
{
	kshape_assert_writer();
	spin_lock(&array->quick_lock);
	/* Pairs with the release in kshape_array_unlock(). */
	return !smp_load_acquire(&array->locked) && !kshape_needs_attention(array->store);
}

/* For a value that needs no cell.  *@displaced is set if the caller has a word to retire. */
static __always_inline bool kshape_store_in_place(struct kshape_elements *elements, u64 index,
						  struct kshape_value value, u64 *displaced)
{
	union kshape_window window = elements->window;
	u64 slot = window.head + index, raw = KSHAPE_HOLE;

	if (unlikely(index > window.length || slot >= elements->capacity))
		return false;
	slot = array_index_nospec(slot, (u64)elements->capacity);
	if (elements->kind == KSHAPE_PACKED_SMI && kshape_is_smi(value)) {
		WRITE_ONCE(kshape_smis(elements)[slot], value.integer);
	} else if (elements->kind == KSHAPE_PACKED_DOUBLE && kshape_exact_double(value, &raw)) {
		WRITE_ONCE(elements->slots[slot], raw);
	} else if (elements->kind == KSHAPE_PACKED_ELEMENTS) {
		raw = kshape_pack_immediate(value);
		if (raw == KSHAPE_HOLE)
			return false;
		if (index < window.length)
			*displaced = elements->slots[slot];
		WRITE_ONCE(elements->slots[slot], raw);
	} else {
		return false;
	}
	if (index == window.length)
		kshape_set_window(elements, window.head, window.length + 1);
	return true;
}

/* With @push, the index is the length. */
static __always_inline bool kshape_store_quickly(struct kshape_array *array, bool push, u64 index,
						 struct kshape_value value)
{
	u64 displaced = KSHAPE_HOLE;
	bool done = kshape_begin_quickly(array);

	if (done) {
		struct kshape_elements *elements = kshape_locked_elements(array);

		done = kshape_store_in_place(elements, push ? elements->window.length : index,
					     value, &displaced);
	}
	spin_unlock(&array->quick_lock);
	kshape_retire(array->store, displaced);
	return done;
}

static __always_inline bool kshape_take_in_place(struct kshape_elements *elements, bool first,
						 struct kshape_value *taken, u64 *displaced)
{
	union kshape_window window = elements->window;
	u32 index = first ? 0 : window.length - 1;

	if (elements->kind > KSHAPE_PACKED_ELEMENTS || elements->kind & KSHAPE_HOLEY ||
	    !window.length ||
	    elements->capacity >= kshape_trim_from(window.length - 1, KSHAPE_EDIT_TAKE))
		return false;
	if (elements->kind == KSHAPE_PACKED_ELEMENTS)
		*displaced = elements->slots[window.head + index];
	if (taken) {
		*taken = kshape_element(elements, window, index);
		kshape_word_hold(kshape_lender(*taken));
	}
	kshape_set_window(elements, window.head + (first && window.length > 1), window.length - 1);
	kshape_count_cut(elements);
	return true;
}

/* @taken is as for kshape_array_pop(). */
static __always_inline bool kshape_take_quickly(struct kshape_array *array, bool first,
						struct kshape_value *taken)
{
	u64 displaced = KSHAPE_HOLE;
	bool done = kshape_begin_quickly(array) &&
		    kshape_take_in_place(kshape_locked_elements(array), first, taken, &displaced);

	spin_unlock(&array->quick_lock);
	kshape_retire(array->store, displaced);
	return done;
}

#endif
