// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JavaScript's methods at their edges, and under each level of integrity. */
#include "spelling.h"

static const struct {
	const char *before;
	struct call call;
	const char *after;	/* NULL if it is unchanged */
	const char *result;
	s64 returns;
} rows[] = {
	{ "", { POP }, NULL, "", -ENOENT },
	{ "", { SHIFT }, NULL, "", -ENOENT },
	{ "1s", { POP }, "1", "s" },
	{ "1_", { POP }, "1", "u" },
	{ "z_t", { SHIFT }, "_t", "z" },
	{ "_1", { SHIFT }, "1", "u" },
	{ "b", { SHIFT }, "", "b" },

	{ "1_3", { SPLICE, "hs" }, "hs1_3", "" },
	{ "1_34", { SPLICE, "", 0, 2 }, "34", "1_" },
	{ "1_34", { SPLICE, "9", 0, 2 }, "934", "1_" },
	{ "12_4", { SPLICE, "789", 1, 1 }, "1789_4", "2" },
	{ "1s_s_", { SPLICE, "", -4, 2 }, "1s_", "s_" },
	{ "123", { SPLICE, "7", -9, END }, "7", "123" },
	{ "123", { SPLICE, "78", 9, 9 }, "12378", "" },
	{ "123", { SPLICE, "", S64_MIN, -1 }, "", "123" },
	{ "", { SPLICE }, NULL, "" },

	{ "1_3", { FILL, "s", 0, END }, "sss", "" },
	{ "1234", { FILL, "h", -3, -1 }, "1hh4", "" },
	{ "1234", { FILL, "7", -9, 1 }, "7234", "" },
	{ "1234", { FILL, "7", 3, 1 }, NULL, "" },
	{ "1234", { FILL, "7", 4, 9 }, NULL, "" },
	{ "12", { SET_RANGE, "hsb", 1 }, "1hsb", "" },
	{ "12", { SET_RANGE, "78", 4 }, "12__78", "" },
	{ "12", { SET_RANGE, "", 9 }, NULL, "" },
	{ "12", { SET_RANGE, "s_", 0 }, NULL, "", -EINVAL },
	{ "1s", { LENGTH, .a = 4 }, "1s__", "" },
	{ "1s_s", { LENGTH, .a = 1 }, "1", "" },

	{ "1_s4", { SLICE, .a = 1, .b = -1 }, NULL, "_s" },
	{ "1_h4", { SLICE, .a = S64_MIN, .b = END }, NULL, "1_h4" },
	{ "1234", { SLICE, .a = -1, .b = 2 }, NULL, "" },
	{ "1_", { CONCAT, "_hs" }, NULL, "1__hs" },
	{ "s_", { CONCAT }, NULL, "s_s_" },
	{ "1_z", { FROM }, NULL, "1uz" },

	{ "121", { INDEX_OF, "1", 1 }, NULL, "", 2 },
	{ "121", { INDEX_OF, "1", -1 }, NULL, "", 2 },
	{ "121", { INDEX_OF, "1", -9 }, NULL, "", 0 },
	{ "121", { INDEX_OF, "1", 3 }, NULL, "", -ENOENT },
	{ "_10", { INDEX_OF, "z" }, NULL, "", 2 },
	{ "h_z", { INDEX_OF, "0" }, NULL, "", 2 },
	{ "s_z", { INDEX_OF, "0" }, NULL, "", 2 },
	{ "h_2", { INDEX_OF, "2" }, NULL, "", 2 },
	{ "bts", { INDEX_OF, "s" }, NULL, "", 2 },
	{ "stb", { INDEX_OF, "b" }, NULL, "", 2 },
	{ "hn", { INDEX_OF, "n" }, NULL, "", -ENOENT },
	{ "_u", { INDEX_OF, "u" }, NULL, "", 1 },
	{ "1_", { INDEX_OF, "u" }, NULL, "", -ENOENT },
	{ "12", { INDEX_OF, "_" }, NULL, "", -EINVAL },
	{ "hn", { INCLUDES, "n" }, NULL, "", 1 },
	{ "sn", { INCLUDES, "n" }, NULL, "", 1 },
	{ "h_", { INCLUDES, "n" }, NULL, "", 0 },
	{ "h_", { INCLUDES, "u" }, NULL, "", 1 },
	{ "_1", { INCLUDES, "u", 1 }, NULL, "", 0 },
	{ "12", { INCLUDES, "u" }, NULL, "", 0 },
};

static void check_rows(struct kunit *test, void (*start)(struct subject *, const char *))
{
	struct subject *subject = new_subject(test);
	u32 i;

	for (i = 0; i < ARRAY_SIZE(rows); i++) {
		start(subject, rows[i].before);
		KUNIT_EXPECT_EQ_MSG(test, perform(subject, rows[i].call), rows[i].returns, "row %u",
				    i);
		KUNIT_EXPECT_STREQ_MSG(test, subject->result, rows[i].result, "row %u", i);
		KUNIT_EXPECT_STREQ_MSG(test, spelling_of(subject), rows[i].after ?: rows[i].before,
				       "row %u", i);
	}
}

static void methods_give_what_javascript_does(struct kunit *test)
{
	check_rows(test, start_from);
}

static void a_dictionary_gives_the_same(struct kunit *test)
{
	check_rows(test, start_sparse);
}

static void a_search_finds_each_place_among_integers_of_either_sign(struct kunit *test)
{
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	s64 i;

	for (i = -100; i < 100; i++)
		KUNIT_ASSERT_EQ(test, kshape_push(array, kshape_int(i)), 0);
	KUNIT_ASSERT_EQ(test, kshape_array_shift(array, NULL), 0);
	KUNIT_ASSERT_EQ(test, kshape_array_pop(array, NULL), 0);
	for (i = -100; i < 100; i++)
		KUNIT_EXPECT_EQ(test, kshape_array_index_of(array, kshape_int(i), 0),
				abs(2 * i + 1) == 199 ? -ENOENT : i + 99);
	KUNIT_EXPECT_EQ(test, kshape_array_includes(array, kshape_int((1LL << 32) + 5), 0), 0);
}

static void a_search_tells_apart_long_strings_that_end_alike(struct kunit *test)
{
	static const char *const texts[] = {
		"one same ending", "two same ending", "three same ending", "one same ending!",
	};
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	int i;

	KUNIT_ASSERT_EQ(test, kshape_push(array, kshape_int(S64_MAX)), 0);
	for (i = 0; i < ARRAY_SIZE(texts); i++) {
		KUNIT_EXPECT_EQ(test, kshape_array_index_of(array, kshape_text(texts[i]), 0),
				-ENOENT);
		KUNIT_ASSERT_EQ(test, kshape_push(array, kshape_text(texts[i])), 0);
		KUNIT_EXPECT_EQ(test, kshape_array_index_of(array, kshape_text(texts[i]), 0),
				i + 1);
	}
}

static void a_long_search_goes_on_across_read_sections(struct kunit *test)
{
	struct subject *subject = new_subject(test);

	start_with(subject, kshape_array_new(test_store(test), 70000));
	MUST(subject, FILL, "1", 0, 65536);
	MUST(subject, SET, "0", 69999);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INDEX_OF, "0"), 69999);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INCLUDES, "u"), 1);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INCLUDES, "2"), 0);
}

/* The levels from @refused_from up forbid the call. */
static const struct {
	struct call call;
	u32 refused_from;
	const char *before, *after;
} guarded[] = {
#define NEVER (KSHAPE_FROZEN + 1)
	{ { SET, "s", 0 }, KSHAPE_FROZEN, "1_3", "s_3" },
	{ { SET, "s", 1 }, KSHAPE_NONEXTENSIBLE, "1_3" },
	{ { SET_RANGE, "78" }, KSHAPE_FROZEN, "12_", "78_" },
	{ { SET_RANGE, "789" }, KSHAPE_NONEXTENSIBLE, "12_" },
	{ { FILL, "7", 0, END }, KSHAPE_FROZEN, "12", "77" },
	{ { FILL, "7", 0, END }, KSHAPE_NONEXTENSIBLE, "12_" },
	{ { FILL, "7", 1, 1 }, NEVER, "12", "12" },
	{ { PUSH, "7" }, KSHAPE_NONEXTENSIBLE, "12" },
	{ { DELETE, .a = 1 }, KSHAPE_SEALED, "12", "1_" },
	{ { POP }, KSHAPE_SEALED, "12", "1" },
	{ { POP }, KSHAPE_FROZEN, "1_", "1" },
	{ { SHIFT }, KSHAPE_SEALED, "123", "23" },
	{ { SHIFT }, KSHAPE_SEALED, "12__", "2__" },
	{ { SHIFT }, KSHAPE_NONEXTENSIBLE, "1_3" },
	{ { SHIFT }, KSHAPE_FROZEN, "__", "_" },
	{ { SPLICE, "7" }, KSHAPE_NONEXTENSIBLE, "12" },
	{ { SPLICE, "7" }, KSHAPE_NONEXTENSIBLE, "12_" },
	{ { SPLICE, "7", 1, 1 }, KSHAPE_FROZEN, "123", "173" },
	{ { SPLICE, "7", 0, 2 }, KSHAPE_SEALED, "123", "73" },
	{ { SPLICE, "", 1, 1 }, KSHAPE_NONEXTENSIBLE, "1_3" },
	{ { SPLICE }, KSHAPE_FROZEN, "12", "12" },
	{ { LENGTH, .a = 3 }, KSHAPE_FROZEN, "12", "12_" },
	{ { LENGTH, .a = 2 }, KSHAPE_FROZEN, "12_", "12" },
	{ { LENGTH, .a = 1 }, KSHAPE_SEALED, "12_", "1" },
	{ { SLICE, .b = END }, NEVER, "12", "12" },
	{ { CONCAT }, NEVER, "12", "12" },
	{ { FROM }, NEVER, "12", "12" },
	{ { INDEX_OF, "1" }, NEVER, "12", "12" },
	{ { INCLUDES, "7" }, NEVER, "12", "12" },
};

static void check_guarded(struct subject *subject, u32 row, u32 level)
{
	bool refused = level >= guarded[row].refused_from;
	struct kunit *test = subject->test;
	u32 kind;

	MUST(subject, RESTRICT, .a = level);
	kind = info_of(subject).kind;
	KUNIT_EXPECT_EQ_MSG(test, perform(subject, guarded[row].call), refused ? -EPERM : 0,
			    "row %u, kind %u, level %u", row, kind, level);
	KUNIT_EXPECT_STREQ_MSG(test, spelling_of(subject),
			       refused ? guarded[row].before : guarded[row].after, "row %u", row);
	KUNIT_EXPECT_EQ(test, kshape_restrict(subject->array, KSHAPE_EXTENSIBLE), level);
	if (refused || kind == KSHAPE_DICTIONARY)
		KUNIT_EXPECT_EQ_MSG(test, info_of(subject).kind, kind, "row %u", row);
}

static void each_level_refuses_what_strict_mode_does(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	u32 row, level;

	for (row = 0; row < ARRAY_SIZE(guarded); row++) {
		for (level = KSHAPE_NONEXTENSIBLE; level <= KSHAPE_FROZEN; level++) {
			start_from(subject, guarded[row].before);
			check_guarded(subject, row, level);
			start_sparse(subject, guarded[row].before);
			check_guarded(subject, row, level);
		}
	}
}

static void expect_from(struct subject *subject, struct kshape_container *source, u32 kind,
			const char *spelling)
{
	start_with(subject, kshape_array_from(source));
	KUNIT_EXPECT_STREQ(subject->test, spelling_of(subject), spelling);
	KUNIT_EXPECT_EQ(subject->test, info_of(subject).kind, kind);
}

static void from_a_set_or_a_map_keeps_their_order(struct kunit *test)
{
	struct kshape_container *set = new_container(test, KSHAPE_SET);
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct subject *subject = new_subject(test), *pair = new_subject(test);
	const char *letter;

	expect_from(subject, set, KSHAPE_PACKED_SMI, "");
	for (letter = "3s1h"; *letter; letter++)
		KUNIT_ASSERT_EQ(test, kshape_push(set, value_spelt(*letter)), 0);
	expect_from(subject, set, KSHAPE_PACKED_ELEMENTS, "3s1h");
	must_delete(test, set, value_spelt('s'));
	expect_from(subject, set, KSHAPE_PACKED_DOUBLE, "31h");

	must_set(test, map, value_spelt('s'), value_spelt('b'));
	must_set(test, map, value_spelt('1'), kshape_ref(set));
	expect_from(subject, map, KSHAPE_PACKED_ELEMENTS, "??");
	start_with(pair, kshape_hold(lookup(subject->array, kshape_int(0)).container));
	KUNIT_EXPECT_STREQ(test, spelling_of(pair), "sb");
	KUNIT_EXPECT_TRUE(test, holds(test, lookup(subject->array, kshape_int(1)).container,
				      kshape_int(1), kshape_ref(set)));
}

static void from_an_object_reads_its_length_and_indices(struct kunit *test)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);
	struct kshape_value length = kshape_text("length");
	struct subject *subject = new_subject(test);
	const char *letter;

	must_set(test, object, kshape_text("1"), kshape_int(8));
	must_set(test, object, kshape_text("0"), kshape_int(7));
	expect_from(subject, object, KSHAPE_PACKED_SMI, "");
	for (letter = "hznu"; *letter; letter++) {
		must_set(test, object, length, value_spelt(*letter));
		expect_from(subject, object, KSHAPE_PACKED_SMI, "");
	}
	must_set(test, object, length, kshape_int(-1));
	expect_from(subject, object, KSHAPE_PACKED_SMI, "");
	must_set(test, object, length, kshape_double(0x4006000000000000));	/* 2.75 */
	expect_from(subject, object, KSHAPE_PACKED_SMI, "78");
	must_set(test, object, length, kshape_int(3));
	expect_from(subject, object, KSHAPE_PACKED_ELEMENTS, "78u");
	must_set(test, object, length, kshape_text("2"));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_array_from(object)), -EDOM);
	must_set(test, object, length, kshape_int(KSHAPE_ELEMENTS_MAX + 1));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_array_from(object)), -EOVERFLOW);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(methods_give_what_javascript_does),
	KUNIT_CASE(a_dictionary_gives_the_same),
	KUNIT_CASE(a_search_finds_each_place_among_integers_of_either_sign),
	KUNIT_CASE(a_search_tells_apart_long_strings_that_end_alike),
	KUNIT_CASE(a_long_search_goes_on_across_read_sections),
	KUNIT_CASE_SLOW(each_level_refuses_what_strict_mode_does),
	KUNIT_CASE(from_a_set_or_a_map_keeps_their_order),
	KUNIT_CASE(from_an_object_reads_its_length_and_indices),
	{}
};

KSHAPE_SUITE("array-methods", cases);
