/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A fresh store for each test, which must end with the memory that it began with. */
#ifndef KSHAPE_TEST_FIXTURE_H
#define KSHAPE_TEST_FIXTURE_H

#include <kunit/test.h>
#include <linux/sizes.h>
#include <kshape/inspect.h>

/* A lifetime that no test outlasts. */
#define HOUR_NS (3600 * NSEC_PER_SEC)

#define KSHAPE_SUITE(suite_name, suite_cases)		\
	static struct kunit_suite suite = {		\
		.name = "kshape-" suite_name,		\
		.init = fixture_init,			\
		.test_cases = suite_cases,		\
	};						\
	kunit_test_suite(suite)

int fixture_init(struct kunit *test);
u32 scaled(u32 size);

static inline struct kshape_store *test_store(struct kunit *test)
{
	return test->priv;
}

/* The test's end gives up all that these return. */
struct kshape_store *new_store(struct kunit *test, const struct kshape_store_options *options);
struct kshape_container *new_in(struct kunit *test, struct kshape_store *store, u32 type);
struct kshape_container *new_container(struct kunit *test, u32 type);
struct kshape_container *new_cache(struct kunit *test, u32 max_entries, u64 ttl_ns);
struct kshape_counters *new_counters(struct kunit *test);	/* packets and bytes */
struct kshape_site *new_site(struct kunit *test, struct kshape_value name);
void *new_zeros(struct kunit *test, size_t count, size_t size);

void put_early(struct kunit *test, struct kshape_container *container);
void at_end(struct kunit *test, kunit_action_t *action, void *item);

/* Wait for the worker that grows tables, which nothing may be stalling. */
void await_upkeep(struct kshape_store *store);
/* Lower the quota to what is in use. */
void leave_no_room(struct kunit *test);

struct kshape_stat settled_stat(struct kshape_store *store);
struct kshape_table_info table_of(struct kunit *test, struct kshape_container *container);
struct kshape_array_info array_of(struct kunit *test, struct kshape_container *container);
struct kshape_object_info object_of(struct kunit *test, struct kshape_container *container);

/* Parameters that run a case on each type of container, or on those that have a table. */
const void *container_types_gen_params(const void *prev, char *desc);
const void *table_types_gen_params(const void *prev, char *desc);

static inline u32 type_param(struct kunit *test)
{
	return *(const u32 *)test->param_value;
}

#endif
