// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Protecting a store, and changing its settings. */
#include "contents.h"

#define NAME "kunit-settings"

#define CONFIGURE(test, ...) \
	kshape_store_configure(test_store(test), &(struct kshape_settings){ __VA_ARGS__ })

static void a_store_stays_until_its_last_protector_goes(struct kunit *test)
{
	struct kshape_store_options options = { .name = NAME };
	struct kshape_store *store = kshape_store_create(&options), *again;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, store);
	KUNIT_EXPECT_EQ(test, kshape_store_protect(store), 0);
	KUNIT_EXPECT_EQ(test, kshape_store_protect(store), 0);
	for (u32 left = 2; left; left--) {
		KUNIT_EXPECT_EQ(test, settled_stat(store).protectors, left);
		KUNIT_EXPECT_EQ(test, kshape_store_destroy(store), -EBUSY);
		KUNIT_EXPECT_EQ(test, kshape_set_root(store, kshape_int(left)), 0);
		again = kshape_store_open(NAME);
		KUNIT_EXPECT_PTR_EQ(test, again, store);
		if (!IS_ERR(again))
			kshape_store_close(again);
		kshape_store_unprotect(store);
	}
	KUNIT_EXPECT_EQ(test, kshape_store_destroy(store), 0);
	KUNIT_EXPECT_EQ(test, kshape_store_protect(store), -ESTALE);
	kshape_store_close(store);
}

static void only_the_chosen_settings_change(struct kunit *test)
{
	struct kshape_stat before = settled_stat(test_store(test)), after;

	KUNIT_EXPECT_EQ(test, CONFIGURE(test, .which = KSHAPE_SET_UID, .uid = 1000), 0);
	KUNIT_EXPECT_EQ(test, CONFIGURE(test, .which = KSHAPE_SET_GID | KSHAPE_SET_MODE,
					.gid = 2000, .mode = 0640), 0);
	after = settled_stat(test_store(test));
	KUNIT_EXPECT_EQ(test, after.uid, 1000);
	KUNIT_EXPECT_EQ(test, after.gid, 2000);
	KUNIT_EXPECT_EQ(test, after.mode, 0640);
	KUNIT_EXPECT_EQ(test, after.max_bytes, before.max_bytes);
}

static void bad_settings_change_nothing(struct kunit *test)
{
	static const struct kshape_settings bad[] = {
		{ .which = KSHAPE_SET_MODE << 1 },
		{ .which = KSHAPE_SET_MAX_BYTES },
		{ .which = KSHAPE_SET_MODE | KSHAPE_SET_UID, .mode = 0700, .uid = 1 },
		{ .which = KSHAPE_SET_MODE | KSHAPE_SET_UID, .mode = 0666, .uid = -1 },
		{ .which = KSHAPE_SET_GID, .gid = -1 },
		{ .max_bytes = SZ_1M }, { .uid = 1 }, { .gid = 1 }, { .mode = 0600 },
	};
	struct kshape_stat before = settled_stat(test_store(test)), after;

	for (u32 i = 0; i < ARRAY_SIZE(bad); i++)
		KUNIT_EXPECT_EQ_MSG(test, kshape_store_configure(test_store(test), &bad[i]),
				    -EINVAL, "row %u", i);
	KUNIT_EXPECT_EQ(test, CONFIGURE(test, .which = KSHAPE_SET_MAX_BYTES | KSHAPE_SET_MODE,
					.max_bytes = before.bytes - 1, .mode = 0666), -EBUSY);
	after = settled_stat(test_store(test));
	KUNIT_EXPECT_MEMEQ(test, &after, &before, sizeof(after));
}

static void a_new_quota_applies_at_once_and_ignores_pending_frees(struct kunit *test)
{
	struct kshape_value big = kshape_string(new_zeros(test, SZ_64K, 1), SZ_64K);
	struct kshape_container *map = new_container(test, KSHAPE_MAP);

	must_set(test, map, kshape_int(0), big);
	must_delete(test, map, kshape_int(0));
	KUNIT_EXPECT_EQ(test, CONFIGURE(test, .which = KSHAPE_SET_MAX_BYTES, .max_bytes = SZ_32K),
			0);
	KUNIT_EXPECT_EQ(test, kshape_set(map, kshape_int(0), big), -EDQUOT);
	KUNIT_EXPECT_EQ(test, CONFIGURE(test, .which = KSHAPE_SET_MAX_BYTES, .max_bytes = SZ_1M),
			0);
	must_set(test, map, kshape_int(0), big);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_store_stays_until_its_last_protector_goes),
	KUNIT_CASE(only_the_chosen_settings_change),
	KUNIT_CASE(bad_settings_change_nothing),
	KUNIT_CASE(a_new_quota_applies_at_once_and_ignores_pending_frees),
	{}
};

KSHAPE_SUITE("settings", cases);
