// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writes and keyed access through inline caches, on any type of container. */
#include "object/site.h"

/* Only a string on an object has a search to save, and only a keyed site takes any name. */
static bool is_cached(struct kshape_site *site, struct kshape_container *container,
		      struct kshape_value key)
{
	return container && kshape_is_object(container) && key.type == KSHAPE_STRING &&
	       kshape_is_absent(site->name);
}

/**
 * kshape_site_set() - assign to a property, old or new, through an inline cache
 * @site: a site that was made with the property's name
 * @container: an object
 * @value: any value
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EOPNOTSUPP for another container, or an error as from kshape_set().
 */
int kshape_site_set(struct kshape_site *site, struct kshape_container *container,
		    struct kshape_value value)
{
	struct kshape_write write = { .name = site->name, .site = site };

	kshape_assert_writer();
	if (!kshape_is_object(container))
		return -EOPNOTSUPP;
	return kshape_object_set(kshape_as_object(container), &write, value);
}
EXPORT_SYMBOL_GPL(kshape_site_set);

/**
 * kshape_site_get_key() - kshape_get() through a keyed inline cache
 * @site: a keyed site.  It caches one name, and a second makes it megamorphic
 * @container: as for kshape_get()
 * @key: likewise
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: As from kshape_get().
 */
struct kshape_value kshape_site_get_key(struct kshape_site *site,
					struct kshape_container *container,
					struct kshape_value key)
{
	if (is_cached(site, container, key))
		return kshape_site_load(site, container, key);
	return kshape_get(container, key);
}
EXPORT_SYMBOL_GPL(kshape_site_get_key);

/**
 * kshape_site_set_key() - kshape_set() through a keyed inline cache
 * @site: as for kshape_site_get_key()
 * @container: as for kshape_set()
 * @key: likewise
 * @value: likewise
 *
 * Context: Process context.  May sleep.
 * Return: As from kshape_set().
 */
int kshape_site_set_key(struct kshape_site *site, struct kshape_container *container,
			struct kshape_value key, struct kshape_value value)
{
	struct kshape_write write = { .name = key, .site = site };

	if (is_cached(site, container, key))
		return kshape_object_set(kshape_as_object(container), &write, value);
	return kshape_set(container, key, value);
}
EXPORT_SYMBOL_GPL(kshape_site_set_key);
