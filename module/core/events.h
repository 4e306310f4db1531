/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A store's latest changes of representation, each with its cause. */
#ifndef KSHAPE_CORE_EVENTS_H
#define KSHAPE_CORE_EVENTS_H

#include <linux/spinlock.h>
#include <linux/string_helpers.h>
#include <kshape/value.h>

#define KSHAPE_EVENTS_KEPT	128
#define KSHAPE_EVENT_KEY_MAX	28
/* Room for a state, and for an escaped key, as text. */
#define KSHAPE_STATE_TEXT	32
#define KSHAPE_KEY_TEXT		(4 * KSHAPE_EVENT_KEY_MAX + sizeof("\"\""))
/* Only printable ASCII gets through, so a key cannot add a line or field, or drive a terminal. */
#define KSHAPE_ESCAPE_FLAGS	(ESCAPE_HEX | ESCAPE_NAP | ESCAPE_APPEND)
#define KSHAPE_ESCAPE_ALSO	" \",\\"

/* A representation, such as "HOLEY_SMI", or "shape" and 7.  Names are static. */
struct kshape_state {
	const char *name;
	u64 number;		/* 0 if the name says it all */
};

struct kshape_event {
	const char *subject;
	const char *cause;
	struct kshape_state from;
	struct kshape_state to;
	u64 id;			/* of the container or shape, or 0 */
	bool has_key;
	u32 key_len;		/* before it was cut to fit */
	char key[KSHAPE_EVENT_KEY_MAX];
};

struct kshape_event_log {
	spinlock_t lock;	/* guards the rest */
	u64 count;
	struct kshape_event ring[KSHAPE_EVENTS_KEPT];
};

void kshape_event_log_init(struct kshape_event_log *log);
void kshape_event_set_key(struct kshape_event *event, struct kshape_value string);
void kshape_state_text(char text[KSHAPE_STATE_TEXT], struct kshape_state state);
void kshape_event_key_text(char text[KSHAPE_KEY_TEXT], const struct kshape_event *event);
void kshape_event_add(struct kshape_event_log *log, const struct kshape_event *event);
bool kshape_event_next(struct kshape_event_log *log, u64 *number, struct kshape_event *event);

#endif
