// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each kind of query over each kind of container. */
#include <kshape/array.h>

#include "programs.h"

#define ABOVE_ONE	"gt r2 r0 1; output r2"
#define DOUBLED		"mul r2 r0 2; output r2"
#define KEY		"output r1"
#define PAIR		"array; output r1; output r0; close"

struct example {
	enum job job;
	const char *where, *select;
	u64 limit;
	const char *want;
};

static void expect(struct kunit *test, struct kshape_container *source, struct example example)
{
	struct kshape_query query = {
		function_for(test, example.where), function_for(test, example.select), example.limit
	};
	u32 tier;

	for (tier = 0; tier < 2; tier++) {
		KUNIT_EXPECT_STREQ_MSG(test, answer(test, example.job, source, query), example.want,
				       "job %d, where %s, select %s, tier %u", example.job,
				       example.where, example.select, tier);
		if (query.where)
			kshape_function_optimise(query.where);
		if (query.select)
			kshape_function_optimise(query.select);
	}
}

#define EXPECT(source, ...)	expect(test, source, (struct example){ __VA_ARGS__ })
#define EXPECT_OF(text, ...)	EXPECT(container_for(test, text), __VA_ARGS__)

/* Its values are 3, 1 and 2. */
static void expect_every_job(struct kunit *test, struct kshape_container *source, const char *pairs,
			     const char *doubled)
{
	EXPECT(source, COLLECT, ABOVE_ONE, PAIR, .want = pairs);
	EXPECT(source, COLLECT, NULL, DOUBLED, .want = doubled);
	EXPECT(source, FIND, "lt r2 r0 3; output r2", .want = "1");
	EXPECT(source, COUNT, ABOVE_ONE, .want = "2");
	EXPECT(source, LEAST, ABOVE_ONE, .want = "2");
	EXPECT(source, GREATEST, NULL, DOUBLED, .want = "6");
}

static struct kshape_container *array_of_kind(struct kunit *test, u32 kind)
{
	static const char *const firsts[] = { "3", "0.5", "a" };
	static const u32 levels[] = { KSHAPE_NONEXTENSIBLE, KSHAPE_SEALED, KSHAPE_FROZEN };
	struct kshape_container *array = container_for(test, kind % 2 ? "[3 _ 1 2 _]" : "[3 1 2]");

	if (kind == KSHAPE_DICTIONARY) {
		KUNIT_ASSERT_EQ(test, kshape_array_set_length(array, KSHAPE_LENGTH_MAX), 0);
		KUNIT_ASSERT_EQ(test, kshape_array_set_length(array, 3), 0);
	} else if (kind > KSHAPE_HOLEY_ELEMENTS) {
		kshape_restrict(array, levels[(kind - KSHAPE_HOLEY_ELEMENTS - 1) / 2]);
	} else {
		must_set(test, array, kshape_int(0), value_for(test, firsts[kind / 2]));
		must_set(test, array, kshape_int(0), kshape_int(3));
	}
	KUNIT_ASSERT_EQ(test, array_of(test, array).kind, kind);
	return array;
}

static void arrays_of_every_kind_give_elements_and_indices(struct kunit *test)
{
	u32 kind;

	for (kind = 0; kind <= KSHAPE_DICTIONARY; kind++)
		expect_every_job(test, array_of_kind(test, kind),
				 kind % 2 ? "[[0 3] [3 2]]" : "[[0 3] [2 2]]",
				 kind % 2 ? "[6 _ 2 4 _]" : "[6 2 4]");
}

static void typed_arrays_give_their_numbers(struct kunit *test)
{
	const struct kshape_value values[] = { kshape_int(3), kshape_int(1), kshape_int(2) };
	u32 kind;

	for (kind = KSHAPE_DICTIONARY + 1; kind < KSHAPE_KINDS; kind++) {
		struct kshape_container *array = kshape_typed_array_new(test_store(test), kind, 3);

		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, array);
		must_set(test, new_container(test, KSHAPE_ARRAY), kshape_int(0), kshape_ref(array));
		kshape_put(array);
		KUNIT_ASSERT_EQ(test, kshape_array_set_range(array, 0, values, 3), 0);
		EXPECT(array, COLLECT, ABOVE_ONE, PAIR, .want = "[[0 3] [2 2]]");
	}
}

static void sets_maps_and_objects_give_values_and_keys(struct kunit *test)
{
	struct kshape_container *dictionary = container_for(test, "{gone 9 a 3 b 1 c 2}");

	must_delete(test, dictionary, kshape_text("gone"));
	expect_every_job(test, dictionary, "[[a 3] [c 2]]", "[6 2 4]");
	expect_every_job(test, container_for(test, "{a-boxed-name 3 b 1 eight-ch 2}"),
			 "[[a-boxed-name 3] [eight-ch 2]]", "[6 2 4]");
	expect_every_job(test, container_for(test, "<NaN 3 b 1 [7] 2>"), "[[NaN 3] [[7] 2]]",
			 "[6 2 4]");
	expect_every_job(test, container_for(test, "(3 1 2)"), "[[3 3] [2 2]]", "[6 2 4]");
}

static void no_rows_give_nothing(struct kunit *test)
{
	struct kshape_container *empty = new_container(test, type_param(test));

	EXPECT(empty, COLLECT, ABOVE_ONE, .want = "[]");
	EXPECT(empty, COUNT, .want = "0");
	EXPECT(empty, FIND, .want = "_");
	EXPECT(empty, LEAST, .want = "_");
}

static void a_limit_stops_before_a_later_fault(struct kunit *test)
{
	struct kshape_container *array = container_for(test, "[2 0 _ 3 a 4]");

	EXPECT(array, COLLECT, ABOVE_ONE, NULL, 2, "[2 3]");
	EXPECT(array, COLLECT, NULL, DOUBLED, 3, "[4 0 6]");
	EXPECT(array, COUNT, ABOVE_ONE, NULL, 2, "2");
	EXPECT(array, GREATEST, NULL, NULL, 3, "3");
	EXPECT(array, FIND, ABOVE_ONE, KEY, .want = "0");
	EXPECT(array, COUNT, ABOVE_ONE, NULL, 3, "types at where 0, row 4: string int");
}

static void a_fault_names_the_first_row_that_fails(struct kunit *test)
{
	EXPECT_OF("[2 _ 0.5 a]", COLLECT, NULL, DOUBLED,
		  .want = "inexact at select 0, row 2: double int");
	EXPECT_OF("<a {n 0} b {n 1} c {n []}>", COUNT, "get r2 r0 n; gt r2 r2 1; output r2",
		  .want = "types at where 1, row 2: array int");
	EXPECT_OF("[Infinity a]", COLLECT, ABOVE_ONE, DOUBLED,
		  .want = "inexact at select 0, row 0: double int");
	EXPECT_OF("[1 null a]", LEAST, .want = "types at extreme 0, row 2: string int");
	EXPECT_OF("[1]", GREATEST, NULL, PAIR, .want = "types at extreme 0, row 0: array -");
	EXPECT_OF("[a]", COUNT, NULL, DOUBLED, .want = "1");
}

static void extremes_pass_over_what_has_no_order(struct kunit *test)
{
	EXPECT_OF("[NaN null 0.5 undefined -1.5 18446744073709551615]", LEAST, .want = "-1.5");
	EXPECT_OF("[NaN 0.5 18446744073709551615 -1]", GREATEST, .want = "18446744073709551615");
	EXPECT_OF("[b a-boxed-string null a-boxed-strinG]", LEAST, .want = "a-boxed-strinG");
	EXPECT_OF("[NaN null]", GREATEST, .want = "_");
}

static void results_have_the_narrowest_kind(struct kunit *test)
{
	static const struct {
		const char *source, *where;
		u32 kind;
	} examples[] = {
		{ "[null _ 2]", ABOVE_ONE, KSHAPE_PACKED_SMI },
		{ "[null Infinity]", ABOVE_ONE, KSHAPE_PACKED_DOUBLE },
		{ "[1 _]", NULL, KSHAPE_HOLEY_SMI },
		{ "[_ 0.5]", NULL, KSHAPE_HOLEY_DOUBLE },
		{ "[_ a]", NULL, KSHAPE_HOLEY_ELEMENTS },
	};
	struct kshape_value result;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(examples); i++) {
		struct kshape_container *source = container_for(test, examples[i].source);
		struct kshape_query query = { function_for(test, examples[i].where) };

		KUNIT_ASSERT_EQ(test, run_job(COLLECT, source, &query, &result), 0);
		KUNIT_EXPECT_EQ(test, array_of(test, result.container).kind, examples[i].kind);
		kshape_put(result.container);
	}
}

static void the_longest_array_takes_time_only_for_its_elements(struct kunit *test)
{
	struct kshape_container *array = container_for(test, "[1]");
	struct kshape_function *includes = function_for(test, "includes r2 r0 r1; output r2");
	struct kshape_value last = kshape_int(KSHAPE_LENGTH_MAX - 1), result;

	must_set(test, array, last, kshape_int(2));
	EXPECT(array, FIND, ABOVE_ONE, KEY, .want = "4294967294");
	KUNIT_EXPECT_STREQ(test, call_answer(test, includes, kshape_ref(array), kshape_int(2)),
			   "true");
	KUNIT_EXPECT_STREQ(test, call_answer(test, includes, kshape_ref(array), kshape_undefined()),
			   "true");
	KUNIT_ASSERT_EQ(test, run_job(COLLECT, array, &QUERY(NULL, function_for(test, DOUBLED)),
				      &result), 0);
	KUNIT_EXPECT_TRUE(test, holds(test, result.container, last, kshape_int(4)));
	KUNIT_EXPECT_EQ(test, array_of(test, result.container).holes, KSHAPE_LENGTH_MAX - 2);
	kshape_put(result.container);
}

static void a_result_outlasts_its_function(struct kunit *test)
{
	struct program *program = assemble(test, "output a-boxed-string");
	struct kshape_query query = {};
	struct kshape_value result;
	enum job job;

	for (job = FIND; job <= GREATEST; job += GREATEST - FIND) {
		query.select = kshape_function_create(test_store(test), program, program->size);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, query.select);
		KUNIT_EXPECT_EQ(test, run_job(job, container_for(test, "[1]"), &query, &result), 0);
		kshape_function_put(query.select);
		KUNIT_EXPECT_TRUE(test, same(test, result, kshape_text("a-boxed-string")));
		kshape_value_put(test_store(test), result);
	}
}

static void what_does_not_fit_together_is_refused(struct kunit *test)
{
	struct kshape_container *foreign = new_in(test, new_store(test, NULL), KSHAPE_ARRAY);
	struct kshape_function *function = function_for(test, KEY);
	struct kshape_value one = kshape_int(1), result;

	KUNIT_EXPECT_EQ(test, kshape_query_count(foreign, &QUERY(function)), -EXDEV);
	KUNIT_EXPECT_EQ(test, kshape_query_find(foreign, &QUERY(NULL, function), &result), -EXDEV);
	KUNIT_EXPECT_EQ(test, kshape_query_count(new_container(test, KSHAPE_WEAKMAP), &QUERY()),
			-EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kshape_query_call(&QUERY(NULL, function), one, kshape_ref(foreign),
						&result), -EXDEV);
	KUNIT_EXPECT_EQ(test, kshape_query_call(&QUERY(), one, one, &result), -EINVAL);
	KUNIT_EXPECT_EQ(test, kshape_query_call(&QUERY(function, function), one, one, &result),
			-EINVAL);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(arrays_of_every_kind_give_elements_and_indices),
	KUNIT_CASE(typed_arrays_give_their_numbers),
	KUNIT_CASE(sets_maps_and_objects_give_values_and_keys),
	KUNIT_CASE_PARAM(no_rows_give_nothing, container_types_gen_params),
	KUNIT_CASE(a_limit_stops_before_a_later_fault),
	KUNIT_CASE(a_fault_names_the_first_row_that_fails),
	KUNIT_CASE(extremes_pass_over_what_has_no_order),
	KUNIT_CASE(results_have_the_narrowest_kind),
	KUNIT_CASE(the_longest_array_takes_time_only_for_its_elements),
	KUNIT_CASE(a_result_outlasts_its_function),
	KUNIT_CASE(what_does_not_fit_together_is_refused),
	{}
};

KSHAPE_SUITE("query-jobs", cases);
