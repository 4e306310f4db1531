// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <endian.h>
#include <math.h>
#include <stdio.h>

#include "generate.h"

#define DEPTH_MAX 6

/* What is left to spend on one document. */
struct budget {
	int items;
	bool large;
};

static void put_both(struct generated *out, struct kshape_datum value)
{
	kshape_wire_put(&out->given, value);
	kshape_wire_put(&out->expected, value);
}

static void put_head(struct kshape_buffer *out, char tag, uint64_t operand, size_t size)
{
	operand = htole64(operand);
	kshape_buffer_append(out, &tag, 1);
	kshape_buffer_append(out, &operand, size);
}

/* The same value, in another form if it has one. */
static void put_roundabout(struct kshape_buffer *out, struct kshape_datum value)
{
	if (value.type == KSHAPE_STRING) {
		put_head(out, KSHAPE_WIRE_STRING32, value.len, 4);
		kshape_buffer_append(out, kshape_as_bytes(&value), value.len);
	} else if (value.type != KSHAPE_INT) {
		kshape_wire_put(out, value);
	} else if (value.bits < UINT32_MAX && random_below(2)) {
		kshape_wire_put(out, kshape_double((double)value.bits));
	} else {
		put_head(out, value.bits > INT64_MAX ? KSHAPE_WIRE_INT64 : KSHAPE_WIRE_UINT64,
			 value.bits, 8);
	}
}

static struct kshape_datum random_fraction(void)
{
	struct kshape_datum number = { .bits = random_bits(), .type = KSHAPE_DOUBLE };
	double value = kshape_as_double(&number);

	/* Neither of these would come back bit for bit. */
	if (isnan(value) || (value == trunc(value) && fabs(value) < 0x1p65))
		return kshape_double(random_below(100) + 0.25);
	return number;
}

/* The first three choices are what arrays store unboxed. */
static struct kshape_datum random_scalar(const struct budget *budget, uint32_t choices)
{
	switch (random_below(choices)) {
	case 0:
		return kshape_int((int32_t)random_bits() >> random_below(32));
	case 1:
		return random_fraction();
	case 2:
		return kshape_int((int64_t)random_bits() >> random_below(16));
	case 3:
		return kshape_uint(random_bits());
	case 4:
		return random_below(2) ? kshape_null() : kshape_undefined();
	case 5:
		return kshape_bool(random_below(2));
	case 6:
		if (budget->large)
			return random_string(random_below(random_below(20) ? 400 : 40 * KIB));
		return random_string(random_below(24));
	default:
		return random_string(random_below(12));
	}
}

/* Few for each @index, so that objects often share the start of a shape, and then part. */
static struct kshape_datum key_for(uint32_t type, uint32_t index, char text[32])
{
	uint32_t choice = random_below(8);

	if (type != KSHAPE_OBJECT && choice < 3)
		return kshape_int(index);
	if (type != KSHAPE_OBJECT && choice == 3)
		return kshape_double(index + 0.5);
	snprintf(text, 32, "%0*u", choice < 7 ? (int)(index % 3 * 6) : 20, index);
	return kshape_string(text);
}

static void put_value(struct generated *out, struct budget *budget, int depth);

/* A repeated key comes first with a decoy, and gets its value at the end, from @repeats. */
static void put_entry(struct generated *out, struct kshape_buffer *repeats, uint32_t type,
		      uint32_t index, struct budget *budget, int depth)
{
	struct generated decoy = {}, late = {};
	struct kshape_datum key;
	char text[32];

	key = key_for(type, index, text);
	if (type != KSHAPE_OBJECT && !random_below(10)) {
		kshape_wire_begin(&out->given, KSHAPE_ARRAY);
		kshape_wire_begin(&out->expected, KSHAPE_ARRAY);
		put_value(out, budget, depth);
		kshape_wire_end(&out->given);
		kshape_wire_end(&out->expected);
	} else if (random_below(8)) {
		put_both(out, key);
	} else {
		put_both(out, key);
		put_roundabout(repeats, key);
		if (type == KSHAPE_SET)
			return;
		put_value(&decoy, budget, depth);
		put_value(&late, budget, depth);
		kshape_buffer_append(&out->given, decoy.given.data, decoy.given.size);
		kshape_buffer_append(repeats, late.given.data, late.given.size);
		kshape_buffer_append(&out->expected, late.expected.data, late.expected.size);
		return;
	}
	if (type != KSHAPE_SET)
		put_value(out, budget, depth);
}

static void put_container(struct generated *out, uint32_t type, struct budget *budget, int depth)
{
	uint32_t count = budget->large && !random_below(30) ? 120 + random_below(150) :
							      random_below(7);
	uint32_t unboxed = random_below(6);
	struct kshape_buffer repeats = {};

	kshape_wire_begin(&out->given, type);
	kshape_wire_begin(&out->expected, type);
	for (uint32_t i = 0; i < count; i++) {
		if (type != KSHAPE_ARRAY)
			put_entry(out, &repeats, type, i, budget, depth + 1);
		else if (unboxed < 3)
			put_both(out, random_scalar(budget, unboxed + 1));
		else
			put_value(out, budget, depth + 1);
	}
	kshape_buffer_append(&out->given, repeats.data, repeats.size);
	kshape_buffer_free(&repeats);
	kshape_wire_end(&out->given);
	kshape_wire_end(&out->expected);
}

static void put_value(struct generated *out, struct budget *budget, int depth)
{
	struct kshape_datum scalar;

	if (--budget->items > 0 && depth < DEPTH_MAX && !random_below(3)) {
		put_container(out, random_below(2) ? KSHAPE_OBJECT : KSHAPE_MAP + random_below(3),
			      budget, depth);
		return;
	}
	scalar = random_scalar(budget, 8);
	kshape_wire_put(&out->expected, scalar);
	if (random_below(4))
		kshape_wire_put(&out->given, scalar);
	else
		put_roundabout(&out->given, scalar);
}

struct generated generate_document(uint64_t seed, int items, bool large)
{
	struct generated out = { *wire("["), *wire("[") };
	struct budget budget = { items, large };

	note("seed %ju", (uintmax_t)seed);
	seed_random(seed);
	while (budget.items > 0)
		put_value(&out, &budget, 0);
	CHECK_OK(kshape_wire_end(&out.given));
	CHECK_OK(kshape_wire_end(&out.expected));
	return out;
}
