// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Documents on their way in: all of one arrives, or none of it. */
#include "generate.h"

#define KEPT	"{kept: [" LONG_TEXT "]}"
/* The kernel reads a document this much at a time. */
#define WINDOW	(16 * KIB)

TEST(random_documents_come_back_as_they_went_in)
{
	struct kshape_store *store = store_of("null");
	uint64_t bytes = settled(store).bytes;
	int items = unless_debug(2000, 200);

	for (uint64_t seed = 1; seed <= scaled(32); seed++) {
		struct generated document = generate_document(seed, items, true);

		CHECK_OK(load(store, &document.given));
		CHECK_WIRE(dump_at(store, AT("")), &document.expected);
	}
	CHECK_OK(load(store, wire("null")));
	CHECK_EQ(settled(store).bytes, bytes);
}

TEST(every_item_may_straddle_the_window)
{
	struct kshape_datum padding = random_string(WINDOW);
	struct kshape_buffer *tail = wire("70000, 0.5, {" LONG_TEXT ": 5000000000,");
	struct kshape_store *store = store_of("null");

	kshape_wire_put(tail, random_string(255));
	kshape_wire_put(tail, random_string(256));
	kshape_wire_put(tail, random_string(300));
	append(tail, "null}]");
	for (uint32_t inside = 0; inside < tail->size + 10; inside += unless_debug(1, 23)) {
		struct kshape_buffer *document = wire("["), *dump;

		note("%u bytes inside", inside);
		padding.len = WINDOW - inside;
		kshape_wire_put(document, padding);
		kshape_buffer_append(document, tail->data, tail->size);
		CHECK_OK(load(store, document));
		dump = dump_at(store, AT(""));
		CHECK_WIRE(dump, document);
		kshape_buffer_free(dump);
		kshape_buffer_free(document);
	}
}

#define SORTS "[{a: 1, b: 2, c: 3}, {x: 1, b: 2}, {a: 1, b: 2, d: 4, c: 5}, {x: 1}, {a: 1, c: 3, b: 2}, {x: 1, b: 2, a: 3}, {}, {a: 1}]"

TEST(objects_of_several_sorts_take_turns)
{
	struct kshape_buffer *document = repeated(wire(SORTS), 4);
	struct kshape_store *store = store_of("null");

	CHECK_OK(load(store, document));
	CHECK_WIRE(dump_at(store, AT("")), document);
	CHECK_EQ(settled(store).shapes, 11);
	CHECK_OK(load(store, wire("[{a: 1, b: 2}, {x: 1}, {a: 3, b: 4}, {x: 2}, {a: 5, a: 6}]")));
	CHECK_CONTENTS(store, "[{a: 1, b: 2}, {x: 1}, {a: 3, b: 4}, {x: 2}, {a: 6}]");
	CHECK_EQ(settled(store).shapes, 4);
}

TEST(a_repeated_key_keeps_its_first_place_and_last_value)
{
	struct kshape_store *store = store_of("[{a: [1], b: 2, a: 3}, {a: 1, a: 2}]");

	CHECK_CONTENTS(store, "[{a: 3, b: 2}, {a: 2}]");
	CHECK_OK(load(store, wire("[Map{1: [], 2: b, 1.0: c}, Set[1, 2, 1, [], []]]")));
	CHECK_CONTENTS(store, "[Map{1: c, 2: b}, Set[1, 2, [], []]]");
}

static struct kshape_buffer *object_with(uint32_t count, const char *last)
{
	struct kshape_buffer *document = wire("{");

	for (uint32_t i = 0; i < count; i++) {
		kshape_wire_put(document, kshape_string(format("p%u", i)));
		kshape_wire_put(document, kshape_int(i));
	}
	return append(document, last);
}

TEST(an_object_is_a_dictionary_past_128_names)
{
	struct kshape_store *store = store_of("null");

	for (uint32_t count = 128; count <= 129; count++) {
		CHECK_OK(load(store, object_with(count, "p5: 5, p127: 127}")));
		CHECK_WIRE(dump_at(store, AT("")), object_with(count, "}"));
		CHECK_DATUM(field(inspect_at(store, ""), "mode"),
			    kshape_string(count == 128 ? "fast" : "dictionary"));
	}
}

TEST(objects_with_more_names_than_a_shape_has_transitions_load)
{
	struct kshape_store *store = store_of("null");
	struct kshape_buffer *document = wire("[");

	for (int i = 0; i < 1540; i++)
		append(document, format("{name-%d: %d}", i, i));
	kshape_wire_end(document);
	CHECK_OK(load(store, document));
	CHECK_WIRE(dump_at(store, AT("")), document);
	CHECK_DATUM(field(inspect_at(store, "-1"), "mode"), kshape_string("dictionary"));
}

static void check_untouched(struct kshape_store *store, struct kshape_stat before)
{
	struct kshape_stat after = settled(store);

	CHECK_CONTENTS(store, KEPT);
	CHECK_EQ(after.bytes, before.bytes);
	CHECK(!memcmp(&after, &before, sizeof(after)));
}

TEST(malformed_documents_are_refused)
{
	static const char *const malformed[] = {
		"", "]", "1 2", "[]]", "[] []", "[", "[[]", "{a}", "{a: 1, b}", "{1: 2}",
		"{null: 2}", "{[]: 2}", "Map{1}", "Map{[1]}", "Map{a-key-in-a-box}", "Set[1",
		"[{a: Map{x: {b:",
	};
	struct kshape_store *store = store_of(KEPT);
	struct kshape_stat before = settled(store);

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++) {
		note("%s", malformed[i]);
		CHECK_EQ(load(store, wire(malformed[i])), -EBADMSG);
		CHECK_EQ(kshape_push_at(store, AT("kept"), DOCUMENT(malformed[i])), -EBADMSG);
	}
	CHECK_EQ(load(store, object_with(200, "1: 2}")), -EBADMSG);
	CHECK_EQ(load(store, object_with(200, "name}")), -EBADMSG);
	for (int tag = 128; tag <= UINT8_MAX; tag += 127) {
		struct kshape_buffer *document = wire("[null, 1, 2, 3]");

		document->data[1] = (char)tag;
		CHECK_EQ(load(store, document), -EBADMSG);
	}
	check_untouched(store, before);
}

TEST(every_truncation_is_refused)
{
	struct kshape_buffer small = generate_document(7, unless_debug(40, 8), false).given;
	struct kshape_buffer *large = wire("{a: [Map{");
	size_t step = unless_debug(499, 997);
	struct kshape_store *store = store_of(KEPT);
	struct kshape_stat before = settled(store);

	CHECK(small.size > 40);
	while (small.size--) {
		note("%zu bytes", small.size);
		CHECK_EQ(load(store, &small), -EBADMSG);
	}
	for (int i = 0; i < 3; i++)
		kshape_wire_put(large, random_string(WINDOW + 100));
	for (append(large, "1}]}")->size--; large->size > KIB; large->size -= step) {
		note("%zu bytes", large->size);
		CHECK_EQ(load(store, large), -EBADMSG);
	}
	check_untouched(store, before);
}

/* Return: Whether it loaded, in which case its dump must load to the same dump. */
static bool try_corrupt(struct kshape_store *store, const struct kshape_buffer *document)
{
	struct kshape_reader reader = kshape_reader(document);
	int error = kshape_set_at(store, AT("new"), kshape_document(document));
	struct kshape_buffer *dump;

	if (error) {
		CHECK_EQ(error, -EBADMSG);
		CHECK_EQ(value_at(store, "").len, 1);
		return false;
	}
	CHECK(!kshape_wire_skip(&reader) && reader.next == reader.end);
	dump = dump_at(store, AT("new"));
	CHECK_OK(kshape_set_at(store, AT("new"), kshape_document(dump)));
	CHECK_WIRE(dump_at(store, AT("new")), dump);
	CHECK_OK(kshape_delete_at(store, AT("new")));
	return true;
}

TEST(a_corrupt_document_is_refused_or_loads_cleanly)
{
	struct kshape_store *store = store_of(KEPT);
	uint32_t rounds = unless_debug(600, 30), loaded = 0;
	struct kshape_stat before;

	/* The root's storage changes once, when it first gains and loses a property. */
	CHECK(try_corrupt(store, wire("[]")));
	before = settled(store);
	for (uint32_t seed = 0; seed < rounds; seed++) {
		struct kshape_buffer document = generate_document(seed, 30, false).given;

		for (uint32_t changes = 1 + random_below(3); changes; changes--) {
			uint32_t limit = random_below(2) ? KSHAPE_WIRE_OBJECT + 1 : 256;
			uint32_t byte = random_below(limit);

			document.data[random_below(document.size)] = (char)byte;
		}
		loaded += try_corrupt(store, &document);
	}
	CHECK_RANGE(loaded, rounds / 10, rounds - rounds / 10);
	check_untouched(store, before);
}

/* Mostly objects, which take the fewest allocations. */
static uint32_t level_type(uint32_t level)
{
	return level % 16 < 3 ? level % 16 : 1;
}

static struct kshape_buffer *nested(uint32_t depth)
{
	static const char *const openers[] = { "[", "{a:", "Map{0:" };
	struct kshape_buffer *document = wire("");

	for (uint32_t i = 0; i < depth; i++)
		append(document, openers[level_type(i)]);
	kshape_wire_put(document, kshape_string("bottom"));
	while (depth--)
		kshape_wire_end(document);
	return document;
}

static struct kshape_place *down(uint32_t depth)
{
	static struct kshape_place place;
	struct kshape_buffer *path = wire("");

	for (uint32_t i = 0; i < depth; i++)
		kshape_wire_put(path, level_type(i) == 1 ? kshape_string("a") : kshape_int(0));
	place.path = path;
	return &place;
}

TEST(a_document_may_be_1000_deep)
{
	struct kshape_store *store = store_of(KEPT);
	struct kshape_stat before = settled(store);

	CHECK_EQ(load(store, nested(1001)), -ELOOP);
	CHECK_EQ(kshape_set_at(store, AT("kept"), kshape_document(nested(1000))), -ELOOP);
	CHECK_EQ(kshape_push_at(store, AT("kept"), kshape_document(nested(999))), -ELOOP);
	check_untouched(store, before);

	CHECK_OK(kshape_push_at(store, AT("kept"), kshape_document(nested(998))));
	CHECK_WIRE(dump_at(store, AT("kept 1")), nested(998));
	CHECK_OK(load(store, nested(1000)));
	CHECK_WIRE(dump_at(store, AT("")), nested(1000));
}

TEST(a_path_may_have_1000_keys_and_handles_go_deeper)
{
	struct kshape_store *store = store_of("null");
	struct kshape_buffer ignored = {};
	struct kshape_datum value;

	CHECK_OK(load(store, nested(1000)));
	CHECK_OK(kshape_get_at(store, down(1000), &value, NULL, 0));
	CHECK_DATUM(value, kshape_string("bottom"));
	CHECK_OK(kshape_set_at(store, down(1000), DOCUMENT("7")));
	CHECK_EQ(kshape_set_at(store, down(1000), DOCUMENT("[]")), -ELOOP);

	value = kshape_container(KSHAPE_OBJECT, new_handle(store, KSHAPE_OBJECT));
	CHECK_OK(kshape_set_at(store, down(1000), value));
	CHECK_EQ(kshape_set_at(store, down(1001), kshape_null()), -ELOOP);
	CHECK_EQ(kshape_get_at(store, down(1001), &value, NULL, 0), -ELOOP);
	CHECK_EQ(kshape_dump(store, AT(""), &ignored), -ELOOP);
	CHECK_OK(kshape_dump(store, AT("0"), &ignored));
}
