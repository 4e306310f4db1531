// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The tree of shapes. */
#include <kunit/visibility.h>

#include "core/trace.h"
#include "object/shape.h"

/* One count for all stores, so a cache never mistakes another store's shape for its own. */
static atomic64_t last_id;

static bool adds_property(const struct kshape_shape *shape)
{
	return shape->edge.name.type == KSHAPE_STRING;
}

static u64 name_box(const struct kshape_shape *shape)
{
	return adds_property(shape) ? kshape_lender(shape->edge.name) : KSHAPE_HOLE;
}

static struct kshape_shape *alloc_shape(struct kshape_store *store)
{
	struct kshape_shape *shape = kshape_alloc(store, sizeof(*shape));

	if (IS_ERR(shape))
		return shape;
	*shape = (struct kshape_shape){
		.layout.shape_id = atomic64_inc_return(&last_id),
		.refs = REFCOUNT_INIT(1),
		.store = store,
	};
	spin_lock_init(&shape->lock);
	this_cpu_inc(store->census->shapes);
	return shape;
}

static void free_shape(struct kshape_shape *shape)
{
	struct kshape_store *store = shape->store;

	if (shape->parent && shape->descriptors != shape->parent->descriptors)
		kshape_descriptors_free(shape->parent, shape->descriptors);
	/* A dictionary that shares the name retires its own reference. */
	kshape_drop(store, name_box(shape));
	this_cpu_dec(store->census->shapes);
	kshape_free(store, shape, sizeof(*shape));
}

static void unlink_child(struct kshape_shape *parent, struct kshape_shape *child)
{
	lockdep_assert_held(&parent->lock);
	if (RB_EMPTY_NODE(&child->by_edge))
		return;
	rb_erase(&child->by_edge, &parent->children_by_edge);
	rb_erase(&child->by_id, &parent->children_by_id);
	RB_CLEAR_NODE(&child->by_edge);
	parent->children--;
	parent->transitions -= adds_property(child);
}

/* For a reference that no reader could follow, or NULL.  May sleep. */
void kshape_shape_put(struct kshape_shape *shape)
{
	while (shape && refcount_dec_and_test(&shape->refs)) {
		struct kshape_shape *parent = shape->parent;

		if (parent) {
			spin_lock(&parent->lock);
			unlink_child(parent, shape);
			if (parent->heir == shape)
				kshape_descriptors_retract(parent, shape);
			spin_unlock(&parent->lock);
		}
		free_shape(shape);
		shape = parent;
	}
}
EXPORT_SYMBOL_IF_KUNIT(kshape_shape_put);

static void put_later(struct kshape_reaper *reaper, void *shape)
{
	kshape_shape_put(shape);
}

/* For a reference that readers could follow, or NULL.  May sleep. */
void kshape_shape_retire(struct kshape_shape *shape)
{
	if (shape)
		kshape_defer(shape->store, put_later, shape);
}

/* A prototype is compared by its address, which is never followed here. */
static int compare_edge(const void *key, const struct rb_node *node)
{
	const struct kshape_edge *a = key, *b = &rb_entry(node, struct kshape_shape, by_edge)->edge;

	if (a->name.type != b->name.type)
		return a->name.type - b->name.type;
	if (a->name.len != b->name.len)
		return a->name.len < b->name.len ? -1 : 1;
	if (a->attributes != b->attributes)
		return a->attributes - b->attributes;
	if (kshape_is_long_string(a->name))
		return memcmp(a->name.bytes, b->name.bytes, a->name.len);
	return (a->name.bits > b->name.bits) - (a->name.bits < b->name.bits);
}

static bool edge_is_less(struct rb_node *a, const struct rb_node *b)
{
	return compare_edge(&rb_entry(a, struct kshape_shape, by_edge)->edge, b) < 0;
}

static u64 id_at(const struct rb_node *node)
{
	return rb_entry(node, struct kshape_shape, by_id)->layout.shape_id;
}

static bool id_is_less(struct rb_node *a, const struct rb_node *b)
{
	return id_at(a) < id_at(b);
}

/* Return: The child, held; NULL if one could be made; or -ENOSPC. */
static struct kshape_shape *find_child(struct kshape_shape *parent, const struct kshape_edge *edge)
{
	struct rb_node *node = rb_find(edge, &parent->children_by_edge, compare_edge);
	struct kshape_shape *child = rb_entry_safe(node, struct kshape_shape, by_edge);

	lockdep_assert_held(&parent->lock);
	if (child && refcount_inc_not_zero(&child->refs))
		return child;
	if (child)
		unlink_child(parent, child);
	if (edge->name.type == KSHAPE_STRING &&
	    (parent->transitions == KSHAPE_TRANSITIONS_MAX ||
	     parent->count == KSHAPE_PROPERTIES_MAX))
		return ERR_PTR(-ENOSPC);
	return NULL;
}

/* As find_child(), for a caller without the lock. */
struct kshape_shape *kshape_shape_child(struct kshape_shape *parent, struct kshape_edge edge)
{
	struct kshape_shape *child;

	spin_lock(&parent->lock);
	child = find_child(parent, &edge);
	spin_unlock(&parent->lock);
	return child;
}

/* Shapes can outlast their prototype, and must not pass to the next object at its address. */
void kshape_shapes_forget(struct kshape_store *store, struct kshape_container *prototype)
{
	struct kshape_edge edge = kshape_edge_to(prototype);
	struct kshape_shape *empty = store->empty_shape;
	struct rb_node *node;

	spin_lock(&empty->lock);
	node = rb_find(&edge, &empty->children_by_edge, compare_edge);
	if (node)
		unlink_child(empty, rb_entry(node, struct kshape_shape, by_edge));
	spin_unlock(&empty->lock);
}

static bool link_child(struct kshape_shape *parent, struct kshape_shape *child,
		       struct kshape_descriptor *spare)
{
	if (adds_property(child) && !kshape_descriptors_extend(parent, child, spare))
		return false;
	child->parent = kshape_shape_hold(parent);
	rb_add(&child->by_edge, &parent->children_by_edge, edge_is_less);
	rb_add(&child->by_id, &parent->children_by_id, id_is_less);
	parent->children++;
	parent->transitions += adds_property(child);
	return true;
}

static struct kshape_shape *alloc_child(struct kshape_shape *parent, struct kshape_edge edge)
{
	struct kshape_container *prototype = kshape_to_container(edge.name);
	struct kshape_shape *child;
	u64 box = KSHAPE_HOLE;
	int err;

	if (kshape_is_long_string(edge.name)) {
		err = kshape_key_own(parent->store, edge.name, &box, KSHAPE_WITHIN_QUOTA);
		if (err)
			return ERR_PTR(err);
		edge.name = kshape_unpack(box);
	}
	child = alloc_shape(parent->store);
	if (IS_ERR(child)) {
		kshape_drop(parent->store, box);
		return child;
	}
	child->edge = edge;
	child->descriptors = parent->descriptors;
	child->index_bits = parent->index_bits;
	child->count = parent->count + adds_property(child);
	child->depth = parent->depth + 1;
	child->closed = edge.name.type == KSHAPE_UNDEFINED;
	child->prototype = prototype ?: parent->prototype;
	child->prototype_id = prototype ? kshape_id(prototype) : 0;
	return child;
}

static void log_transition(const struct kshape_shape *child)
{
	struct kshape_event event = {
		.subject = "shape",
		.from = { "shape", child->parent->layout.shape_id },
		.to = { "shape", child->layout.shape_id },
		.cause = adds_property(child) ? "add" :
			 child->closed ? "prevent-extensions" : "prototype",
	};

	if (adds_property(child))
		kshape_event_set_key(&event, child->edge.name);
	kshape_event_add(&child->store->log, &event);
	trace_kshape_shape_transition(child->store, &event);
}

/* Return: @child, linked; or, if it is freed instead, what find_child() returned or an error. */
static struct kshape_shape *adopt(struct kshape_shape *parent, struct kshape_shape *child)
{
	struct kshape_descriptor *spare = NULL;
	struct kshape_shape *found;

	for (;;) {
		spin_lock(&parent->lock);
		found = find_child(parent, &child->edge);
		if (!found && link_child(parent, child, spare))
			found = child;
		spin_unlock(&parent->lock);
		if (found)
			break;
		spare = kshape_descriptors_alloc(parent);
		if (IS_ERR(spare)) {
			free_shape(child);
			return ERR_CAST(spare);
		}
	}
	if (found == child) {
		log_transition(child);
	} else {
		kshape_descriptors_free(parent, spare);
		free_shape(child);
	}
	return found;
}

/*
 * Follow or make a transition.  A name must be one that @parent lacks.  May sleep.
 * Return: The child, held, or an error pointer: -ENOSPC if only a dictionary will do.
 */
struct kshape_shape *kshape_shape_follow(struct kshape_shape *parent, struct kshape_edge edge)
{
	struct kshape_shape *child = kshape_shape_child(parent, edge);

	if (child)
		return child;
	child = alloc_child(parent, edge);
	return IS_ERR(child) ? child : adopt(parent, child);
}

/* Return: The live child with the lowest id from @id up, held, or NULL. */
static struct kshape_shape *child_from(struct kshape_shape *parent, u64 id)
{
	struct rb_node *node, *best = NULL;

	spin_lock(&parent->lock);
	node = parent->children_by_id.rb_node;
	while (node) {
		if (id_at(node) >= id)
			best = node;
		node = id_at(node) >= id ? node->rb_left : node->rb_right;
	}
	while (best && !refcount_inc_not_zero(&rb_entry(best, struct kshape_shape, by_id)->refs))
		best = rb_next(best);
	spin_unlock(&parent->lock);
	return rb_entry_safe(best, struct kshape_shape, by_id);
}

/* Return: The first shape at or after @path, parents first, held; or NULL.  @path moves to it. */
struct kshape_shape *kshape_shape_seek(struct kshape_store *store, struct kshape_shape_path *path)
{
	struct kshape_shape *shape = kshape_shape_hold(store->empty_shape);

	while (shape && shape->depth < path->depth) {
		struct kshape_shape *next = child_from(shape, path->ids[shape->depth]);

		if (next && next->layout.shape_id != path->ids[shape->depth]) {
			path->ids[shape->depth] = next->layout.shape_id;
			path->depth = next->depth;
		} else if (!next && shape->parent) {
			path->ids[shape->depth - 1]++;
			path->depth = shape->depth;
			next = kshape_shape_hold(shape->parent);
		}
		kshape_shape_put(shape);
		shape = next;
	}
	return shape;
}

/* For a caller that holds @shape.  Objects that wait to be freed still count. */
u32 kshape_shape_objects(struct kshape_shape *shape)
{
	int objects;

	spin_lock(&shape->lock);
	objects = refcount_read(&shape->refs) - shape->children - (shape->parent ? 1 : 2);
	spin_unlock(&shape->lock);
	return max(objects, 0);
}

int kshape_shapes_init(struct kshape_store *store)
{
	struct kshape_shape *empty = alloc_shape(store);

	if (IS_ERR(empty))
		return PTR_ERR(empty);
	store->empty_shape = empty;
	return 0;
}

void kshape_shapes_exit(struct kshape_store *store)
{
	kshape_shape_put(store->empty_shape);
}
