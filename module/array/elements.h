/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * An array's backing store.  Its form never changes: a kind that needs another form
 * gets a new store, so the one pointer that a reader loads gives the slots and how
 * to read them.
 */
#ifndef KSHAPE_ARRAY_ELEMENTS_H
#define KSHAPE_ARRAY_ELEMENTS_H

#include <linux/nospec.h>
#include <kshape/inspect.h>

#include "core/memory.h"
#include "core/number.h"
#include "core/word.h"

#define KSHAPE_HOLEY (KSHAPE_HOLEY_SMI - KSHAPE_PACKED_SMI)

enum kshape_kind_cause {
	KSHAPE_CAUSE_NONE,
	KSHAPE_CAUSE_VALUE,
	KSHAPE_CAUSE_STORE,
	KSHAPE_CAUSE_DELETE,
	KSHAPE_CAUSE_LENGTH,
	KSHAPE_CAUSE_SPARSE,
	KSHAPE_CAUSE_DENSE,
	KSHAPE_CAUSE_PREVENT_EXTENSIONS,
	KSHAPE_CAUSE_SEAL,
	KSHAPE_CAUSE_FREEZE,
};

/**
 * struct kshape_form - one way to store elements
 * @bytes: the room that it needs after the header
 * @init: if set, prepare a new store.  May sleep
 * @exit: if set, undo @init
 * @release: if set, reap the values
 * @load: read a slot; absent for a hole
 * @word: if set, the form keeps words, and this reads one
 * @next: if set, skip to the first filled slot from @slot up, or give %U64_MAX
 * @encode: turn a value that suits @kind into a raw element.  May sleep
 * @store: put a raw element in a slot
 * @punch: make holes of @count slots
 * @move: copy slots within a store, each in one step, or from another of the form
 * @forget: if set, free what has left the window
 *
 * A raw element owns its word.  Words that a dictionary displaces, it retires
 * itself; those of a tagged store are the caller's.
 */
struct kshape_form {
	size_t (*bytes)(u32 capacity);
	int (*init)(struct kshape_store *store, struct kshape_elements *elements);
	void (*exit)(struct kshape_elements *elements);
	void (*release)(struct kshape_reaper *reaper, struct kshape_elements *elements);
	struct kshape_value (*load)(const struct kshape_elements *elements, u64 slot);
	u64 (*word)(const struct kshape_elements *elements, u64 slot);
	u64 (*next)(const struct kshape_elements *elements, u64 slot);
	int (*encode)(struct kshape_store *store, u32 kind, struct kshape_value value, u64 *raw);
	void (*store)(struct kshape_elements *elements, u64 slot, u64 raw);
	void (*punch)(struct kshape_elements *elements, u64 slot, u32 count);
	void (*move)(struct kshape_elements *to, u64 to_slot, const struct kshape_elements *from,
		     u64 from_slot, u32 count);
	void (*forget)(struct kshape_elements *elements);
};

extern const struct kshape_form kshape_smi_form, kshape_holey_smi_form, kshape_double_form;
extern const struct kshape_form kshape_tagged_form, kshape_sparse_form, kshape_typed_form;
extern const struct kshape_form *const kshape_forms[KSHAPE_KINDS];

static __always_inline const struct kshape_form *kshape_form_of(const struct kshape_elements *from)
{
	return kshape_forms[READ_ONCE(from->kind)];
}

static inline bool kshape_is_typed(u32 kind)
{
	return kind > KSHAPE_DICTIONARY;
}

static inline bool kshape_is_tagged(u32 kind)
{
	return kind >= KSHAPE_PACKED_ELEMENTS && kind < KSHAPE_DICTIONARY;
}

/* Of two kinds below the dictionary.  Wider ones have higher numbers. */
static inline u32 kshape_kind_join(u32 a, u32 b)
{
	return max(a | KSHAPE_HOLEY, b | KSHAPE_HOLEY) - KSHAPE_HOLEY + ((a | b) & KSHAPE_HOLEY);
}

static __always_inline void kshape_set_window(struct kshape_elements *elements, u32 head,
					      u32 length)
{
	union kshape_window window = { .head = head, .length = length };

	smp_store_release(&elements->window.both, window.both);	/* pairs with kshape_window() */
}

/*
 * Slots that have left the window may be emptied.  So a reader takes this count before it
 * loads the window, and believes a hole only if there has been no cut since.
 */
static inline u16 kshape_cuts(const struct kshape_elements *elements)
{
	return smp_load_acquire(&elements->cuts);	/* pairs with kshape_count_cut() */
}

static inline bool kshape_was_cut(const struct kshape_elements *elements, u16 cuts)
{
	smp_rmb();	/* the hole, then the count: pairs with kshape_count_cut() */
	return READ_ONCE(elements->cuts) != cuts;
}

static inline void kshape_count_cut(struct kshape_elements *elements)
{
	smp_store_release(&elements->cuts, elements->cuts + 1);	/* after the new window */
	smp_wmb();	/* and before any slot is emptied */
}

/* @index is below the window's length. */
static __always_inline struct kshape_value
kshape_element(const struct kshape_elements *elements, union kshape_window window, u64 index)
{
	if (READ_ONCE(elements->kind) == KSHAPE_PACKED_SMI)
		return kshape_smi_element(elements, window, index);
	return kshape_form_of(elements)->load(elements, kshape_slot_of(window, index));
}

/* Return: The first index from @index up, at most @end, that is not known to be a hole. */
static inline u64 kshape_skip_holes(const struct kshape_elements *elements,
				    union kshape_window window, u64 index, u64 end)
{
	const struct kshape_form *form = kshape_form_of(elements);

	if (form->next)
		index = form->next(elements, window.head + index) - window.head;
	return min(end, index);
}

/* For a writer, or a private store: visit the indices in a range that may have elements. */
#define kshape_for_each_index(index, elements, start, end)					\
	for ((index) = (start);									\
	     (index) = kshape_next_index(elements, index, end), (index) < (end); (index)++)

u64 kshape_next_index(const struct kshape_elements *elements, u64 index, u64 end);
bool kshape_has_element(const struct kshape_elements *elements, u64 index);
u32 kshape_count_elements(const struct kshape_elements *elements, u32 start, u32 count);
u32 kshape_kind_for(struct kshape_value value);
struct kshape_elements *kshape_elements_alloc(struct kshape_store *store, u32 kind, u32 capacity,
					      enum kshape_budget budget);
int kshape_elements_append(struct kshape_store *store, struct kshape_elements *to,
			   const struct kshape_elements *from, u32 start, u32 count,
			   enum kshape_budget budget);
void kshape_elements_free(struct kshape_store *store, struct kshape_elements *elements);
void kshape_elements_release(struct kshape_reaper *reaper, struct kshape_elements *elements);
void kshape_elements_destroy(struct kshape_reaper *reaper, void *elements);
void kshape_raw_discard(struct kshape_store *store, u32 kind, u64 raw);

/* sparse.c */
#define KSHAPE_SPARSE_NODE_BYTES 64
int kshape_sparse_wrap(struct kshape_store *store, u64 word, enum kshape_budget budget, u64 *raw);
void kshape_sparse_discard(struct kshape_store *store, u64 raw);

/* typed.c */
struct kshape_buffer *kshape_typed_buffer(const struct kshape_elements *elements);

#endif
