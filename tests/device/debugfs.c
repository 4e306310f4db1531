// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What each file in debugfs says. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "listing.h"

#define CHECK_LISTING(file, text) CHECK_TEXT(read_listing(file, KIB), text)

static uintmax_t shape_at(struct kshape_store *store, const char *path)
{
	return field(inspect_at(store, path), "shape").bits;
}

TEST(a_store_has_a_directory_by_name_or_number)
{
	struct kshape_store *unnamed = store_of("{}");
	const char *numbered = format(DEBUGFS "%u/stats", stat_of(unnamed).id);
	struct stat status;

	named_store_of("{}");
	for (size_t i = 0; i < LISTING_FILES; i++) {
		CHECK_OK(fstat(open_listing(listing_files[i]), &status));
		CHECK_EQ(status.st_mode, S_IFREG | 0400);
	}
	CHECK_OK(kshape_destroy(STORE_NAME));
	CHECK_EQ(open_listing(""), -ENOENT);
	CHECK_OK(access(numbered, R_OK));
	kshape_close(unnamed);
	CHECK(access(numbered, F_OK) && errno == ENOENT);
}

TEST(stats_agrees_with_stat)
{
	struct kshape_stat stat = settled(named_store_of("[Map{}, Set[], Set[], {a: 1}]"));

	CHECK_LISTING("stats", format("id           %u\n"
				      "uid          0\n"
				      "gid          0\n"
				      "mode         0600\n"
				      "root         array\n"
				      "max_bytes    67108864\n"
				      "bytes        %llu\n"
				      "maps         1\n"
				      "sets         2\n"
				      "arrays       1\n"
				      "objects      1\n"
				      "shapes       2\n"
				      "refused      0\n"
				      "evictions    0\n"
				      "expirations  0\n"
				      "undelivered  0\n"
				      "protectors   0\n", stat.id, stat.bytes));
}

TEST(tables_lists_maps_sets_and_dictionaries)
{
	struct kshape_store *store = named_store_of("{gone: 1, m: Map{}, s: Set[]}");

	set_numbers(store, handle_at(store, "m"), 0, 5);
	delete_numbers(store, 1, 0, 4);
	CHECK_OK(kshape_clear_at(store, AT("s")));
	CHECK_OK(kshape_delete_at(store, AT("gone")));
	CHECK_OK(kshape_delete_at(store, AT("s")));
	CHECK_OK(kshape_set(store, 1, kshape_int(4), DOCUMENT("Set[]")));
	settled(store);
	CHECK_LISTING("tables",
		      "      id type    form  hash     capacity     live    holes  buckets longest  grow compact shrink clear guard chain_lengths\n"
		      "       1 map     small multiply        4        1        0        8       1     1       0      1     0     0 7,1\n"
		      "       3 object  small multiply        4        1        2        8       1     0       0      0     0     0 7,1\n"
		      "       4 set     small multiply        4        0        0        8       0     0       0      0     0     0 8\n");
}

TEST(arrays_lists_kinds_and_holes)
{
	struct kshape_store *store = named_store_of("[[1, 2], [0.5]]");

	CHECK_OK(kshape_set_at(store, AT("1 3"), kshape_int(1)));
	CHECK_LISTING("arrays",
		      "      id kind                     length   capacity      holes integrity     was             cause\n"
		      "       1 PACKED_SMI                    2          2          0 extensible    -               -\n"
		      "       2 HOLEY_DOUBLE                  4         22          2 extensible    PACKED_DOUBLE   store-past-end\n"
		      "       3 PACKED_ELEMENTS               2          2          0 extensible    -               -\n");
}

TEST(shapes_draws_the_tree)
{
	struct kshape_store *store = named_store_of("[{}, {x: 1, y: 2}, {z: 3}, {x: 4, y: 5}]");
	uintmax_t empty = shape_at(store, "0");

	settled(store);
	CHECK_LISTING("shapes",
		      format("   shape   parent   objects offset attributes representation name\n"
			     "%8ju        0         1      - -          -              {}\n"
			     "%8ju %8ju         0      0 wec        smi              \"x\"\n"
			     "%8ju %8ju         2      1 wec        smi                \"y\"\n"
			     "%8ju %8ju         1      0 wec        smi              \"z\"\n",
			     empty, empty + 1, empty, empty + 2, empty + 1, empty + 3, empty));
}

TEST(ics_counts_the_hits_of_a_prepared_path)
{
	struct kshape_store *store = named_store_of("{a: 1}");
	struct kshape_buffer *path = wire("a");
	struct kshape_op op = { KSHAPE_OP_PREPARE, .path = ADDRESS(path->data) };

	op.path_size = path->size;
	CHECK_OK(kshape_op(store, &op));
	op = (struct kshape_op){ KSHAPE_OP_GET, KSHAPE_F_PREPARED, .path = op.result.bits };
	for (int i = 0; i < 3; i++)
		CHECK_OK(kshape_op(store, &op));
	CHECK_LISTING("ics",
		      format("%s       1 monomorphic   %-16ju %12d %12d %-19s \"a\"\n",
			     "      id state         shapes                   hits       misses last_miss           name\n",
			     shape_at(store, ""), 2, 1, "first-use"));
}

TEST(transitions_gives_each_change_its_cause)
{
	struct kshape_store *store = named_store_of("[{a: 1, b: 2}, [1], Set[]]");
	uintmax_t shape = shape_at(store, "0");
	const char *expected =
		"   event subject       id from            to              cause          key\n"
		"       1 shape          0 shape:%-9ju shape:%-9ju add            \"a\"\n"
		"       2 shape          0 shape:%-9ju shape:%-9ju add            \"b\"\n"
		"       3 array          1 PACKED_SMI      PACKED_DOUBLE   wider-value    -\n"
		"       4 table          2 small:4         small:4         clear          -\n"
		"       5 object         5 shape:%-9ju dictionary      delete         -\n";

	CHECK_OK(kshape_push_at(store, AT("1"), kshape_double(0.5)));
	CHECK_OK(kshape_clear_at(store, AT("2")));
	CHECK_OK(kshape_delete_at(store, AT("0 a")));
	CHECK_LISTING("transitions",
		      format(expected, shape - 2, shape - 1, shape - 1, shape, shape));
}

TEST(transitions_keeps_the_latest_128)
{
	struct kshape_store *store = named_store_of("Set[]");
	char *text, *fields[7];

	for (int i = 0; i < 200; i++)
		CHECK_OK(kshape_clear(store, KSHAPE_ROOT));
	text = read_listing("transitions", 100);
	next_row(&text, fields, 7);
	for (int event = 73; event <= 200; event++) {
		CHECK_EQ(next_row(&text, fields, 7), 7);
		CHECK_EQ(strtol(fields[0], NULL, 10), event);
	}
	CHECK_TEXT(text, "");
}

TEST(keys_are_escaped_and_cut)
{
	struct kshape_store *store = named_store_of("Set[]");
	const struct {
		struct kshape_datum key;
		const char *shown;
	} keys[] = {
		{ kshape_string(""), "\"\"" },
		{ kshape_bytes("a b,\"\\\n\0\033\177\303\251", 12),
		  "\"a\\x20b\\x2c\\x22\\x5c\\x0a\\x00\\x1b\\x7f\\xc3\\xa9\"" },
		{ kshape_string(format("%064d", 7)), format("\"%064d\"", 7) },
		{ kshape_string(format("%065d", 7)), format("\"%064d...\"", 0) },
		{ kshape_int(INT64_MIN), "-9223372036854775808" },
		{ kshape_uint(UINT64_MAX), "18446744073709551615" },
		{ kshape_double(-1.5), "-0x1.8000000000000p+0" },
		{ kshape_double(DBL_TRUE_MIN), "0x0.0000000000001p-1022" },
		{ kshape_double(NAN), "NaN" },
		{ kshape_double(-INFINITY), "-Infinity" },
		{ kshape_undefined(), "undefined" },
		{ kshape_null(), "null" },
		{ kshape_bool(false), "false" },
		{ kshape_container(KSHAPE_OBJECT, new_handle(store, KSHAPE_OBJECT)), "object#2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		char *text, *fields[4];

		CHECK_OK(kshape_clear(store, KSHAPE_ROOT));
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, keys[i].key));
		text = read_listing("chains", KIB);
		CHECK_EQ(next_row(&text, fields, 4), 4);
		CHECK_EQ(next_row(&text, fields, 4), 4);
		CHECK_TEXT(fields[3], keys[i].shown);
		CHECK_TEXT(text, "");
	}
}

TEST(names_are_escaped_in_shapes_and_transitions)
{
	struct kshape_store *store = named_store_of("{}");

	CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_string("a\n" LONG_TEXT "!"), kshape_null()));
	CHECK(strstr(read_listing("shapes", KIB), " \"a\\x0a" LONG_TEXT "!\"\n"));
	CHECK(strstr(read_listing("transitions", KIB), " \"a\\x0a" LONG_TEXT "...\"\n"));
}
