// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Any description as aligned text: an object is a name and a value a line, and a
 * list of objects is a table.  It is first drafted with a tab between cells,
 * which is safe because a cell never holds a raw control character.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "kshapectl.h"

#define INDENT_WIDTH	2
#define GAP_WIDTH	2
#define COLUMNS_MAX	32

/* The document has been checked, so a read cannot fail. */
static struct kshape_datum take(struct kshape_reader *reader)
{
	struct kshape_datum item = {};

	kshape_wire_next(reader, &item);
	return item;
}

static uint32_t next_type(struct kshape_reader reader)
{
	return take(&reader).type;
}

static bool is_word(const struct kshape_datum *item)
{
	const char *bytes = kshape_as_bytes(item);

	if (item->type != KSHAPE_STRING)
		return false;
	for (uint32_t i = 0; i < item->len; i++)
		if (bytes[i] <= ' ' || bytes[i] > '~' || bytes[i] == '"')
			return false;
	return item->len;
}

/* Strings in a list keep their quotes, which tell the key "7" from the key 7. */
static void draft_list(struct kshape_reader *reader, FILE *draft)
{
	const char *separator = "";

	while (next_type(*reader) != KSHAPE_ABSENT) {
		struct kshape_reader start = *reader;

		fputs(separator, draft);
		kshape_scalar_print(take(&start), draft);
		kshape_wire_skip(reader);
		separator = " ";
	}
	take(reader);
}

/* Take one value, and write it on one line. */
static void draft_cell(struct kshape_reader *reader, FILE *draft)
{
	struct kshape_datum item = take(reader);

	if (kshape_is_container(item.type)) {
		if (next_type(*reader) == KSHAPE_ABSENT)
			fputc('-', draft);
		draft_list(reader, draft);
	} else if (item.type == KSHAPE_NULL) {
		fputc('-', draft);
	} else if (is_word(&item)) {
		fwrite(kshape_as_bytes(&item), 1, item.len, draft);
	} else {
		kshape_scalar_print(item, draft);
	}
}

/* Write the names of the object at @reader, or its values. */
static void draft_row(struct kshape_reader reader, bool names, int indent, FILE *draft)
{
	fprintf(draft, "%*s", indent, "");
	take(&reader);
	for (size_t i = 0; next_type(reader) != KSHAPE_ABSENT; i++) {
		if (names == i % 2) {
			kshape_wire_skip(&reader);
			continue;
		}
		if (i > 1)
			fputc('\t', draft);
		draft_cell(&reader, draft);
	}
	fputc('\n', draft);
}

static bool is_table(struct kshape_reader reader)
{
	if (take(&reader).type != KSHAPE_ARRAY || next_type(reader) != KSHAPE_OBJECT)
		return false;
	while (next_type(reader) == KSHAPE_OBJECT)
		kshape_wire_skip(&reader);
	return next_type(reader) == KSHAPE_ABSENT;
}

static void draft_table(struct kshape_reader *reader, int indent, FILE *draft)
{
	take(reader);
	draft_row(*reader, true, indent, draft);
	for (; next_type(*reader) != KSHAPE_ABSENT; kshape_wire_skip(reader))
		draft_row(*reader, false, indent, draft);
	take(reader);
}

static void draft_object(struct kshape_reader *reader, FILE *draft)
{
	take(reader);
	for (int indent = 0; indent >= 0;) {
		if (next_type(*reader) == KSHAPE_ABSENT) {
			take(reader);
			indent -= INDENT_WIDTH;
			continue;
		}
		fprintf(draft, "%*s", indent, "");
		draft_cell(reader, draft);
		if (next_type(*reader) == KSHAPE_OBJECT) {
			fputc('\n', draft);
			take(reader);
			indent += INDENT_WIDTH;
		} else if (is_table(*reader)) {
			fputc('\n', draft);
			draft_table(reader, indent + INDENT_WIDTH, draft);
		} else {
			fputc('\t', draft);
			draft_cell(reader, draft);
			fputc('\n', draft);
		}
	}
}

static size_t cell_size(const char *cell)
{
	return strcspn(cell, "\t\n");
}

static int cell_width(const char *cell)
{
	int width = 0;

	for (size_t size = cell_size(cell); size; size--)
		width += (cell[size - 1] & 0xc0) != 0x80;
	return width;
}

/* Measure the lines from @text on that are indented alike.  Return: Their end. */
static const char *measure_block(const char *text, int widths[COLUMNS_MAX])
{
	size_t indent = strspn(text, " ");

	for (; *text && strspn(text, " ") == indent; text += cell_size(text) + 1) {
		for (int column = 0; text[cell_size(text)] == '\t'; column++) {
			int *width = &widths[MIN(column, COLUMNS_MAX - 1)];

			*width = MAX(*width, cell_width(text));
			text += cell_size(text) + 1;
		}
	}
	return text;
}

static void print_draft(const char *text, FILE *out)
{
	while (*text) {
		int widths[COLUMNS_MAX] = {}, column = 0;

		for (const char *end = measure_block(text, widths); text < end;) {
			size_t size = cell_size(text);

			fwrite(text, 1, size, out);
			if (text[size] == '\t') {
				int gap = widths[column] - cell_width(text) + GAP_WIDTH;

				fprintf(out, "%*s", gap, "");
				column = MIN(column + 1, COLUMNS_MAX - 1);
			} else {
				fputc('\n', out);
				column = 0;
			}
			text += size + 1;
		}
	}
}

int print_aligned(const struct kshape_buffer *document, FILE *out)
{
	struct kshape_reader reader = kshape_reader(document), whole = reader;
	int error = document->error ?: kshape_wire_skip(&whole);
	char *text = NULL;
	size_t size;
	FILE *draft;

	if (error)
		return error;
	draft = open_memstream(&text, &size);
	if (!draft)
		return -errno;
	if (is_table(reader))
		draft_table(&reader, 0, draft);
	else if (next_type(reader) == KSHAPE_OBJECT)
		draft_object(&reader, draft);

	error = ferror(draft) ? -ENOMEM : 0;
	if (fclose(draft))
		error = -ENOMEM;
	if (!error)
		print_draft(text, out);
	free(text);
	return error;
}
