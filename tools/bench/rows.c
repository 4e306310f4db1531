// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every benchmark.  A row with a new group name starts a new group. */
#include "table.h"

/* 2^17 + 1 is the worst moment for kshape: it has just doubled. */
static const size_t table_sizes[] = { 1000, 100000, 131073, 1000000, 0 };
static const size_t smaller_sizes[] = { 1000, 100000, 131073, 0 };
static const size_t largest_size[] = { 1000000, 0 };
static const size_t object_counts[] = { 1, 1000, 0 };
static const size_t many_objects[] = { 1000, 0 };
static const size_t record_counts[] = { 1000000, 0 };
/* Under emulation, jq takes three minutes for a round of all the records. */
static const size_t fewer_records[] = { 100000, 0 };
static const size_t live_sizes[] = { 1000, 100000, 0 };
static const size_t grown_size[] = { 10000000, 0 };
static const size_t any_size[] = { 1, 0 };

/* Far more lookups than a branch predictor can remember. */
#define KERNEL_READS	500000
#define SYSTEM_CALLS	32768
#define BATCHED_READS	65536
#define ROUND_TRIPS	2048
#define PACKETS		100000
#define SHARED_READS	2000000
/* Elements of the arrays that one sample searches, of which it passes over half. */
#define SEARCHED	100000000

#define ROW(group_, name_, peer_name_, target_) \
	.group = (group_), .name = (name_), .peer_name = (peer_name_), .target = (target_)

#define NUMBERS		.key_sets = RANDOM | SEQUENTIAL, .sizes = table_sizes
#define INDICES		.key_sets = SEQUENTIAL, .sizes = table_sizes
#define ALL_RECORDS	.key_sets = RECORDS, .sizes = record_counts

#define TIME(measure, verb_, stream_, our_subject, peer_subject) \
	.unit = "ns", .verb = (verb_), .stream = (stream_), \
	.ours = { measure, our_subject }, .peer = { measure, peer_subject }

#define IN_KERNEL(name) (&(const struct subject){ .in_kernel = (name) })

#define KERNEL_READ(verb, stream, ours, peer) \
	.rigs = UML, .operations = KERNEL_READS, \
	TIME(time_reads, verb, stream, IN_KERNEL(ours), IN_KERNEL(peer))

#define KERNEL_WRITE(verb, stream, ours, peer) \
	TIME(time_writes, verb, stream, IN_KERNEL(ours), IN_KERNEL(peer))

#define DEVICE(measure, verb, stream, peer) \
	.rigs = STOCK, TIME(measure, verb, stream, &device_map, peer)

#define BESIDE_C_FIELD(ours) \
	.key_sets = SEQUENTIAL, .sizes = many_objects, \
	KERNEL_READ(BENCH_GET, PRESENT, ours, "structs")

#define LIVE		.key_sets = RANDOM, .sizes = live_sizes

/* The answers are the sums that the adds return. */
#define ADDS(verb, count, peer) \
	LIVE, .operations = (count), DEVICE(time_reads, verb, PRESENT, peer)

#define READERS(name) \
	LIVE, .rigs = STOCK, .unit = "ns", .stream = PRESENT, .operations = SHARED_READS, \
	.ours = { time_two_readers, IN_KERNEL(name) }, .peer = { time_one_reader, IN_KERNEL(name) }

#define HOLDS(name) \
	.key_sets = RANDOM, .sizes = grown_size, .rigs = UML, .unit = "us", .stream = FILLING, \
	.rounds = 1, .ours = { time_longest, IN_KERNEL(name) }

#define ON_HOST(measure) .peer = { measure, NULL }, .peer_on_host = true
#define QUERY		ALL_RECORDS, .rigs = UML, .unit = "ns"
#define FILTER(measure)	QUERY, .ours = { time_our_filter, NULL }, ON_HOST(measure)

#define NATIVE_GETS(measure, subject) \
	.rigs = UML, .unit = "ns", .verb = BENCH_GET_BATCH, .stream = PRESENT, \
	.operations = KERNEL_READS, .ours = { time_reads, &device_map }, \
	.peer = { measure, subject }, .peer_on_host = true

#define GOAL(cost)	.goal = (cost), .peer = { the_goal, NULL }

#define COMMANDS	.key_sets = RECORDS, .sizes = fewer_records, .rigs = STOCK, .unit = "ns"
#define HALVES(in_kernel, in_library) \
	QUERY, .next_target = 2, .rounds = 3, .ours = { in_kernel, NULL }, .our_rest = (in_library)

const struct row rows[] = {
	{ ROW("map", "hit", "rhashtable", 2), NUMBERS,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-map", "rhashtable") },
	{ ROW("map", "hit-call", "rhashtable", 0), .key_sets = RANDOM, .sizes = table_sizes,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-map-call", "rhashtable") },
	{ ROW("map", "hit-batch", "rhashtable", 5), .key_sets = RANDOM, .sizes = largest_size,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-map-batch", "rhashtable") },
	{ ROW("map", "small-batch", "rhashtable", 0), .key_sets = RANDOM, .sizes = smaller_sizes,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-map-batch", "rhashtable") },
	{ ROW("map", "miss", "rhashtable", 3), NUMBERS,
	  KERNEL_READ(BENCH_GET, ABSENT, "kshape-map", "rhashtable") },
	{ ROW("map", "insert", "rhashtable", 3), NUMBERS, .rigs = UML | STOCK,
	  KERNEL_WRITE(BENCH_ADD, FILLING, "kshape-map", "rhashtable") },
	{ ROW("map", "delete", "rhashtable", 2), NUMBERS, .rigs = UML | STOCK,
	  KERNEL_WRITE(BENCH_DELETE, EMPTYING, "kshape-map", "rhashtable-rcu") },
	{ ROW("map", "churn", "rhashtable plus a list", 2), NUMBERS, .rigs = UML | STOCK,
	  KERNEL_WRITE(BENCH_CHURN, REPLACING, "kshape-map", "rhashtable-list") },
	{ ROW("map", "walk", "rhashtable", 10), NUMBERS,
	  KERNEL_READ(BENCH_WALK, PASSES, "kshape-map", "rhashtable") },
	{ ROW("map", "string-hit", "rhashtable", 1.5), .key_sets = WORDS, .sizes = table_sizes,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-words", "rhashtable-words") },
	{ ROW("map", "bytes", "BPF hash", 1.5), .key_sets = RANDOM, .sizes = table_sizes,
	  .rigs = STOCK, .unit = "bytes", .rounds = 1,
	  .ours = { weigh_tables, &device_map }, .peer = { weigh_leaner_bpf, NULL } },

	{ ROW("device", "floor", "an empty bpf(2)", 0), .key_sets = SEQUENTIAL, .sizes = any_size,
	  .operations = SYSTEM_CALLS,
	  DEVICE(time_reads, BENCH_NOTHING, PRESENT, &bpf_preallocated) },
	{ ROW("device", "get", "bpf(2) on a hash map", 2), NUMBERS, .operations = SYSTEM_CALLS,
	  DEVICE(time_reads, BENCH_GET, PRESENT, &bpf_preallocated) },
	{ ROW("device", "set", "bpf(2) on a hash map", 2), NUMBERS, .operations = SYSTEM_CALLS,
	  DEVICE(time_writes, BENCH_SET, PRESENT, &bpf_preallocated) },
	{ ROW("device", "set-batch", "BPF's batch calls", 3), NUMBERS,
	  DEVICE(time_writes, BENCH_ADD, FILLING, &bpf_preallocated) },
	{ ROW("device", "dump", "BPF's batch calls", 3), NUMBERS, .operations = BATCHED_READS,
	  DEVICE(time_reads, BENCH_WALK, PASSES, &bpf_preallocated) },
	{ ROW("device", "get-batch", "Redis MGET", 10), NUMBERS, .operations = BATCHED_READS,
	  DEVICE(time_reads, BENCH_GET_BATCH, PRESENT, &redis_server) },
	{ ROW("device", "get-lmdb", "LMDB", 2), NUMBERS, NATIVE_GETS(time_reads, &lmdb_table) },
	{ ROW("device", "get-node", "node's Map", 0), .key_sets = RANDOM, .sizes = table_sizes,
	  NATIVE_GETS(time_node_get, NULL) },

	{ ROW("array", "load", "XArray", 4), INDICES,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-array", "xarray") },
	{ ROW("array", "push", "XArray", 4), INDICES, .rigs = UML,
	  KERNEL_WRITE(BENCH_ADD, FILLING, "kshape-array", "xarray") },
	{ ROW("array", "search", "node's indexOf", 1), INDICES, .rigs = UML, .unit = "ns",
	  .verb = BENCH_SEARCH, .stream = SOUGHT, .operations = SEARCHED,
	  .ours = { time_reads, IN_KERNEL("kshape-array") }, ON_HOST(time_node_search) },

	{ ROW("object", "mono", "rhashtable lookup by name", 5),
	  .key_sets = SEQUENTIAL, .sizes = object_counts,
	  KERNEL_READ(BENCH_GET, PRESENT, "kshape-objects", "rhashtable-objects") },
	{ ROW("object", "cached", "a C field", 0), BESIDE_C_FIELD("kshape-objects") },
	{ ROW("object", "poly", "a C field", 0), BESIDE_C_FIELD("kshape-polymorphic") },
	{ ROW("object", "mega", "a C field", 0), BESIDE_C_FIELD("kshape-megamorphic") },
	{ ROW("object", "uncached", "a C field", 0), BESIDE_C_FIELD("kshape-uncached") },
	{ ROW("object", "bytes", "node's heap", 1), ALL_RECORDS, .rigs = UML, .unit = "bytes",
	  .rounds = 1, .ours = { weigh_our_records, NULL }, ON_HOST(weigh_node_records) },
	{ ROW("object", "bytes-goal", "the goal", 1), ALL_RECORDS, .rigs = UML, .unit = "bytes",
	  .rounds = 1, .ours = { weigh_our_records, NULL }, GOAL(96) },

	{ ROW("json", "load", "jq", 4), COMMANDS, .rounds = 3,
	  .ours = { time_our_load, NULL }, .peer = { time_jq_load, NULL } },
	{ ROW("json", "dump", "jq", 4), COMMANDS, .rounds = 3,
	  .ours = { time_our_dump, NULL }, .peer = { time_jq_dump, NULL } },
	{ ROW("json", "load-node", "node's JSON.parse", 1),
	  HALVES(time_building, time_parsing), ON_HOST(time_node_parse) },
	{ ROW("json", "dump-node", "node's JSON.stringify", 1),
	  HALVES(time_reading_out, time_printing), ON_HOST(time_node_stringify) },

	{ ROW("query", "filter", "node's optimised filter", 2), FILTER(time_node_filter) },
	{ ROW("query", "tier", "the baseline tier", 3), QUERY,
	  .ours = { time_optimised_tier, NULL }, .peer = { time_baseline_tier, NULL } },
	{ ROW("query", "sqlite", "SQLite on columns", 0), FILTER(time_sqlite_filter) },
	{ ROW("query", "jq", "jq", 0), FILTER(time_jq_filter) },
	{ ROW("query", "4-shapes", "node's optimised filter", 0), FILTER(time_node_filter),
	  .shapes = 4 },
	{ ROW("query", "20-shapes", "node's optimised filter", 0), FILTER(time_node_filter),
	  .shapes = 20 },

	{ ROW("live", "add", "a BPF program on a hash", 1),
	  ADDS(BENCH_INCREMENT, SYSTEM_CALLS, &bpf_counters) },
	{ ROW("live", "add-batch", "a BPF program on a hash", 0),
	  ADDS(BENCH_INCREMENT_BATCH, BATCHED_READS, &bpf_counters) },
	{ ROW("live", "incr", "Redis INCR", 1),
	  ADDS(BENCH_INCREMENT, ROUND_TRIPS, &redis_counters) },
	{ ROW("live", "incr-batch", "Redis INCR, pipelined", 0),
	  ADDS(BENCH_INCREMENT_BATCH, SYSTEM_CALLS, &redis_counters) },
	{ ROW("live", "count", "rhashtable with atomics", 0), LIVE, .rigs = UML | STOCK,
	  .operations = PACKETS,
	  KERNEL_WRITE(BENCH_INCREMENT, PRESENT, "kshape-counters", "rhashtable-counters") },
	{ ROW("live", "readers", "one reader", 1.9), READERS("kshape-map") },
	{ ROW("live", "rig-limit", "one reader of rhashtable", 0), READERS("rhashtable") },
	{ ROW("live", "hold", "the goal", 1), HOLDS("kshape-holds"), GOAL(200) },
	{ ROW("live", "hold-raw", "a loop that does nothing", 0), HOLDS("kshape-holds-raw"),
	  .peer = { time_longest, IN_KERNEL("idle-loop") } },

	{}
};
