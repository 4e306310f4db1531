// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the device refuses so that the ABI can grow. */
#include <sys/ioctl.h>

#include "fixtures.h"

#define RESIZED(command, size) \
	(((command) & ~(unsigned long)IOCSIZE_MASK) | (unsigned long)(size) << _IOC_SIZESHIFT)
/* Of a structure. */
#define SIZE_LIMIT 4096

/* Each command, with what it makes of all zeros on a descriptor that has a store. */
static const struct {
	unsigned long number;
	int on_zeros;
	bool needs_store;
} commands[] = {
	{ KSHAPE_IOC_CREATE, -EISCONN, false },	{ KSHAPE_IOC_OPEN, -EISCONN, false },
	{ KSHAPE_IOC_DESTROY, -EISCONN, false }, { KSHAPE_IOC_LIST, -EISCONN, false },
	{ KSHAPE_IOC_JOIN, -EISCONN, false },	{ KSHAPE_IOC_CONFIGURE, 0, false },
	{ KSHAPE_IOC_NAME, -EINVAL, true },	{ KSHAPE_IOC_ADD_MANY, 0, true },
	{ KSHAPE_IOC_STAT, 0, true },		{ KSHAPE_IOC_OP, 0, true },
	{ KSHAPE_IOC_BATCH, 0, true },		{ KSHAPE_IOC_GET_MANY, 0, true },
	{ KSHAPE_IOC_SET_MANY, 0, true },	{ KSHAPE_IOC_READ, 0, true },
};

static void *zeros(void)
{
	static uint64_t argument[SIZE_LIMIT];

	return memset(argument, 0, SIZE_LIMIT + sizeof(uint64_t));
}

TEST(unknown_commands_are_refused)
{
	int fd = kshape_fd(store_of("{}"));

	CHECK_EQ(call(fd, _IOWR(KSHAPE_IOC_MAGIC, 255, struct kshape_op), zeros()), -ENOTTY);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		unsigned long number = commands[i].number;

		note("command %zu", i);
		CHECK_EQ(call(fd, number ^ 1UL << _IOC_TYPESHIFT, zeros()), -ENOTTY);
		CHECK_EQ(call(fd, number ^ IOC_OUT, zeros()), -ENOTTY);
		CHECK_EQ(call(fd, number ^ IOC_IN, zeros()), -ENOTTY);
	}
}

TEST(data_commands_need_a_store)
{
	int fd = open_device(O_RDWR);

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (commands[i].needs_store)
			CHECK_EQ(call(fd, commands[i].number, zeros()), -ENOTCONN);
}

TEST(the_device_is_not_written_or_sought)
{
	int fd = kshape_fd(store_of("{}"));

	CHECK(write(fd, "x", 1) < 0 && errno == EINVAL);
	CHECK(lseek(fd, 0, SEEK_SET) < 0 && errno == ESPIPE);
}

TEST(structures_may_grow_by_zeros)
{
	int fd = kshape_fd(store_of("{}"));

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		unsigned long number = commands[i].number, size = _IOC_SIZE(number);
		char *argument;

		note("command %zu", i);
		CHECK_EQ(call(fd, number, zeros()), commands[i].on_zeros);
		CHECK_EQ(call(fd, RESIZED(number, size + 8), zeros()), commands[i].on_zeros);
		CHECK_EQ(call(fd, RESIZED(number, SIZE_LIMIT), zeros()), commands[i].on_zeros);
		CHECK_EQ(call(fd, RESIZED(number, SIZE_LIMIT + 1), zeros()), -E2BIG);
		CHECK_EQ(call(fd, RESIZED(number, size - 1), zeros()), -EINVAL);
		CHECK_EQ(call(fd, RESIZED(number, 0), zeros()), -EINVAL);
		for (size_t tail = 0; tail < 8; tail += 7) {
			argument = zeros();
			argument[size + tail] = 1;
			CHECK_EQ(call(fd, RESIZED(number, size + 8), argument), -E2BIG);
		}
	}
}

TEST(nothing_is_written_past_a_structure)
{
	int fd = kshape_fd(store_of("{}"));

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		char *argument = zeros(), *after = argument + _IOC_SIZE(commands[i].number);

		memcpy(after, "sentinel", sizeof("sentinel"));
		CHECK_EQ(call(fd, commands[i].number, argument), commands[i].on_zeros);
		CHECK_TEXT(after, "sentinel");
	}
}

TEST(operations_in_a_batch_may_grow_by_zeros)
{
	struct {
		struct kshape_op op;
		uint64_t more;
	} ops[3] = { { .op.key = kshape_int(0) }, { .op.key = kshape_int(1) }, { .more = 1 } };
	struct kshape_batch batch = { .ops = ADDRESS(ops), .op_size = sizeof(*ops), .count = 3 };
	int fd = kshape_fd(store_of("[10, 11]"));

	CHECK_EQ(call(fd, KSHAPE_IOC_BATCH, &batch), -E2BIG);
	CHECK_EQ(batch.done, 2);
	CHECK_DATUM(ops[0].op.result, kshape_int(10));
	CHECK_DATUM(ops[1].op.result, kshape_int(11));

	batch.op_size = sizeof(struct kshape_op) - 8;
	CHECK_EQ(call(fd, KSHAPE_IOC_BATCH, &batch), -EINVAL);
	batch.op_size = sizeof(struct kshape_op) + 4;
	CHECK_EQ(call(fd, KSHAPE_IOC_BATCH, &batch), -EINVAL);
	batch.op_size = 1U << 31;
	CHECK_EQ(call(fd, KSHAPE_IOC_BATCH, &batch), -E2BIG);
}

TEST(unknown_flags_and_reserved_fields_are_refused)
{
	static const struct {
		unsigned long command;
		size_t offset;
		uint32_t known;
	} words[] = {
		{ KSHAPE_IOC_CREATE, offsetof(struct kshape_create, flags), KSHAPE_CREATE_MODE },
		{ KSHAPE_IOC_CREATE, offsetof(struct kshape_create, mode), 0 },
		{ KSHAPE_IOC_OPEN, offsetof(struct kshape_name, flags), KSHAPE_OPEN_WRITE },
		{ KSHAPE_IOC_OPEN, offsetof(struct kshape_name, reserved), 0 },
		{ KSHAPE_IOC_JOIN, offsetof(struct kshape_join, flags), KSHAPE_OPEN_WRITE },
		{ KSHAPE_IOC_LIST, offsetof(struct kshape_stat, flags), 0 },
		{ KSHAPE_IOC_STAT, offsetof(struct kshape_stat, flags), 0 },
		{ KSHAPE_IOC_BATCH, offsetof(struct kshape_batch, flags), 0 },
		{ KSHAPE_IOC_GET_MANY, offsetof(struct kshape_many, flags), KSHAPE_F_HANDLES },
		{ KSHAPE_IOC_GET_MANY, offsetof(struct kshape_many, cursor.flags), 0 },
		{ KSHAPE_IOC_GET_MANY, offsetof(struct kshape_many, cursor.next), 0 },
		{ KSHAPE_IOC_SET_MANY, offsetof(struct kshape_many, flags), 0 },
		{ KSHAPE_IOC_ADD_MANY, offsetof(struct kshape_many, flags), 0 },
		{ KSHAPE_IOC_SET_MANY, offsetof(struct kshape_many, cursor.hint), 0 },
		{ KSHAPE_IOC_READ, offsetof(struct kshape_many, flags), KSHAPE_F_HANDLES },
		{ KSHAPE_IOC_READ, offsetof(struct kshape_many, cursor.flags),
		  KSHAPE_CURSOR_FOLLOW | KSHAPE_CURSOR_STARTED | KSHAPE_CURSOR_DONE |
		  KSHAPE_CURSOR_ALL },
	};
	int fd = kshape_fd(store_of("{}"));

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		for (uint32_t bit = 1; bit; bit <<= 1) {
			char *argument = zeros();

			note("word %zu, bit %#x", i, bit);
			memcpy(argument + words[i].offset, &bit, sizeof(bit));
			CHECK_EQ(call(fd, words[i].command, argument) == -EINVAL,
				 !(bit & words[i].known));
		}
	}
}

TEST(destroy_takes_no_flags)
{
	struct kshape_name flagged = { .name = STORE_NAME, .flags = KSHAPE_OPEN_WRITE };
	struct kshape_name reserved = { .name = STORE_NAME, .reserved = 1 };
	struct kshape_store *store = named_store_of("[1]");
	int fd = open_device(O_RDWR);

	CHECK_EQ(call(fd, KSHAPE_IOC_DESTROY, &flagged), -EINVAL);
	CHECK_EQ(call(fd, KSHAPE_IOC_DESTROY, &reserved), -EINVAL);
	CHECK_CONTENTS(store, "[1]");
}

TEST(operations_refuse_what_they_do_not_take)
{
	struct kshape_store *store = store_of("[1]");
	struct kshape_op refused[] = {
		{ .code = UINT8_MAX },
		{ .code = UINT16_MAX },
		{ .code = KSHAPE_OP_GET, .flags = 1U << 15 },
		{ .code = KSHAPE_OP_NEW, .value.type = KSHAPE_MAP, .key = kshape_int(0) },
		{ .code = KSHAPE_OP_CLOSE, .handle = handle_at(store, ""), .path_size = 1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		CHECK_EQ(kshape_op(store, &refused[i]), -EINVAL);
	for (uint16_t code = KSHAPE_OP_SET; code <= KSHAPE_OP_INSPECT; code++) {
		struct kshape_op op = { .code = code, .flags = KSHAPE_F_HANDLES };

		op.value = code == KSHAPE_OP_NEW ? sized(KSHAPE_MAP, 0) : kshape_int(2);
		op.key = code == KSHAPE_OP_DELETE ? kshape_int(0) : ABSENT;
		CHECK_EQ(kshape_op(store, &op), -EINVAL);
	}
	CHECK_CONTENTS(store, "[1]");
}

static void check_refused_everywhere(struct kshape_store *store, struct kshape_datum bad, int error)
{
	struct kshape_pair as_key = { bad, kshape_int(1) }, as_value = { kshape_int(1), bad };
	struct kshape_many keys = kshape_pairs(KSHAPE_ROOT, &as_key, 1);
	struct kshape_many values = kshape_pairs(KSHAPE_ROOT, &as_value, 1);
	struct kshape_datum result;

	CHECK_EQ(kshape_get(store, KSHAPE_ROOT, bad, &result, NULL, 0), error);
	CHECK_EQ(kshape_set(store, KSHAPE_ROOT, bad, kshape_int(1)), error);
	CHECK_EQ(kshape_set(store, KSHAPE_ROOT, kshape_int(1), bad), error);
	CHECK_EQ(kshape_set_at(store, AT(""), bad), error);
	CHECK_EQ(kshape_push_at(store, AT("list"), bad), error);
	CHECK_EQ(kshape_delete(store, KSHAPE_ROOT, bad), error);
	CHECK_EQ(kshape_get_many(store, &keys), error);
	CHECK_EQ(kshape_set_many(store, &keys), error);
	CHECK_EQ(kshape_add_many(store, &keys), error);
	CHECK_EQ(kshape_set_many(store, &values), error);
}

TEST(malformed_datums_are_refused)
{
	struct kshape_store *store = store_of("Map{list: []}");
	uint32_t list = handle_at(store, "list");
	const struct kshape_datum malformed[] = {
		{ .type = KSHAPE_ABSENT, .bits = 1 },
		{ .type = KSHAPE_ABSENT, .len = 1 },
		{ .type = KSHAPE_ABSENT, .len = 9 },
		{ .type = KSHAPE_UNDEFINED, .bits = 1 },
		{ .type = KSHAPE_NULL, .bits = 1ULL << 63 },
		{ .type = KSHAPE_BOOLEAN, .bits = 2 },
		{ .type = KSHAPE_INT, .len = 1 },
		{ .type = KSHAPE_INT, .len = 9 },
		{ .type = KSHAPE_UINT, .len = 8 },
		{ .type = KSHAPE_DOUBLE, .len = UINT32_MAX },
		{ .type = KSHAPE_STRING, .len = 0, .chars = "a" },
		{ .type = KSHAPE_STRING, .len = 2, .chars = "ab\0c" },
		{ .type = KSHAPE_STRING, .len = 7, .bits = UINT64_MAX },
		{ .type = KSHAPE_MAP, .bits = list },
		{ .type = KSHAPE_DOCUMENT - 1, .bits = list },
		{ .type = 1U << 16 | KSHAPE_ARRAY, .bits = list },
		{ .type = UINT32_MAX },
	};
	const uint64_t no_handles[] = { 0, list + 1, 1ULL << 32 | list, UINT32_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++) {
		note("datum %zu", i);
		check_refused_everywhere(store, malformed[i], -EINVAL);
	}
	for (size_t i = 0; i < ARRAY_SIZE(no_handles); i++) {
		struct kshape_datum datum = { .type = KSHAPE_ARRAY, .bits = no_handles[i] };

		note("handle %zu", i);
		check_refused_everywhere(store, datum, -EBADF);
	}
	CHECK_CONTENTS(store, "Map{list: []}");
}

TEST(a_document_is_only_the_value_of_an_operation)
{
	struct kshape_pair pair = { kshape_int(1), DOCUMENT("[]") };
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, &pair, 1);
	struct kshape_store *store = store_of("Map{}");

	CHECK_EQ(kshape_set(store, KSHAPE_ROOT, DOCUMENT("1"), kshape_null()), -EINVAL);
	CHECK_EQ(kshape_set_many(store, &many), -EINVAL);
	CHECK_CONTENTS(store, "Map{}");
}

TEST(malformed_paths_are_refused)
{
	static const struct kshape_datum paths[] = {
		{ .chars = { KSHAPE_WIRE_END }, .len = 1 },
		{ .chars = { KSHAPE_WIRE_ARRAY, KSHAPE_WIRE_END }, .len = 2 },
		{ .chars = { (char)0xff }, .len = 1 },
		{ .chars = { KSHAPE_WIRE_INT32 }, .len = 4 },
		{ .chars = { KSHAPE_WIRE_DOUBLE }, .len = 8 },
		{ .chars = { KSHAPE_WIRE_STRING8 }, .len = 1 },
		{ .chars = { KSHAPE_WIRE_STRING8, 2, 'a' }, .len = 3 },
		{ .chars = { KSHAPE_WIRE_STRING32, -1, -1, -1, -1, 'a' }, .len = 6 },
		{ .chars = { KSHAPE_WIRE_NULL, KSHAPE_WIRE_INT64 }, .len = 2 },
	};
	struct kshape_store *store = store_of("Map{null: Map{}}");

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		struct kshape_op op = { .path = ADDRESS(&paths[i]), .path_size = paths[i].len };

		note("path %zu", i);
		CHECK_EQ(kshape_op(store, &op), -EBADMSG);
		op.code = KSHAPE_OP_SET;
		op.value = kshape_int(1);
		CHECK_EQ(kshape_op(store, &op), -EBADMSG);
	}
	CHECK_CONTENTS(store, "Map{null: Map{}}");
}
