// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turning a step's bytes into choices.  The sets are small, so that keys meet again. */
#include <float.h>
#include <math.h>
#include <sys/param.h>

#include "fuzz.h"

#define SCRATCH_MAX	256
#define TEXT_MAX	(40 * KIB)

static const struct step *current;
static uint32_t used, scratch_count;
static struct kshape_buffer scratch_buffers[SCRATCH_MAX];

void begin_step(const struct step *step)
{
	current = step;
	used = 0;
}

uint32_t end_step(void)
{
	while (scratch_count)
		kshape_buffer_free(&scratch_buffers[--scratch_count]);
	return used;
}

struct kshape_buffer *scratch(void)
{
	CHECK(scratch_count < SCRATCH_MAX);
	return &scratch_buffers[scratch_count++];
}

static uint8_t next_byte(void)
{
	return used < current->size ? current->bytes[used++] : 0;
}

uint32_t pick(uint32_t limit)
{
	uint32_t bits = next_byte();

	if (limit > 256)
		bits |= next_byte() << 8;
	return limit ? bits % limit : 0;
}

bool one_in(uint32_t odds)
{
	return pick(odds) == odds - 1;
}

/* Near each size at which something changes its form. */
uint32_t pick_count(void)
{
	static const uint16_t sizes[] = { 1, 4, 4, 8, 8, 16, 16, 32, 64, 128, 172, 254, 512, 1024 };

	return PICK(sizes) + pick(3) - 1;
}

int64_t pick_integer(void)
{
	static const uint8_t powers[] = { 8, 10, 11, 13, 16, 24, 25, 27, 31, 32, 53, 61, 62, 63 };
	uint64_t edge;

	switch (pick(8)) {
	case 5:
		return -1 - (int64_t)pick(4);
	case 6:
		return pick_count();
	case 7:
		edge = (1ULL << PICK(powers)) + pick(4) - 2;
		return (int64_t)(one_in(4) ? -edge : edge);
	default:
		return pick(8);
	}
}

struct kshape_datum numbered_name(uint32_t number)
{
	char name[16];
	int length = sprintf(name, "p%u", number);

	return kshape_bytes(name, MIN(length, KSHAPE_INLINE_MAX));
}

static struct kshape_datum pick_text(void)
{
	static const uint32_t sizes[] = { 9, 0, 7, 8, 9, 26, 26, 26, 255, 256, 600, 600, 5000 };
	static char text[TEXT_MAX + 4];
	uint32_t size = one_in(64) ? TEXT_MAX : PICK(sizes);

	for (size_t i = 0; !text[sizeof(text) - 1]; i++)
		text[i] = "ab\n\xff"[i % 4];
	return kshape_bytes(text + pick(2), size);
}

struct kshape_datum pick_name(void)
{
	static const char *const names[] = { "a", "b", "c", "a", "b", "length", "size", LONG_TEXT };

	if (!one_in(4))
		return kshape_string(PICK(names));
	return one_in(2) ? pick_text() : numbered_name(pick_count());
}

struct kshape_datum pick_scalar(void)
{
	static const double doubles[] = {
		0.5, -0.0, 2, -1.5, 1e300, DBL_TRUE_MIN, 0x1p63, 0x1p64, -0x1p63, 0x1p31, 3.5e38,
		255.5, NAN, -NAN, INFINITY, -INFINITY,
	};
	struct kshape_datum any_double = { .type = KSHAPE_DOUBLE };

	switch (pick(12)) {
	case 4:
	case 5:
		return pick_name();
	case 6:
		return pick_text();
	case 7:
		return kshape_double(PICK(doubles));
	case 8:
		any_double.bits = (uint64_t)pick(1 << 16) << 48 ^ (uint64_t)pick_integer();
		return any_double;
	case 9:
		return kshape_uint(pick_integer());
	case 10:
		return kshape_bool(pick(2));
	case 11:
		return one_in(2) ? kshape_undefined() : kshape_null();
	default:
		return kshape_int(pick_integer());
	}
}

/* Now and then, change a byte, cut the end off, or add to it. */
void spoil(struct kshape_buffer *bytes)
{
	while (bytes->size && one_in(12)) {
		uint32_t at = pick(bytes->size);

		if (one_in(8))
			bytes->size = at;
		else if (one_in(8))
			kshape_buffer_append(bytes, &(uint8_t){ pick(20) }, 1);
		else
			bytes->data[at] = (char)pick(one_in(2) ? 256 : 20);
	}
}
