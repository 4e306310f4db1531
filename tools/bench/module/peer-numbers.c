// SPDX-License-Identifier: GPL-2.0 OR MIT
/* rhashtable with 64-bit keys. */
#include <linux/rculist.h>

#include "peer-table.h"

/* Each subject allocates only as much of this as its job needs. */
struct entry {
	struct rhash_head head;
	u64 key;
	u64 value;
	struct rcu_head rcu;	/* if entries are deleted */
	struct list_head order;	/* if the oldest must be found */
};

#define PLAIN_SIZE	offsetofend(struct entry, value)
#define DELETABLE_SIZE	offsetofend(struct entry, rcu)
#define ORDERED_SIZE	offsetofend(struct entry, order)

struct numbers {
	struct rhashtable table;
	struct kmem_cache *cache;
	bool ordered;
	spinlock_t order_lock;	/* guards @order */
	struct list_head order;
};

/* Without this, rhashtable calls memcmp() with a length that it loads. */
static __always_inline int compare(struct rhashtable_compare_arg *wanted, const void *entry)
{
	return ((const struct entry *)entry)->key != *(const u64 *)wanted->key;
}

static const struct rhashtable_params params = {
	.head_offset = offsetof(struct entry, head),
	.key_offset = offsetof(struct entry, key),
	.key_len = sizeof(u64),
	.obj_cmpfn = compare,
	.automatic_shrinking = true,
};

static int init(struct numbers *numbers, size_t entry_size)
{
	numbers->cache = bench_cache(entry_size);
	numbers->ordered = entry_size == ORDERED_SIZE;
	spin_lock_init(&numbers->order_lock);
	INIT_LIST_HEAD(&numbers->order);
	return rhashtable_init(&numbers->table, &params);
}

static int init_plain(void *table)
{
	return init(table, PLAIN_SIZE);
}

static int init_deletable(void *table)
{
	return init(table, DELETABLE_SIZE);
}

static int init_ordered(void *table)
{
	return init(table, ORDERED_SIZE);
}

static void free_entry(void *entry, void *cache)
{
	kmem_cache_free(cache, entry);
}

static void free_deletable(struct rcu_head *rcu)
{
	free_entry(container_of(rcu, struct entry, rcu), bench_cache(DELETABLE_SIZE));
}

static void free_ordered(struct rcu_head *rcu)
{
	free_entry(container_of(rcu, struct entry, rcu), bench_cache(ORDERED_SIZE));
}

static void destroy(void *table)
{
	struct numbers *numbers = table;

	rhashtable_free_and_destroy(&numbers->table, free_entry, numbers->cache);
}

static __always_inline int add_one(struct numbers *numbers, u64 key)
{
	struct entry *entry = kmem_cache_alloc(numbers->cache, GFP_KERNEL);
	int err;

	if (!entry)
		return -ENOMEM;
	entry->key = key;
	entry->value = bench_value(key);
	err = bench_rhashtable_add(&numbers->table, &entry->key, &entry->head, params);
	if (err) {
		free_entry(entry, numbers->cache);
	} else if (numbers->ordered) {
		spin_lock(&numbers->order_lock);
		list_add_tail_rcu(&entry->order, &numbers->order);
		spin_unlock(&numbers->order_lock);
	}
	return err;
}

static int add(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(key, chunk)
		err = err ?: add_one(table, *key);
	return err;
}

static int get(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(key, chunk) {
		const struct entry *entry = rhashtable_lookup(table, key, params);

		if (entry)
			bench_count(&found, READ_ONCE(entry->value));
	}
	rcu_read_unlock();
	*tally = found;
	return 0;
}

static __always_inline int remove_entry(struct rhashtable *table, struct entry *entry,
					rcu_callback_t release)
{
	int err = entry ? rhashtable_remove_fast(table, &entry->head, params) : -ENOENT;

	if (!err)
		call_rcu(&entry->rcu, release);
	return err;
}

static int delete(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	rcu_read_lock();
	bench_for_each_key(key, chunk)
		err = err ?: remove_entry(table, rhashtable_lookup(table, key, params),
					  free_deletable);
	rcu_read_unlock();
	return err;
}

static struct entry *take_oldest(struct numbers *numbers)
{
	struct entry *oldest;

	spin_lock(&numbers->order_lock);
	oldest = list_first_entry_or_null(&numbers->order, struct entry, order);
	if (oldest)
		list_del_rcu(&oldest->order);
	spin_unlock(&numbers->order_lock);
	return oldest;
}

static int churn(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(key, chunk)
		err = err ?: remove_entry(table, take_oldest(table), free_ordered) ?:
			add_one(table, *key);
	return err;
}

static int walk(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally seen = {};
	struct rhashtable_iter iter;
	struct entry *entry = NULL;

	bench_for_each_key(pass, chunk) {
		rhashtable_walk_enter(table, &iter);
		rhashtable_walk_start(&iter);
		while (!IS_ERR_OR_NULL(entry = rhashtable_walk_next(&iter)))
			bench_count(&seen, entry->key ^ READ_ONCE(entry->value));
		rhashtable_walk_stop(&iter);
		rhashtable_walk_exit(&iter);
	}
	*tally = seen;
	return PTR_ERR_OR_ZERO(entry);
}

#define NUMBERS \
	.size = sizeof(struct numbers), .settle = bench_rhashtable_settle, .destroy = destroy

const struct bench_subject bench_rhashtable = {
	.name = "rhashtable",
	NUMBERS,
	.init = init_plain,
	.verbs = { [BENCH_ADD] = add, [BENCH_GET] = get, [BENCH_WALK] = walk },
};

const struct bench_subject bench_rhashtable_rcu = {
	.name = "rhashtable-rcu",
	NUMBERS,
	.init = init_deletable,
	.verbs = { [BENCH_ADD] = add, [BENCH_DELETE] = delete, [BENCH_WALK] = walk },
};

const struct bench_subject bench_rhashtable_list = {
	.name = "rhashtable-list",
	NUMBERS,
	.init = init_ordered,
	.verbs = { [BENCH_ADD] = add, [BENCH_CHURN] = churn, [BENCH_WALK] = walk },
};
