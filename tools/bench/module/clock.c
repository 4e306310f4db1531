// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/cpumask.h>
#include <linux/tick.h>
#include <linux/timekeeping.h>

#include "subject.h"

/*
 * The time that all CPUs have spent not idle.  It counts workers and RCU callbacks
 * wherever they run, and leaves out the wait for a grace period.  User-mode Linux
 * keeps no exact idle time, but its one CPU has no grace period to wait for.
 */
u64 bench_busy_nanoseconds(void)
{
	u64 busy = 0;
	int cpu;

	for_each_online_cpu(cpu) {
		u64 idle = get_cpu_idle_time_us(cpu, NULL);

		busy += ktime_get_ns() - (idle == U64_MAX ? 0 : idle * NSEC_PER_USEC);
	}
	return busy;
}
