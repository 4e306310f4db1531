/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What kshape's subjects share. */
#ifndef BENCH_OURS_H
#define BENCH_OURS_H

#include <kshape/kshape.h>

#include "subject.h"

/* The start of each table. */
struct ours {
	struct kshape_container *container;
};

/* The containers that exist at one time share a store.  Callers hold bench_mutex. */
extern struct kshape_store *our_store;

int ours_init_map(void *table);
int ours_init_array(void *table);
void ours_settle(void *table);
void ours_destroy(void *table);

#define CONTAINER .size = sizeof(struct ours), .settle = ours_settle, .destroy = ours_destroy

static inline struct kshape_container *held(void *table)
{
	return ((struct ours *)table)->container;
}

static __always_inline void count_found(struct bench_tally *tally, struct kshape_value value)
{
	if (!kshape_is_absent(value))
		bench_count(tally, value.integer);
}

#endif
