// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Values: their one form, their equality, and their way through every container. */
#include "contents.h"
#include "samples.h"

static void constructors_give_each_value_one_form(struct kunit *test)
{
	unsigned int i;

	for (i = 0; i < sample_count; i++) {
		const struct sample *sample = &samples[i];
		struct kshape_value made;

		if (sample->type == KSHAPE_STRING)
			made = kshape_string(sample->bytes, sample->bits);
		else if (sample->type == KSHAPE_DOUBLE)
			made = kshape_double(sample->bits);
		else if (sample->type == KSHAPE_INT && (s64)sample->bits < 0)
			made = kshape_int(sample->bits);
		else if (sample->type >= KSHAPE_INT)
			made = kshape_uint(sample->bits);
		else
			continue;
		KUNIT_EXPECT_TRUE(test, same(test, made, sample_value(i)));
	}
}

static void whole_doubles_are_integers(struct kunit *test)
{
	static const struct {
		u64 bits;
		u32 type;
		u64 result;
	} numbers[] = {
		{ 0x0000000000000000, KSHAPE_INT, 0 },
		{ 0x3ff0000000000000, KSHAPE_INT, 1 },
		{ 0xbff0000000000000, KSHAPE_INT, -1 },
		{ 0x4008000000000000, KSHAPE_INT, 3 },
		{ 0xc1e0000000000000, KSHAPE_INT, -2147483648LL },
		{ 0x4330000000000001, KSHAPE_INT, 4503599627370497 },
		{ 0x4340000000000001, KSHAPE_INT, 9007199254740994 },
		{ 0x43dfffffffffffff, KSHAPE_INT, 9223372036854774784 },
		{ 0xc3e0000000000000, KSHAPE_INT, S64_MIN },
		{ 0x43e0000000000000, KSHAPE_UINT, 9223372036854775808ULL },
		{ 0x43efffffffffffff, KSHAPE_UINT, 18446744073709549568ULL },
		/* Their nearest neighbours that are not whole */
		{ 0x3fefffffffffffff, KSHAPE_DOUBLE, 0x3fefffffffffffff },
		{ 0x3ff0000000000001, KSHAPE_DOUBLE, 0x3ff0000000000001 },
		{ 0x432fffffffffffff, KSHAPE_DOUBLE, 0x432fffffffffffff },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(numbers); i++) {
		struct kshape_value value = kshape_double(numbers[i].bits);

		KUNIT_EXPECT_EQ_MSG(test, value.type, numbers[i].type, "row %u", i);
		KUNIT_EXPECT_EQ_MSG(test, value.bits, numbers[i].result, "row %u", i);
	}
}

static void every_nan_is_one_key(struct kunit *test)
{
	static const u64 nans[] = { BITS_NAN, BITS_HOLE_NAN, 0x7ff0000000000001, U64_MAX };
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(nans); i++) {
		must_set(test, map, kshape_double(nans[i]), kshape_int(i));
		KUNIT_EXPECT_TRUE(test, holds(test, map, kshape_double(BITS_NAN), kshape_int(i)));
	}
	KUNIT_EXPECT_EQ(test, size_of(map), 1);
}

static void minus_zero_is_the_key_zero(struct kunit *test)
{
	struct kshape_entry want = { kshape_int(0), kshape_double(BITS_MINUS_ZERO) };
	struct kshape_container *array = new_container(test, KSHAPE_ARRAY);
	struct kshape_container *map = new_container(test, KSHAPE_MAP);
	struct kshape_container *both[] = { map, array };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(both); i++) {
		must_set(test, both[i], want.value, want.value);
		KUNIT_EXPECT_TRUE(test, has_exactly(test, both[i], &want, 1));
		KUNIT_EXPECT_TRUE(test, holds(test, both[i], want.value, want.value));
		must_delete(test, both[i], want.value);
		KUNIT_EXPECT_TRUE(test, lacks(test, both[i], want.key));
	}
}

static bool is_zero(struct kshape_value value)
{
	return (value.type == KSHAPE_INT && !value.bits) ||
	       (value.type == KSHAPE_DOUBLE && value.bits == BITS_MINUS_ZERO);
}

static void equality_is_same_value_zero(struct kunit *test)
{
	struct kshape_value one = kshape_ref(new_container(test, KSHAPE_OBJECT));
	struct kshape_value other = kshape_ref(new_container(test, KSHAPE_OBJECT));
	char copy[] = "the same bytes elsewhere";
	unsigned int i, j;

	for (i = 0; i < sample_count; i++) {
		for (j = 0; j < sample_count; j++) {
			struct kshape_value a = sample_value(i), b = sample_value(j);

			KUNIT_EXPECT_EQ_MSG(test, kshape_equal(a, b),
					    i == j || (is_zero(a) && is_zero(b)), "%u, %u", i, j);
		}
	}
	KUNIT_EXPECT_TRUE(test, kshape_equal(kshape_text(copy),
					     kshape_text("the same bytes elsewhere")));
	KUNIT_EXPECT_TRUE(test, kshape_equal(one, one));
	KUNIT_EXPECT_FALSE(test, kshape_equal(one, other));
}

/* Return: The samples as values, then one container of each type: sample_count + 4 in all. */
static struct kshape_value *all_values(struct kunit *test)
{
	struct kshape_value *values = new_zeros(test, sample_count + 4, sizeof(*values));
	unsigned int i;

	for (i = 0; i < sample_count; i++)
		values[i] = sample_value(i);
	for (i = 0; i < 4; i++)
		values[sample_count + i] = kshape_ref(new_container(test, KSHAPE_MAP + i));
	return values;
}

static void check_values_in(struct kunit *test, struct kshape_container *container)
{
	struct kshape_entry *want = new_zeros(test, sample_count + 4, sizeof(*want));
	struct kshape_value *values = all_values(test);
	unsigned int count = sample_count + 4, shift, i;

	/* The second pass overwrites each value with its neighbour. */
	for (shift = 0; shift < 2; shift++) {
		for (i = 0; i < count; i++) {
			want[i].key = key_in(container, i);
			want[i].value = values[(i + shift) % count];
			must_set(test, container, want[i].key, want[i].value);
		}
		KUNIT_EXPECT_TRUE(test, has_exactly(test, container, want, count));
	}
}

static void every_value_survives_a_map(struct kunit *test)
{
	check_values_in(test, new_container(test, KSHAPE_MAP));
}

static void every_value_survives_an_array(struct kunit *test)
{
	check_values_in(test, new_container(test, KSHAPE_ARRAY));
}

static void every_value_survives_an_object(struct kunit *test)
{
	check_values_in(test, new_container(test, KSHAPE_OBJECT));
}

static void every_value_survives_a_dictionary(struct kunit *test)
{
	struct kshape_container *object = new_filled(test, KSHAPE_OBJECT, 2);

	delete_range(test, object, 0, 2);
	KUNIT_ASSERT_EQ(test, object_of(test, object).shape, 0);
	check_values_in(test, object);
}

static void every_value_survives_as_the_root(struct kunit *test)
{
	struct kshape_value *values = all_values(test);
	struct kshape_store *store = test_store(test);
	unsigned int i;

	/* The last is an empty object, like the first root. */
	for (i = 0; i < sample_count + 4; i++) {
		KUNIT_ASSERT_EQ(test, kshape_set_root(store, values[i]), 0);
		rcu_read_lock();
		KUNIT_EXPECT_TRUE(test, same(test, kshape_root(store), values[i]));
		rcu_read_unlock();
	}
}

static void every_value_is_its_own_key(struct kunit *test)
{
	struct kshape_container *container = new_container(test, type_param(test));
	struct kshape_entry *want = new_zeros(test, sample_count + 4, sizeof(*want));
	struct kshape_value *values = all_values(test);
	unsigned int count = 0, i;

	for (i = 0; i < sample_count + 4; i++) {
		if (i == sample_count - 1 ||
		    (type_param(test) == KSHAPE_OBJECT && values[i].type != KSHAPE_STRING))
			continue;
		KUNIT_EXPECT_TRUE(test, lacks(test, container, values[i]));
		want[count] = (struct kshape_entry){ values[i], entry_in(container, i).value };
		must_set(test, container, want[count].key, want[count].value);
		count++;
	}
	for (i = 0; i < count; i++) {
		KUNIT_ASSERT_TRUE(test, has_exactly(test, container, want + i, count - i));
		must_delete(test, container, want[i].key);
		KUNIT_EXPECT_TRUE(test, lacks(test, container, want[i].key));
	}
}

static void strings_of_each_length_are_copied(struct kunit *test)
{
	struct kshape_container *container = new_container(test, type_param(test));
	static const char text[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	struct kshape_entry *want = new_zeros(test, sizeof(text), sizeof(*want));
	bool is_set = type_param(test) == KSHAPE_SET;
	unsigned int len;

	for (len = 0; len < sizeof(text); len++) {
		/* An exact block, so that KASAN sees a read past either end. */
		char *bytes = kmemdup(text, len ?: 1, GFP_KERNEL);
		struct kshape_value string;

		KUNIT_ASSERT_NOT_NULL(test, bytes);
		string = kshape_string(bytes, len);
		KUNIT_EXPECT_EQ(test, kshape_set(container, string,
						 is_set ? kshape_bool(true) : string), 0);
		kfree_sensitive(bytes);
		want[len].key = kshape_string(text, len);
		want[len].value = is_set ? kshape_bool(true) : want[len].key;
	}
	KUNIT_EXPECT_TRUE(test, has_exactly(test, container, want, sizeof(text)));
}

static void ids_stay_exact_beside_doubles(struct kunit *test)
{
	static const u32 types[] = { KSHAPE_ARRAY, KSHAPE_OBJECT, KSHAPE_MAP };
	struct kshape_value values[] = {
		kshape_double(BITS_HALF),
		kshape_int(9007199254740993),
		kshape_uint(18446744073709551615ULL),
	};
	struct kshape_entry want[ARRAY_SIZE(values)];
	unsigned int type, first, i;

	for (type = 0; type < ARRAY_SIZE(types); type++) {
		for (first = 0; first < ARRAY_SIZE(values); first++) {
			struct kshape_container *container = new_container(test, types[type]);

			for (i = 0; i < ARRAY_SIZE(values); i++) {
				want[i].key = key_in(container, i);
				want[i].value = values[(first + i) % ARRAY_SIZE(values)];
				must_set(test, container, want[i].key, want[0].value);
				must_set(test, container, want[i].key, want[i].value);
			}
			KUNIT_EXPECT_TRUE(test, has_exactly(test, container, want, i));
		}
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(constructors_give_each_value_one_form),
	KUNIT_CASE(whole_doubles_are_integers),
	KUNIT_CASE(every_nan_is_one_key),
	KUNIT_CASE(minus_zero_is_the_key_zero),
	KUNIT_CASE(equality_is_same_value_zero),
	KUNIT_CASE(every_value_survives_a_map),
	KUNIT_CASE(every_value_survives_an_array),
	KUNIT_CASE(every_value_survives_an_object),
	KUNIT_CASE(every_value_survives_a_dictionary),
	KUNIT_CASE(every_value_survives_as_the_root),
	KUNIT_CASE_PARAM(every_value_is_its_own_key, table_types_gen_params),
	KUNIT_CASE_PARAM(strings_of_each_length_are_copied, table_types_gen_params),
	KUNIT_CASE(ids_stay_exact_beside_doubles),
	{}
};

KSHAPE_SUITE("values", cases);
