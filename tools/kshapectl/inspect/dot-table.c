// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A table for Graphviz: a column of buckets, each with its chain to the right. */
#include "inspect.h"

/* A node of the column is named by its first bucket. */
static void put_buckets(unsigned long long first, unsigned long long end, const char *state)
{
	printf("\tb%llu [label=\"%llu", first, first);
	if (end - first > 1)
		printf("&#8211;%llu", end - 1);
	if (state)
		printf(" %s\", style=dashed, color=\"" COLOUR_FAINT "\", fontcolor=\"" COLOUR_FAINT,
		       state);
	puts("\"];");
}

static int put_chain(struct kshape_reader chain)
{
	struct kshape_reader indices = field_items(chain, "indices");
	struct kshape_reader keys = field_items(chain, "keys");
	unsigned long long bucket = field_number(chain, "bucket");
	struct kshape_datum index, key;
	unsigned int links = 0;
	int error = 0;

	put_buckets(bucket, bucket + 1, NULL);
	while (!error && next_scalar(&indices, &index) && next_scalar(&keys, &key)) {
		printf("\tb%llu_%u [style=\"rounded,filled\", fillcolor=\"" COLOUR_LIVE "\", ",
		       bucket, links++);
		printf("width=0, label=<%llu: ", (unsigned long long)index.bits);
		error = dot_key(key);
		puts(">];");
	}
	printf("\tb%llu", bucket);
	for (unsigned int i = 0; i < links; i++)
		printf(" -> b%llu_%u", bucket, i);
	puts(";");
	return error;
}

/* Draw each node of the column, or with @as_order only name it.  @rest tells of the last. */
static int put_column(struct kshape_reader description, const char *rest, bool as_order)
{
	struct kshape_reader chains = field_items(description, "chains"), chain;
	unsigned long long buckets = field_number(find_field(description, "table"), "buckets");
	unsigned long long next = 0;
	int error = 0;

	while (!error && next < buckets) {
		struct kshape_reader before = chains;
		bool more = next_item(&chains, &chain);
		unsigned long long bucket = more ? field_number(chain, "bucket") : buckets;

		if (as_order)
			printf("%sb%llu", next ? " -> " : "", next);
		else if (next < bucket)
			put_buckets(next, bucket, more ? "empty" : rest);
		else
			error = put_chain(chain);
		if (next < bucket)
			chains = before;
		next = next < bucket ? bucket : bucket + 1;
	}
	return error;
}

static void put_facts(struct kshape_reader description, struct kshape_reader table)
{
	unsigned long long holes = field_number(table, "holes");

	dot_caption("%s with a %s table: %llu live, %llu hole%s, capacity %llu, %llu buckets",
		    field_word(description, "type").text, field_word(table, "form").text,
		    field_number(table, "live"), holes, plural(holes),
		    field_number(table, "capacity"), field_number(table, "buckets"));
}

int dot_table(struct kshape_reader description)
{
	struct kshape_reader table = find_field(description, "table");
	unsigned long long empty = read_histogram(table).buckets[0];
	unsigned long long chains = field_number(table, "buckets") - empty;
	unsigned long long drawn = count_items(field_items(description, "chains"));
	const char *rest = drawn < chains ? "not drawn" : "empty";
	bool for_writer = has_field(description, "chains");
	int error;

	put_facts(description, table);
	dot_hole_map(description, "Entries in insertion order");
	dot_histogram(table);
	if (!for_writer)
		dot_heading("Chains are not drawn: that needs write permission");
	else if (drawn < chains)
		dot_heading("The first %llu of %llu chains: bucket, then index and key", drawn,
			    chains);
	else
		dot_heading("Chains: bucket, then index and key");
	dot_end_captions();
	if (!for_writer)
		return 0;

	puts("\trankdir=LR; nodesep=0.04; ranksep=0.3;");
	printf("\tnode [width=%.1f, height=0.25, margin=\"0.1,0.02\"];\n",
	       drawn < chains ? 2.4 : 1.4);
	error = put_column(description, rest, false);
	fputs("\t{ rank=same; edge [style=invis]; ", stdout);
	put_column(description, rest, true);
	puts("; }");
	return error;
}
