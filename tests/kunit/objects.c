// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Objects: shared shapes, their tree, dictionaries, and order through all of it. */
#include "letters.h"

static u64 shape_count(struct kunit *test)
{
	return settled_stat(test_store(test)).shapes;
}

static void like_objects_share_a_shape(struct kunit *test)
{
	struct kshape_container *first = new_spelt(test, "xy"), *second = new_spelt(test, "xy");

	KUNIT_EXPECT_NE(test, shape_of(test, first), 0);
	KUNIT_EXPECT_EQ(test, shape_of(test, second), shape_of(test, first));
	KUNIT_EXPECT_EQ(test, shape_count(test), 3);

	/* A value's type is no part of the shape. */
	must_set(test, second, letter('x'), kshape_text("now a string"));
	KUNIT_EXPECT_EQ(test, shape_of(test, second), shape_of(test, first));
	KUNIT_EXPECT_TRUE(test, spells(test, first, "xy"));

	KUNIT_EXPECT_NE(test, shape_of(test, new_spelt(test, "yx")), shape_of(test, first));
	KUNIT_EXPECT_NE(test, shape_of(test, new_spelt(test, "x")), shape_of(test, first));
}

static void every_prefix_is_a_shape_of_the_tree(struct kunit *test)
{
	static const char *const spellings[] = {
		"abcdef", "abcdeg", "abd", "ab", "ba", "abcdefh",
	};
	static const u64 totals[] = { 7, 8, 9, 9, 11, 12 };
	struct kshape_container *objects[ARRAY_SIZE(spellings)];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(spellings); i++) {
		objects[i] = new_spelt(test, spellings[i]);
		KUNIT_EXPECT_EQ_MSG(test, shape_count(test), totals[i], "after %s", spellings[i]);
	}
	for (i = 0; i < ARRAY_SIZE(spellings); i++)
		KUNIT_EXPECT_TRUE(test, spells(test, objects[i], spellings[i]));
	/* A shape has none of the names that its children add. */
	KUNIT_EXPECT_TRUE(test, lacks(test, objects[3], letter('c')));
	KUNIT_EXPECT_TRUE(test, lacks(test, objects[1], letter('f')));
}

static void dead_shapes_are_freed_and_their_ids_never_return(struct kunit *test)
{
	struct kshape_container *stem = new_spelt(test, "a"), *leaf = new_spelt(test, "abc");
	struct kshape_container *branch = new_spelt(test, "abd");
	u64 dead = shape_of(test, leaf);

	put_early(test, leaf);
	KUNIT_EXPECT_EQ(test, shape_count(test), 4);
	/* This one takes the dead shape's place among its parent's descriptors. */
	KUNIT_EXPECT_TRUE(test, spells(test, new_spelt(test, "abe"), "abe"));
	KUNIT_EXPECT_TRUE(test, spells(test, branch, "abd"));
	KUNIT_EXPECT_NE(test, shape_of(test, new_spelt(test, "abc")), dead);

	/* A shape with children outlives its own objects. */
	put_early(test, stem);
	KUNIT_EXPECT_EQ(test, shape_count(test), 6);
}

static void deleting_the_last_property_returns_to_the_parent(struct kunit *test)
{
	u32 count;

	for (count = 1; count <= 40; count++) {
		struct kshape_container *shorter = new_filled(test, KSHAPE_OBJECT, count - 1);
		struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, count);

		must_set(test, object, name_of(count - 1), kshape_text("a boxed value"));
		delete_range(test, object, count - 1, count);
		KUNIT_EXPECT_EQ(test, kshape_delete(object, name_of(count - 1)), -ENOENT);
		KUNIT_EXPECT_EQ(test, shape_of(test, object), shape_of(test, shorter));
		KUNIT_EXPECT_TRUE(test, has_range(test, object, 0, count - 1));
		set_range(test, object, count - 1, count + 1);
		KUNIT_EXPECT_TRUE(test, has_range(test, object, 0, count + 1));
	}
}

static void deleting_any_other_makes_a_dictionary(struct kunit *test)
{
	struct kshape_container *object = new_spelt(test, "abcd"), *twin = new_spelt(test, "abcd");

	KUNIT_EXPECT_EQ(test, kshape_delete(object, letter('z')), -ENOENT);
	KUNIT_EXPECT_EQ(test, shape_of(test, object), shape_of(test, twin));

	must_delete(test, object, letter('b'));
	KUNIT_EXPECT_EQ(test, shape_of(test, object), 0);
	KUNIT_EXPECT_EQ(test, object_of(test, object).properties, 3);
	KUNIT_EXPECT_EQ(test, object_of(test, object).slots, 0);
	KUNIT_EXPECT_EQ(test, table_of(test, object).live, 3);
	add_letters(test, object, "ba");
	KUNIT_EXPECT_TRUE(test, spells(test, object, "acdb"));
	KUNIT_EXPECT_TRUE(test, spells(test, twin, "abcd"));

	put_early(test, twin);
	KUNIT_EXPECT_EQ(test, shape_count(test), 1);
}

static void a_dictionary_keeps_the_names_of_dead_shapes(struct kunit *test)
{
	struct kshape_entry want = { kshape_text("a boxed name"), kshape_text("a boxed value") };
	struct kshape_container *object = new_spelt(test, "a");

	must_set(test, object, want.key, want.value);
	must_delete(test, object, letter('a'));
	KUNIT_EXPECT_EQ(test, shape_count(test), 1);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, object, &want, 1));
}

static void the_129th_property_makes_a_dictionary(struct kunit *test)
{
	struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, 128);

	set_range(test, object, 0, 128);
	KUNIT_EXPECT_NE(test, shape_of(test, object), 0);
	KUNIT_EXPECT_EQ(test, shape_count(test), 129);
	set_range(test, object, 128, 129);
	KUNIT_EXPECT_EQ(test, shape_of(test, object), 0);
	KUNIT_EXPECT_EQ(test, shape_count(test), 1);
	KUNIT_EXPECT_TRUE(test, has_range(test, object, 0, 129));
}

static struct kshape_container *new_with_name(struct kunit *test, u32 number)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);

	set_range(test, object, number, number + 1);
	return object;
}

static void the_1537th_transition_makes_a_dictionary(struct kunit *test)
{
	struct kshape_container *first = new_with_name(test, 0), *last, *extra;
	u32 number;

	for (number = 1; number < 1536; number++)
		last = new_with_name(test, number);
	KUNIT_EXPECT_NE(test, shape_of(test, last), 0);
	extra = new_with_name(test, 1536);
	KUNIT_EXPECT_EQ(test, shape_of(test, extra), 0);
	KUNIT_EXPECT_TRUE(test, has_range(test, extra, 1536, 1537));

	/* Transitions that exist still serve, and a dead one makes room. */
	KUNIT_EXPECT_EQ(test, shape_of(test, new_with_name(test, 0)), shape_of(test, first));
	put_early(test, last);
	KUNIT_EXPECT_EQ(test, shape_count(test), 1536);
	KUNIT_EXPECT_NE(test, shape_of(test, new_with_name(test, 1536)), 0);
}

/* In the object, in ever larger bodies, in a small dictionary and in a large one. */
static void order_survives_every_change_of_representation(struct kunit *test)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);
	struct kshape_entry *want = new_zeros(test, 300, sizeof(*want));
	char *digits = new_zeros(test, 300, 4);
	u32 forms = 0, count;

	for (count = 0; count < 300; count++, digits += 4) {
		struct kshape_object_info info;

		/* V8 would put these integer-like names in ascending order. */
		want[count].key = kshape_string(digits, scnprintf(digits, 4, "%u", 299 - count));
		want[count].value = kshape_int(count);
		must_set(test, object, want[count].key, want[count].value);
		want[count / 2].value = kshape_text("one long value, in the middle of the order");
		must_set(test, object, want[count / 2].key, want[count / 2].value);
		KUNIT_ASSERT_TRUE(test, has_exactly(test, object, want, count + 1));

		info = object_of(test, object);
		forms |= BIT(info.shape ? info.in_object : 2 + table_of(test, object).small);
	}
	KUNIT_EXPECT_EQ(test, forms, 0xf);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(like_objects_share_a_shape),
	KUNIT_CASE(every_prefix_is_a_shape_of_the_tree),
	KUNIT_CASE(dead_shapes_are_freed_and_their_ids_never_return),
	KUNIT_CASE(deleting_the_last_property_returns_to_the_parent),
	KUNIT_CASE(deleting_any_other_makes_a_dictionary),
	KUNIT_CASE(a_dictionary_keeps_the_names_of_dead_shapes),
	KUNIT_CASE(the_129th_property_makes_a_dictionary),
	KUNIT_CASE_SLOW(the_1537th_transition_makes_a_dictionary),
	KUNIT_CASE_SLOW(order_survives_every_change_of_representation),
	{}
};

KSHAPE_SUITE("objects", cases);
