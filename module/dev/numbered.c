// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "dev/op.h"

void kshape_numbered_init(struct kshape_numbered *numbered, void (*put)(void *item))
{
	xa_init_flags(&numbered->items, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	numbered->put = put;
}

/* Deliver a new number for @item.  Takes over @item, even if it fails. */
int kshape_numbered_reply(struct kshape_numbered *numbered, struct kshape_request *request,
			  void *item)
{
	u32 number;
	int err = xa_alloc(&numbered->items, &number, item, XA_LIMIT(1, KSHAPE_HANDLES_MAX),
			   KSHAPE_GFP);

	if (err) {
		numbered->put(item);
		return err == -EBUSY ? -EMFILE : err;
	}
	err = kshape_reply(request, kshape_int(number));
	if (err)
		kshape_numbered_close(numbered, number);
	return err;
}

int kshape_numbered_close(struct kshape_numbered *numbered, u64 number)
{
	void *item = number ? xa_erase(&numbered->items, number) : NULL;

	if (!item)
		return -EBADF;
	numbered->put(item);
	return 0;
}

/* One at a time: xa_destroy() would free a large tree with interrupts off. */
void kshape_numbered_close_all(struct kshape_numbered *numbered)
{
	unsigned long number;
	void *item;

	xa_for_each(&numbered->items, number, item) {
		kshape_numbered_close(numbered, number);
		cond_resched();
	}
	xa_destroy(&numbered->items);
}
