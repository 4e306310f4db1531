// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Tables that grow large, and keep their order and their bounds on the way. */
#include "fixtures.h"

/* From @cursor on, the root must hold just the numbers from @first up to @end. */
static void check_numbers(struct kshape_store *store, struct kshape_cursor cursor, int64_t first,
			  int64_t end)
{
	struct kshape_pair pairs[512];
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, ARRAY_SIZE(pairs));

	for (many.cursor = cursor; !(many.cursor.flags & KSHAPE_CURSOR_DONE);) {
		CHECK_OK(kshape_read(store, &many));
		for (uint32_t i = 0; i < many.done; i++)
			check_number_pair(pairs[i].key, pairs[i].value, first++);
	}
	CHECK_EQ(first, end);
}

TEST(a_million_inserts_need_no_sizing)
{
	struct kshape_store *store = store_with_quota(KSHAPE_MAP, 0);
	uint32_t count = scaled(1000000);

	set_numbers(store, KSHAPE_ROOT, 0, count);
	CHECK_DATUM(value_at(store, ""), sized(KSHAPE_MAP, count));
	for (int64_t key = 0; key < count; key += 997)
		CHECK_DATUM(value_of(store, KSHAPE_ROOT, kshape_int(key)), kshape_int(-key));
	check_numbers(store, (struct kshape_cursor){}, 0, count);
}

TEST(inserts_at_the_quota_fail_clearly_and_leave_the_data_intact)
{
	struct kshape_store *store = store_with_quota(KSHAPE_MAP, MIB);
	struct kshape_pair *pairs = map_zeros(50000 * sizeof(*pairs));
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, 50000);

	for (int64_t key = 0; key < many.count; key++)
		pairs[key] = (struct kshape_pair){ kshape_int(key), kshape_int(-key) };
	CHECK_EQ(kshape_set_many(store, &many), -EDQUOT);
	CHECK_EQ(many.done, 16384);
	CHECK_EQ(kshape_set(store, KSHAPE_ROOT, kshape_int(-1), kshape_null()), -EDQUOT);
	CHECK(stat_of(store).bytes <= MIB);
	set_numbers(store, KSHAPE_ROOT, 0, 10);
	check_numbers(store, (struct kshape_cursor){}, 0, many.done);

	delete_numbers(store, KSHAPE_ROOT, 0, 8192);
	set_numbers(store, KSHAPE_ROOT, 16384, 100);
	check_numbers(store, (struct kshape_cursor){}, 8192, 16484);
}

/* Between reads, more keys are added than were read, so a walk that chased them would not end. */
TEST(a_dump_during_churn_ends_with_each_untouched_key_once_in_order)
{
	struct kshape_store *store = store_with_quota(KSHAPE_MAP, 0);
	uint32_t count = scaled(100000), step = count / 2, reads = 0;
	struct kshape_buffer dump = {};
	struct kshape_reader reader;
	int64_t added = count, deleted = count;
	uint64_t grown;
	int fd;

	set_numbers(store, KSHAPE_ROOT, 0, count);
	grown = rehashes(store, "", "grow");
	fd = kshape_dump_fd(store, AT(""));
	while (kshape_buffer_read(&dump, fd, dump.size + count) == 1) {
		CHECK(++reads <= 10);
		set_numbers(store, KSHAPE_ROOT, added, step);
		added += step;
		if (reads == 4) {
			delete_numbers(store, KSHAPE_ROOT, deleted, added - deleted);
			deleted = added;
		}
	}
	CHECK(rehashes(store, "", "grow") > grown && rehashes(store, "", "shrink"));

	reader = kshape_reader(&dump);
	CHECK_EQ(next_item(&reader).type, KSHAPE_MAP);
	for (int64_t number = 0; number < count; number++) {
		struct kshape_datum key = next_item(&reader);

		check_number_pair(key, next_item(&reader), number);
	}
	CHECK(next_item(&reader).type == KSHAPE_ABSENT && reader.next == reader.end);
}

TEST(a_cursor_parked_through_a_million_updates_costs_no_memory)
{
	struct kshape_store *store = store_with_quota(KSHAPE_MAP, 8 * MIB);
	struct kshape_pair pairs[10];
	struct kshape_many parked = kshape_pairs(KSHAPE_ROOT, pairs, ARRAY_SIZE(pairs));
	struct kshape_buffer *before, dump = {};
	uint64_t bytes = 0;
	int fd;

	set_numbers(store, KSHAPE_ROOT, 0, 5000);
	before = dump_at(store, AT(""));
	CHECK_OK(kshape_read(store, &parked));
	fd = kshape_dump_fd(store, AT(""));
	CHECK_EQ(kshape_buffer_read(&dump, fd, 1), 1);

	for (uint32_t updates = 0; updates < scaled(1000000); updates += 2000) {
		set_numbers(store, KSHAPE_ROOT, 5000, 1000);
		delete_numbers(store, KSHAPE_ROOT, 5000, 1000);
		if (updates == 40000)
			bytes = settled(store).bytes;
	}
	CHECK(rehashes(store, "", "compact") >= 2);
	CHECK_EQ(settled(store).bytes, bytes);

	check_numbers(store, parked.cursor, ARRAY_SIZE(pairs), 5000);
	CHECK_OK(kshape_buffer_read(&dump, fd, SIZE_MAX));
	CHECK_WIRE(&dump, before);
}

/* Names that look like integers and fall, so that neither sorting nor hashing gives their order. */
static struct kshape_datum name_for(uint32_t index)
{
	return kshape_string(format("%u", 1000 - index));
}

static void check_order(struct kshape_store *store, const struct kshape_datum *values,
			uint32_t count)
{
	struct kshape_buffer expected = {};

	kshape_wire_begin(&expected, stat_of(store).root_type);
	for (uint32_t i = 0; i < count; i++) {
		if (values[i].type) {
			kshape_wire_put(&expected, name_for(i));
			kshape_wire_put(&expected, values[i]);
		}
	}
	kshape_wire_end(&expected);
	CHECK_WIRE(dump_at(store, AT("")), &expected);
}

static void check_order_through_changes(struct kshape_store *store)
{
	struct kshape_datum values[300];

	for (uint32_t i = 0; i < ARRAY_SIZE(values); i++) {
		values[i] = kshape_int(i);
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, name_for(i), values[i]));
		values[i / 2] = i % 2 ? random_string(100) : kshape_double(i + 0.5);
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, name_for(i / 2), values[i / 2]));
		if (i < 8 || i % 32 == 0)
			check_order(store, values, i + 1);
	}
	CHECK_DATUM(field(inspect_at(store, ""), "table form"), kshape_string("large"));
	for (uint32_t i = 0; i < ARRAY_SIZE(values); i++) {
		if (i % 10) {
			CHECK_OK(kshape_delete(store, KSHAPE_ROOT, name_for(i)));
			values[i] = ABSENT;
		}
		if (i % 50 == 49)
			check_order(store, values, ARRAY_SIZE(values));
	}
	CHECK(rehashes(store, "", "shrink"));
}

TEST(order_survives_every_change_of_representation)
{
	check_order_through_changes(store_of("Map{}"));
	check_order_through_changes(store_of("{}"));
}
