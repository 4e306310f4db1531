// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The collector: every cycle that cannot be reached is freed, and nothing else. */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <kshape/array.h>

#include "core/store.h"
#include "dice.h"
#include "lineage.h"

#define DEPTH		(IS_ENABLED(CONFIG_KASAN) ? 3000 : 1000000)
#define RING_MAX	12

static unsigned int churn_seconds;
module_param(churn_seconds, uint, 0444);
MODULE_PARM_DESC(churn_seconds, "How long to go on building and dropping cycles");

enum edge {
	SLOT, BODY, DICTIONARY, DEFINED, CACHED, BORN, PROTOTYPE, DICTIONARY_PROTOTYPE,
	ELEMENT, SPARSE, SPLICED, FILLED, SLICED, MAP_KEY, MAP_VALUE, MEMBER, WEAK_VALUE, EDGES
};

static struct kshape_container *object_holding(struct kunit *test, enum edge edge,
					       struct kshape_value to)
{
	struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, edge == BODY ? 2 : 0);
	struct kshape_site *site;

	if (edge == BODY)
		delete_range(test, object, 1, 2);
	if (edge == DICTIONARY || edge == DICTIONARY_PROTOTYPE)
		make_dictionary(test, object);

	if (edge == PROTOTYPE || edge == DICTIONARY_PROTOTYPE) {
		must_inherit(test, object, to.container);
	} else if (edge == DEFINED) {
		must_define(test, object, letter('e'), to, FIXED | KSHAPE_NONENUMERABLE);
	} else if (edge == CACHED) {
		site = kshape_site_create(test_store(test), letter('e'));
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, site);
		KUNIT_EXPECT_EQ(test, kshape_site_set(site, object, to), 0);
		kshape_site_destroy(site);
	} else {
		must_set(test, object, letter('e'), to);
	}
	return object;
}

static struct kshape_container *array_holding(struct kunit *test, enum edge edge,
					      struct kshape_value to)
{
	struct kshape_container *array = new_filled(test, KSHAPE_ARRAY, 3);

	if (edge == SPLICED)
		KUNIT_ASSERT_EQ(test, kshape_array_splice(array, 1, 1, &to, 1, NULL), 0);
	else if (edge == FILLED)
		KUNIT_ASSERT_EQ(test, kshape_array_fill(array, to, 0, 3), 0);
	else
		must_set(test, array, kshape_int(edge == SPARSE ? 100000 : 0), to);
	return array;
}

static struct kshape_container *table_holding(struct kunit *test, enum edge edge,
					      struct kshape_value to)
{
	static const u32 types[EDGES] = { [MEMBER] = KSHAPE_SET, [WEAK_VALUE] = KSHAPE_WEAKMAP };
	struct kshape_container *table = new_container(test, types[edge] ?: KSHAPE_MAP);

	if (edge == MAP_KEY || edge == MEMBER)
		must_set(test, table, to, kshape_bool(true));
	else
		must_set(test, table, edge == WEAK_VALUE ? kshape_ref(table) : kshape_null(), to);
	return table;
}

/* Return: A new container, for kshape_put(), that refers to the object @to by @edge. */
static struct kshape_container *holding(struct kunit *test, enum edge edge,
					struct kshape_container *to)
{
	struct kshape_entry entry = { letter('e'), kshape_ref(to) };
	struct kshape_container *made, *holder;

	if (edge == BORN)
		return kshape_object_new(test_store(test), NULL, &entry, 1);
	if (edge < ELEMENT)
		made = object_holding(test, edge, entry.value);
	else if (edge < MAP_KEY)
		made = array_holding(test, edge, entry.value);
	else
		made = table_holding(test, edge, entry.value);
	holder = edge == SLICED ? kshape_array_slice(made, 0, 3) : kshape_hold(made);
	put_early(test, made);
	return holder;
}

/* Make @from refer to a new container, and that to @to by @edge. */
static void bridge(struct kunit *test, struct kshape_container *from, enum edge edge,
		   struct kshape_container *to)
{
	struct kshape_container *holder = holding(test, edge, to);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, holder);
	KUNIT_EXPECT_EQ(test, kshape_set(from, letter('n'), kshape_ref(holder)), 0);
	kshape_put(holder);
}

static void cycles_through_every_edge_stay_while_held_and_then_go_unasked(struct kunit *test)
{
	struct kshape_container *objects[EDGES];
	enum edge edge;

	for (edge = 0; edge < EDGES; edge++) {
		objects[edge] = new_spelt(test, "v");
		bridge(test, objects[edge], edge, objects[edge]);
	}
	KUNIT_ASSERT_EQ(test, settled_population(test), 2 * EDGES);
	for (edge = 0; edge < EDGES; edge++)
		put_early(test, objects[edge]);
	KUNIT_EXPECT_TRUE(test, dwindles_to(test, 0));
}

static void every_edge_keeps_a_cycle_alive(struct kunit *test)
{
	struct kshape_container *holders[EDGES], *objects[EDGES];
	enum edge edge;

	for (edge = 0; edge < EDGES; edge++) {
		objects[edge] = new_spelt(test, "v");
		must_set(test, objects[edge], letter('s'), kshape_ref(objects[edge]));
		holders[edge] = new_spelt(test, "");
		bridge(test, holders[edge], edge, objects[edge]);
		put_early(test, objects[edge]);
	}
	KUNIT_ASSERT_EQ(test, settled_population(test), 3 * EDGES);
	for (edge = 0; edge < EDGES; edge++) {
		KUNIT_EXPECT_TRUE(test, holds(test, objects[edge], letter('v'), kshape_int('v')));
		must_delete(test, holders[edge], letter('n'));
	}
	KUNIT_EXPECT_EQ(test, settled_population(test), EDGES);
}

static void the_root_keeps_a_cycle_and_garbage_takes_nothing_that_lives(struct kunit *test)
{
	struct kshape_container *garbage = new_spelt(test, ""), *rooted = new_spelt(test, "v");
	struct kshape_container *root;

	rcu_read_lock();
	root = kshape_hold(kshape_root(test_store(test)).container);
	rcu_read_unlock();
	kept(test, root);
	must_set(test, garbage, letter('r'), kshape_ref(rooted));
	bridge(test, garbage, SLOT, garbage);
	bridge(test, rooted, ELEMENT, rooted);
	KUNIT_ASSERT_EQ(test, kshape_set_root(test_store(test), kshape_ref(rooted)), 0);
	put_early(test, garbage);
	put_early(test, rooted);
	KUNIT_EXPECT_EQ(test, settled_population(test), 2);
	KUNIT_EXPECT_TRUE(test, holds(test, rooted, letter('v'), kshape_int('v')));
	KUNIT_ASSERT_EQ(test, kshape_set_root(test_store(test), kshape_ref(root)), 0);
}

/* Each write that finds the store full holds another of the locks that writers take. */
static void cycles_are_freed_before_the_store_is_full(struct kunit *test)
{
	struct kshape_value half = kshape_string(new_zeros(test, SZ_16K, 1), SZ_16K - 64);
	enum edge edge;

	test->priv = new_store(test, &(struct kshape_store_options){ .max_bytes = SZ_32K });
	for (edge = 0; edge < EDGES; edge++) {
		struct kshape_container *object = new_spelt(test, "");
		struct kshape_container *holder = holding(test, edge, object);

		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, holder);
		KUNIT_EXPECT_EQ(test, kshape_set(object, letter('n'), kshape_ref(holder)), 0);
		if (edge < ELEMENT)
			KUNIT_EXPECT_EQ(test, kshape_set(holder, half, kshape_null()), 0);
		else if (edge < MAP_KEY)
			KUNIT_EXPECT_EQ(test, kshape_push(holder, half), 0);
		else
			KUNIT_EXPECT_EQ(test, kshape_set(object, letter('v'), half), 0);
		kshape_put(holder);
		put_early(test, object);
	}
}

static void check_depth(struct kunit *test, bool closed)
{
	struct kshape_container *first = new_spelt(test, "");
	struct kshape_container *last = new_chain(test, first, DEPTH - 1);

	if (closed)
		KUNIT_EXPECT_EQ(test, kshape_set(first, letter('n'), kshape_ref(last)), 0);
	put_early(test, first);
	KUNIT_EXPECT_EQ(test, settled_population(test), DEPTH);
	kshape_put(last);
	KUNIT_EXPECT_EQ(test, settled_population(test), 0);
}

static void a_chain_a_million_deep_is_freed(struct kunit *test)
{
	check_depth(test, false);
}

static void a_cycle_a_million_long_is_marked_and_freed(struct kunit *test)
{
	check_depth(test, true);
	/* However long that took, it was all garbage, so the next run is not put off. */
	KUNIT_EXPECT_EQ(test, test_store(test)->collector.rest, HZ / 4);
}

static void build_and_drop_a_ring(struct kunit *test, struct rnd_state *dice)
{
	u32 count = 1 + roll(dice, RING_MAX), i;
	struct kshape_container *ring[RING_MAX];

	for (i = 0; i < count; i++)
		ring[i] = new_spelt(test, "");
	for (i = 0; i < count; i++) {
		must_set(test, ring[i], name_of(roll(dice, 3000)),
			 kshape_ref(ring[roll(dice, count)]));
		bridge(test, ring[i], roll(dice, EDGES), ring[(i + 1) % count]);
	}
	while (count--)
		put_early(test, ring[count]);
}

static void stat_returns_to_its_first_figures_unasked(struct kunit *test)
{
	struct kshape_stat first = settled_stat(test_store(test)), now;
	unsigned long end = jiffies + churn_seconds * HZ;
	struct rnd_state dice;
	u32 rings, polls;
	u64 peak = 0;

	prandom_seed_state(&dice, 1);
	for (rings = 0; rings < 12 || time_before(jiffies, end); rings++) {
		build_and_drop_a_ring(test, &dice);
		kshape_store_stat(test_store(test), &now);
		peak = max(peak, now.bytes);
		cond_resched();
	}
	KUNIT_EXPECT_TRUE(test, dwindles_to(test, 0));
	/* The collector's own memory goes last. */
	for (polls = 0; polls < 1000 && now.bytes != first.bytes; polls++) {
		msleep(20);
		kshape_store_stat(test_store(test), &now);
	}
	KUNIT_EXPECT_MEMEQ(test, &now, &first, sizeof(now));
	kunit_info(test, "%u rings; bytes: first %llu, most %llu, last %llu\n", rings, first.bytes,
		   peak, now.bytes);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(cycles_through_every_edge_stay_while_held_and_then_go_unasked),
	KUNIT_CASE(every_edge_keeps_a_cycle_alive),
	KUNIT_CASE(the_root_keeps_a_cycle_and_garbage_takes_nothing_that_lives),
	KUNIT_CASE_SLOW(cycles_are_freed_before_the_store_is_full),
	KUNIT_CASE_SLOW(a_chain_a_million_deep_is_freed),
	KUNIT_CASE_SLOW(a_cycle_a_million_long_is_marked_and_freed),
	KUNIT_CASE_SLOW(stat_returns_to_its_first_figures_unasked),
	{}
};

KSHAPE_SUITE("cycles", cases);
