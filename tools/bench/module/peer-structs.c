// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Plain C structures: the least that reading a property could cost. */
#include "subject.h"

struct record {
	s64 id, name, age, country, score, active;
};

struct records {
	struct record *all[BENCH_OBJECTS_MAX];
};

static int init(void *table)
{
	return 0;
}

static void destroy(void *table)
{
	struct records *records = table;
	unsigned int i;

	for (i = 0; i < BENCH_OBJECTS_MAX; i++)
		kfree(records->all[i]);
}

static int add(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct records *records = table;

	bench_for_each_key(number, chunk) {
		struct record *record;

		if (*number >= BENCH_OBJECTS_MAX || records->all[*number])
			return -ERANGE;
		record = kzalloc(sizeof(*record), GFP_KERNEL);
		if (!record)
			return -ENOMEM;
		record->age = bench_value(*number + offsetof(struct record, age) / sizeof(s64));
		records->all[*number] = record;
	}
	return 0;
}

static int get_field(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct records *records = table;
	struct bench_tally found = {};

	bench_for_each_key(number, chunk) {
		const struct record *record = records->all[*number % BENCH_OBJECTS_MAX];

		if (record)
			bench_count(&found, READ_ONCE(record->age));
	}
	*tally = found;
	return 0;
}

const struct bench_subject bench_structs = {
	.name = "structs",
	.size = sizeof(struct records),
	.init = init,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = add, [BENCH_GET] = get_field },
};
