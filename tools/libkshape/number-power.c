// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The table of powers of ten, worked out exactly when it is first needed.  A factor
 * of two only moves the point, so the bits are those of the powers of five.
 */
#include <pthread.h>
#include <stdbool.h>

#include "number-power.h"

#define LIMB_BITS	32

/* Five to the POWER_MAX has 753 bits, and a quotient by it must keep 128. */
#define LIMBS		29
#define WIDE_LIMBS	(128 / LIMB_BITS)

static struct wide powers[POWER_MAX + 1 + POWER_MAX];

/* A long number is an array of limbs, the lowest first. */
static void multiply_by_five(uint32_t *limbs)
{
	uint64_t carry = 0;

	for (int i = 0; i < LIMBS; i++, carry >>= LIMB_BITS) {
		carry += limbs[i] * 5ULL;
		limbs[i] = (uint32_t)carry;
	}
}

static void divide_by_five(uint32_t *limbs)
{
	uint64_t rest = 0;

	for (int i = LIMBS - 1; i >= 0; i--, rest %= 5) {
		rest = rest << LIMB_BITS | limbs[i];
		limbs[i] = (uint32_t)(rest / 5);
	}
}

static struct wide first_bits(const uint32_t *limbs, bool round_up)
{
	uint64_t parts[WIDE_LIMBS];
	int top = LIMBS - 1, zeros;
	struct wide bits;

	while (!limbs[top])
		top--;
	zeros = __builtin_clz(limbs[top]);
	for (int i = 0; i < WIDE_LIMBS; i++, top--) {
		uint64_t pair = (uint64_t)limbs[top] << LIMB_BITS | limbs[top - 1];

		parts[i] = pair << zeros >> LIMB_BITS;
	}
	bits.low = (parts[2] << LIMB_BITS | parts[3]) + round_up;
	bits.high = (parts[0] << LIMB_BITS | parts[1]) + (round_up && !bits.low);
	return bits;
}

static void fill_powers(void)
{
	/* Each starts as a power of two that leaves first_bits() enough limbs below it. */
	uint32_t rising[LIMBS] = { [WIDE_LIMBS] = 1 }, falling[LIMBS] = { [LIMBS - 1] = 1U << 31 };

	for (int power = 0; power <= POWER_MAX; power++) {
		/* A power of five is odd, so it is exact only if all its bits fit. */
		bool fits = power_first_bit(power) - power < 128;

		powers[POWER_MAX + power] = first_bits(rising, !fits);
		powers[POWER_MAX - power] = first_bits(falling, power > 0);
		multiply_by_five(rising);
		divide_by_five(falling);
	}
}

struct wide kshape_power_of_ten(int power)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, fill_powers);
	return powers[POWER_MAX + power];
}
