// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The torture test's own checks, on what is known to be good and known to be bad. */
#include "linear.h"
#include "stress.h"

#define GET(call, done, got)		{ EVENT_GET, call, done, 0, 0, got }
#define PUT(call, done, value)		{ EVENT_SET, call, done, value, 0, 0 }
#define DELETE(call, done, found)	{ EVENT_DELETE, call, done, 0, 0, found }
#define ADD(call, done, amount, sum)	{ EVENT_ADD, call, done, amount, 0, sum }
#define SET_IF(call, done, old, new, did) { EVENT_SET_IF, call, done, new, old, did }
#define EXCHANGE(call, done, new, old)	{ EVENT_EXCHANGE, call, done, new, 0, old }

/* Each event is another actor's. */
struct example {
	const char *name;
	struct event events[ACTORS];
};

static const struct example good[] = {
	{ "nothing is there at first", { GET(1, 2, NOTHING), DELETE(3, 4, false) } },
	{ "a read during a write gets the old", { PUT(1, 4, 7), GET(2, 3, NOTHING) } },
	{ "or the new", { PUT(1, 4, 7), GET(2, 3, 7) } },
	{ "the first to be called is last", { PUT(1, 4, 7), PUT(2, 3, 8), GET(5, 6, 7) } },
	{ "the last to end is first", { PUT(1, 4, 7), PUT(2, 3, 8), GET(5, 6, 8) } },
	{ "adds in either order", { ADD(1, 3, 1, 3), ADD(2, 4, 2, 2), GET(5, 6, 3) } },
	{ "one set-if wins", { SET_IF(1, 3, NOTHING, 7, false), SET_IF(2, 4, NOTHING, 8, true) } },
	{ "a set-if deletes", { PUT(1, 2, 7), SET_IF(3, 4, 7, NOTHING, true), ADD(5, 6, 1, 1) } },
	{ "exchanges chain", { EXCHANGE(1, 6, 7, 9), EXCHANGE(2, 5, 8, 0), EXCHANGE(3, 4, 9, 8) } },
};

static const struct example bad[] = {
	{ "a value from nowhere", { PUT(1, 4, 7), GET(2, 3, 8) } },
	{ "a value from the future", { GET(1, 2, 7), PUT(3, 4, 7) } },
	{ "a stale read", { PUT(1, 2, 7), PUT(3, 4, 8), GET(5, 6, 7) } },
	{ "a key missed", { PUT(1, 2, 7), PUT(3, 6, 8), GET(4, 5, NOTHING) } },
	{ "the new and then the old", { PUT(1, 6, 7), GET(2, 3, 7), GET(4, 5, NOTHING) } },
	{ "a lost add", { ADD(1, 3, 1, 1), ADD(2, 4, 1, 1) } },
	{ "two set-ifs win", { SET_IF(1, 3, NOTHING, 7, true), SET_IF(2, 4, NOTHING, 8, true) } },
	{ "a set-if fails for no reason", { PUT(1, 2, 7), SET_IF(3, 4, 7, 8, false) } },
	{ "a failed set-if writes", { SET_IF(1, 2, 7, 8, false), GET(3, 4, 8) } },
	{ "two deletes find it", { PUT(1, 2, 7), DELETE(3, 5, true), DELETE(4, 6, true) } },
	{ "a deleted key is back", { PUT(1, 2, 7), DELETE(3, 4, true), GET(5, 6, 7) } },
	{ "a value is taken twice", { PUT(1, 2, 7), EXCHANGE(3, 5, 8, 7), EXCHANGE(4, 6, 9, 7) } },
	{ "writes in both orders",
	  { PUT(1, 9, 7), PUT(2, 10, 8), GET(3, 4, 7), GET(5, 6, 8), GET(7, 8, 7) } },
};

static struct history histories[ACTORS];
static uint32_t stuck[ACTORS];

static bool passes(const struct example *example)
{
	note("%s", example->name);
	for (uint32_t actor = 0; actor < ACTORS; actor++) {
		histories[actor].events[0] = example->events[actor];
		histories[actor].count = example->events[actor].done ? 1 : 0;
	}
	return is_linearisable(histories, stuck);
}

TEST(good_histories_pass)
{
	for (const struct example *example = good; example < ARRAY_END(good); example++)
		CHECK(passes(example));
}

TEST(bad_histories_fail)
{
	for (const struct example *example = bad; example < ARRAY_END(bad); example++)
		CHECK(!passes(example));
}

/* Actors call, add and return, each at a turn of its own that comes at random. */
static void interleave_adds(uint32_t each)
{
	uint32_t turns[ACTORS] = {}, clock = 0;
	int64_t sum = 0;

	while (clock < 3 * each * ACTORS) {
		uint32_t actor = random_below(ACTORS);
		struct event *event = &histories[actor].events[turns[actor] / 3];

		if (turns[actor] == 3 * each)
			continue;
		histories[actor].count = each;
		clock++;
		if (turns[actor] % 3 == 0)
			*event = (struct event)ADD(clock, 0, 2, 0);
		else if (turns[actor] % 3 == 1)
			event->result = sum += event->value;
		else
			event->done = clock;
		turns[actor]++;
	}
}

TEST(one_wrong_sum_in_a_long_history_is_found)
{
	for (uint32_t seed = 0; seed < 20; seed++) {
		uint32_t actor = seed % ACTORS, wrong;

		note("seed %u", seed);
		seed_random(seed);
		interleave_adds(100);
		CHECK(is_linearisable(histories, stuck));
		wrong = random_below(100);
		histories[actor].events[wrong].result--;
		CHECK(!is_linearisable(histories, stuck));
		CHECK_EQ(stuck[actor], wrong);
	}
}

TEST(a_proof_fits_only_whole_and_in_its_place)
{
	for (enum form form = 0; form < FORMS; form++) {
		struct text text;
		struct kshape_datum proof = make_proof(7, form, random_bits(), &text);
		struct kshape_datum other = proof;

		note("form %u", form);
		CHECK(is_proof(7, proof));
		CHECK(!is_proof(8, proof));
		other.type = proof.type == KSHAPE_INT ? KSHAPE_DOUBLE : KSHAPE_INT;
		CHECK(!is_proof(7, other));
		if (form == FORM_LONG_STRING)
			text.bytes[proof.len - 1] ^= 1;
		else
			proof.bits ^= 1 << 20;
		CHECK(!is_proof(7, proof));
	}
}

static bool meets(struct walk *walk, uint32_t slot)
{
	struct text key, text;

	return walk_may_meet(walk, key_of(walk->arena, slot, &key),
			     value_for(walk->arena, slot, FORMS, random_bits(), &text));
}

TEST(a_walk_must_meet_each_anchor_once)
{
	struct walk whole = { .arena = OBJECT }, skipping = whole, repeating = whole;

	CHECK(meets(&whole, 0) && meets(&whole, ROVER) && !walk_may_end(&whole));
	CHECK(meets(&whole, ANCHOR_STEP) && walk_may_end(&whole));
	CHECK(!meets(&skipping, ANCHOR_STEP));
	CHECK(meets(&repeating, 0) && !meets(&repeating, 0));
}
