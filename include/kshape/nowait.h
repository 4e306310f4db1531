/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Writers that never sleep, for softirq, read sections and code under a spinlock.
 * Interrupts must be on.  The container is held, or lent in this read section, and may
 * be anything that a process put there, or %NULL.  Keys and values are not containers.
 *
 * A write that would have to wait is refused, and counted in &struct kshape_stat.
 */
#ifndef _KSHAPE_NOWAIT_H
#define _KSHAPE_NOWAIT_H

#include <kshape/kshape.h>

#define KSHAPE_COUNTERS_MAX 14

/* The names of the counters in a record. */
struct kshape_counters;

int kshape_set_nowait(struct kshape_container *container, struct kshape_value key,
		      struct kshape_value value);
int kshape_add_nowait(struct kshape_container *container, struct kshape_value key,
		      struct kshape_value amount, struct kshape_value *sum);
int kshape_delete_nowait(struct kshape_container *map, struct kshape_value key);
int kshape_count(struct kshape_container *map, struct kshape_value key,
		 const struct kshape_counters *counters, const s64 *amounts);

/* These prepare for the above, and may sleep. */
int kshape_map_reserve(struct kshape_container *map, u32 entries);
struct kshape_counters *kshape_counters_create(struct kshape_store *store,
					       const char *const *names, unsigned int count);
void kshape_counters_destroy(struct kshape_counters *counters);

#endif /* _KSHAPE_NOWAIT_H */
