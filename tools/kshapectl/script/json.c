// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JSON by JavaScript's rules, which unlike those of 'get' drop what JSON has no form for. */
#include <math.h>
#include <sys/param.h>

#include "script.h"

#define GAP_MAX 10

struct writer {
	struct script *script;
	struct kshape_buffer *text;
	const char *gap;
};

static void write_string(const struct writer *writer, struct value string)
{
	struct kshape_buffer *document = new_buffer(writer->script);
	struct kshape_buffer *json = new_buffer(writer->script);
	FILE *out = open_memstream(&json->data, &json->size);
	int error = out ? kshape_wire_put(document, string.datum) ?:
			  kshape_json_print(document, 0, out, NULL) : -ENOMEM;

	if (out && fclose(out))
		error = -ENOMEM;
	check(writer->script, error);
	if (*json->data != '"')
		throw(writer->script, "TypeError: JSON has no form for bytes that are not UTF-8");
	kshape_buffer_append(writer->text, json->data, json->size - strlen("\n"));
}

static void start_line(const struct writer *writer, unsigned int depth)
{
	if (*writer->gap)
		put(writer->text, "\n");
	while (*writer->gap && depth--)
		put(writer->text, writer->gap);
}

static void write_value(const struct writer *writer, struct value value, unsigned int depth);

static void write_container(const struct writer *writer, struct value container, unsigned int depth)
{
	struct script *script = writer->script;
	bool is_array = is_plain_array(script, container);
	struct iterator iterator = { .source = container, .part = PART_VALUES };
	size_t mark = script->temporaries.size, count = 0;
	struct value name, value;

	if (depth == KSHAPE_DEPTH_MAX)
		throw(script, "TypeError: JSON has no form for a cycle, or for more than %d levels",
		      KSHAPE_DEPTH_MAX);
	put(writer->text, is_array ? "[" : "{");
	for (; is_array ? next_value(script, &iterator, &value) :
			  next_property(script, &iterator, &name, &value);
	     release_temporaries(script, mark)) {
		if (!is_array && is(value, KSHAPE_UNDEFINED))
			continue;
		put(writer->text, count++ ? "," : "");
		start_line(writer, depth + 1);
		if (!is_array) {
			write_string(writer, name);
			put(writer->text, *writer->gap ? ": " : ":");
		}
		write_value(writer, value, depth + 1);
	}
	if (count)
		start_line(writer, depth);
	put(writer->text, is_array ? "]" : "}");
}

static void write_value(const struct writer *writer, struct value value, unsigned int depth)
{
	if (value.datum.type > KSHAPE_STRING)
		write_container(writer, value, depth);
	else if (is(value, KSHAPE_STRING))
		write_string(writer, value);
	else if (is(value, KSHAPE_UNDEFINED) ||
		 (is(value, KSHAPE_DOUBLE) && !isfinite(kshape_as_double(&value.datum))))
		put_string(writer->script, writer->text, TEXT("null"));
	else
		put_string(writer->script, writer->text, value);
}

struct value stringify(struct script *script, struct value value, const char *gap)
{
	struct writer writer = { script, new_buffer(script), gap };

	if (is(value, KSHAPE_UNDEFINED) || is(value, TYPE_FUNCTION))
		return UNDEFINED;
	write_value(&writer, value, 0);
	return text_value(script, writer.text);
}

static int gap_size(const struct kshape_datum *space)
{
	const char *start = kshape_as_bytes(space), *end = start + space->len, *next = start;

	for (int i = 0; i < GAP_MAX && next < end; i++)
		next += character_size(next, end);
	return (int)(next - start);
}

static struct value json_stringify(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_datum space = argument(call, 2).datum;
	const char *gap = "";

	if (argument(call, 1).datum.type > KSHAPE_STRING)
		throw(script, "TypeError: a replacer is not supported");
	if (space.type == KSHAPE_STRING)
		gap = format(script, "%.*s", gap_size(&space), kshape_as_bytes(&space));
	else if (kshape_is_number(space.type) && integer_argument(call, 2, 0) > 0)
		gap = format(script, "%*s", (int)MIN(integer_argument(call, 2, 0), GAP_MAX), "");
	return stringify(script, argument(call, 0), gap);
}

static struct value json_parse(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_datum text = to_string(script, argument(call, 0)).datum, outermost = {};
	struct kshape_buffer *document = new_buffer(script);
	struct kshape_text_error flaw;
	struct kshape_reader reader;
	uint32_t handle;
	int error = kshape_json_parse(kshape_as_bytes(&text), text.len, 0, document, &flaw);

	if (call->count > 1)
		throw(script, "TypeError: a reviver is not supported");
	if (error == -EINVAL)
		throw(script, "SyntaxError: JSON:%zu:%zu: %s", flaw.line, flaw.column, flaw.reason);
	reader = kshape_reader(document);
	check(script, error ?: kshape_wire_next(&reader, &outermost));
	if (kshape_is_number(outermost.type))
		return scalar(kshape_number(kshape_as_number(&outermost)));
	if (!kshape_is_container(outermost.type))
		return adopt(script, outermost);
	check(script, kshape_new_from(script->store, document, &handle));
	return adopt_handle(script, outermost.type, handle);
}

const struct method json_statics[] = {
	{ "stringify", json_stringify, 0 },
	{ "parse", json_parse, 0 },
	{}
};
