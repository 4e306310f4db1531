// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported writers that never sleep. */
#include "api/nowait.h"
#include "api/slot.h"
#include "object/object.h"
#include "table/write.h"

static int set_begun(struct kshape_container *container, struct kshape_value key,
		     struct kshape_value value)
{
	struct kshape_map_write entry = { .budget = KSHAPE_NO_WAIT, .key = key };
	struct kshape_write field = { .budget = KSHAPE_NO_WAIT, .name = key };

	if (kshape_is_container_type(value.type))
		return -EDOM;
	if (kshape_is_object(container))
		return kshape_object_set(kshape_as_object(container), &field, value);
	return kshape_check_entry(container, key, value) ?:
	       kshape_map_set_any(kshape_as_map(container), &entry, value);
}

/**
 * kshape_set_nowait() - kshape_set() for a caller that cannot sleep
 * @container: a Map or Set; or an object, which must have @key as its own
 * @key: any value but a container
 * @value: likewise
 *
 * Context: Softirq or process context, with interrupts on.
 * Return: 0, -ENOBUFS if the table is full until a worker has grown it, -ENOENT if the object
 * lacks the property, -EOPNOTSUPP for %NULL or another container, or an error as from
 * kshape_set().
 */
int kshape_set_nowait(struct kshape_container *container, struct kshape_value key,
		      struct kshape_value value)
{
	struct kshape_store *store;
	int err;

	if (!container)
		return -EOPNOTSUPP;
	store = kshape_store_of(container);
	err = kshape_check_nowait(container, key, true) ?: kshape_nowait_begin(store);
	if (!err) {
		err = set_begun(container, key, value);
		kshape_nowait_end(store);
	}
	return kshape_tally_nowait(store, err);
}
EXPORT_SYMBOL_GPL(kshape_set_nowait);

/**
 * kshape_add_nowait() - kshape_add() for a caller that cannot sleep
 * @container: as for kshape_set_nowait()
 * @key: likewise
 * @amount: an integer
 * @sum: unless %NULL, set to the new value
 *
 * Context: Softirq or process context, with interrupts on.
 * Return: 0, or an error as from kshape_add() or kshape_set_nowait().
 */
int kshape_add_nowait(struct kshape_container *container, struct kshape_value key,
		      struct kshape_value amount, struct kshape_value *sum)
{
	struct kshape_slot slot;

	if (!container)
		return -EOPNOTSUPP;
	slot = kshape_slot_at(container, key);
	slot.budget = KSHAPE_NO_WAIT;
	return kshape_tally_nowait(slot.store, kshape_check_nowait(container, key, true) ?:
					       kshape_slot_add(&slot, amount, sum));
}
EXPORT_SYMBOL_GPL(kshape_add_nowait);

/**
 * kshape_delete_nowait() - kshape_delete() for a caller that cannot sleep
 * @map: a Map or Set
 * @key: any value but a container
 *
 * Context: Softirq or process context, with interrupts on.
 * Return: 0, -ENOENT, -ENOMEM, or -EOPNOTSUPP for %NULL or another container.
 */
int kshape_delete_nowait(struct kshape_container *map, struct kshape_value key)
{
	struct kshape_map_write write = { KSHAPE_MAP_DELETE, KSHAPE_NO_WAIT, key };
	struct kshape_store *store;
	int err;

	if (!map)
		return -EOPNOTSUPP;
	store = kshape_store_of(map);
	err = kshape_check_nowait(map, key, false) ?: kshape_nowait_begin(store);
	if (!err) {
		err = kshape_map_write(kshape_as_map(map), &write);
		kshape_nowait_end(store);
	}
	return kshape_tally_nowait(store, err);
}
EXPORT_SYMBOL_GPL(kshape_delete_nowait);
