// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Keeping the inputs that reach new edges.  KCOV traces the module, and not the kernel. */
#include <linux/kcov.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "../faults/inject.h"
#include "fuzz.h"

#define TRACE_WORDS	(64 * KIB)
#define EDGE_BITS	22
#define CORPUS_MAX	(16 * KIB)
#define HANG_SECONDS	240

struct figures figures;

static uint64_t *trace;		/* a count, then the address of each block */
static uint8_t seen[(1 << EDGE_BITS) / 8];
static struct input *corpus[CORPUS_MAX];
static int log_fd;

void start_guide(void)
{
	int kcov = open("/sys/kernel/debug/kcov", O_RDWR);

	prepare_injection();
	CHECK(kcov >= 0);
	CHECK_OK(ioctl(kcov, KCOV_INIT_TRACE, (unsigned long)TRACE_WORDS));
	trace = mmap(NULL, TRACE_WORDS * sizeof(*trace), PROT_READ | PROT_WRITE, MAP_SHARED,
		     kcov, 0);
	CHECK(trace != MAP_FAILED);
	CHECK_OK(ioctl(kcov, KCOV_ENABLE, KCOV_TRACE_PC));
	log_fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	CHECK(log_fd >= 0);
	CHECK_OK(lseek(log_fd, 0, SEEK_END));
}

static void count_edges(void)
{
	for (uint64_t i = 2; i <= trace[0]; i++) {
		uint64_t pair = trace[i - 1] << 32 | (uint32_t)trace[i];
		uint32_t edge = pair * 0x9e3779b97f4a7c15 >> (64 - EDGE_BITS);

		if (seen[edge / 8] & 1 << edge % 8)
			continue;
		seen[edge / 8] |= 1 << edge % 8;
		figures.edges++;
	}
	trace[0] = 0;
}

/* Stop at the input that caused a report.  Each checker's has a stack. */
static void check_log(void)
{
	char record[2 * KIB];
	ssize_t size;

	while ((size = read_some(log_fd, record, sizeof(record))) != -EAGAIN)
		if (size < 0 || memmem(record, size, "Call Trace:", strlen("Call Trace:")))
			fail(HERE, "the kernel reported a fault");
}

bool try_input(struct input *input)
{
	uint32_t edges = figures.edges;

	alarm(HANG_SECONDS);
	run_input(input, count_edges);
	check_log();
	figures.executions++;
	if (figures.edges == edges || figures.corpus == CORPUS_MAX)
		return false;
	corpus[figures.corpus] = malloc(sizeof(*input));
	CHECK(corpus[figures.corpus]);
	*corpus[figures.corpus++] = *input;
	return true;
}

/* Later inputs found rarer edges, so they are chosen more often. */
static const struct input *from_corpus(void)
{
	return corpus[figures.corpus - 1 - random_below(1 + random_below(figures.corpus))];
}

void next_input(struct input *input)
{
	if (!figures.corpus || !random_below(figures.corpus < 64 ? 2 : 8)) {
		random_input(input);
		return;
	}
	*input = *from_corpus();
	mutate(input, from_corpus());
}
