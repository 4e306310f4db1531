// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a step can do, and the store that an input runs in. */
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "fuzz.h"

#define PAIRS_MAX	40
/* An array of 2^32 holes has a dump too. */
#define READ_MAX	(64 * KIB)

static uint64_t pick_quota(void)
{
	static const uint32_t quotas[] = { MIB, MIB, 256 * KIB, 64 * KIB, 32 * KIB, 16 * KIB };

	return PICK(quotas);
}

static void attach(struct client *client, unsigned long command, void *argument)
{
	int fd = open_device(O_RDWR);

	CHECK(fd >= 0);
	if (request(fd, command, argument)) {
		close(fd);
		return;
	}
	close(client->fd);
	*client = (struct client){ .fd = fd };
	world.client = client;
}

static void create_store(void)
{
	struct kshape_create create = { .max_bytes = pick_quota() };

	create.root_type = KSHAPE_MAP + pick(4);
	if (create.root_type == KSHAPE_MAP && one_in(3)) {
		create.max_entries = pick_count();
		create.ttl_ns = (uint64_t)pick(2) << 12 * pick(4);
	}
	attach(world.client, KSHAPE_IOC_CREATE, &create);
}

/* The other descriptor goes, with its handles and drains. */
static void rejoin(void)
{
	struct client *other = &world.clients[world.client == world.clients];
	uint32_t flags = one_in(4) ? 0 : KSHAPE_OPEN_WRITE;

	if (one_in(2))
		world.client = other->fd < 0 ? world.client : other;
	else if (one_in(4))
		attach(other, KSHAPE_IOC_OPEN, &(struct kshape_name){ STORE_NAME, flags, 0 });
	else
		attach(other, KSHAPE_IOC_JOIN, &(struct kshape_join){ world.client->fd, flags });
}

static void manage(void)
{
	struct kshape_settings settings = { .which = KSHAPE_SET_MAX_BYTES };
	struct kshape_stat stat = {};
	int fd = world.client->fd;

	switch (pick(8)) {
	case 0:
		request(fd, KSHAPE_IOC_NAME, &(struct kshape_name){ .name = STORE_NAME });
		break;
	case 1:
		kshape_list(&stat);
		if (one_in(4))
			kshape_destroy(STORE_NAME);
		break;
	case 2:
		request(fd, _IOC(pick(4), KSHAPE_IOC_MAGIC, pick(14), pick(256)),
			output_room(2, 256));
		break;
	case 3:
		read_some(fd, output_room(0, 8), 8);
		CHECK(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) >= 0);
		break;
	default:
		/* Little to spare, so that what comes next meets the quota. */
		request(fd, KSHAPE_IOC_STAT, &stat);
		settings.max_bytes = one_in(2) ? pick_quota() : stat.bytes + 8 * pick(256);
		request(fd, KSHAPE_IOC_CONFIGURE, &settings);
	}
}

/* A cursor is the caller's data, so it may be another container's, or forged. */
static struct kshape_cursor pick_cursor(void)
{
	struct kshape_cursor cursor = world.cursor;

	if (one_in(2))
		cursor = (struct kshape_cursor){ .flags = pick(16) & ~KSHAPE_CURSOR_DONE };
	if (one_in(8))
		cursor.next = pick_integer();
	if (one_in(8))
		cursor.end = pick_integer();
	if (one_in(8))
		cursor.hint = pick_integer();
	return cursor;
}

static void transfer_pairs(void)
{
	static const unsigned long commands[] = {
		KSHAPE_IOC_READ, KSHAPE_IOC_GET_MANY, KSHAPE_IOC_SET_MANY, KSHAPE_IOC_ADD_MANY
	};
	unsigned long command = PICK(commands);
	uint32_t count = pick(PAIRS_MAX), handle = pick_handle(~0U << KSHAPE_MAP);
	struct kshape_pair *pairs = output_room(2, count * sizeof(*pairs));
	struct kshape_many many = kshape_pairs(handle, pairs, count + one_in(32));

	many.flags = (command == KSHAPE_IOC_READ || command == KSHAPE_IOC_GET_MANY) && one_in(4);
	many.buffer_size = one_in(4) ? pick(64) : 6 * KIB;
	many.buffer = ADDRESS(output_room(0, 0)) - many.buffer_size;
	if (command == KSHAPE_IOC_READ)
		many.cursor = pick_cursor();
	for (uint32_t i = 0; i < count && command != KSHAPE_IOC_READ; i++) {
		pairs[i].key = pick_key(handle);
		pairs[i].value = one_in(8) ? pick_value() : pick_scalar();
	}
	request(world.client->fd, command, &many);
	CHECK(many.done <= count);
	for (uint32_t i = 0; i < many.done && command != KSHAPE_IOC_SET_MANY; i++)
		learn_datum(pairs[i].value);
	if (command == KSHAPE_IOC_READ && !(many.cursor.flags & KSHAPE_CURSOR_DONE))
		world.cursor = many.cursor;
}

/* Streams stay open while other steps change what they are reading. */
static void use_stream(void)
{
	int fd = world.streams[(world.next_stream - 1 - pick(STREAMS)) % STREAMS];
	size_t size = one_in(3) ? pick_count() : READ_MAX;
	uint64_t *mapped = mmap(NULL, sizeof(*mapped), PROT_WRITE, MAP_SHARED, fd, 0);

	if (mapped != MAP_FAILED) {
		*mapped = ~(uint64_t)pick_integer();
		munmap(mapped, sizeof(*mapped));
	}
	if (read_some(fd, (char *)output_room(0, 0) - size, size) == -EDOM)
		request(fd, KSHAPE_IOC_FAULT, output_room(1, sizeof(struct kshape_fault)));
}

static void read_debugfs(void)
{
	static const char *const files[] = {
		"stats", "tables", "chains", "arrays", "shapes", "ics", "functions", "transitions"
	};
	struct kshape_stat stat = {};
	char path[128], id[16];
	int fd;

	call(world.client->fd, KSHAPE_IOC_STAT, &stat);
	sprintf(id, "%u", stat.id);
	sprintf(path, "/sys/kernel/debug/kshape/%s/%s", stat.name[0] ? stat.name : id, PICK(files));
	fd = open(path, O_RDONLY);
	read_some(fd, (char *)output_room(0, 0) - READ_MAX, READ_MAX);
	close(fd);
}

/* Return: What the operation's descriptor reads, up to READ_MAX; or NULL if it gives none. */
static struct kshape_buffer *read_result(int fd, uint16_t code)
{
	struct kshape_buffer *bytes = scratch();
	struct kshape_op op = { .code = code };

	if (call(fd, KSHAPE_IOC_OP, &op))
		return NULL;
	kshape_buffer_read(bytes, (int)op.result.bits, READ_MAX);
	close((int)op.result.bits);
	return bytes;
}

static int restore(int fd, const struct kshape_buffer *image)
{
	return request(fd, KSHAPE_IOC_ARRAY_OP, &(struct kshape_array_op){
		.op.code = KSHAPE_OP_RESTORE,
		.values = ADDRESS(image->data),
		.end = (int64_t)image->size,
	});
}

static bool same_start(const struct kshape_buffer *a, const struct kshape_buffer *b)
{
	if (a->size < READ_MAX || b->size < READ_MAX)
		return a->size == b->size && !memcmp(a->data, b->data, a->size);
	return !memcmp(a->data, b->data, READ_MAX);
}

/* Whatever a store holds, its image restores, and to the same dump unless entries expired. */
static void check_round_trip(void)
{
	struct kshape_buffer *before = read_result(world.client->fd, KSHAPE_OP_DUMP), *copied;
	struct kshape_buffer *image = read_result(world.client->fd, KSHAPE_OP_SAVE);
	struct kshape_store *copy;

	if (!image || image->size >= READ_MAX)
		return;
	world.fault = 0;
	copy = store_with_quota(0, KSHAPE_STRING_MAX);
	CHECK_OK(restore(kshape_fd(copy), image));
	copied = read_result(kshape_fd(copy), KSHAPE_OP_DUMP);
	kshape_close(copy);
	if (same_start(before, read_result(world.client->fd, KSHAPE_OP_DUMP)) &&
	    !same_start(before, copied))
		CHECK_WIRE(copied, before);
}

static void restore_own_image(void)
{
	struct kshape_buffer *image = read_result(world.client->fd, KSHAPE_OP_SAVE);

	if (!image)
		return;
	if (one_in(2))
		image->data[pick(image->size)] = (char)pick(20);
	spoil(image);
	restore(world.client->fd, image);
}

static const struct action {
	void (*run)(void);
	uint32_t weight;	/* of 256 */
} actions[] = {
	{ operate, 176 },	{ operate_in_a_batch, 8 },	{ operate_repeatedly, 20 },
	{ transfer_pairs, 16 },	{ use_stream, 14 },		{ read_debugfs, 6 },
	{ manage, 6 },		{ rejoin, 4 },			{ restore_own_image, 3 },
	{ check_round_trip, 3 },
};

static void act(void)
{
	const struct action *action = actions;
	struct kshape_op root = { .code = KSHAPE_OP_GET };

	call(world.client->fd, KSHAPE_IOC_OP, &root);
	world.client->types[KSHAPE_ROOT] = root.result.type;
	for (uint32_t left = pick(256); left >= action->weight; action++)
		left -= action->weight;
	world.fault = one_in(16) ? 1 + pick(16) : 0;
	world.fault_lasts = world.fault && one_in(2);
	action->run();
	world.fault = 0;
}

/* The module itself warns if a store that ends still counts any bytes. */
static void close_all(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(world.clients); i++)
		close(world.clients[i].fd);
	for (int i = 0; i < STREAMS; i++)
		close(world.streams[i]);
	kshape_destroy(STORE_NAME);
}

void run_input(struct input *input, void (*after_step)(void))
{
	world = (struct world){
		.clients = { { .fd = -1 }, { .fd = -1 } },
		.client = world.clients,
		.streams = { [0 ... STREAMS - 1] = -1 },
	};
	for (uint32_t i = 0; i < input->count; i++) {
		note("step %u", i);
		if (tracing)
			printf("# step %u\n", i);
		begin_step(&input->steps[i]);
		if (i)
			act();
		else
			create_store();
		input->steps[i].size = end_step();
		after_step();
	}
	close_all();
	after_step();
}
