/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An open store is only a descriptor, so threads have nothing here to fight over. */
#ifndef LIBKSHAPE_STORE_H
#define LIBKSHAPE_STORE_H

#include <errno.h>
#include <sys/ioctl.h>

#include "libkshape.h"

#define OP(operation, ...) (&(struct kshape_op){ .code = KSHAPE_OP_##operation, __VA_ARGS__ })

struct kshape_store {
	int fd;
};

static inline int device_call(int fd, unsigned long command, void *argument)
{
	return ioctl(fd, command, argument) < 0 ? -errno : 0;
}

/* @op starts the structure that @command takes. */
static inline int device_call_at(struct kshape_store *store, struct kshape_place *place,
				 unsigned long command, struct kshape_op *op)
{
	int error;

	op->handle = place->handle;
	if (place->path) {
		/* A path that lost a key would lead somewhere else. */
		if (place->path->error)
			return place->path->error;
		op->path_size = kshape_size32(place->path->size);
		op->path = op->path_size ? (uintptr_t)place->path->data : 0;
	}
	error = device_call(store->fd, command, op);
	if (error && op->result.type == KSHAPE_ABSENT) {
		place->followed = op->result.len;
		place->reached = (uint32_t)op->result.bits;
	}
	return error;
}

int kshape_read_document(int fd, struct kshape_buffer *document, struct kshape_buffer *cycle);
int kshape_trace_cycle(struct kshape_reader reader, struct kshape_buffer *path);

#endif /* LIBKSHAPE_STORE_H */
