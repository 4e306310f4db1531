// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Cursors over an object whose last property is deleted, and whose place another takes. */
#include "letters.h"

static struct kshape_container *replace_last_after(struct kunit *test,
						   struct kshape_cursor *cursor, const char *read)
{
	struct kshape_container *object = new_spelt(test, "abc");

	KUNIT_EXPECT_TRUE(test, yields_letters(test, object, cursor, read));
	must_delete(test, object, letter('c'));
	add_letters(test, object, "d");
	return object;
}

static void what_stays_is_read_once(struct kunit *test)
{
	struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_FOLLOW };
	struct kshape_container *object = replace_last_after(test, &cursor, "a");

	KUNIT_EXPECT_TRUE(test, yields_letters(test, object, &cursor, "bd"));
	KUNIT_EXPECT_TRUE(test, ends(test, object, &cursor));
}

static void a_follower_sees_what_is_added_after_deleting_the_last(struct kunit *test)
{
	struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_FOLLOW };
	struct kshape_container *object = replace_last_after(test, &cursor, "abc");

	KUNIT_EXPECT_TRUE(test, yields_letters(test, object, &cursor, "d"));
}

static void a_dump_keeps_its_end_after_deleting_the_last(struct kunit *test)
{
	struct kshape_cursor cursor = {};
	struct kshape_container *object = replace_last_after(test, &cursor, "ab");

	KUNIT_EXPECT_TRUE(test, ends(test, object, &cursor));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(what_stays_is_read_once),
	KUNIT_CASE(a_follower_sees_what_is_added_after_deleting_the_last),
	KUNIT_CASE(a_dump_keeps_its_end_after_deleting_the_last),
	{}
};

KSHAPE_SUITE("object-cursors", cases);
