/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A verified function, with the feedback that running it has left and its tier. */
#ifndef KSHAPE_EXEC_FUNCTION_H
#define KSHAPE_EXEC_FUNCTION_H

#include <kshape/query.h>

#include "object/site.h"

/* What an instruction's operands have been, or for a read what it has read from. */
#define KSHAPE_SAW_INT		BIT(0)	/* one that fits in a word */
#define KSHAPE_SAW_NUMBER	BIT(1)	/* any other number, or null or undefined */
#define KSHAPE_SAW_OTHER	BIT(2)	/* what only a generic step can handle */

struct kshape_function {
	struct kshape_instruction code[KSHAPE_INSTRUCTIONS_MAX];
	u64 constants[KSHAPE_CONSTANTS_MAX];		/* words, whose boxes are our own memory */
	struct kshape_site *sites[KSHAPE_INSTRUCTIONS_MAX];
	DECLARE_BITMAP(ends, KSHAPE_INSTRUCTIONS_MAX);	/* those that complete the result */
	u8 feedback[KSHAPE_INSTRUCTIONS_MAX];		/* a bit lost to a race is seen again */
	u32 length;
	u32 register_count;
	u32 constant_count;
	bool strict;
	bool uses_key;

	spinlock_t lock;				/* guards these two */
	struct kshape_function_info info;
	u64 hot_at;					/* the calls at which to optimise */

	refcount_t refs;
	u32 id;
	struct kshape_store *store;
};

static inline bool kshape_is_jump(u8 code)
{
	return code >= KSHAPE_BC_JUMP && code <= KSHAPE_BC_JUMP_PRESENT;
}

static inline bool kshape_is_ordering(u8 code)
{
	return code >= KSHAPE_BC_LT && code <= KSHAPE_BC_GE;
}

static inline bool kshape_is_constant(u8 operand)
{
	return operand >= KSHAPE_CONSTANT;
}

static inline struct kshape_value kshape_constant(const struct kshape_function *function,
						  u8 operand)
{
	return kshape_unpack(function->constants[operand - KSHAPE_CONSTANT]);
}

static inline struct kshape_function *kshape_function_hold(struct kshape_function *function)
{
	if (function)
		refcount_inc(&function->refs);
	return function;
}

static inline void kshape_feedback(struct kshape_function *function, u32 at, u8 seen)
{
	if (unlikely(seen & ~READ_ONCE(function->feedback[at])))
		WRITE_ONCE(function->feedback[at], READ_ONCE(function->feedback[at]) | seen);
}

/* function.c */
struct kshape_function *kshape_function_next(struct kshape_store *store, unsigned long *id);
u32 kshape_function_tally(struct kshape_function *function, u64 calls, u64 optimised_calls);
void kshape_function_deopt(struct kshape_function *function, u32 version,
			   struct kshape_deopt deopt);
const char *kshape_deopt_name(enum kshape_deopt_reason reason);

/* verify.c */
int kshape_verify(struct kshape_function *function);

#endif
