/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A cgroup for the calling test alone. */
#ifndef TESTS_DEVICE_CGROUP_H
#define TESTS_DEVICE_CGROUP_H

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "fixtures.h"

/* A cgroup is charged ahead, 64 pages for each CPU, and for a test's own faults. */
#define CHARGE_SLACK ((int64_t)MIB)

static inline void write_to_cgroup(const char *file, const char *text)
{
	int fd = open(format(CGROUP "/%s", file), O_WRONLY);

	CHECK_EQ(write(fd, text, strlen(text)), strlen(text));
	CHECK_OK(close(fd));
}

static inline void enter_cgroup(void)
{
	/* One huge page of the test's own would be more than the slack. */
	CHECK_OK(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	CHECK_OK(mkdir(CGROUP, 0755));
	write_to_cgroup("cgroup.procs", "0");
}

static inline int64_t cgroup_charge(void)
{
	int fd = open(CGROUP "/memory.current", O_RDONLY);
	char text[32] = "";

	CHECK(read_some(fd, text, sizeof(text) - 1) > 0);
	CHECK_OK(close(fd));
	return strtoll(text, NULL, 10);
}

#endif
