// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "../device/fixtures.h"
#include "inject.h"

#define DEBUGFS "/sys/kernel/debug/"

static const char *const settings[][2] = {
	{ DEBUGFS "failslab/ignore-gfp-wait", "N" },
	{ DEBUGFS "fail_page_alloc/ignore-gfp-wait", "N" },
	{ DEBUGFS "fail_page_alloc/ignore-gfp-highmem", "N" },
	{ DEBUGFS "fail_page_alloc/min-order", "0" },
	/* Once fail-nth has run out, these fail every allocation of a task with make-it-fail. */
	{ DEBUGFS "failslab/task-filter", "Y" },
	{ DEBUGFS "failslab/times", "-1" },
	{ DEBUGFS "failslab/probability", "100" },
	{ DEBUGFS "fail_page_alloc/task-filter", "Y" },
	{ DEBUGFS "fail_page_alloc/times", "-1" },
	{ DEBUGFS "fail_page_alloc/probability", "100" },
	{ DEBUGFS "failslab/verbose", "0" },
	{ DEBUGFS "fail_page_alloc/verbose", "0" },
	{ DEBUGFS "fail_usercopy/verbose", "0" },
	/* Otherwise most of the time goes in waiting for grace periods. */
	{ "/sys/kernel/rcu_expedited", "1" },
	{ "/sys/devices/system/cpu/cpu1/online", "0" },
};

static int nth_fd, for_good_fd;

static int open_setting(const char *path)
{
	int fd = open(path, O_RDWR);

	if (fd < 0)
		fail(HERE, "%s: %m; this needs the debug kernel", path);
	return fd;
}

static void put(int fd, const char *text)
{
	CHECK_EQ(write(fd, text, strlen(text)), strlen(text));
}

void prepare_injection(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		int fd = open_setting(settings[i][0]);

		put(fd, settings[i][1]);
		close(fd);
	}
	nth_fd = open_setting("/proc/self/fail-nth");
	for_good_fd = open_setting("/proc/self/make-it-fail");
}

void start_failing(unsigned int nth, bool for_good)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", nth);
	put(for_good_fd, for_good ? "1" : "0");
	put(nth_fd, text);
}

/* These calls copy too.  If one fails, it has used up the fault that nothing else reached. */
bool stop_failing(void)
{
	char left = 0;

	if (pread(nth_fd, &left, 1, 0) == 1 && left != '0')
		CHECK(write(nth_fd, "0", 1) == 1 || errno == EFAULT);
	put(for_good_fd, "0");
	return left == '0';
}
