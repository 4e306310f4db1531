// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Readers against one writer, through every change of representation. */
#include "race.h"

static void must_stamp(struct kunit *test, struct kshape_container *container, u32 number,
		       enum stamp_form form)
{
	KUNIT_ASSERT_EQ(test, set_stamped(container, number, form), 0);
}

/* Most are small integers, which leaves the time to the races and not to the allocator. */
static void stamp_range(struct kunit *test, struct kshape_container *container, u32 from, u32 to)
{
	for (; from < to; from++)
		must_stamp(test, container, from, from % 16 < STAMP_FORMS ? from % 16 : STAMP_SMI);
}

static u32 rehashes(struct kunit *test, struct kshape_container *map,
		    enum kshape_rehash_cause cause)
{
	return table_of(test, map).rehashes[cause];
}

/* Tell the readers if the table is not the one that it was. */
static void note_rehashes(struct kunit *test, struct race *race, struct kshape_container *map,
			  u32 *seen)
{
	struct kshape_table_info info = table_of(test, map);
	u32 total = 0, cause;

	for (cause = 0; cause < KSHAPE_REHASH_CAUSES; cause++)
		total += info.rehashes[cause];
	if (total != *seen)
		race_note_change(race);
	*seen = total;
}

/* Holes open between the keys that stay, and the table grows, shrinks and compacts. */
static void check_rehashes(struct kunit *test, u32 stayers, u32 keys, u32 min_rounds)
{
	struct race_rules rules = { .keys = keys, .stay_below = 2 * stayers, .stay_every = 2 };
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	u32 seen = 0, grown, rounds, i;
	struct race *race;

	stamp_range(test, map, 0, 2 * stayers);
	grown = rehashes(test, map, KSHAPE_REHASH_GROW);
	race = race_start(test, rules, map);
	while (race_goes_on(race, min_rounds)) {
		stamp_range(test, map, 0, keys);
		note_rehashes(test, race, map, &seen);
		delete_every(test, map, 1, 2 * stayers, 2);
		delete_range(test, map, 2 * stayers, keys);
		note_rehashes(test, race, map, &seen);
		for (i = 0; i < 4 * stayers; i++) {
			must_stamp(test, map, 1, STAMP_SMI);
			delete_range(test, map, 1, 2);
		}
		note_rehashes(test, race, map, &seen);
	}
	rounds = race_finish(race);
	KUNIT_EXPECT_GE(test, rehashes(test, map, KSHAPE_REHASH_GROW), grown + rounds);
	KUNIT_EXPECT_GE(test, rehashes(test, map, KSHAPE_REHASH_SHRINK), rounds);
	KUNIT_EXPECT_GE(test, rehashes(test, map, KSHAPE_REHASH_COMPACT), rounds);
	KUNIT_EXPECT_EQ(test, table_of(test, map).small, keys <= 254);
}

static void readers_race_rehashes_of_a_small_table(struct kunit *test)
{
	check_rehashes(test, 12, 100, 30);
}

/* These take several steps each. */
static void readers_race_rehashes_of_a_large_table(struct kunit *test)
{
	check_rehashes(test, 400, 2200, 2);
}

static void readers_race_clears_and_hand_overs(struct kunit *test)
{
	struct race_rules rules = { .keys = 300, .ascending = true };
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct race *race = race_start(test, rules, map);
	u32 seen = 0, rounds;

	while (race_goes_on(race, 15)) {
		stamp_range(test, map, 0, 200);
		note_rehashes(test, race, map, &seen);
		stamp_range(test, map, 200, 300);
		KUNIT_ASSERT_FALSE(test, table_of(test, map).small);
		note_rehashes(test, race, map, &seen);
		KUNIT_ASSERT_EQ(test, kshape_clear(map), 0);
	}
	rounds = race_finish(race);
	KUNIT_EXPECT_EQ(test, rehashes(test, map, KSHAPE_REHASH_CLEAR), rounds);
	KUNIT_EXPECT_EQ(test, rehashes(test, map, KSHAPE_REHASH_GROW), 7 * rounds);
}

static struct kshape_container *new_stamped(struct kunit *test, u32 type, u32 count)
{
	struct kshape_container *container = new_container(test, type);
	u32 i;

	for (i = 0; i < count; i++)
		must_stamp(test, container, i, STAMP_SMI);
	return container;
}

/* Kinds and dictionaries are one-way, so each round needs a new container. */
static struct kshape_container *renew(struct kunit *test, struct race *race,
				      struct kshape_container *old, u32 count)
{
	struct kshape_container *fresh = new_stamped(test, kshape_ref(old).type, count);

	race_publish(race, fresh);
	put_early(test, old);
	return fresh;
}

static void readers_race_changes_of_kind(struct kunit *test)
{
	static const u32 kinds[][2] = {
		[STAMP_SMI] = { KSHAPE_PACKED_SMI, KSHAPE_HOLEY_SMI },
		[STAMP_DOUBLE] = { KSHAPE_PACKED_DOUBLE, KSHAPE_HOLEY_DOUBLE },
		[STAMP_STRING] = { KSHAPE_PACKED_ELEMENTS, KSHAPE_HOLEY_ELEMENTS },
	};
	struct race_rules rules = {
		.keys = 64, .stay_below = 16, .stay_every = 2, .ascending = true,
	};
	struct kshape_container *array = new_stamped(test, KSHAPE_ARRAY, 16);
	struct race *race = race_start(test, rules, array);
	u32 round, form, i;

	/* The first hole comes at each width in turn, or never. */
	for (round = 0; race_goes_on(race, 48); round++) {
		array = renew(test, race, array, 16);
		for (form = STAMP_SMI; form <= STAMP_STRING; form++) {
			bool holey = form >= round % 4;

			for (i = 0; i < 16; i++) {
				KUNIT_ASSERT_EQ(test, push_stamped(array, size_of(array), form), 0);
				must_stamp(test, array, i, i % 4 ? STAMP_SMI : form);
			}
			if (holey)
				delete_every(test, array, 1, 16, 2);
			KUNIT_ASSERT_EQ(test, array_of(test, array).kind, kinds[form][holey]);
			race_note_change(race);
		}
	}
	race_finish(race);
}

static void readers_race_clears_of_an_array(struct kunit *test)
{
	struct race_rules rules = { .keys = 50, .ascending = true };
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	struct race *race = race_start(test, rules, array);

	while (race_goes_on(race, 48)) {
		stamp_range(test, array, 0, 20);
		stamp_range(test, array, 30, 50);
		race_note_change(race);
		KUNIT_ASSERT_EQ(test, kshape_clear(array), 0);
		KUNIT_ASSERT_EQ(test, array_of(test, array).capacity, 0);
	}
	race_finish(race);
}

static void note_new_shape(struct kunit *test, struct race *race, struct kshape_container *object,
			   u64 *shape)
{
	u64 old = *shape;

	*shape = object_of(test, object).shape;
	KUNIT_ASSERT_NE(test, *shape, old);
	race_note_change(race);
}

/* Names take turns in one slot, where a stale shape or cache would find the wrong value. */
static void readers_race_changes_of_shape(struct kunit *test)
{
	struct race_rules rules = { .keys = 32, .stay_below = 2, .stay_every = 1 };
	struct kshape_container *object = new_stamped(test, KSHAPE_OBJECT, 2);
	struct race *race = race_start(test, rules, object);
	u32 round, name;
	u64 shape = 0;

	for (round = 0; race_goes_on(race, 32); round++) {
		object = renew(test, race, object, 2);
		stamp_range(test, object, 2, 2 + round % 8);
		for (name = 10; name < 16; name++) {
			must_stamp(test, object, name, name % STAMP_FORMS);
			note_new_shape(test, race, object, &shape);
			must_stamp(test, object, name % 2, round % STAMP_FORMS);
			delete_range(test, object, name, name + 1);
		}
		stamp_range(test, object, 10, 32);
		note_new_shape(test, race, object, &shape);
		delete_range(test, object, 10, 20);
		note_new_shape(test, race, object, &shape);
		KUNIT_ASSERT_EQ(test, shape, 0);
		stamp_range(test, object, 0, 16);
	}
	race_finish(race);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(readers_race_rehashes_of_a_small_table),
	KUNIT_CASE_SLOW(readers_race_rehashes_of_a_large_table),
	KUNIT_CASE_SLOW(readers_race_clears_and_hand_overs),
	KUNIT_CASE_SLOW(readers_race_changes_of_kind),
	KUNIT_CASE_SLOW(readers_race_clears_of_an_array),
	KUNIT_CASE_SLOW(readers_race_changes_of_shape),
	{}
};

KSHAPE_SUITE("reader-races", cases);
