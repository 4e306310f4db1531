// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The shortest text that reads back as the same number. */
#include <float.h>
#include <math.h>

#include "number-power.h"
#include "number.h"

#define FRACTION_BITS	(DBL_MANT_DIG - 1)
#define HIDDEN_BIT	(1ULL << FRACTION_BITS)
#define EXPONENT_BIAS	1023

/* A number with more zeros than this after the point is written with an exponent. */
#define LEADING_ZEROS	"00000"

#define PAIRS(d)	d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

static inline int count_digits(uint64_t value)
{
	static const uint64_t smallest_longer[] = {
		0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
		1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
	};
	/* The bits times log10(2) are the count, or one less. */
	int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;

	return guess + (value >= smallest_longer[guess]);
}

/* Write the last @count digits of @value.  Return: What the digits before them make. */
static inline uint64_t put_digits(char *out, uint64_t value, int count)
{
	static const char pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4")
				    PAIRS("5") PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");

	for (; count >= 2; count -= 2, value /= 100)
		memcpy(out + count - 2, &pairs[value % 100 * 2], 2);
	if (!count)
		return value;
	*out = (char)('0' + value % 10);
	return value / 10;
}

char *kshape_uint_format(char *out, uint64_t value)
{
	int count = count_digits(value);

	put_digits(out, value, count);
	return out + count;
}

char *kshape_int_format(char *out, int64_t value)
{
	if (value >= 0)
		return kshape_uint_format(out, value);
	*out = '-';
	return kshape_uint_format(out + 1, -(uint64_t)value);
}

/* A decimal: @digits times ten to the @power. */
struct decimal {
	uint64_t digits;
	int power;
};

/* Return: The top 64 bits of the product, made odd if they are not all of it. */
static inline uint64_t scale(struct wide factor, uint64_t value)
{
	struct wide product = wide_product(factor.high, value);

	product.high += __builtin_add_overflow(product.low, wide_product(factor.low, value).high,
					       &product.low);
	/* Rounding the factor up can have added 1. */
	return product.high | (product.low > 1);
}

/*
 * Giulietti's Schubfach method, for a positive double.  Take the power of ten in whose
 * units the interval that reads as @value is from 1 to under 10 wide.  It then holds at
 * most one multiple of ten, which is the shortest; or else a whole number next to @value.
 * All is counted in quarters of a unit.
 */
static struct decimal find_shortest(double value)
{
	uint64_t bits = kshape_double(value).bits, fraction = bits & (HIDDEN_BIT - 1);
	int biased = (int)(bits >> FRACTION_BITS);
	int exponent = (biased ?: 1) - EXPONENT_BIAS - FRACTION_BITS;
	uint64_t quarters = 4 * (biased ? HIDDEN_BIT | fraction : fraction);
	/* Below a power of two the gap is half as wide.  A tie reads as the even neighbour. */
	bool narrow = !fraction && biased > 1, odd = fraction & 1;
	/* The constants are log10(2) and log10(4/3). */
	int power = (exponent * 1262611 - (narrow ? 524031 : 0)) >> 22;
	int shift = exponent + power_first_bit(-power) + 1;
	struct wide factor = kshape_power_of_ten(-power);
	uint64_t lowest = scale(factor, (quarters - 2 + narrow) << shift) + odd;
	uint64_t highest = scale(factor, (quarters + 2) << shift) - odd;
	uint64_t tens = highest / 40, exact, units;

	if (tens * 40 >= lowest)
		return (struct decimal){ tens, power + 1 };
	exact = scale(factor, quarters << shift);
	units = exact / 4;
	if (units * 4 < lowest || (units * 4 + 4 <= highest && exact % 4 + units % 2 > 2))
		units++;
	return (struct decimal){ units, power };
}

static inline void drop_zeros(struct decimal *decimal, uint64_t divisor, int zeros)
{
	if (decimal->digits % divisor == 0) {
		decimal->digits /= divisor;
		decimal->power += zeros;
	}
}

/* Write @count digits, with a point after the first @whole unless that is all of them. */
static inline char *put_with_point(char *out, uint64_t digits, int count, int whole)
{
	out[whole] = '.';
	put_digits(out, put_digits(out + whole + 1, digits, count - whole), whole);
	return out + count + (count > whole);
}

/* Write a positive double that is not an integer of 64 bits. */
static char *format_decimal(char *out, double value)
{
	struct decimal decimal = find_shortest(value);
	int count, point;

	/* Only a count of tens ends in zeros, and it has at most 16 digits. */
	drop_zeros(&decimal, 100000000, 8);
	drop_zeros(&decimal, 10000, 4);
	drop_zeros(&decimal, 100, 2);
	drop_zeros(&decimal, 10, 1);
	count = count_digits(decimal.digits);
	point = count + decimal.power;

	if (point > 0 && point < count)
		return put_with_point(out, decimal.digits, count, point);
	if (point <= 0 && -point <= (int)strlen(LEADING_ZEROS)) {
		memcpy(out, "0." LEADING_ZEROS, sizeof("0." LEADING_ZEROS));
		return kshape_uint_format(out + strlen("0.") - point, decimal.digits);
	}
	/* Padded with zeros, a large one would pass for an exact integer. */
	out = put_with_point(out, decimal.digits, count, 1);
	return kshape_int_format(stpcpy(out, point > 0 ? "e+" : "e"), point - 1);
}

char *kshape_double_format(char *out, double value)
{
	if (isnan(value))
		return stpcpy(out, "NaN");
	if (signbit(value)) {
		*out++ = '-';
		value = -value;
		if (value > 0x1p63 && isfinite(value))
			return format_decimal(out, value);
	}
	if (isinf(value))
		return stpcpy(out, "Infinity");
	if (value < 0x1p64 && (value >= 0x1p53 || value == (double)(int64_t)value))
		return kshape_uint_format(out, (uint64_t)value);
	return format_decimal(out, value);
}
