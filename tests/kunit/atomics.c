// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading and writing in one step, in each type of container. */
#include <kshape/array.h>
#include <kshape/atomic.h>
#include <kshape/object.h>

#include "notation.h"
#include "samples.h"
#include "threads.h"

#define RIVALS		3
#define RIVAL_ROUNDS	scaled(1000)

/* Those that have values of their own, unlike a Set. */
static const u32 keyed_types[] = { KSHAPE_MAP, KSHAPE_OBJECT, KSHAPE_ARRAY };

#define for_each_keyed_type(type) \
	for (const u32 *(type) = keyed_types; (type) < keyed_types + ARRAY_SIZE(keyed_types); \
	     (type)++)

static void has_tells_absent_from_any_value(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<a undefined b null c false 0 0>");
	struct kshape_container *array = container_for(test, "[undefined _ 1]");
	struct kshape_container *set = container_for(test, "(a)");
	struct kshape_container *heir = container_for(test, "{}");

	KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(heir, container_for(test, "{a 1}")), 0);
	guard(rcu)();
	KUNIT_EXPECT_TRUE(test, kshape_has(map, kshape_text("a")));
	KUNIT_EXPECT_TRUE(test, kshape_has(map, kshape_text("b")));
	KUNIT_EXPECT_TRUE(test, kshape_has(map, kshape_text("c")));
	KUNIT_EXPECT_TRUE(test, kshape_has(map, kshape_double(BITS_MINUS_ZERO)));
	KUNIT_EXPECT_FALSE(test, kshape_has(map, kshape_text("0")));
	KUNIT_EXPECT_TRUE(test, kshape_has(array, kshape_int(0)));
	KUNIT_EXPECT_FALSE(test, kshape_has(array, kshape_int(1)));
	KUNIT_EXPECT_TRUE(test, kshape_has(set, kshape_text("a")));
	KUNIT_EXPECT_FALSE(test, kshape_has(set, kshape_text("b")));
	KUNIT_EXPECT_TRUE(test, kshape_has(heir, kshape_text("a")));
	KUNIT_EXPECT_FALSE(test, kshape_has(NULL, kshape_text("a")));
}

static void sums_are_exact_or_change_nothing(struct kunit *test)
{
	static const struct sum {
		const char *before, *amount, *after;
		int err;
	} sums[] = {
		{ "_", "-5", "-5" },
		{ "-0", "1", "1" },
		{ "1", "-0", "1" },
		{ "2147483647", "1", "2147483648" },
		{ "9007199254740992", "1", "9007199254740993" },
		{ "2305843009213693951", "1", "2305843009213693952" },
		{ "-2305843009213693952", "-1", "-2305843009213693953" },
		{ "9223372036854775807", "1", "9223372036854775808" },
		{ "9223372036854775808", "-9223372036854775808", "0" },
		{ "-1", "18446744073709551615", "18446744073709551614" },
		{ "18446744073709551615", "1", .err = -ERANGE },
		{ "-9223372036854775808", "-1", .err = -ERANGE },
		{ "0.5", "1", .err = -EBADE },
		{ "'1", "1", .err = -EBADE },
		{ "undefined", "1", .err = -EBADE },
		{ "1", "0.5", .err = -EBADE },
		{ "_", "true", .err = -EBADE },
	};

	for_each_keyed_type(type) {
		for (const struct sum *sum = sums; sum < sums + ARRAY_SIZE(sums); sum++) {
			struct kshape_container *container = new_container(test, *type);
			struct kshape_value key = key_in(container, 0), result = kshape_absent();
			struct kshape_value before = value_for(test, sum->before);
			int err;

			if (!kshape_is_absent(before))
				must_set(test, container, key, before);
			err = kshape_add(container, key, value_for(test, sum->amount), &result);
			KUNIT_EXPECT_EQ_MSG(test, err, sum->err, "%s", sum->before);
			KUNIT_EXPECT_STREQ(test, text_of(test, result), sum->after ?: "_");
			KUNIT_EXPECT_STREQ(test, text_of(test, lookup(container, key)),
					   sum->after ?: sum->before);
		}
	}
}

/* Each sample replaces the one before, so every stored form is compared. */
static void set_if_needs_the_expected_value(struct kunit *test)
{
	for_each_keyed_type(type) {
		struct kshape_container *in = new_container(test, *type);
		struct kshape_value key = key_in(in, 0), had = kshape_absent(), next;

		KUNIT_EXPECT_EQ(test, kshape_set_if(in, key, had, had), -EINVAL);
		for (u32 i = 0; i < sample_count - 1; i++, had = next) {
			next = sample_value(i);
			KUNIT_EXPECT_EQ(test, kshape_set_if(in, key, next, next), -ECANCELED);
			KUNIT_EXPECT_TRUE(test, holds(test, in, key, had));
			KUNIT_EXPECT_EQ(test, kshape_set_if(in, key, had, next), 0);
			KUNIT_EXPECT_EQ(test, kshape_set_if_absent(in, key, key), -ECANCELED);
		}
		KUNIT_EXPECT_EQ(test, kshape_set_if(in, key, had, kshape_absent()), 0);
		KUNIT_EXPECT_TRUE(test, lacks(test, in, key));
	}
}

static void containers_are_compared_by_identity(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<0 [1]>");
	struct kshape_value key = kshape_int(0), twin = value_for(test, "[1]");

	KUNIT_EXPECT_EQ(test, kshape_set_if(map, key, twin, key), -ECANCELED);
	KUNIT_EXPECT_EQ(test, kshape_set_if(map, key, lookup(map, key), key), 0);
	EXPECT_TEXT(test, map, "<0 0>");
}

static void exchange_hands_over_the_old_value(struct kunit *test)
{
	for_each_keyed_type(type) {
		struct kshape_container *in = new_container(test, *type);
		struct kshape_value key = key_in(in, 0), had = kshape_absent(), old;

		KUNIT_EXPECT_EQ(test, kshape_exchange(in, key, kshape_absent(), &old), -EINVAL);
		for (u32 i = 0; i < sample_count; had = sample_value(i++)) {
			KUNIT_ASSERT_EQ(test, kshape_exchange(in, key, sample_value(i), &old), 0);
			KUNIT_EXPECT_TRUE(test, same(test, old, had));
			kshape_value_put(test_store(test), old);
		}
		KUNIT_EXPECT_TRUE(test, holds(test, in, key, had));
	}
}

static void the_oldest_is_taken_first(struct kunit *test)
{
	struct kshape_container *container = new_filled(test, type_param(test), 20);
	struct kshape_entry taken;

	for (u32 i = 0; i < 20; i++) {
		u32 index = type_param(test) == KSHAPE_ARRAY ? 0 : i;

		KUNIT_ASSERT_EQ(test, kshape_take_oldest(container, i % 3 ? &taken : NULL), 0);
		KUNIT_EXPECT_EQ(test, size_of(container), 19 - i);
		if (i % 3 == 0)
			continue;
		KUNIT_EXPECT_TRUE(test, same(test, taken.key, key_in(container, index)));
		KUNIT_EXPECT_TRUE(test, same(test, taken.value, entry_in(container, i).value));
	}
	KUNIT_EXPECT_EQ(test, kshape_take_oldest(container, &taken), -ENODATA);
	KUNIT_EXPECT_EQ(test, kshape_take_oldest(container, NULL), -ENODATA);
}

static void what_is_taken_outlives_its_entry(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<a-boxed-key a-boxed-value>");
	u64 with_entry = settled_stat(test_store(test)).bytes;
	struct kshape_entry taken;

	KUNIT_ASSERT_EQ(test, kshape_take_oldest(map, &taken), 0);
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).bytes, with_entry);
	KUNIT_EXPECT_STREQ(test, text_of(test, taken.key), "a-boxed-key");
	KUNIT_EXPECT_STREQ(test, text_of(test, taken.value), "a-boxed-value");
	kshape_value_put(test_store(test), taken.key);
	kshape_value_put(test_store(test), taken.value);
}

static void only_a_move_changes_the_order(struct kunit *test)
{
	struct kshape_container *map = container_for(test, "<a 1 b 2 c 3>");
	struct kshape_container *set = container_for(test, "(a b c)");
	struct kshape_value a = kshape_text("a"), old;

	KUNIT_EXPECT_EQ(test, kshape_add(map, a, kshape_int(1), NULL), 0);
	KUNIT_EXPECT_EQ(test, kshape_set_if(map, a, kshape_int(2), kshape_int(7)), 0);
	KUNIT_EXPECT_EQ(test, kshape_exchange(map, a, kshape_int(9), &old), 0);
	EXPECT_TEXT(test, map, "<a 9 b 2 c 3>");
	KUNIT_EXPECT_EQ(test, kshape_move_to_end(map, a), 0);
	KUNIT_EXPECT_EQ(test, kshape_move_to_end(map, kshape_text("d")), -ENOENT);
	EXPECT_TEXT(test, map, "<b 2 c 3 a 9>");
	KUNIT_EXPECT_EQ(test, kshape_move_to_end(set, kshape_text("b")), 0);
	EXPECT_TEXT(test, set, "(a c b)");
	KUNIT_EXPECT_EQ(test, kshape_move_to_end(container_for(test, "{a 1}"), a), -EOPNOTSUPP);
}

static void inherited_properties_count_as_absent(struct kunit *test)
{
	struct kshape_container *prototype = container_for(test, "{a 10 b 20}");
	struct kshape_container *heir = container_for(test, "{}");

	KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(heir, prototype), 0);
	KUNIT_EXPECT_EQ(test, kshape_add(heir, kshape_text("a"), kshape_int(1), NULL), 0);
	KUNIT_EXPECT_EQ(test, kshape_set_if_absent(heir, kshape_text("b"), kshape_int(2)), 0);
	EXPECT_TEXT(test, heir, "{a 1 b 2}");
	EXPECT_TEXT(test, prototype, "{a 10 b 20}");
}

static void expect_all_refused(struct kunit *test, struct kshape_container *container, int err)
{
	struct kshape_value key = key_in(container, 0), had = lookup(container, key), old;
	struct kshape_entry taken;

	KUNIT_EXPECT_EQ(test, kshape_add(container, key, kshape_int(1), NULL), err);
	KUNIT_EXPECT_EQ(test, kshape_set_if(container, key, had, kshape_int(9)), err);
	KUNIT_EXPECT_EQ(test, kshape_set_if(container, key, had, kshape_absent()), err);
	KUNIT_EXPECT_EQ(test, kshape_exchange(container, key, kshape_int(9), &old), err);
	KUNIT_EXPECT_EQ(test, kshape_take_oldest(container, &taken), err);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_drain(container, NULL)), err);
	KUNIT_EXPECT_TRUE(test, holds(test, container, key, had));
}

static void frozen_containers_and_typed_arrays_refuse(struct kunit *test)
{
	struct kshape_container *frozen[] = {
		new_filled(test, KSHAPE_ARRAY, 2),
		new_filled(test, KSHAPE_OBJECT, 2),
		new_filled(test, KSHAPE_OBJECT, 129),
	};
	struct kshape_container *typed;

	for (u32 i = 0; i < ARRAY_SIZE(frozen); i++) {
		KUNIT_ASSERT_EQ(test, kshape_restrict(frozen[i], KSHAPE_FROZEN), KSHAPE_FROZEN);
		expect_all_refused(test, frozen[i], -EPERM);
	}
	typed = kshape_typed_array_new(test_store(test), KSHAPE_BIGUINT64, 2);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, typed);
	expect_all_refused(test, typed, -EOPNOTSUPP);
	kshape_put(typed);
}

struct contest {
	struct kshape_container *counters, *queue;
	atomic64_t taken_sum;
	atomic_t faults;
};

static int add_by_comparing(struct kshape_container *container, struct kshape_value key)
{
	struct kshape_value seen;
	int err;

	do {
		seen = lookup(container, key);
		take_turns();
		err = kshape_set_if(container, key, seen, kshape_int(seen.integer + 1));
	} while (err == -ECANCELED);
	return err;
}

static void compete(void *item)
{
	struct contest *contest = item;
	struct kshape_value key = key_in(contest->counters, 0);
	struct kshape_entry taken;

	for (u32 round = 0; round < RIVAL_ROUNDS; round++) {
		if (kshape_add(contest->counters, key, kshape_int(1), NULL) ||
		    add_by_comparing(contest->counters, key) ||
		    kshape_take_oldest(contest->queue, &taken))
			atomic_inc(&contest->faults);
		else
			atomic64_add(taken.value.integer, &contest->taken_sum);
	}
}

static void rivals_lose_no_update_and_share_no_entry(struct kunit *test)
{
	const u32 total = RIVALS * RIVAL_ROUNDS;

	for_each_keyed_type(type) {
		struct contest *contest = new_zeros(test, 1, sizeof(*contest));
		struct test_thread *rivals[RIVALS];
		s64 sum = 0;
		u32 i;

		contest->counters = new_container(test, *type);
		contest->queue = new_filled(test, *type, total);
		for (i = 0; i < RIVALS; i++)
			rivals[i] = spawn(test, compete, contest);
		for (i = 0; i < RIVALS; i++)
			join(test, rivals[i]);
		for (i = 0; i < total; i++)
			sum += entry_in(contest->queue, i).value.integer;
		KUNIT_EXPECT_EQ(test, atomic_read(&contest->faults), 0);
		KUNIT_EXPECT_TRUE(test, holds(test, contest->counters, key_in(contest->counters, 0),
					      kshape_int(2 * total)));
		KUNIT_EXPECT_EQ(test, atomic64_read(&contest->taken_sum), sum);
		KUNIT_EXPECT_EQ(test, size_of(contest->queue), 0);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(has_tells_absent_from_any_value),
	KUNIT_CASE(sums_are_exact_or_change_nothing),
	KUNIT_CASE(set_if_needs_the_expected_value),
	KUNIT_CASE(containers_are_compared_by_identity),
	KUNIT_CASE(exchange_hands_over_the_old_value),
	KUNIT_CASE_PARAM(the_oldest_is_taken_first, container_types_gen_params),
	KUNIT_CASE(what_is_taken_outlives_its_entry),
	KUNIT_CASE(only_a_move_changes_the_order),
	KUNIT_CASE(inherited_properties_count_as_absent),
	KUNIT_CASE(frozen_containers_and_typed_arrays_refuse),
	KUNIT_CASE_SLOW(rivals_lose_no_update_and_share_no_entry),
	{}
};

KSHAPE_SUITE("atomics", cases);
