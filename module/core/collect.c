// SPDX-License-Identifier: GPL-2.0 OR MIT
/* When the collector runs, and what it does with the garbage that it finds. */
#include <linux/sched/mm.h>

#include "core/graph.h"

#define REST_MIN	(HZ / 4)
/* It rests this many times as long as it spent on what lives, unless the store fills up. */
#define REST_FACTOR	20
#define SOME_DAY	(30 * HZ)

#define for_each_weak_entry(weak, graph)						\
	for ((weak) = (graph)->weak_entries.items;					\
	     (weak) < (struct kshape_weak_entry *)(graph)->weak_entries.items +		\
		      (graph)->weak_entries.count; (weak)++, cond_resched())

static struct kshape_container *garbage_at(const struct kshape_graph *graph, u32 number)
{
	kshape_pace(number);
	return kshape_node(graph, number)->live ? NULL : kshape_node(graph, number)->container;
}

static struct kshape_container *collection_of(const struct kshape_graph *graph,
					      const struct kshape_weak_entry *weak)
{
	return kshape_node(graph, weak->collection)->container;
}

/* Take the entries with dead keys out of live collections.  Return: Whether there were any. */
static bool expunge(struct kshape_graph *graph)
{
	struct kshape_weak_entry *weak;
	bool any = false;

	for_each_weak_entry(weak, graph) {
		struct kshape_container *collection = collection_of(graph, weak);
		struct kshape_container *key = garbage_at(graph, weak->key);

		if (kshape_node(graph, weak->collection)->live && key)
			weak->value = kshape_ops(collection)->expunge(collection, key);
		any |= weak->value != KSHAPE_HOLE;
	}
	return any;
}

/* Empty all the garbage while it is held, so that the order does not matter. */
static void sweep(struct kshape_graph *graph)
{
	struct kshape_reaper reaper = { .store = graph->store, .quiet = true };
	struct kshape_container *garbage;
	struct kshape_weak_entry *weak;
	u32 number, previous = 0;

	/* A listing of a bucket may still be looking at a dead key. */
	if (expunge(graph))
		synchronize_rcu();
	for (number = 1; number <= graph->nodes.count; number++)
		kshape_hold(garbage_at(graph, number));
	for_each_weak_entry(weak, graph) {
		if (weak->value == KSHAPE_HOLE)
			continue;
		kshape_reap(&reaper, weak->value);
		kshape_reap(&reaper, kshape_cell_word(&garbage_at(graph, weak->key)->cell));
		/* Keep each collection that lost entries, for tidy(). */
		if (weak->collection == previous)
			weak->value = KSHAPE_HOLE;
		else
			kshape_hold(collection_of(graph, weak));
		previous = weak->collection;
	}
	for (number = 1; number <= graph->nodes.count; number++) {
		garbage = garbage_at(graph, number);
		if (garbage)
			kshape_reap_contents(&reaper, garbage);
	}
	for (number = 1; number <= graph->nodes.count; number++) {
		garbage = garbage_at(graph, number);
		if (garbage)
			kshape_reap(&reaper, kshape_cell_word(&garbage->cell));
	}
	kshape_reap_dead(&reaper);
}

/* This allocates and retires, so it waits until the collector's lock is free. */
static void tidy(struct kshape_graph *graph)
{
	struct kshape_weak_entry *weak;

	for_each_weak_entry(weak, graph) {
		struct kshape_container *collection = collection_of(graph, weak);

		if (weak->value == KSHAPE_HOLE)
			continue;
		kshape_ops(collection)->tidy(collection);
		kshape_drop_container(graph->store, collection);
	}
}

/* Time spent on garbage earns no rest, or each pile of it would be larger than the last. */
static unsigned long rest_after(const struct kshape_graph *graph, unsigned long spent)
{
	if (!graph->err)
		spent = spent * graph->live / max(graph->nodes.count, 1U);
	return max_t(unsigned long, REST_MIN, spent * REST_FACTOR);
}

static void collect(struct work_struct *work)
{
	struct kshape_store *store = container_of(work, struct kshape_store, collector.work.work);
	struct kshape_collector *collector = &store->collector;
	struct mem_cgroup *old_memcg = set_active_memcg(store->memcg);
	struct kshape_graph graph = { .store = store };
	unsigned long start;

	down_write(&collector->lock);
	WRITE_ONCE(collector->due, false);
	WRITE_ONCE(collector->in_doubt, false);
	WRITE_ONCE(collector->starts, collector->starts + 1);
	WRITE_ONCE(collector->running, true);
	/* Wait out those in __kshape_drop() who did not see it. */
	synchronize_rcu();
	start = jiffies;
	if (!kshape_graph_build(&graph))
		kshape_graph_mark(&graph);
	WRITE_ONCE(collector->rest, rest_after(&graph, jiffies - start));
	if (!graph.err)
		sweep(&graph);
	WRITE_ONCE(collector->running, false);
	up_write(&collector->lock);

	tidy(&graph);
	kshape_graph_free(&graph);
	set_active_memcg(old_memcg);
	atomic_inc(&store->reclaims);
	if (graph.err || graph.busy)
		kshape_collect_soon(store);
}

/* The collector allocates too, and cannot wait for itself. */
bool kshape_is_collector(struct kshape_store *store)
{
	return current_work() == &store->collector.work.work;
}

static bool may_have_garbage(struct kshape_store *store)
{
	return kshape_has_seeds(store) && !READ_ONCE(store->collector.stopped);
}

/* A container has lost a reference and lives on, perhaps only in a cycle. */
void kshape_collect_soon(struct kshape_store *store)
{
	struct kshape_collector *collector = &store->collector;

	if (may_have_garbage(store) && !READ_ONCE(collector->due) && !xchg(&collector->due, true))
		mod_delayed_work(kshape_reclaim_queue, &collector->work,
				 READ_ONCE(collector->rest));
}

/* The same for a brief hold, which is seldom the last reference from outside. */
void kshape_collect_some_day(struct kshape_store *store)
{
	struct kshape_collector *collector = &store->collector;

	if (may_have_garbage(store) && !READ_ONCE(collector->in_doubt) &&
	    !xchg(&collector->in_doubt, true))
		queue_delayed_work(kshape_reclaim_queue, &collector->work,
				   SOME_DAY + READ_ONCE(collector->rest));
}

/* Wait for a run that is under way, and make one if there may be new garbage. */
void kshape_collect_now(struct kshape_store *store)
{
	struct kshape_collector *collector = &store->collector;
	u32 starts = READ_ONCE(collector->starts);
	bool wanted = may_have_garbage(store) &&
		      (READ_ONCE(collector->due) || READ_ONCE(collector->in_doubt));

	/* kshape_collect_soon() can put the work off again before it starts. */
	do {
		if (wanted)
			mod_delayed_work(kshape_reclaim_queue, &collector->work, 0);
		flush_work(&collector->work.work);
	} while (wanted && READ_ONCE(collector->starts) == starts);
}

void kshape_collector_init(struct kshape_collector *collector)
{
	init_rwsem(&collector->lock);
	INIT_DELAYED_WORK(&collector->work, collect);
	collector->rest = REST_MIN;
}

/* The two workers queue each other, so the graveyard is flushed on both sides. */
void kshape_collector_stop(struct kshape_store *store)
{
	WRITE_ONCE(store->collector.stopped, true);
	flush_delayed_work(&store->graveyard.work);
	cancel_delayed_work_sync(&store->collector.work);
	flush_delayed_work(&store->graveyard.work);
}
