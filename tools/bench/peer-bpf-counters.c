// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Counters in a preallocated BPF hash map.  No command of bpf(2) adds, and a lookup with an
 * update would be two calls that lose counts.  So one call runs a program that adds atomically.
 */
#include <bpf/bpf.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

#define INSN(operation, to, from, offset, immediate) \
	((struct bpf_insn){ (operation), (to), (from), (offset), (immediate) })
#define MOVE(to, from)		INSN(BPF_ALU64 | BPF_MOV | BPF_X, to, from, 0, 0)
#define LOAD(to, from, offset)	INSN(BPF_LDX | BPF_MEM | BPF_DW, to, from, offset, 0)
#define STORE(to, offset, from)	INSN(BPF_STX | BPF_MEM | BPF_DW, to, from, offset, 0)
#define EXIT			INSN(BPF_JMP | BPF_EXIT, 0, 0, 0, 0)

#define ADDER_MAX 16

struct counters {
	int *map;	/* the state of bpf_preallocated, which is its descriptor */
	int single;
	int batch;
};

static struct bpf_insn program[3 * BATCH + 2 + ADDER_MAX];

/* Append code that adds 1 for the key in r1, and returns the sum.  Return: Its end. */
static struct bpf_insn *append_adder(struct bpf_insn *at, int map)
{
	const struct bpf_insn adder[] = {
		STORE(BPF_REG_10, -8, BPF_REG_1),
		MOVE(BPF_REG_2, BPF_REG_10),
		INSN(BPF_ALU64 | BPF_ADD, BPF_REG_2, 0, 0, -8),
		INSN(BPF_LD | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_FD, 0, map),
		INSN(0, 0, 0, 0, 0),
		INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_map_lookup_elem),
		INSN(BPF_JMP | BPF_JEQ, BPF_REG_0, 0, 4, 0),
		INSN(BPF_ALU64 | BPF_MOV, BPF_REG_1, 0, 0, 1),
		INSN(BPF_STX | BPF_ATOMIC | BPF_DW, BPF_REG_0, BPF_REG_1, 0, BPF_FETCH),
		MOVE(BPF_REG_0, BPF_REG_1),
		INSN(BPF_ALU64 | BPF_ADD, BPF_REG_0, 0, 0, 1),
		EXIT,
	};

	return mempcpy(at, adder, sizeof(adder));
}

static int load(enum bpf_prog_type type, uint32_t flags, const struct bpf_insn *end)
{
	struct bpf_prog_load_opts options = { .sz = sizeof(options), .prog_flags = flags };
	int fd = bpf_prog_load(type, "bench", "Dual MIT/GPL", program, end - program, &options);

	if (fd < 0)
		err(1, "BPF cannot load a program");
	return fd;
}

/* This type is the cheapest to run: nothing is copied back but the result. */
static int load_single(int map)
{
	program[0] = LOAD(BPF_REG_1, BPF_REG_1, 0);
	return load(BPF_PROG_TYPE_RAW_TRACEPOINT, 0, append_adder(program + 1, map));
}

/* This type takes a large context, and gives it back: each key is replaced by its sum. */
static int load_batch(int map)
{
	struct bpf_insn *at = program, *adder = program + 2 + 3 * (size_t)BATCH;

	*at++ = MOVE(BPF_REG_6, BPF_REG_1);
	for (int i = 0; i < BATCH; i++, at += 3) {
		at[0] = LOAD(BPF_REG_1, BPF_REG_6, 8 * i);
		at[1] = INSN(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, 0, adder - (at + 2));
		at[2] = STORE(BPF_REG_6, 8 * i, BPF_REG_0);
	}
	*at = EXIT;
	return load(BPF_PROG_TYPE_SYSCALL, BPF_F_SLEEPABLE, append_adder(adder, map));
}

static void *create(size_t size)
{
	struct counters *counters = resize(NULL, 1, sizeof(*counters));

	counters->map = bpf_preallocated.create(size);
	counters->single = load_single(*counters->map);
	counters->batch = load_batch(*counters->map);
	return counters;
}

static void destroy(void *state)
{
	struct counters *counters = state;

	close(counters->single);
	close(counters->batch);
	bpf_preallocated.destroy(counters->map);
	free(counters);
}

static void add(void *state, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	bpf_preallocated.verbs[BENCH_ADD](((struct counters *)state)->map, keys, count, tally);
}

static uint32_t run(int fd, const uint64_t *context, size_t count)
{
	struct bpf_test_run_opts options = {
		.sz = sizeof(options), .ctx_in = context, .ctx_size_in = count * sizeof(*context),
	};

	if (bpf_prog_test_run_opts(fd, &options))
		err(1, "BPF cannot run a program");
	return options.retval;
}

static void increment(void *state, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	for (size_t i = 0; i < count; i++)
		bench_count(tally, run(((struct counters *)state)->single, &keys[i], 1));
}

/* The kernel refuses a batch that is not whole. */
static void increment_batch(void *state, const uint64_t *keys, size_t count,
			    struct bench_tally *tally)
{
	static uint64_t context[BATCH];

	memcpy(context, keys, count * sizeof(*keys));
	run(((struct counters *)state)->batch, context, count);
	for (size_t i = 0; i < count; i++)
		bench_count(tally, context[i]);
}

const struct subject bpf_counters = {
	.create = create,
	.destroy = destroy,
	.verbs = {
		[BENCH_ADD] = add,
		[BENCH_INCREMENT] = increment,
		[BENCH_INCREMENT_BATCH] = increment_batch,
	},
};
