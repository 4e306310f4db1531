// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The life of a role's process. */
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "stress.h"

/* As one task among forty, a worker of the module would take minutes over its backlog. */
#define USUAL_NICE	15
#define FAVOURED_NICE	5

struct role roles[ROLES_MAX];
uint32_t role_count;
struct board *board;
struct session session;

static jmp_buf session_end;

void open_board(void)
{
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	CHECK(board != MAP_FAILED);
}

/* The root goes with the store, so a call that was under way may find its path gone too. */
static bool has_met_its_fate(int error)
{
	struct kshape_stat stat;

	if (error == -ESTALE || error == -ENOENT || error == -ENOTDIR)
		return kshape_stat(session.store, &stat) == -ESTALE;
	return error == -EDQUOT;
}

int must(struct site site, const char *what, int result, int allowed)
{
	if (result >= 0 || result == allowed)
		return result;
	if (!session.doomed || !has_met_its_fate(result))
		check_equal(site, what, result, 0);
	board->feats[SESSIONS_CUT]++;
	longjmp(session_end, 1);
}

const char *session_store_name(void)
{
	return session.doomed ? DOOMED_NAME : STORE_NAME;
}

static int open_session(const struct role *role)
{
	session.role = role;
	session.doomed = role->flags & ONLY_DOOMED || (!(role->flags & ONLY_LASTING) && ONE_IN(3));
	note("%s, on the %s store", role->name, session.doomed ? "doomed" : "lasting");
	return kshape_open(session_store_name(), KSHAPE_OPEN_WRITE, &session.store);
}

static void take_steps(struct progress *progress)
{
	if (setjmp(session_end)) {
		progress->cuts++;
		return;
	}
	for (session.step = 0; session.step < session.role->steps && !board->stop; session.step++) {
		session.role->step();
		progress->steps++;
	}
}

static void run_session(const struct role *role, struct progress *progress)
{
	int error = open_session(role);

	if (error == -ENOENT && session.doomed) {
		usleep(10000);
		return;
	}
	CHECK_OK(error);
	take_steps(progress);
	kshape_close(session.store);
}

/* Each process has a seed of its own, which follows from its parent's. */
static pid_t spawn_seeded(const char *name)
{
	uint64_t seed = random_bits();
	pid_t child = spawn();

	if (!child) {
		seed_random(seed);
		CHECK_OK(prctl(PR_SET_NAME, name));
		CHECK_OK(setpriority(PRIO_PROCESS, 0, USUAL_NICE));
	}
	return child;
}

pid_t start_role(uint32_t number)
{
	pid_t child = spawn_seeded(roles[number].name);

	if (child)
		return child;
	if (roles[number].flags & FAVOURED)
		CHECK_OK(setpriority(PRIO_PROCESS, 0, FAVOURED_NICE));
	while (!board->stop)
		run_session(&roles[number], &board->roles[number]);
	_exit(0);
}

/* A process that plays one role after another until it is killed. */
pid_t start_victim(void)
{
	pid_t child = spawn_seeded("victim");

	if (child)
		return child;
	session.victim = true;
	for (;;) {
		const struct role *role = &roles[random_below(role_count)];

		if (!(role->flags & SPARED))
			run_session(role, &board->victims);
	}
}

void kill_victim(pid_t victim)
{
	int status;

	CHECK_OK(kill(victim, SIGKILL));
	CHECK_EQ(waitpid(victim, &status, 0), victim);
	CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}
