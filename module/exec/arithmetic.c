// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Exact arithmetic and ordering. */
#include <linux/overflow.h>

#include "exec/operators.h"

struct integer {
	bool negative;
	u64 size;
};

static bool to_integer(struct kshape_value value, struct integer *integer)
{
	value = kshape_unsign_zero(value);
	integer->negative = value.type == KSHAPE_INT && value.integer < 0;
	integer->size = integer->negative ? -value.bits : value.bits;
	return value.type != KSHAPE_DOUBLE;
}

static bool add(struct integer a, struct integer b, struct integer *sum)
{
	sum->negative = a.size >= b.size ? a.negative : b.negative;
	if (a.negative == b.negative)
		return !check_add_overflow(a.size, b.size, &sum->size);
	sum->size = max(a.size, b.size) - min(a.size, b.size);
	return true;
}

static bool calculate(u8 code, struct integer a, struct integer b, struct integer *result)
{
	result->negative = a.negative != b.negative;
	switch (code) {
	case KSHAPE_BC_SUB:
		b.negative = !b.negative;
		fallthrough;
	case KSHAPE_BC_ADD:
		return add(a, b, result);
	case KSHAPE_BC_MUL:
		return !check_mul_overflow(a.size, b.size, &result->size);
	case KSHAPE_BC_DIV:
		result->size = a.size / (b.size ?: 1);
		return b.size && result->size * b.size == a.size;
	default:
		*result = (struct integer){ a.negative, a.size % (b.size ?: 1) };
		return b.size;
	}
}

int kshape_arithmetic(u8 code, struct kshape_operation *operation)
{
	struct kshape_value left = operation->a, right = operation->b;
	struct integer a, b, result;

	if (code == KSHAPE_BC_NEGATE) {
		u64 bits;

		if (kshape_exact_double(left, &bits)) {
			operation->result = kshape_double(bits ^ KSHAPE_SIGN);
			return 0;
		}
		right = left;
		left = kshape_int(0);
		code = KSHAPE_BC_SUB;
	}
	if (!kshape_is_number(left) || !kshape_is_number(right))
		return KSHAPE_FAULT_TYPES;
	if (!to_integer(left, &a) || !to_integer(right, &b) || !calculate(code, a, b, &result) ||
	    (result.negative && result.size > BIT_ULL(63)))
		return KSHAPE_FAULT_INEXACT;
	operation->result = result.negative ? kshape_int(-result.size) : kshape_uint(result.size);
	return 0;
}

#define SIGN_OF_DIFFERENCE(a, b) (((a) > (b)) - ((a) < (b)))

static __always_inline s64 rank_of(struct kshape_value number)
{
	return kshape_double_rank(number.type == KSHAPE_DOUBLE ? number.bits :
								 kshape_to_float64(number));
}

static int order_numbers(struct kshape_value a, struct kshape_value b)
{
	int order;

	a = kshape_unsign_zero(a);
	b = kshape_unsign_zero(b);
	if (kshape_is_nan(a) || kshape_is_nan(b))
		return KSHAPE_UNORDERED;
	if (a.type == b.type && a.type != KSHAPE_DOUBLE)
		return SIGN_OF_DIFFERENCE(a.integer, b.integer);
	order = SIGN_OF_DIFFERENCE(rank_of(a), rank_of(b));
	/* Two types round to one double only at 2^63 and 2^64, where the later is larger. */
	return order ?: SIGN_OF_DIFFERENCE(a.type, b.type);
}

/* Return: -1, 0, 1, %KSHAPE_UNORDERED or %KSHAPE_INCOMPARABLE. */
int kshape_order(struct kshape_value a, struct kshape_value b)
{
	int order;

	if (kshape_is_nullish(a) || kshape_is_nullish(b))
		return KSHAPE_UNORDERED;
	if (kshape_is_number(a) && kshape_is_number(b))
		return order_numbers(a, b);
	if (a.type != KSHAPE_STRING || b.type != KSHAPE_STRING)
		return KSHAPE_INCOMPARABLE;
	order = memcmp(kshape_bytes(&a), kshape_bytes(&b), min(a.len, b.len));
	return order ? SIGN_OF_DIFFERENCE(order, 0) : SIGN_OF_DIFFERENCE(a.len, b.len);
}
