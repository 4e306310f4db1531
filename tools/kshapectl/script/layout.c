// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where node breaks lines when it prints a value, and how it quotes strings. */
#include <math.h>
#include <sys/param.h>

#include "script.h"

#define LINE_WIDTH	80
#define LINE_RESERVE	10	/* kept free on a line that holds a whole container */
#define UNGROUPED_MAX	6	/* elements that are never set in columns */
#define COLUMNS_MAX	12
#define SHORT_ENTRY	6
#define CELL_ASPECT	2.5	/* a character's height over its width */
#define UNSPLIT_MAX	16	/* bytes of a string that is never split at its newlines */
#define SEPARATOR	", "
#define SEPARATOR_WIDTH	2

static const char *entry_at(const struct kshape_buffer *entries, size_t index)
{
	return ((const char **)entries->data)[index];
}

static size_t entry_count(const struct kshape_buffer *entries)
{
	return entries->size / sizeof(const char *);
}

void add_text(struct script *script, struct kshape_buffer *entries, const char *text)
{
	check(script, kshape_buffer_append(entries, &text, sizeof(text)));
}

static const char *finished(struct script *script, struct kshape_buffer *text)
{
	check(script, kshape_buffer_append(text, "", 1));
	return text->data;
}

/* In UTF-16 units; or in @cells of a terminal, where East Asian characters take two as well. */
static size_t width_of(const char *text, bool cells)
{
	size_t width = 0;

	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
		width += ((*byte & 0xc0) != 0x80) +
			 (*byte >= 0xf0 || (cells && *byte >= 0xe3 && *byte <= 0xed));
	return width;
}

static const char *join(struct script *script, const char *opener,
			const struct kshape_buffer *entries, const char *closer, const char *before,
			const char *after)
{
	struct kshape_buffer *text = new_buffer(script);

	put(text, opener);
	for (size_t i = 0; i < entry_count(entries); i++) {
		put(text, i ? "," : "");
		put(text, before);
		put(text, entry_at(entries, i));
	}
	put(text, after);
	put(text, closer);
	return finished(script, text);
}

static const char *one_a_line(struct script *script, const char *opener,
			      const struct kshape_buffer *entries, const char *closer,
			      unsigned int indent)
{
	return join(script, opener, entries, closer, format(script, "\n%*s", indent + 2, ""),
		    format(script, "\n%*s", indent, ""));
}

/* Put @entries, a buffer of strings, on one line if they fit, and else each on its own. */
const char *lay_out(struct script *script, const char *opener, const struct kshape_buffer *entries,
		    const char *closer, unsigned int indent)
{
	size_t width = indent + strlen(opener) + LINE_RESERVE;

	for (size_t i = 0; i < entry_count(entries); i++)
		width += strchr(entry_at(entries, i), '\n') ? LINE_WIDTH :
			 width_of(entry_at(entries, i), false) + SEPARATOR_WIDTH;
	if (width > LINE_WIDTH)
		return one_a_line(script, opener, entries, closer, indent);
	return join(script, opener, entries, closer, " ", " ");
}

/* Return: How many columns make the first @count entries about square, if they are alike. */
static size_t count_columns(const struct kshape_buffer *entries, size_t count, unsigned int indent)
{
	double total = 0, widest = 0, slack, typical;

	for (size_t i = 0; i < count; i++) {
		double width = (double)width_of(entry_at(entries, i), true) + SEPARATOR_WIDTH;

		total += width;
		widest = fmax(widest, width);
	}
	if (entry_count(entries) <= UNGROUPED_MAX || 3 * widest + indent >= LINE_WIDTH ||
	    (total <= 5 * widest && widest > SHORT_ENTRY + SEPARATOR_WIDTH))
		return 1;
	slack = sqrt(widest - total / (double)entry_count(entries));
	typical = fmax(widest - 3 - slack, 1);
	return (size_t)fmin(fmin(round(sqrt(CELL_ASPECT * typical * (double)count) / typical),
				 floor((LINE_WIDTH - indent) / widest)), COLUMNS_MAX);
}

/* Numbers line up on the right.  If it is @cut_short, the last entry says so, on its own line. */
const char *lay_out_elements(struct script *script, const char *opener,
			     const struct kshape_buffer *entries, bool numbers, bool cut_short,
			     unsigned int indent)
{
	size_t count = entry_count(entries) - cut_short, widths[COLUMNS_MAX] = {};
	size_t columns = count_columns(entries, count, indent);
	struct kshape_buffer *rows = new_buffer(script);

	if (columns <= 1)
		return lay_out(script, opener, entries, "]", indent);
	for (size_t i = 0; i < count; i++)
		widths[i % columns] =
			MAX(widths[i % columns], width_of(entry_at(entries, i), true));
	for (size_t first = 0; first < count; first += columns) {
		size_t last = MIN(first + columns, count) - 1;
		const char *row = "";

		for (size_t i = first; i <= last; i++) {
			int gap = widths[i - first] - width_of(entry_at(entries, i), true);

			row = format(script, "%s%*s%s%s%*s", row, numbers ? gap : 0, "",
				     entry_at(entries, i), i < last ? SEPARATOR : "",
				     !numbers && i < last ? gap : 0, "");
		}
		add_text(script, rows, row);
	}
	if (cut_short)
		add_text(script, rows, entry_at(entries, count));
	return one_a_line(script, opener, rows, "]", indent);
}

/* The first quotation mark that needs no escape in the string. */
static char choose_mark(const char *bytes, size_t size)
{
	if (!memchr(bytes, '\'', size))
		return '\'';
	if (!memchr(bytes, '"', size))
		return '"';
	return memchr(bytes, '`', size) || memmem(bytes, size, "${", 2) ? '\'' : '`';
}

static void put_quoted(struct kshape_buffer *text, const char *at, const char *end)
{
	static const char escaped[] = "\b\t\n\f\r\\", letters[] = "btnfr\\";
	char mark = choose_mark(at, end - at), piece[8];

	kshape_buffer_append(text, &mark, 1);
	for (; at < end; at++) {
		const char *special = *at ? strchr(escaped, *at) : NULL;
		bool is_c1 = *at == '\xc2' && at + 1 < end && (at[1] & 0xe0) == 0x80;
		unsigned char byte = is_c1 ? *++at : *at;

		if (special || *at == mark)
			snprintf(piece, sizeof(piece), "\\%c",
				 special ? letters[special - escaped] : mark);
		else
			snprintf(piece, sizeof(piece),
				 is_c1 || byte < ' ' || byte == 0x7f ? "\\x%02X" : "%c", byte);
		put(text, piece);
	}
	kshape_buffer_append(text, &mark, 1);
}

/* If it @may_split, a string that is too long for its line is joined from its own lines. */
const char *quote(struct script *script, const struct kshape_datum *string, unsigned int indent,
		  bool may_split)
{
	const char *at = kshape_as_bytes(string), *end = at + string->len;
	bool splits =
		may_split && string->len > UNSPLIT_MAX && string->len + indent + 4 > LINE_WIDTH;
	const char *joint = format(script, " +\n%*s", indent + 2, "");
	struct kshape_buffer *text = new_buffer(script);

	do {
		const char *newline = splits ? memchr(at, '\n', end - at) : NULL;
		const char *next = newline ? newline + 1 : end;

		put_quoted(text, at, next);
		put(text, next < end ? joint : "");
		at = next;
	} while (at < end);
	return finished(script, text);
}
