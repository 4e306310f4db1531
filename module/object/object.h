/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Objects.  A slot belongs to one property for as long as a reader can reach it:
 * adding fills a fresh slot and then publishes the longer shape, and removing
 * publishes a fresh body that carries its own shape.
 */
#ifndef KSHAPE_OBJECT_OBJECT_H
#define KSHAPE_OBJECT_OBJECT_H

#include <kshape/object.h>

#include "object/shape.h"
#include "table/map.h"

struct kshape_site;

/* An object without a shape.  It stays one, so this lasts as long as the object. */
struct kshape_dictionary {
	struct kshape_map *values;
	struct mutex lock;		/* orders writers, and guards the rest */
	struct kshape_map *attributes;	/* of the properties that have any; or NULL */
	struct kshape_shape *base;	/* the shape that has only its prototype; or NULL */
	u8 forced;			/* attributes that all its properties have */
	bool closed;
};

/* The values of an object that has left its own slots. */
struct kshape_body {
	struct kshape_layout layout;	/* 0 */
	struct kshape_shape *shape;	/* the object's lock; NULL in a dictionary */
	struct kshape_dictionary *dictionary;
	u32 capacity;
	/*
	 * Cursors name properties by number.  That is the offset until a delete frees one
	 * for reuse; from then on, the slots are followed by their numbers, and one more.
	 */
	bool numbered;
	u64 slots[];			/* the object's lock */
};

/* One consistent look at an object, good for a read section or while its lock is held. */
struct kshape_view {
	struct kshape_body *body;	/* or NULL */
	struct kshape_shape *shape;	/* NULL in a dictionary */
	u64 *slots;
};

/* An assignment, or a definition.  The object takes over @word, even if the write fails. */
struct kshape_write {
	struct kshape_value name;
	u64 word;			/* the hole keeps a defined property's value */
	bool defines;
	u8 attributes;			/* that it defines */
	struct kshape_site *site;	/* or NULL */
	const struct kshape_condition *condition;	/* or NULL */
	enum kshape_budget budget;	/* with KSHAPE_NO_WAIT, it adds no property */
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

static __always_inline struct kshape_container *kshape_view_prototype(struct kshape_view view)
{
	struct kshape_shape *shape = view.shape ?: READ_ONCE(view.body->dictionary->base);

	return shape ? shape->prototype : NULL;
}

static inline bool kshape_view_numbered(struct kshape_view view)
{
	return view.body && view.body->numbered;
}

/* @offset is at most the capacity. */
static inline u64 kshape_view_number(struct kshape_view view, u32 offset)
{
	return kshape_view_numbered(view) ? view.slots[view.body->capacity + offset] : offset;
}

static inline bool kshape_view_closed(struct kshape_view view)
{
	return view.shape ? view.shape->closed : READ_ONCE(view.body->dictionary->closed);
}

static inline u64 kshape_container_word(struct kshape_container *container)
{
	return container ? kshape_cell_word(&container->cell) : KSHAPE_HOLE;
}

/* object.c */
u32 kshape_view_capacity(const struct kshape_object *object, struct kshape_view view);
void kshape_note_growth(struct kshape_shape *shape);
struct kshape_body *kshape_body_alloc(struct kshape_store *store, u32 capacity, bool numbered,
				      enum kshape_budget budget);
void kshape_body_free(struct kshape_store *store, struct kshape_body *body);
struct kshape_container *kshape_object_from_words(struct kshape_shape *shape, const u64 *words,
						  enum kshape_budget budget);

/* read.c */
struct kshape_map *kshape_object_table(struct kshape_object *object);
int kshape_view_own(struct kshape_view view, struct kshape_value name, struct kshape_value *value);
struct kshape_value kshape_object_get(struct kshape_object *object, struct kshape_value key);
u64 kshape_inherit_work(struct kshape_container *container, struct kshape_value name);
u32 kshape_object_size(struct kshape_object *object);
unsigned int kshape_object_read(struct kshape_object *object, struct kshape_cursor *cursor,
				struct kshape_entry *entries, unsigned int max);
int kshape_object_integrity(struct kshape_object *object);
bool kshape_view_is_plain(struct kshape_view view);

/* Return: The table of a Map, a Set or a dictionary object; else NULL. */
static inline struct kshape_map *kshape_map_of(struct kshape_container *container)
{
	if (kshape_is_object(container))
		return kshape_object_table(kshape_as_object(container));
	return kshape_is_map_or_set(container) ? kshape_as_map(container) : NULL;
}

/*
 * Under rcu_read_lock().  Each prototype may hash a name again, so long ones add to *@work.
 * Return: 0, or -ENAMETOOLONG if that is now too much for one read section.
 */
static __always_inline int kshape_check_name(struct kshape_container *container,
					     struct kshape_value name, u64 *work)
{
	if (likely(name.len <= 64))
		return 0;
	*work += kshape_inherit_work(container, name);
	return *work > KSHAPE_WORK_MAX ? -ENAMETOOLONG : 0;
}

/* write.c */
int kshape_write_permit(struct kshape_write *write, struct kshape_view view, int attributes,
			struct kshape_value value);
int kshape_object_write(struct kshape_store *store, struct kshape_object *object,
			struct kshape_write *write);
int kshape_object_set(struct kshape_object *object, struct kshape_write *write,
		      struct kshape_value value);
int kshape_object_delete(struct kshape_object *object, struct kshape_value key,
			 const struct kshape_condition *condition);
int kshape_object_drain(struct kshape_object *object, struct kshape_map *to);
int kshape_object_restrict(struct kshape_object *object, u32 integrity);

/* lock.c */
void kshape_object_locks_init(void);
void kshape_await_last_counts(struct kshape_value taken);
unsigned int kshape_object_read_whole(struct kshape_object *object, struct kshape_cursor *cursor,
				      struct kshape_entry entries[KSHAPE_PROPERTIES_MAX]);

/* dictionary.c */
struct kshape_dictionary *kshape_dictionary_create(struct kshape_shape *shape, bool numbered,
						   enum kshape_budget budget);
void kshape_dictionary_release(struct kshape_reaper *reaper, struct kshape_dictionary *dictionary);
void kshape_dictionary_free(struct kshape_store *store, struct kshape_dictionary *dictionary);
u8 kshape_dictionary_attributes(struct kshape_dictionary *dictionary, struct kshape_value name);
int kshape_dictionary_write(struct kshape_view view, struct kshape_write *write);
int kshape_dictionary_delete(struct kshape_dictionary *dictionary, struct kshape_value name,
			     const struct kshape_condition *condition);
int kshape_dictionary_drain(struct kshape_view view, struct kshape_map *to);
void kshape_dictionary_restrict(struct kshape_dictionary *dictionary, u8 forced);
int kshape_dictionary_rebase(struct kshape_dictionary *dictionary, struct kshape_shape *base,
			     struct kshape_container **old);

#endif
