// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arrays at their limits: the last index, a full store, and errors that change nothing. */
#include "array/array.h"
#include "samples.h"
#include "spelling.h"

#define LAST_INDEX	4294967294LL
/* No block is smaller, so steps of this size stop at each. */
#define ROOM_STEP	16

static void the_last_index_makes_a_small_dictionary(struct kunit *test)
{
	const struct kshape_entry want[] = {
		{ kshape_int(0), kshape_int(1) }, { kshape_int(LAST_INDEX), kshape_int(7) },
	};
	u64 empty = settled_stat(test_store(test)).bytes;
	struct subject *subject = new_subject(test);
	struct kshape_cursor cursor = {};
	struct kshape_entry got[3];

	start_from(subject, "1");
	MUST(subject, SET, "7", LAST_INDEX);
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, KSHAPE_DICTIONARY);
	KUNIT_EXPECT_EQ(test, info_of(subject).length, LAST_INDEX + 1);
	KUNIT_EXPECT_EQ(test, info_of(subject).holes, LAST_INDEX - 1);
	KUNIT_EXPECT_LT(test, settled_stat(test_store(test)).bytes - empty, SZ_1K);

	/* One read covers a bounded number of steps, and this one covers it all. */
	KUNIT_EXPECT_EQ(test, read_some(subject->array, &cursor, got, 3), 2);
	KUNIT_EXPECT_TRUE(test, kshape_cursor_done(&cursor));
	KUNIT_EXPECT_TRUE(test, yields(test, subject->array, &(struct kshape_cursor){}, want, 2));
}

/* With a step for each index, any of these would outlast the test's time limit. */
static void methods_skip_the_holes_of_a_dictionary(struct kunit *test)
{
	struct subject *subject = new_subject(test);

	start_from(subject, "1s");
	MUST(subject, SET_RANGE, "h7", LAST_INDEX - 1);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INDEX_OF, "7"), LAST_INDEX);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INDEX_OF, "u"), -ENOENT);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INCLUDES, "n"), 0);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INCLUDES, "u"), 1);
	MUST(subject, SHIFT);
	MUST(subject, SPLICE, "8", 1000);
	start_with(subject, kshape_array_slice(subject->array, 0, END));
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INDEX_OF, "7"), LAST_INDEX);
	MUST(subject, POP);
	MUST(subject, SPLICE, "9");
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INDEX_OF, "8"), 1001);
	KUNIT_EXPECT_EQ(test, kshape_array_splice(subject->array, 0, LAST_INDEX - 2, NULL, 0, NULL),
			0);
	KUNIT_EXPECT_STREQ(test, spelling_of(subject), "__h");
}

static void a_length_past_the_limit_changes_nothing(struct kunit *test)
{
	static const struct call calls[] = {
		{ SET, "s", LAST_INDEX + 1 }, { SET, "s", END }, { SET_RANGE, "ss", LAST_INDEX },
		{ LENGTH, .a = LAST_INDEX + 2 }, { PUSH, "s" }, { SPLICE, "s" },
		{ SPLICE, "ss", -1, 1 }, { CONCAT, "1" }, { FROM },
	};
	struct subject *subject = new_subject(test);
	u32 i;

	start_from(subject, "");
	MUST(subject, SET, "7", LAST_INDEX);
	for (i = 0; i < ARRAY_SIZE(calls); i++)
		KUNIT_EXPECT_EQ_MSG(test, perform(subject, calls[i]), -EOVERFLOW, "call %u", i);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, FILL, "s", 0, END), -EDQUOT);
	KUNIT_EXPECT_EQ(test, info_of(subject).holes, LAST_INDEX);
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INDEX_OF, "7"), LAST_INDEX);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_array_new(test_store(test), LAST_INDEX + 2)),
			-EOVERFLOW);
}

static void methods_need_arrays_of_one_store(struct kunit *test)
{
	struct kshape_container *foreign = new_in(test, new_store(test, NULL), KSHAPE_ARRAY);
	struct kshape_value values[] = { value_spelt('s'), kshape_ref(foreign) };
	static const enum method methods[] = {
		SET_RANGE, POP, SHIFT, SPLICE, FILL, LENGTH, SLICE, CONCAT, INDEX_OF, INCLUDES,
	};
	struct subject *subject = new_subject(test);
	u32 i;

	start_from(subject, "12");
	KUNIT_EXPECT_EQ(test, kshape_array_unshift(subject->array, values, 2), -EXDEV);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_array_concat(subject->array, foreign)), -EXDEV);
	KUNIT_EXPECT_STREQ(test, spelling_of(subject), "12");
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, KSHAPE_PACKED_SMI);

	start_with(subject, kshape_new(test_store(test), KSHAPE_MAP));
	for (i = 0; i < ARRAY_SIZE(methods); i++)
		KUNIT_EXPECT_EQ_MSG(test, PERFORM(subject, methods[i], "1"), -EOPNOTSUPP, "call %u",
				    i);
}

static void no_method_stores_the_bits_of_a_hole(struct kunit *test)
{
	struct kshape_value nan = kshape_double(BITS_HOLE_NAN);
	struct subject *subject = new_subject(test);

	start_from(subject, "1_");
	KUNIT_EXPECT_EQ(test, kshape_array_includes(subject->array, nan, 0), 0);
	KUNIT_EXPECT_EQ(test, kshape_array_fill(subject->array, nan, 0, 1), 0);
	KUNIT_EXPECT_EQ(test, kshape_array_unshift(subject->array, &nan, 1), 0);
	KUNIT_EXPECT_EQ(test, kshape_array_set_range(subject->array, 3, &nan, 1), 0);
	KUNIT_EXPECT_STREQ(test, spelling_of(subject), "nn_n");
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, KSHAPE_HOLEY_DOUBLE);
}

/* A search compares slots before it asks whether they are holes, and its time shows. */
static void holes_among_integers_keep_nothing_from_the_heap(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	const s32 *slots;

	start_with(subject, kshape_array_new(test_store(test), 100));
	MUST(subject, FILL, "7", 0, END);
	start_from(subject, "");
	kshape_store_settle(test_store(test));
	start_with(subject, kshape_array_new(test_store(test), 100));
	slots = kshape_smis(rcu_access_pointer(kshape_as_array(subject->array)->elements));
	KUNIT_EXPECT_NULL(test, memchr_inv(slots, 0, 100 * sizeof(*slots)));
}

static s64 perform_with_room(struct subject *subject, struct call call, u64 room)
{
	struct kshape_store *store = test_store(subject->test);
	u64 quota = store->max_bytes;
	s64 ret;

	store->max_bytes = settled_stat(store).bytes + room;
	ret = perform(subject, call);
	store->max_bytes = quota;
	return ret;
}

/* With a little more room each time, the call fails at each of its allocations in turn. */
static void sweep(struct subject *subject, const char *spelling, struct call call)
{
	struct kunit *test = subject->test;
	u64 bytes = settled_stat(test_store(test)).bytes, room;
	struct kshape_array_info before = info_of(subject), after;
	s64 err;

	for (room = 0; (err = perform_with_room(subject, call, room)); room += ROOM_STEP) {
		KUNIT_ASSERT_EQ_MSG(test, err, -EDQUOT, "method %d", call.method);
		KUNIT_ASSERT_STREQ(test, spelling_of(subject), spelling);
		KUNIT_ASSERT_EQ(test, settled_stat(test_store(test)).bytes, bytes);
		after = info_of(subject);
		KUNIT_ASSERT_TRUE(test, !memcmp(&before, &after, sizeof(before)));
	}
	KUNIT_EXPECT_GT_MSG(test, room, 0, "method %d on %s", call.method, spelling);
}

static void each_failed_allocation_changes_nothing(struct kunit *test)
{
	static const struct call calls[] = {
		{ SET, "s", 20 }, { SET, "s", 9999 }, { SET_RANGE, "sbstst", 1 }, { PUSH, "s" },
		{ SPLICE, "ss" }, { SPLICE, "sbstst", 1, 5 }, { FILL, "s", 0, END },
		{ SLICE, .b = END }, { CONCAT }, { FROM },
	};
	static const char *const spellings[] = { "t_tt12t", "sb_t12s" };
	struct subject *subject = new_subject(test);
	u32 i, width;

	for (i = 0; i < ARRAY_SIZE(calls); i++) {
		for (width = 0; width < ARRAY_SIZE(spellings); width++) {
			start_from(subject, spellings[width]);
			sweep(subject, spellings[width], calls[i]);
		}
		start_sparse(subject, spellings[1]);
		sweep(subject, spellings[1], calls[i]);
	}
	start_from(subject, "t_t");
	sweep(subject, "t_t", (struct call){ LENGTH, .a = 99 });
	start_from(subject, "t_t");
	sweep(subject, "t_t", (struct call){ LENGTH, .a = LAST_INDEX });
	start_from(subject, "t_t");
	sweep(subject, "t_t", (struct call){ RESTRICT, .a = KSHAPE_FROZEN });
}

static void removal_works_in_a_full_store_and_leaves_it_no_fuller(struct kunit *test)
{
	static const struct call calls[] = { { POP }, { SHIFT }, { LENGTH, .a = 90 }, { LENGTH } };
	struct subject *subject = new_subject(test);
	u32 i, level;
	u64 bytes;

	/* With room, these would turn an array that is not extensible into a dictionary. */
	for (level = KSHAPE_EXTENSIBLE; level <= KSHAPE_NONEXTENSIBLE; level++) {
		start_with(subject, kshape_array_new(test_store(test), 200));
		MUST(subject, FILL, "s", 0, END);
		MUST(subject, RESTRICT, .a = level);
		for (i = 0; i < ARRAY_SIZE(calls); i++) {
			bytes = settled_stat(test_store(test)).bytes;
			KUNIT_EXPECT_EQ(test, perform_with_room(subject, calls[i], 0), 0);
			KUNIT_EXPECT_LE(test, settled_stat(test_store(test)).bytes, bytes);
		}
		KUNIT_EXPECT_STREQ(test, spelling_of(subject), "");
	}
}

/* To check each element at each shift would take 36 million lookups. */
static void shifting_a_nonextensible_array_does_not_scan_it(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	u32 i;

	start_with(subject, kshape_array_new(test_store(test), 6000));
	MUST(subject, FILL, "1", 0, -1);
	MUST(subject, RESTRICT, .a = KSHAPE_NONEXTENSIBLE);
	for (i = 2; i < 6000; i++)
		KUNIT_ASSERT_EQ(test, kshape_array_shift(subject->array, NULL), 0);
	KUNIT_EXPECT_STREQ(test, spelling_of(subject), "1_");
}

static struct kunit_case cases[] = {
	KUNIT_CASE(the_last_index_makes_a_small_dictionary),
	KUNIT_CASE(methods_skip_the_holes_of_a_dictionary),
	KUNIT_CASE(a_length_past_the_limit_changes_nothing),
	KUNIT_CASE(methods_need_arrays_of_one_store),
	KUNIT_CASE(no_method_stores_the_bits_of_a_hole),
	KUNIT_CASE(holes_among_integers_keep_nothing_from_the_heap),
	KUNIT_CASE_SLOW(each_failed_allocation_changes_nothing),
	KUNIT_CASE(removal_works_in_a_full_store_and_leaves_it_no_fuller),
	KUNIT_CASE_SLOW(shifting_a_nonextensible_array_does_not_scan_it),
	{}
};

KSHAPE_SUITE("array-limits", cases);
