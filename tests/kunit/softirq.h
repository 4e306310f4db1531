/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Work in softirq that cannot outlive its test. */
#ifndef KSHAPE_TEST_SOFTIRQ_H
#define KSHAPE_TEST_SOFTIRQ_H

#include <linux/bottom_half.h>

#include "fixture.h"

struct softirq_job;

/* A tasklet calls @turn until it returns false.  It must not use KUnit's assertions. */
struct softirq_job *start_softirq(struct kunit *test, bool (*turn)(void *item), void *item);
void await_softirq(struct kunit *test, struct softirq_job *job);
void stop_softirq(struct kunit *test, struct softirq_job *job);

/* Make one call where a debug kernel reports any attempt to sleep. */
#define ATOMICALLY(call) ({	\
	int result;		\
				\
	local_bh_disable();	\
	result = (call);	\
	local_bh_enable();	\
	result;			\
})

#endif
