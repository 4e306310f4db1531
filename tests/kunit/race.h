/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Readers that run against a test's writes: a thread that looks keys up, a thread
 * that walks with cursors, and a timer that looks keys up in softirq.
 */
#ifndef KSHAPE_TEST_RACE_H
#define KSHAPE_TEST_RACE_H

#include "contents.h"
#include "stamps.h"

/**
 * struct race_rules - what readers may rely on.  Every value is stamped with its key
 * @keys: the keys are numbered from 0 up to this
 * @stay_below: of the keys below this...
 * @stay_every: ...the multiples of this are always there, in ascending order
 * @ascending: whether all keys that one cursor reads must ascend
 */
struct race_rules {
	u32 keys;
	u32 stay_below;
	u32 stay_every;
	bool ascending;
};

struct race;

struct race *race_start(struct kunit *test, struct race_rules rules,
			struct kshape_container *subject);
void race_publish(struct race *race, struct kshape_container *subject);
void race_note_change(struct race *race);
bool race_goes_on(struct race *race, u32 min_rounds);
u32 race_finish(struct race *race);

#endif
