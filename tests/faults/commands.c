// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A scenario for each other ioctl, and for the calls that are none. */
#include <sys/ioctl.h>

#include "scene.h"

/* More than the kernel handles at a time. */
#define PAIRS		36
#define BUFFER_SIZE	(4 * KIB)

static void on_a_spare(struct scene *scene)
{
	scene->spare_fd = open_device(O_RDWR);
	scene->fd = scene->spare_fd;
	place(scene, _IOC_SIZE(scene->command));
}

static void create_named_cache(struct scene *scene)
{
	on_a_spare(scene);
	*(struct kshape_create *)scene->argument = (struct kshape_create){
		.name = STORE_NAME,
		.root_type = KSHAPE_MAP,
		.ttl_ns = KSHAPE_TTL_MAX,
	};
}

/* Each of these structures starts with the name. */
static void on_a_named_store(struct scene *scene)
{
	kshape_close(named_store_of("[" LONG_TEXT "]"));
	on_a_spare(scene);
	memcpy(scene->argument, STORE_NAME, sizeof(STORE_NAME));
}

static void configure(struct scene *scene)
{
	struct kshape_settings *settings = scene->argument;

	on_a_named_store(scene);
	settings->which = KSHAPE_SET_MODE | KSHAPE_SET_MAX_BYTES;
	settings->mode = 0644;
	settings->max_bytes = MIB;
}

static void name(struct scene *scene)
{
	on_a_spare(scene);
	CHECK_OK(call(scene->fd, KSHAPE_IOC_CREATE, &(struct kshape_create){}));
	memcpy(scene->argument, STORE_NAME, sizeof(STORE_NAME));
}

static void join(struct scene *scene)
{
	on_a_spare(scene);
	((struct kshape_join *)scene->argument)->fd = kshape_fd(scene->store);
}

static void stat_own(struct scene *scene)
{
	place(scene, sizeof(struct kshape_stat));
}

static void batch(struct scene *scene)
{
	const struct kshape_op given[] = {
		{ .code = KSHAPE_OP_ADD, .key = scene->keys[OLD], .value = kshape_int(1) },
		{ .code = KSHAPE_OP_SET, .key = scene->keys[NEW], .value = DOCUMENT("[1]") },
		{ .code = KSHAPE_OP_GET, .key = scene->keys[NEW], .flags = KSHAPE_F_HANDLES },
		{ .code = KSHAPE_OP_PUSH, .handle = 1, .value = kshape_string(LONG_TEXT) },
		{ .code = KSHAPE_OP_TAKE_OLDEST },
	};
	struct kshape_batch *request = place(scene, sizeof(*request));
	struct kshape_op *ops = memcpy(place(scene, sizeof(given)), given, sizeof(given));

	request->ops = ADDRESS(ops);
	request->op_size = sizeof(*ops);
	request->count = ARRAY_SIZE(given);
	scene->results = &ops->result;
	scene->result_stride = sizeof(*ops);
	scene->count = &request->count;
	scene->done = &request->done;
}

static struct kshape_pair *many(struct scene *scene, uint32_t count, uint32_t flags)
{
	struct kshape_many *request = place(scene, sizeof(*request));
	struct kshape_pair *pairs = place(scene, count * sizeof(*pairs));

	*request = kshape_pairs(target_of(scene), pairs, count);
	request->flags = flags;
	request->buffer = ADDRESS(place(scene, BUFFER_SIZE));
	request->buffer_size = BUFFER_SIZE;
	scene->results = &pairs->value;
	scene->result_stride = sizeof(*pairs);
	scene->count = &request->count;
	scene->done = &request->done;
	return pairs;
}

static void get_many(struct scene *scene)
{
	struct kshape_pair *pairs = many(scene, PAIRS, KSHAPE_F_HANDLES);

	for (int i = 0; i < PAIRS; i++)
		pairs[i].key = i % 17 ? scene->keys[OLD] : kshape_string("b");
}

static void set_many(struct scene *scene)
{
	struct kshape_pair *pairs = many(scene, 3, 0);

	pairs[0] = (struct kshape_pair){ scene->keys[OLD], kshape_int(7) };
	pairs[1] = (struct kshape_pair){ scene->keys[NEW], kshape_int(INT64_MAX) };
	pairs[2] = (struct kshape_pair){ scene->keys[OLD], kshape_string(LONG_TEXT) };
}

static void add_many(struct scene *scene)
{
	struct kshape_pair *pairs = many(scene, 2, 0);

	pairs[0] = (struct kshape_pair){ scene->keys[NEW], kshape_int(7) };
	pairs[1] = (struct kshape_pair){ scene->keys[NEW], kshape_int(INT64_MAX) };
}

static void read_pairs(struct scene *scene)
{
	many(scene, PAIRS, KSHAPE_F_HANDLES);
}

static int open_and_close(struct scene *)
{
	int fd = open_device(O_RDWR);

	return fd < 0 ? fd : close(fd);
}

static int start_to_watch(struct scene *scene)
{
	ssize_t count = read_some(scene->fd, scene->argument, sizeof(uint64_t));

	return count < 0 ? (int)count : 0;
}

#define COMMAND(name_, traits_, ioctl, make) \
	{ .name = (name_), .traits = (traits_), .command = KSHAPE_IOC_##ioctl, .adjust = (make) }

const struct scenario commands[] = {
	COMMAND("create", ONCE, CREATE, on_a_spare),
	COMMAND("create a named cache", ONCE, CREATE, create_named_cache),
	COMMAND("open", ONCE, OPEN, on_a_named_store),
	COMMAND("destroy", ONCE, DESTROY, on_a_named_store),
	COMMAND("list", ONCE, LIST, on_a_spare),
	COMMAND("join", ONCE, JOIN, join),
	COMMAND("configure", ONCE, CONFIGURE, configure),
	COMMAND("name", ONCE, NAME, name),
	COMMAND("stat", ONCE, STAT, stat_own),
	COMMAND("batch", ONCE, BATCH, batch),
	COMMAND("get many", ONCE, GET_MANY, get_many),
	COMMAND("set many", MAP | OBJECT | ARRAY, SET_MANY, set_many),
	COMMAND("add many", MAP | OBJECT | ARRAY, ADD_MANY, add_many),
	COMMAND("read", FORM | ROWS, READ, read_pairs),
	{ .name = "open the device", .traits = ONCE, .act = open_and_close },
	{ .name = "watch", .traits = ONCE, .act = start_to_watch },
	{}
};
