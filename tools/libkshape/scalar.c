// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scalars as text: for JSON, for paths and for messages. */
#include "number.h"
#include "scalar.h"
#include "unicode.h"

static void put_hex_byte(struct kshape_buffer *text, unsigned char byte)
{
	static const char digits[] = "0123456789abcdef";

	buffer_put_byte(text, digits[byte >> 4]);
	buffer_put_byte(text, digits[byte & 0xf]);
}

static void put_hex_object(struct kshape_buffer *text, const char *bytes, size_t size)
{
	buffer_put_text(text, "{\"$hex\":\"");
	for (size_t i = 0; i < size; i++)
		put_hex_byte(text, bytes[i]);
	buffer_put_text(text, "\"}");
}

static void put_escape(struct kshape_buffer *text, uint16_t character)
{
	static const char meanings[] = ESCAPE_MEANINGS;
	const char *meaning = character < 0x80 ? memchr(meanings, character, strlen(meanings)) :
						 NULL;

	buffer_put_byte(text, '\\');
	if (meaning) {
		buffer_put_byte(text, ESCAPE_LETTERS[meaning - meanings]);
	} else {
		buffer_put_byte(text, 'u');
		put_hex_byte(text, character >> 8);
		put_hex_byte(text, character);
	}
}

static inline bool is_plain(char byte)
{
	return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* Return: false if the bytes are not UTF-8. */
static bool put_quoted(struct kshape_buffer *text, const char *at, const char *end,
		       unsigned int flags)
{
	buffer_put_byte(text, '"');
	while (buffer_reserve(text, end - at)) {
		char *tail = buffer_tail(text);
		uint32_t character;
		size_t length;

		while (at < end && is_plain(*at))
			*tail++ = *at++;
		text->size = tail - text->data;
		if (at == end)
			break;

		length = kshape_utf8_decode(at, end, &character);
		if (!length)
			return false;
		if (character <= '~' || (is_control(character) && (flags & KSHAPE_JSON_TERMINAL)))
			put_escape(text, character);
		else
			buffer_put(text, at, length);
		at += length;
	}
	buffer_put_byte(text, '"');
	return true;
}

static char *format_word(char *out, const struct wire_item *item)
{
	switch (item->type) {
	case KSHAPE_INT:
		return kshape_int_format(out, (int64_t)item->bits);
	case KSHAPE_UINT:
		return kshape_uint_format(out, item->bits);
	case KSHAPE_DOUBLE:
		return kshape_double_format(out, item->real);
	case KSHAPE_BOOLEAN:
		return item->bits ? stpcpy(out, "true") : stpcpy(out, "false");
	default:
		return stpcpy(out, kshape_type_name(item->type));
	}
}

/* Append a scalar as JSON, or by its name in JavaScript if JSON has none for it. */
void kshape_scalar_put(struct kshape_buffer *text, const struct wire_item *item,
		       unsigned int flags)
{
	size_t start = text->size;

	if (item->type != KSHAPE_STRING) {
		if (buffer_reserve(text, NUMBER_TEXT_MAX))
			text->size = format_word(buffer_tail(text), item) - text->data;
	} else if (!put_quoted(text, item->bytes, item->bytes + item->len, flags)) {
		text->size = start;
		put_hex_object(text, item->bytes, item->len);
	}
}

/* Write @text to @out, and empty it. */
int kshape_text_flush(struct kshape_buffer *text, FILE *out)
{
	if (!text->error && text->size && !fwrite(text->data, text->size, 1, out))
		text->error = -errno ?: -EIO;
	text->size = 0;
	return text->error;
}

static int print_and_free(struct kshape_buffer *text, FILE *out)
{
	int error = kshape_text_flush(text, out);

	kshape_buffer_free(text);
	return error;
}

int kshape_scalar_print(struct kshape_datum value, FILE *out)
{
	struct wire_item item = { .type = value.type, .len = value.len, .bits = value.bits };
	struct kshape_buffer text = {};

	if (value.type == KSHAPE_STRING)
		item.bytes = kshape_as_bytes(&value);
	kshape_scalar_put(&text, &item, KSHAPE_JSON_TERMINAL);
	return print_and_free(&text, out);
}

int kshape_text_print(const char *text, size_t size, FILE *out)
{
	struct kshape_buffer safe = {};

	for (const char *end = text + size; text < end;) {
		uint32_t character;
		size_t length = kshape_utf8_decode(text, end, &character);

		if (length && !is_control(character)) {
			buffer_put(&safe, text, length);
			text += length;
		} else {
			buffer_put_text(&safe, "\\x");
			put_hex_byte(&safe, *text++);
		}
	}
	return print_and_free(&safe, out);
}
