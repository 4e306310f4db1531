// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The time of one operation on a table. */
#include <err.h>
#include <sys/param.h>

#include "table.h"

/* Small tables are written in numbers, so that the clock and settling weigh little. */
#define KEYS_WRITTEN_MIN	32768
#define COPIES_MAX		1024

static struct table *prepare(const struct side *side, size_t copies)
{
	struct table *table = table_create(side->subject, side->trial->size, copies);

	if (side->trial->row->stream != FILLING)
		table_apply(table, BENCH_ADD, &side->trial->present);
	return table;
}

/* The sides could agree and both be wrong. */
static void expect_count(const struct side *side, struct bench_tally answer, size_t count)
{
	if (answer.count != count)
		errx(1, "%s %s: found %llu keys instead of %zu", side->trial->row->group,
		     side->trial->row->name, answer.count, count);
}

static struct sample time_answers(struct side *side, enum bench_verb verb)
{
	const struct trial *trial = side->trial;
	const struct row *row = trial->row;
	size_t operations = trial->stream.count * (row->stream == PASSES ? trial->size : 1);
	struct sample sample;

	if (!side->table)
		side->table = prepare(side, 1);
	sample = table_apply(side->table, verb, &trial->stream);
	expect_count(side, sample.answer, row->stream == ABSENT ? 0 : operations);
	sample.cost /= (double)operations;
	return sample;
}

struct sample time_reads(struct side *side)
{
	return time_answers(side, side->trial->row->verb);
}

struct sample time_one_reader(struct side *side)
{
	return time_answers(side, BENCH_ONE_READER);
}

struct sample time_two_readers(struct side *side)
{
	return time_answers(side, BENCH_TWO_READERS);
}

/* In microseconds. */
struct sample time_longest(struct side *side)
{
	struct table *table = table_create(side->subject, side->trial->size, 0);
	struct sample sample = table_apply(table, BENCH_LONGEST, &side->trial->stream);

	table_destroy(table);
	sample.cost /= 1000;
	return sample;
}

struct sample the_goal(struct side *side)
{
	return (struct sample){ .cost = side->trial->row->goal };
}

static size_t copies_to_write(const struct side *side)
{
	size_t copies = side->subject->in_kernel ? KEYS_WRITTEN_MIN / side->trial->size : 1;

	return MIN(copies, COPIES_MAX) ?: 1;
}

/* The answer is what the tables hold afterwards. */
struct sample time_writes(struct side *side)
{
	const struct trial *trial = side->trial;
	const struct row *row = trial->row;
	size_t copies = copies_to_write(side);
	struct sample sample;

	if (!side->table)
		side->table = prepare(side, copies);
	sample = table_apply(side->table, row->verb, &trial->stream);
	sample.cost /= (double)(trial->stream.count * copies);
	sample.answer = table_contents(side->table);
	expect_count(side, sample.answer, row->stream == EMPTYING ? 0 : trial->size * copies);
	if (row->stream != PRESENT) {
		table_destroy(side->table);
		side->table = NULL;
	}
	return sample;
}
