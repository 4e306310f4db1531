// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What inspect adds on request: where the holes are, an array's changes, and the shape tree. */
#include "fixtures.h"

#define CHECK_DETAIL(store, path, name, text) CHECK_WIRE(detail(store, path, name), wire(text))

static struct kshape_buffer *detail(struct kshape_store *store, const char *path, const char *name)
{
	struct kshape_buffer *description = wire(""), *value = wire("");
	struct kshape_reader start, end;

	CHECK_OK(kshape_inspect_detail(store, AT(path), description));
	start = find_field(description, name);
	end = start;
	CHECK_OK(kshape_wire_skip(&end));
	CHECK_OK(kshape_buffer_append(value, start.next, end.next - start.next));
	return value;
}

TEST(a_reader_sees_where_the_holes_are)
{
	struct kshape_store *store = named_store_of("[Set[a, b, c], {a: 1, b: 2}, [1, 2, 3], []]");
	struct kshape_store *reader = open_named(0);
	struct kshape_datum shifted;

	CHECK_OK(kshape_delete_at(store, AT("0 b")));
	CHECK_OK(kshape_delete_at(store, AT("1 a")));
	CHECK_OK(kshape_array_shift(store, AT("2"), &shifted, NULL, 0));
	CHECK_OK(kshape_delete_at(store, AT("2 1")));
	CHECK_DETAIL(reader, "0", "hole_map", "{used: 3, room: 4, run: 1, holes: [0, 1, 0]}");
	CHECK_DETAIL(reader, "1", "hole_map", "{used: 2, room: 4, run: 1, holes: [1, 0]}");
	CHECK_DETAIL(reader, "2", "hole_map holes", "[0, 1]");
	CHECK_DETAIL(reader, "3", "hole_map holes", "[]");
}

TEST(a_large_table_counts_its_holes_in_runs)
{
	struct kshape_store *store = store_of("Map{}");
	struct kshape_buffer *expected = wire("{used: 5000, room: 8192, run: 32, holes: [2, 32, 6");

	set_numbers(store, KSHAPE_ROOT, 0, 5000);
	delete_numbers(store, KSHAPE_ROOT, 30, 40);
	delete_numbers(store, KSHAPE_ROOT, 4995, 2);
	for (int run = 3; run < 5000 / 32; run++)
		append(expected, "0");
	CHECK_WIRE(detail(store, "", "hole_map"), append(expected, "2]}"));
}

TEST(the_longest_array_counts_its_holes_without_visiting_them)
{
	struct kshape_store *store = store_of("[1, 2]");
	struct kshape_buffer *expected = wire("[16777214");

	CHECK_OK(kshape_set_at(store, AT("4294967294"), kshape_null()));
	for (int run = 1; run < 255; run++)
		append(expected, "16777216");
	CHECK_WIRE(detail(store, "", "hole_map holes"), append(expected, "16777214]"));
}

#define TO_DOUBLE	"{from: PACKED_SMI, to: PACKED_DOUBLE, cause: wider-value}"
#define TO_HOLEY	"{from: PACKED_DOUBLE, to: HOLEY_DOUBLE, cause: delete}"

TEST(an_array_has_its_own_changes_and_never_loses_the_last)
{
	struct kshape_store *store = store_of("{a: [1], b: [1], map: Map{}}");

	CHECK_DETAIL(store, "a", "latest_changes", "[]");
	CHECK_OK(kshape_push_at(store, AT("a"), kshape_double(0.5)));
	CHECK_OK(kshape_push_at(store, AT("b"), kshape_null()));
	CHECK_OK(kshape_delete_at(store, AT("a 0")));
	CHECK_DETAIL(store, "a", "latest_changes", "[" TO_HOLEY TO_DOUBLE "]");

	/* Each new shape is an event, and pushes an old one out of the log. */
	for (int i = 0; i < 128; i++)
		CHECK_OK(kshape_set_at(store, AT("b 0"), DOCUMENT(format("{name%d: 1}", i))));
	CHECK_DETAIL(store, "a", "latest_changes", "[" TO_HOLEY "]");
	CHECK_DETAIL(store, "a", "changes", "2");
}

TEST(an_array_does_not_inherit_changes_with_its_id)
{
	struct kshape_store *store = store_of("{a: [1]}");
	struct kshape_buffer *id = detail(store, "a", "id");

	CHECK_OK(kshape_push_at(store, AT("a"), kshape_double(0.5)));
	CHECK_OK(kshape_set_at(store, AT("a"), kshape_null()));
	settled(store);
	CHECK_OK(kshape_set_at(store, AT("a"), DOCUMENT("[0.5]")));
	CHECK_OK(kshape_delete_at(store, AT("a 0")));
	CHECK_WIRE(detail(store, "a", "id"), id);
	CHECK_DETAIL(store, "a", "latest_changes", "[" TO_HOLEY "]");
}

/* With names this long, the tree is several times the size of the kernel's buffer. */
#define NAMES		1000
#define NAME_PATTERN	"n%059d"

static struct kshape_store *store_of_many_shapes(void)
{
	struct kshape_buffer *records = wire("[");
	struct kshape_store *store = named_store_of("null");

	for (int i = 0; i < NAMES; i++)
		append(records, format("{" NAME_PATTERN ": 1, " NAME_PATTERN ": 1}", i, -1));
	CHECK_OK(load(store, append(records, "]")));
	return store;
}

TEST(every_shape_follows_its_parent)
{
	struct kshape_reader rows = kshape_reader(detail(store_of_many_shapes(), "0", "shapes"));
	uint64_t empty = 0, previous = 0;

	next_item(&rows);
	for (int i = 0; i <= 2 * NAMES; i++) {
		struct kshape_buffer row = { .data = (char *)rows.next };

		CHECK_OK(kshape_wire_skip(&rows));
		row.size = rows.next - row.data;
		CHECK_EQ(field(&row, "parent").bits, i % 2 ? empty : previous);
		CHECK_EQ(field(&row, "objects").bits, i && i % 2 == 0);
		CHECK_DATUM(field(&row, "name"),
			    kshape_string(i ? format(NAME_PATTERN, i % 2 ? i / 2 : -1) : "{}"));
		previous = field(&row, "shape").bits;
		empty = empty ?: previous;
	}
	CHECK_EQ(kshape_wire_skip(&rows), -ENOENT);
}

TEST(the_tree_ends_properly_after_its_store_is_destroyed)
{
	struct kshape_op op = {
		.code = KSHAPE_OP_INSPECT, .flags = KSHAPE_F_DETAIL, .key = kshape_int(0),
	};
	struct kshape_store *store = store_of_many_shapes();
	struct kshape_buffer *description = wire("");
	struct kshape_reader reader;

	CHECK_OK(kshape_op(store, &op));
	CHECK_EQ(kshape_buffer_read(description, (int)op.result.bits, 64 * KIB), 1);
	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
	CHECK_OK(read_in_steps((int)op.result.bits, 4 * KIB, description));
	reader = kshape_reader(description);
	CHECK_OK(kshape_wire_skip(&reader));
	CHECK(reader.next == reader.end);
}
