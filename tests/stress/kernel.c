// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The roles that the test module plays. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "stress.h"

void load_module(const char *name)
{
	int fd = open(format("%s/%s.ko", getenv("KSHAPE_MODULES"), name), O_RDONLY);

	CHECK(fd >= 0);
	CHECK_OK(syscall(SYS_finit_module, fd, "", 0) ? -errno : 0);
	close(fd);
}

int unload_module(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

/* On the store that has the session's name now. */
int ask_kernel(struct request *request)
{
	int fd = open("/dev/" TORTURE_DEVICE, O_RDWR), error;

	CHECK(fd >= 0);
	snprintf(request->store, sizeof(request->store), "%s", session_store_name());
	request->seed = random_bits();
	error = call(fd, TORTURE_IOC_RUN, request);
	close(fd);
	return error;
}

static void send_traffic(void)
{
	struct request request = { .job = JOB_TRAFFIC, .rounds = 100 };

	MUST(ask_kernel(&request));
	board->feats[SOFTIRQ_WRITES] += request.writes;
	if (!session.doomed)
		board->feats[ADDED] += request.added;
}

ROLE(softirq_writer, 4, ONLY_LASTING | SPARED)
{
	send_traffic();
}

ROLE(doomed_softirq_writer, 4, ONLY_DOOMED)
{
	send_traffic();
}

ROLE(borrower, 8, 0)
{
	MUST(ask_kernel(&(struct request){ .job = JOB_BORROW, .rounds = 8 }));
}

/* It must finish however fast the others make garbage. */
ROLE(settler, 4, 0)
{
	MUST(ask_kernel(&(struct request){ .job = JOB_SETTLE, .rounds = 1 }));
	usleep(random_below(500000));
}
