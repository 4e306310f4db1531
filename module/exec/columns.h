/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How the optimised tier's steps read and write their registers.  Only those steps include it. */
#ifndef KSHAPE_EXEC_COLUMNS_H
#define KSHAPE_EXEC_COLUMNS_H

#include "exec/tiers.h"

#define UNDEFINED_WORD	kshape_oddball_word(kshape_undefined())
#define NULL_WORD	kshape_oddball_word(kshape_null())
#define TRUE_WORD	kshape_oddball_word(kshape_bool(true))
#define FALSE_WORD	kshape_oddball_word(kshape_bool(false))
#define ZERO_WORD	((u64)KSHAPE_WORD_INT)

void kshape_run_field(struct kshape_code *code, u32 at, u64 rows);
u64 kshape_run_lookup(struct kshape_code *code, u32 at, u64 rows);

static inline struct kshape_column *column_of(const struct kshape_code *code, u8 operand)
{
	if (kshape_is_constant(operand))
		operand += code->function->register_count - KSHAPE_CONSTANT;
	return &code->columns[operand];
}

static inline const u64 *read_words(const struct kshape_code *code, u8 operand, u64 rows)
{
	struct kshape_column *column = column_of(code, operand);
	u64 left;
	u32 row;

	kshape_for_each_row(row, column->booleans & rows, left)
		column->words[row] = column->truths & BIT_ULL(row) ? TRUE_WORD : FALSE_WORD;
	column->booleans &= ~rows;
	return column->words;
}

/* Call this after the operands are read, for one may be the same register. */
static inline u64 *write_words(const struct kshape_code *code, u8 to, u64 rows)
{
	code->columns[to].booleans &= ~rows;
	code->columns[to].shape = 0;
	return code->columns[to].words;
}

static inline void write_truths(const struct kshape_code *code, u8 to, u64 rows, u64 truths)
{
	code->columns[to].booleans |= rows;
	code->columns[to].shape = 0;
	code->columns[to].truths = (code->columns[to].truths & ~rows) | (truths & rows);
}

static __always_inline bool is_nullish(u64 word)
{
	return word == UNDEFINED_WORD || word == NULL_WORD;
}

static inline void fail_guard(struct kshape_code *code, u32 at, u32 row,
			      enum kshape_deopt_reason reason)
{
	code->unfinished |= BIT_ULL(row);
	if (!code->deopt.reason)
		code->deopt = (struct kshape_deopt){ at, reason };
}

#endif
