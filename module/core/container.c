// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/nospec.h>

#include "core/container.h"
#include "core/memory.h"
#include "core/word.h"

/* An id's share of an XArray node. */
#define ID_BYTES ((s64)DIV_ROUND_UP(sizeof(struct xa_node), XA_CHUNK_SIZE))

/* On a container whose id does not count against the quota. */
#define UNCOUNTED XA_MARK_2

/*
 * Give a container an id, if it has none.  Objects are many and small, so they
 * get one only when they are inspected, used as a key, or could close a cycle.
 * A mere reader must not fill the store, so only its cgroup pays.
 */
int kshape_container_list_for(struct kshape_store *store, struct kshape_container *container,
			      bool writer)
{
	u32 tag = kshape_cell_type(&container->cell);
	u32 id;
	int err;

	if (kshape_id(container))
		return 0;
	err = xa_alloc(&store->containers, &id, container, XA_LIMIT(1, KSHAPE_ID_MAX), KSHAPE_GFP);
	if (err)
		return err == -EBUSY ? -EOVERFLOW : err;
	if (cmpxchg(&container->cell.tag, tag, id << KSHAPE_CELL_TYPE_BITS | tag) != tag)
		xa_erase(&store->containers, id);
	else if (writer)
		kshape_account(store, ID_BYTES);
	else
		xa_set_mark(&store->containers, id, UNCOUNTED);
	return 0;
}

int kshape_container_seed(struct kshape_store *store, struct kshape_container *container)
{
	int err = kshape_container_list(store, container);

	if (!err && !xa_get_mark(&store->containers, kshape_id(container), KSHAPE_SEED))
		xa_set_mark(&store->containers, kshape_id(container), KSHAPE_SEED);
	return err;
}

void kshape_container_unlist(struct kshape_store *store, struct kshape_container *container)
{
	if (!kshape_id(container))
		return;
	if (!xa_get_mark(&store->containers, kshape_id(container), UNCOUNTED))
		kshape_account(store, -ID_BYTES);
	xa_erase(&store->containers, kshape_id(container));
}

/* Return: The live container with the lowest id from *@id up, held, or NULL. */
struct kshape_container *kshape_container_next(struct kshape_store *store, unsigned long *id)
{
	struct kshape_container *container;
	bool held;

	for (;; ++*id) {
		/*
		 * The dead are freed with no grace period, but only after they are unlisted.
		 * Garbage must not come back to life under the collector.
		 */
		down_read(&store->collector.lock);
		xa_lock(&store->containers);
		container = xa_find(&store->containers, id, ULONG_MAX, XA_PRESENT);
		held = container && refcount_inc_not_zero(&container->cell.refs);
		xa_unlock(&store->containers);
		up_read(&store->collector.lock);
		if (held || !container)
			return container;
		cond_resched();
	}
}

/**
 * kshape_new() - make an empty container
 * @store: the store that it will belong to
 * @type: from %KSHAPE_MAP to %KSHAPE_WEAKSET
 *
 * Context: Process context.  May sleep.
 * Return: The container, for kshape_put(), or an error pointer: -EINVAL, -EDQUOT,
 * -ENOMEM, or -EOVERFLOW if the store has no id left.
 */
struct kshape_container *kshape_new(struct kshape_store *store, u32 type)
{
	if (!kshape_is_container_type(type))
		return ERR_PTR(-EINVAL);
	type = array_index_nospec(type, KSHAPE_TYPES);
	return kshape_types[type]->create(store, type);
}
EXPORT_SYMBOL_GPL(kshape_new);

/**
 * kshape_cache_new() - make an empty Map with limits
 * @store: the store that it will belong to
 * @limits: how many entries it keeps, and for how long.  They never change
 *
 * Context: Process context.  May sleep.
 * Return: As from kshape_new(); -EINVAL past %KSHAPE_ENTRIES_MAX or %KSHAPE_TTL_MAX.
 */
struct kshape_container *kshape_cache_new(struct kshape_store *store,
					  const struct kshape_limits *limits)
{
	if (limits->max_entries > KSHAPE_ENTRIES_MAX || limits->ttl_ns > KSHAPE_TTL_MAX)
		return ERR_PTR(-EINVAL);
	return kshape_types[KSHAPE_MAP]->create_cache(store, limits);
}
EXPORT_SYMBOL_GPL(kshape_cache_new);

/* Return: Those of a Map that is held or lent; none for any other value. */
struct kshape_limits kshape_limits_of(struct kshape_value value)
{
	if (value.type != KSHAPE_MAP)
		return (struct kshape_limits){};
	return kshape_types[KSHAPE_MAP]->limits(value.container);
}

/**
 * kshape_hold() - take a reference to a container
 * @container: one that is held, or lent in this read section; or %NULL
 *
 * Context: Any context but NMI.
 * Return: @container, for kshape_put().
 */
struct kshape_container *kshape_hold(struct kshape_container *container)
{
	if (container)
		refcount_inc(&container->cell.refs);
	return container;
}
EXPORT_SYMBOL_GPL(kshape_hold);

/**
 * kshape_put() - give up a reference to a container
 * @container: the container, or %NULL
 *
 * Read sections that have already begun may go on using it.
 *
 * Context: Process context.  May sleep.
 */
void kshape_put(struct kshape_container *container)
{
	if (container)
		kshape_retire(kshape_store_of(container), kshape_cell_word(&container->cell));
}
EXPORT_SYMBOL_GPL(kshape_put);

/**
 * kshape_ref() - make a value that refers to a container
 * @container: the container, or %NULL
 *
 * Context: Any context.
 * Return: The value, which takes no reference; %KSHAPE_ABSENT for %NULL.
 */
struct kshape_value kshape_ref(struct kshape_container *container)
{
	if (!container)
		return kshape_absent();
	return __kshape_value(kshape_type(container), (unsigned long)container);
}
EXPORT_SYMBOL_GPL(kshape_ref);
