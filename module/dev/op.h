/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One operation under way, and what the files that implement operations share. */
#ifndef KSHAPE_DEV_OP_H
#define KSHAPE_DEV_OP_H

#include "api/slot.h"
#include "dev/datum.h"
#include "dev/path.h"

struct kshape_request {
	struct kshape_client *client;
	const struct kshape_op *op;
	struct kshape_datum __user *result;
	struct kshape_path path;
	struct kshape_container *target;	/* held, for an operation that wants one */
	struct kshape_value key;		/* in the target, likewise */
	struct kshape_limits limits;		/* for a document that is a Map */
};

struct kshape_prepared {
	struct rcu_head rcu;
	refcount_t refs;
	u32 steps;
	const u8 *at;
	const u8 *end;
	struct kshape_site *sites[];
};

typedef int kshape_op_fn(struct kshape_request *request);
typedef int kshape_store_fn(struct kshape_request *request, struct kshape_value value);

/* op.c */
int kshape_request_locate(struct kshape_request *request);
int kshape_request_store(struct kshape_request *request, kshape_store_fn *store);

/* atomic_ops.c */
kshape_op_fn kshape_op_add, kshape_op_set_if, kshape_op_exchange, kshape_op_take_oldest;
kshape_op_fn kshape_op_move_to_end, kshape_op_drain, kshape_op_delivered, kshape_op_new_cache;

/* save.c and restore.c */
kshape_op_fn kshape_op_save, kshape_op_restore;

/* reply.c */
int kshape_reply_lent(struct kshape_request *request, struct kshape_value *value, bool handles)
	__releases(RCU);
int kshape_reply_new(struct kshape_request *request, struct kshape_container *container);
int kshape_reply_file(struct kshape_request *request, struct file *file);
int kshape_request_value(struct kshape_request *request, struct kshape_value *value, u32 depth);

/* array_ops.c */
kshape_op_fn kshape_op_new_array, kshape_op_array_from, kshape_op_kind, kshape_op_set_length;
kshape_op_fn kshape_op_take, kshape_op_write_values, kshape_op_slice, kshape_op_with_value;
kshape_op_fn kshape_op_search, kshape_op_get_range;

/* object_ops.c */
kshape_op_fn kshape_op_define, kshape_op_attributes, kshape_op_keys, kshape_op_prototype;
kshape_op_fn kshape_op_set_prototype;

/* prepared.c */
kshape_op_fn kshape_op_prepare;
struct kshape_prepared *kshape_prepared_hold(struct kshape_client *client, u64 number);
void kshape_prepared_put(void *path);

/* query_ops.c */
kshape_op_fn kshape_op_function, kshape_op_on_function, kshape_op_query;

/* mapping.c */
kshape_op_fn kshape_op_mmap;

static inline struct kshape_slot kshape_request_slot(const struct kshape_request *request)
{
	return (struct kshape_slot){ request->client->store, request->target, request->key };
}

/* For an operation that uses the fields of the longer form. */
static inline const struct kshape_array_op *kshape_request_range(struct kshape_request *request)
{
	return container_of(request->op, struct kshape_array_op, op);
}

static inline struct kshape_outbox kshape_request_outbox(struct kshape_request *request)
{
	return (struct kshape_outbox){
		.client = request->client,
		.buffer = request->op->buffer,
		.room = request->op->buffer_size,
		.handles = request->op->flags & KSHAPE_F_HANDLES,
	};
}

static __always_inline int kshape_put_datum(struct kshape_datum __user *to,
					    struct kshape_value datum)
{
	u64 __user *result = (u64 __user *)to;

	/* Two stores, which are cheaper than a call to copy them. */
	if (!user_write_access_begin(result, sizeof(*to)))
		return -EFAULT;
	unsafe_put_user(datum.bits, &result[0], fault);
	unsafe_put_user(datum.both, &result[1], fault);
	user_write_access_end();
	return 0;
fault:
	user_write_access_end();
	return -EFAULT;
}

static __always_inline int kshape_reply(struct kshape_request *request, struct kshape_value datum)
{
	return kshape_put_datum(request->result, datum);
}

#endif
