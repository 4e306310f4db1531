// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Readers against writers.  Every key and value spells the number of its entry, in one
 * of several types, so a reader can tell a wrong or misread one at any moment.
 */
#include <stdio.h>
#include <stdlib.h>

#include "race.h"

/* The entries that are always there, and come first. */
#define STABLE		20
#define ENTRIES_MAX	400
#define BOXED		(1LL << 62)

enum form { SMALL_INT, FRACTION, BOXED_INT, SHORT_STRING, LONG_STRING, FORMS };

static char spellings[ENTRIES_MAX][FORMS - SHORT_STRING][32];
static uint32_t root_type;

static struct kshape_datum spell(uint32_t number, enum form form)
{
	if (form == FRACTION)
		return kshape_double(number + 0.5);
	if (form >= SHORT_STRING)
		return kshape_string(spellings[number][form - SHORT_STRING]);
	return kshape_int(form == BOXED_INT ? BOXED + number : number);
}

static struct kshape_datum key_for(uint32_t number)
{
	if (root_type == KSHAPE_OBJECT)
		return spell(number, SHORT_STRING + number % 2);
	return spell(number, root_type == KSHAPE_MAP ? number % FORMS : SMALL_INT);
}

static uint32_t number_in(struct kshape_datum datum)
{
	enum form form = datum.type == KSHAPE_DOUBLE ? FRACTION : SMALL_INT;
	uint64_t number = datum.bits;

	if (datum.type == KSHAPE_STRING) {
		char digits[32] = "";

		CHECK(datum.len < sizeof(digits));
		number = strtoull(memcpy(digits, kshape_as_bytes(&datum), datum.len), NULL, 10);
		form = datum.len > KSHAPE_INLINE_MAX ? LONG_STRING : SHORT_STRING;
	} else if (form == FRACTION) {
		number = (uint64_t)kshape_as_double(&datum);
	} else if (number >= BOXED) {
		number -= BOXED;
		form = BOXED_INT;
	}
	CHECK(number < ENTRIES_MAX);
	CHECK_DATUM(datum, spell(number, form));
	return number;
}

static void put(struct kshape_store *store, uint32_t number, enum form form)
{
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, key_for(number), spell(number, form)));
}

static void erase(struct kshape_store *store, uint32_t number)
{
	CHECK_OK(kshape_delete(store, KSHAPE_ROOT, key_for(number)));
}

static void load_stable_entries(struct kshape_store *store)
{
	struct kshape_buffer document = {};

	kshape_wire_begin(&document, root_type);
	for (uint32_t number = 0; number < STABLE; number++) {
		if (root_type != KSHAPE_ARRAY)
			kshape_wire_put(&document, key_for(number));
		kshape_wire_put(&document, spell(number, SMALL_INT));
	}
	kshape_wire_end(&document);
	CHECK_OK(load(store, &document));
	kshape_buffer_free(&document);
}

static struct kshape_store *prepare(uint32_t type)
{
	struct kshape_store *store = store_of("null");

	for (uint32_t number = 0; number < ENTRIES_MAX; number++) {
		snprintf(spellings[number][0], sizeof(**spellings), "%u", number);
		snprintf(spellings[number][1], sizeof(**spellings), "%030u", number);
	}
	root_type = type;
	load_stable_entries(store);
	return store;
}

static void check_lookup(uint32_t number, struct kshape_datum value)
{
	if (number < STABLE || value.type != KSHAPE_ABSENT)
		CHECK_EQ(number_in(value), number);
}

static void get_one_and_many(struct kshape_store *store, uint32_t round)
{
	struct kshape_pair pairs[2 * STABLE];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, ARRAY_SIZE(pairs));
	char buffer[2 * KIB];

	for (uint32_t i = 0; i < many.count; i++)
		pairs[i].key = key_for(i);
	many.buffer = ADDRESS(buffer);
	many.buffer_size = sizeof(buffer);
	CHECK_OK(kshape_get_many(store, &many));
	CHECK_EQ(many.done, many.count);
	for (uint32_t i = 0; i < many.count; i++)
		check_lookup(i, pairs[i].value);
	for (uint32_t i = round % 2; i < STABLE; i += 2)
		check_lookup(i, value_of(store, KSHAPE_ROOT, key_for(i)));
}

/* Writers add entries in rising order, so any walk that does not follow must rise too. */
static void check_walk(int64_t *last, struct kshape_datum key, struct kshape_datum value)
{
	int64_t number = number_in(key);

	CHECK_EQ(number_in(value), number);
	CHECK_RANGE(number, *last + 1, *last + 1 < STABLE ? *last + 1 : ENTRIES_MAX);
	*last = number;
}

static void walk_with_a_cursor(struct kshape_store *store, uint32_t round)
{
	struct kshape_pair pairs[50];
	struct kshape_many many = kshape_pairs(handle_at(store, ""), pairs, 3 + round % 47);
	char buffer[KIB];
	int64_t last = -1;

	many.buffer = ADDRESS(buffer);
	many.buffer_size = sizeof(buffer);
	while (!(many.cursor.flags & KSHAPE_CURSOR_DONE)) {
		CHECK_OK(kshape_read(store, &many));
		for (uint32_t i = 0; i < many.done; i++)
			check_walk(&last, pairs[i].key, pairs[i].value);
	}
	CHECK(last >= STABLE - 1);
	CHECK_OK(kshape_close_handle(store, many.handle));
}

static void dump_and_inspect(struct kshape_store *store, uint32_t round)
{
	struct kshape_buffer dump = {};
	struct kshape_reader reader;
	struct kshape_datum item;
	int64_t last = -1;

	CHECK_OK(kshape_dump(store, KSHAPE_AT(NULL), &dump));
	reader = kshape_reader(&dump);
	CHECK_EQ(next_item(&reader).type, root_type);
	for (int64_t index = 0; (item = next_item(&reader)).type != KSHAPE_ABSENT; index++) {
		if (root_type != KSHAPE_ARRAY)
			check_walk(&last, item, next_item(&reader));
		else if (item.type != KSHAPE_UNDEFINED)
			check_walk(&last, kshape_int(index), item);
	}
	CHECK(last >= STABLE - 1 && reader.next == reader.end);

	dump.size = 0;
	if (round % 4 == 0) {
		CHECK_OK(kshape_inspect(store, KSHAPE_AT(NULL), &dump));
		reader = kshape_reader(&dump);
		CHECK(!kshape_wire_skip(&reader) && reader.next == reader.end);
	}
	kshape_buffer_free(&dump);
}

static void race_readers(struct kshape_store *store, uint32_t rounds, racer_fn writer)
{
	RACE(store, rounds, writer, get_one_and_many, walk_with_a_cursor, dump_and_inspect);
}

static void add_and_delete_entries(struct kshape_store *store, uint32_t round)
{
	for (uint32_t number = STABLE; number < ENTRIES_MAX; number++) {
		put(store, number, (number + round) % FORMS);
		/* Holes among few entries make the table compact. */
		if (number < 100)
			erase(store, number);
		else if (number % 8 == 0)
			put(store, number / 8 % STABLE, random_below(FORMS));
	}
	for (uint32_t number = 100; number < ENTRIES_MAX; number++)
		erase(store, number);
}

TEST(a_map_is_read_through_rehashes)
{
	struct kshape_store *store = prepare(KSHAPE_MAP);
	uint32_t rounds = unless_debug(32, 1);

	race_readers(store, rounds, add_and_delete_entries);
	CHECK(rehashes(store, "", "grow") >= rounds);
	CHECK(rehashes(store, "", "compact") >= rounds);
	CHECK(rehashes(store, "", "shrink") >= rounds);
}

static void check_root_is(struct kshape_store *store, const char *name, const char *expected)
{
	CHECK_DATUM(field(inspect_at(store, ""), name), kshape_string(expected));
}

static void widen_an_array(struct kshape_store *store, uint32_t round)
{
	static const char *const kinds[][3] = {
		{ "PACKED_SMI", "PACKED_DOUBLE", "PACKED_ELEMENTS" },
		{ "HOLEY_SMI", "HOLEY_DOUBLE", "HOLEY_ELEMENTS" },
	};
	static const enum form forms[] = { SMALL_INT, FRACTION, LONG_STRING };
	uint32_t length = STABLE;

	load_stable_entries(store);
	for (uint32_t step = 0; step < ARRAY_SIZE(forms); step++) {
		for (uint32_t i = 0; i < 10; i++) {
			put(store, random_below(STABLE), forms[step]);
			put(store, length++, forms[step]);
		}
		if (step == round % 4)
			erase(store, STABLE + 1);
		check_root_is(store, "kind", kinds[step >= round % 4][step]);
	}
}

TEST(an_array_is_read_through_kind_changes)
{
	race_readers(prepare(KSHAPE_ARRAY), scaled(128), widen_an_array);
}

static void reshape_an_object(struct kshape_store *store, uint32_t round)
{
	uint32_t end = round % 4 ? 2 * STABLE : 135;

	load_stable_entries(store);
	for (uint32_t number = STABLE; number < end; number++) {
		/* The slot of one name goes to the next. */
		put(store, number, random_below(FORMS));
		if (number < STABLE + 5)
			erase(store, number);
		put(store, number % STABLE, random_below(FORMS));
	}
	check_root_is(store, "mode", round % 4 ? "fast" : "dictionary");
	erase(store, STABLE + 6);
	check_root_is(store, "mode", "dictionary");
}

TEST(an_object_is_read_through_shape_changes)
{
	race_readers(prepare(KSHAPE_OBJECT), scaled(64), reshape_an_object);
}
