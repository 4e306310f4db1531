/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libkshape: compiling functions and running queries.  docs/queries.md is the guide.
 *
 * Source becomes code, which needs no store.  Code loaded into a store is a function,
 * which has a number and its own caches and tier.
 */
#ifndef LIBKSHAPE_QUERY_H
#define LIBKSHAPE_QUERY_H

#include <linux/kshape_query.h>

#include "libkshape-syntax.h"

struct kshape_code;
struct kshape_place;
struct kshape_store;

/**
 * kshape_compile() - turn a function of one expression into bytecode
 * @source: such as "u => u.age > 30"
 * @flags: %KSHAPE_PROGRAM_STRICT or 0
 * @code: set to the code, on success
 * @error: filled in after -EINVAL, unless NULL
 */
int kshape_compile(const char *source, uint32_t flags, struct kshape_code **code,
		   struct kshape_text_error *error);

/**
 * struct kshape_scope - the names around a function, whose values it takes as constants
 * @lookup: gives the value of a name, or %KSHAPE_ABSENT
 * @context: for @lookup
 */
struct kshape_scope {
	struct kshape_datum (*lookup)(void *context, const struct kshape_datum *name);
	void *context;
};

/**
 * kshape_compile_node() - kshape_compile() for part of a script
 * @function: a %KSHAPE_NODE_FUNCTION, whose tree must outlast the code
 * @scope: the names around it, or NULL
 * @flags: %KSHAPE_PROGRAM_STRICT or 0
 * @code: set to the code, on success
 * @error: filled in after -EINVAL, unless NULL
 */
int kshape_compile_node(const struct kshape_node *function, const struct kshape_scope *scope,
			uint32_t flags, struct kshape_code **code, struct kshape_text_error *error);

/**
 * kshape_code_free() - release code; functions loaded from it live on
 * @code: the code, or NULL
 */
void kshape_code_free(struct kshape_code *code);

/**
 * kshape_code_program() - find the bytes of code, which start with a &struct kshape_program
 * @code: the code
 */
const struct kshape_buffer *kshape_code_program(const struct kshape_code *code);

/**
 * kshape_code_tree() - find the function that code was compiled from
 * @code: the code
 */
const struct kshape_node *kshape_code_tree(const struct kshape_code *code);

/**
 * kshape_code_origin() - find the construct that an instruction comes from
 * @code: the code
 * @instruction: its number; past the last, the whole function
 */
const struct kshape_node *kshape_code_origin(const struct kshape_code *code, uint64_t instruction);

/**
 * kshape_code_print() - write the bytecode, an instruction a line, safe for a terminal
 * @code: the code
 * @out: where to
 */
int kshape_code_print(const struct kshape_code *code, FILE *out);

/**
 * kshape_function_load() - have the kernel verify a program and keep it
 * @store: the store, which may be open for reading only
 * @program: from kshape_code_program(), or any bytes
 * @function: set to its number, which lasts until it is forgotten or the store is closed
 *
 * Return: -EBADMSG if the verifier refuses it.
 */
int kshape_function_load(struct kshape_store *store, const struct kshape_buffer *program,
			 uint32_t *function);

/**
 * kshape_function_forget() - give up a function
 * @store: the store
 * @function: its number
 */
int kshape_function_forget(struct kshape_store *store, uint32_t function);

/**
 * kshape_function_optimise() - optimise a function at its next call, however cold it is
 * @store: the store
 * @function: its number
 */
int kshape_function_optimise(struct kshape_store *store, uint32_t function);

/**
 * kshape_function_explain() - read a function's tier, calls, deopts, steps and caches
 * @store: the store
 * @function: its number
 * @document: a wire object that describes it is appended here
 */
int kshape_function_explain(struct kshape_store *store, uint32_t function,
			    struct kshape_buffer *document);

/* The row of a fault in kshape_query_call(). */
#define KSHAPE_NO_ROW	UINT64_MAX

/**
 * struct kshape_query - what to do with the rows of an array, Set, Map or object
 * @where: the function that chooses rows by their value and key, or 0 for all
 * @select: the function that gives each chosen row's result, or 0 for its value
 * @limit: stop after this many are chosen; 0 for no limit
 * @buffer: room for a result that is a string longer than %KSHAPE_INLINE_MAX, or NULL.
 *	    If it is too small the error is -ENOBUFS, and the result has the length
 * @buffer_size: bytes at @buffer
 * @fault: after -EDOM, why a row failed; its reason is 0 if the path was wrong instead
 */
struct kshape_query {
	uint32_t where;
	uint32_t select;
	uint64_t limit;
	void *buffer;
	size_t buffer_size;
	struct kshape_fault fault;
};

/**
 * kshape_query_call() - run @query->select once
 * @store: the store, open for writing
 * @query: the query
 * @value: the first argument: a scalar or a kshape_container()
 * @key: the second, likewise
 * @result: set to the result.  Here and below, a container comes with a handle
 */
int kshape_query_call(struct kshape_store *store, struct kshape_query *query,
		      struct kshape_datum value, struct kshape_datum key,
		      struct kshape_datum *result);

/**
 * kshape_query_collect() - make an array of the results: filter, map, or both
 * @store: the store, open for writing
 * @place: the container
 * @query: the query; without @query->where, an array's holes are kept
 * @handle: set to the new array's handle
 */
int kshape_query_collect(struct kshape_store *store, struct kshape_place *place,
			 struct kshape_query *query, uint32_t *handle);

/**
 * kshape_query_count() - count the chosen rows
 * @store: the store
 * @place: the container
 * @query: the query
 * @count: set to how many there are
 */
int kshape_query_count(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_query *query, uint64_t *count);

/**
 * kshape_query_find() - get the first result
 * @store: the store
 * @place: the container
 * @query: the query
 * @result: set to it, or to %KSHAPE_ABSENT if no row is chosen
 */
int kshape_query_find(struct kshape_store *store, struct kshape_place *place,
		      struct kshape_query *query, struct kshape_datum *result);

/**
 * kshape_query_min() - get the least result, of numbers or of strings
 * @store: the store
 * @place: the container
 * @query: the query
 * @result: set to it, or to %KSHAPE_ABSENT if all are null, undefined or NaN
 */
int kshape_query_min(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_query *query, struct kshape_datum *result);

/**
 * kshape_query_max() - kshape_query_min() for the greatest
 * @store: the store
 * @place: the container
 * @query: the query
 * @result: set to it, or to %KSHAPE_ABSENT
 */
int kshape_query_max(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_query *query, struct kshape_datum *result);

/**
 * struct kshape_stream - results that the kernel computes as they are read
 * @fd: reads one wire document a result
 * @pending: bytes read from it
 * @taken: how many of those have been given out
 * @fault: after -EDOM, why a row failed
 */
struct kshape_stream {
	int fd;
	struct kshape_buffer pending;
	size_t taken;
	struct kshape_fault fault;
};

/**
 * kshape_query_stream() - start to read the results
 * @store: the store
 * @place: the container
 * @query: the query
 * @stream: filled in, for kshape_stream_close() whether or not this succeeds
 */
int kshape_query_stream(struct kshape_store *store, struct kshape_place *place,
			struct kshape_query *query, struct kshape_stream *stream);

/**
 * kshape_stream_next() - read one result
 * @stream: the stream
 * @document: set to its wire document, which is lent until the next call
 *
 * Return: 1, 0 after the last, or a negative errno.
 */
int kshape_stream_next(struct kshape_stream *stream, struct kshape_buffer *document);

/**
 * kshape_stream_close() - give up a stream, at its end or before
 * @stream: the stream
 */
void kshape_stream_close(struct kshape_stream *stream);

/**
 * kshape_fault_print() - name a fault's row, construct and types, safe for a terminal
 * @fault: the fault
 * @code: that of the function which @fault->place names; unused for min and max
 * @out: where to; no newline is written
 */
int kshape_fault_print(const struct kshape_fault *fault, const struct kshape_code *code,
		       FILE *out);

#endif /* LIBKSHAPE_QUERY_H */
