// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The lattice of elements kinds for Graphviz, with the path that one array took.  Each kind has
 * a fixed place, or the path would pull the lattice out of shape.
 */
#include <sys/param.h>

#include "inspect.h"

static const char *const levels[][2] = {
	{ "PACKED_SMI", "HOLEY_SMI" },
	{ "PACKED_DOUBLE", "HOLEY_DOUBLE" },
	{ "PACKED_ELEMENTS", "HOLEY_ELEMENTS" },
	{ "PACKED_NONEXTENSIBLE", "HOLEY_NONEXTENSIBLE" },
	{ "PACKED_SEALED", "HOLEY_SEALED" },
	{ "PACKED_FROZEN", "HOLEY_FROZEN" },
};

/* Those with integrity are drawn only as far as the array has come. */
#define USUAL_LEVELS	3
/* An array that keeps turning sparse and dense again would fill the page. */
#define DRAWN_CHANGES	8
/* In inches. */
#define COLUMN_PITCH	3.4
#define LEVEL_PITCH	0.7

/* Oldest first. */
struct path {
	unsigned int count;
	struct change {
		unsigned long long number;
		struct word from, to, cause;
	} changes[DRAWN_CHANGES];
};

static struct path read_path(struct kshape_reader description)
{
	struct kshape_reader items = field_items(description, "latest_changes"), item;
	struct path path = { .count = MIN(count_items(items), DRAWN_CHANGES) };
	unsigned long long number = MAX(field_number(description, "changes"), path.count);

	for (unsigned int i = path.count; i && next_item(&items, &item); i--)
		path.changes[i - 1] = (struct change){
			number--, field_word(item, "from"), field_word(item, "to"),
			field_word(item, "cause"),
		};
	return path;
}

/* Return: How many levels it takes to show @kind, or 0 if it is on none. */
static unsigned int levels_for(const char *kind)
{
	unsigned int count = COUNT(levels);

	while (count && strcmp(kind, levels[count - 1][0]) != 0 &&
	       strcmp(kind, levels[count - 1][1]) != 0)
		count--;
	return count;
}

/* Return: The first such change from @start on, or the count of changes. */
static unsigned int find_change(const struct path *path, unsigned int start, const char *from,
				const char *to)
{
	while (start < path->count && (strcmp(path->changes[start].from.text, from) != 0 ||
				       strcmp(path->changes[start].to.text, to) != 0))
		start++;
	return start;
}

static void put_unless_taken(const struct path *path, const char *from, const char *to)
{
	if (find_change(path, 0, from, to) == path->count)
		printf("\t%s -> %s;\n", from, to);
}

static void put_lattice(const struct path *path, const char *kind)
{
	unsigned int count = MAX(levels_for(kind), USUAL_LEVELS);

	for (unsigned int i = 0; i < path->count; i++)
		count = MAX(count, levels_for(path->changes[i].from.text));
	puts("\tlayout=neato; splines=true; esep=\"+6\"; sep=\"+8\";\n"
	     "\tnode [width=2.2, color=\"" COLOUR_LINE "\", fontcolor=\"" COLOUR_FAINT "\"];\n"
	     "\tedge [color=\"" COLOUR_LINE "\"];");
	for (unsigned int i = 0; i < count; i++) {
		for (unsigned int holey = 0; holey < 2; holey++) {
			printf("\t%s [pos=\"%.1f,%.1f!\"];\n", levels[i][holey],
			       holey * COLUMN_PITCH, (count - i) * LEVEL_PITCH);
			if (i)
				put_unless_taken(path, levels[i - 1][holey], levels[i][holey]);
		}
		put_unless_taken(path, levels[i][0], levels[i][1]);
	}
	printf("\tDICTIONARY [pos=\"%.1f,0!\"];\n", COLUMN_PITCH / 2);
}

static void put_kind(const char *kind, const char *colour)
{
	printf("\t%s [color=black, fontcolor=black, style=filled, fillcolor=\"%s\"];\n",
	       kind, colour);
}

/* A change that comes again shares the first one's arrow. */
static void put_path(const struct path *path)
{
	puts("\tedge [color=\"" COLOUR_PATH "\", fontcolor=\"" COLOUR_PATH "\", penwidth=2];");
	for (unsigned int i = 0; i < path->count; i++) {
		const char *from = path->changes[i].from.text, *to = path->changes[i].to.text;

		if (find_change(path, 0, from, to) < i)
			continue;
		put_kind(from, COLOUR_LIVE);
		printf("\t%s -> %s [label=\" ", from, to);
		for (unsigned int j = i; j < path->count; j = find_change(path, j + 1, from, to))
			printf("%llu ", path->changes[j].number);
		puts("\"];");
	}
}

static void put_captions(const struct path *path)
{
	unsigned long long all = path->count ? path->changes[path->count - 1].number : 0;

	if (path->count < all)
		dot_heading("Kinds: the last %u of %llu%s changes", path->count, all,
			    all == UINT8_MAX ? " or more" : "");
	else
		dot_heading("Kinds: %llu change%s since it was made", all, plural(all));
	for (unsigned int i = 0; i < path->count; i++) {
		const struct change *change = &path->changes[i];

		dot_caption("%llu. %s: %s to %s", change->number, change->cause.text,
			    change->from.text, change->to.text);
	}
}

int dot_kinds(struct kshape_reader description)
{
	struct word kind = field_word(description, "kind");
	bool typed = !levels_for(kind.text) && strcmp(kind.text, "DICTIONARY") != 0;
	unsigned long long holes = field_number(description, "holes");
	struct path path = read_path(description);

	dot_caption("array: length %llu, %llu hole%s, capacity %llu",
		    field_number(description, "length"), holes, plural(holes),
		    field_number(description, "capacity"));
	dot_hole_map(description, "Elements by index");
	if (typed)
		dot_heading("Kind: a typed array keeps the one that it was made with");
	else
		put_captions(&path);
	dot_end_captions();

	if (!typed) {
		put_lattice(&path, kind.text);
		put_path(&path);
	}
	put_kind(kind.text, COLOUR_SUBJECT);
	return 0;
}
