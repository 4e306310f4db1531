// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <pthread.h>
#include <stdatomic.h>

#include "race.h"

#define RACERS_MAX 16

struct track {
	struct kshape_store *store;
	uint32_t rounds;
	atomic_uint unfinished;
	pthread_barrier_t start;
};

struct racer {
	struct track *track;
	racer_fn run;
	uint32_t lane;
	pthread_t thread;
};

static void *run_racer(void *argument)
{
	const struct racer *racer = argument;
	struct track *track = racer->track;

	seed_random(racer->lane);
	pthread_barrier_wait(&track->start);
	for (uint32_t round = 0; track->unfinished; round++) {
		note("racer %u, round %u", racer->lane, round);
		racer->run(track->store, round);
		if (round + 1 == track->rounds)
			track->unfinished--;
	}
	return NULL;
}

void race(struct kshape_store *store, uint32_t rounds, const racer_fn *racers)
{
	struct track track = { .store = store, .rounds = rounds };
	struct racer lanes[RACERS_MAX];
	uint32_t count = 0;

	while (racers[count])
		count++;
	CHECK(count <= RACERS_MAX && rounds);
	track.unfinished = count;
	CHECK_OK(pthread_barrier_init(&track.start, NULL, count));
	for (uint32_t i = 0; i < count; i++) {
		lanes[i] = (struct racer){ .track = &track, .run = racers[i], .lane = i };
		CHECK_OK(pthread_create(&lanes[i].thread, NULL, run_racer, &lanes[i]));
	}
	for (uint32_t i = 0; i < count; i++)
		CHECK_OK(pthread_join(lanes[i].thread, NULL));
}
