// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Work for the collector: rings of containers, which are keys of weak collections too.
 * A ring must stay whole for as long as anything holds any part of it.
 */
#include "stress.h"

#define GRAPH		"graph"
#define WEAK_MAP	kshape_string("weak-map")
#define WEAK_SET	kshape_string("weak-set")
#define RINGS		4
#define NODES_MAX	4

enum link { PROOF, NEXT };

static struct kshape_datum link_key(struct kshape_datum node, enum link link)
{
	if (node.type == KSHAPE_OBJECT)
		return kshape_string(link == PROOF ? "proof" : "next");
	return kshape_int(link);
}

static struct kshape_datum follow(uint32_t handle, struct kshape_datum key)
{
	struct kshape_op *op = OP(GET, .flags = KSHAPE_F_HANDLES, .handle = handle, .key = key);

	MUST(kshape_op(session.store, op));
	CHECK(kshape_is_container(op->result.type));
	return kshape_container(op->result.type, op->result.bits);
}

static struct kshape_datum new_node(struct kshape_store *store, uint32_t ring)
{
	uint32_t type = keyed_type(random_bits()), handle;
	struct kshape_datum node, proof;
	struct text text;

	proof = make_proof(place_of(ARENAS, ring), random_below(FORMS), random_bits(), &text);
	MUST(kshape_new(store, type, &handle));
	node = kshape_container(type, handle);
	MUST(kshape_set(store, handle, link_key(node, PROOF), proof));
	return node;
}

static void link_nodes(struct kshape_store *store, struct kshape_datum from, struct kshape_datum to)
{
	MUST(kshape_set(store, from.bits, link_key(from, NEXT), to));
}

struct graph {
	uint32_t rings;
	uint32_t weak_map;
	uint32_t weak_set;
};

/* The weak map gives the ring one more node, which only that entry holds and which holds it. */
static void renew_ring(struct kshape_store *store, const struct graph *graph, uint32_t ring)
{
	uint32_t count = 1 + random_below(NODES_MAX);
	struct kshape_datum nodes[NODES_MAX + 1];

	for (uint32_t i = 0; i <= count; i++)
		nodes[i] = new_node(store, ring);
	for (uint32_t i = 0; i <= count; i++) {
		link_nodes(store, nodes[i], nodes[i + 1 < count ? i + 1 : 0]);
		MUST(kshape_push(store, graph->weak_set, nodes[i]));
		if (i < count)
			MUST(kshape_set(store, graph->weak_map, nodes[i], nodes[count]));
	}
	MUST(kshape_set(store, graph->rings, kshape_int(ring), nodes[0]));
	for (uint32_t i = 0; i <= count; i++)
		MUST(kshape_close_handle(store, nodes[i].bits));
}

void create_graph(struct kshape_store *store)
{
	struct graph graph = { .rings = new_handle(store, KSHAPE_MAP) };

	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKMAP, &graph.weak_map));
	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKSET, &graph.weak_set));
	CHECK_OK(kshape_set(store, graph.rings, WEAK_MAP,
			    kshape_container(KSHAPE_WEAKMAP, graph.weak_map)));
	CHECK_OK(kshape_set(store, graph.rings, WEAK_SET,
			    kshape_container(KSHAPE_WEAKSET, graph.weak_set)));
	for (uint32_t ring = 0; ring < RINGS; ring++)
		renew_ring(store, &graph, ring);
	CHECK_OK(kshape_close_handle(store, graph.weak_map));
	CHECK_OK(kshape_close_handle(store, graph.weak_set));
	publish(store, GRAPH, KSHAPE_MAP, graph.rings);
}

static const struct graph *session_graph(void)
{
	static struct graph graph;

	if (!session.step) {
		graph.rings = open_member(GRAPH);
		graph.weak_map = follow(graph.rings, WEAK_MAP).bits;
		graph.weak_set = follow(graph.rings, WEAK_SET).bits;
	}
	return &graph;
}

ROLE(ring_maker, 16, 0)
{
	renew_ring(session.store, session_graph(), random_below(RINGS));
}

static void check_node(const struct graph *graph, uint32_t ring, struct kshape_datum node)
{
	struct kshape_datum value;
	struct text text;

	MUST(kshape_get(session.store, node.bits, link_key(node, PROOF), &value, &text,
			sizeof(text)));
	CHECK(is_proof(place_of(ARENAS, ring), value));
	MUST(kshape_get(session.store, graph->weak_set, node, &value, NULL, 0));
}

/* Return: Where @key leads from @handle, which is then all that the caller holds. */
static struct kshape_datum hop(struct kshape_datum node, uint32_t handle, struct kshape_datum key)
{
	struct kshape_datum next = follow(handle, key);

	MUST(kshape_close_handle(session.store, node.bits));
	return next;
}

/* It moves its one hold round a ring that is soon replaced, and may bring that ring back. */
ROLE(ring_walker, 8, 0)
{
	const struct graph *graph = session_graph();
	uint32_t ring = random_below(RINGS);
	struct kshape_datum node = follow(graph->rings, kshape_int(ring));

	for (uint32_t hops = random_below(64); hops; hops--) {
		check_node(graph, ring, node);
		if (ONE_IN(4)) {
			node = hop(node, graph->weak_map, node);
			check_node(graph, ring, node);
		}
		node = hop(node, node.bits, link_key(node, NEXT));
	}
	if (ONE_IN(2))
		MUST(kshape_set(session.store, graph->rings, kshape_int(ring), node));
	MUST(kshape_close_handle(session.store, node.bits));
}
