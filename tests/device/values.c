// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every type of value comes back as it went in, wherever it is stored. */
#include <float.h>
#include <math.h>

#include "fixtures.h"

#define QUIET_NAN 0x7ff8000000000000

static struct kshape_datum double_from_bits(uint64_t bits)
{
	return (struct kshape_datum){ .bits = bits, .type = KSHAPE_DOUBLE };
}

/* No two are one key.  They lie on both sides of each limit of a word, a kind or a tag. */
static size_t distinct_values(struct kshape_datum *values)
{
	static const double doubles[] = {
		0.5, -0.1, 0.5 / 0x1p256, 1 / 0x1p256, 0x1.fffffffffffffp255, 0x1p256, 0x1p257,
		0x1p64, -0x1.0000000000001p63, 4503599627370495.5, DBL_MAX, DBL_MIN, DBL_TRUE_MIN,
		INFINITY, -INFINITY,
	};
	static const unsigned int powers[] = { 31, 32, 53, 61, 62 };
	static const uint32_t lengths[] = { 0, 1, 7, 8, 9, 255, 256, 513 };
	const struct kshape_datum others[] = {
		kshape_undefined(), kshape_null(), kshape_bool(false), kshape_bool(true),
		kshape_int(0), kshape_int(1), kshape_int(INT64_MIN), kshape_int(INT64_MAX),
		kshape_uint(1ULL << 63), kshape_uint(UINT64_MAX), double_from_bits(QUIET_NAN),
		kshape_string("1"), kshape_bytes("\0", 1), kshape_bytes("\0\0", 2),
		kshape_bytes("\0\0\0\0\0\0\0\0\0", 9),
	};
	struct kshape_datum *next = mempcpy(values, others, sizeof(others));

	for (size_t i = 0; i < ARRAY_SIZE(doubles); i++)
		*next++ = kshape_double(doubles[i]);
	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++)
		*next++ = random_string(lengths[i]);
	for (size_t i = 0; i < ARRAY_SIZE(powers); i++) {
		for (int64_t near = -1; near <= 1; near++) {
			*next++ = kshape_int((1LL << powers[i]) + near);
			*next++ = kshape_int(-(1LL << powers[i]) + near);
		}
	}
	return next - values;
}

static void check_stored(struct kshape_store *store, struct kshape_datum given,
			 struct kshape_datum expected)
{
	static const char *const places[] = { "m 0", "o a", "smis 0", "doubles 0", "words 0", "" };
	struct kshape_buffer *item = wire("");

	kshape_wire_put(item, expected);
	CHECK_OK(load(store, wire("{m: Map{}, o: {}, smis: [1], doubles: [0.5], words: [x]}")));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		CHECK_OK(kshape_set_at(store, AT(places[i]), given));
		CHECK_DATUM(value_at(store, places[i]), expected);
	}
	CHECK_WIRE(dump_at(store, AT("")), item);
}

TEST(every_value_survives_in_every_place)
{
	struct kshape_store *store = store_of("null");
	struct kshape_datum values[100];
	size_t count = distinct_values(values);

	for (size_t i = 0; i < count; i++) {
		note("value %zu", i);
		check_stored(store, values[i], values[i]);
	}
	check_stored(store, kshape_double(-0.0), kshape_double(-0.0));
}

TEST(every_value_is_a_key_of_its_own)
{
	struct kshape_store *store = store_of("Map{}");
	struct kshape_buffer *expected = wire("Map{");
	struct kshape_datum keys[100], value;
	size_t count = distinct_values(keys);

	for (size_t i = 0; i < count; i++) {
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, keys[i], kshape_uint(i)));
		kshape_wire_put(expected, keys[i]);
		kshape_wire_put(expected, kshape_uint(i));
	}
	kshape_wire_end(expected);
	CHECK_WIRE(dump_at(store, AT("")), expected);

	for (size_t i = 0; i < count; i++) {
		struct kshape_buffer path = {};

		note("key %zu", i);
		kshape_wire_put(&path, keys[i]);
		CHECK_DATUM(value_of(store, KSHAPE_ROOT, keys[i]), kshape_uint(i));
		CHECK_OK(kshape_delete_at(store, KSHAPE_AT(&path)));
		CHECK_EQ(kshape_get(store, KSHAPE_ROOT, keys[i], &value, NULL, 0), -ENOENT);
	}
	CHECK_CONTENTS(store, "Map{}");
}

TEST(a_number_has_one_form)
{
	const struct kshape_pair forms[] = {
		{ kshape_double(0), kshape_int(0) },
		{ kshape_double(-3), kshape_int(-3) },
		{ kshape_double(0x1p53), kshape_int(1LL << 53) },
		{ kshape_double(-0x1p63), kshape_int(INT64_MIN) },
		{ kshape_double(0x1p63), kshape_uint(1ULL << 63) },
		{ kshape_double(0x1.fffffffffffffp63), kshape_uint(-2048ULL) },
		{ { .bits = 5, .type = KSHAPE_UINT }, kshape_int(5) },
		{ double_from_bits(0x7ff0000000000001), double_from_bits(QUIET_NAN) },
		{ double_from_bits(UINT64_MAX), double_from_bits(QUIET_NAN) },
		/* What marks a hole among doubles. */
		{ double_from_bits(0xfff7fffffff7ffff), double_from_bits(QUIET_NAN) },
	};
	struct kshape_store *store = store_of("null");

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		struct kshape_buffer *document = wire("[0.5");

		note("form %zu", i);
		check_stored(store, forms[i].key, forms[i].value);

		kshape_wire_put(document, forms[i].key);
		kshape_wire_end(document);
		CHECK_OK(load(store, document));
		CHECK_DATUM(value_at(store, "1"), forms[i].value);

		CHECK_OK(load(store, wire("Set[]")));
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, forms[i].key));
		CHECK_OK(kshape_delete(store, KSHAPE_ROOT, forms[i].value));
	}
}

TEST(minus_zero_is_the_key_zero)
{
	struct kshape_store *store = store_of("Map{-0.0: a, s: Set[-0.0, 0]}");

	CHECK_OK(kshape_set_at(store, AT("0"), kshape_double(-0.0)));
	CHECK_DATUM(value_at(store, "-0.0"), kshape_double(-0.0));
	CHECK_CONTENTS(store, "Map{0: -0.0, s: Set[0]}");
}

TEST(keys_have_a_longest_length)
{
	struct kshape_datum too_long = random_string(KSHAPE_KEY_MAX + 1), longest = too_long, value;
	static const char *const openers[] = { "Map{", "{" };
	struct kshape_store *store = store_of("null");

	longest.len--;
	for (size_t i = 0; i < ARRAY_SIZE(openers); i++) {
		struct kshape_buffer *path = wire(""), *document = wire(openers[i]);

		kshape_wire_put(path, too_long);
		kshape_wire_put(document, too_long);
		kshape_wire_put(document, kshape_null());
		kshape_wire_end(document);
		CHECK_EQ(load(store, document), -ENAMETOOLONG);

		CHECK_OK(load(store, wire(format("%s}", openers[i]))));
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, longest, kshape_int(1)));
		CHECK_DATUM(value_of(store, KSHAPE_ROOT, longest), kshape_int(1));
		CHECK_EQ(kshape_set(store, KSHAPE_ROOT, too_long, kshape_int(1)), -ENAMETOOLONG);
		CHECK_EQ(kshape_get_at(store, KSHAPE_AT(path), &value, NULL, 0), -ENAMETOOLONG);
	}
	CHECK_OK(load(store, wire("Set[]")));
	CHECK_EQ(kshape_push(store, KSHAPE_ROOT, too_long), -ENAMETOOLONG);
}

TEST(paths_have_a_longest_length)
{
	struct kshape_op op = { .path_size = KSHAPE_PATH_MAX + 1 };
	struct kshape_store *store = store_of("Map{}");

	op.path = ADDRESS(memset(map_zeros(op.path_size), KSHAPE_WIRE_NULL, KIB));
	CHECK_EQ(kshape_op(store, &op), -ENAMETOOLONG);
	op.path_size--;
	CHECK_EQ(kshape_op(store, &op), -ENOENT);
}

TEST(strings_have_a_longest_length)
{
	uint32_t size = kernel_is("stock") ? KSHAPE_STRING_MAX : MIB;
	char *bytes = map_zeros(KSHAPE_STRING_MAX + 1);
	struct kshape_store *store = store_with_quota(KSHAPE_ARRAY, 0);
	struct kshape_buffer document = { .data = bytes, .size = KSHAPE_STRING_MAX + 6 };
	struct kshape_datum value;

	CHECK_EQ(kshape_push(store, KSHAPE_ROOT, kshape_bytes(bytes, KSHAPE_STRING_MAX + 1)),
		 -EMSGSIZE);
	memcpy(bytes, (char[]){ KSHAPE_WIRE_STRING32, 1, 0, 0, KSHAPE_STRING_MAX >> 24 }, 5);
	CHECK_EQ(load(store, &document), -EMSGSIZE);

	bytes[size - 1] = 'z';
	CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_bytes(bytes, size)));
	CHECK_EQ(kshape_get_at(store, AT("0"), &value, NULL, 0), -ENOBUFS);
	CHECK_EQ(value.len, size);
	bytes[size - 1] = 0;
	CHECK_OK(kshape_get_at(store, AT("0"), &value, bytes, size));
	CHECK(bytes[0] == KSHAPE_WIRE_STRING32 && bytes[size - 1] == 'z');
}

TEST(large_integers_survive_when_their_neighbours_become_doubles)
{
	static const char *const numbers[] = {
		"9007199254740993", "18446744073709551615", "-9007199254740993",
	};
	struct kshape_store *store = store_of("null");

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		const char *id = numbers[i];
		struct kshape_datum exact = field(wire(id), "");

		CHECK_OK(load(store, wire(format("[[1, %s], [0.5], {id: %s}, {id: 1}, [%s, 0.5]]",
						 id, id, id))));
		CHECK_OK(kshape_set_at(store, AT("0 0"), kshape_double(1.5)));
		CHECK_OK(kshape_push_at(store, AT("1"), exact));
		CHECK_OK(kshape_set_at(store, AT("3 id"), kshape_double(2.5)));
		CHECK_DATUM(value_at(store, "0 1"), exact);
		CHECK_DATUM(value_at(store, "2 id"), exact);
		CHECK_CONTENTS(store,
			       format("[[1.5, %s], [0.5, %s], {id: %s}, {id: 2.5}, [%s, 0.5]]",
				      id, id, id, id));
	}
}
