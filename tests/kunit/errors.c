// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Limits and refusals: each has its own error, and leaves the contents as they were. */
#include <kshape/site.h>

#include "contents.h"
#include "samples.h"
#include "table/map.h"

#define FILL 3

static void expect_refusal(struct kunit *test, struct kshape_container *container,
			   struct kshape_value key, struct kshape_value value, int err)
{
	KUNIT_EXPECT_EQ_MSG(test, kshape_set(container, key, value), err,
			    "container type %u, key type %u, value type %u",
			    kshape_ref(container).type, key.type, value.type);
	KUNIT_EXPECT_TRUE(test, has_range(test, container, 0, FILL));
}

/* As the root, and under an old key and a new one in each container that has values. */
static void expect_value_refused(struct kunit *test, struct kshape_value value, int err)
{
	static const u32 types[] = { KSHAPE_MAP, KSHAPE_ARRAY, KSHAPE_OBJECT };
	unsigned int i;

	KUNIT_EXPECT_EQ(test, kshape_set_root(test_store(test), value), err);
	for (i = 0; i < ARRAY_SIZE(types); i++) {
		struct kshape_container *container = new_filled(test, types[i], FILL);

		expect_refusal(test, container, key_in(container, 0), value, err);
		expect_refusal(test, container, key_in(container, FILL), value, err);
		if (types[i] != KSHAPE_ARRAY)
			continue;
		KUNIT_EXPECT_EQ(test, kshape_push(container, value), err);
		KUNIT_EXPECT_EQ(test, array_of(test, container).kind, KSHAPE_PACKED_SMI);
	}
}

/* The value is boxed, so a refusal that forgets to free it shows. */
static void expect_key_refused(struct kunit *test, u32 type, struct kshape_value key, int err)
{
	struct kshape_container *container = new_filled(test, type, FILL);

	expect_refusal(test, container, key,
		       type == KSHAPE_SET ? kshape_bool(true) : kshape_uint(U64_MAX), err);
	KUNIT_EXPECT_TRUE(test, lacks(test, container, key));
	KUNIT_EXPECT_EQ(test, kshape_delete(container, key), err == -EDOM ? -EDOM : -ENOENT);
}

static void the_hole_cannot_be_stored(struct kunit *test)
{
	expect_value_refused(test, kshape_absent(), -EINVAL);
	expect_key_refused(test, KSHAPE_MAP, kshape_absent(), -EINVAL);
	expect_key_refused(test, KSHAPE_SET, kshape_absent(), -EINVAL);
}

static void the_hole_matches_no_deleted_entry(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 4);

	delete_range(test, map, 0, 2);
	KUNIT_EXPECT_TRUE(test, lacks(test, map, kshape_absent()));
	KUNIT_EXPECT_EQ(test, kshape_delete(map, kshape_absent()), -ENOENT);
	KUNIT_EXPECT_TRUE(test, has_range(test, map, 2, 4));
}

static void values_never_cross_stores(struct kunit *test)
{
	struct kshape_store *other = new_store(test, NULL);
	u32 type;

	for (type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_value foreign = kshape_ref(new_in(test, other, type));

		expect_value_refused(test, foreign, -EXDEV);
		expect_key_refused(test, KSHAPE_MAP, foreign, -EXDEV);
		expect_key_refused(test, KSHAPE_SET, foreign, -EXDEV);
	}
}

static void arrays_take_only_indices_and_objects_only_strings(struct kunit *test)
{
	struct kshape_value keys[] = {
		kshape_int(-1), kshape_double(BITS_HALF), kshape_double(BITS_NAN), kshape_null(),
		kshape_undefined(), kshape_bool(true), kshape_ref(new_container(test, KSHAPE_MAP)),
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(keys); i++) {
		expect_key_refused(test, KSHAPE_ARRAY, keys[i], -EDOM);
		expect_key_refused(test, KSHAPE_OBJECT, keys[i], -EDOM);
	}
	expect_key_refused(test, KSHAPE_ARRAY, kshape_text("0"), -EDOM);
	expect_key_refused(test, KSHAPE_OBJECT, kshape_int(0), -EDOM);
}

static void sets_take_only_true(struct kunit *test)
{
	struct kshape_container *set = new_filled(test, KSHAPE_SET, FILL);

	expect_refusal(test, set, kshape_int(0), kshape_bool(false), -EDOM);
	expect_refusal(test, set, kshape_int(FILL), kshape_int(1), -EDOM);
}

static void keys_end_at_their_limit(struct kunit *test)
{
	struct kshape_container *container = new_container(test, type_param(test));
	const char *bytes = new_zeros(test, SZ_1M + 1, 1);
	struct kshape_entry longest = { kshape_string(bytes, SZ_1M), kshape_bool(true) };

	must_set(test, container, longest.key, longest.value);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, container, &longest, 1));
	expect_key_refused(test, type_param(test), kshape_string(bytes, SZ_1M + 1), -ENAMETOOLONG);
}

static void strings_end_at_their_limit(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	char *bytes = new_zeros(test, SZ_64M + 1, 1);
	struct kshape_value stored;

	bytes[SZ_64M - 1] = 'z';
	must_set(test, map, kshape_int(0), kshape_string(bytes, SZ_64M));
	stored = lookup(map, kshape_int(0));
	KUNIT_ASSERT_EQ(test, stored.len, SZ_64M);
	KUNIT_EXPECT_EQ(test, kshape_bytes(&stored)[SZ_64M - 1], 'z');

	expect_value_refused(test, kshape_string(bytes, SZ_64M + 1), -EMSGSIZE);
	/* A length must not wrap to a small one. */
	expect_value_refused(test, kshape_string(bytes, BIT_ULL(32) + 9), -EMSGSIZE);
}

static void indices_end_at_their_limit(struct kunit *test)
{
	expect_key_refused(test, KSHAPE_ARRAY, kshape_int(U32_MAX), -EOVERFLOW);
	expect_key_refused(test, KSHAPE_ARRAY, kshape_int(BIT_ULL(32)), -EOVERFLOW);
	expect_key_refused(test, KSHAPE_ARRAY, kshape_uint(U64_MAX), -EOVERFLOW);
}

/* A full Map takes half a gigabyte, so this one only claims to be full. */
static void entries_end_at_their_limit(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, FILL);
	struct kshape_entry old = entry_in(map, 0);

	kshape_as_map(map)->live = 1 << 24;
	KUNIT_EXPECT_EQ(test, kshape_set(map, kshape_text("one too many"), old.value), -EOVERFLOW);
	KUNIT_EXPECT_EQ(test, kshape_set(map, old.key, old.value), 0);
	/* Unlike V8's limit, this one does not count holes. */
	delete_range(test, map, 0, 1);
	set_range(test, map, FILL, FILL + 1);
	kshape_as_map(map)->live = FILL;
	KUNIT_EXPECT_TRUE(test, has_range(test, map, 1, FILL + 1));
}

static int only_if(bool supported)
{
	return supported ? 0 : -EOPNOTSUPP;
}

static void calls_refuse_the_wrong_container(struct kunit *test)
{
	u32 type = type_param(test);
	struct kshape_container *container = new_filled(test, type, FILL);
	bool has_table = type == KSHAPE_MAP || type == KSHAPE_SET;
	struct kshape_object_info object;
	struct kshape_table_info table;
	struct kshape_array_info array;

	KUNIT_EXPECT_EQ(test, kshape_table_info(container, &table), only_if(has_table));
	KUNIT_EXPECT_EQ(test, kshape_array_info(container, &array), only_if(type == KSHAPE_ARRAY));
	KUNIT_EXPECT_EQ(test, kshape_object_info(container, &object),
			only_if(type == KSHAPE_OBJECT));
	rcu_read_lock();
	KUNIT_EXPECT_EQ(test, kshape_table_chain(container, 0, NULL, 0), only_if(has_table));
	rcu_read_unlock();
	KUNIT_EXPECT_EQ(test, kshape_push(container, kshape_null()),
			only_if(type == KSHAPE_ARRAY || type == KSHAPE_SET));
	KUNIT_EXPECT_EQ(test, kshape_delete_oldest(container), only_if(has_table));
	KUNIT_EXPECT_EQ(test, kshape_clear(container), only_if(type != KSHAPE_OBJECT));
	KUNIT_EXPECT_EQ(test, size_of(container), type == KSHAPE_OBJECT ? FILL : 0);
}

static void only_containers_can_be_made(struct kunit *test)
{
	static const u32 types[] = { KSHAPE_ABSENT, KSHAPE_STRING, KSHAPE_DOCUMENT, U32_MAX };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(types); i++)
		KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_new(test_store(test), types[i])), -EINVAL);
}

static void sites_need_a_name(struct kunit *test)
{
	struct kshape_value too_long = kshape_string(new_zeros(test, SZ_1M + 1, 1), SZ_1M + 1);
	struct kshape_store *store = test_store(test);

	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_site_create(store, kshape_int(1))), -EDOM);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_site_create(store, too_long)), -ENAMETOOLONG);
}

static void null_is_an_empty_container(struct kunit *test)
{
	struct kshape_entry entry = { kshape_int(0), kshape_int(1) };

	KUNIT_EXPECT_TRUE(test, lacks(test, NULL, entry.key));
	KUNIT_EXPECT_TRUE(test, has_exactly(test, NULL, NULL, 0));
	KUNIT_EXPECT_TRUE(test, kshape_is_absent(kshape_ref(NULL)));
	KUNIT_EXPECT_NULL(test, kshape_hold(NULL));
	KUNIT_EXPECT_NULL(test, kshape_to_container(entry.value));
	rcu_read_lock();
	kshape_get_many(NULL, &entry, 1);
	rcu_read_unlock();
	KUNIT_EXPECT_TRUE(test, kshape_is_absent(entry.value));
	kshape_put(NULL);
	kshape_site_destroy(NULL);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(the_hole_cannot_be_stored),
	KUNIT_CASE(the_hole_matches_no_deleted_entry),
	KUNIT_CASE(values_never_cross_stores),
	KUNIT_CASE(arrays_take_only_indices_and_objects_only_strings),
	KUNIT_CASE(sets_take_only_true),
	KUNIT_CASE_PARAM(keys_end_at_their_limit, table_types_gen_params),
	KUNIT_CASE_SLOW(strings_end_at_their_limit),
	KUNIT_CASE(indices_end_at_their_limit),
	KUNIT_CASE(entries_end_at_their_limit),
	KUNIT_CASE_PARAM(calls_refuse_the_wrong_container, container_types_gen_params),
	KUNIT_CASE(only_containers_can_be_made),
	KUNIT_CASE(sites_need_a_name),
	KUNIT_CASE(null_is_an_empty_container),
	{}
};

KSHAPE_SUITE("errors", cases);
