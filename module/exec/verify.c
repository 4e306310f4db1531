// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The verifier.  Jumps go only forward, so one pass sees every way into an instruction
 * before the instruction itself, and a run executes each at most once.
 */
#include <linux/slab.h>

#include "exec/function.h"

#define SETS		BIT(0)
#define READS_A		BIT(1)
#define READS_B		BIT(2)
#define JUMPS		BIT(3)

/* It has every byte, so that no code can index past it, even speculatively. */
static const u8 traits[U8_MAX + 1] = {
	[KSHAPE_BC_MOVE] = SETS | READS_A,
	[KSHAPE_BC_GET ... KSHAPE_BC_GE] = SETS | READS_A | READS_B,
	[KSHAPE_BC_IS_NULLISH ... KSHAPE_BC_TYPEOF] = SETS | READS_A,
	[KSHAPE_BC_STARTS_WITH ... KSHAPE_BC_MOD] = SETS | READS_A | READS_B,
	[KSHAPE_BC_NEGATE] = SETS | READS_A,
	[KSHAPE_BC_JUMP] = JUMPS,
	[KSHAPE_BC_JUMP_TRUE ... KSHAPE_BC_JUMP_PRESENT] = JUMPS | READS_A,
	[KSHAPE_BC_OUTPUT] = READS_A,
};

/* What an open literal takes next. */
enum expecting {
	RESULT,
	ELEMENT,
	NAME,
	VALUE,
};

/* What holds on every way into an instruction. */
struct state {
	u32 set;	/* the registers that have values; never none once it is reached */
	u32 literals;	/* an enum expecting for each that is open, the innermost lowest */
};

static_assert(KSHAPE_REGISTERS_MAX <= 32 && 2 * KSHAPE_LITERAL_DEPTH_MAX <= 32);

static bool may_read(struct kshape_function *function, struct state state, u8 operand, bool used)
{
	if (!used)
		return !operand;
	if (kshape_is_constant(operand))
		return operand - KSHAPE_CONSTANT < function->constant_count;
	function->uses_key |= operand == 1;
	return operand < function->register_count && state.set & BIT(operand);
}

static bool is_name(const struct kshape_function *function, u8 operand)
{
	return kshape_is_constant(operand) &&
	       kshape_constant(function, operand).type == KSHAPE_STRING;
}

static bool operands_are_valid(struct kshape_function *function, u32 at, struct state state)
{
	const struct kshape_instruction *instruction = &function->code[at];
	u8 uses = traits[instruction->code];

	if (uses & SETS ? instruction->to >= function->register_count :
	    uses & JUMPS ? instruction->to <= at : instruction->to)
		return false;
	return may_read(function, state, instruction->a, uses & READS_A) &&
	       may_read(function, state, instruction->b, uses & READS_B) &&
	       (instruction->code != KSHAPE_BC_GET || is_name(function, instruction->b));
}

/* Follow an instruction that writes the result.  Return: Whether it may come here. */
static bool write_result(const struct kshape_function *function,
			 const struct kshape_instruction *instruction, u32 *literals)
{
	enum expecting next = *literals & 3;

	if (instruction->code == KSHAPE_BC_CLOSE) {
		*literals >>= 2;
		return next == ELEMENT || next == NAME;
	}
	if (next == NAME &&
	    !(instruction->code == KSHAPE_BC_OUTPUT && is_name(function, instruction->a)))
		return false;
	if (next >= NAME)
		*literals ^= NAME ^ VALUE;
	if (instruction->code == KSHAPE_BC_OUTPUT)
		return true;
	if (*literals >> 2 * (KSHAPE_LITERAL_DEPTH_MAX - 1))
		return false;
	*literals = *literals << 2 | (instruction->code == KSHAPE_BC_OPEN_ARRAY ? ELEMENT : NAME);
	return true;
}

static bool flow(const struct kshape_function *function, struct state *states, u32 to,
		 struct state state)
{
	if (to >= function->length || (states[to].set && states[to].literals != state.literals))
		return false;
	states[to].set = state.set & (states[to].set ?: U32_MAX);
	states[to].literals = state.literals;
	return true;
}

static bool is_valid(struct kshape_function *function, struct state *states, u32 at)
{
	const struct kshape_instruction *instruction = &function->code[at];
	struct state state = states[at];

	if (!state.set || instruction->code > KSHAPE_BC_CLOSE ||
	    !operands_are_valid(function, at, state))
		return false;
	if (traits[instruction->code] & SETS)
		state.set |= BIT(instruction->to);
	if (kshape_is_jump(instruction->code) && !flow(function, states, instruction->to, state))
		return false;
	if (instruction->code == KSHAPE_BC_JUMP)
		return true;
	if (instruction->code >= KSHAPE_BC_OUTPUT) {
		if (!write_result(function, instruction, &state.literals))
			return false;
		if (state.literals == RESULT) {
			__set_bit(at, function->ends);
			return true;
		}
	}
	return flow(function, states, at + 1, state);
}

/* Also fills in what it learns: where the function ends, and whether it reads its key. */
int kshape_verify(struct kshape_function *function)
{
	struct state *states = kcalloc(function->length, sizeof(*states), KSHAPE_GFP);
	u32 at = 0;

	if (!states)
		return -ENOMEM;
	states[0].set = BIT(0) | BIT(1);
	while (at < function->length && is_valid(function, states, at))
		at++;
	kfree(states);
	return at == function->length ? 0 : -EBADMSG;
}
