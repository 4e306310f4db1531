// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Images that must be refused, and what a restore does to those who use the store. */
#include "sharing.h"

#define CONTENTS "{kept: [" LONG_TEXT "]}"

/* Types are 8 for a Map, 9 a Set, 10 an array, 11 an object and 12 a WeakMap. */
#define EVERYTHING								\
	"{a: NEW 11 0 0, b: [SHARED " LONG_TEXT ", REF 1, NEW 10 18 4]}"	\
	" {p: 1} self REF 0 7 cache NEW 8 5 3600000000000 0 END 1 END"		\
	" SKIP 1 7 SKIP 2 END 0 END"						\
	" REF 1 NEW 12 0 0 3600000000000 END 0 Map{a: REF 3} END"		\
	" REF 0 Set[1] END 0 END"

static void check_untouched(struct kshape_store *store, struct kshape_stat before)
{
	struct kshape_stat stat = settled(store);

	CHECK_CONTENTS(store, CONTENTS);
	CHECK_EQ(stat.bytes, before.bytes);
	CHECK_EQ(stat.undelivered, 0);
}

TEST(a_malformed_image_changes_nothing)
{
	static const char *const malformed[] = {
		"", "END", "1 2", "[1", "{1: 2}", "Map{1}", "SKIP 1", "[SKIP 1]",
		"REF 0", "[SHARED a, REF 1]", "[SHARED a, REF -1]", "[SHARED a, REF a]", "SHARED 1",
		"SHARED []", "[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]",
		"NEW 7 0 0 END 0 END", "NEW 14 0 0 END 0 END", "NEW 9 1 0 END 0 END",
		"NEW 10 0 1 END 0 END", "NEW 10 12 1 END 0 END", "NEW 10 24 1 END 0 END",
		"NEW 10 13 134217729 END 0 END", "NEW 8 0 4611686018427387905 END 0 END",
		"NEW 8 0 0", "NEW 8 0 0 END 0 END END 0 END", "NEW 8 0 0 REF 0 END 0 END",
		"NEW 8 0 9 a 1 END 0 END", "NEW 8 0 9 a 1 -1 END 0 END", "NEW 8 0 0 END 1 END",
		"NEW 10 0 0 END 4 END", "NEW 10 0 0 SKIP -1 END 0 END",
		"NEW 10 0 0 SKIP 4294967295 1 END 0 END", "NEW 10 0 0 1 SKIP 4294967295 END 0 END",
		"NEW 10 13 1 1 2 END 0 END", "NEW 10 13 1 text END 0 END",
		"NEW 11 0 0 7 END 0 END", "NEW 11 0 0 REF 0 END 0 END",
		"NEW 11 0 0 null 1 2 0 END 0 END", "NEW 11 0 0 null a REF 0 8 END 0 END",
		"NEW 12 0 0 1 2 END 0 END", "NEW 8 0 0 END 0 7 END", "NEW 8 0 0 END 0 {} END",
	};
	struct kshape_store *store = store_of(CONTENTS);
	struct kshape_array_op negative_size = { .op.code = KSHAPE_OP_RESTORE, .end = -1 };
	struct kshape_buffer *too_many_drains = wire("NEW 10 0 0 END 0");
	struct kshape_stat before = settled(store);

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++) {
		note("image \"%s\"", malformed[i]);
		CHECK_EQ(restore(store, wire(malformed[i]), 0), -EBADMSG);
	}
	for (int i = 0; i <= KSHAPE_DRAINS_MAX; i++)
		append(too_many_drains, "[1]");
	CHECK_EQ(restore(store, append(too_many_drains, "END"), 0), -EBADMSG);
	CHECK_EQ(restore(store, wire("1"), -1), -EINVAL);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_ARRAY_OP, &negative_size), -EINVAL);
	check_untouched(store, before);
}

TEST(an_image_that_is_cut_short_changes_nothing)
{
	struct kshape_buffer *whole = wire(EVERYTHING), cut = *whole;
	struct kshape_store *store = store_of(CONTENTS);
	struct kshape_stat before = settled(store);

	/* Not at every byte, since each restore waits for what the last one built to be freed. */
	for (size_t lost = 1; lost < whole->size; lost += unless_debug(3, 13)) {
		cut.size = whole->size - lost;
		note("%zu bytes", cut.size);
		CHECK_EQ(restore(store, &cut, 0), -EBADMSG);
	}
	check_untouched(store, before);
	CHECK_OK(restore(store, whole, 0));
	CHECK_DATUM(value_at(store, "a self p"), kshape_int(1));
	CHECK_WIRE(dump_at(store, AT("b 2")), wire("[0, 7, 0, 0]"));
}

TEST(an_image_that_is_over_the_quota_changes_nothing)
{
	struct kshape_store *store = store_of(CONTENTS);
	struct kshape_stat before = settled(store);
	uint64_t quota = before.bytes;
	int error;

	for (;; quota += quota / 2) {
		note("quota %ju", (uintmax_t)quota);
		CHECK_OK(set_quota(store, quota));
		error = restore(store, wire(EVERYTHING), 0);
		if (!error)
			break;
		CHECK_EQ(error, -EDQUOT);
		check_untouched(store, before);
	}
	CHECK(quota > 4 * before.bytes);
	CHECK_RANGE(settled(store).bytes, 1, quota);
}

TEST(a_full_store_takes_its_own_image)
{
	struct kshape_buffer *document = repeated(wire("{a: " LONG_TEXT "}"), 20);
	struct kshape_store *store = store_of("null");

	CHECK_OK(load(store, document));
	leave_no_room(store);
	CHECK_OK(restore(store, image_of(store), 0));
	CHECK_WIRE(dump_at(store, AT("")), document);
	CHECK_RANGE(settled(store).bytes, 1, stat_of(store).max_bytes);
}

TEST(handles_keep_what_a_restore_replaced)
{
	struct kshape_store *store = store_of(CONTENTS);
	uint32_t old = handle_at(store, "kept");

	CHECK_OK(restore(store, wire("{kept: [new]}"), 0));
	CHECK_OK(kshape_push(store, old, kshape_int(1)));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(old)), wire("[" LONG_TEXT ", 1]"));
	CHECK_CONTENTS(store, "{kept: [new]}");
}

TEST(holes_at_the_end_of_a_sparse_array_take_no_memory)
{
	struct kshape_store *store = store_with_quota(KSHAPE_ARRAY, 64 * KIB);
	struct kshape_store *copy = store_with_quota(KSHAPE_OBJECT, 64 * KIB);
	struct kshape_datum last = kshape_int(29999999), root;

	CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_int(7)));
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, last, kshape_int(1)));
	CHECK_OK(kshape_delete(store, KSHAPE_ROOT, last));
	CHECK_OK(restore(copy, image_of(store), 0));
	CHECK_OK(kshape_get_at(copy, KSHAPE_AT(NULL), &root, NULL, 0));
	CHECK_EQ(root.len, 30000000);
	CHECK_EQ(count_of(copy, KSHAPE_ROOT, kshape_int(0)), 7);
	CHECK_EQ(kshape_delete(copy, KSHAPE_ROOT, last), -ENOENT);
}
