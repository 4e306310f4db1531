// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making, finding and ending stores. */
#include <sys/sysinfo.h>

#include "fixtures.h"

/* Return: Whether the list has the store with @id, as *@found. */
static bool is_listed(uint32_t id, struct kshape_stat *found)
{
	*found = (struct kshape_stat){ .id = id - 1 };
	return !kshape_list(found) && found->id == id;
}

TEST(a_new_store_has_the_defaults)
{
	struct kshape_store *store;
	struct kshape_stat stat;
	struct sysinfo machine;

	CHECK_OK(kshape_create(NULL, NULL, &store));
	CHECK_OK(sysinfo(&machine));
	stat = stat_of(store);
	CHECK(stat.id);
	CHECK_TEXT(stat.name, "");
	CHECK_EQ(stat.uid, geteuid());
	CHECK_EQ(stat.gid, getegid());
	CHECK_EQ(stat.mode, 0600);
	CHECK_EQ(stat.root_type, KSHAPE_OBJECT);
	CHECK_EQ(stat.max_bytes, (uint64_t)machine.totalram * machine.mem_unit / 4);
	CHECK_RANGE(stat.bytes, 1, KIB);
	CHECK_CONTENTS(store, "{}");
}

TEST(the_root_starts_as_any_container)
{
	static const char *const empties[] = { "Map{}", "Set[]", "[]", "{}" };

	for (uint32_t type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_store *store = store_with_quota(type, MIB);

		CHECK_EQ(stat_of(store).root_type, type);
		CHECK_EQ(stat_of(store).max_bytes, MIB);
		CHECK_CONTENTS(store, empties[type - KSHAPE_MAP]);
	}
}

TEST(bad_settings_are_refused_and_leave_the_descriptor_free)
{
	struct kshape_create refused[] = {
		{ .root_type = KSHAPE_STRING },
		{ .root_type = KSHAPE_DOCUMENT },
		{ .flags = KSHAPE_CREATE_MODE, .mode = 0700 },
		{ .flags = KSHAPE_CREATE_MODE, .mode = 01600 },
		{ .flags = KSHAPE_CREATE_MODE, .mode = 1U << 16 | 0600 },
	};
	struct kshape_create create = { .name = STORE_NAME };
	int fd = open_device(O_RDWR);

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		CHECK_EQ(call(fd, KSHAPE_IOC_CREATE, &refused[i]), -EINVAL);
	/* Each of the first allocations gets its turn to fail. */
	create.root_type = KSHAPE_MAP;
	for (create.max_bytes = 1; create.max_bytes < 300; create.max_bytes += 50)
		CHECK_EQ(call(fd, KSHAPE_IOC_CREATE, &create), -EDQUOT);
	create.max_bytes = UINT64_MAX;
	CHECK_OK(call(fd, KSHAPE_IOC_CREATE, &create));
}

static void check_name_refused(const char *name, size_t size)
{
	struct kshape_create create = {};
	struct kshape_name named = {};
	int fd = open_device(O_RDWR);

	note("name \"%s\"", name);
	memcpy(create.name, name, size);
	memcpy(named.name, name, size);
	CHECK_EQ(call(fd, KSHAPE_IOC_CREATE, &create), -EINVAL);
	CHECK_EQ(call(fd, KSHAPE_IOC_OPEN, &named), -EINVAL);
	CHECK_EQ(call(fd, KSHAPE_IOC_DESTROY, &named), -EINVAL);
}

TEST(names_are_checked)
{
	static const char *const bad[] = {
		"7up", "_a", "..", "-a", "a/b", "a b", "a\n", "\xe9", "a\xe9",
	};
	const char *longest = format("Az09_.-%0*d", KSHAPE_NAME_MAX - 7, 0);
	struct kshape_store *store;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		check_name_refused(bad[i], strlen(bad[i]));
	check_name_refused("a\0b", 3);
	check_name_refused("\0b", 2);
	check_name_refused(format("%sx", longest), KSHAPE_NAME_MAX + 1);

	CHECK_OK(kshape_create(longest, NULL, &store));
	CHECK_TEXT(stat_of(store).name, longest);
	CHECK_OK(kshape_destroy(longest));
}

TEST(a_named_store_outlives_its_clients)
{
	struct kshape_store *store = named_store_of("{kept: [1, 2]}"), *other;

	CHECK_EQ(kshape_create(STORE_NAME, NULL, &other), -EEXIST);
	kshape_close(store);
	store = open_named(KSHAPE_OPEN_WRITE);
	other = open_named(0);
	CHECK_OK(kshape_push_at(store, AT("kept"), kshape_int(3)));
	CHECK_CONTENTS(other, "{kept: [1, 2, 3]}");
}

TEST(an_unnamed_store_ends_with_its_last_descriptor)
{
	struct kshape_store *store = store_of("[1]");
	uint32_t id = stat_of(store).id;
	int copy = dup(kshape_fd(store));
	struct kshape_stat found;

	kshape_close(store);
	CHECK(is_listed(id, &found));
	CHECK_OK(close(copy));
	CHECK(!is_listed(id, &found));
}

TEST(a_descriptor_attaches_once)
{
	struct kshape_name name = { .name = STORE_NAME };
	struct kshape_create create = {};
	int fd = open_device(O_RDWR);

	CHECK_EQ(call(fd, KSHAPE_IOC_OPEN, &name), -ENOENT);
	named_store_of("{}");
	CHECK_OK(call(fd, KSHAPE_IOC_OPEN, &name));
	CHECK_EQ(call(fd, KSHAPE_IOC_OPEN, &name), -EISCONN);
	CHECK_EQ(call(fd, KSHAPE_IOC_CREATE, &create), -EISCONN);
}

TEST(the_list_agrees_with_stat_and_ends)
{
	struct kshape_stat first = settled(named_store_of("[]")), second = settled(store_of("7"));
	struct kshape_stat found;

	CHECK(is_listed(first.id, &found));
	CHECK(!memcmp(&found, &first, sizeof(found)));
	CHECK_TEXT(found.name, STORE_NAME);
	CHECK_OK(kshape_list(&found));
	CHECK(!memcmp(&found, &second, sizeof(found)));
	CHECK_EQ(found.root_type, KSHAPE_INT);
	CHECK_EQ(kshape_list(&found), -ENOENT);
	found.id = UINT32_MAX;
	CHECK_EQ(kshape_list(&found), -ENOENT);
}

TEST(stat_counts_containers_and_shapes)
{
	struct kshape_store *store =
		store_of("[Map{} Set[] Set[] [] [] {a: 1 b: 2} {a: 3 b: 4} {a: 5 c: 6} {}]");
	struct kshape_stat stat = settled(store);

	CHECK_EQ(stat.maps, 1);
	CHECK_EQ(stat.sets, 2);
	CHECK_EQ(stat.arrays, 3);
	CHECK_EQ(stat.objects, 4);
	CHECK_EQ(stat.shapes, 4);

	CHECK_OK(kshape_set_at(store, AT(""), kshape_null()));
	stat = settled(store);
	CHECK_EQ(stat.maps + stat.sets + stat.arrays + stat.objects, 0);
	CHECK_EQ(stat.shapes, 1);
}

TEST(a_destroyed_store_is_stale_to_its_users)
{
	struct kshape_store *store = named_store_of("{list: [1]}"), *reader = open_named(0);
	uint32_t list = handle_at(store, "list"), id = stat_of(store).id;
	struct kshape_many many = { .handle = list };
	struct kshape_op get = {};
	struct kshape_stat stat;

	CHECK_OK(kshape_destroy(STORE_NAME));
	CHECK(!is_listed(id, &stat));
	CHECK_EQ(kshape_stat(store, &stat), -ESTALE);
	CHECK_EQ(kshape_op(reader, &get), -ESTALE);
	CHECK_EQ(kshape_batch(store, &get, 1, NULL), -ESTALE);
	CHECK_EQ(kshape_push(store, list, kshape_int(2)), -ESTALE);
	CHECK_EQ(kshape_set_at(store, AT(""), kshape_null()), -ESTALE);
	CHECK_EQ(kshape_dump_fd(store, AT("")), -ESTALE);
	CHECK_EQ(kshape_get_many(store, &many), -ESTALE);
	CHECK_EQ(kshape_set_many(store, &many), -ESTALE);
	CHECK_EQ(kshape_read(store, &many), -ESTALE);
	CHECK_EQ(kshape_destroy(STORE_NAME), -ENOENT);
}

TEST(a_destroyed_name_is_free_at_once)
{
	struct kshape_store *old = named_store_of("old"), *new;
	uint32_t id = stat_of(old).id;
	struct kshape_op get = {};

	CHECK_OK(kshape_destroy(STORE_NAME));
	CHECK_EQ(kshape_open(STORE_NAME, 0, &new), -ENOENT);
	new = named_store_of("new");
	CHECK(stat_of(new).id != id);
	CHECK_EQ(kshape_op(old, &get), -ESTALE);
	kshape_close(old);
	CHECK_CONTENTS(open_named(0), "new");
}
