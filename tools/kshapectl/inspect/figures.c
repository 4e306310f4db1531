// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The histogram of chains and the map of holes, whatever they are drawn on. */
#include <sys/param.h>

#include "inspect.h"

int digits(unsigned long long number)
{
	return snprintf(NULL, 0, "%llu", number);
}

struct histogram read_histogram(struct kshape_reader table)
{
	struct kshape_reader counts = field_items(table, "chain_lengths");
	struct histogram histogram = {};
	struct kshape_datum count;

	while (histogram.classes < CHAIN_CLASSES && next_scalar(&counts, &count)) {
		histogram.buckets[histogram.classes++] = count.bits;
		histogram.most = MAX(histogram.most, count.bits);
	}
	histogram.open_ended = field_number(table, "longest") >= CHAIN_CLASSES;
	return histogram;
}

/* Rounded up, so that one long chain in a million still shows. */
unsigned int bar_length(const struct histogram *histogram, unsigned int class, unsigned int full)
{
	return howmany(histogram->buckets[class] * full, MAX(histogram->most, 1));
}

static enum fill fill_of(unsigned long long holes, unsigned long long places)
{
	if (!holes)
		return FILL_LIVE;
	if (holes == places)
		return FILL_HOLES;
	return 2 * holes < places ? FILL_FEW_HOLES : FILL_MANY_HOLES;
}

struct hole_map read_hole_map(struct kshape_reader description)
{
	struct kshape_reader source = find_field(description, "hole_map");
	struct kshape_reader counts = field_items(source, "holes");
	struct hole_map map = { .run = MAX(field_number(source, "run"), 1) };
	unsigned long long used = field_number(source, "used");
	struct kshape_datum holes;

	map.runs = MIN(howmany(field_number(source, "room"), map.run), RUNS_MAX);
	for (unsigned int i = 0; i < map.runs && next_scalar(&counts, &holes); i++)
		map.fills[i] = fill_of(holes.bits, MIN(map.run, used - i * map.run));
	return map;
}

/* Return: The width of the index that starts the last row, if a row has @runs runs. */
int index_digits(const struct hole_map *map, unsigned int runs)
{
	return digits((map->runs - 1) / runs * runs * map->run);
}

/* Return: The words for @fill in a legend, or NULL if @map does not have it. */
const char *fill_meaning(const struct hole_map *map, enum fill fill)
{
	static const char *const of_one[FILLS] = {
		[FILL_SPARE] = "spare", [FILL_LIVE] = "live", [FILL_HOLES] = "hole",
	};
	static const char *const of_many[FILLS] = {
		[FILL_SPARE] = "spare",
		[FILL_LIVE] = "no holes",
		[FILL_FEW_HOLES] = "under half holes",
		[FILL_MANY_HOLES] = "half or more holes",
		[FILL_HOLES] = "all holes",
	};

	for (unsigned int i = 0; i < map->runs; i++)
		if (map->fills[i] == fill)
			return (map->run == 1 ? of_one : of_many)[fill];
	return NULL;
}
