// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JSON's tokens to wire items.  This is the only file that uses yajl. */
#include <yajl/yajl_parse.h>

#include "json-parse.h"
#include "number.h"

const char *kshape_json_position(const struct json_parser *parser)
{
	return parser->piece ? parser->piece + yajl_get_bytes_consumed(parser->yajl) :
			       parser->piece_end;
}

static int note(struct json_parser *parser)
{
	parser->noted = kshape_json_position(parser);
	parser->noted_size = parser->wire->size;
	return true;
}

/* Accept a token that ends no value. */
static inline int accept_part(struct json_parser *parser)
{
	return parser->watch != WATCH_TOKENS || note(parser);
}

/* Accept a token that ends a value. */
static inline int accept(struct json_parser *parser)
{
	if (parser->depth > 1)
		return accept_part(parser);
	if (parser->watch == WATCH_ITEMS)
		return parser->depth && note(parser);
	return parser->depth || parser->noted ? accept_part(parser) : note(parser);
}

static int stop(struct json_parser *parser, const char *flaw)
{
	parser->flaw = flaw;
	return false;
}

static inline int accept_tag(struct json_parser *parser, char tag)
{
	buffer_put_byte(parser->wire, tag);
	return accept(parser);
}

static int on_null(void *parser)
{
	return accept_tag(parser, KSHAPE_WIRE_NULL);
}

static int on_boolean(void *parser, int value)
{
	return accept_tag(parser, value ? KSHAPE_WIRE_TRUE : KSHAPE_WIRE_FALSE);
}

static int on_number(void *context, const char *text, size_t size)
{
	struct json_parser *parser = context;
	struct kshape_datum number;
	const char *flaw = kshape_number_parse(&text, text + size, &number);

	if (flaw)
		return stop(parser, flaw);
	wire_put_number(parser->wire, number);
	return accept(parser);
}

static int on_string(void *context, const unsigned char *bytes, size_t size)
{
	struct json_parser *parser = context;

	if (size > KSHAPE_STRING_MAX)
		return stop(parser, kshape_strerror(EMSGSIZE));
	wire_put_string(parser->wire, bytes, size);
	return accept(parser);
}

static int on_key(void *context, const unsigned char *bytes, size_t size)
{
	struct json_parser *parser = context;

	if (size > KSHAPE_KEY_MAX)
		return stop(parser, kshape_strerror(ENAMETOOLONG));
	wire_put_string(parser->wire, bytes, size);
	return accept_part(parser);
}

static int begin(struct json_parser *parser, char tag)
{
	if (++parser->depth > parser->deepest) {
		parser->deepest = parser->depth;
		/* The array that holds the lines is a level too. */
		if (parser->depth + !!(parser->flags & KSHAPE_JSON_LINES) > KSHAPE_DEPTH_MAX)
			return stop(parser, kshape_strerror(ELOOP));
	}
	buffer_put_byte(parser->wire, tag);
	return accept_part(parser);
}

static int on_object(void *context)
{
	struct json_parser *parser = context;
	bool as_map = !parser->depth && (parser->flags & KSHAPE_JSON_MAP);

	return begin(parser, as_map ? KSHAPE_WIRE_MAP : KSHAPE_WIRE_OBJECT);
}

static int on_array(void *parser)
{
	return begin(parser, KSHAPE_WIRE_ARRAY);
}

static int on_end(void *context)
{
	struct json_parser *parser = context;

	parser->depth--;
	return accept_tag(parser, KSHAPE_WIRE_END);
}

void kshape_json_release(struct json_parser *parser)
{
	if (parser->yajl)
		yajl_free(parser->yajl);
}

/* Make a parser that is at the start of a value. */
int kshape_json_restart(struct json_parser *parser, enum watch watch)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_end,
	};

	kshape_json_release(parser);
	*parser = (struct json_parser){ .wire = parser->wire, .flags = parser->flags };
	parser->watch = watch;
	parser->yajl = yajl_alloc(&callbacks, NULL, parser);
	if (!parser->yajl)
		return -ENOMEM;
	yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
	yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
	return 0;
}

/*
 * Give long pieces: yajl lexes a token again from its start for every piece that it spans.
 * Return: false if something was refused.
 */
bool kshape_json_feed(struct json_parser *parser, const char *start, const char *end)
{
	parser->piece = start;
	parser->piece_end = end;
	return yajl_parse(parser->yajl, (const uint8_t *)start, end - start) == yajl_status_ok;
}

/* The same, for a piece that no other will continue. */
bool kshape_json_feed_last(struct json_parser *parser, const char *start, const char *end)
{
	if (!kshape_json_feed(parser, start, end))
		return false;
	if (parser->watch == WATCH_VALUE && parser->noted)
		return true;
	/* Only what follows a number shows that it has ended. */
	parser->piece = NULL;
	return yajl_parse(parser->yajl, (const uint8_t *)" ", 1) == yajl_status_ok;
}

const char kshape_control_in_string[] =
	"a string holds a line break or another control character; close it, or use an escape";

/* Put yajl's complaint in terms of what to write instead. */
const char *kshape_json_explain(const struct json_parser *parser)
{
	static const struct {
		const char *clue, *reason;
	} complaints[] = {
		{ "inside string",	kshape_control_in_string },
		{ "malformed number",	"malformed number" },
		{ "lexical",		"unexpected text; strings and keys go in double quotes" },
		{ "array element",	"expected ',' or ']'" },
		{ "inside map",		"expected ',' or '}'" },
		{ "colon",		"expected ':'" },
		{ "object key",		"expected a key in double quotes" },
	};
	unsigned char *message = yajl_get_error(parser->yajl, 0, NULL, 0);
	const char *reason = NULL;

	for (size_t i = 0; message && !reason && i < COUNT(complaints); i++)
		if (strstr((char *)message, complaints[i].clue))
			reason = complaints[i].reason;
	yajl_free_error(parser->yajl, message);
	return reason ?: "expected a value";
}
