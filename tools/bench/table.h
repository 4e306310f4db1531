/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One way to drive every subject, whether its loops are in this program or in the kernel. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "bench.h"

/* Keys in each batch call, on both sides. */
#define BATCH 1024

/* Given at most BATCH keys. */
typedef void (*verb_fn)(void *state, const uint64_t *keys, size_t count, struct bench_tally *tally);

struct subject {
	const char *in_kernel;	/* its name in kshape-bench.ko, instead of the rest */
	void *(*create)(size_t size);
	void (*destroy)(void *state);
	verb_fn verbs[BENCH_VERBS];	/* but for BENCH_WALK */
	void (*walk)(void *state, struct bench_tally *tally);
	/* Optional: collect the answers that a pipeline still owes. */
	void (*finish)(void *state, struct bench_tally *tally);
};

extern const struct subject device_map, bpf_preallocated, bpf_on_demand, redis_server;
extern const struct subject bpf_counters, redis_counters, lmdb_table;

/* What BENCH_SET stores, so that a write which is lost shows. */
static inline uint32_t second_value(uint64_t key)
{
	return bench_value(~key);
}

/* Only a subject in the kernel can have @copies other than 1; a verb is applied to each. */
struct table *table_create(const struct subject *subject, size_t size, size_t copies);
void table_destroy(struct table *table);

/* The cost is the nanoseconds that all of it took. */
struct sample table_apply(struct table *table, enum bench_verb verb, const struct keys *keys);

/* A digest of all its keys and values. */
struct bench_tally table_contents(struct table *table);

#endif
