// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What each instruction gives, in both tiers. */
#include "programs.h"

#define MAX_63	"9223372036854775807"
#define TWO_63	"9223372036854775808"
#define MAX_64	"18446744073709551615"
#define BOXED	"a-boxed-string"

#define TYPES(types)	"types at select 0, row 0: " types
#define INEXACT(types)	"inexact at select 0, row 0: " types

/* Code that sets r2, then pairs of its one or two arguments and its answer. */
#define EXPECT_ANSWERS(code, ...) \
	expect_answers(test, code "; output r2", 0, (const char *const []){ __VA_ARGS__, NULL })

static void expect_answers(struct kunit *test, const char *code, u32 flags,
			   const char *const *pairs)
{
	struct program *program = assemble(test, code);
	char text[96];

	program->header.flags = flags;
	for (; *pairs; pairs += 2) {
		struct kshape_function *function = load_program(test, program);
		struct kshape_container *arguments;
		struct kshape_value value, key;
		u32 tier;

		snprintf(text, sizeof(text), "[%s undefined]", pairs[0]);
		arguments = container_for(test, text);
		value = lookup(arguments, kshape_int(0));
		key = lookup(arguments, kshape_int(1));
		for (tier = 0; tier < 2; tier++) {
			KUNIT_EXPECT_STREQ_MSG(test, call_answer(test, function, value, key),
					       pairs[1], "%s, of %s, in tier %u", code, pairs[0],
					       tier);
			kshape_function_optimise(function);
		}
	}
}

static void reads_give_undefined_for_what_is_missing(struct kunit *test)
{
	EXPECT_ANSWERS("get r2 r0 a", "{a 1}", "1",  "{b 1 a " BOXED "}", BOXED,
		       "{b 1}", "undefined",  "<a 1>", "undefined",  "null", "undefined",
		       "undefined", "undefined",  "7", "undefined");
	EXPECT_ANSWERS("get r2 r0 length", "[1 _ _]", "3",  BOXED, "14",  "'", "0",
		       "{length 9}", "9",  "(1)", "undefined");
	EXPECT_ANSWERS("get r2 r0 size", "(1 2)", "2",  "<1 2>", "1",  "[1]", "undefined");
	EXPECT_ANSWERS("index r2 r0 r1", "[5 6] 1", "6",  "[5 6] -0", "5",  "[5 6] 2", "undefined",
		       "[5 6] -1", "undefined",  "[5 6] 0.5", "undefined",  "[_ 6] 0", "undefined",
		       "[5] length", "1",  BOXED " 2", "b",  "abc 3", "undefined",
		       "abc -1", "undefined",  "{'-1 a} -1", "a",  "{'0 a} -0", "a",
		       "{'" MAX_64 " a} " MAX_64, "a",  "{a 1} a", "1",  "<1 2> 1", "undefined");
	EXPECT_ANSWERS("in r2 r0 r1", "a {a undefined}", "true",  "b {a 1}", "false",
		       "0 [_ 1]", "false",  "1 [_ undefined]", "true",  "length []", "true",
		       "a null", "false",  "0 abc", TYPES("int string"));
}

static void comparisons_are_exact_and_never_coerce(struct kunit *test)
{
	EXPECT_ANSWERS("eq r2 r0 r1", "1 1", "true",  "1 '1", "false",  "0 -0", "true",
		       "NaN NaN", "false",  "null undefined", "false",  "0 false", "false",
		       BOXED " " BOXED, "true",  "eight-ch eight-ch", "true",
		       MAX_64 " -1", "false",  MAX_64 " " MAX_64, "true",  "{} {}", "false");
	EXPECT_ANSWERS("eq r2 r0 0", "-0", "true",  "'", "false");
	EXPECT_ANSWERS("eq r2 r0 r0", "{}", "true",  "NaN", "false");
	EXPECT_ANSWERS("ne r2 r0 r1", "NaN NaN", "true",  "-0 0", "false",  "a b", "true");
	EXPECT_ANSWERS("lt r2 r0 r1", "-1 1", "true",  "1 1", "false",  "-0 0", "false",
		       "-1.5 -0.5", "true",  "-1.5 -1", "true",  "0 5e-324", "true",
		       "9007199254740992 9007199254740993", "true",  MAX_63 " " TWO_63, "true",
		       MAX_64 " 2^64", "true",  "-1e19 -" TWO_63, "true",
		       "-Infinity -1e19", "true",  "NaN 1", "false",  "null 1", "false",
		       "' a", "true",  "ab b", "true",  "'10 '9", "true",  "z \xc3\xa9", "true",
		       "a 1", TYPES("string int"),  "false true", TYPES("boolean boolean"),
		       "[] 0.5", TYPES("array double"));
	EXPECT_ANSWERS("le r2 r0 r1", "1 1", "true",  "2 1", "false",  "0 -0", "true",
		       "NaN NaN", "false",  "null null", "false",  BOXED " " BOXED, "true");
	EXPECT_ANSWERS("gt r2 r0 r1", "2 1", "true",  "1 1", "false",  "1 0.5", "true",
		       MAX_64 " -1", "true",  "Infinity " MAX_64, "true",  "1 NaN", "false",
		       "a undefined", "false");
	EXPECT_ANSWERS("ge r2 r0 r1", "1 1", "true",  "0 1", "false",  "0.5 0.5", "true",
		       "undefined 0", "false",  "1 NaN", "false");
}

static void truth_and_types_are_javascripts(struct kunit *test)
{
	EXPECT_ANSWERS("is_nullish r2 r0", "null", "true",  "undefined", "true",  "0", "false",
		       "false", "false");
	EXPECT_ANSWERS("not r2 r0", "0", "true",  "-0", "true",  "NaN", "true",  "'", "true",
		       "null", "true",  "undefined", "true",  "false", "true",  "'0", "false",
		       "5e-324", "false",  TWO_63, "false",  "[]", "false",  "{}", "false",
		       "true", "false");
	EXPECT_ANSWERS("typeof r2 r0", "undefined", "'undefined",  "null", "object",
		       "true", "boolean",  MAX_64, "number",  "NaN", "number",  "'", "string",
		       "()", "object");
	EXPECT_ANSWERS("move r2 1; jump_true 3 r0; move r2 2", "[]", "1",  "-0", "2");
	EXPECT_ANSWERS("move r2 1; jump_false 3 r0; move r2 2", "'", "1",  "a", "2");
	EXPECT_ANSWERS("move r2 1; jump_nullish 3 r0; move r2 2", "null", "1",  "false", "2");
	EXPECT_ANSWERS("move r2 1; jump_present 3 r0; move r2 2", "0", "1",  "undefined", "2");
}

static void searches_take_strings_and_arrays(struct kunit *test)
{
	EXPECT_ANSWERS("starts_with r2 r0 r1", BOXED " a-b", "true",  "abc '", "true",
		       "ab abc", "false",  "abc b", "false",  "null a", "undefined",
		       "abc 1", TYPES("string int"),  "[a] a", TYPES("array string"));
	EXPECT_ANSWERS("includes r2 r0 r1", "aaab aab", "true",  BOXED " string", "true",
		       "' '", "true",  "abc ac", "false",  "ab abc", "false",
		       "[1 NaN] NaN", "true",  "[0] -0", "true",  "[1] '1", "false",
		       "[1 _] undefined", "true",  "[1 2] undefined", "false",
		       "[0 1 2 3 4 5 6 7 " BOXED "] " BOXED, "true",  "undefined 1", "undefined",
		       "(1) 1", TYPES("set int"));
}

static void arithmetic_is_exact_or_a_fault(struct kunit *test)
{
	EXPECT_ANSWERS("add r2 r0 r1", "2 -5", "-3",  "-0 1", "1",
		       "2305843009213693951 1", "2305843009213693952",  MAX_63 " 1", TWO_63,
		       MAX_64 " -" TWO_63, MAX_63,  MAX_64 " 1", INEXACT("uint int"),
		       "0.5 0.5", INEXACT("double double"),  "a 1", TYPES("string int"),
		       "1 null", TYPES("int null"));
	EXPECT_ANSWERS("sub r2 r0 r1", "5 5", "0",  "0 " TWO_63, "-" TWO_63,
		       "-" TWO_63 " 1", INEXACT("int int"));
	EXPECT_ANSWERS("mul r2 r0 r1", "-3 -4", "12",  "-" TWO_63 " -1", TWO_63,
		       "4294967296 4294967296", INEXACT("int int"),
		       MAX_64 " -1", INEXACT("uint int"));
	EXPECT_ANSWERS("div r2 r0 r1", "-12 4", "-3",  "-" TWO_63 " -1", TWO_63,
		       "7 2", INEXACT("int int"),  "0 0", INEXACT("int int"));
	EXPECT_ANSWERS("mod r2 r0 r1", "-7 3", "-1",  "7 -3", "1",  MAX_64 " 10", "5",
		       "1 0", INEXACT("int int"));
	EXPECT_ANSWERS("negate r2 r0", "0", "-0",  "-0", "0",  "0.5", "-0.5",  "NaN", "NaN",
		       MAX_63, "-" MAX_63,  TWO_63, "-" TWO_63,  "-" TWO_63, TWO_63,
		       "-1e19", "10000000000000000000",  "10000000000000000000", "-1e19",
		       MAX_64, INEXACT("uint -"),  "true", TYPES("boolean -"));
}

static void a_strict_function_reads_nothing_from_null(struct kunit *test)
{
	static const char *const codes[] = {
		"get r2 r0 a; output 1", "index r2 r0 a; output 1", "includes r2 r0 a; output 1",
		"starts_with r2 r0 a; output 1",
	};
	static const char *const pairs[] = {
		"null", TYPES("null string"), "undefined", TYPES("undefined string"), "a", "1", NULL
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(codes); i++)
		expect_answers(test, codes[i], KSHAPE_PROGRAM_STRICT, pairs);
}

static void literals_are_written_as_documents(struct kunit *test)
{
	expect_answers(test,
		       "object; output a-boxed-name; array; output r0; output r1; close; close",
		       0, (const char *const []){ "(1) NaN", "{a-boxed-name [(1) NaN]}", NULL });
	expect_answers(test, "array; jump_false 3 r0; output a-boxed-string; close", 0,
		       (const char *const []){ "1", "[" BOXED "]", "0", "[]", NULL });
}

static struct kunit_case cases[] = {
	KUNIT_CASE(reads_give_undefined_for_what_is_missing),
	KUNIT_CASE(comparisons_are_exact_and_never_coerce),
	KUNIT_CASE(truth_and_types_are_javascripts),
	KUNIT_CASE(searches_take_strings_and_arrays),
	KUNIT_CASE(arithmetic_is_exact_or_a_fault),
	KUNIT_CASE(a_strict_function_reads_nothing_from_null),
	KUNIT_CASE(literals_are_written_as_documents),
	{}
};

KSHAPE_SUITE("query-instructions", cases);
