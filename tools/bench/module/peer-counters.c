// SPDX-License-Identifier: GPL-2.0 OR MIT
/* rhashtable of flows with two atomic counters, which a reader may find out of step. */
#include "peer-table.h"

struct entry {
	struct rhash_head head;
	struct bench_flow flow;
	atomic64_t packets;
	atomic64_t bytes;
};

static __always_inline int compare(struct rhashtable_compare_arg *wanted, const void *entry)
{
	const struct bench_flow *a = &((const struct entry *)entry)->flow, *b = wanted->key;

	return a->addresses != b->addresses || a->ports != b->ports || a->protocol != b->protocol;
}

static const struct rhashtable_params params = {
	.head_offset = offsetof(struct entry, head),
	.key_offset = offsetof(struct entry, flow),
	.key_len = sizeof(struct bench_flow),
	.obj_cmpfn = compare,
};

static int init(void *table)
{
	return rhashtable_init(table, &params);
}

static void free_entry(void *entry, void *unused)
{
	kmem_cache_free(bench_cache(sizeof(struct entry)), entry);
}

static void destroy(void *table)
{
	rhashtable_free_and_destroy(table, free_entry, NULL);
}

static int add_one(struct rhashtable *table, u64 key)
{
	struct entry *entry = kmem_cache_alloc(bench_cache(sizeof(*entry)), GFP_KERNEL);
	int err;

	if (!entry)
		return -ENOMEM;
	entry->flow = bench_flow_of(key);
	atomic64_set(&entry->packets, 1);
	atomic64_set(&entry->bytes, bench_packet_length(key));
	err = bench_rhashtable_add(table, &entry->flow, &entry->head, params);
	if (err)
		free_entry(entry, NULL);
	return err;
}

static int add(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(key, chunk)
		err = err ?: add_one(table, *key);
	return err;
}

static int count(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	local_bh_disable();
	rcu_read_lock();
	bench_for_each_key(key, chunk) {
		struct bench_flow flow = bench_flow_of(*key);
		struct entry *entry = rhashtable_lookup(table, &flow, params);

		if (entry) {
			atomic64_inc(&entry->packets);
			atomic64_add(bench_packet_length(*key), &entry->bytes);
		}
	}
	rcu_read_unlock();
	local_bh_enable();
	return 0;
}

/* Only to check what was counted. */
static int walk(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct rhashtable_iter iter;
	struct entry *entry;

	rhashtable_walk_enter(table, &iter);
	rhashtable_walk_start(&iter);
	while (!IS_ERR_OR_NULL(entry = rhashtable_walk_next(&iter)))
		bench_count_flow(tally, &entry->flow, atomic64_read(&entry->packets),
				 atomic64_read(&entry->bytes));
	rhashtable_walk_stop(&iter);
	rhashtable_walk_exit(&iter);
	return PTR_ERR_OR_ZERO(entry);
}

const struct bench_subject bench_rhashtable_counters = {
	.name = "rhashtable-counters",
	.size = sizeof(struct rhashtable),
	.init = init,
	.settle = bench_rhashtable_settle,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = add, [BENCH_INCREMENT] = count, [BENCH_WALK] = walk },
};
