// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Several writers on one container: no write is lost, and each writer's order is kept. */
#include <linux/wait.h>

#include "contents.h"
#include "stamps.h"
#include "threads.h"

#define WRITERS		3U
#define CONTAINERS_MAX	12U
/* By each writer in all, so the shorter a race is, the more often it is run. */
#define WRITES_MAX	scaled(10000)

struct crew {
	struct kshape_container *containers[CONTAINERS_MAX];
	u32 rounds;		/* one on each container */
	int (*write)(struct kshape_container *container, u32 number);
	u32 writes;		/* by each writer to each container */
	atomic_t joined;
	atomic_t arrivals;
	wait_queue_head_t gate;
	int err;
};

/* Nobody passes a gate until all have reached it, so the writers do overlap. */
static void meet(struct crew *crew, u32 *gates)
{
	u32 needed = ++*gates * WRITERS;

	atomic_inc(&crew->arrivals);
	wake_up_all(&crew->gate);
	/* The limit frees the others if a thread could not be started. */
	if (!wait_event_timeout(crew->gate, atomic_read(&crew->arrivals) >= needed, 60 * HZ))
		cmpxchg(&crew->err, 0, -ETIMEDOUT);
}

/* Writer w has the numbers that leave w when divided by %WRITERS. */
static void run_writer(void *item)
{
	struct crew *crew = item;
	u32 writer = atomic_inc_return(&crew->joined) - 1, gates = 0, round, i;

	for (round = 0; round < crew->rounds; round++) {
		for (i = 0; i < crew->writes; i++) {
			int err;

			if (i % (crew->writes / 2) == 0 && READ_ONCE(crew->err) != -ETIMEDOUT)
				meet(crew, &gates);
			err = crew->write(crew->containers[round], i * WRITERS + writer);
			if (err)
				cmpxchg(&crew->err, 0, err);
			take_turns();
		}
	}
}

static struct crew *run_crew(struct kunit *test, u32 type, u32 writes,
			     int (*write)(struct kshape_container *container, u32 number))
{
	struct crew *crew = new_zeros(test, 1, sizeof(*crew));
	struct test_thread *threads[WRITERS];
	u32 i;

	crew->rounds = min(WRITES_MAX / writes, CONTAINERS_MAX);
	for (i = 0; i < crew->rounds; i++)
		crew->containers[i] = new_container(test, type);
	crew->write = write;
	crew->writes = writes;
	init_waitqueue_head(&crew->gate);
	for (i = 0; i < WRITERS; i++)
		threads[i] = spawn(test, run_writer, crew);
	for (i = 0; i < WRITERS; i++)
		join(test, threads[i]);
	KUNIT_ASSERT_EQ(test, crew->err, 0);
	return crew;
}

/* The values must be the stamps of each writer's numbers from its @first on, interleaved. */
static void expect_all_writes(struct kunit *test, struct crew *crew, u32 first)
{
	u32 round, writer;

	for (round = 0; round < crew->rounds; round++) {
		struct kshape_container *container = crew->containers[round];
		struct kshape_cursor cursor = {};
		struct kshape_entry entry;
		u32 next[WRITERS];

		for (writer = 0; writer < WRITERS; writer++)
			next[writer] = first * WRITERS + writer;
		while (read_some(container, &cursor, &entry, 1)) {
			for (writer = 0; !is_stamped(entry.value, next[writer]); writer++)
				KUNIT_ASSERT_LT_MSG(test, writer + 1, WRITERS, "a stray value");
			KUNIT_ASSERT_TRUE(test, holds(test, container, entry.key, entry.value));
			next[writer] += WRITERS;
		}
		for (writer = 0; writer < WRITERS; writer++)
			KUNIT_ASSERT_EQ(test, next[writer] / WRITERS, crew->writes);
		KUNIT_ASSERT_EQ(test, size_of(container), (crew->writes - first) * WRITERS);
	}
}

#define WINDOW 400U

/* Insertions start resizes, while the other writers overwrite and delete. */
static int slide_window(struct kshape_container *map, u32 number)
{
	u32 behind = min(number / WRITERS, WINDOW / 2) * WRITERS;
	int err = set_stamped(map, number, STAMP_SMI) ?:
		  set_stamped(map, number - behind, STAMP_DOUBLE);

	if (err || number < WINDOW * WRITERS)
		return err;
	return kshape_delete(map, key_in(map, number - WINDOW * WRITERS));
}

static u32 overwrites_lost(struct crew *crew)
{
	u32 lost = 0, round, key;

	for (round = 0; round < crew->rounds; round++)
		for (key = WINDOW * WRITERS; key < (WINDOW + WINDOW / 2) * WRITERS; key++)
			lost += lookup(crew->containers[round], kshape_int(key)).type !=
				KSHAPE_DOUBLE;
	return lost;
}

static void writers_share_a_map(struct kunit *test)
{
	struct crew *crew = run_crew(test, KSHAPE_MAP, 2 * WINDOW, slide_window);

	expect_all_writes(test, crew, WINDOW);
	KUNIT_EXPECT_EQ(test, overwrites_lost(crew), 0);
	/* From 4 to 4,096 */
	KUNIT_EXPECT_EQ(test, table_of(test, crew->containers[0]).rehashes[KSHAPE_REHASH_GROW], 10);
}

static int push_wider(struct kshape_container *array, u32 number)
{
	return push_stamped(array, number, number / 100);
}

static void writers_share_an_array(struct kunit *test)
{
	struct crew *crew = run_crew(test, KSHAPE_ARRAY, 80, push_wider);

	expect_all_writes(test, crew, 0);
	KUNIT_EXPECT_EQ(test, array_of(test, crew->containers[0]).kind, KSHAPE_PACKED_ELEMENTS);
}

static int add_property(struct kshape_container *object, u32 number)
{
	return set_stamped(object, number, STAMP_SMI) ?:
	       set_stamped(object, number, number % STAMP_FORMS);
}

static void writers_share_an_object_as_it_becomes_a_dictionary(struct kunit *test)
{
	struct crew *crew = run_crew(test, KSHAPE_OBJECT, 50, add_property);

	expect_all_writes(test, crew, 0);
	KUNIT_EXPECT_EQ(test, object_of(test, crew->containers[0]).shape, 0);
}

/* Whether the delete finds its property still last depends on the other writers. */
static int add_delete_and_add(struct kshape_container *object, u32 number)
{
	return set_stamped(object, number, STAMP_STRING) ?:
	       kshape_delete(object, name_of(number)) ?: add_property(object, number);
}

static void writers_delete_from_one_object(struct kunit *test)
{
	expect_all_writes(test, run_crew(test, KSHAPE_OBJECT, 20, add_delete_and_add), 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(writers_share_a_map),
	KUNIT_CASE_SLOW(writers_share_an_array),
	KUNIT_CASE_SLOW(writers_share_an_object_as_it_becomes_a_dictionary),
	KUNIT_CASE_SLOW(writers_delete_from_one_object),
	{}
};

KSHAPE_SUITE("writer-races", cases);
