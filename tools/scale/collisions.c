// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What colliding keys cost beside others.  tools/bench/module/collisions.c makes them. */
#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../bench/module/protocol.h"
#include "scale.h"

#define ROUNDS		5
/* One more with the same hash moves a table to SipHash. */
#define UNGUARDED	6
#define TIMES_MAX	5

/* Nanoseconds for each key. */
struct cost {
	double insert;
	double find;
};

/* Return: @count keys in groups of @alike. */
static uint64_t *make_keys(uint32_t count, uint32_t alike)
{
	uint64_t *keys = resize(NULL, count, sizeof(*keys));

	for (uint64_t i = 0; i < count; i++)
		keys[i] = i / alike << 32 | (alike == 1 ? 0 : 1 + i % alike);
	return keys;
}

static void shuffle(uint64_t *keys, uint32_t count)
{
	for (; count > 1; count--) {
		uint64_t *chosen = &keys[random() % count], last = keys[count - 1];

		keys[count - 1] = *chosen;
		*chosen = last;
	}
}

static struct bench_apply apply(int fd, enum bench_verb verb, uint64_t *keys, uint32_t count)
{
	struct bench_apply request = { .verb = verb, .keys = (uintptr_t)keys, .count = count };

	shuffle(keys, count);
	if (ioctl(fd, BENCH_IOC_APPLY, &request))
		err(1, "cannot run the loop");
	return request;
}

static struct cost best_cost(uint32_t count, uint32_t alike)
{
	struct bench_create create = { "kshape-colliding", 1 };
	struct cost best = { INFINITY, INFINITY };
	uint64_t *keys = make_keys(count, alike);

	for (int round = 0; round < ROUNDS; round++) {
		int fd = open("/dev/" BENCH_DEVICE, O_RDWR);
		struct bench_apply inserts, finds;

		if (ioctl(fd, BENCH_IOC_CREATE, &create))
			err(1, "cannot make a table");
		inserts = apply(fd, BENCH_ADD, keys, count);
		finds = apply(fd, BENCH_GET, keys, count);
		close(fd);
		expect(finds.tally.count, count);
		/* The guard shows that the keys did collide, and only as was meant. */
		expect(finds.tally.sum, alike > UNGUARDED ? count : 0);
		best.insert = fmin(best.insert, (double)inserts.nanoseconds / count);
		best.find = fmin(best.find, (double)finds.nanoseconds / count);
	}
	free(keys);
	return best;
}

/* Return: Whether @cost is too much. */
static bool print_row(uint32_t count, uint32_t alike, struct cost cost, struct cost usual)
{
	struct cost times = { cost.insert / usual.insert, cost.find / usual.find };
	bool slow = fmax(times.insert, times.find) > TIMES_MAX;

	printf("%10u %10u %10.1f %6.2f %10.1f %6.2f%s\n", count, alike, cost.insert, times.insert,
	       cost.find, times.find, slow ? "  TOO SLOW" : "");
	return slow;
}

/* Return: The exit status. */
int measure_collisions(uint32_t most)
{
	bool slow = false;

	printf("\n%10s %10s %10s %6s %10s %6s\n", "keys", "colliding", "ns/insert", "times",
	       "ns/find", "times");
	for (uint64_t count = 1000; count <= most; count *= 10) {
		const uint32_t groups[] = { UNGUARDED, 100, count };
		struct cost usual = best_cost(count, 1);

		print_row(count, 1, usual, usual);
		for (size_t i = 0; i < sizeof(groups) / sizeof(*groups); i++)
			slow |= print_row(count, groups[i], best_cost(count, groups[i]), usual);
	}
	return slow;
}
