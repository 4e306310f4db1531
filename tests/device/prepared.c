// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Prepared paths, and what debugfs and inspect say of their caches. */
#include "listing.h"
#include "race.h"

static uint32_t prepare(struct kshape_store *store, const char *path)
{
	uint32_t prepared;

	CHECK_OK(kshape_prepare(store, wire(path), &prepared));
	return prepared;
}

static struct kshape_datum value_through(struct kshape_store *store, uint32_t handle,
					 uint32_t prepared)
{
	struct kshape_datum value;

	CHECK_OK(kshape_get_prepared(store, handle, prepared, &value, NULL, 0));
	return value;
}

/* Return: Each row of "ics" without its id and shapes, ended by a semicolon. */
static const char *caches(void)
{
	char *text = read_listing("ics", KIB), *row[7];
	const char *summary = "";

	next_row(&text, row, 7);
	while (next_row(&text, row, 7))
		summary = format("%s%s %s %s %s %s;", summary, row[6], row[1], row[3], row[4],
				 row[5]);
	return summary;
}

TEST(a_prepared_path_reads_and_writes_as_a_plain_one_does)
{
	struct kshape_store *store = store_of("{list: [0, Map{k: {}}]}");
	uint32_t path = prepare(store, "list -1 k " LONG_TEXT);
	char room[sizeof(LONG_TEXT)];
	struct kshape_datum value;

	CHECK_EQ(kshape_get_prepared(store, KSHAPE_ROOT, path, &value, NULL, 0), -ENOENT);
	CHECK_OK(kshape_set_prepared(store, KSHAPE_ROOT, path, DOCUMENT("[1]")));
	CHECK_CONTENTS(store, "{list: [0, Map{k: {" LONG_TEXT ": [1]}}]}");
	CHECK_OK(kshape_set_prepared(store, KSHAPE_ROOT, path, kshape_string(LONG_TEXT)));
	CHECK_EQ(kshape_get_prepared(store, KSHAPE_ROOT, path, &value, NULL, 0), -ENOBUFS);
	CHECK_OK(kshape_get_prepared(store, KSHAPE_ROOT, path, &value, room, sizeof(room)));
	CHECK_DATUM(value, kshape_string(LONG_TEXT));

	/* It keeps keys and not containers, so the types on the way may change. */
	CHECK_OK(load(store, wire("Map{list: [{k: Map{" LONG_TEXT ": 5}}]}")));
	CHECK_DATUM(value_through(store, KSHAPE_ROOT, path), kshape_int(5));
	CHECK_OK(load(store, wire("{list: 1}")));
	CHECK_EQ(kshape_set_prepared(store, KSHAPE_ROOT, path, kshape_null()), -ENOTDIR);
}

TEST(any_operation_takes_a_prepared_path_and_one_more_key)
{
	struct kshape_store *store = store_of("{o: {a: 1, b: 2}}");
	struct kshape_op op = { KSHAPE_OP_GET, KSHAPE_F_PREPARED, .path = prepare(store, "o") };

	op.key = kshape_string("b");
	CHECK_OK(kshape_op(store, &op));
	CHECK_DATUM(op.result, kshape_int(2));
	op.code = KSHAPE_OP_DELETE;
	CHECK_OK(kshape_op(store, &op));
	CHECK_CONTENTS(store, "{o: {a: 1}}");
}

TEST(each_name_has_a_cache_that_shows_its_state)
{
	struct kshape_store *store = named_store_of("[]");
	static const char *const expected[] = {
		"\"p\" monomorphic 0 1 first-use;\"x\" monomorphic 0 1 first-use;",
		"\"p\" monomorphic 1 1 first-use;\"x\" polymorphic 0 2 new-shape;",
		"\"p\" monomorphic 2 1 first-use;\"x\" polymorphic 0 3 new-shape;",
		"\"p\" monomorphic 3 1 first-use;\"x\" polymorphic 0 4 new-shape;",
		"\"p\" monomorphic 4 1 first-use;\"x\" megamorphic 0 5 too-many-shapes;",
	};
	uint32_t path = prepare(store, "p x");

	CHECK_TEXT(caches(), "\"p\" uninitialised 0 0 -;\"x\" uninitialised 0 0 -;");
	for (int i = 0; i < 5; i++) {
		uint32_t record;

		CHECK_OK(kshape_new_from(store, wire(format("{p: {k%d: 0, x: %d}}", i, i)),
					 &record));
		CHECK_DATUM(value_through(store, record, path), kshape_int(i));
		CHECK_TEXT(caches(), expected[i]);
	}
	CHECK_OK(kshape_release(store, path));
	CHECK_TEXT(caches(), "");
}

TEST(inspect_shows_the_caches_that_know_a_shape)
{
	struct kshape_store *store = store_of("{known: {x: 1}, other: {y: 1}}");
	uint32_t path = prepare(store, "x"), known = handle_at(store, "known");
	struct kshape_buffer *description, shown = {};
	struct kshape_reader start, end;

	CHECK_OK(kshape_set_prepared(store, known, path, kshape_int(2)));
	CHECK_DATUM(value_through(store, known, path), kshape_int(2));
	description = inspect_at(store, "known");
	start = find_field(description, "caches");
	end = start;
	CHECK_OK(kshape_wire_skip(&end));
	CHECK_OK(kshape_buffer_append(&shown, start.next, end.next - start.next));
	CHECK_WIRE(&shown, wire(format("[{id: 1, state: monomorphic, shapes: [%ju], hits: 1, %s}]",
				       (uintmax_t)field(description, "shape").bits,
				       "misses: 1, last_miss: first-use, name: x")));

	start = find_field(inspect_at(store, "other"), "caches");
	CHECK_EQ(next_item(&start).type, KSHAPE_ARRAY);
	CHECK_EQ(next_item(&start).type, KSHAPE_ABSENT);
}

TEST(a_reader_prepares_paths_of_its_own_at_no_cost_to_the_store)
{
	struct kshape_store *writer = named_store_of("{a: 1}"), *reader = open_named(0);
	uint64_t bytes = settled(writer).bytes;
	uint32_t path = prepare(reader, "a");

	CHECK_DATUM(value_through(reader, KSHAPE_ROOT, path), kshape_int(1));
	CHECK_EQ(kshape_set_prepared(reader, KSHAPE_ROOT, path, kshape_null()), -EROFS);
	CHECK_EQ(kshape_set_prepared(writer, KSHAPE_ROOT, path, kshape_null()), -EBADF);
	CHECK_EQ(stat_of(writer).bytes, bytes);
	CHECK_OK(kshape_release(reader, prepare(reader, "b")));
	kshape_close(reader);
	CHECK_TEXT(caches(), "");
}

TEST(bad_paths_and_numbers_are_refused)
{
	struct kshape_store *store = named_store_of("{a: 1}");
	struct kshape_buffer *path = wire("a b");
	struct kshape_datum value;
	uint32_t number;

	CHECK_EQ(kshape_prepare(store, wire(""), &number), -EINVAL);
	CHECK_EQ(kshape_prepare(store, wire("a []"), &number), -EBADMSG);
	path->size--;
	CHECK_EQ(kshape_prepare(store, path, &number), -EBADMSG);
	path = wire("a");
	CHECK_OK(kshape_wire_put(path, random_string(KSHAPE_KEY_MAX + 1)));
	CHECK_EQ(kshape_prepare(store, path, &number), -ENAMETOOLONG);
	CHECK_TEXT(caches(), "");

	path = wire("");
	for (int keys = 0; keys < KSHAPE_DEPTH_MAX; keys++)
		kshape_wire_put(path, kshape_int(0));
	CHECK_OK(kshape_prepare(store, path, &number));
	kshape_wire_put(path, kshape_int(0));
	CHECK_EQ(kshape_prepare(store, path, &number), -ELOOP);

	CHECK_EQ(kshape_get_prepared(store, 99, number, &value, NULL, 0), -EBADF);
	CHECK_OK(kshape_release(store, number));
	CHECK_EQ(kshape_get_prepared(store, KSHAPE_ROOT, number, &value, NULL, 0), -EBADF);
	CHECK_EQ(kshape_release(store, number), -EBADF);
	CHECK_EQ(kshape_release(store, 0), -EBADF);
}

static uint32_t uses, refusals;

static void prepare_and_release(struct kshape_store *store, uint32_t round)
{
	CHECK_EQ(prepare(store, "o " LONG_TEXT), 1);
	usleep(round % 2 * 100);
	CHECK_OK(kshape_release(store, 1));
	usleep(round % 2 * 100);
}

static void use_if_there(struct kshape_store *store, uint32_t)
{
	struct kshape_datum value;
	int error = kshape_get_prepared(store, KSHAPE_ROOT, 1, &value, NULL, 0);

	CHECK(error == -EBADF || (!error && same_datum(value, kshape_int(7))));
	uses += !error;
	refusals += !!error;
}

TEST(a_path_may_be_released_while_another_thread_uses_it)
{
	RACE(store_of("{o: {" LONG_TEXT ": 7}}"), 60, prepare_and_release, use_if_there);
	CHECK(uses && refusals);
}
