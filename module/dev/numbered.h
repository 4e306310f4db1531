/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Things that a descriptor has made, and holds by number. */
#ifndef KSHAPE_DEV_NUMBERED_H
#define KSHAPE_DEV_NUMBERED_H

#include <linux/xarray.h>

struct kshape_request;

struct kshape_numbered {
	struct xarray items;
	void (*put)(void *item);
};

void kshape_numbered_init(struct kshape_numbered *numbered, void (*put)(void *item));
int kshape_numbered_reply(struct kshape_numbered *numbered, struct kshape_request *request,
			  void *item);
int kshape_numbered_close(struct kshape_numbered *numbered, u64 number);
void kshape_numbered_close_all(struct kshape_numbered *numbered);

#endif
