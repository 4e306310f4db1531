// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations on objects, weak collections and prepared paths, each one ioctl. */
#include "store.h"

#define PREPARED_OP(operation, number, ...) \
	OP(operation, .flags = KSHAPE_F_PREPARED, .path = (number), __VA_ARGS__)

int kshape_new_from(struct kshape_store *store, const struct kshape_buffer *document,
		    uint32_t *handle)
{
	return document->error ?:
	       obtain(store, KSHAPE_AT(NULL), OP(NEW, .value = kshape_document(document)), handle);
}

int kshape_define(struct kshape_store *store, struct kshape_place *place, struct kshape_datum name,
		  struct kshape_datum value, uint32_t attributes)
{
	/* Without a name, the device would take the path's last key for one. */
	if (name.type == KSHAPE_ABSENT || attributes > UINT8_MAX)
		return -EINVAL;
	return kshape_op_at(store, place, OP(DEFINE, .flags = KSHAPE_F_ATTRIBUTES(attributes),
					     .key = name, .value = value));
}

int kshape_attributes(struct kshape_store *store, struct kshape_place *place,
		      struct kshape_datum name)
{
	struct kshape_op *op = OP(ATTRIBUTES, .key = name);

	if (name.type == KSHAPE_ABSENT)
		return -EINVAL;
	return kshape_op_at(store, place, op) ?: (int)op->result.bits;
}

int kshape_keys(struct kshape_store *store, struct kshape_place *place, uint32_t *handle)
{
	return obtain(store, place, OP(KEYS), handle);
}

int kshape_prototype(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_datum *prototype)
{
	struct kshape_op *op = OP(PROTOTYPE);
	int error = kshape_op_at(store, place, op);

	*prototype = error ? kshape_absent() : op->result;
	return error;
}

int kshape_set_prototype(struct kshape_store *store, struct kshape_place *place,
			 struct kshape_datum prototype)
{
	return kshape_op_at(store, place, OP(SET_PROTOTYPE, .value = prototype));
}

int kshape_weak_new(struct kshape_store *store, uint32_t type, uint32_t *handle)
{
	if (type != KSHAPE_WEAKMAP && type != KSHAPE_WEAKSET)
		return -EINVAL;
	return kshape_new(store, type, handle);
}

int kshape_prepare(struct kshape_store *store, const struct kshape_buffer *path,
		   uint32_t *prepared)
{
	return obtain(store, KSHAPE_AT(path), OP(PREPARE), prepared);
}

int kshape_get_prepared(struct kshape_store *store, uint32_t handle, uint32_t prepared,
			struct kshape_datum *value, void *buffer, size_t size)
{
	struct kshape_op *op = PREPARED_OP(GET, prepared, .handle = handle,
					   .buffer = (uintptr_t)buffer,
					   .buffer_size = kshape_size32(size));
	int error = kshape_op(store, op);

	*value = op->result;
	return error;
}

int kshape_set_prepared(struct kshape_store *store, uint32_t handle, uint32_t prepared,
			struct kshape_datum value)
{
	return kshape_op(store, PREPARED_OP(SET, prepared, .handle = handle, .value = value));
}

int kshape_release(struct kshape_store *store, uint32_t prepared)
{
	return kshape_op(store, PREPARED_OP(CLOSE, prepared));
}
