// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An object's life, and how many slots it is born with. */
#include "object/object.h"

/* Until this many objects have been made in a shape, an empty one gets the second class. */
#define BIRTHS_MIN	4
/* At this many the counts are halved, so that they follow what objects do now. */
#define BIRTHS_MAX	64

static_assert(offsetof(struct kshape_object, slots) == KSHAPE_DEAD_LINK_OFFSET);

/* The slots that fill each size of block.  An object's cell type says which it has. */
static const u8 slot_classes[KSHAPE_SLOT_CLASSES] = {
	2, 6, 10, 14, 22, 30, 62, 126, KSHAPE_PROPERTIES_MAX
};

static u32 own_slots(const struct kshape_object *object)
{
	return slot_classes[kshape_cell_type(&object->container.cell) - KSHAPE_CELL_OBJECT];
}

u32 kshape_view_capacity(const struct kshape_object *object, struct kshape_view view)
{
	return view.body ? view.body->capacity : own_slots(object);
}

static u32 class_for(u32 count)
{
	u32 class = 0;

	while (slot_classes[class] < count)
		class++;
	return class;
}

/* An object has grown into @shape.  Tell the shapes that it may have been born in. */
void kshape_note_growth(struct kshape_shape *shape)
{
	u32 outgrown = class_for(shape->count - 1);

	if (slot_classes[outgrown] >= shape->count)
		return;
	while ((shape = shape->parent)) {
		u8 count = READ_ONCE(shape->outgrew[outgrown]);

		if (count < READ_ONCE(shape->born))
			WRITE_ONCE(shape->outgrew[outgrown], count + 1);
	}
}

/* Return: The class that most of the objects born in @shape have come to need. */
static u32 class_at_birth(struct kshape_shape *shape)
{
	u32 class = class_for(shape->count), born = READ_ONCE(shape->born), i;

	if (!shape->count && born < BIRTHS_MIN)
		class++;
	while (class < KSHAPE_SLOT_CLASSES - 1 && 2 * READ_ONCE(shape->outgrew[class]) > born)
		class++;
	if (++born >= BIRTHS_MAX) {
		born /= 2;
		for (i = 0; i < ARRAY_SIZE(shape->outgrew); i++)
			WRITE_ONCE(shape->outgrew[i], READ_ONCE(shape->outgrew[i]) / 2);
	}
	WRITE_ONCE(shape->born, born);
	return class;
}

static size_t body_bytes(u32 capacity, bool numbered)
{
	return sizeof(struct kshape_body) + (numbered ? 2 * capacity + 1 : capacity) * sizeof(u64);
}

struct kshape_body *kshape_body_alloc(struct kshape_store *store, u32 capacity, bool numbered,
				      enum kshape_budget budget)
{
	struct kshape_body *body = kshape_alloc_as(store, body_bytes(capacity, numbered), budget);

	if (!IS_ERR(body))
		*body = (struct kshape_body){ .capacity = capacity, .numbered = numbered };
	return body;
}

/* Frees the memory, but no value that it refers to. */
void kshape_body_free(struct kshape_store *store, struct kshape_body *body)
{
	if (!body)
		return;
	kshape_dictionary_free(store, body->dictionary);
	kshape_free(store, body, body_bytes(body->capacity, body->numbered));
}

/* Make an object straight in its final shape.  It takes over the words, unless it fails. */
struct kshape_container *kshape_object_from_words(struct kshape_shape *shape, const u64 *words,
						  enum kshape_budget budget)
{
	struct kshape_store *store = shape->store;
	u32 class = class_at_birth(shape), i;
	struct kshape_object *object;

	if (refcount_read(&shape->refs) > KSHAPE_SHARES_MAX)
		return ERR_PTR(-EOVERFLOW);
	object = kshape_alloc_as(store, struct_size(object, slots, slot_classes[class]), budget);
	if (IS_ERR(object))
		return ERR_CAST(object);
	if (kshape_word_share(kshape_container_word(shape->prototype), 1)) {
		kshape_free(store, object, struct_size(object, slots, slot_classes[class]));
		return ERR_PTR(-EOVERFLOW);
	}
	kshape_cell_init(&object->container.cell, KSHAPE_CELL_OBJECT + class, 0);
	object->layout = &kshape_shape_hold(shape)->layout;
	for (i = 0; i < shape->count; i++) {
		kshape_widen(shape, i, words[i]);
		object->slots[i] = words[i];
	}
	this_cpu_inc(store->census->containers[KSHAPE_OBJECT]);
	return &object->container;
}

static struct kshape_container *object_new(struct kshape_store *store, u32 type)
{
	return kshape_object_from_words(store->empty_shape, NULL, KSHAPE_WITHIN_QUOTA);
}

static struct kshape_store *object_store(struct kshape_container *container)
{
	struct kshape_store *store;
	struct kshape_view view;

	rcu_read_lock();
	view = kshape_object_view(kshape_as_object(container));
	store = view.shape ? view.shape->store : view.body->dictionary->values->store;
	rcu_read_unlock();
	return store;
}

static u64 object_vacate(struct kshape_container *container)
{
	struct kshape_view view = kshape_object_view(kshape_as_object(container));

	return !view.body && view.shape->count ? view.slots[0] : KSHAPE_HOLE;
}

static void object_release(struct kshape_reaper *reaper, struct kshape_container *container)
{
	struct kshape_object *object = kshape_as_object(container);
	struct kshape_view view = kshape_object_view(object);
	struct kshape_shape *empty = reaper->store->empty_shape;

	kshape_reap(reaper, kshape_container_word(kshape_view_prototype(view)));
	if (!view.shape)
		return kshape_dictionary_release(reaper, view.body->dictionary);
	kshape_reap_slots(reaper, view.slots, view.shape->count);
	if (!view.shape->prototype)
		return;
	/* So that a second release does not drop the prototype again. */
	if (view.body)
		view.body->shape = kshape_shape_hold(empty);
	else
		object->layout = &kshape_shape_hold(empty)->layout;
	kshape_shape_put(view.shape);
}

static void object_free(struct kshape_store *store, struct kshape_container *container)
{
	struct kshape_object *object = kshape_as_object(container);
	struct kshape_view view = kshape_object_view(object);

	/* Every prototype has an id. */
	if (kshape_id(container))
		kshape_shapes_forget(store, container);
	kshape_shape_put(view.shape);
	kshape_body_free(store, view.body);
	this_cpu_dec(store->census->containers[KSHAPE_OBJECT]);
	kshape_free(store, object, struct_size(object, slots, own_slots(object)));
}

static void object_visit(struct kshape_graph *graph, struct kshape_container *container)
{
	struct kshape_view view = kshape_object_view(kshape_as_object(container));
	u32 i;

	kshape_graph_edge(graph, kshape_container_word(kshape_view_prototype(view)));
	if (!view.shape)
		kshape_graph_edge(graph,
				  kshape_container_word(&view.body->dictionary->values->container));
	for (i = 0; view.shape && i < view.shape->count; i++)
		kshape_graph_edge(graph, READ_ONCE(view.slots[i]));
}

const struct kshape_type_ops kshape_object_ops = {
	.create = object_new,
	.store = object_store,
	.vacate = object_vacate,
	.release = object_release,
	.free = object_free,
	.visit = object_visit,
	.store_init = kshape_shapes_init,
	.store_exit = kshape_shapes_exit,
};
