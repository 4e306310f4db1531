/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A query under way.  It gives one chosen row's result at a time, inside the caller's
 * read sections:
 *
 *	rcu_read_lock();
 *	while (there is room && (ret = kshape_scan_next(scan)) > 0)
 *		use scan->result, holding whatever must outlast the section;
 *	kshape_scan_unlock(scan);
 *
 * and round again, unless ret is 0 or an error other than -EAGAIN.
 */
#ifndef KSHAPE_EXEC_SCAN_H
#define KSHAPE_EXEC_SCAN_H

#include "exec/tiers.h"

/* From kshape_scan_next(): the results are the words of several rows, as they lie. */
#define KSHAPE_SCAN_WORDS 2

/* One of a query's two functions, in whichever tier it has reached. */
struct kshape_stage {
	struct kshape_code code;
	u64 calls;			/* not yet told to the function */
	u64 optimised_calls;
};

struct kshape_scan {
	struct kshape_store *store;
	struct kshape_container *source;	/* held; NULL for a single row */
	struct kshape_stage where, select;
	struct kshape_cursor cursor;
	u64 limit;
	bool counts_only;
	bool takes_words;			/* the caller understands %KSHAPE_SCAN_WORDS */
	u64 chosen_count;
	u64 work;				/* in this read section */

	/* The batch.  Rows of a tagged array are bare words; others also have entries. */
	bool bare;
	const u64 *ahead;			/* the next batch's slots, in this section */
	u64 first_row;
	u64 next_row;
	u64 words[KSHAPE_BATCH];		/* the hole where a row has none */
	struct kshape_entry entries[KSHAPE_BATCH];
	u64 pending;				/* rows that are still to be dealt with */
	u64 chosen;				/* rows that are known to pass */
	u64 tried;				/* rows given to the optimised select... */
	u64 selected;				/* ...and those that it finished */
	u64 pins[2][2 * KSHAPE_BATCH];		/* what lent the pending rows, by turns */
	u32 pin_count;
	bool pin_side;

	u64 taken;				/* rows whose words are the results */
	u64 row;				/* that the result or the fault is for */
	struct kshape_result result;		/* lent */
	struct kshape_fault fault;
};

struct kshape_scan *kshape_scan_create(struct kshape_store *store, struct kshape_container *source,
				       const struct kshape_query *query);
void kshape_scan_one_row(struct kshape_scan *scan, struct kshape_value value,
			 struct kshape_value key);
int kshape_scan_next(struct kshape_scan *scan);
void kshape_scan_unlock(struct kshape_scan *scan) __releases(RCU);
void kshape_scan_free(struct kshape_scan *scan);

#endif
