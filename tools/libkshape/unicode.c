// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Characters, as UTF-8 and as JSON escapes.  The C library's depend on the locale. */
#include <ctype.h>

#include "buffer.h"
#include "unicode.h"

#define HIGH_SURROGATE	0xd800
#define LOW_SURROGATE	0xdc00
#define SURROGATE_SPAN	0x400
#define CHARACTER_MAX	0x10ffff

/* The smallest character that needs 1, 2, 3 and 4 bytes. */
static const uint32_t smallest_of_length[] = { 0, 0, 0x80, 0x800, 0x10000 };

static bool is_surrogate(uint32_t unit)
{
	return unit >= HIGH_SURROGATE && unit < LOW_SURROGATE + SURROGATE_SPAN;
}

/* Return: The length of the character at @at, or 0 if it is not well formed. */
size_t kshape_utf8_decode(const char *at, const char *end, uint32_t *character)
{
	uint32_t value = (unsigned char)*at;
	size_t length = value >= 0xf0 ? 4 : value >= 0xe0 ? 3 : 2;

	*character = value;
	if (is_ascii(*at))
		return 1;
	if (value < 0xc0 || value >= 0xf8 || (size_t)(end - at) < length)
		return 0;
	value &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (at[i] & 0x3f);
	}
	if (value < smallest_of_length[length] || value > CHARACTER_MAX || is_surrogate(value))
		return 0;
	*character = value;
	return length;
}

void kshape_utf8_put(struct kshape_buffer *text, uint32_t character)
{
	static const uint8_t lead_of_length[] = { 0, 0, 0xc0, 0xe0, 0xf0 };
	size_t length = 4;
	uint8_t bytes[4];

	while (character < smallest_of_length[length])
		length--;
	for (size_t i = length - 1; i; i--, character >>= 6)
		bytes[i] = 0x80 | (character & 0x3f);
	bytes[0] = lead_of_length[length] | character;
	buffer_put(text, bytes, length);
}

/* Return: The value of @digits hexadecimal digits, or -1. */
int kshape_hex_decode(const char *at, const char *end, int digits)
{
	int value = 0;

	for (; digits; digits--, at++) {
		if (at >= end || !isxdigit((unsigned char)*at))
			return -1;
		value = value * 16 + (*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
	}
	return value;
}

/* Return: The UTF-16 unit of the \uXXXX at @at, or -1. */
static int decode_unit(const char *at, const char *end)
{
	return end - at >= 2 && !memcmp(at, "\\u", 2) ? kshape_hex_decode(at + 2, end, 4) : -1;
}

/* Move *@at past the escape that starts there.  Return: NULL, or what is wrong with it. */
const char *kshape_escape_decode(const char **at, const char *end, uint32_t *character)
{
	static const char letters[sizeof(ESCAPE_LETTERS)] = ESCAPE_LETTERS;
	const char *letter = end - *at >= 2 ? memchr(letters, (*at)[1], strlen(letters)) : NULL;
	int high, low;

	if (letter) {
		*character = (unsigned char)ESCAPE_MEANINGS[letter - letters];
		*at += 2;
		return NULL;
	}
	high = decode_unit(*at, end);
	if (high < 0)
		return "invalid escape; a backslash itself is written \\\\";
	*character = high;
	if (is_surrogate(high)) {
		low = decode_unit(*at + 6, end);
		if (high >= LOW_SURROGATE || low < LOW_SURROGATE || !is_surrogate(low))
			return "unpaired surrogate: half of a character";
		*character = 0x10000 + (high - HIGH_SURROGATE) * SURROGATE_SPAN +
			     low - LOW_SURROGATE;
		*at += 6;
	}
	*at += 6;
	return NULL;
}
