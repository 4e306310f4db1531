// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Sharing a long text among the CPUs: a thread for each slice, and their runs taken in order. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/param.h>

#include "json-parse.h"

/* More would only wait for the caller, who copies what they make. */
#define HELPERS_MAX	8

struct helper {
	pthread_t thread;
	bool started;
	unsigned int flags;
	const char *start, *end;
	json_find_t *find;
	struct json_run run;
};

static void *help(void *argument)
{
	struct helper *helper = argument;
	/* On this stack, it shares no cache line with another helper's. */
	struct json_run run = { .wire = helper->run.wire };

	run.wire.size = 0;
	helper->find(&run, helper->start, helper->end, helper->flags);
	helper->run = run;
	return NULL;
}

/* Give @helper the slice at *@next.  If there is no thread for it, it has no run. */
static void start_helper(struct helper *helper, const char **next, const char *end)
{
	sigset_t all, before;

	helper->start = *next;
	*next += MIN(JSON_SLICE_SIZE, end - *next);
	helper->end = *next;
	/* The program's handlers must not run on a thread that it knows nothing of. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	helper->started = !pthread_create(&helper->thread, NULL, help, helper);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Return: Whether it has a run. */
static bool join_helper(struct helper *helper)
{
	if (!helper->started)
		return false;
	helper->started = false;
	pthread_join(helper->thread, NULL);
	return helper->run.start && !helper->run.wire.error;
}

static int count_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : CPU_COUNT(&cpus);
}

/*
 * Pass to @take, in order, whatever runs helpers @find.  The text between them, which
 * may be all of it, is left to the caller.  Return: 0, or what stopped @take.
 */
int kshape_json_share(const char *start, const char *end, unsigned int flags, json_find_t *find,
		      json_take_t *take, void *context)
{
	int count = end - start < 2 * JSON_SLICE_SIZE ? 1 : count_cpus();
	struct helper helpers[HELPERS_MAX];
	int result = 0, cancel_state;

	if (count == 1)
		return 0;
	/* One more than the CPUs keeps them busy while the caller waits for the oldest. */
	count = MIN(count + 1, HELPERS_MAX);
	for (int i = 0; i < count; i++)
		helpers[i] = (struct helper){ .flags = flags, .find = find };

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	for (int i = 0, idle = 0; idle < count; i = (i + 1) % count) {
		if (join_helper(&helpers[i]) && !result)
			result = take(context, &helpers[i].run);
		if (start < end && !result)
			start_helper(&helpers[i], &start, end);
		else
			idle++;
	}
	pthread_setcancelstate(cancel_state, NULL);

	for (int i = 0; i < count; i++)
		kshape_buffer_free(&helpers[i].run.wire);
	return result;
}
