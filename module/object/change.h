/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Changing an object that has a shape.  A writer prepares with no lock held, then commits
 * under a spinlock if the shape is still the one that it saw.  If not, the error is
 * -EAGAIN, and it starts again; so it does after the object has become a dictionary, and
 * after a save has paused the store.
 */
#ifndef KSHAPE_OBJECT_CHANGE_H
#define KSHAPE_OBJECT_CHANGE_H

#include "object/object.h"

/* It owns its shapes and its body until a commit takes them. */
struct kshape_change {
	struct kshape_object *object;
	struct kshape_shape *from;
	u32 capacity;			/* that the object had with @from */
	bool numbered;			/* likewise */
	struct kshape_shape *to;	/* NULL for a dictionary */
	struct kshape_body *body;	/* NULL to stay in place */
	u32 offset;			/* for @word */
	u64 word;			/* to store, or the hole; afterwards, the one displaced */
	const struct kshape_condition *condition;	/* on the property at @offset, or NULL */
};

/* How a shape differs from the one that an object has. */
struct kshape_recipe {
	struct kshape_shape *base;	/* the shape of its prototype alone; NULL for the same */
	bool close;
	u8 forced;			/* attributes for every property to gain */
	bool redefine;			/* the property at the change's offset gets... */
	u8 attributes;			/* ...these */
};

/* Under rcu_read_lock(), which the rest need not be. */
struct kshape_change kshape_change_begin(struct kshape_object *object, struct kshape_view view);
int kshape_update_slot(struct kshape_object *object, const struct kshape_shape *shape, u32 offset,
		       struct kshape_write *write);

/* Each of these commits, and ends the change. */
int kshape_change_add(struct kshape_change *change, struct kshape_edge edge);
int kshape_change_remove(struct kshape_change *change);
int kshape_change_to_dictionary(struct kshape_change *change, const char *cause,
				enum kshape_budget budget);
int kshape_change_remake(struct kshape_change *change, struct kshape_recipe recipe);

#endif
