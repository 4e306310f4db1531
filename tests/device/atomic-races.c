// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Atomic operations against each other. */
#include <pthread.h>
#include <stdatomic.h>

#include "race.h"
#include "sharing.h"

#define RACERS		16
#define KEYS		4
#define BATCH_SIZE	32
#define HOLDERS		"{map: Map{}, object: {}, array: [], dictionary: {a: 1, b: 2}}"

static uint32_t heats;

static const char *const locks[] = { "map lock", "object lock", "array 0" };
static atomic_uint holders[ARRAY_SIZE(locks)], tickets, winners;
static pthread_barrier_t line;

/* The first heat for each lock sets it if it is absent, and the rest replace its holder. */
static void claim(struct kshape_store *store, uint32_t round)
{
	uint32_t lock = round % ARRAY_SIZE(locks), ticket = ++tickets;
	struct kshape_datum expected = holders[lock] ? kshape_int(holders[lock]) : ABSENT;
	struct kshape_place *where;
	int error;

	if (round >= heats)
		return (void)usleep(1000);
	where = AT(locks[lock]);
	pthread_barrier_wait(&line);
	error = kshape_set_if(store, where, ABSENT, expected, kshape_int(ticket));
	if (error) {
		CHECK_EQ(error, -ECANCELED);
	} else {
		CHECK_EQ(winners++, round);
		holders[lock] = ticket;
	}
}

TEST(sixteen_racers_have_one_winner)
{
	struct kshape_store *store = store_of(HOLDERS);
	racer_fn racers[RACERS + 1] = {};

	for (int i = 0; i < RACERS; i++)
		racers[i] = claim;
	heats = unless_debug(60, 9);
	CHECK_OK(pthread_barrier_init(&line, NULL, RACERS));
	race(store, heats, racers);
	CHECK_EQ(winners, heats);
	for (size_t i = 0; i < ARRAY_SIZE(locks); i++)
		CHECK_DATUM(value_at(store, locks[i]), kshape_int(holders[i]));
}

static struct kshape_place place;
static atomic_llong added;

/* One of each, on numbers that are too large to be stored without a box. */
static void add_by_every_means(struct kshape_store *store, uint32_t)
{
	struct kshape_place here = place;
	struct kshape_datum seen;
	int error;

	CHECK_OK(kshape_add(store, &here, ABSENT, kshape_int(1), &seen));
	error = kshape_set_if(store, &here, ABSENT, seen, kshape_uint(seen.bits + 2));
	CHECK(!error || error == -ECANCELED);
	added += error ? 1 : 3;
	CHECK_OK(kshape_exchange(store, &here, ABSENT, kshape_int(INT64_MAX), &seen, NULL, 0));
	added += INT64_MAX - (int64_t)seen.bits;
}

TEST(no_update_comes_between_a_read_and_its_write)
{
	static const char *const paths[] = { "map n", "object n", "dictionary n", "array 0", "" };
	struct kshape_store *store = store_of(HOLDERS);

	CHECK_OK(kshape_delete_at(store, AT("dictionary a")));
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		place.path = wire(paths[i]);
		added = 0;
		CHECK_OK(kshape_set_at(store, &place, kshape_int(INT64_MAX)));
		RACE(store, unless_debug(500, 15), add_by_every_means, add_by_every_means);
		note("path \"%s\"", paths[i]);
		CHECK_DATUM(value_at(store, paths[i]), kshape_int(INT64_MAX));
		CHECK_EQ(added, 0);
	}
}

/* The counters are the values of the root or, if @nested, fields of those. */
static bool nested;
static uint32_t drained_type;
static int64_t collected;

static struct kshape_datum key_of(uint32_t number)
{
	return drained_type == KSHAPE_OBJECT ? kshape_bytes(&number, sizeof(number)) :
					       kshape_int(number);
}

static void add_flat(struct kshape_store *store, uint32_t round)
{
	struct kshape_op ops[BATCH_SIZE];

	for (uint32_t i = 0; i < BATCH_SIZE; i++)
		ops[i] = (struct kshape_op){
			.code = KSHAPE_OP_ADD, .key = key_of((round + i) % KEYS),
			.value = kshape_int(3),
		};
	CHECK_OK(kshape_batch(store, ops, BATCH_SIZE, NULL));
	added += 3 * BATCH_SIZE;
	usleep(1);
}

/* Hashing this keeps an add between its record and its counter for long enough to be overtaken. */
static struct kshape_datum slow_key;

static void add_nested(struct kshape_store *store, uint32_t round)
{
	static __thread struct kshape_buffer path, record;
	bool slow = round % 2;
	int error;

	path.size = 0;
	CHECK_OK(kshape_wire_put(&path, key_of(round % KEYS)));
	error = kshape_add(store, KSHAPE_AT(&path), slow ? slow_key : scalar("n"), kshape_int(3),
			   NULL);
	added += error ? 0 : 3;
	if (error) {
		CHECK_EQ(error, -ENOENT);
		record.size = 0;
		append(&record, slow ? "Map{}" : "{n: 0}");
		error = kshape_set_if_absent(store, KSHAPE_AT(&path), ABSENT,
					     kshape_document(&record));
		CHECK(!error || error == -ECANCELED);
	}
	if (round % BATCH_SIZE == 0)
		usleep(1);
}

/* A record has one counter at most. */
static int64_t total_of(struct kshape_store *store, uint32_t record)
{
	struct kshape_datum count;

	CHECK_OK(kshape_query_max(store, KSHAPE_HANDLE(record), &(struct kshape_query){}, &count));
	CHECK_OK(kshape_close_handle(store, record));
	return (int64_t)count.bits;
}

static void collect(struct kshape_store *store, uint32_t)
{
	struct kshape_pair pairs[KEYS];
	struct kshape_many many = kshape_pairs(0, pairs, KEYS);

	many.flags = KSHAPE_F_HANDLES;
	CHECK_OK(kshape_drain(store, KSHAPE_AT(NULL), &many.handle, NULL));
	CHECK_OK(kshape_read(store, &many));
	for (uint32_t i = 0; i < many.done; i++) {
		uint64_t value = pairs[i].value.bits;

		collected += nested ? total_of(store, value) : (int64_t)value;
	}
	CHECK_OK(kshape_delivered(store, many.handle));
}

/* Only drains that find something count as rounds. */
static void collect_some(struct kshape_store *store, uint32_t round)
{
	int64_t before = collected;

	do
		collect(store, round);
	while (round < heats && collected == before && !usleep(1));
}

static void check_totals(racer_fn writer)
{
	static const uint32_t types[] = { KSHAPE_MAP, KSHAPE_OBJECT, KSHAPE_ARRAY };

	heats = unless_debug(10, 2);
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		struct kshape_store *store = store_with_quota(types[i], 64 * MIB);

		drained_type = types[i];
		RACE(store, heats, writer, writer, writer, writer, collect_some);
		collect(store, 0);
		note("type %u", types[i]);
		CHECK_EQ(collected, added);
		CHECK_EQ(stat_of(store).undelivered, 0);
	}
}

TEST(four_writers_add_while_a_reader_drains)
{
	check_totals(add_flat);
}

TEST(four_writers_add_by_a_nested_path_while_a_reader_drains)
{
	nested = true;
	slow_key = random_string(unless_debug(128, 16) * KIB);
	check_totals(add_nested);
}
