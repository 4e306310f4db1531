// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "array/buffer.h"
#include "core/memory.h"

static size_t whole_pages(size_t size)
{
	return PAGE_ALIGN(size ?: 1);
}

struct kshape_buffer *kshape_buffer_create(struct kshape_store *store, size_t size)
{
	struct kshape_buffer *buffer = kshape_alloc(store, sizeof(*buffer));
	int err;

	if (IS_ERR(buffer))
		return buffer;
	err = kshape_charge(store, whole_pages(size));
	if (!err) {
		/* Unlike vmalloc_user(), this charges the cgroup. */
		buffer->data = __vmalloc(whole_pages(size), KSHAPE_GFP | __GFP_ZERO);
		err = buffer->data ? 0 : -ENOMEM;
		if (err)
			kshape_account(store, -whole_pages(size));
	}
	if (err) {
		kshape_free(store, buffer, sizeof(*buffer));
		return ERR_PTR(err);
	}
	buffer->size = size;
	buffer->store = store;
	refcount_set(&buffer->refs, 1);
	refcount_inc(&store->pins);
	return buffer;
}

void kshape_buffer_put(struct kshape_buffer *buffer)
{
	struct kshape_store *store = buffer->store;

	if (!refcount_dec_and_test(&buffer->refs))
		return;
	vfree(buffer->data);
	kshape_account(store, -whole_pages(buffer->size));
	kshape_free(store, buffer, sizeof(*buffer));
	kshape_store_unpin(store);
}
