// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Lookups on one CPU or two, by the wall clock.  In both cases a writer on the second CPU keeps
 * the same pace, so that two readers also pay for the time that it takes from one of them.
 */
#include <linux/cpumask.h>
#include <linux/sched.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "subject.h"

#define READERS_MAX	2
/* 4,000 keys a second, each with the three writes of BENCH_DISTURB. */
#define DISTURB_NS	250000

struct reader {
	struct work_struct work;
	struct run *run;
	struct bench_tally tally;
	int err;
};

struct run {
	const struct bench_subject *subject;
	void *table;
	const struct bench_chunk *all;
	atomic_t chunks_taken;
	struct reader readers[READERS_MAX];

	struct delayed_work writer;
	int writer_cpu;
	int writer_err;
	u64 start;
	u64 disturbed;
};

/* Taking a chunk at a time, readers end together. */
static void read_chunks(struct work_struct *work)
{
	struct reader *reader = container_of(work, struct reader, work);
	struct run *run = reader->run;
	size_t count = run->all->end - run->all->keys, first;

	while (!reader->err &&
	       (first = (size_t)atomic_fetch_inc(&run->chunks_taken) * BENCH_CHUNK_KEYS) < count) {
		struct bench_chunk chunk = *run->all;
		struct bench_tally tally = {};

		chunk.end = chunk.keys + min(first + BENCH_CHUNK_KEYS, count);
		chunk.keys += first;
		reader->err = run->subject->verbs[BENCH_GET](run->table, &chunk, &tally);
		reader->tally.count += tally.count;
		reader->tally.sum += tally.sum;
		cond_resched();
	}
}

/* However late it wakes, it does all the writes that are due. */
static void write_what_is_due(struct work_struct *work)
{
	struct run *run = container_of(work, struct run, writer.work);
	bench_verb_fn disturb = run->subject->verbs[BENCH_DISTURB];
	u64 due = (ktime_get_ns() - run->start) / DISTURB_NS;
	struct bench_chunk one = *run->all;

	for (; !run->writer_err && run->disturbed < due; run->disturbed++) {
		one.keys = run->all->keys + run->disturbed % (run->all->end - run->all->keys);
		one.end = one.keys + 1;
		run->writer_err = disturb(run->table, &one, &(struct bench_tally){});
	}
	queue_delayed_work_on(run->writer_cpu, system_highpri_wq, &run->writer, 1);
}

/* A subject that has no BENCH_DISTURB is read with no writer. */
int bench_time_readers(const struct bench_subject *subject, void *table,
		       const struct bench_chunk *all, struct bench_apply *request)
{
	unsigned int readers = request->verb == BENCH_TWO_READERS ? 2 : 1, i;
	struct run run = { subject, table, all };
	int err = 0;

	if (!subject->verbs[BENCH_GET] || all->keys == all->end)
		return -EINVAL;
	if (num_online_cpus() < READERS_MAX)
		return -ENODEV;
	run.writer_cpu = cpumask_nth(1, cpu_online_mask);
	run.start = ktime_get_ns();
	INIT_DELAYED_WORK_ONSTACK(&run.writer, write_what_is_due);
	if (subject->verbs[BENCH_DISTURB])
		queue_delayed_work_on(run.writer_cpu, system_highpri_wq, &run.writer, 0);
	/* Or the reader on this CPU could start first, and keep the other from being queued. */
	preempt_disable();
	for (i = 0; i < readers; i++) {
		run.readers[i].run = &run;
		INIT_WORK_ONSTACK(&run.readers[i].work, read_chunks);
		queue_work_on(cpumask_nth(i, cpu_online_mask), system_long_wq,
			      &run.readers[i].work);
	}
	preempt_enable();
	for (i = 0; i < readers; i++) {
		flush_work(&run.readers[i].work);
		destroy_work_on_stack(&run.readers[i].work);
		request->tally.count += run.readers[i].tally.count;
		request->tally.sum += run.readers[i].tally.sum;
		err = err ?: run.readers[i].err;
	}
	request->nanoseconds = ktime_get_ns() - run.start;
	cancel_delayed_work_sync(&run.writer);
	destroy_delayed_work_on_stack(&run.writer);
	return err ?: run.writer_err;
}
