// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Records of counters, by key, for packet paths. */
#include <linux/slab.h>

#include "api/nowait.h"
#include "object/lock.h"
#include "table/write.h"

struct kshape_counters {
	struct kshape_shape *shape;
};

/* Return: The offset in @shape of the property that @names has at @index, or an error. */
static __always_inline int counter_offset(const struct kshape_shape *shape,
					  const struct kshape_shape *names, u32 index)
{
	int offset;

	if (likely(shape == names))
		return index;
	offset = shape ? kshape_shape_find(shape, shape->count,
					   kshape_owner(names, index)->edge.name) : -1;
	if (offset < 0)
		return -EBADE;
	return kshape_owner(shape, offset)->edge.attributes & KSHAPE_NONWRITABLE ? -EPERM : offset;
}

/* Under the record's lock, add to all of the counters or to none. */
static __always_inline int add_all(const struct kshape_shape *shape, u64 *slots,
				   const struct kshape_shape *names, const s64 *amounts)
{
	u32 count = names->count, i;

	for (i = 0; i < count; i++) {
		int offset = counter_offset(shape, names, i);

		if (offset < 0)
			return offset;
		if (unlikely(kshape_word_plus(slots[offset], amounts[i]) == KSHAPE_HOLE))
			return kshape_is_integer(kshape_unpack(slots[offset])) ? -ERANGE : -EBADE;
	}
	for (i = 0; i < count; i++) {
		int offset = counter_offset(shape, names, i);
		u64 sum = slots[offset] + ((u64)amounts[i] << 2);

		kshape_widen(shape, offset, sum);
		kshape_word_replace(&slots[offset], sum);
	}
	kshape_note_change(names->store);
	return 0;
}

/* For a record that a process has made, or changed. */
static noinline int add_to_other(struct kshape_object *record, const struct kshape_shape *names,
				 const s64 *amounts)
{
	struct kshape_view view = kshape_object_view(record);

	return add_all(view.shape, view.slots, names, amounts);
}

static __always_inline int add_to_entry(struct kshape_map *map, const struct kshape_table *table,
					const struct kshape_table_entry *entry,
					const struct kshape_shape *names, const s64 *amounts)
{
	u64 word = READ_ONCE(entry->value);
	struct kshape_object *record = (struct kshape_object *)word;
	int err;

	if (unlikely(!kshape_is_cell(word) || !kshape_is_object(&record->container)))
		return word == KSHAPE_HOLE ? -ECANCELED : -EBADE;
	spin_lock_bh(kshape_object_lock(record));
	if (unlikely(READ_ONCE(entry->value) != word || rcu_access_pointer(map->table) != table))
		err = -ECANCELED;
	else if (likely(record->layout == &names->layout))
		err = add_all(names, record->slots, names, amounts);
	else
		err = add_to_other(record, names, amounts);
	spin_unlock_bh(kshape_object_lock(record));
	return err;
}

/*
 * The map's lock is not taken, so CPUs that count different keys do not meet.  A drain waits
 * for this read section, and whoever takes out one record waits for the record's lock.
 * Return: As kshape_count() does, -ENOENT, or -ECANCELED to try again.
 */
static __always_inline int add_to_record(struct kshape_map *map, struct kshape_value key,
					 const struct kshape_shape *names, const s64 *amounts)
{
	const struct kshape_table_entry *entry;
	const struct kshape_table *table;
	struct kshape_trail trail;
	int err = -ENOENT;

	rcu_read_lock();
	table = kshape_map_table(map);
	entry = kshape_table_find(table, kshape_probe_inline(&table->hasher, key), &trail);
	if (likely(entry && !kshape_has_expired(table, entry)))
		err = add_to_entry(map, table, entry, names, amounts);
	rcu_read_unlock();
	return err;
}

static noinline int insert_record(struct kshape_map *map, struct kshape_value key,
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
	int err = -EOPNOTSUPP;

	if (map && kshape_cell_type(&map->cell) == KSHAPE_MAP)
		err = kshape_check_nowait(map, key, false);
	if (!err && kshape_as_map(map)->store != shape->store)
		err = -EXDEV;
	if (err)
		return kshape_tally_nowait(shape->store, err);
	/* Each retry means that another writer has changed the key. */
	do {
		err = add_to_record(kshape_as_map(map), key, shape, amounts);
		if (err == -ENOENT)
			err = insert_record(kshape_as_map(map), key, shape, amounts);
	} while (err == -ECANCELED);
	return kshape_tally_nowait(shape->store, err);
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
