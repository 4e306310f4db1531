// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Caches are never stale: after each kind of change, and over random histories against a model. */
#include "dice.h"
#include "lineage.h"

#define OBJECTS	6
#define NAMES	6
#define STEPS	(IS_ENABLED(CONFIG_KASAN) ? 600 : 20000)

enum { NAMED, MEGAMORPHIC, KEYED, SITE_KINDS };

/* An object under a prototype under another, and sites of each kind for "x". */
struct family {
	struct kunit *test;
	struct kshape_container *object, *parent, *grandparent;
	struct kshape_site *sites[SITE_KINDS];
};

static struct kshape_site *new_megamorphic(struct kunit *test, struct kshape_value name)
{
	struct kshape_site *site = new_site(test, name);
	u32 count;

	for (count = 1; count <= 5; count++)
		cached(site, new_filled(test, KSHAPE_OBJECT, count));
	return site;
}

/* Twice, to see what a site learns as well as what it knew; then new ones learn it too. */
static bool sees(struct family *family, struct kshape_value want)
{
	struct kunit *test = family->test;
	struct kshape_site **sites = family->sites;
	bool right = true;
	unsigned int pass;

	for (pass = 0; pass < 3; pass++) {
		if (pass == 2 || !sites[NAMED]) {
			sites[NAMED] = new_site(test, letter('x'));
			sites[KEYED] = new_site(test, kshape_absent());
		}
		right &= same(test, cached(sites[NAMED], family->object), want) &&
			 same(test, cached(sites[MEGAMORPHIC], family->object), want) &&
			 same(test, cached_key(sites[KEYED], family->object, letter('x')), want);
	}
	return right;
}

static bool sees_set(struct family *family, struct kshape_container *holder, int number)
{
	must_set(family->test, holder, letter('x'), kshape_int(number));
	return sees(family, kshape_int(number));
}

static void every_change_to_a_chain_is_seen(struct kunit *test)
{
	struct family family = {
		test, new_spelt(test, "o"), new_in_mode(test, "p"), new_in_mode(test, "g"),
		.sites[MEGAMORPHIC] = new_megamorphic(test, letter('x')),
	};
	struct kshape_container *twin = new_in_mode(test, "g");
	struct kshape_value x = letter('x');

	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_absent()));
	must_inherit(test, family.parent, family.grandparent);
	must_inherit(test, family.object, family.parent);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_absent()));

	/* Added, overwritten, shadowed at each level, and uncovered again. */
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.grandparent, 1));
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.grandparent, 2));
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.parent, 3));
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.object, 4));
	must_delete(test, family.object, x);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_int(3)));
	must_delete(test, family.parent, x);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_int(2)));

	/* The holder gives way to another of the same shape, to none, and comes back. */
	must_set(test, twin, x, kshape_int(5));
	must_inherit(test, family.parent, twin);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_int(5)));
	must_inherit(test, family.parent, NULL);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_absent()));
	must_inherit(test, family.object, family.grandparent);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_int(2)));

	/* Another name takes the slot; then the holder outgrows its slots, and its shapes. */
	must_delete(test, family.grandparent, x);
	add_letters(test, family.grandparent, "y");
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_absent()));
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.grandparent, 6));
	set_range(test, family.grandparent, 0, 40);
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.grandparent, 7));
	must_define(test, family.grandparent, x, kshape_int(8), KSHAPE_NONENUMERABLE);
	KUNIT_EXPECT_TRUE(test, sees(&family, kshape_int(8)));
	must_delete(test, family.grandparent, letter('g'));
	KUNIT_EXPECT_TRUE(test, sees_set(&family, family.grandparent, 9));
}

struct plain_object {
	struct kshape_container *real;
	struct plain_object *prototype;
	int values[NAMES];		/* 0 if it lacks the name */
	bool constant[NAMES];
	bool closed;
};

struct history {
	struct kunit *test;
	struct rnd_state dice;
	struct plain_object objects[OBJECTS];
	struct kshape_site *sites[NAMES][SITE_KINDS];
	u32 step;
	u32 states_seen, misses_seen;
};

static struct kshape_value model_name(u32 name)
{
	return name % 2 ? name_of(name) : kshape_string("a name that needs a box", 12 + name);
}

static struct plain_object *holder_of(struct plain_object *object, u32 name)
{
	while (object && !object->values[name])
		object = object->prototype;
	return object;
}

static void expect_outcome(struct history *history, int got, int want)
{
	KUNIT_ASSERT_EQ_MSG(history->test, got, want, "step %u", history->step);
}

static void assign(struct history *history, struct plain_object *object, u32 name)
{
	struct kshape_site *site = history->sites[name][roll(&history->dice, SITE_KINDS)];
	struct plain_object *holder = holder_of(object, name);
	bool refused = (holder && holder->constant[name]) || (holder != object && object->closed);
	struct kshape_value value = kshape_int(history->step);

	expect_outcome(history, site == history->sites[name][KEYED] ?
		       kshape_site_set_key(site, object->real, model_name(name), value) :
		       kshape_site_set(site, object->real, value), refused ? -EPERM : 0);
	if (!refused)
		object->values[name] = history->step;
}

static void define(struct history *history, struct plain_object *object, u32 name)
{
	bool refused = object->closed && !object->values[name], constant = roll(&history->dice, 2);

	expect_outcome(history, kshape_object_define(object->real, model_name(name),
						     kshape_int(history->step),
						     constant ? KSHAPE_NONWRITABLE : 0),
		       refused ? -EPERM : 0);
	if (refused)
		return;
	object->values[name] = history->step;
	object->constant[name] = constant;
}

static void inherit(struct history *history, struct plain_object *object, u32 choice)
{
	struct plain_object *prototype = choice < OBJECTS ? &history->objects[choice] : NULL,
			    *above;
	struct kshape_container *real = prototype ? prototype->real : NULL;
	int want = object->closed && prototype != object->prototype ? -EPERM : 0;

	for (above = prototype; above && !want; above = above->prototype)
		want = above == object ? -ELOOP : 0;
	expect_outcome(history, kshape_object_set_prototype(object->real, real), want);
	if (!want)
		object->prototype = prototype;
}

/* Otherwise all would end as closed dictionaries. */
static void renew_unless_inherited(struct history *history, struct plain_object *object)
{
	u32 i;

	for (i = 0; i < OBJECTS; i++)
		if (history->objects[i].prototype == object)
			return;
	if (object->real)
		put_early(history->test, object->real);
	*object = (struct plain_object){ new_spelt(history->test, "") };
}

/* Otherwise all would end megamorphic. */
static void renew_sites(struct history *history, u32 name)
{
	history->sites[name][NAMED] = new_site(history->test, model_name(name));
	history->sites[name][KEYED] = new_site(history->test, kshape_absent());
}

static void take_step(struct history *history)
{
	struct plain_object *object = &history->objects[roll(&history->dice, OBJECTS)];
	u32 way = roll(&history->dice, 100), name = roll(&history->dice, NAMES);

	if (way < 35) {
		assign(history, object, name);
	} else if (way < 45) {
		define(history, object, name);
	} else if (way < 55) {
		expect_outcome(history, kshape_delete(object->real, model_name(name)),
			       object->values[name] ? 0 : -ENOENT);
		object->values[name] = 0;
		object->constant[name] = false;
	} else if (way < 70) {
		inherit(history, object, roll(&history->dice, OBJECTS + 2));
	} else if (way < 71) {
		KUNIT_ASSERT_GT(history->test, kshape_restrict(object->real, KSHAPE_NONEXTENSIBLE),
				0);
		object->closed = true;
	} else if (way < 85) {
		renew_unless_inherited(history, object);
	} else {
		renew_sites(history, name);
	}
}

static void check_read(struct history *history, struct plain_object *object, u32 name)
{
	struct plain_object *holder = holder_of(object, name);
	struct kshape_value want = holder ? kshape_int(holder->values[name]) : kshape_absent();
	struct kshape_site **sites = history->sites[name];
	/* Now and then a keyed site meets a second name. */
	struct kshape_site *keyed = history->sites[history->step % 50 ? name : 0][KEYED];
	struct kunit *test = history->test;
	struct kshape_site_info info;

	KUNIT_ASSERT_TRUE_MSG(test, holds(test, object->real, model_name(name), want) &&
			      same(test, cached(sites[NAMED], object->real), want) &&
			      same(test, cached(sites[MEGAMORPHIC], object->real), want) &&
			      same(test, cached_key(keyed, object->real, model_name(name)), want),
			      "step %u", history->step);
	kshape_site_info(sites[NAMED], &info);
	history->states_seen |= BIT(info.state);
	history->misses_seen |= BIT(info.last_miss);
	kshape_site_info(keyed, &info);
	history->misses_seen |= BIT(info.last_miss);
}

static void cached_and_uncached_reads_match_the_model(struct kunit *test)
{
	struct history *history = new_zeros(test, 1, sizeof(*history));
	u32 i;

	history->test = test;
	seed_dice(test, &history->dice);
	for (i = 0; i < OBJECTS; i++)
		renew_unless_inherited(history, &history->objects[i]);
	for (i = 0; i < NAMES; i++) {
		renew_sites(history, i);
		history->sites[i][MEGAMORPHIC] = new_megamorphic(test, model_name(i));
	}
	for (history->step = 1; history->step <= STEPS; history->step++) {
		struct plain_object *object = &history->objects[roll(&history->dice, OBJECTS)];

		take_step(history);
		for (i = 0; i < NAMES; i++)
			check_read(history, object, i);
	}
	KUNIT_EXPECT_EQ(test, history->states_seen | BIT(KSHAPE_UNINITIALISED),
			GENMASK(KSHAPE_MEGAMORPHIC, 0));
	KUNIT_EXPECT_EQ(test, history->misses_seen | BIT(KSHAPE_MISS_NONE),
			GENMASK(KSHAPE_MISS_ABSENT, 0));
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(every_change_to_a_chain_is_seen, modes_gen_params),
	KUNIT_CASE_PARAM(cached_and_uncached_reads_match_the_model, seeds_gen_params),
	{}
};

KSHAPE_SUITE("site-model", cases);
