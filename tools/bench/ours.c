// SPDX-License-Identifier: GPL-2.0 OR MIT
/* kshape's side from a process: a Map by its handle, through libkshape. */
#include <err.h>
#include <errno.h>
#include <libkshape.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "system.h"
#include "table.h"

/* A command that the device does not know, and refuses at once. */
#define EMPTY_IOCTL _IO(KSHAPE_IOC_MAGIC, 0xff)

/* The Maps that exist at one time share a store. */
static struct kshape_store *store;
static size_t maps;

static struct kshape_pair pairs[BATCH];

static void check(int error, const char *what)
{
	errno = -error;
	if (error)
		err(1, "kshape cannot %s", what);
}

static void *create(size_t)
{
	uint32_t *handle = resize(NULL, 1, sizeof(*handle));

	if (!maps++)
		check(kshape_create(NULL, NULL, &store), "make a store");
	check(kshape_new(store, KSHAPE_MAP, handle), "make a Map");
	return handle;
}

static uint32_t handle_of(void *map)
{
	return *(uint32_t *)map;
}

static void destroy(void *map)
{
	check(kshape_close_handle(store, handle_of(map)), "close a handle");
	free(map);
	if (!--maps)
		kshape_close(store);
}

static void add(void *map, const uint64_t *keys, size_t count, struct bench_tally *)
{
	struct kshape_many many = kshape_pairs(handle_of(map), pairs, count);

	for (size_t i = 0; i < count; i++) {
		pairs[i].key = kshape_uint(keys[i]);
		pairs[i].value = kshape_int(bench_value(keys[i]));
	}
	check(kshape_set_many(store, &many), "write a batch");
}

static void set(void *map, const uint64_t *keys, size_t count, struct bench_tally *)
{
	for (size_t i = 0; i < count; i++)
		check(kshape_set(store, handle_of(map), kshape_uint(keys[i]),
				 kshape_int(second_value(keys[i]))), "set");
}

static void get(void *map, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	struct kshape_datum value;

	for (size_t i = 0; i < count; i++)
		if (!kshape_get(store, handle_of(map), kshape_uint(keys[i]), &value, NULL, 0))
			bench_count(tally, value.bits);
}

static void get_batch(void *map, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	struct kshape_many many = kshape_pairs(handle_of(map), pairs, count);

	for (size_t i = 0; i < count; i++)
		pairs[i].key = kshape_uint(keys[i]);
	check(kshape_get_many(store, &many), "get a batch");
	for (size_t i = 0; i < many.done; i++)
		if (pairs[i].value.type != KSHAPE_ABSENT)
			bench_count(tally, pairs[i].value.bits);
}

static void increment(void *map, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	struct kshape_place place = { .handle = handle_of(map) };
	struct kshape_datum sum;

	for (size_t i = 0; i < count; i++) {
		check(kshape_add(store, &place, kshape_uint(keys[i]), kshape_int(1), &sum), "add");
		bench_count(tally, sum.bits);
	}
}

static void increment_batch(void *map, const uint64_t *keys, size_t count,
			    struct bench_tally *tally)
{
	struct kshape_many many = kshape_pairs(handle_of(map), pairs, count);

	for (size_t i = 0; i < count; i++)
		pairs[i] = (struct kshape_pair){ kshape_uint(keys[i]), kshape_int(1) };
	check(kshape_add_many(store, &many), "add a batch");
	for (size_t i = 0; i < many.done; i++)
		bench_count(tally, pairs[i].value.bits);
}

static void walk(void *map, struct bench_tally *tally)
{
	struct kshape_many many = kshape_pairs(handle_of(map), pairs, BATCH);

	while (!(many.cursor.flags & KSHAPE_CURSOR_DONE)) {
		check(kshape_read(store, &many), "read a batch");
		for (size_t i = 0; i < many.done; i++)
			bench_count(tally, pairs[i].key.bits ^ pairs[i].value.bits);
	}
}

static void nothing(void *, const uint64_t *, size_t count, struct bench_tally *tally)
{
	int fd = kshape_fd(store);

	while (count--)
		tally->count += ioctl(fd, EMPTY_IOCTL) < 0 && errno == ENOTTY;
}

const struct subject device_map = {
	.create = create,
	.destroy = destroy,
	.walk = walk,
	.verbs = {
		[BENCH_ADD] = add,
		[BENCH_SET] = set,
		[BENCH_GET] = get,
		[BENCH_GET_BATCH] = get_batch,
		[BENCH_NOTHING] = nothing,
		[BENCH_INCREMENT] = increment,
		[BENCH_INCREMENT_BATCH] = increment_batch,
	},
};
