// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Who may open, change and destroy a store. */
#include <stdlib.h>

#include "users.h"

TEST(the_device_is_only_for_root)
{
	CHECK_OK(setuid(stranger.uid));
	CHECK_EQ(open_device(O_RDONLY), -EACCES);
}

TEST(a_store_belongs_to_its_creator)
{
	struct kshape_stat stat = stat_of(create_as_owner(0640));

	CHECK_EQ(stat.uid, owner.uid);
	CHECK_EQ(stat.gid, owner.gid);
	CHECK_EQ(stat.mode, 0640);
}

TEST(the_mode_decides_who_opens)
{
	static const struct user *const users[] = { &owner, &colleague, &guest, &stranger, &root };
	/* For each user: opens to write, only to read, or not at all. */
	static const struct {
		uint32_t mode;
		const char *rights;
	} cases[] = {
		{ 0600, "w---w" }, { 0640, "wrr-w" }, { 0664, "wwwrw" }, { 0406, "r--ww" },
		{ 0066, "-wwww" }, { 0222, "----w" }, { 0000, "----w" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		create_as_owner(cases[i].mode);
		for (size_t j = 0; j < ARRAY_SIZE(users); j++) {
			bool reads = cases[i].rights[j] != '-', writes = cases[i].rights[j] == 'w';

			note("mode %04o, user %u", cases[i].mode, users[j]->uid);
			become(users[j]);
			CHECK_EQ(try_open(0), reads ? 0 : -EACCES);
			CHECK_EQ(try_open(KSHAPE_OPEN_WRITE), writes ? 0 : -EACCES);
		}
		CHECK_OK(kshape_destroy(STORE_NAME));
	}
}

TEST(writers_may_not_destroy_but_the_owner_may)
{
	struct kshape_store *store = create_as_owner(0066);

	become(&colleague);
	CHECK_EQ(kshape_destroy(STORE_NAME), -EPERM);
	CHECK_CONTENTS(store, "{}");
	become(&owner);
	CHECK_OK(kshape_destroy(STORE_NAME));
}

TEST(rights_are_those_of_whoever_opened_the_device)
{
	struct kshape_name name = { .name = STORE_NAME };
	struct kshape_store *store = create_as_owner(0600);
	int by_owner = open_device(O_RDWR), by_stranger;
	pid_t child;

	become(&stranger);
	by_stranger = open_device(O_RDWR);
	become(&root);
	CHECK_EQ(call(by_stranger, KSHAPE_IOC_OPEN, &name), -EACCES);
	CHECK_EQ(call(by_stranger, KSHAPE_IOC_DESTROY, &name), -EPERM);

	child = spawn();
	if (!child) {
		CHECK_OK(setuid(stranger.uid));
		CHECK_OK(call(by_owner, KSHAPE_IOC_OPEN, &name));
		CHECK_OK(kshape_set_at(store, AT("by"), kshape_string("stranger")));
		_exit(EXIT_SUCCESS);
	}
	CHECK(succeeds(child));
	CHECK_CONTENTS(store, "{by: stranger}");
}

TEST(a_store_opened_to_read_takes_no_writes)
{
	struct kshape_store *writer = named_store_of("{list: [1]}"), *store = open_named(0);
	struct kshape_pair pair = { kshape_int(0), kshape_int(2) };
	uint32_t list = handle_at(store, "list"), done;
	struct kshape_many many = kshape_pairs(list, &pair, 1);
	struct kshape_op ops[] = { { .code = KSHAPE_OP_GET }, { .code = KSHAPE_OP_CLEAR } };

	CHECK_EQ(kshape_set(store, list, kshape_int(0), kshape_int(2)), -EROFS);
	CHECK_EQ(load(store, wire("[]")), -EROFS);
	CHECK_EQ(kshape_delete(store, list, kshape_int(0)), -EROFS);
	CHECK_EQ(kshape_push(store, list, kshape_int(2)), -EROFS);
	CHECK_EQ(kshape_clear(store, list), -EROFS);
	CHECK_EQ(kshape_new(store, KSHAPE_MAP, &done), -EROFS);
	CHECK_EQ(kshape_set_many(store, &many), -EROFS);
	CHECK_EQ(kshape_batch(store, ops, 2, &done), -EROFS);
	CHECK_EQ(done, 1);

	CHECK_OK(kshape_get_many(store, &many));
	CHECK_DATUM(pair.value, kshape_int(1));
	CHECK_OK(kshape_close_handle(store, list));
	CHECK_CONTENTS(writer, "{list: [1]}");
}

TEST(a_device_opened_to_read_changes_nothing)
{
	struct kshape_name to_write = { .name = STORE_NAME, .flags = KSHAPE_OPEN_WRITE };
	struct kshape_name name = { .name = STORE_NAME };
	struct kshape_create create = {};
	int fd = open_device(O_RDONLY);
	struct kshape_op get = {};

	named_store_of("7");
	CHECK_EQ(call(fd, KSHAPE_IOC_CREATE, &create), -EROFS);
	CHECK_EQ(call(fd, KSHAPE_IOC_DESTROY, &name), -EROFS);
	CHECK_EQ(call(fd, KSHAPE_IOC_OPEN, &to_write), -EROFS);
	CHECK_OK(call(fd, KSHAPE_IOC_OPEN, &name));
	CHECK_OK(call(fd, KSHAPE_IOC_OP, &get));
	CHECK_DATUM(get.result, kshape_int(7));
}
