// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Our queries over the records.  Each is one system call, whose own cost is lost among the rows. */
#include <err.h>
#include <libkshape.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "jobs.h"
#include "records.h"
#include "system.h"

/* A function is optimised at its 1,000th call. */
#define COLD_ROWS 999

/* A worker frees what is given up, after a tick and a grace period. */
#define FREEING_MICROSECONDS 50000

/* For one sample. */
static struct {
	struct kshape_store *store;
	struct kshape_code *code;
	struct kshape_query hot;
	uint32_t last_result;
	struct kshape_query_op *slices;
	uint32_t slice_count;
	uint32_t empty;
} state;

static int by_cost(const void *a, const void *b)
{
	double first = ((const struct sample *)a)->cost, second = ((const struct sample *)b)->cost;

	return (first > second) - (first < second);
}

struct sample typical_of(size_t runs, struct side *side, measure_fn *run)
{
	struct sample samples[QUERY_RUNS], *timed = samples + runs / 2;

	for (size_t i = 0; i < runs; i++) {
		samples[i] = run(side);
		samples[i].cost /= (double)side->trial->size;
	}
	qsort(timed, runs / 2, sizeof(*timed), by_cost);
	return timed[runs / 4];
}

static uint32_t load_filter(void)
{
	uint32_t function;

	must(kshape_function_load(state.store, kshape_code_program(state.code), &function));
	return function;
}

/* So that no figure passes for that of another tier. */
static void expect_tier(uint32_t function, const char *tier)
{
	struct kshape_buffer description = {};
	struct kshape_datum item = {};
	struct kshape_reader reader;

	must(kshape_function_explain(state.store, function, &description));
	reader = kshape_reader(&description);
	while (item.len != strlen("tier") || memcmp(item.chars, "tier", item.len) != 0)
		must(kshape_wire_next(&reader, &item));
	must(kshape_wire_next(&reader, &item));
	if (item.len != strlen(tier) || memcmp(kshape_as_bytes(&item), tier, item.len) != 0)
		errx(1, "the filter is not in the %s tier", tier);
	kshape_buffer_free(&description);
}

static void begin(const struct side *side)
{
	must(kshape_open(records_store(side), KSHAPE_OPEN_WRITE, &state.store));
	must(kshape_compile(RECORD_FILTER, 0, &state.code, NULL));
	state.hot = (struct kshape_query){ .where = load_filter() };
	state.last_result = 0;
}

static struct sample end(struct sample sample)
{
	kshape_code_free(state.code);
	kshape_close(state.store);
	return sample;
}

/* The last result is freed first, outside the time, as node's mostly is. */
static struct sample collect(struct side *)
{
	uint64_t start;

	if (state.last_result)
		must(kshape_close_handle(state.store, state.last_result));
	usleep(FREEING_MICROSECONDS);
	start = now();
	must(kshape_query_collect(state.store, KSHAPE_AT(NULL), &state.hot, &state.last_result));
	return (struct sample){ .cost = (double)(now() - start) };
}

/* By a dump, so that no query vouches for another. */
struct bench_tally tally_ids(struct kshape_store *store, uint32_t array)
{
	struct kshape_buffer document = {};
	struct bench_tally tally = {};
	struct kshape_reader reader;
	struct kshape_datum item;

	must(kshape_dump(store, KSHAPE_HANDLE(array), &document));
	reader = kshape_reader(&document);
	while (reader.next < reader.end) {
		must(kshape_wire_next(&reader, &item));
		if (item.len != strlen("id") || memcmp(item.chars, "id", item.len) != 0)
			continue;
		must(kshape_wire_next(&reader, &item));
		bench_count(&tally, item.bits);
	}
	kshape_buffer_free(&document);
	return tally;
}

struct sample time_our_filter(struct side *side)
{
	struct sample sample;

	begin(side);
	sample = typical_of(QUERY_RUNS, side, collect);
	sample.answer = tally_ids(state.store, state.last_result);
	return end(sample);
}

/* The tiers only count, since making an array of the results is no part of either. */
static struct sample count_hot(struct side *)
{
	uint64_t start = now(), count;

	must(kshape_query_count(state.store, KSHAPE_AT(NULL), &state.hot, &count));
	return (struct sample){ (double)(now() - start), { .count = count } };
}

struct sample time_optimised_tier(struct side *side)
{
	struct sample sample;

	begin(side);
	sample = typical_of(QUERY_RUNS, side, count_hot);
	expect_tier(state.hot.where, "optimised");
	return end(sample);
}

/* Count the rows of every slice, or as often of @instead, in one batch. */
static struct sample count_slices(uint32_t instead)
{
	struct kshape_query_op *ops = resize(NULL, state.slice_count, sizeof(*ops));
	struct kshape_batch batch = {
		.ops = (uintptr_t)ops, .count = state.slice_count, .op_size = sizeof(*ops)
	};
	struct sample sample = {};
	uint64_t start;

	for (size_t i = 0; i < state.slice_count; i++) {
		ops[i] = state.slices[i];
		ops[i].op.handle = instead ?: ops[i].op.handle;
	}
	start = now();
	if (ioctl(kshape_fd(state.store), KSHAPE_IOC_BATCH, &batch))
		err(1, "cannot count the slices");
	sample.cost = (double)(now() - start);
	for (size_t i = 0; i < state.slice_count; i++)
		sample.answer.count += ops[i].op.result.bits;
	free(ops);
	return sample;
}

/* Each slice has a fresh function.  What so many queries cost without rows is taken off. */
static struct sample count_cold(struct side *)
{
	struct sample sample;
	double overhead;

	for (size_t i = 0; i < state.slice_count; i++)
		state.slices[i].where = load_filter();
	overhead = count_slices(state.empty).cost;
	sample = count_slices(0);
	sample.cost -= overhead;
	expect_tier(state.slices[0].where, "baseline");
	for (size_t i = 0; i < state.slice_count; i++)
		must(kshape_function_forget(state.store, state.slices[i].where));
	return sample;
}

struct sample time_baseline_tier(struct side *side)
{
	struct sample sample;

	begin(side);
	must(kshape_new(state.store, KSHAPE_ARRAY, &state.empty));
	state.slice_count = (side->trial->size + COLD_ROWS - 1) / COLD_ROWS;
	state.slices = resize(NULL, state.slice_count, sizeof(*state.slices));
	for (int64_t i = 0; i < state.slice_count; i++) {
		state.slices[i] = (struct kshape_query_op){ .op.code = KSHAPE_OP_COUNT };
		must(kshape_array_slice(state.store, KSHAPE_AT(NULL), i * COLD_ROWS,
					(i + 1) * COLD_ROWS, &state.slices[i].op.handle));
	}
	sample = typical_of(QUERY_RUNS, side, count_cold);
	free(state.slices);
	return end(sample);
}
