// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations on functions, and queries. */
#include <unistd.h>

#include "buffer.h"
#include "store.h"

/* The least that a stream reads at a time. */
#define STREAM_READ_SIZE 65536

int kshape_function_load(struct kshape_store *store, const struct kshape_buffer *program,
			 uint32_t *function)
{
	struct kshape_op *op = OP(FUNCTION, .value = kshape_document(program));

	return program->error ?: obtain(store, KSHAPE_AT(NULL), op, function);
}

int kshape_function_forget(struct kshape_store *store, uint32_t function)
{
	return kshape_op(store, OP(FORGET, .handle = function));
}

int kshape_function_optimise(struct kshape_store *store, uint32_t function)
{
	return kshape_op(store, OP(OPTIMISE, .handle = function));
}

int kshape_function_explain(struct kshape_store *store, uint32_t function,
			    struct kshape_buffer *document)
{
	struct kshape_op op = { .code = KSHAPE_OP_EXPLAIN, .handle = function };

	return kshape_op(store, &op) ?: kshape_read_document((int)op.result.bits, document, NULL);
}

static int run(struct kshape_store *store, struct kshape_place *place, struct kshape_query *query,
	       const struct kshape_op *op, struct kshape_datum *result)
{
	struct kshape_query_op call = {
		.op = *op,
		.where = query->where,
		.select = query->select,
		.limit = query->limit,
		.fault = (uintptr_t)&query->fault,
	};
	int error;

	call.op.buffer = (uintptr_t)query->buffer;
	call.op.buffer_size = kshape_size32(query->buffer_size);
	query->fault = (struct kshape_fault){};
	error = device_call_at(store, place, KSHAPE_IOC_QUERY_OP, &call.op);
	*result = error && error != -ENOBUFS ? kshape_absent() : call.op.result;
	return error;
}

int kshape_query_call(struct kshape_store *store, struct kshape_query *query,
		      struct kshape_datum value, struct kshape_datum key,
		      struct kshape_datum *result)
{
	int error =
		run(store, KSHAPE_AT(NULL), query, OP(CALL, .value = value, .key = key), result);

	query->fault.row = KSHAPE_NO_ROW;
	return error;
}

int kshape_query_collect(struct kshape_store *store, struct kshape_place *place,
			 struct kshape_query *query, uint32_t *handle)
{
	struct kshape_datum result;
	int error = run(store, place, query, OP(COLLECT), &result);

	*handle = (uint32_t)result.bits;
	return error;
}

int kshape_query_count(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_query *query, uint64_t *count)
{
	struct kshape_datum result;
	int error = run(store, place, query, OP(COUNT), &result);

	*count = result.bits;
	return error;
}

int kshape_query_find(struct kshape_store *store, struct kshape_place *place,
		      struct kshape_query *query, struct kshape_datum *result)
{
	return run(store, place, query, OP(FIND), result);
}

int kshape_query_min(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_query *query, struct kshape_datum *result)
{
	return run(store, place, query, OP(MIN), result);
}

int kshape_query_max(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_query *query, struct kshape_datum *result)
{
	return run(store, place, query, OP(MAX), result);
}

int kshape_query_stream(struct kshape_store *store, struct kshape_place *place,
			struct kshape_query *query, struct kshape_stream *stream)
{
	struct kshape_datum result;
	int error = run(store, place, query, OP(STREAM), &result);

	*stream = (struct kshape_stream){ .fd = error ? -1 : (int)result.bits };
	return error;
}

/*
 * Read once, so that results come out as they are found.  Only a result that is already
 * long waits for as much again, since each try goes over it from its start.
 */
static int refill(struct kshape_stream *stream)
{
	struct kshape_buffer *pending = &stream->pending;
	size_t kept = pending->size - stream->taken;
	ssize_t count;

	if (stream->taken)
		memmove(pending->data, pending->data + stream->taken, kept);
	pending->size = kept;
	stream->taken = 0;
	do {
		if (!buffer_reserve(pending, STREAM_READ_SIZE))
			return pending->error;
		count = TEMP_FAILURE_RETRY(read(stream->fd, buffer_tail(pending),
						STREAM_READ_SIZE));
		pending->size += count > 0 ? count : 0;
	} while (count == STREAM_READ_SIZE && pending->size < 2 * kept);
	if (pending->size > kept)
		return 1;
	if (!count)
		return kept ? -EBADMSG : 0;
	return errno == EDOM ? device_call(stream->fd, KSHAPE_IOC_FAULT, &stream->fault) ?: -EDOM :
			       -errno;
}

int kshape_stream_next(struct kshape_stream *stream, struct kshape_buffer *document)
{
	int result;

	do {
		struct kshape_reader reader = kshape_reader(&stream->pending);

		reader.next += stream->taken;
		*document = (struct kshape_buffer){ .data = (char *)reader.next };
		result = kshape_wire_skip(&reader);
		document->size = reader.next - document->data;
		stream->taken += document->size;
		if (result != -ENODATA)
			return result ?: 1;
		result = refill(stream);
	} while (result > 0);
	return result;
}

void kshape_stream_close(struct kshape_stream *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	kshape_buffer_free(&stream->pending);
	*stream = (struct kshape_stream){ .fd = -1 };
}
