// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Operations, one at a time or in batches. */
#include <linux/indirect_call_wrapper.h>
#include <linux/kshape_query.h>
#include <linux/nospec.h>

#include "api/slot.h"
#include "dev/direct.h"
#include "dev/stream.h"

/* Under rcu_read_lock(). */
static __always_inline int follow(struct kshape_request *request, struct kshape_value *final)
{
	return kshape_handle_value(request->client, request->op->handle, &request->path.here) ?:
	       kshape_path_follow(&request->path, final);
}

static int op_get(struct kshape_request *request)
{
	int err;

	rcu_read_lock();
	err = follow(request, NULL);
	if (unlikely(!err && kshape_needs_cell(request->path.here)))
		return kshape_reply_lent(request, &request->path.here, false);
	rcu_read_unlock();
	return err ?: kshape_reply(request, request->path.here);
}

/* Hold the container that the path leads to or, given @key, the one that its last key is for. */
static __always_inline int hold_target(struct kshape_request *request, struct kshape_value *key)
{
	int err;

	rcu_read_lock();
	err = follow(request, key);
	if (!err && !kshape_is_container_type(request->path.here.type))
		err = -EOPNOTSUPP;
	if (!err)
		request->target = kshape_hold(request->path.here.container);
	rcu_read_unlock();
	return err;
}

/* The same for an operation that, with no key, is on the root, and then has no target. */
static __always_inline int locate(struct kshape_request *request)
{
	if (likely(kshape_path_has_key(&request->path)))
		return hold_target(request, &request->key);
	return request->op->handle ? -EINVAL : 0;
}

int kshape_request_locate(struct kshape_request *request)
{
	return locate(request);
}

/* With no target it is the root, and with no key a push. */
static __always_inline int set_value(struct kshape_request *request, struct kshape_value value)
{
	if (!request->target)
		return kshape_set_root(request->client->store, value);
	if (kshape_is_absent(request->key))
		return kshape_push(request->target, value);
	if (kshape_path_site(&request->path))
		return kshape_site_set(kshape_path_site(&request->path), request->target, value);
	return kshape_set(request->target, request->key, value);
}

/* A document cannot say that a Map is a cache, so one that replaces a cache gets its limits. */
static void inherit_limits(struct kshape_request *request)
{
	struct kshape_slot slot = kshape_request_slot(request);

	rcu_read_lock();
	if (!kshape_slot_peek(&slot))
		request->limits = kshape_limits_of(slot.seen.value);
	rcu_read_unlock();
}

static noinline int store_cell(struct kshape_request *request, struct kshape_value value,
			       kshape_store_fn *store)
{
	bool is_member = request->target && kshape_is_map_or_set(request->target) &&
			 kshape_is_absent(request->key);
	bool is_new = value.type == KSHAPE_DOCUMENT;
	u64 lender;
	int err;

	if (is_new)
		inherit_limits(request);
	err = kshape_request_value(request, &value, request->path.followed + !!request->target);
	if (err)
		return err;
	lender = kshape_lender(value);
	if (is_new)
		value = kshape_unshared(value);
	err = store(request, is_member ? value : kshape_share_box(value));
	kshape_drop(request->client->store, lender);
	return err;
}

static __always_inline int write_target(struct kshape_request *request, kshape_store_fn *store)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);

	if (unlikely(kshape_needs_cell(value)))
		return store_cell(request, value, store);
	return kshape_import_plain(&value) ?: store(request, value);
}

/* Locate the target, import the operation's value, and give that to @store. */
int kshape_request_store(struct kshape_request *request, kshape_store_fn *store)
{
	return locate(request) ?: write_target(request, store);
}

static int op_set(struct kshape_request *request)
{
	return locate(request) ?: write_target(request, set_value);
}

static int op_push(struct kshape_request *request)
{
	return write_target(request, set_value);
}

static int op_delete(struct kshape_request *request)
{
	return kshape_delete(request->target, request->key);
}

static int op_clear(struct kshape_request *request)
{
	return kshape_clear(request->target);
}

static int op_restrict(struct kshape_request *request)
{
	const struct kshape_datum *level = &request->op->value;
	int ret;

	if (level->type != KSHAPE_INT || level->len || level->bits > KSHAPE_FROZEN)
		return -EINVAL;
	if (level->bits && !request->client->writable)
		return -EROFS;
	/* Fail now, and not after work that could not be reported. */
	ret = kshape_reply(request, kshape_absent()) ?:
	      kshape_restrict(request->target, level->bits);
	return ret < 0 ? ret : kshape_reply(request, kshape_int(ret));
}

static int op_new(struct kshape_request *request)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);
	struct kshape_store *store = request->client->store;
	int err;

	if (value.type != KSHAPE_DOCUMENT)
		return kshape_reply_new(request, kshape_new(store, value.type));
	err = kshape_request_value(request, &value, 0);
	if (err || kshape_to_container(value))
		return err ?: kshape_reply_new(request, value.container);
	kshape_drop(store, kshape_lender(value));
	return -EINVAL;
}

static int op_close(struct kshape_request *request)
{
	if (request->op->flags & KSHAPE_F_PREPARED)
		return kshape_numbered_close(&request->client->prepared, request->op->path);
	return kshape_handle_close(request->client, request->op->handle);
}

static int op_stream(struct kshape_request *request)
{
	struct kshape_client *client = request->client;
	struct kshape_stream *stream;
	u64 pin = KSHAPE_HOLE;
	int err;

	rcu_read_lock();
	err = follow(request, NULL);
	if (!err)
		pin = kshape_word_hold(kshape_lender(request->path.here));
	rcu_read_unlock();
	if (err)
		return err;
	if (request->op->code == KSHAPE_OP_DUMP)
		stream = kshape_dump(client->store, request->path.here);
	else
		stream = kshape_inspect(client->store, request->path.here, client->writable,
					request->op->flags & KSHAPE_F_DETAIL);
	kshape_drop(client->store, pin);
	return kshape_reply_file(request, kshape_stream_file(stream));
}

/* The low bits of an operation's traits are the flags that it takes. */
#define HANDLES		KSHAPE_F_HANDLES
#define ATTRIBUTES	KSHAPE_F_ATTRIBUTES(KSHAPE_ATTRIBUTES)
#define WRITES		BIT(16)	/* it changes the store, or takes its memory */
#define RANGE		BIT(17)	/* it uses the fields of a longer form */
#define HAS_PATH	BIT(18)
#define HOLDS		BIT(19)
#define HOLDS_KEYED	BIT(20)
#define PATH		(HAS_PATH | KSHAPE_F_PREPARED)
#define TARGET		(PATH | HOLDS)		/* the container at the end of the path is held */
#define KEYED		(TARGET | HOLDS_KEYED)	/* or the one that its last key is for */

static const struct operation {
	kshape_op_fn *run;
	unsigned int traits;
} operations[] = {
	[KSHAPE_OP_GET]		= { op_get,			PATH | HANDLES },
	[KSHAPE_OP_SET]		= { op_set,			PATH | WRITES },
	[KSHAPE_OP_DELETE]	= { op_delete,			KEYED | WRITES },
	[KSHAPE_OP_PUSH]	= { op_push,			TARGET | WRITES },
	[KSHAPE_OP_CLEAR]	= { op_clear,			TARGET | WRITES },
	[KSHAPE_OP_NEW]		= { op_new,			WRITES },
	[KSHAPE_OP_CLOSE]	= { op_close,			KSHAPE_F_PREPARED },
	[KSHAPE_OP_DUMP]	= { op_stream,			PATH },
	[KSHAPE_OP_INSPECT]	= { op_stream,			PATH | KSHAPE_F_DETAIL },
	[KSHAPE_OP_RESTRICT]	= { op_restrict,		TARGET },
	[KSHAPE_OP_DEFINE]	= { kshape_op_define,		KEYED | WRITES | ATTRIBUTES },
	[KSHAPE_OP_ATTRIBUTES]	= { kshape_op_attributes,	KEYED },
	[KSHAPE_OP_KEYS]	= { kshape_op_keys,		TARGET | WRITES },
	[KSHAPE_OP_PROTOTYPE]	= { kshape_op_prototype,	TARGET },
	[KSHAPE_OP_SET_PROTOTYPE] = { kshape_op_set_prototype,	TARGET | WRITES },
	[KSHAPE_OP_PREPARE]	= { kshape_op_prepare,		HAS_PATH },
	[KSHAPE_OP_NEW_ARRAY]	= { kshape_op_new_array,	WRITES | RANGE },
	[KSHAPE_OP_ARRAY_FROM]	= { kshape_op_array_from,	TARGET | WRITES },
	[KSHAPE_OP_KIND]	= { kshape_op_kind,		TARGET },
	[KSHAPE_OP_SET_LENGTH]	= { kshape_op_set_length,	TARGET | WRITES | RANGE },
	[KSHAPE_OP_POP]		= { kshape_op_take,		TARGET | WRITES },
	[KSHAPE_OP_SHIFT]	= { kshape_op_take,		TARGET | WRITES },
	[KSHAPE_OP_SPLICE]	= { kshape_op_write_values,	TARGET | WRITES | RANGE | HANDLES },
	[KSHAPE_OP_SLICE]	= { kshape_op_slice,		TARGET | WRITES | RANGE },
	[KSHAPE_OP_CONCAT]	= { kshape_op_with_value,	TARGET | WRITES },
	[KSHAPE_OP_FILL]	= { kshape_op_with_value,	TARGET | WRITES | RANGE },
	[KSHAPE_OP_INDEX_OF]	= { kshape_op_search,		TARGET | RANGE },
	[KSHAPE_OP_INCLUDES]	= { kshape_op_search,		TARGET | RANGE },
	[KSHAPE_OP_GET_RANGE]	= { kshape_op_get_range,	TARGET | RANGE | HANDLES },
	[KSHAPE_OP_SET_RANGE]	= { kshape_op_write_values,	TARGET | WRITES | RANGE },
	[KSHAPE_OP_MMAP]	= { kshape_op_mmap,		TARGET },
	[KSHAPE_OP_FUNCTION]	= { kshape_op_function },
	[KSHAPE_OP_FORGET ... KSHAPE_OP_OPTIMISE] = { kshape_op_on_function },
	[KSHAPE_OP_CALL]	= { kshape_op_query,		HAS_PATH | WRITES | RANGE },
	[KSHAPE_OP_STREAM]	= { kshape_op_query,		TARGET | RANGE },
	[KSHAPE_OP_COLLECT]	= { kshape_op_query,		TARGET | WRITES | RANGE },
	[KSHAPE_OP_FIND ... KSHAPE_OP_MAX] = { kshape_op_query,	TARGET | RANGE },
	[KSHAPE_OP_ADD]		= { kshape_op_add,		PATH | WRITES },
	[KSHAPE_OP_SET_IF]	= { kshape_op_set_if,		PATH | WRITES },
	[KSHAPE_OP_EXCHANGE]	= { kshape_op_exchange,		PATH | WRITES },
	[KSHAPE_OP_TAKE_OLDEST]	= { kshape_op_take_oldest,	TARGET | WRITES },
	[KSHAPE_OP_MOVE_TO_END]	= { kshape_op_move_to_end,	KEYED | WRITES },
	[KSHAPE_OP_DRAIN]	= { kshape_op_drain,		TARGET | WRITES },
	[KSHAPE_OP_DELIVERED]	= { kshape_op_delivered,	WRITES },
	[KSHAPE_OP_NEW_CACHE]	= { kshape_op_new_cache,	WRITES | RANGE },
	[KSHAPE_OP_SAVE]	= { kshape_op_save,		WRITES },
	[KSHAPE_OP_RESTORE]	= { kshape_op_restore,		WRITES | RANGE },
};

/* Either longer form of an operation. */
union long_op {
	struct kshape_array_op array;
	struct kshape_query_op query;
};

static __always_inline int perform(const struct operation *operation,
				   struct kshape_request *request)
{
	bool keyed = operation->traits & HOLDS_KEYED;
	int err = 0;

	if (keyed && !kshape_path_has_key(&request->path))
		return -EINVAL;
	if (operation->traits & HOLDS)
		err = hold_target(request, keyed ? &request->key : NULL);
	err = err ?: INDIRECT_CALL_2(operation->run, op_get, op_set, request);
	kshape_drop_container(request->client->store, request->target);
	return err;
}

static int perform_prepared(const struct operation *operation, struct kshape_request *request)
{
	struct kshape_prepared *prepared;
	int err;

	if (request->op->path_size)
		return -EINVAL;
	prepared = kshape_prepared_hold(request->client, request->op->path);
	if (!prepared)
		return -EBADF;
	request->path.at = prepared->at;
	request->path.end = prepared->end;
	request->path.sites = prepared->sites;
	err = perform(operation, request);
	kshape_prepared_put(prepared);
	return err;
}

static noinline int perform_with_copies(const struct operation *operation,
					struct kshape_request *request)
{
	const struct kshape_op *op = request->op;
	struct kshape_inbox inbox;
	int err;

	if (op->path_size > KSHAPE_PATH_MAX)
		return -ENAMETOOLONG;
	kshape_inbox_init(&inbox, request->client);
	request->path.at = kshape_inbox_copy(&inbox, op->path, op->path_size);
	err = PTR_ERR_OR_ZERO(request->path.at) ?: kshape_import(&inbox, &request->path.last, true);
	if (!err) {
		request->path.end = request->path.at + op->path_size;
		err = op->flags & KSHAPE_F_PREPARED ? perform_prepared(operation, request) :
						      perform(operation, request);
	}
	kshape_inbox_empty(&inbox);
	return err;
}

static noinline int explain(struct kshape_request *request, int err)
{
	if (err != -ENOENT && err != -ENOTDIR && err != -EDOM && err != -EOPNOTSUPP)
		return err;
	return kshape_reply(request, (struct kshape_value){
		.bits = request->path.here.type,
		.len = request->path.followed,
	}) ?: err;
}

/* Return: What to run, or an error pointer. */
static __always_inline const struct operation *fetch_op(struct kshape_array_op *whole,
							const void __user *from, size_t size)
{
	const struct kshape_op *op = &whole->op;
	const struct operation *operation;
	int err;

	if (likely(size <= sizeof(*op)))
		err = kshape_fetch(&whole->op, sizeof(*op), from, size);
	else
		err = size > PAGE_SIZE ? -E2BIG :
					 copy_struct_from_user(whole, sizeof(*whole), from, size);
	if (err)
		return ERR_PTR(err);
	if (op->code >= ARRAY_SIZE(operations))
		return ERR_PTR(-EINVAL);
	operation = &operations[array_index_nospec(op->code, ARRAY_SIZE(operations))];
	if (!operation->run || op->flags & ~operation->traits ||
	    (!(operation->traits & HAS_PATH) && (op->path_size || op->key.type)))
		return ERR_PTR(-EINVAL);
	if (!(operation->traits & RANGE) &&
	    (whole->start | whole->end | whole->values | whole->count | whole->kind))
		return ERR_PTR(-E2BIG);
	return operation;
}

/* Return: 0, 1 for a get that found nothing, or an error. */
static noinline int run_in_full(struct kshape_client *client, struct kshape_op __user *from,
				size_t size)
{
	union long_op whole = {};
	const struct kshape_op *op = &whole.array.op;
	struct kshape_request request = { client, op, &from->result };
	const struct operation *operation = fetch_op(&whole.array, from, size);
	int err;

	if (IS_ERR(operation))
		return PTR_ERR(operation);
	if (operation->traits & WRITES && !client->writable)
		return -EROFS;

	request.path.last = kshape_unchecked(&op->key);
	if (op->path_size || op->flags & KSHAPE_F_PREPARED ||
	    kshape_needs_cell(request.path.last))
		err = perform_with_copies(operation, &request);
	else
		err = kshape_import_plain(&request.path.last) ?: perform(operation, &request);
	if (likely(!err))
		return 0;
	err = explain(&request, err);
	return err == -ENOENT && op->code == KSHAPE_OP_GET ? 1 : err;
}

static __always_inline int run_op(struct kshape_client *client, struct kshape_op __user *from,
				  size_t size)
{
	int ret = size == sizeof(*from) ? kshape_run_directly(client, from) : -EAGAIN;

	return likely(ret != -EAGAIN) ? ret : run_in_full(client, from, size);
}

int kshape_cmd_op(struct kshape_client *client, void __user *arg, size_t size)
{
	int ret = run_op(client, arg, size);

	return ret > 0 ? -ENOENT : ret;
}

int kshape_cmd_batch(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_batch __user *theirs = arg;
	struct kshape_batch batch;
	int ret = kshape_fetch(&batch, sizeof(batch), arg, size);

	if (ret)
		return ret;
	/* Fail now, and not after work that could not be reported. */
	if (put_user(0, &theirs->done))
		return -EFAULT;
	if (batch.flags || batch.op_size % sizeof(u64))
		return -EINVAL;
	for (batch.done = 0; batch.done < batch.count; batch.done++) {
		u64 address = batch.ops + (u64)batch.done * batch.op_size;

		ret = batch.done % 64 ? 0 : kshape_yield();
		ret = ret ?: run_op(client, u64_to_user_ptr(address), batch.op_size);
		if (ret < 0)
			break;
	}
	return put_user(batch.done, &theirs->done) ?: min(ret, 0);
}
