// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JSON's numbers: an exact integer if written as one that fits, else the nearest double. */
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "number-power.h"
#include "number.h"

#define EXACT_POWER_MAX	22

/* Any digit can be appended to a smaller number. */
#define ROOMY_MAX	(UINT64_MAX / 10)

/* The digits of a literal as one integer. */
struct digits {
	uint64_t value;
	bool overflowed;
};

/* Return: How many digits were taken. */
static inline ptrdiff_t take_digits(const char **at, const char *end, struct digits *digits)
{
	const char *start = *at, *next;

	for (next = start; next < end && *next >= '0' && *next <= '9'; next++) {
		unsigned int digit = *next - '0';

		if (__builtin_expect(digits->value >= ROOMY_MAX, 0))
			digits->overflowed |= digits->value > ROOMY_MAX || digit > UINT64_MAX % 10;
		digits->value = digits->value * 10 + digit;
	}
	*at = next;
	return next - start;
}

static inline bool take(const char **at, const char *end, char wanted)
{
	if (*at == end || **at != wanted)
		return false;
	++*at;
	return true;
}

/* One operation on two exact doubles rounds once, so it gives the nearest. */
static bool scale_exactly(uint64_t digits, int64_t power, double *result)
{
	static const double powers_of_ten[EXACT_POWER_MAX + 1] = {
		1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
	};
	double value = (double)digits;

	if (digits > 1ULL << DBL_MANT_DIG || llabs(power) > EXACT_POWER_MAX)
		return false;
	*result = power < 0 ? value / powers_of_ten[-power] : value * powers_of_ten[power];
	return true;
}

/*
 * Multiply by the first 64 bits of the power.  The true product is above the result less 1
 * and below the result plus 2, and nearly always both of those round to the same double.
 */
static bool scale_closely(uint64_t digits, int64_t power, double *result)
{
	uint64_t product;
	int zeros;

	if (!digits || llabs(power) > POWER_MAX)
		return false;
	zeros = __builtin_clzll(digits);
	product = wide_product(digits << zeros, kshape_power_of_ten((int)power).high).high;
	*result = ldexp((double)product, power_first_bit((int)power) + 1 - zeros);
	/* A subnormal has been rounded twice. */
	return (double)(product - 1) == (double)(product + 2) && *result > DBL_MIN &&
	       *result <= DBL_MAX;
}

static const char *convert(const char *start, const char *end, struct kshape_datum *number)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	char *literal = strndup(start, end - start);
	const char *flaw = "out of memory";

	if (plain && literal) {
		double value = strtod_l(literal, NULL, plain);

		*number = kshape_double(value);
		flaw = isinf(value) ? "the number is too large for a double" : NULL;
	}
	free(literal);
	if (plain)
		freelocale(plain);
	return flaw;
}

/* Move *@at past the number that starts there.  Return: NULL, or what is wrong with it. */
const char *kshape_number_parse(const char **at, const char *end, struct kshape_datum *number)
{
	static const char malformed[] = "malformed number";
	const char *start = *at, *next = start, *integer_end;
	bool negative = take(&next, end, '-');
	struct digits digits = {}, exponent = {};
	int64_t power = 0;
	double value;

	if (!take(&next, end, '0') && !take_digits(&next, end, &digits))
		return malformed;
	integer_end = next;
	if (take(&next, end, '.')) {
		power = -take_digits(&next, end, &digits);
		if (!power)
			return malformed;
	}
	if (take(&next, end, 'e') || take(&next, end, 'E')) {
		bool down = !take(&next, end, '+') && take(&next, end, '-');

		if (!take_digits(&next, end, &exponent))
			return malformed;
		digits.overflowed |= exponent.overflowed || exponent.value > UINT16_MAX;
		power += (down ? -1 : 1) * (int64_t)(uint16_t)exponent.value;
	}
	*at = next;

	/* -0 is not an integer: it fails the second test. */
	if (next == integer_end && !digits.overflowed && !negative)
		*number = kshape_uint(digits.value);
	else if (next == integer_end && !digits.overflowed && digits.value - 1 <= INT64_MAX)
		*number = kshape_int((int64_t)-digits.value);
	else if (!FLT_EVAL_METHOD && !digits.overflowed &&
		 (scale_exactly(digits.value, power, &value) ||
		  scale_closely(digits.value, power, &value)))
		*number = kshape_double(negative ? -value : value);
	else
		return convert(start, next, number);
	return NULL;
}
