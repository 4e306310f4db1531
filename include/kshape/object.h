/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What only objects can do.  kshape_get(), kshape_set() and the rest of
 * <kshape/kshape.h> work on them too, and follow prototypes as JavaScript does.
 *
 * Each call gives -EOPNOTSUPP for a container that is no object.
 */
#ifndef _KSHAPE_OBJECT_H
#define _KSHAPE_OBJECT_H

#include <kshape/kshape.h>

/* Readers.  These need rcu_read_lock() and nothing else. */
int kshape_object_own(struct kshape_container *object, struct kshape_value name,
		      struct kshape_value *value);
struct kshape_container *kshape_object_prototype(struct kshape_container *object);

/* These may sleep. */
struct kshape_container *kshape_object_new(struct kshape_store *store,
					   struct kshape_container *prototype,
					   const struct kshape_entry *entries, unsigned int count);
struct kshape_container *kshape_object_keys(struct kshape_container *object);
int kshape_object_define(struct kshape_container *object, struct kshape_value name,
			 struct kshape_value value, unsigned int attributes);
int kshape_object_set_prototype(struct kshape_container *object,
				struct kshape_container *prototype);

#endif /* _KSHAPE_OBJECT_H */
