/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libkshape: making and reading values, singly or in wire format. */
#ifndef LIBKSHAPE_DATA_H
#define LIBKSHAPE_DATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <linux/kshape.h>

/**
 * struct kshape_buffer - growing bytes: a document, a path or text; zeros is empty
 * @data: the bytes
 * @size: how many there are; lower it to drop the last ones
 * @capacity: how many fit
 * @error: the first failure to append, so that a writer may check once, at the end
 */
struct kshape_buffer {
	char *data;
	size_t size;
	size_t capacity;
	int error;
};

/* Constructors of data.  One that is given an address borrows the bytes there. */

static inline struct kshape_datum kshape_undefined(void)
{
	return (struct kshape_datum){ .type = KSHAPE_UNDEFINED };
}

static inline struct kshape_datum kshape_null(void)
{
	return (struct kshape_datum){ .type = KSHAPE_NULL };
}

static inline struct kshape_datum kshape_bool(bool value)
{
	return (struct kshape_datum){ .bits = value, .type = KSHAPE_BOOLEAN };
}

static inline struct kshape_datum kshape_int(int64_t value)
{
	return (struct kshape_datum){ .bits = (uint64_t)value, .type = KSHAPE_INT };
}

static inline struct kshape_datum kshape_uint(uint64_t value)
{
	return (struct kshape_datum){
		.bits = value,
		.type = value > INT64_MAX ? KSHAPE_UINT : KSHAPE_INT,
	};
}

static inline struct kshape_datum kshape_double(double value)
{
	struct kshape_datum datum = { .type = KSHAPE_DOUBLE };

	memcpy(&datum.bits, &value, sizeof(value));
	return datum;
}

/* A size that its field cannot hold must stay too large, not wrap. */
static inline uint32_t kshape_size32(size_t size)
{
	return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

/* A string of any bytes. */
static inline struct kshape_datum kshape_bytes(const void *bytes, size_t size)
{
	struct kshape_datum datum = { .type = KSHAPE_STRING, .len = kshape_size32(size) };

	if (size > KSHAPE_INLINE_MAX)
		datum.bits = (uintptr_t)bytes;
	else if (size)
		memcpy(datum.chars, bytes, size);
	return datum;
}

/* A string of the bytes before the NUL. */
static inline struct kshape_datum kshape_string(const char *text)
{
	return kshape_bytes(text, strlen(text));
}

/* The container behind @handle, whose type is @type. */
static inline struct kshape_datum kshape_container(uint32_t type, uint32_t handle)
{
	return (struct kshape_datum){ .bits = handle, .type = type };
}

/* A value for the kernel to build, whole or not at all, from the item in @wire. */
static inline struct kshape_datum kshape_document(const struct kshape_buffer *wire)
{
	return (struct kshape_datum){
		.bits = (uintptr_t)wire->data,
		.type = KSHAPE_DOCUMENT,
		.len = wire->error ? 0 : kshape_size32(wire->size),
	};
}

static inline bool kshape_is_container(uint32_t type)
{
	return type >= KSHAPE_MAP && type <= KSHAPE_WEAKSET;
}

/**
 * kshape_as_bytes() - find the @datum->len bytes of a string, which no NUL follows
 * @datum: a string
 */
static inline const char *kshape_as_bytes(const struct kshape_datum *datum)
{
	return datum->len > KSHAPE_INLINE_MAX ? (const char *)(uintptr_t)datum->bits : datum->chars;
}

/**
 * kshape_as_double() - the double nearest to a number
 * @datum: a number of any type; a whole double comes back from a store as an integer
 */
static inline double kshape_as_double(const struct kshape_datum *datum)
{
	double value;

	if (datum->type == KSHAPE_INT)
		return (double)(int64_t)datum->bits;
	if (datum->type == KSHAPE_UINT)
		return (double)datum->bits;
	memcpy(&value, &datum->bits, sizeof(value));
	return value;
}

/**
 * kshape_buffer_append() - append bytes
 * @buffer: the buffer
 * @bytes: the bytes
 * @size: how many there are
 */
int kshape_buffer_append(struct kshape_buffer *buffer, const void *bytes, size_t size);

/**
 * kshape_buffer_read() - append what a descriptor gives, up to its end or a limit
 * @buffer: the buffer
 * @fd: the descriptor
 * @limit: the size at which @buffer is full
 *
 * Return: 0 at the end of the file, 1 if @buffer is full, or a negative errno.
 */
int kshape_buffer_read(struct kshape_buffer *buffer, int fd, size_t limit);

/**
 * kshape_buffer_free() - release a buffer's memory, and leave it empty
 * @buffer: the buffer
 */
void kshape_buffer_free(struct kshape_buffer *buffer);

/**
 * kshape_wire_put() - append a scalar to a document or a path
 * @wire: the document or path
 * @value: undefined, null, a boolean, a number or a string
 */
int kshape_wire_put(struct kshape_buffer *wire, struct kshape_datum value);

/**
 * kshape_wire_begin() - start a container, whose items come next
 * @wire: the document
 * @type: %KSHAPE_MAP, %KSHAPE_SET, %KSHAPE_ARRAY or %KSHAPE_OBJECT
 */
int kshape_wire_begin(struct kshape_buffer *wire, uint32_t type);

/**
 * kshape_wire_end() - end the innermost container
 * @wire: the document
 */
int kshape_wire_end(struct kshape_buffer *wire);

/**
 * struct kshape_reader - a place in wire bytes
 * @next: the next item
 * @end: the end of the bytes
 */
struct kshape_reader {
	const char *next;
	const char *end;
};

/**
 * kshape_reader() - start to read a document or a path
 * @wire: its bytes, which must stay as they are
 */
static inline struct kshape_reader kshape_reader(const struct kshape_buffer *wire)
{
	const char *end = wire->size ? wire->data + wire->size : wire->data;

	return (struct kshape_reader){ wire->data, end };
}

/**
 * kshape_wire_next() - read one item
 * @reader: the place, which moves only on success
 * @item: set to a scalar, to the type of a container that starts, or to
 *	  %KSHAPE_ABSENT for one that ends.  A long string points into the bytes
 *
 * Return: -ENODATA if no whole item is left, so that a document can be read as
 * it arrives; -EBADMSG for an unknown tag.
 */
int kshape_wire_next(struct kshape_reader *reader, struct kshape_datum *item);

/**
 * kshape_wire_skip() - pass over one value and all that it holds
 * @reader: the place, which moves only on success
 *
 * Return: As kshape_wire_next(), and -ENOENT at the end of a container.
 */
int kshape_wire_skip(struct kshape_reader *reader);

#endif /* LIBKSHAPE_DATA_H */
