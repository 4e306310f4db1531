/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Powers of ten in binary, for converting doubles in both directions. */
#ifndef LIBKSHAPE_NUMBER_POWER_H
#define LIBKSHAPE_NUMBER_POWER_H

#include <stdint.h>

/* The smallest double is about ten to the minus this. */
#define POWER_MAX	324

struct wide {
	uint64_t high, low;
};

/* Return: The first 128 bits of ten to the @power, rounded up. */
struct wide kshape_power_of_ten(int power);

/* Return: The place of the first of those bits, which is @power * log2(10), rounded down. */
static inline int power_first_bit(int power)
{
	return power * 1741647 >> 19;
}

static inline struct wide wide_product(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
	uint64_t high = (__uint128_t)a * b >> 64;
#else
	uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
	uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
	uint64_t second = (b >> 32) * a_low + (uint32_t)first;
	uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
#endif

	return (struct wide){ high, a * b };
}

#endif /* LIBKSHAPE_NUMBER_POWER_H */
