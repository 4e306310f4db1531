// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Readers, writers and signals against changes of prototype, attributes and representation. */
#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <kshape/atomic.h>

#include "lineage.h"
#include "race.h"
#include "threads.h"

#define KEYS		16
#define OWN_KEYS	2
/* Every prototype has this one, each at another offset. */
#define INHERITED	5
#define PROTOTYPES	6

struct heir_reader {
	struct kshape_container *holder;	/* a Map, with the heir under null */
	struct kshape_site *named, *keyed;
	const char *fault;
	atomic_t passes;
	bool over;
};

static const char *check_heir(struct heir_reader *reader, u32 key)
{
	struct kshape_container *heir;
	struct kshape_value value;

	guard(rcu)();
	heir = kshape_get(reader->holder, kshape_null()).container;
	if (!is_stamped(kshape_site_get(reader->named, heir), INHERITED) ||
	    !is_stamped(kshape_get(heir, name_of(INHERITED)), INHERITED))
		return "a name that every prototype has was missed, or had another's value";
	value = kshape_site_get_key(reader->keyed, heir, name_of(key));
	return kshape_is_absent(value) || is_stamped(value, key) ?
		       NULL :
		       "a keyed site gave another's value";
}

static void keep_reading_the_heir(void *item)
{
	struct heir_reader *reader = item;

	while (!READ_ONCE(reader->over) && !reader->fault) {
		reader->fault = check_heir(reader, atomic_inc_return(&reader->passes) % KEYS);
		take_turns();
	}
}

static void stop_reading(void *item)
{
	WRITE_ONCE(((struct heir_reader *)item)->over, true);
}

static void stamp(struct kunit *test, struct kshape_container *object, u32 key, u32 form)
{
	KUNIT_ASSERT_EQ(test, set_stamped(object, key, form % STAMP_FORMS), 0);
}

static struct kshape_container *new_prototype(struct kunit *test, u32 number)
{
	struct kshape_container *prototype = new_spelt(test, "");
	u32 i;

	for (i = 0; i <= number % PROTOTYPES; i++)
		stamp(test, prototype, INHERITED + number % PROTOTYPES - i, number + i);
	if (number % 5 == 4)
		make_dictionary(test, prototype);
	return prototype;
}

static struct kshape_container *new_stamped_heir(struct kunit *test, u32 number)
{
	struct kshape_container *prototype = new_prototype(test, number);
	struct kshape_container *heir = new_heir(test, prototype, "");

	put_early(test, prototype);
	stamp(test, heir, 0, STAMP_SMI);
	stamp(test, heir, 1, STAMP_SMI);
	return heir;
}

/* Under a new prototype the fields are new too, so they widen from the start. */
static void change_heir(struct kunit *test, struct race *race, struct kshape_container *heir,
			u32 number)
{
	struct kshape_container *prototype = new_prototype(test, number);
	bool shaped = shape_of(test, heir);
	u32 form;

	stamp(test, heir, 0, STAMP_SMI);
	must_inherit(test, heir, prototype);
	race_note_change(race);
	for (form = STAMP_SMI; form <= STAMP_STRING; form++) {
		stamp(test, heir, 0, form);
		KUNIT_ASSERT_EQ(test, representation_of(heir, name_of(0)),
				shaped ? KSHAPE_REPRESENT_SMI + form : KSHAPE_REPRESENT_TAGGED);
		/* Names take turns in one slot of the heir, and in one of its prototype. */
		stamp(test, heir, INHERITED + form, form);
		stamp(test, prototype, KEYS - 1 - form, form);
		race_note_change(race);
		must_delete(test, heir, name_of(INHERITED + form));
		must_delete(test, prototype, name_of(KEYS - 1 - form));
	}
	must_define(test, heir, name_of(1), kshape_absent(), number % 2 ? KSHAPE_NONWRITABLE : 0);
	put_early(test, prototype);
}

static void readers_race_changes_of_prototype(struct kunit *test)
{
	struct race_rules rules = { .keys = KEYS, .stay_below = OWN_KEYS, .stay_every = 1 };
	struct heir_reader *reader = new_zeros(test, 1, sizeof(*reader));
	struct kshape_container *heir = new_stamped_heir(test, 0);
	struct race *race = race_start(test, rules, heir);
	struct test_thread *thread;
	u32 round, overlaps = 0;

	reader->holder = new_container(test, KSHAPE_MAP);
	reader->named = new_site(test, name_of(INHERITED));
	reader->keyed = new_site(test, kshape_absent());
	must_set(test, reader->holder, kshape_null(), kshape_ref(heir));
	thread = spawn(test, keep_reading_the_heir, reader);
	at_end(test, stop_reading, reader);

	for (round = 1; race_goes_on(race, overlaps < 12 ? U32_MAX : 40); round++) {
		int passes = atomic_read(&reader->passes);

		change_heir(test, race, heir, round);
		overlaps += atomic_read(&reader->passes) != passes;
		if (round % 8 == 6) {
			stamp(test, heir, 2, round);
			stamp(test, heir, 3, round);
			delete_range(test, heir, 2, 3);
			KUNIT_ASSERT_EQ(test, shape_of(test, heir), 0);
		} else if (round % 8 == 0) {
			put_early(test, heir);
			heir = new_stamped_heir(test, round);
			race_publish(race, heir);
			must_set(test, reader->holder, kshape_null(), kshape_ref(heir));
		}
		if (READ_ONCE(reader->fault))
			break;
	}
	stop_reading(reader);
	join(test, thread);
	race_finish(race);
	KUNIT_EXPECT_NULL_MSG(test, reader->fault, "%s", reader->fault);
	KUNIT_EXPECT_GE(test, overlaps, 12);
}

struct suitor {
	struct kshape_container *self, *other;
	u32 wins, refusals, cycles;
	atomic_t *unfinished;
};

/* While it inherits from the other, the other cannot inherit from it. */
static void keep_inheriting(void *item)
{
	struct suitor *suitor = item;
	bool finished = false;

	while (atomic_read(suitor->unfinished) > 0) {
		int err = kshape_object_set_prototype(suitor->self, suitor->other);

		suitor->wins += !err;
		suitor->refusals += err == -ELOOP;
		suitor->cycles += !err && prototype_of(suitor->other);
		if (suitor->wins % 2)
			usleep_range(20, 100);
		kshape_object_set_prototype(suitor->self, NULL);
		usleep_range(20, 100);
		if (!finished &&
		    (suitor->cycles || (suitor->wins >= 50 && suitor->refusals >= 10))) {
			finished = true;
			atomic_dec(suitor->unfinished);
		}
	}
}

static void two_writers_cannot_close_a_cycle_of_prototypes(struct kunit *test)
{
	struct kshape_container *objects[] = { new_spelt(test, "a"), new_spelt(test, "b") };
	struct suitor *suitors = new_zeros(test, 2, sizeof(*suitors));
	atomic_t *unfinished = new_zeros(test, 1, sizeof(*unfinished));
	struct test_thread *threads[2];
	unsigned int i;

	atomic_set(unfinished, 1);
	for (i = 0; i < 2; i++) {
		suitors[i] = (struct suitor){ objects[i], objects[!i], .unfinished = unfinished };
		threads[i] = spawn(test, keep_inheriting, &suitors[i]);
	}
	for (i = 0; i < 2; i++) {
		join(test, threads[i]);
		KUNIT_EXPECT_EQ(test, suitors[i].cycles, 0);
	}
	KUNIT_EXPECT_GE(test, suitors[0].refusals + suitors[1].refusals, 10);
}

#define CONTESTS 4000

static void keep_defining(void *object)
{
	for (unsigned int i = 0; i < CONTESTS; i++) {
		kshape_object_define(object, kshape_text("a"), kshape_int(1), KSHAPE_NONWRITABLE);
		kshape_delete(object, kshape_text("a"));
		cond_resched();
	}
}

static void a_failed_condition_comes_before_a_refusal(struct kunit *test)
{
	struct kshape_container *object = new_spelt(test, "b");
	struct test_thread *thread;
	int err = 0;

	make_dictionary(test, object);
	thread = spawn(test, keep_defining, object);
	for (unsigned int i = 0; i < CONTESTS && !err; i++) {
		err = kshape_set_if_absent(object, kshape_text("a"), kshape_int(2));
		err = err == -ECANCELED ? 0 : err;
		cond_resched();
	}
	join(test, thread);
	KUNIT_EXPECT_EQ(test, err, 0);
}

static void a_killed_task_is_told_of_the_freeze_that_it_made(struct kunit *test)
{
	struct kshape_container *objects[] = { new_spelt(test, "a"), new_spelt(test, "a") };

	make_dictionary(test, objects[1]);
	for (unsigned int i = 0; i < ARRAY_SIZE(objects); i++) {
		int level;

		allow_signal(SIGKILL);
		send_sig(SIGKILL, current, 1);
		level = kshape_restrict(objects[i], KSHAPE_FROZEN);
		disallow_signal(SIGKILL);
		KUNIT_EXPECT_EQ(test, level, KSHAPE_FROZEN);
		KUNIT_EXPECT_EQ(test, kshape_restrict(objects[i], KSHAPE_EXTENSIBLE), level);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(readers_race_changes_of_prototype),
	KUNIT_CASE_SLOW(two_writers_cannot_close_a_cycle_of_prototypes),
	KUNIT_CASE_SLOW(a_failed_condition_comes_before_a_refusal),
	KUNIT_CASE(a_killed_task_is_told_of_the_freeze_that_it_made),
	{}
};

KSHAPE_SUITE("object-races", cases);
