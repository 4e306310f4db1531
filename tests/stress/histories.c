// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Threads and softirqs race on one key of a fresh container, and their histories are checked. */
#include <stdio.h>
#include <sys/param.h>

#include "linear.h"
#include "stress.h"

/* The first actors are softirqs, one on each CPU. */
#define SOFTIRQS	2
#define TICKS		24
#define NEIGHBOURS	200

static struct {
	uint32_t type;
	uint32_t handle;
	int64_t base;
	bool removes;		/* which soon makes an object a dictionary */
	struct kshape_mapping clock;
} contest;

static struct history histories[ACTORS];

static uint32_t tick(void)
{
	return ++*(atomic_uint *)contest.clock.data;
}

static struct kshape_datum datum_of(int64_t value)
{
	return value == NOTHING ? ABSENT : kshape_int(value);
}

static void perform(struct event *event)
{
	static const uint16_t codes[] = {
		[EVENT_GET] = KSHAPE_OP_GET,
		[EVENT_SET] = KSHAPE_OP_SET,
		[EVENT_DELETE] = KSHAPE_OP_DELETE,
		[EVENT_ADD] = KSHAPE_OP_ADD,
		[EVENT_SET_IF] = KSHAPE_OP_SET_IF,
		[EVENT_EXCHANGE] = KSHAPE_OP_EXCHANGE,
	};
	bool may_miss = event->kind == EVENT_GET || event->kind == EVENT_DELETE;
	struct kshape_op op = {
		.code = codes[event->kind],
		.handle = contest.handle,
		.key = subject_in(contest.type),
		.value = may_miss ? ABSENT : datum_of(event->value),
		.result = datum_of(event->expected),
	};
	int error;

	event->call = tick();
	error = kshape_op(session.store, &op);
	event->done = tick();

	MAY(error, may_miss ? -ENOENT : event->kind == EVENT_SET_IF ? -ECANCELED : 0);
	if (event->kind == EVENT_DELETE || event->kind == EVENT_SET_IF)
		event->result = !error;
	else
		event->result = number_in(op.result);
}

/* Other keys come and go, so the subject moves to new tables, shapes and kinds. */
static void disturb(void)
{
	uint32_t number = SUBJECT_INDEX + 1 + random_below(NEIGHBOURS);
	struct text text;
	struct kshape_datum key = contest.type != KSHAPE_OBJECT ? kshape_int(number) :
				  key_of(OBJECT, number % 24, &text);

	if (contest.removes && ONE_IN(2))
		MAY(kshape_delete(session.store, contest.handle, key), -ENOENT);
	else
		MUST(kshape_set(session.store, contest.handle, key,
				ONE_IN(64) ? kshape_null() : ONE_IN(32) ? kshape_double(0.5) :
									  kshape_int(1)));
}

static void act(struct history *history)
{
	int64_t latest = NOTHING;

	for (history->count = 0; history->count < EVENTS_MAX; history->count++) {
		struct event *event = &history->events[history->count];

		*event = (struct event){ .kind = random_below(EVENT_EXCHANGE + 1) };
		if (event->kind == EVENT_DELETE && !contest.removes)
			event->kind = EVENT_GET;
		event->value = event_value(event->kind, contest.base, random_bits());
		if (event->kind == EVENT_SET_IF) {
			event->expected = latest;
			if (contest.removes && latest != NOTHING && ONE_IN(4))
				event->value = NOTHING;
		}
		perform(event);
		latest = event->kind == EVENT_GET || event->kind == EVENT_ADD ? event->result :
			 event->kind == EVENT_DELETE ? NOTHING : event->value;
		if (ONE_IN(4))
			disturb();
	}
}

static void run_actor(uint32_t actor)
{
	struct history *history = &histories[actor];
	struct request request = {
		.job = JOB_HISTORY,
		.rounds = TICKS,
		.base = contest.base,
		.history = ADDRESS(history),
	};

	if (actor < SOFTIRQS)
		MUST(ask_kernel(&request));
	else
		act(history);
}

static void print_events(uint32_t actor, uint32_t stuck)
{
	static const char *const kinds[] = { "get", "set", "delete", "add", "set-if", "exchange" };
	const struct history *history = &histories[actor];

	for (uint32_t i = MAX(stuck, 3) - 3; i < MIN(stuck + 2, history->count); i++) {
		const struct event *event = &history->events[i];

		printf("# %s %u %c [%u, %u] %s %lld, expected %lld: %lld\n",
		       actor < SOFTIRQS ? "softirq" : "thread", actor, i == stuck ? '>' : ' ',
		       event->call, event->done, kinds[event->kind], event->value, event->expected,
		       event->result);
	}
}

static bool overlaps_another(uint32_t actor, const struct event *event, uint32_t *passed)
{
	for (uint32_t other = 0; other < ACTORS; other++) {
		const struct history *history = &histories[other];

		while (passed[other] < history->count &&
		       history->events[passed[other]].done < event->call)
			passed[other]++;
		if (other != actor && passed[other] < history->count &&
		    history->events[passed[other]].call < event->done)
			return true;
	}
	return false;
}

/* Histories with no overlaps would pass with no locks at all. */
static void count_overlaps(uint32_t actor)
{
	uint32_t passed[ACTORS] = {}, overlaps = 0;

	for (uint32_t i = 0; i < histories[actor].count; i++)
		overlaps += overlaps_another(actor, &histories[actor].events[i], passed);
	board->feats[actor < SOFTIRQS ? SOFTIRQ_OVERLAPS : OVERLAPS] += overlaps;
	board->feats[EVENTS] += histories[actor].count;
}

static void check_histories(void)
{
	uint32_t stuck[ACTORS];
	bool good = is_linearisable(histories, stuck);

	for (uint32_t actor = 0; actor < ACTORS; actor++) {
		if (good)
			count_overlaps(actor);
		else
			print_events(actor, stuck[actor]);
	}
	if (!good)
		fail(HERE, "a history of %s is not linearisable: no event marked > can be next",
		     kshape_type_noun(contest.type));
}

/* Each type in turn, with numbers that are small, that fill a word, and that need a box. */
ROLE(historian, 3, ONLY_LASTING | SPARED)
{
	static const int64_t bases[] = { 0, 0, 1LL << 40, 1LL << 62 };

	if (!contest.clock.data)
		MUST(kshape_array_map(session.store, at_member(CLOCK), KSHAPE_OPEN_WRITE,
				      &contest.clock));
	*(atomic_uint *)contest.clock.data = 0;
	contest.type = keyed_type(session.step);
	contest.base = bases[random_below(ARRAY_SIZE(bases))];
	contest.removes = ONE_IN(2);
	contest.handle = new_handle(session.store, contest.type);
	MUST(kshape_set_at(session.store, at_member(HISTORY),
			   kshape_container(contest.type, contest.handle)));
	race_on_cpus(ACTORS, run_actor);
	check_histories();
}
