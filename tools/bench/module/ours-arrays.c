// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arrays, through the exported API alone. */
#include <kshape/array.h>

#include "ours.h"

static int get_elements(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct kshape_container *array = held(table);
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(index, chunk)
		count_found(&found, kshape_array_at(array, *index));
	rcu_read_unlock();
	*tally = found;
	return 0;
}

/* Only to check what was pushed. */
static int walk_array(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally seen = {};
	u32 index;

	rcu_read_lock();
	bench_for_each_key(pass, chunk)
		for (index = 0; index < kshape_size(held(table)); index++)
			bench_count(&seen, index ^ kshape_array_at(held(table), index).bits);
	rcu_read_unlock();
	*tally = seen;
	return 0;
}

static int push(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct kshape_container *array = held(table);

	bench_for_each_key(index, chunk) {
		int err = kshape_push(array, kshape_int(bench_value(*index)));

		if (err)
			return err;
	}
	return 0;
}

static int search(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	bench_for_each_key(key, chunk) {
		s64 index = kshape_array_index_of(held(table), kshape_int(bench_value(*key)), 0);

		if (index >= 0)
			bench_count(tally, index);
	}
	return 0;
}

const struct bench_subject bench_kshape_array = {
	.name = "kshape-array",
	CONTAINER,
	.init = ours_init_array,
	.verbs = {
		[BENCH_ADD] = push,
		[BENCH_GET] = get_elements,
		[BENCH_WALK] = walk_array,
		[BENCH_SEARCH] = search,
	},
};
