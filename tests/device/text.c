// SPDX-License-Identifier: GPL-2.0 OR MIT
/* No text that a client chooses can add a line or a field to debugfs, or reach the kernel log. */
#include <ctype.h>
#include <stdlib.h>

#include "listing.h"

#define FIELDS_MAX 32

static const char *const texts[] = {
	"\n",
	"x\n       9 forged row\n",
	"\r\t\v\f\b",
	"\033[2J\033]0;title\a",
	"\2332J\302\2332J\302\205",			/* C1 controls, bare and as UTF-8 */
	"\342\200\256txt\342\201\246\342\200\250",	/* direction, and a line separator */
	"/../stats",
	"\377\300\257\355\240\200\342\200",		/* not UTF-8 */
	"\" \"a\",\"b\\",
	"%s%n%px",
	/* Long enough to be cut inside a character, at 28 bytes and at 64. */
	"\n..........................\342\200\256.................................\342\200\256",
};

/* The function reads the property @text, which is also its description. */
static uint32_t function_named(struct kshape_store *store, struct kshape_datum text)
{
	static const struct kshape_instruction instructions[] = {
		{ KSHAPE_BC_GET, 0, 0, KSHAPE_CONSTANT },
		{ KSHAPE_BC_OUTPUT, 0, 0, 0 },
	};
	struct kshape_program header = { ARRAY_SIZE(instructions), 2, 1, 0 };
	struct kshape_buffer program = {};
	uint32_t function;

	kshape_buffer_append(&program, &header, sizeof(header));
	kshape_buffer_append(&program, instructions, sizeof(instructions));
	kshape_wire_put(&program, text);
	CHECK_OK(kshape_function_load(store, &program, &function));
	return function;
}

/* Put @text in every place that debugfs shows. */
static struct kshape_store *store_full_of(struct kshape_datum text)
{
	struct kshape_store *store = named_store_of("{map: Map{}, rows: [{}], dictionary: {a: 1}}");
	uint32_t dictionary = handle_at(store, "dictionary"), number;
	struct kshape_query query = { .where = function_named(store, text) };
	struct kshape_buffer path = {};
	uint64_t count;

	CHECK_OK(kshape_set(store, handle_at(store, "map"), text, text));
	CHECK_OK(kshape_set(store, handle_at(store, "rows 0"), text, text));
	CHECK_OK(kshape_set(store, dictionary, text, text));
	CHECK_OK(kshape_delete(store, dictionary, kshape_string("a")));
	kshape_wire_put(&path, text);
	CHECK_OK(kshape_prepare(store, &path, &number));
	CHECK_OK(kshape_function_optimise(store, query.where));
	CHECK_OK(kshape_query_count(store, AT("rows"), &query, &count));
	CHECK_EQ(count, 1);
	return store;
}

/* Return: For each file, how many quotes it has, and how many fields each of its lines. */
static struct kshape_buffer *outline(struct kshape_datum text)
{
	struct kshape_store *store = store_full_of(text);
	struct kshape_buffer *counts = wire("");

	settled(store);
	for (size_t i = 0; i < LISTING_FILES; i++) {
		char *rest = read_listing(listing_files[i], KIB), *fields[FIELDS_MAX];
		size_t quotes = 0, count;

		for (const char *at = rest; *at; at++) {
			CHECK(*at == '\n' || isprint((unsigned char)*at));
			quotes += *at == '"';
		}
		append(counts, format("%s %zu", listing_files[i], quotes));
		while ((count = next_row(&rest, fields, FIELDS_MAX)))
			append(counts, format("%zu", count));
	}
	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
	return counts;
}

/* The log is read from where it ends now. */
static int open_log(void)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	CHECK_OK(lseek(log, 0, SEEK_END));
	return log;
}

/* The kernel may have other things to say meanwhile. */
static void check_log_lacks(int log, const char *word)
{
	char record[8 * KIB];
	ssize_t size;

	while ((size = read_some(log, record, sizeof(record))) > 0)
		CHECK(!memmem(record, size, word, strlen(word)));
	CHECK_EQ(size, -EAGAIN);
}

TEST(no_key_name_or_description_changes_the_layout_of_a_file)
{
	struct kshape_buffer *plain = outline(kshape_string("plain"));
	static const char *const showing[] = {
		"chains", "shapes", "ics", "functions", "transitions",
	};
	int log = open_log();

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		note("text %zu", i);
		CHECK_WIRE(outline(kshape_string(texts[i])), plain);
	}
	store_full_of(kshape_bytes("forged\0\n", 8));
	for (size_t i = 0; i < ARRAY_SIZE(showing); i++) {
		note("%s", showing[i]);
		CHECK(strstr(read_listing(showing[i], KIB), "\"forged\\x00\\x0a\""));
	}
	check_log_lacks(log, "forged");
}

/* A name is a directory in debugfs, and debugfs would log one that it could not make. */
TEST(no_call_takes_a_name_with_any_other_byte)
{
	struct kshape_store *unnamed = store_of("null");
	int fd = open_device(O_RDWR), log = open_log();

	for (int byte = 1; byte <= UINT8_MAX; byte++) {
		struct kshape_settings settings = { .which = KSHAPE_SET_MODE };
		struct kshape_create create = {};
		struct kshape_name name = {};

		if (isalnum(byte) || strchr("_.-", byte))
			continue;
		note("byte %#x", byte);
		snprintf(name.name, sizeof(name.name), "forged%cx", byte);
		memcpy(create.name, name.name, sizeof(name.name));
		memcpy(settings.name, name.name, sizeof(name.name));
		CHECK_EQ(call(fd, KSHAPE_IOC_CREATE, &create), -EINVAL);
		CHECK_EQ(call(fd, KSHAPE_IOC_OPEN, &name), -EINVAL);
		CHECK_EQ(call(fd, KSHAPE_IOC_DESTROY, &name), -EINVAL);
		CHECK_EQ(call(fd, KSHAPE_IOC_CONFIGURE, &settings), -EINVAL);
		CHECK_EQ(call(kshape_fd(unnamed), KSHAPE_IOC_NAME, &name), -EINVAL);
	}
	/* Nor can a store take the directory of an unnamed one, or the one above. */
	CHECK_EQ(kshape_name(unnamed, format("%u", stat_of(unnamed).id + 1)), -EINVAL);
	CHECK_EQ(kshape_name(unnamed, ".."), -EINVAL);
	check_log_lacks(log, "forged");
}
