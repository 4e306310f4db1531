// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Unloading the module $CYCLES times, with stores full and their workers still busy. */
#include <stdio.h>

#include "stress.h"

#define VICTIMS		3
#define STEPS_MIN	20
#define CYCLE_SECONDS	120

static void use_until_killed(void)
{
	unsigned long enough = board->victims.steps + STEPS_MIN;
	struct kshape_store *store = create_world();
	pid_t victims[VICTIMS];

	for (uint32_t i = 0; i < VICTIMS; i++)
		victims[i] = start_victim();
	MUST(ask_kernel(&(struct request){ .job = JOB_TRAFFIC, .rounds = 20 }));
	while (board->victims.steps < enough)
		usleep(10000);
	for (uint32_t i = 0; i < VICTIMS; i++)
		kill_victim(victims[i]);
	CHECK_OK(unload_module("kshape_torture"));
	CHECK_EQ(unload_module("kshape"), -EWOULDBLOCK);
	kshape_close(store);
}

/* What leaks is for kmemleak to find, once the guest has finished. */
TEST(unloading_under_use)
{
	uint32_t cycles = setting("CYCLES", 2);

	seed_random(setting("SEED", 1));
	open_board();
	for (uint32_t cycle = 0; cycle < cycles; cycle++) {
		note("cycle %u", cycle);
		alarm(CYCLE_SECONDS);
		load_module(TORTURE_DEVICE);
		use_until_killed();
		CHECK_OK(unload_module("kshape"));
		load_module("kshape");
	}
	printf("# %u cycles, %lu steps\n", cycles, board->victims.steps);
}
