// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Wire format to JSON.  A survey comes first, so that a document that is refused writes nothing. */
#include "json-survey.h"
#include "scalar.h"

#define FLUSH_SIZE	65536
#define INDENT_WIDTH	2

/* Each container may add a pair. */
#define LEVELS_MAX	(1 + 2 * KSHAPE_DEPTH_MAX)

/* What an item can need besides a string's bytes.  With a pair, it starts up to three lines. */
#define ITEM_MARGIN	(NUMBER_TEXT_MAX + BLOCK_SIZE)
#define INDENT_MARGIN	(3 * LEVELS_MAX * INDENT_WIDTH)

enum form {
	FORM_LINES,
	FORM_ARRAY,
	FORM_OBJECT,
	FORM_PAIR,
};

/**
 * struct level - something that is open
 * @form: how its items are set off
 * @paired: whether its items go two at a time into a %FORM_PAIR
 * @count: elements or members that have started in it, unless it is %FORM_LINES
 */
struct level {
	enum form form;
	bool paired;
	size_t count;
};

/**
 * struct printer - a conversion, whose functions are inlined so that it can stay in registers
 * @reader: what is left of the document
 * @paired: what is left of the survey's bytes
 * @file: where the text goes
 * @text: what is not yet written there; its size lags behind @out
 * @out: where the next byte goes
 * @room_end: how far the bytes of an item may reach, with room left for what is around it
 * @level: the innermost level
 * @levels: the first level, of which the document is the one line
 * @flags: KSHAPE_JSON_ flags
 */
struct printer {
	struct kshape_reader reader, paired;
	FILE *file;
	struct kshape_buffer *text;
	char *out, *room_end;
	struct level *level, *levels;
	unsigned int flags;
};

static inline size_t indentation(const struct printer *printer)
{
	return (printer->level - printer->levels) * INDENT_WIDTH;
}

/* Write the text out if there is enough, and make room for an item of @size bytes. */
__attribute__((always_inline))
static inline bool renew_room(struct printer *printer, size_t size)
{
	size_t margin = ITEM_MARGIN + (printer->flags & KSHAPE_JSON_INDENT ? INDENT_MARGIN : 0);
	struct kshape_buffer *text = printer->text;

	text->size = printer->out - text->data;
	if (text->size >= FLUSH_SIZE)
		kshape_text_flush(text, printer->file);
	if (text->error || !buffer_reserve(text, size + margin))
		return false;
	printer->out = buffer_tail(text);
	printer->room_end = text->data + text->capacity - margin;
	return true;
}

__attribute__((always_inline))
static inline bool next_item(struct printer *printer, struct wire_item *item)
{
	if (wire_next(&printer->reader, item))
		return false;
	return printer->room_end - printer->out >= (int64_t)item->len ||
	       renew_room(printer, item->len);
}

static inline void indent(struct printer *printer)
{
	*printer->out++ = '\n';
	memset(printer->out, ' ', indentation(printer));
	printer->out += indentation(printer);
}

static inline void start_item(struct printer *printer)
{
	struct level *level = printer->level;

	if (level->form == FORM_LINES)
		return;
	if (level->count++)
		*printer->out++ = ',';
	if (printer->flags & KSHAPE_JSON_INDENT)
		indent(printer);
}

static inline void open_level(struct printer *printer, enum form form, bool paired)
{
	if (form != FORM_LINES)
		*printer->out++ = form == FORM_OBJECT ? '{' : '[';
	*++printer->level = (struct level){ .form = form, .paired = paired };
}

static inline void close_level(struct printer *printer)
{
	const struct level *level = printer->level--;

	if ((printer->flags & KSHAPE_JSON_INDENT) && level->count)
		indent(printer);
	*printer->out++ = level->form == FORM_OBJECT ? '}' : ']';
}

static inline void open_container(struct printer *printer, uint32_t type)
{
	struct kshape_reader *paired = &printer->paired;
	bool as_pairs = has_keys(type) && paired->next != paired->end && *paired->next++;

	if (printer->level == printer->levels && (printer->flags & KSHAPE_JSON_LINES))
		open_level(printer, FORM_LINES, has_keys(type));
	else
		open_level(printer, has_keys(type) && !as_pairs ? FORM_OBJECT : FORM_ARRAY,
			   as_pairs);
}

/* Return: false if there is no memory. */
__attribute__((always_inline))
static inline bool put_string(struct printer *printer, struct wire_item item)
{
	char *out = printer->out;

	if (copy_plain(out + 1, item.bytes, item.len, printer->reader.end) == item.len) {
		out[0] = '"';
		out[1 + item.len] = '"';
		printer->out += 2 + item.len;
		return true;
	}
	printer->text->size = out - printer->text->data;
	kshape_string_put(printer->text, item.bytes, item.len, printer->flags);
	printer->out = buffer_tail(printer->text);
	return renew_room(printer, 0);
}

/* Write the name that *@item is, and move on to its value. */
__attribute__((always_inline))
static inline bool put_name(struct printer *printer, struct wire_item *item)
{
	if (!put_string(printer, *item))
		return false;
	*printer->out++ = ':';
	if (printer->flags & KSHAPE_JSON_INDENT)
		*printer->out++ = ' ';
	return next_item(printer, item);
}

/* Write an item, or a member's first two.  Return: false at the end, or after a failure. */
static inline bool put_next(struct printer *printer)
{
	struct wire_item item;

	if (!next_item(printer, &item))
		return false;
	if (item.type == KSHAPE_ABSENT) {
		if (printer->level->form == FORM_LINES)
			return false;
		close_level(printer);
	} else {
		if (printer->level->paired) {
			start_item(printer);
			open_level(printer, FORM_PAIR, false);
		}
		start_item(printer);
		if (printer->level->form == FORM_OBJECT && !put_name(printer, &item))
			return false;
		if (kshape_is_container(item.type)) {
			open_container(printer, item.type);
			return true;
		}
		if (item.type == KSHAPE_UNDEFINED)
			item.type = KSHAPE_NULL;
		if (item.type != KSHAPE_STRING)
			printer->out = format_word(printer->out, &item);
		else if (!put_string(printer, item))
			return false;
	}

	if (printer->level->form == FORM_PAIR && printer->level->count == 2)
		close_level(printer);
	if (printer->level->form == FORM_LINES)
		*printer->out++ = '\n';
	return true;
}

/* Write a document that the survey has passed. */
static int print(struct kshape_reader reader, const struct kshape_buffer *paired,
		 unsigned int flags, FILE *out)
{
	struct level levels[LEVELS_MAX];
	struct kshape_buffer text = {};
	struct printer printer = {
		.reader = reader, .paired = kshape_reader(paired), .file = out, .text = &text,
		.level = levels, .levels = levels, .flags = flags,
	};
	int error;

	*levels = (struct level){ .form = FORM_LINES };
	for (bool more = renew_room(&printer, 0); more;)
		more = put_next(&printer);
	if (!text.error)
		text.size = printer.out - text.data;
	error = kshape_text_flush(&text, out);
	kshape_buffer_free(&text);
	return error;
}

int kshape_json_print(const struct kshape_buffer *document, unsigned int flags, FILE *out,
		      struct kshape_buffer *where)
{
	struct kshape_reader reader = kshape_reader(document), first = reader;
	struct kshape_buffer paired = {};
	struct kshape_datum outermost;
	bool finite = !(flags & KSHAPE_JSON_NONFINITE);
	int error = document->error ?: kshape_json_survey(reader, finite, &paired, where);

	if (!error && (flags & KSHAPE_JSON_LINES)) {
		flags &= ~KSHAPE_JSON_INDENT;
		if (kshape_wire_next(&first, &outermost) || !kshape_is_container(outermost.type))
			error = -ENOTDIR;
	}
	error = error ?: print(reader, &paired, flags, out);
	kshape_buffer_free(&paired);
	return error;
}
