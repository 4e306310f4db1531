// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The public writer and reader of the wire format. */
#include "wire.h"

static int refuse(struct kshape_buffer *wire)
{
	wire->error = wire->error ?: -EINVAL;
	return wire->error;
}

static int put_tag(struct kshape_buffer *wire, char tag)
{
	buffer_put_byte(wire, tag);
	return wire->error;
}

int kshape_wire_put(struct kshape_buffer *wire, struct kshape_datum value)
{
	switch (value.type) {
	case KSHAPE_UNDEFINED:
		return put_tag(wire, KSHAPE_WIRE_UNDEFINED);
	case KSHAPE_NULL:
		return put_tag(wire, KSHAPE_WIRE_NULL);
	case KSHAPE_BOOLEAN:
		return put_tag(wire, value.bits ? KSHAPE_WIRE_TRUE : KSHAPE_WIRE_FALSE);
	case KSHAPE_INT:
	case KSHAPE_UINT:
	case KSHAPE_DOUBLE:
		wire_put_number(wire, value);
		return wire->error;
	case KSHAPE_STRING:
		wire_put_string(wire, kshape_as_bytes(&value), value.len);
		return wire->error;
	default:
		return refuse(wire);
	}
}

int kshape_wire_begin(struct kshape_buffer *wire, uint32_t type)
{
	static const char tags[] = {
		[KSHAPE_MAP]	= KSHAPE_WIRE_MAP,
		[KSHAPE_SET]	= KSHAPE_WIRE_SET,
		[KSHAPE_ARRAY]	= KSHAPE_WIRE_ARRAY,
		[KSHAPE_OBJECT]	= KSHAPE_WIRE_OBJECT,
	};

	return type < sizeof(tags) && tags[type] ? put_tag(wire, tags[type]) : refuse(wire);
}

int kshape_wire_end(struct kshape_buffer *wire)
{
	return put_tag(wire, KSHAPE_WIRE_END);
}

int kshape_wire_next(struct kshape_reader *reader, struct kshape_datum *item)
{
	struct kshape_reader ahead = *reader;
	struct wire_item found;
	int error = wire_next(&ahead, &found);

	if (error)
		return error;
	*item = wire_item_datum(&found);
	*reader = ahead;
	return 0;
}

int kshape_wire_skip(struct kshape_reader *reader)
{
	struct kshape_reader ahead = *reader;
	size_t depth = 0;

	do {
		struct wire_item item;
		int error = wire_next(&ahead, &item);

		if (error)
			return error;
		if (kshape_is_container(item.type))
			depth++;
		else if (item.type == KSHAPE_ABSENT && !depth--)
			return -ENOENT;
	} while (depth);
	*reader = ahead;
	return 0;
}
