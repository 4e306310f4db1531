// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each limit is exact, and a call past it is refused before it reads or allocates anything. */
#include <sys/mman.h>

#include "fixtures.h"

/* Whoever reads this gets EFAULT. */
static void *unreadable(void)
{
	void *page = map_zeros(1);

	CHECK_OK(mprotect(page, 1, PROT_NONE));
	return page;
}

static int give_key(struct kshape_store *store, uint32_t size)
{
	return kshape_delete(store, handle_at(store, "map"), kshape_bytes(unreadable(), size));
}

static int give_string(struct kshape_store *store, uint32_t size)
{
	return kshape_push_at(store, AT("list"), kshape_bytes(unreadable(), size));
}

static int give_path(struct kshape_store *store, uint32_t size)
{
	return kshape_op(store, &(struct kshape_op){ .path = ADDRESS(unreadable()),
						     .path_size = size });
}

static int give_values(struct kshape_store *store, uint32_t count)
{
	return kshape_array_unshift(store, AT("list"), unreadable(), count);
}

static int give_program(struct kshape_store *store, uint32_t size)
{
	struct kshape_buffer program = { .data = unreadable(), .size = size };
	uint32_t function;

	return kshape_function_load(store, &program, &function);
}

TEST(input_past_a_limit_is_never_read)
{
	static const struct {
		int (*give)(struct kshape_store *store, uint32_t size);
		uint32_t limit;
		int error;
	} inputs[] = {
		{ give_key, KSHAPE_KEY_MAX, -ENAMETOOLONG },
		{ give_string, KSHAPE_STRING_MAX, -EMSGSIZE },
		{ give_path, KSHAPE_PATH_MAX, -ENAMETOOLONG },
		{ give_values, KSHAPE_VALUES_MAX, -E2BIG },
		{ give_program, KSHAPE_PROGRAM_MAX, -EBADMSG },
	};
	struct kshape_store *store = store_with_quota(KSHAPE_OBJECT, 0);

	CHECK_OK(load(store, wire("{map: Map{}, list: []}")));
	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		note("input %zu", i);
		CHECK_EQ(inputs[i].give(store, inputs[i].limit + 1), inputs[i].error);
		CHECK_EQ(inputs[i].give(store, UINT32_MAX), inputs[i].error);
		/* The debug kernel takes seconds to allocate the most. */
		CHECK_EQ(inputs[i].give(store, unless_debug(inputs[i].limit, KIB)), -EFAULT);
	}
	CHECK_CONTENTS(store, "{map: Map{}, list: []}");
}

TEST(a_string_past_the_quota_is_never_read)
{
	struct kshape_store *store = store_with_quota(KSHAPE_ARRAY, MIB);

	CHECK_EQ(kshape_push(store, KSHAPE_ROOT, kshape_bytes(unreadable(), MIB)), -EDQUOT);
	CHECK_EQ(kshape_push(store, KSHAPE_ROOT, kshape_bytes(unreadable(), KIB)), -EFAULT);
}

TEST(the_longest_array_costs_little_and_grows_no_more)
{
	struct kshape_store *store = store_with_quota(KSHAPE_ARRAY, 16 * KIB);
	struct kshape_datum one = kshape_int(1), last = kshape_int(KSHAPE_LENGTH_MAX - 1);
	uint64_t bytes;
	uint32_t made;

	CHECK_OK(kshape_set(store, KSHAPE_ROOT, last, one));
	bytes = settled(store).bytes;
	CHECK_EQ(kshape_push(store, KSHAPE_ROOT, one), -EOVERFLOW);
	CHECK_EQ(kshape_array_unshift(store, AT(""), &one, 1), -EOVERFLOW);
	CHECK_EQ(kshape_array_concat(store, AT(""), DOCUMENT("[1]"), &made), -EOVERFLOW);
	CHECK_EQ(kshape_array_from(store, AT(""), &made), -EOVERFLOW);
	CHECK_DATUM(value_at(store, ""), sized(KSHAPE_ARRAY, KSHAPE_LENGTH_MAX));
	CHECK_DATUM(value_of(store, KSHAPE_ROOT, last), one);
	CHECK_EQ(settled(store).bytes, bytes);
}

/* Only a length within the limit gets as far as asking for memory. */
TEST(a_typed_array_past_its_limit_asks_for_no_memory)
{
	struct kshape_store *store = store_with_quota(KSHAPE_ARRAY, MIB);
	uint32_t made;

	CHECK_EQ(kshape_typed_array_new(store, KSHAPE_INT8, KSHAPE_ELEMENTS_MAX, &made), -EDQUOT);
	CHECK_EQ(kshape_typed_array_new(store, KSHAPE_INT8, KSHAPE_ELEMENTS_MAX + 1, &made),
		 -EOVERFLOW);
	/* Its size in bytes wraps to 8. */
	CHECK_EQ(kshape_typed_array_new(store, KSHAPE_FLOAT64, (1ULL << 61) + 1, &made),
		 -EOVERFLOW);
}

TEST(the_widest_cache_reserves_nothing)
{
	struct kshape_store *store = store_with_quota(KSHAPE_MAP, 16 * KIB);
	uint32_t cache;

	CHECK_EQ(kshape_cache_new(store, KSHAPE_ENTRIES_MAX + 1, 0, &cache), -EINVAL);
	CHECK_EQ(kshape_cache_new(store, 0, KSHAPE_TTL_MAX + 1, &cache), -EINVAL);
	CHECK_OK(kshape_cache_new(store, KSHAPE_ENTRIES_MAX, KSHAPE_TTL_MAX, &cache));
	set_numbers(store, cache, 7, 1);
	CHECK_DATUM(value_of(store, cache, kshape_int(7)), kshape_int(-7));
}

/* Replace *@last with a new object that inherits from it. */
static int add_heir(struct kshape_store *store, uint32_t *last)
{
	uint32_t heir = new_handle(store, KSHAPE_OBJECT);
	int error = kshape_set_prototype(store, KSHAPE_HANDLE(heir),
					 kshape_container(KSHAPE_OBJECT, *last));

	if (!error)
		*last = heir;
	return error;
}

/* KUnit has this on the debug kernel, where it is slow. */
TEST_IF(an_object_may_have_1000_prototypes, !kernel_is("debug"))
{
	struct kshape_store *store = store_of("{inherited: 7}");
	uint32_t last = handle_at(store, "");

	for (int count = 0; count < KSHAPE_DEPTH_MAX; count++)
		CHECK_OK(add_heir(store, &last));
	CHECK_EQ(add_heir(store, &last), -ELOOP);
	CHECK_DATUM(value_of(store, last, kshape_string("inherited")), kshape_int(7));
}

TEST(a_long_name_is_sought_in_only_so_many_prototypes)
{
	struct kshape_datum name = kshape_bytes(map_zeros(MIB), MIB - KIB), value;
	struct kshape_store *store = store_of("{}");
	uint32_t last = handle_at(store, "");

	for (uint32_t count = 0; count < KSHAPE_WORK_MAX / MIB; count++)
		CHECK_OK(add_heir(store, &last));
	CHECK_EQ(kshape_get(store, last, name, &value, NULL, 0), -ENOENT);
	CHECK_OK(add_heir(store, &last));
	CHECK_EQ(kshape_get(store, last, name, &value, NULL, 0), -ENAMETOOLONG);
	CHECK_EQ(kshape_set(store, last, name, kshape_null()), -ENAMETOOLONG);
}

struct program_size {
	uint32_t instructions;
	uint32_t registers;
	uint32_t constants;
	uint32_t depth;
	uint32_t bytes;
};

/* It gives its argument inside @size.depth arrays, and its description takes up the bytes. */
static struct kshape_buffer *program_of_size(struct program_size size)
{
	struct kshape_program header = { size.instructions, size.registers, size.constants, 0 };
	uint32_t output = size.instructions - size.depth - 1, rest;
	struct kshape_buffer *program = wire("");

	kshape_buffer_append(program, &header, sizeof(header));
	for (uint32_t i = 0; i < size.instructions; i++) {
		struct kshape_instruction instruction = {
			.code = i > output ? KSHAPE_BC_CLOSE :
				i == output ? KSHAPE_BC_OUTPUT :
				i >= output - size.depth ? KSHAPE_BC_OPEN_ARRAY : KSHAPE_BC_MOVE,
		};

		kshape_buffer_append(program, &instruction, sizeof(instruction));
	}
	/* A long string has a head of five bytes, and each null is one. */
	rest = size.bytes - program->size - 5 - (size.constants - 1);
	kshape_wire_put(program, kshape_bytes(map_zeros(rest), rest));
	for (uint32_t i = 1; i < size.constants; i++)
		kshape_wire_put(program, kshape_null());
	CHECK_EQ(program->size, size.bytes);
	return program;
}

TEST(a_program_may_be_at_all_its_limits_and_past_none)
{
	const struct program_size largest = {
		KSHAPE_INSTRUCTIONS_MAX, KSHAPE_REGISTERS_MAX, KSHAPE_CONSTANTS_MAX,
		KSHAPE_LITERAL_DEPTH_MAX, KSHAPE_PROGRAM_MAX,
	};
	struct program_size size;
	uint32_t *const fields[] = {
		&size.instructions, &size.registers, &size.constants, &size.depth, &size.bytes,
	};
	struct kshape_store *store = store_of("null");
	struct kshape_query query = {};
	struct kshape_datum result;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		note("field %zu", i);
		size = largest;
		++*fields[i];
		CHECK_EQ(kshape_function_load(store, program_of_size(size), &query.select),
			 -EBADMSG);
	}
	CHECK_OK(kshape_function_load(store, program_of_size(largest), &query.select));
	CHECK_OK(kshape_query_call(store, &query, kshape_int(7), kshape_null(), &result));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(result.bits)),
		   wire("[[[[[[[[[[[[[[[[7]]]]]]]]]]]]]]]]"));
}

/* Comparing a string with itself counts as a step for each byte, but takes no time. */
static int compare_with_itself(struct kshape_store *store, uint32_t times,
			       struct kshape_query *query)
{
	const char *source = "s => true";
	struct kshape_code *code;
	uint64_t count;

	while (times--)
		source = format("%s && s === s", source);
	CHECK_OK(kshape_compile(source, 0, &code, NULL));
	CHECK_OK(kshape_function_load(store, kshape_code_program(code), &query->where));
	return kshape_query_count(store, AT(""), query, &count);
}

TEST(a_row_may_take_only_so_much_work)
{
	struct kshape_store *store = store_of("[]");
	struct kshape_query query = {};

	CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_bytes(map_zeros(MIB), MIB - KIB)));
	CHECK_OK(compare_with_itself(store, KSHAPE_WORK_MAX / MIB, &query));
	CHECK_EQ(compare_with_itself(store, KSHAPE_WORK_MAX / MIB + 1, &query), -EDOM);
	CHECK_EQ(query.fault.reason, KSHAPE_FAULT_WORK);
}
