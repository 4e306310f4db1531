/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Inline caches: read a property for the price of a compare and a load.
 *
 * A site remembers only where a shape has a name, or that it lacks it.  Shapes never
 * change and their ids are never reused, so nothing that it knows can go stale.
 */
#ifndef _KSHAPE_SITE_H
#define _KSHAPE_SITE_H

#include <linux/percpu.h>
#include <kshape/kshape.h>
#include <kshape/layout.h>

#define KSHAPE_SITE_WAYS	4
#define KSHAPE_WAY_OFFSET_BITS	8

enum kshape_site_state {
	KSHAPE_UNINITIALISED,
	KSHAPE_MONOMORPHIC,
	KSHAPE_POLYMORPHIC,
	KSHAPE_MEGAMORPHIC,
};

enum kshape_miss {
	KSHAPE_MISS_NONE,
	KSHAPE_MISS_FIRST_USE,
	KSHAPE_MISS_NEW_SHAPE,
	KSHAPE_MISS_TOO_MANY_SHAPES,
	KSHAPE_MISS_SECOND_NAME,
	KSHAPE_MISS_STUB_CACHE,
	KSHAPE_MISS_PROTOTYPE,
	KSHAPE_MISS_DICTIONARY,
	KSHAPE_MISS_ABSENT,
};

struct kshape_site_counts {
	u64 hits;
	u64 misses;
};

/* One place in the code that reads or writes a property.  Its fields are private. */
struct kshape_site {
	/* Each is a shape's id above an offset: one word, filled once, so never torn. */
	u64 ways[KSHAPE_SITE_WAYS];
	struct kshape_site_counts __percpu *counts;
	struct kshape_value name;		/* absent in a keyed site */
	bool megamorphic;			/* these two: no lock, a lost race is harmless */
	u8 last_miss;
	u32 id;
	u64 prototype_ways[KSHAPE_SITE_WAYS];
	u64 first_name;				/* a keyed site's, as a hash */
	struct kshape_store *store;
	struct rcu_head rcu;
	char bytes[];
};

/**
 * struct kshape_site_info - the state of an inline cache
 * @state: how many shapes it has met
 * @last_miss: why it last had to search
 * @count: entries in @shapes
 * @shapes: the ids of the first shapes that it met
 * @hits: accesses that it answered
 * @misses: accesses that needed a search
 */
struct kshape_site_info {
	enum kshape_site_state state;
	enum kshape_miss last_miss;
	unsigned int count;
	u64 shapes[KSHAPE_SITE_WAYS];
	u64 hits;
	u64 misses;
};

struct kshape_site *kshape_site_create(struct kshape_store *store, struct kshape_value name);
void kshape_site_destroy(struct kshape_site *site);
void kshape_site_info(const struct kshape_site *site, struct kshape_site_info *info);
int kshape_site_set(struct kshape_site *site, struct kshape_container *container,
		    struct kshape_value value);
struct kshape_value kshape_site_get_key(struct kshape_site *site,
					struct kshape_container *container,
					struct kshape_value key);
int kshape_site_set_key(struct kshape_site *site, struct kshape_container *container,
			struct kshape_value key, struct kshape_value value);
struct kshape_value __kshape_site_get(struct kshape_site *site, struct kshape_container *object);

/**
 * kshape_site_get() - read a property through an inline cache
 * @site: a site that was made with the property's name
 * @container: an object; %NULL or any other container has no properties
 *
 * Context: Any context but NMI, under rcu_read_lock().
 * Return: As from kshape_get().
 */
static __always_inline struct kshape_value kshape_site_get(struct kshape_site *site,
							   struct kshape_container *container)
{
	struct kshape_object *object = (struct kshape_object *)container;
	u64 way = READ_ONCE(site->ways[0]);

	if (unlikely(!container || !kshape_is_object(container)))
		return kshape_absent();
	/* Pairs with the release in commit_change(): a shape's slots are filled first. */
	if (unlikely(way >> KSHAPE_WAY_OFFSET_BITS != smp_load_acquire(&object->layout)->shape_id))
		return __kshape_site_get(site, container);
	/* A count lost to preemption is cheaper than preventing it. */
	raw_cpu_inc(site->counts->hits);
	return kshape_unpack(READ_ONCE(object->slots[(u8)way]));
}

#endif /* _KSHAPE_SITE_H */
