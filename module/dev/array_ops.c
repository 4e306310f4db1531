// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations that only arrays have. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "dev/op.h"

int kshape_op_new_array(struct kshape_request *request)
{
	const struct kshape_array_op *range = kshape_request_range(request);
	struct kshape_store *store = request->client->store;

	return kshape_reply_new(request, range->kind ?
				kshape_typed_array_new(store, range->kind, range->end) :
				kshape_array_new(store, range->end));
}

int kshape_op_array_from(struct kshape_request *request)
{
	return kshape_reply_new(request, kshape_array_from(request->target));
}

int kshape_op_kind(struct kshape_request *request)
{
	struct kshape_array_info info;

	return kshape_array_info(request->target, &info) ?:
	       kshape_reply(request, kshape_int(info.kind));
}

int kshape_op_set_length(struct kshape_request *request)
{
	return kshape_array_set_length(request->target, kshape_request_range(request)->end);
}

int kshape_op_slice(struct kshape_request *request)
{
	const struct kshape_array_op *range = kshape_request_range(request);

	return kshape_reply_new(request,
				kshape_array_slice(request->target, range->start, range->end));
}

/* Deliver first, and remove the element only if it is still there, so none is ever lost. */
int kshape_op_take(struct kshape_request *request)
{
	struct kshape_array *array = kshape_as_array(request->target);
	struct kshape_outbox outbox = kshape_request_outbox(request);
	bool first = request->op->code == KSHAPE_OP_SHIFT;
	int err;

	if (!kshape_is_array(request->target))
		return -EOPNOTSUPP;
	do {
		struct kshape_value seen, datum;

		rcu_read_lock();
		seen = kshape_array_peek(array, first);
		datum = seen;
		kshape_word_hold(kshape_lender(seen));
		err = kshape_reply_lent(request, &datum, true);
		if (!err) {
			err = kshape_array_take_if(array, first, seen);
			if (err)
				kshape_export_undo(&outbox, &datum, 1, 1);
		}
		kshape_drop(request->client->store, kshape_lender(seen));
	} while (kshape_retry(&err));
	return err;
}

int kshape_op_search(struct kshape_request *request)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);
	bool includes = request->op->code == KSHAPE_OP_INCLUDES;
	s64 start = kshape_request_range(request)->start, found;
	struct kshape_inbox inbox;

	kshape_inbox_init(&inbox, request->client);
	found = kshape_import(&inbox, &value, false);
	if (!found)
		found = includes ? kshape_array_includes(request->target, value, start) :
				   kshape_array_index_of(request->target, value, start);
	kshape_inbox_empty(&inbox);
	if (found < 0 && found != -ENOENT)
		return found;
	return kshape_reply(request, includes ? kshape_bool(found) : kshape_int(max(found, -1LL)));
}

/* Fill and concat. */
int kshape_op_with_value(struct kshape_request *request)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);
	const struct kshape_array_op *range = kshape_request_range(request);
	int err = kshape_request_value(request, &value, request->path.followed + 1);

	if (err)
		return err;
	if (request->op->code == KSHAPE_OP_FILL)
		err = kshape_array_fill(request->target, value, range->start, range->end);
	else if (value.type != KSHAPE_ARRAY)
		err = -EDOM;
	else
		err = kshape_reply_new(request,
				       kshape_array_concat(request->target, value.container));
	kshape_drop(request->client->store, kshape_lender(value));
	return err;
}

/* The handle for what is removed is made sure of first, because a splice cannot be undone. */
static int splice_with_result(struct kshape_request *request, const struct kshape_value *values)
{
	const struct kshape_array_op *range = kshape_request_range(request);
	struct kshape_container *removed = NULL;
	u32 handle;
	int err = kshape_handle_open(request->client, NULL, &handle);

	if (err)
		return err;
	err = kshape_reply(request, __kshape_value(KSHAPE_ARRAY, handle)) ?:
	      kshape_array_splice(request->target, range->start, range->end, values, range->count,
				  &removed);
	kshape_handle_fill(request->client, handle, removed);
	return err;
}

static int write_values(struct kshape_request *request, const struct kshape_value *values)
{
	const struct kshape_array_op *range = kshape_request_range(request);

	if (request->op->code == KSHAPE_OP_SET_RANGE)
		return range->start < 0 ? -EDOM :
		       kshape_array_set_range(request->target, range->start, values, range->count);
	if (range->end < 0)
		return -EINVAL;
	if (request->op->flags & KSHAPE_F_HANDLES)
		return splice_with_result(request, values);
	return kshape_array_splice(request->target, range->start, range->end, values, range->count,
				   NULL);
}

/* Splice and set a range. */
int kshape_op_write_values(struct kshape_request *request)
{
	const struct kshape_array_op *range = kshape_request_range(request);
	struct kshape_value *values;
	u32 ready = 0;
	int err = 0;

	if (range->count > KSHAPE_VALUES_MAX)
		return -E2BIG;
	values = kvmalloc_array(range->count, sizeof(*values), KSHAPE_GFP);
	if (!values)
		return -ENOMEM;
	if (copy_from_user(values, u64_to_user_ptr(range->values), range->count * sizeof(*values)))
		err = -EFAULT;
	while (!err && ready < range->count) {
		struct kshape_value *value = &values[ready];

		if (likely(!kshape_needs_cell(*value)))
			err = kshape_import_plain(value);
		else
			err = kshape_yield() ?:
			      kshape_request_value(request, value, request->path.followed + 1);
		ready += !err;
	}
	err = err ?: write_values(request, values);
	while (ready--) {
		kshape_pace(ready);
		kshape_drop(request->client->store, kshape_lender(values[ready]));
	}
	kvfree(values);
	return err;
}

/* Return: How many were delivered, which is 0 at the end of the array, or an error. */
static int get_group(struct kshape_request *request, struct kshape_outbox *outbox, u32 done)
{
	const struct kshape_array_op *range = kshape_request_range(request);
	struct kshape_datum __user *to = u64_to_user_ptr(range->values);
	struct kshape_value values[KSHAPE_EXPORT_MAX];
	u64 need = 0;
	int count, fitting, err;

	rcu_read_lock();
	count = kshape_array_get_range(request->target, range->start + done, values,
				       min(range->count - done, KSHAPE_EXPORT_MAX));
	for (fitting = 0; fitting < count; fitting++) {
		need += kshape_room_for(values[fitting]);
		if (need > outbox->room)
			break;
	}
	if (!fitting) {
		rcu_read_unlock();
		if (count <= 0 || done)
			return min(count, 0);
		values[0].bits = 0;
		return kshape_reply(request, values[0]) ?: -ENOBUFS;
	}
	err = kshape_export(outbox, values, fitting, 1);
	if (!err && copy_to_user(to + done, values, fitting * sizeof(*to))) {
		kshape_export_undo(outbox, values, fitting, 1);
		err = -EFAULT;
	}
	return err ?: fitting;
}

/* As with read(), an error after some progress is left for the next call to meet. */
int kshape_op_get_range(struct kshape_request *request)
{
	struct kshape_outbox outbox = kshape_request_outbox(request);
	u32 done = 0;
	int ret;

	if (kshape_request_range(request)->start < 0)
		return -EDOM;
	ret = kshape_reply(request, kshape_int(0));
	while (ret >= 0) {
		ret = kshape_yield() ?: get_group(request, &outbox, done);
		if (ret <= 0)
			break;
		done += ret;
	}
	return done ? kshape_reply(request, kshape_int(done)) : ret;
}
