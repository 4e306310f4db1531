// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every role at once, for $DURATION seconds from $SEED, under a watch for hangs. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "stress.h"

/* A step may wait for several settles in turn.  The kernel reports one wait of 120 s itself. */
#define HANG_SECONDS	300
/* The taints of a report from KASAN and of a warning. */
#define TAINT_FAULTS	(1 << 5 | 1 << 9)

static const char *const feat_names[FEATS] = {
	[ADDED] = "added to the tally",
	[DELIVERED] = "delivered by drains",
	[DRAINS_KEPT] = "drains kept and given again",
	[SOFTIRQ_WRITES] = "writes from softirq",
	[EVENTS] = "events in histories",
	[OVERLAPS] = "overlapping, from threads",
	[SOFTIRQ_OVERLAPS] = "overlapping, from softirq",
	[DEOPTS] = "functions deoptimised",
	[RESTORES] = "restores over a store in use",
	[SESSIONS_CUT] = "sessions cut short",
};

static struct player {
	pid_t pid;		/* 0 once it has ended */
	unsigned long attempts;
	uint32_t idle_seconds;
	uint32_t longest_idle;
} players[ROLES_MAX];

static struct kshape_store *store;
static unsigned long long peak_bytes;

/* Return: The file's text, until the next call; empty if it has gone. */
static const char *text_of(const char *path)
{
	struct kshape_buffer *text = scratch();
	int fd = open(path, O_RDONLY);

	if (fd >= 0) {
		kshape_buffer_read(text, fd, SIZE_MAX);
		close(fd);
	}
	CHECK_OK(kshape_buffer_append(text, "", 1));
	return text->data;
}

/* Those of the process that hangs, and of all that are inside the module. */
static void print_stacks(pid_t hung)
{
	const char *own = format("/proc/%d/", hung);
	glob_t tasks;

	CHECK_OK(glob("/proc/[0-9]*/task/*", 0, NULL, &tasks));
	for (char **task = tasks.gl_pathv; *task; task++) {
		char *stack = format("%s", text_of(format("%s/stack", *task))), *line;

		if (!strstr(stack, "[kshape") && strncmp(*task, own, strlen(own)) != 0)
			continue;
		printf("# stack of %s %s", *task, text_of(format("%s/comm", *task)));
		while ((line = strsep(&stack, "\n")))
			printf("#   %s\n", line);
	}
}

static void print_counts(void)
{
	printf("# %-28s %10s %9s %s\n", "role", "steps", "cut short", "longest wait, s");
	for (uint32_t i = 0; i < role_count; i++)
		printf("# %-28s %10lu %9lu %u\n", roles[i].name, board->roles[i].steps,
		       board->roles[i].cuts, players[i].longest_idle);
	printf("# %-28s %10lu %9lu\n", "killed clients", board->victims.steps, board->victims.cuts);
	for (enum feat feat = 0; feat < FEATS; feat++)
		printf("# %-28s %10lu\n", feat_names[feat], board->feats[feat]);
	printf("# %-28s %10llu\n", "most bytes in use", peak_bytes);
}

/* Return: Whether it is still running. */
static bool watch_role(uint32_t number)
{
	struct player *player = &players[number];
	unsigned long attempts = board->roles[number].steps + board->roles[number].cuts;
	int status;

	if (player->pid && waitpid(player->pid, &status, WNOHANG)) {
		if (status || !board->stop)
			fail(HERE, "%s ended with wait status %#x", roles[number].name, status);
		player->pid = 0;
	}
	if (!player->pid)
		return false;

	player->idle_seconds = player->attempts == attempts ? player->idle_seconds + 1 : 0;
	player->attempts = attempts;
	if (player->idle_seconds > player->longest_idle)
		player->longest_idle = player->idle_seconds;
	if (player->idle_seconds == HANG_SECONDS) {
		print_stacks(player->pid);
		print_counts();
		fail(HERE, "%s hangs: it has taken no step for %u s", roles[number].name,
		     HANG_SECONDS);
	}
	return true;
}

/* Return: Whether any role is still running. */
static bool watch_a_second(void)
{
	bool running = false;

	sleep(1);
	peak_bytes = MAX(peak_bytes, stat_of(store).bytes);
	if (strtoul(text_of("/proc/sys/kernel/tainted"), NULL, 10) & TAINT_FAULTS)
		fail(HERE, "the kernel has reported a fault");
	for (uint32_t i = 0; i < role_count; i++)
		running |= watch_role(i);
	return running;
}

/* Return: The name of something that has yet to happen, or NULL. */
static const char *outstanding(void)
{
	for (uint32_t i = 0; i < role_count; i++)
		if (!board->roles[i].steps)
			return roles[i].name;
	for (enum feat feat = 0; feat < FEATS; feat++)
		if (!board->feats[feat])
			return feat_names[feat];
	return board->victims.steps ? NULL : "killed clients";
}

static void check_all_is_freed(void)
{
	struct kshape_stat stat;

	CHECK_OK(kshape_set_at(store, KSHAPE_AT(NULL), kshape_null()));
	stat = settled(store);
	CHECK_EQ(stat.maps + stat.sets + stat.arrays + stat.objects, 0);
	CHECK_EQ(stat.shapes, 1);
}

TEST(all_roles_at_once)
{
	uint32_t seconds = setting("DURATION", 10), seed = setting("SEED", 1);
	struct kshape_stat stat;

	printf("# seed %u, %u s\n", seed, seconds);
	alarm(0);
	seed_random(seed);
	open_board();
	load_module(TORTURE_DEVICE);
	store = create_world();
	for (uint32_t i = 0; i < role_count; i++)
		players[i].pid = start_role(i);

	/* A slow machine is given longer to do the least that counts. */
	for (uint32_t second = 0; second < seconds || outstanding(); second++) {
		if (second > seconds + 2 * HANG_SECONDS)
			fail(HERE, "there is no progress in: %s", outstanding());
		watch_a_second();
	}
	board->stop = true;
	while (watch_a_second())
		;

	alarm(2 * HANG_SECONDS);
	check_tally(store);
	print_counts();
	stat = stat_of(store);
	printf("# %llu evictions, %llu expirations, %llu writes refused\n", stat.evictions,
	       stat.expirations, stat.refused);
	CHECK(stat.evictions && stat.expirations);
	check_all_is_freed();
	CHECK_OK(kshape_destroy(DOOMED_NAME));
	CHECK_OK(unload_module("kshape_torture"));
}
