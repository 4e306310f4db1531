// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The atomic operations.  What one takes out is delivered first, so a bad address loses nothing. */
#include "dev/op.h"

static int add_at_path(struct kshape_request *request, struct kshape_value amount,
		       struct kshape_value *sum)
{
	struct kshape_slot slot;
	int err = kshape_request_locate(request);

	slot = kshape_request_slot(request);
	return err ?: kshape_slot_add(&slot, amount, sum);
}

int kshape_op_add(struct kshape_request *request)
{
	struct kshape_value amount = kshape_unchecked(&request->op->value), sum;
	struct rw_semaphore *path_lock = &request->client->store->path_lock;
	bool nested = request->path.at != request->path.end;
	int err = kshape_needs_cell(amount) ? -EBADE : kshape_import_plain(&amount);

	/* Fail now, and not after work that could not be reported. */
	err = err ?: kshape_reply(request, kshape_absent());
	if (err)
		return err;
	/* A drain of any container on the way waits for this. */
	if (nested && down_read_killable(path_lock))
		return -EINTR;
	err = add_at_path(request, amount, &sum);
	if (nested)
		up_read(path_lock);
	return err ?: kshape_reply(request, sum);
}

static int set_if(struct kshape_request *request, struct kshape_value value)
{
	struct kshape_value expected = kshape_unchecked(&request->op->result);
	struct kshape_slot slot = kshape_request_slot(request);
	struct kshape_inbox inbox;
	int err;

	kshape_inbox_init(&inbox, request->client);
	err = kshape_import(&inbox, &expected, false) ?: kshape_slot_set_if(&slot, expected, value);
	kshape_inbox_empty(&inbox);
	return err;
}

int kshape_op_set_if(struct kshape_request *request)
{
	return kshape_request_store(request, set_if);
}

static int exchange(struct kshape_request *request, struct kshape_value value)
{
	struct kshape_outbox outbox = kshape_request_outbox(request);
	struct kshape_slot slot = kshape_request_slot(request);
	struct kshape_value datum;
	int err;

	if (kshape_is_absent(value))
		return -EINVAL;
	do {
		err = kshape_slot_look(&slot);
		if (err)
			return err;
		datum = slot.seen.value;
		rcu_read_lock();
		err = kshape_reply_lent(request, &datum, true);
		if (!err) {
			err = kshape_slot_write(&slot, value);
			if (err)
				kshape_export_undo(&outbox, &datum, 1, 1);
		}
		kshape_slot_release(&slot);
	} while (kshape_retry(&err));
	return err;
}

int kshape_op_exchange(struct kshape_request *request)
{
	return kshape_request_store(request, exchange);
}

/* The operation's value, for one that has two results. */
static struct kshape_datum __user *second_result(const struct kshape_request *request)
{
	BUILD_BUG_ON(offsetofend(struct kshape_op, value) != offsetof(struct kshape_op, result));
	return request->result - 1;
}

static int deliver_and_take(struct kshape_request *request, struct kshape_slot *slot)
{
	struct kshape_value datums[] = { slot->key, slot->seen.value };
	struct kshape_outbox outbox = kshape_request_outbox(request);
	u32 need = kshape_room_for(datums[0]) + kshape_room_for(datums[1]);
	int err;

	if (need > outbox.room)
		return kshape_reply(request, __kshape_sized(KSHAPE_STRING, 0, need)) ?: -ENOBUFS;
	outbox.handles = true;
	rcu_read_lock();
	err = kshape_export(&outbox, datums, ARRAY_SIZE(datums), 1);
	if (err)
		return err;
	err = kshape_put_datum(second_result(request), datums[0]) ?:
	      kshape_reply(request, datums[1]) ?: kshape_slot_take(slot);
	if (err)
		kshape_export_undo(&outbox, datums, ARRAY_SIZE(datums), 1);
	return err;
}

int kshape_op_take_oldest(struct kshape_request *request)
{
	struct kshape_slot slot = kshape_request_slot(request);
	int err;

	do {
		err = kshape_slot_look_oldest(&slot);
		if (err)
			return err;
		err = deliver_and_take(request, &slot);
		kshape_slot_release_oldest(&slot);
	} while (kshape_retry(&err));
	return err;
}

int kshape_op_move_to_end(struct kshape_request *request)
{
	return kshape_move_to_end(request->target, request->key);
}

static int reply_drained(struct kshape_request *request, struct kshape_value datum,
			 bool from_before)
{
	return kshape_put_datum(second_result(request), kshape_bool(from_before)) ?:
	       kshape_reply(request, datum);
}

int kshape_op_drain(struct kshape_request *request)
{
	struct kshape_value datum;
	bool from_before;
	int err;

	/* Fail now, and not after work that could not be reported. */
	err = reply_drained(request, kshape_absent(), false) ?:
	      kshape_handle_drain(request->client, request->target, &datum, &from_before);
	if (err)
		return err;
	err = reply_drained(request, datum, from_before);
	if (err)
		kshape_handle_close(request->client, datum.bits);
	return err;
}

int kshape_op_delivered(struct kshape_request *request)
{
	return kshape_handle_delivered(request->client, request->op->handle);
}

int kshape_op_new_cache(struct kshape_request *request)
{
	const struct kshape_array_op *range = kshape_request_range(request);
	struct kshape_limits limits = { .max_entries = range->end, .ttl_ns = range->start };

	if (limits.max_entries != range->end)
		return -EINVAL;
	return kshape_reply_new(request, kshape_cache_new(request->client->store, &limits));
}
