// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Operations, each with the arguments that it takes, alone or in batches. */
#include <sys/ioctl.h>
#include <sys/param.h>

#include "fuzz.h"

#define MAPS		(1 << KSHAPE_MAP)
#define SETS		(1 << KSHAPE_SET)
#define ARRAYS		(1 << KSHAPE_ARRAY)
#define OBJECTS		(1 << KSHAPE_OBJECT)
#define WEAK		(1 << KSHAPE_WEAKMAP | 1 << KSHAPE_WEAKSET)
#define KEYED		(MAPS | ARRAYS | OBJECTS)
#define ANY		(KEYED | SETS | WEAK)
#define KEY		(1 << 16)
#define VALUE		(1 << 17)
#define START		(1 << 18)
#define END		(1 << 19)
#define VALUES		(1 << 20)
#define HANDLES		(1 << 21)
#define QUERY		(1 << 22)
#define ON_FUNCTION	(1 << 23)
#define OPENS		(1 << 24)
#define REMOVES		(1 << 25)

#define BATCH_MAX	6
#define VALUES_MAX	8

#define OP(code, weight, takes) { KSHAPE_OP_##code, weight, takes }

static const struct operation {
	uint16_t code, weight;
	uint32_t takes;
} operations[] = {
	OP(GET, 8, ANY | KEY | HANDLES),	OP(SET, 16, ANY | KEY | VALUE),
	OP(DELETE, 6, ANY | KEY),		OP(PUSH, 6, ARRAYS | SETS | VALUE),
	OP(CLEAR, 1, MAPS | SETS | ARRAYS),	OP(NEW, 12, 0),
	OP(CLOSE, 3, ANY),			OP(DUMP, 2, ANY | OPENS),
	OP(INSPECT, 2, ANY | OPENS),		OP(RESTRICT, 1, ARRAYS | OBJECTS),
	OP(DEFINE, 3, OBJECTS | KEY | VALUE),	OP(ATTRIBUTES, 1, OBJECTS | KEY),
	OP(KEYS, 1, OBJECTS),			OP(PROTOTYPE, 1, OBJECTS),
	OP(SET_PROTOTYPE, 3, OBJECTS),		OP(PREPARE, 2, 0),
	OP(NEW_ARRAY, 3, END),			OP(ARRAY_FROM, 1, ANY),
	OP(KIND, 1, ARRAYS),			OP(SET_LENGTH, 2, ARRAYS | END),
	OP(POP, 2, ARRAYS | REMOVES),		OP(SHIFT, 2, ARRAYS | REMOVES),
	OP(SPLICE, 4, ARRAYS | START | END | VALUES | HANDLES),
	OP(SLICE, 2, ARRAYS | START | END),	OP(CONCAT, 2, ARRAYS),
	OP(FILL, 2, ARRAYS | VALUE | START | END),
	OP(INDEX_OF, 1, ARRAYS | VALUE | START), OP(INCLUDES, 1, ARRAYS | VALUE | START),
	OP(GET_RANGE, 2, ARRAYS | START | VALUES | HANDLES),
	OP(SET_RANGE, 2, ARRAYS | START | VALUES), OP(MMAP, 1, ARRAYS | OPENS),
	OP(FUNCTION, 8, 0),			OP(FORGET, 1, ON_FUNCTION),
	OP(EXPLAIN, 1, ON_FUNCTION | OPENS),	OP(OPTIMISE, 4, ON_FUNCTION),
	OP(CALL, 3, KEY | VALUE | QUERY),	OP(STREAM, 3, ANY | QUERY | OPENS),
	OP(COLLECT, 4, ANY | QUERY),		OP(FIND, 2, ANY | QUERY),
	OP(COUNT, 3, ANY | QUERY),		OP(MIN, 1, ANY | QUERY),
	OP(MAX, 1, ANY | QUERY),		OP(ADD, 3, KEYED | KEY),
	OP(SET_IF, 3, KEYED | KEY | VALUE),	OP(EXCHANGE, 3, KEYED | KEY | VALUE),
	OP(TAKE_OLDEST, 3, ANY | REMOVES),	OP(MOVE_TO_END, 3, MAPS | SETS | KEY),
	OP(DRAIN, 4, ANY),			OP(DELIVERED, 2, ANY),
	OP(NEW_CACHE, 3, START | END),		OP(SAVE, 1, OPENS),
	OP(RESTORE, 4, 0),
};

static const struct operation *pick_operation(void)
{
	const struct operation *operation = operations;
	uint32_t total = 0, left;

	for (size_t i = 0; i < ARRAY_SIZE(operations); i++)
		total += operations[i].weight;
	for (left = pick(total); left >= operation->weight; operation++)
		left -= operation->weight;
	return operation;
}

static void add_path(struct kshape_op *op)
{
	struct kshape_buffer *path = scratch();

	do {
		kshape_wire_put(path, one_in(3) ? kshape_int(pick_integer()) : pick_name());
	} while (one_in(3));
	spoil(path);
	op->path = ADDRESS(path->data);
	op->path_size = path->size;
}

static void add_target(struct kshape_op *op, uint32_t takes)
{
	op->handle = pick_handle(takes & ANY);
	if (takes & KEY && !one_in(16))
		op->key = pick_key(op->handle);
	if (!one_in(8))
		return;
	if (!world.client->paths || one_in(2)) {
		add_path(op);
	} else {
		op->flags |= KSHAPE_F_PREPARED;
		op->path = 1 + pick(world.client->paths);
	}
	if (one_in(2))
		op->key = ABSENT;
}

static uint32_t pick_function(void)
{
	return one_in(4) ? 0 : world.client->functions - pick(world.client->functions);
}

static struct kshape_datum container_of_type(uint32_t type)
{
	uint32_t handle = pick_handle(1 << type);

	return handle ? kshape_container(type, handle) : kshape_document(pick_document(type));
}

static void add_special_arguments(struct kshape_array_op *range)
{
	struct kshape_op *op = &range->op;
	struct kshape_buffer *image;

	switch (op->code) {
	case KSHAPE_OP_SET:
		if ((1 << world.client->types[op->handle]) & (SETS | 1 << KSHAPE_WEAKSET))
			op->value = kshape_bool(true);
		break;
	case KSHAPE_OP_NEW:
		op->value = one_in(4) ? sized(KSHAPE_MAP + pick(6), 0) :
					kshape_document(pick_document(KSHAPE_MAP + pick(4)));
		break;
	case KSHAPE_OP_RESTRICT:
		op->value = kshape_int(pick(4));
		break;
	case KSHAPE_OP_DEFINE:
		op->flags |= KSHAPE_F_ATTRIBUTES(pick(8));
		op->value = one_in(3) ? ABSENT : op->value;
		break;
	case KSHAPE_OP_SET_PROTOTYPE:
		op->value = one_in(8) ? kshape_null() : container_of_type(KSHAPE_OBJECT);
		break;
	case KSHAPE_OP_PREPARE:
		add_path(op);
		break;
	case KSHAPE_OP_NEW_ARRAY:
		range->kind = one_in(2) ? KSHAPE_INT8 + pick(11) : 0;
		break;
	case KSHAPE_OP_CONCAT:
		op->value = container_of_type(KSHAPE_ARRAY);
		break;
	case KSHAPE_OP_FUNCTION:
		op->value = kshape_document(pick_program());
		break;
	case KSHAPE_OP_ADD:
		op->value = kshape_int(pick_integer());
		break;
	case KSHAPE_OP_SET_IF:
		op->result = one_in(2) ? pick_value() : ABSENT;
		op->value = one_in(4) ? ABSENT : op->value;
		break;
	case KSHAPE_OP_NEW_CACHE:
		range->start = (int64_t)((uint64_t)range->start << 10 * pick(4));
		break;
	case KSHAPE_OP_RESTORE:
		image = pick_image();
		range->values = ADDRESS(image->data);
		range->end = (int64_t)image->size;
		range->start = one_in(4) ? pick_integer() : 0;
	}
}

/* Any byte but those of the two addresses that the kernel writes to. */
static void spoil_operation(struct kshape_array_op *range)
{
	uint64_t buffer = range->op.buffer, values = range->values;

	if (range->op.code != KSHAPE_OP_RESTORE) {
		((uint8_t *)range)[pick(sizeof(*range))] ^= 1 << pick(8);
		range->op.buffer = one_in(8) ? ~0ULL << 12 : buffer;
		range->values = values;
	}
}

static void make_operation(struct kshape_array_op *range, const struct operation *operation)
{
	struct kshape_query_op *query = (void *)range;
	struct kshape_op *op = &range->op;
	uint32_t takes = operation->takes;

	*range = (struct kshape_array_op){ .op.code = operation->code };
	op->buffer_size = one_in(8) ? pick(32) : 6 * KIB;
	op->buffer = ADDRESS(output_room(0, 0)) - op->buffer_size;
	if (takes & ANY)
		add_target(op, takes);
	else if (takes & KEY)
		op->key = pick_scalar();
	op->handle = takes & ON_FUNCTION ? pick_function() : op->handle;
	op->flags |= takes & HANDLES && !one_in(4) ? KSHAPE_F_HANDLES : 0;
	op->flags |= op->code == KSHAPE_OP_INSPECT && one_in(2) ? KSHAPE_F_DETAIL : 0;
	op->value = takes & VALUE ? pick_value() : ABSENT;
	range->start = takes & START ? pick_integer() : 0;
	range->end = takes & END ? pick_integer() : 0;
	if (takes & VALUES) {
		struct kshape_datum *values;

		range->count = pick(VALUES_MAX);
		values = output_room(1, range->count * sizeof(*values));
		range->values = ADDRESS(values);
		for (uint32_t i = 0; i < range->count; i++)
			values[i] = pick_value();
	}
	if (takes & QUERY) {
		query->where = op->code == KSHAPE_OP_CALL || one_in(2) ? 0 : pick_function();
		query->select = pick_function();
		query->limit = one_in(4) ? pick_count() : 0;
		query->fault = ADDRESS(output_room(1, sizeof(struct kshape_fault)));
	}
	add_special_arguments(range);
	if (one_in(24))
		spoil_operation(range);
}

static void trace_datum(const char *name, struct kshape_datum datum)
{
	if (datum.type)
		printf(" %s %u:%#llx/%u", name, datum.type, datum.bits, datum.len);
}

static void trace_bytes(const char *name, uint64_t address, uint64_t size)
{
	printf(" %s ", name);
	for (uint64_t i = 0; i < MIN(size, KIB); i++)
		printf("%02x", ((const uint8_t *)(uintptr_t)address)[i]);
}

static void trace(const struct kshape_array_op *range)
{
	const struct kshape_op *op = &range->op;

	if (!tracing)
		return;
	printf("# op %u flags %#x handle %u path %u start %lld end %lld count %u kind %u", op->code,
	       op->flags, op->handle, op->path_size, range->start, range->end, range->count,
	       range->kind);
	trace_datum("key", op->key);
	trace_datum("value", op->value);
	if (op->code == KSHAPE_OP_RESTORE && range->values)
		trace_bytes("image", range->values, range->end);
	putchar('\n');
}

static bool opens_a_descriptor(uint16_t code)
{
	for (size_t i = 0; i < ARRAY_SIZE(operations); i++)
		if (operations[i].code == code)
			return operations[i].takes & OPENS;
	fail(HERE, "the fuzzer does not know operation %u", code);
}

/* @given is the operation before the kernel wrote to it. */
static void learn(const struct kshape_op *op, const struct kshape_op *given)
{
	struct client *client = world.client;

	if (opens_a_descriptor(op->code)) {
		int *stream = &world.streams[world.next_stream++ % STREAMS];

		close(*stream);
		*stream = (int)op->result.bits;
	} else if (op->code == KSHAPE_OP_FUNCTION) {
		client->functions = MAX(client->functions, op->result.bits);
	} else if (op->code == KSHAPE_OP_PREPARE) {
		client->paths = MAX(client->paths, op->result.bits);
	} else if (op->code == KSHAPE_OP_CLOSE || op->code == KSHAPE_OP_DELIVERED) {
		if (op->handle < HANDLES_KNOWN && !op->flags)
			client->types[op->handle] = KSHAPE_ABSENT;
	} else if (memcmp(&op->result, &given->result, sizeof(op->result)) != 0) {
		learn_datum(op->result);
	}
}

void operate(void)
{
	static const struct kshape_array_op zeros;
	struct kshape_array_op given, range;
	bool is_short;

	make_operation(&given, pick_operation());
	trace(&given);
	range = given;
	is_short = !memcmp(&range.start, &zeros.start, sizeof(range) - sizeof(range.op));
	if (!request(world.client->fd, is_short ? KSHAPE_IOC_OP : KSHAPE_IOC_ARRAY_OP, &range))
		learn(&range.op, &given.op);
}

static void run_batch(const struct kshape_array_op *given, uint32_t count)
{
	struct kshape_array_op *ops = output_room(2, count * sizeof(*ops));
	struct kshape_batch batch = { .ops = ADDRESS(ops), .op_size = sizeof(*ops) };
	int error;

	batch.count = count;
	memcpy(ops, given, count * sizeof(*ops));
	error = request(world.client->fd, KSHAPE_IOC_BATCH, &batch);
	CHECK(error ? batch.done < count || !count : batch.done == count);
	for (uint32_t i = 0; i < batch.done; i++)
		learn(&ops[i].op, &given[i].op);
}

void operate_in_a_batch(void)
{
	struct kshape_array_op given[BATCH_MAX];
	uint32_t count = pick(BATCH_MAX + 1);

	for (uint32_t i = 0; i < count; i++) {
		make_operation(&given[i], pick_operation());
		trace(&given[i]);
	}
	run_batch(given, count);
}

/* One operation on a run of keys, which grows, shrinks and warms what single ones do not. */
void operate_repeatedly(void)
{
	static struct kshape_array_op given[KIB + 1];
	const struct operation *operation = pick_operation();
	bool is_cheap = operation->takes & (KEY | VALUE | REMOVES);
	uint32_t count = pick_count(), stride = one_in(4) ? pick_count() : 1;
	struct kshape_datum key;

	make_operation(&given[0], operation);
	key = given[0].op.key;
	if (!is_cheap || given[0].op.value.len > KSHAPE_INLINE_MAX)
		count %= 20;
	else if (key.type == KSHAPE_STRING || given[0].op.code == KSHAPE_OP_FILL)
		count %= 260;
	trace(&given[0]);
	for (uint32_t i = 1; i < count; i++) {
		given[i] = given[0];
		if (key.type == KSHAPE_STRING && stride)
			given[i].op.key = numbered_name(i);
		else if (key.type == KSHAPE_INT)
			given[i].op.key.bits += (uint64_t)i * stride;
	}
	run_batch(given, count);
}
