// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Objects and inline caches, through the exported API alone. */
#include <kshape/site.h>

#include "ours.h"

/* The array in @ours keeps the objects alive. */
struct our_objects {
	struct ours ours;
	struct kshape_site *site;
	unsigned int shapes;
	struct kshape_container *objects[BENCH_OBJECTS_MAX];
};

static int init_objects(void *table, unsigned int shapes)
{
	struct our_objects *all = table;
	int err = ours_init_array(table);

	if (err)
		return err;
	all->shapes = shapes;
	all->site = kshape_site_create(our_store, kshape_text(BENCH_READ_PROPERTY));
	if (IS_ERR(all->site))
		ours_destroy(table);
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
	ours_destroy(table);
}

static int add_object(struct our_objects *all, u64 number)
{
	static const char *const names[] = BENCH_PROPERTIES;
	struct kshape_container *object = kshape_new(our_store, KSHAPE_OBJECT);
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

#define OBJECTS(name_, init_, get) {						\
	.name = (name_), .size = sizeof(struct our_objects), .init = (init_),	\
	.settle = ours_settle, .destroy = destroy_objects,			\
	.verbs = { [BENCH_ADD] = add_objects, [BENCH_GET] = (get) },		\
}

const struct bench_subject
	bench_kshape_objects = OBJECTS("kshape-objects", init_monomorphic, get_cached),
	bench_kshape_polymorphic = OBJECTS("kshape-polymorphic", init_polymorphic, get_cached),
	bench_kshape_megamorphic = OBJECTS("kshape-megamorphic", init_megamorphic, get_cached),
	bench_kshape_uncached = OBJECTS("kshape-uncached", init_monomorphic, get_uncached);
