/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Values of every type, on both sides of each boundary between stored forms. */
#ifndef KSHAPE_TEST_SAMPLES_H
#define KSHAPE_TEST_SAMPLES_H

#include <kshape/inspect.h>

#define BITS_MINUS_ZERO	0x8000000000000000ULL
#define BITS_HALF	0x3fe0000000000000ULL
#define BITS_NAN	0x7ff8000000000000ULL
/* The NaN that marks a hole among V8's unboxed doubles. */
#define BITS_HOLE_NAN	0xfff7fffffff7ffffULL

struct sample {
	u32 type;
	u64 bits;		/* a string's length */
	u32 kind;		/* the narrowest that holds it exactly */
	const char *bytes;
};

/* No two are one key, except that the last is -0. */
extern const struct sample samples[];
extern const unsigned int sample_count;

struct kshape_value sample_value(unsigned int index);

#endif
