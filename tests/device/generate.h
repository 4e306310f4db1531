/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Random documents, each with the dump that must come of it. */
#ifndef TESTS_DEVICE_GENERATE_H
#define TESTS_DEVICE_GENERATE_H

#include "fixtures.h"

struct generated {
	struct kshape_buffer given;	/* with repeated keys, and items in roundabout forms */
	struct kshape_buffer expected;
};

/* An array of about @items values.  Only a @large one has wide containers and long strings. */
struct generated generate_document(uint64_t seed, int items, bool large);

#endif
