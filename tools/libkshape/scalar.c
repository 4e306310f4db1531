// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scalars as text: for JSON, for paths and for messages. */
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

/* Copy what needs no escape.  Return: Its end. */
static inline const char *copy_unescaped(char *out, const char *at, const char *end,
					 unsigned int flags)
{
	while (at < end) {
		uint32_t character;
		size_t length;

		if ((unsigned char)*at <= '~') {
			length = copy_plain(out, at, end - at, end);
		} else {
			length = kshape_utf8_decode(at, end, &character);
			if ((flags & KSHAPE_JSON_TERMINAL) && is_control(character))
				break;
			block_store(out, block_load(at, end));
		}
		if (!length)
			break;
		out += length;
		at += length;
	}
	return at;
}

/* Return: false if the bytes are not UTF-8. */
static bool put_quoted(struct kshape_buffer *text, const char *at, const char *end,
		       unsigned int flags)
{
	buffer_put_byte(text, '"');
	while (buffer_reserve(text, end - at + BLOCK_SIZE)) {
		const char *stop = copy_unescaped(buffer_tail(text), at, end, flags);
		uint32_t character;
		size_t length;

		text->size += stop - at;
		if (stop == end)
			break;
		length = kshape_utf8_decode(stop, end, &character);
		if (!length)
			return false;
		put_escape(text, character);
		at = stop + length;
	}
	buffer_put_byte(text, '"');
	return true;
}

void kshape_string_put(struct kshape_buffer *text, const char *bytes, size_t size,
		       unsigned int flags)
{
	size_t start = text->size;

	if (!put_quoted(text, bytes, bytes + size, flags)) {
		text->size = start;
		put_hex_object(text, bytes, size);
	}
}

/* Append a scalar as JSON, or by its name in JavaScript if JSON has none for it. */
void kshape_scalar_put(struct kshape_buffer *text, const struct wire_item *item,
		       unsigned int flags)
{
	if (item->type == KSHAPE_STRING)
		kshape_string_put(text, item->bytes, item->len, flags);
	else if (buffer_reserve(text, NUMBER_TEXT_MAX))
		text->size = format_word(buffer_tail(text), item) - text->data;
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
