/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the benchmark program and kshape-bench.ko say to each other. */
#ifndef BENCH_PROTOCOL_H
#define BENCH_PROTOCOL_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define BENCH_DEVICE "kshape-bench"

/* What to do to a table, once for each key. */
enum bench_verb {
	BENCH_ADD,	/* store a new key */
	BENCH_SET,	/* store a key again, one a call */
	BENCH_GET,
	BENCH_GET_BATCH,
	BENCH_DELETE,
	BENCH_CHURN,	/* delete the oldest key, and add this one */
	BENCH_WALK,	/* visit the whole table; the key is unused */
	BENCH_SEARCH,	/* find the index of the key's value */
	BENCH_NOTHING,	/* enter the kernel and come back */
	BENCH_INCREMENT,	/* add to the key's counters, atomically */
	BENCH_INCREMENT_BATCH,
	BENCH_DISTURB,	/* write beside readers, without changing what they find */

	/* These are not loops of a subject, and have clocks of their own. */
	BENCH_ONE_READER,	/* BENCH_GET on one CPU, beside a steady BENCH_DISTURB */
	BENCH_TWO_READERS,	/* the same, with the keys shared between two CPUs */
	BENCH_LONGEST,	/* the longest stretch of a job, instead of the whole */
	BENCH_VERBS
};

/* An answer, which both sides must agree on: how many keys were found, and their values. */
struct bench_tally {
	__u64 count;
	__u64 sum;
};

static inline void bench_count(struct bench_tally *tally, __u64 value)
{
	tally->count++;
	tally->sum += value;
}

/* Every subject stores this for a key.  It is a small integer in all of them. */
static inline __u32 bench_value(__u64 key)
{
	return (key * 3 + 1) & 0x3fffffff;
}

#define BENCH_PROPERTY_COUNT 6

/* The order of a record's properties in one of up to 720 shapes.  Shape 0 has them as they are. */
static inline void bench_key_order(unsigned int shape, __u8 *order)
{
	unsigned int i;

	for (i = 0; i < BENCH_PROPERTY_COUNT; i++)
		order[i] = i;
	for (i = 0; i < BENCH_PROPERTY_COUNT; i++) {
		unsigned int left = BENCH_PROPERTY_COUNT - i, from = i + shape % left;
		__u8 chosen = order[from];

		order[from] = order[i];
		order[i] = chosen;
		shape /= left;
	}
}

/* A key that is a word gives its place in the text above its length. */
#define BENCH_WORD_LENGTH_BITS 8

/* Give the descriptor a number of empty tables. */
struct bench_create {
	char subject[32];
	__u64 tables;
};

/* Apply a verb to every table.  @nanoseconds and @tally are the results. */
struct bench_apply {
	__u64 verb;
	__u64 keys;
	__u64 count;
	__u64 text;
	__u64 text_size;
	__u64 nanoseconds;
	struct bench_tally tally;
};

#define BENCH_IOC_CREATE	_IOW(0xE7, 0xF0, struct bench_create)
#define BENCH_IOC_APPLY		_IOWR(0xE7, 0xF1, struct bench_apply)

#endif
