// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A BPF hash map with 8-byte keys and values, sized for exactly the keys that it gets. */
#include <bpf/bpf.h>
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

static uint64_t batch_keys[BATCH], batch_values[BATCH];

static void check(int result, const char *what)
{
	if (result < 0)
		err(1, "BPF cannot %s", what);
}

static void *create(size_t size, uint32_t flags)
{
	struct bpf_map_create_opts options = { .sz = sizeof(options), .map_flags = flags };
	int *fd = resize(NULL, 1, sizeof(*fd));

	*fd = bpf_map_create(BPF_MAP_TYPE_HASH, "bench", sizeof(uint64_t), sizeof(uint64_t), size,
			     &options);
	check(*fd, "make a map");
	return fd;
}

static void *create_preallocated(size_t size)
{
	return create(size, 0);
}

static void *create_on_demand(size_t size)
{
	return create(size, BPF_F_NO_PREALLOC);
}

static int fd_of(void *map)
{
	return *(int *)map;
}

/* A worker frees the map after a grace period; the other side must not run beside that. */
static void destroy(void *map)
{
	close(fd_of(map));
	free(map);
	sleep_milliseconds(30);
}

static void add(void *map, const uint64_t *keys, size_t count, struct bench_tally *)
{
	uint32_t done = count;

	for (size_t i = 0; i < count; i++)
		batch_values[i] = bench_value(keys[i]);
	check(bpf_map_update_batch(fd_of(map), keys, batch_values, &done, NULL), "write a batch");
}

static void set(void *map, const uint64_t *keys, size_t count, struct bench_tally *)
{
	for (size_t i = 0; i < count; i++) {
		uint64_t value = second_value(keys[i]);

		check(bpf_map_update_elem(fd_of(map), &keys[i], &value, BPF_ANY), "set");
	}
}

static void get(void *map, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	uint64_t value;

	for (size_t i = 0; i < count; i++)
		if (!bpf_map_lookup_elem(fd_of(map), &keys[i], &value))
			bench_count(tally, value);
}

static void walk(void *map, struct bench_tally *tally)
{
	uint64_t cursor, *from = NULL;
	int result;

	do {
		uint32_t count = BATCH;

		result = bpf_map_lookup_batch(fd_of(map), from, &cursor, batch_keys, batch_values,
					      &count, NULL);
		if (result != -ENOENT)
			check(result, "read a batch");
		for (size_t i = 0; i < count; i++)
			bench_count(tally, batch_keys[i] ^ batch_values[i]);
		from = &cursor;
	} while (!result);
}

/* The kernel knows no such command, and says so at once. */
static void nothing(void *, const uint64_t *, size_t count, struct bench_tally *tally)
{
	while (count--)
		tally->count += syscall(SYS_bpf, -1, NULL, 0) < 0 && errno == EINVAL;
}

#define BPF_HASH \
	.destroy = destroy, .walk = walk, \
	.verbs = { [BENCH_ADD] = add, [BENCH_SET] = set, [BENCH_GET] = get, \
		   [BENCH_NOTHING] = nothing }

const struct subject bpf_preallocated = { .create = create_preallocated, BPF_HASH };
const struct subject bpf_on_demand = { .create = create_on_demand, BPF_HASH };
