// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Inline caches: when they hit, when they miss, and that they are never stale. */
#include <kshape/site.h>

#include "letters.h"

static bool reads(struct kunit *test, struct kshape_site *site, struct kshape_container *object,
		  struct kshape_value want)
{
	guard(rcu)();
	return same(test, kshape_site_get(site, object), want);
}

/* @shape is the last that it learnt. */
static void expect_site(struct kunit *test, struct kshape_site *site, u64 shape, u64 hits,
			u64 misses)
{
	struct kshape_site_info info;

	kshape_site_info(site, &info);
	KUNIT_EXPECT_EQ(test, info.count ? info.shapes[info.count - 1] : 0, shape);
	KUNIT_EXPECT_EQ(test, info.hits, hits);
	KUNIT_EXPECT_EQ(test, info.misses, misses);
}

static void one_miss_serves_every_object_of_a_shape(struct kunit *test)
{
	struct kshape_container *first = new_spelt(test, "xy"), *second = new_spelt(test, "xy");
	struct kshape_site *site = new_site(test, letter('y'));

	expect_site(test, site, 0, 0, 0);
	KUNIT_EXPECT_TRUE(test, reads(test, site, first, kshape_int('y')));
	expect_site(test, site, shape_of(test, first), 0, 1);
	must_set(test, second, letter('y'), kshape_text("a boxed value"));
	KUNIT_EXPECT_TRUE(test, reads(test, site, second, kshape_text("a boxed value")));
	KUNIT_EXPECT_TRUE(test, reads(test, site, first, kshape_int('y')));
	expect_site(test, site, shape_of(test, first), 2, 1);
}

static void another_shape_misses_once(struct kunit *test)
{
	struct kshape_container *first = new_spelt(test, "xy"), *second = new_spelt(test, "yx");
	struct kshape_site *site = new_site(test, letter('y'));

	KUNIT_EXPECT_TRUE(test, reads(test, site, first, kshape_int('y')));
	KUNIT_EXPECT_TRUE(test, reads(test, site, second, kshape_int('y')));
	KUNIT_EXPECT_TRUE(test, reads(test, site, second, kshape_int('y')));
	expect_site(test, site, shape_of(test, second), 1, 2);
}

static void one_shape_hits_in_the_object_and_in_a_body(struct kunit *test)
{
	struct kshape_container *inside = new_spelt(test, "xy"), *outside = new_spelt(test, "xyz");
	struct kshape_site *site = new_site(test, letter('y'));

	must_delete(test, outside, letter('z'));
	must_set(test, outside, letter('y'), kshape_null());
	KUNIT_ASSERT_TRUE(test, object_of(test, inside).in_object);
	KUNIT_ASSERT_FALSE(test, object_of(test, outside).in_object);
	KUNIT_EXPECT_TRUE(test, reads(test, site, inside, kshape_int('y')));
	KUNIT_EXPECT_TRUE(test, reads(test, site, outside, kshape_null()));
	expect_site(test, site, shape_of(test, inside), 1, 1);
}

static void every_offset_can_be_cached(struct kunit *test)
{
	struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, 128);
	u32 offset;

	for (offset = 0; offset < 128; offset++) {
		struct kshape_entry want = entry_in(object, offset);
		struct kshape_site *site = new_site(test, want.key);

		KUNIT_EXPECT_TRUE(test, reads(test, site, object, want.value));
		KUNIT_EXPECT_TRUE(test, reads(test, site, object, want.value));
		expect_site(test, site, shape_of(test, object), 1, 1);
	}
}

static void a_dictionary_is_searched_each_time(struct kunit *test)
{
	struct kshape_container *object = new_spelt(test, "xy");
	struct kshape_site *site = new_site(test, letter('y'));
	u64 shape = shape_of(test, object);

	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_int('y')));
	must_delete(test, object, letter('x'));
	must_set(test, object, letter('y'), kshape_null());
	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_null()));
	must_delete(test, object, letter('y'));
	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_absent()));
	expect_site(test, site, shape, 0, 3);
}

static void a_slot_that_changes_hands_is_never_read(struct kunit *test)
{
	struct kshape_container *object = new_spelt(test, "xy");
	struct kshape_site *site = new_site(test, letter('y'));

	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_int('y')));
	must_delete(test, object, letter('y'));
	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_absent()));
	/* The next shape may now get the cached one's memory. */
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).shapes, 2);
	add_letters(test, object, "z");
	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_absent()));
	add_letters(test, object, "y");
	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_int('y')));
}

static void a_shape_of_another_store_never_fits(struct kunit *test)
{
	struct kshape_container *foreign = new_in(test, new_store(test, NULL), KSHAPE_OBJECT);
	struct kshape_site *site = new_site(test, letter('y'));

	add_letters(test, foreign, "ab");
	KUNIT_EXPECT_TRUE(test, reads(test, site, new_spelt(test, "xy"), kshape_int('y')));
	KUNIT_EXPECT_TRUE(test, reads(test, site, foreign, kshape_absent()));
}

static void only_objects_have_properties(struct kunit *test)
{
	struct kshape_container *array = new_filled(test, KSHAPE_ARRAY, 3);
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_site *site = new_site(test, letter('y'));

	add_letters(test, map, "y");
	KUNIT_EXPECT_TRUE(test, reads(test, site, map, kshape_absent()));
	KUNIT_EXPECT_TRUE(test, reads(test, site, array, kshape_absent()));
	KUNIT_EXPECT_TRUE(test, reads(test, site, new_spelt(test, ""), kshape_absent()));
	KUNIT_EXPECT_TRUE(test, reads(test, site, NULL, kshape_absent()));
}

static void a_site_copies_its_name(struct kunit *test)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);
	char name[] = "a long\0name";
	struct kshape_value key = kshape_string(name, sizeof(name));
	struct kshape_site *site = new_site(test, key);

	must_set(test, object, key, kshape_int(1));
	name[8] = 'A';
	must_set(test, object, key, kshape_int(2));
	KUNIT_EXPECT_TRUE(test, reads(test, site, object, kshape_int(1)));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(one_miss_serves_every_object_of_a_shape),
	KUNIT_CASE(another_shape_misses_once),
	KUNIT_CASE(one_shape_hits_in_the_object_and_in_a_body),
	KUNIT_CASE(every_offset_can_be_cached),
	KUNIT_CASE(a_dictionary_is_searched_each_time),
	KUNIT_CASE(a_slot_that_changes_hands_is_never_read),
	KUNIT_CASE(a_shape_of_another_store_never_fits),
	KUNIT_CASE(only_objects_have_properties),
	KUNIT_CASE(a_site_copies_its_name),
	{}
};

KSHAPE_SUITE("sites", cases);
