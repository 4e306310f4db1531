// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Attributes, keys, prototypes and weak collections, through the library. */
#include "fixtures.h"

#define NAME(text)	kshape_string(text)
#define OBJECT(handle)	kshape_container(KSHAPE_OBJECT, handle)

static void check_keys(struct kshape_store *store, const char *path, const char *expected)
{
	uint32_t keys;

	CHECK_OK(kshape_keys(store, AT(path), &keys));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(keys)), wire(expected));
	CHECK_OK(kshape_close_handle(store, keys));
}

TEST(define_takes_any_value_and_its_attributes_bind)
{
	struct kshape_store *store = store_of("{o: {a: 1}}");

	CHECK_OK(kshape_define(store, AT("o"), NAME(LONG_TEXT), NAME(LONG_TEXT),
			       KSHAPE_NONWRITABLE));
	CHECK_OK(kshape_define(store, AT("o"), NAME("d"), DOCUMENT("[1]"), KSHAPE_NONCONFIGURABLE));
	CHECK_OK(kshape_define(store, AT("o"), NAME("u"), kshape_absent(), 0));
	CHECK_OK(kshape_define(store, AT("o"), NAME("a"), kshape_absent(), KSHAPE_NONENUMERABLE));
	CHECK_CONTENTS(store, "{o: {" LONG_TEXT ": " LONG_TEXT ", d: [1], u: undefined}}");
	CHECK_DATUM(value_at(store, "o a"), kshape_int(1));
	CHECK_EQ(kshape_attributes(store, AT("o"), NAME("a")), KSHAPE_NONENUMERABLE);
	CHECK_EQ(kshape_attributes(store, AT("o"), NAME(LONG_TEXT)), KSHAPE_NONWRITABLE);
	check_keys(store, "o", "[" LONG_TEXT ", d, u]");

	CHECK_EQ(kshape_set_at(store, AT("o " LONG_TEXT), kshape_null()), -EPERM);
	CHECK_EQ(kshape_delete_at(store, AT("o d")), -EPERM);
	CHECK_EQ(kshape_define(store, AT("o"), NAME("d"), DOCUMENT("[2]"), 0), -EPERM);
	CHECK_EQ(kshape_restrict(store, AT("o"), KSHAPE_FROZEN), KSHAPE_FROZEN);
	CHECK_EQ(kshape_set_at(store, AT("o u"), kshape_null()), -EPERM);
	/* Freezing is shallow. */
	CHECK_OK(kshape_push_at(store, AT("o d"), kshape_int(2)));

	CHECK_OK(kshape_delete_at(store, AT("o")));
	CHECK_EQ(settled(store).arrays, 0);
}

TEST(a_defined_string_needs_room_only_once)
{
	struct kshape_store *store = store_with_quota(KSHAPE_OBJECT, 48 * KIB);

	CHECK_OK(kshape_define(store, AT(""), NAME("s"), random_string(30 * KIB), 0));
}

TEST(object_calls_say_what_is_wrong)
{
	struct kshape_store *store = store_of("{o: {a: 1}, m: Map{}}");
	struct kshape_place *place = AT("o missing");
	struct kshape_datum null = kshape_null(), result;
	uint32_t handle;

	CHECK_EQ(kshape_define(store, place, NAME("a"), null, 0), -ENOENT);
	CHECK_EQ(place->followed, 1);
	CHECK_EQ(kshape_define(store, AT("o"), kshape_int(1), null, 0), -EDOM);
	CHECK_EQ(kshape_define(store, AT("o"), ABSENT, null, 0), -EINVAL);
	CHECK_EQ(kshape_define(store, AT("o"), NAME("a"), null, 8), -EINVAL);
	CHECK_EQ(kshape_define(store, AT("o"), NAME("a"), null, 256), -EINVAL);
	CHECK_EQ(kshape_define(store, AT("o"), NAME("a"), OBJECT(99), 0), -EBADF);
	CHECK_EQ(kshape_define(store, AT("m"), NAME("a"), DOCUMENT("[]"), 0), -EOPNOTSUPP);
	CHECK_EQ(kshape_attributes(store, AT("o"), NAME("b")), -ENOENT);
	CHECK_EQ(kshape_attributes(store, AT("o a"), NAME("b")), -ENOTDIR);
	CHECK_EQ(kshape_attributes(store, AT("m"), NAME("a")), -EOPNOTSUPP);
	CHECK_EQ(kshape_keys(store, AT("m"), &handle), -EOPNOTSUPP);
	CHECK_EQ(kshape_prototype(store, AT("m"), &result), -EOPNOTSUPP);
	CHECK_EQ(kshape_set_prototype(store, AT("m"), null), -EOPNOTSUPP);
	CHECK_EQ(kshape_set_prototype(store, AT("o"), NAME(LONG_TEXT)), -EDOM);
	CHECK_EQ(kshape_set_prototype(store, AT("o"), DOCUMENT("[]")), -EDOM);
	CHECK_EQ(kshape_weak_new(store, KSHAPE_MAP, &handle), -EINVAL);
	CHECK_EQ(kshape_new_from(store, wire(LONG_TEXT), &handle), -EINVAL);
	CHECK_EQ(kshape_new_from(store, wire("[1"), &handle), -EBADMSG);
	CHECK_CONTENTS(store, "{o: {a: 1}, m: Map{}}");
	CHECK_EQ(settled(store).bytes, settled(store_of("{o: {a: 1}, m: Map{}}")).bytes);
}

TEST(paths_inherit_and_dumps_do_not)
{
	struct kshape_store *store = store_of("{o: {a: 1}}");
	struct kshape_datum prototype;
	uint32_t made;

	CHECK_OK(kshape_prototype(store, AT("o"), &prototype));
	CHECK_DATUM(prototype, kshape_null());
	CHECK_OK(kshape_new_from(store, wire("{a: 2, list: [3]}"), &made));
	CHECK_OK(kshape_set_prototype(store, AT("o"), OBJECT(made)));
	CHECK_OK(kshape_close_handle(store, made));
	CHECK_DATUM(value_at(store, "o a"), kshape_int(1));
	CHECK_DATUM(value_at(store, "o list 0"), kshape_int(3));
	CHECK_EQ(kshape_attributes(store, AT("o"), NAME("list")), -ENOENT);
	CHECK_CONTENTS(store, "{o: {a: 1}}");

	CHECK_OK(kshape_prototype(store, AT("o"), &prototype));
	CHECK_WIRE(dump_at(store, KSHAPE_HANDLE(prototype.bits)), wire("{a: 2, list: [3]}"));
	CHECK_EQ(kshape_set_prototype(store, KSHAPE_HANDLE(prototype.bits),
				      OBJECT(handle_at(store, "o"))), -ELOOP);
	CHECK_OK(kshape_set_prototype(store, AT("o"), DOCUMENT("{b: 4}")));
	CHECK_DATUM(value_at(store, "o b"), kshape_int(4));
	CHECK_OK(kshape_set_prototype(store, AT("o"), kshape_null()));
	CHECK_EQ(kshape_get_at(store, AT("o b"), &prototype, NULL, 0), -ENOENT);
}

TEST(a_reader_may_ask_about_objects_but_not_change_or_make_them)
{
	struct kshape_store *writer = named_store_of("{a: 1}"), *reader = open_named(0);
	struct kshape_datum prototype;
	uint32_t handle;

	CHECK_OK(kshape_set_prototype(writer, AT(""), DOCUMENT("{p: 2}")));
	CHECK_EQ(kshape_attributes(reader, AT(""), NAME("a")), 0);
	CHECK_EQ(kshape_restrict(reader, AT(""), KSHAPE_EXTENSIBLE), KSHAPE_EXTENSIBLE);
	CHECK_OK(kshape_prototype(reader, AT(""), &prototype));
	CHECK_DATUM(value_of(reader, prototype.bits, NAME("p")), kshape_int(2));

	CHECK_EQ(kshape_set(reader, prototype.bits, NAME("p"), kshape_null()), -EROFS);
	CHECK_EQ(kshape_define(reader, AT(""), NAME("a"), kshape_null(), 0), -EROFS);
	CHECK_EQ(kshape_set_prototype(reader, AT(""), kshape_null()), -EROFS);
	CHECK_EQ(kshape_restrict(reader, AT(""), KSHAPE_FROZEN), -EROFS);
	CHECK_EQ(kshape_keys(reader, AT(""), &handle), -EROFS);
	CHECK_EQ(kshape_new_from(reader, wire("{}"), &handle), -EROFS);
	CHECK_EQ(kshape_weak_new(reader, KSHAPE_WEAKSET, &handle), -EROFS);
}

TEST(a_weak_entry_goes_when_its_key_is_closed)
{
	struct kshape_store *store = store_of("{}");
	uint32_t key = new_handle(store, KSHAPE_OBJECT), map, set;

	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKMAP, &map));
	CHECK_OK(kshape_weak_new(store, KSHAPE_WEAKSET, &set));
	CHECK_OK(kshape_set_at(store, AT("map"), kshape_container(KSHAPE_WEAKMAP, map)));
	CHECK_OK(kshape_set_at(store, AT("set"), kshape_container(KSHAPE_WEAKSET, set)));
	CHECK_OK(kshape_set(store, map, OBJECT(key), DOCUMENT("[1, 2]")));
	CHECK_OK(kshape_push(store, set, OBJECT(key)));
	CHECK_EQ(kshape_set(store, map, NAME("a"), kshape_null()), -EDOM);
	CHECK_EQ(kshape_clear(store, map), -EOPNOTSUPP);

	CHECK_EQ(settled(store).arrays, 1);
	CHECK_DATUM(value_of(store, map, OBJECT(key)), sized(KSHAPE_ARRAY, 2));
	CHECK_DATUM(value_of(store, set, OBJECT(key)), kshape_bool(true));
	CHECK_DATUM(value_at(store, "map"), sized(KSHAPE_WEAKMAP, 0));
	CHECK_DATUM(value_of(store, handle_at(store, "set"), OBJECT(key)), kshape_bool(true));
	CHECK_DATUM(field(inspect_at(store, "map"), "type"),
		    NAME(kshape_type_name(KSHAPE_WEAKMAP)));
	CHECK_CONTENTS(store, "{map: Map{}, set: Set[]}");

	CHECK_OK(kshape_close_handle(store, key));
	CHECK_EQ(settled(store).arrays, 0);
	CHECK_EQ(stat_of(store).objects, 1);
}
