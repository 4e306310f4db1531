// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "cgroup.h"
#include "cgroup-client.h"

#define CLIENT_UID	1000
/* Enough large strings to fill the cgroup four times. */
#define GARBAGE_STEPS	64

/* Return: The sum of the numbers that follow @label in @text. */
static int64_t total(const char *text, const char *label)
{
	int64_t sum = 0;

	CHECK(strstr(text, label));
	while ((text = strstr(text, label))) {
		text += strlen(label);
		sum += strtoll(text, NULL, 10);
	}
	return sum;
}

static const char *read_figures(const char *path)
{
	static char text[64 * KIB];
	int fd = open(path, O_RDONLY);
	ssize_t size = 0, part;

	while ((part = read_some(fd, text + size, sizeof(text) - 1 - size)) > 0)
		size += part;
	CHECK_OK(part);
	CHECK_OK(close(fd));
	text[size] = '\0';
	return text;
}

/*
 * All that is neither free nor a process's own: slab, vmalloc and per-CPU memory, and also
 * page tables and large kmallocs, for which there is no figure.  Each CPU keeps free pages
 * that MemFree leaves out.
 */
static int64_t read_kernel_bytes(void)
{
	int64_t kept = total(read_figures("/proc/zoneinfo"), " count:") * getpagesize();
	const char *text = read_figures("/proc/meminfo");

	return (total(text, "MemTotal:") - total(text, "MemFree:") - total(text, "\nCached:") -
		total(text, "AnonPages:")) * KIB - kept;
}

/* Pages that move from one file's figures to the other's meanwhile make a reading too high. */
static int64_t kernel_bytes(void)
{
	int64_t least = INT64_MAX;

	for (int i = 0; i < 3; i++) {
		int64_t bytes = read_kernel_bytes();

		least = MIN(least, bytes);
	}
	return least;
}

static bool makes_garbage(enum ending ending)
{
	return ending == NEVER_REFUSED || ending == NEVER_KILLED;
}

static int64_t cgroup_limit(void)
{
	return strtoll(getenv("CGROUP_MB") ?: "4", NULL, 10) * MIB;
}

/* Return: The errno that ended it, or 0. */
static int run_client(struct client *client, step_fn *step, enum ending ending)
{
	uint32_t steps = makes_garbage(ending) ? GARBAGE_STEPS : UINT32_MAX;
	int error = 0;

	CHECK_OK(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	/* In a full cgroup, any page fault would call the OOM killer. */
	CHECK_OK(mlockall(MCL_CURRENT));
	write_to_cgroup("cgroup.procs", "0");
	/* The file system still sees root, which stands in for a grant of the device. */
	CHECK_OK(setresuid(CLIENT_UID, CLIENT_UID, 0));
	setfsuid(0);
	CHECK_OK(prctl(PR_SET_PDEATHSIG, SIGKILL));

	if (!client->store)
		client->store = store_with_quota(KSHAPE_MAP, 0);
	for (; !error && client->step < steps; client->step++) {
		error = step(client);
		if (error == -ENOMEM && ending == NEVER_KILLED)
			error = 0;
	}
	return -error;
}

/* Return: What the kernel held when the client ended, or with WNOHANG the most until then. */
static int64_t watch(pid_t child, int *status, int options)
{
	int64_t peak = 0;
	pid_t ended;

	do {
		int64_t bytes;

		usleep(10000);
		ended = waitpid(child, status, options);
		bytes = kernel_bytes();
		peak = MAX(peak, bytes);
	} while (!ended);
	CHECK_EQ(ended, child);
	return peak;
}

static atomic_int next_fd;
static int end_fd;

static void *close_some(void *unused)
{
	for (int fd; (fd = next_fd++) < end_fd;)
		close(fd);
	return unused;
}

/* The end of a store waits for grace periods, which threads can share. */
static void close_from(int first_fd)
{
	pthread_t threads[64];
	pthread_attr_t small;
	size_t count;

	/* The C library keeps the stacks, and the next client would have to lock them. */
	CHECK_OK(pthread_attr_init(&small));
	CHECK_OK(pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN));

	next_fd = first_fd;
	end_fd = dup(STDIN_FILENO) + 1;
	count = MIN(ARRAY_SIZE(threads), (end_fd - first_fd) / 8U);
	for (size_t i = 0; i < count; i++)
		CHECK_OK(pthread_create(&threads[i], &small, close_some, NULL));
	for (size_t i = 0; i < count; i++)
		CHECK_OK(pthread_join(threads[i], NULL));
	CHECK_OK(close_range(first_fd, ~0U, 0));
}

static void check_client(struct client *client, step_fn *step, enum ending ending)
{
	int64_t limit = cgroup_limit(), before = kernel_bytes(), held;
	int first_fd = dup(STDIN_FILENO), status;
	/* The descriptors are shared, so all that the client holds outlasts it. */
	pid_t child = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);

	CHECK(child >= 0);
	if (!child)
		_exit(run_client(client, step, ending));
	held = watch(child, &status, makes_garbage(ending) ? WNOHANG : 0) - before;
	printf("# in %s store: %jd KiB of %jd%s\n", client->store ? "root's" : "its own",
	       (intmax_t)held / KIB, (intmax_t)limit / KIB, WIFSIGNALED(status) ? ", killed" : "");

	if (WIFSIGNALED(status))
		CHECK(ending == REFUSED_OR_KILLED && WTERMSIG(status) == SIGKILL);
	else
		CHECK_EQ(-WEXITSTATUS(status), makes_garbage(ending) ? 0 : -ENOMEM);
	/* The allocators' own records are charged to nobody, and the figures lag on each CPU. */
	CHECK_RANGE(held, makes_garbage(ending) ? INT64_MIN : limit / 4,
		    limit + limit / 16 + 2 * CHARGE_SLACK);

	close_from(first_fd);
	kshape_close(client->store);
	while (cgroup_charge() > CHARGE_SLACK)
		usleep(10000);
}

void check_confined(step_fn *step, enum ending ending)
{
	struct client client = { .large = random_string(cgroup_limit() / 16 - KIB) };

	CHECK_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ MIB, MIB }));
	CHECK_OK(mkdir(CGROUP, 0755));
	write_to_cgroup("memory.max", format("%jd", (intmax_t)cgroup_limit()));

	check_client(&client, step, ending);
	client.store = store_with_quota(KSHAPE_MAP, 0);
	check_client(&client, step, ending);
}
