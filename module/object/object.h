/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Objects.  A slot belongs to one property for as long as a reader can reach it:
 * adding fills a fresh slot and then publishes the longer shape, and any other
 * change of layout publishes a fresh body that carries its own shape.
 */
#ifndef KSHAPE_OBJECT_OBJECT_H
#define KSHAPE_OBJECT_OBJECT_H

#include "object/shape.h"
#include "table/map.h"

/* The values of an object that has left its own slots.  A dictionary stays one. */
struct kshape_body {
	struct kshape_layout layout;	/* 0 */
	struct kshape_shape *shape;	/* the object's lock; NULL in a dictionary */
	struct kshape_map *dictionary;
	u32 capacity;
	u64 slots[];			/* the object's lock */
};

/* One consistent look at an object, good for a read section or while its lock is held. */
struct kshape_view {
	struct kshape_body *body;	/* or NULL */
	struct kshape_shape *shape;	/* NULL in a dictionary */
	u64 *slots;
};

extern const struct kshape_type_ops kshape_object_ops;

static __always_inline struct kshape_object *kshape_as_object(struct kshape_container *container)
{
	return container_of(container, struct kshape_object, container);
}

static __always_inline struct kshape_view kshape_object_view(struct kshape_object *object)
{
	/* This and the next pair with the releases in commit_change(). */
	struct kshape_layout *layout = smp_load_acquire(&object->layout);
	struct kshape_body *body = container_of(layout, struct kshape_body, layout);

	if (likely(layout->shape_id))
		return (struct kshape_view){
			.shape = container_of(layout, struct kshape_shape, layout),
			.slots = object->slots,
		};
	/* See above. */
	return (struct kshape_view){ body, smp_load_acquire(&body->shape), body->slots };
}

/* object.c */
u32 kshape_view_capacity(const struct kshape_object *object, struct kshape_view view);
struct kshape_body *kshape_body_alloc(struct kshape_store *store, u32 capacity,
				      enum kshape_budget budget);
void kshape_body_free(struct kshape_store *store, struct kshape_body *body);
struct kshape_container *kshape_object_from_words(struct kshape_shape *shape, const u64 *words);
struct kshape_map *kshape_object_dictionary(struct kshape_object *object);
struct kshape_value kshape_object_get(struct kshape_object *object, struct kshape_value key);
u32 kshape_object_size(struct kshape_object *object);
unsigned int kshape_object_read(struct kshape_object *object, struct kshape_cursor *cursor,
				struct kshape_entry *entries, unsigned int max);

/* write.c */
void kshape_object_locks_init(void);
int kshape_object_store(struct kshape_store *store, struct kshape_object *object,
			struct kshape_value name, u64 word);
int kshape_object_set(struct kshape_object *object, struct kshape_value key,
		      struct kshape_value value);
int kshape_object_delete(struct kshape_object *object, struct kshape_value key);

#endif
