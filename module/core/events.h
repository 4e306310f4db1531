/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A store's latest changes of representation, each with its cause. */
#ifndef KSHAPE_CORE_EVENTS_H
#define KSHAPE_CORE_EVENTS_H

#include <linux/spinlock.h>
#include <kshape/value.h>

#define KSHAPE_EVENTS_KEPT	128
#define KSHAPE_EVENT_KEY_MAX	28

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
void kshape_event_add(struct kshape_event_log *log, const struct kshape_event *event);
bool kshape_event_next(struct kshape_event_log *log, u64 *number, struct kshape_event *event);

#endif
