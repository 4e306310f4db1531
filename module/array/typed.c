// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The form of typed arrays: machine numbers of one size, in the machine's byte order. */
#include "array/buffer.h"
#include "array/elements.h"
#include "core/number.h"

static const u8 widths[KSHAPE_KINDS] = {
	[KSHAPE_INT8 ... KSHAPE_UINT8_CLAMPED] = 1,
	[KSHAPE_INT16 ... KSHAPE_UINT16] = 2,
	[KSHAPE_INT32 ... KSHAPE_FLOAT32] = 4,
	[KSHAPE_FLOAT64 ... KSHAPE_BIGUINT64] = 8,
};

struct kshape_buffer *kshape_typed_buffer(const struct kshape_elements *elements)
{
	return (struct kshape_buffer *)elements->slots[0];
}

static void *address_of(const struct kshape_elements *elements, u64 slot)
{
	return kshape_typed_buffer(elements)->data + slot * widths[elements->kind];
}

static size_t typed_bytes(u32 capacity)
{
	return sizeof(u64);
}

static int typed_init(struct kshape_store *store, struct kshape_elements *elements)
{
	struct kshape_buffer *buffer;

	buffer = kshape_buffer_create(store, (size_t)elements->capacity * widths[elements->kind]);
	elements->slots[0] = (unsigned long)buffer;
	return PTR_ERR_OR_ZERO(buffer);
}

static void typed_exit(struct kshape_elements *elements)
{
	kshape_buffer_put(kshape_typed_buffer(elements));
}

static u64 load_raw(const struct kshape_elements *elements, u64 slot)
{
	const void *address = address_of(elements, slot);

	switch (widths[elements->kind]) {
	case 1:
		return READ_ONCE(*(const u8 *)address);
	case 2:
		return READ_ONCE(*(const u16 *)address);
	case 4:
		return READ_ONCE(*(const u32 *)address);
	default:
		return READ_ONCE(*(const u64 *)address);
	}
}

static struct kshape_value typed_load(const struct kshape_elements *elements, u64 slot)
{
	u64 raw = load_raw(elements, slot);

	switch (elements->kind) {
	case KSHAPE_INT8:
	case KSHAPE_INT16:
	case KSHAPE_INT32:
	case KSHAPE_BIGINT64:
		return kshape_int(sign_extend64(raw, widths[elements->kind] * BITS_PER_BYTE - 1));
	case KSHAPE_FLOAT32:
		return kshape_from_float32(raw);
	case KSHAPE_FLOAT64:
		return kshape_double(raw);
	default:
		return kshape_uint(raw);
	}
}

/* As BigInt() would, the 64-bit kinds refuse a number that is not whole. */
static bool is_whole(struct kshape_value number)
{
	u64 size = number.bits & ~KSHAPE_SIGN;

	return number.type != KSHAPE_DOUBLE || !size ||
	       (size >> KSHAPE_FRACTION_BITS >= KSHAPE_EXPONENT_BIAS + KSHAPE_FRACTION_BITS &&
		size < KSHAPE_INFINITY);
}

static int typed_encode(struct kshape_store *store, u32 kind, struct kshape_value value, u64 *raw)
{
	if (!kshape_is_number(value) || (kind >= KSHAPE_BIGINT64 && !is_whole(value)))
		return kshape_is_absent(value) ? -EINVAL : -EDOM;
	if (kind == KSHAPE_UINT8_CLAMPED)
		*raw = kshape_clamp(value);
	else if (kind == KSHAPE_FLOAT32)
		*raw = kshape_to_float32(value);
	else if (kind == KSHAPE_FLOAT64)
		*raw = kshape_to_float64(value);
	else
		*raw = kshape_wrap(value);
	return 0;
}

static void typed_store(struct kshape_elements *elements, u64 slot, u64 raw)
{
	void *address = address_of(elements, slot);

	switch (widths[elements->kind]) {
	case 1:
		WRITE_ONCE(*(u8 *)address, raw);
		break;
	case 2:
		WRITE_ONCE(*(u16 *)address, raw);
		break;
	case 4:
		WRITE_ONCE(*(u32 *)address, raw);
		break;
	default:
		WRITE_ONCE(*(u64 *)address, raw);
	}
}

/* Only ever to another store: a typed array's length is fixed. */
static void typed_move(struct kshape_elements *to, u64 to_slot, const struct kshape_elements *from,
		       u64 from_slot, u32 count)
{
	u32 i;

	for (i = 0; i < count; i++) {
		kshape_pace(i);
		typed_store(to, to_slot + i, load_raw(from, from_slot + i));
	}
}

const struct kshape_form kshape_typed_form = {
	.bytes = typed_bytes,
	.init = typed_init,
	.exit = typed_exit,
	.load = typed_load,
	.encode = typed_encode,
	.store = typed_store,
	.move = typed_move,
};
