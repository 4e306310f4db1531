// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/module.h>
#include <linux/slab.h>
#include <kshape/nowait.h>
#include <kshape/site.h>

#include "core/store.h"
#include "fixture.h"

/* Emulated and under KASAN, the largest tests would take minutes each. */
static unsigned int divisor = IS_ENABLED(CONFIG_KASAN) ? 10 : 1;
module_param(divisor, uint, 0444);
MODULE_PARM_DESC(divisor, "Divides the sizes of the largest tests: 1 to 10");

u32 scaled(u32 size)
{
	return size / clamp(divisor, 1U, 10U);
}

struct watched_store {
	struct kunit *test;
	struct kshape_store *store;
	struct kshape_stat first;
};

KUNIT_DEFINE_ACTION_WRAPPER(put_container, kshape_put, struct kshape_container *);
KUNIT_DEFINE_ACTION_WRAPPER(destroy_site, kshape_site_destroy, struct kshape_site *);
KUNIT_DEFINE_ACTION_WRAPPER(destroy_counters, kshape_counters_destroy, struct kshape_counters *);
KUNIT_DEFINE_ACTION_WRAPPER(free_zeros, kvfree, const void *);

/* Actions run newest first, also after a failed assertion. */
void at_end(struct kunit *test, kunit_action_t *action, void *item)
{
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, item);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, action, item), 0);
}

void *new_zeros(struct kunit *test, size_t count, size_t size)
{
	void *zeros = kvcalloc(count, size, GFP_KERNEL);

	at_end(test, free_zeros, zeros);
	return zeros;
}

struct kshape_stat settled_stat(struct kshape_store *store)
{
	struct kshape_stat stat;

	kshape_store_settle(store);
	kshape_store_stat(store, &stat);
	return stat;
}

void await_upkeep(struct kshape_store *store)
{
	flush_work(&store->upkeep.work);
}

static void check_and_close(void *item)
{
	struct watched_store *watched = item;
	struct kunit *test = watched->test;
	struct kshape_stat last;

	/* The worker holds the Map that it is tending. */
	await_upkeep(watched->store);
	last = settled_stat(watched->store);
	KUNIT_EXPECT_EQ(test, last.bytes, watched->first.bytes);
	KUNIT_EXPECT_EQ(test, last.maps, watched->first.maps);
	KUNIT_EXPECT_EQ(test, last.sets, watched->first.sets);
	KUNIT_EXPECT_EQ(test, last.arrays, watched->first.arrays);
	KUNIT_EXPECT_EQ(test, last.objects, watched->first.objects);
	KUNIT_EXPECT_EQ(test, last.shapes, watched->first.shapes);
	kshape_store_destroy(watched->store);
	kshape_store_close(watched->store);
}

struct kshape_store *new_store(struct kunit *test, const struct kshape_store_options *options)
{
	struct watched_store *watched = new_zeros(test, 1, sizeof(*watched));

	watched->test = test;
	watched->store = kshape_store_create(options);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, watched->store);
	watched->first = settled_stat(watched->store);
	at_end(test, check_and_close, watched);
	return watched->store;
}

int fixture_init(struct kunit *test)
{
	test->priv = new_store(test, NULL);
	return 0;
}

struct kshape_container *new_in(struct kunit *test, struct kshape_store *store, u32 type)
{
	struct kshape_container *container = kshape_new(store, type);

	at_end(test, put_container, container);
	return container;
}

struct kshape_container *new_container(struct kunit *test, u32 type)
{
	return new_in(test, test_store(test), type);
}

struct kshape_container *new_cache(struct kunit *test, u32 max_entries, u64 ttl_ns)
{
	struct kshape_limits limits = { max_entries, ttl_ns };
	struct kshape_container *cache = kshape_cache_new(test_store(test), &limits);

	at_end(test, put_container, cache);
	return cache;
}

struct kshape_counters *new_counters(struct kunit *test)
{
	static const char *const names[] = { "packets", "bytes" };
	struct kshape_counters *counters =
		kshape_counters_create(test_store(test), names, ARRAY_SIZE(names));

	at_end(test, destroy_counters, counters);
	return counters;
}

void put_early(struct kunit *test, struct kshape_container *container)
{
	kunit_release_action(test, put_container, container);
}

struct kshape_site *new_site(struct kunit *test, struct kshape_value name)
{
	struct kshape_site *site = kshape_site_create(test_store(test), name);

	at_end(test, destroy_site, site);
	return site;
}

void leave_no_room(struct kunit *test)
{
	struct kshape_settings settings = { .which = KSHAPE_SET_MAX_BYTES };

	await_upkeep(test_store(test));
	settings.max_bytes = settled_stat(test_store(test)).bytes;
	KUNIT_ASSERT_EQ(test, kshape_store_configure(test_store(test), &settings), 0);
}

struct kshape_table_info table_of(struct kunit *test, struct kshape_container *container)
{
	struct kshape_table_info info;

	KUNIT_ASSERT_EQ(test, kshape_table_info(container, &info), 0);
	return info;
}

struct kshape_array_info array_of(struct kunit *test, struct kshape_container *container)
{
	struct kshape_array_info info;

	KUNIT_ASSERT_EQ(test, kshape_array_info(container, &info), 0);
	return info;
}

struct kshape_object_info object_of(struct kunit *test, struct kshape_container *container)
{
	struct kshape_object_info info;

	KUNIT_ASSERT_EQ(test, kshape_object_info(container, &info), 0);
	return info;
}

static const void *next_type(const u32 *prev, char *desc, unsigned int count)
{
	static const u32 types[] = { KSHAPE_MAP, KSHAPE_SET, KSHAPE_OBJECT, KSHAPE_ARRAY };
	static const char *const names[] = { "Map", "Set", "object", "array" };
	unsigned int next = prev ? prev - types + 1 : 0;

	if (next == count)
		return NULL;
	strscpy(desc, names[next], KUNIT_PARAM_DESC_SIZE);
	return &types[next];
}

const void *container_types_gen_params(const void *prev, char *desc)
{
	return next_type(prev, desc, 4);
}

const void *table_types_gen_params(const void *prev, char *desc)
{
	return next_type(prev, desc, 3);
}

MODULE_DESCRIPTION("KUnit suites for kshape");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_IMPORT_NS(EXPORTED_FOR_KUNIT_TESTING);
