// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Maps and Sets: V8's sizes, the two forms, chains, holes and batches. */
#include "contents.h"

static void expect_table(struct kunit *test, struct kshape_container *table, u32 capacity,
			 u32 live, u32 holes)
{
	struct kshape_table_info info = table_of(test, table);

	KUNIT_EXPECT_EQ_MSG(test, info.capacity, capacity, "with %u entries", live);
	KUNIT_EXPECT_EQ_MSG(test, info.live, live, "at capacity %u", capacity);
	KUNIT_EXPECT_EQ_MSG(test, info.holes, holes, "with %u entries", live);
}

static void growth_doubles_and_hands_over_past_254(struct kunit *test)
{
	static const u32 capacities[] = { 4, 8, 16, 32, 64, 128, 254, 512, 1024, 2048, 4096 };
	u32 type, step, count;

	for (type = KSHAPE_MAP; type <= KSHAPE_SET; type++) {
		struct kshape_container *table = new_container(test, type);

		expect_table(test, table, 4, 0, 0);
		for (step = 0, count = 0; step < ARRAY_SIZE(capacities); step++) {
			set_range(test, table, count, count + 1);
			expect_table(test, table, capacities[step], count + 1, 0);
			set_range(test, table, count + 1, capacities[step]);
			count = capacities[step];
			expect_table(test, table, count, count, 0);
			KUNIT_EXPECT_EQ(test, table_of(test, table).small, count <= 254);
			KUNIT_EXPECT_EQ(test, table_of(test, table).rehashes[KSHAPE_REHASH_GROW],
					step);
			KUNIT_EXPECT_TRUE(test, has_range(test, table, 0, count));
		}
	}
}

static void a_full_table_compacts_if_half_is_holes(struct kunit *test)
{
	static const struct {
		u32 capacity, holes, next;
	} rows[] = {
		{ 4, 1, 8 }, { 4, 2, 4 }, { 16, 7, 32 }, { 16, 8, 16 }, { 128, 63, 254 },
		{ 254, 126, 512 }, { 254, 127, 254 }, { 512, 255, 1024 }, { 512, 256, 512 },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(rows); i++) {
		u32 capacity = rows[i].capacity, holes = rows[i].holes;
		struct kshape_container *map = new_filled(test, KSHAPE_MAP, capacity);

		delete_range(test, map, 0, holes);
		expect_table(test, map, capacity, capacity - holes, holes);
		set_range(test, map, capacity, capacity + 1);
		expect_table(test, map, rows[i].next, capacity - holes + 1, 0);
		KUNIT_EXPECT_EQ(test, table_of(test, map).rehashes[KSHAPE_REHASH_COMPACT],
				rows[i].next == capacity);
		KUNIT_EXPECT_TRUE(test, has_range(test, map, holes, capacity + 1));
	}
}

/* Each capacity lasts down to a quarter, and one entry fewer halves it. */
static void check_shrinking(struct kunit *test, u32 count)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, count);
	u32 capacity = count, live = count, shrinks = 0;

	while (capacity > 4) {
		delete_range(test, map, count - live, count - capacity / 4);
		expect_table(test, map, capacity, capacity / 4, live - capacity / 4);
		live = capacity / 4 - 1;
		delete_range(test, map, count - live - 1, count - live);
		capacity = capacity == 254 ? 128 : capacity / 2;
		expect_table(test, map, capacity, live, 0);
		KUNIT_EXPECT_TRUE(test, has_range(test, map, count - live, count));
		shrinks++;
	}
	delete_range(test, map, count - 1, count);
	expect_table(test, map, 4, 0, 1);
	KUNIT_EXPECT_EQ(test, table_of(test, map).rehashes[KSHAPE_REHASH_SHRINK], shrinks);
	KUNIT_EXPECT_EQ(test, table_of(test, map).small, count <= 254);
}

static void a_small_table_shrinks_below_a_quarter(struct kunit *test)
{
	check_shrinking(test, 254);
}

static void a_large_table_shrinks_and_stays_large(struct kunit *test)
{
	check_shrinking(test, 1024);
}

static void clear_starts_again_at_four(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 1000);

	must_set(test, map, kshape_text("a boxed key"), kshape_text("a boxed value"));
	delete_range(test, map, 10, 20);
	KUNIT_EXPECT_EQ(test, kshape_clear(map), 0);
	expect_table(test, map, 4, 0, 0);
	KUNIT_EXPECT_EQ(test, table_of(test, map).rehashes[KSHAPE_REHASH_CLEAR], 1);
	KUNIT_EXPECT_TRUE(test, lacks(test, map, kshape_int(0)));
	KUNIT_EXPECT_EQ(test, kshape_delete_oldest(map), -ENOENT);
	set_range(test, map, 5, 15);
	KUNIT_EXPECT_TRUE(test, has_range(test, map, 5, 15));
}

static void an_old_key_keeps_its_place_and_a_deleted_one_loses_it(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 3);
	struct kshape_entry want[] = {
		{ kshape_int(0), kshape_null() }, entry_in(map, 2), entry_in(map, 1),
	};

	must_set(test, map, want[0].key, want[0].value);
	expect_table(test, map, 4, 3, 0);
	must_delete(test, map, kshape_int(1));
	KUNIT_EXPECT_EQ(test, kshape_delete(map, kshape_int(1)), -ENOENT);
	set_range(test, map, 1, 2);
	expect_table(test, map, 4, 3, 1);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, map, want, ARRAY_SIZE(want)));
}

static void push_adds_a_member_once(struct kunit *test)
{
	struct kshape_container *set = new_container(test, KSHAPE_SET);
	unsigned int i;

	for (i = 0; i < 10; i++)
		KUNIT_EXPECT_EQ(test, kshape_push(set, kshape_int(i % 4)), 0);
	expect_table(test, set, 4, 4, 0);
	KUNIT_EXPECT_TRUE(test, has_range(test, set, 0, 4));
}

/* The entries are numbered, and every third is deleted. */
static void check_chains(struct kunit *test, u32 count)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, count);
	u32 chains[KSHAPE_CHAIN_CLASSES] = {}, bucket, linked = 0;
	struct kshape_table_info info;
	struct kshape_link links[16];
	int length, longest = 0, i;

	delete_every(test, map, 0, count, 3);
	info = table_of(test, map);
	rcu_read_lock();
	for (bucket = 0; bucket < info.buckets; bucket++) {
		length = max(kshape_table_chain(map, bucket, links, ARRAY_SIZE(links)), 0);
		for (i = 0; i < length; i++) {
			KUNIT_EXPECT_EQ(test, links[i].key.integer, links[i].index);
			KUNIT_EXPECT_NE(test, links[i].index % 3, 0);
			if (i)
				KUNIT_EXPECT_LT(test, links[i].index, links[i - 1].index);
		}
		chains[min(length, KSHAPE_CHAIN_CLASSES - 1)]++;
		longest = max(longest, length);
		linked += length;
	}
	KUNIT_EXPECT_EQ(test, kshape_table_chain(map, bucket, links, 1), -ERANGE);
	rcu_read_unlock();
	KUNIT_EXPECT_EQ(test, linked, count - DIV_ROUND_UP(count, 3));
	KUNIT_EXPECT_EQ(test, info.longest, longest);
	KUNIT_EXPECT_MEMEQ(test, info.chains, chains, sizeof(chains));
}

static void chains_run_from_newest_to_oldest_without_holes(struct kunit *test)
{
	check_chains(test, 254);
	check_chains(test, 4096);
}

static void containers_are_keys_by_identity(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_entry *want = new_zeros(test, 300, sizeof(*want));
	unsigned int i;

	for (i = 0; i < 300; i++) {
		struct kshape_container *key = new_container(test, KSHAPE_MAP + i % 4);

		want[i] = (struct kshape_entry){ kshape_ref(key), kshape_int(i) };
		KUNIT_EXPECT_TRUE(test, lacks(test, map, want[i].key));
		must_set(test, map, want[i].key, want[i].value);
		/* A key may change its contents, and the Map alone keeps it alive. */
		set_range(test, key, 0, 1);
		put_early(test, key);
	}
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).sets, 75);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, map, want, 300));
	for (i = 0; i < 100; i++)
		KUNIT_EXPECT_EQ(test, kshape_delete_oldest(map), 0);
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).sets, 50);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, map, want + 100, 200));
}

static void set_many_stops_at_the_first_failure(struct kunit *test)
{
	static const unsigned int bad_places[] = { 0, 1, 31, 32, 33, 99 };
	struct kshape_entry *entries = new_zeros(test, 100, sizeof(*entries));
	unsigned int row, i, done;

	for (row = 0; row < ARRAY_SIZE(bad_places); row++) {
		struct kshape_container *container = new_container(test, type_param(test));

		for (i = 0; i < 100; i++)
			entries[i] = entry_in(container, i);
		entries[bad_places[row]].value = kshape_absent();
		KUNIT_EXPECT_EQ(test, kshape_set_many(container, entries, 100, &done),
				type_param(test) == KSHAPE_SET ? -EDOM : -EINVAL);
		KUNIT_EXPECT_EQ(test, done, bad_places[row]);
		KUNIT_EXPECT_TRUE(test, has_range(test, container, 0, bad_places[row]));
		KUNIT_EXPECT_EQ(test, kshape_set_many(container, entries, 0, &done), 0);
		KUNIT_EXPECT_EQ(test, done, 0);
	}
}

static void set_many_frees_what_it_overwrites(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 100);
	u64 bytes = settled_stat(test_store(test)).bytes;
	unsigned int i;

	for (i = 0; i < 100; i += 1 + i % 3)
		must_set(test, map, kshape_int(i), kshape_text("a boxed value"));
	set_range(test, map, 0, 100);
	KUNIT_EXPECT_TRUE(test, has_range(test, map, 0, 100));
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).bytes, bytes);
}

static void get_many_answers_each_key(struct kunit *test)
{
	struct kshape_entry *entries = new_zeros(test, 101, sizeof(*entries));
	u32 count, i;

	for (count = 100; count <= 400; count += 300) {
		struct kshape_container *container = new_filled(test, type_param(test), count);

		/* The second half is missing, and the last entry is not asked for. */
		for (i = 0; i < 101; i++)
			entries[i] = (struct kshape_entry){ key_in(container, count - 50 + i),
							    kshape_null() };
		rcu_read_lock();
		kshape_get_many(container, entries, 100);
		rcu_read_unlock();
		for (i = 0; i < 100; i++)
			KUNIT_EXPECT_TRUE(test, same(test, entries[i].value, i >= 50 ?
				kshape_absent() : entry_in(container, count - 50 + i).value));
		KUNIT_EXPECT_EQ(test, entries[100].value.type, KSHAPE_NULL);
	}
}

/* Entry 0 is where a search that has missed points, and its key has been freed. */
static void get_many_follows_chains_of_long_keys_past_holes(struct kunit *test)
{
	enum { KEYS = 2000 };
	struct kshape_entry *entries = new_zeros(test, KEYS, sizeof(*entries));
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	char (*names)[24] = new_zeros(test, KEYS, sizeof(*names));
	u32 i;

	for (i = 0; i < KEYS; i++) {
		scnprintf(names[i], sizeof(names[i]), "a longer key %u", i);
		entries[i].key = kshape_text(names[i]);
		must_set(test, map, entries[i].key, kshape_int(i));
	}
	for (i = 0; i < KEYS; i += 5)
		must_delete(test, map, entries[i].key);
	kshape_store_settle(test_store(test));
	KUNIT_ASSERT_GE(test, table_of(test, map).longest, 3);

	rcu_read_lock();
	kshape_get_many(map, entries, KEYS);
	rcu_read_unlock();
	for (i = 0; i < KEYS; i++)
		KUNIT_ASSERT_TRUE(test, same(test, entries[i].value,
					     i % 5 ? kshape_int(i) : kshape_absent()));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(growth_doubles_and_hands_over_past_254),
	KUNIT_CASE(a_full_table_compacts_if_half_is_holes),
	KUNIT_CASE(a_small_table_shrinks_below_a_quarter),
	KUNIT_CASE(a_large_table_shrinks_and_stays_large),
	KUNIT_CASE(clear_starts_again_at_four),
	KUNIT_CASE(an_old_key_keeps_its_place_and_a_deleted_one_loses_it),
	KUNIT_CASE(push_adds_a_member_once),
	KUNIT_CASE(chains_run_from_newest_to_oldest_without_holes),
	KUNIT_CASE(containers_are_keys_by_identity),
	KUNIT_CASE_PARAM(set_many_stops_at_the_first_failure, container_types_gen_params),
	KUNIT_CASE(set_many_frees_what_it_overwrites),
	KUNIT_CASE_PARAM(get_many_answers_each_key, container_types_gen_params),
	KUNIT_CASE(get_many_follows_chains_of_long_keys_past_holes),
	{}
};

KSHAPE_SUITE("tables", cases);
