/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef SCALE_H
#define SCALE_H

#include "../bench/jobs.h"
#include "../bench/system.h"

/* Only @run is measured.  The list ends with a row that has no name. */
struct work {
	const char *name;
	uint32_t root_type;
	void (*prepare)(struct job *job);
	void (*run)(struct job *job);
};

extern const struct work works[];

int measure_collisions(uint32_t most);

#endif
