/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The collector frees cycles, and the entries of weak collections whose keys are gone.
 *
 * It stops no reader or writer; it only holds back decrements.  It counts the edges
 * among the containers that its seeds lead to.  Counts cannot fall meanwhile, so one
 * that equals the edges seen proves that there was no other reference when the
 * counting ended.  What no other reference leads to is garbage.
 */
#ifndef KSHAPE_CORE_COLLECT_H
#define KSHAPE_CORE_COLLECT_H

#include <linux/rwsem.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

/* On a container that has been given another, or is weak.  Every cycle has one. */
#define KSHAPE_SEED XA_MARK_1

struct kshape_graph;
struct kshape_store;

struct kshape_collector {
	struct rw_semaphore lock;	/* read-held to free containers; write-held to collect */
	bool running;			/* write-held lock; read under RCU */
	int due;			/* xchg: a stored reference has gone since the last start */
	int in_doubt;			/* likewise, a brief hold */
	u32 starts;			/* write-held lock */
	bool stopped;			/* set once, at teardown */
	unsigned long rest;		/* write-held lock: jiffies between runs */
	struct delayed_work work;
};

void kshape_collector_init(struct kshape_collector *collector);
void kshape_collector_stop(struct kshape_store *store);
bool kshape_is_collector(struct kshape_store *store);
void kshape_collect_soon(struct kshape_store *store);
void kshape_collect_some_day(struct kshape_store *store);
void kshape_collect_now(struct kshape_store *store);

/* For the visit operation of each type.  A word that is no container is ignored. */
void kshape_graph_edge(struct kshape_graph *graph, u64 word);
void kshape_graph_weak_edge(struct kshape_graph *graph, u64 key, u64 value);
void kshape_graph_busy(struct kshape_graph *graph);

#endif
