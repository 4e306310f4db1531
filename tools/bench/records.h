/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The records that several groups use, the same in every process, and commands that read them. */
#ifndef BENCH_RECORDS_H
#define BENCH_RECORDS_H

#include "bench.h"

struct kshape_store;

/* Of the record with an id. */
#define RECORD_NAME	"user_%08zu"
#define RECORD_FILTER	"u => u.age > 30 && u.country === \"KR\""

/* Runs in each sample.  The first half warm up, and the median of the rest counts. */
#define QUERY_RUNS	10
#define JSON_RUNS	2

struct record {
	int age;
	const char *country;
	int hundredths;		/* of the score */
	bool active;
};

/* *@random is 0 for the first. */
struct record next_record(uint64_t *random);

/* A JSON file, and the name of a store, with as many records and shapes as the trial has. */
const char *records_path(const struct side *side);
const char *records_store(const struct side *side);

/* What a command printed, and when, in nanoseconds from its start. */
struct output {
	const char *text;
	size_t size;
	uint64_t first_byte, last_byte, exit;
};

struct output run_command(const char *const *command);
struct output run_jq(const struct side *side, const char *filter);

/* queries.c.  @run gives the cost of one whole run, and this the cost for each record. */
struct sample typical_of(size_t runs, struct side *side, measure_fn *run);
struct bench_tally tally_ids(struct kshape_store *store, uint32_t array);

#endif
