/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef SCALE_H
#define SCALE_H

#include <libkshape.h>

#include "../bench/system.h"

struct job {
	struct kshape_store *store;	/* NULL once it is destroyed */
	uint32_t size;
	struct kshape_buffer bytes;	/* a document or an image */
	uint32_t handle;
};

/* Only @run is measured.  The list ends with a row that has no name. */
struct work {
	const char *name;
	uint32_t root_type;
	void (*prepare)(struct job *job);
	void (*run)(struct job *job);
};

extern const struct work works[];

/* These end the program if @error is one, or if the figures differ. */
void must(int error);
void expect(uint64_t actual, uint64_t expected);

struct kshape_stat settled(struct kshape_store *store);
void measure_collisions(uint32_t most);

#endif
