// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A breadth-first search over the orders of events.  Orders that have taken the same events
 * and leave the same value have the same future, so few are alive at a time.
 */
#include "../device/runner.h"
#include "linear.h"

#define ORDERS_MAX 4096

struct order {
	uint32_t taken[ACTORS];
	int64_t value;
};

struct orders {
	uint32_t count;
	struct order all[ORDERS_MAX];
};

/* Return: Whether @event has the outcome that it should on *@value, which it then changes. */
static bool apply(const struct event *event, int64_t *value)
{
	int64_t old = *value;

	switch (event->kind) {
	case EVENT_GET:
		return event->result == old;
	case EVENT_SET:
		*value = event->value;
		return true;
	case EVENT_DELETE:
		*value = NOTHING;
		return event->result == (old != NOTHING);
	case EVENT_ADD:
		*value += event->value;
		return event->result == *value;
	case EVENT_SET_IF:
		if (old == event->expected)
			*value = event->value;
		return event->result == (old == event->expected);
	default:
		*value = event->value;
		return event->result == old;
	}
}

static const struct event *next_event(const struct history *histories, const struct order *order,
				      uint32_t actor)
{
	uint32_t taken = order->taken[actor];

	return taken < histories[actor].count ? &histories[actor].events[taken] : NULL;
}

static void add_order(struct orders *orders, const struct order *order)
{
	for (const struct order *at = orders->all; at < orders->all + orders->count; at++)
		if (at->value == order->value &&
		    !memcmp(at->taken, order->taken, sizeof(at->taken)))
			return;
	CHECK(orders->count < ORDERS_MAX);
	orders->all[orders->count++] = *order;
}

/* An event can be next unless another ended before it was called. */
static void extend(const struct history *histories, const struct order *order,
		   struct orders *longer)
{
	uint32_t first_end = UINT32_MAX;

	for (uint32_t actor = 0; actor < ACTORS; actor++) {
		const struct event *event = next_event(histories, order, actor);

		if (event && event->done < first_end)
			first_end = event->done;
	}
	for (uint32_t actor = 0; actor < ACTORS; actor++) {
		const struct event *event = next_event(histories, order, actor);
		struct order extended = *order;

		extended.taken[actor]++;
		if (event && event->call < first_end && apply(event, &extended.value))
			add_order(longer, &extended);
	}
}

bool is_linearisable(const struct history *histories, uint32_t *stuck)
{
	static struct orders levels[2];
	uint32_t events = 0;

	for (uint32_t actor = 0; actor < ACTORS; actor++)
		events += histories[actor].count;
	levels[0].count = 1;
	levels[0].all[0] = (struct order){ .value = NOTHING };

	for (uint32_t length = 0; length < events; length++) {
		struct orders *orders = &levels[length % 2], *longer = &levels[!(length % 2)];

		longer->count = 0;
		for (uint32_t i = 0; i < orders->count; i++)
			extend(histories, &orders->all[i], longer);
		if (!longer->count) {
			memcpy(stuck, orders->all[0].taken, sizeof(orders->all[0].taken));
			return false;
		}
	}
	return true;
}
