/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An open store is only a descriptor, so threads have nothing here to fight over. */
#ifndef LIBKSHAPE_STORE_H
#define LIBKSHAPE_STORE_H

#include <errno.h>
#include <sys/ioctl.h>

#include "libkshape.h"

#define OP(operation, ...) (&(struct kshape_op){ .code = KSHAPE_OP_##operation, __VA_ARGS__ })
#define ARRAY_OP(operation, ...) \
	(&(struct kshape_array_op){ .op.code = KSHAPE_OP_##operation, __VA_ARGS__ })

struct kshape_store {
	int fd;
};

/* The ABI's fields are signed, and what is too large must stay so. */
static inline int64_t saturated(uint64_t number)
{
	return number < INT64_MAX ? (int64_t)number : INT64_MAX;
}

/* Field by field: for an initializer, gcc clears the whole with a slow string instruction. */
static inline void prepare_op(struct kshape_op *op, uint16_t code, uint32_t handle,
			      struct kshape_datum key, struct kshape_datum value)
{
	op->code = code;
	op->flags = 0;
	op->handle = handle;
	op->path = 0;
	op->path_size = 0;
	op->buffer_size = 0;
	op->buffer = 0;
	op->key = key;
	op->value = value;
	op->result = (struct kshape_datum){};
}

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

/* Run an operation whose result is a handle, or the number of a path or a function. */
static inline int obtain_by(struct kshape_store *store, struct kshape_place *place,
			    unsigned long command, struct kshape_op *op, uint32_t *number)
{
	int error = device_call_at(store, place, command, op);

	if (!error && number)
		*number = (uint32_t)op->result.bits;
	return error;
}

static inline int obtain(struct kshape_store *store, struct kshape_place *place,
			 struct kshape_op *op, uint32_t *number)
{
	return obtain_by(store, place, KSHAPE_IOC_OP, op, number);
}

int kshape_read_document(int fd, struct kshape_buffer *document, struct kshape_buffer *cycle);
int kshape_trace_cycle(struct kshape_reader reader, struct kshape_buffer *path);

#endif /* LIBKSHAPE_STORE_H */
