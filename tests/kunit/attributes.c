// SPDX-License-Identifier: GPL-2.0 OR MIT
/* defineProperty(), keys and the levels of integrity, as JavaScript has them in strict mode. */
#include "lineage.h"

static int refused_if(bool refused)
{
	return refused ? -EPERM : 0;
}

static bool has_keys(struct kunit *test, struct kshape_container *object, const char *names)
{
	struct kshape_container *keys = kept(test, kshape_object_keys(object));
	u32 i;

	for (i = 0; names[i]; i++)
		if (!holds(test, keys, kshape_int(i), letter(names[i])))
			return false;
	return size_of(keys) == i;
}

static void each_attribute_forbids_its_own_act(struct kunit *test)
{
	unsigned int attributes;

	for (attributes = 0; attributes < ATTRIBUTE_SETS; attributes++) {
		struct kshape_container *object = new_in_mode(test, "a");
		bool stays = attributes & KSHAPE_NONCONFIGURABLE;

		must_define(test, object, letter('b'), kshape_int(1), attributes);
		add_letters(test, object, "c");
		KUNIT_EXPECT_EQ(test, kshape_set(object, letter('b'), kshape_int(2)),
				refused_if(attributes & KSHAPE_NONWRITABLE));
		KUNIT_EXPECT_TRUE(test, holds(test, object, letter('b'),
					      kshape_int(attributes & KSHAPE_NONWRITABLE ? 1 : 2)));
		KUNIT_EXPECT_EQ(test, attributes_of(object, letter('b')), attributes);
		KUNIT_EXPECT_TRUE(test, has_keys(test, object,
						 attributes & KSHAPE_NONENUMERABLE ? "ac" : "abc"));

		/* This makes a dictionary of any that is not one, which must remember. */
		must_delete(test, object, letter('a'));
		KUNIT_EXPECT_EQ(test, kshape_delete(object, letter('b')), refused_if(stays));
		KUNIT_EXPECT_EQ(test, attributes_of(object, letter('b')),
				stays ? (int)attributes : -ENOENT);
		if (stays)
			continue;
		add_letters(test, object, "b");
		KUNIT_EXPECT_EQ(test, attributes_of(object, letter('b')), 0);
	}
}

/* ValidateAndApplyPropertyDescriptor() of ECMAScript, for data properties. */
static bool may_redefine(unsigned int from, unsigned int to, bool new_value)
{
	if (!(from & KSHAPE_NONCONFIGURABLE))
		return true;
	if (!(to & KSHAPE_NONCONFIGURABLE) || (from ^ to) & KSHAPE_NONENUMERABLE)
		return false;
	return !(from & KSHAPE_NONWRITABLE) || (to & KSHAPE_NONWRITABLE && !new_value);
}

static void check_redefinition(struct kunit *test, unsigned int from, unsigned int to,
			       struct kshape_value value)
{
	struct kshape_value old = kshape_text("the first value");
	bool new_value = !kshape_is_absent(value) && !kshape_equal(value, old);
	struct kshape_container *object = new_in_mode(test, "abc");
	bool allowed = may_redefine(from, to, new_value);

	must_define(test, object, letter('b'), old, from);
	KUNIT_EXPECT_EQ_MSG(test, kshape_object_define(object, letter('b'), value, to),
			    refused_if(!allowed), "from %u to %u", from, to);
	KUNIT_EXPECT_EQ(test, attributes_of(object, letter('b')), allowed ? to : from);
	KUNIT_EXPECT_TRUE(test,
			  holds(test, object, letter('b'), allowed && new_value ? value : old));
	KUNIT_EXPECT_TRUE(test, holds(test, object, letter('c'), kshape_int('c')));
}

static void every_redefinition_follows_the_standard(struct kunit *test)
{
	unsigned int from, to;

	for (from = 0; from < ATTRIBUTE_SETS; from++) {
		for (to = 0; to < ATTRIBUTE_SETS; to++) {
			check_redefinition(test, from, to, kshape_absent());
			check_redefinition(test, from, to, kshape_text("the first value"));
			check_redefinition(test, from, to, kshape_text("the second value"));
		}
	}
}

static void a_fixed_value_is_compared_as_by_object_is(struct kunit *test)
{
	struct kshape_container *object = new_in_mode(test, "");

	must_define(test, object, letter('z'), kshape_int(0), FIXED);
	KUNIT_EXPECT_EQ(test, kshape_object_define(object, letter('z'), kshape_double(BIT_ULL(63)),
						   FIXED), -EPERM);
	must_define(test, object, letter('z'), kshape_double(0), FIXED);
	must_define(test, object, letter('n'), kshape_double(0x7ff8000000000000), FIXED);
	must_define(test, object, letter('n'), kshape_double(0xfff8000000000001), FIXED);
}

static void a_property_defined_without_a_value_is_undefined(struct kunit *test)
{
	struct kshape_container *object = new_in_mode(test, "");

	must_define(test, object, letter('a'), kshape_absent(), 0);
	KUNIT_EXPECT_TRUE(test, holds(test, object, letter('a'), kshape_undefined()));
}

static void a_hidden_property_keeps_its_place(struct kunit *test)
{
	struct kshape_container *object = new_in_mode(test, "abc");
	struct kshape_cursor all = { .flags = KSHAPE_CURSOR_ALL };

	must_inherit(test, object, new_spelt(test, "p"));
	must_define(test, object, letter('a'), kshape_absent(), KSHAPE_NONENUMERABLE);
	must_define(test, object, letter('c'), kshape_absent(), KSHAPE_NONENUMERABLE);
	KUNIT_EXPECT_TRUE(test, spells(test, object, "b"));
	KUNIT_EXPECT_TRUE(test,
			  yields_letters(test, object, &all, "abc") && ends(test, object, &all));
	must_define(test, object, letter('a'), kshape_absent(), 0);
	KUNIT_EXPECT_TRUE(test, has_keys(test, object, "ab"));
}

static void each_level_forbids_more(struct kunit *test)
{
	static const int gained[] = { [KSHAPE_SEALED] = KSHAPE_NONCONFIGURABLE, FIXED };
	int level;

	for (level = KSHAPE_EXTENSIBLE; level <= KSHAPE_FROZEN; level++) {
		struct kshape_container *object = new_in_mode(test, "abc");
		int closed = refused_if(level >= KSHAPE_NONEXTENSIBLE);

		must_define(test, object, letter('a'), kshape_absent(), KSHAPE_NONENUMERABLE);
		KUNIT_EXPECT_EQ(test, kshape_restrict(object, level), level);
		KUNIT_EXPECT_EQ(test, kshape_restrict(object, level / 2), level);
		KUNIT_EXPECT_TRUE(test, spells(test, object, "bc"));
		KUNIT_EXPECT_EQ(test, attributes_of(object, letter('a')),
				KSHAPE_NONENUMERABLE | gained[level]);

		KUNIT_EXPECT_EQ(test, kshape_set(object, letter('b'), kshape_null()),
				refused_if(level == KSHAPE_FROZEN));
		KUNIT_EXPECT_EQ(test, kshape_delete(object, letter('z')), -ENOENT);
		KUNIT_EXPECT_EQ(test, kshape_delete(object, letter('c')),
				refused_if(level >= KSHAPE_SEALED));
		KUNIT_EXPECT_EQ(test, kshape_set(object, letter('d'), kshape_null()), closed);
		KUNIT_EXPECT_EQ(test, kshape_object_define(object, letter('e'), kshape_null(), 0),
				closed);
		KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(object, new_spelt(test, "")),
				closed);
		KUNIT_EXPECT_EQ(test, kshape_restrict(object, KSHAPE_EXTENSIBLE), level);
	}
}

static void the_level_follows_from_the_attributes(struct kunit *test)
{
	struct kshape_container *object = new_in_mode(test, "abc");

	must_define(test, object, letter('a'), kshape_absent(), FIXED | KSHAPE_NONENUMERABLE);
	must_define(test, object, letter('b'), kshape_absent(), KSHAPE_NONCONFIGURABLE);
	KUNIT_EXPECT_EQ(test, kshape_restrict(object, KSHAPE_NONEXTENSIBLE), KSHAPE_NONEXTENSIBLE);
	must_delete(test, object, letter('c'));
	KUNIT_EXPECT_EQ(test, kshape_restrict(object, KSHAPE_EXTENSIBLE), KSHAPE_SEALED);
	KUNIT_EXPECT_EQ(test, kshape_restrict(object, KSHAPE_SEALED), KSHAPE_SEALED);
	must_define(test, object, letter('b'), kshape_absent(), FIXED);
	KUNIT_EXPECT_EQ(test, kshape_restrict(object, KSHAPE_EXTENSIBLE), KSHAPE_FROZEN);

	KUNIT_EXPECT_EQ(test, kshape_restrict(new_in_mode(test, ""), KSHAPE_NONEXTENSIBLE),
			KSHAPE_FROZEN);
}

static void with_no_transition_left_a_dictionary_takes_the_change(struct kunit *test)
{
	struct kshape_container *defined = new_spelt(test, "ab"), *frozen = new_spelt(test, "ab");
	u32 number;

	for (number = 1; number < 1536; number++)
		set_range(test, new_spelt(test, ""), number, number + 1);
	must_define(test, defined, letter('a'), kshape_absent(), KSHAPE_NONENUMERABLE);
	KUNIT_EXPECT_TRUE(test, spells(test, defined, "b"));
	KUNIT_EXPECT_EQ(test, kshape_restrict(frozen, KSHAPE_FROZEN), KSHAPE_FROZEN);
	KUNIT_EXPECT_TRUE(test, spells(test, frozen, "ab"));
	KUNIT_EXPECT_EQ(test, shape_of(test, defined) | shape_of(test, frozen), 0);
}

static void bad_requests_are_refused(struct kunit *test)
{
	struct kshape_container *object = new_spelt(test, ""),
				*map = new_container(test, KSHAPE_MAP);
	struct kshape_value name = letter('a'), null = kshape_null();

	KUNIT_EXPECT_EQ(test, kshape_object_define(object, name, null, ATTRIBUTE_SETS), -EINVAL);
	KUNIT_EXPECT_EQ(test, kshape_object_define(object, kshape_int(1), null, 0), -EDOM);
	KUNIT_EXPECT_EQ(test, attributes_of(object, kshape_int(1)), -EDOM);
	KUNIT_EXPECT_EQ(test, kshape_restrict(object, KSHAPE_FROZEN + 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, kshape_object_define(map, name, null, 0), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, attributes_of(map, name), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_object_keys(map)), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, kshape_restrict(map, KSHAPE_FROZEN), -EOPNOTSUPP);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(each_attribute_forbids_its_own_act, modes_gen_params),
	KUNIT_CASE_PARAM(every_redefinition_follows_the_standard, modes_gen_params),
	KUNIT_CASE_PARAM(a_fixed_value_is_compared_as_by_object_is, modes_gen_params),
	KUNIT_CASE_PARAM(a_property_defined_without_a_value_is_undefined, modes_gen_params),
	KUNIT_CASE_PARAM(a_hidden_property_keeps_its_place, modes_gen_params),
	KUNIT_CASE_PARAM(each_level_forbids_more, modes_gen_params),
	KUNIT_CASE_PARAM(the_level_follows_from_the_attributes, modes_gen_params),
	KUNIT_CASE(with_no_transition_left_a_dictionary_takes_the_change),
	KUNIT_CASE(bad_requests_are_refused),
	{}
};

KSHAPE_SUITE("attributes", cases);
