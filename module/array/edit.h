/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A change to an array's elements is one edit, unless quick.h can make it in place or it is
 * a drain: from @start, @remove indices give way to a run of @holes and then @count values.
 * An edit is planned, and all that can fail is done, before anything changes.
 */
#ifndef KSHAPE_ARRAY_EDIT_H
#define KSHAPE_ARRAY_EDIT_H

#include "array/array.h"

/* new Array(n) and a longer length make a dictionary past this. */
#define KSHAPE_PREALLOCATE_MAX BIT(25)

/* The rules for growing and trimming depend on what asked. */
enum kshape_edit_reason {
	KSHAPE_EDIT_STORE,
	KSHAPE_EDIT_DELETE,
	KSHAPE_EDIT_LENGTH,
	KSHAPE_EDIT_TAKE,
	KSHAPE_EDIT_SPLICE,
};

struct kshape_edit {
	enum kshape_edit_reason reason;
	u32 start;
	u32 remove;
	u32 holes;
	u32 count;
	const struct kshape_value *values;
	bool repeat;			/* there is one value, for all @count */
};

/* The store that an edit needs. */
struct kshape_plan {
	u32 length;			/* afterwards */
	u32 removed;			/* elements, not holes */
	u32 kind;
	enum kshape_kind_cause cause;
	bool at_head;			/* it moves the head, and not the tail */
	bool rebuild;			/* first copy to a new store, of this capacity and head */
	u32 capacity;
	u32 head;
	enum kshape_budget budget;
};

/* Return: The capacity from which an array that has been cut to @length gives back room. */
static inline u64 kshape_trim_from(u32 length, enum kshape_edit_reason reason)
{
	return 2ULL * length + (reason == KSHAPE_EDIT_TAKE ? 17 : 16);
}

u32 kshape_kind_for_edit(u32 kind, const struct kshape_edit *edit);
int kshape_plan_edit(struct kshape_array *array, const struct kshape_edit *edit,
		     struct kshape_plan *plan);
bool kshape_plan_trim(const struct kshape_elements *elements, const struct kshape_edit *edit,
		      struct kshape_plan *plan);
int kshape_array_edit(struct kshape_array *array, const struct kshape_edit *edit);
struct kshape_container *kshape_array_copy(struct kshape_array *array,
					   const struct kshape_edit *edit);

#endif
