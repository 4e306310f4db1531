// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/bitops.h>
#include <linux/export.h>

#include "core/number.h"

#define FRACTION_MASK (BIT_ULL(KSHAPE_FRACTION_BITS) - 1)

/**
 * kshape_double() - make a number from the bits of an IEEE 754 double
 * @bits: the bits
 *
 * Context: Any context.
 * Return: An integer if the number is one from -2^63 to 2^64-1, -0 aside;
 * otherwise a %KSHAPE_DOUBLE.  Every NaN becomes the same one.
 */
struct kshape_value kshape_double(u64 bits)
{
	u64 size = bits & ~KSHAPE_SIGN;
	int exponent = (int)(size >> KSHAPE_FRACTION_BITS) - KSHAPE_EXPONENT_BIAS;
	u64 digits = KSHAPE_SIGN | size << (63 - KSHAPE_FRACTION_BITS);
	u64 magnitude;

	if (!bits)
		return kshape_int(0);
	if (size > KSHAPE_INFINITY)
		return __kshape_value(KSHAPE_DOUBLE, KSHAPE_NAN);
	if (exponent < 0 || exponent > 63 || digits << exponent << 1)
		return __kshape_value(KSHAPE_DOUBLE, bits);

	magnitude = digits >> (63 - exponent);
	if (!(bits & KSHAPE_SIGN))
		return kshape_uint(magnitude);
	if (magnitude > BIT_ULL(63))
		return __kshape_value(KSHAPE_DOUBLE, bits);
	return kshape_int(-magnitude);
}
EXPORT_SYMBOL_GPL(kshape_double);

/* Return: Whether @value is a number that a double holds exactly, as *@bits. */
bool kshape_exact_double(struct kshape_value value, u64 *bits)
{
	bool negative = value.type == KSHAPE_INT && value.integer < 0;
	u64 magnitude = negative ? -value.bits : value.bits;
	unsigned int exponent;
	u64 digits;

	if (!kshape_is_number(value))
		return false;
	if (value.type == KSHAPE_DOUBLE || !magnitude) {
		*bits = value.bits;
		return true;
	}
	exponent = __fls(magnitude);
	digits = magnitude << (63 - exponent);
	*bits = (negative ? KSHAPE_SIGN : 0) |
		(u64)(exponent + KSHAPE_EXPONENT_BIAS) << KSHAPE_FRACTION_BITS |
		(digits >> (63 - KSHAPE_FRACTION_BITS) & FRACTION_MASK);
	return !(digits << (KSHAPE_FRACTION_BITS + 1));
}
