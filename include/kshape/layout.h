/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What inline reads must know of the memory layout.  None of it is for callers. */
#ifndef _KSHAPE_LAYOUT_H
#define _KSHAPE_LAYOUT_H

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

#endif /* _KSHAPE_LAYOUT_H */
