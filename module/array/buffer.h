/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The pages of a typed array.  Processes may map them, so their bytes can change at
 * any moment, and they can outlast both the array and its store.
 */
#ifndef KSHAPE_ARRAY_BUFFER_H
#define KSHAPE_ARRAY_BUFFER_H

#include "core/store.h"

struct kshape_buffer {
	void *data;		/* from vmalloc */
	size_t size;		/* the bytes in use */
	refcount_t refs;	/* the array, and each file that maps it */
	struct kshape_store *store;
};

struct kshape_buffer *kshape_buffer_create(struct kshape_store *store, size_t size);
void kshape_buffer_put(struct kshape_buffer *buffer);

#endif
