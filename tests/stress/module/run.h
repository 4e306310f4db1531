/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One request while it runs.  The module uses only kshape's public API. */
#ifndef TESTS_STRESS_MODULE_RUN_H
#define TESTS_STRESS_MODULE_RUN_H

#include <linux/completion.h>
#include <linux/hrtimer.h>
#include <kshape/nowait.h>
#include <kshape/site.h>

#include "../protocol.h"

/* While the timer runs, all of this is the timer's. */
struct run {
	struct request request;
	struct kshape_store *store;
	struct kshape_counters *counters;
	struct kshape_site *anchor_site;
	struct kshape_site *keyed_site;
	struct hrtimer timer;
	struct completion finished;
	bool unsound;
	struct history history;
};

/* One round of each job.  They need rcu_read_lock(). */
void torture_traffic(struct run *run);
void torture_borrow(struct run *run);
void torture_history(struct run *run);
void torture_read_slot(struct run *run, enum arena_id arena, u32 slot);

/* Whole jobs.  They may sleep. */
int torture_duel(struct run *run);
int torture_outlast(struct run *run);

static inline u64 roll(struct run *run)
{
	return stir(run->request.seed++);
}

static inline u32 roll_below(struct run *run, u32 limit)
{
	return (u32)roll(run) % limit;
}

/* Return: %NULL once the store is destroyed. */
static inline struct kshape_container *member(struct run *run, const char *name)
{
	return kshape_to_container(kshape_get(kshape_to_container(kshape_root(run->store)),
					      kshape_text(name)));
}

static inline struct kshape_value subject_in(struct kshape_container *container)
{
	return kshape_ref(container).type == KSHAPE_ARRAY ? kshape_int(SUBJECT_INDEX) :
							    kshape_text(SUBJECT_NAME);
}

static inline struct kshape_datum to_datum(struct kshape_value value)
{
	return (struct kshape_datum){ .bits = value.bits, .type = value.type, .len = value.len };
}

/* For the scalars of proof.h, which are in the one form that kshape gives each number. */
static inline struct kshape_value to_value(struct kshape_datum datum)
{
	return (struct kshape_value){ .bits = datum.bits, .type = datum.type, .len = datum.len };
}

/* A writer that cannot wait may be refused for want of room. */
static inline bool is_refusal(int err)
{
	return err == -ENOBUFS || err == -ENOMEM || err == -EDQUOT;
}

#define EXPECT(run, truth, ...) ((run)->unsound |= WARN_ONCE(!(truth), "torture: " __VA_ARGS__))

#endif
