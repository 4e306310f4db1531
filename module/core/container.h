/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What all containers share: a type, a count, an id and a cursor's rules. */
#ifndef KSHAPE_CORE_CONTAINER_H
#define KSHAPE_CORE_CONTAINER_H

#include <linux/sched/signal.h>
#include <kshape/layout.h>

#include "core/store.h"

#define KSHAPE_ID_MAX		(U32_MAX >> KSHAPE_CELL_TYPE_BITS)
/* The word of every container that links it to other dead ones. */
#define KSHAPE_DEAD_LINK_OFFSET	16
/* The most slots that one read may pass over, which bounds a read section. */
#define KSHAPE_SCAN_MAX		4096U

/**
 * struct kshape_type_ops - how the core reaches a type of container
 * @create: make an empty one, with one reference
 * @create_cache: for a Map: the same, with limits
 * @limits: for a Map: find those
 * @store: find its store
 * @vacate: it is dead: give up the value that lies in its dead link, if any
 * @release: reap all that it refers to.  No reader or writer is left.  It may be
 *	     called twice
 * @free: free its own memory, after @release
 * @visit: tell the collector of each reference that it holds, at most once.  Writers
 *	   may be running, but nothing is freed
 * @expunge: if it is weak: take out the entry of a dead key, and return its value
 * @tidy: if it is weak: shrink it after @expunge, unless that would wait for a writer
 * @store_init: prepare a new store for this type
 * @store_exit: undo @store_init; for objects, even if that failed or never ran
 */
struct kshape_type_ops {
	struct kshape_container *(*create)(struct kshape_store *store, u32 type);
	struct kshape_container *(*create_cache)(struct kshape_store *store,
						 const struct kshape_limits *limits);
	struct kshape_limits (*limits)(struct kshape_container *container);
	struct kshape_store *(*store)(struct kshape_container *container);
	u64 (*vacate)(struct kshape_container *container);
	void (*release)(struct kshape_reaper *reaper, struct kshape_container *container);
	void (*free)(struct kshape_store *store, struct kshape_container *container);
	void (*visit)(struct kshape_graph *graph, struct kshape_container *container);
	u64 (*expunge)(struct kshape_container *container, struct kshape_container *key);
	void (*tidy)(struct kshape_container *container);
	int (*store_init)(struct kshape_store *store);
	void (*store_exit)(struct kshape_store *store);
};

extern const struct kshape_type_ops *const kshape_types[KSHAPE_TYPES];

static __always_inline u32 kshape_type(const struct kshape_container *container)
{
	u32 type = kshape_cell_type(&container->cell);

	return type >= KSHAPE_CELL_OBJECT ? KSHAPE_OBJECT : type;
}

static inline const struct kshape_type_ops *kshape_ops(const struct kshape_container *container)
{
	return kshape_types[kshape_type(container)];
}

static inline struct kshape_store *kshape_store_of(struct kshape_container *container)
{
	return kshape_ops(container)->store(container);
}

static inline void kshape_cell_init(struct kshape_cell *cell, u32 type, u32 extra)
{
	refcount_set(&cell->refs, 1);
	cell->tag = extra << KSHAPE_CELL_TYPE_BITS | type;
}

/* Return: 0 for an object that has not yet needed an id. */
static inline u32 kshape_id(const struct kshape_container *container)
{
	return kshape_cell_extra(&container->cell);
}

int kshape_container_list_for(struct kshape_store *store, struct kshape_container *container,
			      bool writer);
void kshape_container_unlist(struct kshape_store *store, struct kshape_container *container);
struct kshape_container *kshape_container_next(struct kshape_store *store, unsigned long *id);
int kshape_container_seed(struct kshape_store *store, struct kshape_container *container);
struct kshape_limits kshape_limits_of(struct kshape_value value);

static inline int kshape_container_list(struct kshape_store *store,
					struct kshape_container *container)
{
	return kshape_container_list_for(store, container, true);
}

static inline bool kshape_has_seeds(struct kshape_store *store)
{
	/* A cycle's seed is marked before the cycle is closed, so a later mark does not matter. */
	return data_race(xa_marked(&store->containers, KSHAPE_SEED));
}

static inline bool kshape_has_limits(const struct kshape_limits *limits)
{
	return limits->max_entries || limits->ttl_ns;
}

/* Mark a link that can close no cycle, because the container or its holder is new. */
static inline struct kshape_value kshape_unshared(struct kshape_value value)
{
	value.len |= kshape_is_container_type(value.type);
	return value;
}

/* Call this before @holder is given @value, which could close a cycle.  May sleep. */
static __always_inline int kshape_note_link(struct kshape_store *store,
					    struct kshape_container *holder,
					    struct kshape_value value)
{
	if (likely(!kshape_is_container_type(value.type) || value.len))
		return 0;
	return kshape_container_seed(store, holder);
}

static inline void kshape_assert_reader(void)
{
	RCU_LOCKDEP_WARN(!rcu_read_lock_any_held(), "kshape reader outside a read section");
}

/* A writer sleeps only now and then, so check its context always, but only when debugging. */
static inline void kshape_assert_writer(void)
{
	if (IS_ENABLED(CONFIG_DEBUG_ATOMIC_SLEEP))
		might_sleep();
}

/* Between the steps of a long call.  Return: 0, or -EINTR if the task is being killed. */
static inline int kshape_yield(void)
{
	cond_resched();
	return fatal_signal_pending(current) ? -EINTR : 0;
}

/* Return: Whether to try again, after another writer made a condition fail. */
static inline bool kshape_retry(int *err)
{
	if (*err != -ECANCELED)
		return false;
	*err = kshape_yield();
	return !*err;
}

/* @value is what the key has, and @number its place as a cursor counts them. */
static inline bool kshape_meets(const struct kshape_condition *condition,
				struct kshape_value value, u64 number)
{
	return value.bits == condition->value.bits && value.both == condition->value.both &&
	       (!condition->before || number < condition->before);
}

/* For each @step of a tight loop that cannot stop halfway. */
static __always_inline void kshape_pace(u64 step)
{
	if (unlikely((u16)step == U16_MAX))
		cond_resched();
}

/* Return: The position to stop before, in a container whose order now ends at @end. */
static inline u64 kshape_cursor_begin(struct kshape_cursor *cursor, u64 end)
{
	if (!(cursor->flags & KSHAPE_CURSOR_STARTED)) {
		cursor->flags |= KSHAPE_CURSOR_STARTED;
		cursor->end = cursor->flags & KSHAPE_CURSOR_FOLLOW ? U64_MAX : end;
	}
	return min(cursor->end, end);
}

/* As in JavaScript, a cursor that follows ends only with a read that finds nothing. */
static inline void kshape_cursor_advance(struct kshape_cursor *cursor, u64 next, u64 stop,
					 unsigned int found)
{
	cursor->next = next;
	if (next >= stop && !(found && cursor->flags & KSHAPE_CURSOR_FOLLOW))
		cursor->flags |= KSHAPE_CURSOR_DONE;
}

#endif
