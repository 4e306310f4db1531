// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Threads that start together, on the CPUs in turn. */
#include <pthread.h>
#include <sched.h>

#include "stress.h"

#define LANES_MAX 8

struct lane {
	uint32_t number;
	uint64_t seed;
	void (*run)(uint32_t lane);
	pthread_barrier_t *start;
	pthread_t thread;
};

static void *run_lane(void *argument)
{
	const struct lane *lane = argument;
	cpu_set_t cpus;

	note("%s, thread %u", session.role->name, lane->number);
	seed_random(lane->seed);
	CPU_ZERO(&cpus);
	CPU_SET(lane->number % sysconf(_SC_NPROCESSORS_ONLN), &cpus);
	CHECK_OK(sched_setaffinity(0, sizeof(cpus), &cpus));
	pthread_barrier_wait(lane->start);
	lane->run(lane->number);
	return NULL;
}

/* Only for the lasting store: a thread cannot end its process's session. */
void race_on_cpus(uint32_t count, void (*run)(uint32_t lane))
{
	struct lane lanes[LANES_MAX];
	pthread_barrier_t start;

	CHECK(count <= LANES_MAX && !session.doomed);
	CHECK_OK(pthread_barrier_init(&start, NULL, count));
	for (uint32_t i = 0; i < count; i++) {
		lanes[i] = (struct lane){ i, random_bits(), run, &start, 0 };
		CHECK_OK(pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]));
	}
	for (uint32_t i = 0; i < count; i++)
		CHECK_OK(pthread_join(lanes[i].thread, NULL));
	CHECK_OK(pthread_barrier_destroy(&start));
}
