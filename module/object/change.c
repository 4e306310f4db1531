// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/attention.h"
#include "core/trace.h"
#include "object/change.h"
#include "object/lock.h"

static bool is_met(const struct kshape_condition *condition, struct kshape_view view, u32 offset)
{
	return !condition || kshape_meets(condition, kshape_unpack(view.slots[offset]),
					  kshape_view_number(view, offset));
}

/* Return: 0, and then the write's word is the one displaced; -EAGAIN; or -ECANCELED. */
int kshape_update_slot(struct kshape_object *object, const struct kshape_shape *shape, u32 offset,
		       struct kshape_write *write)
{
	struct kshape_view view;
	int err = 0;

	kshape_widen(shape, offset, write->word);
	spin_lock_bh(kshape_object_lock(object));
	view = kshape_object_view(object);
	if (view.shape != shape ||
	    (kshape_is_paused(shape->store) && write->budget != KSHAPE_NO_WAIT))
		err = -EAGAIN;
	else if (!is_met(write->condition, view, offset))
		err = -ECANCELED;
	if (!err) {
		write->word = kshape_word_replace(&view.slots[offset], write->word);
		kshape_note_change(shape->store);
	}
	spin_unlock_bh(kshape_object_lock(object));
	return err;
}

struct kshape_change kshape_change_begin(struct kshape_object *object, struct kshape_view view)
{
	return (struct kshape_change){
		.object = object,
		.from = kshape_shape_hold(view.shape),
		.capacity = kshape_view_capacity(object, view),
		.numbered = kshape_view_numbered(view),
	};
}

/* Return: @err. */
static int end_change(struct kshape_change *change, int err)
{
	kshape_body_free(change->from->store, change->body);
	kshape_shape_put(change->to);
	kshape_shape_put(change->from);
	return err;
}

static void fill_dictionary(struct kshape_dictionary *dictionary, struct kshape_view view)
{
	struct kshape_table *table = kshape_map_private_table(dictionary->values);
	u32 count = view.shape->count, i;

	for (i = 0; i < count; i++)
		table->entries[i].value = view.slots[i];
	for (i = 0; i < table->sequence_size; i++)
		table->sequence[i] = kshape_view_number(view, i);
	table->listed = table->sequence_size;
	table->base = kshape_view_number(view, count) - count;
}

/* The slots past those that are kept get numbers that no property has had. */
static void number_slots(struct kshape_body *body, struct kshape_view view, u32 kept)
{
	u64 unused = kshape_view_number(view, view.shape->count);
	u32 i;

	for (i = 0; body->numbered && i <= body->capacity; i++)
		body->slots[body->capacity + i] = i < kept ? kshape_view_number(view, i) : unused++;
}

static void fill_slots(struct kshape_change *change, struct kshape_view view)
{
	struct kshape_shape *from = change->from, *to = change->to;
	u32 kept = min(from->count, to->count), i;
	u64 *slots = view.slots;

	if (change->body) {
		change->body->shape = to;
		slots = memcpy(change->body->slots, view.slots, kept * sizeof(u64));
		number_slots(change->body, view, kept);
	}
	/* In another branch of the tree, the fields are new to these values. */
	for (i = 0; to->count == from->count && i < kept; i++)
		kshape_widen(to, i, slots[i]);

	if (to->count < from->count) {
		change->word = view.slots[to->count];
	} else if (change->word != KSHAPE_HOLE) {
		kshape_widen(to, change->offset, change->word);
		/* Readers find a redefined property's new value under its old shape first. */
		if (to->count > from->count)
			slots[change->offset] = KSHAPE_HOLE;
		else
			kshape_widen(from, change->offset, change->word);
		change->word = kshape_word_replace(&slots[change->offset], change->word);
	}
}

static void free_body(struct kshape_reaper *reaper, void *body)
{
	kshape_body_free(reaper->store, body);
}

static int commit_change(struct kshape_change *change)
{
	struct kshape_shape *from = change->from, *to = change->to;
	struct kshape_object *object = change->object;
	struct kshape_body *body = change->body;
	bool descends = to && to->parent == from;
	struct kshape_view view;
	int err = 0;

	spin_lock_bh(kshape_object_lock(object));
	view = kshape_object_view(object);
	if (view.shape != from || kshape_view_capacity(object, view) != change->capacity ||
	    kshape_view_numbered(view) != change->numbered || kshape_is_paused(from->store))
		err = -EAGAIN;
	else if (to && !is_met(change->condition, view, change->offset))
		err = -ECANCELED;
	if (err) {
		spin_unlock_bh(kshape_object_lock(object));
		kshape_await_resume(from->store);
		return err;
	}
	if (to)
		fill_slots(change, view);
	else
		fill_dictionary(body->dictionary, view);

	/* These pair with kshape_object_view() and kshape_site_get(). */
	if (body)
		smp_store_release(&object->layout, &body->layout);	/* see above */
	else if (view.body)
		smp_store_release(&view.body->shape, to);		/* see above */
	else
		smp_store_release(&object->layout, &to->layout);	/* see above */
	kshape_note_change(from->store);
	spin_unlock_bh(kshape_object_lock(object));

	if (body && view.body)
		kshape_defer(from->store, free_body, view.body);
	/* Readers may still use the old shape, which only a child keeps alive. */
	if (descends)
		kshape_shape_put(from);
	else
		kshape_shape_retire(from);
	change->to = NULL;
	change->body = NULL;
	return 0;
}

static int prepare_body(struct kshape_change *change, u32 capacity, bool numbered,
			enum kshape_budget budget)
{
	struct kshape_body *body =
		kshape_body_alloc(change->from->store, capacity, numbered, budget);

	if (IS_ERR(body))
		return PTR_ERR(body);
	change->body = body;
	return 0;
}

static void log_dictionary(const struct kshape_shape *from,
			   const struct kshape_dictionary *dictionary, const char *cause)
{
	struct kshape_event event = {
		.subject = "object",
		.id = kshape_id(&dictionary->values->container),
		.from = { "shape", from->layout.shape_id },
		.to.name = "dictionary",
		.cause = cause,
	};

	kshape_event_add(&from->store->log, &event);
	trace_kshape_dictionary(from->store, &event);
}

/* Ends the change.  Return: -EAGAIN, or another error. */
int kshape_change_to_dictionary(struct kshape_change *change, const char *cause,
				enum kshape_budget budget)
{
	struct kshape_dictionary *dictionary;
	int err = prepare_body(change, 0, false, budget);

	dictionary =
		ERR_PTR(err) ?: kshape_dictionary_create(change->from, change->numbered, budget);
	if (IS_ERR(dictionary))
		return end_change(change, PTR_ERR(dictionary));
	change->body->dictionary = dictionary;
	if (!commit_change(change))
		log_dictionary(change->from, dictionary, cause);
	return end_change(change, -EAGAIN);
}

/* Ends the change.  @to is held, or an error pointer. */
static int move_to(struct kshape_change *change, struct kshape_shape *to)
{
	u32 count = change->from->count;
	int err = 0;

	if (to == ERR_PTR(-ENOSPC))
		return kshape_change_to_dictionary(change, change->offset == KSHAPE_PROPERTIES_MAX ?
						   "too-many-properties" : "too-many-transitions",
						   KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(to))
		return end_change(change, PTR_ERR(to));
	change->to = to;
	if (to->count > count)
		kshape_note_growth(to);
	if (to->count > change->capacity)
		err = prepare_body(change, min(count * 2 + 4, (u32)KSHAPE_PROPERTIES_MAX),
				   change->numbered, KSHAPE_WITHIN_QUOTA);
	return end_change(change, err ?: commit_change(change));
}

int kshape_change_add(struct kshape_change *change, struct kshape_edge edge)
{
	change->offset = change->from->count;
	return move_to(change, kshape_shape_follow(change->from, edge));
}

/* Remove the property at the change's offset. */
int kshape_change_remove(struct kshape_change *change)
{
	struct kshape_shape *from = change->from;

	if (change->offset != from->count - 1 || from->closed)
		return kshape_change_to_dictionary(change, "delete", KSHAPE_OVERDRAW);
	change->to = kshape_shape_hold(from->parent);
	return end_change(change, prepare_body(change, from->count, true, KSHAPE_OVERDRAW) ?:
				  commit_change(change));
}

/* Takes over @shape, which may be an error pointer. */
static struct kshape_shape *step_down(struct kshape_shape *shape, struct kshape_edge edge)
{
	struct kshape_shape *child;

	if (IS_ERR(shape))
		return shape;
	child = kshape_shape_follow(shape, edge);
	kshape_shape_put(shape);
	return child;
}

/* The same properties in the same slots, found again from the top of the tree. */
int kshape_change_remake(struct kshape_change *change, struct kshape_recipe recipe)
{
	struct kshape_shape *from = change->from, *to = recipe.base ?: from;
	u32 offset;

	while (to->count || to->closed)
		to = to->parent;
	kshape_shape_hold(to);
	for (offset = 0; offset < from->count; offset++) {
		struct kshape_edge edge = kshape_owner(from, offset)->edge;

		if (recipe.redefine && offset == change->offset)
			edge.attributes = recipe.attributes;
		edge.attributes |= recipe.forced;
		to = step_down(to, edge);
	}
	if (recipe.close || from->closed)
		to = step_down(to, (struct kshape_edge){ kshape_undefined() });
	return move_to(change, to);
}
