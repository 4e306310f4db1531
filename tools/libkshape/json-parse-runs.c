// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Parsing one value from several places at once.
 *
 * A helper cannot know what its slice lies within, so it guesses that a comma separates
 * items, and converts those that follow.  When the real parser gets to that comma, it is
 * fed a stand-in for them.  It accepts that only if the guess was right, and then the
 * helper's items replace it.  So a wrong guess costs time, and changes no result.
 */
#include <sys/param.h>

#include "json-parse.h"

/* Each guess that falls short leaves a container, or passes a comma in a string. */
#define GUESSES_MAX	256

/* A run is worth taking if it is this part of its slice.  Text in a string rarely parses so far. */
#define WORTHWHILE_PART	4

static bool feed_text(struct json_parser *parser, const char *text)
{
	return kshape_json_feed(parser, text, text + strlen(text));
}

/* Convert the items from @start on.  Return: Where the parser stopped. */
static const char *try_run(struct json_parser *parser, struct json_run *run, const char *start,
			   const char *end)
{
	if (kshape_json_restart(parser, WATCH_ITEMS))
		return end;
	feed_text(parser, run->members ? "{" : "[");
	run->wire.size = 0;
	kshape_json_feed(parser, start, end);
	run->end = parser->noted ?: start;
	run->wire.size = parser->noted_size;
	run->depth = parser->deepest - 1;
	return kshape_json_position(parser);
}

static void find_run(struct json_run *run, const char *start, const char *end, unsigned int flags)
{
	struct json_parser parser = { .wire = &run->wire, .flags = flags };
	ptrdiff_t worthwhile = (end - start) / WORTHWHILE_PART;

	for (int guess = 0; guess < GUESSES_MAX && !run->start; guess++) {
		const char *comma = memchr(start, ',', end - start);

		if (!comma)
			break;
		for (int members = false; members <= true && !run->start; members++) {
			const char *stopped;

			run->members = members;
			stopped = try_run(&parser, run, comma + 1, end);
			start = MAX(MAX(start, comma + 1), stopped);
			if (run->end > comma + 1 + worthwhile)
				run->start = comma + 1;
		}
	}
	kshape_json_release(&parser);
}

/* The real parser, and how far it has come. */
struct progress {
	struct json_parser *parser;
	const char *next;
};

static int take_run(void *context, const struct json_run *run)
{
	static const char stand_in[] = { KSHAPE_WIRE_STRING8, 0, KSHAPE_WIRE_NULL };
	size_t before, size = run->members ? sizeof(stand_in) : 1;
	struct progress *progress = context;
	struct json_parser *parser = progress->parser;
	struct kshape_buffer *wire = parser->wire;

	if (!kshape_json_feed(parser, progress->next, run->start) || parser->noted)
		return -EINVAL;
	/* Within a string, the stand-in gives no items or others. */
	before = wire->size;
	if (!feed_text(parser, run->members ? "\"\":null" : "null") ||
	    wire->size - before != size ||
	    memcmp(wire->data + before, stand_in + sizeof(stand_in) - size, size) != 0)
		return -EINVAL;
	if (parser->depth + run->depth > KSHAPE_DEPTH_MAX)
		return -ELOOP;
	wire->size = before;
	progress->next = run->end;
	return kshape_buffer_append(wire, run->wire.data, run->wire.size);
}

/*
 * Feed as much of a value as helpers make quicker, and move *@start past that.  After a
 * wrong guess or any flaw, take it all back: the parser will find the truth without help.
 */
int kshape_json_feed_shared(struct json_parser *parser, const char **start, const char *end)
{
	struct progress progress = { parser, *start };
	size_t old_size = parser->wire->size;

	if (!kshape_json_share(*start, end, parser->flags, find_run, take_run, &progress)) {
		*start = progress.next;
		return 0;
	}
	parser->wire->size = old_size;
	return kshape_json_restart(parser, WATCH_VALUE);
}
