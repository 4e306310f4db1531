/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A compiled function, and the compiler's state.  As in the parser, the first error sticks. */
#ifndef LIBKSHAPE_CODE_H
#define LIBKSHAPE_CODE_H

#include "libkshape-query.h"
#include "parser.h"

struct kshape_code {
	struct kshape_tree *tree;	/* if the code owns it */
	const struct kshape_node *function;
	struct kshape_buffer program;
	struct kshape_program header;
	struct kshape_instruction instructions[KSHAPE_INSTRUCTIONS_MAX];
	const struct kshape_node *origins[KSHAPE_INSTRUCTIONS_MAX];
};

struct compiler {
	struct kshape_code *code;
	const struct kshape_scope *scope;
	struct kshape_datum constants[KSHAPE_CONSTANTS_MAX];
	struct label *chain_end;	/* where a "?." goes, or NULL if it need not jump */
	int error;
	struct kshape_text_error *flaw;
};

/* A place further on.  Until it is reached, the jumps to it form a list through their targets. */
struct label {
	unsigned int latest;	/* the number of the latest jump plus 1, or 0 for none */
};

static inline bool is_jump(uint8_t code)
{
	return code >= KSHAPE_BC_JUMP && code <= KSHAPE_BC_JUMP_PRESENT;
}

/* emit.c */
__attribute__((format(printf, 3, 4)))
void kshape_refuse_node(struct compiler *compiler, const struct kshape_node *node,
			const char *format, ...);
unsigned int kshape_constant(struct compiler *compiler, const struct kshape_node *node,
			     struct kshape_datum value);
unsigned int kshape_emit(struct compiler *compiler, const struct kshape_node *node, uint8_t code,
			 unsigned int to, unsigned int a, unsigned int b);
void kshape_emit_jump(struct compiler *compiler, const struct kshape_node *node, uint8_t code,
		      unsigned int operand, struct label *label);
void kshape_place_label(struct compiler *compiler, struct label *label);

/* compile.c */
void kshape_compile_result(struct compiler *compiler, const struct kshape_node *node);

#endif /* LIBKSHAPE_CODE_H */
