// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Cycles, as a process meets them: in a dump, and as garbage. */
#include "race.h"

static void check_cycle_at(struct kshape_store *store, const char *start, const char *expected)
{
	struct kshape_buffer *document = wire("kept"), path = {};
	struct kshape_place *place = AT(start);

	CHECK_EQ(kshape_dump(store, place, document), -EMLINK);
	place->cycle = &path;
	CHECK_EQ(kshape_dump(store, place, document), -EMLINK);
	CHECK_WIRE(&path, wire(expected));
	CHECK_WIRE(document, wire("kept"));
}

TEST(the_dump_of_a_cycle_names_its_path)
{
	struct kshape_store *store =
		store_of("{before: [{}], a: [[1], Map{7: {" LONG_TEXT ": 0}}]}");

	CHECK_OK(kshape_set_at(store, AT("before 1"), random_string(100 * KIB)));
	tie(store, "a 1 7 " LONG_TEXT, KSHAPE_ARRAY, "a");
	check_cycle_at(store, "", "a 1 7 " LONG_TEXT);
	check_cycle_at(store, "a 1", "7 " LONG_TEXT " 1");
	CHECK(strstr(kshape_strerror(-EMLINK), "cycle"));

	CHECK_OK(kshape_delete_at(store, AT("a 1")));
	tie(store, "a 5", KSHAPE_OBJECT, "");
	check_cycle_at(store, "", "a 5");
}

TEST(the_path_of_a_cycle_ends_where_no_key_can_go_on)
{
	struct kshape_store *store = store_of("{set: Set[1], map: Map{a: 1}}");
	struct kshape_datum root = kshape_container(KSHAPE_OBJECT, handle_at(store, ""));
	struct kshape_datum key = kshape_container(KSHAPE_ARRAY, new_handle(store, KSHAPE_ARRAY));
	uint32_t map = handle_at(store, "map");

	CHECK_OK(kshape_set(store, map, root, kshape_null()));
	check_cycle_at(store, "", "map");
	CHECK_OK(kshape_delete(store, map, root));
	CHECK_OK(kshape_set(store, map, key, root));
	check_cycle_at(store, "", "map");
	CHECK_OK(kshape_push_at(store, AT("set"), root));
	check_cycle_at(store, "", "set");
}

TEST(a_container_in_two_places_is_no_cycle)
{
	struct kshape_store *store = store_of("{a: [1], b: {}}");

	tie(store, "b c", KSHAPE_ARRAY, "a");
	CHECK_CONTENTS(store, "{a: [1], b: {c: [1]}}");
}

TEST(a_cycle_that_only_a_dump_held_is_freed_before_the_store_is_full)
{
	struct kshape_store *store = store_of("{ring: [0]}");
	int fd;

	tie(store, "ring 0", KSHAPE_ARRAY, "ring");
	fd = kshape_dump_fd(store, AT("ring"));
	CHECK_OK(kshape_delete_at(store, AT("ring")));
	CHECK_EQ(settled(store).arrays, 1);
	CHECK_OK(close(fd));
	CHECK_EQ(settled(store).arrays, 0);
}

TEST(the_cycles_of_a_closed_descriptor_are_freed)
{
	struct kshape_store *store = named_store_of("{}"), *client = open_named(KSHAPE_OPEN_WRITE);
	uint64_t bytes = settled(store).bytes;
	uint32_t map = new_handle(client, KSHAPE_MAP);

	CHECK_OK(kshape_set(client, map, kshape_null(), kshape_container(KSHAPE_MAP, map)));
	CHECK_EQ(settled(store).maps, 1);
	kshape_close(client);
	CHECK_EQ(settled(store).bytes, bytes);
}

/* Leaves the collector a processor, and a bounded heap. */
#define PAUSE_US 2000

static uint32_t rings_made, overlaps;

/* Each ring is whole before it is published, and the one that it replaces is garbage. */
static void replace_the_ring(struct kshape_store *store, uint32_t round)
{
	uint32_t ring;

	CHECK_OK(kshape_new_from(store, wire("{tag: " LONG_TEXT ", next: [Map{}]}"), &ring));
	CHECK_OK(kshape_set_at(store,
			       &(struct kshape_place){ .handle = ring, .path = wire("next 0 up") },
			       kshape_container(KSHAPE_OBJECT, ring)));
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(round % 2),
			    kshape_container(KSHAPE_OBJECT, ring)));
	CHECK_OK(kshape_close_handle(store, ring));
	__atomic_add_fetch(&rings_made, 1, __ATOMIC_RELAXED);
	usleep(PAUSE_US);
}

/* An operation by path holds its target briefly, which is often all that keeps a ring. */
static void go_round_the_ring(struct kshape_store *store, uint32_t round)
{
	const char *path = round % 2 ? "1 next 0 up" : "0 next 0 up";
	uint32_t ring = handle_at(store, path);

	CHECK_OK(kshape_define(store, AT(path), kshape_string("seen"), DOCUMENT("[]"), 0));
	CHECK_DATUM(value_of(store, ring, kshape_string("tag")), kshape_string(LONG_TEXT));
	CHECK_OK(kshape_close_handle(store, ring));
	usleep(PAUSE_US);
}

static void collect(struct kshape_store *store, uint32_t)
{
	uint32_t made = __atomic_load_n(&rings_made, __ATOMIC_RELAXED);

	usleep(PAUSE_US);
	settled(store);
	overlaps += __atomic_load_n(&rings_made, __ATOMIC_RELAXED) != made;
}

TEST(processes_use_and_drop_cycles_while_they_are_collected)
{
	struct kshape_store *store = store_of("[]");

	replace_the_ring(store, 0);
	replace_the_ring(store, 1);
	RACE(store, 8, replace_the_ring, go_round_the_ring, collect);
	CHECK(overlaps > 0);
	CHECK_EQ(settled(store).maps, 2);
}
