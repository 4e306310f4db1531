/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libkshape: atomic operations, caches and waiting, for data that others are changing.
 *
 * A call that takes a place and a key acts on that key of the container at the place.  If
 * the key is kshape_absent(), it acts on the place itself.  So each works both ways:
 *
 *	kshape_move_to_end(store, KSHAPE_HANDLE(handle), kshape_string("ada"));
 *	kshape_move_to_end(store, KSHAPE_AT(&path), kshape_absent());
 */
#ifndef LIBKSHAPE_LIVE_H
#define LIBKSHAPE_LIVE_H

#include "libkshape-object.h"

/**
 * kshape_add() - add to an integer, which starts at 0 if it is absent
 * @store: the store
 * @place: a Map, an object or an array
 * @key: the key, name or index
 * @amount: an integer of either sign
 * @sum: set to the new value, unless NULL
 *
 * Return: -EBADE if the value or @amount is no integer; -ERANGE if the sum is not
 * from -2^63 to 2^64-1.
 */
int kshape_add(struct kshape_store *store, struct kshape_place *place, struct kshape_datum key,
	       struct kshape_datum amount, struct kshape_datum *sum);

/**
 * kshape_add_many() - add each pair's value to its key, up to the first that fails
 * @store: the store
 * @many: the request; @many->done counts those added, whose values are now the sums
 *
 * Each add is atomic, but others may come between them.
 *
 * Return: As from kshape_add().
 */
int kshape_add_many(struct kshape_store *store, struct kshape_many *many);

/**
 * kshape_set_if() - compare and set
 * @store: the store
 * @place: a Map, an object or an array
 * @key: the key, name or index
 * @expected: a scalar, compared as keys are; a kshape_container(), which equals only
 *	      itself; or kshape_absent()
 * @value: as for kshape_set(), or kshape_absent() to delete the key
 *
 * Return: -ECANCELED if the key does not have the value @expected.
 */
int kshape_set_if(struct kshape_store *store, struct kshape_place *place, struct kshape_datum key,
		  struct kshape_datum expected, struct kshape_datum value);

/**
 * kshape_set_if_absent() - add a key, unless it is there
 * @store: the store
 * @place: a Map, an object or an array
 * @key: the key, name or index
 * @value: as for kshape_set()
 *
 * Return: -ECANCELED if it is there.
 */
static inline int kshape_set_if_absent(struct kshape_store *store, struct kshape_place *place,
				       struct kshape_datum key, struct kshape_datum value)
{
	return kshape_set_if(store, place, key, kshape_absent(), value);
}

/**
 * kshape_exchange() - set a value, and get the one that it replaces
 * @store: the store
 * @place: a Map, an object or an array
 * @key: the key, name or index
 * @value: as for kshape_set()
 * @old: set to the old value, or %KSHAPE_ABSENT; a container has a new handle in its @bits
 * @buffer: room for a long string, or NULL
 * @size: bytes at @buffer
 *
 * Return: -ENOBUFS, with nothing changed, if @buffer lacks the @old->len bytes needed.
 */
int kshape_exchange(struct kshape_store *store, struct kshape_place *place, struct kshape_datum key,
		    struct kshape_datum value, struct kshape_datum *old, void *buffer, size_t size);

/**
 * kshape_take_oldest() - remove the first entry of a container, and get it
 * @store: the store
 * @place: a Map, a Set, an array or an object
 * @entry: set to its key and value; a container has a new handle in its @bits
 * @buffer: room for both, if they are long strings; or NULL
 * @size: bytes at @buffer
 *
 * Return: -ENODATA if it is empty; -ENOBUFS, with nothing taken, if @buffer lacks the
 * @entry->value.len bytes needed.
 */
int kshape_take_oldest(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_pair *entry, void *buffer, size_t size);

/**
 * kshape_move_to_end() - make an entry the newest, and start its lifetime again
 * @store: the store
 * @place: a Map or a Set
 * @key: the key
 */
int kshape_move_to_end(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_datum key);

/**
 * kshape_drain() - take all that a container holds, losing no concurrent write
 * @store: the store
 * @place: a Map, a Set, an array or an object
 * @handle: set to a new container with the contents; an object's come as a Map
 * @kept: unless NULL, set to whether they are those of an earlier drain, in which case
 *	  the container was left alone
 *
 * The store keeps the contents until kshape_delivered().  If the handle ends in any other
 * way, as when the process dies, the next drain of the container gives them again.
 *
 * Return: -EBUSY if %KSHAPE_DRAINS_MAX drains of the container are under way.
 */
int kshape_drain(struct kshape_store *store, struct kshape_place *place, uint32_t *handle,
		 bool *kept);

/**
 * kshape_delivered() - let the store forget what was drained, and close the handle
 * @store: the store
 * @handle: from kshape_drain()
 */
int kshape_delivered(struct kshape_store *store, uint32_t handle);

/**
 * kshape_cache_new() - make a Map with limits, which only its handle holds
 * @store: the store
 * @max_entries: the size at which a new key evicts the oldest, or 0
 * @ttl_ns: how long an entry lasts once inserted or moved to the end, or 0
 * @handle: set to its handle
 */
int kshape_cache_new(struct kshape_store *store, uint32_t max_entries, uint64_t ttl_ns,
		     uint32_t *handle);

/**
 * kshape_arm() - have kshape_wait() report the changes from now on
 * @store: the store, open for reading or writing
 *
 * Arm, look at the data, then wait: no change is missed.  The state belongs to the open
 * file, so each thread or forked process that waits needs its own kshape_reopen().
 */
int kshape_arm(struct kshape_store *store);

/**
 * kshape_wait() - sleep until the store may have changed since kshape_arm()
 * @store: the store; to wait for other things too, poll kshape_fd() for %POLLIN
 * @timeout_ms: how long at most, or -1 for no limit
 *
 * Return: 0, at once if it was never armed; -ETIMEDOUT; -EINTR after a signal handler;
 * -ESTALE if the store was destroyed.
 */
int kshape_wait(struct kshape_store *store, int timeout_ms);

#endif /* LIBKSHAPE_LIVE_H */
