/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Shapes: an object's prototype and the names and attributes of its properties, in
 * order, shared by like objects.  They form a tree from the empty shape.  Every path
 * down has the same form, so that like objects meet however they were built: a
 * prototype, if any; each property; and last, if the object is not extensible, a
 * closing edge.  A child holds its parent; a parent does not hold its children.
 */
#ifndef KSHAPE_OBJECT_SHAPE_H
#define KSHAPE_OBJECT_SHAPE_H

#include <kshape/inspect.h>

#include "core/memory.h"
#include "table/key.h"

/* Past either of these, an object becomes a dictionary. */
#define KSHAPE_PROPERTIES_MAX	128
#define KSHAPE_TRANSITIONS_MAX	1536

#define KSHAPE_ATTRIBUTES	(KSHAPE_NONWRITABLE | KSHAPE_NONENUMERABLE | KSHAPE_NONCONFIGURABLE)
#define KSHAPE_SLOT_CLASSES	9

/* What leads to a shape from its parent. */
struct kshape_edge {
	struct kshape_value name;	/* a string; the prototype; or undefined, to close */
	u8 attributes;
};

/*
 * A property.  Its offset is its place among the descriptors, and after them comes a
 * hash index of offsets plus one.  A chain shares both, each shape using a prefix.
 */
struct kshape_descriptor {
	u64 digest;			/* of its name: kshape_name_digest() */
	struct kshape_shape *owner;	/* the shape that added it */
};

struct kshape_shape {
	struct kshape_layout layout;		/* an id that is never used again */
	struct kshape_descriptor *descriptors;
	struct kshape_container *prototype;	/* each object holds it; the shape does not */
	struct kshape_edge edge;		/* a name owns its box */
	struct kshape_store *store;
	u8 count;
	u8 depth;
	u8 index_bits;				/* 0 if there are no descriptors */
	bool closed;
	u32 representation;			/* of the property that it adds; only widens */

	/* What writers dirty lies past the cache line that readers need. */
	refcount_t refs;			/* from objects and children */
	u32 prototype_id;
	u32 height;				/* of chains to this prototype: prototype_lock */
	/* A guess needs no lock: of the objects made here, how many outgrew each class. */
	u8 born;
	u8 outgrew[KSHAPE_SLOT_CLASSES - 1];
	struct kshape_shape *parent;

	spinlock_t lock;			/* guards these five */
	u32 children;
	u32 transitions;			/* the children that add a property */
	struct rb_root children_by_edge;
	struct rb_root children_by_id;
	struct kshape_shape *heir;		/* the child that extends our descriptors */

	struct rb_node by_edge;			/* the parent's lock */
	struct rb_node by_id;			/* the parent's lock */
};

/* A place in the tree that outlasts the shapes in it: the ids from below the root down. */
struct kshape_shape_path {
	unsigned int depth;
	u64 ids[KSHAPE_PROPERTIES_MAX + 3];
};

/* shape.c */
int kshape_shapes_init(struct kshape_store *store);
void kshape_shapes_exit(struct kshape_store *store);
struct kshape_shape *kshape_shape_child(struct kshape_shape *parent, struct kshape_edge edge);
struct kshape_shape *kshape_shape_follow(struct kshape_shape *parent, struct kshape_edge edge);
void kshape_shapes_forget(struct kshape_store *store, struct kshape_container *prototype);
void kshape_shape_put(struct kshape_shape *shape);
void kshape_shape_retire(struct kshape_shape *shape);
struct kshape_shape *kshape_shape_seek(struct kshape_store *store, struct kshape_shape_path *path);
u32 kshape_shape_objects(struct kshape_shape *shape);

/* descriptors.c */
struct kshape_descriptor *kshape_descriptors_alloc(const struct kshape_shape *parent);
void kshape_descriptors_free(const struct kshape_shape *parent, struct kshape_descriptor *spare);
bool kshape_descriptors_extend(struct kshape_shape *parent, struct kshape_shape *child,
			       struct kshape_descriptor *spare);
void kshape_descriptors_retract(struct kshape_shape *parent, struct kshape_shape *heir);
void __kshape_widen(struct kshape_shape *owner, u64 word);
const char *kshape_representation_name(enum kshape_representation representation);

static inline struct kshape_shape *kshape_shape_hold(struct kshape_shape *shape)
{
	refcount_inc(&shape->refs);
	return shape;
}

static inline struct kshape_edge kshape_edge_to(struct kshape_container *prototype)
{
	return (struct kshape_edge){ kshape_ref(prototype) };
}

static inline struct kshape_shape *kshape_shape_add(struct kshape_shape *parent,
						    struct kshape_value name)
{
	return kshape_shape_follow(parent, (struct kshape_edge){ name });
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
	return kshape_load64(name.bytes) + rol64(kshape_load64(name.bytes + name.len - 8), 29) +
	       name.len;
}

static __always_inline struct kshape_shape *kshape_owner(const struct kshape_shape *shape,
							 u32 offset)
{
	return shape->descriptors[offset].owner;
}

static __always_inline bool kshape_shape_has_at(const struct kshape_shape *shape, u32 offset,
						struct kshape_value name)
{
	const struct kshape_value *ours = &kshape_owner(shape, offset)->edge.name;

	return shape->descriptors[offset].digest == kshape_name_digest(name) &&
	       ours->len == name.len &&
	       (name.len <= KSHAPE_INLINE_MAX ||
		kshape_same_bytes(ours->bytes, name.bytes, name.len));
}

/* Seven descriptors for each sixteen bytes of index make a power of two. */
static __always_inline u32 kshape_descriptor_room(u32 index_bits)
{
	return (7U << index_bits) / 16;
}

static __always_inline u8 *kshape_index(const struct kshape_shape *shape)
{
	return (u8 *)(shape->descriptors + kshape_descriptor_room(shape->index_bits));
}

/* It needs no secret: the worst that names can do is a search of 128. */
static __always_inline u32 kshape_index_start(const struct kshape_shape *shape, u64 digest)
{
	return (digest ^ digest >> 32) * GOLDEN_RATIO_64 >> (64 - shape->index_bits);
}

static __always_inline u32 kshape_index_next(const struct kshape_shape *shape, u32 at)
{
	return (at + 1) & ((1U << shape->index_bits) - 1);
}

/* Return: The offset of the string @name among the first @count properties, or -1. */
static __always_inline int kshape_shape_find(const struct kshape_shape *shape, u32 count,
					     struct kshape_value name)
{
	u32 at, offset;

	if (!count)
		return -1;
	/* Ours were indexed first, so a descendant's entry ends the search as an empty one does. */
	for (at = kshape_index_start(shape, kshape_name_digest(name));
	     (offset = READ_ONCE(kshape_index(shape)[at]) - 1U) < count;
	     at = kshape_index_next(shape, at))
		if (kshape_shape_has_at(shape, offset, name))
			return offset;
	return -1;
}

/* Call this before @word is stored, so that a field's representation always covers it. */
static __always_inline void kshape_widen(const struct kshape_shape *shape, u32 offset, u64 word)
{
	struct kshape_shape *owner = kshape_owner(shape, offset);
	u32 representation = READ_ONCE(owner->representation);

	if (representation == KSHAPE_REPRESENT_TAGGED ||
	    (representation == KSHAPE_REPRESENT_DOUBLE && (word & 3) == KSHAPE_WORD_DOUBLE) ||
	    (representation != KSHAPE_REPRESENT_NONE && (word & 3) == KSHAPE_WORD_INT &&
	     (s64)word >> 2 == (s32)(word >> 2)))
		return;
	__kshape_widen(owner, word);
}

/* Return: The ancestor that stands for @shape's prototype, or NULL if it has none. */
static inline struct kshape_shape *kshape_shape_base(struct kshape_shape *shape)
{
	if (!shape->prototype)
		return NULL;
	while (shape->depth > 1)
		shape = shape->parent;
	return shape;
}

#endif
