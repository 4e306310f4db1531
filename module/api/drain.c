// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Taking all that a container holds, and keeping it until it is delivered. */
#include <linux/sizes.h>
#include <kshape/atomic.h>

#include "array/array.h"
#include "core/parcel.h"
#include "object/object.h"

/* A full store must be drainable, but each drain makes a container that its caller may keep. */
static bool is_far_overdrawn(struct kshape_store *store)
{
	u64 bytes = atomic64_read(&store->bytes);

	return bytes > SZ_1M && (bytes - SZ_1M) / 2 > READ_ONCE(store->max_bytes);
}

static struct kshape_container *new_like(struct kshape_store *store,
					 struct kshape_container *source)
{
	if ((is_far_overdrawn(store) || kshape_payer_far_overdrawn(store->payer)) &&
	    kshape_settle_killable(store))
		return ERR_PTR(-EINTR);
	if (is_far_overdrawn(store))
		return ERR_PTR(-EDQUOT);
	if (kshape_payer_far_overdrawn(store->payer))
		return ERR_PTR(-EUSERS);
	if (kshape_is_array(source))
		return kshape_array_empty(store, KSHAPE_OVERDRAW_NOW);
	return kshape_map_new(store, kshape_type(source) == KSHAPE_SET ? KSHAPE_SET : KSHAPE_MAP,
			      NULL, KSHAPE_OVERDRAW_NOW);
}

static int move_all(struct kshape_container *from, struct kshape_container *to)
{
	if (kshape_is_array(from))
		return kshape_array_drain(kshape_as_array(from), kshape_as_array(to));
	if (kshape_is_object(from))
		return kshape_object_drain(kshape_as_object(from), kshape_as_map(to));
	return kshape_map_drain(kshape_as_map(from), kshape_as_map(to));
}

static bool is_empty(struct kshape_container *container)
{
	bool empty;

	rcu_read_lock();
	empty = !kshape_size(container);
	rcu_read_unlock();
	return empty;
}

/* Those who found a record while it was in the source may still be adding to it. */
static void wait_for_adders(struct kshape_store *store)
{
	down_write(&store->path_lock);
	up_write(&store->path_lock);
	synchronize_rcu();
}

static struct kshape_container *drain_now(struct kshape_store *store,
					  struct kshape_container *source)
{
	struct kshape_container *parcel = new_like(store, source);
	int err;

	if (IS_ERR(parcel) || is_empty(source))
		return parcel;
	err = kshape_parcel_add(store, source, parcel, true, KSHAPE_OVERDRAW_NOW) ?:
	      move_all(source, parcel);
	if (err) {
		kshape_drain_end(source, parcel, true);
		return ERR_PTR(err);
	}
	wait_for_adders(store);
	return parcel;
}

/**
 * kshape_drain() - take all that a container holds, and leave it empty
 * @container: a Map, Set, array or object
 * @from_before: unless %NULL, set to whether the result is what an earlier drain failed to
 *		 deliver.  Then @container has been left as it is
 *
 * No add is lost: each is in the result or in @container.  That includes those to a record
 * in it, if they are made by kshape_count(), along a path, or in the read section that found it.
 *
 * Context: Process context.  Waits for a grace period, unless @container is empty.
 * Return: A container with no limits, and for an object a Map, for kshape_drain_end(); or an
 * error pointer: -EOPNOTSUPP for a typed array or a weak collection, -EPERM if @container is not
 * extensible or has attributes, -EBUSY past %KSHAPE_DRAINS_MAX, -EINTR or -ENOMEM.  The quota
 * stops it, with -EDQUOT, only at twice its size; likewise its maker's limit, with -EUSERS.
 */
struct kshape_container *kshape_drain(struct kshape_container *container, bool *from_before)
{
	struct kshape_store *store = kshape_store_of(container);
	struct kshape_container *parcel;

	if (kshape_is_weak(container) || kshape_array_buffer(container))
		return ERR_PTR(-EOPNOTSUPP);
	if (down_read_killable(&store->save_lock))
		return ERR_PTR(-EINTR);
	parcel = kshape_parcel_claim(store, container);
	if (from_before)
		*from_before = parcel;
	parcel = parcel ?: drain_now(store, container);
	up_read(&store->save_lock);
	return parcel;
}
EXPORT_SYMBOL_GPL(kshape_drain);

/**
 * kshape_drain_end() - say what became of a drain's result, and put it
 * @container: the container that was drained, still held
 * @drained: from kshape_drain()
 * @delivered: whether it has reached its reader.  If not, the next drain gives it again
 *
 * Context: Process context.  May sleep.
 */
void kshape_drain_end(struct kshape_container *container, struct kshape_container *drained,
		      bool delivered)
{
	kshape_parcel_end(kshape_store_of(container), container, drained,
			  !delivered && !is_empty(drained));
	kshape_put(drained);
}
EXPORT_SYMBOL_GPL(kshape_drain_end);
