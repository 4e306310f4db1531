/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Shapes: the names of an object's properties, in order, shared by like objects.
 * They form a tree from the empty shape, each child adding one name.  A child
 * holds its parent; a parent does not hold its children.
 */
#ifndef KSHAPE_OBJECT_SHAPE_H
#define KSHAPE_OBJECT_SHAPE_H

#include "core/memory.h"
#include "table/key.h"

/* Past either of these, an object becomes a dictionary. */
#define KSHAPE_PROPERTIES_MAX	128
#define KSHAPE_TRANSITIONS_MAX	1536

/* A property.  Its offset is its place among the descriptors. */
struct kshape_descriptor {
	u64 digest;			/* of its name: kshape_name_digest() */
	struct kshape_shape *owner;	/* the shape that added it */
};

struct kshape_shape {
	struct kshape_layout layout;		/* an id that is never used again */
	struct kshape_descriptor *descriptors;	/* a chain shares them; each uses a prefix */
	u16 count;
	u16 room;				/* in descriptors */
	refcount_t refs;			/* from objects and children */
	struct kshape_value name;		/* that it adds, which owns its box */
	struct kshape_store *store;
	struct kshape_shape *parent;

	spinlock_t lock;			/* guards these four */
	u32 transitions;
	struct rb_root children_by_name;
	struct rb_root children_by_id;
	struct kshape_shape *heir;		/* the child that extends our descriptors in place */

	struct rb_node by_name;			/* the parent's lock */
	struct rb_node by_id;			/* the parent's lock */
};

/* A place in the tree that outlasts the shapes in it: the ids from below the root down. */
struct kshape_shape_path {
	unsigned int depth;
	u64 ids[KSHAPE_PROPERTIES_MAX + 1];
};

int kshape_shapes_init(struct kshape_store *store);
void kshape_shapes_exit(struct kshape_store *store);
struct kshape_shape *kshape_shape_add(struct kshape_shape *parent, struct kshape_value name);
void kshape_shape_put(struct kshape_shape *shape);
struct kshape_shape *kshape_shape_seek(struct kshape_store *store, struct kshape_shape_path *path);
u32 kshape_shape_objects(struct kshape_shape *shape);

static inline struct kshape_shape *kshape_shape_hold(struct kshape_shape *shape)
{
	refcount_inc(&shape->refs);
	return shape;
}

/* Move @path to just after its shape, so that the next seek finds the one that follows. */
static inline void kshape_shape_path_skip(struct kshape_shape_path *path)
{
	path->ids[path->depth++] = 0;
}

static __always_inline u64 kshape_name_digest(struct kshape_value name)
{
	if (name.len <= KSHAPE_INLINE_MAX)
		return name.bits;
	return kshape_load64(name.bytes) + rol64(kshape_load64(name.bytes + name.len - 8), 29);
}

static __always_inline struct kshape_value kshape_shape_name(const struct kshape_shape *shape,
							     u32 offset)
{
	return shape->descriptors[offset].owner->name;
}

static __always_inline bool kshape_shape_has_at(const struct kshape_shape *shape, u32 offset,
						struct kshape_value name)
{
	const struct kshape_descriptor *descriptor = &shape->descriptors[offset];

	return descriptor->digest == kshape_name_digest(name) &&
	       descriptor->owner->name.len == name.len &&
	       (name.len <= KSHAPE_INLINE_MAX ||
		kshape_same_bytes(descriptor->owner->name.bytes, name.bytes, name.len));
}

/* Return: The offset of the string @name among the first @count properties, or -1. */
static inline int kshape_shape_find(const struct kshape_shape *shape, u32 count,
				    struct kshape_value name)
{
	u32 offset;

	for (offset = 0; offset < count; offset++)
		if (kshape_shape_has_at(shape, offset, name))
			return offset;
	return -1;
}

#endif
