/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files that turn JSON into wire format share. */
#ifndef LIBKSHAPE_JSON_PARSE_H
#define LIBKSHAPE_JSON_PARSE_H

#include "source.h"
#include "wire.h"

/* Milliseconds of work, beside which a thread costs little.  The fuzzer makes it tiny. */
#ifndef JSON_SLICE_SIZE
#define JSON_SLICE_SIZE	(512 * 1024L)
#endif

/* Whose ends a parser notes, which costs a call each. */
enum watch {
	WATCH_VALUE,	/* the first outermost value */
	WATCH_ITEMS,	/* the values directly in it; the parser stops where it closes */
	WATCH_TOKENS,	/* every token that is accepted */
};

/**
 * struct json_parser - the state of one conversion
 * @yajl: the tokeniser, which takes one value after another
 * @wire: the document
 * @flags: KSHAPE_JSON_ flags
 * @watch: what @noted is the end of
 * @depth: containers that are open
 * @deepest: the most that have been
 * @piece: the text that is being read, or NULL for the blank that follows it
 * @piece_end: the end of that text
 * @noted: the end of what is watched, or NULL if none has ended
 * @noted_size: the size of @wire at that point
 * @flaw: why a token was refused, if its grammar was right
 */
struct json_parser {
	struct yajl_handle_t *yajl;
	struct kshape_buffer *wire;
	unsigned int flags;
	enum watch watch;
	unsigned int depth;
	unsigned int deepest;
	const char *piece;
	const char *piece_end;
	const char *noted;
	size_t noted_size;
	const char *flaw;
};

extern const char kshape_control_in_string[];

int kshape_json_restart(struct json_parser *parser, enum watch watch);
void kshape_json_release(struct json_parser *parser);
bool kshape_json_feed(struct json_parser *parser, const char *start, const char *end);
bool kshape_json_feed_last(struct json_parser *parser, const char *start, const char *end);
const char *kshape_json_position(const struct json_parser *parser);
const char *kshape_json_explain(const struct json_parser *parser);

/**
 * struct json_run - items in a row that a helper thread has converted
 * @start: where their text starts, or NULL if the helper found none
 * @end: where it ends
 * @wire: the items
 * @members: whether they are an object's members, not an array's elements
 * @depth: how many levels they hold
 */
struct json_run {
	const char *start;
	const char *end;
	struct kshape_buffer wire;
	bool members;
	unsigned int depth;
};

/* Fill in @run, which is empty, from between @start and @end.  This is called on any thread. */
typedef void json_find_t(struct json_run *run, const char *start, const char *end,
			 unsigned int flags);
/* Return: 0 to be given the next run. */
typedef int json_take_t(void *context, const struct json_run *run);

int kshape_json_share(const char *start, const char *end, unsigned int flags, json_find_t *find,
		      json_take_t *take, void *context);
int kshape_json_feed_shared(struct json_parser *parser, const char **start, const char *end);

#endif /* LIBKSHAPE_JSON_PARSE_H */
