// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The XArray, with integers in its slots. */
#include <linux/xarray.h>

#include "subject.h"

static int init(void *table)
{
	xa_init(table);
	return 0;
}

static void destroy(void *table)
{
	xa_destroy(table);
}

static int push(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(index, chunk)
		err = err ?: xa_err(xa_store(table, *index, xa_mk_value(bench_value(*index)),
					     GFP_KERNEL));
	return err;
}

static int load(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally found = {};

	bench_for_each_key(index, chunk) {
		void *entry = xa_load(table, *index);

		if (entry)
			bench_count(&found, xa_to_value(entry));
	}
	*tally = found;
	return 0;
}

static int walk(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	unsigned long index;
	void *entry;

	bench_for_each_key(pass, chunk)
		xa_for_each(table, index, entry)
			bench_count(tally, index ^ xa_to_value(entry));
	return 0;
}

const struct bench_subject bench_xarray = {
	.name = "xarray",
	.size = sizeof(struct xarray),
	.init = init,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = push, [BENCH_GET] = load, [BENCH_WALK] = walk },
};
