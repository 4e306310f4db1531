// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Queries at the limits of work and of memory. */
#include <kshape/object.h>

#include "core/word.h"
#include "programs.h"

/* Comparing a string with itself counts as work, but takes no time. */
#define BULK		SZ_512K
#define BULKS_ALLOWED	(KSHAPE_WORK_MAX / BULK - 1)

static struct kshape_value zeros(struct kunit *test, u32 len)
{
	return kshape_string(new_zeros(test, len, 1), len);
}

/* A function that spends so many bulks on its value, which is one, and then runs @rest. */
static struct kshape_function *spender(struct kunit *test, u32 bulks, const char *rest)
{
	struct program *program = assemble(test, "");

	while (bulks--)
		emit_text(test, program, "eq r2 r0 r0");
	emit_text(test, program, rest);
	seal_program(program);
	return load_program(test, program);
}

static void expect_in_both_tiers(struct kunit *test, struct kshape_function *function,
				 struct kshape_value value, struct kshape_value key,
				 const char *want)
{
	KUNIT_EXPECT_STREQ(test, call_answer(test, function, value, key), want);
	kshape_function_optimise(function);
	KUNIT_EXPECT_STREQ(test, call_answer(test, function, value, key), want);
}

static void the_instruction_that_passes_the_limit_is_the_fault(struct kunit *test)
{
	struct kshape_value bulk = zeros(test, BULK);

	expect_in_both_tiers(test, spender(test, BULKS_ALLOWED, "not r2 r2; output r2"), bulk,
			     kshape_null(), "false");
	expect_in_both_tiers(test, spender(test, BULKS_ALLOWED + 1, "not r2 r2; output r2"), bulk,
			     kshape_null(), "work at select 127, row 0: string string");
}

static void each_row_has_the_whole_limit(struct kunit *test)
{
	struct kshape_function *function = spender(test, BULKS_ALLOWED, "output r2");
	struct kshape_container *rows = new_container(test, KSHAPE_ARRAY);
	u32 i;

	for (i = 0; i < 3; i++)
		must_set(test, rows, kshape_int(i), zeros(test, BULK));
	kshape_function_optimise(function);
	KUNIT_EXPECT_STREQ(test, answer(test, COUNT, rows, QUERY(function)), "3");
}

static void searches_count_as_work(struct kunit *test)
{
	struct kshape_value bulk = zeros(test, BULK), part = zeros(test, SZ_1K);

	/* It nearly matches everywhere. */
	((char *)part.bytes)[part.len - 1] = 1;
	expect_in_both_tiers(test, spender(test, BULKS_ALLOWED, "includes r2 r0 r1; output r2"),
			     bulk, part, "work at select 127, row 0: string string");
	expect_in_both_tiers(test, spender(test, BULKS_ALLOWED, "includes r2 r1 r0; output r2"),
			     bulk, value_for(test, "[1 2]"),
			     "work at select 127, row 0: array string");
}

static void each_prototype_that_is_asked_counts_as_work(struct kunit *test)
{
	struct kshape_function *index = function_for(test, "index r2 r0 r1; output r2");
	struct kshape_container *heir = container_for(test, "{a 1}");
	u32 depth;

	for (depth = 0; depth < KSHAPE_WORK_MAX / KSHAPE_KEY_MAX; depth++) {
		struct kshape_container *prototype = heir;

		heir = new_container(test, KSHAPE_OBJECT);
		KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(heir, prototype), 0);
	}
	expect_in_both_tiers(test, index, kshape_ref(heir), kshape_text("a"), "1");
	expect_in_both_tiers(test, index, kshape_ref(heir), zeros(test, KSHAPE_KEY_MAX),
			     "work at select 0, row 0: object string");
}

static void a_long_name_counts_as_work_in_both_tiers(struct kunit *test)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);
	struct program *program = assemble(test, "");
	struct kshape_value name = zeros(test, U8_MAX);
	u8 operand = add_constant(program, name);
	u32 i, reads = 120, comparisons = 128;

	must_set(test, object, name, kshape_int(1));
	for (i = 0; i < comparisons; i++)
		emit_text(test, program, "eq r2 r0 r0");
	for (i = 0; i < reads; i++)
		emit(program, KSHAPE_BC_GET, 2, 1, operand);
	emit_text(test, program, "output r2");
	seal_program(program);
	/* The comparisons leave 30,720 steps: enough for the instructions and all names but one. */
	expect_in_both_tiers(test, load_program(test, program), zeros(test, BULK - 240),
			     kshape_ref(object), "work at select 247, row 0: object string");
}

/* Give the job a little more room each time, so that it fails at each of its allocations. */
static u64 room_needed(struct kunit *test, enum job job, const char *rows, const char *select,
		       const char *want)
{
	struct kshape_container *source = container_for(test, rows);
	struct kshape_query query = { .select = function_for(test, select) };
	struct kshape_store *store = test_store(test);
	u64 quota = store->max_bytes, bytes = settled_stat(store).bytes, room;

	for (room = 0;; room += 16 + room / 8) {
		const char *got;

		store->max_bytes = bytes + room;
		got = answer(test, job, source, query);
		store->max_bytes = quota;
		KUNIT_ASSERT_EQ(test, settled_stat(store).bytes, bytes);
		if (!strcmp(got, want))
			return room;
		KUNIT_ASSERT_STREQ(test, got, "error -" __stringify(EDQUOT));
		KUNIT_ASSERT_LT(test, room, SZ_64K);
	}
}

static void a_query_that_fails_on_the_quota_keeps_nothing(struct kunit *test)
{
	static const char literal[] = "object; output k; array; output r0; close; close";

	KUNIT_EXPECT_GT(test, room_needed(test, COLLECT, "[a-boxed-string _ ()]", literal,
					  "[{k [a-boxed-string]} _ {k [()]}]"), 0);
	KUNIT_EXPECT_GT(test, room_needed(test, FIND, "[NaN]", literal, "{k [NaN]}"), 0);
}

static void a_full_store_can_be_asked_for_what_it_holds(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, room_needed(test, COUNT, "[1]", NULL, "1"), 0);
	KUNIT_EXPECT_EQ(test, room_needed(test, FIND, "[{a 1}]", NULL, "{a 1}"), 0);
	KUNIT_EXPECT_EQ(test, room_needed(test, FIND, "[a-boxed-string]", NULL, "a-boxed-string"),
			0);
	KUNIT_EXPECT_EQ(test, room_needed(test, LEAST, "[a-boxed-string]", "output r0",
					  "a-boxed-string"), 0);
	KUNIT_EXPECT_EQ(test, room_needed(test, LEAST, "[1]", "output a-boxed-string",
					  "a-boxed-string"), 0);
}

static void results_cannot_overflow_a_count_of_references(struct kunit *test)
{
	struct kshape_container *rows = container_for(test, "[{}]");
	refcount_t *refs = &lookup(rows, kshape_int(0)).container->cell.refs;

	refcount_add(KSHAPE_SHARES_MAX, refs);
	KUNIT_EXPECT_STREQ(test, answer(test, COLLECT, rows, QUERY()),
			   "error -" __stringify(EOVERFLOW));
	KUNIT_EXPECT_FALSE(test, refcount_sub_and_test(KSHAPE_SHARES_MAX, refs));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(the_instruction_that_passes_the_limit_is_the_fault),
	KUNIT_CASE(each_row_has_the_whole_limit),
	KUNIT_CASE(searches_count_as_work),
	KUNIT_CASE(each_prototype_that_is_asked_counts_as_work),
	KUNIT_CASE(a_long_name_counts_as_work_in_both_tiers),
	KUNIT_CASE(a_query_that_fails_on_the_quota_keeps_nothing),
	KUNIT_CASE(a_full_store_can_be_asked_for_what_it_holds),
	KUNIT_CASE(results_cannot_overflow_a_count_of_references),
	{}
};

KSHAPE_SUITE("query-limits", cases);
