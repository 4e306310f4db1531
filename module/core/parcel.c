// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/attention.h"
#include "core/graph.h"
#include "core/parcel.h"

/* One source's parcels, oldest first.  The XArray's lock guards it. */
struct shelf {
	unsigned int count;
	u64 claimed;		/* a bit for each that someone is delivering */
	struct kshape_container *parcels[KSHAPE_DRAINS_MAX];
};

static struct shelf *lock_shelf(struct kshape_store *store, struct kshape_container *source)
	__acquires(&store->parcels.xa_lock)
{
	xa_lock(&store->parcels);
	return xa_load(&store->parcels, kshape_id(source));
}

/* The source takes a reference of its own.  Return: 0, -EBUSY if it has too many, or an error. */
int kshape_parcel_add(struct kshape_store *store, struct kshape_container *source,
		      struct kshape_container *parcel, bool claimed, enum kshape_budget budget)
{
	struct shelf *fresh, *shelf;
	int err;

	fresh = ERR_PTR(kshape_container_list(store, source)) ?:
		kshape_zalloc_as(store, sizeof(*fresh), budget);
	if (IS_ERR(fresh))
		return PTR_ERR(fresh);
	xa_lock(&store->parcels);
	shelf = __xa_cmpxchg(&store->parcels, kshape_id(source), NULL, fresh, KSHAPE_GFP) ?: fresh;
	err = xa_err(shelf) ?: shelf->count == KSHAPE_DRAINS_MAX ? -EBUSY : 0;
	if (!err) {
		shelf->claimed |= (u64)claimed << shelf->count;
		shelf->parcels[shelf->count++] = kshape_hold(parcel);
		atomic64_inc(&store->undelivered);
	}
	xa_unlock(&store->parcels);
	if (shelf != fresh)
		kshape_free(store, fresh, sizeof(*fresh));
	return err;
}

/* Return: The oldest parcel that nobody is delivering, held; or NULL. */
struct kshape_container *kshape_parcel_claim(struct kshape_store *store,
					     struct kshape_container *source)
{
	struct shelf *shelf = lock_shelf(store, source);
	struct kshape_container *parcel = NULL;

	if (shelf && ffz(shelf->claimed) < shelf->count) {
		parcel = kshape_hold(shelf->parcels[ffz(shelf->claimed)]);
		shelf->claimed |= BIT_ULL(ffz(shelf->claimed));
	}
	xa_unlock(&store->parcels);
	return parcel;
}

static void remove_at(struct shelf *shelf, unsigned int at)
{
	u64 earlier = BIT_ULL(at) - 1;

	shelf->claimed = (shelf->claimed & earlier) | (shelf->claimed >> 1 & ~earlier);
	for (shelf->count--; at < shelf->count; at++)
		shelf->parcels[at] = shelf->parcels[at + 1];
}

/* End a claim, if there is one.  Unless the parcel is to be kept, the source lets go of it. */
void kshape_parcel_end(struct kshape_store *store, struct kshape_container *source,
		       struct kshape_container *parcel, bool keep)
{
	struct shelf *shelf = lock_shelf(store, source), *emptied = NULL;
	unsigned int at, count = shelf ? shelf->count : 0;

	for (at = 0; at < count; at++)
		if (shelf->parcels[at] == parcel && shelf->claimed & BIT_ULL(at))
			break;
	if (at < count && keep) {
		shelf->claimed &= ~BIT_ULL(at);
		kshape_note_change(store);
	} else if (at < count) {
		remove_at(shelf, at);
		atomic64_dec(&store->undelivered);
		emptied = shelf->count ? NULL : __xa_erase(&store->parcels, kshape_id(source));
	}
	xa_unlock(&store->parcels);
	kshape_free(store, emptied, sizeof(*emptied));
	if (at < count && !keep)
		kshape_put(parcel);
}

unsigned int kshape_parcels_hold(struct kshape_store *store, struct kshape_container *source,
				 struct kshape_value parcels[KSHAPE_DRAINS_MAX])
{
	struct shelf *shelf = lock_shelf(store, source);
	unsigned int at;

	for (at = 0; shelf && at < shelf->count; at++)
		parcels[at] = kshape_ref(kshape_hold(shelf->parcels[at]));
	xa_unlock(&store->parcels);
	return at;
}

/* An edge may allocate, so they are told from a copy. */
void kshape_parcels_visit(struct kshape_graph *graph, struct kshape_container *source)
{
	struct shelf *shelf, copy;

	if (likely(!kshape_has_parcels(graph->store, source)))
		return;
	shelf = lock_shelf(graph->store, source);
	copy.count = 0;
	if (shelf)
		copy = *shelf;
	xa_unlock(&graph->store->parcels);
	while (copy.count--)
		kshape_graph_edge(graph, kshape_cell_word(&copy.parcels[copy.count]->cell));
}

void kshape_parcels_release(struct kshape_reaper *reaper, struct kshape_container *source)
{
	struct kshape_store *store = reaper->store;
	struct shelf *shelf;

	if (likely(!kshape_has_parcels(store, source)))
		return;
	shelf = xa_erase(&store->parcels, kshape_id(source));
	atomic64_sub(shelf->count, &store->undelivered);
	while (shelf->count--)
		kshape_reap(reaper, kshape_cell_word(&shelf->parcels[shelf->count]->cell));
	kshape_free(store, shelf, sizeof(*shelf));
}
