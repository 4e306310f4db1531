// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Atomic operations, caches and waiting, each one system call. */
#include <poll.h>
#include <unistd.h>

#include "store.h"

int kshape_add(struct kshape_store *store, struct kshape_place *place, struct kshape_datum key,
	       struct kshape_datum amount, struct kshape_datum *sum)
{
	struct kshape_op op;
	int error;

	prepare_op(&op, KSHAPE_OP_ADD, place->handle, key, amount);
	error = device_call_at(store, place, KSHAPE_IOC_OP, &op);
	if (!error && sum)
		*sum = op.result;
	return error;
}

int kshape_set_if(struct kshape_store *store, struct kshape_place *place, struct kshape_datum key,
		  struct kshape_datum expected, struct kshape_datum value)
{
	return kshape_op_at(store, place,
			    OP(SET_IF, .key = key, .value = value, .result = expected));
}

int kshape_exchange(struct kshape_store *store, struct kshape_place *place, struct kshape_datum key,
		    struct kshape_datum value, struct kshape_datum *old, void *buffer, size_t size)
{
	struct kshape_op *op = OP(EXCHANGE, .key = key, .value = value, .buffer = (uintptr_t)buffer,
				  .buffer_size = kshape_size32(size));
	int error = kshape_op_at(store, place, op);

	*old = op->result;
	return error;
}

int kshape_take_oldest(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_pair *entry, void *buffer, size_t size)
{
	struct kshape_op *op = OP(TAKE_OLDEST, .buffer = (uintptr_t)buffer,
				  .buffer_size = kshape_size32(size));
	int error = kshape_op_at(store, place, op);

	*entry = (struct kshape_pair){ op->value, op->result };
	return error;
}

int kshape_move_to_end(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_datum key)
{
	return kshape_op_at(store, place, OP(MOVE_TO_END, .key = key));
}

int kshape_drain(struct kshape_store *store, struct kshape_place *place, uint32_t *handle,
		 bool *kept)
{
	struct kshape_op *op = OP(DRAIN);
	int error = kshape_op_at(store, place, op);

	if (error)
		return error;
	*handle = (uint32_t)op->result.bits;
	if (kept)
		*kept = op->value.bits;
	return 0;
}

int kshape_delivered(struct kshape_store *store, uint32_t handle)
{
	return kshape_op(store, OP(DELIVERED, .handle = handle));
}

int kshape_cache_new(struct kshape_store *store, uint32_t max_entries, uint64_t ttl_ns,
		     uint32_t *handle)
{
	struct kshape_array_op *call = ARRAY_OP(NEW_CACHE, .start = saturated(ttl_ns),
						.end = max_entries);

	return obtain_by(store, KSHAPE_AT(NULL), KSHAPE_IOC_ARRAY_OP, &call->op, handle);
}

int kshape_arm(struct kshape_store *store)
{
	uint64_t changes;

	return read(store->fd, &changes, sizeof(changes)) < 0 ? -errno : 0;
}

int kshape_wait(struct kshape_store *store, int timeout_ms)
{
	struct pollfd device = { .fd = store->fd, .events = POLLIN };
	int ready = poll(&device, 1, timeout_ms);

	if (ready <= 0)
		return ready ? -errno : -ETIMEDOUT;
	return device.revents & POLLHUP ? -ESTALE : 0;
}
