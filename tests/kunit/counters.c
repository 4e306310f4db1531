// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Records of counters, one call at a time. */
#include <kshape/nowait.h>
#include <kshape/object.h>

#include "notation.h"
#include "softirq.h"

#define COUNTER_MAX ((1LL << 61) - 1)

static int count(struct kshape_container *map, struct kshape_value key,
		 const struct kshape_counters *counters, s64 bytes)
{
	const s64 amounts[] = { 1, bytes };

	return ATOMICALLY(kshape_count(map, key, counters, amounts));
}

static void a_record_is_made_once_and_its_key_is_copied(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_counters *counters = new_counters(test);
	char tuple[] = "a-five-tuple";

	KUNIT_EXPECT_EQ(test, count(map, kshape_text(tuple), counters, 60), 0);
	tuple[0] = 'b';
	KUNIT_EXPECT_EQ(test, count(map, kshape_text(tuple), counters, 1500), 0);
	tuple[0] = 'a';
	KUNIT_EXPECT_EQ(test, count(map, kshape_text(tuple), counters, -100), 0);
	EXPECT_TEXT(test, map,
		    "<a-five-tuple {packets 2 bytes -40} b-five-tuple {packets 1 bytes 1500}>");
}

/* Whatever is allocated counts against the quota, even for a moment. */
static void a_hit_needs_no_memory(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_counters *counters = new_counters(test);
	struct kshape_value key = kshape_text("a-five-tuple");

	KUNIT_ASSERT_EQ(test, count(map, key, counters, 0), 0);
	leave_no_room(test);
	for (u32 i = 0; i < 100; i++)
		KUNIT_ASSERT_EQ(test, count(map, key, counters, BIT_ULL(50)), 0);
	KUNIT_EXPECT_EQ(test, count(map, kshape_int(0), counters, 0), -EDQUOT);
	EXPECT_TEXT(test, map, "<a-five-tuple {packets 101 bytes 112589990684262400}>");
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).refused, 1);
}

static void all_counters_change_or_none(struct kunit *test)
{
	static const struct record {
		const char *before, *after;
		int err;
	} records[] = {
		{ "{note a bytes 1 packets 1}", "{note a bytes 3 packets 2}" },
		{ "{packets 1 bytes 2305843009213693949}",
		  "{packets 2 bytes 2305843009213693951}" },
		{ "{packets 1 bytes 2305843009213693950}", .err = -ERANGE },
		{ "{packets 1}", .err = -EBADE },
		{ "{packets 1 bytes 0.5}", .err = -EBADE },
		{ "{packets 1 bytes [1]}", .err = -EBADE },
		{ "<packets 1 bytes 1>", .err = -EBADE },
		{ "[1 1]", .err = -EBADE },
		{ "a-boxed-value", .err = -EBADE },
		{ "7", .err = -EBADE },
	};
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_counters *counters = new_counters(test);
	struct kshape_value key = kshape_int(0);

	for (const struct record *row = records; row < records + ARRAY_SIZE(records); row++) {
		must_set(test, map, key, value_for(test, row->before));
		KUNIT_EXPECT_EQ_MSG(test, count(map, key, counters, 2), row->err, "%s",
				    row->before);
		KUNIT_EXPECT_STREQ(test, text_of(test, lookup(map, key)),
				   row->after ?: row->before);
	}
	KUNIT_EXPECT_EQ(test, count(map, kshape_int(1), counters, COUNTER_MAX + 1), -ERANGE);
	KUNIT_EXPECT_EQ(test, size_of(map), 1);
}

static void read_only_records_and_dictionaries_are_left_alone(struct kunit *test)
{
	struct kshape_container *frozen = container_for(test, "{packets 1 bytes 1}");
	struct kshape_container *partly = container_for(test, "{packets 1 bytes 1}");
	struct kshape_container *dictionary = container_for(test, "{gone 0 packets 1 bytes 1}");
	struct kshape_container *records[] = { frozen, partly, dictionary };
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_counters *counters = new_counters(test);

	KUNIT_ASSERT_EQ(test, kshape_restrict(frozen, KSHAPE_FROZEN), KSHAPE_FROZEN);
	KUNIT_ASSERT_EQ(test, kshape_object_define(partly, kshape_text("bytes"), kshape_absent(),
						   KSHAPE_NONWRITABLE), 0);
	must_delete(test, dictionary, kshape_text("gone"));
	for (u32 i = 0; i < ARRAY_SIZE(records); i++) {
		must_set(test, map, kshape_int(i), kshape_ref(records[i]));
		KUNIT_EXPECT_EQ(test, count(map, kshape_int(i), counters, 1),
				records[i] == dictionary ? -EBADE : -EPERM);
		EXPECT_TEXT(test, records[i], "{packets 1 bytes 1}");
	}
}

static void only_a_map_of_the_same_store_counts(struct kunit *test)
{
	struct kshape_container *foreign = new_in(test, new_store(test, NULL), KSHAPE_MAP);
	struct kshape_counters *counters = new_counters(test);
	struct kshape_value key = kshape_text("a");
	u32 type;

	KUNIT_EXPECT_EQ(test, count(foreign, key, counters, 1), -EXDEV);
	KUNIT_EXPECT_EQ(test, count(NULL, key, counters, 1), -EOPNOTSUPP);
	for (type = KSHAPE_MAP + 1; type <= KSHAPE_WEAKSET; type++)
		KUNIT_EXPECT_EQ(test, count(new_container(test, type), key, counters, 1),
				-EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).refused,
			2 + KSHAPE_WEAKSET - KSHAPE_MAP);
}

static void names_are_few_and_distinct(struct kunit *test)
{
	static const char *const names[KSHAPE_COUNTERS_MAX + 1] = {
		"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "a-long-name", "b",
	};
	const s64 amounts[KSHAPE_COUNTERS_MAX] = { 1, [KSHAPE_COUNTERS_MAX - 1] = 2 };
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_store *store = test_store(test);
	struct kshape_counters *most;

	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_counters_create(store, names, 0)), -EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_counters_create(store, names, ARRAY_SIZE(names))),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_counters_create(store, names + 1,
							     KSHAPE_COUNTERS_MAX)), -EINVAL);
	most = kshape_counters_create(store, names, KSHAPE_COUNTERS_MAX);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, most);
	KUNIT_EXPECT_EQ(test, kshape_count(map, kshape_int(0), most, amounts), 0);
	KUNIT_EXPECT_EQ(test, kshape_count(map, kshape_int(0), most, amounts), 0);
	kshape_counters_destroy(most);
	EXPECT_TEXT(test, map,
		    "<0 {a 2 b 0 c 0 d 0 e 0 f 0 g 0 h 0 i 0 j 0 k 0 l 0 m 0 a-long-name 4}>");
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_record_is_made_once_and_its_key_is_copied),
	KUNIT_CASE(a_hit_needs_no_memory),
	KUNIT_CASE(all_counters_change_or_none),
	KUNIT_CASE(read_only_records_and_dictionaries_are_left_alone),
	KUNIT_CASE(only_a_map_of_the_same_store_counts),
	KUNIT_CASE(names_are_few_and_distinct),
	{}
};

KSHAPE_SUITE("counters", cases);
