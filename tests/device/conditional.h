/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef TESTS_DEVICE_CONDITIONAL_H
#define TESTS_DEVICE_CONDITIONAL_H

#include "runner.h"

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

#endif
