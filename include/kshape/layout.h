/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What inline reads must know of the memory layout.  None of it is for callers. */
#ifndef _KSHAPE_LAYOUT_H
#define _KSHAPE_LAYOUT_H

#include <linux/nospec.h>
#include <linux/rcupdate.h>
#include <linux/refcount.h>
#include <kshape/value.h>

/*
 * A stored value is one word, told apart by its low bits:
 *
 *	 01	an integer of 62 bits
 *	 10	a double with a common exponent
 *	011	a string of up to 7 bytes
 *	111	undefined, null or a boolean
 *	000	the address of a cell; all zeros is the hole
 */
#define KSHAPE_WORD_INT		1

struct kshape_value __kshape_unpack(u64 word);

static __always_inline struct kshape_value kshape_unpack(u64 word)
{
	if (likely((word & 3) == KSHAPE_WORD_INT))
		return kshape_int((s64)word >> 2);
	return __kshape_unpack(word);
}

/*
 * The start of everything that is counted.  The low bits of @tag are a type that
 * never changes; the rest are a string's length or a container's id.
 */
struct kshape_cell {
	refcount_t refs;
	u32 tag;
};

#define KSHAPE_CELL_TYPE_BITS	5
/* The types from here up are all objects, with more and more slots of their own. */
#define KSHAPE_CELL_OBJECT	16

struct kshape_container {
	struct kshape_cell cell;
};

static __always_inline u32 kshape_cell_type(const struct kshape_cell *cell)
{
	return READ_ONCE(cell->tag) & ((1 << KSHAPE_CELL_TYPE_BITS) - 1);
}

static inline u32 kshape_cell_extra(const struct kshape_cell *cell)
{
	return READ_ONCE(cell->tag) >> KSHAPE_CELL_TYPE_BITS;
}

/* What does not fit in a word is boxed.  A box never changes. */
struct kshape_string {
	struct kshape_cell cell;
	char bytes[];
};

static __always_inline bool kshape_is_object(const struct kshape_container *container)
{
	return READ_ONCE(container->cell.tag) & KSHAPE_CELL_OBJECT;
}

/* The start of a shape, or of a body, whose @shape_id is 0. */
struct kshape_layout {
	u64 shape_id;
};

/* While @layout is a shape, @slots holds the values.  Once it is a body, that does. */
struct kshape_object {
	struct kshape_container container;
	struct kshape_layout *layout;
	u64 slots[];
};

/*
 * The slots that are in use.  Shifting moves the head, and so moves no element.
 * A slot outside may still hold what was there, for readers with an older window.
 */
union kshape_window {
	struct {
		u32 length;
		u32 head;
	};
	u64 both;
};

/* What an array keeps when its store is replaced. */
struct kshape_history {
	u8 integrity;
	u8 previous_kind;
	u8 cause;
	u8 changes;		/* of kind, up to U8_MAX */
	u8 returns;		/* from being a dictionary */
};

/* The array's lock guards all that changes. */
struct kshape_elements {
	union kshape_window window;
	u32 capacity;		/* 0 in a dictionary, which has any slot */
	u32 holes;
	u8 kind;		/* changes only to another of the same form */
	struct kshape_history history;
	u16 cuts;		/* counts the times that the window has shrunk or slid */
	u64 slots[];		/* or whatever else the form keeps */
};

static __always_inline s32 *kshape_smis(const struct kshape_elements *elements)
{
	return (s32 *)elements->slots;
}

static __always_inline union kshape_window kshape_window(const struct kshape_elements *elements)
{
	/* Pairs with kshape_set_window(): slots are filled before the window covers them. */
	return (union kshape_window){ .both = smp_load_acquire(&elements->window.both) };
}

/* In these two, @index is below the window's length. */
static __always_inline u64 kshape_slot_of(union kshape_window window, u64 index)
{
	return window.head + array_index_nospec(index, (u64)window.length);
}

static __always_inline struct kshape_value
kshape_smi_element(const struct kshape_elements *elements, union kshape_window window, u64 index)
{
	return kshape_int(READ_ONCE(kshape_smis(elements)[kshape_slot_of(window, index)]));
}

/* The start of an array. */
struct kshape_array_head {
	struct kshape_container container;
	struct kshape_elements __rcu *elements;
};

static __always_inline bool kshape_is_array(const struct kshape_container *container)
{
	return kshape_cell_type(&container->cell) == KSHAPE_ARRAY;
}

static __always_inline struct kshape_elements *__kshape_elements(struct kshape_container *array)
{
	struct kshape_array_head *head = container_of(array, struct kshape_array_head, container);

	return rcu_dereference_check(head->elements, rcu_read_lock_any_held());
}

static __always_inline u64 kshape_load64(const void *bytes)
{
	u64 word;

	__builtin_memcpy(&word, bytes, sizeof(word));
	return word;
}

#endif /* _KSHAPE_LAYOUT_H */
