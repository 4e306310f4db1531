/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A valid use of every operation, for tests of what must hold for them all. */
#ifndef TESTS_DEVICE_CATALOGUE_H
#define TESTS_DEVICE_CATALOGUE_H

#include "fixtures.h"

enum effect {
	READS,
	GIVES_FILE,	/* it reads, and its result is a descriptor */
	NEEDS_WRITE,	/* but changes nothing that the root leads to */
	CHANGES,
};

/* The ways to name a container, which take different routes through the module. */
enum route { BY_PATH, BY_HANDLE, BY_PREPARED_PATH, IN_A_BATCH, ROUTES };

struct use {
	uint16_t code;
	enum effect effect;
	const char *container;	/* its path, if the operation has one */
	const char *key;
	const char *value;
	int64_t start, end;
};

/* It ends at a code of UINT16_MAX.  In order, each succeeds on a store that has been stocked. */
extern const struct use catalogue[];

#define for_each_use(each) \
	for (const struct use *(each) = catalogue; (each)->code != UINT16_MAX; (each)++)

void stock(struct kshape_store *store);
/* What this needs beforehand, such as a handle, it gets without writing. */
int try_use(struct kshape_store *store, const struct use *use, enum route route,
	    struct kshape_datum *result);

#endif
