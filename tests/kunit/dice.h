/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Seeded random choices: a failure names its seed, and happens again with it. */
#ifndef KSHAPE_TEST_DICE_H
#define KSHAPE_TEST_DICE_H

#include <kunit/test.h>
#include <linux/prandom.h>

const void *seeds_gen_params(const void *prev, char *desc);

#define SEEDED_CASE(run) KUNIT_CASE_PARAM_ATTR(run, seeds_gen_params, { .speed = KUNIT_SPEED_SLOW })

static inline void seed_dice(struct kunit *test, struct rnd_state *dice)
{
	prandom_seed_state(dice, (unsigned long)test->param_value);
}

/* Return: A number below @sides. */
static inline u32 roll(struct rnd_state *dice, u32 sides)
{
	return (u64)prandom_u32_state(dice) * sides >> 32;
}

#endif
