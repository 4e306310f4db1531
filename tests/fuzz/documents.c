// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Documents in wire format, and images of stores. */
#include "fuzz.h"

#define DEPTH_MAX	4
#define NUMBERED_MAX	12
#define WIDE_RECORDS	130

/* What an image has numbered so far.  A document numbers nothing, and has none of these. */
struct numbering {
	uint32_t count;
	struct {
		uint32_t type, length;
		bool timed;
	} items[NUMBERED_MAX];
};

static void put_integer(struct kshape_buffer *out, int64_t number)
{
	kshape_wire_put(out, kshape_int(number));
}

static void put_tag(struct kshape_buffer *out, uint8_t tag)
{
	kshape_buffer_append(out, &tag, 1);
}

static void put_new(struct kshape_buffer *out, struct numbering *numbering)
{
	uint32_t type = KSHAPE_MAP + pick(6), number = numbering->count++;
	int64_t a = 0, b = 0;

	if (type == KSHAPE_MAP && one_in(2)) {
		a = pick(4);
		b = pick_integer();
	} else if (type == KSHAPE_ARRAY && one_in(3)) {
		a = KSHAPE_INT8 + pick(11);
		b = pick(5);
	}
	numbering->items[number].type = type;
	numbering->items[number].length = type == KSHAPE_ARRAY && a ? b : pick(5);
	numbering->items[number].timed = type == KSHAPE_MAP && b;
	put_tag(out, KSHAPE_WIRE_NEW);
	put_integer(out, type);
	put_integer(out, a);
	put_integer(out, b);
}

static void put_numbered(struct kshape_buffer *out, struct numbering *numbering)
{
	if (numbering->count == NUMBERED_MAX || (numbering->count && one_in(2))) {
		put_tag(out, KSHAPE_WIRE_REF);
		put_integer(out, pick(numbering->count));
	} else if (one_in(8)) {
		numbering->items[numbering->count++].type = KSHAPE_STRING;
		put_tag(out, KSHAPE_WIRE_SHARED);
		kshape_wire_put(out, pick_name());
	} else {
		put_new(out, numbering);
	}
}

static void put_container(struct kshape_buffer *out, uint32_t type, int depth,
			  struct numbering *numbering);

static void put_value(struct kshape_buffer *out, int depth, struct numbering *numbering)
{
	if (numbering && one_in(3))
		put_numbered(out, numbering);
	else if (depth < DEPTH_MAX && one_in(4))
		put_container(out, KSHAPE_MAP + pick(4), depth + 1, numbering);
	else
		kshape_wire_put(out, pick_scalar());
}

static void put_container(struct kshape_buffer *out, uint32_t type, int depth,
			  struct numbering *numbering)
{
	kshape_wire_begin(out, type);
	for (uint32_t count = pick(6); count; count--) {
		if (type == KSHAPE_OBJECT)
			kshape_wire_put(out, pick_name());
		else if (type == KSHAPE_MAP)
			put_value(out, DEPTH_MAX - 1, numbering);
		put_value(out, depth, numbering);
	}
	kshape_wire_end(out);
}

/* Many items that follow from their index: numbers, or records of one shape for queries. */
static void put_wide(struct kshape_buffer *out, uint32_t type)
{
	bool records = type != KSHAPE_SET && one_in(2), halves = one_in(4);
	uint32_t count = pick_count() % (records || type == KSHAPE_OBJECT ? WIDE_RECORDS : ~0U);
	struct kshape_datum name = kshape_string(one_in(2) ? LONG_TEXT : "b");

	kshape_wire_begin(out, type);
	for (uint32_t i = 0; i < count; i++) {
		if (type == KSHAPE_OBJECT || type == KSHAPE_MAP)
			kshape_wire_put(out, type == KSHAPE_MAP ? kshape_int(i) : numbered_name(i));
		if (records)
			append(out, "{a");
		kshape_wire_put(out, halves ? kshape_double(i + 0.5) : kshape_int(i));
		if (records) {
			kshape_wire_put(out, name);
			kshape_wire_put(out, numbered_name(i));
			kshape_wire_end(out);
		}
	}
	if (type == KSHAPE_ARRAY && one_in(2))
		put_value(out, 0, NULL);
	kshape_wire_end(out);
}

static void put_deep(struct kshape_buffer *out)
{
	uint32_t depth = (one_in(16) ? KSHAPE_DEPTH_MAX - 2 : 14) + pick(5);

	for (uint32_t i = 0; i < 2 * depth; i++)
		put_tag(out, i < depth ? KSHAPE_WIRE_ARRAY : KSHAPE_WIRE_END);
}

struct kshape_buffer *pick_document(uint32_t type)
{
	struct kshape_buffer *out = scratch();

	if (one_in(32))
		put_deep(out);
	else if (one_in(5))
		put_wide(out, type);
	else
		put_container(out, type, 0, NULL);
	spoil(out);
	return out;
}

static void put_entry(struct kshape_buffer *out, struct numbering *numbering, uint32_t number)
{
	uint32_t type = numbering->items[number].type;

	if (type == KSHAPE_ARRAY && one_in(4)) {
		put_tag(out, KSHAPE_WIRE_SKIP);
		put_integer(out, pick_integer());
	} else if (type == KSHAPE_OBJECT) {
		kshape_wire_put(out, pick_name());
	} else if (type >= KSHAPE_WEAKMAP) {
		put_numbered(out, numbering);
	} else {
		put_value(out, DEPTH_MAX - 1, numbering);
	}
	if (type == KSHAPE_MAP || type == KSHAPE_WEAKMAP || type == KSHAPE_OBJECT)
		put_value(out, DEPTH_MAX - 2, numbering);
	if (type == KSHAPE_OBJECT || numbering->items[number].timed)
		put_integer(out, type == KSHAPE_OBJECT ? pick(8) : pick_integer());
}

static void put_record(struct kshape_buffer *out, struct numbering *numbering, uint32_t number)
{
	if (numbering->items[number].type == KSHAPE_OBJECT) {
		if (one_in(4))
			put_numbered(out, numbering);
		else
			append(out, one_in(3) ? "{c: 1}" : "null");
	}
	for (uint32_t i = 0; i < numbering->items[number].length; i++)
		put_entry(out, numbering, number);
	kshape_wire_end(out);
	put_integer(out, one_in(6) ? pick(4) : 0);
	while (one_in(5)) {
		if (one_in(2))
			put_numbered(out, numbering);
		else
			put_container(out, KSHAPE_MAP + pick(3), DEPTH_MAX, numbering);
	}
	kshape_wire_end(out);
}

struct kshape_buffer *pick_image(void)
{
	struct kshape_buffer *out = scratch();
	struct numbering numbering = {};

	if (one_in(3))
		put_value(out, 0, &numbering);
	else
		put_new(out, &numbering);
	for (uint32_t number = 0; number < numbering.count; number++)
		if (numbering.items[number].type != KSHAPE_STRING)
			put_record(out, &numbering, number);
	spoil(out);
	return out;
}
