// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The conversions of typed arrays, in integer arithmetic.  Ties round to even. */
#include <linux/bitops.h>

#include "core/number.h"

struct format {
	int fraction_bits;
	int exponent_bits;
};

static const struct format float32 = { 23, 8 };
static const struct format float64 = { KSHAPE_FRACTION_BITS, 11 };

#define EXPONENT_INFINITY	(INT_MAX / 2)
#define EXPONENT_NAN		(EXPONENT_INFINITY + 1)

/* The number digits * 2^(exponent - 63).  Unless it is 0, the top digit is 1. */
struct real {
	bool negative;
	int exponent;
	u64 digits;
};

static __always_inline int bias_of(struct format format)
{
	return (1 << (format.exponent_bits - 1)) - 1;
}

static __always_inline struct real scaled(bool negative, u64 magnitude, int scale)
{
	int top = magnitude ? __fls(magnitude) : 0;

	return (struct real){ negative, top + scale, magnitude << (63 - top) };
}

static __always_inline struct real real_of_float(u64 bits, struct format format)
{
	int field = bits >> format.fraction_bits & (BIT(format.exponent_bits) - 1);
	bool negative = bits >> (format.fraction_bits + format.exponent_bits);
	u64 fraction = bits & (BIT_ULL(format.fraction_bits) - 1);

	if (field == BIT(format.exponent_bits) - 1)
		return (struct real){ negative, fraction ? EXPONENT_NAN : EXPONENT_INFINITY,
				      BIT_ULL(63) };
	return scaled(negative, fraction | (u64)!!field << format.fraction_bits,
		      max(field, 1) - bias_of(format) - format.fraction_bits);
}

static struct real real_of(struct kshape_value number)
{
	bool negative = number.type == KSHAPE_INT && number.integer < 0;

	if (number.type == KSHAPE_DOUBLE)
		return real_of_float(number.bits, float64);
	return scaled(negative, negative ? -number.bits : number.bits, 0);
}

/* @shift is at least 1. */
static u64 shift_and_round(u64 digits, int shift)
{
	u64 kept, lost;

	if (shift > 64)
		return 0;
	kept = digits >> (shift - 1) >> 1;
	lost = digits << (64 - shift);
	return kept + (lost > BIT_ULL(63) || (lost == BIT_ULL(63) && kept & 1));
}

static __always_inline u64 float_of(struct real real, struct format format)
{
	u64 infinity = (BIT_ULL(format.exponent_bits) - 1) << format.fraction_bits;
	u64 sign = (u64)real.negative << (format.fraction_bits + format.exponent_bits);
	int field = max(real.exponent + bias_of(format), 1);
	int shift = 63 - format.fraction_bits + field - (real.exponent + bias_of(format));

	if (real.exponent == EXPONENT_NAN)
		return infinity | BIT_ULL(format.fraction_bits - 1);
	if (!real.digits)
		return sign;
	if (real.exponent > bias_of(format))
		return sign | infinity;
	/* The top digit, or a carry from rounding, adds itself to the exponent. */
	return sign | (((u64)(field - 1) << format.fraction_bits) +
		       shift_and_round(real.digits, shift));
}

/* Truncate, then keep the low 64 bits.  NaN and the infinities give 0. */
u64 kshape_wrap(struct kshape_value number)
{
	struct real real;
	u64 magnitude;

	if (number.type != KSHAPE_DOUBLE)
		return number.bits;
	real = real_of(number);
	if (real.exponent < 0 || real.exponent >= 127)
		return 0;
	magnitude = real.exponent <= 63 ? real.digits >> (63 - real.exponent) :
					  real.digits << (real.exponent - 63);
	return real.negative ? -magnitude : magnitude;
}

u8 kshape_clamp(struct kshape_value number)
{
	struct real real = real_of(number);

	if (real.negative || real.exponent == EXPONENT_NAN)
		return 0;
	if (real.exponent >= 8)
		return U8_MAX;
	return min_t(u64, shift_and_round(real.digits, 63 - real.exponent), U8_MAX);
}

u32 kshape_to_float32(struct kshape_value number)
{
	return float_of(real_of(number), float32);
}

u64 kshape_to_float64(struct kshape_value number)
{
	return number.type == KSHAPE_DOUBLE ? number.bits : float_of(real_of(number), float64);
}

struct kshape_value kshape_from_float32(u32 bits)
{
	return kshape_double(float_of(real_of_float(bits, float32), float64));
}
