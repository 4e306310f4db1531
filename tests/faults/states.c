// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The states in which operations take different paths.  Each is a test. */
#include "scene.h"

#define STATE(name, traits)							\
	static void build_##name(struct scene *scene);				\
	TEST(name)								\
	{									\
		sweep(&(struct state){ traits, build_##name }, #name);		\
	}									\
	static void build_##name(struct scene *scene)

#define SMALL_MAX	254
#define SHAPED_MAX	128
#define HOUR_NS		3600000000000ULL

static void start_with(struct scene *scene, const struct kshape_buffer *document,
		       struct kshape_datum old, struct kshape_datum new)
{
	CHECK_OK(load(scene->store, document));
	scene->keys[OLD] = old;
	scene->keys[NEW] = new;
}

static void set_root(struct scene *scene, uint32_t type, uint32_t handle)
{
	CHECK_OK(kshape_set_at(scene->store, AT(""), kshape_container(type, handle)));
	CHECK_OK(kshape_close_handle(scene->store, handle));
}

static uint64_t capacity_of(struct scene *scene)
{
	return field(inspect_at(scene->store, ""), "table capacity").bits;
}

static void full_table(struct scene *scene, uint32_t type, uint32_t capacity)
{
	struct kshape_buffer *table = wire(type == KSHAPE_MAP ? "Map{0: " LONG_TEXT : "Set[0");

	for (uint32_t i = 1; i < capacity; i++) {
		kshape_wire_put(table, kshape_int(i));
		if (type == KSHAPE_MAP)
			kshape_wire_put(table, kshape_int(i));
	}
	start_with(scene, append(table, "}"), kshape_int(0), kshape_string("new-" LONG_TEXT));
	CHECK_EQ(capacity_of(scene), capacity);
}

/* A table shrinks once less than a quarter of it is in use. */
static void thin_table(struct scene *scene, uint32_t type, uint32_t capacity)
{
	full_table(scene, type, capacity);
	delete_numbers(scene->store, KSHAPE_ROOT, 1, capacity - capacity / 4);
	CHECK_EQ(capacity_of(scene), capacity);
}

STATE(small_map_about_to_grow, MAP | FORM)
{
	full_table(scene, KSHAPE_MAP, 4);
}

STATE(small_map_about_to_shrink, MAP)
{
	thin_table(scene, KSHAPE_MAP, 16);
}

STATE(small_map_about_to_become_large, MAP)
{
	full_table(scene, KSHAPE_MAP, SMALL_MAX);
}

STATE(large_map_about_to_grow, MAP | FORM)
{
	full_table(scene, KSHAPE_MAP, 512);
}

STATE(large_map_about_to_shrink, MAP)
{
	thin_table(scene, KSHAPE_MAP, 512);
}

STATE(map_about_to_be_compacted, MAP)
{
	full_table(scene, KSHAPE_MAP, 16);
	delete_numbers(scene->store, KSHAPE_ROOT, 2, 10);
}

STATE(map_of_long_strings_on_a_long_path, MAP | FORM)
{
	const char *name = format("%0600d", 0), *text = format("x%s", name);

	start_with(scene, wire(format("{a: [{%s: Map{%s: %s, 1: 1}}]}", text, text, text)),
		   kshape_string(text), kshape_string(name));
	scene->path = wire(format("a -1 %s", text));
}

static void full_cache(struct scene *scene, uint64_t ttl_ns)
{
	uint32_t cache;

	CHECK_OK(kshape_cache_new(scene->store, 4, ttl_ns, &cache));
	set_root(scene, KSHAPE_MAP, cache);
	full_table(scene, KSHAPE_MAP, 4);
	CHECK_EQ(stat_of(scene->store).max_entries, 4);
}

STATE(cache_about_to_evict, MAP)
{
	full_cache(scene, 0);
}

STATE(cache_with_lifetimes, MAP | FORM)
{
	full_cache(scene, HOUR_NS);
	scene->has_lifetimes = true;
}

STATE(map_with_a_drain_kept, MAP | FORM)
{
	uint32_t drained;

	full_table(scene, KSHAPE_MAP, 4);
	CHECK_OK(kshape_drain(scene->store, AT(""), &drained, NULL));
	CHECK_OK(kshape_close_handle(scene->store, drained));
	set_numbers(scene->store, KSHAPE_ROOT, 0, 2);
	CHECK_EQ(stat_of(scene->store).undelivered, 1);
}

STATE(set_about_to_grow, SET | FORM)
{
	full_table(scene, KSHAPE_SET, 4);
}

STATE(set_about_to_shrink, SET)
{
	thin_table(scene, KSHAPE_SET, 16);
}

STATE(weak_map, WEAK | FORM)
{
	CHECK_OK(load(scene->store, wire("[{}, {}, {}, {}, {}]")));
	scene->handle = new_handle(scene->store, KSHAPE_WEAKMAP);
	for (int i = 0; i < 5; i++) {
		scene->keys[OLD] = scene->keys[NEW];
		scene->keys[NEW] = kshape_container(KSHAPE_OBJECT,
						    handle_at(scene->store, format("%d", i)));
		if (i)
			CHECK_OK(kshape_set(scene->store, scene->handle, scene->keys[OLD],
					    kshape_int(i)));
	}
	CHECK_OK(kshape_push(scene->store, KSHAPE_ROOT,
			     kshape_container(KSHAPE_WEAKMAP, scene->handle)));
}

static void object_of(struct scene *scene, unsigned int names, const char *old)
{
	struct kshape_buffer *object = wire("{p0: " LONG_TEXT);

	for (unsigned int i = 1; i < names; i++)
		append(object, format("p%u: %u", i, i));
	start_with(scene, append(object, "}"), kshape_string(old), kshape_string("new-" LONG_TEXT));
}

STATE(shaped_object, OBJECT | FORM)
{
	object_of(scene, 2, "p0");
}

STATE(shaped_object_at_its_last_name, OBJECT)
{
	object_of(scene, 3, "p2");
}

STATE(shaped_object_about_to_become_a_dictionary, OBJECT)
{
	object_of(scene, SHAPED_MAX, "p127");
}

STATE(dictionary_object, OBJECT | FORM)
{
	object_of(scene, 4, "p0");
	CHECK_OK(kshape_delete(scene->store, KSHAPE_ROOT, kshape_string("p1")));
}

STATE(object_with_a_prototype, OBJECT | FORM)
{
	uint32_t prototype = handle_of(scene, "{inherited: 1}");

	object_of(scene, 2, "p0");
	CHECK_OK(kshape_set_prototype(scene->store, AT(""),
				      kshape_container(KSHAPE_OBJECT, prototype)));
}

static void check_kind(struct scene *scene, int kind)
{
	CHECK_EQ(kshape_array_kind(scene->store, AT("")), kind);
}

/* A loaded array has no room to spare. */
static void array_of(struct scene *scene, const char *text, int kind)
{
	CHECK_OK(load(scene->store, wire(text)));
	scene->keys[OLD] = kshape_int(0);
	scene->keys[NEW] = kshape_int(value_at(scene->store, "").len);
	if (kind % 2)
		CHECK_OK(kshape_delete(scene->store, KSHAPE_ROOT, kshape_int(2)));
	check_kind(scene, kind);
}

STATE(packed_integers, ARRAY | FORM)
{
	array_of(scene, "[1, 2, 3, 4]", KSHAPE_PACKED_SMI);
}

STATE(holey_integers, ARRAY)
{
	array_of(scene, "[1, 2, 3, 4]", KSHAPE_HOLEY_SMI);
}

/* As elements, these doubles need boxes. */
STATE(packed_doubles, ARRAY | FORM)
{
	array_of(scene, "[1, 1.0e300, 2.5, 2.0e300]", KSHAPE_PACKED_DOUBLE);
}

STATE(holey_doubles, ARRAY)
{
	array_of(scene, "[1, 1.0e300, 2.5, 2.0e300]", KSHAPE_HOLEY_DOUBLE);
}

STATE(packed_elements, ARRAY | FORM)
{
	array_of(scene, "[" LONG_TEXT ", 2, 3, [4]]", KSHAPE_PACKED_ELEMENTS);
}

STATE(holey_elements, ARRAY)
{
	array_of(scene, "[" LONG_TEXT ", 2, 3, [4]]", KSHAPE_HOLEY_ELEMENTS);
}

STATE(array_about_to_be_trimmed, ARRAY)
{
	array_of(scene, "[1, 2, 3, 4]", KSHAPE_PACKED_SMI);
	CHECK_OK(kshape_push(scene->store, KSHAPE_ROOT, kshape_int(5)));
	CHECK_OK(kshape_array_set_length(scene->store, AT(""), 4));
}

static void sparse_array(struct scene *scene, uint32_t further)
{
	array_of(scene, "[1]", KSHAPE_PACKED_SMI);
	CHECK_OK(kshape_set(scene->store, KSHAPE_ROOT, kshape_int(2000), kshape_int(1)));
	set_numbers(scene->store, KSHAPE_ROOT, 1, further);
	scene->keys[NEW] = kshape_int(1000);
	check_kind(scene, KSHAPE_DICTIONARY);
}

STATE(dictionary_array, ARRAY | FORM)
{
	sparse_array(scene, 3);
}

STATE(dictionary_array_about_to_become_dense, FILLING)
{
	sparse_array(scene, 170);
}

STATE(nonextensible_array, FIXED | FORM)
{
	array_of(scene, "[1, 2, 3, 4]", KSHAPE_PACKED_SMI);
	CHECK_EQ(kshape_restrict(scene->store, AT(""), KSHAPE_NONEXTENSIBLE), KSHAPE_NONEXTENSIBLE);
}

STATE(typed_array, TYPED | FORM)
{
	uint32_t array;

	CHECK_OK(kshape_typed_array_new(scene->store, KSHAPE_FLOAT64, 8, &array));
	set_root(scene, KSHAPE_ARRAY, array);
	scene->keys[OLD] = kshape_int(0);
}

#define RECORD(n) " {n: " #n ", name: " LONG_TEXT #n ", big: " #n ".0e300}"

STATE(array_of_records, ROWS)
{
	array_of(scene, "[" RECORD(1) RECORD(2) "{name: x, n: 3}]", KSHAPE_PACKED_ELEMENTS);
}

STATE(map_of_records, ROWS)
{
	CHECK_OK(load(scene->store, wire("Map{" LONG_TEXT RECORD(1) "7" RECORD(2) "}")));
}

/* Shared containers and strings, a cycle, and nesting too deep for an image to write in place. */
STATE(graph, FORM)
{
	struct kshape_store *store = scene->store;
	const char *text = format("{text: x%0300d, deep: [[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]}", 0);
	uint32_t ring = handle_of(scene, "[1]");

	start_with(scene, wire(text), kshape_string("deep"), ABSENT);
	CHECK_OK(kshape_set_at(store, AT("a"), kshape_container(KSHAPE_ARRAY, ring)));
	CHECK_OK(kshape_set_at(store, AT("b"), kshape_container(KSHAPE_ARRAY, ring)));
	CHECK_OK(kshape_push(store, ring, kshape_container(KSHAPE_ARRAY, ring)));
	CHECK_OK(kshape_define(store, AT(""), kshape_string("a"), ABSENT, KSHAPE_NONENUMERABLE));
	CHECK_OK(kshape_define(store, AT(""), kshape_string("b"), ABSENT, KSHAPE_NONENUMERABLE));
}

STATE(any_store, ONCE)
{
	start_with(scene, wire("Map{a: 1, b: {c: 2}}"), kshape_string("a"), kshape_string("new"));
}
