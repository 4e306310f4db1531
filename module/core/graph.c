// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Nothing is freed while the collector runs, so the graph holds no references. */
#include <linux/hash.h>
#include <linux/log2.h>

#include "core/graph.h"
#include "core/parcel.h"

static void *append(struct kshape_graph *graph, struct kshape_vector *vector, size_t size)
{
	if (!graph->err && vector->count == vector->room)
		graph->err = kshape_vector_grow(graph->store, vector, size, KSHAPE_OVERDRAW_NOW);
	return graph->err ? NULL : vector->items + size * vector->count++;
}

static u32 *bucket_of(const struct kshape_graph *graph, const struct kshape_container *container)
{
	return &graph->buckets[hash_ptr(container, ilog2(graph->nodes.room))];
}

static void hash_node(struct kshape_graph *graph, u32 number)
{
	struct kshape_node *node = kshape_node(graph, number);

	if (!node->container)
		return;
	node->next = *bucket_of(graph, node->container);
	*bucket_of(graph, node->container) = number;
}

static int grow_nodes(struct kshape_graph *graph)
{
	u32 *buckets, number;
	int err;

	kshape_free(graph->store, graph->buckets, graph->nodes.room * sizeof(u32));
	graph->buckets = NULL;
	err = kshape_vector_grow(graph->store, &graph->nodes, sizeof(struct kshape_node),
				 KSHAPE_OVERDRAW_NOW);
	buckets = ERR_PTR(err) ?: kshape_alloc_as(graph->store, graph->nodes.room * sizeof(u32),
						  KSHAPE_OVERDRAW_NOW);
	if (IS_ERR(buckets))
		return PTR_ERR(buckets);
	graph->buckets = memset(buckets, 0, graph->nodes.room * sizeof(u32));
	for (number = 1; number <= graph->nodes.count; number++) {
		kshape_pace(number);
		hash_node(graph, number);
	}
	return 0;
}

/* Return: The node's number, or 0 after an error. */
static u32 add_node(struct kshape_graph *graph, struct kshape_container *container)
{
	if (!graph->err && graph->nodes.count == graph->nodes.room)
		graph->err = grow_nodes(graph);
	if (graph->err)
		return 0;
	kshape_node(graph, ++graph->nodes.count)->container = container;
	hash_node(graph, graph->nodes.count);
	return graph->nodes.count;
}

static u32 node_for(struct kshape_graph *graph, struct kshape_container *container)
{
	u32 number = graph->buckets ? *bucket_of(graph, container) : 0;

	while (number && kshape_node(graph, number)->container != container)
		number = kshape_node(graph, number)->next;
	return number ?: add_node(graph, container);
}

/* Count a reference.  Return: The number of the node that @word refers to, or 0. */
static u32 count_reference(struct kshape_graph *graph, u64 word)
{
	u32 number;

	if (!kshape_is_cell(word) || kshape_is_box(kshape_word_cell(word)))
		return 0;
	number = node_for(graph,
			  container_of(kshape_word_cell(word), struct kshape_container, cell));
	if (number)
		kshape_node(graph, number)->incoming++;
	return number;
}

static void add_arc(struct kshape_graph *graph, u32 from, u32 to)
{
	struct kshape_arc *arc = from && to ? append(graph, &graph->arcs, sizeof(*arc)) : NULL;

	if (!arc)
		return;
	*arc = (struct kshape_arc){ to, kshape_node(graph, from)->edges };
	kshape_node(graph, from)->edges = graph->arcs.count;
}

void kshape_graph_edge(struct kshape_graph *graph, u64 word)
{
	add_arc(graph, graph->visiting, count_reference(graph, word));
}

void kshape_graph_weak_edge(struct kshape_graph *graph, u64 key, u64 value)
{
	u32 key_node = count_reference(graph, key), entry = add_node(graph, NULL);
	struct kshape_weak_entry *weak = append(graph, &graph->weak_entries, sizeof(*weak));

	if (!weak)
		return;
	*weak = (struct kshape_weak_entry){ graph->visiting, key_node };
	kshape_node(graph, entry)->waits_for = 2;
	add_arc(graph, graph->visiting, entry);
	add_arc(graph, key_node, entry);
	add_arc(graph, entry, count_reference(graph, value));
}

/* Leaving edges out is safe: what they lead to seems to have other references. */
void kshape_graph_busy(struct kshape_graph *graph)
{
	graph->busy = true;
}

int kshape_graph_build(struct kshape_graph *graph)
{
	struct kshape_container *container;
	unsigned long id;

	xa_for_each_marked(&graph->store->containers, id, container, KSHAPE_SEED) {
		node_for(graph, container);
		cond_resched();
	}
	for (graph->visiting = 1; !graph->err && graph->visiting <= graph->nodes.count;
	     graph->visiting++) {
		container = kshape_node(graph, graph->visiting)->container;
		if (container) {
			kshape_ops(container)->visit(graph, container);
			kshape_parcels_visit(graph, container);
		}
		cond_resched();
	}
	return graph->err;
}

static void revive(struct kshape_graph *graph, u32 number, u32 *work)
{
	struct kshape_node *node = kshape_node(graph, number);

	if (node->live || (!node->container && --node->waits_for))
		return;
	node->live = true;
	graph->live++;
	node->next = *work;
	*work = number;
}

/* Mark what is referred to from outside the graph, and all that it leads to. */
void kshape_graph_mark(struct kshape_graph *graph)
{
	const struct kshape_arc *arcs = graph->arcs.items;
	u32 work = 0, steps = 0, number, arc;

	/* Edges first, then counts: a reference is counted before it is stored, with a release. */
	smp_mb();
	for (number = 1; number <= graph->nodes.count; number++) {
		struct kshape_node *node = kshape_node(graph, number);

		kshape_pace(number);
		if (node->container && refcount_read(&node->container->cell.refs) != node->incoming)
			revive(graph, number, &work);
	}
	while (work) {
		arc = kshape_node(graph, work)->edges;
		work = kshape_node(graph, work)->next;
		for (; arc; arc = arcs[arc - 1].next) {
			kshape_pace(++steps);
			revive(graph, arcs[arc - 1].to, &work);
		}
		kshape_pace(++steps);
	}
}

void kshape_graph_free(struct kshape_graph *graph)
{
	kshape_free(graph->store, graph->buckets, graph->nodes.room * sizeof(u32));
	kshape_vector_free(graph->store, &graph->nodes, sizeof(struct kshape_node));
	kshape_vector_free(graph->store, &graph->arcs, sizeof(struct kshape_arc));
	kshape_vector_free(graph->store, &graph->weak_entries, sizeof(struct kshape_weak_entry));
}
