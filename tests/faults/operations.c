// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A scenario for each operation code, and more where its arguments choose the path. */
#include "scene.h"

#define KEYED		(MAP | OBJECT | ARRAY)
#define LISTS		(ARRAY | TYPED | FIXED)
#define BOXED		"4611686018427387904"
#define DOCUMENT_TEXT	"{a: [1, 2.5, " LONG_TEXT "], b: Map{" LONG_TEXT ": Set[1]}, a: " BOXED "}"
#define SELECT		"v => ({ name: v.name, more: [v.big, v.n * 4611686018427387904] })"
#define WHERE		"v => v.n < 3 && v.name.includes('twenty')"

static struct kshape_array_op *range_of(struct scene *scene)
{
	return scene->argument;
}

static struct kshape_op *op_of(struct scene *scene)
{
	return scene->argument;
}

static void with_no_target(struct scene *scene)
{
	op_of(scene)->handle = 0;
	op_of(scene)->path_size = 0;
}

static void at_a_far_index(struct scene *scene)
{
	op_of(scene)->key = kshape_int(5000);
}

static void on_a_path(struct scene *scene)
{
	struct kshape_buffer *path = wire("b c " LONG_TEXT " 0");

	op_of(scene)->path = ADDRESS(path->data);
	op_of(scene)->path_size = path->size;
}

static void prepared(struct scene *scene)
{
	struct kshape_op *op = op_of(scene);
	struct kshape_buffer *path = wire("");
	uint32_t number;

	kshape_wire_put(path, op->key);
	CHECK_OK(kshape_prepare(scene->store, path, &number));
	op->flags = KSHAPE_F_PREPARED;
	op->path = number;
	op->key = ABSENT;
}

static void on_a_handle(struct scene *scene)
{
	op_of(scene)->handle = handle_of(scene, "[[1]]");
}

static void on_a_drain(struct scene *scene)
{
	CHECK_OK(kshape_drain(scene->store, AT(""), &op_of(scene)->handle, NULL));
}

static void on_a_function(struct scene *scene)
{
	op_of(scene)->handle = function_of(scene->store, WHERE);
}

static void with_a_program(struct scene *scene)
{
	const char *source = format("v => [v.a.b, v['%0600d']]", 0);

	op_of(scene)->value = kshape_document(program_of(source));
}

/* It must have seen some rows first. */
static void optimised(struct scene *scene)
{
	const struct kshape_query_op *op = scene->argument;
	struct kshape_query query = { .where = op->where };
	uint64_t count;

	CHECK_OK(kshape_query_count(scene->store, AT(""), &query, &count));
	CHECK_OK(kshape_function_optimise(scene->store, op->where));
}

static void expecting_what_is_there(struct scene *scene)
{
	op_of(scene)->result = value_of(scene->store, target_of(scene), op_of(scene)->key);
}

static void of_its_own_image(struct scene *scene)
{
	struct kshape_buffer *image = image_of(scene->store);

	with_no_target(scene);
	range_of(scene)->values = ADDRESS(image->data);
	range_of(scene)->end = (int64_t)image->size;
	CHECK_OK(kshape_set_at(scene->store, AT(""), kshape_string(LONG_TEXT)));
}

/* Larger than the buffer that a document is read through, and than a slab. */
static void with_a_large_document(struct scene *scene)
{
	op_of(scene)->value = DOCUMENT(format("[x%040000d, 1]", 0));
}

static void with_an_empty_weak_set(struct scene *scene)
{
	op_of(scene)->value.type = KSHAPE_WEAKSET;
}

static void counting_values(struct scene *scene)
{
	scene->results = (void *)(uintptr_t)range_of(scene)->values;
	scene->result_stride = sizeof(*scene->results);
	scene->count = &range_of(scene)->count;
	scene->done = (uint32_t *)&op_of(scene)->result.bits;
}

#define OP(name_, traits_, code_, ...) \
	{ .name = (name_), .traits = (traits_), .code = KSHAPE_OP_##code_, __VA_ARGS__ }

const struct scenario operations[] = {
	OP("get", FORM, GET, OLD),
	OP("get a handle", FORM, GET, .flags = KSHAPE_F_HANDLES),
	OP("get what is absent", ONCE, GET, NEW, .error = -ENOENT),
	OP("get a number", ONCE, GET, OLD),
	OP("get by a prepared path", OBJECT, GET, OLD, .adjust = prepared),
	OP("set a new key", KEYED | WEAK | FILLING, SET, NEW, LONG_TEXT),
	OP("set a new key to a number", KEYED | FILLING | ONCE, SET, NEW, "1"),
	OP("set a new key to a container", KEYED | WEAK, SET, NEW, "@{}"),
	OP("set an old key", KEYED | WEAK | TYPED | FIXED, SET, OLD, BOXED),
	OP("set a far index", ARRAY, SET, .value = "1.5", .adjust = at_a_far_index),
	OP("set by a prepared path", OBJECT, SET, NEW, BOXED, .adjust = prepared),
	OP("set a document", ONCE, SET, NEW, DOCUMENT_TEXT),
	OP("set a large document", ONCE, SET, NEW, .adjust = with_a_large_document),
	OP("set the root", ONCE, SET, .value = "[{a: 1}, {a: 2.5}, {b: [1, 2.5, x]}]"),
	OP("set a Map for a Map", MAP, SET, .value = "Map{1: 1, 2: 2, 3: 3, 4: 4, 5: 5}"),
	OP("set a member", SET, SET, NEW, "true"),
	OP("delete", KEYED | SET | WEAK | FIXED, DELETE, OLD),
	OP("push", ARRAY | SET, PUSH, .value = LONG_TEXT),
	OP("push a document", ARRAY | SET, PUSH, .value = "{}"),
	OP("clear", MAP | SET | ARRAY | FIXED, CLEAR),
	OP("new", ONCE, NEW, .adjust = with_an_empty_weak_set),
	OP("new from a document", ONCE, NEW, .value = DOCUMENT_TEXT),
	OP("close", ONCE, CLOSE, .adjust = on_a_handle),
	OP("close a drain", ONCE, CLOSE, .adjust = on_a_drain),
	OP("close a prepared path", ONCE, CLOSE, OLD, .adjust = prepared),
	OP("dump", FORM, DUMP, .stream = READ),
	OP("inspect", FORM, INSPECT, .stream = READ_UNSTABLE),
	OP("inspect in detail", FORM, INSPECT, .flags = KSHAPE_F_DETAIL, .stream = READ_UNSTABLE),
	OP("freeze", OBJECT | ARRAY | FIXED, RESTRICT, .value = "3"),

	OP("define a new name", OBJECT, DEFINE, NEW, BOXED,
	   .flags = KSHAPE_F_ATTRIBUTES(KSHAPE_NONENUMERABLE)),
	OP("define an old name", OBJECT, DEFINE, OLD,
	   .flags = KSHAPE_F_ATTRIBUTES(KSHAPE_NONWRITABLE)),
	OP("attributes", OBJECT, ATTRIBUTES, OLD),
	OP("keys", OBJECT, KEYS),
	OP("prototype", OBJECT, PROTOTYPE),
	OP("set the prototype", OBJECT, SET_PROTOTYPE, .value = "@{other: 1}"),
	OP("prepare", ONCE, PREPARE, .adjust = on_a_path),

	OP("new array", ONCE, NEW_ARRAY, .end = 3000),
	OP("new typed array", ONCE, NEW_ARRAY, .end = 3000, .kind = KSHAPE_INT32),
	OP("array from", LISTS | SET | ONCE, ARRAY_FROM),
	OP("kind", TYPED, KIND),
	OP("shorten", ARRAY | FIXED, SET_LENGTH, .end = 1),
	OP("lengthen", ARRAY, SET_LENGTH, .end = 3000),
	OP("pop", ARRAY | FIXED, POP),
	OP("shift", ARRAY, SHIFT),
	OP("splice", ARRAY, SPLICE, .start = 1, .end = 2, .values = "1.5 " BOXED " []",
	   .flags = KSHAPE_F_HANDLES),
	OP("unshift", ARRAY | FILLING, SPLICE, .values = "1 2"),
	OP("slice", LISTS, SLICE, .start = 1, .end = 4),
	OP("concat", ARRAY | FIXED, CONCAT, .value = "[x]"),
	OP("fill", LISTS, FILL, .value = "4611686018427387905", .start = 1, .end = 4),
	OP("index of", FIXED | TYPED, INDEX_OF, .value = LONG_TEXT),
	OP("includes", FIXED | TYPED, INCLUDES, .value = LONG_TEXT),
	OP("get a range", LISTS, GET_RANGE, .values = "0 0 0 0", .flags = KSHAPE_F_HANDLES,
	   .adjust = counting_values),
	OP("set a range", ARRAY | TYPED, SET_RANGE, .start = 3, .values = "1.5 " BOXED " 3"),
	OP("mmap", TYPED, MMAP, .stream = MAPPED),

	OP("function", ONCE, FUNCTION, .adjust = with_a_program),
	OP("forget", ONCE, FORGET, .adjust = on_a_function),
	OP("explain", ONCE, EXPLAIN, .adjust = on_a_function, .stream = READ_UNSTABLE),
	OP("optimise", ONCE, OPTIMISE, .adjust = on_a_function),
	OP("call", ONCE, CALL, .value = "{n: 1, name: " LONG_TEXT "}", .select = SELECT),
	OP("stream", ROWS, STREAM, .where = WHERE, .select = SELECT, .stream = READ),
	OP("stream to a fault", ROWS, STREAM, .select = "v => v.name + 1", .stream = READ,
	   .error = -EDOM),
	OP("collect", ROWS, COLLECT, .where = WHERE, .select = SELECT),
	OP("collect elements", LISTS | SET, COLLECT, .select = "v => v"),
	OP("find", ROWS, FIND, .where = WHERE, .select = SELECT),
	OP("count", ROWS, COUNT, .where = WHERE),
	OP("count, optimised", ROWS, COUNT, .where = WHERE, .adjust = optimised),
	OP("count to a fault", ROWS, COUNT, .where = "v => v.name + 1", .error = -EDOM),
	OP("min", ROWS, MIN, .select = "v => v.name"),
	OP("max", ROWS, MAX, .select = "v => v.big"),

	OP("add to a new key", KEYED, ADD, NEW, BOXED),
	OP("add to an old key", ONCE, ADD, OLD, "1"),
	OP("add past a word", ONCE, ADD, OLD, BOXED),
	OP("set if absent", KEYED, SET_IF, NEW, LONG_TEXT),
	OP("delete if equal", KEYED, SET_IF, OLD, .adjust = expecting_what_is_there),
	OP("exchange", KEYED, EXCHANGE, OLD, LONG_TEXT),
	OP("exchange the root", ONCE, EXCHANGE, .value = "[]"),
	OP("take the oldest", KEYED | SET, TAKE_OLDEST),
	OP("move to the end", MAP | SET, MOVE_TO_END, OLD),
	OP("drain", KEYED | SET, DRAIN),
	OP("delivered", ONCE, DELIVERED, .adjust = on_a_drain),
	OP("new cache", ONCE, NEW_CACHE, .start = KSHAPE_TTL_MAX, .end = 10),
	OP("save", FORM, SAVE, .adjust = with_no_target, .stream = READ),
	OP("restore", FORM, RESTORE, .end = 1, .adjust = of_its_own_image),
	{}
};
