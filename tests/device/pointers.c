// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every address that the device is given, when it is bad or its page is not there yet. */
#include "addresses.h"

#define CONTENTS "Map{1: " LONG_TEXT ", 2: [], " LONG_TEXT ": Set[]}"

static void try_bad_addresses(void (*check)(struct kshape_store *store, uint64_t address))
{
	const uint64_t addresses[] = {
		0, ADDRESS(straddling("", 1, 1, PROT_NONE)), 1ULL << 63, 0xffffffff81000000, -8ULL,
	};
	struct kshape_store *store = store_of(CONTENTS);
	uint64_t bytes = settled(store).bytes;

	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
		note("address %#jx", (uintmax_t)addresses[i]);
		check(store, addresses[i]);
	}
	CHECK_CONTENTS(store, CONTENTS);
	CHECK_EQ(settled(store).bytes, bytes);
	/* The lowest free handle is given out, so none was left open. */
	CHECK_EQ(handle_at(store, ""), 1);
}

static void check_structures(struct kshape_store *store, uint64_t address)
{
	static const unsigned long commands[] = {
		KSHAPE_IOC_CREATE, KSHAPE_IOC_OPEN, KSHAPE_IOC_DESTROY, KSHAPE_IOC_LIST,
		KSHAPE_IOC_STAT, KSHAPE_IOC_OP, KSHAPE_IOC_BATCH, KSHAPE_IOC_GET_MANY,
		KSHAPE_IOC_SET_MANY, KSHAPE_IOC_READ, KSHAPE_IOC_JOIN, KSHAPE_IOC_CONFIGURE,
		KSHAPE_IOC_NAME, KSHAPE_IOC_ADD_MANY,
	};
	struct kshape_batch batch = { address, sizeof(struct kshape_op), .count = 1 };
	struct kshape_many many = { .pairs = address, .count = 3, .flags = KSHAPE_F_HANDLES };
	void *pointer;

	memcpy(&pointer, &address, sizeof(pointer));
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		CHECK_EQ(call(kshape_fd(store), commands[i], pointer), -EFAULT);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_BATCH, &batch), -EFAULT);
	CHECK_EQ(kshape_get_many(store, &many), -EFAULT);
	many.buffer = ADDRESS(map_zeros(PAGE));
	many.buffer_size = PAGE;
	CHECK_EQ(kshape_read(store, &many), -EFAULT);
	CHECK_EQ(many.cursor.next, 0);
	many.flags = 0;
	CHECK_EQ(kshape_set_many(store, &many), -EFAULT);
	CHECK_EQ(kshape_add_many(store, &many), -EFAULT);
	CHECK_EQ(batch.done + many.done, 0);
}

TEST(bad_addresses_of_structures)
{
	try_bad_addresses(check_structures);
}

static void check_input(struct kshape_store *store, uint64_t address)
{
	/* The kernel copies a short one to its stack, and a long one to the heap. */
	for (uint32_t size = 9; size < 100 * KIB; size *= 100) {
		struct kshape_datum string = { { address }, KSHAPE_STRING, size };
		struct kshape_datum document = { { address }, KSHAPE_DOCUMENT, size };
		struct kshape_op by_path = { .path = address, .path_size = size };
		struct kshape_pair pair = { string, kshape_null() };
		struct kshape_many many = kshape_pairs(KSHAPE_ROOT, &pair, 1);

		CHECK_EQ(kshape_op(store, &by_path), -EFAULT);
		CHECK_EQ(kshape_delete(store, KSHAPE_ROOT, string), -EFAULT);
		CHECK_EQ(kshape_set(store, KSHAPE_ROOT, kshape_int(1), string), -EFAULT);
		CHECK_EQ(kshape_set(store, KSHAPE_ROOT, kshape_int(1), document), -EFAULT);
		CHECK_EQ(kshape_get_many(store, &many), -EFAULT);
		CHECK_EQ(kshape_set_many(store, &many), -EFAULT);
		pair = (struct kshape_pair){ random_string(size), string };
		CHECK_EQ(kshape_set_many(store, &many), -EFAULT);
	}
}

TEST(bad_addresses_of_paths_strings_and_documents)
{
	try_bad_addresses(check_input);
}

static void check_output(struct kshape_store *store, uint64_t address)
{
	struct kshape_op get = { .key = kshape_int(1), .buffer = address, .buffer_size = KIB };
	struct kshape_pair pairs[3] = { { .key = kshape_int(2) }, { .key = kshape_int(1) } };
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, 2);

	CHECK_EQ(kshape_op(store, &get), -EFAULT);
	many.flags = KSHAPE_F_HANDLES;
	many.buffer = address;
	many.buffer_size = KIB;
	CHECK_EQ(kshape_get_many(store, &many), -EFAULT);
	many.count = 3;
	CHECK_EQ(kshape_read(store, &many), -EFAULT);
	CHECK_EQ(many.done, 0);
	/* What failed must not leave kernel addresses behind either. */
	CHECK_DATUM(get.result, ABSENT);
	CHECK_DATUM(pairs[0].value, ABSENT);
	CHECK_DATUM(pairs[1].value, ABSENT);
}

TEST(bad_addresses_of_buffers)
{
	try_bad_addresses(check_output);
	check_output(store_of(CONTENTS), ADDRESS(read_only("", 1)));
}

TEST(a_result_that_cannot_be_written_leaks_no_handle_or_descriptor)
{
	const struct kshape_op ops[] = {
		{ .code = KSHAPE_OP_GET, .flags = KSHAPE_F_HANDLES },
		{ .code = KSHAPE_OP_GET, .key = kshape_int(3) },
		{ .code = KSHAPE_OP_NEW, .value.type = KSHAPE_MAP },
		{ .code = KSHAPE_OP_DUMP },
		{ .code = KSHAPE_OP_INSPECT },
		{ .code = KSHAPE_OP_NEW_CACHE },
		{ .code = KSHAPE_OP_SAVE },
	};
	struct kshape_store *store = store_of(CONTENTS);
	uint64_t bytes = settled(store).bytes;
	int next_fd = dup(kshape_fd(store));

	CHECK_OK(close(next_fd));
	for (size_t i = 0; i < ARRAY_SIZE(ops); i++) {
		note("operation %zu", i);
		CHECK_EQ(kshape_op(store, read_only(&ops[i], sizeof(*ops))), -EFAULT);
		CHECK_EQ(kshape_op(store, read_only_end(&ops[i], sizeof(*ops))), -EFAULT);
	}
	CHECK_EQ(settled(store).bytes, bytes);
	CHECK_EQ(handle_at(store, ""), 1);
	CHECK_EQ(kshape_dump_fd(store, AT("")), next_fd);
}

TEST(pairs_that_cannot_be_written_leak_no_handle)
{
	struct kshape_pair pairs[2] = { { .key = kshape_int(0) }, { .key = kshape_int(1) } };
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, read_only_end(pairs, sizeof(pairs)), 2);
	struct kshape_store *store = store_of("[[], {}]");

	many.flags = KSHAPE_F_HANDLES;
	CHECK_EQ(kshape_get_many(store, &many), -EFAULT);
	CHECK_EQ(kshape_read(store, &many), -EFAULT);
	CHECK_EQ(many.done, 0);
	CHECK_EQ(handle_at(store, ""), 1);
}

TEST(a_request_that_cannot_be_answered_does_no_work)
{
	struct kshape_op push = { .code = KSHAPE_OP_PUSH, .value = kshape_int(1) };
	struct kshape_batch batch = { .ops = ADDRESS(&push), .op_size = sizeof(push), .count = 1 };
	struct kshape_pair pair = { kshape_int(0), kshape_int(1) };
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, &pair, 1);
	struct kshape_store *store = store_of("[[]]");
	struct kshape_stat stat = {};
	int fd = kshape_fd(store);

	CHECK_EQ(call(fd, KSHAPE_IOC_STAT, read_only(&stat, sizeof(stat))), -EFAULT);
	CHECK_EQ(call(open_device(O_RDWR), KSHAPE_IOC_LIST, read_only(&stat, sizeof(stat))),
		 -EFAULT);
	CHECK_EQ(call(fd, KSHAPE_IOC_BATCH, read_only(&batch, sizeof(batch))), -EFAULT);
	CHECK_EQ(kshape_set_many(store, read_only(&many, sizeof(many))), -EFAULT);
	CHECK_EQ(kshape_set_many(store, read_only_end(&many, sizeof(many))), -EFAULT);
	CHECK_CONTENTS(store, "[[]]");

	many.flags = KSHAPE_F_HANDLES;
	CHECK_EQ(kshape_read(store, read_only_end(&many, sizeof(many))), -EFAULT);
	CHECK_EQ(handle_at(store, ""), 1);
}

TEST(nothing_is_added_if_a_sum_cannot_be_given_back)
{
	struct kshape_pair pairs[] = { { kshape_int(1), kshape_int(5) },
				       { kshape_int(2), kshape_int(5) } };
	struct kshape_store *store = store_of("Map{1: 1}");
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, read_only(pairs, sizeof(pairs)), 2);

	CHECK_EQ(kshape_add_many(store, &many), -EFAULT);
	many.pairs = ADDRESS(read_only_end(pairs, sizeof(pairs)));
	CHECK_EQ(kshape_add_many(store, &many), -EFAULT);
	CHECK_EQ(many.done, 0);
	CHECK_CONTENTS(store, "Map{1: 1}");
}

TEST(a_batch_stops_at_the_end_of_its_mapping)
{
	struct kshape_op push = { .code = KSHAPE_OP_PUSH, .value = kshape_int(7) };
	struct kshape_op ops[] = { push, push, push };
	struct kshape_store *store = store_of("[]");
	uint32_t done;

	CHECK_EQ(kshape_batch(store, straddling(ops, sizeof(ops), 8, PROT_NONE), 3, &done),
		 -EFAULT);
	CHECK_EQ(done, 2);
	CHECK_CONTENTS(store, "[7, 7]");
}

static int load_without_last_byte(struct kshape_store *store, struct kshape_buffer document)
{
	document.data = straddling(document.data, document.size, 1, PROT_NONE);
	return load(store, &document);
}

TEST(a_fault_late_in_a_document_frees_what_was_built)
{
	struct kshape_buffer *document = wire("[Map{" LONG_TEXT ": {a:");
	struct kshape_store *store = store_of(CONTENTS);
	uint64_t bytes = settled(store).bytes;

	kshape_wire_put(document, random_string(40 * KIB));
	CHECK_EQ(load_without_last_byte(store, *document), -EFAULT);
	append(document, "}}]");
	CHECK_EQ(load_without_last_byte(store, *document), -EFAULT);
	CHECK_CONTENTS(store, CONTENTS);
	CHECK_EQ(settled(store).bytes, bytes);
}

TEST(a_dump_loses_nothing_to_a_fault)
{
	struct kshape_store *store = store_of(CONTENTS);
	int fd = kshape_dump_fd(store, AT(""));
	struct kshape_buffer document = {};

	CHECK_EQ(read_some(fd, read_only("", 1), KIB), -EFAULT);
	CHECK_OK(read_in_steps(fd, KIB, &document));
	CHECK_WIRE(&document, wire(CONTENTS));
}

TEST(input_is_faulted_in)
{
	struct kshape_buffer *path = wire("2"), *document = wire("[" LONG_TEXT "]");
	struct kshape_op push = { .code = KSHAPE_OP_PUSH, .path_size = path->size };
	struct kshape_datum text = kshape_bytes(paged_out(LONG_TEXT, 26), 26);
	struct kshape_pair pair = { text, kshape_bytes(paged_out(LONG_TEXT, 26), 26) };
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, paged_out(&pair, sizeof(pair)), 1);
	struct kshape_store *store = store_of("Map{2: []}");

	document->data = paged_out(document->data, document->size);
	push.path = ADDRESS(paged_out(path->data, path->size));
	push.value = kshape_document(document);
	CHECK_OK(kshape_op(store, paged_out(&push, sizeof(push))));
	CHECK_OK(kshape_set_many(store, paged_out(&many, sizeof(many))));
	CHECK_CONTENTS(store, "Map{2: [[" LONG_TEXT "]], " LONG_TEXT ": " LONG_TEXT "}");
}

TEST(output_is_faulted_in)
{
	struct kshape_store *store = store_of(CONTENTS);
	struct kshape_pair *pairs = map_zeros(PAGE);
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, 3);
	struct kshape_datum value;

	CHECK_OK(kshape_get(store, KSHAPE_ROOT, kshape_int(1), &value, map_zeros(PAGE), PAGE));
	CHECK_DATUM(value, kshape_string(LONG_TEXT));

	/* The first string starts in a page that is there, and ends in one that is not. */
	many.buffer = ADDRESS(memset(map_zeros(2 * PAGE), 0, PAGE)) + PAGE - 10;
	many.buffer_size = PAGE;
	CHECK_OK(kshape_read(store, &many));
	CHECK_EQ(many.done, 3);
	CHECK_DATUM(pairs[0].value, kshape_string(LONG_TEXT));
	CHECK_DATUM(pairs[2].key, kshape_string(LONG_TEXT));

	many = kshape_pairs(KSHAPE_ROOT, paged_out(pairs, sizeof(*pairs)), 1);
	many.buffer = ADDRESS(map_zeros(PAGE));
	many.buffer_size = PAGE;
	CHECK_OK(kshape_get_many(store, &many));
	value.bits = many.buffer;
	CHECK_DATUM(value, kshape_string(LONG_TEXT));
}
