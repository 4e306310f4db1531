// SPDX-License-Identifier: GPL-2.0 OR MIT
/* When a function is optimised, and why it stops being so. */
#include <kshape/array.h>
#include <kshape/object.h>

#include "programs.h"

#define HOT		1000
#define HOT_AGAIN	500
#define IS_ADULT	"get r2 r0 age; ge r2 r2 18; output r2"

static struct kshape_container *copies(struct kunit *test, const char *row, u32 count)
{
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);

	KUNIT_ASSERT_EQ(test, kshape_array_set_length(array, count), 0);
	KUNIT_ASSERT_EQ(test, kshape_array_fill(array, value_for(test, row), 0, count), 0);
	return array;
}

static s64 count_copies(struct kunit *test, struct kshape_function *where, const char *row,
			u32 count)
{
	return kshape_query_count(copies(test, row, count), &QUERY(where));
}

static void a_function_turns_hot_at_its_thousandth_call(struct kunit *test)
{
	struct kshape_function *function = function_for(test, IS_ADULT);

	KUNIT_EXPECT_EQ(test, count_copies(test, function, "{age 20}", HOT - 1), HOT - 1);
	KUNIT_EXPECT_FALSE(test, info_for(function).optimised);
	KUNIT_EXPECT_EQ(test, count_copies(test, function, "{age 20}", 1), 1);
	KUNIT_EXPECT_TRUE(test, info_for(function).optimised);
	KUNIT_EXPECT_EQ(test, count_copies(test, function, "{age 10}", 100), 0);
	KUNIT_EXPECT_EQ(test, info_for(function).calls, HOT + 100);
	KUNIT_EXPECT_EQ(test, info_for(function).optimised_calls, 100);
	KUNIT_EXPECT_EQ(test, info_for(function).optimisations, 1);
}

static void one_long_query_changes_tier_and_counts_each_row_once(struct kunit *test)
{
	struct kshape_query query = {
		function_for(test, IS_ADULT), function_for(test, "get r2 r0 age; output r2")
	};
	struct kshape_container *result =
		kshape_query_collect(copies(test, "{age 20}", 3 * HOT), &query);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, result);
	KUNIT_EXPECT_EQ(test, size_of(result), 3 * HOT);
	kshape_put(result);
	KUNIT_EXPECT_EQ(test, info_for(query.where).calls, 3 * HOT);
	KUNIT_EXPECT_EQ(test, info_for(query.select).calls, 3 * HOT);
	KUNIT_EXPECT_GT(test, info_for(query.where).optimised_calls, HOT);
	KUNIT_EXPECT_GT(test, info_for(query.select).optimised_calls, HOT);
}

static void each_deopt_has_its_reason_and_is_learnt_from(struct kunit *test)
{
	static const struct {
		const char *usual, *odd;
		s64 count;
		struct kshape_deopt deopt;
	} examples[] = {
		{ "{age 20}", "{id 1 age 20}", 1, { 0, KSHAPE_DEOPT_WRONG_SHAPE } },
		{ "{age 20}", "{}", 0, { 0, KSHAPE_DEOPT_WRONG_SHAPE } },
		{ "{age 20}", "[20]", 0, { 0, KSHAPE_DEOPT_NOT_AN_OBJECT } },
		{ "{age 20}", "{age Infinity}", 1, { 1, KSHAPE_DEOPT_NOT_AN_INTEGER } },
		{ "{age 20}", "{age null}", 0, { 1, KSHAPE_DEOPT_NOT_AN_INTEGER } },
		{ "{age Infinity}", "{age old}", -EDOM, { 1, KSHAPE_DEOPT_NOT_A_NUMBER } },
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(examples); i++) {
		struct kshape_function *function = function_for(test, IS_ADULT);
		struct kshape_function_info info;

		KUNIT_EXPECT_EQ(test, count_copies(test, function, examples[i].usual, 1), 1);
		kshape_function_optimise(function);
		KUNIT_EXPECT_EQ(test, count_copies(test, function, examples[i].odd, 1),
				examples[i].count);
		info = info_for(function);
		KUNIT_EXPECT_FALSE(test, info.optimised);
		KUNIT_EXPECT_EQ(test, info.deopt_count, 1);
		KUNIT_EXPECT_MEMEQ(test, info.deopts, &examples[i].deopt, sizeof(*info.deopts));

		count_copies(test, function, examples[i].usual, HOT_AGAIN - 2);
		KUNIT_EXPECT_FALSE(test, info_for(function).optimised);
		count_copies(test, function, examples[i].usual, 2);
		KUNIT_EXPECT_EQ(test, count_copies(test, function, examples[i].odd, 1),
				examples[i].count);
		info = info_for(function);
		KUNIT_EXPECT_TRUE_MSG(test, info.optimised && info.optimisations == 2, "%s",
				      examples[i].odd);
	}
}

static void an_inherited_field_is_read_as_it_is_now(struct kunit *test)
{
	struct kshape_container *rows = copies(test, "{}", 3);
	struct kshape_container *prototype = container_for(test, "{}");
	struct kshape_function *function = function_for(test, IS_ADULT);

	KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(lookup(rows, kshape_int(0)).container,
							  prototype), 0);
	KUNIT_EXPECT_EQ(test, kshape_query_count(rows, &QUERY(function)), 0);
	kshape_function_optimise(function);
	must_set(test, prototype, kshape_text("age"), kshape_int(20));
	KUNIT_EXPECT_EQ(test, kshape_query_count(rows, &QUERY(function)), 3);
}

static void a_function_does_not_flip_forever(struct kunit *test)
{
	const u32 fields = KSHAPE_DEOPTS_MAX + 3;
	struct kshape_container *row = new_container(test, KSHAPE_ARRAY);
	struct program *program = assemble(test, "");
	struct kshape_function *function;
	u32 i;

	/* Each comparison has a guard of its own to fail. */
	for (i = 0; i < fields; i++) {
		must_set(test, row, kshape_int(i), kshape_int(1));
		emit(program, KSHAPE_BC_INDEX, 2, 0, add_constant(program, kshape_int(i)));
		emit_text(test, program, "gt r2 r2 0");
	}
	emit_text(test, program, "output r2");
	seal_program(program);
	function = load_program(test, program);
	for (i = 0; i < fields; i++) {
		KUNIT_EXPECT_STREQ(test,
				   call_answer(test, function, kshape_ref(row), kshape_null()),
				   "true");
		kshape_function_optimise(function);
		must_set(test, row, kshape_int(i), value_for(test, "0.5"));
	}
	KUNIT_EXPECT_EQ(test, info_for(function).deopt_count, KSHAPE_DEOPTS_MAX);
	KUNIT_EXPECT_EQ(test, info_for(function).optimisations, KSHAPE_DEOPTS_MAX + 1);
	KUNIT_EXPECT_EQ(test, info_for(function).optimised_calls, fields - 1 - KSHAPE_DEOPTS_MAX);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_function_turns_hot_at_its_thousandth_call),
	KUNIT_CASE(one_long_query_changes_tier_and_counts_each_row_once),
	KUNIT_CASE(each_deopt_has_its_reason_and_is_learnt_from),
	KUNIT_CASE(an_inherited_field_is_read_as_it_is_now),
	KUNIT_CASE(a_function_does_not_flip_forever),
	{}
};

KSHAPE_SUITE("query-tiers", cases);
