// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported atomic operations. */
#include "api/slot.h"
#include "object/object.h"
#include "table/write.h"

static __int128 widened(struct kshape_value integer)
{
	return integer.type == KSHAPE_INT ? (__int128)integer.integer : (__int128)integer.bits;
}

static int sum_of(struct kshape_value a, struct kshape_value b, struct kshape_value *sum)
{
	__int128 exact;

	a = kshape_is_absent(a) ? kshape_int(0) : kshape_unsign_zero(a);
	b = kshape_unsign_zero(b);
	if (!kshape_is_integer(a) || !kshape_is_integer(b))
		return -EBADE;
	exact = widened(a) + widened(b);
	if (exact < S64_MIN || exact > U64_MAX)
		return -ERANGE;
	*sum = exact < 0 ? kshape_int(exact) : kshape_uint(exact);
	return 0;
}

/* One attempt.  An integer needs no hold. */
static int add_once(struct kshape_slot *slot, struct kshape_value amount, struct kshape_value *sum)
{
	int err;

	rcu_read_lock();
	err = kshape_slot_peek(slot);
	rcu_read_unlock();
	err = err ?: sum_of(slot->seen.value, amount, sum);
	if (err || slot->budget != KSHAPE_NO_WAIT)
		return err ?: kshape_slot_write(slot, *sum);
	err = kshape_nowait_begin(slot->store);
	if (err)
		return err;
	err = kshape_slot_write(slot, *sum);
	kshape_nowait_end(slot->store);
	return err;
}

int kshape_slot_add(struct kshape_slot *slot, struct kshape_value amount, struct kshape_value *sum)
{
	bool quick = slot->container && kshape_type(slot->container) == KSHAPE_MAP &&
		     amount.type == KSHAPE_INT;
	bool nowait = slot->budget == KSHAPE_NO_WAIT;
	struct kshape_value result;
	int err;

	/* Each retry means that another writer has got on. */
	do {
		if (quick && kshape_map_try_add(kshape_as_map(slot->container), slot->key,
						amount.integer, nowait, &result))
			err = 0;
		else
			err = add_once(slot, amount, &result);
	} while (nowait ? err == -ECANCELED : kshape_retry(&err));
	if (!err && sum)
		*sum = result;
	return err;
}

/**
 * kshape_add() - add to an integer, counting an absent key as 0
 * @container: a Map, an object or an array
 * @key: as for kshape_set()
 * @amount: an integer
 * @sum: unless %NULL, set to the new value
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EBADE if @amount or the key's value is no integer, -ERANGE if the sum would be
 * below -2^63 or above 2^64-1, -EOPNOTSUPP for a typed array, -EINTR if the task is killed,
 * or an error as from kshape_set().
 */
int kshape_add(struct kshape_container *container, struct kshape_value key,
	       struct kshape_value amount, struct kshape_value *sum)
{
	struct kshape_slot slot = kshape_slot_at(container, key);

	kshape_assert_writer();
	return kshape_slot_add(&slot, amount, sum);
}
EXPORT_SYMBOL_GPL(kshape_add);

/**
 * kshape_add_many() - add to several keys in turn, up to the first that fails
 * @container: as for kshape_add()
 * @entries: the keys and the amounts.  Each amount that is added is replaced by the sum
 * @count: how many there are
 * @done: set to how many were added
 *
 * Context: Process context.  May sleep.
 * Return: 0, or an error from kshape_add().
 */
int kshape_add_many(struct kshape_container *container, struct kshape_entry *entries,
		    unsigned int count, unsigned int *done)
{
	bool is_map = kshape_type(container) == KSHAPE_MAP;
	unsigned int at = 0, run = 0;
	int err = 0;

	while (at < count && !err) {
		struct kshape_entry *next = entries + at;

		if (is_map)
			run = kshape_map_add_run(kshape_as_map(container), next, count - at);
		if (!run)
			err = kshape_add(container, next->key, next->value, &next->value);
		if (!err)
			at += run ?: 1;
		if (!err && at < count)
			err = kshape_yield();
	}
	*done = at;
	return err;
}
EXPORT_SYMBOL_GPL(kshape_add_many);

int kshape_slot_set_if(struct kshape_slot *slot, struct kshape_value expected,
		       struct kshape_value value)
{
	bool equal;
	int err;

	if (kshape_is_absent(expected) && kshape_is_absent(value))
		return -EINVAL;
	do {
		err = kshape_slot_look(slot);
		if (err)
			return err;
		equal = kshape_equal(slot->seen.value, expected);
		err = equal ? kshape_slot_write(slot, value) : -ECANCELED;
		kshape_slot_release(slot);
	} while (equal && kshape_retry(&err));
	return err;
}

/**
 * kshape_set_if() - compare and set
 * @container: a Map, Set, array or object
 * @key: as for kshape_set()
 * @expected: what the key must have, by kshape_equal(); %KSHAPE_ABSENT if it must have nothing
 * @value: its new value; %KSHAPE_ABSENT deletes it
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ECANCELED if the key does not have @expected, -EINVAL if both are absent,
 * -EOPNOTSUPP for a typed array, -EINTR if the task is killed, or an error as from kshape_set().
 */
int kshape_set_if(struct kshape_container *container, struct kshape_value key,
		  struct kshape_value expected, struct kshape_value value)
{
	struct kshape_slot slot = kshape_slot_at(container, key);

	kshape_assert_writer();
	return kshape_slot_set_if(&slot, expected, value);
}
EXPORT_SYMBOL_GPL(kshape_set_if);

/**
 * kshape_exchange() - give a key a value, and take the one that it had
 * @container: a Map, Set, array or object
 * @key: as for kshape_set()
 * @value: likewise
 * @old: set to what the key had, or %KSHAPE_ABSENT, for kshape_value_put()
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EOPNOTSUPP for a typed array, -EINTR if the task is killed, or an error as
 * from kshape_set().
 */
int kshape_exchange(struct kshape_container *container, struct kshape_value key,
		    struct kshape_value value, struct kshape_value *old)
{
	struct kshape_slot slot = kshape_slot_at(container, key);
	int err;

	kshape_assert_writer();
	if (kshape_is_absent(value))
		return -EINVAL;
	do {
		err = kshape_slot_look(&slot);
		if (err)
			return err;
		err = kshape_slot_write(&slot, value);
		if (err)
			kshape_slot_release(&slot);
	} while (kshape_retry(&err));
	if (!err)
		*old = slot.seen.value;
	return err;
}
EXPORT_SYMBOL_GPL(kshape_exchange);

static noinline int take_oldest_in_full(struct kshape_container *container,
					struct kshape_entry *taken)
{
	struct kshape_slot slot = kshape_slot_at(container, kshape_absent());
	int err;

	do {
		err = kshape_slot_look_oldest(&slot);
		if (err)
			return err;
		err = kshape_slot_take(&slot);
		if (err || !taken)
			kshape_slot_release_oldest(&slot);
	} while (kshape_retry(&err));
	if (!err && taken)
		*taken = (struct kshape_entry){ slot.key, slot.seen.value };
	return err;
}

/**
 * kshape_take_oldest() - remove a container's first entry, in constant time
 * @container: a Map, Set, array or object.  An array shifts
 * @taken: unless %NULL, set to the entry.  Give its key and its value to kshape_value_put()
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ENODATA if it is empty, -EOPNOTSUPP for a typed array or a weak collection,
 * -EINTR if the task is killed, or an error as from kshape_delete().
 */
int kshape_take_oldest(struct kshape_container *container, struct kshape_entry *taken)
{
	kshape_assert_writer();
	if (!kshape_is_map_or_set(container) || kshape_is_weak(container) ||
	    !kshape_map_try_take_oldest(kshape_as_map(container), taken))
		return take_oldest_in_full(container, taken);
	if (taken)
		kshape_await_last_counts(taken->value);
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_take_oldest);

/**
 * kshape_move_to_end() - make an entry the newest, and renew its lifetime
 * @container: a Map or Set
 * @key: the key
 *
 * A lookup never misses the key meanwhile.  To a cursor it is a delete and an insert.
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ENOENT, -EOPNOTSUPP for another container, or -EDQUOT or -ENOMEM if the
 * table had to grow.
 */
int kshape_move_to_end(struct kshape_container *container, struct kshape_value key)
{
	kshape_assert_writer();
	if (!kshape_is_map_or_set(container) || kshape_is_weak(container))
		return -EOPNOTSUPP;
	return kshape_map_write(kshape_as_map(container),
				&(struct kshape_map_write){ KSHAPE_MAP_MOVE, .key = key });
}
EXPORT_SYMBOL_GPL(kshape_move_to_end);
