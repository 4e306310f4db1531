// SPDX-License-Identifier: GPL-2.0 OR MIT
/* kshape's side, through the exported API alone. */
#include <kshape/array.h>
#include <kshape/map.h>
#include <kshape/site.h>

#include "subject.h"

#define LOOKUP_BATCH 128

struct ours {
	struct kshape_container *container;
};

/* The array in @ours keeps the objects alive. */
struct our_objects {
	struct ours ours;
	struct kshape_site *site;
	unsigned int shapes;
	struct kshape_container *objects[BENCH_OBJECTS_MAX];
};

/* The containers that exist at one time share a store.  Callers hold bench_mutex. */
static struct kshape_store *store;
static unsigned int users;
static struct kshape_entry batch[LOOKUP_BATCH];

static void leave_store(void)
{
	if (!--users)
		kshape_store_close(store);
}

static int init_container(struct ours *ours, u32 type)
{
	if (!users)
		store = kshape_store_create(&(struct kshape_store_options){});
	if (IS_ERR(store))
		return PTR_ERR(store);
	users++;
	ours->container = kshape_new(store, type);
	if (IS_ERR(ours->container))
		leave_store();
	return PTR_ERR_OR_ZERO(ours->container);
}

static int init_map(void *table)
{
	return init_container(table, KSHAPE_MAP);
}

static int init_array(void *table)
{
	return init_container(table, KSHAPE_ARRAY);
}

static struct kshape_container *held(void *table)
{
	return ((struct ours *)table)->container;
}

static void settle(void *table)
{
	kshape_store_settle(store);
}

static void destroy(void *table)
{
	kshape_put(held(table));
	leave_store();
}

static __always_inline struct kshape_value key_of(const char *text, u64 key, bool words)
{
	struct bench_name word = bench_word(text, key);

	return words ? kshape_string(word.bytes, word.len) : kshape_uint(key);
}

static __always_inline void count_found(struct bench_tally *tally, struct kshape_value value)
{
	if (!kshape_is_absent(value))
		bench_count(tally, value.integer);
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

static int init_objects(void *table, unsigned int shapes)
{
	struct our_objects *all = table;
	int err = init_array(table);

	if (err)
		return err;
	all->shapes = shapes;
	all->site = kshape_site_create(store, kshape_text(BENCH_READ_PROPERTY));
	if (IS_ERR(all->site))
		destroy(table);
	return PTR_ERR_OR_ZERO(all->site);
}

static int init_monomorphic(void *table)
{
	return init_objects(table, 1);
}

static int init_polymorphic(void *table)
{
	return init_objects(table, KSHAPE_SITE_WAYS);
}

static int init_megamorphic(void *table)
{
	return init_objects(table, 20);
}

static void destroy_objects(void *table)
{
	kshape_site_destroy(((struct our_objects *)table)->site);
	destroy(table);
}

static int add_object(struct our_objects *all, u64 number)
{
	static const char *const names[] = BENCH_PROPERTIES;
	struct kshape_container *object = kshape_new(store, KSHAPE_OBJECT);
	u8 order[BENCH_PROPERTY_COUNT];
	unsigned int i;
	int err = 0;

	if (IS_ERR(object))
		return PTR_ERR(object);
	bench_key_order(number % all->shapes, order);
	for (i = 0; !err && i < ARRAY_SIZE(names); i++)
		err = kshape_set(object, kshape_text(names[order[i]]),
				 kshape_int(bench_value(number + order[i])));
	err = err ?: kshape_push(all->ours.container, kshape_ref(object));
	if (!err)
		all->objects[number % BENCH_OBJECTS_MAX] = object;
	kshape_put(object);
	return err;
}

static int add_objects(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	int err = 0;

	bench_for_each_key(number, chunk)
		err = err ?: add_object(table, *number);
	return err;
}

static __always_inline int get_property(void *table, const struct bench_chunk *chunk,
					struct bench_tally *tally, bool cached)
{
	struct our_objects *all = table;
	struct kshape_site *site = all->site;
	struct bench_tally found = {};

	rcu_read_lock();
	bench_for_each_key(number, chunk) {
		struct kshape_container *object = all->objects[*number % BENCH_OBJECTS_MAX];

		count_found(&found, cached ? kshape_site_get(site, object) :
				    kshape_get(object, kshape_text(BENCH_READ_PROPERTY)));
	}
	rcu_read_unlock();
	*tally = found;
	return 0;
}

static int get_cached(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return get_property(table, chunk, tally, true);
}

static int get_uncached(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	return get_property(table, chunk, tally, false);
}

#define CONTAINER .size = sizeof(struct ours), .settle = settle, .destroy = destroy

const struct bench_subject bench_kshape_map = {
	.name = "kshape-map",
	CONTAINER,
	.init = init_map,
	.verbs = {
		[BENCH_ADD] = add_numbers,
		[BENCH_GET] = get_numbers,
		[BENCH_DELETE] = delete_numbers,
		[BENCH_CHURN] = churn_numbers,
		[BENCH_WALK] = walk,
	},
};

const struct bench_subject bench_kshape_map_call = {
	.name = "kshape-map-call",
	CONTAINER,
	.init = init_map,
	.verbs = { [BENCH_ADD] = add_numbers, [BENCH_GET] = get_by_call },
};

const struct bench_subject bench_kshape_map_batch = {
	.name = "kshape-map-batch",
	CONTAINER,
	.init = init_map,
	.verbs = { [BENCH_ADD] = add_numbers, [BENCH_GET] = get_in_batches },
};

const struct bench_subject bench_kshape_words = {
	.name = "kshape-words",
	CONTAINER,
	.words = true,
	.init = init_map,
	.verbs = { [BENCH_ADD] = add_words, [BENCH_GET] = get_words },
};

const struct bench_subject bench_kshape_array = {
	.name = "kshape-array",
	CONTAINER,
	.init = init_array,
	.verbs = {
		[BENCH_ADD] = push,
		[BENCH_GET] = get_elements,
		[BENCH_WALK] = walk_array,
		[BENCH_SEARCH] = search,
	},
};

#define OBJECTS(name_, init_, get) {						\
	.name = (name_), .size = sizeof(struct our_objects), .init = (init_),	\
	.settle = settle, .destroy = destroy_objects,				\
	.verbs = { [BENCH_ADD] = add_objects, [BENCH_GET] = (get) },		\
}

const struct bench_subject
	bench_kshape_objects = OBJECTS("kshape-objects", init_monomorphic, get_cached),
	bench_kshape_polymorphic = OBJECTS("kshape-polymorphic", init_polymorphic, get_cached),
	bench_kshape_megamorphic = OBJECTS("kshape-megamorphic", init_megamorphic, get_cached),
	bench_kshape_uncached = OBJECTS("kshape-uncached", init_monomorphic, get_uncached);
