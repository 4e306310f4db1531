// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writers that never sleep, one call at a time. */
#include <kshape/nowait.h>
#include <kshape/object.h>

#include "notation.h"
#include "samples.h"
#include "softirq.h"
#include "table/rehash.h"

static int set(struct kshape_container *container, struct kshape_value key,
	       struct kshape_value value)
{
	return ATOMICALLY(kshape_set_nowait(container, key, value));
}

static int add(struct kshape_container *container, struct kshape_value key, s64 amount)
{
	return ATOMICALLY(kshape_add_nowait(container, key, kshape_int(amount), NULL));
}

static int delete(struct kshape_container *container, struct kshape_value key)
{
	return ATOMICALLY(kshape_delete_nowait(container, key));
}

static int set_numbered(struct kshape_container *container, u32 number)
{
	struct kshape_entry entry = entry_in(container, number);

	return set(container, entry.key, entry.value);
}

static u64 refused(struct kunit *test)
{
	return settled_stat(test_store(test)).refused;
}

static void any_scalar_is_written_and_all_memory_returns(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	u32 keys = sample_count - 1, round, i;
	u64 empty;

	KUNIT_ASSERT_EQ(test, kshape_map_reserve(map, 1024), 0);
	empty = settled_stat(test_store(test)).bytes;
	/* Enough to fill several batches of pending frees. */
	for (round = 0; round < sample_count; round += 3) {
		for (i = 0; i < keys; i++) {
			struct kshape_value value = sample_value((i + round) % sample_count);

			KUNIT_ASSERT_EQ(test, set(map, sample_value(i), value), 0);
			KUNIT_ASSERT_TRUE(test, holds(test, map, sample_value(i), value));
		}
	}
	KUNIT_EXPECT_GT(test, settled_stat(test_store(test)).bytes, empty);
	for (i = 0; i < keys; i++) {
		KUNIT_EXPECT_EQ(test, delete(map, sample_value(i)), 0);
		KUNIT_EXPECT_EQ(test, delete(map, sample_value(i)), -ENOENT);
	}
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).bytes, empty);
	KUNIT_EXPECT_EQ(test, refused(test), 0);
}

static void containers_can_be_displaced(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<0 [a-boxed-value] 1 {a <>}>");

	KUNIT_EXPECT_EQ(test, set(map, kshape_int(0), kshape_null()), 0);
	KUNIT_EXPECT_EQ(test, delete(map, kshape_int(1)), 0);
	EXPECT_TEXT(test, map, "<0 null>");
}

static void sums_cross_into_boxes_and_back(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<text a>");
	struct kshape_value key = kshape_text("a-boxed-key"), sum;

	KUNIT_EXPECT_EQ(test, add(map, key, 1), 0);
	KUNIT_EXPECT_EQ(test, add(map, key, S64_MAX), 0);
	KUNIT_EXPECT_EQ(test, add(map, key, S64_MAX), 0);
	KUNIT_EXPECT_EQ(test, add(map, key, 1), -ERANGE);
	KUNIT_EXPECT_EQ(test, add(map, kshape_text("text"), 1), -EBADE);
	EXPECT_TEXT(test, map, "<text a a-boxed-key 18446744073709551615>");
	KUNIT_EXPECT_EQ(test, add(map, key, S64_MIN), 0);
	KUNIT_EXPECT_EQ(test, kshape_add_nowait(map, key, kshape_int(S64_MIN), &sum), 0);
	KUNIT_EXPECT_TRUE(test, same(test, sum, kshape_int(-1)));
	KUNIT_EXPECT_EQ(test, refused(test), 2);
}

static void other_containers_and_links_are_refused(struct kunit *test)
{
	struct kshape_container *others[] = {
		NULL, container_for(test, "[1]"), new_container(test, KSHAPE_WEAKMAP),
	};
	struct kshape_container *map = container_for(test, "<>");
	struct kshape_value zero = kshape_int(0), link = value_for(test, "[]");

	for (u32 i = 0; i < ARRAY_SIZE(others); i++) {
		KUNIT_EXPECT_EQ(test, set(others[i], zero, zero), -EOPNOTSUPP);
		KUNIT_EXPECT_EQ(test, add(others[i], zero, 1), -EOPNOTSUPP);
		KUNIT_EXPECT_EQ(test, delete(others[i], zero), -EOPNOTSUPP);
		KUNIT_EXPECT_EQ(test, kshape_map_reserve(others[i], 1), -EOPNOTSUPP);
	}
	KUNIT_EXPECT_EQ(test, set(map, link, zero), -EDOM);
	KUNIT_EXPECT_EQ(test, set(map, zero, link), -EDOM);
	KUNIT_EXPECT_EQ(test, add(map, link, 1), -EDOM);
	KUNIT_EXPECT_EQ(test, set(container_for(test, "()"), zero, zero), -EDOM);
	KUNIT_EXPECT_EQ(test, set(map, zero, kshape_absent()), -EINVAL);
	EXPECT_TEXT(test, map, "<>");
	/* NULL has no store to count in. */
	KUNIT_EXPECT_EQ(test, refused(test), 2 * 3 + 5);
}

static void check_fields(struct kunit *test, u32 count)
{
	struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, count);
	struct kshape_value text = kshape_text("a boxed value"), one = kshape_int(1);
	struct kshape_value last = name_of(count - 1), inherited = kshape_text("a");

	KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(object, container_for(test, "{a 1}")), 0);
	KUNIT_ASSERT_EQ(test, kshape_object_define(object, name_of(1), one, KSHAPE_NONWRITABLE), 0);
	KUNIT_EXPECT_EQ(test, !object_of(test, object).shape, count > 128);
	KUNIT_EXPECT_EQ(test, set(object, last, kshape_text("an earlier boxed value")), 0);
	KUNIT_EXPECT_EQ(test, set(object, last, text), 0);
	KUNIT_EXPECT_EQ(test, add(object, name_of(0), S64_MAX), 0);
	KUNIT_EXPECT_EQ(test, add(object, last, 1), -EBADE);
	KUNIT_EXPECT_EQ(test, set(object, name_of(1), text), -EPERM);
	KUNIT_EXPECT_EQ(test, set(object, name_of(count), one), -ENOENT);
	KUNIT_EXPECT_EQ(test, add(object, name_of(count), 1), -ENOENT);
	KUNIT_EXPECT_EQ(test, set(object, inherited, one), -ENOENT);
	KUNIT_EXPECT_EQ(test, set(object, one, one), -EDOM);
	KUNIT_EXPECT_EQ(test, delete(object, last), -EOPNOTSUPP);

	KUNIT_ASSERT_EQ(test, kshape_restrict(object, KSHAPE_SEALED), KSHAPE_SEALED);
	KUNIT_EXPECT_EQ(test, add(object, name_of(0), 1), 0);
	KUNIT_ASSERT_EQ(test, kshape_restrict(object, KSHAPE_FROZEN), KSHAPE_FROZEN);
	KUNIT_EXPECT_EQ(test, add(object, name_of(0), 1), -EPERM);
	KUNIT_EXPECT_EQ(test, set(object, last, kshape_text("a later boxed value")), -EPERM);

	KUNIT_EXPECT_TRUE(test, holds(test, object, name_of(0), kshape_uint(BIT_ULL(63) + 1)));
	KUNIT_EXPECT_TRUE(test, holds(test, object, name_of(1), one));
	KUNIT_EXPECT_TRUE(test, holds(test, object, last, text));
	KUNIT_EXPECT_EQ(test, size_of(object), count);
}

static void own_writable_fields_of_a_shaped_object_change(struct kunit *test)
{
	check_fields(test, 3);
	check_fields(test, 40);
}

static void own_writable_fields_of_a_dictionary_change(struct kunit *test)
{
	check_fields(test, 130);
}

/* Holding the mutex keeps the worker from helping. */
static void small_tables_grow_at_once_and_large_ones_from_a_worker(struct kunit *test)
{
	struct kshape_container *set = new_container(test, KSHAPE_SET);
	const u32 full = 2 * KSHAPE_NOWAIT_REHASH_MAX;
	u32 count = 0;

	mutex_lock(&kshape_as_map(set)->rehash_mutex);
	while (count < full && !set_numbered(set, count))
		count++;
	KUNIT_EXPECT_EQ(test, count, full);
	KUNIT_EXPECT_EQ(test, set_numbered(set, full), -ENOBUFS);
	KUNIT_EXPECT_EQ(test, set_numbered(set, 0), 0);
	mutex_unlock(&kshape_as_map(set)->rehash_mutex);

	await_upkeep(test_store(test));
	KUNIT_EXPECT_EQ(test, set_numbered(set, full), 0);
	KUNIT_EXPECT_TRUE(test, has_range(test, set, 0, full + 1));
	KUNIT_EXPECT_EQ(test, refused(test), 1);

	for (count = 0; count <= full; count++)
		KUNIT_ASSERT_EQ(test, delete(set, kshape_int(count)), 0);
	await_upkeep(test_store(test));
	KUNIT_EXPECT_LE(test, table_of(test, set).capacity, 4);
}

static void a_full_store_refuses_only_what_needs_memory(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<0 0 1 a-boxed-value 2 2 3 3>");
	struct kshape_value text = kshape_text("another boxed value"), zero = kshape_int(0);
	struct kshape_stat stat;

	leave_no_room(test);
	KUNIT_EXPECT_EQ(test, set(map, zero, text), -EDQUOT);
	KUNIT_EXPECT_EQ(test, set(map, text, zero), -EDQUOT);
	KUNIT_EXPECT_EQ(test, add(map, zero, S64_MAX), -EDQUOT);
	/* The table cannot grow. */
	KUNIT_EXPECT_EQ(test, set(map, kshape_int(4), zero), -ENOBUFS);
	KUNIT_EXPECT_EQ(test, kshape_map_reserve(map, 100), -EDQUOT);
	KUNIT_EXPECT_EQ(test, kshape_map_reserve(map, KSHAPE_ENTRIES_MAX + 1), -EOVERFLOW);
	KUNIT_EXPECT_EQ(test, add(map, zero, 5), 0);
	KUNIT_EXPECT_EQ(test, delete(map, kshape_int(1)), 0);
	EXPECT_TEXT(test, map, "<0 5 2 2 3 3>");

	await_upkeep(test_store(test));
	stat = settled_stat(test_store(test));
	KUNIT_EXPECT_LT(test, stat.bytes, stat.max_bytes);
	KUNIT_EXPECT_EQ(test, stat.refused, 4);
	KUNIT_EXPECT_EQ(test, set(map, zero, kshape_text("a-boxed-value")), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(any_scalar_is_written_and_all_memory_returns),
	KUNIT_CASE(containers_can_be_displaced),
	KUNIT_CASE(sums_cross_into_boxes_and_back),
	KUNIT_CASE(other_containers_and_links_are_refused),
	KUNIT_CASE(own_writable_fields_of_a_shaped_object_change),
	KUNIT_CASE(own_writable_fields_of_a_dictionary_change),
	KUNIT_CASE(small_tables_grow_at_once_and_large_ones_from_a_worker),
	KUNIT_CASE(a_full_store_refuses_only_what_needs_memory),
	{}
};

KSHAPE_SUITE("nowait", cases);
