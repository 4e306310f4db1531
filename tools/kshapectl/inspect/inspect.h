/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Pictures of the kernel's descriptions: for Graphviz, and for a terminal. */
#ifndef KSHAPECTL_INSPECT_H
#define KSHAPECTL_INSPECT_H

#include "../kshapectl.h"

/* These stay apart for colour-blind readers, and in grey. */
#define COLOUR_LIVE	"#cfe3f5"
#define COLOUR_HOLE	"#e08214"
#define COLOUR_SUBJECT	"#ffe9a8"
#define COLOUR_PATH	"#1f5fa8"
#define COLOUR_LINE	"#b0b0b0"
#define COLOUR_FAINT	"#767676"

#define ELLIPSIS	"\u2026"

/* The kernel's last class of chains also counts longer ones. */
#define CHAIN_CLASSES	8
#define RUNS_MAX	256

/* A word of the kernel's own, such as a kind.  It is safe in any label. */
struct word {
	char text[32];
};

/**
 * struct histogram - how many of a table's buckets have chains of each length
 * @classes: how many lengths there are, from 0
 * @open_ended: whether the last also counts longer chains
 * @buckets: by length
 * @most: the greatest of those
 */
struct histogram {
	unsigned int classes;
	bool open_ended;
	unsigned long long buckets[CHAIN_CLASSES];
	unsigned long long most;
};

enum fill { FILL_SPARE, FILL_LIVE, FILL_FEW_HOLES, FILL_MANY_HOLES, FILL_HOLES, FILLS };

/**
 * struct hole_map - a table's entries or an array's elements, in runs of one length
 * @run: that length
 * @runs: how many there are
 * @fills: what each holds
 */
struct hole_map {
	unsigned long long run;
	unsigned int runs;
	enum fill fills[RUNS_MAX];
};

/* figures.c */
int digits(unsigned long long number);
struct histogram read_histogram(struct kshape_reader table);
unsigned int bar_length(const struct histogram *histogram, unsigned int class, unsigned int full);
struct hole_map read_hole_map(struct kshape_reader description);
int index_digits(const struct hole_map *map, unsigned int runs);
const char *fill_meaning(const struct hole_map *map, enum fill fill);

/* terminal.c */
void print_histogram(struct kshape_reader table);
void print_hole_map(struct kshape_reader description);

/* dot.c */
const char *plural(unsigned long long count);
struct word field_word(struct kshape_reader object, const char *name);
int dot_key(struct kshape_datum key);
int dot_begin(const struct request *request);
__attribute__((format(printf, 1, 2)))
void dot_caption(const char *format, ...);
__attribute__((format(printf, 1, 2)))
void dot_heading(const char *format, ...);
void dot_histogram(struct kshape_reader table);
void dot_hole_map(struct kshape_reader description, const char *title);
void dot_end_captions(void);

/* dot-table.c, dot-kinds.c and dot-shapes.c go on from dot_begin(), up to the last brace. */
int dot_table(struct kshape_reader description);
int dot_kinds(struct kshape_reader description);
int dot_shapes(struct kshape_reader description);

#endif /* KSHAPECTL_INSPECT_H */
