/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Programs as text, and what queries answer.  An operand is a register such as r2, or a
 * scalar as in notation.h; a jump names its instruction first:
 *
 *	get r2 r0 age; gt r2 r2 30; jump_false 4 r2; move r2 adult; output r2
 */
#ifndef KSHAPE_TEST_PROGRAMS_H
#define KSHAPE_TEST_PROGRAMS_H

#include <kshape/query.h>

#include "notation.h"

/* Its first bytes are a program, once it is sealed. */
struct program {
	struct kshape_program header;
	struct kshape_instruction code[1024];	/* and the constants, after the last */
	u8 constants[2048];
	u32 constants_size;
	u32 size;
};

void begin_program(struct program *program);
/* Return: An operand for the constant. */
u8 add_constant(struct program *program, struct kshape_value value);
void emit(struct program *program, u8 code, u8 to, u8 a, u8 b);
void emit_text(struct kunit *test, struct program *program, const char *text);
void seal_program(struct program *program);

/* These last until the test ends.  No text gives no function. */
struct program *assemble(struct kunit *test, const char *text);
struct kshape_function *load_program(struct kunit *test, const struct program *program);
struct kshape_function *function_for(struct kunit *test, const char *text);

enum job { COLLECT, FIND, COUNT, LEAST, GREATEST };

/* Return: 0 or an error.  *@result is for kshape_value_put(). */
int run_job(enum job job, struct kshape_container *source, struct kshape_query *query,
	    struct kshape_value *result);

/*
 * A result in notation, "error -122", or a fault such as "types at select 0, row 2: int
 * string".  It lasts until the next call.
 */
const char *answer(struct kunit *test, enum job job, struct kshape_container *source,
		   struct kshape_query query);
const char *call_answer(struct kunit *test, struct kshape_function *function,
			struct kshape_value value, struct kshape_value key);

#define QUERY(...) ((struct kshape_query){ __VA_ARGS__ })

static inline struct kshape_function_info info_for(struct kshape_function *function)
{
	struct kshape_function_info info;

	kshape_function_info(function, &info);
	return info;
}

#endif
