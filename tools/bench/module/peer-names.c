// SPDX-License-Identifier: GPL-2.0 OR MIT
/* rhashtable with strings for keys: as a dictionary of words, and as objects. */
#include <linux/jhash.h>

#include "peer-table.h"

struct entry {
	struct rhash_head head;
	u64 value;
	u8 len;
	char bytes[];
};

struct objects {
	struct rhashtable *tables[BENCH_OBJECTS_MAX];
};

static __always_inline u32 hash_name(const void *key, u32 unused, u32 seed)
{
	const struct bench_name *name = key;

	return jhash(name->bytes, name->len, seed);
}

static __always_inline u32 hash_entry(const void *object, u32 unused, u32 seed)
{
	const struct entry *entry = object;

	return jhash(entry->bytes, entry->len, seed);
}

/* The builtin is named because User-mode Linux turns builtins off. */
static __always_inline int compare(struct rhashtable_compare_arg *wanted, const void *object)
{
	const struct bench_name *name = wanted->key;
	const struct entry *entry = object;

	return entry->len != name->len || __builtin_memcmp(entry->bytes, name->bytes, name->len);
}

static const struct rhashtable_params params = {
	.head_offset = offsetof(struct entry, head),
	.hashfn = hash_name,
	.obj_hashfn = hash_entry,
	.obj_cmpfn = compare,
	.automatic_shrinking = true,
};

static struct kmem_cache *cache_for(u8 len)
{
	return bench_cache(offsetof(struct entry, bytes) + len);
}

static void free_entry(void *entry, void *unused)
{
	kmem_cache_free(cache_for(((struct entry *)entry)->len), entry);
}

static int init_names(void *table)
{
	return rhashtable_init(table, &params);
}

static void destroy_names(void *table)
{
	rhashtable_free_and_destroy(table, free_entry, NULL);
}

static int add_name(struct rhashtable *table, struct bench_name name, u64 value)
{
	struct entry *entry = kmem_cache_alloc(cache_for(name.len), GFP_KERNEL);
	int err;

	if (!entry)
		return -ENOMEM;
	entry->value = value;
	entry->len = name.len;
	memcpy(entry->bytes, name.bytes, name.len);
	err = bench_rhashtable_add(table, &name, &entry->head, params);
	if (err)
		free_entry(entry, NULL);
	return err;
}

static __always_inline void get_name(struct rhashtable *table, const struct bench_name *name,
				     struct bench_tally *found)
{
	const struct entry *entry = rhashtable_lookup(table, name, params);

	if (entry)
		bench_count(found, READ_ONCE(entry->value));
}

static int add_words(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(key, chunk)
		err = err ?: add_name(table, bench_word(chunk->text, *key), bench_value(*key));
	return err;
}

static int get_words(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(key, chunk) {
		struct bench_name word = bench_word(chunk->text, *key);

		get_name(table, &word, &found);
	}
	rcu_read_unlock();
	*tally = found;
	return 0;
}

static int init_objects(void *table)
{
	return 0;
}

static void destroy_objects(void *table)
{
	struct objects *objects = table;
	unsigned int i;

	for (i = 0; i < BENCH_OBJECTS_MAX; i++) {
		if (objects->tables[i])
			destroy_names(objects->tables[i]);
		kfree(objects->tables[i]);
	}
}

static int add_object(struct objects *objects, u64 number)
{
	static const char *const names[] = BENCH_PROPERTIES;
	struct rhashtable *object;
	unsigned int i;
	int err;

	if (number >= BENCH_OBJECTS_MAX || objects->tables[number])
		return -ERANGE;
	object = kmalloc(sizeof(*object), GFP_KERNEL);
	err = object ? init_names(object) : -ENOMEM;
	if (err) {
		kfree(object);
		return err;
	}
	objects->tables[number] = object;
	for (i = 0; !err && i < ARRAY_SIZE(names); i++)
		err = add_name(object, (struct bench_name){ names[i], strlen(names[i]) },
			       bench_value(number + i));
	return err;
}

static int add_objects(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(number, chunk)
		err = err ?: add_object(table, *number);
	return err;
}

/* The name is a constant, so the compiler unrolls its hash and its comparison. */
static int get_property(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	static const struct bench_name name = {
		BENCH_READ_PROPERTY, sizeof(BENCH_READ_PROPERTY) - 1
	};
	struct objects *objects = table;
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(number, chunk) {
		struct rhashtable *object = objects->tables[*number % BENCH_OBJECTS_MAX];

		if (object)
			get_name(object, &name, &found);
	}
	rcu_read_unlock();
	*tally = found;
	return 0;
}

const struct bench_subject bench_rhashtable_words = {
	.name = "rhashtable-words",
	.size = sizeof(struct rhashtable),
	.words = true,
	.init = init_names,
	.settle = bench_rhashtable_settle,
	.destroy = destroy_names,
	.verbs = { [BENCH_ADD] = add_words, [BENCH_GET] = get_words },
};

const struct bench_subject bench_rhashtable_objects = {
	.name = "rhashtable-objects",
	.size = sizeof(struct objects),
	.init = init_objects,
	.destroy = destroy_objects,
	.verbs = { [BENCH_ADD] = add_objects, [BENCH_GET] = get_property },
};
