// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * JSON to wire format.  This is the only file that uses yajl.
 *
 * yajl gets each value in one piece, because it lexes a token again from its
 * start for every piece that the token spans.
 */
#include <yajl/yajl_parse.h>

#include "number.h"
#include "source.h"
#include "wire.h"

/**
 * struct parser - the state of one conversion
 * @source: the whole text
 * @yajl: the parser, which takes one value after another
 * @wire: the document
 * @flags: KSHAPE_JSON_ flags
 * @depth: containers of the current value that are open
 * @piece: the text that yajl is reading, or NULL for the blank that follows it
 * @piece_end: the end of that text
 * @value_end: the end of the current value, once it is complete
 * @tracking: whether to note the end of every token, which costs a call each
 * @token_end: the end of the last token that was accepted, if @tracking
 * @flaw: why a callback stopped yajl
 */
struct parser {
	struct source source;
	yajl_handle yajl;
	struct kshape_buffer *wire;
	unsigned int flags;
	unsigned int depth;
	const char *piece;
	const char *piece_end;
	const char *value_end;
	bool tracking;
	const char *token_end;
	const char *flaw;
};

static const char *position(const struct parser *parser)
{
	return parser->piece ? parser->piece + yajl_get_bytes_consumed(parser->yajl) :
			       parser->piece_end;
}

static inline int accept(struct parser *parser)
{
	if (parser->tracking)
		parser->token_end = position(parser);
	if (!parser->depth && !parser->value_end)
		parser->value_end = position(parser);
	return true;
}

static int stop(struct parser *parser, const char *flaw)
{
	parser->flaw = flaw;
	return false;
}

static inline int accept_tag(struct parser *parser, char tag)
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
	struct parser *parser = context;
	struct kshape_datum number;
	const char *flaw = kshape_number_parse(&text, text + size, &number);

	if (flaw)
		return stop(parser, flaw);
	wire_put_number(parser->wire, number);
	return accept(parser);
}

static int on_string(void *context, const unsigned char *bytes, size_t size)
{
	struct parser *parser = context;

	if (size > KSHAPE_STRING_MAX)
		return stop(parser, kshape_strerror(EMSGSIZE));
	wire_put_string(parser->wire, bytes, size);
	return accept(parser);
}

static int on_key(void *parser, const unsigned char *bytes, size_t size)
{
	if (size > KSHAPE_KEY_MAX)
		return stop(parser, kshape_strerror(ENAMETOOLONG));
	return on_string(parser, bytes, size);
}

static int begin(struct parser *parser, char tag)
{
	/* The array that holds the lines is a level too. */
	if (++parser->depth + !!(parser->flags & KSHAPE_JSON_LINES) > KSHAPE_DEPTH_MAX)
		return stop(parser, kshape_strerror(ELOOP));
	return accept_tag(parser, tag);
}

static int on_object(void *context)
{
	struct parser *parser = context;
	bool as_map = !parser->depth && (parser->flags & KSHAPE_JSON_MAP);

	return begin(parser, as_map ? KSHAPE_WIRE_MAP : KSHAPE_WIRE_OBJECT);
}

static int on_array(void *parser)
{
	return begin(parser, KSHAPE_WIRE_ARRAY);
}

static int on_end(void *context)
{
	struct parser *parser = context;

	parser->depth--;
	return accept_tag(parser, KSHAPE_WIRE_END);
}

/* Make a parser that is at the start of a value. */
static int restart(struct parser *parser)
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

	if (parser->yajl)
		yajl_free(parser->yajl);
	parser->depth = 0;
	parser->yajl = yajl_alloc(&callbacks, NULL, parser);
	if (!parser->yajl)
		return -ENOMEM;
	yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
	yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
	return 0;
}

static yajl_status feed(struct parser *parser, const char *start, const char *end)
{
	yajl_status status;

	parser->piece = start;
	parser->piece_end = end;
	parser->token_end = start;
	parser->value_end = NULL;
	status = yajl_parse(parser->yajl, (const unsigned char *)start, end - start);
	if (status != yajl_status_ok || parser->value_end)
		return status;
	/* Only what follows a number shows that it has ended. */
	parser->piece = NULL;
	return yajl_parse(parser->yajl, (const unsigned char *)" ", 1);
}

static int refuse(const struct parser *parser, const char *at, const char *reason)
{
	return kshape_source_refuse(&parser->source, at, reason);
}

static const char control_in_string[] =
	"a string holds a line break or another control character; close it, or use an escape";

/* Put yajl's complaint in terms of what to write instead. */
static const char *explain(const struct parser *parser)
{
	static const struct {
		const char *clue, *reason;
	} complaints[] = {
		{ "inside string",	control_in_string },
		{ "malformed number",	"malformed number" },
		{ "lexical",		"unexpected text; strings and keys go in double quotes" },
		{ "array element",	"expected ',' or ']'" },
		{ "inside map",		"expected ',' or '}'" },
		{ "colon",		"expected ':'" },
		{ "object key",		"expected a key in double quotes" },
	};
	unsigned char *message = yajl_get_error(parser->yajl, 0, NULL, 0);
	const char *reason = NULL;

	for (size_t i = 0; message && !reason && i < sizeof(complaints) / sizeof(*complaints); i++)
		if (strstr((char *)message, complaints[i].clue))
			reason = complaints[i].reason;
	yajl_free_error(parser->yajl, message);
	return reason ?: "expected a value";
}

/* yajl stops somewhere past a bad token, so parse again and see where the good ones end. */
static int refuse_token(struct parser *parser, const char *start, const char *end)
{
	const char *reason = parser->flaw ?: explain(parser);
	const char *stopped = position(parser), *token;
	int error = restart(parser);

	if (error)
		return error;
	parser->tracking = true;
	feed(parser, start, end);
	token = skip_blanks(parser->token_end, end);
	if (stopped - token > 1 && (*token == ',' || *token == ':')) {
		bool comma = *token == ',';

		token = skip_blanks(token + 1, end);
		if (comma && token < end && (*token == ']' || *token == '}'))
			reason = "JSON allows no comma before a closing bracket";
	}
	if (reason == control_in_string)
		return refuse(parser, stopped, reason);
	return refuse(parser, token, kshape_name_lookalike(token, end) ?: reason);
}

static int refuse_rest(struct parser *parser, const char *rest, const char *end)
{
	size_t gap = rest - parser->value_end;
	const char *reason = "more text after the value";

	if (memchr(parser->value_end, '\n', gap))
		reason = "more text after the value; a value a line is JSON Lines (--lines)";
	else if (memchr(parser->value_end, '\r', gap))
		reason = "a line ends in a lone CR; JSON Lines end in LF or CRLF";
	return refuse(parser, rest, kshape_name_lookalike(rest, end) ?: reason);
}

/* Convert text that must be exactly one value. */
static int parse_value(struct parser *parser, const char *start, const char *end)
{
	bool lines = parser->flags & KSHAPE_JSON_LINES;
	const char *rest;
	yajl_status status;

	start = skip_blanks(start, end);
	if (start == end)
		return lines ? 0 : refuse(parser, end, "there is no JSON value");
	status = feed(parser, start, end);
	if (!parser->value_end && status != yajl_status_ok)
		return refuse_token(parser, start, end);
	if (!parser->value_end && lines)
		return refuse(parser, end,
			      "the line ends in the middle of a value; JSON Lines (--lines) is a whole value a line");
	if (!parser->value_end)
		return refuse(parser, end, "the text ends in the middle of a value");

	rest = skip_blanks(parser->value_end, end);
	if (rest < end)
		return refuse_rest(parser, rest, end);
	if ((parser->flags & KSHAPE_JSON_MAP) && *start != '{')
		return refuse(parser, start, "only an object can become a Map");
	return 0;
}

static int parse_lines(struct parser *parser)
{
	const char *line = parser->source.start, *end = parser->source.end;
	int error = kshape_wire_begin(parser->wire, KSHAPE_ARRAY);

	while (!error && line < end) {
		const char *newline = memchr(line, '\n', end - line);

		error = parse_value(parser, line, newline ?: end);
		line = newline ? newline + 1 : end;
	}
	return error ?: kshape_wire_end(parser->wire);
}

int kshape_json_parse(const char *text, size_t size, unsigned int flags,
		      struct kshape_buffer *document, struct kshape_text_error *error)
{
	struct parser parser = {
		.source = { text, size ? text + size : text, error },
		.wire = document,
		.flags = flags,
	};
	size_t old_size = document->size;
	int result = kshape_source_check_json(&parser.source) ?: restart(&parser);

	if (result)
		return result;
	if (flags & KSHAPE_JSON_LINES)
		result = parse_lines(&parser);
	else
		result = parse_value(&parser, parser.source.start, parser.source.end);
	if (parser.yajl)
		yajl_free(parser.yajl);

	result = result ?: document->error;
	if (!result && document->size >= UINT32_MAX)
		result = -EFBIG;
	if (result)
		document->size = old_size;
	return result;
}
