// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The optimised tier.  Each step is a tight loop over the rows that reach it, so
 * dispatch is paid once a batch, and the rows' cache misses overlap.
 */
#include "exec/columns.h"

#define FETCH_GROUP	8

static __always_inline bool is_int(u64 word)
{
	return (word & 3) == KSHAPE_WORD_INT;
}

static __always_inline bool is_truthy(u64 word)
{
	if ((word & 7) == KSHAPE_WORD_ODDBALL)
		return word == TRUE_WORD;
	return kshape_is_truthy(kshape_unpack(word));
}

/* Return: Those of @rows whose operand is nullish or, if not @nullish, truthy. */
static u64 rows_where(const struct kshape_code *code, u8 operand, u64 rows, bool nullish)
{
	const struct kshape_column *column = column_of(code, operand);
	u64 found = nullish ? 0 : rows & column->booleans & column->truths, left;
	u32 row;

	kshape_for_each_row(row, rows & ~column->booleans, left) {
		u64 word = column->words[row];
		bool holds = nullish ? is_nullish(word) : is_truthy(word);

		found |= (u64)holds << row;
	}
	return found;
}

/* A fault, or a result that has no word, is left to the baseline; that is no deopt. */
static void run_generic(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	const u64 *a = read_words(code, instruction.a, rows);
	const u64 *b = read_words(code, instruction.b, rows);
	struct kshape_operation operation = { .work = code->work };
	u64 *to = write_words(code, instruction.to, rows), left;
	u32 row;

	kshape_for_each_row(row, rows, left) {
		operation.a = kshape_unpack(a[row]);
		operation.b = kshape_unpack(b[row]);
		to[row] = kshape_operate(code->function, at, &operation) ? KSHAPE_HOLE :
			  kshape_word_of(operation.result);
		if (unlikely(to[row] == KSHAPE_HOLE))
			code->unfinished |= BIT_ULL(row);
	}
	code->work = operation.work;
}

/*
 * The next two take every row, reached or not: no word is followed, and nothing branches.
 * A stride of 0 is for a constant.  *@tags is 0 if all the words are integers.
 */
static __always_inline u64 rows_less(const u64 *a, u32 a_stride, const u64 *b, u32 b_stride,
				     u64 *tags)
{
	u64 less = 0, all = U64_MAX, any = 0;
	int row;

#pragma GCC unroll 16
	for (row = KSHAPE_BATCH - 1; row >= 0; row--) {
		u64 x = a[row * a_stride], y = b[row * b_stride];

		less += less + ((s64)x < (s64)y);
		all &= x & y;
		any |= x | y;
	}
	*tags = (~all & 1) | (any & 2);
	return less;
}

static u64 rows_same(const u64 *a, const u64 *b)
{
	u64 same = 0;
	int row;

#pragma GCC unroll 16
	for (row = KSHAPE_BATCH - 1; row >= 0; row--)
		same += same + (a[row] == b[row]);
	return same;
}

static void run_integer_compare(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	const u64 *a = read_words(code, instruction.a, rows);
	const u64 *b = read_words(code, instruction.b, rows);
	bool swap = instruction.code == KSHAPE_BC_GT || instruction.code == KSHAPE_BC_LE;
	bool invert = instruction.code == KSHAPE_BC_GE || instruction.code == KSHAPE_BC_LE;
	u64 other_tags, left, less;
	u32 row;

	if (!kshape_is_constant(instruction.b))
		less = rows_less(swap ? b : a, 1, swap ? a : b, 1, &other_tags);
	else if (swap)
		less = rows_less(b, 0, a, 1, &other_tags);
	else
		less = rows_less(a, 1, b, 0, &other_tags);
	kshape_for_each_row(row, other_tags ? rows : 0, left)
		if (unlikely(!is_int(a[row]) || !is_int(b[row])))
			fail_guard(code, at, row, KSHAPE_DEOPT_NOT_AN_INTEGER);
	write_truths(code, instruction.to, rows, invert ? ~less : less);
}

/* Return: Whether @word is a double, or an integer that one holds, without a box. */
static __always_inline bool rank_of(u64 word, s64 *rank)
{
	u64 bits;

	if ((word & 3) == KSHAPE_WORD_DOUBLE)
		bits = kshape_word_double(word);
	else if (!is_int(word) || !kshape_exact_double(kshape_unpack(word), &bits))
		return false;
	*rank = kshape_double_rank(bits);
	return true;
}

static void run_number_compare(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	const u64 *a = read_words(code, instruction.a, rows);
	const u64 *b = read_words(code, instruction.b, rows);
	u64 truths = 0, left, known = KSHAPE_HOLE;
	s64 a_rank, b_rank = 0;
	u32 row;

	kshape_for_each_row(row, rows, left) {
		struct kshape_value x, y;
		int order;

		if (b[row] != known)
			known = rank_of(b[row], &b_rank) ? b[row] : KSHAPE_HOLE;
		if (likely(known != KSHAPE_HOLE && rank_of(a[row], &a_rank))) {
			truths |= (u64)kshape_ordering_holds(instruction.code, a_rank, b_rank)
				  << row;
			continue;
		}
		x = kshape_unpack(a[row]);
		y = kshape_unpack(b[row]);
		order = x.len || y.len ? KSHAPE_INCOMPARABLE : kshape_order(x, y);
		if (order == KSHAPE_INCOMPARABLE)
			fail_guard(code, at, row, KSHAPE_DEOPT_NOT_A_NUMBER);
		else if (order != KSHAPE_UNORDERED)
			truths |= (u64)kshape_ordering_holds(instruction.code, order, 0) << row;
	}
	write_truths(code, instruction.to, rows, truths);
}

/* A value that needs no box equals only its own word; but 0 also equals -0, which is boxed. */
static bool has_one_word(const struct kshape_code *code, u8 operand)
{
	u64 word = column_of(code, operand)->words[0];

	return kshape_is_constant(operand) && !kshape_is_cell(word) && word != ZERO_WORD;
}

static void run_word_compare(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	const u64 *a = read_words(code, instruction.a, rows);
	const u64 *b = read_words(code, instruction.b, rows);
	u64 same = rows_same(a, b), cells = 0, left;
	u32 row;

	if (!has_one_word(code, instruction.a) && !has_one_word(code, instruction.b))
		kshape_for_each_row(row, rows, left)
			cells |= (u64)(!(a[row] & 7) || !(b[row] & 7)) << row;
	write_truths(code, instruction.to, rows & ~cells,
		     instruction.code == KSHAPE_BC_EQ ? same : ~same);
	if (cells)
		run_generic(code, at, cells);
}

static void run_move(struct kshape_code *code, struct kshape_instruction instruction, u64 rows)
{
	const struct kshape_column *from = column_of(code, instruction.a);
	u64 booleans = rows & from->booleans, left;
	u64 *to = write_words(code, instruction.to, rows & ~booleans);
	u32 row;

	write_truths(code, instruction.to, booleans, from->truths);
	kshape_for_each_row(row, rows & ~booleans, left)
		to[row] = from->words[row];
}

/* Return: The rows that jump. */
static u64 run_branch(const struct kshape_code *code, struct kshape_instruction instruction,
		      u64 rows)
{
	bool on_true = instruction.code == KSHAPE_BC_JUMP_TRUE ||
		       instruction.code == KSHAPE_BC_JUMP_NULLISH;
	u64 holds;

	if (instruction.code == KSHAPE_BC_JUMP)
		return rows;
	holds = rows_where(code, instruction.a, rows, instruction.code >= KSHAPE_BC_JUMP_NULLISH);
	return on_true ? holds : rows & ~holds;
}

static void run_output(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];

	if (code->steps[at].column)
		memcpy(code->steps[at].column, read_words(code, instruction.a, rows),
		       sizeof_field(struct kshape_column, words));
	else if (code->truth_only && test_bit(at, code->function->ends))
		code->truthy |= instruction.code == KSHAPE_BC_CLOSE ? rows :
				rows_where(code, instruction.a, rows, false);
}

/* Return: The rows that go on to the next step. */
static __always_inline u64 run_step(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	u64 found;

	switch (code->steps[at].kind) {
	case KSHAPE_STEP_FIELD:
		kshape_run_field(code, at, rows);
		break;
	case KSHAPE_STEP_INTEGER_COMPARE:
		run_integer_compare(code, at, rows);
		break;
	case KSHAPE_STEP_NUMBER_COMPARE:
		run_number_compare(code, at, rows);
		break;
	case KSHAPE_STEP_WORD_COMPARE:
		run_word_compare(code, at, rows);
		break;
	case KSHAPE_STEP_MOVE:
		run_move(code, instruction, rows);
		break;
	case KSHAPE_STEP_TEST:
		found = rows_where(code, instruction.a, rows, instruction.code != KSHAPE_BC_NOT);
		write_truths(code, instruction.to, rows,
			     instruction.code == KSHAPE_BC_NOT ? ~found : found);
		break;
	case KSHAPE_STEP_BRANCH:
		found = run_branch(code, instruction, rows);
		code->steps[instruction.to].rows |= found;
		return rows & ~found;
	case KSHAPE_STEP_OUTPUT:
		run_output(code, at, rows);
		return test_bit(at, code->function->ends) ? 0 : rows;
	default:
		run_generic(code, at, code->steps[at].looks_up ? kshape_run_lookup(code, at, rows) :
								  rows);
	}
	return rows & ~code->unfinished;
}

static __always_inline void fetch_ahead(const u64 *words)
{
	u32 row;

#pragma GCC unroll 8
	for (row = 0; row < FETCH_GROUP; row++)
		prefetch((const void *)READ_ONCE(words[row]));
}

void kshape_run_batch(struct kshape_code *code, u64 rows)
{
	u32 length = code->function->length, fetched = 0, until = 0, at;
	u32 share = code->ahead ? DIV_ROUND_UP(KSHAPE_BATCH, length) : 0;

	code->unfinished = 0;
	code->truthy = 0;
	code->deopt.reason = KSHAPE_DEOPT_NONE;
	code->work = length * KSHAPE_BATCH;
	for (at = 0; at < code->function->register_count; at++) {
		code->columns[at].booleans = 0;
		code->columns[at].shape = 0;
	}
	for (at = 0; at < length; at++)
		code->steps[at].rows = 0;
	for (at = 0; at < length; at++) {
		rows |= code->steps[at].rows;
		code->steps[at].rows = rows;
		/* A few before each step: all at once, they would stall until memory caught up. */
		for (until += share; fetched < min_t(u32, until, KSHAPE_BATCH);
		     fetched += FETCH_GROUP)
			fetch_ahead(code->ahead + fetched);
		if (rows)
			rows = run_step(code, at, rows);
	}
}

/* For a row that the last batch finished. */
void kshape_batch_result(const struct kshape_code *code, u32 row, struct kshape_result *result)
{
	u32 at;

	result->count = 0;
	for (at = 0; at < code->function->length; at++) {
		const struct kshape_step *step = &code->steps[at];

		if (step->kind == KSHAPE_STEP_OUTPUT && step->rows & BIT_ULL(row))
			result->items[result->count++] = step->column ?
				kshape_unpack(step->column[row]) :
				kshape_literal_item(code->function->code[at].code);
	}
}
