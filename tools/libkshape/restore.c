// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bringing back a saved store. */
#include "save-format.h"
#include "store.h"

int kshape_saved_read(int fd, struct kshape_buffer *bytes, struct kshape_saved *saved)
{
	int result = kshape_buffer_read(bytes, fd, sizeof(struct save_header));

	/* The wrong file may be endless, as /dev/zero is. */
	if (result > 0 && kshape_saved_parse(bytes->data, bytes->size, saved) == -ENOMSG)
		result = kshape_buffer_read(bytes, fd, SIZE_MAX);
	return result < 0 ? result : kshape_saved_parse(bytes->data, bytes->size, saved);
}

int kshape_restore(struct kshape_store *store, const struct kshape_saved *saved)
{
	uint64_t now = wall_clock_ns();
	/* A clock that has gone back must not lengthen lifetimes. */
	uint64_t age = now > saved->time_ns ? now - saved->time_ns : 0;

	return device_call(store->fd, KSHAPE_IOC_ARRAY_OP,
			   ARRAY_OP(RESTORE, .values = (uintptr_t)saved->image,
				    .end = saturated(saved->image_size), .start = saturated(age)));
}

static int restore_access(struct kshape_store *store, const struct kshape_saved *saved)
{
	const struct kshape_settings group = { .gid = saved->gid, .which = KSHAPE_SET_GID };
	const struct kshape_settings owner = { .uid = saved->uid, .which = KSHAPE_SET_UID };
	struct kshape_settings mode = { .mode = saved->mode, .which = KSHAPE_SET_MODE };
	int error = kshape_configure_store(store, &group);

	/* The group's rights were not meant for the caller's own group. */
	if (error == -EPERM)
		mode.mode &= ~0070U | (mode.mode & 0007) << 3;
	else if (error)
		return error;
	error = kshape_configure_store(store, &mode);
	if (error)
		return error;
	error = kshape_configure_store(store, &owner);
	return error == -EPERM ? 0 : error;
}

int kshape_restore_new(const char *name, const struct kshape_saved *saved,
		       struct kshape_store **result)
{
	struct kshape_store *store;
	int error = kshape_create(NULL, KSHAPE_CREATE_OPTS(.max_bytes = saved->max_bytes), &store);

	if (error)
		return error;
	error = kshape_restore(store, saved) ?: restore_access(store, saved);
	if (!error && name)
		error = kshape_name(store, name);
	if (error)
		kshape_close(store);
	else
		*result = store;
	return error;
}
