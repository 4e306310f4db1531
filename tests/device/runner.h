/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Tests and their checks.  Each test has a process of its own, which the first
 * failed check ends, so a test need not close or free what it makes.
 */
#ifndef TESTS_DEVICE_RUNNER_H
#define TESTS_DEVICE_RUNNER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* What tests may leave behind; the runner removes both. */
#define STORE_NAME	"device-test"
#define CGROUP		"/sys/fs/cgroup/" STORE_NAME

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define ARRAY_END(array)	((array) + ARRAY_SIZE(array))

struct test {
	const char *file;
	const char *name;
	void (*run)(void);
	struct test *next;
};

void add_test(struct test *test);

/* A test that exists only if @condition holds, so that elsewhere it does not count as passed. */
#define TEST_IF(name, condition)						\
	static void name(void);							\
	__attribute__((constructor)) static void add_##name(void)		\
	{									\
		static struct test test = { __FILE__, #name, name, NULL };	\
										\
		if (condition)							\
			add_test(&test);					\
	}									\
	static void name(void)

#define TEST(name) TEST_IF(name, true)

struct site {
	const char *file;
	int line;
};

#define HERE ((struct site){ __FILE__, __LINE__ })

__attribute__((noreturn, format(printf, 2, 3)))
void fail(struct site site, const char *format, ...);
void check_range(struct site site, const char *what, int64_t actual, int64_t low, int64_t high);
void check_equal(struct site site, const char *what, int64_t actual, int64_t expected);
void check_text(struct site site, const char *actual, const char *expected);

#define CHECK(truth)			((truth) ? (void)0 : fail(HERE, "not true: %s", #truth))
#define CHECK_EQ(actual, expected)	check_equal(HERE, #actual, actual, expected)
#define CHECK_OK(call)			check_equal(HERE, #call, call, 0)
#define CHECK_RANGE(actual, low, high)	check_range(HERE, #actual, actual, low, high)
#define CHECK_TEXT(actual, expected)	check_text(HERE, actual, expected)

/* For what the kernel does in its own time.  The runner ends a test that waits for ever. */
#define WAIT_UNTIL(truth)		do { usleep(2000); } while (!(truth))

/* Say which case of a table or loop this thread is at, should a check fail. */
__attribute__((format(printf, 1, 2)))
void note(const char *format, ...);

/* The new process dies with its parent. */
pid_t spawn(void);
bool succeeds(pid_t child);

bool kernel_is(const char *name);
/* @full on the stock kernel, and less on the others. */
uint32_t scaled(uint32_t full);
/* For what allocates much: on the debug kernel, that costs a hundred times more. */
uint32_t unless_debug(uint32_t usual, uint32_t on_debug);

#endif
