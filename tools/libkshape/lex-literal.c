// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Numbers and strings as JavaScript writes them, brought down to what JSON's readers take. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "number.h"
#include "parser.h"
#include "unicode.h"

static bool is_digit(const char *next, int base)
{
	int digit = kshape_hex_decode(next, next + 1, 1);

	return digit >= 0 && digit < base;
}

/* Append digits without the underscores between them.  Return: Their end. */
static const char *copy_digits(const char *next, int base, struct kshape_buffer *text)
{
	while (is_digit(next, base)) {
		buffer_put_byte(text, *next++);
		next += *next == '_' && is_digit(next + 1, base);
	}
	return next;
}

static const char *lex_whole(struct parser *parser, int base, struct kshape_buffer *text)
{
	const char *end = copy_digits(parser->token.start + 2, base, text);

	if (kshape_buffer_append(text, "", 1))
		return end;
	errno = 0;
	parser->token.value = kshape_uint(strtoull(text->data, NULL, base));
	if (errno || !*text->data)
		kshape_refuse_token(parser, errno ? "the number does not fit in 64 bits" :
						    "malformed number");
	return end;
}

static const char *lex_decimal(struct parser *parser, struct kshape_buffer *text)
{
	const char *next = parser->token.start, *digits, *flaw;
	struct kshape_datum *number = &parser->token.value;

	if (*next == '0' && (is_digit(next + 1, 10) || next[1] == '_'))
		kshape_refuse_token(parser, "a number cannot start with 0; octal is written 0o17");
	if (*next == '.')
		buffer_put_byte(text, '0');
	next = copy_digits(next, 10, text);
	if (*next == '.') {
		buffer_put_byte(text, '.');
		next = copy_digits(next + 1, 10, text);
		buffer_put_byte(text, '0');
	}
	if (*next == 'e' || *next == 'E') {
		buffer_put_byte(text, *next++);
		if (*next == '+' || *next == '-')
			buffer_put_byte(text, *next++);
		next = copy_digits(next, 10, text);
	}
	if (text->error)
		return next;

	*number = kshape_int(0);
	digits = text->data;
	flaw = kshape_number_parse(&digits, buffer_tail(text), number);
	/* Unlike JSON, JavaScript has a value for a number that is too large. */
	if (flaw && !isinf(kshape_as_double(number)))
		kshape_refuse_token(parser, "%s", flaw);
	*number = kshape_number(kshape_as_number(number));
	return next;
}

static void finish(struct parser *parser, struct kshape_buffer *text)
{
	if (text->error)
		parser_fail(parser, text->error);
	kshape_buffer_free(text);
}

const char *kshape_lex_number(struct parser *parser)
{
	const char *start = parser->token.start, *end;
	int letter = *start == '0' ? tolower((unsigned char)start[1]) : 0;
	int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
	struct kshape_buffer text = {};

	end = base == 10 ? lex_decimal(parser, &text) : lex_whole(parser, base, &text);
	finish(parser, &text);
	if (*end == 'n')
		kshape_refuse_token(parser,
				    "BigInt is not supported; without the n, 64 bits are exact");
	else if (isalnum((unsigned char)*end) || *end == '_' || *end == '$')
		kshape_refuse_token(parser, "malformed number");
	return end;
}

/* Move *@next past a \u{...}.  Return: NULL, or what is wrong with it. */
static const char *decode_braced(const char **next, uint32_t *character)
{
	const char *digit = *next + strlen("\\u{");

	for (*character = 0; is_digit(digit, 16) && *character <= CHARACTER_MAX; digit++)
		*character = *character * 16 + kshape_hex_decode(digit, digit + 1, 1);
	if (*digit != '}' || digit[-1] == '{' || *character > CHARACTER_MAX ||
	    is_surrogate(*character))
		return "invalid escape; \\u{...} takes the number of a whole character";
	*next = digit + 1;
	return NULL;
}

/* Move *@next past one character or escape.  Return: NULL, or what is wrong with it. */
static const char *decode(const char **next, const char *end, uint32_t *character)
{
	const char *start = *next;
	char letter = *start ? start[1] : 0;
	size_t length;

	if (*start == '\\') {
		if (letter == 'u' && start[2] == '{')
			return decode_braced(next, character);
		if (letter == 'u' || (letter && strchr(ESCAPE_LETTERS, letter)))
			return kshape_escape_decode(next, end, character);
		if (letter == 'x') {
			*character = kshape_hex_decode(start + 2, end, 2);
			*next += 4;
			return *character > 0xff ? "invalid escape; \\x takes two digits" : NULL;
		}
		if (letter == 'v' || (letter == '0' && !is_digit(start + 2, 10))) {
			*character = letter == 'v' ? '\v' : 0;
			*next += 2;
			return NULL;
		}
		if (is_digit(start + 1, 10))
			return "strict mode has no octal escapes; write \\x or \\u";
		start++;
	}
	if (start == end || *start == '\n' || *start == '\r')
		return "this string has no end on its line";
	length = kshape_utf8_decode(start, end, character);
	*next = start + length;
	return length ? NULL : INVALID_UTF8;
}

const char *kshape_lex_string(struct parser *parser)
{
	const char *next = parser->token.start + 1, *flaw = NULL;
	struct kshape_buffer text = {};
	char *bytes;

	while (!flaw && *next != *parser->token.start) {
		uint32_t character;

		/* A backslash at the end of a line joins it to the next. */
		if (*next == '\\' && (next[1] == '\n' || next[1] == '\r')) {
			next += strncmp(next + 1, "\r\n", 2) ? 2 : 3;
			continue;
		}
		flaw = decode(&next, parser->end, &character);
		if (!flaw)
			kshape_utf8_put(&text, character);
	}
	if (flaw)
		kshape_refuse_token(parser, "%s", flaw);

	bytes = text.size > KSHAPE_INLINE_MAX ? kshape_tree_alloc(parser, text.size) : NULL;
	parser->token.value = kshape_bytes(bytes ? memcpy(bytes, text.data, text.size) : text.data,
					   text.size);
	finish(parser, &text);
	return flaw ? next : next + 1;
}
