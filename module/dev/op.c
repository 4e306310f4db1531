// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Operations, one at a time or in batches. */
#include <linux/file.h>
#include <linux/indirect_call_wrapper.h>
#include <linux/nospec.h>

#include "dev/builder.h"
#include "dev/datum.h"
#include "dev/path.h"
#include "dev/stream.h"

struct request {
	struct kshape_client *client;
	const struct kshape_op *op;
	struct kshape_datum __user *result;
	struct kshape_path path;
};

/* A write that is ready but for its value.  A NULL container stands for the root. */
struct target {
	struct kshape_container *container;
	struct kshape_value key;
};

static __always_inline int reply(struct request *request, struct kshape_value datum)
{
	u64 __user *result = (u64 __user *)request->result;
	u64 words[2];

	/* Two stores, which are cheaper than a call to copy them. */
	memcpy(words, &datum, sizeof(words));
	if (!user_write_access_begin(result, sizeof(words)))
		return -EFAULT;
	unsafe_put_user(words[0], &result[0], fault);
	unsafe_put_user(words[1], &result[1], fault);
	user_write_access_end();
	return 0;
fault:
	user_write_access_end();
	return -EFAULT;
}

/* Under rcu_read_lock(). */
static __always_inline int follow(struct request *request, struct kshape_value *final)
{
	return kshape_handle_value(request->client, request->op->handle, &request->path.here) ?:
	       kshape_path_follow(&request->path, final);
}

/* Entered under rcu_read_lock(), which it ends. */
static noinline int reply_with_cell(struct request *request, struct kshape_value value)
	__releases(RCU)
{
	struct kshape_outbox outbox = {
		.client = request->client,
		.buffer = request->op->buffer,
		.room = request->op->buffer_size,
		.handles = request->op->flags & KSHAPE_F_HANDLES,
	};
	u64 pin;
	int err;

	if (kshape_room_for(value) > outbox.room) {
		rcu_read_unlock();
		value.bits = 0;
		return reply(request, value) ?: -ENOBUFS;
	}
	pin = kshape_export_begin(&outbox, &value);
	rcu_read_unlock();
	err = pin == KSHAPE_HOLE ? 0 : kshape_export_end(&outbox, &value, pin);
	err = err ?: reply(request, value);
	if (err)
		kshape_export_undo(&outbox, value);
	return err;
}

static int op_get(struct request *request)
{
	int err;

	rcu_read_lock();
	err = follow(request, NULL);
	if (unlikely(!err && kshape_needs_cell(request->path.here)))
		return reply_with_cell(request, request->path.here);
	rcu_read_unlock();
	return err ?: reply(request, request->path.here);
}

/* Hold the container that the path leads to or, with @keyed, the one that its last key is for. */
static __always_inline int find_target(struct request *request, struct target *target, bool keyed)
{
	int err;

	target->key = kshape_absent();
	rcu_read_lock();
	err = follow(request, keyed ? &target->key : NULL);
	if (!err && !kshape_is_container_type(request->path.here.type))
		err = -EOPNOTSUPP;
	target->container = err ? NULL : kshape_hold(request->path.here.container);
	rcu_read_unlock();
	return err;
}

static __always_inline int store_value(struct request *request, const struct target *target,
				       struct kshape_value value)
{
	if (!target->container)
		return kshape_set_root(request->client->store, value);
	if (kshape_is_absent(target->key))
		return kshape_push(target->container, value);
	return kshape_set(target->container, target->key, value);
}

static noinline int store_cell(struct request *request, const struct target *target,
			       struct kshape_value value)
{
	struct kshape_store *store = request->client->store;
	u32 depth = request->path.followed + !!target->container;
	struct kshape_inbox inbox;
	u64 word = KSHAPE_HOLE;
	int err;

	kshape_inbox_init(&inbox, request->client);
	if (value.type != KSHAPE_DOCUMENT) {
		err = kshape_import_cell(&inbox, &value, false);
	} else if (depth > KSHAPE_DEPTH_MAX) {
		err = -ELOOP;
	} else {
		err = kshape_load(store, u64_to_user_ptr(value.bits), value.len,
				  KSHAPE_DEPTH_MAX - depth, &word);
		value = kshape_unpack(word);
	}
	err = err ?: store_value(request, target, value);
	kshape_drop(store, word);
	kshape_inbox_empty(&inbox);
	return err;
}

/* Store the operation's value, and give up the target. */
static __always_inline int write_target(struct request *request, const struct target *target)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);
	int err;

	if (unlikely(kshape_needs_cell(value)))
		err = store_cell(request, target, value);
	else
		err = kshape_import_plain(&value) ?: store_value(request, target, value);
	kshape_drop_container(request->client->store, target->container);
	return err;
}

static int op_set(struct request *request)
{
	struct target target = {};
	int err = 0;

	if (likely(kshape_path_has_key(&request->path)))
		err = find_target(request, &target, true);
	else if (request->op->handle)
		err = -EINVAL;
	return err ?: write_target(request, &target);
}

static int op_push(struct request *request)
{
	struct target target;

	return find_target(request, &target, false) ?: write_target(request, &target);
}

static int op_remove(struct request *request)
{
	bool keyed = request->op->code == KSHAPE_OP_DELETE;
	struct target target;
	int err;

	if (keyed && !kshape_path_has_key(&request->path))
		return -EINVAL;
	err = find_target(request, &target, keyed);
	if (err)
		return err;
	err = keyed ? kshape_delete(target.container, target.key) : kshape_clear(target.container);
	kshape_drop_container(request->client->store, target.container);
	return err;
}

static int op_new(struct request *request)
{
	struct kshape_client *client = request->client;
	u32 type = request->op->value.type, handle;
	struct kshape_container *container;
	int err;

	container = kshape_new(client->store, type);
	if (IS_ERR(container))
		return PTR_ERR(container);
	err = kshape_handle_open(client, container, &handle);
	kshape_drop_container(client->store, container);
	if (err)
		return err;
	err = reply(request, __kshape_value(type, handle));
	if (err)
		kshape_handle_close(client, handle);
	return err;
}

static int op_close(struct request *request)
{
	return kshape_handle_close(request->client, request->op->handle);
}

static int reply_with_file(struct request *request, struct file *file)
{
	int fd, err;

	if (IS_ERR(file))
		return PTR_ERR(file);
	fd = get_unused_fd_flags(O_CLOEXEC);
	err = fd < 0 ? fd : reply(request, kshape_int(fd));
	if (!err) {
		fd_install(fd, file);
		return 0;
	}
	if (fd >= 0)
		put_unused_fd(fd);
	fput(file);
	return err;
}

static int op_stream(struct request *request)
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
		stream = kshape_inspect(client->store, request->path.here, client->writable);
	kshape_drop(client->store, pin);
	return reply_with_file(request, kshape_stream_file(stream));
}

static const struct operation {
	int (*run)(struct request *request);
	u16 flags;
	bool writes;
	bool has_path;
} operations[] = {
	[KSHAPE_OP_GET]		= { op_get, .has_path = true, .flags = KSHAPE_F_HANDLES },
	[KSHAPE_OP_SET]		= { op_set, .has_path = true, .writes = true },
	[KSHAPE_OP_DELETE]	= { op_remove, .has_path = true, .writes = true },
	[KSHAPE_OP_PUSH]	= { op_push, .has_path = true, .writes = true },
	[KSHAPE_OP_CLEAR]	= { op_remove, .has_path = true, .writes = true },
	[KSHAPE_OP_NEW]		= { op_new, .writes = true },
	[KSHAPE_OP_CLOSE]	= { op_close },
	[KSHAPE_OP_DUMP]	= { op_stream, .has_path = true },
	[KSHAPE_OP_INSPECT]	= { op_stream, .has_path = true },
};

static noinline int run_with_copies(const struct operation *operation, struct request *request)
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
		err = operation->run(request);
	}
	kshape_inbox_empty(&inbox);
	return err;
}

static noinline int explain(struct request *request, int err)
{
	if (err != -ENOENT && err != -ENOTDIR && err != -EDOM && err != -EOPNOTSUPP)
		return err;
	return reply(request, (struct kshape_value){
		.bits = request->path.here.type,
		.len = request->path.followed,
	}) ?: err;
}

/* Return: 0, 1 for a get that found nothing, or an error. */
static __always_inline int run_op(struct kshape_client *client, struct kshape_op __user *from,
				  size_t size)
{
	const struct operation *operation;
	struct kshape_op op;
	struct request request = { .client = client, .op = &op, .result = &from->result };
	int err = kshape_fetch(&op, sizeof(op), from, size);

	if (err)
		return err;
	if (op.code >= ARRAY_SIZE(operations))
		return -EINVAL;
	operation = &operations[array_index_nospec(op.code, ARRAY_SIZE(operations))];
	if (op.flags & ~operation->flags || (!operation->has_path && (op.path_size || op.key.type)))
		return -EINVAL;
	if (operation->writes && !client->writable)
		return -EROFS;

	request.path.last = kshape_unchecked(&op.key);
	if (op.path_size || kshape_needs_cell(request.path.last))
		err = run_with_copies(operation, &request);
	else
		err = kshape_import_plain(&request.path.last) ?:
		      INDIRECT_CALL_2(operation->run, op_get, op_set, &request);
	if (likely(!err))
		return 0;
	err = explain(&request, err);
	return err == -ENOENT && op.code == KSHAPE_OP_GET ? 1 : err;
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
	if (batch.flags || batch.op_size % sizeof(u64))
		return -EINVAL;
	/* Fail now, and not after work that could not be reported. */
	if (put_user(0, &theirs->done))
		return -EFAULT;
	for (batch.done = 0; batch.done < batch.count; batch.done++) {
		u64 address = batch.ops + (u64)batch.done * batch.op_size;

		ret = batch.done % 64 ? 0 : kshape_yield();
		ret = ret ?: run_op(client, u64_to_user_ptr(address), batch.op_size);
		if (ret < 0)
			break;
	}
	return put_user(batch.done, &theirs->done) ?: min(ret, 0);
}
