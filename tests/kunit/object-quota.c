// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each operation on objects fails at each of its allocations in turn, and changes nothing. */
#include "core/store.h"
#include "lineage.h"

#define PROPERTIES 3

struct subject {
	struct kunit *test;
	struct kshape_container *object;
	struct kshape_container *other;
	struct kshape_site *site;
};

struct snapshot {
	struct kshape_entry entries[PROPERTIES + 1];
	int attributes[PROPERTIES + 1];
	struct kshape_container *prototype;
	u64 shape;
	int integrity;
};

#define BOXED_NAME	kshape_text("a boxed name")
#define NEW_NAME	kshape_text("another boxed name")
#define NEW_VALUE	kshape_text("a new boxed value")

static int define_new(struct subject *subject)
{
	return kshape_object_define(subject->object, NEW_NAME, NEW_VALUE, FIXED);
}

static int redefine(struct subject *subject)
{
	return kshape_object_define(subject->object, letter('a'), NEW_VALUE, FIXED);
}

static int add_through_site(struct subject *subject)
{
	return kshape_site_set(subject->site, subject->object, NEW_VALUE);
}

static int freeze(struct subject *subject)
{
	return min(kshape_restrict(subject->object, KSHAPE_FROZEN), 0);
}

static int inherit(struct subject *subject)
{
	return kshape_object_set_prototype(subject->object, subject->other);
}

static int made(struct subject *subject, struct kshape_container *container)
{
	return PTR_ERR_OR_ZERO(IS_ERR(container) ? container : kept(subject->test, container));
}

static int list_keys(struct subject *subject)
{
	return made(subject, kshape_object_keys(subject->object));
}

static int make_heir(struct subject *subject)
{
	struct kshape_entry entries[] = {
		{ NEW_NAME, NEW_VALUE }, { letter('o'), kshape_ref(subject->other) },
		{ NEW_NAME, BOXED_NAME },
	};

	return made(subject,
		    kshape_object_new(test_store(subject->test), subject->object, entries, 3));
}

static struct snapshot snapshot_of(struct kunit *test, struct kshape_container *object)
{
	struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_ALL };
	struct snapshot snapshot;
	unsigned int i;

	memset(&snapshot, 0, sizeof(snapshot));
	read_some(object, &cursor, snapshot.entries, ARRAY_SIZE(snapshot.entries));
	for (i = 0; i < PROPERTIES; i++)
		snapshot.attributes[i] = attributes_of(object, snapshot.entries[i].key);
	snapshot.attributes[i] = attributes_of(object, NEW_NAME);
	snapshot.prototype = prototype_of(object);
	snapshot.shape = shape_of(test, object);
	snapshot.integrity = kshape_restrict(object, KSHAPE_EXTENSIBLE);
	return snapshot;
}

/* Return: How often it failed. */
static u32 starve(struct kunit *test, int (*operation)(struct subject *subject))
{
	struct subject subject = {
		test, new_in_mode(test, "ab"), new_spelt(test, ""), new_site(test, NEW_NAME),
	};
	struct kshape_store *store = test_store(test);
	u64 quota = store->max_bytes, bytes;
	struct snapshot before, after;
	u32 failures;
	int err;

	must_set(test, subject.object, BOXED_NAME, kshape_text("a boxed value"));
	before = snapshot_of(test, subject.object);
	bytes = settled_stat(store).bytes;
	for (failures = 0;; failures++) {
		/* No block costs less than a step. */
		store->max_bytes = bytes + 24 * failures;
		err = operation(&subject);
		store->max_bytes = quota;
		if (!err)
			return failures;
		KUNIT_ASSERT_EQ(test, err, -EDQUOT);
		after = snapshot_of(test, subject.object);
		KUNIT_ASSERT_MEMEQ_MSG(test, &after, &before, sizeof(after), "%ps", operation);
	}
}

static void a_failed_operation_changes_nothing(struct kunit *test)
{
	static int (*const operations[])(struct subject *subject) = {
		define_new, redefine, add_through_site, freeze, inherit, list_keys, make_heir,
	};
	bool shaped = shape_of(test, new_in_mode(test, ""));
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(operations); i++)
		KUNIT_EXPECT_EQ_MSG(test, starve(test, operations[i]) > 0,
				    shaped || operations[i] != freeze, "%ps", operations[i]);
}

static void a_failed_weak_entry_changes_nothing(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_WEAKMAP);
	struct kshape_store *store = test_store(test);
	u64 quota = store->max_bytes, bytes;
	struct kshape_value key;
	u32 i;

	/* The fifth needs a larger table. */
	for (i = 0; i < 5; i++) {
		key = kshape_ref(new_spelt(test, ""));
		if (i < 4)
			must_set(test, map, key, kshape_null());
	}
	bytes = settled_stat(store).bytes;
	for (store->max_bytes = bytes; kshape_set(map, key, NEW_VALUE); store->max_bytes += 32) {
		KUNIT_ASSERT_TRUE(test, lacks(test, map, key));
		KUNIT_ASSERT_EQ(test, table_of(test, map).live, 4);
	}
	KUNIT_EXPECT_GT(test, store->max_bytes, bytes + 64);
	store->max_bytes = quota;
	KUNIT_EXPECT_TRUE(test, holds(test, map, key, NEW_VALUE));
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM(a_failed_operation_changes_nothing, modes_gen_params),
	KUNIT_CASE(a_failed_weak_entry_changes_nothing),
	{}
};

KSHAPE_SUITE("object-quota", cases);
