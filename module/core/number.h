/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Doubles as bits: the kernel has no floating point. */
#ifndef KSHAPE_CORE_NUMBER_H
#define KSHAPE_CORE_NUMBER_H

#include <linux/bits.h>
#include <kshape/inspect.h>

#define KSHAPE_FRACTION_BITS	52
#define KSHAPE_EXPONENT_BIAS	1023
#define KSHAPE_SIGN		BIT_ULL(63)
#define KSHAPE_INFINITY		0x7ff0000000000000ULL
#define KSHAPE_NAN		0x7ff8000000000000ULL

static inline bool kshape_is_number(struct kshape_value value)
{
	return value.type >= KSHAPE_INT && value.type <= KSHAPE_DOUBLE;
}

static inline bool kshape_is_nan(struct kshape_value value)
{
	return value.type == KSHAPE_DOUBLE && value.bits == KSHAPE_NAN;
}

static __always_inline struct kshape_value kshape_unsign_zero(struct kshape_value value)
{
	return value.type == KSHAPE_DOUBLE && value.bits == KSHAPE_SIGN ? kshape_int(0) : value;
}

bool kshape_exact_double(struct kshape_value value, u64 *bits);

static __always_inline bool kshape_is_smi(struct kshape_value value)
{
	return value.type == KSHAPE_INT && value.integer == (s32)value.integer;
}

/* The narrowest that holds @value exactly. */
static inline enum kshape_representation kshape_representation_of(struct kshape_value value)
{
	u64 bits;

	if (kshape_is_smi(value))
		return KSHAPE_REPRESENT_SMI;
	return kshape_exact_double(value, &bits) ? KSHAPE_REPRESENT_DOUBLE :
						   KSHAPE_REPRESENT_TAGGED;
}

/* convert.c: JavaScript's conversions of a number, which may lose something. */
u64 kshape_wrap(struct kshape_value number);
u8 kshape_clamp(struct kshape_value number);
u32 kshape_to_float32(struct kshape_value number);
u64 kshape_to_float64(struct kshape_value number);
struct kshape_value kshape_from_float32(u32 bits);

#endif
