/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How a process asks the test module to use a store from inside the kernel. */
#ifndef TESTS_STRESS_PROTOCOL_H
#define TESTS_STRESS_PROTOCOL_H

#include "arenas.h"
#include "event.h"

#define TORTURE_DEVICE		"kshape-torture"

/* The tally has a number for each integer below this, and a record for each letter. */
#define TALLY_KEYS		8
#define BYTES_PER_PACKET	1500

enum job {
	JOB_TRAFFIC,	/* in softirq: read and write the arenas, and add to the tally */
	JOB_HISTORY,	/* in softirq: record operations on the subject */
	JOB_BORROW,	/* keep what was read for a while, in a read section */
	JOB_OUTLAST,	/* the same, having replaced it, in a store of its own */
	JOB_DUEL,	/* add to the subject, and write a few keys of one arena, with no pause */
	JOB_SETTLE,	/* kshape_store_settle() */
	JOBS
};

/**
 * struct request - a job, which is over when the call returns
 * @store: the store's name
 * @job: an &enum job
 * @rounds: how often to do it; in softirq, each is a tick of a timer on the caller's CPU
 * @arena: that of %JOB_DUEL
 * @seed: for its choices
 * @base: for event_value()
 * @history: address of the &struct history that %JOB_HISTORY fills in
 * @writes: set to how many writes succeeded
 * @added: set to the sum of what went into the tally
 *
 * The call fails with EILSEQ, after a warning, if the module read what cannot be.
 */
struct request {
	char store[KSHAPE_NAME_MAX + 1];
	__u32 job;
	__u32 rounds;
	__u64 arena;
	__u64 seed;
	__s64 base;
	__u64 history;
	__u64 writes;
	__u64 added;
};

#define TORTURE_IOC_RUN _IOWR(KSHAPE_IOC_MAGIC, 0xff, struct request)

#endif
