// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Stores: their names, settings and lifetime. */
#include <linux/cred.h>
#include <linux/mm.h>

#include "contents.h"

#define NAME "kunit-store"

static int create_error(struct kshape_store_options options)
{
	struct kshape_store *store = kshape_store_create(&options);

	if (IS_ERR(store))
		return PTR_ERR(store);
	kshape_store_destroy(store);
	kshape_store_close(store);
	return 0;
}

static int name_error(const char *name)
{
	return create_error((struct kshape_store_options){ .name = name });
}

static struct kshape_value root_of(struct kshape_store *store)
{
	guard(rcu)();
	return kshape_root(store);
}

static void defaults_are_private_with_a_quarter_of_ram(struct kunit *test)
{
	struct kshape_stat stat = settled_stat(test_store(test));

	KUNIT_EXPECT_NE(test, stat.id, 0);
	KUNIT_EXPECT_STREQ(test, &stat.name[0], "");
	KUNIT_EXPECT_EQ(test, stat.mode, 0600);
	KUNIT_EXPECT_EQ(test, stat.uid, from_kuid(current_user_ns(), current_euid()));
	KUNIT_EXPECT_EQ(test, stat.max_bytes, (u64)totalram_pages() * PAGE_SIZE / 4);
	KUNIT_EXPECT_EQ(test, stat.root_type, KSHAPE_OBJECT);
	KUNIT_EXPECT_EQ(test, stat.objects, 1);
	KUNIT_EXPECT_EQ(test, stat.shapes, 1);
}

static void options_are_kept(struct kunit *test)
{
	struct kshape_store_options options = {
		.name = NAME, .max_bytes = SZ_1M, .root_type = type_param(test), .has_mode = true,
	};
	struct kshape_store *store = new_store(test, &options);
	struct kshape_stat stat = settled_stat(store);

	KUNIT_EXPECT_NE(test, stat.id, settled_stat(test_store(test)).id);
	KUNIT_EXPECT_STREQ(test, &stat.name[0], NAME);
	KUNIT_EXPECT_EQ(test, stat.max_bytes, SZ_1M);
	KUNIT_EXPECT_EQ(test, stat.mode, 0);
	KUNIT_EXPECT_EQ(test, stat.root_type, options.root_type);
	KUNIT_EXPECT_EQ(test, root_of(store).type, options.root_type);
	KUNIT_EXPECT_EQ(test, size_of(kshape_to_container(root_of(store))), 0);
}

static void bad_options_are_refused(struct kunit *test)
{
	struct kshape_store_options executable = { .mode = 0700, .has_mode = true };
	struct kshape_store_options no_container = { .root_type = KSHAPE_STRING };
	struct kshape_store_options tiny = { .max_bytes = 1 };

	KUNIT_EXPECT_EQ(test, create_error(executable), -EINVAL);
	KUNIT_EXPECT_EQ(test, create_error(no_container), -EINVAL);
	KUNIT_EXPECT_EQ(test, create_error(tiny), -EDQUOT);
}

static void names_follow_the_rule(struct kunit *test)
{
	static const char *const bad[] = {
		"", "7", "7up", "_a", ".", "..", "-a", "a/b", "a b", "a\n", "caf\xe9", "\xe9",
	};
	char *longest = new_zeros(test, 65, 1);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(bad); i++) {
		KUNIT_EXPECT_EQ_MSG(test, name_error(bad[i]), -EINVAL, "name %u", i);
		KUNIT_EXPECT_EQ_MSG(test, PTR_ERR(kshape_store_open(bad[i])), -EINVAL,
				    "name %u", i);
	}
	KUNIT_EXPECT_EQ(test, name_error("k"), 0);
	KUNIT_EXPECT_EQ(test, name_error("Kunit_0.9-z"), 0);
	memset(longest, 'k', 63);
	KUNIT_EXPECT_EQ(test, name_error(longest), 0);
	longest[63] = 'k';
	KUNIT_EXPECT_EQ(test, name_error(longest), -EINVAL);
}

static void a_name_has_one_store(struct kunit *test)
{
	struct kshape_store *store = new_store(test, &(struct kshape_store_options){ NAME });
	struct kshape_store *opened;

	KUNIT_EXPECT_EQ(test, name_error(NAME), -EEXIST);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_store_open("Kunit-store")), -ENOENT);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_store_open("kunit-stor")), -ENOENT);
	opened = kshape_store_open(NAME);
	KUNIT_ASSERT_PTR_EQ(test, opened, store);
	kshape_store_close(opened);
}

static void a_named_store_outlives_its_users(struct kunit *test)
{
	struct kshape_store *store = kshape_store_create(&(struct kshape_store_options){ NAME });
	struct kshape_value kept = kshape_text("kept while nobody looks");

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, store);
	KUNIT_EXPECT_EQ(test, kshape_set_root(store, kept), 0);
	kshape_store_close(store);

	store = kshape_store_open(NAME);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, store);
	KUNIT_EXPECT_TRUE(test, same(test, root_of(store), kept));
	KUNIT_EXPECT_EQ(test, kshape_store_destroy(store), 0);
	kshape_store_close(store);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_store_open(NAME)), -ENOENT);
}

KUNIT_DEFINE_ACTION_WRAPPER(close_store, kshape_store_close, struct kshape_store *);

static void held_containers_outlive_destruction(struct kunit *test)
{
	struct kshape_store *store = kshape_store_create(&(struct kshape_store_options){ NAME });
	struct kshape_container *held;

	at_end(test, close_store, store);
	held = new_in(test, store, type_param(test));
	set_range(test, held, 0, 10);
	KUNIT_EXPECT_EQ(test, kshape_set_root(store, kshape_ref(held)), 0);

	KUNIT_EXPECT_EQ(test, kshape_store_destroy(store), 0);
	KUNIT_EXPECT_EQ(test, kshape_store_destroy(store), -ESTALE);
	KUNIT_EXPECT_EQ(test, kshape_set_root(store, kshape_text("a boxed string")), -ESTALE);
	KUNIT_EXPECT_TRUE(test, kshape_is_absent(root_of(store)));
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_store_open(NAME)), -ENOENT);
	KUNIT_EXPECT_EQ(test, name_error(NAME), 0);

	kshape_store_settle(store);
	set_range(test, held, 10, 20);
	KUNIT_EXPECT_TRUE(test, has_range(test, held, 0, 20));
}

static void containers_are_counted_by_type(struct kunit *test)
{
	struct kshape_stat stat;
	u32 type, i;

	for (type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++)
		for (i = KSHAPE_MAP; i <= type; i++)
			new_container(test, type);
	/* A dictionary is no Map. */
	new_filled(test, KSHAPE_OBJECT, 129);
	stat = settled_stat(test_store(test));
	KUNIT_EXPECT_EQ(test, stat.maps, 1);
	KUNIT_EXPECT_EQ(test, stat.sets, 2);
	KUNIT_EXPECT_EQ(test, stat.arrays, 3);
	KUNIT_EXPECT_EQ(test, stat.objects, 4 + 1 + 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(defaults_are_private_with_a_quarter_of_ram),
	KUNIT_CASE_PARAM(options_are_kept, container_types_gen_params),
	KUNIT_CASE(bad_options_are_refused),
	KUNIT_CASE(names_follow_the_rule),
	KUNIT_CASE(a_name_has_one_store),
	KUNIT_CASE(a_named_store_outlives_its_users),
	KUNIT_CASE_PARAM(held_containers_outlive_destruction, container_types_gen_params),
	KUNIT_CASE(containers_are_counted_by_type),
	{}
};

KSHAPE_SUITE("stores", cases);
