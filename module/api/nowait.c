// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported writers that never sleep. */
#include <linux/slab.h>
#include <kshape/nowait.h>

#include "api/slot.h"
#include "object/object.h"
#include "table/write.h"

struct kshape_counters {
	struct kshape_shape *shape;
};

static int check(const struct kshape_container *container, struct kshape_value key,
		 bool takes_objects)
{
	lockdep_assert_irqs_enabled();
	if (kshape_is_object(container) ? !takes_objects :
	    !kshape_is_map_or_set(container) || kshape_is_weak(container))
		return -EOPNOTSUPP;
	return kshape_is_container_type(key.type) ? -EDOM : 0;
}

/* Return: @err. */
static int tally(struct kshape_store *store, int err)
{
	if (unlikely(err) && err != -ENOENT)
		this_cpu_inc(store->census->refused);
	return err;
}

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
	err = check(container, key, true) ?: kshape_nowait_begin(store);
	if (!err) {
		err = set_begun(container, key, value);
		kshape_nowait_end(store);
	}
	return tally(store, err);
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
	return tally(slot.store,
		     check(container, key, true) ?: kshape_slot_add(&slot, amount, sum));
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
	err = check(map, key, false) ?: kshape_nowait_begin(store);
	if (!err) {
		err = kshape_map_write(kshape_as_map(map), &write);
		kshape_nowait_end(store);
	}
	return tally(store, err);
}
EXPORT_SYMBOL_GPL(kshape_delete_nowait);

/*
 * The map's lock is not taken, so CPUs that count different keys do not meet.  A drain waits
 * for this read section, and whoever takes out one record waits for the record's lock.
 * Return: As kshape_count() does, -ENOENT, or -ECANCELED to try again.
 */
static int add_to_record(struct kshape_map *map, struct kshape_value key,
			 const struct kshape_shape *names, const s64 *amounts)
{
	struct kshape_holding holding = { .map = map };
	struct kshape_trail trail;
	int err;

	rcu_read_lock();
	holding.table = kshape_map_table(map);
	holding.entry = kshape_table_find(holding.table, kshape_probe(&holding.table->hasher, key),
					  &trail);
	if (!holding.entry || kshape_has_expired(holding.table, holding.entry)) {
		rcu_read_unlock();
		return -ENOENT;
	}
	holding.word = READ_ONCE(holding.entry->value);
	if (kshape_is_cell(holding.word) && kshape_is_object((void *)holding.word))
		err = kshape_object_add_all(&holding, names, amounts);
	else
		err = holding.word == KSHAPE_HOLE ? -ECANCELED : -EBADE;
	rcu_read_unlock();
	return err;
}

static int insert_record(struct kshape_map *map, struct kshape_value key,
			 struct kshape_shape *shape, const s64 *amounts)
{
	static const struct kshape_condition absent;
	struct kshape_map_write write = { KSHAPE_MAP_STORE, KSHAPE_NO_WAIT, key, 0, &absent };
	struct kshape_container *record;
	u64 words[KSHAPE_COUNTERS_MAX];
	unsigned int i;
	int err;

	for (i = 0; i < shape->count; i++) {
		words[i] = kshape_pack_immediate(kshape_int(amounts[i]));
		if (words[i] == KSHAPE_HOLE)
			return -ERANGE;
	}
	err = kshape_nowait_begin(map->store);
	if (err)
		return err;
	record = kshape_object_from_words(shape, words, KSHAPE_NO_WAIT);
	write.word = (unsigned long)record;
	err = PTR_ERR_OR_ZERO(record) ?: kshape_map_write(map, &write);
	kshape_nowait_end(map->store);
	return err;
}

/**
 * kshape_count() - add to the counters of a key, making its record if there is none
 * @map: a Map
 * @key: any value but a container, such as kshape_string() of a structure with no padding.
 *	 It is copied only for a new record
 * @counters: their names, from the same store
 * @amounts: what to add to each
 *
 * The record is an object.  All its counters change or none, in one step as far as a drain or
 * a save can tell.  A hit allocates nothing.
 *
 * Context: Softirq or process context, with interrupts on.
 * Return: 0, -EBADE if the key has anything but an object with a shape and an integer for each
 * name, -EPERM if one is read-only, -ERANGE if one would leave -2^61 to 2^61-1, -EXDEV, or
 * an error as from kshape_set_nowait().
 */
int kshape_count(struct kshape_container *map, struct kshape_value key,
		 const struct kshape_counters *counters, const s64 *amounts)
{
	struct kshape_shape *shape = counters->shape;
	int err = map && kshape_type(map) == KSHAPE_MAP ? check(map, key, false) : -EOPNOTSUPP;

	if (!err && kshape_as_map(map)->store != shape->store)
		err = -EXDEV;
	if (err)
		return tally(shape->store, err);
	/* Each retry means that another writer has changed the key. */
	do {
		err = add_to_record(kshape_as_map(map), key, shape, amounts);
		if (err == -ENOENT)
			err = insert_record(kshape_as_map(map), key, shape, amounts);
	} while (err == -ECANCELED);
	return tally(shape->store, err);
}
EXPORT_SYMBOL_GPL(kshape_count);

/**
 * kshape_counters_create() - name the counters of a record, for kshape_count()
 * @store: the store whose Maps will have such records
 * @names: the names, all different
 * @count: how many there are, from 1 to %KSHAPE_COUNTERS_MAX
 *
 * Context: Process context.  May sleep.
 * Return: The counters, for kshape_counters_destroy(), or an error pointer: -EINVAL, -ENOSPC if
 * the store has no room for their shape, -EDQUOT or -ENOMEM.
 */
struct kshape_counters *kshape_counters_create(struct kshape_store *store,
					       const char *const *names, unsigned int count)
{
	struct kshape_counters *counters;
	unsigned int i;

	if (!count || count > KSHAPE_COUNTERS_MAX)
		return ERR_PTR(-EINVAL);
	counters = kmalloc(sizeof(*counters), KSHAPE_GFP);
	if (!counters)
		return ERR_PTR(-ENOMEM);
	counters->shape = kshape_shape_hold(store->empty_shape);
	for (i = 0; i < count; i++) {
		struct kshape_shape *parent = counters->shape, *child = ERR_PTR(-EINVAL);

		if (kshape_shape_find(parent, i, kshape_text(names[i])) < 0)
			child = kshape_shape_add(parent, kshape_text(names[i]));
		if (IS_ERR(child)) {
			kshape_counters_destroy(counters);
			return ERR_CAST(child);
		}
		counters->shape = child;
		kshape_shape_put(parent);
	}
	return counters;
}
EXPORT_SYMBOL_GPL(kshape_counters_create);

/**
 * kshape_counters_destroy() - free the names of counters
 * @counters: the counters, which no call is still using; or %NULL
 *
 * Context: Process context.  May sleep.
 */
void kshape_counters_destroy(struct kshape_counters *counters)
{
	if (!counters)
		return;
	kshape_shape_put(counters->shape);
	kfree(counters);
}
EXPORT_SYMBOL_GPL(kshape_counters_destroy);
