// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Inline caches: their life, and the reads that the inline path leaves over. */
#include <kshape/site.h>

#include "object/object.h"

/* It fits no shape, and no body either. */
#define UNINITIALISED U64_MAX

static_assert(KSHAPE_PROPERTIES_MAX <= 1 << KSHAPE_WAY_OFFSET_BITS);

static void free_site(struct kshape_reaper *reaper, void *item)
{
	struct kshape_site *site = item;

	free_percpu(site->counts);
	kshape_free(site->store, site, struct_size(site, bytes, site->name.len));
}

/**
 * kshape_site_create() - make an inline cache for reading one property
 * @store: the store whose objects it will read, and whose debugfs lists it
 * @name: the property's name, a string, which is copied
 *
 * Context: Process context.  May sleep.
 * Return: The site, for kshape_site_destroy(), or an error pointer: -EDOM if
 * @name is no string, -ENAMETOOLONG, -EDQUOT or -ENOMEM.
 */
struct kshape_site *kshape_site_create(struct kshape_store *store, struct kshape_value name)
{
	struct kshape_site *site;
	int err = -ENOMEM;

	if (name.type != KSHAPE_STRING)
		return ERR_PTR(-EDOM);
	if (name.len > KSHAPE_KEY_MAX)
		return ERR_PTR(-ENAMETOOLONG);
	site = kshape_alloc(store, struct_size(site, bytes, name.len));
	if (IS_ERR(site))
		return site;
	site->way = UNINITIALISED;
	site->store = store;
	memcpy(site->bytes, kshape_bytes(&name), name.len);
	site->name = kshape_string(site->bytes, name.len);
	site->counts = alloc_percpu_gfp(struct kshape_site_counts, GFP_KERNEL_ACCOUNT);
	if (site->counts)
		err = xa_alloc(&store->sites, &site->id, site, xa_limit_31b, GFP_KERNEL);
	if (err) {
		free_site(NULL, site);
		return ERR_PTR(err);
	}
	return site;
}
EXPORT_SYMBOL_GPL(kshape_site_create);

/**
 * kshape_site_destroy() - free an inline cache
 * @site: the site, or %NULL
 *
 * Read sections that have already begun may go on using it.
 *
 * Context: Process context.  May sleep.
 */
void kshape_site_destroy(struct kshape_site *site)
{
	if (!site)
		return;
	xa_erase(&site->store->sites, site->id);
	kshape_defer(site->store, free_site, site);
}
EXPORT_SYMBOL_GPL(kshape_site_destroy);

/**
 * kshape_site_info() - report an inline cache's state
 * @site: the site
 * @info: filled in
 *
 * Context: Any context.
 */
void kshape_site_info(const struct kshape_site *site, struct kshape_site_info *info)
{
	u64 way = READ_ONCE(site->way);
	int cpu;

	*info = (struct kshape_site_info){
		.shape = way == UNINITIALISED ? 0 : way >> KSHAPE_WAY_OFFSET_BITS,
	};
	for_each_possible_cpu(cpu) {
		info->hits += data_race(per_cpu_ptr(site->counts, cpu)->hits);
		info->misses += data_race(per_cpu_ptr(site->counts, cpu)->misses);
	}
}
EXPORT_SYMBOL_GPL(kshape_site_info);

/* The rest of kshape_site_get(): objects with a body, and misses. */
struct kshape_value __kshape_site_get(struct kshape_site *site, struct kshape_container *object)
{
	struct kshape_view view = kshape_object_view(kshape_as_object(object));
	u64 way = READ_ONCE(site->way);
	int offset;

	kshape_assert_reader();
	if (view.shape && __kshape_way_fits(way, &view.shape->layout))
		return __kshape_site_hit(site, way, view.slots);

	raw_cpu_inc(site->counts->misses);
	if (!view.shape)
		return kshape_map_get_any(view.body->dictionary, site->name);
	offset = kshape_shape_find(view.shape, view.shape->count, site->name);
	if (offset < 0)
		return kshape_absent();
	WRITE_ONCE(site->way, view.shape->layout.shape_id << KSHAPE_WAY_OFFSET_BITS | offset);
	return kshape_unpack(READ_ONCE(view.slots[offset]));
}
EXPORT_SYMBOL_GPL(__kshape_site_get);
