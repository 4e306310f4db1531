// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Add, compare-and-set and exchange, in every kind of place. */
#include <stdio.h>

#include "sharing.h"

#define INT_LEAST	"-9223372036854775808"
#define INT_MOST	"9223372036854775807"
#define UINT_LEAST	"9223372036854775808"
#define UINT_MOST	"18446744073709551615"

typedef void (*check_fn)(struct kshape_store *store, const char *path);

/* Each key starts absent. */
static struct kshape_store *at_every_key(check_fn check)
{
	static const char *const paths[] = {
		"map k", ("map " LONG_TEXT), "large k", "object k", "dictionary k", "array 0",
		"sparse 9", "deep -1 0.5 k", "cache k",
	};
	struct kshape_store *store = store_of("null");
	uint32_t cache;

	CHECK_OK(load(store, append(wire("{map: Map{}, large: Map{}, deep: [Map{0.5: {}}],"),
				    "object: {}, dictionary: {a: 1}, array: [], sparse: []}")));
	set_numbers(store, handle_at(store, "large"), 0, 300);
	CHECK_OK(add_at(store, "dictionary b", 1));
	CHECK_OK(kshape_delete_at(store, AT("dictionary a")));
	CHECK_OK(kshape_set_at(store, AT("sparse 5000"), kshape_null()));
	CHECK_OK(kshape_cache_new(store, 1, HOUR, &cache));
	settle_at(store, "cache", KSHAPE_MAP, cache);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		note("path \"%s\"", paths[i]);
		check(store, paths[i]);
	}
	return store;
}

static void at_every_key_and_the_root(check_fn check)
{
	struct kshape_store *store = at_every_key(check);

	note("the root");
	check(store, "");
}

static void check_absent_keys(struct kshape_store *store, const char *path)
{
	struct kshape_place *place = AT(path);
	struct kshape_datum result;

	CHECK_EQ(kshape_add(store, place, ABSENT, kshape_double(0.5), NULL), -EBADE);
	CHECK_EQ(kshape_set_if(store, place, ABSENT, kshape_undefined(), kshape_int(1)),
		 -ECANCELED);
	CHECK_EQ(kshape_set_if(store, place, ABSENT, ABSENT, ABSENT), -EINVAL);
	CHECK_EQ(kshape_get_at(store, place, &result, NULL, 0), -ENOENT);

	CHECK_OK(kshape_add(store, place, ABSENT, kshape_int(-5), &result));
	CHECK_DATUM(result, kshape_int(-5));
	CHECK_EQ(kshape_set_if_absent(store, place, ABSENT, kshape_int(1)), -ECANCELED);
	CHECK_EQ(kshape_set_if(store, place, ABSENT, kshape_int(5), ABSENT), -ECANCELED);
	CHECK_OK(kshape_set_if(store, place, ABSENT, kshape_int(-5), ABSENT));

	CHECK_OK(kshape_exchange(store, place, ABSENT, kshape_int(6), &result, NULL, 0));
	CHECK_DATUM(result, ABSENT);
	CHECK_OK(kshape_set_if(store, place, ABSENT, kshape_int(6), ABSENT));

	CHECK_OK(kshape_set_if_absent(store, place, ABSENT, DOCUMENT("[{a: 1}]")));
	CHECK_WIRE(dump_at(store, place), wire("[{a: 1}]"));
}

TEST(each_makes_a_key_that_is_absent)
{
	at_every_key(check_absent_keys);
}

static void check_sums(struct kshape_store *store, const char *path)
{
	/* In the order in which an array's kind widens. */
	static const struct {
		const char *start, *amount, *sum;
		int error;
	} cases[] = {
		{ "1", "-3", "-2", 0 },
		{ "2.0", "3.0", "5", 0 },
		{ "2147483647", "1", "2147483648", 0 },
		{ "0.5", "1", "0.5", -EBADE },
		{ "1.0e30", "1", "1.0e30", -EBADE },
		{ "9007199254740992", "1", "9007199254740993", 0 },
		{ "2305843009213693951", "1", "2305843009213693952", 0 },
		{ "-2305843009213693952", "-1", "-2305843009213693953", 0 },
		{ INT_MOST, "1", UINT_LEAST, 0 },
		{ UINT_LEAST, "-1", INT_MOST, 0 },
		{ INT_MOST, UINT_LEAST, UINT_MOST, 0 },
		{ INT_LEAST, UINT_MOST, INT_MOST, 0 },
		{ UINT_LEAST, INT_LEAST, "0", 0 },
		{ "0", INT_LEAST, INT_LEAST, 0 },
		{ UINT_MOST, "1", UINT_MOST, -ERANGE },
		{ UINT_LEAST, UINT_LEAST, UINT_LEAST, -ERANGE },
		{ INT_LEAST, "-1", INT_LEAST, -ERANGE },
		{ INT_LEAST, INT_LEAST, INT_LEAST, -ERANGE },
		{ "1", "true", "1", -EBADE },
		{ "1", LONG_TEXT, "1", -EBADE },
		{ "undefined", "1", "undefined", -EBADE },
		{ LONG_TEXT, "1", LONG_TEXT, -EBADE },
	};
	struct kshape_place *place = AT(path);
	struct kshape_datum sum;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		note("path \"%s\": %s + %s", path, cases[i].start, cases[i].amount);
		CHECK_OK(kshape_set_at(store, place, scalar(cases[i].start)));
		CHECK_EQ(kshape_add(store, place, ABSENT, scalar(cases[i].amount), &sum),
			 cases[i].error);
		if (!cases[i].error)
			CHECK_DATUM(sum, scalar(cases[i].sum));
		CHECK_DATUM(value_at(store, path), scalar(cases[i].sum));
	}
}

TEST(a_sum_is_exact_or_an_error)
{
	at_every_key_and_the_root(check_sums);
}

static void check_equality(struct kshape_store *store, const char *path)
{
	const struct {
		struct kshape_datum stored, equal, unequal;
	} cases[] = {
		{ kshape_int(1), kshape_double(1), kshape_bool(true) },
		{ kshape_double(-0.0), kshape_int(0), kshape_string("") },
		{ kshape_double(__builtin_nan("")), kshape_double(-__builtin_nan("7")), ABSENT },
		{ kshape_double(1e300), kshape_double(1e300), kshape_double(-1e300) },
		{ scalar("9007199254740993"), scalar("9007199254740993"), kshape_double(0x1p53) },
		{ scalar(UINT_MOST), scalar(UINT_MOST), kshape_int(-1) },
		{ kshape_undefined(), kshape_undefined(), kshape_null() },
		{ scalar("eight..."), scalar("eight..."), scalar("eight..") },
		{ scalar(LONG_TEXT), scalar(LONG_TEXT), scalar("a-string-of-twenty-six-abd") },
	};
	struct kshape_place *place = AT(path);
	uint32_t same;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		note("path \"%s\", case %zu", path, i);
		CHECK_OK(kshape_set_at(store, place, cases[i].stored));
		CHECK_EQ(kshape_set_if(store, place, ABSENT, cases[i].unequal, kshape_int(7)),
			 -ECANCELED);
		CHECK_OK(kshape_set_if(store, place, ABSENT, cases[i].equal, kshape_int(7)));
		CHECK_DATUM(value_at(store, path), kshape_int(7));
	}

	CHECK_OK(kshape_set_if(store, place, ABSENT, kshape_int(7), DOCUMENT("[]")));
	same = handle_at(store, path);
	CHECK_EQ(kshape_set_if(store, place, ABSENT,
			       kshape_container(KSHAPE_ARRAY, new_handle(store, KSHAPE_ARRAY)),
			       kshape_null()), -ECANCELED);
	CHECK_OK(kshape_set_if(store, place, ABSENT, kshape_container(KSHAPE_ARRAY, same),
			       scalar(LONG_TEXT)));
	CHECK_DATUM(value_at(store, path), scalar(LONG_TEXT));
}

TEST(values_compare_as_keys_do)
{
	at_every_key_and_the_root(check_equality);
}

static void check_exchanges(struct kshape_store *store, const char *path)
{
	struct kshape_place *place = AT(path);
	char room[sizeof(LONG_TEXT) - 1];
	struct kshape_datum old;

	CHECK_OK(kshape_set_at(store, place, scalar(UINT_MOST)));
	CHECK_OK(kshape_exchange(store, place, ABSENT, scalar(LONG_TEXT), &old, NULL, 0));
	CHECK_DATUM(old, scalar(UINT_MOST));

	CHECK_EQ(kshape_exchange(store, place, ABSENT, kshape_null(), &old, room, sizeof(room) - 1),
		 -ENOBUFS);
	CHECK_EQ(old.len, sizeof(room));
	CHECK_OK(kshape_exchange(store, place, ABSENT, DOCUMENT("Set[1]"), &old, room,
				 sizeof(room)));
	CHECK_DATUM(old, scalar(LONG_TEXT));

	CHECK_OK(kshape_exchange(store, place, ABSENT, kshape_double(0.5), &old, NULL, 0));
	CHECK_EQ(old.type, KSHAPE_SET);
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(old.bits)), wire("Set[1]"));
	CHECK_DATUM(value_at(store, path), kshape_double(0.5));
}

TEST(an_exchange_gives_the_old_value_or_changes_nothing)
{
	at_every_key_and_the_root(check_exchanges);
}

/* What is there, if anything, is 1. */
static void check_all_refused(struct kshape_store *store, const char *path, int error)
{
	struct kshape_datum one = kshape_int(1), old;

	note("path \"%s\"", path);
	CHECK_EQ(add_at(store, path, 1), error);
	CHECK_EQ(kshape_set_if(store, AT(path), ABSENT, one, kshape_int(2)), error);
	CHECK_EQ(kshape_exchange(store, AT(path), ABSENT, kshape_int(2), &old, NULL, 0), error);
}

TEST(the_wrong_place_is_an_error)
{
	struct kshape_store *store = store_of("{set: Set[1], list: [1], object: {a: 1}}");
	struct kshape_buffer *before;
	uint32_t typed;

	CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT32, 1, &typed));
	settle_at(store, "typed", KSHAPE_ARRAY, typed);
	CHECK_EQ(kshape_restrict(store, AT("list"), KSHAPE_FROZEN), KSHAPE_FROZEN);
	CHECK_OK(kshape_define(store, AT("object"), scalar("a"), ABSENT, KSHAPE_NONWRITABLE));
	before = dump_at(store, AT(""));

	check_all_refused(store, "missing a", -ENOENT);
	check_all_refused(store, "object a b", -ENOTDIR);
	check_all_refused(store, "object 7", -EDOM);
	check_all_refused(store, "list name", -EDOM);
	check_all_refused(store, "typed 0", -EOPNOTSUPP);
	check_all_refused(store, "list 0", -EPERM);
	check_all_refused(store, "object a", -EPERM);
	CHECK_EQ(add_at(store, "list 1", 1), -EPERM);
	CHECK_EQ(add_at(store, "list", 1), -EBADE);
	CHECK_EQ(kshape_add(store, KSHAPE_HANDLE(handle_at(store, "")), ABSENT, kshape_int(1),
			    NULL), -EINVAL);
	CHECK_EQ(kshape_set_if(store, AT("set"), ABSENT, DOCUMENT("Set[1]"), kshape_null()),
		 -EINVAL);
	CHECK_WIRE(dump_at(store, AT("")), before);
}

TEST(the_root_cannot_be_deleted)
{
	struct kshape_store *store = store_of("1");
	struct kshape_datum old;

	CHECK_EQ(kshape_set_if(store, AT(""), ABSENT, kshape_int(1), ABSENT), -EINVAL);
	CHECK_EQ(kshape_exchange(store, AT(""), ABSENT, ABSENT, &old, NULL, 0), -EINVAL);
	CHECK_CONTENTS(store, "1");
}

TEST(the_value_of_a_member_of_a_set_is_true)
{
	struct kshape_store *store = store_of("Set[a, b]");
	struct kshape_datum yes = kshape_bool(true), old;

	CHECK_EQ(kshape_set_if_absent(store, AT("a"), ABSENT, yes), -ECANCELED);
	CHECK_OK(kshape_set_if_absent(store, AT("c"), ABSENT, yes));
	CHECK_OK(kshape_set_if(store, AT("b"), ABSENT, yes, ABSENT));
	CHECK_OK(kshape_exchange(store, AT("a"), ABSENT, yes, &old, NULL, 0));
	CHECK_DATUM(old, yes);
	CHECK_EQ(add_at(store, "a", 1), -EBADE);
	CHECK_EQ(add_at(store, "d", 1), -EDOM);
	CHECK_CONTENTS(store, "Set[a, c]");
}

TEST(the_keys_of_a_weak_map_are_containers)
{
	struct kshape_store *store = store_of("[]");
	struct kshape_datum key = kshape_container(KSHAPE_ARRAY, handle_at(store, "")), old;
	struct kshape_place weak = {};
	struct kshape_pair entry;

	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKMAP, &weak.handle));
	CHECK_OK(kshape_add(store, &weak, key, kshape_int(2), NULL));
	CHECK_OK(kshape_set_if(store, &weak, key, kshape_int(2), kshape_int(3)));
	CHECK_OK(kshape_exchange(store, &weak, key, kshape_int(4), &old, NULL, 0));
	CHECK_DATUM(old, kshape_int(3));
	CHECK_EQ(kshape_add(store, &weak, kshape_int(1), kshape_int(2), NULL), -EDOM);
	CHECK_EQ(kshape_move_to_end(store, &weak, key), -EOPNOTSUPP);
	CHECK_EQ(kshape_take_oldest(store, &weak, &entry, NULL, 0), -EOPNOTSUPP);
}

TEST(inherited_properties_count_as_absent)
{
	struct kshape_store *store = store_of("[{a: 10, b: 20, c: 30}, {}]");
	struct kshape_datum prototype = kshape_container(KSHAPE_OBJECT, handle_at(store, "0")), old;

	CHECK_OK(kshape_set_prototype(store, AT("1"), prototype));
	CHECK_OK(add_at(store, "1 a", 1));
	CHECK_OK(kshape_set_if_absent(store, AT("1"), scalar("b"), kshape_int(2)));
	CHECK_OK(kshape_exchange(store, AT("1"), scalar("c"), kshape_int(3), &old, NULL, 0));
	CHECK_DATUM(old, ABSENT);
	CHECK_CONTENTS(store, "[{a: 10, b: 20, c: 30}, {a: 1, b: 2, c: 3}]");
}

TEST(a_failed_condition_stops_a_batch)
{
	struct kshape_store *store = store_of("Map{a: 1, b: 2}");
	struct kshape_datum a = scalar("a"), nine = kshape_int(9);
	struct kshape_op ops[] = {
		{ .code = KSHAPE_OP_ADD, .key = a, .value = kshape_int(2) },
		{ .code = KSHAPE_OP_EXCHANGE, .key = a, .value = nine },
		{ .code = KSHAPE_OP_MOVE_TO_END, .key = a },
		{ .code = KSHAPE_OP_TAKE_OLDEST },
		{ .code = KSHAPE_OP_SET_IF, .key = a, .value = kshape_null(), .result = nine },
		{ .code = KSHAPE_OP_SET_IF, .key = a, .value = kshape_int(0), .result = nine },
		{ .code = KSHAPE_OP_CLEAR },
	};
	uint32_t done;

	CHECK_EQ(kshape_batch(store, ops, ARRAY_SIZE(ops), &done), -ECANCELED);
	CHECK_EQ(done, 5);
	CHECK_DATUM(ops[0].result, kshape_int(3));
	CHECK_DATUM(ops[1].result, kshape_int(3));
	CHECK_DATUM(ops[3].value, scalar("b"));
	CHECK_DATUM(ops[3].result, kshape_int(2));
	CHECK_CONTENTS(store, "Map{a: null}");
}

TEST(many_adds_give_each_sum_in_turn)
{
	static const char *const roots[] = { "Map{}", "{}" };
	enum { KEYS = 700, PAIRS = 3 * KEYS };
	static struct kshape_pair pairs[PAIRS];
	static char names[KEYS][32];

	for (size_t root = 0; root < ARRAY_SIZE(roots); root++) {
		struct kshape_store *store = store_of(roots[root]);
		struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, PAIRS);

		for (int i = 0; i < PAIRS; i++) {
			int key = i % KEYS;

			snprintf(names[key], sizeof(names[key]), "%0*d", 1 + key % 20, key);
			pairs[i].key = root || key % 3 ? kshape_string(names[key]) :
							 kshape_int(key);
			/* The last sum of every fiftieth key needs a box. */
			pairs[i].value = kshape_int(key % 50 ? -key : 1LL << 60);
		}
		CHECK_OK(kshape_add_many(store, &many));
		CHECK_EQ(many.done, PAIRS);
		for (int i = 0; i < PAIRS; i++) {
			int64_t key = i % KEYS, times = 1 + i / KEYS;
			struct kshape_datum stored;

			CHECK_DATUM(pairs[i].value,
				    kshape_int(key % 50 ? -key * times : times << 60));
			CHECK_OK(kshape_get(store, KSHAPE_ROOT, pairs[i].key, &stored, NULL, 0));
			CHECK_DATUM(stored, pairs[PAIRS - KEYS + key].value);
		}
	}
}

TEST(many_adds_stop_at_the_first_that_fails)
{
	struct kshape_store *store = store_of("Map{a: 1, b: null, c: 3}");
	struct kshape_pair pairs[] = {
		{ kshape_string("a"), kshape_int(5) },
		{ kshape_string("b"), kshape_int(5) },
		{ kshape_string("c"), kshape_int(5) },
	};
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, ARRAY_SIZE(pairs));

	CHECK_EQ(kshape_add_many(store, &many), -EBADE);
	CHECK_EQ(many.done, 1);
	CHECK_DATUM(pairs[0].value, kshape_int(6));
	CHECK_DATUM(pairs[2].value, kshape_int(5));
	CHECK_CONTENTS(store, "Map{a: 6, b: null, c: 3}");
}

TEST(a_full_store_takes_what_needs_no_memory)
{
	struct kshape_store *store = store_of("[Map{a: 1, b: 2}, {a: 1, b: 2}, [1, 2], 0]");
	static const char *const paths[][2] = {
		{ "0 a", "0 b" }, { "1 a", "1 b" }, { "2 0", "2 1" },
	};
	struct kshape_datum old;

	leave_no_room(store);
	CHECK_EQ(add_at(store, "0 " LONG_TEXT, 1), -EDQUOT);
	CHECK_EQ(add_at(store, "0 a", INT64_MAX), -EDQUOT);
	CHECK_EQ(kshape_exchange(store, AT("1 a"), ABSENT, scalar(LONG_TEXT), &old, NULL, 0),
		 -EDQUOT);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		CHECK_OK(add_at(store, paths[i][0], 4));
		CHECK_OK(kshape_set_if(store, AT(paths[i][1]), ABSENT, kshape_int(2), ABSENT));
	}
	CHECK_CONTENTS(store, "[Map{a: 5}, {a: 5}, [5, undefined], 0]");
}
