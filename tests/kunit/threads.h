/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Kernel threads that cannot outlive their test. */
#ifndef KSHAPE_TEST_THREADS_H
#define KSHAPE_TEST_THREADS_H

#include "fixture.h"

struct test_thread;

/* @run must not use KUnit's assertions, which end only the test's own thread. */
struct test_thread *spawn(struct kunit *test, void (*run)(void *item), void *item);
void join(struct kunit *test, struct test_thread *thread);
void take_turns(void);

/* Whether another thread makes @condition true.  The limit only keeps a failure from hanging. */
#define eventually(condition) ({				\
	unsigned int ticks = 60 * HZ;				\
								\
	while (!(condition) && --ticks)				\
		schedule_timeout_uninterruptible(1);		\
	ticks > 0;						\
})

#endif
