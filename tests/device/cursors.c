// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Walks through a container that changes between calls. */
#include "fixtures.h"

/* Read up to @count pairs, whose keys must be @keys.  Return: Whether the walk has ended. */
static bool reads(struct kshape_store *store, struct kshape_cursor *cursor, uint32_t count,
		  const char *keys)
{
	struct kshape_pair pairs[16];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, count);
	struct kshape_buffer *found = wire("");

	many.cursor = *cursor;
	CHECK_OK(kshape_read(store, &many));
	for (uint32_t i = 0; i < many.done; i++)
		kshape_wire_put(found, pairs[i].key);
	CHECK_WIRE(found, wire(keys));
	*cursor = many.cursor;
	return cursor->flags & KSHAPE_CURSOR_DONE;
}

/* Each has three entries, then gets a fourth. */
static const struct sample {
	const char *contents;
	const char *keys[4];
} samples[] = {
	{ "Map{c: 1, 7: 2, a: 3}", { "c", "7", "a", "b" } },
	{ "Set[c, 7, a]", { "c", "7", "a", "b" } },
	{ "[x, y, z]", { "0", "1", "2", "3" } },
	{ "{c: 1, d: 2, a: 3}", { "c", "d", "a", "b" } },
};

/* Return: A store of @sample, where @cursor has read the first entry. */
static struct kshape_store *begin(const struct sample *sample, struct kshape_cursor *cursor)
{
	struct kshape_store *store = store_of(sample->contents);

	note("%s", sample->contents);
	CHECK(!reads(store, cursor, 1, sample->keys[0]));
	return store;
}

TEST(a_cursor_stops_at_the_end_that_it_saw_first)
{
	for (const struct sample *sample = samples; sample < ARRAY_END(samples); sample++) {
		struct kshape_cursor cursor = {};
		struct kshape_store *store = begin(sample, &cursor);

		CHECK_EQ(cursor.flags, KSHAPE_CURSOR_STARTED);
		CHECK_OK(kshape_set_at(store, AT(sample->keys[3]), kshape_bool(true)));
		CHECK(!reads(store, &cursor, 0, ""));
		CHECK(reads(store, &cursor, 9, format("%s %s", sample->keys[1], sample->keys[2])));
		CHECK(reads(store, &cursor, 9, ""));
	}
}

TEST(a_cursor_that_follows_ends_only_when_it_finds_nothing)
{
	for (const struct sample *sample = samples; sample < ARRAY_END(samples); sample++) {
		struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_FOLLOW };
		struct kshape_store *store = begin(sample, &cursor);

		CHECK(!reads(store, &cursor, 9, format("%s %s", sample->keys[1], sample->keys[2])));
		CHECK_OK(kshape_set_at(store, AT(sample->keys[3]), kshape_bool(true)));
		CHECK(!reads(store, &cursor, 9, sample->keys[3]));
		CHECK(reads(store, &cursor, 9, ""));
	}
}

TEST(a_walk_goes_on_when_the_key_at_the_cursor_is_deleted)
{
	for (const struct sample *sample = samples; sample < ARRAY_END(samples); sample++) {
		struct kshape_cursor cursor = {}, copy;
		struct kshape_store *store = begin(sample, &cursor);

		copy = cursor;
		CHECK_OK(kshape_delete_at(store, AT(sample->keys[0])));
		CHECK(!reads(store, &cursor, 1, sample->keys[1]));
		CHECK_OK(kshape_delete_at(store, AT(sample->keys[1])));
		CHECK(reads(store, &cursor, 9, sample->keys[2]));
		CHECK(reads(store, &copy, 9, sample->keys[2]));
	}
}

TEST(a_walk_that_deletes_as_it_goes_gets_each_key_with_its_value)
{
	struct kshape_store *store = store_of("Map{}");
	struct kshape_pair pair;
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, &pair, 1);

	set_numbers(store, KSHAPE_ROOT, 0, 600);
	for (int64_t key = 0; key < 600; key += 2) {
		CHECK_OK(kshape_read(store, &many));
		CHECK_EQ(many.done, 1);
		check_number_pair(pair.key, pair.value, key);
		delete_numbers(store, KSHAPE_ROOT, key, 2);
	}
	CHECK_OK(kshape_read(store, &many));
	CHECK(!many.done && many.cursor.flags & KSHAPE_CURSOR_DONE);
	CHECK(rehashes(store, "", "shrink") > 5);
}

TEST(after_a_clear_only_a_cursor_that_follows_sees_new_entries)
{
	struct kshape_cursor stops = {}, follows = { .flags = KSHAPE_CURSOR_FOLLOW };
	struct kshape_store *store = begin(samples, &stops);

	CHECK(!reads(store, &follows, 2, "c 7"));
	CHECK_OK(kshape_clear(store, KSHAPE_ROOT));
	set_numbers(store, KSHAPE_ROOT, 7, 2);
	CHECK(reads(store, &stops, 9, ""));
	CHECK(!reads(store, &follows, 9, "7 8"));
}

TEST(a_cursor_is_plain_data_that_another_descriptor_can_use)
{
	struct kshape_store *store = named_store_of("Set[a, b, c]");
	struct kshape_cursor cursor = {};

	CHECK(!reads(store, &cursor, 2, "a b"));
	kshape_close(store);
	CHECK(reads(open_named(0), &cursor, 2, "c"));
}

TEST(only_a_cursor_for_all_visits_hidden_properties)
{
	struct kshape_cursor usual = {}, all = { .flags = KSHAPE_CURSOR_ALL };
	struct kshape_store *store = store_of("{a: 1, b: 2, c: 3}");
	struct kshape_op hide = {
		.code = KSHAPE_OP_DEFINE,
		.flags = KSHAPE_F_ATTRIBUTES(KSHAPE_NONENUMERABLE),
		.key = kshape_string("b"),
	};

	CHECK_OK(kshape_op(store, &hide));
	CHECK(reads(store, &usual, 9, "a c"));
	CHECK(reads(store, &all, 9, "a b c"));
}

TEST(one_call_crosses_a_long_run_of_holes)
{
	for (uint32_t type = KSHAPE_MAP; type <= KSHAPE_ARRAY; type += KSHAPE_ARRAY - KSHAPE_MAP) {
		struct kshape_store *store = store_with_quota(type, 0);
		struct kshape_cursor cursor = {};

		set_numbers(store, KSHAPE_ROOT, 0, 8000);
		delete_numbers(store, KSHAPE_ROOT, 1, 4200);
		CHECK(!reads(store, &cursor, 3, "0 4201 4202"));
	}
}

static uint64_t garbage(void)
{
	uint64_t near = random_below(400);

	switch (random_below(4)) {
	case 0:
		return random_bits();
	case 1:
		return (1ULL << 32) - 200 + near;
	case 2:
		return -near;
	default:
		return near;
	}
}

TEST(a_garbage_cursor_gives_only_real_entries_in_order)
{
	struct kshape_store *store = store_of("[Map{}, [], {}, {}]");
	struct kshape_pair pairs[400];

	for (int64_t i = 0; i < 150; i++) {
		CHECK_OK(kshape_set_at(store, AT(format("2 k%jd", (intmax_t)i)), kshape_int(-i)));
		CHECK_OK(kshape_set_at(store, AT(format("3 k%jd", (intmax_t)i % 9)),
				       kshape_int(-i % 9)));
	}
	for (uint32_t handle = 1; handle <= 4; handle++)
		CHECK_EQ(handle_at(store, format("%u", handle - 1)), handle);
	/* A table that grows with holes in it numbers its entries by a list. */
	for (uint32_t handle = 1; handle <= 2; handle++) {
		set_numbers(store, handle, 0, 100);
		delete_numbers(store, handle, 20, 30);
		set_numbers(store, handle, 100, 200);
	}

	for (uint32_t round = 0; round < scaled(8000); round++) {
		struct kshape_many many = kshape_pairs(1 + round % 4, pairs, ARRAY_SIZE(pairs));
		int64_t last = 1;

		note("round %u", round);
		many.cursor.next = garbage();
		many.cursor.end = garbage();
		many.cursor.hint = garbage();
		many.cursor.flags = random_below(4);
		CHECK_OK(kshape_read(store, &many));
		CHECK(many.cursor.flags & (KSHAPE_CURSOR_DONE | KSHAPE_CURSOR_FOLLOW));
		for (uint32_t i = 0; i < many.done; i++) {
			CHECK_EQ(pairs[i].value.type, KSHAPE_INT);
			CHECK((int64_t)pairs[i].value.bits < last);
			last = (int64_t)pairs[i].value.bits;
			CHECK(many.handle > 2 || pairs[i].key.bits == -pairs[i].value.bits);
		}
	}
}
