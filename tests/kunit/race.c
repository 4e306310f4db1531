// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/timer.h>
#include <kshape/site.h>

#include "race.h"
#include "threads.h"

/* Passes of each reader that must overlap a change, and the rounds allowed for that. */
#define OVERLAPS_MIN	12
#define ROUNDS_MAX	100000
#define LOOKUPS		32U
#define SITES		16U

enum { LOOKER, WALKER, SOFTIRQ, READERS };

struct reader {
	struct race *race;
	u32 next_key;
	int changes_seen;
	atomic_t overlaps;
};

struct race {
	struct kunit *test;
	struct race_rules rules;
	struct kshape_container *holder;	/* a Map, with the subject under null */
	struct kshape_site *sites[SITES];	/* for an object's first names */
	struct reader readers[READERS];
	struct test_thread *threads[SOFTIRQ];
	struct timer_list timer;
	atomic_t changes;
	u32 rounds;
	bool over;
	const char *fault;			/* the first that a reader found */
	u32 fault_key;
};

static void report(struct race *race, const char *fault, u32 key)
{
	if (!cmpxchg(&race->fault, NULL, fault))
		race->fault_key = key;
}

static bool stays(const struct race_rules *rules, u32 key)
{
	return key < rules->stay_below && key % rules->stay_every == 0;
}

static void check_value(struct race *race, u32 key, struct kshape_value value)
{
	if (!kshape_is_absent(value) && !is_stamped(value, key))
		report(race, "a value that was never written under this key", key);
	else if (kshape_is_absent(value) && stays(&race->rules, key))
		report(race, "a lookup missed a key that stays", key);
}

static struct kshape_container *subject_of(struct race *race)
{
	return kshape_to_container(kshape_get(race->holder, kshape_null()));
}

static void end_pass(struct reader *reader)
{
	int changes = atomic_read(&reader->race->changes);

	if (changes != reader->changes_seen)
		atomic_inc(&reader->overlaps);
	reader->changes_seen = changes;
}

/* Values are checked last, so that writers have time to free them too early. */
static void look_up(struct reader *reader)
{
	struct race *race = reader->race;
	struct kshape_entry entries[LOOKUPS];
	struct kshape_container *subject;
	u32 keys = race->rules.keys, first = reader->next_key, i;

	guard(rcu)();
	subject = subject_of(race);
	for (i = 0; i < LOOKUPS; i++) {
		entries[i].key = key_in(subject, (first + i) % keys);
		if (i < LOOKUPS / 2)
			entries[i].value = kshape_get(subject, entries[i].key);
	}
	kshape_get_many(subject, entries + LOOKUPS / 2, LOOKUPS / 2);
	for (i = 0; i < SITES && race->sites[i]; i++)
		check_value(race, i, kshape_site_get(race->sites[i], subject));
	for (i = 0; i < LOOKUPS; i++)
		check_value(race, (first + i) % keys, entries[i].value);
	reader->next_key = (first + LOOKUPS + 1) % keys;
	end_pass(reader);
}

static void keep_looking_up(void *item)
{
	struct reader *reader = item;

	while (!READ_ONCE(reader->race->over)) {
		look_up(reader);
		take_turns();
	}
}

static void look_up_in_softirq(struct timer_list *timer)
{
	struct race *race = container_of(timer, struct race, timer);

	if (!in_serving_softirq())
		report(race, "the timer is not in softirq", 0);
	look_up(&race->readers[SOFTIRQ]);
	mod_timer(timer, jiffies + 1);
}

/* The inverse of key_in(). */
static u32 number_of(struct kshape_value key)
{
	u32 number;

	if (key.type != KSHAPE_STRING)
		return key.bits;
	return kstrtou32(kshape_bytes(&key) + 1, 10, &number) ? U32_MAX : number;
}

struct walk {
	u32 next_stayer;
	u32 least;
};

static void check_entry(struct race *race, struct walk *walk, struct kshape_entry entry)
{
	u32 key = number_of(entry.key);

	if (key >= race->rules.keys || !is_stamped(entry.value, key))
		report(race, "a cursor read an entry that was never written", key);
	if (race->rules.ascending && key < walk->least)
		report(race, "a cursor went back", key);
	walk->least = key + 1;
	if (!stays(&race->rules, key))
		return;
	if (key != walk->next_stayer)
		report(race, "a cursor skipped or repeated a key that stays", key);
	walk->next_stayer = key + race->rules.stay_every;
}

static void walk_once(struct race *race, struct kshape_container *subject, u32 batch)
{
	struct kshape_entry entries[LOOKUPS];
	struct kshape_cursor cursor = {};
	struct walk walk = {};
	u32 found, i;

	while (!kshape_cursor_done(&cursor)) {
		rcu_read_lock();
		found = kshape_read(subject, &cursor, entries, batch);
		for (i = 0; i < found; i++)
			check_entry(race, &walk, entries[i]);
		rcu_read_unlock();
		take_turns();
	}
	if (walk.next_stayer < race->rules.stay_below)
		report(race, "a cursor ended before a key that stays", walk.next_stayer);
}

static void keep_walking(void *item)
{
	struct reader *reader = item;
	struct race *race = reader->race;
	struct kshape_container *held = NULL;
	u32 pass;

	for (pass = 0; !READ_ONCE(race->over); pass++) {
		struct kshape_container *old = NULL, *subject;

		rcu_read_lock();
		subject = subject_of(race);
		if (subject != held) {
			old = held;
			held = kshape_hold(subject);
		}
		rcu_read_unlock();
		kshape_put(old);
		walk_once(race, held, 1 + pass * 7 % LOOKUPS);
		end_pass(reader);
	}
	kshape_put(held);
}

static void stop_readers(void *item)
{
	struct race *race = item;

	WRITE_ONCE(race->over, true);
	timer_shutdown_sync(&race->timer);
}

struct race *race_start(struct kunit *test, struct race_rules rules,
			struct kshape_container *subject)
{
	struct race *race = new_zeros(test, 1, sizeof(*race));
	u32 i;

	race->test = test;
	race->rules = rules;
	race->holder = new_container(test, KSHAPE_MAP);
	race_publish(race, subject);
	for (i = 0; i < SITES && kshape_ref(subject).type == KSHAPE_OBJECT; i++)
		race->sites[i] = new_site(test, name_of(i));
	for (i = 0; i < READERS; i++)
		race->readers[i].race = race;

	timer_setup(&race->timer, look_up_in_softirq, 0);
	for (i = 0; i < ARRAY_SIZE(race->threads); i++) {
		race->threads[i] = spawn(test, i == LOOKER ? keep_looking_up : keep_walking,
					 &race->readers[i]);
		at_end(test, stop_readers, race);
	}
	mod_timer(&race->timer, jiffies + 1);
	return race;
}

/* Turn the readers to another container, which already has the keys that stay. */
void race_publish(struct race *race, struct kshape_container *subject)
{
	must_set(race->test, race->holder, kshape_null(), kshape_ref(subject));
}

/* For a change of representation that the writer has seen happen. */
void race_note_change(struct race *race)
{
	atomic_inc(&race->changes);
	take_turns();
}

static int fewest_overlaps(struct race *race)
{
	int fewest = INT_MAX, i;

	for (i = 0; i < READERS; i++)
		fewest = min(fewest, atomic_read(&race->readers[i].overlaps));
	return fewest;
}

/* A race lasts until every reader has met enough changes, however slow the machine is. */
bool race_goes_on(struct race *race, u32 min_rounds)
{
	if (READ_ONCE(race->fault) || race->rounds == ROUNDS_MAX ||
	    (race->rounds >= min_rounds && fewest_overlaps(race) >= OVERLAPS_MIN))
		return false;
	race->rounds++;
	return true;
}

/* Return: The rounds that were run. */
u32 race_finish(struct race *race)
{
	struct kunit *test = race->test;

	KUNIT_EXPECT_GE(test, fewest_overlaps(race), OVERLAPS_MIN);
	stop_readers(race);
	join(test, race->threads[LOOKER]);
	join(test, race->threads[WALKER]);
	KUNIT_EXPECT_NULL_MSG(test, race->fault, "%s: key %u", race->fault, race->fault_key);
	return race->rounds;
}
