// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writers that rewire and drop cyclic graphs while the collector runs. */
#include <linux/delay.h>
#include <linux/moduleparam.h>
#include <kshape/array.h>

#include "core/container.h"
#include "dice.h"
#include "lineage.h"
#include "stamps.h"
#include "threads.h"

#define MUTATORS	3
#define ANCHORS		8
/* A node has a stamp under key 0, and then this many edges.  Being collected would empty it. */
#define EDGES		3
/* A live chain makes each collection long enough to be overtaken, even without preemption. */
#define BALLAST		(IS_ENABLED(CONFIG_PREEMPTION) ? 200 : 50000)
/* For each collection, since more garbage would only make the next one longer. */
#define STEPS_MAX	(IS_ENABLED(CONFIG_KASAN) ? 300 : 2000)

static unsigned int collections = IS_ENABLED(CONFIG_KASAN) ? 5 : 15;
module_param(collections, uint, 0444);
MODULE_PARM_DESC(collections, "How many collections each writer must overlap");

struct world {
	struct kshape_store *store;
	struct kshape_container *anchors;	/* a Map of nodes, through which writers meet */
	struct kshape_container *notes;		/* a WeakMap from nodes to nodes */
	bool over;
};

struct mutator {
	struct world *world;
	struct rnd_state dice;
	struct kshape_container *here;		/* held */
	const char *fault;
	u32 made, overlaps;
};

static void expect(struct mutator *mutator, bool truth, const char *fault)
{
	if (!truth && !mutator->fault)
		WRITE_ONCE(mutator->fault, fault);
}

static void link(struct mutator *mutator, struct kshape_container *from, struct kshape_value key,
		 struct kshape_container *to)
{
	expect(mutator, !kshape_set(from, key, kshape_ref(to)), "a write failed");
}

static struct kshape_value any_edge(struct mutator *mutator, struct kshape_container *node)
{
	return key_in(node, 1 + roll(&mutator->dice, EDGES));
}

/* Return: A node whose edges all lead to itself, held; or NULL. */
static struct kshape_container *new_node(struct mutator *mutator)
{
	static const u32 types[] = { KSHAPE_OBJECT, KSHAPE_OBJECT, KSHAPE_MAP, KSHAPE_ARRAY };
	struct kshape_container *node = kshape_new(mutator->world->store,
						   types[roll(&mutator->dice, ARRAY_SIZE(types))]);
	u32 key;

	if (IS_ERR(node))
		return NULL;
	expect(mutator, !set_stamped(node, 0, STAMP_STRING), "a write failed");
	for (key = 1; key <= EDGES; key++)
		link(mutator, node, key_in(node, key), node);
	mutator->made++;
	return node;
}

static struct kshape_container *child(struct kshape_container *parent, struct kshape_value key)
{
	return kshape_to_container(kshape_get(parent, key));
}

static bool is_whole(struct kshape_container *node)
{
	u32 key;

	if (!node || !is_stamped(kshape_get(node, key_in(node, 0)), 0))
		return false;
	for (key = 1; key <= EDGES; key++)
		if (!child(node, key_in(node, key)))
			return false;
	return true;
}

/* Return: A node a few steps away by any kind of edge, held; or NULL.  Those between are lent. */
static struct kshape_container *reach(struct mutator *mutator)
{
	struct kshape_container *node = mutator->here, *next;
	struct world *world = mutator->world;
	u32 steps;

	guard(rcu)();
	for (steps = 1 + roll(&mutator->dice, 3); steps; steps--) {
		u32 way = roll(&mutator->dice, 16);

		if (way == 0)
			next = child(world->anchors, kshape_int(roll(&mutator->dice, ANCHORS)));
		else if (way < 4)
			next = child(world->notes, kshape_ref(node));
		else
			next = way < 7 ? kshape_object_prototype(node) : NULL;
		node = next ?: child(node, any_edge(mutator, node));
		if (!is_whole(node))
			return NULL;
	}
	return kshape_hold(node);
}

/* Move a node's references to other memory: a new body, dictionary, table or backing store. */
static void rehouse(struct mutator *mutator, struct kshape_container *node)
{
	struct kshape_value taken;
	u32 count = 1 + roll(&mutator->dice, 6), key;

	if (kshape_ref(node).type == KSHAPE_ARRAY) {
		if (!kshape_push(node, kshape_ref(mutator->here)) &&
		    !kshape_array_pop(node, &taken))
			kshape_value_put(mutator->world->store, taken);
		return;
	}
	for (key = EDGES + 1; key <= EDGES + count; key++)
		link(mutator, node, key_in(node, key), mutator->here);
	for (key = EDGES + 1; key <= EDGES + count; key++)
		kshape_delete(node, key_in(node, key));
}

static void mutate(struct mutator *mutator)
{
	struct kshape_container *here = mutator->here, *there;
	u32 way = roll(&mutator->dice, 16);

	there = way < 3 ? new_node(mutator) : reach(mutator);
	expect(mutator, there, "a node that could be reached was not whole");
	if (!there)
		return;
	if (way < 6) {
		link(mutator, there, any_edge(mutator, there), here);
		link(mutator, here, any_edge(mutator, here), there);
	} else if (way < 8) {
		link(mutator, mutator->world->notes, kshape_ref(here), there);
	} else if (way == 8) {
		link(mutator, mutator->world->anchors, kshape_int(roll(&mutator->dice, ANCHORS)),
		     there);
	} else if (way == 9) {
		/* Any refusal is as good as success here. */
		kshape_object_set_prototype(here, there);
	} else if (way == 10) {
		rehouse(mutator, there);
	} else {
		/* Cut the way that led there, and let go of the past. */
		link(mutator, here, any_edge(mutator, here), here);
		swap(mutator->here, there);
	}
	kshape_put(there);
}

static void keep_mutating(void *item)
{
	struct mutator *mutator = item;
	struct kshape_collector *collector = &mutator->world->store->collector;
	u32 steps = 0, last_start = 0, overlapped = 0;

	mutator->here = new_node(mutator);
	expect(mutator, mutator->here, "no first node");
	while (!READ_ONCE(mutator->world->over) && !mutator->fault) {
		u32 start = READ_ONCE(collector->starts);

		steps = start == last_start ? steps + 1 : 0;
		last_start = start;
		if (steps > STEPS_MAX) {
			schedule_timeout_uninterruptible(1);
			continue;
		}
		mutate(mutator);
		if (READ_ONCE(collector->running) && start != overlapped) {
			overlapped = start;
			WRITE_ONCE(mutator->overlaps, mutator->overlaps + 1);
		}
		take_turns();
	}
	kshape_put(mutator->here);
}

static void end_world(void *item)
{
	WRITE_ONCE(((struct world *)item)->over, true);
}

static bool goes_on(struct mutator *mutators)
{
	bool short_of_overlaps = false;
	u32 i;

	for (i = 0; i < MUTATORS; i++) {
		if (READ_ONCE(mutators[i].fault))
			return false;
		short_of_overlaps |= READ_ONCE(mutators[i].overlaps) < collections;
	}
	return short_of_overlaps;
}

static void writers_rewire_graphs_under_the_collector(struct kunit *test)
{
	struct mutator *mutators = new_zeros(test, MUTATORS, sizeof(*mutators));
	struct world *world = new_zeros(test, 1, sizeof(*world));
	struct test_thread *threads[MUTATORS];
	u32 runs_max = (num_online_cpus() > 1 ? 100 : 5) * collections;
	struct kshape_container *ballast;
	u32 made = 0, i;

	*world = (struct world){
		test_store(test),
		new_container(test, KSHAPE_MAP),
		new_container(test, KSHAPE_WEAKMAP),
	};
	ballast = new_chain(test, new_spelt(test, ""), BALLAST);
	must_set(test, world->anchors, kshape_null(), kshape_ref(ballast));
	kshape_put(ballast);
	for (i = 0; i < MUTATORS; i++) {
		mutators[i].world = world;
		prandom_seed_state(&mutators[i].dice,
				   (unsigned long)test->param_value * MUTATORS + i);
		threads[i] = spawn(test, keep_mutating, &mutators[i]);
		at_end(test, end_world, world);
	}
	while (goes_on(mutators) && READ_ONCE(world->store->collector.starts) < runs_max) {
		kshape_store_settle(world->store);
		take_turns();
	}
	end_world(world);
	for (i = 0; i < MUTATORS; i++) {
		join(test, threads[i]);
		KUNIT_EXPECT_NULL_MSG(test, mutators[i].fault, "%s", mutators[i].fault);
		/* One CPU has them overlap only if a tick happens to fall inside a run. */
		if (num_online_cpus() > 1)
			KUNIT_EXPECT_GE(test, mutators[i].overlaps, collections);
		made += mutators[i].made;
	}
	/* Every node is born in a cycle, so these went by collection while the writers ran. */
	KUNIT_EXPECT_LT(test, population(test), BALLAST + made / 2);
	kunit_info(test, "%u nodes made, in %u collections\n", made,
		   world->store->collector.starts);
}

static void settle(void *store)
{
	kshape_store_settle(store);
}

/*
 * Hold the far end of an edge, cut the edge and let go of its near end.  If the counts
 * fell meanwhile, each would equal the edges seen.  Return: Whether that was during a run.
 */
static bool hop_once(struct kunit *test, u32 delay_us)
{
	struct kshape_container *from = new_spelt(test, ""), *to = new_spelt(test, "v");
	struct kshape_collector *collector = &test_store(test)->collector;
	struct test_thread *thread;
	bool overlapped;
	u32 starts;

	must_set(test, from, letter('s'), kshape_ref(from));
	must_set(test, to, letter('s'), kshape_ref(to));
	must_set(test, from, letter('f'), kshape_ref(to));
	starts = READ_ONCE(collector->starts);
	put_early(test, to);
	thread = spawn(test, settle, test_store(test));
	while (READ_ONCE(collector->starts) == starts)
		usleep_range(50, 100);
	usleep_range(delay_us, delay_us + 50);

	kshape_hold(to);
	must_set(test, from, letter('f'), kshape_null());
	put_early(test, from);
	overlapped = READ_ONCE(collector->running);
	join(test, thread);
	KUNIT_EXPECT_TRUE(test, holds(test, to, letter('v'), kshape_int('v')));
	kshape_put(to);
	return overlapped;
}

static void a_writer_goes_hand_over_hand_under_the_collector(struct kunit *test)
{
	struct kshape_container *holder = new_spelt(test, "");
	struct kshape_container *ballast = kept(test, new_chain(test, holder, 4 * BALLAST));
	u32 overlaps = 0, round;

	must_set(test, holder, letter('b'), kshape_ref(ballast));
	for (round = 0; round < 100 * collections && overlaps < collections; round++)
		overlaps += hop_once(test, round % 8 * 2000);
	KUNIT_EXPECT_EQ(test, overlaps, collections);
}

/* Stands in for a collection that is under way, from another thread. */
struct pause {
	struct kshape_collector *collector;
	struct completion begun, may_end;
};

static void hold_the_collector_lock(void *item)
{
	struct pause *pause = item;

	down_write(&pause->collector->lock);
	WRITE_ONCE(pause->collector->running, true);
	complete(&pause->begun);
	wait_for_completion(&pause->may_end);
	WRITE_ONCE(pause->collector->running, false);
	up_write(&pause->collector->lock);
}

/* A slice that fails at its last allocation has already taken references, and gives them up. */
static void no_count_falls_when_a_write_fails_under_the_collector(struct kunit *test)
{
	struct kshape_container *element = new_spelt(test, ""), *slice;
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	struct kshape_store *store = test_store(test);
	struct pause pause = { &store->collector };
	u64 quota = store->max_bytes, room = 0;
	bool held_back = false;

	must_set(test, array, kshape_int(0), kshape_ref(element));
	do {
		u64 bytes = settled_stat(store).bytes;
		struct test_thread *thread;

		KUNIT_ASSERT_EQ(test, refcount_read(&element->cell.refs), 2);
		init_completion(&pause.begun);
		init_completion(&pause.may_end);
		thread = spawn(test, hold_the_collector_lock, &pause);
		wait_for_completion(&pause.begun);
		store->max_bytes = bytes + (room += 32);
		slice = kshape_array_slice(array, 0, 1);
		store->max_bytes = quota;
		held_back |= IS_ERR(slice) && refcount_read(&element->cell.refs) == 3;
		complete(&pause.may_end);
		join(test, thread);
	} while (IS_ERR(slice));
	kshape_put(slice);
	KUNIT_EXPECT_TRUE(test, held_back);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM_ATTR(writers_rewire_graphs_under_the_collector, seeds_gen_params,
			      { .speed = KUNIT_SPEED_SLOW }),
	KUNIT_CASE_SLOW(a_writer_goes_hand_over_hand_under_the_collector),
	KUNIT_CASE(no_count_falls_when_a_write_fails_under_the_collector),
	{}
};

KSHAPE_SUITE("collector-races", cases);
