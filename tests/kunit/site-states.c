// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each state of an inline cache, and each reason for a miss. */
#include "lineage.h"

#define HIT		KSHAPE_MISS_NONE
#define STUB_NAMES	64

enum access { LOAD, STORE, KEYED_LOAD, KEYED_STORE, ADDING_STORE };

/* A site for "x", and its figures before the next access. */
struct watch {
	struct kunit *test;
	struct kshape_site *site;
	struct kshape_site_info info;
};

static struct watch new_watch(struct kunit *test, bool keyed)
{
	/* Each CPU has its own stub cache.  The thread ends with the case. */
	KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(raw_smp_processor_id())), 0);
	return (struct watch){ test, new_site(test, keyed ? kshape_absent() : letter('x')) };
}

/* Return: Whether there has been just one access since the last call, with this outcome. */
static bool was(struct watch *watch, enum kshape_miss outcome, enum kshape_site_state state)
{
	struct kshape_site_info before = watch->info, *now = &watch->info;
	bool hit = outcome == HIT;

	kshape_site_info(watch->site, now);
	if (now->hits == before.hits + hit && now->misses == before.misses + !hit &&
	    now->last_miss == (outcome ?: before.last_miss) && now->state == state)
		return true;
	kunit_err(watch->test, "%llu hits and %llu misses, the last for reason %u, in state %u\n",
		  now->hits - before.hits, now->misses - before.misses, now->last_miss, now->state);
	return false;
}

static bool loads(struct watch *watch, struct kshape_container *object, struct kshape_value want)
{
	return same(watch->test, cached(watch->site, object), want);
}

static bool loads_key(struct watch *watch, struct kshape_container *object, char name)
{
	return same(watch->test, cached_key(watch->site, object, letter(name)),
		    lookup(object, letter(name)));
}

/* Reach "x" in a new object, where it follows @before other names. */
static void access(struct watch *watch, enum access access, u32 before)
{
	struct kshape_container *object = new_filled(watch->test, KSHAPE_OBJECT, before);
	struct kshape_value x = letter('x'), value = kshape_int(1000 + before);
	struct kunit *test = watch->test;

	if (access != ADDING_STORE)
		must_set(test, object, x,
			 access == LOAD || access == KEYED_LOAD ? value : kshape_null());
	if (access == LOAD)
		KUNIT_EXPECT_TRUE(test, loads(watch, object, value));
	else if (access == KEYED_LOAD)
		KUNIT_EXPECT_TRUE(test, loads_key(watch, object, 'x'));
	else if (access == KEYED_STORE)
		KUNIT_EXPECT_EQ(test, kshape_site_set_key(watch->site, object, x, value), 0);
	else
		KUNIT_EXPECT_EQ(test, kshape_site_set(watch->site, object, value), 0);
	KUNIT_EXPECT_TRUE(test, holds(test, object, x, value));
	KUNIT_EXPECT_TRUE(test, yields_range(test, object, &(struct kshape_cursor){}, 0, before));
}

static void check_states(struct kunit *test, enum access kind)
{
	struct watch watch = new_watch(test, kind == KEYED_LOAD || kind == KEYED_STORE);
	/* The stub cache knows only where a name is, and an adding store finds none. */
	bool adds = kind == ADDING_STORE;
	u32 shape, known;

	kshape_site_info(watch.site, &watch.info);
	KUNIT_EXPECT_EQ(test, watch.info.state, KSHAPE_UNINITIALISED);
	for (shape = 0; shape < 4; shape++) {
		enum kshape_site_state state = shape ? KSHAPE_POLYMORPHIC : KSHAPE_MONOMORPHIC;

		access(&watch, kind, shape);
		KUNIT_EXPECT_TRUE(test, was(&watch, shape ? KSHAPE_MISS_NEW_SHAPE :
							    KSHAPE_MISS_FIRST_USE, state));
		KUNIT_EXPECT_EQ(test, watch.info.count, shape + 1);
		for (known = 0; known <= shape; known++) {
			access(&watch, kind, known);
			KUNIT_EXPECT_TRUE(test, was(&watch, HIT, state));
		}
	}
	for (; shape < 6; shape++) {
		enum kshape_miss search = adds ? KSHAPE_MISS_ABSENT : KSHAPE_MISS_STUB_CACHE;

		access(&watch, kind, shape);
		KUNIT_EXPECT_TRUE(test,
				  was(&watch, shape == 4 ? KSHAPE_MISS_TOO_MANY_SHAPES : search,
				      KSHAPE_MEGAMORPHIC));
		access(&watch, kind, shape);
		KUNIT_EXPECT_TRUE(test, was(&watch, adds ? search : HIT, KSHAPE_MEGAMORPHIC));
	}
}

static const struct kind {
	const char *name;
	enum access access;
} kinds[] = {
	{ "load", LOAD }, { "store", STORE }, { "adding store", ADDING_STORE },
	{ "keyed load", KEYED_LOAD }, { "keyed store", KEYED_STORE },
};

KUNIT_ARRAY_PARAM_DESC(kinds, kinds, name);

static void the_fifth_shape_makes_a_site_megamorphic(struct kunit *test)
{
	check_states(test, ((const struct kind *)test->param_value)->access);
}

static void a_second_name_makes_a_keyed_site_megamorphic(struct kunit *test)
{
	struct kshape_container *object = new_spelt(test, "xy");
	struct watch watch = new_watch(test, true);

	KUNIT_EXPECT_TRUE(test, loads_key(&watch, object, 'x'));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_FIRST_USE, KSHAPE_MONOMORPHIC));
	KUNIT_EXPECT_TRUE(test, loads_key(&watch, object, 'y'));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_SECOND_NAME, KSHAPE_MEGAMORPHIC));
	KUNIT_EXPECT_TRUE(test, loads_key(&watch, object, 'y'));
	KUNIT_EXPECT_TRUE(test, was(&watch, HIT, KSHAPE_MEGAMORPHIC));
	KUNIT_EXPECT_TRUE(test, loads_key(&watch, object, 'z'));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_ABSENT, KSHAPE_MEGAMORPHIC));
}

/* Long names are known by their ends and their length, which these share. */
static void a_keyed_site_tells_like_names_apart(struct kunit *test)
{
	static const char *const names[] = {
		"the same 0 at each end", "the same 1 at each end", "the same 2 at each end",
	};
	struct kshape_container *object = new_spelt(test, "");
	unsigned int first, i;

	must_set(test, object, kshape_text(names[0]), kshape_int(0));
	must_set(test, object, kshape_text(names[1]), kshape_int(1));
	for (first = 0; first < 3; first++) {
		struct kshape_site *site = new_site(test, kshape_absent());

		for (i = first; i < first + 6; i++)
			KUNIT_EXPECT_TRUE(test,
					  same(test,
					       cached_key(site, object, kshape_text(names[i % 3])),
					       i % 3 == 2 ? kshape_absent() : kshape_int(i % 3)));
	}
}

static void a_keyed_site_passes_other_keys_through(struct kunit *test)
{
	struct watch watch = new_watch(test, true);
	struct kshape_value zero = kshape_int(0);
	u32 type;

	for (type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_container *container = new_container(test, type);
		bool refused = type == KSHAPE_OBJECT;

		KUNIT_EXPECT_EQ(test,
				kshape_site_set_key(watch.site, container, zero, kshape_bool(true)),
				refused ? -EDOM : 0);
		KUNIT_EXPECT_TRUE(test, same(test, cached_key(watch.site, container, zero),
					     refused ? kshape_absent() : kshape_bool(true)));
	}
	kshape_site_info(watch.site, &watch.info);
	KUNIT_EXPECT_EQ(test, watch.info.hits + watch.info.misses, 0);
}

static void a_cached_store_obeys_attributes(struct kunit *test)
{
	struct kshape_container *prototype = new_spelt(test, "x");
	struct kshape_container *first = new_heir(test, prototype, ""),
				*second = new_heir(test, prototype, "");
	struct watch watch = new_watch(test, false);

	KUNIT_EXPECT_EQ(test, kshape_site_set(watch.site, first, kshape_null()), 0);
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_FIRST_USE, KSHAPE_MONOMORPHIC));
	KUNIT_ASSERT_EQ(test, kshape_restrict(prototype, KSHAPE_FROZEN), KSHAPE_FROZEN);
	KUNIT_EXPECT_EQ(test, kshape_site_set(watch.site, second, kshape_null()), -EPERM);
	KUNIT_EXPECT_TRUE(test, was(&watch, HIT, KSHAPE_MONOMORPHIC));

	/* A load has taught the site this shape. */
	KUNIT_EXPECT_TRUE(test, loads(&watch, prototype, kshape_int('x')));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_NEW_SHAPE, KSHAPE_POLYMORPHIC));
	KUNIT_EXPECT_EQ(test, kshape_site_set(watch.site, prototype, kshape_null()), -EPERM);
	KUNIT_EXPECT_TRUE(test, was(&watch, HIT, KSHAPE_POLYMORPHIC));

	make_dictionary(test, first);
	KUNIT_EXPECT_EQ(test, kshape_site_set(watch.site, first, kshape_int('x')), 0);
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_DICTIONARY, KSHAPE_POLYMORPHIC));
	KUNIT_EXPECT_TRUE(test, spells(test, first, "x"));
	KUNIT_EXPECT_EQ(test, kshape_site_set(watch.site, new_container(test, KSHAPE_MAP),
					      kshape_null()), -EOPNOTSUPP);
}

static void inherited_and_absent_reads_are_cached(struct kunit *test)
{
	struct kshape_container *top = new_spelt(test, "t");
	struct kshape_container *object = new_heir(test, new_heir(test, top, "m"), "o");
	struct watch watch = new_watch(test, false);

	KUNIT_EXPECT_TRUE(test, loads(&watch, object, kshape_absent()));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_FIRST_USE, KSHAPE_MONOMORPHIC));
	KUNIT_EXPECT_TRUE(test, loads(&watch, object, kshape_absent()));
	KUNIT_EXPECT_TRUE(test, was(&watch, HIT, KSHAPE_MONOMORPHIC));
	add_letters(test, top, "x");
	KUNIT_EXPECT_TRUE(test, loads(&watch, object, kshape_int('x')));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_PROTOTYPE, KSHAPE_MONOMORPHIC));
	must_set(test, top, letter('x'), kshape_null());
	KUNIT_EXPECT_TRUE(test, loads(&watch, object, kshape_null()));
	KUNIT_EXPECT_TRUE(test, was(&watch, HIT, KSHAPE_MONOMORPHIC));
	make_dictionary(test, top);
	KUNIT_EXPECT_TRUE(test, loads(&watch, object, kshape_null()));
	KUNIT_EXPECT_TRUE(test, was(&watch, KSHAPE_MISS_DICTIONARY, KSHAPE_MONOMORPHIC));
}

/* Return: The misses of the second of two passes over the same names in @count objects. */
static u64 second_pass_misses(struct watch *watch, struct kshape_container **objects, u32 count)
{
	struct kshape_site_info after;
	u32 pairs = count * STUB_NAMES, i;

	for (i = 0; i < 2 * pairs; i++) {
		struct kshape_container *object = objects[i % pairs / STUB_NAMES];
		struct kshape_entry want = entry_in(object, i % STUB_NAMES);
		struct kshape_value got;

		if (i == pairs)
			kshape_site_info(watch->site, &watch->info);
		got = cached_key(watch->site, object, want.key);
		KUNIT_ASSERT_TRUE(watch->test, same(watch->test, got, want.value));
	}
	kshape_site_info(watch->site, &after);
	return after.misses - watch->info.misses;
}

static void the_stub_cache_has_two_levels_and_a_bound(struct kunit *test)
{
	struct watch watch = new_watch(test, true);
	struct kshape_container *objects[48];
	u32 i;

	for (i = 0; i < ARRAY_SIZE(objects); i++)
		objects[i] = new_filled(test, KSHAPE_OBJECT, STUB_NAMES + i);
	/* With one level of 2,048, about 113 of 512 pairs would evict each other. */
	KUNIT_EXPECT_LT(test, second_pass_misses(&watch, objects, 8), 64);
	KUNIT_EXPECT_GE(test, second_pass_misses(&watch, objects, 48),
			48 * STUB_NAMES - 2048 - 512);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(the_fifth_shape_makes_a_site_megamorphic, kinds_gen_params),
	KUNIT_CASE(a_second_name_makes_a_keyed_site_megamorphic),
	KUNIT_CASE(a_keyed_site_tells_like_names_apart),
	KUNIT_CASE(a_keyed_site_passes_other_keys_through),
	KUNIT_CASE(a_cached_store_obeys_attributes),
	KUNIT_CASE(inherited_and_absent_reads_are_cached),
	KUNIT_CASE(the_stub_cache_has_two_levels_and_a_bound),
	{}
};

KSHAPE_SUITE("site-states", cases);
