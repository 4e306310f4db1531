/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The two ways to run a function, under rcu_read_lock().  The baseline takes one row, and
 * leaves feedback.  The optimised tier takes a batch of rows through each step in turn.
 * It has no side effects, so a row that it cannot finish simply starts again in the baseline.
 */
#ifndef KSHAPE_EXEC_TIERS_H
#define KSHAPE_EXEC_TIERS_H

#include "exec/operators.h"

/* Sets of rows in a batch are the bits of a u64. */
#define KSHAPE_BATCH 64

#define kshape_for_each_row(row, rows, left) \
	for ((left) = (rows); (left) && ((row) = __ffs(left), true); (left) &= (left) - 1)

/*
 * A function's result, as the items of a document.  A literal opens with an array or
 * object that has no container, and closes with an absent value.
 */
struct kshape_result {
	u32 count;
	struct kshape_value items[KSHAPE_INSTRUCTIONS_MAX];
	struct kshape_value registers[KSHAPE_REGISTERS_MAX];	/* the baseline's, to work in */
};

static inline struct kshape_value kshape_literal_item(u8 code)
{
	return __kshape_value(code == KSHAPE_BC_OPEN_ARRAY ? KSHAPE_ARRAY :
			      code == KSHAPE_BC_OPEN_OBJECT ? KSHAPE_OBJECT : KSHAPE_ABSENT, 0);
}

/* baseline.c.  Return: The work done, or -EDOM with all of @fault but its row and place. */
s64 kshape_run_baseline(struct kshape_function *function, struct kshape_entry row,
			struct kshape_result *result, struct kshape_fault *fault);

enum kshape_step_kind {
	KSHAPE_STEP_GENERIC,
	KSHAPE_STEP_FIELD,
	KSHAPE_STEP_INTEGER_COMPARE,
	KSHAPE_STEP_NUMBER_COMPARE,
	KSHAPE_STEP_WORD_COMPARE,
	KSHAPE_STEP_MOVE,
	KSHAPE_STEP_TEST,
	KSHAPE_STEP_BRANCH,
	KSHAPE_STEP_OUTPUT,
};

/* What an instruction becomes. */
struct kshape_step {
	u8 kind;
	bool looks_up;			/* a generic read that first tries its own table */
	u8 ways;			/* of a field */
	s16 offsets[KSHAPE_SITE_WAYS];	/* -1 where the shape lacks it */
	u64 shapes[KSHAPE_SITE_WAYS];
	u64 rows;			/* that reach it in this batch */
	u64 *column;			/* where an output keeps its words */
};

/* A register or constant, for each row.  Booleans stay bits until a step needs words. */
struct kshape_column {
	u64 words[KSHAPE_BATCH];
	u64 booleans;
	u64 truths;
	u64 shape;	/* if set, every row is an object that had this shape, and no body */
};

/* Optimised code and its registers, private to one query. */
struct kshape_code {
	struct kshape_function *function;
	u32 version;			/* of the function's optimisation that the steps are for */
	struct kshape_step *steps;
	struct kshape_column *columns;	/* registers, constants, then outputs */
	bool truth_only;		/* all that is wanted is whether the result is truthy */

	u64 offsets[256]; /* for reads of many shapes: a shape's id, instruction, offset */
	const u64 *ahead;		/* if set, the next batch's words, to fetch meanwhile */

	/* After a batch: */
	u64 unfinished;
	u64 truthy;
	struct kshape_deopt deopt;
	u64 work;
};

/* optimise.c */
int kshape_code_init(struct kshape_code *code, struct kshape_function *function,
		     bool truth_only);
void kshape_code_free(struct kshape_code *code);
void kshape_plan_step(struct kshape_function *function, u32 at, bool guards,
		      struct kshape_step *step);
void kshape_code_compile(struct kshape_code *code, u32 version);
const char *kshape_step_name(enum kshape_step_kind kind);

/* batch.c.  The caller has filled the words of registers 0 and 1. */
void kshape_run_batch(struct kshape_code *code, u64 rows);
void kshape_batch_result(const struct kshape_code *code, u32 row, struct kshape_result *result);

/* Return: The word that a value lent by a store or a function has, or the hole if it has none. */
static inline u64 kshape_word_of(struct kshape_value value)
{
	return kshape_lender(value) ?: kshape_pack_immediate(value);
}

#endif
