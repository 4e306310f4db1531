// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Maps with a limit on their entries, or on how long those last. */
#include <time.h>

#include "sharing.h"

#define OLD	scalar("old")
#define LIVE	scalar("live")

TEST(at_a_limit_of_256_the_257th_key_evicts_only_the_oldest)
{
	struct kshape_store *store = cache_of(256, 0);
	struct kshape_pair pairs[257];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, ARRAY_SIZE(pairs));

	set_numbers(store, KSHAPE_ROOT, 0, 256);
	CHECK_EQ(stat_of(store).evictions, 0);
	set_numbers(store, KSHAPE_ROOT, 256, 1);
	CHECK_EQ(stat_of(store).evictions, 1);
	CHECK_OK(kshape_read(store, &many));
	CHECK_EQ(many.done, 256);
	for (uint32_t i = 0; i < many.done; i++)
		check_number_pair(pairs[i].key, pairs[i].value, i + 1);
}

TEST(every_insertion_evicts_and_only_a_move_saves_a_key)
{
	struct kshape_store *store = cache_of(3, 0);
	struct kshape_datum old;

	CHECK_OK(load(store, wire("Map{z: 0, a: 1, b: 2, c: 3}")));
	CHECK_OK(add_at(store, "a", 1));
	CHECK_OK(kshape_set_at(store, AT("a"), DOCUMENT("[]")));
	CHECK_OK(kshape_move_to_end(store, AT("b"), ABSENT));
	CHECK_CONTENTS(store, "Map{a: [], c: 3, b: 2}");
	CHECK_OK(add_at(store, "d", 4));
	CHECK_CONTENTS(store, "Map{c: 3, b: 2, d: 4}");
	CHECK_OK(kshape_set_if_absent(store, AT("e"), ABSENT, kshape_int(5)));
	CHECK_EQ(kshape_set_if(store, AT("x"), ABSENT, kshape_int(1), kshape_int(2)), -ECANCELED);
	CHECK_OK(kshape_exchange(store, AT("f"), ABSENT, kshape_int(6), &old, NULL, 0));
	CHECK_CONTENTS(store, "Map{d: 4, e: 5, f: 6}");
	CHECK_EQ(settled(store).arrays, 0);
}

TEST(limits_outlast_a_clear_and_a_drain_but_not_another_type)
{
	struct kshape_store *store = cache_of(1, HOUR);
	uint32_t drained;

	CHECK_OK(add_at(store, "a", 1));
	CHECK_OK(kshape_clear(store, KSHAPE_ROOT));
	CHECK_OK(add_at(store, "b", 1));
	drained = check_drain(store, "", "Map{b: 1}", false);
	set_numbers(store, drained, 1, 1);
	set_numbers(store, KSHAPE_ROOT, 1, 2);
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(drained)), wire("Map{b: 1, 1: -1}"));
	CHECK_CONTENTS(store, "Map{2: -2}");

	CHECK_OK(load(store, wire("Map{a: Map{b: 1, c: 2}}")));
	CHECK_CONTENTS(store, "Map{a: Map{b: 1, c: 2}}");
	CHECK_EQ(stat_of(store).max_entries, 1);
	CHECK_EQ(stat_of(store).ttl_ns, HOUR);
	CHECK_OK(load(store, wire("[]")));
	CHECK_OK(load(store, wire("Map{}")));
	CHECK_EQ(stat_of(store).max_entries + stat_of(store).ttl_ns, 0);
}

TEST(bad_limits_are_refused)
{
	struct kshape_create refused[] = {
		{ .max_entries = 1 },
		{ .root_type = KSHAPE_SET, .ttl_ns = 1 },
		{ .root_type = KSHAPE_MAP, .ttl_ns = KSHAPE_TTL_MAX + 1 },
	};
	struct kshape_array_op too_many = { .op.code = KSHAPE_OP_NEW_CACHE, .end = 1LL << 32 };
	struct kshape_array_op negative = { .op.code = KSHAPE_OP_NEW_CACHE, .start = -1 };
	struct kshape_store *store = cache_of(0, KSHAPE_TTL_MAX);

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		CHECK_EQ(call(open_device(O_RDWR), KSHAPE_IOC_CREATE, &refused[i]), -EINVAL);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_ARRAY_OP, &too_many), -EINVAL);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_ARRAY_OP, &negative), -EINVAL);
	CHECK_OK(add_at(store, "a", 1));
	CHECK_CONTENTS(store, "Map{a: 1}");
}

TEST(counters_expire_and_return_their_memory_unprompted)
{
	struct kshape_store *store = cache_of(0, 30 * MILLISECOND);
	uint64_t bytes = settled(store).bytes;
	uint32_t count = unless_debug(3000, 100);
	struct kshape_datum sum;

	for (uint32_t i = 0; i < count; i++) {
		CHECK_OK(kshape_add(store, KSHAPE_AT(NULL), scalar(format(LONG_TEXT "%u", i)),
				    kshape_int(5), &sum));
		CHECK_DATUM(sum, kshape_int(5));
	}
	WAIT_UNTIL(stat_of(store).expirations == count && stat_of(store).bytes <= bytes + KIB);
	CHECK_DATUM(value_at(store, ""), sized(KSHAPE_MAP, 0));
}

/* An image is the one way to give entries different ages without waiting. */
static struct kshape_buffer *aged(int64_t old_ns, int64_t live_ns)
{
	return wire(format("NEW %d 0 %lld old 1 %jd live 2 %jd END 0 END", KSHAPE_MAP, HOUR,
			   (intmax_t)old_ns, (intmax_t)live_ns));
}

/* Return: What the image of a cache of small integers says is left to @key. */
static int64_t time_left(struct kshape_store *store, struct kshape_datum key)
{
	struct kshape_reader reader = kshape_reader(image_of(store));

	reader.next++;
	while (!same_datum(next_item(&reader), key))
		;
	next_item(&reader);
	return (int64_t)next_item(&reader).bits;
}

TEST(only_a_move_renews_a_lifetime)
{
	struct kshape_store *store = restored(aged(HOUR / 4, HOUR / 2));
	struct kshape_datum old;

	CHECK_OK(add_at(store, "old", 1));
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, OLD, kshape_int(3)));
	CHECK_OK(kshape_exchange(store, AT(""), OLD, kshape_int(4), &old, NULL, 0));
	set_numbers(store, KSHAPE_ROOT, 0, 300);
	CHECK_RANGE(time_left(store, OLD), 1, HOUR / 4);
	CHECK_OK(kshape_move_to_end(store, AT(""), OLD));
	CHECK_RANGE(time_left(store, OLD), HOUR / 2, HOUR);
	CHECK_RANGE(time_left(store, LIVE), HOUR / 4, HOUR / 2);
}

TEST(the_age_of_an_image_comes_off_its_lifetimes)
{
	struct kshape_store *store = store_of("null");

	CHECK_OK(restore(store, aged(HOUR / 4, HOUR), HOUR / 2));
	CHECK_DATUM(value_at(store, ""), sized(KSHAPE_MAP, 1));
	CHECK_RANGE(time_left(store, LIVE), HOUR / 4, HOUR / 2);
	CHECK_OK(restore(store, aged(HOUR, HOUR), INT64_MAX));
	CHECK_CONTENTS(store, "Map{}");
	CHECK_EQ(stat_of(store).ttl_ns, HOUR);
}

TEST(no_image_outlives_the_lifetime_or_upsets_the_order_of_expiry)
{
	struct kshape_store *store = restored(aged(HOUR, INT64_MAX));

	CHECK_RANGE(time_left(store, LIVE), 1, HOUR);
	store = restored(aged(HOUR / 2, HOUR / 4));
	CHECK(time_left(store, OLD) <= time_left(store, LIVE) + HOUR / 8);
}

TEST(what_a_drain_keeps_does_not_expire)
{
	struct kshape_store *store = cache_of(0, 30 * MILLISECOND);
	uint32_t drained;

	do {
		CHECK_OK(add_at(store, "a", 1));
		CHECK_OK(kshape_drain(store, AT(""), &drained, NULL));
	} while (!count_of(store, drained, scalar("a")));
	CHECK_OK(kshape_close_handle(store, drained));
	CHECK_OK(add_at(store, "later", 1));
	WAIT_UNTIL(!value_at(store, "").len);
	check_drain(store, "", "Map{a: 1}", true);
}

enum visitor {
	GET, GET_MANY, READ, DUMP, ARRAY_FROM, COUNT, MIN, COLLECT, STREAM, TAKE, DRAIN, SAVE,
	ADD, SET_IF, EXCHANGE, MOVE, DELETE, SET, VISITORS
};

static void check_reader(struct kshape_store *store, enum visitor visitor)
{
	struct kshape_pair pairs[2] = { { .key = OLD }, { .key = LIVE } };
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, 2);
	struct kshape_buffer rows = {};
	struct kshape_query all = {};
	struct kshape_stream stream;
	struct kshape_datum value;
	uint32_t handle;
	uint64_t count;

	switch (visitor) {
	case GET:
		CHECK_EQ(kshape_get(store, KSHAPE_ROOT, OLD, &value, NULL, 0), -ENOENT);
		CHECK_EQ(kshape_get_at(store, AT("old further"), &value, NULL, 0), -ENOENT);
		break;
	case GET_MANY:
		CHECK_OK(kshape_get_many(store, &many));
		CHECK_DATUM(pairs[0].value, ABSENT);
		CHECK_DATUM(pairs[1].value, kshape_int(2));
		break;
	case READ:
		CHECK_OK(kshape_read(store, &many));
		CHECK_EQ(many.done, 1);
		CHECK_DATUM(pairs[0].key, LIVE);
		break;
	case DUMP:
		CHECK_CONTENTS(store, "Map{live: 2}");
		break;
	case ARRAY_FROM:
		CHECK_OK(kshape_array_from(store, AT(""), &handle));
		CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(handle)), wire("[[live, 2]]"));
		break;
	case COUNT:
		CHECK_OK(kshape_query_count(store, AT(""), &all, &count));
		CHECK_EQ(count, 1);
		break;
	case MIN:
		CHECK_OK(kshape_query_min(store, AT(""), &all, &value));
		CHECK_DATUM(value, kshape_int(2));
		break;
	case COLLECT:
		CHECK_OK(kshape_query_collect(store, AT(""), &all, &handle));
		CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(handle)), wire("[2]"));
		break;
	case STREAM:
		CHECK_OK(kshape_query_stream(store, AT(""), &all, &stream));
		CHECK_OK(read_in_steps(stream.fd, KIB, &rows));
		CHECK_WIRE(&rows, wire("2"));
		break;
	case TAKE:
		CHECK_OK(kshape_take_oldest(store, AT(""), pairs, NULL, 0));
		CHECK_DATUM(pairs[0].key, LIVE);
		break;
	case DRAIN:
		check_drain(store, "", "Map{live: 2}", false);
		break;
	default:
		rows = *image_of(store);
		CHECK(!memmem(rows.data, rows.size, "\x09\x03old", 5));
		CHECK(memmem(rows.data, rows.size, "\x09\x04live", 6));
	}
}

/* Each leaves a new entry for the old key, which is the newest. */
static void check_writer(struct kshape_store *store, enum visitor visitor)
{
	struct kshape_datum seven = kshape_int(7), old = ABSENT;

	if (visitor == MOVE)
		CHECK_EQ(kshape_move_to_end(store, AT(""), OLD), -ENOENT);
	if (visitor == DELETE)
		CHECK_EQ(kshape_delete(store, KSHAPE_ROOT, OLD), -ENOENT);
	if (visitor == ADD)
		CHECK_OK(kshape_add(store, AT(""), OLD, seven, NULL));
	else if (visitor == SET_IF)
		CHECK_OK(kshape_set_if_absent(store, AT(""), OLD, seven));
	else if (visitor == EXCHANGE)
		CHECK_OK(kshape_exchange(store, AT(""), OLD, seven, &old, NULL, 0));
	else
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, OLD, seven));
	CHECK_DATUM(old, ABSENT);
	CHECK_CONTENTS(store, "Map{live: 2, old: 7}");
}

static int64_t now_ns(void)
{
	struct timespec now;

	CHECK_OK(clock_gettime(CLOCK_BOOTTIME, &now));
	return now.tv_sec * MILLISECOND * 1000 + now.tv_nsec;
}

/*
 * The size counts an expired entry until the worker comes, so it shows that there is one.
 * This spins, because the worker would come before a sleeper woke.
 */
static struct kshape_store *just_expired(void)
{
	static int64_t left = MILLISECOND;

	for (;; left += MILLISECOND) {
		struct kshape_store *store = cache_of(0, 0);
		int64_t deadline;

		CHECK_OK(restore(store, aged(left, HOUR), 0));
		deadline = now_ns() + left;
		while (now_ns() < deadline)
			;
		if (value_at(store, "").len == 2)
			return store;
		kshape_close(store);
	}
}

TEST(an_expired_entry_is_absent_to_everyone)
{
	for (enum visitor visitor = GET; visitor < VISITORS; visitor++) {
		note("visitor %d", visitor);
		(visitor < ADD ? check_reader : check_writer)(just_expired(), visitor);
	}
}
