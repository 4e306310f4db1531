// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading and changing a store.  Each operation is one ioctl, built on the stack. */
#include <unistd.h>

#include "store.h"

static inline int run(struct kshape_store *store, struct kshape_op *op)
{
	return device_call(store->fd, KSHAPE_IOC_OP, op);
}

int kshape_op(struct kshape_store *store, struct kshape_op *op)
{
	return run(store, op);
}

static inline int change(struct kshape_store *store, uint16_t code, uint32_t handle,
			 struct kshape_datum key, struct kshape_datum value)
{
	struct kshape_op op;

	prepare_op(&op, code, handle, key, value);
	return run(store, &op);
}

int kshape_get(struct kshape_store *store, uint32_t handle, struct kshape_datum key,
	       struct kshape_datum *value, void *buffer, size_t size)
{
	struct kshape_op op;
	int error;

	prepare_op(&op, KSHAPE_OP_GET, handle, key, kshape_absent());
	op.buffer = (uintptr_t)buffer;
	op.buffer_size = kshape_size32(size);
	error = run(store, &op);
	*value = op.result;
	return error;
}

int kshape_set(struct kshape_store *store, uint32_t handle, struct kshape_datum key,
	       struct kshape_datum value)
{
	return change(store, KSHAPE_OP_SET, handle, key, value);
}

int kshape_delete(struct kshape_store *store, uint32_t handle, struct kshape_datum key)
{
	return change(store, KSHAPE_OP_DELETE, handle, key, kshape_absent());
}

int kshape_push(struct kshape_store *store, uint32_t handle, struct kshape_datum value)
{
	return change(store, KSHAPE_OP_PUSH, handle, kshape_absent(), value);
}

int kshape_clear(struct kshape_store *store, uint32_t handle)
{
	return change(store, KSHAPE_OP_CLEAR, handle, kshape_absent(), kshape_absent());
}

int kshape_close_handle(struct kshape_store *store, uint32_t handle)
{
	return change(store, KSHAPE_OP_CLOSE, handle, kshape_absent(), kshape_absent());
}

int kshape_new(struct kshape_store *store, uint32_t type, uint32_t *handle)
{
	return obtain(store, KSHAPE_AT(NULL), OP(NEW, .value.type = type), handle);
}

int kshape_op_at(struct kshape_store *store, struct kshape_place *place, struct kshape_op *op)
{
	return device_call_at(store, place, KSHAPE_IOC_OP, op);
}

int kshape_open_handle(struct kshape_store *store, uint32_t from,
		       const struct kshape_buffer *path, uint32_t *handle)
{
	struct kshape_op op = { .code = KSHAPE_OP_GET, .flags = KSHAPE_F_HANDLES };
	struct kshape_place place = { .handle = from, .path = path };
	int error = kshape_op_at(store, &place, &op);

	/* Only a long string needs a buffer. */
	if (error == -ENOBUFS || (!error && !kshape_is_container(op.result.type)))
		return -ENOTDIR;
	if (!error)
		*handle = (uint32_t)op.result.bits;
	return error;
}

int kshape_get_at(struct kshape_store *store, struct kshape_place *place,
		  struct kshape_datum *value, void *buffer, size_t size)
{
	struct kshape_op op = {
		.code = KSHAPE_OP_GET,
		.buffer = (uintptr_t)buffer,
		.buffer_size = kshape_size32(size),
	};
	int error = kshape_op_at(store, place, &op);

	*value = op.result;
	return error;
}

int kshape_set_at(struct kshape_store *store, struct kshape_place *place,
		  struct kshape_datum value)
{
	return kshape_op_at(store, place, OP(SET, .value = value));
}

int kshape_delete_at(struct kshape_store *store, struct kshape_place *place)
{
	return kshape_op_at(store, place, OP(DELETE));
}

int kshape_push_at(struct kshape_store *store, struct kshape_place *place,
		   struct kshape_datum value)
{
	return kshape_op_at(store, place, OP(PUSH, .value = value));
}

int kshape_clear_at(struct kshape_store *store, struct kshape_place *place)
{
	return kshape_op_at(store, place, OP(CLEAR));
}

static int open_document(struct kshape_store *store, struct kshape_place *place,
			 struct kshape_op *op)
{
	return kshape_op_at(store, place, op) ?: (int)op->result.bits;
}

/* Takes over @fd, which may be an error. */
int kshape_read_document(int fd, struct kshape_buffer *document, struct kshape_buffer *cycle)
{
	size_t start = document->size;
	int error;

	if (fd < 0)
		return fd;
	error = kshape_buffer_read(document, fd, SIZE_MAX);
	close(fd);
	if (error == -ELOOP) {
		struct kshape_reader reader = kshape_reader(document);

		reader.next += start;
		error = kshape_trace_cycle(reader, cycle);
	}
	if (error)
		document->size = start;
	return error;
}

int kshape_dump_fd(struct kshape_store *store, struct kshape_place *place)
{
	return open_document(store, place, OP(DUMP));
}

int kshape_dump(struct kshape_store *store, struct kshape_place *place,
		struct kshape_buffer *document)
{
	return kshape_read_document(kshape_dump_fd(store, place), document, place->cycle);
}

int kshape_inspect(struct kshape_store *store, struct kshape_place *place,
		   struct kshape_buffer *document)
{
	return kshape_read_document(open_document(store, place, OP(INSPECT)), document, NULL);
}

int kshape_inspect_detail(struct kshape_store *store, struct kshape_place *place,
			  struct kshape_buffer *document)
{
	int fd = open_document(store, place, OP(INSPECT, .flags = KSHAPE_F_DETAIL));

	return kshape_read_document(fd, document, NULL);
}

int kshape_batch(struct kshape_store *store, struct kshape_op *ops, uint32_t count,
		 uint32_t *done)
{
	struct kshape_batch batch = {
		.ops = (uintptr_t)ops,
		.op_size = sizeof(*ops),
		.count = count,
	};
	int error = device_call(store->fd, KSHAPE_IOC_BATCH, &batch);

	if (done)
		*done = batch.done;
	return error;
}

int kshape_get_many(struct kshape_store *store, struct kshape_many *many)
{
	return device_call(store->fd, KSHAPE_IOC_GET_MANY, many);
}

int kshape_set_many(struct kshape_store *store, struct kshape_many *many)
{
	return device_call(store->fd, KSHAPE_IOC_SET_MANY, many);
}

int kshape_add_many(struct kshape_store *store, struct kshape_many *many)
{
	return device_call(store->fd, KSHAPE_IOC_ADD_MANY, many);
}

int kshape_read(struct kshape_store *store, struct kshape_many *many)
{
	return device_call(store->fd, KSHAPE_IOC_READ, many);
}
