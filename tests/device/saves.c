// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Saving a store's image, and getting the same store back. */
#include <stdatomic.h>

#include "race.h"
#include "sharing.h"

/* Return: A restored copy, which has been seen to have the same image. */
static struct kshape_store *copy_of(struct kshape_store *store)
{
	struct kshape_buffer *image;
	struct kshape_store *copy;

	/* A reference that waits to be dropped would make its container look shared. */
	settled(store);
	image = image_of(store);
	copy = restored(image);
	settled(copy);
	CHECK_WIRE(image_of(copy), image);
	return copy;
}

TEST(the_image_of_a_plain_store_is_its_document)
{
	static const char *const documents[] = {
		"undefined", "-0.0", LONG_TEXT,
		("{z: Map{0.5: [], null: {}, [1]: true}, a: Set[18446744073709551615, {}]}"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(documents); i++) {
		struct kshape_store *store = store_of(documents[i]);

		CHECK_WIRE(image_of(store), wire(documents[i]));
		CHECK_CONTENTS(restored(wire(documents[i])), documents[i]);
	}
}

TEST(shared_containers_and_cycles_come_back)
{
	struct kshape_store *store = store_of("{list: [1], map: Map{}}"), *copy;
	struct kshape_buffer *image = wire("NEW 11 0 0");

	tie(store, "map list", KSHAPE_ARRAY, "list");
	tie(store, "list 1", KSHAPE_OBJECT, "");
	copy = copy_of(store);
	append(image, "null, list: NEW 10 0 0, 0, map: Map{list: REF 1}, 0, END 0 END");
	append(image, "1, REF 0, END 0 END");
	CHECK_WIRE(image_of(copy), image);
	CHECK_OK(add_at(copy, "map list 1 list 0", 1));
	CHECK_DATUM(value_at(copy, "list 0"), kshape_int(2));
	CHECK_OK(load(copy, wire("null")));
	CHECK_EQ(settled(copy).arrays, 0);
}

TEST(holes_typed_kinds_and_integrity_come_back)
{
	struct kshape_store *store = store_of("{holey: [1, 2], sparse: [], sealed: [1]}"), *copy;
	struct kshape_datum value;
	uint32_t typed;

	CHECK_OK(kshape_delete_at(store, AT("holey 0")));
	CHECK_OK(kshape_array_set_length(store, AT("holey"), 4));
	CHECK_OK(kshape_set_at(store, AT("sparse 4294967294"), scalar("last")));
	CHECK_EQ(kshape_restrict(store, AT("sealed"), KSHAPE_SEALED), KSHAPE_SEALED);
	for (uint32_t kind = KSHAPE_INT8; kind <= KSHAPE_BIGUINT64; kind++) {
		CHECK_OK(kshape_typed_array_new(store, kind, 3, &typed));
		CHECK_OK(kshape_set(store, typed, kshape_int(1), kshape_int(-1)));
		settle_at(store, format("k%u", kind), KSHAPE_ARRAY, typed);
	}
	CHECK_OK(kshape_set_at(store, AT(format("k%u 0", KSHAPE_FLOAT32)), kshape_double(-0.0)));

	copy = copy_of(store);
	CHECK_EQ(kshape_get_at(copy, AT("holey 0"), &value, NULL, 0), -ENOENT);
	CHECK_WIRE(dump_at(copy, AT("holey")), wire("[undefined, 2, undefined, undefined]"));
	CHECK_DATUM(value_at(copy, "sparse -1"), scalar("last"));
	CHECK_EQ(value_at(copy, "sparse").len, KSHAPE_LENGTH_MAX);
	CHECK_EQ(kshape_restrict(copy, AT("sealed"), KSHAPE_EXTENSIBLE), KSHAPE_SEALED);
	for (uint32_t kind = KSHAPE_INT8; kind <= KSHAPE_BIGUINT64; kind++) {
		struct kshape_place *place = AT(format("k%u", kind));

		CHECK_EQ(kshape_array_kind(copy, place), kind);
		CHECK_WIRE(dump_at(copy, place), dump_at(store, place));
	}
}

TEST(attributes_and_prototypes_come_back)
{
	struct kshape_store *store = store_of("[{}, {inherited: 7}, {gone: 0, a: 1}]"), *copy;
	uint32_t prototype = handle_at(store, "1");

	for (uint32_t attributes = 0; attributes < 8; attributes++)
		CHECK_OK(kshape_define(store, AT("0"), scalar(format("p%u", attributes)),
				       kshape_int(attributes), attributes));
	CHECK_OK(kshape_set_prototype(store, AT("0"), kshape_container(KSHAPE_OBJECT, prototype)));
	CHECK_OK(kshape_close_handle(store, prototype));
	CHECK_OK(kshape_delete_at(store, AT("2 gone")));
	CHECK_EQ(kshape_restrict(store, AT("2"), KSHAPE_FROZEN), KSHAPE_FROZEN);

	copy = copy_of(store);
	for (uint32_t attributes = 0; attributes < 8; attributes++)
		CHECK_EQ(kshape_attributes(copy, AT("0"), scalar(format("p%u", attributes))),
			 attributes);
	CHECK_OK(add_at(copy, "1 inherited", 1));
	CHECK_DATUM(value_at(copy, "0 inherited"), kshape_int(8));
	CHECK_EQ(kshape_restrict(copy, AT("2"), KSHAPE_EXTENSIBLE), KSHAPE_FROZEN);
}

TEST(weak_entries_limits_and_undelivered_drains_come_back)
{
	struct kshape_store *store = store_of("{key: [], queue: [1]}"), *copy;
	uint32_t key = handle_at(store, "key"), made;

	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKMAP, &made));
	CHECK_OK(kshape_set(store, made, kshape_container(KSHAPE_ARRAY, key), DOCUMENT("Set[]")));
	CHECK_OK(kshape_close_handle(store, key));
	settle_at(store, "weak", KSHAPE_WEAKMAP, made);
	CHECK_OK(kshape_cache_new(store, 2, 0, &made));
	set_numbers(store, made, 1, 2);
	settle_at(store, "cache", KSHAPE_MAP, made);
	check_drain(store, "queue", "[1]", false);
	CHECK_OK(add_at(store, "queue 0", 2));
	CHECK_OK(kshape_close_handle(store, check_drain(store, "queue", "[2]", false)));

	copy = restored(image_of(store));
	CHECK_EQ(stat_of(copy).undelivered, 2);
	CHECK_OK(kshape_delivered(copy, check_drain(copy, "queue", "[1]", true)));
	CHECK_OK(kshape_delivered(copy, check_drain(copy, "queue", "[2]", true)));
	CHECK_OK(add_at(copy, "cache 3", -3));
	CHECK_WIRE(dump_at(copy, AT("cache")), wire("Map{2: -2, 3: -3}"));
	key = handle_at(copy, "key");
	CHECK_DATUM(value_of(copy, handle_at(copy, "weak"), kshape_container(KSHAPE_ARRAY, key)),
		    sized(KSHAPE_SET, 0));
	CHECK_OK(kshape_close_handle(copy, key));
	CHECK_OK(kshape_delete_at(copy, AT("key")));
	CHECK_EQ(settled(copy).sets, 0);
}

TEST(a_chain_far_deeper_than_any_document_comes_back)
{
	static const char *const openers[] = { "[", "{a:", "Map{7:" }, *const keys = "0 a 7";
	const uint32_t parts = unless_debug(20, 2), levels = unless_debug(300, 200);
	struct kshape_buffer *part = wire(""), *path = wire("");
	struct kshape_store *store = store_of("null"), *copy;
	struct kshape_place bottom = { .path = path };
	struct kshape_datum end;

	for (uint32_t i = 0; i < 3 * levels; i++)
		append(part, openers[i % 3]);
	append(part, "end");
	for (uint32_t i = 0; i < levels; i++) {
		append(part, "}}]");
		append(path, keys);
	}
	CHECK_OK(load(store, part));
	for (uint32_t i = 1; i < parts; i++) {
		uint32_t inner = handle_at(store, "");

		CHECK_OK(load(store, part));
		CHECK_OK(kshape_set_at(store, &bottom, kshape_container(KSHAPE_ARRAY, inner)));
		CHECK_OK(kshape_close_handle(store, inner));
	}

	copy = restored(image_of(store));
	for (uint32_t i = 1; i < parts; i++)
		CHECK_OK(kshape_open_handle(copy, bottom.handle, path, &bottom.handle));
	CHECK_OK(kshape_get_at(copy, &bottom, &end, NULL, 0));
	CHECK_DATUM(end, scalar("end"));
}

TEST(a_shared_long_string_stays_shared)
{
	struct kshape_store *store = store_of("[]"), *copy;
	struct kshape_datum string = random_string(100 * KIB), last;

	CHECK_OK(kshape_array_set_length(store, AT(""), 500));
	CHECK_OK(kshape_array_fill(store, AT(""), string, 0, 500));
	CHECK_RANGE(image_of(store)->size, string.len, string.len + 8 * KIB);
	copy = copy_of(store);
	CHECK_RANGE(stat_of(copy).bytes, string.len, 2 * string.len);
	CHECK_OK(kshape_get_at(copy, AT("499"), &last, map_zeros(string.len), string.len));
	CHECK_DATUM(last, string);
}

TEST(an_image_is_of_one_moment_and_pauses_nobody_while_it_is_read)
{
	struct kshape_op save = { .code = KSHAPE_OP_SAVE };
	struct kshape_store *store = named_store_of("[1]");
	struct kshape_buffer image = {};

	leave_no_room(store);
	CHECK_OK(kshape_op(store, &save));
	CHECK_OK(add_at(store, "0", 1));
	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
	CHECK_OK(read_in_steps((int)save.result.bits, 1, &image));
	CHECK_WIRE(&image, wire("[1]"));
}

/*
 * A writer counts up in each of these in turn.  So at any one moment, the counts never
 * rise along the list, and the first is at most one ahead of the last.
 */
static const char *const tallies[] = { "map n", "list 0", "object n", "typed 0", "dictionary n" };

#define WRITERS 2

static struct kshape_buffer *paths[WRITERS][ARRAY_SIZE(tallies)];
static struct kshape_store *scratch;
static atomic_uint writers;
static int64_t progress;

static void count_up(struct kshape_store *store, uint32_t round)
{
	static __thread uint32_t writer;

	if (!round)
		writer = writers++;
	for (size_t i = 0; i < ARRAY_SIZE(tallies); i++)
		CHECK_OK(kshape_set_at(store, KSHAPE_AT(paths[writer][i]), kshape_int(round + 1)));
}

static void check_an_image(struct kshape_store *store, uint32_t)
{
	CHECK_OK(restore(scratch, image_of(store), 0));
	for (uint32_t writer = 0; writer < WRITERS; writer++) {
		int64_t first = (int64_t)value_at(scratch, format("%u map n", writer)).bits;
		int64_t previous = first;

		for (size_t i = 1; i < ARRAY_SIZE(tallies); i++) {
			struct kshape_datum count =
				value_at(scratch, format("%u %s", writer, tallies[i]));

			CHECK_RANGE(count.bits, first - 1, previous);
			previous = (int64_t)count.bits;
		}
		progress += first;
	}
}

TEST(an_image_is_consistent_while_writers_run)
{
	struct kshape_store *store = store_of("[]");
	struct kshape_buffer *share = wire("{dictionary: {gone: 0, n: 0}, list: [0],");
	uint32_t typed;

	append(share, "ballast: Map{}, map: Map{n: 0}, object: {n: 0}}");
	scratch = store_of("null");
	for (uint32_t writer = 0; writer < WRITERS; writer++) {
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_document(share)));
		CHECK_OK(kshape_delete_at(store, AT(format("%u dictionary gone", writer))));
		CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT32, 1, &typed));
		settle_at(store, format("%u typed", writer), KSHAPE_ARRAY, typed);
		/* Writers that went on would get far while this is saved. */
		set_numbers(store, handle_at(store, format("%u ballast", writer)), 0,
			    unless_debug(3000, 200));
		for (size_t i = 0; i < ARRAY_SIZE(tallies); i++)
			paths[writer][i] = wire(format("%u %s", writer, tallies[i]));
	}
	RACE(store, unless_debug(10, 4), count_up, count_up, check_an_image);
	CHECK(progress > 0);
}
