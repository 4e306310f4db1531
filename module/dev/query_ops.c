// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations on functions, and the queries that run them. */
#include "dev/op.h"
#include "dev/stream.h"
#include "exec/scan.h"

/* Return: The descriptor's function with this number, held; NULL for 0; or an error pointer. */
static struct kshape_function *hold_function(struct kshape_client *client, u32 number)
{
	struct kshape_function *function;

	xa_lock(&client->functions.items);
	function = kshape_function_hold(xa_load(&client->functions.items, number));
	xa_unlock(&client->functions.items);
	return function || !number ? function : ERR_PTR(-EBADF);
}

int kshape_op_function(struct kshape_request *request)
{
	const struct kshape_datum *program = &request->op->value;
	struct kshape_client *client = request->client;
	struct kshape_function *function;
	struct kshape_inbox inbox;
	const void *bytes;

	if (program->type != KSHAPE_DOCUMENT)
		return -EINVAL;
	if (program->len > KSHAPE_PROGRAM_MAX)
		return -EBADMSG;
	kshape_inbox_init(&inbox, client);
	bytes = kshape_inbox_copy(&inbox, program->bits, program->len);
	function = IS_ERR(bytes) ? ERR_CAST(bytes) :
				   kshape_function_create(client->store, bytes, program->len);
	kshape_inbox_empty(&inbox);
	return PTR_ERR_OR_ZERO(function) ?:
	       kshape_numbered_reply(&client->functions, request, function);
}

/* Forget, explain and optimise. */
int kshape_op_on_function(struct kshape_request *request)
{
	struct kshape_function *function;
	int err = 0;

	if (request->op->code == KSHAPE_OP_FORGET)
		return kshape_numbered_close(&request->client->functions, request->op->handle);
	function = hold_function(request->client, request->op->handle);
	if (IS_ERR_OR_NULL(function))
		return -EBADF;
	if (request->op->code == KSHAPE_OP_EXPLAIN)
		err = kshape_reply_file(request, kshape_stream_file(kshape_explain(function)));
	else
		kshape_function_optimise(function);
	kshape_function_put(function);
	return err;
}

static int call(struct kshape_request *request, struct kshape_query *query,
		struct kshape_value *result)
{
	struct kshape_value value = kshape_unchecked(&request->op->value), key = request->path.last;
	int err;

	if (request->op->path_size || request->op->handle)
		return -EINVAL;
	err = kshape_request_value(request, &value, 0);
	if (err)
		return err;
	err = kshape_query_call(query, kshape_is_absent(value) ? kshape_undefined() : value,
				kshape_is_absent(key) ? kshape_undefined() : key, result);
	kshape_drop(request->client->store, kshape_lender(value));
	return err;
}

static int run_query(struct kshape_request *request, struct kshape_query *query)
{
	struct kshape_store *store = request->client->store;
	struct kshape_container *source = request->target;
	struct kshape_value result;
	u64 lender;
	s64 ret;

	switch (request->op->code) {
	case KSHAPE_OP_STREAM:
		return kshape_reply_file(request, kshape_stream_file(kshape_dump_scan(store,
					 kshape_scan_create(store, source, query))));
	case KSHAPE_OP_COLLECT:
		return kshape_reply_new(request, kshape_query_collect(source, query));
	case KSHAPE_OP_COUNT:
		ret = kshape_query_count(source, query);
		return ret < 0 ? ret : kshape_reply(request, kshape_int(ret));
	case KSHAPE_OP_CALL:
		ret = call(request, query, &result);
		break;
	case KSHAPE_OP_FIND:
		ret = kshape_query_find(source, query, &result);
		break;
	case KSHAPE_OP_MIN:
		ret = kshape_query_min(source, query, &result);
		break;
	default:
		ret = kshape_query_max(source, query, &result);
	}
	if (ret)
		return ret;
	lender = kshape_lender(result);
	rcu_read_lock();
	ret = kshape_reply_lent(request, &result, true);
	kshape_drop(store, lender);
	return ret;
}

static bool has_literal(const struct kshape_function *function)
{
	u32 at;

	for (at = 0; function && at < function->length; at++)
		if (function->code[at].code == KSHAPE_BC_CLOSE)
			return true;
	return false;
}

int kshape_op_query(struct kshape_request *request)
{
	const struct kshape_query_op *op = container_of(request->op, struct kshape_query_op, op);
	struct kshape_function *where = hold_function(request->client, op->where);
	struct kshape_function *select = hold_function(request->client, op->select);
	struct kshape_query query = { where, select, op->limit };
	int err = op->reserved ? -EINVAL : PTR_ERR_OR_ZERO(where) ?: PTR_ERR_OR_ZERO(select);

	/* A literal that is found becomes a container, which a reader may not make. */
	if (!err && op->op.code == KSHAPE_OP_FIND && !request->client->writable &&
	    has_literal(select))
		err = -EROFS;
	err = err ?: run_query(request, &query);
	if (query.fault.reason && op->fault &&
	    copy_to_user(u64_to_user_ptr(op->fault), &query.fault, sizeof(query.fault)))
		err = -EFAULT;
	if (!IS_ERR(where))
		kshape_function_put(where);
	if (!IS_ERR(select))
		kshape_function_put(select);
	return err;
}
