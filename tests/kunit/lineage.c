// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/delay.h>

#include "lineage.h"

#define POLL_MS		20
/* Only so that a failure ends. */
#define POLLS_MAX	(60 * MSEC_PER_SEC / POLL_MS)

KUNIT_DEFINE_ACTION_WRAPPER(put_kept, kshape_put, struct kshape_container *);

struct kshape_container *kept(struct kunit *test, struct kshape_container *container)
{
	at_end(test, put_kept, container);
	return container;
}

void must_inherit(struct kunit *test, struct kshape_container *object,
		  struct kshape_container *prototype)
{
	KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(object, prototype), 0);
}

struct kshape_container *new_heir(struct kunit *test, struct kshape_container *prototype,
				  const char *names)
{
	struct kshape_container *object = new_spelt(test, names);

	must_inherit(test, object, prototype);
	return object;
}

struct kshape_container *new_chain(struct kunit *test, struct kshape_container *first, u32 count)
{
	struct kshape_container *last = kshape_hold(first);

	while (count--) {
		struct kshape_entry entry = { letter('n'), kshape_ref(last) };

		last = kshape_object_new(test_store(test), NULL, &entry, 1);
		kshape_put(entry.value.container);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, last);
		cond_resched();
	}
	return last;
}

void must_define(struct kunit *test, struct kshape_container *object, struct kshape_value name,
		 struct kshape_value value, unsigned int attributes)
{
	KUNIT_ASSERT_EQ(test, kshape_object_define(object, name, value, attributes), 0);
}

void make_dictionary(struct kunit *test, struct kshape_container *object)
{
	add_letters(test, object, "12");
	must_delete(test, object, letter('1'));
	must_delete(test, object, letter('2'));
	KUNIT_ASSERT_EQ(test, shape_of(test, object), 0);
}

int attributes_of(struct kshape_container *object, struct kshape_value name)
{
	struct kshape_value value;

	guard(rcu)();
	return kshape_object_own(object, name, &value);
}

int representation_of(struct kshape_container *object, struct kshape_value name)
{
	guard(rcu)();
	return kshape_object_representation(object, name);
}

struct kshape_container *prototype_of(struct kshape_container *object)
{
	guard(rcu)();
	return kshape_object_prototype(object);
}

struct kshape_value cached(struct kshape_site *site, struct kshape_container *object)
{
	guard(rcu)();
	return kshape_site_get(site, object);
}

struct kshape_value cached_key(struct kshape_site *site, struct kshape_container *container,
			       struct kshape_value key)
{
	guard(rcu)();
	return kshape_site_get_key(site, container, key);
}

static const char *const modes[] = { "shaped", "dictionary" };

const void *modes_gen_params(const void *prev, char *desc)
{
	const char *const *next = prev ? (const char *const *)prev + 1 : modes;

	if (next == modes + ARRAY_SIZE(modes))
		return NULL;
	strscpy(desc, *next, KUNIT_PARAM_DESC_SIZE);
	return next;
}

struct kshape_container *new_in_mode(struct kunit *test, const char *names)
{
	struct kshape_container *object = new_spelt(test, names);

	if (test->param_value != modes)
		make_dictionary(test, object);
	return object;
}

u64 population(struct kunit *test)
{
	struct kshape_stat stat;

	kshape_store_stat(test_store(test), &stat);
	return stat.maps + stat.sets + stat.arrays + stat.objects - 1;
}

u64 settled_population(struct kunit *test)
{
	kshape_store_settle(test_store(test));
	return population(test);
}

bool dwindles_to(struct kunit *test, u64 count)
{
	unsigned int polls;

	for (polls = 0; polls < POLLS_MAX && population(test) > count; polls++)
		msleep(POLL_MS);
	return same(test, kshape_uint(population(test)), kshape_uint(count));
}
