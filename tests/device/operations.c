// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each operation, by path and by handle, and each way that it can fail. */
#include "fixtures.h"

#define SAMPLE	"{m: Map{1: one, k: [5]}, s: Set[a, 2], l: [10, [20], 30], o: {x: 1, y: 2}, n: 7}"

struct step {
	uint16_t code;
	const char *container;
	const char *key;	/* or NULL */
	const char *value;	/* or NULL */
	const char *afterwards;	/* in the container */
};

static const struct step steps[] = {
	{ KSHAPE_OP_SET, "m", "1", "uno", "Map{1: uno, k: [5]}" },
	{ KSHAPE_OP_SET, "m", "null", "true", "Map{1: one, k: [5], null: true}" },
	{ KSHAPE_OP_SET, "m k", "0", LONG_TEXT, "[" LONG_TEXT "]" },
	{ KSHAPE_OP_SET, "s", "b", "true", "Set[a, 2, b]" },
	{ KSHAPE_OP_SET, "l", "1", "2.5", "[10, 2.5, 30]" },
	{ KSHAPE_OP_SET, "l", "3", "{a: []}", "[10, [20], 30, {a: []}]" },
	{ KSHAPE_OP_SET, "l 1", "3", "9", "[20, undefined, undefined, 9]" },
	{ KSHAPE_OP_SET, "o", "x", "Set[1]", "{x: Set[1], y: 2}" },
	{ KSHAPE_OP_SET, "o", LONG_TEXT, "null", "{x: 1, y: 2, " LONG_TEXT ": null}" },
	{ KSHAPE_OP_DELETE, "m", "1", NULL, "Map{k: [5]}" },
	{ KSHAPE_OP_DELETE, "s", "a", NULL, "Set[2]" },
	{ KSHAPE_OP_DELETE, "l", "1", NULL, "[10, undefined, 30]" },
	{ KSHAPE_OP_DELETE, "o", "x", NULL, "{y: 2}" },
	{ KSHAPE_OP_DELETE, "o", "y", NULL, "{x: 1}" },
	{ KSHAPE_OP_PUSH, "l 1", NULL, "Map{}", "[20, Map{}]" },
	{ KSHAPE_OP_PUSH, "s", NULL, "3", "Set[a, 2, 3]" },
	{ KSHAPE_OP_PUSH, "s", NULL, "a", "Set[a, 2]" },
	{ KSHAPE_OP_PUSH, "s", NULL, "[]", "Set[a, 2, []]" },
	{ KSHAPE_OP_CLEAR, "m", NULL, NULL, "Map{}" },
	{ KSHAPE_OP_CLEAR, "s", NULL, NULL, "Set[]" },
	{ KSHAPE_OP_CLEAR, "l", NULL, NULL, "[]" },
};

static struct kshape_datum datum_from(const char *text)
{
	struct kshape_reader reader = kshape_reader(wire(text ?: "]"));
	struct kshape_datum item = next_item(&reader);

	return kshape_is_container(item.type) ? DOCUMENT(text) : item;
}

static struct kshape_op op_at(uint16_t code, const char *keys, const char *value)
{
	struct kshape_buffer *path = wire(keys);

	return (struct kshape_op){
		.code = code,
		.path = ADDRESS(path->data),
		.path_size = path->size,
		.value = datum_from(value),
	};
}

static void run_steps(bool by_handle, bool key_in_path)
{
	struct kshape_store *store = store_of("null");

	for (const struct step *step = steps; step < ARRAY_END(steps); step++) {
		const char *key = key_in_path && step->key ? step->key : "";
		struct kshape_op op = op_at(step->code,
					    format("%s %s", by_handle ? "" : step->container, key),
					    step->value);

		note("step %td", step - steps);
		CHECK_OK(load(store, wire(SAMPLE)));
		op.handle = by_handle ? handle_at(store, step->container) : KSHAPE_ROOT;
		op.key = key_in_path ? ABSENT : datum_from(step->key);
		CHECK_OK(kshape_op(store, &op));
		CHECK_WIRE(dump_at(store, AT(step->container)), wire(step->afterwards));
	}
}

TEST(writes_by_path)
{
	run_steps(false, true);
}

TEST(writes_by_path_and_key)
{
	run_steps(false, false);
}

TEST(writes_by_handle_and_key)
{
	run_steps(true, false);
}

TEST(writes_by_handle_and_path)
{
	run_steps(true, true);
}

TEST(get_follows_paths_from_the_root_or_a_handle)
{
	struct kshape_store *store = store_of(SAMPLE);
	struct kshape_op op = op_at(KSHAPE_OP_GET, "k", NULL);

	CHECK_DATUM(value_at(store, ""), sized(KSHAPE_OBJECT, 5));
	CHECK_DATUM(value_at(store, "m"), sized(KSHAPE_MAP, 2));
	CHECK_DATUM(value_at(store, "s"), sized(KSHAPE_SET, 2));
	CHECK_DATUM(value_at(store, "l"), sized(KSHAPE_ARRAY, 3));
	CHECK_DATUM(value_at(store, "m 1"), kshape_string("one"));
	CHECK_DATUM(value_at(store, "s 2"), kshape_bool(true));
	CHECK_DATUM(value_at(store, "l 1.0 -0.0"), kshape_int(20));

	op.handle = handle_at(store, "m");
	op.key = kshape_int(0);
	CHECK_OK(kshape_op(store, &op));
	CHECK_DATUM(op.result, kshape_int(5));
}

TEST(a_negative_index_in_a_path_counts_from_the_end)
{
	struct kshape_store *store = store_of("[1, [2, 3], Map{-1: x}]");

	CHECK_DATUM(value_at(store, "-3"), kshape_int(1));
	CHECK_DATUM(value_at(store, "-1 -1"), kshape_string("x"));
	CHECK_OK(kshape_set_at(store, AT("-2 -1"), kshape_int(4)));
	CHECK_OK(kshape_delete_at(store, AT("-1")));
	CHECK_EQ(kshape_set(store, KSHAPE_ROOT, kshape_int(-1), kshape_null()), -EDOM);
	CHECK_CONTENTS(store, "[1, [2, 4], undefined]");
}

TEST(an_error_says_how_far_the_path_got)
{
	static const struct {
		uint16_t code;
		int error;
		const char *path;
		uint32_t followed;
		uint32_t reached;
	} cases[] = {
		{ KSHAPE_OP_GET, -ENOENT, "z", 0, KSHAPE_OBJECT },
		{ KSHAPE_OP_GET, -ENOENT, "m z 0", 1, KSHAPE_MAP },
		{ KSHAPE_OP_GET, -ENOENT, "s 3", 1, KSHAPE_SET },
		{ KSHAPE_OP_GET, -ENOENT, "m k 1", 2, KSHAPE_ARRAY },
		{ KSHAPE_OP_GET, -ENOENT, "l -4", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_GET, -ENOENT, "l -9223372036854775808", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_GET, -ENOENT, "l 18446744073709551615", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_GET, -ENOTDIR, "n 0", 1, KSHAPE_INT },
		{ KSHAPE_OP_GET, -ENOTDIR, "m 1 0 0", 2, KSHAPE_STRING },
		{ KSHAPE_OP_GET, -EDOM, "o 0", 1, KSHAPE_OBJECT },
		{ KSHAPE_OP_GET, -EDOM, "l x", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_GET, -EDOM, "l 0.5", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_SET, -ENOENT, "o z z", 1, KSHAPE_OBJECT },
		{ KSHAPE_OP_SET, -ENOENT, "l -4", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_SET, -ENOTDIR, "o x z", 2, KSHAPE_INT },
		{ KSHAPE_OP_SET, -EDOM, "o null", 1, KSHAPE_OBJECT },
		{ KSHAPE_OP_SET, -EDOM, "l 1 x", 2, KSHAPE_ARRAY },
		{ KSHAPE_OP_SET, -EDOM, "s b", 1, KSHAPE_SET },
		{ KSHAPE_OP_DELETE, -ENOENT, "m 2", 1, KSHAPE_MAP },
		{ KSHAPE_OP_DELETE, -ENOENT, "l 3", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_DELETE, -ENOENT, "o z", 1, KSHAPE_OBJECT },
		{ KSHAPE_OP_DELETE, -EDOM, "o 0", 1, KSHAPE_OBJECT },
		{ KSHAPE_OP_DELETE, -EDOM, "l x", 1, KSHAPE_ARRAY },
		{ KSHAPE_OP_DELETE, -ENOTDIR, "n x", 1, KSHAPE_INT },
		{ KSHAPE_OP_PUSH, -ENOENT, "z", 0, KSHAPE_OBJECT },
		{ KSHAPE_OP_PUSH, -EOPNOTSUPP, "m", 1, KSHAPE_MAP },
		{ KSHAPE_OP_PUSH, -EOPNOTSUPP, "", 0, KSHAPE_OBJECT },
		{ KSHAPE_OP_PUSH, -EOPNOTSUPP, "l 0", 2, KSHAPE_INT },
		{ KSHAPE_OP_CLEAR, -EOPNOTSUPP, "o", 1, KSHAPE_OBJECT },
		{ KSHAPE_OP_CLEAR, -EOPNOTSUPP, "m 1", 2, KSHAPE_STRING },
		{ KSHAPE_OP_DUMP, -ENOENT, "l 1 1", 2, KSHAPE_ARRAY },
		{ KSHAPE_OP_INSPECT, -ENOTDIR, "s a a", 2, KSHAPE_BOOLEAN },
	};
	struct kshape_store *store = store_of(SAMPLE);
	uint64_t bytes = settled(store).bytes;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		bool stores = cases[i].code == KSHAPE_OP_SET || cases[i].code == KSHAPE_OP_PUSH;
		const char *value = stores ? "[x]" : NULL;
		struct kshape_op op = op_at(cases[i].code, cases[i].path, value);

		note("case %zu", i);
		op.result = kshape_int(-1);
		CHECK_EQ(kshape_op(store, &op), cases[i].error);
		CHECK_EQ(op.result.type, KSHAPE_ABSENT);
		CHECK_EQ(op.result.len, cases[i].followed);
		CHECK_EQ(op.result.bits, cases[i].reached);
	}
	CHECK_CONTENTS(store, SAMPLE);
	CHECK_EQ(settled(store).bytes, bytes);
}

TEST(minus_zero_is_an_index_even_when_it_is_missing)
{
	struct kshape_store *store = store_of("[]");
	struct kshape_datum value;

	CHECK_EQ(kshape_delete_at(store, AT("-0.0")), -ENOENT);
	CHECK_EQ(kshape_get_at(store, AT("-0.0"), &value, NULL, 0), -ENOENT);
}

TEST(writes_that_lack_a_key_or_value_are_refused)
{
	static const char *const keys[] = { "", "m 1", "m 2", "l 0", "l 3", "o x", "o z" };
	struct kshape_store *store = store_of(SAMPLE);

	CHECK_EQ(kshape_delete_at(store, AT("")), -EINVAL);
	CHECK_EQ(kshape_set(store, handle_at(store, "l"), ABSENT, kshape_int(1)), -EINVAL);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		CHECK_EQ(kshape_set_at(store, AT(keys[i]), ABSENT), -EINVAL);
	CHECK_EQ(kshape_push_at(store, AT("l"), ABSENT), -EINVAL);
	CHECK_EQ(kshape_push_at(store, AT("s"), ABSENT), -EINVAL);
	CHECK_EQ(kshape_set_at(store, AT("s a"), kshape_bool(false)), -EDOM);
	CHECK_CONTENTS(store, SAMPLE);
}

TEST(a_long_string_needs_room)
{
	struct kshape_store *store = store_of("[" LONG_TEXT "]");
	char buffer[28] = "...........................";
	struct kshape_datum value;

	CHECK_OK(kshape_set_at(store, AT("1"), kshape_string("8 bytes!")));
	CHECK_OK(kshape_get_at(store, AT("1"), &value, NULL, 0));
	CHECK_DATUM(value, kshape_string("8 bytes!"));

	CHECK_EQ(kshape_get_at(store, AT("0"), &value, buffer, 25), -ENOBUFS);
	CHECK(value.type == KSHAPE_STRING && value.len == 26 && !value.bits);
	CHECK_EQ(strspn(buffer, "."), 27);
	CHECK_OK(kshape_get_at(store, AT("0"), &value, buffer, 26));
	CHECK_EQ(value.bits, ADDRESS(buffer));
	CHECK_TEXT(buffer, LONG_TEXT ".");
}
