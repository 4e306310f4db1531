// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each operation on arrays, through the library. */
#include <stdlib.h>
#include <sys/mman.h>

#include "fixtures.h"

#define END		INT64_MAX
#define HOLE_NAN	0xfff7fffffff7ffffULL
#define VALUES(...)	((struct kshape_datum[]){ __VA_ARGS__ })
#define CHECK_ARRAY(store, handle, text, kind) do {					\
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(handle)), wire(text));			\
	CHECK_EQ(kshape_array_kind(store, KSHAPE_HANDLE(handle)), KSHAPE_##kind);	\
} while (0)

TEST(new_arrays_come_with_handles)
{
	struct kshape_store *store = store_of("{a: [1, 2, 3], m: Map{k: 0.5}, s: Set[7, 8]}");
	uint32_t made, a = handle_at(store, "a");

	CHECK_OK(kshape_array_new(store, 2, &made));
	CHECK_ARRAY(store, made, "[undefined, undefined]", HOLEY_SMI);
	CHECK_OK(kshape_typed_array_new(store, KSHAPE_FLOAT32, 2, &made));
	CHECK_ARRAY(store, made, "[0, 0]", FLOAT32);
	CHECK_OK(kshape_array_from(store, AT("m"), &made));
	CHECK_ARRAY(store, made, "[[k, 0.5]]", PACKED_ELEMENTS);
	CHECK_OK(kshape_array_from(store, AT("s"), &made));
	CHECK_ARRAY(store, made, "[7, 8]", PACKED_SMI);
	CHECK_OK(kshape_array_slice(store, AT("a"), -2, END, &made));
	CHECK_ARRAY(store, made, "[2, 3]", PACKED_SMI);
	CHECK_OK(kshape_array_concat(store, AT("a"), DOCUMENT("[0.5]"), &made));
	CHECK_ARRAY(store, made, "[1, 2, 3, 0.5]", PACKED_DOUBLE);
	CHECK_OK(kshape_array_concat(store, AT("a"), kshape_container(KSHAPE_ARRAY, a), &made));
	CHECK_ARRAY(store, made, "[1, 2, 3, 1, 2, 3]", PACKED_SMI);

	CHECK_EQ(kshape_array_new(store, 1ULL << 32, &made), -EOVERFLOW);
	CHECK_EQ(kshape_array_new(store, UINT64_MAX, &made), -EOVERFLOW);
	CHECK_EQ(kshape_array_new(store, 1 << 25, &made), -EDQUOT);
	CHECK_EQ(kshape_typed_array_new(store, KSHAPE_PACKED_SMI, 1, &made), -EINVAL);
	CHECK_EQ(kshape_typed_array_new(store, KSHAPE_BIGUINT64 + 1, 1, &made), -EINVAL);
	CHECK_EQ(kshape_array_concat(store, AT("a"), kshape_int(1), &made), -EDOM);
}

TEST(writers_take_any_value)
{
	struct kshape_store *store = store_of("[1, 2, 3]");
	struct kshape_datum set = kshape_container(KSHAPE_SET, new_handle(store, KSHAPE_SET));
	uint32_t removed;

	CHECK_OK(kshape_array_unshift(store, AT(""), VALUES(kshape_int(8), kshape_double(0.5)), 2));
	CHECK_ARRAY(store, KSHAPE_ROOT, "[8, 0.5, 1, 2, 3]", PACKED_DOUBLE);
	CHECK_OK(kshape_array_splice(store, AT(""), -4, 2,
				     VALUES(kshape_string(LONG_TEXT), DOCUMENT("{x: 1}"), set),
				     3, &removed));
	CHECK_ARRAY(store, removed, "[0.5, 1]", PACKED_ELEMENTS);
	CHECK_ARRAY(store, KSHAPE_ROOT, "[8, " LONG_TEXT ", {x: 1}, Set[], 2, 3]", PACKED_ELEMENTS);
	CHECK_OK(kshape_array_splice(store, AT(""), 2, UINT64_MAX, NULL, 0, NULL));
	CHECK_OK(kshape_array_set_range(store, AT(""), 3, VALUES(kshape_null(), DOCUMENT("word")),
					2));
	CHECK_ARRAY(store, KSHAPE_ROOT, "[8, " LONG_TEXT ", undefined, null, word]",
		    HOLEY_ELEMENTS);
	CHECK_OK(kshape_array_fill(store, AT(""), DOCUMENT("[]"), 1, -2));
	CHECK_OK(kshape_array_set_length(store, AT(""), 4));
	CHECK_OK(kshape_push_at(store, AT("1"), kshape_int(5)));
	CHECK_CONTENTS(store, "[8, [5], [5], null]");
}

TEST(one_bad_value_stops_them_all)
{
	const struct {
		struct kshape_datum value;
		int error;
	} cases[] = {
		{ ABSENT, -EINVAL },
		{ { .type = KSHAPE_BOOLEAN, .bits = 2 }, -EINVAL },
		{ { .type = KSHAPE_STRING, .len = 9 }, -EFAULT },
		{ kshape_container(KSHAPE_MAP, 99), -EBADF },
		{ DOCUMENT("[1"), -EBADMSG },
	};
	struct kshape_store *store = store_of("[1, 2]");
	uint64_t bytes = settled(store).bytes;
	uint32_t removed;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct kshape_datum values[] = { DOCUMENT("[" LONG_TEXT "]"), cases[i].value };

		note("case %zu", i);
		CHECK_EQ(kshape_array_set_range(store, AT(""), 1, values, 2), cases[i].error);
		CHECK_EQ(kshape_array_splice(store, AT(""), 0, 1, values, 2, &removed),
			 cases[i].error);
		CHECK_EQ(kshape_array_fill(store, AT(""), values[1], 0, END), cases[i].error);
	}
	CHECK_EQ(kshape_array_unshift(store, AT(""), NULL, 1), -EFAULT);
	CHECK_EQ(kshape_array_unshift(store, AT(""), NULL, KSHAPE_VALUES_MAX + 1), -E2BIG);
	CHECK_EQ(kshape_array_set_range(store, AT(""), UINT64_MAX, VALUES(kshape_null()), 1),
		 -EOVERFLOW);
	CHECK_EQ(kshape_array_set_length(store, AT(""), 1ULL << 32), -EOVERFLOW);
	CHECK_ARRAY(store, KSHAPE_ROOT, "[1, 2]", PACKED_SMI);
	CHECK_EQ(settled(store).bytes, bytes);
	CHECK_EQ(new_handle(store, KSHAPE_MAP), 1);
}

TEST(searches_compare_as_javascript_does)
{
	struct kshape_store *store = store_of("[0, " LONG_TEXT ", {}, 0]");
	struct kshape_datum nan = { .type = KSHAPE_DOUBLE, .bits = HOLE_NAN };
	const struct {
		struct kshape_datum value;
		int64_t start, index;
		bool included;
	} cases[] = {
		{ kshape_double(-0.0), 0, 0, true },
		{ kshape_int(0), 1, 3, true },
		{ kshape_int(0), -2, -1, false },
		{ kshape_string(LONG_TEXT), 0, 1, true },
		{ kshape_container(KSHAPE_OBJECT, handle_at(store, "2")), 0, 2, true },
		{ kshape_container(KSHAPE_OBJECT, new_handle(store, KSHAPE_OBJECT)), 0, -1, false },
		{ kshape_undefined(), 0, -1, true },
		{ nan, 0, -1, true },
	};
	int64_t index;

	CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(5), nan));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		note("case %zu", i);
		CHECK_OK(kshape_array_index_of(store, AT(""), cases[i].value, cases[i].start,
					       &index));
		CHECK_EQ(index, cases[i].index);
		CHECK_EQ(kshape_array_includes(store, AT(""), cases[i].value, cases[i].start),
			 cases[i].included);
	}
	CHECK_EQ(kshape_array_includes(store, AT(""), ABSENT, 0), -EINVAL);
	CHECK_EQ(kshape_array_index_of(store, AT(""), DOCUMENT("0"), 0, &index), -EINVAL);
}

TEST(a_range_ends_with_the_array_or_the_buffer)
{
	struct kshape_store *store = store_of("[1, 2, [3], " LONG_TEXT ", " LONG_TEXT "]");
	struct kshape_datum values[200];
	char buffer[sizeof(LONG_TEXT)];
	struct kshape_range range = { 0, values, 200, KSHAPE_F_HANDLES, buffer, sizeof(buffer), 0 };

	CHECK_OK(kshape_delete(store, KSHAPE_ROOT, kshape_int(1)));
	CHECK_OK(kshape_array_get_range(store, AT(""), &range));
	CHECK_EQ(range.done, 4);
	CHECK_DATUM(values[0], kshape_int(1));
	CHECK_DATUM(values[1], ABSENT);
	CHECK_ARRAY(store, values[2].bits, "[3]", PACKED_SMI);
	CHECK_DATUM(values[3], kshape_string(LONG_TEXT));

	range = (struct kshape_range){ .start = 4, .values = values, .count = 200 };
	CHECK_EQ(kshape_array_get_range(store, AT(""), &range), -ENOBUFS);
	CHECK_EQ(values[0].len, strlen(LONG_TEXT));
	set_numbers(store, KSHAPE_ROOT, 4, 150);
	CHECK_OK(kshape_array_get_range(store, AT(""), &range));
	CHECK_EQ(range.done, 150);
	CHECK_DATUM(values[149], kshape_int(-153));
	range.start = UINT64_MAX;
	CHECK_OK(kshape_array_get_range(store, AT(""), &range));
	CHECK_EQ(range.done, 0);
	range = (struct kshape_range){ .count = 1 };
	CHECK_EQ(kshape_array_get_range(store, AT(""), &range), -EFAULT);
}

TEST(what_cannot_be_delivered_is_not_removed)
{
	struct kshape_store *store = store_of("[[7], 5, " LONG_TEXT "]");
	struct kshape_array_op *unwritable = map_zeros(4 * KIB);
	char buffer[sizeof(LONG_TEXT)];
	struct kshape_datum value;

	CHECK_EQ(kshape_array_pop(store, AT(""), &value, buffer, 9), -ENOBUFS);
	CHECK_EQ(value.len, strlen(LONG_TEXT));
	CHECK_EQ(kshape_array_pop(store, AT(""), &value, NULL, sizeof(buffer)), -EFAULT);
	unwritable[0].op.code = KSHAPE_OP_SHIFT;
	unwritable[1].op.code = KSHAPE_OP_SPLICE;
	unwritable[1].op.flags = KSHAPE_F_HANDLES;
	unwritable[1].end = 2;
	CHECK_OK(mprotect(unwritable, 4 * KIB, PROT_READ));
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_ARRAY_OP, &unwritable[0]), -EFAULT);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_ARRAY_OP, &unwritable[1]), -EFAULT);

	CHECK_OK(kshape_array_pop(store, AT(""), &value, buffer, sizeof(buffer)));
	CHECK_DATUM(value, kshape_string(LONG_TEXT));
	CHECK_OK(kshape_array_shift(store, AT(""), &value, NULL, 0));
	/* The failures left no handle open. */
	CHECK_EQ(value.bits, 1);
	CHECK_ARRAY(store, 1, "[7]", PACKED_SMI);
	CHECK_OK(kshape_array_shift(store, AT(""), &value, NULL, 0));
	CHECK_DATUM(value, kshape_int(5));
	CHECK_EQ(kshape_array_pop(store, AT(""), &value, NULL, 0), -ENOENT);
}

TEST(processes_that_share_a_queue_take_each_element_once)
{
	uint32_t count = scaled(40000);
	struct kshape_store *store = store_of("[]");
	uint8_t *taken = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
			      0);
	struct kshape_datum value;
	pid_t child;
	int error;

	set_numbers(store, KSHAPE_ROOT, 0, count);
	child = spawn();
	while (!(error = kshape_array_shift(store, KSHAPE_AT(NULL), &value, NULL, 0)))
		__atomic_add_fetch(&taken[-value.bits], 1, __ATOMIC_RELAXED);
	CHECK_EQ(error, -ENOENT);
	if (!child)
		return;
	CHECK(succeeds(child));
	while (count--)
		CHECK_EQ(taken[count], 1);
}

TEST(integrity_only_rises_and_shows_in_inspect)
{
	struct kshape_store *store = store_of("[1, [2]]");
	struct kshape_datum value;

	CHECK_EQ(kshape_restrict(store, AT(""), KSHAPE_EXTENSIBLE), KSHAPE_EXTENSIBLE);
	CHECK_EQ(kshape_restrict(store, AT(""), KSHAPE_FROZEN), KSHAPE_FROZEN);
	CHECK_EQ(kshape_restrict(store, AT(""), KSHAPE_SEALED), KSHAPE_FROZEN);
	CHECK_EQ(kshape_restrict(store, AT(""), KSHAPE_FROZEN + 1), -EINVAL);
	CHECK_EQ(kshape_array_pop(store, AT(""), &value, NULL, 0), -EPERM);
	CHECK_DATUM(value, ABSENT);
	CHECK_EQ(new_handle(store, KSHAPE_MAP), 1);
	CHECK_OK(kshape_push_at(store, AT("1"), kshape_int(3)));
	CHECK_ARRAY(store, KSHAPE_ROOT, "[1, [2, 3]]", PACKED_FROZEN);
	CHECK_DATUM(field(inspect_at(store, ""), "was"), kshape_string("PACKED_ELEMENTS"));
	CHECK_DATUM(field(inspect_at(store, ""), "cause"), kshape_string("freeze"));
}

static void check_writers_give(struct kshape_store *store, struct kshape_place *place, int error)
{
	struct kshape_datum value = kshape_int(1);
	uint32_t made;

	CHECK_EQ(kshape_array_set_length(store, place, 0), error);
	CHECK_EQ(kshape_array_set_range(store, place, 0, &value, 1), error);
	CHECK_EQ(kshape_array_fill(store, place, value, 0, END), error);
	CHECK_EQ(kshape_array_unshift(store, place, &value, 1), error);
	CHECK_EQ(kshape_array_splice(store, place, 0, 1, NULL, 0, &made), error);
	CHECK_EQ(kshape_array_slice(store, place, 0, END, &made), error);
	CHECK_EQ(kshape_array_concat(store, place, DOCUMENT("[]"), &made), error);
	CHECK_EQ(kshape_array_pop(store, place, &value, NULL, 0), error);
	CHECK_EQ(kshape_array_shift(store, place, &value, NULL, 0), error);
	CHECK_EQ(kshape_restrict(store, place, KSHAPE_SEALED), error);
}

static void check_readers_give(struct kshape_store *store, struct kshape_place *place, int error)
{
	struct kshape_datum value;
	struct kshape_range range = { .values = &value, .count = 1 };
	int64_t index;

	CHECK_EQ(kshape_array_kind(store, place), error);
	CHECK_EQ(kshape_array_index_of(store, place, kshape_null(), 0, &index), error);
	CHECK_EQ(kshape_array_includes(store, place, kshape_null(), 0), error);
	CHECK_EQ(kshape_array_get_range(store, place, &range), error);
	CHECK_EQ(kshape_restrict(store, place, KSHAPE_EXTENSIBLE), error);
}

TEST(each_call_needs_an_array_and_the_right_to_write_it)
{
	struct kshape_store *store = named_store_of("{a: [1], b: {n: 1, s: Set[]}}");
	struct kshape_store *reader = open_named(0);
	const struct {
		struct kshape_place *place;
		int error;
		uint32_t followed, reached;
	} cases[] = {
		{ AT("b s"), -EOPNOTSUPP, 2, KSHAPE_SET },
		{ AT("b n"), -EOPNOTSUPP, 2, KSHAPE_INT },
		{ AT("b x"), -ENOENT, 1, KSHAPE_OBJECT },
		{ KSHAPE_HANDLE(99), -EBADF, 0, KSHAPE_ABSENT },
	};
	uint32_t made;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		note("case %zu", i);
		check_writers_give(store, cases[i].place, cases[i].error);
		check_readers_give(store, cases[i].place, cases[i].error);
		CHECK_EQ(cases[i].place->followed, cases[i].followed);
		CHECK_EQ(cases[i].place->reached, cases[i].reached);
	}
	check_readers_give(reader, AT("a"), 0);
	check_writers_give(reader, AT("a"), -EROFS);
	CHECK_EQ(kshape_array_new(reader, 1, &made), -EROFS);
	CHECK_EQ(kshape_array_from(reader, AT("a"), &made), -EROFS);
	CHECK_CONTENTS(store, "{a: [1], b: {n: 1, s: Set[]}}");
}

TEST(a_million_small_integers_take_under_4_2_megabytes)
{
	struct kshape_store *store = store_of("null");
	struct kshape_buffer *document = wire("[");

	for (int64_t i = 0; i < 1000000; i++)
		kshape_wire_put(document, kshape_int(i));
	CHECK_OK(kshape_wire_end(document));
	CHECK_OK(load(store, document));
	CHECK_RANGE(settled(store).bytes, 4000000, 4199999);
	CHECK_DATUM(value_at(store, "-1"), kshape_int(999999));
}
