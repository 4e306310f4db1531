// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Cursors: each entry that stays is read once, in order. */
#include <kshape/map.h>

#include "contents.h"

#define FOLLOWING { .flags = KSHAPE_CURSOR_FOLLOW }

static void a_walk_goes_on_after_its_key_is_deleted(struct kunit *test)
{
	struct kshape_container *table = new_filled(test, type_param(test), 10);
	struct kshape_cursor cursor = {};

	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &cursor, 0, 4));
	/* Both the entry just read and the one that comes next */
	delete_range(test, table, 3, 5);
	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &cursor, 5, 10));
	KUNIT_EXPECT_TRUE(test, ends(test, table, &cursor));
}

static void only_a_following_cursor_sees_new_entries(struct kunit *test)
{
	struct kshape_container *container = new_filled(test, type_param(test), 4);
	struct kshape_cursor dump = {}, follower = FOLLOWING;

	KUNIT_EXPECT_TRUE(test, yields_range(test, container, &dump, 0, 1));
	KUNIT_EXPECT_TRUE(test, yields_range(test, container, &follower, 0, 4));
	set_range(test, container, 4, 600);
	KUNIT_EXPECT_TRUE(test, yields_range(test, container, &dump, 1, 4));
	KUNIT_EXPECT_TRUE(test, ends(test, container, &dump));
	KUNIT_EXPECT_TRUE(test, yields_range(test, container, &follower, 4, 600));
	KUNIT_EXPECT_TRUE(test, ends(test, container, &follower));
}

static void a_finished_cursor_stays_finished(struct kunit *test)
{
	struct kshape_container *container = new_container(test, type_param(test));
	struct kshape_cursor cursor = FOLLOWING;
	struct kshape_entry entry;

	KUNIT_EXPECT_TRUE(test, ends(test, container, &cursor));
	set_range(test, container, 0, 3);
	KUNIT_EXPECT_EQ(test, read_some(container, &cursor, &entry, 1), 0);
	KUNIT_EXPECT_TRUE(test, kshape_cursor_done(&cursor));
}

/* Park a cursor at each of 64 places, delete the odd entries, and then rehash by @cause. */
static void check_every_place(struct kunit *test, enum kshape_rehash_cause cause)
{
	struct kshape_cursor *cursors = new_zeros(test, 64, sizeof(*cursors));
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 64);
	u32 before = table_of(test, map).rehashes[cause], step = 2, place;

	for (place = 1; place < 64; place++)
		KUNIT_ASSERT_TRUE(test, yields_range(test, map, &cursors[place], 0, place));
	delete_every(test, map, 1, 64, 2);
	if (cause == KSHAPE_REHASH_SHRINK) {
		for (; step < 16; step *= 2)
			delete_every(test, map, step, 64, 2 * step);
	} else {
		set_range(test, map, 64, cause == KSHAPE_REHASH_GROW ? 600 : 65);
	}
	KUNIT_ASSERT_GT(test, table_of(test, map).rehashes[cause], before);

	for (place = 1; place < 64; place++) {
		struct kshape_cursor *cursor = &cursors[place];
		u32 next = roundup(place, step);

		KUNIT_EXPECT_TRUE(test, yields_every(test, map, cursor, next, 64, step));
		KUNIT_EXPECT_TRUE(test, ends(test, map, cursor));
	}
}

static void cursors_survive_compaction(struct kunit *test)
{
	check_every_place(test, KSHAPE_REHASH_COMPACT);
}

static void cursors_survive_growth(struct kunit *test)
{
	check_every_place(test, KSHAPE_REHASH_GROW);
}

static void cursors_survive_shrinking(struct kunit *test)
{
	check_every_place(test, KSHAPE_REHASH_SHRINK);
}

static void clear_ends_a_dump_and_restarts_a_follower(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 300);
	struct kshape_cursor dump = {}, follower = FOLLOWING;

	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &dump, 0, 2));
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &follower, 0, 200));
	KUNIT_EXPECT_EQ(test, kshape_clear(map), 0);
	set_range(test, map, 0, 10);
	KUNIT_EXPECT_EQ(test, kshape_clear(map), 0);
	set_range(test, map, 5, 20);
	KUNIT_EXPECT_TRUE(test, ends(test, map, &dump));
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &follower, 5, 20));
	KUNIT_EXPECT_TRUE(test, ends(test, map, &follower));
}

static void a_key_that_returns_is_a_new_entry(struct kunit *test)
{
	struct kshape_container *table = new_filled(test, type_param(test), 4);
	struct kshape_cursor dump = {}, follower = FOLLOWING;

	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &dump, 0, 1));
	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &follower, 0, 1));
	delete_range(test, table, 0, 2);
	set_range(test, table, 0, 2);
	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &dump, 2, 4));
	KUNIT_EXPECT_TRUE(test, ends(test, table, &dump));
	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &follower, 2, 4));
	KUNIT_EXPECT_TRUE(test, yields_range(test, table, &follower, 0, 2));
}

static void a_long_run_of_holes_takes_several_reads(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 8192);
	struct kshape_cursor cursor = FOLLOWING;
	struct kshape_entry entry;

	delete_range(test, map, 1, 6000);
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &cursor, 0, 1));
	KUNIT_EXPECT_EQ(test, read_some(map, &cursor, &entry, 1), 0);
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &cursor, 6000, 8192));

	/* Once the holes lead, a new cursor starts past them. */
	delete_range(test, map, 0, 1);
	KUNIT_ASSERT_EQ(test, read_some(map, &(struct kshape_cursor){}, &entry, 1), 1);
	KUNIT_EXPECT_EQ(test, entry.key.integer, 6000);
}

/* Processes keep their own cursors, and can send back anything. */
static void a_forged_cursor_reads_only_real_entries(struct kunit *test)
{
	static const u64 numbers[] = { 0, 1, 50, 101, U32_MAX, BIT_ULL(32) + 1, U64_MAX };
	struct kshape_container *container = new_filled(test, type_param(test), 64);
	unsigned int count = ARRAY_SIZE(numbers), i;

	delete_every(test, container, 1, 64, 4);
	set_range(test, container, 64, 100);
	for (i = 0; i < count * count * count; i++) {
		struct kshape_cursor cursor = {
			.next = numbers[i % count],
			.end = numbers[i / count % count],
			.hint = numbers[i / count / count],
			.flags = KSHAPE_CURSOR_STARTED,
		};
		struct kshape_entry entry;

		if (read_some(container, &cursor, &entry, 1))
			KUNIT_ASSERT_TRUE(test, holds(test, container, entry.key, entry.value));
		else
			KUNIT_ASSERT_TRUE(test, kshape_cursor_done(&cursor));
	}
}

/* Return: The number after the last entry of the next span, whose entries are @step apart. */
static u32 check_span(struct kunit *test, struct kshape_container *map,
		      struct kshape_cursor *cursor, u32 from, u32 step)
{
	struct kshape_entry entry;
	struct kshape_span span;
	u32 wrong = 0;

	rcu_read_lock();
	for (span = kshape_map_span(map, cursor); kshape_span_next(&span, &entry); from += step)
		wrong += !kshape_equal(entry.key, entry_in(map, from).key) ||
			 !kshape_equal(entry.value, entry_in(map, from).value);
	rcu_read_unlock();
	KUNIT_EXPECT_EQ(test, wrong, 0);
	return from;
}

static void spans_give_each_entry_once_across_a_rehash(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 6000);
	struct kshape_cursor cursor = {};

	KUNIT_EXPECT_EQ(test, check_span(test, map, &cursor, 0, 1), 4096);
	delete_every(test, map, 4097, 6000, 2);
	delete_range(test, map, 0, 4096);
	set_range(test, map, 6000, 6010);
	KUNIT_EXPECT_EQ(test, table_of(test, map).rehashes[KSHAPE_REHASH_SHRINK], 2);
	KUNIT_EXPECT_EQ(test, check_span(test, map, &cursor, 4096, 2), 6000);
	KUNIT_EXPECT_TRUE(test, kshape_cursor_done(&cursor));

	cursor = (struct kshape_cursor){};
	KUNIT_EXPECT_EQ(test, check_span(test, new_filled(test, KSHAPE_ARRAY, 3), &cursor, 0, 1),
			0);
	KUNIT_EXPECT_TRUE(test, kshape_cursor_done(&cursor));
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(a_walk_goes_on_after_its_key_is_deleted, container_types_gen_params),
	KUNIT_CASE_PARAM(only_a_following_cursor_sees_new_entries, container_types_gen_params),
	KUNIT_CASE_PARAM(a_finished_cursor_stays_finished, container_types_gen_params),
	KUNIT_CASE(cursors_survive_compaction),
	KUNIT_CASE(cursors_survive_growth),
	KUNIT_CASE(cursors_survive_shrinking),
	KUNIT_CASE(clear_ends_a_dump_and_restarts_a_follower),
	KUNIT_CASE_PARAM(a_key_that_returns_is_a_new_entry, table_types_gen_params),
	KUNIT_CASE(spans_give_each_entry_once_across_a_rehash),
	KUNIT_CASE(a_long_run_of_holes_takes_several_reads),
	KUNIT_CASE_PARAM(a_forged_cursor_reads_only_real_entries, container_types_gen_params),
	{}
};

KSHAPE_SUITE("cursors", cases);
