// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The baseline tier. */
#include "exec/tiers.h"

static u8 seen_in_ordering(struct kshape_value value)
{
	if (value.type == KSHAPE_INT && kshape_pack_immediate(value) != KSHAPE_HOLE)
		return KSHAPE_SAW_INT;
	return kshape_is_number(value) || kshape_is_nullish(value) ? KSHAPE_SAW_NUMBER :
								     KSHAPE_SAW_OTHER;
}

/* The site records shapes.  This records what a shape alone does not answer. */
static u8 seen_in_read(struct kshape_value holder, struct kshape_value name)
{
	struct kshape_shape *shape;

	if (holder.type != KSHAPE_OBJECT)
		return kshape_is_nullish(holder) ? 0 : KSHAPE_SAW_OTHER;
	shape = kshape_object_view(kshape_as_object(holder.container)).shape;
	return !shape || (shape->prototype && kshape_shape_find(shape, shape->count, name) < 0) ?
	       KSHAPE_SAW_OTHER : 0;
}

static bool takes_jump(u8 code, struct kshape_value value)
{
	if (code == KSHAPE_BC_JUMP_TRUE || code == KSHAPE_BC_JUMP_FALSE)
		return kshape_is_truthy(value) == (code == KSHAPE_BC_JUMP_TRUE);
	return code == KSHAPE_BC_JUMP ||
	       kshape_is_nullish(value) == (code == KSHAPE_BC_JUMP_NULLISH);
}

/* The modulus changes nothing that was verified, but bounds what is done speculatively. */
static __always_inline struct kshape_value fetch(const struct kshape_function *function,
						 const struct kshape_value *registers, u8 operand)
{
	if (kshape_is_constant(operand))
		return kshape_constant(function, operand);
	return registers[operand % KSHAPE_REGISTERS_MAX];
}

s64 kshape_run_baseline(struct kshape_function *function, struct kshape_entry row,
			struct kshape_result *result, struct kshape_fault *fault)
{
	struct kshape_value *registers = result->registers;
	struct kshape_operation operation;
	u32 at;

	registers[0] = row.value;
	registers[1] = row.key;
	operation.work = function->length;
	result->count = 0;
	for (at = 0;; at++) {
		struct kshape_instruction instruction = function->code[at];
		int reason;

		operation.a = fetch(function, registers, instruction.a);
		if (kshape_is_jump(instruction.code)) {
			if (takes_jump(instruction.code, operation.a))
				at = instruction.to - 1;
			continue;
		}
		if (instruction.code >= KSHAPE_BC_OUTPUT) {
			result->items[result->count++] = instruction.code == KSHAPE_BC_OUTPUT ?
				operation.a : kshape_literal_item(instruction.code);
			if (test_bit(at, function->ends))
				return operation.work;
			continue;
		}

		operation.b = fetch(function, registers, instruction.b);
		if (instruction.code == KSHAPE_BC_GET)
			kshape_feedback(function, at, seen_in_read(operation.a, operation.b));
		else if (kshape_is_ordering(instruction.code))
			kshape_feedback(function, at, seen_in_ordering(operation.a) |
						      seen_in_ordering(operation.b));
		reason = kshape_operate(function, at, &operation);
		if (unlikely(reason)) {
			*fault = (struct kshape_fault){ .reason = reason, .instruction = at,
							.a = operation.a.type };
			if (instruction.code != KSHAPE_BC_NEGATE)
				fault->b = operation.b.type;
			return -EDOM;
		}
		registers[instruction.to % KSHAPE_REGISTERS_MAX] = operation.result;
	}
}
