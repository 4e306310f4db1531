/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A writer against readers, for as long as it takes them all to do their share. */
#ifndef TESTS_DEVICE_RACE_H
#define TESTS_DEVICE_RACE_H

#include "fixtures.h"

typedef void (*racer_fn)(struct kshape_store *store, uint32_t round);

/*
 * Repeat each function of @racers, which NULL ends, in a thread of its own until all
 * have run @rounds times.
 */
void race(struct kshape_store *store, uint32_t rounds, const racer_fn *racers);

#define RACE(store, rounds, ...) race(store, rounds, (racer_fn[]) { __VA_ARGS__, NULL })

#endif
