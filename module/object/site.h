/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Inline caches, as the rest of the module uses them. */
#ifndef KSHAPE_OBJECT_SITE_H
#define KSHAPE_OBJECT_SITE_H

#include <kshape/site.h>

#include "object/object.h"

int kshape_sites_init(void);
void kshape_sites_exit(void);
const char *kshape_site_state_name(enum kshape_site_state state);
const char *kshape_miss_name(enum kshape_miss miss);

bool kshape_site_way(const struct kshape_site *site, unsigned int index, u64 *shape_id,
		     int *offset);

/* These need rcu_read_lock(). */
int kshape_site_find(struct kshape_site *site, const struct kshape_shape *shape,
		     struct kshape_value name);
struct kshape_value kshape_site_load(struct kshape_site *site, struct kshape_container *object,
				     struct kshape_value name);

/* In the steady state this writes only to this CPU's counts. */
static __always_inline void kshape_site_count(struct kshape_site *site, enum kshape_miss miss)
{
	if (likely(miss == KSHAPE_MISS_NONE)) {
		raw_cpu_inc(site->counts->hits);
		return;
	}
	raw_cpu_inc(site->counts->misses);
	if (READ_ONCE(site->last_miss) != miss)
		WRITE_ONCE(site->last_miss, miss);
}

#endif
