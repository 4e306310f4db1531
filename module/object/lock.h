/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Objects have no room for a lock of their own, so they share these.  Nobody holds two. */
#ifndef KSHAPE_OBJECT_LOCK_H
#define KSHAPE_OBJECT_LOCK_H

#include <linux/hash.h>

#include "object/object.h"

#define KSHAPE_OBJECT_LOCK_BITS 8

struct kshape_object_lock {
	spinlock_t lock;	/* guards the layout and slots of the objects that hash here */
} ____cacheline_aligned_in_smp;

extern struct kshape_object_lock kshape_object_locks[1 << KSHAPE_OBJECT_LOCK_BITS];

static __always_inline spinlock_t *kshape_object_lock(const struct kshape_object *object)
{
	return &kshape_object_locks[hash_ptr(object, KSHAPE_OBJECT_LOCK_BITS)].lock;
}

#endif
