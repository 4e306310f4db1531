/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Operations on one key, as processes and the test module record them. */
#ifndef TESTS_STRESS_EVENT_H
#define TESTS_STRESS_EVENT_H

#include "proof.h"

/* The key, in an array and elsewhere. */
#define SUBJECT_INDEX	2
#define SUBJECT_NAME	"subject"

/* Values are positive integers.  These stand for no value, and for any other. */
#define NOTHING		0
#define GARBAGE		(-1)

#define EVENTS_MAX	256

enum event_kind { EVENT_GET, EVENT_SET, EVENT_DELETE, EVENT_ADD, EVENT_SET_IF, EVENT_EXCHANGE };

/**
 * struct event - an operation and its outcome
 * @kind: an &enum event_kind
 * @call: a shared counter, stepped before the operation
 * @done: the same, stepped after it
 * @value: what was stored or added
 * @expected: the condition of a set-if
 * @result: the value got, the sum or the old value; of a delete or set-if, whether it did so
 */
struct event {
	__u32 kind;
	__u32 call;
	__u32 done;
	__s64 value;
	__s64 expected;
	__s64 result;
};

/* What one thread or one timer did, in order. */
struct history {
	__u32 count;
	struct event events[EVENTS_MAX];
};

/* Stored values seldom repeat, so each has one origin.  @base decides their form. */
static inline __s64 event_value(enum event_kind kind, __s64 base, __u64 dice)
{
	return kind == EVENT_ADD ? 1 + (__s64)(dice & 15) : base + 1 + (__s64)(dice & 0xffffff);
}

static inline __s64 number_in(struct kshape_datum value)
{
	if (value.type == KSHAPE_ABSENT)
		return NOTHING;
	return value.type == KSHAPE_INT && (__s64)value.bits > 0 ? (__s64)value.bits : GARBAGE;
}

#endif
