// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Paths in jq's syntax.  A step is .name, ."any text" or [KEY], where KEY is a
 * JSON scalar or {"$hex": "..."}.  The first step starts with a dot.
 */
#include "number.h"
#include "scalar.h"
#include "source.h"
#include "unicode.h"

/* Each function that parses returns NULL, or what is wrong at @at. */
struct path_parser {
	const char *at;
	const char *end;
	struct kshape_buffer *path;
	struct kshape_buffer key;
};

/* Return: How many of the bytes at @text make a name that needs no quotes. */
static size_t name_length(const char *text, size_t size)
{
	size_t length = 0;

	for (; length < size; length++) {
		char next = text[length];
		bool letter = (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z');

		if (!letter && next != '_' && !(length && next >= '0' && next <= '9'))
			break;
	}
	return length;
}

/* Pass over @word, if it comes next but for blanks. */
static bool take(struct path_parser *parser, const char *word)
{
	parser->at = skip_blanks(parser->at, parser->end);
	if (strncmp(parser->at, word, strlen(word)) != 0)
		return false;
	parser->at += strlen(word);
	return true;
}

static const char *put(struct path_parser *parser, struct kshape_datum key)
{
	kshape_wire_put(parser->path, key);
	return NULL;
}

static const char *put_gathered_key(struct path_parser *parser)
{
	struct kshape_datum key = kshape_bytes(parser->key.data, parser->key.size);

	parser->key.size = 0;
	return put(parser, key);
}

static const char *parse_quoted(struct path_parser *parser)
{
	while (*parser->at != '"') {
		uint32_t character;
		const char *flaw;

		if (parser->at == parser->end)
			return "expected a closing '\"'";
		if (*parser->at != '\\') {
			buffer_put_byte(&parser->key, *parser->at++);
			continue;
		}
		flaw = kshape_escape_decode(&parser->at, parser->end, &character);
		if (flaw)
			return flaw;
		kshape_utf8_put(&parser->key, character);
	}
	parser->at++;
	return put_gathered_key(parser);
}

static const char *parse_hex(struct path_parser *parser)
{
	static const char expected[] = "expected {\"$hex\": \"...\"} with two digits for each byte";

	if (!take(parser, "\"$hex\"") || !take(parser, ":") || !take(parser, "\""))
		return expected;
	for (; *parser->at != '"'; parser->at += 2) {
		int byte = kshape_hex_decode(parser->at, parser->end, 2);

		if (byte < 0)
			return expected;
		buffer_put_byte(&parser->key, (char)byte);
	}
	parser->at++;
	return take(parser, "}") ? put_gathered_key(parser) : expected;
}

static const char *parse_key(struct path_parser *parser)
{
	struct kshape_datum number;

	if (take(parser, "\""))
		return parse_quoted(parser);
	if (take(parser, "{"))
		return parse_hex(parser);
	if (take(parser, "null"))
		return put(parser, kshape_null());
	if (take(parser, "true"))
		return put(parser, kshape_bool(true));
	if (take(parser, "false"))
		return put(parser, kshape_bool(false));
	if (*parser->at != '-' && (*parser->at < '0' || *parser->at > '9'))
		return "expected an index, or a key in double quotes";
	return kshape_number_parse(&parser->at, parser->end, &number) ?: put(parser, number);
}

static const char *parse_step(struct path_parser *parser)
{
	static const char needs_quotes[] =
		"a key that is not a plain name is written as in .[\"639-3\"]";
	bool dotted = take(parser, ".");
	size_t length = name_length(parser->at, parser->end - parser->at);

	if (dotted && length) {
		parser->at += length;
		return put(parser, kshape_bytes(parser->at - length, length));
	}
	if (dotted && take(parser, "\""))
		return parse_quoted(parser);
	if (take(parser, "["))
		return parse_key(parser) ?: (take(parser, "]") ? NULL : "expected ']'");
	return parser->at == parser->end ? "expected a key after the dot" : needs_quotes;
}

static const char *parse_steps(struct path_parser *parser)
{
	struct path_parser ahead = *parser;
	const char *flaw = NULL;

	if (!take(&ahead, "."))
		return "a path starts with a dot, as in .a.b[0]";
	if (skip_blanks(ahead.at, ahead.end) == ahead.end)
		return NULL;
	while (!flaw && skip_blanks(parser->at, parser->end) < parser->end)
		flaw = parse_step(parser);
	return flaw;
}

int kshape_path_parse(const char *text, struct kshape_buffer *path,
		      struct kshape_text_error *error)
{
	struct source source = { text, text + strlen(text), error };
	struct path_parser parser = { .at = text, .end = source.end, .path = path };
	size_t old_size = path->size;
	const char *flaw = parse_steps(&parser);
	int result = flaw ? kshape_source_refuse(&source, parser.at, flaw) : parser.key.error;

	kshape_buffer_free(&parser.key);
	if (result)
		path->size = old_size;
	return result ?: path->error;
}

int kshape_path_print(const struct kshape_buffer *path, size_t count, FILE *out)
{
	struct kshape_reader reader = kshape_reader(path);
	struct kshape_buffer text = {};
	struct wire_item key;
	int error;

	buffer_put_byte(&text, '.');
	for (size_t step = 0; step < count && !wire_next(&reader, &key); step++) {
		if (key.type == KSHAPE_STRING && key.len &&
		    name_length(key.bytes, key.len) == key.len) {
			if (step)
				buffer_put_byte(&text, '.');
			buffer_put(&text, key.bytes, key.len);
		} else {
			buffer_put_byte(&text, '[');
			kshape_scalar_put(&text, &key, KSHAPE_JSON_TERMINAL);
			buffer_put_byte(&text, ']');
		}
	}
	error = kshape_text_flush(&text, out);
	kshape_buffer_free(&text);
	return error;
}
