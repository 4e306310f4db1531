// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * An object's writers.  They prepare a change with no lock held, then commit it
 * under a spinlock if the shape is still the one that they saw.
 */
#include <linux/hash.h>

#include "object/object.h"

#define LOCK_BITS 8

/* Objects have no room for a lock of their own.  Nobody holds two of these. */
static struct {
	spinlock_t lock;	/* guards the layout and slots of the objects that hash here */
} ____cacheline_aligned_in_smp object_locks[1 << LOCK_BITS];

/* A change of layout.  It owns all that it points to; a commit swaps in what is displaced. */
struct change {
	struct kshape_shape *from;
	u32 capacity;			/* that the object had with @from */
	struct kshape_shape *to;	/* NULL for a dictionary */
	struct kshape_body *body;	/* NULL to add in place */
	u64 word;			/* the value to add, or the one removed */
};

void kshape_object_locks_init(void)
{
	unsigned int i;

	for (i = 0; i < BIT(LOCK_BITS); i++)
		spin_lock_init(&object_locks[i].lock);
}

static spinlock_t *lock_of(const struct kshape_object *object)
{
	return &object_locks[hash_ptr(object, LOCK_BITS)].lock;
}

static void free_body(struct kshape_reaper *reaper, void *body)
{
	kshape_body_free(reaper->store, body);
}

static void put_shape(struct kshape_reaper *reaper, void *shape)
{
	kshape_shape_put(shape);
}

static void fill_body(struct kshape_body *body, struct kshape_view view, struct kshape_shape *to)
{
	u32 i;

	body->shape = to;
	if (to) {
		memcpy(body->slots, view.slots, min(to->count, view.shape->count) * sizeof(u64));
		return;
	}
	for (i = 0; i < view.shape->count; i++)
		kshape_map_private_table(body->dictionary)->entries[i].value = view.slots[i];
}

/* Return: 0, or -EAGAIN if another writer came first. */
static int commit_change(struct kshape_object *object, struct change *change)
{
	struct kshape_shape *from = change->from, *to = change->to;
	struct kshape_body *body = change->body;
	bool adds = to && to->parent == from;
	struct kshape_view view;

	spin_lock_bh(lock_of(object));
	view = kshape_object_view(object);
	if (view.shape != from || kshape_view_capacity(object, view) != change->capacity) {
		spin_unlock_bh(lock_of(object));
		return -EAGAIN;
	}
	if (body)
		fill_body(body, view, to);
	if (adds)
		(body ? body->slots : view.slots)[from->count] = change->word;
	else if (to)
		change->word = view.slots[to->count];

	/* These pair with kshape_object_view() and kshape_site_get(). */
	if (body)
		smp_store_release(&object->layout, &body->layout);	/* see above */
	else if (view.body)
		smp_store_release(&view.body->shape, to);		/* see above */
	else
		smp_store_release(&object->layout, &to->layout);	/* see above */
	spin_unlock_bh(lock_of(object));

	if (body && view.body)
		kshape_defer(from->store, free_body, view.body);
	/* Readers may still use the old shape, which only a child keeps alive. */
	if (adds)
		kshape_shape_put(from);
	else
		kshape_defer(from->store, put_shape, from);
	change->to = NULL;
	change->body = NULL;
	return 0;
}

static void end_change(struct change *change)
{
	struct kshape_store *store = change->from->store;

	if (change->body && change->body->dictionary)
		kshape_drop_container(store, &change->body->dictionary->container);
	kshape_body_free(store, change->body);
	kshape_shape_put(change->to);
	kshape_shape_put(change->from);
}

static int prepare_body(struct change *change, u32 capacity, enum kshape_budget budget)
{
	struct kshape_body *body = kshape_body_alloc(change->from->store, capacity, budget);

	if (IS_ERR(body))
		return PTR_ERR(body);
	change->body = body;
	return 0;
}

static int become_dictionary(struct kshape_object *object, struct change *change,
			     const char *cause, enum kshape_budget budget)
{
	struct kshape_shape *shape = change->from;
	struct kshape_store *store = shape->store;
	struct kshape_map *dictionary;
	u32 offset;
	int err;

	err = prepare_body(change, 0, budget);
	if (err)
		return err;
	dictionary = kshape_map_create(store, KSHAPE_OBJECT, shape->count, budget);
	if (IS_ERR(dictionary))
		return PTR_ERR(dictionary);
	change->body->dictionary = dictionary;
	for (offset = 0; offset < shape->count; offset++)
		kshape_map_preset(dictionary, kshape_shape_name(shape, offset));

	/* A listing shows keys and figures but no values, so filling those in is safe. */
	err = kshape_container_list(store, &dictionary->container) ?: commit_change(object, change);
	if (!err)
		kshape_event_add(&store->log, &(struct kshape_event){
			.subject = "object",
			.id = kshape_id(&dictionary->container),
			.from = { "shape", shape->layout.shape_id },
			.to.name = "dictionary",
			.cause = cause,
		});
	return err;
}

/* Return: 0 if it took over the word, -EAGAIN to start again, or an error. */
static int add_property(struct kshape_object *object, struct change *change,
			struct kshape_value name)
{
	struct kshape_shape *to = kshape_shape_add(change->from, name);
	u32 count = change->from->count;
	int err = 0;

	if (to == ERR_PTR(-ENOSPC))
		return become_dictionary(object, change, count == KSHAPE_PROPERTIES_MAX ?
					 "too-many-properties" : "too-many-transitions",
					 KSHAPE_WITHIN_QUOTA) ?: -EAGAIN;
	if (IS_ERR(to))
		return PTR_ERR(to);
	change->to = to;
	if (count == change->capacity)
		err = prepare_body(change, min(count * 2 + 4, (u32)KSHAPE_PROPERTIES_MAX),
				   KSHAPE_WITHIN_QUOTA);
	return err ?: commit_change(object, change);
}

/* Return: 0, -EAGAIN to start again, or an error. */
static int remove_property(struct kshape_object *object, struct change *change, u32 offset)
{
	struct kshape_shape *from = change->from;
	int err;

	if (offset != from->count - 1)
		return become_dictionary(object, change, "delete", KSHAPE_OVERDRAW) ?: -EAGAIN;
	change->to = kshape_shape_hold(from->parent);
	err = prepare_body(change, from->count, KSHAPE_OVERDRAW) ?: commit_change(object, change);
	if (!err)
		kshape_retire(from->store, change->word);
	return err;
}

/* Return: Whether the object is still in @shape, so that *@word has been swapped. */
static bool update_slot(struct kshape_object *object, const struct kshape_shape *shape, u32 offset,
			u64 *word)
{
	struct kshape_view view;

	spin_lock_bh(lock_of(object));
	view = kshape_object_view(object);
	if (view.shape == shape)
		*word = kshape_word_replace(&view.slots[offset], *word);
	spin_unlock_bh(lock_of(object));
	return view.shape == shape;
}

static struct change begin_change(struct kshape_object *object, struct kshape_view view, u64 word)
{
	return (struct change){
		.from = kshape_shape_hold(view.shape),
		.capacity = kshape_view_capacity(object, view),
		.word = word,
	};
}

/* Takes over @word, even if it fails.  If that could close a cycle, the object must be listed. */
int kshape_object_store(struct kshape_store *store, struct kshape_object *object,
			struct kshape_value name, u64 word)
{
	struct kshape_view view;
	struct change change;
	int offset, err;

	do {
		rcu_read_lock();
		view = kshape_object_view(object);
		if (!view.shape) {
			rcu_read_unlock();
			return kshape_map_store(view.body->dictionary, name, word);
		}
		offset = kshape_shape_find(view.shape, view.shape->count, name);
		if (offset >= 0) {
			err = update_slot(object, view.shape, offset, &word) ? 0 : -EAGAIN;
			rcu_read_unlock();
			if (!err)
				kshape_retire(store, word);
			continue;
		}
		change = begin_change(object, view, word);
		rcu_read_unlock();
		err = add_property(object, &change, name);
		end_change(&change);
	} while (err == -EAGAIN);

	if (err)
		kshape_drop(store, word);
	return err;
}

int kshape_object_set(struct kshape_object *object, struct kshape_value key,
		      struct kshape_value value)
{
	struct kshape_store *store = kshape_store_of(&object->container);
	int err = 0;
	u64 word;

	if (key.type != KSHAPE_STRING)
		return -EDOM;
	if (key.len > KSHAPE_KEY_MAX)
		return -ENAMETOOLONG;
	if (kshape_is_container_type(value.type))
		err = kshape_container_list(store, &object->container);
	return err ?: kshape_pack(store, value, &word) ?:
		      kshape_object_store(store, object, key, word);
}

int kshape_object_delete(struct kshape_object *object, struct kshape_value key)
{
	struct kshape_view view;
	struct change change;
	int offset, err;

	if (key.type != KSHAPE_STRING)
		return -EDOM;
	do {
		rcu_read_lock();
		view = kshape_object_view(object);
		offset = view.shape ? kshape_shape_find(view.shape, view.shape->count, key) : -1;
		if (offset < 0) {
			rcu_read_unlock();
			return view.shape ? -ENOENT : kshape_map_delete(view.body->dictionary, key);
		}
		change = begin_change(object, view, KSHAPE_HOLE);
		rcu_read_unlock();
		err = remove_property(object, &change, offset);
		end_change(&change);
	} while (err == -EAGAIN);
	return err;
}
