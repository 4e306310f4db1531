// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The guest's side of tests/fuzz/run.  The guest can write no file, and may die at any time, so
 * it prints each input, and runs it only once the host has answered that it is on disk.
 */
#include <glob.h>
#include <stdlib.h>
#include <time.h>

#include "fuzz.h"

#define REPORT_SECONDS 30

static struct input input;

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	if (!value)
		fail(HERE, "$%s is not set", name);
	return value;
}

static bool announce_and_try(void)
{
	print_input("try", &input);
	CHECK_EQ(getchar(), '\n');
	return try_input(&input);
}

static void report(void)
{
	printf("module: %ju executions, %ju calls (%ju%% succeed), %u edges, %u inputs kept\n",
	       (uintmax_t)figures.executions, (uintmax_t)figures.calls,
	       (uintmax_t)(100 * figures.successes / (figures.calls ?: 1)), figures.edges,
	       figures.corpus);
}

TEST(guided)
{
	time_t end = time(NULL) + strtol(setting("DURATION"), NULL, 10), reported = time(NULL);
	glob_t saved = {};

	seed_random(strtoull(setting("SEED"), NULL, 10));
	glob(format("%s/*", setting("CORPUS")), 0, NULL, &saved);
	start_guide();
	for (size_t next = 0; time(NULL) < end; next++) {
		if (next < saved.gl_pathc) {
			read_input(saved.gl_pathv[next], &input);
			if (!announce_and_try())
				printf("drop %s\n", basename(saved.gl_pathv[next]));
		} else {
			next_input(&input);
			if (announce_and_try())
				print_input("keep", &input);
		}
		if (time(NULL) >= reported + REPORT_SECONDS) {
			reported = time(NULL);
			report();
		}
	}
	report();
}

TEST(replay)
{
	read_input(setting("INPUT"), &input);
	start_guide();
	tracing = true;
	try_input(&input);
}
