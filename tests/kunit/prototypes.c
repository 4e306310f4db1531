// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Prototypes: what is inherited, and the chains that are refused. */
#include "lineage.h"
#include "object/object.h"

static void reads_inherit_and_writes_do_not(struct kunit *test)
{
	struct kshape_container *top = new_in_mode(test, "ab"), *middle = new_in_mode(test, "c");
	struct kshape_container *object = new_in_mode(test, "d");

	KUNIT_EXPECT_NULL(test, prototype_of(object));
	must_inherit(test, object, middle);
	must_inherit(test, middle, top);
	must_set(test, middle, letter('b'), kshape_undefined());
	KUNIT_EXPECT_PTR_EQ(test, prototype_of(object), middle);
	KUNIT_EXPECT_TRUE(test, holds(test, object, letter('a'), kshape_int('a')));
	KUNIT_EXPECT_TRUE(test, holds(test, object, letter('b'), kshape_undefined()));
	KUNIT_EXPECT_TRUE(test, lacks(test, middle, letter('d')));
	KUNIT_EXPECT_EQ(test, attributes_of(object, letter('a')), -ENOENT);
	KUNIT_EXPECT_EQ(test, size_of(object), 1);

	KUNIT_EXPECT_EQ(test, kshape_delete(object, letter('a')), -ENOENT);
	must_set(test, object, letter('a'), kshape_null());
	KUNIT_EXPECT_TRUE(test, holds(test, object, letter('a'), kshape_null()));
	must_delete(test, object, letter('a'));
	KUNIT_EXPECT_TRUE(test, holds(test, object, letter('a'), kshape_int('a')));
	KUNIT_EXPECT_TRUE(test, spells(test, top, "ab"));
}

static void an_inherited_constant_stops_assignment_but_not_definition(struct kunit *test)
{
	struct kshape_container *top = new_in_mode(test, "ab"), *middle = new_in_mode(test, "b");
	struct kshape_container *object = new_in_mode(test, "");

	KUNIT_ASSERT_EQ(test, kshape_restrict(top, KSHAPE_FROZEN), KSHAPE_FROZEN);
	must_inherit(test, middle, top);
	must_inherit(test, object, middle);
	KUNIT_EXPECT_EQ(test, kshape_set(object, letter('a'), kshape_text("a boxed value")),
			-EPERM);
	/* The nearest property decides. */
	add_letters(test, object, "b");
	must_define(test, object, letter('a'), kshape_null(), 0);
	add_letters(test, object, "a");
	KUNIT_EXPECT_TRUE(test, spells(test, object, "ba"));
}

static void a_prototype_lives_as_long_as_its_heirs(struct kunit *test)
{
	struct kshape_container *prototype = new_in_mode(test, "p");
	struct kshape_container *first = new_in_mode(test, ""),
				*second = new_heir(test, prototype, "");

	must_inherit(test, first, prototype);
	must_inherit(test, first, prototype);
	put_early(test, prototype);
	must_inherit(test, first, NULL);
	make_dictionary(test, second);
	KUNIT_ASSERT_EQ(test, settled_population(test), 3);
	KUNIT_EXPECT_TRUE(test, lacks(test, first, letter('p')));
	KUNIT_EXPECT_TRUE(test, holds(test, second, letter('p'), kshape_int('p')));
	put_early(test, second);
	KUNIT_EXPECT_EQ(test, settled_population(test), 1);
}

/* A listing holds a shape in this way.  Without KASAN, the address is soon used again. */
static void a_shape_that_outlasts_its_prototype_serves_no_other(struct kunit *test)
{
	struct kshape_container *prototype = new_spelt(test, "");
	struct kshape_container *heir = new_heir(test, prototype, "");
	struct kshape_shape *shape = kshape_object_view(kshape_as_object(heir)).shape;
	unsigned int i;

	kshape_shape_hold(shape);
	put_early(test, heir);
	put_early(test, prototype);
	KUNIT_EXPECT_EQ(test, settled_population(test), 0);
	KUNIT_EXPECT_EQ(test, test_store(test)->empty_shape->children, 0);
	for (i = 0; i < 8; i++)
		KUNIT_EXPECT_NE(test, shape_of(test, new_heir(test, new_spelt(test, ""), "")),
				shape->layout.shape_id);
	kshape_shape_put(shape);
}

static void a_cycle_of_prototypes_is_refused(struct kunit *test)
{
	struct kshape_container *top = new_in_mode(test, "t"), *bottom = top;
	unsigned int length;

	for (length = 1; length <= 5; length++) {
		struct kshape_container *next = new_in_mode(test, "");

		KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(top, bottom), -ELOOP);
		KUNIT_ASSERT_NULL(test, prototype_of(top));
		must_inherit(test, next, bottom);
		bottom = next;
	}
	/* Once the chain is cut, it may be joined the other way. */
	must_inherit(test, prototype_of(bottom), NULL);
	must_inherit(test, top, bottom);
}

static void a_closed_object_keeps_its_prototype(struct kunit *test)
{
	struct kshape_container *prototype = new_spelt(test, ""), *object = new_in_mode(test, "a");

	must_inherit(test, object, prototype);
	KUNIT_ASSERT_EQ(test, kshape_restrict(object, KSHAPE_FROZEN), KSHAPE_FROZEN);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(object, NULL), -EPERM);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(object, prototype), 0);
	KUNIT_EXPECT_PTR_EQ(test, prototype_of(object), prototype);
}

/* Return: An object that has @top for its @count-th prototype. */
static struct kshape_container *descend(struct kunit *test, struct kshape_container *top, u32 count)
{
	while (count--)
		top = kept(test, kshape_object_new(test_store(test), top, NULL, 0));
	return top;
}

static void a_chain_stops_at_1000_from_either_end(struct kunit *test)
{
	struct kshape_container *top = new_spelt(test, "t"), *bottom = descend(test, top, 1000);
	struct kshape_container *spare = new_spelt(test, "");

	KUNIT_EXPECT_TRUE(test, holds(test, bottom, letter('t'), kshape_int('t')));
	KUNIT_EXPECT_TRUE(test, same(test, cached(new_site(test, letter('t')), bottom),
				     kshape_int('t')));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_object_new(test_store(test), bottom, NULL, 0)),
			-ELOOP);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(spare, bottom), -ELOOP);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(top, spare), -ELOOP);
	must_inherit(test, spare, prototype_of(bottom));
}

static void two_chains_join_only_within_1000(struct kunit *test)
{
	struct kshape_container *upper = descend(test, new_spelt(test, "t"), 500);
	struct kshape_container *joint = new_in_mode(test, ""), *lower = descend(test, joint, 500);

	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(joint, upper), -ELOOP);
	must_inherit(test, joint, prototype_of(upper));
	KUNIT_EXPECT_TRUE(test, holds(test, lower, letter('t'), kshape_int('t')));
}

/* The limit is on the chain that would be made, so a refusal must leave no trace in it. */
static void a_refused_heir_takes_up_no_depth(struct kunit *test)
{
	struct kshape_container *closed = new_spelt(test, ""), *prototype = new_spelt(test, "");

	descend(test, closed, 600);
	descend(test, prototype, 1);
	KUNIT_ASSERT_EQ(test, kshape_restrict(closed, KSHAPE_FROZEN), KSHAPE_FROZEN);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(closed, prototype), -EPERM);
	must_inherit(test, prototype, descend(test, new_spelt(test, ""), 600));
}

static void only_objects_of_one_store_inherit(struct kunit *test)
{
	struct kshape_container *foreign = new_in(test, new_store(test, NULL), KSHAPE_OBJECT);
	struct kshape_container *object = new_spelt(test, ""),
				*map = new_container(test, KSHAPE_MAP);

	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(object, foreign), -EXDEV);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(object, map), -EDOM);
	KUNIT_EXPECT_EQ(test, kshape_object_set_prototype(map, object), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_object_new(test_store(test), foreign, NULL, 0)),
			-EXDEV);
	KUNIT_EXPECT_NULL(test, prototype_of(map));
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(reads_inherit_and_writes_do_not, modes_gen_params),
	KUNIT_CASE_PARAM(an_inherited_constant_stops_assignment_but_not_definition,
			 modes_gen_params),
	KUNIT_CASE_PARAM(a_prototype_lives_as_long_as_its_heirs, modes_gen_params),
	KUNIT_CASE(a_shape_that_outlasts_its_prototype_serves_no_other),
	KUNIT_CASE_PARAM(a_cycle_of_prototypes_is_refused, modes_gen_params),
	KUNIT_CASE_PARAM(a_closed_object_keeps_its_prototype, modes_gen_params),
	KUNIT_CASE(a_chain_stops_at_1000_from_either_end),
	KUNIT_CASE_PARAM(two_chains_join_only_within_1000, modes_gen_params),
	KUNIT_CASE(a_refused_heir_takes_up_no_depth),
	KUNIT_CASE(only_objects_of_one_store_inherit),
	{}
};

KSHAPE_SUITE("prototypes", cases);
