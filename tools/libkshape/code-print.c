// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Bytecode and its faults, in words. */
#include "code.h"

#define LISTING_NAME_WIDTH 13

/* @fields has a letter for each field in use: a register, a jump, and the operands. */
static const struct {
	const char *name, *fields;
} forms[] = {
	[KSHAPE_BC_MOVE] = { "move", "ra" },
	[KSHAPE_BC_GET] = { "get", "rab" },
	[KSHAPE_BC_INDEX] = { "index", "rab" },
	[KSHAPE_BC_IN] = { "in", "rab" },
	[KSHAPE_BC_EQ] = { "eq", "rab" },
	[KSHAPE_BC_NE] = { "ne", "rab" },
	[KSHAPE_BC_LT] = { "lt", "rab" },
	[KSHAPE_BC_LE] = { "le", "rab" },
	[KSHAPE_BC_GT] = { "gt", "rab" },
	[KSHAPE_BC_GE] = { "ge", "rab" },
	[KSHAPE_BC_IS_NULLISH] = { "is_nullish", "ra" },
	[KSHAPE_BC_NOT] = { "not", "ra" },
	[KSHAPE_BC_TYPEOF] = { "typeof", "ra" },
	[KSHAPE_BC_STARTS_WITH] = { "starts_with", "rab" },
	[KSHAPE_BC_INCLUDES] = { "includes", "rab" },
	[KSHAPE_BC_ADD] = { "add", "rab" },
	[KSHAPE_BC_SUB] = { "sub", "rab" },
	[KSHAPE_BC_MUL] = { "mul", "rab" },
	[KSHAPE_BC_DIV] = { "div", "rab" },
	[KSHAPE_BC_MOD] = { "mod", "rab" },
	[KSHAPE_BC_NEGATE] = { "negate", "ra" },
	[KSHAPE_BC_JUMP] = { "jump", "j" },
	[KSHAPE_BC_JUMP_TRUE] = { "jump_true", "ja" },
	[KSHAPE_BC_JUMP_FALSE] = { "jump_false", "ja" },
	[KSHAPE_BC_JUMP_NULLISH] = { "jump_nullish", "ja" },
	[KSHAPE_BC_JUMP_PRESENT] = { "jump_present", "ja" },
	[KSHAPE_BC_OUTPUT] = { "output", "a" },
	[KSHAPE_BC_OPEN_ARRAY] = { "open_array", "" },
	[KSHAPE_BC_OPEN_OBJECT] = { "open_object", "" },
	[KSHAPE_BC_CLOSE] = { "close", "" },
};

static int print_operand(const struct kshape_code *code, unsigned int operand, FILE *out)
{
	struct kshape_reader reader = kshape_reader(&code->program);
	struct kshape_datum constant = {};

	if (operand < KSHAPE_CONSTANT)
		return fprintf(out, "r%u", operand) < 0 ? -errno : 0;
	reader.next +=
		sizeof(code->header) + code->header.instructions * sizeof(*code->instructions);
	for (; operand >= KSHAPE_CONSTANT; operand--)
		kshape_wire_next(&reader, &constant);
	return kshape_scalar_print(constant, out);
}

int kshape_code_print(const struct kshape_code *code, FILE *out)
{
	int error = 0;

	for (unsigned int i = 0; i < code->header.instructions && !error; i++) {
		struct kshape_instruction instruction = code->instructions[i];
		const char *field = forms[instruction.code].fields;

		fprintf(out, "%5u  %-*s", i, *field ? LISTING_NAME_WIDTH : 0,
			forms[instruction.code].name);
		for (; *field && !error; field++) {
			uint8_t operand = *field == 'a' ? instruction.a :
					  *field == 'b' ? instruction.b : instruction.to;

			if (*field == 'j')
				fprintf(out, "@%u", operand);
			else
				error = print_operand(code, operand, out);
			fputs(field[1] ? ", " : "", out);
		}
		fputc('\n', out);
	}
	return error;
}

/* Arithmetic takes some numbers and not others, so there they are told apart. */
static const char *noun(uint8_t type)
{
	if (kshape_is_number(type))
		return type == KSHAPE_DOUBLE ? "a double" : "an integer";
	return kshape_type_noun(type);
}

static void print_mismatch(const struct kshape_fault *fault, uint8_t code, FILE *out)
{
	const char *a = kshape_type_noun(fault->a), *b = kshape_type_noun(fault->b);

	switch (code) {
	case KSHAPE_BC_GET ... KSHAPE_BC_INDEX:
		fprintf(out, "cannot read from %s; '?.' gives undefined instead", a);
		break;
	case KSHAPE_BC_IN:
		fprintf(out, "'in' takes a container, not %s", b);
		break;
	case KSHAPE_BC_LT ... KSHAPE_BC_GE:
		fprintf(out, "cannot order %s against %s", a, b);
		break;
	case KSHAPE_BC_STARTS_WITH ... KSHAPE_BC_INCLUDES:
		fprintf(out, "cannot look for %s in %s", b, a);
		break;
	case KSHAPE_BC_NEGATE:
		fprintf(out, "cannot negate %s", a);
		break;
	default:
		fprintf(out, "arithmetic takes two integers, not %s and %s", noun(fault->a),
			noun(fault->b));
	}
}

int kshape_fault_print(const struct kshape_fault *fault, const struct kshape_code *code, FILE *out)
{
	int error;

	if (fault->row != KSHAPE_NO_ROW)
		fprintf(out, "row %llu: ", (unsigned long long)fault->row);
	if (fault->place == KSHAPE_IN_EXTREME) {
		if (kshape_is_number(fault->a) || fault->a == KSHAPE_STRING)
			print_mismatch(fault, KSHAPE_BC_LT, out);
		else
			fprintf(out, "only numbers and strings have an order, not %s",
				noun(fault->a));
		return 0;
	}
	error = kshape_node_quote(kshape_code_origin(code, fault->instruction), out);
	fputs(": ", out);
	if (fault->reason == KSHAPE_FAULT_TYPES)
		print_mismatch(fault, code->instructions[fault->instruction].code, out);
	else if (fault->reason == KSHAPE_FAULT_INEXACT)
		fprintf(out, "for %s and %s, the result is no integer from -2^63 to 2^64-1",
			noun(fault->a), noun(fault->b));
	else
		fprintf(out, "one row took more than the limit of %u steps", KSHAPE_WORK_MAX);
	return error;
}
