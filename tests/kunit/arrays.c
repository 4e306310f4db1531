// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arrays: the six kinds, the edges between them, growth and holes. */
#include "contents.h"
#include "samples.h"

/* Narrowest first; each row is the packed kind and its holey one. */
static const u32 kinds[3][2] = {
	{ KSHAPE_PACKED_SMI, KSHAPE_HOLEY_SMI },
	{ KSHAPE_PACKED_DOUBLE, KSHAPE_HOLEY_DOUBLE },
	{ KSHAPE_PACKED_ELEMENTS, KSHAPE_HOLEY_ELEMENTS },
};

static struct kshape_value value_of_width(unsigned int width)
{
	if (!width)
		return kshape_int(S32_MIN);
	return width == 1 ? kshape_double(BITS_HALF) : kshape_text("a boxed string");
}

static void expect_array(struct kunit *test, struct kshape_container *array, u32 kind, u32 length,
			 u32 holes)
{
	struct kshape_array_info info = array_of(test, array);

	KUNIT_EXPECT_STREQ(test, kshape_kind_name(info.kind), kshape_kind_name(kind));
	KUNIT_EXPECT_EQ(test, info.length, length);
	KUNIT_EXPECT_EQ(test, size_of(array), length);
	KUNIT_EXPECT_EQ(test, info.holes, holes);
}

/* Index 0 sets the width, 1 is a hole if @holey, and 2 to 9 are numbered. */
static struct kshape_container *new_of_kind(struct kunit *test, unsigned int width, bool holey)
{
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);

	must_set(test, array, kshape_int(0), value_of_width(width));
	set_range(test, array, 1 + holey, 10);
	expect_array(test, array, kinds[width][holey], 10, holey);
	return array;
}

static void expect_start_intact(struct kunit *test, struct kshape_container *array,
				unsigned int width, bool holey)
{
	struct kshape_entry first = { kshape_int(0), value_of_width(width) };
	struct kshape_cursor cursor = {};

	KUNIT_EXPECT_TRUE(test, yields(test, array, &cursor, &first, 1));
	KUNIT_EXPECT_TRUE(test, yields_range(test, array, &cursor, 1 + holey, 9));
}

static void kinds_have_their_names(struct kunit *test)
{
	static const char *const names[] = {
		"PACKED_SMI", "HOLEY_SMI", "PACKED_DOUBLE", "HOLEY_DOUBLE",
		"PACKED_ELEMENTS", "HOLEY_ELEMENTS",
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		KUNIT_EXPECT_STREQ(test, kshape_kind_name(kinds[i / 2][i % 2]), names[i]);
}

static void pushes_grow_to_17_43_82_and_140(struct kunit *test)
{
	static const u32 capacities[] = { 0, 17, 43, 82, 140 };
	unsigned int width, step, length;

	for (width = 0; width < 3; width++) {
		struct kshape_container *array = new_container(test, KSHAPE_ARRAY);

		expect_array(test, array, KSHAPE_PACKED_SMI, 0, 0);
		KUNIT_EXPECT_EQ(test, array_of(test, array).capacity, 0);
		for (step = 0, length = 1; length <= 140; length++) {
			step += length > capacities[step];
			KUNIT_ASSERT_EQ(test, kshape_push(array, value_of_width(width)), 0);
			KUNIT_ASSERT_EQ(test, array_of(test, array).capacity, capacities[step]);
		}
		expect_array(test, array, kinds[width][0], 140, 0);
	}
}

static void a_store_past_the_capacity_grows_from_the_index(struct kunit *test)
{
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);

	set_range(test, array, 99, 100);
	KUNIT_EXPECT_EQ(test, array_of(test, array).capacity, 166);
	expect_array(test, array, KSHAPE_HOLEY_SMI, 100, 99);
	set_range(test, array, 166 + 1023, 166 + 1024);
	KUNIT_EXPECT_EQ(test, array_of(test, array).capacity, 1801);
	expect_array(test, array, KSHAPE_HOLEY_SMI, 1190, 1188);
}

/* From each kind, write each width over the last element, just after it, and past a gap. */
static void every_store_gives_the_join_of_the_kinds(struct kunit *test)
{
	unsigned int from, to, index;

	for (from = 0; from < 6; from++) {
		for (to = 0; to < 3; to++) {
			for (index = 9; index <= 11; index++) {
				bool holey = from % 2, gap = index == 11;
				struct kshape_container *array = new_of_kind(test, from / 2, holey);
				struct kshape_value key = kshape_int(index);
				struct kshape_value value = value_of_width(to);

				must_set(test, array, key, value);
				expect_array(test, array, kinds[max(from / 2, to)][holey || gap],
					     index + 1, holey + gap);
				KUNIT_EXPECT_EQ(test, array_of(test, array).capacity, 17);
				KUNIT_EXPECT_TRUE(test, holds(test, array, key, value));
				expect_start_intact(test, array, from / 2, holey);
			}
		}
	}
}

static void delete_leaves_a_hole_and_the_length(struct kunit *test)
{
	unsigned int from;

	for (from = 0; from < 6; from++) {
		unsigned int width = from / 2, holey = from % 2;
		struct kshape_container *array = new_of_kind(test, width, holey);

		KUNIT_EXPECT_EQ(test, kshape_delete(array, kshape_int(10)), -ENOENT);
		expect_array(test, array, kinds[width][holey], 10, holey);
		must_delete(test, array, kshape_int(9));
		KUNIT_EXPECT_EQ(test, kshape_delete(array, kshape_int(9)), -ENOENT);
		KUNIT_EXPECT_TRUE(test, lacks(test, array, kshape_int(9)));
		expect_array(test, array, kinds[width][1], 10, holey + 1);
		expect_start_intact(test, array, width, holey);
	}
}

static void kinds_never_narrow(struct kunit *test)
{
	unsigned int from;

	for (from = 0; from < 6; from++) {
		struct kshape_container *array = new_of_kind(test, from / 2, from % 2);
		u32 kind = kinds[from / 2][from % 2];

		set_range(test, array, 0, 10);
		expect_array(test, array, kind, 10, 0);
		KUNIT_EXPECT_TRUE(test, has_range(test, array, 0, 10));
		KUNIT_EXPECT_EQ(test, kshape_clear(array), 0);
		expect_array(test, array, kind, 0, 0);
		KUNIT_EXPECT_EQ(test, array_of(test, array).capacity, 0);
		KUNIT_EXPECT_TRUE(test, lacks(test, array, kshape_int(0)));
	}
}

/* No value may be mistaken for the hole beside it, in its own kind or after widening. */
static void each_value_takes_the_narrowest_exact_kind(struct kunit *test)
{
	unsigned int i, width;

	for (i = 0; i < sample_count; i++) {
		struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
		struct kshape_value value = sample_value(i);

		KUNIT_ASSERT_EQ(test, kshape_push(array, value), 0);
		KUNIT_EXPECT_EQ_MSG(test, array_of(test, array).kind, samples[i].kind,
				    "sample %u", i);
		for (width = 0; width < 3; width++) {
			must_set(test, array, kshape_int(2), value_of_width(width));
			KUNIT_EXPECT_TRUE(test, holds(test, array, kshape_int(0), value));
			KUNIT_EXPECT_TRUE(test, lacks(test, array, kshape_int(1)));
		}
	}
}

static void a_nan_with_the_bits_of_the_hole_stays_a_nan(struct kunit *test)
{
	struct kshape_container *array = new_of_kind(test, 1, true);

	must_set(test, array, kshape_int(9), kshape_double(BITS_HOLE_NAN));
	expect_array(test, array, KSHAPE_HOLEY_DOUBLE, 10, 1);
	KUNIT_EXPECT_TRUE(test, holds(test, array, kshape_int(9), kshape_double(BITS_NAN)));
}

static void undefined_is_no_hole(struct kunit *test)
{
	struct kshape_container *array = new_of_kind(test, 0, true);

	must_set(test, array, kshape_int(1), kshape_undefined());
	expect_array(test, array, KSHAPE_HOLEY_ELEMENTS, 10, 0);
	KUNIT_EXPECT_TRUE(test, holds(test, array, kshape_int(1), kshape_undefined()));
}

static void small_integers_take_half_the_room_of_doubles(struct kunit *test)
{
	u64 empty = settled_stat(test_store(test)).bytes, smis, doubles;
	struct kshape_container *array = new_filled(test, KSHAPE_ARRAY, 1000);
	u64 capacity = array_of(test, array).capacity;

	/* The allocator may round a block up to twice its size. */
	smis = settled_stat(test_store(test)).bytes - empty;
	KUNIT_EXPECT_GE(test, smis, 4 * capacity);
	KUNIT_EXPECT_LT(test, smis, 8 * capacity);
	must_set(test, array, kshape_int(0), kshape_double(BITS_HALF));
	doubles = settled_stat(test_store(test)).bytes - empty;
	KUNIT_EXPECT_GE(test, doubles, 8 * capacity);
	KUNIT_EXPECT_LT(test, doubles, 2 * smis);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(kinds_have_their_names),
	KUNIT_CASE(pushes_grow_to_17_43_82_and_140),
	KUNIT_CASE(a_store_past_the_capacity_grows_from_the_index),
	KUNIT_CASE(every_store_gives_the_join_of_the_kinds),
	KUNIT_CASE(delete_leaves_a_hole_and_the_length),
	KUNIT_CASE(kinds_never_narrow),
	KUNIT_CASE(each_value_takes_the_narrowest_exact_kind),
	KUNIT_CASE(a_nan_with_the_bits_of_the_hole_stays_a_nan),
	KUNIT_CASE(undefined_is_no_hole),
	KUNIT_CASE(small_integers_take_half_the_room_of_doubles),
	{}
};

KSHAPE_SUITE("arrays", cases);
