// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tasklets that write while the worker grows their table, or a thread drains it. */
#include <kshape/atomic.h>
#include <kshape/nowait.h>

#include "contents.h"
#include "softirq.h"
#include "table/rehash.h"
#include "threads.h"

#define TURN		16
#define COLLIDERS	(3 * KSHAPE_CHAIN_MAX)
#define FLOWS		8
#define COUNTERS	2
#define DRAINS		8

/* Offers its entries to a Map in order.  One that is refused is offered again in the next turn. */
struct feeder {
	struct kshape_container *map;
	struct kshape_entry *entries;
	u32 count;
	u32 accepted, refused;
	int unexpected;
};

static bool feed(void *item)
{
	struct feeder *feeder = item;
	int err = 0;

	for (u32 i = 0; !err && i < TURN && feeder->accepted < feeder->count; i++) {
		const struct kshape_entry *entry = &feeder->entries[feeder->accepted];

		err = kshape_set_nowait(feeder->map, entry->key, entry->value);
		feeder->accepted += !err;
		feeder->refused += !!err;
	}
	if (err != -ENOBUFS && err != -ENOMEM)
		feeder->unexpected = err;
	return !feeder->unexpected && feeder->accepted < feeder->count;
}

static struct feeder *new_feeder(struct kunit *test, u32 count)
{
	struct feeder *feeder = new_zeros(test, 1, sizeof(*feeder));

	feeder->map = new_container(test, KSHAPE_MAP);
	feeder->entries = new_zeros(test, count, sizeof(*feeder->entries));
	feeder->count = count;
	for (u32 i = 0; i < count; i++)
		feeder->entries[i] = entry_in(feeder->map, i);
	return feeder;
}

static void feed_all(struct kunit *test, struct feeder *feeder)
{
	feeder->accepted = 0;
	await_softirq(test, start_softirq(test, feed, feeder));
	KUNIT_EXPECT_EQ(test, feeder->unexpected, 0);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, feeder->map, feeder->entries, feeder->count));
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).refused, feeder->refused);
}

static void a_map_fed_only_from_softirq_grows(struct kunit *test)
{
	struct feeder *feeder = new_feeder(test, scaled(200000));

	feed_all(test, feeder);
	kunit_info(test, "%u accepted, %u refused\n", feeder->accepted, feeder->refused);
}

static void a_reserved_map_refuses_nothing_even_after_a_drain(struct kunit *test)
{
	struct feeder *feeder = new_feeder(test, 3000);
	struct kshape_container *map = feeder->map, *drained;

	KUNIT_ASSERT_EQ(test, kshape_map_reserve(map, feeder->count), 0);
	for (u32 round = 0; round < 2; round++) {
		u32 grown = table_of(test, map).rehashes[KSHAPE_REHASH_GROW];

		feed_all(test, feeder);
		await_upkeep(test_store(test));
		KUNIT_EXPECT_EQ(test, table_of(test, map).rehashes[KSHAPE_REHASH_GROW], grown);
		/* The room must come from the reservation, and not from what is drained. */
		delete_range(test, map, 1, feeder->count);
		drained = kshape_drain(map, NULL);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drained);
		kshape_drain_end(map, drained, true);
	}
	KUNIT_EXPECT_EQ(test, feeder->refused, 0);
}

static bool is_in_first_bucket(struct kshape_container *map, struct kshape_value key)
{
	const struct kshape_table *table;

	guard(rcu)();
	table = kshape_map_table(kshape_as_map(map));
	return !kshape_bucket_of(table, kshape_probe_int(&table->hasher, key).meta);
}

static void colliding_keys_wait_for_the_worker_to_change_the_hash(struct kunit *test)
{
	struct feeder *feeder = new_feeder(test, COLLIDERS);
	struct kshape_table_info info;
	s64 number = 0;

	KUNIT_ASSERT_EQ(test, kshape_map_reserve(feeder->map, 2 * COLLIDERS), 0);
	for (u32 i = 0; i < COLLIDERS; number++)
		if (is_in_first_bucket(feeder->map, kshape_int(number)))
			feeder->entries[i++].key = kshape_int(number);
	feed_all(test, feeder);
	info = table_of(test, feeder->map);
	KUNIT_EXPECT_GT(test, feeder->refused, 0);
	KUNIT_EXPECT_TRUE(test, info.siphash);
	KUNIT_EXPECT_LT(test, info.longest, KSHAPE_CHAIN_MAX);
}

/* Every packet of a flow has the same length, so its bytes follow from its packets. */
struct flow {
	u64 length;
	u64 padding_to_need_a_box;
};

struct counter {
	struct kshape_container *map;
	struct kshape_counters *counters;
	s64 packets[FLOWS];
	u32 turns, failures;
};

/* One a turn: every interrupt runs several turns, and long ones would starve the drainer. */
static bool count_packet(void *item)
{
	struct counter *counter = item;
	const struct flow flow = { counter->turns++ % FLOWS };
	const s64 amounts[] = { 1, flow.length };

	if (kshape_count(counter->map, kshape_string(&flow, sizeof(flow)), counter->counters,
			 amounts))
		counter->failures++;
	else
		counter->packets[flow.length]++;
	return true;
}

static void collect(struct kunit *test, struct kshape_container *map, s64 *totals)
{
	struct kshape_container *drained = kshape_drain(map, NULL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, drained);
	for (u32 i = 0; i < FLOWS; i++) {
		const struct flow flow = { i };
		struct kshape_container *record =
			kshape_to_container(lookup(drained, kshape_string(&flow, sizeof(flow))));
		s64 packets = lookup(record, kshape_text("packets")).integer;

		KUNIT_EXPECT_EQ(test, lookup(record, kshape_text("bytes")).integer, packets * i);
		totals[i] += packets;
	}
	kshape_drain_end(map, drained, true);
}

static void drains_lose_no_count_and_split_none(struct kunit *test)
{
	struct counter *counters = new_zeros(test, COUNTERS, sizeof(*counters));
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	s64 *totals = new_zeros(test, FLOWS, sizeof(*totals));
	struct softirq_job *jobs[COUNTERS];
	u32 i;

	KUNIT_ASSERT_EQ(test, kshape_map_reserve(map, FLOWS), 0);
	for (i = 0; i < COUNTERS; i++) {
		counters[i].map = map;
		counters[i].counters = new_counters(test);
		jobs[i] = start_softirq(test, count_packet, &counters[i]);
	}
	for (i = 0; i < DRAINS; i++) {
		KUNIT_ASSERT_TRUE(test, eventually(size_of(map)));
		collect(test, map, totals);
	}
	for (i = 0; i < COUNTERS; i++)
		stop_softirq(test, jobs[i]);
	collect(test, map, totals);
	for (i = 0; i < FLOWS; i++)
		KUNIT_EXPECT_EQ(test, totals[i], counters[0].packets[i] + counters[1].packets[i]);
	KUNIT_EXPECT_EQ(test, counters[0].failures + counters[1].failures, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(a_map_fed_only_from_softirq_grows),
	KUNIT_CASE_SLOW(a_reserved_map_refuses_nothing_even_after_a_drain),
	KUNIT_CASE(colliding_keys_wait_for_the_worker_to_change_the_hash),
	KUNIT_CASE_SLOW(drains_lose_no_count_and_split_none),
	{}
};

KSHAPE_SUITE("softirq-races", cases);
