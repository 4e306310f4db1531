// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Waiting for a store to change. */
#include <poll.h>
#include <sys/epoll.h>

#include "addresses.h"
#include "catalogue.h"
#include "sharing.h"

#define FOR_EVER (-1)

static int events_of(int fd)
{
	struct pollfd device = { .fd = fd, .events = POLLIN | POLLOUT };

	CHECK(poll(&device, 1, 0) >= 0);
	return device.revents;
}

static bool is_woken(struct kshape_store *watcher)
{
	return events_of(kshape_fd(watcher)) == POLLIN;
}

static void arm(struct kshape_store *watcher)
{
	CHECK_OK(kshape_arm(watcher));
	CHECK_EQ(kshape_wait(watcher, 0), -ETIMEDOUT);
}

static struct kshape_store *watcher_of(struct kshape_store *store)
{
	struct kshape_store *watcher = reopened(store, 0);

	arm(watcher);
	return watcher;
}

TEST(a_write_just_before_the_wait_ends_it)
{
	struct kshape_store *store = store_of("Map{}"), *watcher = reopened(store, 0);

	CHECK_OK(kshape_wait(watcher, FOR_EVER));
	arm(watcher);
	CHECK_OK(add_at(store, "a", 1));
	CHECK_OK(kshape_wait(watcher, FOR_EVER));
	CHECK(is_woken(watcher));
	arm(watcher);
}

TEST(every_change_wakes_and_no_read_does)
{
	struct kshape_store *store = store_of("null"), *watcher = watcher_of(store);
	struct kshape_datum result;

	for (enum route route = 0; route < IN_A_BATCH; route++) {
		stock(store);
		for_each_use(use) {
			arm(watcher);
			CHECK_OK(try_use(store, use, route, &result));
			if (use->effect != NEEDS_WRITE)
				CHECK_EQ(is_woken(watcher), use->effect == CHANGES);
		}
	}
}

TEST(many_pairs_and_a_drain_that_comes_back_wake)
{
	struct kshape_store *store = store_of("Map{}"), *watcher = watcher_of(store);
	uint32_t drained;

	/* New keys, and then the same ones. */
	for (int i = 0; i < 2; i++) {
		set_numbers(store, KSHAPE_ROOT, 0, 2);
		CHECK(is_woken(watcher));
		arm(watcher);
	}
	CHECK_OK(kshape_drain(store, AT(""), &drained, NULL));
	arm(watcher);
	CHECK_OK(kshape_close_handle(store, drained));
	CHECK(is_woken(watcher));
}

TEST(an_expiry_wakes)
{
	struct kshape_store *store = cache_of(0, 20 * MILLISECOND), *watcher = watcher_of(store);

	CHECK_OK(add_at(store, "a", 1));
	do {
		CHECK_OK(kshape_wait(watcher, FOR_EVER));
		CHECK_OK(kshape_arm(watcher));
	} while (value_at(watcher, "").len);
	CHECK_EQ(stat_of(store).expirations, 1);
}

TEST(each_descriptor_waits_by_itself_and_for_its_own_store)
{
	struct kshape_store *store = store_of("0"), *first = watcher_of(store);
	struct kshape_store *second = watcher_of(store), *other = watcher_of(store_of("0"));

	CHECK_OK(add_at(store, "", 1));
	arm(first);
	CHECK(is_woken(second));
	CHECK(!is_woken(other));
	kshape_close(second);
	CHECK_OK(add_at(store, "", 1));
	CHECK(is_woken(first));
}

TEST(a_read_that_fails_hides_no_change)
{
	struct kshape_store *store = store_of("0"), *watcher = watcher_of(store);
	int fd = kshape_fd(watcher), unattached = open_device(O_RDWR);
	char room[16];

	CHECK_OK(add_at(store, "", 1));
	CHECK_EQ(read_some(fd, room, 7), -EINVAL);
	CHECK_EQ(read_some(fd, read_only("8 bytes", 8), 8), -EFAULT);
	CHECK(is_woken(watcher));
	CHECK_EQ(read_some(fd, room, sizeof(room)), 8);

	CHECK_EQ(read_some(unattached, room, sizeof(room)), -ENOTCONN);
	CHECK_EQ(events_of(unattached), POLLERR);
}

/* Either side sleeps for ever if one wake-up is lost. */
static void play(struct kshape_store *store, const char *path, int64_t first, int64_t end)
{
	struct kshape_store *own = reopened(store, KSHAPE_OPEN_WRITE);
	struct kshape_place *ball = AT(path);
	struct kshape_datum value;

	for (int64_t turn = first; turn < end;) {
		CHECK_OK(kshape_arm(own));
		CHECK_OK(kshape_get_at(own, ball, &value, NULL, 0));
		if ((int64_t)value.bits == turn) {
			CHECK_OK(kshape_add(own, ball, ABSENT, kshape_int(1), NULL));
			turn += 2;
		} else {
			CHECK_OK(kshape_wait(own, FOR_EVER));
		}
	}
	kshape_close(own);
}

TEST(two_processes_take_turns_and_lose_no_wake_up)
{
	static const char *const paths[] = { "map n", "list 0", "n" };
	struct kshape_store *store = store_of("{map: Map{n: 0}, list: [0], n: 0}");
	int64_t turns = unless_debug(200, 30);
	pid_t partner = spawn();

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		play(store, paths[i], !partner, turns);
	if (!partner)
		return;
	CHECK(succeeds(partner));
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		CHECK_DATUM(value_at(store, paths[i]), kshape_int(turns));
}

static uint32_t next_event(int epoll)
{
	struct epoll_event event = {};

	CHECK(epoll_wait(epoll, &event, 1, 0) >= 0);
	return event.events;
}

TEST(epoll_reports_each_change_and_the_end)
{
	for (int edge = 0; edge < 2; edge++) {
		struct kshape_store *store = named_store_of("0"), *watcher = watcher_of(store);
		struct epoll_event wanted = { .events = EPOLLIN | (edge ? EPOLLET : 0) };
		int epoll = epoll_create1(0);

		note("%s-triggered", edge ? "edge" : "level");
		CHECK_OK(epoll_ctl(epoll, EPOLL_CTL_ADD, kshape_fd(watcher), &wanted));
		for (int i = 0; i < 2; i++) {
			CHECK_EQ(next_event(epoll), 0);
			CHECK_OK(add_at(store, "", 1));
			CHECK_EQ(next_event(epoll), EPOLLIN);
			CHECK_EQ(next_event(epoll), edge ? 0 : EPOLLIN);
			arm(watcher);
		}
		CHECK_EQ(next_event(epoll), 0);
		CHECK_OK(kshape_destroy(STORE_NAME));
		CHECK_EQ(next_event(epoll), EPOLLIN | EPOLLHUP);
		kshape_close(store);
		kshape_close(watcher);
		CHECK_EQ(next_event(epoll), 0);
	}
}

static bool is_asleep(pid_t process)
{
	int fd = open(format("/proc/%d/stat", process), O_RDONLY);
	char text[64] = "";

	CHECK(read_some(fd, text, sizeof(text) - 1) > 0);
	CHECK_OK(close(fd));
	return strstr(text, ") S ");
}

TEST(destruction_wakes_a_sleeper)
{
	struct kshape_store *watcher = watcher_of(named_store_of("0"));
	pid_t sleeper = spawn();

	if (!sleeper) {
		while (!kshape_wait(watcher, FOR_EVER))
			;
		CHECK_EQ(kshape_wait(watcher, 0), -ESTALE);
		return;
	}
	WAIT_UNTIL(is_asleep(sleeper));
	CHECK_OK(kshape_destroy(STORE_NAME));
	CHECK(succeeds(sleeper));
	CHECK_EQ(events_of(kshape_fd(watcher)), POLLIN | POLLHUP);
	CHECK_EQ(kshape_arm(watcher), -ESTALE);
}
