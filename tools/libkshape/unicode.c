// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Characters, as UTF-8 and as JSON escapes.  The C library's depend on the locale. */
#include "buffer.h"
#include "unicode.h"

/* The smallest character that needs 1, 2, 3 and 4 bytes. */
static const uint32_t smallest_of_length[] = { 0, 0, 0x80, 0x800, 0x10000 };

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

static inline int decode_hex(const char *at, const char *end, int digits)
{
	/* One more than the value.  A branch between digits and letters would be a toss-up. */
	static const uint8_t ranks[UINT8_MAX + 1] = {
		['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
		['A'] = 11, 12, 13, 14, 15, 16,
		['a'] = 11, 12, 13, 14, 15, 16,
	};
	int value = 0;

	if (end - at < digits)
		return -1;
	for (int i = 0; i < digits; i++) {
		int rank = ranks[(uint8_t)at[i]];

		if (!rank)
			return -1;
		value = value * 16 + rank - 1;
	}
	return value;
}

/* Return: The value of @digits hexadecimal digits, or -1. */
int kshape_hex_decode(const char *at, const char *end, int digits)
{
	return decode_hex(at, end, digits);
}

/* Return: The UTF-16 unit of the \uXXXX at @at, or -1. */
static inline int decode_unit(const char *at, const char *end)
{
	return end - at >= 2 && !memcmp(at, "\\u", 2) ? decode_hex(at + 2, end, 4) : -1;
}

/* Move *@at past the escape that starts there.  Return: NULL, or what is wrong with it. */
const char *kshape_escape_decode(const char **at, const char *end, uint32_t *character)
{
	int high = decode_unit(*at, end), low;

	if (high < 0) {
		static const char letters[sizeof(ESCAPE_LETTERS)] = ESCAPE_LETTERS;
		const char *letter = end - *at >= 2 ? memchr(letters, (*at)[1], strlen(letters)) :
						      NULL;

		if (!letter)
			return "invalid escape; a backslash itself is written \\\\";
		*character = (unsigned char)ESCAPE_MEANINGS[letter - letters];
		*at += 2;
		return NULL;
	}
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
