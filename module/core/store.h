/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A store: the unit of naming, permission, quota and teardown. */
#ifndef KSHAPE_CORE_STORE_H
#define KSHAPE_CORE_STORE_H

#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/rbtree.h>
#include <linux/refcount.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>
#include <linux/uidgid.h>
#include <linux/wait.h>
#include <linux/xarray.h>
#include <kshape/kshape.h>

#include "core/collect.h"
#include "core/events.h"
#include "core/reclaim.h"

struct cred;

#define KSHAPE_TYPES (KSHAPE_WEAKSET + 1)

/* Per CPU, so only the sums mean anything. */
struct kshape_census {
	long containers[KSHAPE_TYPES];	/* by type */
	long shapes;
	long refused;
	long evictions;
	long expirations;
};

/* The Maps that a worker is to grow, shrink or rid of expired entries. */
struct kshape_upkeep {
	spinlock_t lock;		/* guards these three; inside a map's lock */
	struct list_head maps;		/* holds no references */
	bool stopped;
	bool starved;			/* a writer that cannot wait has found no memory */
	struct work_struct work;
};

/* For a write to go ahead, its key must still have @value; if that is absent, none. */
struct kshape_condition {
	struct kshape_value value;	/* held by the caller, and compared by address */
	u64 before;			/* unless 0, a cursor's place that the key is before */
};

struct kshape_store {
	u64 root;				/* root_lock; read under RCU */
	bool destroyed;				/* root_lock */
	atomic_t attention;			/* see core/attention.h */
	u64 max_bytes;				/* root_lock */
	struct kshape_payer *payer;		/* or NULL */
	struct kshape_census __percpu *census;
	struct kshape_shape *empty_shape;

	struct mem_cgroup *memcg;		/* the creator's, for workers and softirq */
	struct task_struct *restorer;		/* cmpxchg: it has room for old and new contents */
	u32 id;
	kuid_t uid;				/* these three: root_lock */
	kgid_t gid;
	umode_t mode;
	char name[KSHAPE_NAME_MAX + 1];		/* or empty; set under both locks below */
	u32 protectors;				/* the registry's lock */
	struct rb_node by_name;			/* the registry's lock */
	struct dentry *debugfs;			/* the registry's lock */

	atomic64_t bytes ____cacheline_aligned;
	atomic_t reclaims;			/* runs of the two workers that free */
	refcount_t users;			/* a name counts as one */
	refcount_t pins;			/* keep only the accounts; all users count as one */
	spinlock_t root_lock;			/* orders a new root with destruction */
	struct xarray containers;		/* by id; holds no references */
	struct xarray sites;			/* by id */
	struct xarray functions;		/* by id; holds no references */
	struct xarray parcels;			/* by the id of their source */
	atomic64_t undelivered;			/* how many there are */
	struct mutex prototype_lock;		/* orders changes of prototype */
	struct rw_semaphore save_lock;		/* read-held to drain; write-held to save */
	struct rw_semaphore path_lock;		/* read-held by an add along a path */
	wait_queue_head_t resumed;

	atomic_t armed ____cacheline_aligned;	/* a watcher has seen the version */
	atomic64_t version;
	wait_queue_head_t changed;

	struct kshape_upkeep upkeep;
	struct kshape_graveyard graveyard;
	struct kshape_collector collector;
	struct kshape_event_log log;
};

struct kshape_store *kshape_store_alloc(const struct kshape_store_options *options,
					const struct cred *owner, bool unprivileged);
void kshape_store_free(struct kshape_store *store);
void kshape_store_unpin(struct kshape_store *store);
void kshape_store_end(struct kshape_store *store);
int kshape_set_root_if(struct kshape_store *store, const struct kshape_condition *condition,
		       struct kshape_value value);

#endif
