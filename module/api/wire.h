/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The items of the wire format, which <linux/kshape.h> defines. */
#ifndef KSHAPE_API_WIRE_H
#define KSHAPE_API_WIRE_H

#include "core/word.h"

/* The most that an item takes, apart from the bytes of a string. */
#define KSHAPE_WIRE_HEAD_MAX 9
/* Room to encode any item but a long string's bytes. */
#define KSHAPE_WIRE_ITEM_ROOM (KSHAPE_WIRE_HEAD_MAX + KSHAPE_INLINE_MAX)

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

/* @at is after the item's head. */
static __always_inline const u8 *kshape_wire_string(const u8 *at, const u8 *end, u32 len,
						    struct kshape_value *value)
{
	if (unlikely(len > end - at))
		return NULL;
	*value = kshape_string(at, len);
	return at + len;
}

/*
 * Read an item that is no container.  A long string points into the input.
 * Return: The next item, or NULL if this one is cut short or is no such item.
 */
static __always_inline const u8 *__kshape_wire_decode(const u8 *at, const u8 *end,
						      struct kshape_value *value)
{
	u8 tag = *at++;
	u64 bits;

	if (tag == KSHAPE_WIRE_STRING8 && at < end)
		return kshape_wire_string(at + 1, end, *at, value);
	if (tag == KSHAPE_WIRE_INT32 && end - at >= 4) {
		*value = kshape_int((s32)kshape_wire_get(at, 4));
		return at + 4;
	}
	if (tag == KSHAPE_WIRE_FALSE || tag == KSHAPE_WIRE_TRUE) {
		*value = kshape_bool(tag == KSHAPE_WIRE_TRUE);
		return at;
	}
	if (tag >= KSHAPE_WIRE_INT64 && tag <= KSHAPE_WIRE_DOUBLE && end - at >= 8) {
		bits = kshape_wire_get(at, 8);
		*value = tag == KSHAPE_WIRE_DOUBLE ? kshape_double(bits) :
			 tag == KSHAPE_WIRE_INT64 ? kshape_int(bits) : kshape_uint(bits);
		return at + 8;
	}
	if (tag == KSHAPE_WIRE_UNDEFINED || tag == KSHAPE_WIRE_NULL) {
		*value = tag == KSHAPE_WIRE_NULL ? kshape_null() : kshape_undefined();
		return at;
	}
	if (tag == KSHAPE_WIRE_STRING32 && end - at >= 4)
		return kshape_wire_string(at + 4, end, kshape_wire_get(at, 4), value);
	return NULL;
}

const u8 *kshape_wire_decode(const u8 *at, const u8 *end, struct kshape_value *value);

/*
 * Write all of an item but a long string's bytes and a container's contents.  There
 * must be room for a head and a short string.  Return: The end of what was written.
 */
static __always_inline u8 *kshape_wire_encode(u8 *at, struct kshape_value value)
{
	if (value.type == KSHAPE_STRING) {
		if (unlikely(value.len > U8_MAX))
			return kshape_wire_put(at, KSHAPE_WIRE_STRING32, value.len, 4);
		at = kshape_wire_put(at, KSHAPE_WIRE_STRING8, value.len, 1);
		if (value.len > KSHAPE_INLINE_MAX)
			return at;
		__builtin_memcpy(at, value.chars, KSHAPE_INLINE_MAX);
		return at + value.len;
	}
	switch (value.type) {
	case KSHAPE_INT:
		if (value.integer == (s32)value.integer)
			return kshape_wire_put(at, KSHAPE_WIRE_INT32, value.bits, 4);
		return kshape_wire_put(at, KSHAPE_WIRE_INT64, value.bits, 8);
	case KSHAPE_UINT:
		return kshape_wire_put(at, KSHAPE_WIRE_UINT64, value.bits, 8);
	case KSHAPE_DOUBLE:
		return kshape_wire_put(at, KSHAPE_WIRE_DOUBLE, value.bits, 8);
	case KSHAPE_BOOLEAN:
		*at = KSHAPE_WIRE_FALSE + value.bits;
		break;
	case KSHAPE_NULL:
		*at = KSHAPE_WIRE_NULL;
		break;
	case KSHAPE_UNDEFINED:
		*at = KSHAPE_WIRE_UNDEFINED;
		break;
	case KSHAPE_ABSENT:
		*at = KSHAPE_WIRE_END;
		break;
	case KSHAPE_WEAKMAP:
	case KSHAPE_WEAKSET:
		*at = KSHAPE_WIRE_MAP + value.type - KSHAPE_WEAKMAP;
		break;
	default:
		*at = KSHAPE_WIRE_MAP + value.type - KSHAPE_MAP;
	}
	return at + 1;
}

#endif
