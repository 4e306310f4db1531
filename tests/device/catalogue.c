// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "catalogue.h"
#include "sharing.h"

#define USE(name, what, ...) { .code = KSHAPE_OP_##name, .effect = what, __VA_ARGS__ }
#define ON(path) .container = path

const struct use catalogue[] = {
	USE(GET, READS, ON("map"), "a"),
	USE(DUMP, GIVES_FILE, ON("map")),
	USE(INSPECT, GIVES_FILE, ON("object")),
	USE(MMAP, GIVES_FILE, ON("typed")),
	USE(RESTRICT, READS, ON("list"), NULL, "0"),
	USE(ATTRIBUTES, READS, ON("object"), "a"),
	USE(PROTOTYPE, READS, ON("object")),
	USE(KIND, READS, ON("list")),
	USE(INDEX_OF, READS, ON("list"), NULL, "2"),
	USE(INCLUDES, READS, ON("list"), NULL, "2"),
	USE(GET_RANGE, READS, ON("list")),
	USE(PREPARE, READS, ON("object")),
	USE(CLOSE, READS),
	USE(FUNCTION, READS),
	USE(FORGET, READS),
	USE(OPTIMISE, READS),
	USE(EXPLAIN, GIVES_FILE),
	USE(STREAM, GIVES_FILE, ON("list")),
	USE(FIND, READS, ON("list")),
	USE(COUNT, READS, ON("set")),
	USE(MIN, READS, ON("map")),
	USE(MAX, READS, ON("object")),

	USE(NEW, NEEDS_WRITE, .value = "[]"),
	USE(NEW_ARRAY, NEEDS_WRITE, .end = 3),
	USE(NEW_CACHE, NEEDS_WRITE, .end = 3),
	USE(KEYS, NEEDS_WRITE, ON("object")),
	USE(ARRAY_FROM, NEEDS_WRITE, ON("set")),
	USE(SLICE, NEEDS_WRITE, ON("list"), .end = 2),
	USE(CONCAT, NEEDS_WRITE, ON("list"), NULL, "[4]"),
	USE(CALL, NEEDS_WRITE, .value = "1"),
	USE(COLLECT, NEEDS_WRITE, ON("list")),
	USE(SAVE, NEEDS_WRITE),

	USE(SET, CHANGES, ON("map"), "a", "7"),
	USE(SET, CHANGES, ON("map"), "new", LONG_TEXT),
	USE(SET, CHANGES, ON("object"), "a", "7"),
	USE(SET, CHANGES, ON("object"), "new", "[]"),
	USE(SET, CHANGES, ON("dictionary"), "b", "7"),
	USE(SET, CHANGES, ON("dictionary"), "new", "7"),
	USE(SET, CHANGES, ON("list"), "0", "7"),
	USE(SET, CHANGES, ON("typed"), "0", "7"),
	USE(ADD, CHANGES, ON("map"), "a", "1"),
	USE(ADD, CHANGES, ON("object"), "a", "1"),
	USE(ADD, CHANGES, ON("list"), "0", "1"),
	USE(SET_IF, CHANGES, ON("map"), "absent", "1"),
	USE(EXCHANGE, CHANGES, ON("map"), "a", "1"),
	USE(MOVE_TO_END, CHANGES, ON("map"), "a"),
	USE(PUSH, CHANGES, ON("set"), NULL, "7"),
	USE(PUSH, CHANGES, ON("list"), NULL, "7"),
	USE(POP, CHANGES, ON("list")),
	USE(SHIFT, CHANGES, ON("list")),
	USE(SPLICE, CHANGES, ON("list"), .start = 1),
	USE(SET_RANGE, CHANGES, ON("list")),
	USE(SET_RANGE, CHANGES, ON("typed")),
	USE(FILL, CHANGES, ON("list"), NULL, "0.5", .end = 2),
	USE(FILL, CHANGES, ON("typed"), NULL, "5", .end = 2),
	USE(SET_LENGTH, CHANGES, ON("list"), .end = 9),
	USE(DEFINE, CHANGES, ON("object"), "defined", "1"),
	USE(DELETE, CHANGES, ON("object"), "defined"),
	USE(DELETE, CHANGES, ON("dictionary"), "new"),
	USE(DELETE, CHANGES, ON("map"), "b"),
	USE(DELETE, CHANGES, ON("list"), "1"),
	USE(TAKE_OLDEST, CHANGES, ON("set")),
	USE(TAKE_OLDEST, CHANGES, ON("list")),
	USE(TAKE_OLDEST, CHANGES, ON("object")),
	USE(CLEAR, CHANGES, ON("set")),
	USE(CLEAR, CHANGES, ON("other")),
	USE(DRAIN, CHANGES, ON("map")),
	USE(DRAIN, CHANGES, ON("list")),
	USE(DRAIN, CHANGES, ON("object")),
	USE(DELIVERED, NEEDS_WRITE),
	USE(SET_PROTOTYPE, CHANGES, ON("object"), NULL, "{a: 1}"),
	USE(SET_PROTOTYPE, CHANGES, ON("dictionary"), NULL, "{a: 1}"),
	USE(RESTRICT, CHANGES, ON("list"), NULL, "3"),
	USE(RESTRICT, CHANGES, ON("object"), NULL, "1"),
	USE(RESTRICT, CHANGES, ON("dictionary"), NULL, "3"),
	USE(SET, CHANGES, .value = "1"),
	USE(ADD, CHANGES, .value = "1"),
	USE(EXCHANGE, CHANGES, .value = "7"),
	USE(RESTORE, CHANGES),
	{ .code = UINT16_MAX },
};

void stock(struct kshape_store *store)
{
	struct kshape_buffer *document = wire("{map: Map{a: 1, b: 2}, set: Set[1, 2], other: [1],");
	uint32_t typed;

	append(document, "list: [1, 2, 3], object: {a: 1}, dictionary: {a: 1, b: 2}}");
	CHECK_OK(load(store, document));
	CHECK_OK(kshape_delete_at(store, AT("dictionary a")));
	CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT32, 2, &typed));
	settle_at(store, "typed", KSHAPE_ARRAY, typed);
}

static uint32_t latest_drain;

/* Give @whole what a table cannot hold. */
static void complete(struct kshape_store *store, struct kshape_array_op *whole)
{
	static struct kshape_datum values[1];
	struct kshape_op *op = &whole->op;
	struct kshape_query_op query;
	struct kshape_buffer *image;

	switch (op->code) {
	case KSHAPE_OP_CLOSE:
		op->handle = handle_at(store, "");
		break;
	case KSHAPE_OP_FUNCTION:
		op->value = kshape_document(program_of("x => x"));
		break;
	case KSHAPE_OP_FORGET ... KSHAPE_OP_OPTIMISE:
		op->handle = function_of(store, "x => x");
		break;
	case KSHAPE_OP_CALL:
		query = (struct kshape_query_op){ *op, .select = function_of(store, "x => [x]") };
		memcpy(whole, &query, sizeof(query));
		break;
	case KSHAPE_OP_SPLICE:
	case KSHAPE_OP_GET_RANGE:
	case KSHAPE_OP_SET_RANGE:
		values[0] = kshape_int(9);
		whole->values = ADDRESS(values);
		whole->count = ARRAY_SIZE(values);
		break;
	case KSHAPE_OP_DELIVERED:
		op->handle = latest_drain;
		break;
	case KSHAPE_OP_RESTORE:
		image = wire("restored");
		whole->values = ADDRESS(image->data);
		whole->end = (int64_t)image->size;
	}
}

static void aim(struct kshape_store *store, struct kshape_op *op, const char *container,
		enum route route)
{
	struct kshape_buffer *path = wire(container);
	uint32_t prepared;

	if (route == BY_PATH || op->code == KSHAPE_OP_PREPARE) {
		op->path = ADDRESS(path->data);
		op->path_size = path->size;
	} else if (route == BY_PREPARED_PATH) {
		/* With the key in it, so that its inline cache does the write. */
		if (op->key.type)
			CHECK_OK(kshape_wire_put(path, op->key));
		CHECK_OK(kshape_prepare(store, path, &prepared));
		op->key = ABSENT;
		op->flags = KSHAPE_F_PREPARED;
		op->path = prepared;
	} else {
		op->handle = handle_at(store, container);
	}
}

int try_use(struct kshape_store *store, const struct use *use, enum route route,
	    struct kshape_datum *result)
{
	struct kshape_array_op whole = { .op.code = use->code, .start = use->start };
	struct kshape_batch batch = { .ops = ADDRESS(&whole), .count = 1 };
	struct kshape_op *op = &whole.op;
	bool is_long;
	int error;

	note("use %td, of operation %u, by route %d", use - catalogue, use->code, route);
	whole.end = use->end;
	if (use->key)
		op->key = scalar(use->key);
	if (use->value)
		op->value = strpbrk(use->value, "[{") ? DOCUMENT(use->value) : scalar(use->value);
	if (use->container)
		aim(store, op, use->container, route);
	complete(store, &whole);

	/* The quickest route is only for the short form. */
	is_long = whole.start || whole.end || whole.values;
	batch.op_size = is_long ? sizeof(whole) : sizeof(*op);
	if (route == IN_A_BATCH)
		error = call(kshape_fd(store), KSHAPE_IOC_BATCH, &batch);
	else
		error = call(kshape_fd(store), is_long ? KSHAPE_IOC_ARRAY_OP : KSHAPE_IOC_OP, op);
	if (use->code == KSHAPE_OP_DRAIN)
		latest_drain = op->result.bits;
	*result = op->result;
	return error;
}
