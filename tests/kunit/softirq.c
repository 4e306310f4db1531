// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/interrupt.h>

#include "softirq.h"

struct softirq_job {
	struct tasklet_struct tasklet;
	bool (*turn)(void *item);
	void *item;
	bool stopped;
	struct completion done;
};

static void take_turn(struct tasklet_struct *tasklet)
{
	struct softirq_job *job = from_tasklet(job, tasklet, tasklet);

	if (!READ_ONCE(job->stopped) && job->turn(job->item))
		tasklet_schedule(tasklet);
	else
		complete_all(&job->done);
}

static void stop(void *item)
{
	struct softirq_job *job = item;

	WRITE_ONCE(job->stopped, true);
	wait_for_completion(&job->done);
	tasklet_kill(&job->tasklet);
}

static void schedule_here(void *tasklet)
{
	tasklet_schedule(tasklet);
}

struct softirq_job *start_softirq(struct kunit *test, bool (*turn)(void *item), void *item)
{
	struct softirq_job *job = new_zeros(test, 1, sizeof(*job));
	static unsigned int jobs;

	job->turn = turn;
	job->item = item;
	init_completion(&job->done);
	tasklet_setup(&job->tasklet, take_turn);
	/* A tasklet stays on its CPU, and each job takes the next one. */
	smp_call_function_single(cpumask_local_spread(jobs++, NUMA_NO_NODE), schedule_here,
				 &job->tasklet, true);
	at_end(test, stop, job);
	return job;
}

void stop_softirq(struct kunit *test, struct softirq_job *job)
{
	kunit_release_action(test, stop, job);
}

void await_softirq(struct kunit *test, struct softirq_job *job)
{
	KUNIT_EXPECT_GT(test, wait_for_completion_timeout(&job->done, 120 * HZ), 0);
	stop_softirq(test, job);
}
