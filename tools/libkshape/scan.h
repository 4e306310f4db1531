/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Looking at text a block at a time, with whatever vectors the compiler has. */
#ifndef LIBKSHAPE_SCAN_H
#define LIBKSHAPE_SCAN_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define BLOCK_SIZE	16

/* Bytes that are not ASCII are negative.  A comparison sets every bit where it holds. */
typedef int8_t block_t __attribute__((vector_size(BLOCK_SIZE)));

/* Return: The bytes at @at, with zeros for those from @limit on. */
static inline block_t block_load(const char *at, const char *limit)
{
	block_t block;

	if (__builtin_expect(limit - at >= BLOCK_SIZE, 1)) {
		memcpy(&block, at, BLOCK_SIZE);
	} else {
		char padded[BLOCK_SIZE] = {};

		memcpy(padded, at, limit - at);
		memcpy(&block, padded, BLOCK_SIZE);
	}
	return block;
}

static inline void block_store(char *out, block_t block)
{
	memcpy(out, &block, BLOCK_SIZE);
}

/* Return: The first place where a comparison held, or BLOCK_SIZE. */
static inline size_t block_first(block_t found)
{
	uint64_t halves[2];

	memcpy(halves, &found, sizeof(halves));
	if (halves[0])
		return __builtin_ctzll(le64toh(halves[0])) / 8;
	return halves[1] ? 8 + __builtin_ctzll(le64toh(halves[1])) / 8 : BLOCK_SIZE;
}

/* Whether a comparison held in none of the first @count places, up to BLOCK_SIZE. */
static inline bool block_none(block_t found, size_t count)
{
	static const char masks[2 * BLOCK_SIZE] = { [0 ... BLOCK_SIZE - 1] = ~0 };
	uint64_t halves[2];
	block_t mask;

	memcpy(&mask, masks + BLOCK_SIZE - count, BLOCK_SIZE);
	found &= mask;
	memcpy(halves, &found, sizeof(halves));
	return !(halves[0] | halves[1]);
}

#endif /* LIBKSHAPE_SCAN_H */
