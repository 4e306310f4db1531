// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Large and long-lived tables.  Work and memory are counted, never timed. */
#include <linux/log2.h>

#include "contents.h"
#include "table/map.h"

#define MILLION scaled(1000000)

/* One read passes a bounded number of holes, so it finds the oldest only if it skips none. */
static void expect_oldest_at_once(struct kunit *test, struct kshape_container *map, u32 oldest)
{
	struct kshape_cursor cursor = {};
	struct kshape_entry entry;

	KUNIT_ASSERT_EQ(test, read_some(map, &cursor, &entry, 1), 1);
	KUNIT_ASSERT_EQ(test, entry.key.integer, oldest);
}

static void check_taking_the_oldest(struct kunit *test, struct kshape_container *map, u32 count)
{
	struct kshape_table *table = kshape_map_private_table(kshape_as_map(map));
	u32 taken;

	for (taken = 0; taken < count; taken++) {
		expect_oldest_at_once(test, map, taken);
		KUNIT_ASSERT_EQ(test, table->first, taken);
		KUNIT_ASSERT_EQ(test, kshape_delete_oldest(map), 0);
	}
	KUNIT_EXPECT_EQ(test, table_of(test, map).holes, count);
}

static void a_million_inserts_need_no_sizing_and_the_oldest_stays_near(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, MILLION);
	struct kshape_table_info info = table_of(test, map);

	KUNIT_EXPECT_EQ(test, info.capacity, roundup_pow_of_two(MILLION));
	KUNIT_EXPECT_FALSE(test, info.siphash);
	KUNIT_EXPECT_TRUE(test, has_range(test, map, 0, MILLION));

	check_taking_the_oldest(test, new_filled(test, KSHAPE_MAP, 1000), 500);
	check_taking_the_oldest(test, map, 3 * KSHAPE_SCAN_MAX);
}

static void a_dump_ends_during_churn_with_each_untouched_key_once(struct kunit *test)
{
	const u32 keys = scaled(100000), stride = 1000, arrivals = 2400;
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, keys);
	u32 before = table_of(test, map).rehashes[KSHAPE_REHASH_GROW], newest = keys, at, ten;
	struct kshape_cursor cursor = {};

	for (at = 0; at < keys; at += stride) {
		KUNIT_ASSERT_TRUE(test, yields_range(test, map, &cursor, at, at + stride / 2));
		/* Keys that end in 1 go on both sides of the cursor, and those in 3 ahead of it. */
		delete_every(test, map, at + 1, at + stride, 10);
		delete_every(test, map, at + stride / 2 + 3, at + stride, 10);
		set_range(test, map, newest, newest + arrivals);
		delete_every(test, map, newest, newest + arrivals, 50);
		newest += arrivals;
		for (ten = at + stride / 2; ten < at + stride; ten += 10) {
			KUNIT_ASSERT_TRUE(test, yields_every(test, map, &cursor, ten, ten + 4, 2));
			KUNIT_ASSERT_TRUE(test, yields_range(test, map, &cursor, ten + 4,
							     ten + 10));
		}
	}
	KUNIT_EXPECT_TRUE(test, ends(test, map, &cursor));
	KUNIT_EXPECT_EQ(test, table_of(test, map).rehashes[KSHAPE_REHASH_GROW], before + 2);
}

static void a_parked_cursor_pins_nothing_through_a_million_updates(struct kunit *test)
{
	const u32 window = 2000;
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, window);
	struct kshape_cursor parked = { .flags = KSHAPE_CURSOR_FOLLOW };
	u64 bytes = settled_stat(test_store(test)).bytes;
	u32 oldest = 0, updates;

	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &parked, 0, 10));
	/* Each round moves the window on by a tenth, then writes all of it. */
	for (updates = 0; updates < MILLION; updates += window) {
		delete_range(test, map, oldest, oldest + window / 10);
		oldest += window / 10;
		set_range(test, map, oldest, oldest + window);
	}
	KUNIT_EXPECT_GE(test, table_of(test, map).rehashes[KSHAPE_REHASH_COMPACT], MILLION / 40000);
	/* The table doubles once, to make room for holes. */
	KUNIT_EXPECT_LE(test, settled_stat(test_store(test)).bytes, 2 * bytes);
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &parked, oldest, oldest + window));
	KUNIT_EXPECT_TRUE(test, ends(test, map, &parked));
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(a_million_inserts_need_no_sizing_and_the_oldest_stays_near),
	KUNIT_CASE_SLOW(a_dump_ends_during_churn_with_each_untouched_key_once),
	KUNIT_CASE_SLOW(a_parked_cursor_pins_nothing_through_a_million_updates),
	{}
};

KSHAPE_SUITE("table-scale", cases);
