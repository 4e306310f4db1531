// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Shapes: what makes two the same, the slots that they give, and their fields' representations. */
#include <linux/moduleparam.h>

#include "lineage.h"

#define HALF		0x3fe0000000000000
#define MINUS_ZERO	0x8000000000000000
#define NOT_A_NUMBER	0x7ff8000000000000

static unsigned int key_count = IS_ENABLED(CONFIG_KASAN) ? 1800 : 1000000;
module_param(key_count, uint, 0444);
MODULE_PARM_DESC(key_count, "How many objects get a key that no other has");

static struct kshape_container *born_spelt(struct kunit *test, struct kshape_container *prototype,
					   const char *names)
{
	struct kshape_entry entries[16];
	unsigned int count;

	for (count = 0; names[count]; count++)
		entries[count] =
			(struct kshape_entry){ letter(names[count]), kshape_int(names[count]) };
	return kept(test, kshape_object_new(test_store(test), prototype, entries, count));
}

static void every_way_to_one_description_gives_one_shape(struct kunit *test)
{
	struct kshape_container *prototype = new_spelt(test, "p"), *other = new_spelt(test, "p");
	struct kshape_container *objects[] = {
		new_heir(test, prototype, "a"), born_spelt(test, prototype, "abc"),
		new_spelt(test, "abcd"), new_heir(test, other, "abc"),
	};
	unsigned int i;

	must_define(test, objects[0], letter('b'), kshape_int('b'), KSHAPE_NONWRITABLE);
	add_letters(test, objects[0], "c");
	must_delete(test, objects[2], letter('d'));
	must_define(test, objects[3], letter('a'), kshape_absent(), KSHAPE_NONENUMERABLE);
	must_define(test, objects[3], letter('a'), kshape_absent(), 0);
	for (i = 1; i < ARRAY_SIZE(objects); i++) {
		KUNIT_EXPECT_NE(test, shape_of(test, objects[i]), shape_of(test, objects[0]));
		must_define(test, objects[i], letter('b'), kshape_absent(), KSHAPE_NONWRITABLE);
		must_inherit(test, objects[i], prototype);
		KUNIT_EXPECT_EQ_MSG(test, shape_of(test, objects[i]), shape_of(test, objects[0]),
				    "way %u", i);
		KUNIT_EXPECT_TRUE(test, spells(test, objects[i], "abc"));
	}
	KUNIT_EXPECT_NE(test, shape_of(test, objects[0]), 0);

	/* A prototype counts by who it is, not by what it holds. */
	must_inherit(test, objects[1], other);
	KUNIT_EXPECT_NE(test, shape_of(test, objects[1]), shape_of(test, objects[0]));
	must_inherit(test, objects[2], NULL);
	must_define(test, objects[2], letter('b'), kshape_absent(), 0);
	KUNIT_EXPECT_EQ(test, shape_of(test, objects[2]), shape_of(test, new_spelt(test, "abc")));
}

static void freezing_and_defining_meet_in_one_shape(struct kunit *test)
{
	struct kshape_container *frozen = new_spelt(test, "ab"), *defined = new_spelt(test, "ab");

	KUNIT_ASSERT_EQ(test, kshape_restrict(frozen, KSHAPE_FROZEN), KSHAPE_FROZEN);
	must_define(test, defined, letter('b'), kshape_absent(), FIXED);
	KUNIT_ASSERT_EQ(test, kshape_restrict(defined, KSHAPE_NONEXTENSIBLE), KSHAPE_NONEXTENSIBLE);
	KUNIT_EXPECT_NE(test, shape_of(test, defined), shape_of(test, frozen));
	must_define(test, defined, letter('a'), kshape_absent(), FIXED);
	KUNIT_EXPECT_EQ(test, shape_of(test, defined), shape_of(test, frozen));
	KUNIT_EXPECT_NE(test, shape_of(test, frozen), 0);
}

static void an_object_is_born_in_its_final_shape(struct kunit *test)
{
	static const u32 counts[] = { 0, 1, 2, 3, 7, 31, 127, 128, 129, 200 };
	struct kshape_entry *entries = new_zeros(test, 200, sizeof(*entries));
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);
	u32 i;

	for (i = 0; i < 200; i++)
		entries[i] = entry_in(object, i);
	for (i = 0; i < ARRAY_SIZE(counts); i++) {
		object = kept(test, kshape_object_new(test_store(test), NULL, entries, counts[i]));
		KUNIT_EXPECT_TRUE(test, has_exactly(test, object, entries, counts[i]));
		KUNIT_EXPECT_EQ(test, object_of(test, object).in_object, counts[i] <= 128);
		KUNIT_EXPECT_EQ(test, shape_of(test, object),
				shape_of(test, new_filled(test, KSHAPE_OBJECT, counts[i])));
	}
}

static void birth_takes_repeated_names_and_refuses_bad_entries(struct kunit *test)
{
	struct kshape_entry entries[] = {
		{ letter('a'), kshape_text("a boxed value") }, { letter('b'), kshape_int('b') },
		{ letter('a'), kshape_int('a') }, { letter('c'), kshape_int('c') },
	};
	struct kshape_store *store = test_store(test);
	unsigned int bad;

	KUNIT_EXPECT_TRUE(test, spells(test, kept(test, kshape_object_new(store, NULL, entries, 4)),
				       "abc"));
	/* After the repeat, and before it. */
	for (bad = 3; bad; bad--) {
		entries[bad].value = kshape_absent();
		KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_object_new(store, NULL, entries, 4)), -EINVAL);
		entries[bad] = (struct kshape_entry){ kshape_int(1), kshape_null() };
		KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_object_new(store, NULL, entries, 4)), -EDOM);
	}
}

/* Return: The last of 200 objects that each start empty and get @count properties. */
static struct kshape_object_info after_practice(struct kunit *test, u32 count)
{
	struct kshape_object_info info;
	unsigned int round;

	for (round = 0; round < 200; round++) {
		struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, count);

		info = object_of(test, object);
		put_early(test, object);
	}
	return info;
}

static void slots_follow_what_objects_use(struct kunit *test)
{
	static const u32 counts[] = { 20, 1, 9, 40, 4 };
	unsigned int i;

	KUNIT_EXPECT_FALSE(test, object_of(test, new_filled(test, KSHAPE_OBJECT, 20)).in_object);
	for (i = 0; i < ARRAY_SIZE(counts); i++) {
		struct kshape_object_info info = after_practice(test, counts[i]);

		KUNIT_EXPECT_TRUE_MSG(test, info.in_object, "%u properties", counts[i]);
		KUNIT_EXPECT_LE(test, info.slots, 2 * counts[i]);
	}
	/* One giant is no reason to give every object its room. */
	new_filled(test, KSHAPE_OBJECT, 100);
	KUNIT_EXPECT_LE(test, object_of(test, new_filled(test, KSHAPE_OBJECT, 4)).slots, 8);
}

static void a_representation_is_the_widest_of_its_values(struct kunit *test)
{
	const struct {
		struct kshape_value value;
		int needs;
	} samples[] = {
		{ kshape_int(S32_MAX), KSHAPE_REPRESENT_SMI },
		{ kshape_int(S32_MIN), KSHAPE_REPRESENT_SMI },
		{ kshape_int(S32_MAX + 1LL), KSHAPE_REPRESENT_DOUBLE },
		{ kshape_int(S32_MIN - 1LL), KSHAPE_REPRESENT_DOUBLE },
		{ kshape_uint(BIT_ULL(63)), KSHAPE_REPRESENT_DOUBLE },
		{ kshape_double(HALF), KSHAPE_REPRESENT_DOUBLE },
		{ kshape_double(MINUS_ZERO), KSHAPE_REPRESENT_DOUBLE },
		{ kshape_double(NOT_A_NUMBER), KSHAPE_REPRESENT_DOUBLE },
		{ kshape_int(BIT_ULL(53) + 1), KSHAPE_REPRESENT_TAGGED },
		{ kshape_uint(U64_MAX), KSHAPE_REPRESENT_TAGGED },
		{ kshape_undefined(), KSHAPE_REPRESENT_TAGGED },
		{ kshape_text("1"), KSHAPE_REPRESENT_TAGGED },
		{ kshape_ref(new_spelt(test, "")), KSHAPE_REPRESENT_TAGGED },
	};
	const u32 count = ARRAY_SIZE(samples);
	u32 pair;

	for (pair = 0; pair < count * count; pair++) {
		struct kshape_container *first = new_spelt(test, ""), *second = new_spelt(test, "");
		typeof(samples[0]) *a = &samples[pair / count], *b = &samples[pair % count];
		struct kshape_value name = name_of(pair);

		must_set(test, first, name, a->value);
		KUNIT_EXPECT_EQ_MSG(test, representation_of(first, name), a->needs, "pair %u",
				    pair);
		must_set(test, second, name, kshape_int(0));
		must_set(test, second, name, b->value);
		KUNIT_EXPECT_TRUE(test, holds(test, first, name, a->value));
		must_set(test, second, name, kshape_int(0));
		KUNIT_EXPECT_EQ_MSG(test, representation_of(first, name), max(a->needs, b->needs),
				    "pair %u", pair);
		KUNIT_EXPECT_EQ(test, shape_of(test, first), shape_of(test, second));
	}
}

static void a_representation_covers_values_however_they_come(struct kunit *test)
{
	struct kshape_entry entry = { letter('x'), kshape_double(HALF) };
	struct kshape_container *object = new_spelt(test, "xyzw"), *twin = new_spelt(test, "xyzw");

	kept(test, kshape_object_new(test_store(test), NULL, &entry, 1));
	KUNIT_EXPECT_EQ(test, representation_of(twin, letter('x')), KSHAPE_REPRESENT_DOUBLE);
	KUNIT_EXPECT_EQ(test, kshape_site_set(new_site(test, letter('y')), object, kshape_null()),
			0);
	KUNIT_EXPECT_EQ(test, representation_of(twin, letter('y')), KSHAPE_REPRESENT_TAGGED);

	/* The slot is shared by the shape that the object leaves and the one that it takes. */
	must_define(test, object, letter('z'), kshape_double(HALF), KSHAPE_NONWRITABLE);
	KUNIT_EXPECT_EQ(test, representation_of(twin, letter('z')), KSHAPE_REPRESENT_DOUBLE);
	must_inherit(test, object, twin);
	KUNIT_EXPECT_EQ(test, representation_of(object, letter('y')), KSHAPE_REPRESENT_TAGGED);
	KUNIT_EXPECT_EQ(test, representation_of(object, letter('z')), KSHAPE_REPRESENT_DOUBLE);
	KUNIT_EXPECT_EQ(test, representation_of(object, letter('w')), KSHAPE_REPRESENT_SMI);

	KUNIT_EXPECT_EQ(test, representation_of(object, letter('q')), -ENOENT);
	make_dictionary(test, object);
	KUNIT_EXPECT_EQ(test, representation_of(object, letter('w')), KSHAPE_REPRESENT_TAGGED);
}

static void names_go_with_the_last_object_that_has_them(struct kunit *test)
{
	struct kshape_value name = kshape_string(new_zeros(test, SZ_64K, 1), SZ_64K);
	struct kshape_container *object = new_heir(test, new_spelt(test, ""), "a");
	struct kshape_stat before = settled_stat(test_store(test)), after;

	/* Each step leaves a branch of the tree behind, with its own copy of the name. */
	must_set(test, object, name, kshape_null());
	must_define(test, object, name, kshape_absent(), KSHAPE_NONENUMERABLE);
	must_define(test, object, letter('a'), kshape_absent(), KSHAPE_NONWRITABLE);
	after = settled_stat(test_store(test));
	KUNIT_EXPECT_EQ(test, after.shapes, before.shapes + 1);
	KUNIT_EXPECT_GT(test, after.bytes, before.bytes + SZ_64K);
	must_delete(test, object, name);
	after = settled_stat(test_store(test));
	KUNIT_EXPECT_EQ(test, after.shapes, before.shapes);
	KUNIT_EXPECT_LT(test, after.bytes, before.bytes + SZ_1K);
}

/* Return: How many objects, each with a key of its own, a store took before it was full. */
static u32 fill_with_keys(struct kunit *test, u64 quota)
{
	struct kshape_store *store =
		new_store(test, &(struct kshape_store_options){ .max_bytes = quota });
	struct kshape_container *array = new_in(test, store, KSHAPE_ARRAY);
	struct kshape_stat stat;
	int err = 0;

	while (!err && size_of(array) < key_count) {
		struct kshape_entry entry = { name_of(size_of(array)), kshape_null() };
		struct kshape_container *object = kshape_object_new(store, NULL, &entry, 1);

		err = PTR_ERR_OR_ZERO(object) ?: kshape_push(array, kshape_ref(object));
		if (!IS_ERR(object))
			kshape_put(object);
		cond_resched();
	}
	KUNIT_EXPECT_TRUE_MSG(test, !err || err == -EDQUOT, "error %d", err);
	stat = settled_stat(store);
	KUNIT_EXPECT_LE(test, stat.bytes, quota);
	KUNIT_EXPECT_LE(test, stat.shapes, 1 + 1536);
	KUNIT_EXPECT_EQ(test, stat.objects, 1 + size_of(array));
	return size_of(array);
}

static void objects_with_different_keys_each_cost_the_same(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, fill_with_keys(test, (u64)key_count * SZ_1K + SZ_1M), key_count);
}

static void objects_with_different_keys_stop_at_the_quota(struct kunit *test)
{
	u32 count = fill_with_keys(test, (u64)key_count * 64);

	KUNIT_EXPECT_LT(test, count, key_count);
	KUNIT_EXPECT_GT(test, count, key_count / 32);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(every_way_to_one_description_gives_one_shape),
	KUNIT_CASE(freezing_and_defining_meet_in_one_shape),
	KUNIT_CASE(an_object_is_born_in_its_final_shape),
	KUNIT_CASE(birth_takes_repeated_names_and_refuses_bad_entries),
	KUNIT_CASE(slots_follow_what_objects_use),
	KUNIT_CASE(a_representation_is_the_widest_of_its_values),
	KUNIT_CASE(a_representation_covers_values_however_they_come),
	KUNIT_CASE(names_go_with_the_last_object_that_has_them),
	KUNIT_CASE_SLOW(objects_with_different_keys_each_cost_the_same),
	KUNIT_CASE_SLOW(objects_with_different_keys_stop_at_the_quota),
	{}
};

KSHAPE_SUITE("shapes", cases);
