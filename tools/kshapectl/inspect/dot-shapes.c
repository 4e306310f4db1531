// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A store's shape tree for Graphviz.  Only the shapes with the most objects are chosen, so that
 * any tree gives a small picture.  There is a box for each of them and for each fork on the way
 * to them, which lists the properties that were added since the box before it.
 */
#include <stdlib.h>

#include "inspect.h"

#define CHOSEN_MAX	16
/* A longer run of properties loses its middle. */
#define LINES_MAX	7

struct tally {
	unsigned long long shapes;
	unsigned long long objects;
};

struct shape {
	struct kshape_reader row;
	struct shape *parent;
	unsigned long long id;
	unsigned long long objects;
	bool chosen;
	unsigned int branches;	/* its children that are drawn */
	struct tally left_out;	/* what branches off here and is not drawn */
};

/* Each shape comes after its parent, and the first is the empty one. */
struct tree {
	struct shape *shapes;
	size_t count;
	unsigned long long subject;
	unsigned long long objects;
};

static void read_tree(struct tree *tree, struct kshape_reader rows)
{
	struct kshape_reader row;

	for (size_t i = 0; i < tree->count && next_item(&rows, &row); i++) {
		struct shape *parent = i ? &tree->shapes[i - 1] : NULL;
		unsigned long long parent_id = field_number(row, "parent");

		while (parent && parent->parent && parent->id != parent_id)
			parent = parent->parent;
		tree->shapes[i] = (struct shape){
			.row = row,
			.parent = parent,
			.id = field_number(row, "shape"),
			.objects = field_number(row, "objects"),
		};
		tree->shapes[i].chosen = !i || tree->shapes[i].id == tree->subject;
		tree->objects += tree->shapes[i].objects;
	}
}

static void choose_fullest(struct tree *tree)
{
	struct shape *fullest = NULL;

	for (struct shape *shape = tree->shapes; shape < tree->shapes + tree->count; shape++)
		if (!shape->chosen && (!fullest || shape->objects > fullest->objects) &&
		    shape->objects)
			fullest = shape;
	if (fullest)
		fullest->chosen = true;
}

static bool is_drawn(const struct shape *shape)
{
	return shape->chosen || shape->branches;
}

static bool has_box(const struct shape *shape)
{
	return shape->chosen || shape->branches > 1;
}

/* Children first, tell each parent what is drawn below it, and what is not. */
static void prune(struct tree *tree)
{
	for (struct shape *shape = tree->shapes + tree->count - 1; shape->parent; shape--) {
		if (is_drawn(shape)) {
			shape->parent->branches++;
		} else {
			shape->parent->left_out.shapes += shape->left_out.shapes + 1;
			shape->parent->left_out.objects += shape->left_out.objects + shape->objects;
		}
	}
}

static int put_property(const struct shape *shape)
{
	struct word attributes = field_word(shape->row, "attributes");
	int error = 0;

	/* With no offset, it is the kernel's word for a step that adds no property. */
	if (field_value(shape->row, "offset").type == KSHAPE_STRING) {
		fputs(field_word(shape->row, "name").text, stdout);
	} else {
		error = dot_key(field_value(shape->row, "name"));
		printf(": %s", field_word(shape->row, "representation").text);
		if (strcmp(attributes.text, "wec") != 0)
			printf(" (%s)", attributes.text);
	}
	fputs("<br/>", stdout);
	return error;
}

static const struct shape *ancestor(const struct shape *shape, unsigned int steps)
{
	while (steps--)
		shape = shape->parent;
	return shape;
}

/* The @count properties that end with that of @shape. */
static int put_properties(const struct shape *shape, unsigned int count)
{
	unsigned int skipped = count > LINES_MAX ? count - (LINES_MAX - 1) : 0;
	int error = 0;

	for (unsigned int i = 0; i < count && !error; i++) {
		if (skipped && i == LINES_MAX / 2) {
			printf(ELLIPSIS " %u more<br/>", skipped);
			i += skipped;
		}
		error = put_property(ancestor(shape, count - 1 - i));
	}
	return error;
}

static int put_box(const struct tree *tree, const struct shape *shape)
{
	const struct shape *before = shape->parent;
	struct tally left_out = shape->left_out;
	unsigned int count = 1;
	int error;

	for (; before && !has_box(before); before = before->parent, count++) {
		left_out.shapes += before->left_out.shapes + !!before->objects;
		left_out.objects += before->left_out.objects + before->objects;
	}
	printf("\ts%llu [label=<<table border=\"0\" cellborder=\"1\" ", shape->id);
	fputs("cellspacing=\"0\" cellpadding=\"3\">", stdout);
	printf("<tr><td bgcolor=\"%s\">shape %llu: %llu object%s</td></tr>",
	       shape->id == tree->subject ? COLOUR_SUBJECT : shape->objects ? COLOUR_LIVE : "white",
	       shape->id, shape->objects, plural(shape->objects));
	fputs("<tr><td align=\"left\" balign=\"left\">", stdout);
	error = put_properties(shape, count);
	fputs("</td></tr>", stdout);
	if (left_out.shapes)
		printf("<tr><td><font color=\"%s\">+ %llu shape%s, %llu object%s</font></td></tr>",
		       COLOUR_FAINT, left_out.shapes, plural(left_out.shapes),
		       left_out.objects, plural(left_out.objects));
	puts("</table>>];");
	if (before)
		printf("\ts%llu -> s%llu;\n", before->id, shape->id);
	return error;
}

static void put_captions(const struct tree *tree)
{
	unsigned long long shown = 0;

	for (size_t i = 0; i < tree->count; i++)
		shown += has_box(&tree->shapes[i]) ? tree->shapes[i].objects : 0;
	dot_caption("object of shape %llu, in a store with %zu shape%s and %llu object%s in them",
		    tree->subject, tree->count, plural(tree->count), tree->objects,
		    plural(tree->objects));
	if (shown < tree->objects)
		dot_caption("Drawn: its shape, and the %d others with the most objects. %s",
			    CHOSEN_MAX, "A + counts the rest that branch off from a box.");
	dot_end_captions();
}

int dot_shapes(struct kshape_reader description)
{
	struct kshape_reader rows = field_items(description, "shapes");
	struct tree tree = {
		.count = count_items(rows),
		.subject = field_number(description, "shape"),
	};
	int error = 0;

	tree.shapes = calloc(tree.count, sizeof(*tree.shapes));
	if (!tree.shapes)
		return -ENOMEM;
	read_tree(&tree, rows);
	for (int i = 0; i < CHOSEN_MAX; i++)
		choose_fullest(&tree);
	prune(&tree);

	put_captions(&tree);
	puts("\trankdir=LR; nodesep=0.15; ranksep=0.35;\n\tnode [shape=plain];");
	for (size_t i = 0; i < tree.count && !error; i++)
		if (has_box(&tree.shapes[i]))
			error = put_box(&tree, &tree.shapes[i]);
	free(tree.shapes);
	return error;
}
