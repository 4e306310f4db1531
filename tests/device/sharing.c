// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "sharing.h"

struct kshape_store *reopened(struct kshape_store *store, uint32_t flags)
{
	struct kshape_store *again;

	CHECK_OK(kshape_reopen(store, flags, &again));
	return again;
}

struct kshape_store *cache_of(uint32_t max_entries, uint64_t ttl_ns)
{
	struct kshape_create_opts *opts = KSHAPE_CREATE_OPTS(.root_type = KSHAPE_MAP);
	struct kshape_store *store;

	opts->max_bytes = KSHAPE_STRING_MAX;
	opts->max_entries = max_entries;
	opts->ttl_ns = ttl_ns;
	CHECK_OK(kshape_create(NULL, opts, &store));
	return store;
}

void settle_at(struct kshape_store *store, const char *path, uint32_t type, uint32_t handle)
{
	CHECK_OK(kshape_set_at(store, AT(path), kshape_container(type, handle)));
	CHECK_OK(kshape_close_handle(store, handle));
}

int set_quota(struct kshape_store *store, uint64_t max_bytes)
{
	return kshape_configure_store(store,
				      SETTINGS(KSHAPE_SET_MAX_BYTES, .max_bytes = max_bytes));
}

void leave_no_room(struct kshape_store *store)
{
	CHECK_OK(set_quota(store, settled(store).bytes));
}

int add_at(struct kshape_store *store, const char *path, int64_t amount)
{
	return kshape_add(store, AT(path), ABSENT, kshape_int(amount), NULL);
}

int64_t count_of(struct kshape_store *store, uint32_t handle, struct kshape_datum key)
{
	struct kshape_op get = { .code = KSHAPE_OP_GET, .handle = handle, .key = key };

	CHECK_OK(kshape_batch(store, &get, 1, NULL));
	CHECK(get.result.type == KSHAPE_INT || get.result.type == KSHAPE_ABSENT);
	return get.result.type ? (int64_t)get.result.bits : 0;
}

uint32_t check_drain(struct kshape_store *store, const char *path, const char *text, bool kept)
{
	bool from_before;
	uint32_t handle;

	CHECK_OK(kshape_drain(store, AT(path), &handle, &from_before));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(handle)), wire(text));
	CHECK_EQ(from_before, kept);
	return handle;
}

struct kshape_buffer *image_of(struct kshape_store *store)
{
	struct kshape_op save = { .code = KSHAPE_OP_SAVE };
	struct kshape_buffer *image = wire("");

	CHECK_OK(kshape_op(store, &save));
	CHECK_OK(read_in_steps((int)save.result.bits, 8 * KIB, image));
	CHECK_OK(close((int)save.result.bits));
	return image;
}

int restore(struct kshape_store *store, const struct kshape_buffer *image, int64_t age_ns)
{
	struct kshape_array_op op = {
		.op.code = KSHAPE_OP_RESTORE, .values = ADDRESS(image->data),
		.end = (int64_t)image->size, .start = age_ns,
	};

	return call(kshape_fd(store), KSHAPE_IOC_ARRAY_OP, &op);
}

struct kshape_store *restored(const struct kshape_buffer *image)
{
	struct kshape_store *store = store_of("null");

	CHECK_OK(restore(store, image, 0));
	return store;
}
