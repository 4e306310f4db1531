// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading debugfs in pieces, after a seek, and while the store changes or ends. */
#include <stdatomic.h>
#include <stdlib.h>

#include "listing.h"
#include "race.h"

#define FIELDS_MAX 20

static uint64_t number(const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 10);

	CHECK(end != text && !*end);
	return value;
}

/* Three tables, the second empty, with the keys below @count split between the others. */
static void check_chains(char *text, uint32_t count)
{
	bool *seen = map_zeros(count);
	uint64_t last = 0, found = 0;
	char *fields[4];

	next_row(&text, fields, 4);
	while (next_row(&text, fields, 4)) {
		uint64_t position = number(fields[0]) << 32 | number(fields[1]);

		CHECK(position > last);
		last = position;
		while (fields[3]) {
			uint64_t key = number(strsep(&fields[3], ","));

			CHECK(key < count && !seen[key] && fields[2]);
			CHECK_EQ(number(strsep(&fields[2], ",")), key % (count / 2));
			seen[key] = true;
			found++;
		}
	}
	CHECK_EQ(found, count);
}

TEST(chains_lists_every_key_once)
{
	struct kshape_store *store = named_store_of("[Map{}, Set[], [], Map{}]");
	uint32_t half = scaled(5000);

	set_numbers(store, handle_at(store, "0"), 0, half);
	set_numbers(store, handle_at(store, "3"), half, half);
	check_chains(read_listing("chains", 61), 2 * half);
	check_chains(read_listing("chains", 8 * KIB), 2 * half);
}

/* Every shape must come once, after its parent and before its parent's next sibling. */
static void check_tree(char *text, uint64_t shapes, uint64_t objects)
{
	uint64_t path[130] = {};
	size_t depth = 0;
	char *fields[FIELDS_MAX];

	next_row(&text, fields, FIELDS_MAX);
	for (; next_row(&text, fields, FIELDS_MAX); shapes--) {
		size_t level = *fields[3] == '-' ? 1 : number(fields[3]) + 2;

		CHECK(level <= depth + 1 && level < ARRAY_SIZE(path));
		CHECK_EQ(number(fields[1]), path[level - 1]);
		CHECK(level > depth || number(fields[0]) > path[level]);
		path[level] = number(fields[0]);
		depth = level;
		objects -= number(fields[2]);
	}
	CHECK_EQ(shapes, 0);
	CHECK_EQ(objects, 0);
}

static struct kshape_store *store_of_many_shapes(void)
{
	struct kshape_store *store = named_store_of("[]");

	for (uint32_t i = 0; i < 50 + scaled(200); i++) {
		const char *text = "{";

		for (uint32_t level = 0; level < (i % 64 ? i % 7 : 128); level++)
			text = format("%s k%u-%u: 1", text, level, random_below(4));
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, DOCUMENT(format("%s}", text))));
	}
	return store;
}

TEST(shapes_lists_every_shape_once)
{
	struct kshape_stat stat = settled(store_of_many_shapes());

	CHECK(stat.shapes > 200);
	check_tree(read_listing("shapes", 61), stat.shapes, stat.objects);
	check_tree(read_listing("shapes", 8 * KIB), stat.shapes, stat.objects);
}

TEST(a_seek_finds_the_same_bytes)
{
	struct kshape_store *store = store_of_many_shapes();

	for (uint32_t i = 0; i < unless_debug(60, 20); i++)
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, DOCUMENT("[Set[1, 2, 3], []]")));
	settled(store);
	for (size_t i = 0; i < LISTING_FILES; i++) {
		const char *whole = read_listing(listing_files[i], 8 * KIB);
		int fd = open_listing(listing_files[i]);
		size_t size = strlen(whole);

		for (uint32_t round = 0; round < unless_debug(12, 4); round++) {
			size_t offset = round == 1 ? size : round == 3 ? 0 : random_below(size);
			size_t expected = size - offset < 300 ? size - offset : 300;
			struct kshape_buffer part = {};

			note("%s at %zu", listing_files[i], offset);
			CHECK_EQ(lseek(fd, (off_t)offset, SEEK_SET), offset);
			CHECK(kshape_buffer_read(&part, fd, 300) >= 0);
			CHECK_EQ(part.size, expected);
			CHECK(!expected || !memcmp(part.data, whole + offset, expected));
		}
	}
}

TEST(an_open_file_pins_nothing_and_outlives_its_store)
{
	struct kshape_store *store = named_store_of("null");
	uint64_t bytes = settled(store).bytes;
	int fds[LISTING_FILES];
	char part[200];

	CHECK_OK(load(store, wire("[Map{a: {b: {c: 1, d: 2}}}, Set[1, 2, 3], [], [], []]")));
	for (size_t i = 0; i < LISTING_FILES; i++) {
		fds[i] = open_listing(listing_files[i]);
		CHECK(read_some(fds[i], part, 130) > 0);
	}
	CHECK_OK(load(store, wire("null")));
	CHECK_EQ(settled(store).bytes, bytes);

	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
	named_store_of("[a, new, store]");
	for (size_t i = 0; i < LISTING_FILES; i++) {
		CHECK_EQ(read_some(fds[i], part, sizeof(part)), -EIO);
		CHECK(lseek(fds[i], 1000, SEEK_SET) < 0 && errno == EIO);
		CHECK_OK(close(fds[i]));
	}
}

/* Each row is as wide as the first, is plain text, and has nothing like a kernel address. */
static void check_rows(char *text)
{
	char *fields[FIELDS_MAX];
	size_t columns, count;

	CHECK(!strstr(text, "ffff"));
	for (const char *at = text; *at; at++)
		CHECK(*at == '\n' ? at > text && at[-1] != ' ' : *at >= ' ' && *at <= '~');
	columns = next_row(&text, fields, FIELDS_MAX);
	CHECK(columns >= 2);
	while ((count = next_row(&text, fields, FIELDS_MAX)))
		CHECK_EQ(count, columns);
}

static atomic_uint whole_reads, ended_reads;

/* Only the end of the store may stop a read. */
static void read_a_file(struct kshape_store *store, uint32_t round)
{
	int fd = open_listing(listing_files[round % LISTING_FILES]), error = fd;
	struct kshape_buffer text = {};

	if (fd >= 0) {
		/* A seek walks the rows up to the offset. */
		if (lseek(fd, random_below(2000), SEEK_SET) < 0 || lseek(fd, 0, SEEK_SET) < 0)
			error = -errno;
		else
			error = read_in_steps(fd, 13 + random_below(200), &text);
		CHECK_OK(close(fd));
	}
	if (error) {
		CHECK(!store && (error == -ENOENT || error == -EIO));
		ended_reads += error == -EIO;
	} else {
		CHECK_OK(kshape_buffer_append(&text, "", 1));
		check_rows(text.data);
		whole_reads++;
	}
	kshape_buffer_free(&text);
}

static void change_everything(struct kshape_store *store, uint32_t round)
{
	const char *name = format("name-of-round-%u", round % 50);
	struct kshape_buffer *document = wire(format("{%s: {x: 1, y: 2, %s: 3},", name, name));
	uint32_t map;

	append(document, format("list: [1], map: Map{%s: 1, []: 2}}", name));
	CHECK_OK(load(store, document));
	map = handle_at(store, "map");
	set_numbers(store, map, 0, 300);
	CHECK_OK(kshape_push_at(store, AT("list"), kshape_string(name)));
	CHECK_OK(kshape_delete_at(store, AT(format("%s x", name))));
	CHECK_OK(kshape_delete(store, map, kshape_string(name)));
	delete_numbers(store, map, 0, 290);
	CHECK_OK(kshape_close_handle(store, map));
}

TEST(files_are_read_while_a_writer_runs)
{
	uint32_t rounds = scaled(16 * LISTING_FILES);

	RACE(named_store_of("null"), rounds, change_everything, read_a_file, read_a_file);
	CHECK(whole_reads >= 2 * LISTING_FILES);
}

static void live_briefly(struct kshape_store *, uint32_t round)
{
	struct kshape_store *store = named_store_of("null");

	change_everything(store, round);
	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
}

TEST(files_are_read_while_the_store_is_destroyed)
{
	while (!whole_reads || !ended_reads)
		RACE(NULL, scaled(20), live_briefly, read_a_file, read_a_file);
}
