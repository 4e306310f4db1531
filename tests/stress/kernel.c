// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The roles that the test module plays. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "stress.h"

#define DUEL_ROUNDS 500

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

/* In a busy store the workers lag so far behind that a missing grace period would not show. */
ROLE(outlaster, 1, ONLY_LASTING)
{
	MUST(ask_kernel(&(struct request){ .job = JOB_OUTLAST, .rounds = 2 }));
	usleep(random_below(500000));
}

static void fight(uint32_t)
{
	struct request request = {
		.job = JOB_DUEL,
		.rounds = DUEL_ROUNDS,
		.arena = session.step % QUEUE,
	};

	MUST(ask_kernel(&request));
}

/* With no system calls between their writes, two CPUs meet in the narrowest windows. */
ROLE(duellist, 3 * QUEUE, ONLY_LASTING | SPARED | FAVOURED)
{
	uint32_t type = keyed_type(session.step), handle = new_handle(session.store, type);

	MUST(kshape_set_at(session.store, at_member(DUEL), kshape_container(type, handle)));
	race_on_cpus(2, fight);
	CHECK_EQ(value_of(session.store, handle, subject_in(type)).bits, 2 * DUEL_ROUNDS);
	usleep(random_below(200000));
}

/* It must finish however fast the others make garbage. */
ROLE(settler, 4, 0)
{
	MUST(ask_kernel(&(struct request){ .job = JOB_SETTLE, .rounds = 1 }));
	usleep(random_below(500000));
}
