// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations on functions, and queries, through the device. */
#include <signal.h>
#include <sys/wait.h>

#include "listing.h"

#define USERS	"[{name: Ada, age: 36}, {name: " LONG_TEXT ", age: 7}, {name: Cy, age: 50}]"
#define ADULT	"u => u.age > 17"
#define NAME	"u => u.name"

#define QUERY(...) (&(struct kshape_query){ __VA_ARGS__ })
#define NO_FUNCTIONS QUERY(.where = 0)

static int64_t count_at(struct kshape_store *store, const char *path, struct kshape_query *query)
{
	uint64_t count;
	int error = kshape_query_count(store, AT(path), query, &count);

	return error ?: (int64_t)count;
}

static int stream_of(struct kshape_store *store, struct kshape_query *query)
{
	struct kshape_stream stream;

	CHECK_OK(kshape_query_stream(store, AT(""), query, &stream));
	return stream.fd;
}

static void check_fault(struct kshape_fault actual, struct kshape_fault expected)
{
	CHECK_EQ(actual.row, expected.row);
	CHECK(!memcmp(&actual, &expected, sizeof(actual)));
}

TEST(each_query_gives_its_result)
{
	struct kshape_store *store = store_of(USERS);
	char bytes[KIB];
	struct kshape_query query = {
		.where = function_of(store, ADULT), .select = function_of(store, NAME),
		.buffer = bytes, .buffer_size = KIB,
	};
	struct kshape_datum result;
	uint32_t handle;

	CHECK_OK(kshape_query_collect(store, AT(""), &query, &handle));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(handle)), wire("[Ada, Cy]"));
	CHECK_EQ(count_at(store, "", &query), 2);
	CHECK_EQ(count_at(store, "", QUERY(.limit = 1)), 1);
	CHECK_OK(kshape_query_min(store, AT(""), &query, &result));
	CHECK_DATUM(result, kshape_string("Ada"));
	query.where = 0;
	CHECK_OK(kshape_query_max(store, AT(""), &query, &result));
	CHECK_DATUM(result, kshape_string(LONG_TEXT));
	query.buffer_size = strlen(LONG_TEXT) - 1;
	CHECK_EQ(kshape_query_max(store, AT(""), &query, &result), -ENOBUFS);
	CHECK_EQ(result.len, strlen(LONG_TEXT));

	CHECK_OK(kshape_query_find(store, AT(""),
				   QUERY(.where = function_of(store, "u => u.age < 9")),
				   &result));
	CHECK_EQ(result.type, KSHAPE_OBJECT);
	CHECK_DATUM(value_of(store, result.bits, kshape_string("age")), kshape_int(7));
	CHECK_OK(kshape_query_find(store, AT(""), QUERY(.where = function_of(store, "u => 0")),
				   &result));
	CHECK_DATUM(result, ABSENT);
}

TEST(a_call_takes_scalars_documents_and_handles)
{
	struct kshape_store *store = store_of(USERS);
	struct kshape_query *pair = QUERY(.select = function_of(store, "(a, b) => [a, b]"));
	struct kshape_datum user = kshape_container(KSHAPE_OBJECT, handle_at(store, "0")), result;

	CHECK_OK(kshape_query_call(store, pair, DOCUMENT("Set[1]"), kshape_string(LONG_TEXT),
				   &result));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(result.bits)), wire("[Set[1], " LONG_TEXT "]"));
	CHECK_OK(kshape_query_call(store, pair, ABSENT, user, &result));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(result.bits)),
		   wire("[undefined, {name: Ada, age: 36}]"));
	CHECK_EQ(kshape_query_call(store, pair, kshape_container(KSHAPE_MAP, 99), user, &result),
		 -EBADF);
	CHECK_EQ(kshape_query_call(store, NO_FUNCTIONS, user, user, &result), -EINVAL);
}

TEST(a_function_belongs_to_its_descriptor_until_it_is_forgotten)
{
	struct kshape_store *store = named_store_of(USERS);
	uint32_t function = function_of(store, ADULT);

	CHECK_EQ(count_at(open_named(0), "", QUERY(.where = function)), -EBADF);
	CHECK_OK(kshape_function_forget(store, function));
	CHECK_EQ(count_at(store, "", QUERY(.where = function)), -EBADF);
	CHECK_EQ(count_at(store, "", QUERY(.select = function)), -EBADF);
	for (uint32_t number = 0; number <= function; number++) {
		CHECK_EQ(kshape_function_forget(store, number), -EBADF);
		CHECK_EQ(kshape_function_optimise(store, number), -EBADF);
		CHECK_EQ(kshape_function_explain(store, number, wire("")), -EBADF);
	}
}

TEST(bad_programs_and_requests_are_refused)
{
	struct kshape_store *store = store_of("{rows: [a], number: 1}");
	struct kshape_buffer program = *program_of(ADULT);
	struct kshape_query_op op = { .op.code = KSHAPE_OP_COUNT, .reserved = 1 };
	uint32_t function;

	program.size--;
	CHECK_EQ(kshape_function_load(store, &program, &function), -EBADMSG);
	program.size = 0;
	CHECK_EQ(kshape_function_load(store, &program, &function), -EBADMSG);
	program.size = KSHAPE_PROGRAM_MAX + 1;
	CHECK_EQ(kshape_function_load(store, &program, &function), -EBADMSG);
	CHECK_EQ(kshape_function_load(store, &(struct kshape_buffer){ .size = KIB }, &function),
		 -EFAULT);
	CHECK_EQ(kshape_op(store, &(struct kshape_op){ .code = KSHAPE_OP_FUNCTION }), -EINVAL);

	CHECK_EQ(count_at(store, "missing", NO_FUNCTIONS), -ENOENT);
	CHECK_EQ(count_at(store, "number", NO_FUNCTIONS), -EOPNOTSUPP);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_QUERY_OP, &op), -EINVAL);
	op = (struct kshape_query_op){ .op.code = KSHAPE_OP_COUNT,
				       .where = function_of(store, "v => v > 0") };
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_QUERY_OP, &op), -EDOM);
	op.fault = 1;
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_QUERY_OP, &op), -EFAULT);
}

TEST(a_reader_can_ask_but_makes_no_container)
{
	uint64_t bytes = settled(named_store_of(USERS)).bytes;
	struct kshape_store *reader = open_named(0);
	struct kshape_query *ages = QUERY(.select = function_of(reader, "u => u.age"));
	struct kshape_query *lists = QUERY(.select = function_of(reader, "u => [u.age]"));
	struct kshape_buffer streamed = {};
	struct kshape_datum result;
	uint32_t handle;

	CHECK_OK(kshape_function_optimise(reader, ages->select));
	CHECK_OK(kshape_query_max(reader, AT(""), ages, &result));
	CHECK_DATUM(result, kshape_int(50));
	CHECK_OK(kshape_query_find(reader, AT(""), ages, &result));
	CHECK_DATUM(result, kshape_int(36));
	CHECK_OK(read_in_steps(stream_of(reader, lists), KIB, &streamed));
	CHECK_WIRE(&streamed, wire("[36] [7] [50]"));
	CHECK_EQ(kshape_query_find(reader, AT(""), lists, &result), -EROFS);
	CHECK_EQ(kshape_query_collect(reader, AT(""), ages, &handle), -EROFS);
	CHECK_EQ(kshape_query_call(reader, ages, ABSENT, ABSENT, &result), -EROFS);
	CHECK_EQ(stat_of(reader).bytes, bytes);
}

TEST(a_stream_gives_the_rows_before_its_fault_in_pieces_of_any_size)
{
	struct kshape_store *store =
		store_of("[{n: 1}, {n: 2, tags: [" LONG_TEXT "]}, {n: x}, {n: 4}]");
	struct kshape_query *query =
		QUERY(.select = function_of(store, "u => ({m: -u.n, t: u.tags})"));
	struct kshape_fault fault, want = {
		.row = 2, .reason = KSHAPE_FAULT_TYPES, .place = KSHAPE_IN_WHERE, .instruction = 1,
		.a = KSHAPE_STRING, .b = KSHAPE_INT,
	};

	query->where = function_of(store, "u => u.n > 0");
	for (size_t step = 1; step < KIB; step *= 3) {
		struct kshape_buffer got = {};
		int fd = stream_of(store, query);

		CHECK_EQ(read_in_steps(fd, step, &got), -EDOM);
		CHECK_WIRE(&got, wire("{m: -1, t: undefined} {m: -2, t: [" LONG_TEXT "]}"));
		CHECK_EQ(read_in_steps(fd, step, &got), -EDOM);
		CHECK_OK(call(fd, KSHAPE_IOC_FAULT, &fault));
		check_fault(fault, want);
		CHECK_EQ(call(fd, KSHAPE_IOC_FAULT, NULL), -EFAULT);
	}
	CHECK_EQ(count_at(store, "", query), -EDOM);
	check_fault(query->fault, want);
}

TEST(a_stream_outlasts_its_function_its_rows_and_its_descriptor)
{
	struct kshape_store *store = store_of("[]");
	struct kshape_buffer *rows = wire(""), *want = wire(""), *got = wire("");
	uint32_t function = function_of(store, "(v, i) => [i, v, 'a-long-constant']");
	char first[KIB];
	int fd;

	/* Enough for several of the stream's buffers. */
	kshape_wire_begin(rows, KSHAPE_ARRAY);
	for (int i = 0; i < 1500; i++) {
		append(rows, LONG_TEXT);
		append(want, format("[%d, " LONG_TEXT ", a-long-constant]", i));
	}
	kshape_wire_end(rows);
	CHECK_OK(load(store, rows));
	fd = stream_of(store, QUERY(.select = function));
	CHECK_EQ(read_some(fd, first, KIB), KIB);
	kshape_buffer_append(got, first, KIB);
	CHECK_OK(kshape_function_forget(store, function));
	CHECK_OK(load(store, wire("null")));
	settled(store);
	kshape_close(store);
	CHECK_OK(read_in_steps(fd, KIB, got));
	CHECK_WIRE(got, want);
}

static uint64_t calls_of(struct kshape_store *store, uint32_t function)
{
	struct kshape_buffer *description = wire("");

	CHECK_OK(kshape_function_explain(store, function, description));
	return field(description, "calls").bits;
}

TEST(a_killed_query_stops_and_keeps_nothing)
{
	/* Every row is one long string, so the query would go on for many seconds. */
	const uint32_t rows = unless_debug(MIB, 64 * KIB), size = unless_debug(32 * KIB, 4 * KIB);
	struct kshape_store *store = store_of("[]");
	uint64_t bytes;

	CHECK_OK(kshape_array_set_length(store, AT(""), rows));
	CHECK_OK(kshape_array_fill(store, AT(""), kshape_bytes(map_zeros(size), size), 0, rows));
	bytes = settled(store).bytes;
	for (int streams = 0; streams <= 1; streams++) {
		struct kshape_query *query =
			QUERY(.where = function_of(store, "s => s.includes('?')"));
		pid_t client = spawn();
		uint32_t result;
		int status;

		if (!client)
			_exit(streams ? (int)read_some(stream_of(store, query), &result, 1) :
					kshape_query_collect(store, AT(""), query, &result));
		while (!calls_of(store, query->where))
			usleep(1000);
		CHECK_OK(kill(client, SIGKILL));
		CHECK_EQ(waitpid(client, &status, 0), client);
		CHECK(WIFSIGNALED(status));
		CHECK_RANGE(calls_of(store, query->where), 1, rows - 1);
		CHECK_EQ(settled(store).bytes, bytes);
	}
}

TEST(debugfs_lists_each_live_function_with_its_tier_and_deopts)
{
	struct kshape_store *store = named_store_of(USERS);
	struct kshape_query *query = QUERY(.where = function_of(store, "u=>u.age>17"));
	const char *const want[] = {
		"1", "baseline", "7", "3", "1", "wrong-shape@0", "\"u=>u.age>17\"",
	};
	char *text, *fields[ARRAY_SIZE(want)];

	CHECK_EQ(count_at(store, "", query), 2);
	CHECK_OK(kshape_function_optimise(store, query->where));
	CHECK_OK(kshape_push(store, KSHAPE_ROOT, DOCUMENT("{age: 20}")));
	CHECK_EQ(count_at(store, "", query), 3);
	CHECK_OK(kshape_function_forget(store, function_of(store, NAME)));

	text = read_listing("functions", 7);
	CHECK_EQ(next_row(&text, fields, ARRAY_SIZE(want)), ARRAY_SIZE(want));
	CHECK_EQ(next_row(&text, fields, ARRAY_SIZE(want)), ARRAY_SIZE(want));
	for (size_t i = 0; i < ARRAY_SIZE(want); i++)
		CHECK_TEXT(fields[i], want[i]);
	CHECK_EQ(next_row(&text, fields, ARRAY_SIZE(want)), 0);
}
