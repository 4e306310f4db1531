/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A subject is a data structure that is measured: one of kshape's, or a peer. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <linux/bits.h>
#include <linux/slab.h>

#include "protocol.h"

/* Keys for one call of a verb: few enough for one read section. */
#define BENCH_CHUNK_KEYS 1024

struct bench_chunk {
	const u64 *keys;
	const u64 *end;
	const char *text;
};

/* The bounds are copied so that no loop reloads them after each call. */
#define bench_for_each_key(key, chunk) \
	for (const u64 *(key) = (chunk)->keys, *const last = (chunk)->end; (key) < last; (key)++)

typedef int (*bench_verb_fn)(void *table, const struct bench_chunk *chunk,
			     struct bench_tally *tally);

/**
 * struct bench_subject - how to drive a data structure
 * @name: what the program asks for
 * @size: bytes of a table, which starts as zeros
 * @words: whether its keys are words, not numbers
 * @init: make it empty
 * @settle: finish the work that writes have put off, other than RCU callbacks; optional
 * @destroy: free what it holds
 * @verbs: the loops that are timed; those that it lacks are %NULL
 * @longest: for %BENCH_LONGEST, instead of a table and verbs
 */
struct bench_subject {
	const char *name;
	size_t size;
	bool words;
	int (*init)(void *table);
	void (*settle)(void *table);
	void (*destroy)(void *table);
	bench_verb_fn verbs[BENCH_VERBS];
	int (*longest)(const struct bench_chunk *all, u64 *nanoseconds);
};

extern const struct bench_subject bench_kshape_map_call, bench_kshape_map_batch;
extern const struct bench_subject bench_kshape_map, bench_kshape_words, bench_kshape_array,
	bench_kshape_objects, bench_rhashtable, bench_rhashtable_rcu, bench_rhashtable_list,
	bench_rhashtable_words, bench_rhashtable_objects, bench_xarray, bench_structs,
	bench_kshape_polymorphic, bench_kshape_megamorphic, bench_kshape_uncached;
extern const struct bench_subject bench_kshape_counters, bench_rhashtable_counters;
extern const struct bench_subject bench_kshape_colliding;
extern const struct bench_subject bench_kshape_holds, bench_kshape_holds_raw, bench_idle_loop;

/* A 5-tuple of IPv4 with no padding, made from a key. */
struct bench_flow {
	u64 addresses;
	u32 ports;
	u8 protocol;
} __packed;

static inline struct bench_flow bench_flow_of(u64 key)
{
	return (struct bench_flow){ key, bench_value(key), 17 };
}

static inline u32 bench_packet_length(u64 key)
{
	return 40 + (key & 1023);
}

static inline void bench_count_flow(struct bench_tally *tally, const struct bench_flow *flow,
				    u64 packets, u64 bytes)
{
	bench_count(tally, flow->addresses ^ packets << 32 ^ bytes);
}

struct bench_name {
	const char *bytes;
	u8 len;
};

static inline struct bench_name bench_word(const char *text, u64 key)
{
	return (struct bench_name){ text + (key >> BENCH_WORD_LENGTH_BITS), (u8)key };
}

/* The properties of each object, and the one that is read.  Objects are numbered from 0. */
#define BENCH_PROPERTIES	{ "id", "name", "age", "country", "score", "active" }
#define BENCH_READ_PROPERTY	"age"
#define BENCH_OBJECTS_MAX	4096

const struct bench_subject *bench_find_probe(const char *name);

u64 bench_busy_nanoseconds(void);
int bench_time_readers(const struct bench_subject *subject, void *table,
		       const struct bench_chunk *all, struct bench_apply *request);

struct kmem_cache *bench_cache(size_t size);
int bench_caches_init(void);
void bench_caches_exit(void);

#endif
