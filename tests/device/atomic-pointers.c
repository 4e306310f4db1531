// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An atomic operation that cannot deliver its result must not have happened. */
#include "addresses.h"
#include "sharing.h"

#define CONTENTS "Map{1: " LONG_TEXT ", 2: 5, 3: Map{[1]: [2]}, 4: [" LONG_TEXT "], 5: {a: []}}"

static void check_untouched(struct kshape_store *store, uint64_t bytes)
{
	struct kshape_stat stat = settled(store);

	CHECK_CONTENTS(store, CONTENTS);
	CHECK_EQ(stat.bytes, bytes);
	CHECK_EQ(stat.undelivered, 0);
	CHECK_EQ(handle_at(store, ""), 1);
}

TEST(a_result_that_cannot_be_written_changes_nothing)
{
	const struct kshape_op ops[] = {
		{ .code = KSHAPE_OP_ADD, .key = kshape_int(2), .value = kshape_int(1) },
		{ .code = KSHAPE_OP_ADD, .key = kshape_int(9), .value = kshape_int(1) },
		{ .code = KSHAPE_OP_EXCHANGE, .key = kshape_int(2), .value = DOCUMENT("[]") },
		{ .code = KSHAPE_OP_EXCHANGE, .key = kshape_int(3), .value = kshape_null() },
		{ .code = KSHAPE_OP_EXCHANGE, .value = kshape_null() },
		{ .code = KSHAPE_OP_TAKE_OLDEST, .key = kshape_int(3) },
		{ .code = KSHAPE_OP_TAKE_OLDEST, .key = kshape_int(5) },
		{ .code = KSHAPE_OP_DRAIN, .key = kshape_int(3) },
		{ .code = KSHAPE_OP_DRAIN, .key = kshape_int(4) },
	};
	struct kshape_store *store = store_of(CONTENTS);
	uint64_t bytes = settled(store).bytes;

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		note("operation %zu", i);
		CHECK_EQ(kshape_op(store, read_only(&ops[i], sizeof(*ops))), -EFAULT);
		CHECK_EQ(kshape_op(store, read_only_end(&ops[i], sizeof(*ops))), -EFAULT);
		CHECK_CONTENTS(store, CONTENTS);
	}
	check_untouched(store, bytes);
}

TEST(a_bad_buffer_or_value_changes_nothing)
{
	struct kshape_datum bad = kshape_bytes(straddling(LONG_TEXT, 26, 1, PROT_NONE), 26), old;
	struct kshape_buffer image = *wire("[" LONG_TEXT "]");
	struct kshape_store *store = store_of(CONTENTS);
	char *room = read_only_end(LONG_TEXT, 26);
	uint64_t bytes = settled(store).bytes;
	struct kshape_pair entry;

	CHECK_EQ(kshape_exchange(store, AT("1"), ABSENT, DOCUMENT("[]"), &old, room, 26), -EFAULT);
	CHECK_EQ(kshape_take_oldest(store, AT(""), &entry, room, 26), -EFAULT);
	CHECK_EQ(kshape_take_oldest(store, AT("4"), &entry, room, 26), -EFAULT);
	CHECK_EQ(kshape_exchange(store, AT("2"), ABSENT, bad, &old, NULL, 0), -EFAULT);
	CHECK_EQ(kshape_set_if(store, AT("1"), ABSENT, bad, DOCUMENT("[]")), -EFAULT);
	CHECK_EQ(kshape_set_if(store, AT("1"), ABSENT, scalar(LONG_TEXT), bad), -EFAULT);
	CHECK_EQ(kshape_add(store, AT(""), bad, kshape_int(1), NULL), -EFAULT);
	CHECK_EQ(kshape_move_to_end(store, AT(""), bad), -EFAULT);
	image.data = straddling(image.data, image.size, 1, PROT_NONE);
	CHECK_EQ(restore(store, &image, 0), -EFAULT);
	check_untouched(store, bytes);
}

TEST(input_and_output_are_faulted_in)
{
	struct kshape_datum expected = kshape_bytes(paged_out(LONG_TEXT, 26), 26), old;
	struct kshape_op add = { .code = KSHAPE_OP_ADD, .key = scalar("2"), .value = scalar("1") };
	struct kshape_op *far = paged_out(&add, sizeof(add));
	struct kshape_store *store = store_of(CONTENTS);
	struct kshape_pair entry;

	CHECK_OK(kshape_op(store, far));
	CHECK_DATUM(far->result, kshape_int(6));
	CHECK_OK(kshape_set_if(store, AT("1"), ABSENT, expected, scalar("nine-byte")));
	CHECK_OK(kshape_exchange(store, AT("1"), ABSENT, kshape_null(), &old, map_zeros(PAGE), 9));
	CHECK_DATUM(old, scalar("nine-byte"));
	CHECK_OK(kshape_take_oldest(store, AT("4"), &entry, map_zeros(PAGE), PAGE));
	CHECK_DATUM(entry.value, scalar(LONG_TEXT));
	CHECK_CONTENTS(store, "Map{1: null, 2: 6, 3: Map{[1]: [2]}, 4: [], 5: {a: []}}");
}
