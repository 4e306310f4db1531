/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The items of the wire format, which <linux/kshape.h> defines. */
#ifndef KSHAPE_API_WIRE_H
#define KSHAPE_API_WIRE_H

#include "core/word.h"

/* The most that an item takes, apart from the bytes of a string. */
#define KSHAPE_WIRE_HEAD_MAX 9

static_assert(KSHAPE_WIRE_OBJECT - KSHAPE_WIRE_MAP == KSHAPE_OBJECT - KSHAPE_MAP);

static __always_inline u64 kshape_wire_get(const u8 *at, size_t size)
{
	__le64 operand = 0;

	__builtin_memcpy(&operand, at, size);
	return le64_to_cpu(operand);
}

/* Writes a whole head, whatever @size is. */
static __always_inline u8 *kshape_wire_put(u8 *at, u8 tag, u64 operand, size_t size)
{
	__le64 bytes = cpu_to_le64(operand);

	*at = tag;
	__builtin_memcpy(at + 1, &bytes, sizeof(bytes));
	return at + 1 + size;
}

const u8 *kshape_wire_decode(const u8 *at, const u8 *end, struct kshape_value *value);
u8 *kshape_wire_encode(u8 *at, struct kshape_value value);

#endif
