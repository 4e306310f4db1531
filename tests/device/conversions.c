// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module converts numbers in integer arithmetic.  Here the FPU does the same. */
#include <float.h>
#include <math.h>

#include "fixtures.h"

#define VALUES	10000000
#define GROUP	4096
#define KINDS	(KSHAPE_BIGUINT64 - KSHAPE_INT8 + 1)

/* An element of any kind, in the machine's byte order. */
union element {
	int8_t s8;
	uint8_t u8;
	int16_t s16;
	uint16_t u16;
	int32_t s32;
	uint32_t u32;
	int64_t s64;
	uint64_t u64;
	float f32;
	double f64;
};

static const double edges[] = {
	0, 0.5, 1.5, 2.5, 127, 128, 254.5, 255, 255.5, 256, 32768, 65536, 0x1p24, 0x1p31, 0x1p32,
	0x1p52, 0x1p53, 0x1p63, 0x1p64, 0x1p115, 0x1p116, 0x1p127, 0x1p128, 0x1.ffffffp127, FLT_MAX,
	FLT_MIN, FLT_TRUE_MIN, 0.5 * FLT_TRUE_MIN, 1.5 * FLT_TRUE_MIN, FLT_MIN - 0.5 * FLT_TRUE_MIN,
	DBL_MIN, DBL_MAX, INFINITY, NAN,
};

/* Digits that end in a tie at some place, or just beside one, as often as not. */
static uint64_t random_digits(uint32_t dice)
{
	uint64_t bits = random_bits();
	unsigned int place = dice % 64;

	if (dice & 64)
		return bits;
	return ((bits >> place | 1) << place) + (dice >> 7) % 3 - 1;
}

static struct kshape_datum random_number(void)
{
	uint64_t dice = random_bits(), digits = random_digits(dice >> 32);
	uint64_t sign = dice << 63, signed_fraction = sign | digits >> 12;
	struct kshape_datum number = { .type = KSHAPE_DOUBLE };
	uint32_t pick = (uint32_t)dice >> 4;

	switch (dice >> 1 & 7) {
	case 0:
		return kshape_int((int64_t)digits >> pick % 64);
	case 1:
		return kshape_uint(digits >> pick % 4);
	case 2:
		number.bits = (sign | kshape_double(edges[pick % ARRAY_SIZE(edges)]).bits) +
			      (pick >> 8) % 3 - 1;
		return number;
	case 3:
		return kshape_double((double)(pick % 1100) / 4 - 8);
	case 4:
		number.bits = digits;
		return number;
	case 5:
		/* From under the least float to over the greatest. */
		number.bits = signed_fraction | (uint64_t)(1023 - 155 + pick % 290) << 52;
		return number;
	default:
		number.bits = signed_fraction | (uint64_t)(1023 - 2 + pick % 70) << 52;
		return number;
	}
}

/* Each step is exact. */
static uint64_t modulo_2_64(double number)
{
	double size = trunc(fabs(number));
	uint64_t low;

	if (!isfinite(number))
		return 0;
	low = (uint64_t)(size - floor(size / 0x1p64) * 0x1p64);
	return number < 0 ? -low : low;
}

static union element element_from(uint32_t kind, size_t width, struct kshape_datum number)
{
	double real = kshape_as_double(&number);
	union element element = { .u64 = 0 };
	uint64_t wrapped;

	if (kind == KSHAPE_FLOAT64) {
		element.f64 = isnan(real) ? NAN : real;
	} else if (kind == KSHAPE_FLOAT32 && number.type == KSHAPE_DOUBLE) {
		element.f32 = isnan(real) ? NAN : (float)real;
	} else if (kind == KSHAPE_FLOAT32) {
		element.f32 = number.type == KSHAPE_INT ? (float)(int64_t)number.bits :
							  (float)number.bits;
	} else if (kind == KSHAPE_UINT8_CLAMPED) {
		element.u8 = real > 0 ? (uint8_t)rint(fmin(real, 255)) : 0;
	} else {
		wrapped = number.type == KSHAPE_DOUBLE ? modulo_2_64(real) : number.bits;
		if (width == 1)
			element.u8 = wrapped;
		else if (width == 2)
			element.u16 = wrapped;
		else if (width == 4)
			element.u32 = wrapped;
		else
			element.u64 = wrapped;
	}
	return element;
}

/* A store gives each number one form. */
static struct kshape_datum in_one_form(double real)
{
	if (isnan(real))
		return kshape_double(NAN);
	if (real != trunc(real) || real < -0x1p63 || real >= 0x1p64 || (real == 0 && signbit(real)))
		return kshape_double(real);
	return real < 0 ? kshape_int((int64_t)real) : kshape_uint((uint64_t)real);
}

static struct kshape_datum number_from(uint32_t kind, union element element)
{
	switch (kind) {
	case KSHAPE_INT8:
		return kshape_int(element.s8);
	case KSHAPE_INT16:
		return kshape_int(element.s16);
	case KSHAPE_INT32:
		return kshape_int(element.s32);
	case KSHAPE_BIGINT64:
		return kshape_int(element.s64);
	case KSHAPE_UINT16:
		return kshape_uint(element.u16);
	case KSHAPE_UINT32:
		return kshape_uint(element.u32);
	case KSHAPE_BIGUINT64:
		return kshape_uint(element.u64);
	case KSHAPE_FLOAT32:
		return in_one_form(element.f32);
	case KSHAPE_FLOAT64:
		return in_one_form(element.f64);
	default:
		return kshape_uint(element.u8);
	}
}

struct subject {
	struct kshape_store *store;
	struct kshape_place place;
	struct kshape_mapping mapping;
	size_t width;
	struct kshape_datum numbers[GROUP];
};

static union element element_at(const struct subject *subject, size_t index)
{
	union element element = { .u64 = 0 };

	memcpy(&element, (char *)subject->mapping.data + index * subject->width, subject->width);
	return element;
}

static void check_stores(struct subject *subject)
{
	uint32_t kind = subject->mapping.kind;

	for (size_t i = 0; i < GROUP; i++) {
		struct kshape_datum number = random_number();
		double real = kshape_as_double(&number);

		if (kind >= KSHAPE_BIGINT64 && number.type == KSHAPE_DOUBLE)
			number = kshape_double(isfinite(real) ? trunc(real) : 0);
		subject->numbers[i] = number;
	}
	CHECK_OK(kshape_array_set_range(subject->store, &subject->place, 0, subject->numbers,
					GROUP));
	for (size_t i = 0; i < GROUP; i++) {
		struct kshape_datum number = subject->numbers[i];
		uint64_t expected = element_from(kind, subject->width, number).u64;

		if (element_at(subject, i).u64 != expected)
			fail(HERE, "kind %u stores %#llx of type %u as %#jx, not %#jx", kind,
			     number.bits, number.type, (uintmax_t)element_at(subject, i).u64,
			     (uintmax_t)expected);
	}
}

/* Half of the elements are what was just stored, and half are any bits at all. */
static void check_loads(struct subject *subject)
{
	struct kshape_range range = { .values = subject->numbers, .count = GROUP };
	uint64_t *words = subject->mapping.data;

	for (size_t i = 0; i < subject->mapping.size / sizeof(*words); i += 2)
		words[i] = random_bits();
	CHECK_OK(kshape_array_get_range(subject->store, &subject->place, &range));
	CHECK_EQ(range.done, GROUP);
	for (size_t i = 0; i < GROUP; i++) {
		union element element = element_at(subject, i);

		if (!same_datum(subject->numbers[i], number_from(subject->mapping.kind, element)))
			fail(HERE, "kind %u loads %#jx as %#llx of type %u", subject->mapping.kind,
			     (uintmax_t)element.u64, subject->numbers[i].bits,
			     subject->numbers[i].type);
	}
}

TEST(every_kind_agrees_with_the_fpu_in_both_directions)
{
	static struct subject subject;

	seed_random(754);
	subject.store = store_of("null");
	for (uint32_t kind = KSHAPE_INT8; kind <= KSHAPE_BIGUINT64; kind++) {
		CHECK_OK(kshape_typed_array_new(subject.store, kind, GROUP, &subject.place.handle));
		CHECK_OK(kshape_array_map(subject.store, &subject.place, KSHAPE_OPEN_WRITE,
					  &subject.mapping));
		subject.width = subject.mapping.size / GROUP;
		for (uint32_t done = 0; done * KINDS < scaled(VALUES); done += GROUP) {
			check_stores(&subject);
			check_loads(&subject);
		}
	}
}
