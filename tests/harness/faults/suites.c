// SPDX-License-Identifier: GPL-2.0 OR MIT
/* KUnit suites with every kind of result, to show that each is counted. */
#include <kunit/test.h>
#include <linux/module.h>

static void passes(struct kunit *test)
{
	KUNIT_SUCCEED(test);
}

static void fails(struct kunit *test)
{
	KUNIT_FAIL(test, "on purpose");
}

static void skips(struct kunit *test)
{
	kunit_skip(test, "on purpose");
}

static struct kunit_case mixed_cases[] = {
	KUNIT_CASE(passes),
	KUNIT_CASE(fails),
	KUNIT_CASE(skips),
	{}
};

static struct kunit_suite mixed_suite = {
	.name = "mixed",
	.test_cases = mixed_cases,
};

static int refuse_to_start(struct kunit_suite *suite)
{
	return -EINVAL;
}

static struct kunit_case unstarted_cases[] = {
	KUNIT_CASE(passes),
	{}
};

static struct kunit_suite unstarted_suite = {
	.name = "unstarted",
	.suite_init = refuse_to_start,
	.test_cases = unstarted_cases,
};

kunit_test_suites(&mixed_suite, &unstarted_suite);

MODULE_DESCRIPTION("Deliberate KUnit results, for testing the test harness");
MODULE_LICENSE("Dual MIT/GPL");
