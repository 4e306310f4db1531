// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Joining, configuring, naming and listing stores, and the limit for one user. */
#include <linux/capability.h>
#include <stdlib.h>

#include "listing.h"
#include "sharing.h"
#include "users.h"

#define USER_LIMIT	"/sys/module/kshape/parameters/user_max_bytes"
#define STORE_COST	(32 * KIB)

TEST(a_joined_descriptor_keeps_an_unnamed_store_and_has_handles_of_its_own)
{
	struct kshape_store *store = store_of("[[1]]"), *again = reopened(store, KSHAPE_OPEN_WRITE);

	CHECK_EQ(kshape_push(again, handle_at(store, "0"), kshape_int(2)), -EBADF);
	kshape_close(store);
	CHECK_OK(kshape_push_at(again, AT("0"), kshape_int(2)));
	CHECK_CONTENTS(again, "[[1, 2]]");
}

static int join(int fd, int other, uint32_t flags)
{
	return call(fd, KSHAPE_IOC_JOIN, &(struct kshape_join){ other, flags });
}

TEST(only_an_attached_descriptor_of_the_device_can_be_joined)
{
	struct kshape_store *store = named_store_of("[1]");
	int fd = open_device(O_RDWR), attached = kshape_fd(store);

	CHECK_EQ(join(fd, -1, 0), -EBADF);
	CHECK_EQ(join(fd, STDOUT_FILENO, 0), -EBADF);
	CHECK_EQ(join(fd, kshape_dump_fd(store, AT("")), 0), -EBADF);
	CHECK_EQ(join(fd, open_device(O_RDWR), 0), -ENOTCONN);
	CHECK_EQ(join(fd, attached, KSHAPE_OPEN_WRITE << 1), -EINVAL);
	CHECK_EQ(join(open_device(O_RDONLY), attached, KSHAPE_OPEN_WRITE), -EROFS);
	CHECK_OK(kshape_destroy(STORE_NAME));
	CHECK_EQ(join(fd, attached, 0), -ESTALE);
}

static int configure_as(const struct user *user, const struct kshape_settings *settings)
{
	become(user);
	return kshape_configure(STORE_NAME, settings);
}

TEST(only_the_owner_or_an_administrator_configures_and_descriptors_keep_their_rights)
{
	struct kshape_store *store = create_as_owner(0666), *early;
	struct kshape_settings *nobody = SETTINGS(KSHAPE_SET_MODE, .mode = 0);

	become(&colleague);
	early = open_named(KSHAPE_OPEN_WRITE);
	CHECK_EQ(kshape_configure_store(early, nobody), -EPERM);
	CHECK_EQ(configure_as(&colleague, nobody), -EPERM);
	CHECK_OK(configure_as(&owner, nobody));
	CHECK_EQ(try_open(0), -EACCES);
	CHECK_OK(add_at(early, "a", 1));

	become_capable(&stranger, CAP_SYS_ADMIN);
	CHECK_OK(kshape_configure(STORE_NAME, SETTINGS(KSHAPE_SET_MODE, .mode = 0604)));
	CHECK_OK(try_open(0));
	CHECK_EQ(stat_of(store).mode, 0604);
}

TEST(giving_a_store_away_needs_a_capability)
{
	struct kshape_store *store = create_as_owner(0600);
	struct kshape_settings *gift = SETTINGS(KSHAPE_SET_UID | KSHAPE_SET_GID,
						.uid = stranger.uid, .gid = stranger.gid);

	CHECK_OK(configure_as(&owner, SETTINGS(KSHAPE_SET_UID | KSHAPE_SET_GID, .uid = owner.uid,
					       .gid = owner.other_gid)));
	CHECK_EQ(stat_of(store).gid, owner.other_gid);
	CHECK_EQ(configure_as(&owner, SETTINGS(KSHAPE_SET_UID, .uid = stranger.uid)), -EPERM);
	CHECK_EQ(configure_as(&owner, SETTINGS(KSHAPE_SET_GID, .gid = stranger.gid)), -EPERM);
	become_capable(&stranger, CAP_CHOWN);
	CHECK_EQ(kshape_configure(STORE_NAME, gift), -EPERM);

	become_capable(&owner, CAP_CHOWN);
	CHECK_OK(kshape_configure(STORE_NAME, gift));
	CHECK_EQ(stat_of(store).uid, stranger.uid);
	CHECK_EQ(stat_of(store).gid, stranger.gid);
	CHECK_EQ(try_open(0), -EACCES);
	CHECK_EQ(kshape_destroy(STORE_NAME), -EPERM);
	become(&stranger);
	CHECK_OK(kshape_destroy(STORE_NAME));
}

TEST(a_quota_must_cover_what_is_in_use_and_a_refusal_changes_nothing)
{
	struct kshape_store *store = create_as_owner(0600);
	uint64_t bytes = settled(store).bytes;

	CHECK_EQ(kshape_configure_store(store, SETTINGS(KSHAPE_SET_MAX_BYTES | KSHAPE_SET_MODE,
							.max_bytes = bytes - 1, .mode = 0666)),
		 -EBUSY);
	CHECK_EQ(stat_of(store).mode, 0600);
	/* What only waits to be freed is not in use. */
	CHECK_OK(load(store, wire("[" LONG_TEXT "]")));
	CHECK_OK(load(store, wire("{}")));
	CHECK_OK(set_quota(store, bytes));
	CHECK_EQ(load(store, wire(LONG_TEXT)), -EDQUOT);
	CHECK_OK(set_quota(store, 2 * MIB));
	CHECK_OK(load(store, wire(LONG_TEXT)));
	CHECK_EQ(stat_of(store).max_bytes, 2 * MIB);
}

TEST(the_quota_of_a_store_that_root_made_rises_only_with_a_capability)
{
	struct kshape_settings *less = SETTINGS(KSHAPE_SET_MAX_BYTES, .max_bytes = MIB);
	struct kshape_settings *more = SETTINGS(KSHAPE_SET_MAX_BYTES, .max_bytes = MIB + 1);

	named_store_of("{}");
	CHECK_OK(configure_as(&root, SETTINGS(KSHAPE_SET_UID, .uid = owner.uid)));
	CHECK_OK(configure_as(&owner, less));
	CHECK_EQ(configure_as(&owner, more), -EPERM);
	become_capable(&owner, CAP_SYS_RESOURCE);
	CHECK_OK(kshape_configure(STORE_NAME, more));
}

TEST(malformed_settings_are_refused)
{
	struct kshape_settings malformed[] = {
		{ .which = KSHAPE_SET_MODE << 1 },
		{ .which = KSHAPE_SET_MAX_BYTES },
		{ .which = KSHAPE_SET_UID, .uid = UINT32_MAX },
		{ .which = KSHAPE_SET_GID, .gid = UINT32_MAX },
		{ .which = KSHAPE_SET_MODE, .mode = 0700 },
		{ .which = KSHAPE_SET_MODE, .mode = 1U << 16 },
		{ .max_bytes = MIB }, { .uid = 1 }, { .gid = 1 }, { .mode = 0600 },
		{ .name = "\0a" },
	};
	struct kshape_settings by_name = { .name = STORE_NAME };
	struct kshape_store *store = store_of("{}");

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++) {
		note("settings %zu", i);
		CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_CONFIGURE, &malformed[i]), -EINVAL);
	}
	CHECK_EQ(call(open_device(O_RDWR), KSHAPE_IOC_CONFIGURE, &by_name), -ENOENT);
	CHECK_EQ(call(open_device(O_RDONLY), KSHAPE_IOC_CONFIGURE, &by_name), -EROFS);
}

TEST(a_store_is_named_once_and_then_outlives_its_descriptor)
{
	struct kshape_store *store = store_of("[filled]"), *rival = store_of("[]");

	CHECK_EQ(kshape_name(store, "7up"), -EINVAL);
	CHECK_EQ(try_open(0), -ENOENT);
	CHECK_OK(kshape_name(store, STORE_NAME));
	CHECK_TEXT(stat_of(store).name, STORE_NAME);
	CHECK_EQ(kshape_name(store, "another"), -EISNAM);
	CHECK_EQ(kshape_name(rival, STORE_NAME), -EEXIST);
	CHECK_TEXT(stat_of(rival).name, "");
	kshape_close(store);
	CHECK_CONTENTS(open_named(0), "[filled]");
	CHECK(*read_listing("stats", KIB));
}

TEST(the_list_has_what_the_caller_owns_or_may_read)
{
	static const struct user *const users[] = { &owner, &guest, &stranger, &root };
	static const struct {
		uint32_t mode;
		const char *listed;
	} cases[] = { { 0000, "y--y" }, { 0640, "yy-y" }, { 0624, "y-yy" } };
	uint32_t id = stat_of(create_as_owner(0600)).id;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_OK(configure_as(&owner, SETTINGS(KSHAPE_SET_MODE, .mode = cases[i].mode)));
		for (size_t j = 0; j < ARRAY_SIZE(users); j++) {
			struct kshape_stat stat = { .id = id - 1 };
			bool listed = cases[i].listed[j] == 'y';

			note("mode %04o, user %u", cases[i].mode, users[j]->uid);
			become(users[j]);
			CHECK_EQ(kshape_list(&stat), listed ? 0 : -ENOENT);
		}
	}
}

/* The limit is put back even if @test fails. */
static void with_user_limit(uint32_t limit, void (*test)(void))
{
	int fd = open(USER_LIMIT, O_RDWR);
	char usual[32] = "";
	bool passed;
	pid_t child;

	CHECK(read_some(fd, usual, sizeof(usual) - 1) > 0);
	CHECK(dprintf(fd, "%u", limit) > 0);
	child = spawn();
	if (!child) {
		test();
		_exit(EXIT_SUCCESS);
	}
	passed = succeeds(child);
	CHECK(dprintf(fd, "%s", usual) > 0);
	CHECK(passed);
}

/* Users of no other test, whose stores might not be gone yet. */
static const struct user hoarder = { 1010, 2001, 3000 }, neighbour = { 1011, 2001, 3000 };

static void fill_the_limit(void)
{
	struct kshape_datum large = random_string(STORE_COST - KIB);
	struct kshape_store *first, *second, *third;

	become(&hoarder);
	first = store_of("[0, 0]");
	second = store_of("[0, 0]");
	CHECK_OK(kshape_set_at(first, AT("0"), large));
	CHECK_EQ(kshape_set_at(second, AT("0"), large), -EUSERS);
	CHECK_EQ(kshape_create(NULL, NULL, &third), -EUSERS);
	CHECK_CONTENTS(second, "[0, 0]");

	/* The maker pays, whoever writes. */
	become(&root);
	CHECK_EQ(kshape_set_at(second, AT("0"), large), -EUSERS);
	CHECK_OK(kshape_set_at(store_of("0"), AT(""), random_string(8 * STORE_COST)));
	become(&neighbour);
	CHECK_OK(kshape_set_at(store_of("0"), AT(""), large));
	become_capable(&hoarder, CAP_SYS_RESOURCE);
	CHECK_OK(kshape_set_at(store_of("0"), AT(""), large));

	become(&hoarder);
	CHECK_OK(kshape_delete_at(first, AT("0")));
	CHECK_OK(kshape_set_at(first, AT("1"), large));
	kshape_close(first);
	WAIT_UNTIL(!kshape_set_at(second, AT("0"), large));
	WAIT_UNTIL(!kshape_create(NULL, NULL, &third));
}

TEST(the_stores_of_an_unprivileged_user_share_one_limit)
{
	with_user_limit(3 * STORE_COST + STORE_COST / 2, fill_the_limit);
}
