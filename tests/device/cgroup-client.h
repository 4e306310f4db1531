/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An unprivileged client in a cgroup, and what the machine as a whole holds for it. */
#ifndef TESTS_DEVICE_CGROUP_CLIENT_H
#define TESTS_DEVICE_CGROUP_CLIENT_H

#include "fixtures.h"

struct client {
	struct kshape_store *store;	/* its root is a Map */
	uint32_t step;			/* how many came before */
	struct kshape_datum large;	/* a string that takes a 16th of the cgroup */
};

enum ending {
	REFUSED,		/* with ENOMEM */
	REFUSED_OR_KILLED,	/* the VFS allocates a file as it does any, with the OOM killer */
	NEVER_REFUSED,		/* for a step that leaves a large string as garbage */
	NEVER_KILLED,		/* the same, if a call may be refused until that is freed */
};

/* A step returns 0 or an error.  It must touch no new page, for that could get it killed. */
typedef int step_fn(struct client *client);

/* Repeat @step in a store of the client's and in one of root's.  $CGROUP_MB is the limit. */
void check_confined(step_fn *step, enum ending ending);

#endif
