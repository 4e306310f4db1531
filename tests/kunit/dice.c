// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/moduleparam.h>

#include "dice.h"

static unsigned int seeds = IS_ENABLED(CONFIG_KASAN) ? 1 : 10;
module_param(seeds, uint, 0444);
MODULE_PARM_DESC(seeds, "How many seeds each model runs with, counting from 1");

const void *seeds_gen_params(const void *prev, char *desc)
{
	unsigned long seed = (unsigned long)prev + 1;

	snprintf(desc, KUNIT_PARAM_DESC_SIZE, "seed %lu", seed);
	return seed <= seeds ? (const void *)seed : NULL;
}
