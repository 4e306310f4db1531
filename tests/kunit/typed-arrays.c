// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Typed arrays.  The device tests compare their conversions with the FPU's at length. */
#include "core/store.h"
#include "samples.h"
#include "spelling.h"

#define INT(n)		{ .integer = (n), .type = KSHAPE_INT }
#define UINT(n)		{ .bits = (n), .type = KSHAPE_UINT }
#define DOUBLE(n)	{ .bits = (n), .type = KSHAPE_DOUBLE }
#define INFINITE	DOUBLE(0x7ff0000000000000)

static void start_typed(struct subject *subject, u32 kind, u32 length)
{
	start_with(subject, kshape_typed_array_new(test_store(subject->test), kind, length));
}

static void stores_convert_as_javascript_does(struct kunit *test)
{
	static const struct {
		u32 kind;
		struct kshape_value given, stored;
	} rows[] = {
		{ KSHAPE_INT8, INT(128), INT(-128) },
		{ KSHAPE_INT8, DOUBLE(0xbffe666666666666), INT(-1) },		/* -1.9 */
		{ KSHAPE_UINT8, INT(-1), INT(255) },
		{ KSHAPE_UINT8, DOUBLE(BITS_NAN), INT(0) },
		{ KSHAPE_UINT8_CLAMPED, INT(-1), INT(0) },
		{ KSHAPE_UINT8_CLAMPED, INFINITE, INT(255) },
		{ KSHAPE_UINT8_CLAMPED, DOUBLE(BITS_HALF), INT(0) },
		{ KSHAPE_UINT8_CLAMPED, DOUBLE(0x3ff8000000000000), INT(2) },	/* 1.5 */
		{ KSHAPE_UINT8_CLAMPED, DOUBLE(0x4004000000000000), INT(2) },	/* 2.5 */
		{ KSHAPE_INT16, INT(0x18000), INT(-32768) },
		{ KSHAPE_UINT16, INT(0x18000), INT(32768) },
		{ KSHAPE_INT32, INFINITE, INT(0) },
		{ KSHAPE_INT32, DOUBLE(0x444b1ae4d6e2ef50), INT(-559939584) },	/* 1e21 */
		{ KSHAPE_UINT32, INT(-1), INT(U32_MAX) },
		{ KSHAPE_FLOAT32, INT(16777217), INT(16777216) },
		{ KSHAPE_FLOAT32, DOUBLE(0x3fb999999999999a), DOUBLE(0x3fb99999a0000000) },
		{ KSHAPE_FLOAT32, DOUBLE(0x7fefffffffffffff), INFINITE },
		{ KSHAPE_FLOAT32, DOUBLE(BITS_MINUS_ZERO | 1), DOUBLE(BITS_MINUS_ZERO) },
		{ KSHAPE_FLOAT64, INT((1LL << 53) + 1), INT(1LL << 53) },
		{ KSHAPE_BIGINT64, UINT(U64_MAX), INT(-1) },
		{ KSHAPE_BIGUINT64, INT(-1), UINT(U64_MAX) },
		{ KSHAPE_BIGUINT64, DOUBLE(0x43f0000000000001), INT(4096) },	/* 2^64 + 2^12 */
	};
	struct subject *subject = new_subject(test);
	struct kshape_value index = kshape_int(1);
	u32 i;

	for (i = 0; i < ARRAY_SIZE(rows); i++) {
		start_typed(subject, rows[i].kind, 3);
		must_set(test, subject->array, index, rows[i].given);
		KUNIT_EXPECT_TRUE_MSG(test, holds(test, subject->array, index, rows[i].stored),
				      "row %u", i);
		MUST(subject, SET, "1", 1);
		KUNIT_EXPECT_STREQ_MSG(test, spelling_of(subject), "010", "row %u", i);
	}
}

static void every_kind_keeps_its_length_and_takes_only_numbers(struct kunit *test)
{
	static const struct {
		struct call call;
		s64 returns;
		const char *result;
	} rows[] = {
		{ { FILL, "7", -2, END } }, { { SET_RANGE, "12", 1 } },
		{ { SLICE, .a = 1, .b = END }, 0, "127" }, { { FROM }, 0, "0127" },
		{ { INDEX_OF, "7" }, 3 }, { { INCLUDES, "u" }, 0 },
		{ { SET, "1", 4 }, -ERANGE }, { { SET_RANGE, "11", 3 }, -ERANGE },
		{ { SET, "u" }, -EDOM }, { { SET_RANGE, "9s" }, -EDOM },
		{ { PUSH, "1" }, -EOPNOTSUPP }, { { POP }, -EOPNOTSUPP },
		{ { SHIFT }, -EOPNOTSUPP },
		{ { SPLICE, "1", 0, 1 }, -EOPNOTSUPP }, { { DELETE }, -EOPNOTSUPP },
		{ { LENGTH }, -EOPNOTSUPP }, { { CONCAT }, -EOPNOTSUPP },
		{ { RESTRICT, .a = KSHAPE_FROZEN }, -EOPNOTSUPP },
	};
	struct subject *subject = new_subject(test);
	u32 kind, i;

	for (kind = KSHAPE_INT8; kind <= KSHAPE_BIGUINT64; kind++) {
		start_typed(subject, kind, 4);
		for (i = 0; i < ARRAY_SIZE(rows); i++) {
			KUNIT_EXPECT_EQ_MSG(test, perform(subject, rows[i].call), rows[i].returns,
					    "kind %u, row %u", kind, i);
			KUNIT_EXPECT_STREQ(test, subject->result, rows[i].result ?: "");
			if (rows[i].call.method == SLICE)
				KUNIT_EXPECT_EQ(test, subject->result_kind, kind);
		}
		KUNIT_EXPECT_STREQ(test, spelling_of(subject), "0127");
		KUNIT_EXPECT_EQ(test, info_of(subject).kind, kind);
		KUNIT_EXPECT_EQ(test, PERFORM(subject, SET, "h"),
				kind >= KSHAPE_BIGINT64 ? -EDOM : 0);
		KUNIT_EXPECT_EQ(test, PERFORM(subject, SET, "n"),
				kind >= KSHAPE_BIGINT64 ? -EDOM : 0);
	}
}

static void a_module_shares_the_numbers(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	u64 *numbers;

	start_typed(subject, KSHAPE_FLOAT64, 3);
	KUNIT_EXPECT_NULL(test, kshape_typed_array_data(subject->array, KSHAPE_BIGINT64));
	numbers = kshape_typed_array_data(subject->array, KSHAPE_FLOAT64);
	KUNIT_ASSERT_NOT_NULL(test, numbers);
	MUST(subject, SET, "h", 2);
	numbers[0] = BITS_HOLE_NAN;
	KUNIT_EXPECT_EQ(test, numbers[2], BITS_HALF);
	KUNIT_EXPECT_STREQ(test, spelling_of(subject), "n0h");
	KUNIT_EXPECT_EQ(test, PERFORM(subject, INCLUDES, "n"), 1);
	start_from(subject, "1");
	KUNIT_EXPECT_NULL(test, kshape_typed_array_data(subject->array, KSHAPE_PACKED_SMI));
}

static void a_typed_array_that_cannot_be_made_keeps_no_memory(struct kunit *test)
{
	struct kshape_store *store = test_store(test);
	u64 bytes = settled_stat(store).bytes;
	struct kshape_container *array;

	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_typed_array_new(store, KSHAPE_DICTIONARY, 1)),
			-EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR(kshape_typed_array_new(store, KSHAPE_INT8,
							     KSHAPE_ELEMENTS_MAX + 1)), -EOVERFLOW);
	for (store->max_bytes = bytes;; store->max_bytes += 16) {
		array = kshape_typed_array_new(store, KSHAPE_INT32, PAGE_SIZE / 4);
		if (!IS_ERR(array))
			break;
		KUNIT_ASSERT_EQ(test, PTR_ERR(array), -EDQUOT);
		KUNIT_ASSERT_EQ(test, settled_stat(store).bytes, bytes);
	}
	kshape_put(array);
	KUNIT_EXPECT_GT(test, store->max_bytes - bytes, PAGE_SIZE);
	KUNIT_EXPECT_LT(test, store->max_bytes - bytes, PAGE_SIZE + SZ_1K);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(stores_convert_as_javascript_does),
	KUNIT_CASE(every_kind_keeps_its_length_and_takes_only_numbers),
	KUNIT_CASE(a_module_shares_the_numbers),
	KUNIT_CASE(a_typed_array_that_cannot_be_made_keeps_no_memory),
	{}
};

KSHAPE_SUITE("typed-arrays", cases);
