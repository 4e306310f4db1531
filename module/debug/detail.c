// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a description holds only on request, since it takes a search. */
#include "array/array.h"
#include "debug/describe.h"
#include "table/map.h"

/* A map of holes has at most this many runs. */
#define RUNS_MAX	256

/* Move *@index towards @end, in one read section.  Return: How many entries it passed. */
typedef u32 count_fn(struct kshape_container *container, u64 *index, u64 end);

static u32 count_entries(struct kshape_container *container, u64 *index, u64 end)
{
	const struct kshape_table *table = kshape_map_table(kshape_as_map(container));
	/* Pairs with the release in kshape_table_append(). */
	u64 used = smp_load_acquire(&table->used), at = *index;
	u32 live = 0;

	*index = min(end, at + KSHAPE_SCAN_MAX);
	for (; at < min(*index, used); at++)
		live += READ_ONCE(table->entries[at].value) != KSHAPE_HOLE;
	return live;
}

static u32 count_elements(struct kshape_container *container, u64 *index, u64 end)
{
	const struct kshape_elements *elements = kshape_elements(kshape_as_array(container));
	union kshape_window window = kshape_window(elements);
	u64 stop = min_t(u64, end, window.length);
	u32 live = 0, steps;

	for (steps = 0; steps < KSHAPE_SCAN_MAX; steps++, ++*index) {
		*index = kshape_skip_holes(elements, window, *index, stop);
		if (*index == stop) {
			*index = end;
			break;
		}
		live += !kshape_is_absent(kshape_element(elements, window, *index));
	}
	return live;
}

/* The holes in each run of the first @end places.  With no @count, there are none. */
static void describe_holes(struct kshape_report *report, struct kshape_container *container,
			   count_fn *count, u32 end, u32 room)
{
	u64 run = roundup_pow_of_two(DIV_ROUND_UP_ULL(max3(room, end, 1U), RUNS_MAX)), index = 0;

	kshape_report_group(report, "hole_map");
	kshape_report_number(report, "used", 0, end);
	kshape_report_number(report, "room", 0, max(room, end));
	kshape_report_number(report, "run", 0, run);
	kshape_report_list(report, "holes", 0);
	while (index < end) {
		u64 stop = min_t(u64, index + run, end);
		u32 holes = count ? stop - index : 0;

		while (count && index < stop && !kshape_yield()) {
			rcu_read_lock();
			holes -= count(container, &index, stop);
			rcu_read_unlock();
		}
		kshape_report_number(report, NULL, 0, holes);
		index = stop;
	}
	kshape_report_close(report);
	kshape_report_close(report);
}

void kshape_detail_table(struct kshape_report *report, struct kshape_map *map,
			 const struct kshape_table_info *info)
{
	describe_holes(report, &map->container, info->holes ? count_entries : NULL,
		       info->live + info->holes, info->capacity);
}

static void describe_change(struct kshape_report *report, const char *from, const char *to,
			    const char *cause)
{
	kshape_report_group(report, NULL);
	kshape_report_label(report, "from", 0, from);
	kshape_report_label(report, "to", 0, to);
	kshape_report_label(report, "cause", 0, cause);
	kshape_report_close(report);
}

/*
 * The changes that led to @kind, newest first, as far as the log has them.  The limit keeps
 * out those of an earlier array with the same id.  Return: How many there were.
 */
static u32 describe_logged(struct kshape_report *report, struct kshape_event_log *log, u32 id,
			   const char *kind, u32 limit)
{
	struct kshape_event event;
	u64 number, found;
	u32 count = 0;

	spin_lock_bh(&log->lock);
	number = log->count;
	spin_unlock_bh(&log->lock);
	for (; count < limit; number--) {
		found = number;
		if (!kshape_event_next(log, &found, &event) || found != number)
			break;
		if (event.id != id || strcmp(event.subject, "array") || strcmp(event.to.name, kind))
			continue;
		describe_change(report, event.from.name, kind, event.cause);
		kind = event.from.name;
		count++;
	}
	return count;
}

void kshape_detail_array(struct kshape_report *report, struct kshape_container *array,
			 const struct kshape_array_info *info)
{
	struct kshape_event_log *log = &kshape_as_array(array)->store->log;
	const char *kind = kshape_kind_name(info->kind);
	u32 changes;

	rcu_read_lock();
	changes = READ_ONCE(kshape_elements(kshape_as_array(array))->history.changes);
	rcu_read_unlock();

	describe_holes(report, array, info->holes ? count_elements : NULL, info->length,
		       info->capacity);
	kshape_report_number(report, "changes", 0, changes);
	kshape_report_list(report, "latest_changes", 0);
	/* The array itself remembers the last. */
	if (!describe_logged(report, log, kshape_id(array), kind, changes) && info->cause)
		describe_change(report, kshape_kind_name(info->previous_kind), kind, info->cause);
	kshape_report_close(report);
}
