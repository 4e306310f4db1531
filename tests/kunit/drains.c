// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Taking all that a container holds, and keeping it until it is delivered. */
#include <kshape/atomic.h>
#include <kshape/object.h>

#include "notation.h"

#define DELIVER	true
#define KEEP	false

/* Return: The text of what it gave, after "again " if that was kept from before. */
static const char *drain(struct kunit *test, struct kshape_container *container, bool delivered)
{
	bool from_before;
	struct kshape_container *drained = kshape_drain(container, &from_before);
	char *text = new_zeros(test, 100, 1);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drained);
	snprintf(text, 100, "%s%s", from_before ? "again " : "",
		 text_of(test, kshape_ref(drained)));
	kshape_drain_end(container, drained, delivered);
	return text;
}

static u64 undelivered(struct kunit *test)
{
	return settled_stat(test_store(test)).undelivered;
}

static void a_drain_takes_all_and_leaves_it_usable(struct kunit *test)
{
	static const char *const rows[][3] = {
		{ "<b 1 a-boxed-key [2]>", "<b 1 a-boxed-key [2]>", "<>" },
		{ "(b a)", "(b a)", "()" },
		{ "[1 _ a-boxed-value]", "[1 _ a-boxed-value]", "[]" },
		{ "{b 1 a {c 2}}", "<b 1 a {c 2}>", "<>" },
	};

	for (u32 i = 0; i < ARRAY_SIZE(rows); i++) {
		struct kshape_container *container = container_for(test, rows[i][0]);

		KUNIT_EXPECT_STREQ(test, drain(test, container, DELIVER), rows[i][1]);
		KUNIT_EXPECT_STREQ(test, drain(test, container, KEEP), rows[i][2]);
		set_range(test, container, 0, 10);
		KUNIT_EXPECT_TRUE(test, has_range(test, container, 0, 10));
	}
	KUNIT_EXPECT_EQ(test, undelivered(test), 0);
}

static void what_is_not_delivered_comes_again_alone(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<a 1>");

	KUNIT_EXPECT_STREQ(test, drain(test, map, KEEP), "<a 1>");
	must_set(test, map, kshape_text("a"), kshape_int(2));
	KUNIT_EXPECT_STREQ(test, drain(test, map, KEEP), "again <a 1>");
	KUNIT_EXPECT_EQ(test, undelivered(test), 1);
	KUNIT_EXPECT_STREQ(test, drain(test, map, DELIVER), "again <a 1>");
	EXPECT_TEXT(test, map, "<a 2>");
	KUNIT_EXPECT_STREQ(test, drain(test, map, DELIVER), "<a 2>");
	KUNIT_EXPECT_EQ(test, undelivered(test), 0);
}

static void overlapping_drains_share_nothing(struct kunit *test)
{
	struct kshape_container *array = container_for(test, "[1]");
	struct kshape_container *first = kshape_drain(array, NULL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, first);
	KUNIT_EXPECT_EQ(test, kshape_push(array, kshape_int(2)), 0);
	KUNIT_EXPECT_STREQ(test, drain(test, array, KEEP), "[2]");
	kshape_drain_end(array, first, KEEP);
	KUNIT_EXPECT_EQ(test, undelivered(test), 2);
	KUNIT_EXPECT_STREQ(test, drain(test, array, DELIVER), "again [1]");
	KUNIT_EXPECT_STREQ(test, drain(test, array, DELIVER), "again [2]");
}

static void kept_data_goes_with_its_container_even_in_a_cycle(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP), *drained;

	must_set(test, map, kshape_int(0), kshape_ref(map));
	drained = kshape_drain(map, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drained);
	kshape_drain_end(map, drained, KEEP);
	KUNIT_EXPECT_EQ(test, undelivered(test), 1);
	put_early(test, map);
	KUNIT_EXPECT_EQ(test, undelivered(test), 0);
}

static void a_full_store_can_be_drained(struct kunit *test)
{
	struct kshape_container *container = new_filled(test, type_param(test), 20), *drained;

	leave_no_room(test);
	drained = kshape_drain(container, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drained);
	KUNIT_EXPECT_EQ(test, size_of(drained), 20);
	KUNIT_EXPECT_EQ(test, size_of(container), 0);
	kshape_drain_end(container, drained, DELIVER);
}

static void attributes_and_weak_collections_refuse(struct kunit *test)
{
	struct kshape_container *object = container_for(test, "{a 1}");
	struct kshape_container *weak = new_container(test, KSHAPE_WEAKMAP);

	KUNIT_ASSERT_EQ(test, kshape_object_define(object, kshape_text("a"), kshape_absent(),
						   KSHAPE_NONWRITABLE), 0);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_drain(object, NULL)), -EPERM);
	EXPECT_TEXT(test, object, "{a 1}");
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_drain(weak, NULL)), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kshape_take_oldest(weak, NULL), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, undelivered(test), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_drain_takes_all_and_leaves_it_usable),
	KUNIT_CASE(what_is_not_delivered_comes_again_alone),
	KUNIT_CASE(overlapping_drains_share_nothing),
	KUNIT_CASE(kept_data_goes_with_its_container_even_in_a_cycle),
	KUNIT_CASE_PARAM(a_full_store_can_be_drained, container_types_gen_params),
	KUNIT_CASE(attributes_and_weak_collections_refuse),
	{}
};

KSHAPE_SUITE("drains", cases);
