/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A store: the unit of naming, permission, quota and teardown. */
#ifndef KSHAPE_CORE_STORE_H
#define KSHAPE_CORE_STORE_H

#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/rbtree.h>
#include <linux/refcount.h>
#include <linux/spinlock.h>
#include <linux/uidgid.h>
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
};

struct kshape_store {
	u64 root;				/* root_lock; read under RCU */
	bool destroyed;				/* root_lock */
	u64 max_bytes;
	struct kshape_census __percpu *census;
	struct kshape_shape *empty_shape;

	u32 id;
	kuid_t uid;
	kgid_t gid;
	umode_t mode;
	char name[KSHAPE_NAME_MAX + 1];		/* empty if it has none */
	struct rb_node by_name;			/* the registry's lock */
	struct dentry *debugfs;			/* the registry's lock */

	atomic64_t bytes ____cacheline_aligned;
	refcount_t users;			/* a name counts as one */
	refcount_t pins;			/* keep only the accounts; all users count as one */
	spinlock_t root_lock;			/* orders a new root with destruction */
	struct xarray containers;		/* by id; holds no references */
	struct xarray sites;			/* by id */
	struct xarray functions;		/* by id; holds no references */
	struct mutex prototype_lock;		/* orders changes of prototype; outermost */
	struct kshape_graveyard graveyard;
	struct kshape_collector collector;
	struct kshape_event_log log;
};

struct kshape_store *kshape_store_alloc(const struct kshape_store_options *options,
					const struct cred *owner);
void kshape_store_free(struct kshape_store *store);
void kshape_store_unpin(struct kshape_store *store);
void kshape_store_end(struct kshape_store *store);
int kshape_store_swap_root(struct kshape_store *store, u64 word);

#endif
