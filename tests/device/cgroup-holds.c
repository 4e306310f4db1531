// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each way in which a client can make the kernel hold memory ends at its cgroup's limit. */
#include <stdlib.h>

#include "cgroup-client.h"

#define BATCH 64

/* A buffer that never grows, so that filling it touches no new page. */
#define SMALL_BUFFER { .data = (char[128]) {}, .capacity = 128 }

/* Define a step and its test, which other kernels run on request. */
#define CONFINED(step, ending)							\
	static int step(struct client *client);					\
	TEST_IF(step##_are_confined, kernel_is("stock") || getenv("CGROUP_MB"))	\
	{									\
		check_confined(step, ending);					\
	}									\
	static int step(struct client *client)

static int repeat(struct client *client, struct kshape_op op)
{
	struct kshape_op ops[BATCH];

	for (size_t i = 0; i < BATCH; i++)
		ops[i] = op;
	return kshape_batch(client->store, ops, BATCH, NULL);
}

static int perform(struct client *client, uint16_t code)
{
	return kshape_op(client->store, &(struct kshape_op){ .code = code });
}

static int set_large(struct client *client, uint32_t handle)
{
	return kshape_set(client->store, handle, kshape_string("large"), client->large);
}

CONFINED(entries, REFUSED)
{
	struct kshape_pair pairs[BATCH];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, BATCH);

	for (size_t i = 0; i < BATCH; i++)
		pairs[i] = (struct kshape_pair){ kshape_int(client->step * BATCH + i),
						 kshape_string(LONG_TEXT) };
	return kshape_set_many(client->store, &many);
}

/* One descriptor's handles do not fill a large cgroup. */
CONFINED(handles, REFUSED)
{
	int error = repeat(client, (struct kshape_op){ .flags = KSHAPE_F_HANDLES });

	return error == -EMFILE ? kshape_reopen(client->store, 0, &client->store) : error;
}

CONFINED(containers, REFUSED)
{
	uint32_t type = KSHAPE_MAP + client->step % (KSHAPE_WEAKSET - KSHAPE_MAP + 1);

	return repeat(client, (struct kshape_op){ KSHAPE_OP_NEW, .value.type = type });
}

/* Three names of 64 each, so that no shape runs out of transitions. */
CONFINED(shapes, REFUSED)
{
	struct kshape_buffer object = SMALL_BUFFER;
	uint32_t handle;

	kshape_wire_begin(&object, KSHAPE_OBJECT);
	for (uint32_t i = 0; i < 8; i++) {
		uint32_t name = i << 8 | (i < 3 ? client->step >> 6 * i & 63 : 0);

		kshape_wire_put(&object, kshape_bytes(&name, sizeof(name)));
		kshape_wire_put(&object, kshape_null());
	}
	kshape_wire_end(&object);
	return kshape_new_from(client->store, &object, &handle);
}

CONFINED(typed_arrays, REFUSED)
{
	uint32_t handle;

	return kshape_typed_array_new(client->store, KSHAPE_INT8, 1, &handle);
}

/* The descriptor alone holds the array's pages. */
CONFINED(mappings, REFUSED_OR_KILLED)
{
	struct kshape_op op = { .code = KSHAPE_OP_MMAP };

	return kshape_typed_array_new(client->store, KSHAPE_INT8, 1, &op.handle) ?:
	       kshape_op(client->store, &op) ?: kshape_close_handle(client->store, op.handle);
}

CONFINED(prepared_paths, REFUSED)
{
	struct kshape_buffer path = SMALL_BUFFER;

	for (int i = 0; i < 4; i++)
		kshape_wire_put(&path, kshape_string("name"));
	return repeat(client, (struct kshape_op){ KSHAPE_OP_PREPARE, .path = ADDRESS(path.data),
						  .path_size = path.size });
}

CONFINED(released_paths, NEVER_KILLED)
{
	struct kshape_buffer path = { .data = (char *)kshape_as_bytes(&client->large) };
	uint32_t number;

	/* The large string becomes a path of keys that fill half of it. */
	path.capacity = client->large.len;
	while (path.size < path.capacity / 2 - KIB * 4)
		kshape_wire_put(&path, kshape_bytes(path.data + path.capacity / 2, 4 * KIB));
	return kshape_prepare(client->store, &path, &number) ?:
	       kshape_release(client->store, number);
}

/* Each is optimised, by a call. */
CONFINED(functions, REFUSED)
{
	static struct kshape_code *code;
	struct kshape_query query = {};
	struct kshape_datum result;

	if (!code)
		CHECK_OK(kshape_compile("u => u.a === u.b || u.c", 0, &code, NULL));
	return kshape_function_load(client->store, kshape_code_program(code), &query.select) ?:
	       kshape_function_optimise(client->store, query.select) ?:
	       kshape_query_call(client->store, &query, kshape_null(), kshape_null(), &result);
}

/* A dump parks a cursor in the kernel, and holds a string that the store no longer has. */
CONFINED(dumps, REFUSED_OR_KILLED)
{
	struct kshape_op op = { .code = KSHAPE_OP_DUMP };
	char byte;

	return set_large(client, KSHAPE_ROOT) ?: kshape_op(client->store, &op) ?:
	       (int)read_some((int)op.result.bits, &byte, 1) - 1;
}

CONFINED(streams, REFUSED_OR_KILLED)
{
	static const uint16_t codes[] = { KSHAPE_OP_DUMP, KSHAPE_OP_INSPECT, KSHAPE_OP_STREAM };

	return perform(client, codes[client->step % ARRAY_SIZE(codes)]);
}

CONFINED(images, REFUSED_OR_KILLED)
{
	return (client->step ? 0 : set_large(client, KSHAPE_ROOT)) ?:
	       perform(client, KSHAPE_OP_SAVE);
}

CONFINED(undelivered_drains, REFUSED)
{
	return set_large(client, KSHAPE_ROOT) ?: perform(client, KSHAPE_OP_DRAIN);
}

/* These may pass the quota. */
CONFINED(empty_drains, REFUSED)
{
	return repeat(client, (struct kshape_op){ .code = KSHAPE_OP_DRAIN });
}

/* Each has a directory in debugfs. */
CONFINED(stores, REFUSED_OR_KILLED)
{
	int fd = open_device(O_RDWR);

	(void)client;
	return fd < 0 ? fd : call(fd, KSHAPE_IOC_CREATE, &(struct kshape_create){});
}

CONFINED(overwritten_strings, NEVER_REFUSED)
{
	return set_large(client, KSHAPE_ROOT);
}

CONFINED(dropped_cycles, NEVER_KILLED)
{
	uint32_t map;
	int error = kshape_new(client->store, KSHAPE_MAP, &map);

	if (error)
		return error;
	error = set_large(client, map) ?:
		kshape_set(client->store, map, kshape_null(), kshape_container(KSHAPE_MAP, map));
	return kshape_close_handle(client->store, map) ?: error;
}
