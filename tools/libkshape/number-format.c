// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The shortest text that reads back as the same number. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "number.h"

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 fixed_t;
#else
typedef uint64_t fixed_t;
#endif

/* Fixed point keeps four bits above the point, for the digit that comes next. */
#define POINT		((int)sizeof(fixed_t) * 8 - 4)
#define ONE		((fixed_t)1 << POINT)

#define FRACTION_BITS	(DBL_MANT_DIG - 1)
#define HIDDEN_BIT	(1ULL << FRACTION_BITS)
#define EXPONENT_BIAS	1023

/* A smaller number is written with an exponent. */
#define PLAIN_MIN	0.000001

char *kshape_uint_format(char *out, uint64_t value)
{
	char *end = out + 1;

	for (uint64_t rest = value; rest >= 10; rest /= 10)
		end++;
	for (char *digit = end; digit > out; value /= 10)
		*--digit = (char)('0' + value % 10);
	return end;
}

char *kshape_int_format(char *out, int64_t value)
{
	if (value >= 0)
		return kshape_uint_format(out, value);
	*out = '-';
	return kshape_uint_format(out + 1, -(uint64_t)value);
}

/*
 * Write a positive double that is not whole, in fixed point, where every step
 * is exact: emit digits until what is left is nearer to this double than to its
 * neighbours.  That takes a tenth of the time of one printf().
 *
 * Return: NULL if it is too small for that.
 */
static char *format_fraction(char *out, double value)
{
	uint64_t bits = kshape_double(value).bits;
	uint64_t significand = (bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
	int shift = POINT + (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS;
	fixed_t rest, above, below;
	bool may_stay, may_rise;
	int digit;

	if (value < PLAIN_MIN || shift < 2)
		return NULL;
	rest = ((fixed_t)significand << shift) & (ONE - 1);
	above = (fixed_t)1 << (shift - 1);
	below = significand == HIDDEN_BIT ? above / 2 : above;

	out = kshape_int_format(out, (int64_t)value);
	*out++ = '.';
	do {
		rest *= 10;
		above *= 10;
		below *= 10;
		digit = (int)(rest >> POINT);
		rest &= ONE - 1;
		*out++ = (char)('0' + digit);
		may_stay = rest < below;
		may_rise = ONE - rest < above;
	} while (!may_stay && !may_rise);

	/* No carry: had the digit been 9, the one before would have been the last. */
	if (may_rise && (!may_stay || rest + (digit & 1) > ONE / 2))
		out[-1]++;
	return out;
}

/* A decimal: @digits times ten to the @power. */
struct decimal {
	unsigned long long digits;
	int power;
};

static struct decimal round_to(double value, int precision)
{
	char text[NUMBER_TEXT_MAX], *next = text;
	struct decimal decimal = {};

	snprintf(text, sizeof(text), "%.*e", precision - 1, value);
	for (; *next != 'e'; next++)
		if (*next >= '0' && *next <= '9')
			decimal.digits = decimal.digits * 10 + (*next - '0');
	decimal.power = (int)strtol(next + 1, NULL, 10) - (precision - 1);
	return decimal;
}

static bool reads_as(struct decimal decimal, double value)
{
	char text[NUMBER_TEXT_MAX];

	snprintf(text, sizeof(text), "%llue%d", decimal.digits, decimal.power);
	return strtod(text, NULL) == value;
}

static struct decimal find_shortest(double value)
{
	/* A normal double keeps DBL_DIG digits, so a shorter form shows as trailing zeros. */
	for (int precision = isnormal(value) ? DBL_DIG : 1; ; precision++) {
		struct decimal decimal = round_to(value, precision);

		if (precision == DBL_DECIMAL_DIG || reads_as(decimal, value))
			return decimal;
		/* Above a power of two the gap doubles, so the further decimal may do. */
		decimal.digits++;
		if (reads_as(decimal, value))
			return decimal;
	}
}

/* Write a positive double that is tiny, or too large for an integer, through the C library. */
static char *format_rare(char *out, double value)
{
	struct decimal decimal = find_shortest(value);
	char digits[NUMBER_TEXT_MAX];
	int count, point;

	for (; decimal.digits % 10 == 0; decimal.digits /= 10)
		decimal.power++;
	count = snprintf(digits, sizeof(digits), "%llu", decimal.digits);
	point = count + decimal.power;

	if (value >= PLAIN_MIN && value < 1)
		return out + sprintf(out, "0.%.*s%s", -point, "00000", digits);
	/* Padded with zeros, a large one would pass for an exact integer. */
	return out + sprintf(out, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1,
			     point - 1);
}

char *kshape_double_format(char *out, double value)
{
	if (isnan(value))
		return stpcpy(out, "NaN");
	if (signbit(value)) {
		*out++ = '-';
		value = -value;
		if (value > 0x1p63 && isfinite(value))
			return format_rare(out, value);
	}
	if (isinf(value))
		return stpcpy(out, "Infinity");
	if (value >= 0x1p64)
		return format_rare(out, value);
	if (value >= 0x1p53 || value == (double)(int64_t)value)
		return kshape_uint_format(out, (uint64_t)value);
	return format_fraction(out, value) ?: format_rare(out, value);
}
