/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Parcels: what has been drained from a container, and is not yet known to be delivered.
 * The source refers to its parcels, but few have any, so the store keeps them, by its id.
 */
#ifndef KSHAPE_CORE_PARCEL_H
#define KSHAPE_CORE_PARCEL_H

#include "core/memory.h"
#include "core/word.h"

int kshape_parcel_add(struct kshape_store *store, struct kshape_container *source,
		      struct kshape_container *parcel, bool claimed, enum kshape_budget budget);
struct kshape_container *kshape_parcel_claim(struct kshape_store *store,
					     struct kshape_container *source);
void kshape_parcel_end(struct kshape_store *store, struct kshape_container *source,
		       struct kshape_container *parcel, bool keep);
unsigned int kshape_parcels_hold(struct kshape_store *store, struct kshape_container *source,
				 struct kshape_value parcels[KSHAPE_DRAINS_MAX]);
void kshape_parcels_visit(struct kshape_graph *graph, struct kshape_container *source);
void kshape_parcels_release(struct kshape_reaper *reaper, struct kshape_container *source);

static inline bool kshape_has_parcels(struct kshape_store *store, struct kshape_container *source)
{
	/* Other sources' parcels may come and go, which does not change the answer. */
	return kshape_id(source) && !data_race(xa_empty(&store->parcels)) &&
	       xa_load(&store->parcels, kshape_id(source));
}

#endif
