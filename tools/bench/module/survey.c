// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A subject for each line of probes.h, which works on the scene that the program has built. */
#include <kshape/array.h>
#include <kshape/atomic.h>
#include <kshape/map.h>
#include <kshape/nowait.h>
#include <kshape/object.h>
#include <kshape/site.h>

#include "subject.h"
#include "survey.h"

#define FIELDS BENCH_PROPERTY_COUNT

struct probe {
	struct kshape_store *store;
	struct kshape_container *root;
	struct kshape_container *object;	/* inherits from the root, if it can */
	struct kshape_container *weak;
	struct kshape_container *filling;
	struct kshape_site *site, *named_site;
	u32 size;
	u32 step;
	struct kshape_value value;		/* what every key has */
	struct kshape_value other;		/* of that type, but nowhere in the scene */
	struct kshape_value values[SURVEY_SEVERAL], read[SURVEY_SEVERAL];
	struct kshape_entry taken, record[FIELDS], entries[64];
	char text[SURVEY_VALUE_BYTES], other_text[SURVEY_VALUE_BYTES];
};

static __always_inline int found(struct kshape_value value)
{
	return kshape_is_absent(value) ? -ENOENT : 0;
}

static int put(struct kshape_container *container)
{
	if (!IS_ERR_OR_NULL(container))
		kshape_put(container);
	return PTR_ERR_OR_ZERO(container);
}

static int put_taken(struct probe *p)
{
	kshape_value_put(p->store, p->taken.key);
	kshape_value_put(p->store, p->taken.value);
	return 0;
}

static u64 range_at(struct kshape_value index)
{
	return round_down(index.bits, SURVEY_SEVERAL);
}

/* One level for each step. */
static __always_inline int descend(struct probe *p)
{
	struct kshape_container *from = kshape_to_container(p->read[0]) ?: p->root;

	p->read[0] = kshape_get(from, kshape_text("a"));
	return found(p->read[0]);
}

static int walk(struct probe *p)
{
	struct kshape_cursor cursor = {};
	u32 count = 0;

	while (!kshape_cursor_done(&cursor)) {
		rcu_read_lock();
		count += kshape_read(p->root, &cursor, p->entries, ARRAY_SIZE(p->entries));
		rcu_read_unlock();
	}
	return count == p->size ? 0 : -ENOENT;
}

/* The root's names, in an order that is new each time. */
static int fill_object(struct probe *p, struct kshape_value key)
{
	if (!(p->step % p->size)) {
		put(p->filling);
		p->filling = kshape_new(p->store, KSHAPE_OBJECT);
	}
	return PTR_ERR_OR_ZERO(p->filling) ?: kshape_set(p->filling, key, p->value);
}

static int add_weak_entry(struct probe *p)
{
	struct kshape_container *key = kshape_new(p->store, KSHAPE_OBJECT);
	int err = PTR_ERR_OR_ZERO(key) ?: kshape_set(p->weak, kshape_ref(key), p->value);

	put(key);
	return err;
}

static int make_shape(struct probe *p)
{
	struct kshape_entry property = { kshape_string(&p->step, sizeof(p->step)), p->value };

	return put(kshape_object_new(p->store, NULL, &property, 1));
}

/* The scene's strings must outlast what replaces them. */
static void note_values(struct probe *p, struct kshape_value value)
{
	static const char *const names[] = BENCH_PROPERTIES;
	unsigned int i;

	p->value = kshape_to_container(value) ? kshape_int(1) : value;
	p->other = p->value;
	p->other.bits ^= 1;
	if (value.type == KSHAPE_STRING) {
		u32 len = min_t(u32, value.len, sizeof(p->text));

		p->value = kshape_string(memcpy(p->text, kshape_bytes(&value), len), len);
		p->other = kshape_string(p->other_text, len);
	}
	for (i = 0; i < SURVEY_SEVERAL; i++)
		p->values[i] = p->value;
	for (i = 0; i < FIELDS; i++)
		p->record[i] = (struct kshape_entry){ kshape_text(names[i]), kshape_int(i) };
}

static void leave_scene(void *table)
{
	struct probe *p = table;

	if (!IS_ERR(p->site))
		kshape_site_destroy(p->site);
	if (!IS_ERR(p->named_site))
		kshape_site_destroy(p->named_site);
	put(p->filling);
	put(p->weak);
	put(p->object);
	put(p->root);
	kshape_store_close(p->store);
}

static int enter_scene(void *table)
{
	struct kshape_cursor cursor = {};
	struct kshape_container *prototype;
	struct probe *p = table;
	int err;

	p->store = kshape_store_open(SURVEY_STORE);
	if (IS_ERR(p->store))
		return PTR_ERR(p->store);
	rcu_read_lock();
	p->root = kshape_hold(kshape_to_container(kshape_root(p->store)));
	p->size = kshape_size(p->root);
	kshape_read(p->root, &cursor, p->entries, 1);
	note_values(p, p->entries[0].value);
	rcu_read_unlock();

	prototype = p->root && kshape_is_object(p->root) ? p->root : NULL;
	p->object = kshape_object_new(p->store, prototype, p->record, FIELDS);
	p->weak = kshape_new(p->store, KSHAPE_WEAKMAP);
	p->site = kshape_site_create(p->store, kshape_absent());
	p->named_site = kshape_site_create(p->store, kshape_text(BENCH_READ_PROPERTY));
	err = PTR_ERR_OR_ZERO(p->object) ?: PTR_ERR_OR_ZERO(p->weak) ?: PTR_ERR_OR_ZERO(p->site) ?:
	      PTR_ERR_OR_ZERO(p->named_site) ?: p->size ? 0 : -ENODATA;
	if (err)
		leave_scene(p);
	else
		kshape_store_settle(p->store);
	return err;
}

static void settle(void *table)
{
	kshape_store_settle(((struct probe *)table)->store);
}

static __always_inline struct kshape_value key_in(const struct bench_chunk *chunk, u64 key)
{
	struct bench_name word = bench_word(chunk->text, key);

	return ZERO_OR_NULL_PTR(chunk->text) ? kshape_uint(key) :
					       kshape_string(word.bytes, word.len);
}

#define API_ROW(name, scenes, limit, ...)							\
static int probe_##name(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)\
{												\
	struct probe *p = table;								\
	int err = 0;										\
												\
	BUILD_BUG_ON(!(scenes));								\
	if ((limit) == LIMIT_READ)								\
		rcu_read_lock();								\
	for (const u64 *next = chunk->keys; !err && next < chunk->end; next++, p->step++) {	\
		struct kshape_value key __maybe_unused = key_in(chunk, *next);			\
												\
		err = (__VA_ARGS__);								\
	}											\
	if ((limit) == LIMIT_READ)								\
		rcu_read_unlock();								\
	return err > 0 ? -EPROTO : err;								\
}

#include "probes.h"
#undef API_ROW

/* The key is a number of bytes, to copy to a block that is then freed. */
static int copy(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	bench_for_each_key(bytes, chunk) {
		void *block;

		if (*bytes > SURVEY_COPY_MAX)
			return -E2BIG;
		block = kvmalloc(*bytes, GFP_KERNEL_ACCOUNT);
		if (!block)
			return -ENOMEM;
		memcpy(block, table, *bytes);
		barrier_data(block);
		kvfree(block);
	}
	return 0;
}

static int init_nothing(void *table)
{
	return 0;
}

static void destroy_nothing(void *table)
{
}

#define API_ROW(name_, ...) {									\
	.name = #name_, .size = sizeof(struct probe), .init = enter_scene, .settle = settle,	\
	.destroy = leave_scene,									\
	.verbs = { [BENCH_GET] = probe_##name_, [BENCH_SET] = probe_##name_ },			\
},

static const struct bench_subject probes[] = {
#include "probes.h"
	{
		.name = "copy", .size = SURVEY_COPY_MAX, .init = init_nothing,
		.destroy = destroy_nothing, .verbs = { [BENCH_GET] = copy },
	},
};

const struct bench_subject *bench_find_probe(const char *name)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(probes); i++)
		if (!strcmp(probes[i].name, name))
			return &probes[i];
	return NULL;
}
