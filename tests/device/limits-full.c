// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The limits that take long to reach, and so are tested only if $FULL_SIZE is set. */
#include <stdlib.h>

#include "fixtures.h"

#define FULL_SIZE_TEST(name) TEST_IF(name, getenv("FULL_SIZE"))
#define BATCH 4096

static struct kshape_store *roomy_store(uint32_t root_type)
{
	return store_with_quota(root_type, UINT64_MAX);
}

FULL_SIZE_TEST(a_map_takes_its_last_entry_and_no_more)
{
	struct kshape_store *store = roomy_store(KSHAPE_MAP);
	uint64_t grown;

	set_numbers(store, KSHAPE_ROOT, 0, KSHAPE_ENTRIES_MAX);
	grown = rehashes(store, "", "grow");
	CHECK_EQ(kshape_set(store, KSHAPE_ROOT, kshape_int(-1), kshape_null()), -EOVERFLOW);
	CHECK_EQ(kshape_add(store, AT(""), kshape_int(-1), kshape_int(1), NULL), -EOVERFLOW);
	CHECK_EQ(rehashes(store, "", "grow"), grown);

	set_numbers(store, KSHAPE_ROOT, 7, 1);
	delete_numbers(store, KSHAPE_ROOT, 7, 1);
	set_numbers(store, KSHAPE_ROOT, -1, 1);
	CHECK_DATUM(value_at(store, ""), sized(KSHAPE_MAP, KSHAPE_ENTRIES_MAX));
}

FULL_SIZE_TEST(a_typed_array_may_have_its_last_element)
{
	struct kshape_datum last = kshape_int(KSHAPE_ELEMENTS_MAX - 1);
	struct kshape_store *store = roomy_store(KSHAPE_MAP);
	uint32_t array;

	CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT8, KSHAPE_ELEMENTS_MAX, &array));
	CHECK_OK(kshape_set(store, array, last, kshape_int(7)));
	CHECK_DATUM(value_of(store, array, last), kshape_int(7));
}

FULL_SIZE_TEST(one_operation_may_have_a_million_values)
{
	struct kshape_datum *values = map_zeros(KSHAPE_VALUES_MAX * sizeof(*values));
	struct kshape_store *store = roomy_store(KSHAPE_ARRAY);

	for (uint32_t i = 0; i < KSHAPE_VALUES_MAX; i++)
		values[i] = kshape_int(i);
	CHECK_OK(kshape_array_unshift(store, AT(""), values, KSHAPE_VALUES_MAX));
	CHECK_DATUM(value_at(store, "-1"), kshape_int(KSHAPE_VALUES_MAX - 1));
}

static void check_numbers_run_out(struct kshape_op op,
				  int (*give_up)(struct kshape_store *store, uint32_t number))
{
	struct kshape_store *store = roomy_store(KSHAPE_MAP);
	static struct kshape_op ops[BATCH];

	for (size_t i = 0; i < BATCH; i++)
		ops[i] = op;
	for (uint32_t count = 0; count < KSHAPE_HANDLES_MAX; count += BATCH)
		CHECK_OK(kshape_batch(store, ops, BATCH, NULL));
	CHECK_EQ(kshape_op(store, &op), -EMFILE);
	CHECK_OK(give_up(store, 77));
	CHECK_OK(kshape_op(store, &op));
	CHECK_EQ(op.result.bits, 77);
}

FULL_SIZE_TEST(prepared_paths_count_up_to_their_limit)
{
	struct kshape_buffer *path = wire("0");
	struct kshape_op op = { KSHAPE_OP_PREPARE, .path = ADDRESS(path->data) };

	op.path_size = path->size;
	check_numbers_run_out(op, kshape_release);
}

FULL_SIZE_TEST(functions_count_up_to_their_limit)
{
	struct kshape_op op = { .code = KSHAPE_OP_FUNCTION };
	struct kshape_code *code;

	CHECK_OK(kshape_compile("x => x", 0, &code, NULL));
	op.value = kshape_document(kshape_code_program(code));
	check_numbers_run_out(op, kshape_function_forget);
}
