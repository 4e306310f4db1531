// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What the pictures for Graphviz share.  Labels are its HTML-like ones.  That of the graph is a
 * table with a row for the title and for each caption and figure.
 */
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>

#include "inspect.h"

#define KEY_CHARACTERS		24
#define TITLE_CHARACTERS	60
/* The kernel cuts a key after 64 bytes, perhaps within a character. */
#define KEY_BYTES		60
#define MAP_WIDTH		32

/* In points.  A character gets more than any usual font needs. */
#define BAR_WIDTH		200
#define CELL_SIZE		14
#define ROW_HEIGHT		16
#define CHARACTER_WIDTH		8

/* A cell of a figure: a box of some colour, or else text. */
struct cell {
	const char *colour;
	unsigned int width;
	char text[40];
};

static const char *const fill_colours[FILLS] = {
	[FILL_SPARE] = "white", [FILL_LIVE] = COLOUR_LIVE, [FILL_FEW_HOLES] = "#fee0b6",
	[FILL_MANY_HOLES] = "#fdb863", [FILL_HOLES] = COLOUR_HOLE,
};

const char *plural(unsigned long long count)
{
	return count == 1 ? "" : "s";
}

struct word field_word(struct kshape_reader object, const char *name)
{
	struct kshape_datum value = field_value(object, name);
	struct word word = {};

	memcpy(word.text, kshape_as_bytes(&value), MIN(value.len, sizeof(word.text) - 1));
	return word;
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* @text is UTF-8 with no controls.  Write up to @limit characters of it, to be shown as it is. */
static void put_text(const char *text, unsigned int limit)
{
	for (; *text && (continues_character(*text) || limit--); text++) {
		if (!strncmp(text, "\ufffe", 3) || !strncmp(text, "\uffff", 3)) {
			/* XML has no such characters. */
			printf("\\\\ufff%c", text[2] & 1 ? 'f' : 'e');
			text += 2;
		} else if (*text == '\\') {
			/* Even in HTML, \N is the name of the node. */
			fputs("\\\\", stdout);
		} else if (strchr("&<>[]", *text)) {
			printf("&#%d;", *text);
		} else {
			putchar(*text);
		}
	}
	if (*text)
		fputs(ELLIPSIS, stdout);
}

/* Close @draft, and put what it has left in *@text. */
static int put_draft(FILE *draft, char **text, unsigned int limit, int error)
{
	if (fclose(draft))
		error = -ENOMEM;
	if (!error)
		put_text(*text, limit);
	free(*text);
	return error;
}

/* A user's key, spelled as in JSON. */
int dot_key(struct kshape_datum key)
{
	const char *bytes = kshape_as_bytes(&key);
	bool is_cut = key.len > KEY_BYTES;
	char *text = NULL;
	size_t size;
	FILE *draft = open_memstream(&text, &size);
	int error;

	if (!draft)
		return -errno;
	key.len = MIN(key.len, KEY_BYTES);
	while (is_cut && key.len > KEY_BYTES - 3 && continues_character(bytes[key.len]))
		key.len--;
	error = kshape_scalar_print(key, draft);
	if (is_cut && !fseek(draft, -1, SEEK_CUR))
		fputs(ELLIPSIS, draft);
	return put_draft(draft, &text, KEY_CHARACTERS, error);
}

int dot_begin(const struct request *request)
{
	char *text = NULL;
	size_t size;
	FILE *draft = open_memstream(&text, &size);
	int error;

	if (!draft)
		return -errno;
	puts("digraph kshape {\n"
	     "\tgraph [fontname=\"sans-serif\", fontsize=11, labelloc=t, labeljust=l, pad=0.15];\n"
	     "\tnode [fontname=\"sans-serif\", fontsize=11, shape=box, height=0.3];\n"
	     "\tedge [fontname=\"sans-serif\", fontsize=10, arrowsize=0.7];\n"
	     "\tlabel=<<table border=\"0\" cellpadding=\"0\" cellspacing=\"1\">");
	fputs("\t\t<tr><td align=\"left\"><font point-size=\"15\">", stdout);
	fprintf(draft, "%s ", request->operand[OPERAND_STORE]);
	error = kshape_path_print(&request->path, SIZE_MAX, draft);
	error = put_draft(draft, &text, TITLE_CHARACTERS, error);
	puts("</font></td></tr>");
	return error;
}

static void put_row(const char *style, const char *format, va_list arguments)
{
	printf("\t\t<tr><td align=\"left\"%s>", style);
	vprintf(format, arguments);
	puts("</td></tr>");
}

void dot_caption(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	put_row("", format, arguments);
	va_end(arguments);
}

/* A caption with room above it. */
void dot_heading(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	put_row(" valign=\"bottom\" height=\"26\"", format, arguments);
	va_end(arguments);
}

static struct cell box(const char *colour, unsigned int width)
{
	return (struct cell){ .colour = colour, .width = width };
}

/* It has room for its text, and for at least @characters. */
__attribute__((format(printf, 2, 3)))
static struct cell words(int characters, const char *format, ...)
{
	struct cell cell = {};
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(cell.text, sizeof(cell.text), format, arguments);
	va_end(arguments);
	cell.width = MAX(length, characters) * CHARACTER_WIDTH + CHARACTER_WIDTH / 2;
	return cell;
}

/* Graphviz stretches whatever has no fixed size. */
static void put_cells(const struct cell *cells, unsigned int count)
{
	unsigned int width = 0;

	for (unsigned int i = 0; i < count; i++)
		width += cells[i].width;
	printf("\t\t<tr><td><table border=\"0\" cellpadding=\"0\" cellspacing=\"0\" %s",
	       "align=\"left\" fixedsize=\"true\" ");
	printf("width=\"%u\" height=\"%u\"><tr>\n", width, ROW_HEIGHT);
	for (const struct cell *cell = cells; cell < cells + count; cell++) {
		printf("\t\t\t<td width=\"%u\" ", cell->width);
		if (cell->colour)
			printf("border=\"1\" color=\"%s\" bgcolor=\"%s\"></td>\n", COLOUR_LINE,
			       cell->colour);
		else
			printf("align=\"left\">%s</td>\n", cell->text);
	}
	puts("\t\t</tr></table></td></tr>");
}

void dot_histogram(struct kshape_reader table)
{
	struct histogram histogram = read_histogram(table);

	dot_heading("Buckets by length of chain");
	for (unsigned int class = 0; class < histogram.classes; class++) {
		bool and_longer = histogram.open_ended && class == CHAIN_CLASSES - 1;
		unsigned int length = bar_length(&histogram, class, BAR_WIDTH);
		const struct cell cells[] = {
			words(3, "%u%s:", class, and_longer ? "+" : ""),
			words(digits(histogram.most), "%llu", histogram.buckets[class]),
			box(COLOUR_LIVE, MAX(length, 3)),
		};

		put_cells(cells, length ? COUNT(cells) : COUNT(cells) - 1);
	}
}

static void put_legend(const struct hole_map *map)
{
	struct cell cells[2 * FILLS];
	unsigned int count = 0;

	for (enum fill fill = 0; fill < FILLS; fill++) {
		if (fill_meaning(map, fill)) {
			cells[count++] = box(fill_colours[fill], CELL_SIZE);
			cells[count++] = words(0, "\u00a0%s", fill_meaning(map, fill));
		}
	}
	dot_caption(" ");
	put_cells(cells, count);
}

void dot_hole_map(struct kshape_reader description, const char *title)
{
	struct hole_map map = read_hole_map(description);

	if (!map.runs)
		return;
	if (map.run == 1)
		dot_heading("%s", title);
	else
		dot_heading("%s, %llu to a cell", title, map.run);
	for (unsigned int first = 0; first < map.runs; first += MAP_WIDTH) {
		struct cell cells[1 + MAP_WIDTH] = {
			words(index_digits(&map, MAP_WIDTH), "%llu", first * map.run)
		};
		unsigned int count = MIN(map.runs - first, MAP_WIDTH);

		for (unsigned int i = 0; i < count; i++)
			cells[1 + i] = box(fill_colours[map.fills[first + i]], CELL_SIZE);
		put_cells(cells, 1 + count);
	}
	put_legend(&map);
}

void dot_end_captions(void)
{
	dot_caption(" ");
	puts("\t</table>>;");
}
