// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each way in which a client can make the kernel hold memory ends at its cgroup's limit. */
#include <stdlib.h>

#include "cgroup-client.h"
#include "conditional.h"

#define BATCH 64

/* A buffer that never grows, so that filling it touches no new page. */
#define SMALL_BUFFER { .data = (char[128]){}, .capacity = 128 }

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

static int entries(struct client *client)
{
	struct kshape_pair pairs[BATCH];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, BATCH);

	for (size_t i = 0; i < BATCH; i++)
		pairs[i] = (struct kshape_pair){ kshape_int(client->step * BATCH + i),
						 kshape_string(LONG_TEXT) };
	return kshape_set_many(client->store, &many);
}

/* One descriptor's handles do not fill a large cgroup. */
static int handles(struct client *client)
{
	int error = repeat(client, (struct kshape_op){ .flags = KSHAPE_F_HANDLES });

	return error == -EMFILE ? kshape_reopen(client->store, 0, &client->store) : error;
}

static int containers(struct client *client)
{
	uint32_t type = KSHAPE_MAP + client->step % (KSHAPE_WEAKSET - KSHAPE_MAP + 1);

	return repeat(client, (struct kshape_op){ KSHAPE_OP_NEW, .value.type = type });
}

/* Three names of 64 each, so that no shape runs out of transitions. */
static int shapes(struct client *client)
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

static int typed_arrays(struct client *client)
{
	uint32_t handle;

	return kshape_typed_array_new(client->store, KSHAPE_INT8, 1, &handle);
}

/* The descriptor alone holds the array's pages. */
static int mappings(struct client *client)
{
	struct kshape_op op = { .code = KSHAPE_OP_MMAP };

	return kshape_typed_array_new(client->store, KSHAPE_INT8, 1, &op.handle) ?:
	       kshape_op(client->store, &op) ?: kshape_close_handle(client->store, op.handle);
}

static int prepared_paths(struct client *client)
{
	struct kshape_buffer path = SMALL_BUFFER;

	for (int i = 0; i < 4; i++)
		kshape_wire_put(&path, kshape_string("name"));
	return repeat(client, (struct kshape_op){ KSHAPE_OP_PREPARE, .path = ADDRESS(path.data),
						  .path_size = path.size });
}

static int released_paths(struct client *client)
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
static int functions(struct client *client)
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
static int dumps(struct client *client)
{
	struct kshape_op op = { .code = KSHAPE_OP_DUMP };
	char byte;

	return set_large(client, KSHAPE_ROOT) ?: kshape_op(client->store, &op) ?:
	       (int)read_some((int)op.result.bits, &byte, 1) - 1;
}

static int streams(struct client *client)
{
	static const uint16_t codes[] = { KSHAPE_OP_DUMP, KSHAPE_OP_INSPECT, KSHAPE_OP_STREAM };

	return perform(client, codes[client->step % ARRAY_SIZE(codes)]);
}

static int images(struct client *client)
{
	return (client->step ? 0 : set_large(client, KSHAPE_ROOT)) ?:
	       perform(client, KSHAPE_OP_SAVE);
}

static int undelivered_drains(struct client *client)
{
	return set_large(client, KSHAPE_ROOT) ?: perform(client, KSHAPE_OP_DRAIN);
}

/* These may pass the quota. */
static int empty_drains(struct client *client)
{
	return repeat(client, (struct kshape_op){ .code = KSHAPE_OP_DRAIN });
}

/* Each has a directory in debugfs. */
static int stores(struct client *client)
{
	int fd = open_device(O_RDWR);

	(void)client;
	return fd < 0 ? fd : call(fd, KSHAPE_IOC_CREATE, &(struct kshape_create){});
}

static int overwritten_strings(struct client *client)
{
	return set_large(client, KSHAPE_ROOT);
}

static int dropped_cycles(struct client *client)
{
	uint32_t map;
	int error = kshape_new(client->store, KSHAPE_MAP, &map);

	if (error)
		return error;
	error = set_large(client, map) ?:
		kshape_set(client->store, map, kshape_null(), kshape_container(KSHAPE_MAP, map));
	return kshape_close_handle(client->store, map) ?: error;
}

/* Other kernels run these on request.  A checker's own memory would hide all else. */
#define CONFINED(step, ending)								\
	TEST_IF(step##_are_confined, kernel_is("stock") || getenv("CGROUP_MB"))		\
	{										\
		check_confined(step, ending);						\
	}

CONFINED(entries, REFUSED)
CONFINED(handles, REFUSED)
CONFINED(containers, REFUSED)
CONFINED(shapes, REFUSED)
CONFINED(typed_arrays, REFUSED)
CONFINED(prepared_paths, REFUSED)
CONFINED(functions, REFUSED)
CONFINED(undelivered_drains, REFUSED)
CONFINED(empty_drains, REFUSED)
CONFINED(mappings, REFUSED_OR_KILLED)
CONFINED(dumps, REFUSED_OR_KILLED)
CONFINED(streams, REFUSED_OR_KILLED)
CONFINED(images, REFUSED_OR_KILLED)
CONFINED(stores, REFUSED_OR_KILLED)
CONFINED(overwritten_strings, NEVER_REFUSED)
CONFINED(dropped_cycles, NEVER_KILLED)
CONFINED(released_paths, NEVER_KILLED)
