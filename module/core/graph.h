/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The collector's picture of who refers to whom.  Nodes and edges are numbered from 1. */
#ifndef KSHAPE_CORE_GRAPH_H
#define KSHAPE_CORE_GRAPH_H

#include "core/memory.h"
#include "core/word.h"

/* A container, or an entry of a weak collection, which lives if that and its key both do. */
struct kshape_node {
	struct kshape_container *container;	/* NULL for an entry */
	u32 edges;				/* the first that leaves it */
	u32 next;				/* in its hash chain, then on the work list */
	union {
		u32 incoming;			/* edges seen to a container */
		u32 waits_for;			/* how many of those two are not yet live */
	};
	bool live;
};

struct kshape_arc {
	u32 to;
	u32 next;
};

struct kshape_weak_entry {
	u32 collection;
	u32 key;
	u64 value;		/* once the entry is taken out */
};

struct kshape_graph {
	struct kshape_store *store;
	struct kshape_vector nodes, arcs, weak_entries;
	u32 *buckets;		/* as many as there is room for nodes */
	u32 visiting;
	u32 live;		/* nodes marked */
	bool busy;		/* a container was passed over, so there may be more garbage */
	int err;
};

static inline struct kshape_node *kshape_node(const struct kshape_graph *graph, u32 number)
{
	return (struct kshape_node *)graph->nodes.items + number - 1;
}

int kshape_graph_build(struct kshape_graph *graph);
void kshape_graph_mark(struct kshape_graph *graph);
void kshape_graph_free(struct kshape_graph *graph);

#endif
