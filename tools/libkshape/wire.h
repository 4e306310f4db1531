/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The wire format, inline because the JSON loops run it for every value. */
#ifndef LIBKSHAPE_WIRE_H
#define LIBKSHAPE_WIRE_H

#include <endian.h>
#include <errno.h>

#include "buffer.h"

/*
 * An item that was read.  Unlike a datum, it never copies a string.  The end of
 * a container has the type KSHAPE_ABSENT.
 */
struct wire_item {
	uint32_t type;
	uint32_t len;
	union {
		uint64_t bits;
		double real;
		const char *bytes;
	};
};

static inline struct kshape_datum wire_item_datum(const struct wire_item *item)
{
	if (item->type == KSHAPE_STRING)
		return kshape_bytes(item->bytes, item->len);
	return (struct kshape_datum){ .bits = item->bits, .type = item->type };
}

/* Append a tag and the low @size bytes of its operand. */
static inline void wire_put_tagged(struct kshape_buffer *wire, char tag, uint64_t operand,
				   size_t size)
{
	if (buffer_reserve(wire, 1 + sizeof(operand))) {
		char *tail = buffer_tail(wire);

		wire->size += 1 + size;
		operand = htole64(operand);
		tail[0] = tag;
		memcpy(tail + 1, &operand, sizeof(operand));
	}
}

static inline void wire_put_string(struct kshape_buffer *wire, const void *bytes, uint32_t size)
{
	if (size > UINT8_MAX) {
		wire_put_tagged(wire, KSHAPE_WIRE_STRING32, size, 4);
		buffer_put(wire, bytes, size);
	} else if (buffer_reserve(wire, 2 + size)) {
		char *tail = buffer_tail(wire);

		wire->size += 2 + size;
		tail[0] = KSHAPE_WIRE_STRING8;
		tail[1] = (char)size;
		copy_short(tail + 2, bytes, size);
	}
}

static inline void wire_put_number(struct kshape_buffer *wire, struct kshape_datum number)
{
	if (number.type == KSHAPE_DOUBLE)
		wire_put_tagged(wire, KSHAPE_WIRE_DOUBLE, number.bits, 8);
	else if (number.type == KSHAPE_UINT)
		wire_put_tagged(wire, KSHAPE_WIRE_UINT64, number.bits, 8);
	else if ((int64_t)number.bits == (int32_t)number.bits)
		wire_put_tagged(wire, KSHAPE_WIRE_INT32, number.bits, 4);
	else
		wire_put_tagged(wire, KSHAPE_WIRE_INT64, number.bits, 8);
}

/* Take a little-endian operand of @size bytes, if that many are left. */
static inline bool wire_take(struct kshape_reader *reader, size_t size, uint64_t *operand)
{
	uint64_t little = 0;

	if ((size_t)(reader->end - reader->next) < size)
		return false;
	memcpy(&little, reader->next, size);
	reader->next += size;
	*operand = le64toh(little);
	return true;
}

static inline bool wire_take_string(struct kshape_reader *reader, size_t size,
				    struct wire_item *item)
{
	uint64_t length;

	if (!wire_take(reader, size, &length) || (size_t)(reader->end - reader->next) < length)
		return false;
	item->len = (uint32_t)length;
	item->bytes = reader->next;
	reader->next += length;
	return true;
}

/* As kshape_wire_next(), but a failure leaves @reader anywhere. */
__attribute__((always_inline))
static inline int wire_next(struct kshape_reader *reader, struct wire_item *item)
{
	static const uint8_t types[] = {
		[KSHAPE_WIRE_END]	= KSHAPE_ABSENT,
		[KSHAPE_WIRE_UNDEFINED]	= KSHAPE_UNDEFINED,
		[KSHAPE_WIRE_NULL]	= KSHAPE_NULL,
		[KSHAPE_WIRE_FALSE]	= KSHAPE_BOOLEAN,
		[KSHAPE_WIRE_TRUE]	= KSHAPE_BOOLEAN,
		[KSHAPE_WIRE_INT32]	= KSHAPE_INT,
		[KSHAPE_WIRE_INT64]	= KSHAPE_INT,
		[KSHAPE_WIRE_UINT64]	= KSHAPE_UINT,
		[KSHAPE_WIRE_DOUBLE]	= KSHAPE_DOUBLE,
		[KSHAPE_WIRE_STRING8]	= KSHAPE_STRING,
		[KSHAPE_WIRE_STRING32]	= KSHAPE_STRING,
		[KSHAPE_WIRE_MAP]	= KSHAPE_MAP,
		[KSHAPE_WIRE_SET]	= KSHAPE_SET,
		[KSHAPE_WIRE_ARRAY]	= KSHAPE_ARRAY,
		[KSHAPE_WIRE_OBJECT]	= KSHAPE_OBJECT,
	};
	bool whole = true;
	uint64_t tag;

	if (!wire_take(reader, 1, &tag))
		return -ENODATA;
	/* Half of most documents.  With a constant type, a caller's tests of it cost nothing. */
	if (tag == KSHAPE_WIRE_STRING8) {
		item->type = KSHAPE_STRING;
		return wire_take_string(reader, 1, item) ? 0 : -ENODATA;
	}
	if (tag >= sizeof(types))
		return -EBADMSG;
	*item = (struct wire_item){ .type = types[tag], .bits = tag == KSHAPE_WIRE_TRUE };
	if (tag == KSHAPE_WIRE_INT32) {
		whole = wire_take(reader, 4, &item->bits);
		item->bits = (int32_t)item->bits;
	} else if (tag >= KSHAPE_WIRE_INT64 && tag <= KSHAPE_WIRE_DOUBLE) {
		whole = wire_take(reader, 8, &item->bits);
	} else if (tag == KSHAPE_WIRE_STRING32) {
		whole = wire_take_string(reader, 4, item);
	}
	return whole ? 0 : -ENODATA;
}

#endif /* LIBKSHAPE_WIRE_H */
