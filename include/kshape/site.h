/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Inline caches: read a property for the price of a compare and a load. */
#ifndef _KSHAPE_SITE_H
#define _KSHAPE_SITE_H

#include <linux/percpu.h>
#include <kshape/kshape.h>
#include <kshape/layout.h>

struct kshape_site_counts {
	u64 hits;
	u64 misses;
};

#define KSHAPE_WAY_OFFSET_BITS 8

/* One place in the code that reads one property.  Its fields are private. */
struct kshape_site {
	u64 way;	/* a shape's id above an offset: one word, so never torn */
	struct kshape_site_counts __percpu *counts;
	struct kshape_store *store;
	struct kshape_value name;
	u32 id;
	char bytes[];
};

/**
 * struct kshape_site_info - the state of an inline cache
 * @shape: the id of the shape that it remembers, or 0 while it is uninitialised
 * @hits: reads that it answered
 * @misses: reads that needed a search
 */
struct kshape_site_info {
	u64 shape;
	u64 hits;
	u64 misses;
};

struct kshape_site *kshape_site_create(struct kshape_store *store, struct kshape_value name);
void kshape_site_destroy(struct kshape_site *site);
void kshape_site_info(const struct kshape_site *site, struct kshape_site_info *info);
struct kshape_value __kshape_site_get(struct kshape_site *site, struct kshape_container *object);

static __always_inline bool __kshape_way_fits(u64 way, const struct kshape_layout *layout)
{
	return way >> KSHAPE_WAY_OFFSET_BITS == layout->shape_id;
}

static __always_inline struct kshape_value __kshape_site_hit(struct kshape_site *site, u64 way,
							     const u64 *slots)
{
	/* A count lost to preemption is cheaper than preventing it. */
	raw_cpu_inc(site->counts->hits);
	return kshape_unpack(READ_ONCE(slots[(u8)way]));
}

/**
 * kshape_site_get() - read a property through an inline cache
 * @site: the cache, which names the property
 * @container: an object; %NULL or any other container has no properties
 *
 * Context: Any context but NMI, under rcu_read_lock().
 * Return: The value, lent until rcu_read_unlock(), or %KSHAPE_ABSENT.
 */
static __always_inline struct kshape_value kshape_site_get(struct kshape_site *site,
							   struct kshape_container *container)
{
	struct kshape_object *object = (struct kshape_object *)container;
	u64 way = READ_ONCE(site->way);

	if (unlikely(!container || !kshape_is_object(container)))
		return kshape_absent();
	/* Pairs with the release in commit_change(): a shape's slots are filled first. */
	if (likely(__kshape_way_fits(way, smp_load_acquire(&object->layout))))
		return __kshape_site_hit(site, way, object->slots);
	return __kshape_site_get(site, container);
}

#endif /* _KSHAPE_SITE_H */
