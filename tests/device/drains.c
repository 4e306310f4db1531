// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Draining, and what becomes of a drain that is never delivered. */
#include <signal.h>
#include <sys/wait.h>

#include "sharing.h"

static void deliver(struct kshape_store *store, const char *path, const char *text, bool kept)
{
	CHECK_OK(kshape_delivered(store, check_drain(store, path, text, kept)));
}

static void abandon(struct kshape_store *store, const char *path, const char *text, bool kept)
{
	CHECK_OK(kshape_close_handle(store, check_drain(store, path, text, kept)));
}

TEST(every_container_is_emptied_in_place_even_if_the_store_is_full)
{
	static const struct {
		const char *full, *drained, *empty, *nothing;
	} cases[] = {
		{ "Map{b: [1], 2: " LONG_TEXT "}", NULL, "Map{}", "Map{}" },
		{ "Set[2, 1, " LONG_TEXT "]", NULL, "Set[]", "Set[]" },
		{ "[0.5, {a: 1}]", NULL, "[]", "[]" },
		{ "{z: 1, " LONG_TEXT ": [2]}", "Map{z: 1, " LONG_TEXT ": [2]}", "{}", "Map{}" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct kshape_store *store = store_of(format("{a: %s}", cases[i].full));

		note("%s", cases[i].full);
		tie(store, "same", KSHAPE_MAP + i, "a");
		leave_no_room(store);
		abandon(store, "a", cases[i].drained ?: cases[i].full, false);
		CHECK_CONTENTS(store, format("{a: %s, same: %s}", cases[i].empty, cases[i].empty));
		deliver(store, "same", cases[i].drained ?: cases[i].full, true);
		deliver(store, "a", cases[i].nothing, false);
		CHECK_EQ(stat_of(store).undelivered, 0);
	}
}

TEST(what_cannot_be_emptied_refuses)
{
	struct kshape_store *store = store_of("[[1], {a: 1}, {a: 1}, 7]");
	uint32_t handle;

	CHECK_EQ(kshape_restrict(store, AT("0"), KSHAPE_SEALED), KSHAPE_SEALED);
	CHECK_EQ(kshape_restrict(store, AT("1"), KSHAPE_NONEXTENSIBLE), KSHAPE_NONEXTENSIBLE);
	CHECK_OK(kshape_define(store, AT("2"), scalar("a"), ABSENT, KSHAPE_NONWRITABLE));
	CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT8, 1, &handle));
	settle_at(store, "4", KSHAPE_ARRAY, handle);
	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKMAP, &handle));
	settle_at(store, "5", KSHAPE_WEAKMAP, handle);
	for (int i = 0; i < 6; i++)
		CHECK_EQ(kshape_drain(store, AT(format("%d", i)), &handle, NULL),
			 i < 3 ? -EPERM : -EOPNOTSUPP);
	CHECK_CONTENTS(store, "[[1], {a: 1}, {a: 1}, 7, [0], Map{}]");
	CHECK_EQ(stat_of(store).undelivered, 0);
	CHECK_EQ(handle_at(store, ""), 1);
}

TEST(only_the_handle_of_a_drain_is_delivered_and_only_once)
{
	struct kshape_store *store = store_of("Map{a: 1}");
	uint32_t other = handle_at(store, ""), drained = check_drain(store, "", "Map{a: 1}", false);

	CHECK_EQ(kshape_delivered(store, other), -EBADF);
	CHECK_EQ(kshape_delivered(reopened(store, KSHAPE_OPEN_WRITE), drained), -EBADF);
	CHECK_EQ(stat_of(store).undelivered, 1);
	CHECK_OK(kshape_delivered(store, drained));
	CHECK_EQ(kshape_delivered(store, drained), -EBADF);
	CHECK_OK(kshape_close_handle(store, other));
}

static void close_the_handle(struct kshape_store *store)
{
	abandon(store, "", "Map{a: 1}", false);
}

static void close_the_descriptor(struct kshape_store *store)
{
	struct kshape_store *client = reopened(store, KSHAPE_OPEN_WRITE);

	check_drain(client, "", "Map{a: 1}", false);
	kshape_close(client);
}

static void kill_the_client(struct kshape_store *store)
{
	pid_t client = spawn();
	int status;

	if (!client) {
		check_drain(reopened(store, KSHAPE_OPEN_WRITE), "", "Map{a: 1}", false);
		raise(SIGKILL);
	}
	CHECK_EQ(waitpid(client, &status, 0), client);
	CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(the_next_drain_gives_what_was_not_delivered_and_nothing_newer)
{
	static void (*const mishaps[])(struct kshape_store *store) = {
		close_the_handle, close_the_descriptor, kill_the_client,
	};
	struct kshape_store *store = store_of("Map{}");

	for (size_t i = 0; i < ARRAY_SIZE(mishaps); i++) {
		note("mishap %zu", i);
		CHECK_OK(add_at(store, "a", 1));
		mishaps[i](store);
		CHECK_EQ(stat_of(store).undelivered, 1);
		CHECK_OK(add_at(store, "a", 10));
		abandon(store, "", "Map{a: 1}", true);
		deliver(store, "", "Map{a: 1}", true);
		CHECK_CONTENTS(store, "Map{a: 10}");
		deliver(store, "", "Map{a: 10}", false);
		CHECK_EQ(stat_of(store).undelivered, 0);
	}
	CHECK_EQ(settled(store).maps, 1);
}

TEST(drains_under_way_are_limited_and_come_back_oldest_first)
{
	struct kshape_store *store = store_of("[]"), *client = reopened(store, KSHAPE_OPEN_WRITE);
	uint32_t handle;

	for (int i = 0; i < KSHAPE_DRAINS_MAX; i++) {
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_int(i)));
		CHECK_OK(kshape_drain(client, KSHAPE_AT(NULL), &handle, NULL));
	}
	CHECK_OK(kshape_push(store, KSHAPE_ROOT, scalar("late")));
	CHECK_EQ(kshape_drain(store, KSHAPE_AT(NULL), &handle, NULL), -EBUSY);
	CHECK_EQ(stat_of(store).undelivered, KSHAPE_DRAINS_MAX);
	kshape_close(client);
	for (int i = 0; i < KSHAPE_DRAINS_MAX; i++)
		deliver(store, "", format("[%d]", i), true);
	deliver(store, "", "[late]", false);
}

static void check_all_gone(struct kshape_store *store, uint64_t bytes)
{
	struct kshape_stat stat = settled(store);

	CHECK_EQ(stat.undelivered, 0);
	CHECK_EQ(stat.bytes, bytes);
}

TEST(what_is_kept_goes_with_its_container)
{
	static const char *const contents[] = { "Map{a: [" LONG_TEXT "]}", "[{a: 1}]", "{a: []}" };
	struct kshape_store *store = store_of("Map{c: null}");
	uint64_t bytes = settled(store).bytes;
	uint32_t kept, under_way;

	for (size_t i = 0; i < ARRAY_SIZE(contents); i++) {
		note("%s", contents[i]);
		CHECK_OK(kshape_set_at(store, AT("c"), DOCUMENT(contents[i])));
		CHECK_OK(kshape_drain(store, AT("c"), &kept, NULL));
		CHECK_OK(add_at(store, i == 1 ? "c 0" : "c n", 1));
		CHECK_OK(kshape_drain(store, AT("c"), &under_way, NULL));
		CHECK_OK(kshape_close_handle(store, kept));
		CHECK_OK(kshape_set_at(store, AT("c"), kshape_null()));
		settled(store);
		CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(under_way)),
			   wire(i == 1 ? "[1]" : "Map{n: 1}"));
		CHECK_OK(kshape_close_handle(store, under_way));
		check_all_gone(store, bytes);
	}
}

TEST(a_cycle_through_what_is_kept_lasts_only_while_it_can_be_reached)
{
	struct kshape_store *store = store_of("Map{c: null}");
	uint64_t bytes = settled(store).bytes;
	uint32_t drained;

	CHECK_OK(kshape_set_at(store, AT("c"), DOCUMENT("Map{inner: [" LONG_TEXT "]}")));
	tie(store, "c inner 1", KSHAPE_MAP, "c");
	abandon(store, "c", "Map{inner: [" LONG_TEXT ", Map{}]}", false);
	settled(store);
	drained = check_drain(store, "c", "Map{inner: [" LONG_TEXT ", Map{}]}", true);
	CHECK_OK(kshape_set(store, drained, scalar("self"), kshape_container(KSHAPE_MAP, drained)));
	CHECK_OK(kshape_close_handle(store, drained));
	CHECK_OK(kshape_set_at(store, AT("c"), kshape_null()));
	check_all_gone(store, bytes);
}

TEST(a_store_may_end_with_drains_kept_and_under_way)
{
	struct kshape_store *store = named_store_of("[[1], [2]]");
	uint32_t under_way = check_drain(store, "0", "[1]", false);

	abandon(store, "1", "[2]", false);
	CHECK_OK(kshape_destroy(STORE_NAME));
	CHECK_EQ(kshape_delivered(store, under_way), -ESTALE);
}
