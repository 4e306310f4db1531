// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An operation's value and result, when they need more than a datum. */
#include <linux/file.h>

#include "dev/load.h"
#include "dev/op.h"

/*
 * Import a value that will lie @depth levels down.  Afterwards, unless this fails,
 * the caller drops what lends it.
 */
int kshape_request_value(struct kshape_request *request, struct kshape_value *value, u32 depth)
{
	struct kshape_store *store = request->client->store;
	struct kshape_builder builder;
	u64 word;
	int err;

	if (value->type != KSHAPE_DOCUMENT)
		return kshape_import_owned(request->client, value);
	if (depth > KSHAPE_DEPTH_MAX)
		return -ELOOP;
	builder = (struct kshape_builder){ store, KSHAPE_DEPTH_MAX - depth, request->limits };
	err = kshape_load(&builder, u64_to_user_ptr(value->bits), value->len, &word);
	if (err)
		return err;
	*value = kshape_unpack(word);
	if (kshape_lender(*value) == KSHAPE_HOLE)
		kshape_drop(store, word);
	return 0;
}

/* Deliver any value that is lent, and end the read section.  *@value becomes the datum. */
int kshape_reply_lent(struct kshape_request *request, struct kshape_value *value, bool handles)
	__releases(RCU)
{
	struct kshape_outbox outbox = kshape_request_outbox(request);
	int err;

	if (kshape_room_for(*value) > outbox.room) {
		rcu_read_unlock();
		value->bits = 0;
		return kshape_reply(request, *value) ?: -ENOBUFS;
	}
	outbox.handles |= handles;
	err = kshape_export(&outbox, value, 1, 1);
	if (err)
		return err;
	err = kshape_reply(request, *value);
	if (err)
		kshape_export_undo(&outbox, value, 1, 1);
	return err;
}

/* Deliver a handle.  Takes over @container, which may be an error pointer. */
int kshape_reply_new(struct kshape_request *request, struct kshape_container *container)
{
	struct kshape_value value;
	int err;

	if (IS_ERR(container))
		return PTR_ERR(container);
	value = kshape_ref(container);
	rcu_read_lock();
	err = kshape_reply_lent(request, &value, true);
	kshape_drop_container(request->client->store, container);
	return err;
}

/* Deliver a descriptor.  Takes over @file, which may be an error pointer. */
int kshape_reply_file(struct kshape_request *request, struct file *file)
{
	int fd, err;

	if (IS_ERR(file))
		return PTR_ERR(file);
	fd = get_unused_fd_flags(O_CLOEXEC);
	err = fd < 0 ? fd : kshape_reply(request, kshape_int(fd));
	if (!err) {
		fd_install(fd, file);
		return 0;
	}
	if (fd >= 0)
		put_unused_fd(fd);
	fput(file);
	return err;
}
