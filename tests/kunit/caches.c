// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Maps with a limit on their entries or on how long those last. */
#include <kshape/atomic.h>
#include <kshape/nowait.h>

#include "notation.h"
#include "softirq.h"
#include "table/map.h"
#include "threads.h"

/* Age a cache's entries in an instant.  Its alarm stays far off, so no worker removes them. */
static void pass_minutes(struct kshape_container *cache, u64 minutes)
{
	struct kshape_map *map = kshape_as_map(cache);
	struct kshape_table *table;

	spin_lock_bh(&map->lock);
	table = kshape_map_locked_table(map);
	for (u32 i = 0; i < table->used; i++)
		table->deadlines[i] -= min(table->deadlines[i] - 1, minutes * HOUR_NS / 60);
	spin_unlock_bh(&map->lock);
}

/* Of its numbered entries, those below @expired have expired and the rest have 20 minutes left. */
static struct kshape_container *new_aged(struct kunit *test, u32 expired, u32 count)
{
	struct kshape_container *cache = new_cache(test, count, HOUR_NS);

	set_range(test, cache, 0, expired);
	pass_minutes(cache, 40);
	set_range(test, cache, expired, count);
	pass_minutes(cache, 40);
	return cache;
}

static bool shows_range(struct kunit *test, struct kshape_container *cache, u32 from, u32 to)
{
	struct kshape_cursor cursor = {};

	return yields_range(test, cache, &cursor, from, to) && ends(test, cache, &cursor);
}

static void limits_have_bounds(struct kunit *test)
{
	struct kshape_limits too_many = { .max_entries = KSHAPE_ENTRIES_MAX + 1 };
	struct kshape_limits too_long = { .ttl_ns = KSHAPE_TTL_MAX + 1 };
	struct kshape_container *cache = new_cache(test, KSHAPE_ENTRIES_MAX, KSHAPE_TTL_MAX);

	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_cache_new(test_store(test), &too_many)), -EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_cache_new(test_store(test), &too_long)), -EINVAL);
	set_range(test, cache, 0, 10);
	KUNIT_EXPECT_TRUE(test, has_range(test, cache, 0, 10));
}

static void a_root_can_be_a_cache(struct kunit *test)
{
	struct kshape_store_options options = { .root_type = KSHAPE_MAP, .limits = { 3, HOUR_NS } };
	struct kshape_stat stat = settled_stat(new_store(test, &options));

	KUNIT_EXPECT_EQ(test, stat.max_entries, 3);
	KUNIT_EXPECT_EQ(test, stat.ttl_ns, HOUR_NS);
	options.root_type = KSHAPE_SET;
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_store_create(&options)), -EINVAL);
}

static void every_kind_of_insertion_evicts_the_oldest(struct kunit *test)
{
	struct kshape_container *cache = new_cache(test, 2, 0);
	struct kshape_counters *counters = new_counters(test);
	struct kshape_value one = kshape_int(1), old;
	const s64 amounts[] = { 1, 60 };

	set_range(test, cache, 0, 3);
	must_set(test, cache, one, kshape_text("a-boxed-value"));
	EXPECT_TEXT(test, cache, "<1 a-boxed-value 2 7>");
	KUNIT_EXPECT_EQ(test, kshape_add(cache, kshape_text("a-boxed-key"), one, NULL), 0);
	EXPECT_TEXT(test, cache, "<2 7 a-boxed-key 1>");
	KUNIT_EXPECT_EQ(test, kshape_set_if_absent(cache, kshape_int(3), one), 0);
	KUNIT_EXPECT_EQ(test, kshape_exchange(cache, kshape_int(4), one, &old), 0);
	EXPECT_TEXT(test, cache, "<3 1 4 1>");
	KUNIT_EXPECT_EQ(test, ATOMICALLY(kshape_count(cache, kshape_int(5), counters, amounts)), 0);
	KUNIT_EXPECT_EQ(test, ATOMICALLY(kshape_set_nowait(cache, kshape_int(6), one)), 0);
	EXPECT_TEXT(test, cache, "<5 {packets 1 bytes 60} 6 1>");
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).evictions, 6);
}

static void a_failed_insertion_evicts_nothing(struct kunit *test)
{
	struct kshape_container *cache = new_cache(test, 4, 0);
	struct kshape_value one = kshape_int(1);

	set_range(test, cache, 0, 4);
	leave_no_room(test);
	KUNIT_EXPECT_EQ(test, kshape_set(cache, kshape_text("a boxed key"), one), -EDQUOT);
	KUNIT_EXPECT_EQ(test, kshape_set(cache, kshape_int(4), one), -EDQUOT);
	KUNIT_EXPECT_EQ(test, kshape_set_if(cache, kshape_int(4), one, one), -ECANCELED);
	KUNIT_EXPECT_TRUE(test, has_range(test, cache, 0, 4));
}

static void no_reader_finds_what_has_expired(struct kunit *test)
{
	struct kshape_container *cache = new_aged(test, 200, 300);
	struct kshape_entry pair[] = { { kshape_int(199) }, { kshape_int(200) } }, first = {};
	struct kshape_cursor cursor = {};
	struct kshape_span span;

	KUNIT_EXPECT_TRUE(test, lacks(test, cache, pair[0].key));
	KUNIT_EXPECT_TRUE(test, shows_range(test, cache, 200, 300));
	guard(rcu)();
	KUNIT_EXPECT_TRUE(test, kshape_is_absent(kshape_map_get(cache, pair[0].key)));
	KUNIT_EXPECT_FALSE(test, kshape_is_absent(kshape_map_get(cache, pair[1].key)));
	kshape_get_many(cache, pair, ARRAY_SIZE(pair));
	KUNIT_EXPECT_TRUE(test, kshape_is_absent(pair[0].value));
	KUNIT_EXPECT_FALSE(test, kshape_is_absent(pair[1].value));
	do {
		span = kshape_map_span(cache, &cursor);
	} while (!kshape_span_next(&span, &first) && !kshape_cursor_done(&cursor));
	KUNIT_EXPECT_TRUE(test, same(test, first.key, pair[1].key));
}

static void no_writer_finds_what_has_expired(struct kunit *test)
{
	struct kshape_container *cache = new_aged(test, 8, 9);
	struct kshape_value one = kshape_int(1), old;
	struct kshape_entry taken;

	KUNIT_EXPECT_EQ(test, kshape_delete(cache, kshape_int(0)), -ENOENT);
	KUNIT_EXPECT_EQ(test, kshape_move_to_end(cache, kshape_int(1)), -ENOENT);
	KUNIT_EXPECT_EQ(test, kshape_set_if(cache, kshape_int(2), kshape_int(7), one), -ECANCELED);
	KUNIT_EXPECT_EQ(test, kshape_set_if_absent(cache, kshape_int(3), one), 0);
	KUNIT_EXPECT_EQ(test, kshape_add(cache, kshape_int(4), one, NULL), 0);
	KUNIT_EXPECT_EQ(test, kshape_exchange(cache, kshape_int(5), one, &old), 0);
	KUNIT_EXPECT_TRUE(test, kshape_is_absent(old));
	must_set(test, cache, kshape_int(6), one);
	for (u32 i = 0; i < 5; i++) {
		KUNIT_ASSERT_EQ(test, kshape_take_oldest(cache, &taken), 0);
		KUNIT_EXPECT_EQ(test, taken.key.integer, i ? 2 + i : 8);
		KUNIT_EXPECT_EQ(test, taken.value.integer, i ? 1 : 25);
	}
	KUNIT_EXPECT_EQ(test, kshape_take_oldest(cache, NULL), -ENODATA);
	KUNIT_EXPECT_EQ(test, kshape_delete_oldest(cache), -ENOENT);
}

static void an_expired_record_starts_again(struct kunit *test)
{
	struct kshape_container *cache = new_cache(test, 0, HOUR_NS);
	struct kshape_counters *counters = new_counters(test);
	const s64 amounts[] = { 1, 60 };

	for (u32 i = 0; i < 3; i++) {
		pass_minutes(cache, 40);
		KUNIT_EXPECT_EQ(test, kshape_count(cache, kshape_int(0), counters, amounts), 0);
	}
	EXPECT_TEXT(test, cache, "<0 {packets 1 bytes 60}>");
}

static void only_a_move_renews_a_lifetime(struct kunit *test)
{
	struct kshape_container *cache = new_aged(test, 0, 3);

	must_set(test, cache, kshape_int(0), kshape_null());
	KUNIT_EXPECT_EQ(test, kshape_add(cache, kshape_int(2), kshape_int(1), NULL), 0);
	KUNIT_EXPECT_EQ(test, kshape_move_to_end(cache, kshape_int(1)), 0);
	pass_minutes(cache, 40);
	KUNIT_EXPECT_TRUE(test, shows_range(test, cache, 1, 2));
	pass_minutes(cache, 40);
	KUNIT_EXPECT_TRUE(test, shows_range(test, cache, 0, 0));
}

static void lifetimes_survive_a_rehash(struct kunit *test)
{
	struct kshape_container *cache = new_aged(test, 0, 100);

	delete_every(test, cache, 0, 100, 3);
	set_range(test, cache, 100, 133);
	KUNIT_EXPECT_EQ(test, table_of(test, cache).capacity, 254);
	pass_minutes(cache, 40);
	KUNIT_EXPECT_TRUE(test, shows_range(test, cache, 100, 133));
}

static void making_room_from_the_expired_is_no_eviction(struct kunit *test)
{
	struct kshape_container *cache = new_aged(test, 2, 5);
	struct kshape_stat stat;

	set_range(test, cache, 5, 8);
	stat = settled_stat(test_store(test));
	KUNIT_EXPECT_TRUE(test, has_range(test, cache, 3, 8));
	KUNIT_EXPECT_EQ(test, stat.expirations, 2);
	KUNIT_EXPECT_EQ(test, stat.evictions, 1);
}

static void a_drain_leaves_out_the_expired_and_has_no_limits(struct kunit *test)
{
	struct kshape_container *cache = new_aged(test, 4, 10);
	struct kshape_container *drained = kshape_drain(cache, NULL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drained);
	set_range(test, drained, 10, 30);
	KUNIT_EXPECT_TRUE(test, has_range(test, drained, 4, 30));
	kshape_drain_end(cache, drained, true);

	set_range(test, cache, 0, 30);
	KUNIT_EXPECT_TRUE(test, has_range(test, cache, 20, 30));
	pass_minutes(cache, 60);
	KUNIT_EXPECT_TRUE(test, shows_range(test, cache, 0, 0));
}

/* The second round needs the alarm to be set again. */
static void expired_entries_go_unprompted(struct kunit *test)
{
	struct kshape_container *cache = new_cache(test, 0, 20 * NSEC_PER_MSEC);

	for (u32 round = 1; round <= 2; round++) {
		set_range(test, cache, 0, 499);
		must_set(test, cache, kshape_text("a boxed key"), kshape_text("a boxed value"));
		KUNIT_ASSERT_TRUE(test, eventually(!size_of(cache)));
		await_upkeep(test_store(test));
		KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).expirations, 500 * round);
		KUNIT_EXPECT_EQ(test, table_of(test, cache).capacity, 4);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(limits_have_bounds),
	KUNIT_CASE(a_root_can_be_a_cache),
	KUNIT_CASE(every_kind_of_insertion_evicts_the_oldest),
	KUNIT_CASE(a_failed_insertion_evicts_nothing),
	KUNIT_CASE(no_reader_finds_what_has_expired),
	KUNIT_CASE(no_writer_finds_what_has_expired),
	KUNIT_CASE(an_expired_record_starts_again),
	KUNIT_CASE(only_a_move_renews_a_lifetime),
	KUNIT_CASE(lifetimes_survive_a_rehash),
	KUNIT_CASE(making_room_from_the_expired_is_no_eviction),
	KUNIT_CASE(a_drain_leaves_out_the_expired_and_has_no_limits),
	KUNIT_CASE(expired_entries_go_unprompted),
	{}
};

KSHAPE_SUITE("caches", cases);
