// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Taking the oldest entry, and making one the newest. */
#include <stdatomic.h>

#include "race.h"
#include "sharing.h"

static void check_take(struct kshape_store *store, const char *path, const char *key,
		       const char *value)
{
	struct kshape_pair entry;
	char room[KIB];

	CHECK_OK(kshape_take_oldest(store, AT(path), &entry, room, sizeof(room)));
	CHECK_DATUM(entry.key, scalar(key));
	CHECK_DATUM(entry.value, scalar(value));
}

static int try_take(struct kshape_store *store, const char *path)
{
	struct kshape_pair entry;

	return kshape_take_oldest(store, AT(path), &entry, NULL, 0);
}

TEST(every_container_gives_its_entries_in_order_even_if_the_store_is_full)
{
	static const struct {
		const char *contents, *keys[2], *values[2];
	} cases[] = {
		{ "Map{0.5: a, null: " LONG_TEXT "}", { "0.5", "null" }, { "a", LONG_TEXT } },
		{ "Set[" LONG_TEXT ", -1]", { LONG_TEXT, "-1" }, { "true", "true" } },
		{ "[undefined, 1.0e300]", { "0", "0" }, { "undefined", "1.0e300" } },
		{ "{z: 1, " LONG_TEXT ": 2}", { "z", LONG_TEXT }, { "1", "2" } },
	};

	for (size_t i = 0; i < 2 * ARRAY_SIZE(cases); i++) {
		struct kshape_store *store = store_of(cases[i / 2].contents);

		note("case %zu, full %zu", i / 2, i % 2);
		if (i % 2)
			leave_no_room(store);
		for (int j = 0; j < 2; j++)
			check_take(store, "", cases[i / 2].keys[j], cases[i / 2].values[j]);
		CHECK_EQ(try_take(store, ""), -ENODATA);
		CHECK_EQ(value_at(store, "").len, 0);
	}
}

TEST(containers_that_are_taken_have_handles)
{
	struct kshape_store *store = store_of("{queue: Map{[1]: {a: 2}}}");
	struct kshape_pair entry;

	CHECK_OK(kshape_take_oldest(store, AT("queue"), &entry, NULL, 0));
	CHECK_EQ(settled(store).arrays, 1);
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(entry.key.bits)), wire("[1]"));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(entry.value.bits)), wire("{a: 2}"));
	CHECK_OK(kshape_close_handle(store, entry.key.bits));
	CHECK_EQ(settled(store).arrays, 0);
}

TEST(a_short_buffer_takes_nothing_and_learns_the_need)
{
	struct kshape_store *store = store_of("Map{" LONG_TEXT ": nine-byte}");
	char room[sizeof(LONG_TEXT "nine-byte") - 1];
	struct kshape_pair entry;

	for (size_t size = 0; size < sizeof(room); size++) {
		CHECK_EQ(kshape_take_oldest(store, AT(""), &entry, room, size), -ENOBUFS);
		CHECK_EQ(entry.value.len, sizeof(room));
	}
	CHECK_OK(kshape_take_oldest(store, AT(""), &entry, room, sizeof(room)));
	CHECK_DATUM(entry.key, scalar(LONG_TEXT));
	CHECK_DATUM(entry.value, scalar("nine-byte"));
}

TEST(what_cannot_lose_an_entry_refuses)
{
	struct kshape_store *store = store_of("{list: [1], object: {a: 1}, n: 1}");
	uint32_t typed;

	CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT8, 1, &typed));
	settle_at(store, "typed", KSHAPE_ARRAY, typed);
	CHECK_EQ(kshape_restrict(store, AT("list"), KSHAPE_SEALED), KSHAPE_SEALED);
	CHECK_EQ(kshape_restrict(store, AT("object"), KSHAPE_SEALED), KSHAPE_SEALED);
	CHECK_EQ(try_take(store, "list"), -EPERM);
	CHECK_EQ(try_take(store, "object"), -EPERM);
	CHECK_EQ(try_take(store, "typed"), -EOPNOTSUPP);
	CHECK_EQ(try_take(store, "n"), -EOPNOTSUPP);
	CHECK_EQ(try_take(store, "missing"), -ENOENT);
	CHECK_CONTENTS(store, "{list: [1], object: {a: 1}, n: 1, typed: [0]}");
}

TEST(only_maps_and_sets_move_an_entry_to_the_end)
{
	struct kshape_store *store =
		store_of("[Map{" LONG_TEXT ": [1], b: 2, c: 3}, Set[1, 2, 3], [1, 2], {a: 1}]");

	CHECK_OK(kshape_move_to_end(store, AT("0"), scalar(LONG_TEXT)));
	CHECK_OK(kshape_move_to_end(store, AT("1 2"), ABSENT));
	CHECK_OK(kshape_move_to_end(store, AT("1 2"), ABSENT));
	CHECK_EQ(kshape_move_to_end(store, AT("1 4"), ABSENT), -ENOENT);
	CHECK_EQ(kshape_move_to_end(store, AT("2 0"), ABSENT), -EOPNOTSUPP);
	CHECK_EQ(kshape_move_to_end(store, AT("3 a"), ABSENT), -EOPNOTSUPP);
	CHECK_EQ(kshape_move_to_end(store, AT(""), ABSENT), -EINVAL);
	CHECK_CONTENTS(store,
		       "[Map{b: 2, c: 3, " LONG_TEXT ": [1]}, Set[1, 3, 2], [1, 2], {a: 1}]");
}

#define JOBS_MAX 100000

static uint32_t queue_type;
static atomic_uint queued, taken;
static atomic_bool *was_taken;

static void produce(struct kshape_store *store, uint32_t)
{
	struct kshape_datum job = kshape_int(queued);

	if (queued == JOBS_MAX || queued - taken > 300)
		return (void)usleep(1);
	if (queue_type == KSHAPE_SET || queue_type == KSHAPE_ARRAY)
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, job));
	else
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_bytes(&job.bits, 4), job));
	queued++;
}

/* Return: Whether there was a job, which must be later than this taker's last. */
static bool take_a_job(struct kshape_store *store, int64_t *last)
{
	struct kshape_pair entry;
	int error = kshape_take_oldest(store, KSHAPE_AT(NULL), &entry, NULL, 0);
	int64_t job = (int64_t)(queue_type == KSHAPE_SET ? entry.key : entry.value).bits;

	if (error == -ENODATA)
		return false;
	CHECK_OK(error);
	CHECK_RANGE(job, *last + 1, queued);
	CHECK(!atomic_exchange(&was_taken[job], true));
	*last = job;
	taken++;
	return true;
}

static void consume(struct kshape_store *store, uint32_t)
{
	static __thread int64_t last = -1;

	if (!take_a_job(store, &last))
		usleep(1);
}

TEST(concurrent_takers_get_each_entry_once_and_in_order)
{
	for (queue_type = KSHAPE_MAP; queue_type <= KSHAPE_OBJECT; queue_type++) {
		struct kshape_store *store = store_with_quota(queue_type, 8 * MIB);
		int64_t last = -1;

		queued = 0;
		taken = 0;
		was_taken = map_zeros(JOBS_MAX);
		while (queued < 100)
			produce(store, 0);
		RACE(store, unless_debug(500, 40), produce, consume, consume, consume);
		while (take_a_job(store, &last))
			;
		CHECK_EQ(taken, queued);
	}
}

#define READ_AT_ONCE 32

static uint32_t key_count;

static void move_keys(struct kshape_store *store, uint32_t)
{
	CHECK_OK(kshape_move_to_end(store, KSHAPE_AT(NULL), kshape_int(random_below(key_count))));
}

static void find_keys(struct kshape_store *store, uint32_t round)
{
	struct kshape_pair pairs[READ_AT_ONCE] = {};
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, READ_AT_ONCE);

	for (uint32_t i = 0; i < READ_AT_ONCE; i++)
		pairs[i].key = kshape_int((round + i) % key_count);
	CHECK_OK(kshape_get_many(store, &many));
	for (uint32_t i = 0; i < READ_AT_ONCE; i++)
		check_number_pair(pairs[i].key, pairs[i].value, (round + i) % key_count);
}

TEST(readers_never_miss_a_key_that_is_being_moved)
{
	/* A small table, and a large one. */
	for (key_count = 3; key_count <= 300; key_count *= 100) {
		struct kshape_store *store = store_of("Map{}");

		set_numbers(store, KSHAPE_ROOT, 0, key_count);
		RACE(store, unless_debug(3000, 250), move_keys, find_keys);
		CHECK(rehashes(store, "", "compact") + rehashes(store, "", "grow") > 0);
		CHECK_DATUM(value_at(store, ""), sized(KSHAPE_MAP, key_count));
	}
}
