// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A resize stopped between two steps, with reads and writes going on around it. */
#include "contents.h"
#include "table/rehash.h"
#include "threads.h"

#define CAPACITY 4096U

/* A Map, what it should hold, and its resize.  An entry's key is its index in @want. */
struct stall {
	struct kshape_container *map;
	struct kshape_rehash rehash;
	struct kshape_entry want[CAPACITY + 1];
	struct kshape_entry packed[CAPACITY + 1];
	int late_err;
};

static struct stall *new_stall(struct kunit *test)
{
	struct stall *stall = new_zeros(test, 1, sizeof(*stall));
	u32 i;

	stall->map = new_filled(test, KSHAPE_MAP, CAPACITY);
	for (i = 0; i < CAPACITY; i++)
		stall->want[i] = entry_in(stall->map, i);
	return stall;
}

/* An absent @value deletes.  It asserts nothing, because the test may hold the mutex. */
static void write_entry(struct kunit *test, struct stall *stall, u32 key, struct kshape_value value)
{
	stall->want[key].value = value;
	KUNIT_EXPECT_EQ(test, kshape_is_absent(value) ? kshape_delete(stall->map, kshape_int(key)) :
			kshape_set(stall->map, kshape_int(key), value), 0);
}

static void write_every(struct kunit *test, struct stall *stall, u32 from, u32 to, u32 step,
			struct kshape_value value)
{
	for (; from < to; from += step)
		if (!kshape_is_absent(stall->want[from].value))
			write_entry(test, stall, from, value);
}

static bool is_as_written(struct kunit *test, struct stall *stall)
{
	u32 count = 0, i;

	for (i = 0; i < ARRAY_SIZE(stall->want); i++) {
		if (!kshape_is_absent(stall->want[i].value))
			stall->packed[count++] = stall->want[i];
		else if (!lacks(test, stall->map, kshape_int(i)))
			return false;
	}
	return has_exactly(test, stall->map, stall->packed, count);
}

static bool step(struct stall *stall)
{
	return kshape_rehash_step(kshape_as_map(stall->map), &stall->rehash);
}

/* Start a resize, which has copied nothing yet. */
static void begin(struct kunit *test, struct stall *stall, enum kshape_rehash_cause cause)
{
	struct kshape_map *map = kshape_as_map(stall->map);
	int ret;

	mutex_lock(&map->rehash_mutex);
	ret = kshape_rehash_begin(map, &stall->rehash, KSHAPE_NEED_ROOM);
	if (ret != 1)
		mutex_unlock(&map->rehash_mutex);
	KUNIT_ASSERT_EQ(test, ret, 1);
	KUNIT_EXPECT_EQ(test, stall->rehash.cause, cause);
}

static void finish(struct stall *stall)
{
	while (step(stall))
		;
	mutex_unlock(&kshape_as_map(stall->map)->rehash_mutex);
}

static void a_walk_finishes_while_a_resize_is_stalled(struct kunit *test)
{
	struct stall *stall = new_stall(test);
	struct kshape_cursor across = {};

	begin(test, stall, KSHAPE_REHASH_GROW);
	KUNIT_EXPECT_TRUE(test, step(stall));
	KUNIT_EXPECT_TRUE(test, has_range(test, stall->map, 0, CAPACITY));
	KUNIT_EXPECT_TRUE(test, yields_range(test, stall->map, &across, 0, 2000));
	KUNIT_EXPECT_EQ(test, table_of(test, stall->map).capacity, CAPACITY);
	finish(stall);
	KUNIT_EXPECT_EQ(test, table_of(test, stall->map).capacity, 2 * CAPACITY);
	KUNIT_EXPECT_TRUE(test, yields_range(test, stall->map, &across, 2000, CAPACITY));
	KUNIT_EXPECT_TRUE(test, ends(test, stall->map, &across));
}

/* Before each step, write on both sides of where the copy has got to, and right at it. */
static void check_mirror(struct kunit *test, struct stall *stall, enum kshape_rehash_cause cause)
{
	struct kshape_cursor parked = {};
	u32 round, edge;

	KUNIT_EXPECT_EQ(test, read_some(stall->map, &parked, stall->packed, 100), 100);
	edge = stall->packed[99].key.integer;
	write_every(test, stall, 0, CAPACITY, 64, kshape_text("boxed before the resize"));
	begin(test, stall, cause);
	for (round = 0; round < 3; round++) {
		u32 copied = stall->rehash.copied, near = copied - min(copied, 2U);

		write_every(test, stall, round, CAPACITY, 32, kshape_int(-1 - (s64)round));
		write_every(test, stall, round + 8, CAPACITY, 128, kshape_text("boxed meanwhile"));
		write_every(test, stall, round + 16, CAPACITY, 37, kshape_absent());
		write_every(test, stall, near, near + 4, 1,
			    round % 2 ? kshape_null() : kshape_absent());
		KUNIT_EXPECT_TRUE(test, is_as_written(test, stall));
		KUNIT_EXPECT_TRUE(test, step(stall));
	}
	finish(stall);
	kshape_store_settle(test_store(test));
	KUNIT_ASSERT_TRUE(test, is_as_written(test, stall));

	for (round = 0; stall->packed[round].key.integer <= edge; round++)
		;
	KUNIT_EXPECT_TRUE(test, yields(test, stall->map, &parked, stall->packed + round,
				       size_of(stall->map) - round));
	KUNIT_EXPECT_TRUE(test, ends(test, stall->map, &parked));
}

static void writes_are_mirrored_during_growth(struct kunit *test)
{
	check_mirror(test, new_stall(test), KSHAPE_REHASH_GROW);
}

static void writes_are_mirrored_during_compaction(struct kunit *test)
{
	struct stall *stall = new_stall(test);

	write_every(test, stall, 1, CAPACITY, 2, kshape_absent());
	check_mirror(test, stall, KSHAPE_REHASH_COMPACT);
}

/* The two tables then hash each key differently. */
static void writes_are_mirrored_during_a_change_of_hash(struct kunit *test)
{
	struct stall *stall = new_stall(test);

	begin(test, stall, KSHAPE_REHASH_GROW);
	finish(stall);
	kshape_as_map(stall->map)->long_chain = true;
	check_mirror(test, stall, KSHAPE_REHASH_GUARD);
	KUNIT_EXPECT_TRUE(test, table_of(test, stall->map).siphash);
}

static void a_table_can_be_emptied_during_a_resize(struct kunit *test)
{
	struct stall *stall = new_stall(test);
	u32 i;

	begin(test, stall, KSHAPE_REHASH_GROW);
	KUNIT_EXPECT_TRUE(test, step(stall));
	for (i = 0; i < CAPACITY; i++)
		KUNIT_EXPECT_EQ(test, kshape_delete_oldest(stall->map), 0);
	finish(stall);
	KUNIT_EXPECT_TRUE(test, has_range(test, stall->map, 0, 0));
	KUNIT_EXPECT_EQ(test, kshape_delete_oldest(stall->map), -ENOENT);

	set_range(test, stall->map, 0, 2);
	KUNIT_EXPECT_EQ(test, kshape_delete_oldest(stall->map), 0);
	KUNIT_EXPECT_TRUE(test, has_range(test, stall->map, 1, 2));
	KUNIT_EXPECT_EQ(test, table_of(test, stall->map).capacity, 4);
}

static void insert_late(void *item)
{
	struct stall *stall = item;
	struct kshape_entry late = entry_in(stall->map, CAPACITY);

	stall->late_err = kshape_set(stall->map, late.key, late.value);
}

static void an_insertion_waits_for_the_resize(struct kunit *test)
{
	struct stall *stall = new_stall(test);
	struct test_thread *inserter;

	begin(test, stall, KSHAPE_REHASH_GROW);
	inserter = spawn(test, insert_late, stall);
	/* The thread has nothing to do but to block on the mutex. */
	schedule_timeout_uninterruptible(2);
	KUNIT_EXPECT_TRUE(test, has_range(test, stall->map, 0, CAPACITY));
	finish(stall);
	join(test, inserter);
	KUNIT_EXPECT_EQ(test, stall->late_err, 0);
	KUNIT_EXPECT_EQ(test, table_of(test, stall->map).capacity, 2 * CAPACITY);
	KUNIT_EXPECT_TRUE(test, has_range(test, stall->map, 0, CAPACITY + 1));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_walk_finishes_while_a_resize_is_stalled),
	KUNIT_CASE(writes_are_mirrored_during_growth),
	KUNIT_CASE(writes_are_mirrored_during_compaction),
	KUNIT_CASE(writes_are_mirrored_during_a_change_of_hash),
	KUNIT_CASE(a_table_can_be_emptied_during_a_resize),
	KUNIT_CASE(an_insertion_waits_for_the_resize),
	{}
};

KSHAPE_SUITE("table-stalls", cases);
