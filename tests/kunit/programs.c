// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/ctype.h>

#include "programs.h"

static const char *const mnemonics[KSHAPE_BC_CLOSE + 1] = {
	"move", "get", "index", "in", "eq", "ne", "lt", "le", "gt", "ge", "is_nullish", "not",
	"typeof", "starts_with", "includes", "add", "sub", "mul", "div", "mod", "negate", "jump",
	"jump_true", "jump_false", "jump_nullish", "jump_present", "output", "array", "object",
	"close",
};

KUNIT_DEFINE_ACTION_WRAPPER(put_function, kshape_function_put, struct kshape_function *);

void begin_program(struct program *program)
{
	program->header = (struct kshape_program){ .registers = 2 };
	program->constants_size = 0;
	add_constant(program, kshape_text("test"));
}

u8 add_constant(struct program *program, struct kshape_value value)
{
	static const u8 tags[] = {
		[KSHAPE_UNDEFINED] = KSHAPE_WIRE_UNDEFINED, [KSHAPE_NULL] = KSHAPE_WIRE_NULL,
		[KSHAPE_BOOLEAN] = KSHAPE_WIRE_FALSE, [KSHAPE_INT] = KSHAPE_WIRE_INT64,
		[KSHAPE_UINT] = KSHAPE_WIRE_UINT64, [KSHAPE_DOUBLE] = KSHAPE_WIRE_DOUBLE,
		[KSHAPE_STRING] = KSHAPE_WIRE_STRING8,
	};
	u8 *at = program->constants + program->constants_size;
	__le64 bits = cpu_to_le64(value.bits);

	*at++ = value.type == KSHAPE_BOOLEAN && value.bits ? KSHAPE_WIRE_TRUE : tags[value.type];
	if (value.type == KSHAPE_STRING) {
		*at++ = value.len;
		at = (u8 *)memcpy(at, kshape_bytes(&value), value.len) + value.len;
	} else if (value.type >= KSHAPE_INT) {
		at = (u8 *)memcpy(at, &bits, sizeof(bits)) + sizeof(bits);
	}
	program->constants_size = at - program->constants;
	return KSHAPE_CONSTANT + program->header.constants++;
}

void emit(struct program *program, u8 code, u8 to, u8 a, u8 b)
{
	program->code[program->header.instructions++] =
		(struct kshape_instruction){ code, to, a, b };
	if (code < KSHAPE_BC_JUMP && to >= program->header.registers)
		program->header.registers = to + 1;
}

static u8 operand_for(struct program *program, struct kshape_value word, bool is_target)
{
	if (is_target)
		return scalar_for(word).bits;
	if (word.len <= 3 && word.chars[0] == 'r' && isdigit(word.chars[1]))
		return scalar_for(kshape_text(word.chars + 1)).bits;
	return add_constant(program, scalar_for(word));
}

void emit_text(struct kunit *test, struct program *program, const char *text)
{
	while (*text) {
		struct kshape_value word = next_word(&text);
		u8 code = 0, fields[3] = {}, count;

		while (!kshape_equal(word, kshape_text(mnemonics[code])))
			KUNIT_ASSERT_LE(test, ++code, KSHAPE_BC_CLOSE);
		for (count = code >= KSHAPE_BC_OUTPUT; (word = next_word(&text)).len &&
		     !kshape_equal(word, kshape_text(";")); count++) {
			KUNIT_ASSERT_LT(test, count, ARRAY_SIZE(fields));
			fields[count] =
				operand_for(program, word, !count && code >= KSHAPE_BC_JUMP);
		}
		emit(program, code, fields[0], fields[1], fields[2]);
	}
}

void seal_program(struct program *program)
{
	u32 code_size = program->header.instructions * sizeof(*program->code);

	memcpy((u8 *)program->code + code_size, program->constants, program->constants_size);
	program->size = sizeof(program->header) + code_size + program->constants_size;
}

struct program *assemble(struct kunit *test, const char *text)
{
	struct program *program = new_zeros(test, 1, sizeof(*program));

	begin_program(program);
	emit_text(test, program, text);
	seal_program(program);
	return program;
}

struct kshape_function *load_program(struct kunit *test, const struct program *program)
{
	struct kshape_function *function;

	function = kshape_function_create(test_store(test), program, program->size);
	at_end(test, put_function, function);
	return function;
}

struct kshape_function *function_for(struct kunit *test, const char *text)
{
	return text ? load_program(test, assemble(test, text)) : NULL;
}

int run_job(enum job job, struct kshape_container *source, struct kshape_query *query,
	    struct kshape_value *result)
{
	struct kshape_container *array;
	s64 count;

	*result = kshape_absent();
	switch (job) {
	case COLLECT:
		array = kshape_query_collect(source, query);
		if (!IS_ERR(array))
			*result = kshape_ref(array);
		return PTR_ERR_OR_ZERO(array);
	case COUNT:
		count = kshape_query_count(source, query);
		*result = kshape_int(count);
		return min(count, 0);
	case FIND:
		return kshape_query_find(source, query, result);
	default:
		return (job == LEAST ? kshape_query_min : kshape_query_max)(source, query, result);
	}
}

/* Takes over @result. */
static const char *describe(struct kunit *test, int err, const struct kshape_fault *fault,
			    struct kshape_value result)
{
	static const char *const reasons[] = { "none", "types", "inexact", "work" };
	static const char *const places[] = { "where", "select", "extreme" };
	static const char *const types[] = {
		"-", "undefined", "null", "boolean", "int", "uint", "double", "string", "map",
		"set", "array", "object", "weakmap", "weakset",
	};
	static char text[512];
	struct seq_buf out;

	seq_buf_init(&out, text, sizeof(text));
	if (err == -EDOM) {
		seq_buf_printf(&out, "%s at %s %u, row %llu: %s %s", reasons[fault->reason],
			       places[fault->place], fault->instruction, fault->row,
			       types[fault->a], types[fault->b]);
	} else if (err) {
		seq_buf_printf(&out, "error %d", err);
	} else {
		write_value(&out, result);
		kshape_value_put(test_store(test), result);
	}
	return text;
}

const char *answer(struct kunit *test, enum job job, struct kshape_container *source,
		   struct kshape_query query)
{
	struct kshape_value result;
	int err = run_job(job, source, &query, &result);

	return describe(test, err, &query.fault, result);
}

const char *call_answer(struct kunit *test, struct kshape_function *function,
			struct kshape_value value, struct kshape_value key)
{
	struct kshape_query query = { .select = function };
	struct kshape_value result = kshape_absent();
	int err = kshape_query_call(&query, value, key, &result);

	return describe(test, err, &query.fault, result);
}
