// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An object's life, and its readers. */
#include <linux/nospec.h>

#include "object/object.h"

/* An object that starts empty has room to grow to this many properties in place. */
#define EMPTY_OBJECT_SLOTS 6

static_assert(offsetof(struct kshape_object, slots) == KSHAPE_DEAD_LINK_OFFSET);

/* The slots that fill each size of kmalloc.  An object's cell type says which it has. */
static const u8 slot_classes[] = { 2, 6, 10, 14, 22, 30, 62, 126, KSHAPE_PROPERTIES_MAX };

static u32 own_slots(const struct kshape_object *object)
{
	return slot_classes[kshape_cell_type(&object->container.cell) - KSHAPE_CELL_OBJECT];
}

u32 kshape_view_capacity(const struct kshape_object *object, struct kshape_view view)
{
	return view.body ? view.body->capacity : own_slots(object);
}

struct kshape_body *kshape_body_alloc(struct kshape_store *store, u32 capacity,
				      enum kshape_budget budget)
{
	struct kshape_body *body;

	body = kshape_alloc_as(store, struct_size(body, slots, capacity), budget);
	if (!IS_ERR(body))
		*body = (struct kshape_body){ .capacity = capacity };
	return body;
}

/* Frees the memory, but nothing that it refers to. */
void kshape_body_free(struct kshape_store *store, struct kshape_body *body)
{
	if (body)
		kshape_free(store, body, struct_size(body, slots, body->capacity));
}

/* Make an object straight in its final shape.  It takes over the words, unless it fails. */
struct kshape_container *kshape_object_from_words(struct kshape_shape *shape, const u64 *words)
{
	struct kshape_store *store = shape->store;
	struct kshape_object *object;
	u32 class = 0, i;

	while (slot_classes[class] < (shape->count ?: EMPTY_OBJECT_SLOTS))
		class++;
	object = kshape_alloc(store, struct_size(object, slots, slot_classes[class]));
	if (IS_ERR(object))
		return ERR_CAST(object);
	kshape_cell_init(&object->container.cell, KSHAPE_CELL_OBJECT + class, 0);
	object->layout = &kshape_shape_hold(shape)->layout;
	for (i = 0; i < shape->count; i++)
		object->slots[i] = words[i];
	this_cpu_inc(store->census->containers[KSHAPE_OBJECT]);
	return &object->container;
}

static struct kshape_container *object_new(struct kshape_store *store, u32 type)
{
	return kshape_object_from_words(store->empty_shape, NULL);
}

static struct kshape_store *object_store(struct kshape_container *container)
{
	struct kshape_store *store;
	struct kshape_view view;

	rcu_read_lock();
	view = kshape_object_view(kshape_as_object(container));
	store = view.shape ? view.shape->store : view.body->dictionary->store;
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
	struct kshape_view view = kshape_object_view(kshape_as_object(container));

	if (view.shape) {
		kshape_reap_slots(reaper, view.slots, view.shape->count);
	} else if (view.body->dictionary) {
		kshape_reap(reaper, kshape_cell_word(&view.body->dictionary->container.cell));
		view.body->dictionary = NULL;
	}
}

static void object_free(struct kshape_store *store, struct kshape_container *container)
{
	struct kshape_object *object = kshape_as_object(container);
	struct kshape_view view = kshape_object_view(object);

	kshape_shape_put(view.shape);
	kshape_body_free(store, view.body);
	this_cpu_dec(store->census->containers[KSHAPE_OBJECT]);
	kshape_free(store, object, struct_size(object, slots, own_slots(object)));
}

const struct kshape_type_ops kshape_object_ops = {
	.create = object_new,
	.store = object_store,
	.vacate = object_vacate,
	.release = object_release,
	.free = object_free,
	.store_init = kshape_shapes_init,
	.store_exit = kshape_shapes_exit,
};

/* Return: The object's dictionary, which lasts as long as the object, or NULL. */
struct kshape_map *kshape_object_dictionary(struct kshape_object *object)
{
	struct kshape_map *dictionary;
	struct kshape_view view;

	rcu_read_lock();
	view = kshape_object_view(object);
	dictionary = view.shape ? NULL : view.body->dictionary;
	rcu_read_unlock();
	return dictionary;
}

struct kshape_value kshape_object_get(struct kshape_object *object, struct kshape_value key)
{
	struct kshape_view view = kshape_object_view(object);
	int offset;

	if (key.type != KSHAPE_STRING)
		return kshape_absent();
	if (!view.shape)
		return kshape_map_get_any(view.body->dictionary, key);
	offset = kshape_shape_find(view.shape, view.shape->count, key);
	return offset < 0 ? kshape_absent() : kshape_unpack(READ_ONCE(view.slots[offset]));
}

u32 kshape_object_size(struct kshape_object *object)
{
	struct kshape_view view = kshape_object_view(object);

	return view.shape ? view.shape->count : READ_ONCE(view.body->dictionary->live);
}

/* A dictionary numbers its first entries by their offsets, so a cursor carries over. */
unsigned int kshape_object_read(struct kshape_object *object, struct kshape_cursor *cursor,
				struct kshape_entry *entries, unsigned int max)
{
	struct kshape_view view = kshape_object_view(object);
	unsigned int found;
	u64 next, stop;

	if (!view.shape)
		return kshape_map_read(view.body->dictionary, cursor, entries, max);
	stop = kshape_cursor_begin(cursor, view.shape->count);
	next = min(cursor->next, stop);
	for (found = 0; next < stop && found < max; next++, found++) {
		u32 offset = array_index_nospec(next, stop);

		entries[found].key = kshape_shape_name(view.shape, offset);
		entries[found].value = kshape_unpack(READ_ONCE(view.slots[offset]));
	}
	kshape_cursor_advance(cursor, next, stop, found);
	return found;
}

/**
 * kshape_object_info() - describe an object's storage
 * @container: the object
 * @info: filled in
 *
 * Context: Any context but NMI.
 * Return: 0, or -EOPNOTSUPP if it is not an object.
 */
int kshape_object_info(struct kshape_container *container, struct kshape_object_info *info)
{
	struct kshape_object *object = kshape_as_object(container);
	struct kshape_view view;

	if (!kshape_is_object(container))
		return -EOPNOTSUPP;
	rcu_read_lock();
	view = kshape_object_view(object);
	*info = (struct kshape_object_info){
		.shape = view.shape ? view.shape->layout.shape_id : 0,
		.properties = view.shape ? view.shape->count : kshape_object_size(object),
		.slots = kshape_view_capacity(object, view),
		.in_object = !view.body,
	};
	rcu_read_unlock();
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_object_info);
