// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bytecode that the verifier accepts, until it is spoiled. */
#include "fuzz.h"

#define NAMES		3	/* constants, after the description */
#define SCALARS		3
#define LITERAL_DEPTH	3

struct draft {
	struct kshape_instruction code[KSHAPE_INSTRUCTIONS_MAX];
	uint32_t length;
	uint32_t registers;	/* all of these are set */
	uint8_t latest;
};

/* The operations that seldom fault come more often, so that most rows run to the end. */
static const uint8_t computations[] = {
	KSHAPE_BC_GET, KSHAPE_BC_GET, KSHAPE_BC_GET, KSHAPE_BC_GET, KSHAPE_BC_MOVE, KSHAPE_BC_INDEX,
	KSHAPE_BC_IN, KSHAPE_BC_EQ, KSHAPE_BC_EQ, KSHAPE_BC_NE, KSHAPE_BC_LT, KSHAPE_BC_LE,
	KSHAPE_BC_GT, KSHAPE_BC_GE, KSHAPE_BC_IS_NULLISH, KSHAPE_BC_NOT, KSHAPE_BC_TYPEOF,
	KSHAPE_BC_STARTS_WITH, KSHAPE_BC_INCLUDES, KSHAPE_BC_ADD, KSHAPE_BC_SUB, KSHAPE_BC_MUL,
	KSHAPE_BC_DIV, KSHAPE_BC_MOD, KSHAPE_BC_NEGATE,
};

static struct kshape_instruction *emit(struct draft *draft, uint8_t code, uint8_t a)
{
	CHECK(draft->length < KSHAPE_INSTRUCTIONS_MAX);
	draft->code[draft->length] = (struct kshape_instruction){ .code = code, .a = a };
	return &draft->code[draft->length++];
}

static uint8_t name_operand(void)
{
	return KSHAPE_CONSTANT + 1 + pick(NAMES);
}

static uint8_t operand(const struct draft *draft, uint32_t constant_odds)
{
	if (one_in(constant_odds))
		return KSHAPE_CONSTANT + 1 + pick(NAMES + SCALARS);
	return one_in(2) ? pick(draft->registers) : draft->latest;
}

static void compute(struct draft *draft, uint8_t to)
{
	uint8_t code = PICK(computations);
	struct kshape_instruction *instruction = emit(draft, code, operand(draft, 8));

	if (code == KSHAPE_BC_GET)
		instruction->b = name_operand();
	else if (code != KSHAPE_BC_MOVE && code != KSHAPE_BC_NEGATE &&
		 (code < KSHAPE_BC_IS_NULLISH || code > KSHAPE_BC_TYPEOF))
		instruction->b = operand(draft, 2);
	instruction->to = to;
	draft->latest = to;
}

/* Three items to a level keep the longest program within the limit. */
static void output(struct draft *draft, int depth)
{
	bool is_object;

	if (depth == LITERAL_DEPTH || !one_in(4)) {
		emit(draft, KSHAPE_BC_OUTPUT, operand(draft, 8));
		return;
	}
	is_object = one_in(2);
	emit(draft, is_object ? KSHAPE_BC_OPEN_OBJECT : KSHAPE_BC_OPEN_ARRAY, 0);
	for (uint32_t items = pick(4); items; items--) {
		if (is_object)
			emit(draft, KSHAPE_BC_OUTPUT, name_operand());
		output(draft, depth + 1);
	}
	emit(draft, KSHAPE_BC_CLOSE, 0);
}

/* What may be jumped over sets no new register. */
static void branch(struct draft *draft)
{
	uint8_t test = operand(draft, 16);
	struct kshape_instruction *jump = emit(draft, KSHAPE_BC_JUMP_TRUE + pick(4), test);

	if (one_in(4)) {
		output(draft, LITERAL_DEPTH - 1);
	} else {
		compute(draft, pick(draft->registers));
		if (one_in(2)) {
			jump->to = draft->length + 1;
			jump = emit(draft, KSHAPE_BC_JUMP, 0);
			compute(draft, pick(draft->registers));
		}
	}
	jump->to = draft->length;
}

struct kshape_buffer *pick_program(void)
{
	struct kshape_program header = { .constants = 1 + NAMES + SCALARS, .flags = one_in(4) };
	struct kshape_buffer *out = scratch();
	struct draft draft = { .registers = 2 };

	for (uint32_t parts = pick(one_in(4) ? 12 : 4); parts; parts--) {
		if (one_in(4)) {
			branch(&draft);
		} else {
			compute(&draft, draft.registers);
			draft.registers++;
		}
	}
	output(&draft, 0);
	header.instructions = draft.length;
	header.registers = draft.registers;
	kshape_buffer_append(out, &header, sizeof(header));
	kshape_buffer_append(out, draft.code, draft.length * sizeof(*draft.code));
	spoil(out);
	append(out, "description a");
	for (int i = 1; i < NAMES + SCALARS; i++)
		kshape_wire_put(out, i < NAMES ? pick_name() : pick_scalar());
	spoil(out);
	return out;
}
