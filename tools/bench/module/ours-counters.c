// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Packets and bytes by flow, with bottom halves off as in softirq. */
#include <linux/bottom_half.h>
#include <kshape/nowait.h>

#include "ours.h"

struct our_counters {
	struct ours ours;
	struct kshape_counters *counters;
	u32 flows;
};

static const char *const names[] = { "packets", "bytes" };

static int init(void *table)
{
	struct our_counters *all = table;
	int err = ours_init_map(table);

	if (err)
		return err;
	all->counters = kshape_counters_create(our_store, names, ARRAY_SIZE(names));
	if (IS_ERR(all->counters))
		ours_destroy(table);
	return PTR_ERR_OR_ZERO(all->counters);
}

static void destroy(void *table)
{
	kshape_counters_destroy(((struct our_counters *)table)->counters);
	ours_destroy(table);
}

static int count(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	const struct kshape_counters *counters = ((struct our_counters *)table)->counters;
	int err = 0;

	local_bh_disable();
	bench_for_each_key(key, chunk) {
		const s64 amounts[] = { 1, bench_packet_length(*key) };
		struct bench_flow flow = bench_flow_of(*key);

		err = err ?: kshape_count(held(table), kshape_string(&flow, sizeof(flow)), counters,
					  amounts);
	}
	local_bh_enable();
	return err;
}

static int add(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct our_counters *all = table;

	all->flows += chunk->end - chunk->keys;
	return kshape_map_reserve(held(table), all->flows) ?: count(table, chunk, tally);
}

static u64 field(struct kshape_value record, unsigned int which)
{
	return kshape_get(kshape_to_container(record), kshape_text(names[which])).bits;
}

/* Only to check what was counted. */
static int walk(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct kshape_cursor cursor = {};
	struct kshape_entry entry;

	while (!kshape_cursor_done(&cursor)) {
		rcu_read_lock();
		if (kshape_read(held(table), &cursor, &entry, 1))
			bench_count_flow(tally, (const void *)kshape_bytes(&entry.key),
					 field(entry.value, 0), field(entry.value, 1));
		rcu_read_unlock();
	}
	return 0;
}

const struct bench_subject bench_kshape_counters = {
	.name = "kshape-counters",
	.size = sizeof(struct our_counters),
	.init = init,
	.settle = ours_settle,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = add, [BENCH_INCREMENT] = count, [BENCH_WALK] = walk },
};
