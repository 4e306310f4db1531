// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Strings in scripts, and scalars as JavaScript writes them. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "script.h"

#define SCALAR_TEXT_MAX	64
/* JavaScript writes a smaller number with no exponent. */
#define PLAIN_NUMBER_END 1e21

/* Return: A temporary. */
const char *format(struct script *script, const char *pattern, ...)
{
	struct kshape_buffer *text = new_buffer(script);
	va_list arguments;
	char *string;
	int size;

	va_start(arguments, pattern);
	size = vasprintf(&string, pattern, arguments);
	va_end(arguments);
	if (size < 0)
		throw(script, "Error: %s", strerror(ENOMEM));
	*text = (struct kshape_buffer){ .data = string, .size = size, .capacity = size };
	return string;
}

void put(struct kshape_buffer *text, const char *string)
{
	kshape_buffer_append(text, string, strlen(string));
}

/* Write 1.5e+20 out in full. */
static void pad_with_zeros(char *text)
{
	char *exponent = strchr(text, 'e'), *digits = text + (*text == '-');
	size_t count = strtoul(exponent + 1, NULL, 10) + 1;

	*exponent = '\0';
	if (digits[1] == '.')
		memmove(digits + 1, digits + 2, strlen(digits + 2) + 1);
	memset(digits + strlen(digits), '0', count - strlen(digits));
	digits[count] = '\0';
}

/* For any scalar but a string.  -0 keeps its sign. */
const char *scalar_text(struct script *script, struct kshape_datum datum)
{
	char text[SCALAR_TEXT_MAX] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");
	int error = out ? kshape_scalar_print(datum, out) : -ENOMEM;

	if (out)
		fclose(out);
	check(script, error);
	if (strstr(text, "e+") && fabs(kshape_as_double(&datum)) < PLAIN_NUMBER_END)
		pad_with_zeros(text);
	return format(script, "%s", text);
}

/* As String() does, for scalars. */
struct value to_string(struct script *script, struct value value)
{
	if (is(value, KSHAPE_STRING))
		return value;
	if (value.datum.type > KSHAPE_STRING)
		throw(script, "TypeError: there is no coercion of %s to a string", noun(value));
	if (is(value, KSHAPE_DOUBLE) && kshape_as_double(&value.datum) == 0)
		return TEXT("0");
	return adopt(script, kshape_string(scalar_text(script, value.datum)));
}

void put_string(struct script *script, struct kshape_buffer *text, struct value value)
{
	value = to_string(script, value);
	if (text->size + value.datum.len > KSHAPE_STRING_MAX)
		check(script, -EMSGSIZE);
	kshape_buffer_append(text, kshape_as_bytes(&value.datum), value.datum.len);
}

struct value text_value(struct script *script, const struct kshape_buffer *text)
{
	check(script, text->error);
	return adopt(script, kshape_bytes(text->data, text->size));
}

/* Return: The bytes of the character at @at; in what is not UTF-8, at least one. */
size_t character_size(const char *at, const char *end)
{
	const char *next = at + 1;

	while (next < end && (*next & 0xc0) == 0x80)
		next++;
	return next - at;
}

enum search {
	SEARCH_START,
	SEARCH_END,
	SEARCH_ANYWHERE,
};

static struct value string_search(const struct call *call)
{
	struct value part = expect(call->script, argument(call, 0), KSHAPE_STRING);
	const char *text = kshape_as_bytes(&call->self.datum);
	size_t size = call->self.datum.len;

	if (call->count > 1)
		throw(call->script, "TypeError: a position to search from is not supported");
	if (call->variant != SEARCH_ANYWHERE && size > part.datum.len) {
		text += call->variant == SEARCH_END ? size - part.datum.len : 0;
		size = part.datum.len;
	}
	return BOOLEAN(memmem(text, size, kshape_as_bytes(&part.datum), part.datum.len));
}

const struct method string_methods[] = {
	{ "startsWith", string_search, SEARCH_START },
	{ "endsWith", string_search, SEARCH_END },
	{ "includes", string_search, SEARCH_ANYWHERE },
	{}
};
