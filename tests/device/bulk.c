// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Batches, and many pairs in one call. */
#include "fixtures.h"

/* More than the kernel takes at one time, and no multiple of that. */
#define MANY 100

TEST(a_batch_runs_in_order)
{
	struct kshape_store *store = store_of("{}");
	char buffer[32];
	struct kshape_op ops[] = {
		{ KSHAPE_OP_GET, .key = kshape_string("a") },
		{ KSHAPE_OP_NEW, .value.type = KSHAPE_ARRAY },
		{ KSHAPE_OP_PUSH, .handle = 1, .value = kshape_string(LONG_TEXT) },
		{ KSHAPE_OP_SET, .key = kshape_string("a"),
		  .value = kshape_container(KSHAPE_ARRAY, 1) },
		{ KSHAPE_OP_GET, .handle = 1, .key = kshape_int(0), .buffer = ADDRESS(buffer),
		  .buffer_size = sizeof(buffer) },
		{ KSHAPE_OP_CLOSE, .handle = 1 },
		{ KSHAPE_OP_DUMP, .key = kshape_string("a") },
		{ KSHAPE_OP_GET, .key = kshape_string("b") },
	};
	struct kshape_buffer document = {};
	uint32_t done;

	ops[0].result = kshape_null();
	CHECK_OK(kshape_batch(store, ops, ARRAY_SIZE(ops), &done));
	CHECK_EQ(done, ARRAY_SIZE(ops));
	CHECK_EQ(ops[0].result.type, KSHAPE_ABSENT);
	CHECK_DATUM(ops[4].result, kshape_string(LONG_TEXT));
	CHECK_OK(read_in_steps((int)ops[6].result.bits, KIB, &document));
	CHECK_WIRE(&document, wire("[" LONG_TEXT "]"));
}

TEST(a_batch_stops_at_its_first_failure)
{
	const struct {
		struct kshape_op op;
		int error;
	} failures[] = {
		{ { KSHAPE_OP_DELETE, .key = kshape_int(999) }, -ENOENT },
		{ { KSHAPE_OP_GET, .key = kshape_string("x") }, -EDOM },
		{ { KSHAPE_OP_GET, .key = kshape_int(0) }, -ENOBUFS },
		{ { KSHAPE_OP_GET, .handle = 9 }, -EBADF },
		{ { .code = UINT16_MAX }, -EINVAL },
	};
	struct kshape_store *store = store_of("null");
	struct kshape_op ops[MANY];

	for (uint32_t i = 0; i < ARRAY_SIZE(failures); i++) {
		uint32_t place = i * 16, done;

		for (size_t j = 0; j < MANY; j++)
			ops[j] = (struct kshape_op){ KSHAPE_OP_PUSH, .value = kshape_null() };
		ops[place] = failures[i].op;
		CHECK_OK(load(store, wire("[" LONG_TEXT "]")));
		CHECK_EQ(kshape_batch(store, ops, MANY, &done), failures[i].error);
		CHECK_EQ(done, place);
		CHECK_EQ(value_at(store, "").len, 1 + place);
	}
}

TEST(done_is_set_whatever_it_was)
{
	struct kshape_batch batch = { .op_size = sizeof(struct kshape_op), .done = 5 };
	struct kshape_store *store = store_of("7");
	struct kshape_many many = { .done = 5 };

	CHECK_OK(call(kshape_fd(store), KSHAPE_IOC_BATCH, &batch));
	CHECK_EQ(batch.done, 0);
	batch.done = 5;
	batch.flags = 1;
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_BATCH, &batch), -EINVAL);
	CHECK_EQ(batch.done, 0);
	CHECK_EQ(kshape_get_many(store, &many), -ENOTDIR);
	CHECK_EQ(many.done, 0);
}

/* Keys and values that travel in a datum, on the kernel's stack and on its heap. */
static void make_pairs(struct kshape_pair *pairs, uint32_t type)
{
	static const int widths[] = { 1, 8, 9, 200, 3, 511, 600, 40, 2000 };

	for (uint32_t i = 0; i < MANY; i++) {
		struct kshape_datum text = kshape_string(format("%0*u", widths[i % 9], i));

		pairs[i].key = type == KSHAPE_ARRAY || (type != KSHAPE_OBJECT && i % 4 == 3) ?
			       kshape_int(i) : text;
		pairs[i].value = i % 5 ? random_string(widths[i % 7]) : kshape_double(i + 0.5);
		if (type == KSHAPE_SET)
			pairs[i].value = kshape_bool(true);
	}
}

static struct kshape_many with_buffer(struct kshape_pair *pairs, uint32_t count, size_t size)
{
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, count);

	many.buffer = ADDRESS(map_zeros(size));
	many.buffer_size = size;
	return many;
}

static void check_pairs(const struct kshape_pair *actual, const struct kshape_pair *expected,
			uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		CHECK_DATUM(actual[i].key, expected[i].key);
		CHECK_DATUM(actual[i].value, expected[i].value);
	}
}

static struct kshape_store *store_of_pairs(struct kshape_pair *pairs, uint32_t type)
{
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, MANY);
	struct kshape_store *store = store_with_quota(type, 0);

	note("type %u", type);
	make_pairs(pairs, type);
	CHECK_OK(kshape_set_many(store, &many));
	CHECK_EQ(many.done, MANY);
	return store;
}

TEST(get_many_returns_what_set_many_stored)
{
	for (uint32_t type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_pair given[MANY], found[MANY];
		struct kshape_store *store = store_of_pairs(given, type);
		struct kshape_many many = with_buffer(found, MANY, MIB);

		given[40] = (struct kshape_pair){ .key = kshape_string("missing") };
		given[41] = (struct kshape_pair){ .key = kshape_int(-1) };
		given[42] = (struct kshape_pair){};
		for (size_t i = 0; i < MANY; i++)
			found[i] = (struct kshape_pair){ given[i].key, sized(UINT32_MAX, 99) };
		CHECK_OK(kshape_get_many(store, &many));
		CHECK_EQ(many.done, MANY);
		check_pairs(found, given, MANY);
	}
}

TEST(read_delivers_everything_through_a_buffer_of_any_size)
{
	for (uint32_t type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_pair given[MANY], found[MANY];
		struct kshape_store *store = store_of_pairs(given, type);

		for (size_t size = 1; size < MIB; size *= 100) {
			struct kshape_many many = with_buffer(found, MANY, MIB);
			uint32_t seen = 0;

			while (!(many.cursor.flags & KSHAPE_CURSOR_DONE)) {
				many.buffer_size = size;
				/* The error leaves the size that the next pair needs. */
				if (kshape_read(store, &many) == -ENOBUFS) {
					CHECK(!many.done && many.buffer_size > size);
					CHECK_OK(kshape_read(store, &many));
				}
				CHECK_RANGE(many.done, 1, MANY - seen);
				check_pairs(found, given + seen, many.done);
				seen += many.done;
			}
			CHECK_EQ(seen, MANY);
		}
	}
}

TEST(a_short_buffer_ends_a_call_early)
{
	struct kshape_store *store = store_of("Map{0: 7, 1: " LONG_TEXT ", 2: " LONG_TEXT "x,"
					      LONG_TEXT ": " LONG_TEXT "}");
	struct kshape_pair pairs[4] = {
		{ .key = kshape_int(0) }, { .key = kshape_int(1) }, { .key = kshape_int(2) },
	};
	struct kshape_many many = with_buffer(pairs, 3, 52);

	CHECK_OK(kshape_get_many(store, &many));
	CHECK_EQ(many.done, 2);
	CHECK_EQ(many.buffer_size, 52);
	CHECK_EQ(pairs[1].value.bits, many.buffer);
	CHECK_DATUM(pairs[2].value, ABSENT);
	CHECK_TEXT(kshape_as_bytes(&pairs[1].value), LONG_TEXT);

	many = with_buffer(pairs + 2, 1, 26);
	CHECK_EQ(kshape_get_many(store, &many), -ENOBUFS);
	CHECK_EQ(many.done, 0);
	CHECK_EQ(many.buffer_size, 27);

	many = with_buffer(pairs, 4, 53);
	CHECK_OK(kshape_read(store, &many));
	CHECK_EQ(many.done, 3);
	many.buffer_size = 51;
	CHECK_EQ(kshape_read(store, &many), -ENOBUFS);
	CHECK_EQ(many.buffer_size, 52);
}

TEST(set_many_and_get_many_stop_at_the_first_bad_pair)
{
	static const uint32_t places[] = { 0, 1, 31, 32, 33, MANY - 1 };
	struct kshape_store *store = store_of("null");
	struct kshape_pair pairs[MANY];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, MANY);

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		note("place %u", places[i]);
		for (uint32_t j = 0; j < MANY; j++)
			pairs[j] = (struct kshape_pair){ kshape_int(j), kshape_null() };

		pairs[places[i]].key = kshape_null();
		CHECK_OK(load(store, wire("[]")));
		CHECK_EQ(kshape_set_many(store, &many), -EDOM);
		CHECK(many.done == places[i] && value_at(store, "").len == places[i]);

		pairs[places[i]].key = ABSENT;
		CHECK_OK(load(store, wire("Map{}")));
		CHECK_EQ(kshape_set_many(store, &many), -EINVAL);
		CHECK(many.done == places[i] && value_at(store, "").len == places[i]);

		pairs[places[i]].key.type = UINT32_MAX;
		CHECK_EQ(kshape_get_many(store, &many), -EINVAL);
		CHECK_EQ(many.done, places[i]);
	}
}

TEST(set_many_keeps_the_last_value_of_a_repeated_key)
{
	struct kshape_pair pairs[] = {
		{ kshape_int(1), kshape_string(LONG_TEXT) }, { kshape_int(2), kshape_int(2) },
		{ kshape_double(1), kshape_int(3) }, { kshape_int(2), kshape_int(4) },
	};
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, ARRAY_SIZE(pairs));
	struct kshape_store *store = store_of("Map{}");

	CHECK_OK(kshape_set_many(store, &many));
	CHECK_CONTENTS(store, "Map{1: 3, 2: 4}");
}

TEST(pairs_carry_containers_as_handles)
{
	struct kshape_store *store = store_of("Map{[1]: {a: 1, b: 2}, 5: Set[]}");
	struct kshape_pair pairs[2];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, 2);

	CHECK_OK(kshape_read(store, &many));
	CHECK_DATUM(pairs[0].key, sized(KSHAPE_ARRAY, 1));
	CHECK_DATUM(pairs[0].value, sized(KSHAPE_OBJECT, 2));

	many.cursor = (struct kshape_cursor){};
	many.flags = KSHAPE_F_HANDLES;
	CHECK_OK(kshape_read(store, &many));
	CHECK(pairs[0].key.bits == 1 && pairs[0].value.bits == 2 && pairs[1].value.bits == 3);

	many.cursor = (struct kshape_cursor){};
	CHECK_OK(kshape_get_many(store, &many));
	CHECK(pairs[0].key.bits == 1 && pairs[0].value.bits == 4 && pairs[1].value.bits == 5);
	CHECK_DATUM(value_of(store, 4, kshape_string("b")), kshape_int(2));

	many = kshape_pairs(new_handle(store, KSHAPE_MAP), pairs, 2);
	CHECK_OK(kshape_set_many(store, &many));
	CHECK_WIRE(dump_at(store, &(struct kshape_place){ .handle = many.handle }),
		   dump_at(store, AT("")));
}
