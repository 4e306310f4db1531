// SPDX-License-Identifier: GPL-2.0 OR MIT
/* usage: device-tests [TEXT]: run the tests that have TEXT in their FILE.NAME, and print TAP. */
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libkshape.h>

#include "runner.h"

/* Far more than any test needs: it only lets the rest run after one hangs. */
#define HANG_SECONDS	240
#define MAX_ERRNO	133

static struct test *tests, **last_test = &tests;
static __thread char current_case[128];

void add_test(struct test *test)
{
	*last_test = test;
	last_test = &test->next;
}

void note(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(current_case, sizeof(current_case), format, arguments);
	va_end(arguments);
}

void fail(struct site site, const char *format, ...)
{
	va_list arguments;

	flockfile(stdout);
	printf("# %s:%d: ", site.file, site.line);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	printf("%s%s\n", current_case[0] ? "\n# at " : "", current_case);
	_exit(EXIT_FAILURE);
}

static const char *meaning(int64_t number)
{
	return number < 0 && number >= -MAX_ERRNO ? strerror((int)-number) : "no error";
}

void check_equal(struct site site, const char *what, int64_t actual, int64_t expected)
{
	if (actual != expected)
		fail(site, "%s is %jd (%s), not %jd (%s)", what, (intmax_t)actual, meaning(actual),
		     (intmax_t)expected, meaning(expected));
}

void check_range(struct site site, const char *what, int64_t actual, int64_t low, int64_t high)
{
	if (actual < low || actual > high)
		fail(site, "%s is %jd, not from %jd to %jd", what, (intmax_t)actual, (intmax_t)low,
		     (intmax_t)high);
}

void check_text(struct site site, const char *actual, const char *expected)
{
	if (strcmp(actual, expected) != 0)
		fail(site, "got\n%s\n# instead of\n%s", actual, expected);
}

pid_t spawn(void)
{
	pid_t child = fork();

	CHECK(child >= 0);
	if (!child)
		CHECK_OK(prctl(PR_SET_PDEATHSIG, SIGKILL));
	return child;
}

bool succeeds(pid_t child)
{
	int status;

	CHECK_EQ(waitpid(child, &status, 0), child);
	if (WIFSIGNALED(status))
		printf("# ended by a signal: %s\n", strsignal(WTERMSIG(status)));
	return !status;
}

bool kernel_is(const char *name)
{
	return !strcmp(getenv("KSHAPE_KERNEL") ?: "stock", name);
}

uint32_t scaled(uint32_t full)
{
	if (kernel_is("debug"))
		return full / 16;
	return kernel_is("lts") ? full / 2 : full;
}

uint32_t unless_debug(uint32_t usual, uint32_t on_debug)
{
	return kernel_is("debug") ? on_debug : usual;
}

static bool passes(const struct test *test)
{
	pid_t child = spawn();
	bool passed;

	if (!child) {
		alarm(HANG_SECONDS);
		test->run();
		_exit(EXIT_SUCCESS);
	}
	passed = succeeds(child);
	kshape_destroy(STORE_NAME);
	rmdir(CGROUP);
	return passed;
}

static const char *title(const struct test *test)
{
	const char *file = basename(test->file);
	static char text[160];

	snprintf(text, sizeof(text), "%.*s.%s", (int)strcspn(file, "."), file, test->name);
	return text;
}

int main(int argc, char **argv)
{
	const char *filter = argc > 1 ? argv[1] : "";
	unsigned int planned = 0, number = 0, failed = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	for (const struct test *test = tests; test; test = test->next)
		planned += !!strstr(title(test), filter);
	if (argc > 2 || !planned) {
		fprintf(stderr, "usage: %s [part of a test's name]\n", argv[0]);
		return 2;
	}

	printf("1..%u\n", planned);
	for (const struct test *test = tests; test; test = test->next) {
		bool passed;

		if (!strstr(title(test), filter))
			continue;
		passed = passes(test);
		failed += !passed;
		printf("%s %u - %s\n", passed ? "ok" : "not ok", ++number, title(test));
	}
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
