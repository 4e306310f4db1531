/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What each instruction means.  Both tiers use these, under rcu_read_lock(). */
#ifndef KSHAPE_EXEC_OPERATORS_H
#define KSHAPE_EXEC_OPERATORS_H

#include "exec/function.h"

/* Besides less than, equal to and greater than 0. */
#define KSHAPE_UNORDERED	2
#define KSHAPE_INCOMPARABLE	3

/* One instruction on one row. */
struct kshape_operation {
	struct kshape_value a;
	struct kshape_value b;
	struct kshape_value result;	/* lent */
	u64 work;			/* added to */
};

/* Return: 0, or a KSHAPE_FAULT_ value. */
int kshape_operate(struct kshape_function *function, u32 at, struct kshape_operation *operation);
int kshape_arithmetic(u8 code, struct kshape_operation *operation);

bool kshape_is_foreign_box(const struct kshape_function *function, u64 box);
int kshape_order(struct kshape_value a, struct kshape_value b);

static __always_inline bool kshape_is_nullish(struct kshape_value value)
{
	return value.type <= KSHAPE_NULL;
}

/* An empty literal, which is no container yet, has no bits either. */
static inline bool kshape_is_truthy(struct kshape_value value)
{
	if (value.type == KSHAPE_DOUBLE)
		return value.bits != KSHAPE_NAN && value.bits != KSHAPE_SIGN;
	return value.bits || value.len || kshape_is_container_type(value.type);
}

/* Doubles other than NaN are in the order of these. */
static __always_inline s64 kshape_double_rank(u64 bits)
{
	return bits & KSHAPE_SIGN ? -(bits & ~KSHAPE_SIGN) : bits;
}

/* For KSHAPE_BC_LT to KSHAPE_BC_GE. */
static __always_inline bool kshape_ordering_holds(u8 code, s64 a, s64 b)
{
	return code == KSHAPE_BC_LT ? a < b : code == KSHAPE_BC_LE ? a <= b :
	       code == KSHAPE_BC_GT ? a > b : a >= b;
}

#endif
