// SPDX-License-Identifier: GPL-2.0 OR MIT
/* libkshape's conversions of doubles, with the C library's as the judge. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "fixtures.h"

#define TEXT_MAX 64

/* A key in a path is read as a number in JSON is. */
static void check_reading(const char *text)
{
	struct kshape_buffer path = {};
	struct kshape_reader reader;
	struct kshape_datum number;
	double expected = strtod(text, NULL);
	char step[TEXT_MAX + sizeof(".[]")];

	note("%s", text);
	snprintf(step, sizeof(step), ".[%s]", text);
	CHECK_EQ(kshape_path_parse(step, &path, NULL), isinf(expected) ? -EINVAL : 0);
	reader = kshape_reader(&path);
	if (!isinf(expected)) {
		CHECK_OK(kshape_wire_next(&reader, &number));
		CHECK(kshape_as_double(&number) == expected);
	}
	kshape_buffer_free(&path);
}

static int count_significant(const char *text)
{
	int count = 0;

	for (text += strspn(text, "0."); *text && *text != 'e'; text++)
		count += *text != '.';
	return count;
}

static void check_printing(double value)
{
	char text[TEXT_MAX], rounded[TEXT_MAX];
	FILE *out = fmemopen(text, sizeof(text), "w");
	int count;

	CHECK_OK(kshape_scalar_print(kshape_double(value), out));
	CHECK_OK(fclose(out));
	check_reading(text);
	CHECK(strtod(text, NULL) == value);
	/* An integer has all its digits. */
	if (!strpbrk(text, ".e"))
		return;

	/* No shorter text does; and of those as short, it is the nearest if that one does. */
	count = count_significant(text);
	snprintf(rounded, sizeof(rounded), "%.*e", count - 2, value);
	CHECK(count == 1 || strtod(rounded, NULL) != value);
	snprintf(rounded, sizeof(rounded), "%.*e", count - 1, value);
	CHECK(strtod(rounded, NULL) != value || strtold(rounded, NULL) == strtold(text, NULL));
}

TEST(doubles_of_every_exponent_print_in_their_shortest_form)
{
	for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
		check_printing(ldexp(1, exponent));
		check_printing(ldexp(1 + (double)(random_bits() >> 12) * DBL_EPSILON, exponent));
	}
}

TEST(decimals_of_every_exponent_read_as_the_nearest_double)
{
	static const char *const near_ties[] = {
		"9007199254740993.0", "9007199254740995.0", "9007199254740993.001",
		"9007199254740992.999", "1e23", "2.2250738585072011e-308", "0e100",
		"2.4703282292062328e-324", "1.797693134862315807e308", "1.797693134862315808e308",
	};
	char text[TEXT_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(near_ties); i++)
		check_reading(near_ties[i]);
	for (int exponent = -350; exponent <= DBL_MAX_10_EXP; exponent++) {
		for (int dropped = 0; dropped < 64; dropped += 20) {
			snprintf(text, sizeof(text), "%llue%d",
				 (unsigned long long)(random_bits() >> dropped), exponent);
			check_reading(text);
		}
	}
}
