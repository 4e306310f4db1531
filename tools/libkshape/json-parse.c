// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JSON to wire format: a value, or a value a line, and where the text is wrong. */
#include "json-parse.h"

/* A parser, the whole text, and how far its lines have been converted. */
struct reading {
	struct json_parser parser;
	struct source source;
	const char *next_line;
};

static int refuse(const struct reading *reading, const char *at, const char *reason)
{
	return kshape_source_refuse(&reading->source, at, reason);
}

/* A parser stops somewhere past a bad token, so parse again and see where the good ones end. */
static int refuse_token(struct reading *reading, const char *start, const char *end)
{
	struct json_parser *parser = &reading->parser;
	const char *reason = parser->flaw ?: kshape_json_explain(parser);
	const char *stopped = kshape_json_position(parser), *token;
	int error = kshape_json_restart(parser, WATCH_TOKENS);

	if (error)
		return error;
	kshape_json_feed_last(parser, start, end);
	token = skip_blanks(parser->noted ?: start, end);
	if (stopped - token > 1 && (*token == ',' || *token == ':')) {
		bool comma = *token == ',';

		token = skip_blanks(token + 1, end);
		if (comma && token < end && (*token == ']' || *token == '}'))
			reason = "JSON allows no comma before a closing bracket";
	}
	if (reason == kshape_control_in_string)
		return refuse(reading, stopped, reason);
	return refuse(reading, token, kshape_name_lookalike(token, end) ?: reason);
}

static int refuse_rest(struct reading *reading, const char *rest, const char *end)
{
	const char *value_end = reading->parser.noted;
	const char *reason = "more text after the value";

	if (memchr(value_end, '\n', rest - value_end))
		reason = "more text after the value; a value a line is JSON Lines (--lines)";
	else if (memchr(value_end, '\r', rest - value_end))
		reason = "a line ends in a lone CR; JSON Lines end in LF or CRLF";
	return refuse(reading, rest, kshape_name_lookalike(rest, end) ?: reason);
}

/* Convert text that must be exactly one value. */
static int parse_value(struct reading *reading, const char *start, const char *end)
{
	struct json_parser *parser = &reading->parser;
	bool lines = parser->flags & KSHAPE_JSON_LINES;
	const char *rest;
	bool accepted;

	start = skip_blanks(start, end);
	if (start == end)
		return lines ? 0 : refuse(reading, end, "there is no JSON value");
	parser->noted = NULL;
	rest = start;
	if (!lines && kshape_json_feed_shared(parser, &rest, end))
		return -ENOMEM;
	accepted = kshape_json_feed_last(parser, rest, end);
	if (!parser->noted && !accepted)
		return refuse_token(reading, start, end);
	if (!parser->noted && lines)
		return refuse(reading, end,
			      "the line ends in the middle of a value; JSON Lines (--lines) is a whole value a line");
	if (!parser->noted)
		return refuse(reading, end, "the text ends in the middle of a value");

	rest = skip_blanks(parser->noted, end);
	if (rest < end)
		return refuse_rest(reading, rest, end);
	if ((parser->flags & KSHAPE_JSON_MAP) && *start != '{')
		return refuse(reading, start, "only an object can become a Map");
	return 0;
}

/* Convert the lines that are left before @end. */
static int parse_lines(struct reading *reading, const char *end)
{
	int error = 0;

	while (!error && reading->next_line < end) {
		const char *line = reading->next_line, *newline = memchr(line, '\n', end - line);

		error = parse_value(reading, line, newline ?: end);
		reading->next_line = newline ? newline + 1 : end;
	}
	return error;
}

/* A slice with a flaw has no run, so that the reading with the whole text comes to it. */
static void find_lines(struct json_run *run, const char *start, const char *end, unsigned int flags)
{
	const char *first = memchr(start, '\n', end - start);
	struct reading reading = { .parser = { .wire = &run->wire, .flags = flags } };

	if (!first || kshape_json_restart(&reading.parser, WATCH_VALUE))
		return;
	reading.next_line = first + 1;
	run->end = (const char *)memrchr(first, '\n', end - first) + 1;
	if (!parse_lines(&reading, run->end))
		run->start = first + 1;
	kshape_json_release(&reading.parser);
}

static int take_lines(void *context, const struct json_run *run)
{
	struct reading *reading = context;
	int error = parse_lines(reading, run->start);

	reading->next_line = run->end;
	return error ?: kshape_buffer_append(reading->parser.wire, run->wire.data, run->wire.size);
}

static int parse_all_lines(struct reading *reading)
{
	const struct source *source = &reading->source;

	reading->next_line = source->start;
	return kshape_wire_begin(reading->parser.wire, KSHAPE_ARRAY) ?:
	       kshape_json_share(source->start, source->end, reading->parser.flags, find_lines,
				 take_lines, reading) ?:
	       parse_lines(reading, source->end) ?: kshape_wire_end(reading->parser.wire);
}

int kshape_json_parse(const char *text, size_t size, unsigned int flags,
		      struct kshape_buffer *document, struct kshape_text_error *error)
{
	struct reading reading = {
		.parser = { .wire = document, .flags = flags },
		.source = { text, size ? text + size : text, error },
	};
	size_t old_size = document->size;
	int result = kshape_source_check_json(&reading.source) ?:
		     kshape_json_restart(&reading.parser, WATCH_VALUE);

	if (result)
		return result;
	if (flags & KSHAPE_JSON_LINES)
		result = parse_all_lines(&reading);
	else
		result = parse_value(&reading, reading.source.start, reading.source.end);
	kshape_json_release(&reading.parser);

	result = result ?: document->error;
	if (!result && document->size >= UINT32_MAX)
		result = -EFBIG;
	if (result)
		document->size = old_size;
	return result;
}
