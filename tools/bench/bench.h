/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A row is one job with a target.  A trial is a row at one size on one key set, in
 * which two sides, ours and the peer's, take turns to give samples.
 */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "module/protocol.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

enum rig { UML = 1, STOCK = 2, NATIVE = 4 };

enum key_set { RANDOM = 1, SEQUENTIAL = 2, WORDS = 4, RECORDS = 8, STRIDED = 16, LONG_KEYS = 32 };

/* Which keys a verb is applied to. */
enum stream {
	PRESENT,	/* keys of the table, in an order that never repeats */
	ABSENT,		/* the same, of keys that it lacks */
	FILLING,	/* its keys in their own order, into an empty table */
	EMPTYING,	/* each key once, shuffled */
	REPLACING,	/* as many new keys, then the first ones again */
	PASSES,		/* one for each walk */
	SOUGHT,		/* as many, each for a search from the start */
};

struct keys {
	uint64_t *items;
	size_t count;
	char *text;	/* for words, the bytes that the items point into */
	size_t text_size;
};

struct trial {
	const struct row *row;
	enum key_set key_set;
	size_t size;
	struct keys present;
	struct keys absent;
	struct keys stream;	/* for this round */
	uint32_t *order;	/* a shuffle of 0 to size - 1, in progress */
	size_t drawn;
	uint64_t random;
};

struct sample {
	double cost;
	struct bench_tally answer;
};

struct side {
	const struct trial *trial;
	const struct subject *subject;
	struct table *table;	/* kept from round to round if the verb allows */
};

typedef struct sample measure_fn(struct side *side);

struct contender {
	measure_fn *measure;
	const struct subject *subject;
};

struct row {
	const char *group;
	const char *name;
	const char *peer_name;
	const char *unit;
	double target;		/* the peer's cost over ours; 0 if the row only informs */
	double next_target;	/* once that is met, or 0 */
	unsigned int rigs;
	unsigned int key_sets;
	const size_t *sizes;	/* up to a 0 */
	enum bench_verb verb;
	enum stream stream;
	size_t operations;	/* in a sample, if the stream has no length of its own */
	struct contender ours;
	struct contender peer;
	measure_fn *our_rest;	/* on the host; its cost and its answer are added to ours */
	double goal;		/* a cost that takes the peer's place */
	unsigned int shapes;	/* key orders among the records, if more than one */
	unsigned int rounds;	/* if not as many as there is time for */
	bool peer_on_host;	/* a program, which a guest would slow down */
	const struct scene *scene;	/* in the survey, instead of keys */
	const struct probe *probe;
};

/* rows.c; the last has no group. */
extern const struct row rows[];

/* survey.c; likewise. */
const struct row *survey_rows(void);
const char *scene_name(const struct scene *scene);

/* keys.c */
uint64_t next_random(uint64_t *state);
void keys_generate(struct trial *trial);
void keys_next_stream(struct trial *trial);
void keys_free(struct trial *trial);

/* timing.c, memory.c and records.c */
measure_fn time_reads, time_writes, time_one_reader, time_two_readers;
measure_fn time_longest, the_goal;
measure_fn weigh_tables, weigh_leaner_bpf;
measure_fn time_our_load, time_our_dump, time_jq_load, time_jq_dump;
measure_fn weigh_our_records, weigh_node_records;

/* json-halves.c */
measure_fn time_parsing, time_building, time_reading_out, time_printing;

/* queries.c and peer-programs.c */
measure_fn time_our_filter, time_optimised_tier, time_baseline_tier;
measure_fn time_node_filter, time_node_search, time_sqlite_filter, time_jq_filter;
measure_fn time_node_get, time_node_parse, time_node_stringify;

/* host.c */
struct sample parse_sample(const char *text);
struct sample ask_host(const struct trial *trial, size_t round, bool ours);
void serve_guest(void);

#endif
