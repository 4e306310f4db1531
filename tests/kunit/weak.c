// SPDX-License-Identifier: GPL-2.0 OR MIT
/* WeakMap and WeakSet: an entry lasts while its collection and its key are both reachable. */
#include "lineage.h"

#define CHAIN_LENGTH	100
#define KEYS		200

/* Give an entry to a WeakMap, which alone then holds the value. */
static void hand_over(struct kunit *test, struct kshape_container *map,
		      struct kshape_container *key, struct kshape_container *value)
{
	must_set(test, map, kshape_ref(key), kshape_ref(value));
	put_early(test, value);
}

static void keys_are_containers_and_cannot_be_listed(struct kunit *test)
{
	struct kshape_value yes = kshape_bool(true);
	u32 type, key_type;

	for (type = KSHAPE_WEAKMAP; type <= KSHAPE_WEAKSET; type++) {
		struct kshape_container *weak = new_container(test, type);

		for (key_type = KSHAPE_MAP; key_type <= KSHAPE_WEAKSET; key_type++) {
			struct kshape_value key = kshape_ref(new_container(test, key_type));

			KUNIT_EXPECT_TRUE(test, lacks(test, weak, key));
			must_set(test, weak, key, yes);
			KUNIT_EXPECT_TRUE(test, holds(test, weak, key, yes));
			KUNIT_EXPECT_TRUE(test, has_exactly(test, weak, NULL, 0));
			must_delete(test, weak, key);
			KUNIT_EXPECT_EQ(test, kshape_delete(weak, key), -ENOENT);
		}
		KUNIT_EXPECT_EQ(test, kshape_set(weak, letter('a'), yes), -EDOM);
		KUNIT_EXPECT_TRUE(test, lacks(test, weak, letter('a')));
		KUNIT_EXPECT_EQ(test, kshape_delete(weak, letter('a')), -ENOENT);
		KUNIT_EXPECT_EQ(test, kshape_push(weak, kshape_ref(weak)),
				type == KSHAPE_WEAKSET ? 0 : -EOPNOTSUPP);
		KUNIT_EXPECT_EQ(test, kshape_clear(weak), -EOPNOTSUPP);
		KUNIT_EXPECT_EQ(test, kshape_delete_oldest(weak), -EOPNOTSUPP);
	}
}

static void an_entry_goes_with_its_key_unasked(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_container *set = new_container(test, KSHAPE_WEAKSET);
	struct kshape_container *stays = new_spelt(test, ""), *goes = new_spelt(test, "");

	hand_over(test, map, stays, new_spelt(test, "stay"));
	hand_over(test, map, goes, new_spelt(test, "go"));
	KUNIT_ASSERT_EQ(test, kshape_push(set, kshape_ref(stays)), 0);
	KUNIT_ASSERT_EQ(test, kshape_push(set, kshape_ref(goes)), 0);
	KUNIT_ASSERT_EQ(test, settled_population(test), 6);

	put_early(test, goes);
	KUNIT_ASSERT_TRUE(test, dwindles_to(test, 4));
	KUNIT_EXPECT_EQ(test, table_of(test, map).live, 1);
	KUNIT_EXPECT_EQ(test, table_of(test, set).live, 1);
	KUNIT_EXPECT_TRUE(test, spells(test, lookup(map, kshape_ref(stays)).container, "stay"));
	KUNIT_EXPECT_TRUE(test, holds(test, set, kshape_ref(stays), kshape_bool(true)));
}

static void a_value_does_not_keep_its_own_key(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_container *key = new_spelt(test, ""), *own_value = new_spelt(test, "");
	struct kshape_container *value = new_spelt(test, "");

	must_set(test, value, letter('k'), kshape_ref(key));
	hand_over(test, map, key, value);
	hand_over(test, map, own_value, own_value);
	KUNIT_ASSERT_EQ(test, settled_population(test), 3);

	/* Unless something else keeps the value. */
	kshape_hold(value);
	put_early(test, key);
	KUNIT_EXPECT_EQ(test, settled_population(test), 3);
	KUNIT_EXPECT_TRUE(test, holds(test, map, lookup(value, letter('k')), kshape_ref(value)));
	kshape_put(value);
	KUNIT_EXPECT_EQ(test, settled_population(test), 1);
	KUNIT_EXPECT_EQ(test, table_of(test, map).live, 0);
}

static void a_live_key_does_not_keep_its_map(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_container *key = new_spelt(test, "key"), *value = new_spelt(test, "");

	must_set(test, value, letter('m'), kshape_ref(map));
	hand_over(test, map, key, value);
	must_set(test, map, kshape_ref(map), kshape_text("a boxed value"));
	KUNIT_ASSERT_EQ(test, settled_population(test), 3);
	put_early(test, map);
	KUNIT_EXPECT_EQ(test, settled_population(test), 1);
	KUNIT_EXPECT_TRUE(test, spells(test, key, "key"));
}

/* Each value is the next key.  Newer entries lead to older, so one pass in order finds few. */
static void a_chain_of_entries_hangs_on_its_first_key(struct kunit *test)
{
	struct kshape_container *maps[] = {
		new_container(test, KSHAPE_WEAKMAP), new_container(test, KSHAPE_WEAKMAP),
	};
	struct kshape_container *first = new_spelt(test, "end"), *link;
	u32 i;

	for (i = 0; i < CHAIN_LENGTH; i++) {
		link = new_spelt(test, "");
		hand_over(test, maps[i % 2], link, first);
		first = link;
	}
	KUNIT_ASSERT_EQ(test, settled_population(test), 2 + CHAIN_LENGTH + 1);
	while (i--)
		link = lookup(maps[i % 2], kshape_ref(link)).container;
	KUNIT_EXPECT_TRUE(test, spells(test, link, "end"));
	put_early(test, first);
	KUNIT_EXPECT_EQ(test, settled_population(test), 2);
}

static void a_map_that_is_a_value_hangs_on_its_key(struct kunit *test)
{
	struct kshape_container *outer = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_container *inner = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_container *outer_key = new_spelt(test, ""), *inner_key = new_spelt(test, "");

	hand_over(test, inner, inner_key, new_spelt(test, ""));
	hand_over(test, outer, outer_key, inner);
	KUNIT_ASSERT_EQ(test, settled_population(test), 5);
	put_early(test, outer_key);
	KUNIT_EXPECT_EQ(test, settled_population(test), 2);
}

static void the_table_shrinks_as_keys_go(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_container *keys = new_container(test, KSHAPE_ARRAY), *survivor;
	u32 i;

	for (i = 0; i < KEYS; i++) {
		survivor = new_spelt(test, "");
		must_set(test, map, kshape_ref(survivor), kshape_text("a boxed value"));
		must_set(test, keys, kshape_int(i), kshape_ref(survivor));
		if (i < KEYS - 1)
			put_early(test, survivor);
	}
	KUNIT_ASSERT_EQ(test, settled_population(test), 2 + KEYS);
	KUNIT_EXPECT_EQ(test, table_of(test, map).capacity, 254);
	put_early(test, keys);
	KUNIT_EXPECT_EQ(test, settled_population(test), 2);
	KUNIT_EXPECT_EQ(test, table_of(test, map).capacity, 4);
	KUNIT_EXPECT_TRUE(test,
			  holds(test, map, kshape_ref(survivor), kshape_text("a boxed value")));
}

/* The writer waits for the collector in the middle of growing the table that it cleans. */
static void dead_entries_make_room_in_a_full_store(struct kunit *test)
{
	struct kshape_store *store =
		new_store(test, &(struct kshape_store_options){ .max_bytes = SZ_8K });
	struct kshape_container *map = new_in(test, store, KSHAPE_WEAKMAP);
	u32 i;

	for (i = 0; i < 2 * KEYS; i++) {
		struct kshape_container *key = new_in(test, store, KSHAPE_OBJECT);

		must_set(test, map, kshape_ref(key), kshape_ref(key));
		put_early(test, key);
	}
	KUNIT_EXPECT_EQ(test, settled_stat(store).objects, 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(keys_are_containers_and_cannot_be_listed),
	KUNIT_CASE(an_entry_goes_with_its_key_unasked),
	KUNIT_CASE(a_value_does_not_keep_its_own_key),
	KUNIT_CASE(a_live_key_does_not_keep_its_map),
	KUNIT_CASE(a_chain_of_entries_hangs_on_its_first_key),
	KUNIT_CASE(a_map_that_is_a_value_hangs_on_its_key),
	KUNIT_CASE(the_table_shrinks_as_keys_go),
	KUNIT_CASE(dead_entries_make_room_in_a_full_store),
	{}
};

KSHAPE_SUITE("weak", cases);
