// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A softirq's part in a history. */
#include <kshape/array.h>

#include "run.h"

#define EVENTS_PER_TICK 4

static int perform(struct event *event, struct kshape_container *container, struct kshape_value key)
{
	struct kshape_value result = kshape_absent();
	int err = 0;

	switch (event->kind) {
	case EVENT_GET:
		result = kshape_get(container, key);
		break;
	case EVENT_SET:
		err = kshape_set_nowait(container, key, kshape_int(event->value));
		break;
	case EVENT_ADD:
		err = kshape_add_nowait(container, key, kshape_int(event->value), &result);
		break;
	case EVENT_DELETE:
		err = kshape_delete_nowait(container, key);
		event->result = !err;
		return err == -ENOENT ? 0 : err;
	}
	/* An object takes no new field here, so such a write has only seen that there is none. */
	if (err == -ENOENT && kshape_ref(container).type == KSHAPE_OBJECT) {
		event->kind = EVENT_GET;
		event->result = NOTHING;
		return 0;
	}
	event->result = number_in(to_datum(result));
	return err;
}

/* Each type allows a softirq less than the one before. */
static enum event_kind choose_kind(struct run *run, u32 type)
{
	static const enum event_kind kinds[] = { EVENT_GET, EVENT_SET, EVENT_ADD, EVENT_DELETE };

	return kinds[roll_below(run, type == KSHAPE_MAP ? 4 : type == KSHAPE_OBJECT ? 3 : 1)];
}

void torture_history(struct run *run)
{
	atomic_t *clock = kshape_typed_array_data(member(run, CLOCK), KSHAPE_UINT32);
	struct kshape_container *container = member(run, HISTORY);
	struct history *history = &run->history;
	u32 type = kshape_ref(container).type;

	for (int i = 0; i < EVENTS_PER_TICK && history->count < EVENTS_MAX; i++) {
		struct event *event = &history->events[history->count];
		int err;

		event->kind = choose_kind(run, type);
		event->value = event_value(event->kind, run->request.base, roll(run));
		event->call = atomic_inc_return(clock);
		err = perform(event, container, subject_in(container));
		event->done = atomic_inc_return(clock);
		EXPECT(run, !err || is_refusal(err), "event %u gave %d\n", event->kind, err);
		/* A refusal is left out: if it changed anything, the rest will not add up. */
		history->count += !err;
	}
}
