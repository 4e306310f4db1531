// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A short run of the module's fuzzer. */
#include <stdlib.h>

#include "fuzz.h"

#define SHORT_RUN 40

TEST(a_short_run_of_the_fuzzer_gets_deep)
{
	static struct input input;

	seed_random(strtoull(getenv("SEED") ?: "", NULL, 10));
	start_guide();
	while (figures.executions < SHORT_RUN) {
		next_input(&input);
		try_input(&input);
	}
	printf("# %u edges; %ju of %ju calls succeeded\n", figures.edges,
	       (uintmax_t)figures.successes, (uintmax_t)figures.calls);
	CHECK(figures.edges > 3000);
	CHECK(figures.successes > figures.calls / 3);
}
