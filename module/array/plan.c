// SPDX-License-Identifier: GPL-2.0 OR MIT
/* V8's rules: which edits are allowed, and the kind and capacity that each leads to. */
#include <linux/log2.h>

#include "array/edit.h"

#define GAP_MAX			1024
#define ALWAYS_DENSE_MAX	5000
/* After this many round trips, a gap no longer makes a dictionary that would turn straight back. */
#define RETURNS_MAX		8
/* A dictionary's slots cost nothing, so it starts with room to shift and unshift. */
#define SPARSE_HEAD		BIT(31)

static u64 grown(u64 length)
{
	return length + length / 2 + 16;
}

/* The capacity that V8's dictionary would have, which both of its thresholds use. */
static u64 dictionary_capacity(u64 elements)
{
	return roundup_pow_of_two(max(elements + elements / 2, 4ULL));
}

static bool is_dense_enough(u64 elements, u64 length)
{
	return length <= KSHAPE_ELEMENTS_MAX && 6 * dictionary_capacity(elements) >= length;
}

static u32 elements_in(const struct kshape_elements *elements)
{
	return elements->window.length - elements->holes;
}

/* Return: Whether an index that has no element now would have one afterwards. */
static bool adds_index(const struct kshape_elements *elements, const struct kshape_edit *edit)
{
	u64 values = (u64)edit->start + edit->holes, tail = (u64)edit->start + edit->remove, index;
	u64 new_tail = values + edit->count, used = elements_in(elements);

	if (edit->count && (new_tail > elements->window.length ||
			    kshape_count_elements(elements, values, edit->count) != edit->count))
		return true;
	if (new_tail == tail)
		return false;
	/* With no hole among the elements, as in a queue, none needs looking at. */
	if (kshape_next_index(elements, used, elements->window.length) == elements->window.length)
		return new_tail > tail && tail < used;
	kshape_for_each_index(index, elements, tail, elements->window.length)
		if (kshape_has_element(elements, index) &&
		    !kshape_has_element(elements, index - tail + new_tail))
			return true;
	return false;
}

static int check_integrity(const struct kshape_elements *elements, const struct kshape_edit *edit,
			   const struct kshape_plan *plan)
{
	u32 integrity = elements->history.integrity;

	if (kshape_is_typed(elements->kind) &&
	    (edit->reason != KSHAPE_EDIT_STORE || edit->remove != edit->count))
		return edit->reason == KSHAPE_EDIT_STORE ? -ERANGE : -EOPNOTSUPP;
	if (integrity == KSHAPE_EXTENSIBLE || (edit->reason == KSHAPE_EDIT_STORE && !edit->count))
		return 0;
	if (integrity == KSHAPE_FROZEN || adds_index(elements, edit) ||
	    (integrity == KSHAPE_SEALED && plan->removed > edit->count))
		return -EPERM;
	return 0;
}

/* Return: @kind, widened for the values that @edit stores. */
u32 kshape_kind_for_edit(u32 kind, const struct kshape_edit *edit)
{
	u32 i, count = edit->repeat ? min(edit->count, 1U) : edit->count;

	for (i = 0; i < count && kind < KSHAPE_PACKED_ELEMENTS; i++) {
		kshape_pace(i);
		kind = kshape_kind_join(kind, kshape_kind_for(edit->values[i]));
	}
	return kind;
}

static u32 narrowest_holey_kind(const struct kshape_elements *elements)
{
	u32 kind = KSHAPE_HOLEY_SMI;
	u64 index;

	kshape_for_each_index(index, elements, 0, elements->window.length)
		kind = kshape_kind_join(kind, kshape_kind_for(kshape_element(elements,
									     elements->window,
									     index)));
	return kind;
}

static void plan_dictionary(const struct kshape_elements *elements, const struct kshape_edit *edit,
			    struct kshape_plan *plan)
{
	union kshape_window window = elements->window;
	u32 longer = max(window.length, plan->length);
	s64 head = window.head + (s64)window.length - plan->length;

	if (edit->count > plan->removed &&
	    is_dense_enough((u64)elements_in(elements) + edit->count - plan->removed - 1, longer)) {
		plan->kind = kshape_kind_for_edit(narrowest_holey_kind(elements), edit);
		plan->cause = KSHAPE_CAUSE_DENSE;
		plan->capacity = longer;
		plan->at_head = false;
		plan->rebuild = true;
		return;
	}
	/* Readers would lose their way among nodes that move, so those move in a copy. */
	if (plan->at_head)
		plan->rebuild = head != (u32)head;
	else
		plan->rebuild = plan->length != window.length &&
				edit->start + edit->remove < window.length;
	plan->head = plan->length < window.length ? 0 : SPARSE_HEAD;
}

static bool is_too_sparse(const struct kshape_elements *elements, const struct kshape_edit *edit,
			  const struct kshape_plan *plan)
{
	u32 room = elements->capacity - elements->window.head, index = edit->start + edit->holes;
	u64 capacity = grown(plan->length), used = (u64)elements_in(elements) + edit->count - 1;

	if (plan->length > KSHAPE_ELEMENTS_MAX)
		return true;
	if (edit->reason == KSHAPE_EDIT_LENGTH)
		return edit->holes && plan->length > KSHAPE_PREALLOCATE_MAX;
	if (edit->reason != KSHAPE_EDIT_STORE || !edit->count || index < room)
		return false;
	/* One by one, the values of a dense range would have turned the dictionary back. */
	if (index - room >= GAP_MAX &&
	    ((edit->count == 1 && elements->history.returns < RETURNS_MAX) ||
	     !is_dense_enough(used, plan->length)))
		return true;
	return capacity > ALWAYS_DENSE_MAX && 9 * dictionary_capacity(used) <= capacity;
}

static void plan_room(const struct kshape_elements *elements, const struct kshape_edit *edit,
		      struct kshape_plan *plan)
{
	union kshape_window window = elements->window;
	u32 added = plan->length - min(plan->length, window.length);
	u32 tail_room = elements->capacity - window.head - window.length;
	u64 capacity = grown(plan->length);

	plan->capacity = elements->capacity;
	plan->head = window.head;
	plan->rebuild = kshape_forms[plan->kind] != kshape_form_of(elements);
	if (added <= (plan->at_head ? window.head : tail_room))
		return;

	if (edit->reason == KSHAPE_EDIT_LENGTH)
		capacity = max_t(u64, plan->length, grown(elements->capacity - window.head));
	else if (plan->at_head && plan->length <= elements->capacity / 4 * 3)
		capacity = elements->capacity;
	plan->capacity = min_t(u64, capacity, KSHAPE_ELEMENTS_MAX);
	/* Leave room at the head too, so that unshifting takes constant time on average. */
	plan->head = plan->at_head ? added + (plan->capacity - plan->length) / 2 : 0;
	plan->rebuild = true;
}

/* Removal may overdraw the quota, which must not buy a form that is nine times the size. */
static bool affords_dictionary(struct kshape_store *store, const struct kshape_elements *elements)
{
	u64 cost = (u64)elements_in(elements) * (KSHAPE_SPARSE_NODE_BYTES + sizeof(void *));

	return atomic64_read(&store->bytes) + cost <= READ_ONCE(store->max_bytes);
}

static void plan_fast(struct kshape_store *store, const struct kshape_elements *elements,
		      const struct kshape_edit *edit, struct kshape_plan *plan)
{
	static const enum kshape_kind_cause hole_causes[] = {
		[KSHAPE_EDIT_STORE] = KSHAPE_CAUSE_STORE,
		[KSHAPE_EDIT_DELETE] = KSHAPE_CAUSE_DELETE,
		[KSHAPE_EDIT_LENGTH] = KSHAPE_CAUSE_LENGTH,
	};
	bool restricted = elements->history.integrity && plan->length != elements->window.length &&
			  affords_dictionary(store, elements);

	if (restricted || is_too_sparse(elements, edit, plan)) {
		plan->kind = KSHAPE_DICTIONARY;
		plan->cause = restricted ? KSHAPE_CAUSE_LENGTH : KSHAPE_CAUSE_SPARSE;
		plan->head = SPARSE_HEAD;
		plan->rebuild = true;
		return;
	}
	plan->kind = kshape_kind_for_edit(elements->kind, edit);
	plan->cause = KSHAPE_CAUSE_VALUE;
	if (edit->holes && plan->kind == elements->kind)
		plan->cause = hole_causes[edit->reason];
	if (edit->holes)
		plan->kind |= KSHAPE_HOLEY;
	plan_room(elements, edit, plan);
}

/* The edit's range is within the array.  Return: 0, or why it cannot be made. */
int kshape_plan_edit(struct kshape_array *array, const struct kshape_edit *edit,
		     struct kshape_plan *plan)
{
	const struct kshape_elements *elements = kshape_locked_elements(array);
	u64 inserted = (u64)edit->holes + edit->count;
	u64 length = elements->window.length - edit->remove + inserted;
	bool only_removes = !edit->count && length <= elements->window.length;
	int err;

	if (length > KSHAPE_LENGTH_MAX)
		return -EOVERFLOW;
	*plan = (struct kshape_plan){
		.length = length,
		.removed = kshape_count_elements(elements, edit->start, edit->remove),
		.kind = elements->kind,
		.at_head = !edit->start && edit->remove < elements->window.length &&
			   !edit->remove != !inserted,
		.budget = only_removes ? KSHAPE_OVERDRAW : KSHAPE_WITHIN_QUOTA,
	};
	err = check_integrity(elements, edit, plan);
	if (err)
		return err;
	if (elements->kind == KSHAPE_DICTIONARY)
		plan_dictionary(elements, edit, plan);
	else if (!kshape_is_typed(elements->kind))
		plan_fast(array->store, elements, edit, plan);
	return 0;
}

/* After an edit.  Return: Whether to give back room, by the rebuild in @plan. */
bool kshape_plan_trim(const struct kshape_elements *elements, const struct kshape_edit *edit,
		      struct kshape_plan *plan)
{
	u32 length = elements->window.length, slack = elements->capacity - length;
	u32 inserted = edit->holes + edit->count;
	bool emptied = edit->reason == KSHAPE_EDIT_LENGTH && !length && elements->capacity;

	if (edit->remove <= inserted && !emptied)
		return false;
	if (!emptied && elements->capacity < kshape_trim_from(length, edit->reason))
		return false;
	if (edit->remove - inserted == 1 && !emptied)
		slack /= 2;
	*plan = (struct kshape_plan){
		.kind = elements->kind,
		.capacity = elements->capacity - slack,
		.rebuild = true,
		.budget = KSHAPE_OVERDRAW,
	};
	return true;
}
