// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Maps, through the exported API alone. */
#include <kshape/map.h>

#include "ours.h"

#define LOOKUP_BATCH 128

/* Callers hold bench_mutex. */
static struct kshape_entry batch[LOOKUP_BATCH];

static __always_inline struct kshape_value key_of(const char *text, u64 key, bool words)
{
	struct bench_name word = bench_word(text, key);

	return words ? kshape_string(word.bytes, word.len) : kshape_uint(key);
}

static __always_inline int get_keys(void *table, const struct bench_chunk *chunk,
				    struct bench_tally *tally, bool words)
{
	struct kshape_container *container = held(table);
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(key, chunk)
		count_found(&found, kshape_map_get(container, key_of(chunk->text, *key, words)));
	rcu_read_unlock();
	*tally = found;
	return 0;
}

static int get_numbers(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return get_keys(table, chunk, tally, false);
}

static int get_by_call(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct kshape_container *map = held(table);
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(key, chunk)
		count_found(&found, kshape_get(map, kshape_uint(*key)));
	rcu_read_unlock();
	*tally = found;
	return 0;
}

static int get_in_batches(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally found = {};
	const u64 *key = chunk->keys;
	unsigned int count, i;

	rcu_read_lock();
	while (key < chunk->end) {
		for (count = 0; count < LOOKUP_BATCH && key < chunk->end; count++)
			batch[count].key = kshape_uint(*key++);
		kshape_get_many(held(table), batch, count);
		for (i = 0; i < count; i++)
			count_found(&found, batch[i].value);
	}
	rcu_read_unlock();
	*tally = found;
	return 0;
}

static int get_words(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return get_keys(table, chunk, tally, true);
}

static __always_inline int write_key(struct kshape_container *map, const char *text, u64 key,
				     enum bench_verb verb, bool words)
{
	int err;

	if (verb == BENCH_DELETE)
		return kshape_delete(map, key_of(text, key, words));
	err = verb == BENCH_CHURN ? kshape_delete_oldest(map) : 0;
	return err ?: kshape_set(map, key_of(text, key, words), kshape_int(bench_value(key)));
}

static __always_inline int write_keys(void *table, const struct bench_chunk *chunk,
				      enum bench_verb verb, bool words)
{
	struct kshape_container *map = held(table);

	bench_for_each_key(key, chunk) {
		int err = write_key(map, chunk->text, *key, verb, words);

		if (err)
			return err;
	}
	return 0;
}

static int add_numbers(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return write_keys(table, chunk, BENCH_ADD, false);
}

static int add_words(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return write_keys(table, chunk, BENCH_ADD, true);
}

static int delete_numbers(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return write_keys(table, chunk, BENCH_DELETE, false);
}

static int churn_numbers(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return write_keys(table, chunk, BENCH_CHURN, false);
}

static int walk(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally seen = {};

	bench_for_each_key(pass, chunk) {
		struct kshape_cursor cursor = {};

		while (!kshape_cursor_done(&cursor)) {
			struct kshape_entry entry;
			struct kshape_span span;

			rcu_read_lock();
			span = kshape_map_span(held(table), &cursor);
			while (kshape_span_next(&span, &entry))
				bench_count(&seen, entry.key.bits ^ entry.value.bits);
			rcu_read_unlock();
		}
	}
	*tally = seen;
	return 0;
}

/* Readers' answers stay the same: a key gets the value that it has, and another comes and goes. */
static int disturb(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(key, chunk)
		err = err ?: write_key(held(table), NULL, *key, BENCH_ADD, false) ?:
		      write_key(held(table), NULL, ~*key, BENCH_ADD, false) ?:
		      write_key(held(table), NULL, ~*key, BENCH_DELETE, false);
	return err;
}

const struct bench_subject bench_kshape_map = {
	.name = "kshape-map",
	CONTAINER,
	.init = ours_init_map,
	.verbs = {
		[BENCH_ADD] = add_numbers,
		[BENCH_GET] = get_numbers,
		[BENCH_DELETE] = delete_numbers,
		[BENCH_CHURN] = churn_numbers,
		[BENCH_WALK] = walk,
		[BENCH_DISTURB] = disturb,
	},
};

const struct bench_subject bench_kshape_map_call = {
	.name = "kshape-map-call",
	CONTAINER,
	.init = ours_init_map,
	.verbs = { [BENCH_ADD] = add_numbers, [BENCH_GET] = get_by_call },
};

const struct bench_subject bench_kshape_map_batch = {
	.name = "kshape-map-batch",
	CONTAINER,
	.init = ours_init_map,
	.verbs = { [BENCH_ADD] = add_numbers, [BENCH_GET] = get_in_batches },
};

const struct bench_subject bench_kshape_words = {
	.name = "kshape-words",
	CONTAINER,
	.words = true,
	.init = ours_init_map,
	.verbs = { [BENCH_ADD] = add_words, [BENCH_GET] = get_words },
};
