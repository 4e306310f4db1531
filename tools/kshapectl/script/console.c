// SPDX-License-Identifier: GPL-2.0 OR MIT
/* console.log() and console.error(). */
#include <math.h>
#include <unistd.h>

#include "script.h"

/* On a terminal, only newlines and tabs go out as the controls that they are. */
void print_line(struct script *script, struct kshape_buffer *text, FILE *out)
{
	const char *start;

	check(script, kshape_buffer_append(text, "\n", 1));
	if (!isatty(fileno(out))) {
		fwrite(text->data, text->size, 1, out);
		return;
	}
	start = text->data;
	for (const char *next = start; next < text->data + text->size; next++) {
		if (*next == '\n' || *next == '\t') {
			kshape_text_print(start, next - start, out);
			fputc(*next, out);
			start = next + 1;
		}
	}
}

static void put_plainly(struct script *script, struct kshape_buffer *text, struct value value)
{
	if (is(value, KSHAPE_STRING))
		put_string(script, text, value);
	else
		put(text, inspect(script, value));
}

static void put_as(struct script *script, struct kshape_buffer *text, char letter,
		   struct value value)
{
	if (letter == 'j')
		put_string(script, text, stringify(script, value, ""));
	else if (letter == 'i')
		put(text, scalar_text(script, kshape_number(truncl(to_number(script, value)))));
	else if (letter == 'd' || letter == 'f')
		put(text, scalar_text(script, kshape_number(to_number(script, value))));
	else if (letter == 's')
		put_plainly(script, text, value);
	else if (letter != 'c')
		put(text, inspect(script, value));
}

/* Return: How many arguments the first, a format, has used up. */
static size_t put_formatted(const struct call *call, struct kshape_buffer *text)
{
	const char *next = kshape_as_bytes(&call->arguments[0].datum);
	const char *end = next + call->arguments[0].datum.len;
	size_t used = 1;

	for (; next < end; next++) {
		char letter = *next == '%' && next + 1 < end ? next[1] : ' ';

		if (letter && strchr("sdifjoOc", letter) && used < call->count) {
			put_as(call->script, text, letter, call->arguments[used++]);
			next++;
		} else {
			next += letter == '%';
			kshape_buffer_append(text, next, 1);
		}
	}
	return used;
}

static struct value console_log(const struct call *call)
{
	struct kshape_buffer *text = new_buffer(call->script);
	size_t i = call->count > 1 && is(argument(call, 0), KSHAPE_STRING) ?
		   put_formatted(call, text) : 0;

	for (; i < call->count; i++) {
		put(text, i ? " " : "");
		put_plainly(call->script, text, call->arguments[i]);
	}
	if (call->variant == STDERR_FILENO)
		fflush(stdout);
	print_line(call->script, text, call->variant == STDERR_FILENO ? stderr : stdout);
	return UNDEFINED;
}

const struct method console_statics[] = {
	{ "log", console_log, STDOUT_FILENO },
	{ "error", console_log, STDERR_FILENO },
	{}
};
