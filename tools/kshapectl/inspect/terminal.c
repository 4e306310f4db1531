// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Figures for a terminal.  They are ASCII and fit 80 columns, as a serial console needs. */
#include "inspect.h"

#define BAR_WIDTH	50
#define MAP_WIDTH	64

static const char fill_marks[FILLS] = {
	[FILL_SPARE] = '_', [FILL_LIVE] = '#', [FILL_FEW_HOLES] = '+', [FILL_MANY_HOLES] = ':',
	[FILL_HOLES] = '.',
};

void print_histogram(struct kshape_reader table)
{
	struct histogram histogram = read_histogram(table);

	puts("\nbuckets by length of chain");
	for (unsigned int class = 0; class < histogram.classes; class++) {
		bool and_longer = histogram.open_ended && class == CHAIN_CLASSES - 1;
		unsigned int length = bar_length(&histogram, class, BAR_WIDTH);

		printf("  %u%c %*llu%s", class, and_longer ? '+' : ' ', digits(histogram.most),
		       histogram.buckets[class], length ? "  " : "");
		while (length--)
			putchar('#');
		putchar('\n');
	}
}

void print_hole_map(struct kshape_reader description)
{
	struct hole_map map = read_hole_map(description);

	if (map.run == 1)
		fputs("\nholes by index", stdout);
	else
		printf("\nholes by index, %llu to a mark", map.run);
	for (unsigned int i = 0; i < map.runs; i++) {
		if (i % MAP_WIDTH == 0)
			printf("\n  %*llu  ", index_digits(&map, MAP_WIDTH), i * map.run);
		putchar(fill_marks[map.fills[i]]);
	}
	putchar('\n');
	for (enum fill fill = 0; fill < FILLS; fill++)
		if (fill_meaning(&map, fill))
			printf("  %c %s", fill_marks[fill], fill_meaning(&map, fill));
	putchar('\n');
}
