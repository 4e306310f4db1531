// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Documents on their way out. */
#include <sys/resource.h>

#include "generate.h"

/* One that takes the kernel several buffers. */
static struct kshape_buffer *large_document(void)
{
	struct kshape_buffer *document = wire("[");

	for (uint64_t seed = 0; seed < 3; seed++) {
		struct kshape_buffer part = generate_document(seed, scaled(800), false).expected;

		kshape_wire_put(document, random_string(30 * KIB));
		kshape_buffer_append(document, part.data, part.size);
	}
	return append(document, "]");
}

TEST(a_dump_is_the_same_in_reads_of_any_size)
{
	struct kshape_buffer small = generate_document(1, 100, false).expected;
	struct kshape_store *store = store_of("null");

	for (size_t step = 1; step < 8 * KIB; step = step * 7 + 2) {
		const struct kshape_buffer *document = step < 100 ? &small : large_document();
		struct kshape_buffer dump = {};
		char byte;
		int fd;

		CHECK_OK(load(store, document));
		fd = kshape_dump_fd(store, AT(""));
		CHECK_EQ(read_some(fd, &byte, 0), 0);
		CHECK_OK(read_in_steps(fd, step, &dump));
		CHECK_WIRE(&dump, document);
		CHECK_EQ(read_some(fd, &byte, 1), 0);
	}
}

TEST(a_dump_is_a_stream_that_only_reads_and_closes_on_exec)
{
	int fd = kshape_dump_fd(store_of("[]"), AT(""));
	char byte = 0;

	CHECK_EQ(fcntl(fd, F_GETFD), FD_CLOEXEC);
	CHECK(write(fd, &byte, 1) < 0 && errno == EBADF);
	CHECK(lseek(fd, 0, SEEK_SET) < 0 && errno == ESPIPE);
	CHECK(pread(fd, &byte, 1, 1) < 0 && errno == ESPIPE);
}

TEST(a_dump_that_gets_no_descriptor_holds_nothing)
{
	struct kshape_store *store = store_of("[]");

	CHECK_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){}));
	CHECK_EQ(kshape_dump_fd(store, AT("")), -EMFILE);
	CHECK_OK(load(store, wire("null")));
	CHECK_EQ(settled(store).arrays, 0);
}

TEST(holes_come_out_as_undefined)
{
	static const char *const elements[] = { "1", "0.5", LONG_TEXT, "[[]]" };
	struct kshape_store *store = store_of("null");
	struct kshape_datum value;

	/* Each pattern of holes in eight places, over and over, so that runs cross each read. */
	for (uint32_t pattern = 0; pattern < 256; pattern += unless_debug(5, 51)) {
		struct kshape_buffer *given = wire("["), *expected = wire("[");
		const char *element = elements[pattern % 4];

		note("pattern %#x", pattern);
		for (uint32_t i = 0; i < 40; i++) {
			append(given, element);
			append(expected, pattern >> i % 8 & 1 ? "undefined" : element);
		}
		CHECK_OK(load(store, append(given, "]")));
		for (uint32_t i = 0; i < 40; i++)
			if (pattern >> i % 8 & 1)
				CHECK_OK(kshape_delete(store, KSHAPE_ROOT, kshape_int(i)));
		CHECK_WIRE(dump_at(store, AT("")), append(expected, "]"));
	}
	CHECK_EQ(kshape_get_at(store, AT("0"), &value, NULL, 0), -ENOENT);
}

TEST(runs_of_holes_may_be_longer_than_the_buffer)
{
	struct kshape_store *store = store_of("[]");
	struct kshape_buffer *expected = wire("[");

	for (uint32_t i = 0; i <= 80000; i++) {
		if (i % 1000 == 0)
			CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(i), kshape_int(7)));
		if (i % 1000 == 0 && i != 40000)
			CHECK_OK(kshape_delete(store, KSHAPE_ROOT, kshape_int(i)));
		kshape_wire_put(expected, i == 40000 ? kshape_int(7) : kshape_undefined());
	}
	kshape_wire_end(expected);
	CHECK_WIRE(dump_at(store, AT("")), expected);
}

/* The module warns if a store ends with memory left, and that fails the whole run. */
TEST(a_cycle_cannot_be_dumped_and_is_freed_with_its_store)
{
	static const struct {
		const char *contents;
		const char *place;	/* for the root, or NULL to make it its own key */
	} cycles[] = {
		{ "[" LONG_TEXT "]", "1" }, { "{a: 1}", "a" }, { "{a: {b: {}}}", "a b c" },
		{ "Map{1: [{}]}", "1 0 up" }, { "Map{}", NULL }, { "Set[]", NULL },
	};
	struct kshape_store *store = store_of("null");

	for (size_t i = 0; i < ARRAY_SIZE(cycles); i++) {
		struct kshape_buffer start = {};
		struct kshape_datum root;
		int fd;

		note("%s", cycles[i].contents);
		CHECK_OK(load(store, wire(cycles[i].contents)));
		root = kshape_container(stat_of(store).root_type, handle_at(store, ""));
		if (cycles[i].place)
			CHECK_OK(kshape_set_at(store, AT(cycles[i].place), root));
		else
			CHECK_OK(kshape_set(store, KSHAPE_ROOT, root, kshape_bool(true)));
		fd = kshape_dump_fd(store, AT(""));
		CHECK_EQ(read_in_steps(fd, KIB, &start), -ELOOP);
		CHECK_EQ(read_in_steps(fd, KIB, &start), -ELOOP);
		CHECK_OK(close(fd));
	}
	kshape_close(store);
}

/* Return: A dump of @document, whose start has been read into @start. */
static int half_read(struct kshape_store *store, const struct kshape_buffer *document,
		     struct kshape_buffer *start)
{
	int fd;

	CHECK_OK(load(store, document));
	fd = kshape_dump_fd(store, AT(""));
	CHECK_EQ(kshape_buffer_read(start, fd, 100), 1);
	return fd;
}

static void check_rest(int fd, struct kshape_buffer *start, const struct kshape_buffer *expected)
{
	CHECK_OK(kshape_buffer_read(start, fd, SIZE_MAX));
	CHECK_WIRE(start, expected);
	CHECK_OK(close(fd));
}

TEST(a_dump_outlives_its_descriptor)
{
	struct kshape_buffer document = *large_document(), start = {};
	struct kshape_store *store = store_of("null");
	struct kshape_stat before = { .id = stat_of(store).id - 1 };
	int fd = half_read(store, &document, &start);

	kshape_close(store);
	check_rest(fd, &start, &document);
	CHECK_EQ(kshape_list(&before), -ENOENT);
}

TEST(a_dump_outlives_its_store)
{
	struct kshape_buffer document = *large_document(), start = {};
	struct kshape_store *store = named_store_of("null");
	int fd = half_read(store, &document, &start), unread = kshape_dump_fd(store, AT(""));

	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
	check_rest(fd, &start, &document);
	check_rest(unread, wire(""), &document);
}

TEST(a_dump_holds_what_it_is_writing_and_then_lets_go)
{
	struct kshape_buffer *document = wire("[["), start = {};
	struct kshape_store *store = store_of("null");
	uint64_t bytes = settled(store).bytes;
	int fd;

	kshape_wire_put(document, random_string(200 * KIB));
	append(document, "]]");
	fd = half_read(store, document, &start);
	CHECK_OK(kshape_clear_at(store, AT("0")));
	CHECK_OK(load(store, wire("null")));
	CHECK(settled(store).bytes > 200 * KIB);
	check_rest(fd, &start, document);
	CHECK_EQ(settled(store).bytes, bytes);
}
