// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Readers against the writes that move an array's elements or replace its store.
 * Elements change index here, so each is stamped with the number of its array.
 */
#include <linux/wait.h>

#include "spelling.h"
#include "stamps.h"
#include "threads.h"

#define READERS		2
#define BATCH		8
#define STEPS_MAX	64
#define OVERLAPS_MIN	2
#define ROUNDS_MAX	2000

struct moving_race {
	struct kunit *test;
	struct kshape_container *holder;	/* a Map: each array under its number */
	struct kshape_container *array;
	struct kshape_value stamps[STAMP_FORMS];
	u32 number;
	u32 number_seen;			/* the latest that a reader has taken up */
	wait_queue_head_t taken_up;
	atomic_t reading[2];			/* passes under way, by the parity of the number */
	bool has_holes;
	bool over;
	u32 overlaps[STEPS_MAX];		/* how often each step began amid a pass */
	const char *fault;
};

static void check(struct moving_race *race, u32 number, struct kshape_value value)
{
	if (kshape_is_absent(value) ? !race->has_holes : !is_stamped(value, number))
		WRITE_ONCE(race->fault, value.type ? "a foreign value" : "a false hole");
}

/* The array always has more than BATCH elements. */
static void read_ends(struct moving_race *race, struct kshape_container *array, u32 number)
{
	struct kshape_cursor cursor = {};
	struct kshape_entry entries[BATCH];
	struct kshape_value values[BATCH];
	int count, i;

	check(race, number, kshape_get(array, kshape_int(0)));
	count = kshape_read(array, &cursor, entries, BATCH);
	for (i = 0; i < count; i++)
		check(race, number, entries[i].key.bits == i ? entries[i].value : kshape_absent());
	/* Whatever has gone from the end meanwhile reads as absent. */
	count = kshape_array_get_range(array, kshape_size(array) - BATCH, values, BATCH);
	for (i = 0; i < count; i++)
		if (!kshape_is_absent(values[i]))
			check(race, number, values[i]);
}

static void make_pass(struct moving_race *race, struct kshape_container *array, u32 number)
{
	atomic_inc(&race->reading[number % 2]);
	if (READ_ONCE(race->number_seen) < number) {
		cmpxchg(&race->number_seen, number - 1, number);
		wake_up(&race->taken_up);
	}
	rcu_read_lock();
	read_ends(race, array, number);
	rcu_read_unlock();
	if (!race->has_holes && kshape_array_includes(array, kshape_undefined(), -1))
		check(race, number, kshape_absent());
	atomic_dec(&race->reading[number % 2]);
}

static void keep_reading(void *item)
{
	struct moving_race *race = item;

	while (!READ_ONCE(race->over)) {
		u32 number = READ_ONCE(race->number);
		struct kshape_container *array;

		rcu_read_lock();
		array = kshape_to_container(kshape_get(race->holder, kshape_int(number)));
		kshape_hold(array);
		rcu_read_unlock();
		do {
			if (array)
				make_pass(race, array, number);
			take_turns();
		} while (array && READ_ONCE(race->number) == number && !READ_ONCE(race->over));
		kshape_put(array);
	}
}

static void stop_reading(void *item)
{
	struct moving_race *race = item;

	WRITE_ONCE(race->over, true);
}

/* Turn the readers to a new array with no holes, of one of the six kinds or a dictionary. */
static void start_array(struct moving_race *race, u32 kind, u32 length)
{
	enum stamp_form form = min(kind / 2, STAMP_STRING);
	u32 longest = kind == KSHAPE_DICTIONARY ? KSHAPE_LENGTH_MAX : length + kind % 2;
	struct kunit *test = race->test;
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	struct kshape_container *stamps = new_container(test, KSHAPE_ARRAY);
	u32 number = race->number + 1, i;

	for (i = 0; i < STAMP_FORMS; i++) {
		KUNIT_ASSERT_EQ(test, push_stamped(stamps, number, i), 0);
		race->stamps[i] = lookup(stamps, kshape_int(i));
	}
	for (i = 0; i < length; i++)
		KUNIT_ASSERT_EQ(test, kshape_push(array, race->stamps[form]), 0);
	KUNIT_ASSERT_EQ(test, kshape_array_set_length(array, longest), 0);
	KUNIT_ASSERT_EQ(test, kshape_array_set_length(array, length), 0);
	must_set(test, race->holder, kshape_int(number), kshape_ref(array));
	WRITE_ONCE(race->number, number);
	kshape_delete(race->holder, kshape_int(number - 1));
	race->array = array;
	wait_event(race->taken_up, READ_ONCE(race->number_seen) == number);
}

/* Without preemption, passes only alternate with steps. */
static void begin_step(struct moving_race *race, u32 step)
{
	KUNIT_ASSERT_LT(race->test, step, STEPS_MAX);
	if (atomic_read(&race->reading[race->number % 2]) || !IS_ENABLED(CONFIG_PREEMPTION))
		race->overlaps[step]++;
}

static void end_step(struct moving_race *race, int err, u32 kind)
{
	KUNIT_ASSERT_GE(race->test, err, 0);
	KUNIT_ASSERT_EQ(race->test, array_of(race->test, race->array).kind, kind);
	take_turns();
}

/* A write that readers must overlap, and the kind that it must leave. */
#define STEP(race, step, write, kind) (begin_step(race, step), end_step(race, write, kind))

static u32 first_step_short_of_overlaps(struct moving_race *race, u32 steps)
{
	u32 step = 0;

	while (step < steps && race->overlaps[step] >= OVERLAPS_MIN)
		step++;
	return step;
}

/* @round returns its count of steps.  Rounds go on until readers have overlapped each. */
static void run_race(struct kunit *test, u32 (*round)(struct moving_race *), bool has_holes,
		     u32 rounds_min)
{
	struct moving_race *race = new_zeros(test, 1, sizeof(*race));
	struct test_thread *readers[READERS];
	u32 rounds = 0, steps, i;

	race->test = test;
	race->holder = new_container(test, KSHAPE_MAP);
	race->has_holes = has_holes;
	init_waitqueue_head(&race->taken_up);
	for (i = 0; i < READERS; i++) {
		readers[i] = spawn(test, keep_reading, race);
		at_end(test, stop_reading, race);
	}
	do {
		steps = round(race);
	} while (++rounds < ROUNDS_MAX && !READ_ONCE(race->fault) &&
		 (rounds < rounds_min || first_step_short_of_overlaps(race, steps) < steps));
	stop_reading(race);
	for (i = 0; i < READERS; i++)
		join(test, readers[i]);
	KUNIT_ASSERT_NULL_MSG(test, race->fault, "%s", race->fault);
	KUNIT_EXPECT_EQ(test, first_step_short_of_overlaps(race, steps), steps);
}

static int store(struct moving_race *race, u32 index, enum stamp_form form)
{
	return kshape_set(race->array, kshape_int(index), race->stamps[form]);
}

static int splice(struct moving_race *race, s64 start, u32 remove, enum stamp_form form, u32 count)
{
	struct kshape_value values[] = { race->stamps[form], race->stamps[form] };

	return kshape_array_splice(race->array, start, remove, values, count, NULL);
}

/* From each of the six kinds: to a dictionary and back, wider, and through each integrity. */
static u32 change_kinds(struct moving_race *race)
{
	u32 step = 0, kind, level;

	for (kind = KSHAPE_PACKED_SMI; kind <= KSHAPE_HOLEY_ELEMENTS; kind++) {
		enum stamp_form form = kind / 2;

		start_array(race, kind, 12);
		STEP(race, step++, store(race, 2000, form), KSHAPE_DICTIONARY);
		KUNIT_ASSERT_EQ(race->test, kshape_array_set_length(race->array, 12), 0);
		STEP(race, step++, store(race, 12, form), kind | 1);

		start_array(race, kind & ~1, 12);
		if (kind % 2)
			STEP(race, step++, kshape_delete(race->array, kshape_int(1)), kind);
		while (form < STAMP_STRING) {
			form++;
			STEP(race, step++, store(race, 0, form), 2 * form + kind % 2);
		}

		start_array(race, kind, 12);
		for (level = KSHAPE_NONEXTENSIBLE; level <= KSHAPE_FROZEN; level++)
			STEP(race, step++, kshape_restrict(race->array, level),
			     KSHAPE_PACKED_ELEMENTS + 2 * level + kind % 2);
	}
	start_array(race, KSHAPE_PACKED_ELEMENTS, 12);
	kshape_restrict(race->array, KSHAPE_NONEXTENSIBLE);
	STEP(race, step++, kshape_delete(race->array, kshape_int(1)), KSHAPE_HOLEY_NONEXTENSIBLE);
	STEP(race, step++, kshape_array_pop(race->array, NULL), KSHAPE_DICTIONARY);
	return step;
}

/* The array swells and ebbs, so its store is also grown and trimmed. */
static u32 move_elements(struct moving_race *race)
{
	u32 kind, step, i;

	for (kind = KSHAPE_PACKED_SMI; kind <= KSHAPE_HOLEY_ELEMENTS; kind++) {
		enum stamp_form form = kind / 2;

		start_array(race, kind, 12);
		step = 5 * kind;
		for (i = 0; i < 12; i++) {
			STEP(race, step, splice(race, 0, 0, form, 2), kind);
			STEP(race, step + 1, splice(race, 3, 1, form, 2), kind);
		}
		for (i = 0; i < 12; i++) {
			STEP(race, step + 2, kshape_array_shift(race->array, NULL), kind);
			STEP(race, step + 3, splice(race, 2, 2, form, 1), kind);
			STEP(race, step + 4, kshape_array_pop(race->array, NULL), kind);
		}
	}
	return step + 5;
}

/* A dictionary frees the nodes that leave it, where a reader with the old window looks. */
static u32 drain_dictionary(struct moving_race *race)
{
	u32 i;

	start_array(race, KSHAPE_DICTIONARY, 200);
	for (i = 0; i < 90; i++) {
		STEP(race, 0, kshape_array_shift(race->array, NULL), KSHAPE_DICTIONARY);
		STEP(race, 1, kshape_array_pop(race->array, NULL), KSHAPE_DICTIONARY);
	}
	STEP(race, 2, splice(race, 2, 3, STAMP_DOUBLE, 1), KSHAPE_DICTIONARY);
	return 3;
}

static void readers_race_every_change_of_kind(struct kunit *test)
{
	run_race(test, change_kinds, true, 4);
}

static void readers_race_shifts_and_splices(struct kunit *test)
{
	run_race(test, move_elements, false, 5);
}

static void readers_see_no_holes_in_a_dictionary_that_drains(struct kunit *test)
{
	run_race(test, drain_dictionary, false, 15);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(readers_race_every_change_of_kind),
	KUNIT_CASE_SLOW(readers_race_shifts_and_splices),
	KUNIT_CASE_SLOW(readers_see_no_holes_in_a_dictionary_that_drains),
	{}
};

KSHAPE_SUITE("array-races", cases);
