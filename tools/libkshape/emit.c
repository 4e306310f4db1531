// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Putting instructions and constants together into a program, within its limits. */
#include <stdlib.h>

#include "code.h"

void kshape_refuse_node(struct compiler *compiler, const struct kshape_node *node,
			const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!compiler->error)
		compiler->error = kshape_flaw_set(compiler->flaw, node->line, node->column, format,
						  arguments);
	va_end(arguments);
}

static unsigned int refuse_size(struct compiler *compiler, const struct kshape_node *node,
				unsigned int limit, const char *unit)
{
	kshape_refuse_node(compiler, node, "the function is past the limit of %u %s", limit, unit);
	return 0;
}

/* Return: The operand for @value. */
unsigned int kshape_constant(struct compiler *compiler, const struct kshape_node *node,
			     struct kshape_datum value)
{
	struct kshape_program *header = &compiler->code->header;

	for (unsigned int i = 0; i < header->constants; i++)
		if (kshape_is_same(&compiler->constants[i], &value))
			return KSHAPE_CONSTANT + i;
	if (header->constants == KSHAPE_CONSTANTS_MAX)
		return refuse_size(compiler, node, KSHAPE_CONSTANTS_MAX, "constants");
	compiler->constants[header->constants] = value;
	return KSHAPE_CONSTANT + header->constants++;
}

/* Return: @to. */
unsigned int kshape_emit(struct compiler *compiler, const struct kshape_node *node, uint8_t code,
			 unsigned int to, unsigned int a, unsigned int b)
{
	struct kshape_program *header = &compiler->code->header;

	if (header->instructions == KSHAPE_INSTRUCTIONS_MAX)
		return refuse_size(compiler, node, KSHAPE_INSTRUCTIONS_MAX, "instructions");
	if (code < KSHAPE_BC_JUMP && to >= KSHAPE_REGISTERS_MAX)
		return refuse_size(compiler, node, KSHAPE_REGISTERS_MAX, "registers");
	if (code < KSHAPE_BC_JUMP && to >= header->registers)
		header->registers = to + 1;
	compiler->code->origins[header->instructions] = node;
	compiler->code->instructions[header->instructions++] =
		(struct kshape_instruction){ code, to, a, b };
	return to;
}

void kshape_emit_jump(struct compiler *compiler, const struct kshape_node *node, uint8_t code,
		      unsigned int operand, struct label *label)
{
	kshape_emit(compiler, node, code, label->latest, operand, 0);
	label->latest = compiler->code->header.instructions;
}

/* Point the jumps to @label at the next instruction. */
void kshape_place_label(struct compiler *compiler, struct label *label)
{
	while (label->latest && !compiler->error) {
		struct kshape_instruction *jump = &compiler->code->instructions[label->latest - 1];

		label->latest = jump->to;
		jump->to = compiler->code->header.instructions;
	}
}

/* Whether the instruction before @at goes on to it, so that it stays reachable with no jump. */
static bool is_fallen_into(const struct kshape_code *code, unsigned int at)
{
	uint8_t before = code->instructions[at - 1].code;

	return before != KSHAPE_BC_JUMP && before < KSHAPE_BC_OUTPUT;
}

static bool are_opposite(uint8_t a, uint8_t b)
{
	return (a == KSHAPE_BC_JUMP_TRUE && b == KSHAPE_BC_JUMP_FALSE) ||
	       (a == KSHAPE_BC_JUMP_FALSE && b == KSHAPE_BC_JUMP_TRUE);
}

/* A jump to a jump whose outcome it already knows goes straight to where that leads. */
static void thread_jumps(struct kshape_code *code)
{
	for (unsigned int i = 0; i < code->header.instructions; i++) {
		struct kshape_instruction *jump = &code->instructions[i];

		while (is_jump(jump->code) && is_fallen_into(code, jump->to)) {
			const struct kshape_instruction *next = &code->instructions[jump->to];

			if (next->code == KSHAPE_BC_JUMP ||
			    (next->a == jump->a && next->code == jump->code))
				jump->to = next->to;
			else if (next->a == jump->a && are_opposite(jump->code, next->code))
				jump->to++;
			else
				break;
		}
	}
}

static int assemble(struct compiler *compiler)
{
	struct kshape_code *code = compiler->code;

	thread_jumps(code);
	buffer_put(&code->program, &code->header, sizeof(code->header));
	buffer_put(&code->program, code->instructions,
		   code->header.instructions * sizeof(*code->instructions));
	for (unsigned int i = 0; i < code->header.constants; i++)
		kshape_wire_put(&code->program, compiler->constants[i]);
	if (code->program.size > KSHAPE_PROGRAM_MAX)
		refuse_size(compiler, code->function, KSHAPE_PROGRAM_MAX, "bytes");
	return compiler->error ?: code->program.error;
}

int kshape_compile_node(const struct kshape_node *function, const struct kshape_scope *scope,
			uint32_t flags, struct kshape_code **code, struct kshape_text_error *error)
{
	struct compiler compiler = { .scope = scope, .flaw = error };
	int result;

	compiler.code = calloc(1, sizeof(*compiler.code));
	if (!compiler.code)
		return -ENOMEM;
	compiler.code->function = function;
	compiler.code->header = (struct kshape_program){ .registers = 2, .flags = flags };
	kshape_constant(&compiler, function, kshape_bytes(function->text, function->size));
	if (function->kind == KSHAPE_NODE_FUNCTION)
		kshape_compile_result(&compiler, function->last);
	else
		kshape_refuse_node(&compiler, function, NOT_A_FUNCTION);
	result = compiler.error ?: assemble(&compiler);
	if (result)
		kshape_code_free(compiler.code);
	else
		*code = compiler.code;
	return result;
}

int kshape_compile(const char *source, uint32_t flags, struct kshape_code **code,
		   struct kshape_text_error *error)
{
	struct kshape_tree *tree = NULL;
	int result = kshape_parse(source, strlen(source), KSHAPE_PARSE_FUNCTION, &tree, error) ?:
		     kshape_compile_node(tree->root, NULL, flags, code, error);

	if (result)
		kshape_tree_free(tree);
	else
		(*code)->tree = tree;
	return result;
}

void kshape_code_free(struct kshape_code *code)
{
	if (!code)
		return;
	kshape_tree_free(code->tree);
	kshape_buffer_free(&code->program);
	free(code);
}

const struct kshape_buffer *kshape_code_program(const struct kshape_code *code)
{
	return &code->program;
}

const struct kshape_node *kshape_code_tree(const struct kshape_code *code)
{
	return code->function;
}

const struct kshape_node *kshape_code_origin(const struct kshape_code *code, uint64_t instruction)
{
	return instruction < code->header.instructions ? code->origins[instruction] :
							 code->function;
}
