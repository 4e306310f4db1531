// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Queries over rows that change shape under them.  In every row, y is 3x + 1. */
#include "stress.h"

#define ROWS	"rows"
#define COUNT	100
#define ORDERS	6

/* The same names in another order: a read at the wrong offset gets another field. */
static void put_row(struct kshape_buffer *document, uint32_t order)
{
	static const char *const orders[ORDERS] = { "xyz", "yzx", "zxy", "xzy", "yxz", "zyx" };
	int64_t x = random_below(1000), fields[] = { x, 3 * x + 1, -1 };

	kshape_wire_begin(document, KSHAPE_OBJECT);
	for (const char *name = orders[order]; *name; name++) {
		kshape_wire_put(document, kshape_bytes(name, 1));
		kshape_wire_put(document, kshape_int(fields[*name - 'x']));
	}
	kshape_wire_end(document);
}

void renew_rows(struct kshape_store *store)
{
	struct kshape_buffer *document = scratch();
	uint32_t orders = 1 + random_below(ORDERS);

	kshape_wire_begin(document, KSHAPE_ARRAY);
	for (uint32_t i = 0; i < COUNT; i++)
		put_row(document, random_below(orders));
	kshape_wire_end(document);
	MUST(kshape_set_at(store, at_member(ROWS), kshape_document(document)));
}

/* Changing z widens a field, and deleting it moves the others or makes a dictionary. */
ROLE(row_writer, 128, 0)
{
	struct kshape_buffer *bytes = scratch();
	struct kshape_datum index = kshape_int(random_below(COUNT));
	struct text text;

	if (!session.step) {
		renew_rows(session.store);
	} else if (ONE_IN(4)) {
		put_row(bytes, random_below(ORDERS));
		MUST(kshape_op_at(session.store, at_member(ROWS),
				  OP(SET, .key = index, .value = kshape_document(bytes))));
	} else {
		kshape_wire_put(bytes, kshape_string(ROWS));
		kshape_wire_put(bytes, index);
		kshape_wire_put(bytes, kshape_string("z"));
		if (ONE_IN(8))
			MAY(kshape_delete_at(session.store, KSHAPE_AT(bytes)), -ENOENT);
		else
			MUST(kshape_set_at(session.store, KSHAPE_AT(bytes),
					   make_proof(0, random_below(FORMS), 0, &text)));
	}
}

/* As function_of(), on a store that may go at any time. */
static uint32_t session_function(const char *source)
{
	struct kshape_code *code;
	uint32_t function;
	int error;

	CHECK_OK(kshape_compile(source, 0, &code, NULL));
	error = kshape_function_load(session.store, kshape_code_program(code), &function);
	kshape_code_free(code);
	MUST(error);
	return function;
}

static void check_count(struct kshape_place *place, uint32_t where, uint64_t limit)
{
	struct kshape_query query = { .where = where, .limit = limit };
	uint64_t sound_rows;

	MUST(kshape_query_count(session.store, place, &query, &sound_rows));
	CHECK_EQ(sound_rows, limit ?: COUNT);
}

static bool has_deoptimised(uint32_t function)
{
	struct kshape_buffer *description = scratch();

	MUST(kshape_function_explain(session.store, function, description));
	return memmem(description->data, description->size, "wrong-shape", strlen("wrong-shape"));
}

/* Its functions are optimised for the first row alone, so their guards have work to do. */
ROLE(querier, 16, 0)
{
	static struct kshape_query constant;
	static uint32_t is_sound_row;
	struct kshape_datum result;

	if (!session.step) {
		constant.select = session_function("r => r.y - 3 * r.x");
		is_sound_row = session_function("r => r.x >= 0 && r.y === 3 * r.x + 1");
		check_count(at_member(ROWS), is_sound_row, 1);
	}
	MUST(kshape_function_optimise(session.store, is_sound_row));
	check_count(at_member(ROWS), is_sound_row, 0);
	if (!session.step)
		board->feats[DEOPTS] += has_deoptimised(is_sound_row);
	if (ONE_IN(2))
		MUST(kshape_query_min(session.store, at_member(ROWS), &constant, &result));
	else
		MUST(kshape_query_max(session.store, at_member(ROWS), &constant, &result));
	CHECK_DATUM(result, kshape_int(1));
}

/* Each step leaves two containers a row for the workers to free. */
ROLE(garbage_querier, 32, 0)
{
	static struct kshape_query pairs;
	static uint32_t is_sound_pair;
	uint32_t results;

	if (!session.step) {
		pairs.select = session_function("r => ({row: r, pair: [r.x, r.y]})");
		is_sound_pair = session_function("p => p.pair[1] === 3 * p.row.x + 1");
	}
	MUST(kshape_query_collect(session.store, at_member(ROWS), &pairs, &results));
	check_count(KSHAPE_HANDLE(results), is_sound_pair, 0);
	MUST(kshape_close_handle(session.store, results));
}

static int check_stream(struct kshape_stream *stream, struct walk *walk)
{
	struct kshape_buffer row;
	int more;

	while ((more = kshape_stream_next(stream, &row)) > 0) {
		struct kshape_reader reader = kshape_reader(&row);
		struct kshape_datum key, value;

		CHECK_EQ(next_item(&reader).type, KSHAPE_ARRAY);
		key = next_item(&reader);
		value = next_unwrapped(&reader);
		/* A Set's row has its member twice. */
		if (walk->arena == SET)
			value = kshape_bool(is_same(key, value));
		check_entry(walk, key, value);
	}
	return more;
}

ROLE(streamer, 16, 0)
{
	static struct kshape_query entries;
	struct walk walk = { .arena = random_below(ARENAS) };
	struct kshape_stream stream;
	int error;

	if (!session.step)
		entries.select = session_function("(value, key) => [key, value]");
	error = kshape_query_stream(session.store, at_arena(walk.arena), &entries, &stream);
	error = error ?: check_stream(&stream, &walk);
	kshape_stream_close(&stream);
	MUST(error);
	check_end(&walk);
}
