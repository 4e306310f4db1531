// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Wire format to JSON, in two passes.  The first finds whatever would stop the
 * second, so a failure writes nothing, and sees which containers have a key that
 * is not text, since that decides their very first character.
 */
#include <math.h>

#include "scalar.h"
#include "unicode.h"

#define FLUSH_SIZE	65536
#define INDENT_WIDTH	2

static inline bool has_keys(uint32_t type)
{
	return type == KSHAPE_MAP || type == KSHAPE_OBJECT;
}

/**
 * struct survey_level - a container that the first pass is in
 * @type: its type
 * @ordinal: how many containers with keys start before it
 * @count: items that have started in it
 * @key: the latest key
 */
struct survey_level {
	uint32_t type;
	size_t ordinal;
	size_t count;
	const char *key;
};

/* Append the path to the current item, or to the container where a path cannot name it. */
static void trace(const struct survey_level *level, const struct survey_level *last,
		  const char *end, struct kshape_buffer *path)
{
	for (; level <= last && level->type != KSHAPE_SET; level++) {
		struct kshape_reader reader = { level->key, end };
		struct kshape_datum key = kshape_uint(level->count - 1);

		if (has_keys(level->type) && (level->count % 2 || kshape_wire_next(&reader, &key) ||
					      kshape_is_container(key.type)))
			return;
		kshape_wire_put(path, key);
	}
}

/* Append to @paired a byte for each container with keys: whether it must be [key, value]s. */
static int survey(struct kshape_reader reader, struct kshape_buffer *paired,
		  struct kshape_buffer *where)
{
	struct survey_level levels[1 + KSHAPE_DEPTH_MAX], *level = levels;

	*level = (struct survey_level){};
	do {
		const char *start = reader.next;
		struct wire_item item;

		if (wire_next(&reader, &item))
			return -EBADMSG;
		if (item.type == KSHAPE_ABSENT) {
			if (level == levels || (has_keys(level->type) && level->count % 2))
				return -EBADMSG;
			level--;
			continue;
		}
		if (level->count++ % 2 == 0 && has_keys(level->type)) {
			level->key = start;
			if (item.type != KSHAPE_STRING || !is_utf8(item.bytes, item.len))
				paired->data[level->ordinal] = true;
		}
		if (kshape_is_container(item.type)) {
			if (level == &levels[KSHAPE_DEPTH_MAX])
				return -ELOOP;
			*++level = (struct survey_level){ item.type, paired->size, 0, NULL };
			if (has_keys(item.type) && kshape_buffer_append(paired, "", 1))
				return paired->error;
		} else if (item.type == KSHAPE_DOUBLE && !isfinite(item.real)) {
			if (where)
				trace(levels + 1, level, reader.end, where);
			return -ERANGE;
		}
	} while (level > levels);
	return reader.next == reader.end ? 0 : -EBADMSG;
}

enum form {
	FORM_LINES,
	FORM_ARRAY,
	FORM_OBJECT,
	FORM_PAIR,
};

/**
 * struct level - something that the second pass has opened
 * @form: how its items are set off
 * @paired: whether its items go two at a time into a %FORM_PAIR
 * @count: items written in it
 */
struct level {
	enum form form;
	bool paired;
	size_t count;
};

/* The document is the one line of the first level.  Each container may add a pair. */
struct printer {
	struct kshape_buffer text;
	unsigned int flags;
	struct level levels[1 + 2 * KSHAPE_DEPTH_MAX];
};

static void indent(struct printer *printer, const struct level *level)
{
	buffer_put_byte(&printer->text, '\n');
	for (ptrdiff_t i = (level - printer->levels) * INDENT_WIDTH; i; i--)
		buffer_put_byte(&printer->text, ' ');
}

static inline void start_item(struct printer *printer, struct level *level)
{
	bool is_value = level->form == FORM_OBJECT && level->count % 2;

	if (level->count++ && level->form != FORM_LINES)
		buffer_put_byte(&printer->text, is_value ? ':' : ',');
	if (!(printer->flags & KSHAPE_JSON_INDENT) || level->form == FORM_LINES)
		return;
	if (is_value)
		buffer_put_byte(&printer->text, ' ');
	else
		indent(printer, level);
}

static inline struct level *open_level(struct printer *printer, struct level *level,
				       enum form form, bool paired)
{
	if (form != FORM_LINES)
		buffer_put_byte(&printer->text, form == FORM_OBJECT ? '{' : '[');
	*++level = (struct level){ .form = form, .paired = paired };
	return level;
}

static inline struct level *close_level(struct printer *printer, struct level *level)
{
	if ((printer->flags & KSHAPE_JSON_INDENT) && level->count)
		indent(printer, level - 1);
	buffer_put_byte(&printer->text, level->form == FORM_OBJECT ? '}' : ']');
	return level - 1;
}

static inline struct level *open_container(struct printer *printer, struct level *level,
					   uint32_t type, const char **paired)
{
	bool as_pairs = has_keys(type) && *(*paired)++;

	if (level == printer->levels && (printer->flags & KSHAPE_JSON_LINES))
		return open_level(printer, level, FORM_LINES, has_keys(type));
	return open_level(printer, level, has_keys(type) && !as_pairs ? FORM_OBJECT : FORM_ARRAY,
			  as_pairs);
}

/* Write a document that survey() has passed. */
static int print(struct printer *printer, struct kshape_reader reader, const char *paired,
		 FILE *out)
{
	struct level *level = printer->levels;
	struct wire_item item;

	*level = (struct level){ .form = FORM_LINES };
	while (!wire_next(&reader, &item)) {
		if (item.type == KSHAPE_ABSENT) {
			if (level->form == FORM_LINES)
				break;
			level = close_level(printer, level);
		} else {
			if (level->paired) {
				start_item(printer, level);
				level = open_level(printer, level, FORM_PAIR, false);
			}
			start_item(printer, level);
			if (kshape_is_container(item.type)) {
				level = open_container(printer, level, item.type, &paired);
				continue;
			}
			if (item.type == KSHAPE_UNDEFINED)
				item.type = KSHAPE_NULL;
			kshape_scalar_put(&printer->text, &item, printer->flags);
		}

		if (level->form == FORM_PAIR && level->count == 2)
			level = close_level(printer, level);
		if (level->form == FORM_LINES)
			buffer_put_byte(&printer->text, '\n');
		if (printer->text.size >= FLUSH_SIZE && kshape_text_flush(&printer->text, out))
			break;
	}
	return kshape_text_flush(&printer->text, out);
}

int kshape_json_print(const struct kshape_buffer *document, unsigned int flags, FILE *out,
		      struct kshape_buffer *where)
{
	struct kshape_reader reader = kshape_reader(document), first = reader;
	struct kshape_buffer paired = {};
	struct kshape_datum outermost;
	struct printer printer;
	int error = document->error;

	if (!kshape_buffer_grow(&paired, 1))
		return paired.error;
	error = error ?: survey(reader, &paired, where);
	if (!error && (flags & KSHAPE_JSON_LINES)) {
		flags &= ~KSHAPE_JSON_INDENT;
		if (kshape_wire_next(&first, &outermost) || !kshape_is_container(outermost.type))
			error = -ENOTDIR;
	}
	printer.text = (struct kshape_buffer){};
	printer.flags = flags;
	error = error ?: print(&printer, reader, paired.data, out);
	kshape_buffer_free(&printer.text);
	kshape_buffer_free(&paired);
	return error;
}
