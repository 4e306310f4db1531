// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "api/wire.h"

static const u8 *decode_string(const u8 *at, const u8 *end, u32 len, struct kshape_value *value)
{
	if (len > end - at)
		return NULL;
	*value = kshape_string(at, len);
	return at + len;
}

/*
 * Read an item that is no container.  A long string points into the input.
 * Return: The next item, or NULL if this one is cut short or is no such item.
 */
const u8 *kshape_wire_decode(const u8 *at, const u8 *end, struct kshape_value *value)
{
	static const u8 operand_sizes[KSHAPE_WIRE_MAP] = {
		[KSHAPE_WIRE_INT32] = 4, [KSHAPE_WIRE_INT64] = 8, [KSHAPE_WIRE_UINT64] = 8,
		[KSHAPE_WIRE_DOUBLE] = 8, [KSHAPE_WIRE_STRING8] = 1, [KSHAPE_WIRE_STRING32] = 4,
	};
	u8 tag = *at++;

	if (tag >= KSHAPE_WIRE_MAP)
		return NULL;
	tag = array_index_nospec(tag, KSHAPE_WIRE_MAP);
	if (end - at < operand_sizes[tag])
		return NULL;
	if (tag == KSHAPE_WIRE_STRING8)
		return decode_string(at + 1, end, *at, value);

	switch (tag) {
	case KSHAPE_WIRE_UNDEFINED:
		*value = kshape_undefined();
		break;
	case KSHAPE_WIRE_NULL:
		*value = kshape_null();
		break;
	case KSHAPE_WIRE_FALSE:
	case KSHAPE_WIRE_TRUE:
		*value = kshape_bool(tag == KSHAPE_WIRE_TRUE);
		break;
	case KSHAPE_WIRE_INT32:
		*value = kshape_int((s32)kshape_wire_get(at, 4));
		break;
	case KSHAPE_WIRE_INT64:
		*value = kshape_int(kshape_wire_get(at, 8));
		break;
	case KSHAPE_WIRE_UINT64:
		*value = kshape_uint(kshape_wire_get(at, 8));
		break;
	case KSHAPE_WIRE_DOUBLE:
		*value = kshape_double(kshape_wire_get(at, 8));
		break;
	case KSHAPE_WIRE_STRING32:
		return decode_string(at + 4, end, kshape_wire_get(at, 4), value);
	default:
		return NULL;
	}
	return at + operand_sizes[tag];
}

/*
 * Write all of an item but a long string's bytes and a container's contents.  There
 * must be room for a head and a short string.  Return: The end of what was written.
 */
u8 *kshape_wire_encode(u8 *at, struct kshape_value value)
{
	switch (value.type) {
	case KSHAPE_STRING:
		if (value.len > U8_MAX)
			return kshape_wire_put(at, KSHAPE_WIRE_STRING32, value.len, 4);
		at = kshape_wire_put(at, KSHAPE_WIRE_STRING8, value.len, 1);
		if (value.len > KSHAPE_INLINE_MAX)
			return at;
		__builtin_memcpy(at, value.chars, KSHAPE_INLINE_MAX);
		return at + value.len;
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
