/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef TESTS_STRESS_LINEAR_H
#define TESTS_STRESS_LINEAR_H

#include <stdint.h>

#include "event.h"

#define ACTORS 5

/*
 * Whether the events of the ACTORS histories can be put in one order, in which each takes
 * effect between its call and its end, and has the outcome that it would have alone.  The key
 * starts with no value.  If not, @stuck is set to how far a longest order gets in each history.
 */
bool is_linearisable(const struct history *histories, uint32_t *stuck);

#endif
