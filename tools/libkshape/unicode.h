/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Strict UTF-8, and JSON's escapes in both directions. */
#ifndef LIBKSHAPE_UNICODE_H
#define LIBKSHAPE_UNICODE_H

#include "libkshape-data.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define INVALID_UTF8	"invalid UTF-8; convert text in another encoding with iconv"

#define HIGH_SURROGATE	0xd800
#define LOW_SURROGATE	0xdc00
#define SURROGATE_SPAN	0x400
#define CHARACTER_MAX	0x10ffff

/* The letters of JSON's short escapes, and the characters they stand for. */
#define ESCAPE_LETTERS	"\"\\bfnrt/"
#define ESCAPE_MEANINGS	"\"\\\b\f\n\r\t/"

void kshape_utf8_put(struct kshape_buffer *text, uint32_t character);
const char *kshape_escape_decode(const char **at, const char *end, uint32_t *character);
int kshape_hex_decode(const char *at, const char *end, int digits);

static inline bool is_ascii(char byte)
{
	return !(byte & 0x80);
}

static inline bool is_surrogate(uint32_t unit)
{
	return unit >= HIGH_SURROGATE && unit < LOW_SURROGATE + SURROGATE_SPAN;
}

/* Add the six bits of @at[@index] to @value, if that byte continues a character. */
static inline bool utf8_continue(const char *at, const char *end, int index, uint32_t *value)
{
	if (end - at <= index || (at[index] & 0xc0) != 0x80)
		return false;
	*value = *value << 6 | (at[index] & 0x3f);
	return true;
}

/* Return: The length of the character at @at, or 0 if it is not well formed. */
static inline size_t kshape_utf8_decode(const char *at, const char *end, uint32_t *character)
{
	uint32_t lead = (unsigned char)*at, value = lead;

	*character = lead;
	if (is_ascii(*at))
		return 1;
	if (lead < 0xc2 || !utf8_continue(at, end, 1, &value))
		return 0;
	if (lead < 0xe0) {
		*character = value & 0x7ff;
		return 2;
	}
	if (!utf8_continue(at, end, 2, &value))
		return 0;
	if (lead < 0xf0) {
		*character = value & 0xffff;
		return *character >= 0x800 && !is_surrogate(*character) ? 3 : 0;
	}
	if (lead >= 0xf8 || !utf8_continue(at, end, 3, &value))
		return 0;
	*character = value & 0x1fffff;
	return *character >= 0x10000 && *character <= CHARACTER_MAX ? 4 : 0;
}

static inline bool is_utf8(const char *at, size_t size)
{
	const char *end = at + size;

	while (at < end) {
		uint32_t character;
		size_t length = is_ascii(*at) ? 1 : kshape_utf8_decode(at, end, &character);

		if (!length)
			return false;
		at += length;
	}
	return true;
}

/*
 * What a terminal may obey rather than show: C0, DEL, C1, the controls of direction, and
 * the separators of lines and paragraphs.
 */
static inline bool is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
	       character == 0x61c || character == 0x200e || character == 0x200f ||
	       (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

#endif /* LIBKSHAPE_UNICODE_H */
