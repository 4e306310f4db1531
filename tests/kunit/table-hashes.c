// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Chains stay short: for keys that defeat V8's hashes, and for keys chosen to collide. */
#include "contents.h"
#include "table/table.h"

/* A few keys can join a full chain unnoticed, each by adding a bit to its filter. */
#define CHAIN_BOUND	(KSHAPE_CHAIN_MAX + 4)
#define CANDIDATES	100000
#define KEY_BYTES	24
/* V8 hashes a string this long by its length alone. */
#define LONG_KEY	16400

/* The guard would also leave short chains, but a good hash never needs it. */
static void expect_spread(struct kunit *test, struct kshape_container *set, u32 count)
{
	struct kshape_table_info info = table_of(test, set);

	KUNIT_EXPECT_EQ(test, info.live, count);
	KUNIT_EXPECT_LE(test, info.longest, KSHAPE_CHAIN_MAX);
	KUNIT_EXPECT_FALSE(test, info.siphash);
}

static void numbers_that_differ_in_any_bits_spread(struct kunit *test)
{
	unsigned int shift, i;

	for (shift = 0; shift <= 54; shift += 9) {
		struct kshape_container *set = new_container(test, KSHAPE_SET);

		for (i = 0; i < 1024; i++)
			KUNIT_ASSERT_EQ(test, kshape_push(set, kshape_uint((u64)i << shift)), 0);
		expect_spread(test, set, 1024);
	}
}

static void long_strings_that_differ_in_one_byte_spread(struct kunit *test)
{
	static const u32 places[] = { 0, LONG_KEY / 2, 16383, LONG_KEY - 1 };
	char *bytes = new_zeros(test, LONG_KEY, 1);
	unsigned int row, i;

	for (row = 0; row < ARRAY_SIZE(places); row++) {
		struct kshape_container *set = new_container(test, KSHAPE_SET);

		for (i = 0; i < 32; i++) {
			bytes[places[row]] = i;
			must_set(test, set, kshape_string(bytes, LONG_KEY), kshape_bool(true));
		}
		expect_spread(test, set, 32);
	}
}

/* Lengths up to 50 cover every way in which a key's blocks overlap. */
static void every_byte_of_a_key_is_hashed(struct kunit *test)
{
	struct kshape_container *set = new_container(test, KSHAPE_SET);
	static const u32 lengths[] = { 3, 8, 9, 16, 17, 25, 33, 50 };
	unsigned int row, at, i, count = 0;

	for (row = 0; row < ARRAY_SIZE(lengths); row++) {
		for (at = 0; at < lengths[row]; at++) {
			char bytes[50] = {};

			for (i = 0; i <= CHAIN_BOUND; i++, count++) {
				bytes[at]++;
				must_set(test, set, kshape_string(bytes, lengths[row]),
					 kshape_bool(true));
			}
		}
	}
	expect_spread(test, set, count);
}

static int chain_of(struct kshape_container *map, u32 bucket, struct kshape_link *links,
		    unsigned int max)
{
	guard(rcu)();
	return kshape_table_chain(map, bucket, links, max);
}

static void each_table_has_its_own_secret(struct kunit *test)
{
	struct kshape_container *one = new_filled(test, KSHAPE_MAP, 254);
	struct kshape_container *other = new_filled(test, KSHAPE_MAP, 254);
	u32 buckets = table_of(test, one).buckets, alike = 0, bucket;
	struct kshape_link a, b;

	for (bucket = 0; bucket < buckets; bucket++)
		alike += chain_of(one, bucket, &a, 1) && chain_of(other, bucket, &b, 1) &&
			 a.index == b.index;
	KUNIT_EXPECT_LT(test, alike, 64);
}

static void deleting_and_setting_one_key_leaves_no_chain(struct kunit *test)
{
	struct kshape_container *map = new_filled(test, KSHAPE_MAP, 1025);
	struct kshape_table_info before = table_of(test, map), after;
	unsigned int round;

	for (round = 0; round < 1000; round++) {
		delete_range(test, map, 1024, 1025);
		set_range(test, map, 1024, 1025);
	}
	after = table_of(test, map);
	KUNIT_EXPECT_EQ(test, after.holes, 1000);
	KUNIT_EXPECT_MEMEQ(test, after.chains, before.chains, sizeof(after.chains));
	KUNIT_EXPECT_MEMEQ(test, after.rehashes, before.rehashes, sizeof(after.rehashes));
}

enum key_family { INTEGERS, SHORT_STRINGS, LONG_STRINGS, FAMILIES };

/* Finds keys for bucket 0 as a writer could: by trying each and looking at the chain. */
struct chooser {
	struct kshape_container *map;
	enum key_family family;
	u32 tried;
	u32 count;
	struct kshape_entry chosen[CHAIN_BOUND + 1];
	char bytes[CHAIN_BOUND + 1][KEY_BYTES];
};

/* The Map keeps the last @kept of @filled numbered entries, which steady its capacity. */
static struct chooser *new_chooser(struct kunit *test, enum key_family family, u32 filled,
				   u32 kept)
{
	struct chooser *chooser = new_zeros(test, 1, sizeof(*chooser));

	chooser->map = new_filled(test, KSHAPE_MAP, filled);
	chooser->family = family;
	delete_range(test, chooser->map, 0, filled - kept);
	return chooser;
}

static struct kshape_value next_candidate(struct chooser *chooser)
{
	char *bytes = chooser->bytes[chooser->count];
	u32 number = ++chooser->tried;

	if (chooser->family == INTEGERS)
		return kshape_int(-(s64)number);
	if (chooser->family == SHORT_STRINGS)
		return name_of(number);
	return kshape_string(bytes, scnprintf(bytes, KEY_BYTES, "a longer key %u", number));
}

/* Leave one more key in the Map: one that heads bucket 0, or the one that woke the guard. */
static void choose_key(struct kunit *test, struct chooser *chooser)
{
	struct kshape_entry entry = { .value = kshape_int(chooser->count) };
	struct kshape_link head;

	for (;;) {
		KUNIT_ASSERT_LT(test, chooser->tried, CANDIDATES);
		entry.key = next_candidate(chooser);
		must_set(test, chooser->map, entry.key, entry.value);
		if (chain_of(chooser->map, 0, &head, 1) && kshape_equal(head.key, entry.key))
			break;
		if (chooser->count >= KSHAPE_CHAIN_MAX / 2 && table_of(test, chooser->map).siphash)
			break;
		must_delete(test, chooser->map, entry.key);
	}
	chooser->chosen[chooser->count++] = entry;
}

static void expect_guarded(struct kunit *test, struct chooser *chooser,
			   struct kshape_cursor *cursor)
{
	struct kshape_table_info info = table_of(test, chooser->map);

	KUNIT_EXPECT_TRUE(test, info.siphash);
	KUNIT_EXPECT_EQ(test, info.rehashes[KSHAPE_REHASH_GUARD], 1);
	KUNIT_EXPECT_LT(test, info.longest, KSHAPE_CHAIN_MAX);
	KUNIT_EXPECT_TRUE(test, yields(test, chooser->map, cursor, chooser->chosen,
				       chooser->count));
	KUNIT_EXPECT_TRUE(test, ends(test, chooser->map, cursor));
}

static void check_guard(struct kunit *test, enum key_family family, u32 filled)
{
	struct chooser *chooser = new_chooser(test, family, filled, 17);
	struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_FOLLOW };
	struct kshape_container *map = chooser->map;

	KUNIT_ASSERT_EQ(test, table_of(test, map).small, filled <= 254);
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &cursor, filled - 17, filled - 10));
	while (!table_of(test, map).siphash) {
		KUNIT_ASSERT_LE(test, chooser->count, CHAIN_BOUND);
		choose_key(test, chooser);
	}
	KUNIT_EXPECT_EQ(test, table_of(test, map).capacity, 64);
	KUNIT_EXPECT_TRUE(test, yields_range(test, map, &cursor, filled - 10, filled));
	expect_guarded(test, chooser, &cursor);

	/* The strong hash lasts through growth, and serves every call. */
	while (chooser->count)
		must_delete(test, map, chooser->chosen[--chooser->count].key);
	set_range(test, map, filled, filled + 600);
	KUNIT_EXPECT_EQ(test, kshape_delete_oldest(map), 0);
	KUNIT_EXPECT_TRUE(test, table_of(test, map).siphash);
	KUNIT_EXPECT_TRUE(test, has_range(test, map, filled - 16, filled + 600));
}

static void chosen_keys_move_a_small_table_to_siphash(struct kunit *test)
{
	enum key_family family;

	for (family = 0; family < FAMILIES; family++)
		check_guard(test, family, 64);
}

static void chosen_keys_move_a_large_table_to_siphash(struct kunit *test)
{
	enum key_family family;

	for (family = 0; family < FAMILIES; family++)
		check_guard(test, family, 300);
}

/* Keys that collide at capacity 32 go in while the table is large, where they do not. */
static void a_shrink_that_joins_chains_moves_to_siphash(struct kunit *test)
{
	struct chooser *chooser = new_chooser(test, INTEGERS, 32, 10);
	struct kshape_container *map = chooser->map;
	struct kshape_cursor cursor = {};
	unsigned int done;

	while (chooser->count <= KSHAPE_CHAIN_MAX) {
		choose_key(test, chooser);
		must_delete(test, map, chooser->chosen[chooser->count - 1].key);
	}
	KUNIT_ASSERT_EQ(test, table_of(test, map).capacity, 32);
	set_range(test, map, 32, 600);
	KUNIT_ASSERT_EQ(test, kshape_set_many(map, chooser->chosen, chooser->count, &done), 0);
	KUNIT_ASSERT_FALSE(test, table_of(test, map).siphash);

	delete_range(test, map, 22, 600);
	KUNIT_EXPECT_EQ(test, table_of(test, map).capacity, 32);
	expect_guarded(test, chooser, &cursor);
}

/* A first word that cancels the secret makes the fast hash ignore the second. */
static void keys_with_one_hash_move_to_siphash_sooner(struct kunit *test)
{
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	u64 words[4] = {};
	struct kshape_value key = kshape_string((char *)words, sizeof(words));

	scoped_guard(rcu)
		words[0] = __kshape_table(map)->hasher.secret.key[1];
	for (words[1] = 0; words[1] <= KSHAPE_TWINS_MAX; words[1]++) {
		KUNIT_EXPECT_FALSE(test, table_of(test, map).siphash);
		KUNIT_EXPECT_EQ(test, table_of(test, map).longest, words[1]);
		must_set(test, map, key, kshape_int(words[1]));
	}
	KUNIT_EXPECT_TRUE(test, table_of(test, map).siphash);
	for (words[1] = 0; words[1] <= KSHAPE_TWINS_MAX; words[1]++)
		KUNIT_EXPECT_TRUE(test, kshape_equal(lookup(map, key), kshape_int(words[1])));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(numbers_that_differ_in_any_bits_spread),
	KUNIT_CASE(long_strings_that_differ_in_one_byte_spread),
	KUNIT_CASE_SLOW(every_byte_of_a_key_is_hashed),
	KUNIT_CASE(each_table_has_its_own_secret),
	KUNIT_CASE(deleting_and_setting_one_key_leaves_no_chain),
	KUNIT_CASE_SLOW(chosen_keys_move_a_small_table_to_siphash),
	KUNIT_CASE_SLOW(chosen_keys_move_a_large_table_to_siphash),
	KUNIT_CASE(a_shrink_that_joins_chains_moves_to_siphash),
	KUNIT_CASE(keys_with_one_hash_move_to_siphash_sooner),
	{}
};

KSHAPE_SUITE("table-hashes", cases);
