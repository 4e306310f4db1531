// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/array_size.h>

#include "samples.h"

#define SMI		KSHAPE_PACKED_SMI
#define DOUBLE		KSHAPE_PACKED_DOUBLE
#define ELEMENTS	KSHAPE_PACKED_ELEMENTS
#define STRING(text)	{ KSHAPE_STRING, sizeof(text) - 1, ELEMENTS, text }

const struct sample samples[] = {
	{ KSHAPE_UNDEFINED, 0, ELEMENTS },
	{ KSHAPE_NULL, 0, ELEMENTS },
	{ KSHAPE_BOOLEAN, 0, ELEMENTS },
	{ KSHAPE_BOOLEAN, 1, ELEMENTS },

	{ KSHAPE_INT, 0, SMI },
	{ KSHAPE_INT, 1, SMI },
	{ KSHAPE_INT, -1, SMI },
	{ KSHAPE_INT, 'a', SMI },			/* the bits of "a" */
	{ KSHAPE_INT, S32_MAX, SMI },
	{ KSHAPE_INT, S32_MIN, SMI },
	{ KSHAPE_INT, S32_MAX + 1LL, DOUBLE },
	{ KSHAPE_INT, S32_MIN - 1LL, DOUBLE },
	{ KSHAPE_INT, (1LL << 53) - 1, DOUBLE },
	{ KSHAPE_INT, 1LL << 53, DOUBLE },
	{ KSHAPE_INT, (1LL << 53) + 1, ELEMENTS },
	{ KSHAPE_INT, (1LL << 53) + 2, DOUBLE },
	{ KSHAPE_INT, -(1LL << 53) - 1, ELEMENTS },
	{ KSHAPE_INT, (1LL << 61) - 1, ELEMENTS },	/* the edges of 62 bits */
	{ KSHAPE_INT, 1LL << 61, DOUBLE },
	{ KSHAPE_INT, -(1LL << 61), DOUBLE },
	{ KSHAPE_INT, -(1LL << 61) - 1, ELEMENTS },
	{ KSHAPE_INT, BITS_HALF, DOUBLE },		/* the bits of 0.5 */
	{ KSHAPE_INT, BITS_HOLE_NAN, DOUBLE },
	{ KSHAPE_INT, S64_MAX, ELEMENTS },
	{ KSHAPE_INT, S64_MIN, DOUBLE },
	{ KSHAPE_UINT, 1ULL << 63, DOUBLE },		/* the bits of -2^63 and of -0 */
	{ KSHAPE_UINT, U64_MAX - 2047, DOUBLE },
	{ KSHAPE_UINT, U64_MAX, ELEMENTS },		/* the bits of -1 */

	{ KSHAPE_DOUBLE, BITS_HALF, DOUBLE },
	{ KSHAPE_DOUBLE, 0xbff8000000000000, DOUBLE },	/* -1.5 */
	{ KSHAPE_DOUBLE, 0x3fb999999999999a, DOUBLE },	/* 0.1 */
	{ KSHAPE_DOUBLE, 0x43f0000000000000, DOUBLE },	/* 2^64 */
	{ KSHAPE_DOUBLE, 0xc3e0000000000001, DOUBLE },	/* the first below -2^63 */
	{ KSHAPE_DOUBLE, 0x2fefffffffffffff, DOUBLE },	/* a word holds 2^-256 up to 2^256 */
	{ KSHAPE_DOUBLE, 0x2ff0000000000000, DOUBLE },
	{ KSHAPE_DOUBLE, 0xaff0000000000000, DOUBLE },
	{ KSHAPE_DOUBLE, 0x4fefffffffffffff, DOUBLE },
	{ KSHAPE_DOUBLE, 0xcfefffffffffffff, DOUBLE },
	{ KSHAPE_DOUBLE, 0x4ff0000000000000, DOUBLE },
	{ KSHAPE_DOUBLE, 0x0000000000000001, DOUBLE },	/* the least */
	{ KSHAPE_DOUBLE, 0x7fefffffffffffff, DOUBLE },	/* the greatest */
	{ KSHAPE_DOUBLE, 0x7ff0000000000000, DOUBLE },	/* the infinities */
	{ KSHAPE_DOUBLE, 0xfff0000000000000, DOUBLE },
	{ KSHAPE_DOUBLE, BITS_NAN, DOUBLE },

	STRING(""),
	STRING("a"),
	STRING("ab"),
	STRING("abc"),
	STRING("abcd"),
	STRING("abcde"),
	STRING("abcdef"),
	STRING("abcdefg"),
	STRING("abcdefgh"),
	STRING("abcdefghi"),
	STRING("abcdefghijklmnop"),
	STRING("abcdefghijklmnopq"),
	STRING("abcdefgh-ijklmnop-qrstuvwx"),		/* alike at both ends */
	STRING("abcdefgh-ijkLmnop-qrstuvwx"),
	STRING("1"),
	STRING("__proto__"),
	STRING("\0"),
	STRING("\0\0"),
	STRING("a\0"),
	STRING("a\0b"),
	STRING("\0\0\0\0\0\0\0"),
	STRING("\0\0\0\0\0\0\0\0"),
	STRING("\0\0\0\0\0\0\0\0\0"),
	STRING("\0\0\0\0\0\0\0\0\0\0"),
	STRING("\xff\xff\xff"),
	STRING("\xff\xff\xff\xff\xff\xff\xff"),
	STRING("\xff\xff\xff\xff\xff\xff\xff\xff"),

	{ KSHAPE_DOUBLE, BITS_MINUS_ZERO, DOUBLE },
};

const unsigned int sample_count = ARRAY_SIZE(samples);

/* Built without the constructors, so that it can be the expected value of their tests. */
struct kshape_value sample_value(unsigned int index)
{
	const struct sample *sample = &samples[index];
	struct kshape_value value = { .type = sample->type };

	if (sample->type != KSHAPE_STRING) {
		value.bits = sample->bits;
		return value;
	}
	value.len = sample->bits;
	if (value.len > KSHAPE_INLINE_MAX)
		value.bytes = sample->bytes;
	else
		memcpy(value.chars, sample->bytes, value.len);
	return value;
}
