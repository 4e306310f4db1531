// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/log2.h>

#include "object/shape.h"

#define DESCRIPTORS_MIN 4U

/* One count for all stores, so a cache never mistakes another store's shape for its own. */
static atomic64_t last_id;

static bool owns_descriptors(const struct kshape_shape *shape)
{
	return shape->parent && shape->descriptors != shape->parent->descriptors;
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

static void free_descriptors(struct kshape_store *store, struct kshape_descriptor *descriptors,
			     u32 room)
{
	kshape_free(store, descriptors, room * sizeof(*descriptors));
}

static void free_shape(struct kshape_shape *shape)
{
	struct kshape_store *store = shape->store;

	if (owns_descriptors(shape))
		free_descriptors(store, shape->descriptors, shape->room);
	/* A dictionary that shares the name retires its own reference. */
	kshape_drop(store, kshape_lender(shape->name));
	this_cpu_dec(store->census->shapes);
	kshape_free(store, shape, sizeof(*shape));
}

static void unlink_child(struct kshape_shape *parent, struct kshape_shape *child)
{
	lockdep_assert_held(&parent->lock);
	if (RB_EMPTY_NODE(&child->by_name))
		return;
	rb_erase(&child->by_name, &parent->children_by_name);
	rb_erase(&child->by_id, &parent->children_by_id);
	RB_CLEAR_NODE(&child->by_name);
	parent->transitions--;
}

/* For a reference that no reader could follow.  May sleep. */
void kshape_shape_put(struct kshape_shape *shape)
{
	while (shape && refcount_dec_and_test(&shape->refs)) {
		struct kshape_shape *parent = shape->parent;

		if (parent) {
			spin_lock(&parent->lock);
			unlink_child(parent, shape);
			if (parent->heir == shape)
				parent->heir = NULL;
			spin_unlock(&parent->lock);
		}
		free_shape(shape);
		shape = parent;
	}
}

static int compare_name(const void *key, const struct rb_node *node)
{
	const struct kshape_value *ours = &rb_entry(node, struct kshape_shape, by_name)->name;
	const struct kshape_value *name = key;

	if (name->len != ours->len)
		return name->len < ours->len ? -1 : 1;
	return memcmp(kshape_bytes(name), kshape_bytes(ours), name->len);
}

static bool name_is_less(struct rb_node *a, const struct rb_node *b)
{
	return compare_name(&rb_entry(a, struct kshape_shape, by_name)->name, b) < 0;
}

static u64 id_at(const struct rb_node *node)
{
	return rb_entry(node, struct kshape_shape, by_id)->layout.shape_id;
}

static bool id_is_less(struct rb_node *a, const struct rb_node *b)
{
	return id_at(a) < id_at(b);
}

/* Return: The child that adds @name, held; NULL if one could be made; or -ENOSPC. */
static struct kshape_shape *find_child(struct kshape_shape *parent, struct kshape_value name)
{
	struct rb_node *node = rb_find(&name, &parent->children_by_name, compare_name);
	struct kshape_shape *child = rb_entry_safe(node, struct kshape_shape, by_name);

	lockdep_assert_held(&parent->lock);
	if (child && refcount_inc_not_zero(&child->refs))
		return child;
	if (child)
		unlink_child(parent, child);
	return parent->transitions < KSHAPE_TRANSITIONS_MAX ? NULL : ERR_PTR(-ENOSPC);
}

static bool can_extend(const struct kshape_shape *parent)
{
	return !parent->heir && parent->count < parent->room;
}

/* Return: Whether it worked, which needs @spare unless the descriptors can be extended. */
static bool link_child(struct kshape_shape *parent, struct kshape_shape *child,
		       struct kshape_descriptor *spare, u32 room)
{
	lockdep_assert_held(&parent->lock);
	if (spare) {
		if (parent->count)
			memcpy(spare, parent->descriptors, parent->count * sizeof(*spare));
		child->descriptors = spare;
		child->room = room;
	} else if (can_extend(parent)) {
		child->descriptors = parent->descriptors;
		child->room = parent->room;
		parent->heir = child;
	} else {
		return false;
	}
	child->descriptors[parent->count].digest = kshape_name_digest(child->name);
	child->descriptors[parent->count].owner = child;
	child->count = parent->count + 1;
	child->parent = kshape_shape_hold(parent);
	rb_add(&child->by_name, &parent->children_by_name, name_is_less);
	rb_add(&child->by_id, &parent->children_by_id, id_is_less);
	parent->transitions++;
	return true;
}

static struct kshape_shape *alloc_child(struct kshape_store *store, struct kshape_value name)
{
	struct kshape_shape *child;
	u64 box = KSHAPE_HOLE;
	int err;

	if (kshape_is_long_string(name)) {
		err = kshape_key_own(store, name, &box);
		if (err)
			return ERR_PTR(err);
		name = kshape_unpack(box);
	}
	child = alloc_shape(store);
	if (IS_ERR(child))
		kshape_drop(store, box);
	else
		child->name = name;
	return child;
}

static void log_transition(const struct kshape_shape *child)
{
	struct kshape_event event = {
		.subject = "shape",
		.from = { "shape", child->parent->layout.shape_id },
		.to = { "shape", child->layout.shape_id },
		.cause = "add",
	};

	kshape_event_set_key(&event, child->name);
	kshape_event_add(&child->store->log, &event);
}

/* Return: @child, linked; or, if it is freed instead, what find_child() returned or an error. */
static struct kshape_shape *adopt(struct kshape_shape *parent, struct kshape_shape *child)
{
	u32 room = roundup_pow_of_two(max(parent->count + 1U, DESCRIPTORS_MIN));
	struct kshape_descriptor *spare = NULL;
	struct kshape_shape *found;

	for (;;) {
		spin_lock(&parent->lock);
		found = find_child(parent, child->name);
		if (!found && link_child(parent, child, spare, room))
			found = child;
		spin_unlock(&parent->lock);
		if (found)
			break;
		spare = kshape_alloc(parent->store, room * sizeof(*spare));
		if (IS_ERR(spare)) {
			free_shape(child);
			return ERR_CAST(spare);
		}
	}
	if (found == child) {
		log_transition(child);
	} else {
		free_descriptors(parent->store, spare, room);
		free_shape(child);
	}
	return found;
}

/*
 * Follow or make the transition that adds @name, a string that @parent lacks.  May sleep.
 * Return: The child, held, or an error pointer: -ENOSPC if only a dictionary will do.
 */
struct kshape_shape *kshape_shape_add(struct kshape_shape *parent, struct kshape_value name)
{
	struct kshape_shape *child;

	if (parent->count == KSHAPE_PROPERTIES_MAX)
		return ERR_PTR(-ENOSPC);
	spin_lock(&parent->lock);
	child = find_child(parent, name);
	spin_unlock(&parent->lock);
	if (child)
		return child;
	child = alloc_child(parent->store, name);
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

	while (shape && shape->count < path->depth) {
		struct kshape_shape *next = child_from(shape, path->ids[shape->count]);

		if (next && next->layout.shape_id != path->ids[shape->count]) {
			path->ids[shape->count] = next->layout.shape_id;
			path->depth = next->count;
		} else if (!next && shape->parent) {
			path->ids[shape->count - 1]++;
			path->depth = shape->count;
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
	objects = refcount_read(&shape->refs) - shape->transitions - (shape->parent ? 1 : 2);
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
