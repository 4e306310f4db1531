// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/kthread.h>

#include "threads.h"

struct test_thread {
	void (*run)(void *item);
	void *item;
	struct completion done;
};

static int thread_main(void *item)
{
	struct test_thread *thread = item;

	thread->run(thread->item);
	kthread_complete_and_exit(&thread->done, 0);
}

static void await_thread(void *item)
{
	struct test_thread *thread = item;

	wait_for_completion(&thread->done);
}

struct test_thread *spawn(struct kunit *test, void (*run)(void *item), void *item)
{
	struct test_thread *thread = new_zeros(test, 1, sizeof(*thread));

	thread->run = run;
	thread->item = item;
	init_completion(&thread->done);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, kthread_run(thread_main, thread, "kshape-test"));
	at_end(test, await_thread, thread);
	return thread;
}

void join(struct kunit *test, struct test_thread *thread)
{
	kunit_release_action(test, await_thread, thread);
}

/* Without preemption, threads interleave only where they offer to. */
void take_turns(void)
{
	if (!IS_ENABLED(CONFIG_PREEMPTION))
		schedule();
}
