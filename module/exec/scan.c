// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/mm.h>
#include <linux/slab.h>

#include "array/array.h"
#include "exec/scan.h"

/* A read section ends after this much work, which is well under a millisecond. */
#define SECTION_WORK	BIT(16)
/* Taking a reference to a result may be a cache miss. */
#define HOLD_WORK	16

static int stage_init(struct kshape_scan *scan, struct kshape_stage *stage,
		      struct kshape_function *function)
{
	if (!function)
		return 0;
	if (function->store != scan->store)
		return -EXDEV;
	return kshape_code_init(&stage->code, function, stage == &scan->where);
}

struct kshape_scan *kshape_scan_create(struct kshape_store *store, struct kshape_container *source,
				       const struct kshape_query *query)
{
	struct kshape_scan *scan;
	int err;

	if (source && kshape_is_weak(source))
		return ERR_PTR(-EOPNOTSUPP);
	scan = kvzalloc(sizeof(*scan), KSHAPE_GFP);
	if (!scan)
		return ERR_PTR(-ENOMEM);
	scan->store = store;
	scan->source = kshape_hold(source);
	scan->limit = query->limit ?: U64_MAX;
	err = stage_init(scan, &scan->where, query->where) ?:
	      stage_init(scan, &scan->select, query->select);
	if (err)
		kshape_scan_free(scan);
	return ERR_PTR(err) ?: scan;
}

/* Return: Which optimisation of the function is in force, or 0. */
static u32 tally(struct kshape_stage *stage)
{
	u32 version = 0;

	if (stage->code.function)
		version = kshape_function_tally(stage->code.function, stage->calls,
						stage->optimised_calls);
	stage->calls = 0;
	stage->optimised_calls = 0;
	return version;
}

static void unpin(struct kshape_scan *scan, const u64 *pins, u32 count)
{
	while (count)
		kshape_drop(scan->store, pins[--count]);
}

void kshape_scan_free(struct kshape_scan *scan)
{
	tally(&scan->where);
	tally(&scan->select);
	unpin(scan, scan->pins[scan->pin_side], scan->pin_count);
	kshape_code_free(&scan->where.code);
	kshape_code_free(&scan->select.code);
	kshape_drop_container(scan->store, scan->source);
	kvfree(scan);
}

static struct kshape_entry row_at(const struct kshape_scan *scan, u32 row)
{
	if (!scan->bare)
		return scan->entries[row];
	return (struct kshape_entry){ kshape_int(scan->first_row + row),
				      kshape_unpack(scan->words[row]) };
}

/* End the read section, keeping the rows that are still to be dealt with.  May sleep. */
void kshape_scan_unlock(struct kshape_scan *scan)
	__releases(RCU)
{
	u64 *pins = scan->pins[!scan->pin_side], left;
	u32 count = 0, row;

	kshape_for_each_row(row, scan->pending, left) {
		pins[count++] = kshape_word_hold(scan->bare ? scan->words[row] :
						 kshape_lender(scan->entries[row].value));
		pins[count++] = kshape_word_hold(kshape_lender(row_at(scan, row).key));
	}
	rcu_read_unlock();
	unpin(scan, scan->pins[scan->pin_side], scan->pin_count);
	scan->pin_side = !scan->pin_side;
	scan->pin_count = count;
	scan->tried = 0;
	scan->selected = 0;
	scan->ahead = NULL;
	scan->work = 0;
}

/* Return: Those of @rows that the optimised tier finished, which is none while it is cold. */
static u64 run_optimised(struct kshape_scan *scan, struct kshape_stage *stage, u64 rows)
{
	struct kshape_code *code = &stage->code;
	u32 version = tally(stage), row;
	u64 left;

	if (!version)
		return 0;
	if (version != code->version)
		kshape_code_compile(code, version);
	memcpy(code->columns[0].words, scan->words, sizeof(scan->words));
	kshape_for_each_row(row, !scan->bare || code->function->uses_key ? rows : 0, left) {
		if (code->function->uses_key)
			code->columns[1].words[row] = kshape_word_of(row_at(scan, row).key);
		if (scan->words[row] == KSHAPE_HOLE ||
		    (code->function->uses_key && code->columns[1].words[row] == KSHAPE_HOLE))
			rows &= ~BIT_ULL(row);
	}

	code->ahead = scan->ahead;
	kshape_run_batch(code, rows);
	rows &= ~code->unfinished;
	scan->work += code->work;
	if (unlikely(code->deopt.reason))
		kshape_function_deopt(code->function, version, code->deopt);
	return rows;
}

static void count_optimised(struct kshape_stage *stage, u32 rows)
{
	stage->calls += rows;
	stage->optimised_calls += rows;
}

static int run_baseline(struct kshape_scan *scan, struct kshape_stage *stage, u32 row)
{
	s64 work = kshape_run_baseline(stage->code.function, row_at(scan, row), &scan->result,
				       &scan->fault);

	stage->calls++;
	if (likely(work >= 0)) {
		scan->work += work;
		return 0;
	}
	scan->fault.row = scan->row;
	scan->fault.place = stage == &scan->where ? KSHAPE_IN_WHERE : KSHAPE_IN_SELECT;
	return work;
}

/* Return: Whether the source is a tagged array, whose next words are now the batch. */
static bool load_words(struct kshape_scan *scan)
{
	const struct kshape_elements *elements;
	union kshape_window window;
	u64 stop, first, holes = 0;
	const u64 *slots;
	u32 count, row;

	if (!kshape_is_array(scan->source))
		return false;
	elements = kshape_elements(kshape_as_array(scan->source));
	if (!kshape_is_tagged(READ_ONCE(elements->kind)))
		return false;
	window = kshape_window(elements);
	stop = kshape_cursor_begin(&scan->cursor, window.length);
	first = min(scan->cursor.next, stop);
	count = min_t(u64, stop - first, KSHAPE_BATCH);
	slots = elements->slots + window.head + first;

#pragma GCC unroll 8
	for (row = 0; row < count; row++) {
		scan->words[row] = READ_ONCE(slots[row]);
		if (unlikely(scan->words[row] == KSHAPE_HOLE))
			holes |= BIT_ULL(row);
	}
	if (stop - first >= 2 * KSHAPE_BATCH)
		scan->ahead = slots + KSHAPE_BATCH;
	scan->first_row = first;
	scan->pending = count ? GENMASK_ULL(count - 1, 0) & ~holes : 0;
	kshape_cursor_advance(&scan->cursor, first + count, stop, count);
	return true;
}

static void take_entries(struct kshape_scan *scan, u32 count)
{
	u32 row;

	for (row = 0; row < count; row++)
		scan->words[row] = kshape_word_of(scan->entries[row].value);
	scan->first_row = scan->next_row;
	scan->next_row += count;
	scan->pending = count ? GENMASK_ULL(count - 1, 0) : 0;
}

static void load_batch(struct kshape_scan *scan)
{
	u32 count, row;
	u64 decided;

	scan->work += KSHAPE_BATCH;
	scan->ahead = NULL;
	scan->bare = load_words(scan);
	if (!scan->bare) {
		count = kshape_read(scan->source, &scan->cursor, scan->entries, KSHAPE_BATCH);
		for (row = 0; kshape_type(scan->source) == KSHAPE_SET && row < count; row++)
			scan->entries[row].value = scan->entries[row].key;
		take_entries(scan, count);
		if (count < KSHAPE_BATCH)
			scan->work += KSHAPE_SCAN_MAX;
	}
	scan->chosen = scan->pending;
	scan->tried = 0;
	scan->selected = 0;
	if (!scan->where.code.function)
		return;
	decided = run_optimised(scan, &scan->where, scan->pending);
	count_optimised(&scan->where, hweight64(decided));
	scan->chosen = decided & scan->where.code.truthy;
	scan->pending &= ~decided | scan->chosen;
}

/* For a scan with no source and no where.  The caller holds what lends the row. */
void kshape_scan_one_row(struct kshape_scan *scan, struct kshape_value value,
			 struct kshape_value key)
{
	scan->entries[0] = (struct kshape_entry){ key, value };
	take_entries(scan, 1);
	scan->chosen = scan->pending;
	scan->cursor.flags = KSHAPE_CURSOR_DONE;
}

/* A row past the limit is never given, so it must not make the function deoptimise. */
static u64 within_limit(const struct kshape_scan *scan, u64 rows)
{
	while (hweight64(rows) > scan->limit - scan->chosen_count)
		rows &= ~BIT_ULL(__fls(rows));
	return rows;
}

static int select_row(struct kshape_scan *scan, u32 row)
{
	struct kshape_stage *select = &scan->select;

	scan->work++;
	if (!select->code.function) {
		scan->result.items[0] = row_at(scan, row).value;
		scan->result.count = 1;
		return 0;
	}
	if (!(scan->tried & BIT_ULL(row))) {
		scan->tried = BIT_ULL(row) | within_limit(scan, scan->pending & scan->chosen);
		scan->selected = run_optimised(scan, select, scan->tried);
	}
	if (!(scan->selected & BIT_ULL(row)))
		return run_baseline(scan, select, row);
	/* Only now, since rows that a read section leaves over are run again. */
	count_optimised(select, 1);
	kshape_batch_result(&select->code, row, &scan->result);
	return 0;
}

/* Return: 1 with a result, 0 at the end, -EAGAIN to end the section, or -EDOM with a fault. */
int kshape_scan_next(struct kshape_scan *scan)
{
	while (scan->chosen_count < scan->limit) {
		u32 row;
		int err;

		if (!scan->pending && kshape_cursor_done(&scan->cursor))
			break;
		if (scan->work > SECTION_WORK)
			return -EAGAIN;
		if (!scan->pending) {
			load_batch(scan);
			continue;
		}
		if (scan->counts_only && !(scan->pending & ~scan->chosen)) {
			scan->chosen_count = min(scan->chosen_count + hweight64(scan->pending),
						 scan->limit);
			scan->pending = 0;
			continue;
		}
		if (scan->takes_words && scan->bare && !(scan->pending & ~scan->chosen)) {
			scan->taken = within_limit(scan, scan->pending);
			scan->chosen_count += hweight64(scan->taken);
			scan->work += HOLD_WORK * hweight64(scan->taken);
			scan->pending = 0;
			return KSHAPE_SCAN_WORDS;
		}

		/* In order, so that a fault is the first, and is not one past the limit. */
		row = __ffs(scan->pending);
		scan->pending &= scan->pending - 1;
		scan->row = scan->first_row + row;
		if (!scan->bare && scan->source && kshape_is_array(scan->source))
			scan->row = scan->entries[row].key.bits;
		if (!(scan->chosen & BIT_ULL(row))) {
			err = run_baseline(scan, &scan->where, row);
			if (err)
				return err;
			if (!kshape_is_truthy(scan->result.items[0]))
				continue;
		}
		scan->chosen_count++;
		if (!scan->counts_only)
			return select_row(scan, row) ?: 1;
	}
	return 0;
}
