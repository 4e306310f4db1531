// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What inspect says of each type. */
#include "fixtures.h"

#define CHECK_DESCRIPTION(store, path, text) CHECK_WIRE(inspect_at(store, path), wire(text))

static uintmax_t number(struct kshape_store *store, const char *path, const char *names)
{
	return field(inspect_at(store, path), names).bits;
}

TEST(scalars_have_only_a_type_or_a_length)
{
	struct kshape_store *store =
		store_of("[undefined, null, true, 7, 18446744073709551615, 0.5, " LONG_TEXT "]");
	static const char *const expected[] = {
		"undefined", "null", "boolean", "integer", "integer", "double", "string",
	};

	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		CHECK_DATUM(field(inspect_at(store, format("%zu", i)), "type"),
			    kshape_string(expected[i]));
	CHECK_DESCRIPTION(store, "3", "{type: integer}");
	CHECK_DESCRIPTION(store, "6", "{type: string, length: 26}");
}

static void check_array(struct kshape_store *store, const char *storage, const char *change)
{
	CHECK_DESCRIPTION(store, "", format("{type: array, id: 1, %s, integrity: extensible, %s}",
					    storage, change));
}

TEST(an_array_shows_its_kind_as_it_widens)
{
	struct kshape_store *store = store_of("[1, 2, 3]");

	check_array(store, "kind: PACKED_SMI, length: 3, capacity: 3, holes: 0",
		    "was: -, cause: -");
	CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_double(0.5)));
	check_array(store, "kind: PACKED_DOUBLE, length: 4, capacity: 22, holes: 0",
		    "was: PACKED_SMI, cause: wider-value");
	CHECK_OK(kshape_set_at(store, AT("6"), kshape_null()));
	check_array(store, "kind: HOLEY_ELEMENTS, length: 7, capacity: 22, holes: 2",
		    "was: PACKED_DOUBLE, cause: wider-value");
}

TEST(like_objects_show_one_shape)
{
	struct kshape_store *store = store_of("[{x: 1, y: 2}, {x: 1}, {}]");
	uintmax_t parent = number(store, "1", "shape"), shape = number(store, "0", "shape");
	const char *property = "{shape: %ju, offset: %d, attributes: wec, representation: smi,";
	struct kshape_buffer *expected = wire("{type: object, id:");

	append(expected, format("%ju, mode: fast,", number(store, "0", "id")));
	append(expected, format("integrity: extensible, shape: %ju, fields:", shape));
	kshape_wire_put(expected, kshape_string("{x: smi, y: smi}"));
	append(expected, "slots: 2, in_object: true, properties: [");
	append(append(expected, format(property, parent, 0)), "name: x},");
	append(append(expected, format(property, shape, 1)), "name: y}], caches: []}");
	CHECK_WIRE(inspect_at(store, "0"), expected);

	CHECK_OK(kshape_set_at(store, AT("2 x"), kshape_null()));
	CHECK_OK(kshape_set_at(store, AT("2 y"), kshape_null()));
	CHECK_EQ(number(store, "2", "shape"), shape);
	CHECK_OK(kshape_set_at(store, AT("0 z"), kshape_null()));
	CHECK_DATUM(field(inspect_at(store, "0"), "in_object"), kshape_bool(false));
}

/* With one key, only the number of its bucket depends on the table's secret. */
static void check_table_of_one(struct kshape_store *store, struct kshape_buffer *expected)
{
	struct kshape_reader chains = find_field(inspect_at(store, ""), "chains");
	uintmax_t bucket;

	append(expected, "form: small, hash: multiply, capacity: 4, live: 1, holes: 1,");
	append(expected, "buckets: 8, longest: 1,");
	append(expected, "rehashes: {grow: 0, compact: 0, shrink: 0, clear: 0, guard: 0},");
	append(expected, "chain_lengths: [7, 1]}}");
	CHECK_WIRE(inspect_at(open_named(0), ""), expected);

	for (int i = 0; i < 3; i++)
		next_item(&chains);
	bucket = next_item(&chains).bits;
	CHECK(bucket < 8);
	expected->size--;
	append(expected, format("chains: [{bucket: %ju, indices: [1], keys: [b]}]}", bucket));
	CHECK_WIRE(inspect_at(store, ""), expected);
}

TEST(tables_show_their_chains_only_to_writers)
{
	static const char *const contents[] = { "Map{a: 1, b: 2}", "Set[a, b]", "{a: 1, b: 2}" };
	static const char *const types[] = { "map", "set", "object" };
	struct kshape_store *store = named_store_of("null");

	for (size_t i = 0; i < ARRAY_SIZE(contents); i++) {
		struct kshape_buffer *start;

		CHECK_OK(load(store, wire(contents[i])));
		CHECK_OK(kshape_delete_at(store, AT("a")));
		start = wire(format("{type: %s, id: %ju,", types[i], number(store, "", "id")));
		if (*contents[i] == '{') {
			append(start, "mode: dictionary, integrity: extensible,");
			append(start, format("table: {id: %ju,", number(store, "", "table id")));
		} else {
			append(start, "table: {");
		}
		check_table_of_one(store, start);
	}
}

TEST(a_large_table_shows_16_chains_and_counts_them_all)
{
	struct kshape_store *store = store_of("Map{}");
	uint64_t buckets = 0, entries = 0, shown = 0;
	struct kshape_buffer *description;
	struct kshape_reader reader;
	struct kshape_datum count;

	set_numbers(store, KSHAPE_ROOT, 0, 5000);
	description = inspect_at(store, "");
	CHECK_DATUM(field(description, "table form"), kshape_string("large"));
	CHECK_EQ(field(description, "table capacity").bits, 8192);

	reader = find_field(description, "table chain_lengths");
	next_item(&reader);
	for (uint64_t length = 0; (count = next_item(&reader)).type; length++) {
		buckets += count.bits;
		entries += count.bits * length;
	}
	CHECK_EQ(buckets, field(description, "table buckets").bits);
	/* The last class also counts longer chains. */
	CHECK(entries == 5000 || field(description, "table longest").bits > 7);

	reader = find_field(description, "chains");
	next_item(&reader);
	while (!kshape_wire_skip(&reader))
		shown++;
	CHECK_EQ(shown, 16);
}

TEST(long_names_are_cut_so_that_the_widest_object_fits)
{
	const char *cut = format("%064d...", 0);
	struct kshape_store *store = store_of("{}");
	struct kshape_reader reader;
	uint32_t names = 0;

	for (int i = 0; i < 128; i++)
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_string(format("%01000d", i)),
				    kshape_null()));
	for (reader = kshape_reader(inspect_at(store, "")); reader.next != reader.end;)
		names += same_datum(next_item(&reader), kshape_string(cut));
	CHECK_EQ(names, 128);
}
