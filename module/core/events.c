// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/kernel.h>

#include "core/events.h"

void kshape_event_log_init(struct kshape_event_log *log)
{
	spin_lock_init(&log->lock);
}

void kshape_event_set_key(struct kshape_event *event, struct kshape_value string)
{
	event->has_key = true;
	event->key_len = string.len;
	memcpy(event->key, kshape_bytes(&string), min_t(u32, string.len, sizeof(event->key)));
}

/* Both of these pad with zeros, since a trace record is copied whole. */
void kshape_state_text(char text[KSHAPE_STATE_TEXT], struct kshape_state state)
{
	strscpy_pad(text, state.name, KSHAPE_STATE_TEXT);
	if (state.number)
		snprintf(text, KSHAPE_STATE_TEXT, "%s:%llu", state.name, state.number);
}

/* The quotes are part of the text, since perf cannot parse a format that has them. */
void kshape_event_key_text(char text[KSHAPE_KEY_TEXT], const struct kshape_event *event)
{
	int len;

	memset(text, 0, KSHAPE_KEY_TEXT);
	len = string_escape_mem(event->key, min_t(u32, event->key_len, sizeof(event->key)),
				text + 1, KSHAPE_KEY_TEXT - sizeof("\"\""), KSHAPE_ESCAPE_FLAGS,
				KSHAPE_ESCAPE_ALSO);
	text[0] = '"';
	text[1 + len] = '"';
}

void kshape_event_add(struct kshape_event_log *log, const struct kshape_event *event)
{
	spin_lock_bh(&log->lock);
	log->ring[++log->count % KSHAPE_EVENTS_KEPT] = *event;
	spin_unlock_bh(&log->lock);
}

/* Copy the oldest event that is kept, from *@number up.  The first is number 1. */
bool kshape_event_next(struct kshape_event_log *log, u64 *number, struct kshape_event *event)
{
	bool found;

	spin_lock_bh(&log->lock);
	*number = max(*number, log->count - min_t(u64, log->count, KSHAPE_EVENTS_KEPT) + 1);
	found = *number <= log->count;
	if (found)
		*event = log->ring[*number % KSHAPE_EVENTS_KEPT];
	spin_unlock_bh(&log->lock);
	return found;
}
