// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JSON that is parsed, printed and parsed again has the same values; all that prints, parses. */
#include <sched.h>

#include "json-parse.h"
#include "target.h"

static void check_round_trip(const struct kshape_buffer *document, unsigned int in,
			     unsigned int out)
{
	struct kshape_buffer again = {};
	struct text printed;
	int error = kshape_json_print(document, out, start_text(&printed), NULL);

	end_text(&printed);
	error = error ?: kshape_json_parse(printed.bytes, printed.size, in, &again, NULL);
	assert(!error);
	check_same_items(document, &again);
	free(printed.bytes);
	kshape_buffer_free(&again);
}

/* With one CPU there are no helper threads, and those must change nothing. */
static void check_same_alone(const char *bytes, size_t size, unsigned int in,
			     const struct kshape_buffer *document,
			     const struct kshape_text_error *where)
{
	struct kshape_text_error where_alone = {};
	struct kshape_buffer alone = {};
	cpu_set_t all, one = {};
	int error = sched_getaffinity(0, sizeof(all), &all);

	CPU_SET(sched_getcpu(), &one);
	error |= sched_setaffinity(0, sizeof(one), &one);
	kshape_json_parse(bytes, size, in, &alone, &where_alone);
	error |= sched_setaffinity(0, sizeof(all), &all);
	assert(!error && alone.size == document->size);
	assert(!alone.size || !memcmp(alone.data, document->data, alone.size));
	assert(where_alone.line == where->line && where_alone.column == where->column);
	assert(!strcmp(where_alone.reason, where->reason));
	kshape_buffer_free(&alone);
}

static void as_json(const char *bytes, size_t size, unsigned int in, unsigned int out)
{
	struct kshape_text_error where = {};
	struct kshape_buffer document = {};
	int error = kshape_json_parse(bytes, size, in, &document, &where);

	if (size >= 2 * JSON_SLICE_SIZE)
		check_same_alone(bytes, size, in, &document, &where);
	if (error) {
		check_refusal(error, &where, size);
		assert(!document.size);
	} else {
		check_round_trip(&document, in, out);
	}
	kshape_buffer_free(&document);
}

static void as_wire(const char *bytes, size_t size)
{
	struct kshape_buffer document = { .data = (char *)bytes, .size = size }, parsed = {};
	struct kshape_buffer path = {};
	struct text printed;
	int error = kshape_json_print(&document, KSHAPE_JSON_TERMINAL, start_text(&printed), &path);

	fflush(printed.file);
	if (error) {
		assert(!printed.size);
	} else {
		/* Pairs and bytes that are no text add levels, which may pass the limit. */
		error = kshape_json_parse(printed.bytes, printed.size, 0, &parsed, NULL);
		assert(!error || size >= KSHAPE_DEPTH_MAX);
	}
	discard_safe_text(&printed);
	kshape_buffer_free(&parsed);
	kshape_buffer_free(&path);
}

void fuzz(const char *bytes, size_t size)
{
	as_json(bytes, size, 0, size % 2 ? KSHAPE_JSON_INDENT : KSHAPE_JSON_TERMINAL);
	as_json(bytes, size, KSHAPE_JSON_MAP, 0);
	as_json(bytes, size, KSHAPE_JSON_LINES, KSHAPE_JSON_LINES);
	as_wire(bytes, size);
}
