/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * An array's backing store.  Its kind never changes: a new kind means a new store,
 * so the one pointer that a reader loads gives the slots and how to read them.
 */
#ifndef KSHAPE_ARRAY_ELEMENTS_H
#define KSHAPE_ARRAY_ELEMENTS_H

#include <kshape/inspect.h>

#include "core/memory.h"
#include "core/word.h"

/* Each holey kind is its packed kind plus this; wider kinds have higher numbers. */
#define KSHAPE_HOLEY 1

/* The array's lock guards what changes.  Slots from @length up hold nothing of use. */
struct kshape_elements {
	u32 length;
	u32 capacity;
	u32 holes;
	u8 kind;
	u64 slots[];
};

/**
 * struct kshape_form - one way to store elements
 * @bytes: the room that @capacity slots need
 * @load: read a slot; absent for a hole
 * @encode: turn a value that fits the form into what a slot holds.  May sleep
 * @store: fill a slot with that
 * @punch: make holes of @count slots
 * @copy: copy the first @count slots of a store with the same form
 */
struct kshape_form {
	size_t (*bytes)(u32 capacity, bool holey);
	struct kshape_value (*load)(const struct kshape_elements *elements, u32 slot);
	int (*encode)(struct kshape_store *store, struct kshape_value value, u64 *raw);
	void (*store)(struct kshape_elements *elements, u32 slot, u64 raw);
	void (*punch)(struct kshape_elements *elements, u32 slot, u32 count);
	void (*copy)(struct kshape_elements *to, const struct kshape_elements *from, u32 count);
};

extern const struct kshape_form kshape_forms[KSHAPE_KINDS / 2];

static inline const struct kshape_form *kshape_form_of(const struct kshape_elements *elements)
{
	return &kshape_forms[elements->kind / 2];
}

static inline bool kshape_is_holey(const struct kshape_elements *elements)
{
	return elements->kind & KSHAPE_HOLEY;
}

static inline bool kshape_is_tagged(const struct kshape_elements *elements)
{
	return elements->kind >= KSHAPE_PACKED_ELEMENTS;
}

/* Return: The word that a slot below the length owns, or the hole. */
static inline u64 kshape_slot_word(const struct kshape_elements *elements, u32 slot)
{
	return kshape_is_tagged(elements) ? elements->slots[slot] : KSHAPE_HOLE;
}

static inline enum kshape_kind kshape_kind_join(enum kshape_kind a, enum kshape_kind b)
{
	return max(a & ~KSHAPE_HOLEY, b & ~KSHAPE_HOLEY) | ((a | b) & KSHAPE_HOLEY);
}

enum kshape_kind kshape_kind_for(struct kshape_value value);
struct kshape_elements *kshape_elements_alloc(struct kshape_store *store, enum kshape_kind kind,
					      u32 capacity, enum kshape_budget budget);
void kshape_elements_free(struct kshape_store *store, struct kshape_elements *elements);
void kshape_elements_release(struct kshape_reaper *reaper, struct kshape_elements *elements);
struct kshape_elements *kshape_elements_convert(struct kshape_store *store,
						const struct kshape_elements *from,
						enum kshape_kind kind, u32 capacity,
						enum kshape_budget budget);

#endif
