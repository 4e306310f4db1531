// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A full store: a clear error, intact data, and removal that still works. */
#include <kshape/array.h>

#include "core/word.h"
#include "notation.h"

#define QUOTA		SZ_64K
#define BALLAST_SLOTS	128

/* Strings that take up whatever room a store has left. */
struct ballast {
	struct kshape_container *array;
	const char *bytes;
	u32 used;
};

static struct kshape_store *limit_store(struct kunit *test)
{
	test->priv = new_store(test, &(struct kshape_store_options){ .max_bytes = QUOTA });
	return test_store(test);
}

static struct ballast new_ballast(struct kunit *test)
{
	struct ballast ballast = {
		.array = new_container(test, KSHAPE_ARRAY),
		.bytes = new_zeros(test, QUOTA, 1),
	};

	must_set(test, ballast.array, kshape_int(BALLAST_SLOTS - 1), kshape_null());
	return ballast;
}

/* Afterwards not even the smallest box fits. */
static void exhaust(struct kunit *test, struct ballast *ballast)
{
	u32 block;

	for (block = QUOTA / 2; block >= 16; block /= 2)
		while (!kshape_set(ballast->array, kshape_int(ballast->used),
				   kshape_string(ballast->bytes, block - 8)))
			KUNIT_ASSERT_LT(test, ++ballast->used, BALLAST_SLOTS);
}

static void growth_stops_at_the_quota_with_data_intact(struct kunit *test)
{
	struct kshape_store *store = limit_store(test);
	struct kshape_container *container = new_container(test, type_param(test));
	struct kshape_entry entry;
	u32 count;
	int err;

	for (count = 0;; count++) {
		KUNIT_ASSERT_LT(test, count, QUOTA);
		entry = entry_in(container, count);
		err = kshape_set(container, entry.key, entry.value);
		if (err)
			break;
	}
	KUNIT_EXPECT_EQ(test, err, -EDQUOT);
	KUNIT_EXPECT_GE(test, count, 512);
	KUNIT_EXPECT_LE(test, settled_stat(store).bytes, QUOTA);
	KUNIT_EXPECT_TRUE(test, has_range(test, container, 0, count));
	/* Overwriting needs no memory. */
	set_range(test, container, 0, count);
}

static void a_full_store_makes_nothing(struct kunit *test)
{
	struct kshape_store *store = limit_store(test);
	struct ballast ballast = new_ballast(test);
	u32 type;

	exhaust(test, &ballast);
	for (type = KSHAPE_MAP; type <= KSHAPE_WEAKSET; type++)
		KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_new(store, type)), -EDQUOT);
	KUNIT_EXPECT_EQ(test, kshape_set_root(store, kshape_uint(U64_MAX)), -EDQUOT);
	KUNIT_EXPECT_LE(test, settled_stat(store).bytes, QUOTA);

	KUNIT_EXPECT_EQ(test, kshape_clear(ballast.array), 0);
	new_container(test, KSHAPE_MAP);
}

static void removal_works_in_a_full_store(struct kunit *test)
{
	struct kshape_container *container;
	struct ballast ballast;

	limit_store(test);
	ballast = new_ballast(test);
	container = new_filled(test, type_param(test), 64);

	/* Each needs memory in some container: a body, holes, a dictionary, a smaller table. */
	exhaust(test, &ballast);
	delete_range(test, container, 63, 64);
	exhaust(test, &ballast);
	delete_range(test, container, 0, 1);
	exhaust(test, &ballast);
	delete_range(test, container, 1, 62);
	KUNIT_EXPECT_TRUE(test, holds(test, container, key_in(container, 62),
				      entry_in(container, 62).value));
	if (type_param(test) != KSHAPE_ARRAY)
		KUNIT_EXPECT_EQ(test, table_of(test, container).capacity, 4);
	if (type_param(test) == KSHAPE_OBJECT)
		return;
	exhaust(test, &ballast);
	KUNIT_EXPECT_EQ(test, kshape_clear(container), 0);
	KUNIT_EXPECT_EQ(test, size_of(container), 0);
}

static void a_writer_waits_for_pending_frees(struct kunit *test)
{
	/* Only one such string fits. */
	struct kshape_value big = kshape_string(new_zeros(test, QUOTA, 1), QUOTA / 2 - 64);
	struct kshape_container *map;
	unsigned int round;

	limit_store(test);
	map = new_container(test, KSHAPE_MAP);
	for (round = 0; round < 4; round++) {
		KUNIT_EXPECT_EQ(test, kshape_set(map, kshape_int(0), big), 0);
		KUNIT_EXPECT_EQ(test, kshape_set(map, kshape_int(1), big), -EDQUOT);
		must_delete(test, map, kshape_int(0));
	}
}

/*
 * Give a write a little more room each time, so that it fails at each of its
 * allocations in turn.  No failure may change the contents or keep memory.
 */
static void sweep(struct kunit *test, struct kshape_container *container, struct kshape_value key)
{
	struct kshape_value value = kshape_text("a boxed value");
	struct kshape_store *store = test_store(test);
	struct kshape_entry *before = new_zeros(test, 256, sizeof(*before));
	u32 count = read_some(container, &(struct kshape_cursor){}, before, 256);
	u64 quota = store->max_bytes, bytes = settled_stat(store).bytes, room;
	int err;

	for (room = 0;; room += 16 + room / 8) {
		store->max_bytes = bytes + room;
		err = kshape_set(container, key, value);
		store->max_bytes = quota;
		if (!err)
			break;
		KUNIT_ASSERT_EQ(test, err, -EDQUOT);
		KUNIT_ASSERT_TRUE(test, has_exactly(test, container, before, count));
		/* An object may have become a dictionary on the way. */
		if (kshape_ref(container).type != KSHAPE_OBJECT || object_of(test, container).shape)
			KUNIT_ASSERT_EQ(test, settled_stat(store).bytes, bytes);
	}
	KUNIT_EXPECT_GT(test, room, 0);
	KUNIT_EXPECT_TRUE(test, holds(test, container, key, value));
}

static void a_failed_map_write_changes_nothing(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 254);

	/* The hole makes the large table need a third block, of sequence numbers. */
	must_delete(test, map, kshape_int(7));
	sweep(test, map, kshape_text("a boxed key"));
	KUNIT_EXPECT_EQ(test, table_of(test, map).capacity, 512);
}

static void a_failed_array_write_changes_nothing(struct kunit *test)
{
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	unsigned int i;

	/* Each of these needs a box once the array is tagged. */
	for (i = 0; i < 17; i++)
		must_set(test, array, kshape_int(i), kshape_double(i + 1));
	sweep(test, array, kshape_int(17));
	KUNIT_EXPECT_EQ(test, array_of(test, array).kind, KSHAPE_PACKED_ELEMENTS);
}

static void a_failed_object_write_changes_nothing(struct kunit *test)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);
	u32 slots = object_of(test, object).slots;

	/* With a sibling, the new shape needs descriptors of its own. */
	new_filled(test, KSHAPE_OBJECT, slots + 1);
	set_range(test, object, 0, slots);
	sweep(test, object, kshape_text("a boxed name"));
	KUNIT_EXPECT_FALSE(test, object_of(test, object).in_object);

	object = new_filled(test, KSHAPE_OBJECT, 128);
	sweep(test, object, kshape_text("a boxed name"));
	KUNIT_EXPECT_EQ(test, object_of(test, object).shape, 0);
}

/* Its value has no reference to spare, so the error shows which of the two was looked at first. */
static int fill_with_overshared(struct kunit *test, struct kshape_container *array)
{
	struct kshape_container *value = new_container(test, KSHAPE_SET);
	u64 bytes = settled_stat(test_store(test)).bytes;
	int err;

	refcount_add(KSHAPE_SHARES_MAX - 2, &value->cell.refs);
	err = kshape_array_fill(array, kshape_ref(value), 0, S64_MAX);
	KUNIT_EXPECT_FALSE(test, refcount_sub_and_test(KSHAPE_SHARES_MAX - 2, &value->cell.refs));
	KUNIT_EXPECT_EQ(test, refcount_read(&value->cell.refs), 1);
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).bytes, bytes);
	return err;
}

static void a_fill_past_the_quota_is_refused_before_any_work(struct kunit *test)
{
	struct kshape_container *sparse = container_for(test, "[a]");
	struct kshape_container *dense = container_for(test, "[1 2 3 4 5 6]");

	KUNIT_ASSERT_EQ(test, kshape_array_set_length(sparse, KSHAPE_ELEMENTS_MAX), 0);
	test_store(test)->max_bytes = QUOTA;
	KUNIT_EXPECT_EQ(test, fill_with_overshared(test, sparse), -EDQUOT);
	KUNIT_EXPECT_EQ(test, array_of(test, sparse).kind, KSHAPE_DICTIONARY);

	KUNIT_EXPECT_EQ(test, fill_with_overshared(test, dense), -EOVERFLOW);
	KUNIT_EXPECT_EQ(test, array_of(test, dense).kind, KSHAPE_PACKED_SMI);
	EXPECT_TEXT(test, dense, "[1 2 3 4 5 6]");
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(growth_stops_at_the_quota_with_data_intact, container_types_gen_params),
	KUNIT_CASE(a_full_store_makes_nothing),
	KUNIT_CASE_PARAM(removal_works_in_a_full_store, container_types_gen_params),
	KUNIT_CASE(a_writer_waits_for_pending_frees),
	KUNIT_CASE(a_failed_map_write_changes_nothing),
	KUNIT_CASE(a_failed_array_write_changes_nothing),
	KUNIT_CASE(a_failed_object_write_changes_nothing),
	KUNIT_CASE(a_fill_past_the_quota_is_refused_before_any_work),
	{}
};

KSHAPE_SUITE("quota", cases);
