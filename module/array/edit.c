// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Carrying out a planned edit.  The array's lock is held throughout. */
#include "array/edit.h"
#include "core/trace.h"

#define FEW 4

/* Raw elements on their way in, or words on their way out. */
struct run {
	u32 count;
	u64 *items;
	u64 few[FEW];
};

/* More words than are worth retiring one by one. */
struct limbo {
	size_t count;
	u64 words[];
};

static struct limbo *limbo_of(const struct run *run)
{
	return run->items == run->few ? NULL : container_of(run->items, struct limbo, words[0]);
}

static int run_init(struct kshape_store *store, struct run *run, u32 room,
		    enum kshape_budget budget)
{
	struct limbo *limbo;

	run->count = 0;
	run->items = run->few;
	if (room <= FEW)
		return 0;
	limbo = kshape_alloc_as(store, struct_size(limbo, words, room), budget);
	if (IS_ERR(limbo))
		return PTR_ERR(limbo);
	limbo->count = room;
	run->items = limbo->words;
	return 0;
}

static void free_limbo(struct kshape_store *store, struct limbo *limbo)
{
	if (limbo)
		kshape_free(store, limbo, struct_size(limbo, words, limbo->count));
}

static void release_limbo(struct kshape_reaper *reaper, void *item)
{
	struct limbo *limbo = item;

	kshape_reap_slots(reaper, limbo->words, limbo->count);
	free_limbo(reaper->store, limbo);
}

static void retire_run(struct kshape_store *store, struct run *run)
{
	if (limbo_of(run))
		return kshape_defer(store, release_limbo, limbo_of(run));
	while (run->count)
		kshape_retire(store, run->items[--run->count]);
}

/* A repeated value is encoded once, except that each index of a dictionary needs a node. */
static int encode_values(struct kshape_array *array, const struct kshape_edit *edit, u32 kind,
			 struct run *raws)
{
	struct kshape_store *store = array->store;
	bool once = edit->repeat && edit->count && kind != KSHAPE_DICTIONARY;
	u32 count = once ? 1 : edit->count;
	int err;

	if (kind == KSHAPE_DICTIONARY &&
	    (u64)count * KSHAPE_SPARSE_NODE_BYTES > READ_ONCE(store->max_bytes))
		return -EDQUOT;
	err = run_init(store, raws, count, KSHAPE_WITHIN_QUOTA);
	while (!err && raws->count < count) {
		struct kshape_value value = edit->values[edit->repeat ? 0 : raws->count];

		err = kshape_note_link(store, &array->container, value) ?:
		      kshape_forms[kind]->encode(store, kind, value, &raws->items[raws->count]);
		if (!err && ++raws->count % KSHAPE_SCAN_MAX == 0)
			err = kshape_yield();
	}
	return err;
}

static void discard_values(struct kshape_store *store, u32 kind, const struct run *raws)
{
	u32 i;

	for (i = 0; i < raws->count; i++) {
		kshape_pace(i);
		kshape_raw_discard(store, kind, raws->items[i]);
	}
}

/* Between stores of one fast form the words move, which costs no reference counts. */
static bool moves_words(const struct kshape_elements *from, u32 kind)
{
	return kshape_forms[kind] == kshape_form_of(from) && kind != KSHAPE_DICTIONARY;
}

/* Return: The store to edit, which is private if it is new, or an error pointer. */
static struct kshape_elements *rebuild(struct kshape_array *array, const struct kshape_plan *plan)
{
	struct kshape_elements *from = kshape_locked_elements(array), *to;
	u32 length = from->window.length;
	int err;

	if (!plan->rebuild)
		return from;
	to = kshape_elements_alloc(array->store, plan->kind, plan->capacity, plan->budget);
	if (IS_ERR(to))
		return to;
	to->history = from->history;
	to->window.head = plan->head;
	if (moves_words(from, plan->kind)) {
		kshape_form_of(to)->move(to, plan->head, from, from->window.head, length);
		to->window.length = length;
		to->holes = from->holes;
		return to;
	}
	err = kshape_elements_append(array->store, to, from, 0, length, plan->budget);
	if (err) {
		kshape_release_now(array->store, kshape_elements_destroy, to);
		return ERR_PTR(err);
	}
	return to;
}

static void free_elements(struct kshape_reaper *reaper, void *elements)
{
	kshape_elements_free(reaper->store, elements);
}

/* What frees one of the two stores of a rebuild from @from to @kind, once the other is in use. */
static kshape_release_fn *releaser(const struct kshape_elements *from, u32 kind)
{
	return moves_words(from, kind) ? free_elements : kshape_elements_destroy;
}

static void record_transition(struct kshape_array *array, struct kshape_elements *to, u32 from_kind,
			      const struct kshape_plan *plan)
{
	struct kshape_event event = {
		.subject = "array",
		.id = kshape_id(&array->container),
		.from.name = kshape_kind_name(from_kind),
		.to.name = kshape_kind_name(plan->kind),
		.cause = kshape_kind_cause_name(plan->cause),
	};

	WRITE_ONCE(to->kind, plan->kind);
	WRITE_ONCE(to->history.previous_kind, from_kind);
	WRITE_ONCE(to->history.cause, plan->cause);
	if (to->history.changes < U8_MAX)
		WRITE_ONCE(to->history.changes, to->history.changes + 1);
	if (plan->cause == KSHAPE_CAUSE_DENSE && to->history.returns < U8_MAX)
		to->history.returns++;
	kshape_event_add(&array->store->log, &event);
	trace_kshape_kind_change(array->store, &event);
}

/* Make @to, from rebuild(), the array's store, with the plan's kind. */
static void publish(struct kshape_array *array, struct kshape_elements *to,
		    const struct kshape_plan *plan)
{
	struct kshape_elements *from = kshape_locked_elements(array);

	if (plan->kind != from->kind)
		record_transition(array, to, from->kind, plan);
	if (to == from)
		return;
	rcu_assign_pointer(array->elements, to);
	kshape_defer(array->store, releaser(from, plan->kind), from);
}

/* Each slot changes once, in one step, so readers see only what was or will be there. */
static void apply(struct kshape_elements *elements, const struct kshape_edit *edit,
		  const struct kshape_plan *plan, const struct run *raws, struct run *displaced)
{
	const struct kshape_form *form = kshape_form_of(elements);
	u32 tail = elements->window.length - edit->start - edit->remove;
	u32 inserted = edit->holes + edit->count, head = elements->window.head, i;
	u64 slot = (u64)head + edit->start;

	if (kshape_is_tagged(plan->kind)) {
		displaced->count = edit->remove;
		for (i = 0; i < edit->remove; i++) {
			kshape_pace(i);
			displaced->items[i] = elements->slots[slot + i];
		}
	}
	if (plan->at_head) {
		head += edit->remove - inserted;
		slot = head;
	} else if (tail && inserted != edit->remove) {
		form->move(elements, slot + inserted, elements, slot + edit->remove, tail);
	}
	if (edit->holes)
		form->punch(elements, slot, edit->holes);
	for (i = 0; i < edit->count; i++) {
		kshape_pace(i);
		form->store(elements, slot + edit->holes + i,
			    raws->items[raws->count == 1 ? 0 : i]);
	}
	WRITE_ONCE(elements->holes, elements->holes + edit->holes - (edit->remove - plan->removed));
	kshape_set_window(elements, head, plan->length);
	if (plan->at_head || edit->remove > inserted)
		kshape_count_cut(elements);
	if (form->forget && edit->remove > inserted)
		form->forget(elements);
}

/* If it fails, the store is only larger than it need be. */
static void trim(struct kshape_array *array, const struct kshape_plan *plan)
{
	struct kshape_elements *to = rebuild(array, plan);

	if (!IS_ERR(to))
		publish(array, to, plan);
}

/* Give back all spare room. */
void kshape_array_fit(struct kshape_array *array)
{
	struct kshape_elements *elements;

	kshape_array_lock(array, 0);
	elements = kshape_locked_elements(array);
	if (elements->capacity > elements->window.length)
		trim(array, &(struct kshape_plan){
			.kind = elements->kind,
			.capacity = elements->window.length,
			.rebuild = true,
		});
	kshape_array_unlock(array);
}

/*
 * Get room for the words that go, and a reference for each that comes.  This may overdraw in
 * step with the range, so it must follow rebuild(), which refuses a range that cannot fit.
 */
static int prepare_words(struct kshape_store *store, const struct kshape_edit *edit,
			 const struct run *raws, struct run *displaced)
{
	int err = run_init(store, displaced, edit->remove, KSHAPE_OVERDRAW);

	if (err || raws->count == edit->count)
		return err;
	return kshape_word_share(raws->items[0], edit->count - 1);
}

int kshape_array_edit(struct kshape_array *array, const struct kshape_edit *edit)
{
	struct run raws = { .items = raws.few }, displaced = { .items = displaced.few };
	struct kshape_elements *from = kshape_locked_elements(array), *to;
	struct kshape_store *store = array->store;
	struct kshape_plan plan;
	int err;

	err = kshape_plan_edit(array, edit, &plan);
	if (err)
		return err;
	err = encode_values(array, edit, plan.kind, &raws);
	to = ERR_PTR(err) ?: rebuild(array, &plan);
	err = PTR_ERR_OR_ZERO(to);
	if (!err && kshape_is_tagged(plan.kind))
		err = prepare_words(store, edit, &raws, &displaced);
	if (err) {
		if (!IS_ERR(to) && to != from)
			kshape_release_now(store, releaser(from, plan.kind), to);
		discard_values(store, plan.kind, &raws);
		free_limbo(store, limbo_of(&displaced));
		goto out;
	}

	apply(to, edit, &plan, &raws, &displaced);
	publish(array, to, &plan);
	kshape_wake_watchers(store);
	retire_run(store, &displaced);
	if (kshape_plan_trim(to, edit, &plan))
		trim(array, &plan);
out:
	free_limbo(store, limbo_of(&raws));
	return err;
}

static int restrict_locked(struct kshape_array *array, u32 integrity)
{
	struct kshape_elements *from = kshape_locked_elements(array), *to;
	struct kshape_plan plan = {
		.kind = KSHAPE_PACKED_ELEMENTS + 2 * integrity + (from->kind & KSHAPE_HOLEY),
		.cause = KSHAPE_CAUSE_PREVENT_EXTENSIONS + integrity - KSHAPE_NONEXTENSIBLE,
		.rebuild = from->kind < KSHAPE_PACKED_ELEMENTS,
		.capacity = from->window.length,
	};

	if (integrity <= from->history.integrity)
		return from->history.integrity;
	if (kshape_is_typed(from->kind))
		return -EOPNOTSUPP;
	if (from->kind == KSHAPE_DICTIONARY)
		plan.kind = KSHAPE_DICTIONARY;
	to = rebuild(array, &plan);
	if (IS_ERR(to))
		return PTR_ERR(to);
	WRITE_ONCE(to->history.integrity, integrity);
	publish(array, to, &plan);
	kshape_wake_watchers(array->store);
	return integrity;
}

int kshape_array_restrict(struct kshape_array *array, u32 integrity)
{
	int ret;

	kshape_array_lock_unpaused(array);
	ret = restrict_locked(array, integrity);
	kshape_array_unlock(array);
	return ret;
}

/* Return: The store that @array had, or NULL if its integrity forbids this. */
static struct kshape_elements *swap_elements(struct kshape_array *array, struct kshape_elements *to)
{
	struct kshape_elements *from;

	kshape_array_lock_unpaused(array);
	from = kshape_locked_elements(array);
	if (from->history.integrity)
		from = NULL;
	else
		rcu_assign_pointer(array->elements, to);
	kshape_array_unlock(array);
	return from;
}

/* Move every element to @to, a new array.  Nobody may write to that until after a grace period. */
int kshape_array_drain(struct kshape_array *from, struct kshape_array *to)
{
	struct kshape_store *store = from->store;
	struct kshape_elements *empty, *full;

	empty = kshape_elements_alloc(store, KSHAPE_PACKED_SMI, 0, KSHAPE_OVERDRAW_NOW);
	if (IS_ERR(empty))
		return PTR_ERR(empty);
	full = swap_elements(from, empty);
	if (!full) {
		kshape_elements_free(store, empty);
		return -EPERM;
	}
	kshape_wake_watchers(store);
	kshape_defer(store, free_elements, swap_elements(to, full));
	return 0;
}
