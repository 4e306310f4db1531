/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libkshape: arrays and typed arrays.  docs/arrays.md is the guide.
 *
 * A signed index is JavaScript's: a negative one counts from the end, and any is
 * clamped to the array, so INT64_MAX is the end.
 */
#ifndef LIBKSHAPE_ARRAY_H
#define LIBKSHAPE_ARRAY_H

#include "libkshape-data.h"

struct kshape_place;
struct kshape_store;

/* A handle as a place: kshape_array_set_length(store, KSHAPE_HANDLE(queue), 0) */
#define KSHAPE_HANDLE(number) (&(struct kshape_place){ .handle = (number) })

/**
 * kshape_array_new() - make an array of holes, as new Array(n) does
 * @store: the store
 * @length: its length
 * @handle: set to its handle, which alone holds it
 */
int kshape_array_new(struct kshape_store *store, uint64_t length, uint32_t *handle);

/**
 * kshape_typed_array_new() - make a typed array of zeros
 * @store: the store
 * @kind: from %KSHAPE_INT8 to %KSHAPE_BIGUINT64
 * @length: its length, which never changes
 * @handle: set to its handle, which alone holds it
 */
int kshape_typed_array_new(struct kshape_store *store, uint32_t kind, uint64_t length,
			   uint32_t *handle);

/**
 * kshape_array_from() - make a packed array, as Array.from() does
 * @store: the store
 * @source: a Set, a Map, an array, or an object with a "length"
 * @handle: set to the new array's handle
 */
int kshape_array_from(struct kshape_store *store, struct kshape_place *source, uint32_t *handle);

/**
 * kshape_array_slice() - copy part of an array
 * @store: the store
 * @place: the array
 * @start: the first index
 * @end: the index after the last
 * @handle: set to the copy's handle
 */
int kshape_array_slice(struct kshape_store *store, struct kshape_place *place, int64_t start,
		       int64_t end, uint32_t *handle);

/**
 * kshape_array_concat() - make an array of the elements of two
 * @store: the store
 * @place: the first array
 * @second: the other, as a kshape_container() or a kshape_document()
 * @handle: set to the new array's handle
 */
int kshape_array_concat(struct kshape_store *store, struct kshape_place *place,
			struct kshape_datum second, uint32_t *handle);

/**
 * kshape_array_kind() - find how an array is stored
 * @store: the store
 * @place: the array
 *
 * Return: Its elements kind, or a negative errno.
 */
int kshape_array_kind(struct kshape_store *store, struct kshape_place *place);

/**
 * kshape_array_index_of() - find an element, as indexOf() does
 * @store: the store
 * @place: the array
 * @value: a scalar or a kshape_container()
 * @start: the first index to look at
 * @index: set to the first index that has it, or to -1
 */
int kshape_array_index_of(struct kshape_store *store, struct kshape_place *place,
			  struct kshape_datum value, int64_t start, int64_t *index);

/**
 * kshape_array_includes() - look for an element, as includes() does
 * @store: the store
 * @place: the array
 * @value: a scalar or a kshape_container()
 * @start: the first index to look at
 *
 * Return: 1 if it is there, 0 if not, or a negative errno.
 */
int kshape_array_includes(struct kshape_store *store, struct kshape_place *place,
			  struct kshape_datum value, int64_t start);

/**
 * struct kshape_range - a request for the elements at consecutive indices
 * @start: the first index
 * @values: filled in; %KSHAPE_ABSENT for a hole
 * @count: room in @values
 * @flags: %KSHAPE_F_HANDLES to open a handle for each container, or 0
 * @buffer: room for strings longer than %KSHAPE_INLINE_MAX, or NULL
 * @buffer_size: bytes at @buffer
 * @done: set to how many were read: fewer at the array's end, or if @buffer fills
 */
struct kshape_range {
	uint64_t start;
	struct kshape_datum *values;
	uint32_t count;
	uint16_t flags;
	void *buffer;
	size_t buffer_size;
	uint32_t done;
};

/**
 * kshape_array_get_range() - read the elements at consecutive indices
 * @store: the store
 * @place: the array
 * @range: the request
 *
 * Return: -ENOBUFS if the first string needs the @range->values[0].len bytes that the
 * buffer lacks.
 */
int kshape_array_get_range(struct kshape_store *store, struct kshape_place *place,
			   struct kshape_range *range);

/**
 * kshape_array_set_range() - store values at consecutive indices, all or none
 * @store: the store
 * @place: the array, which grows as needed
 * @start: the first index
 * @values: each as for kshape_set()
 * @count: how many there are, up to %KSHAPE_VALUES_MAX
 */
int kshape_array_set_range(struct kshape_store *store, struct kshape_place *place, uint64_t start,
			   const struct kshape_datum *values, uint32_t count);

/**
 * kshape_array_set_length() - cut an array short, or add holes at its end
 * @store: the store
 * @place: the array
 * @length: its new length
 */
int kshape_array_set_length(struct kshape_store *store, struct kshape_place *place,
			    uint64_t length);

/**
 * kshape_array_fill() - store one value throughout a range
 * @store: the store
 * @place: the array
 * @value: as for kshape_set(); a document is built once, and shared
 * @start: the first index
 * @end: the index after the last
 */
int kshape_array_fill(struct kshape_store *store, struct kshape_place *place,
		      struct kshape_datum value, int64_t start, int64_t end);

/**
 * kshape_array_pop() - take an array's last element
 * @store: the store
 * @place: the array
 * @value: set to the element; undefined for a hole.  A container comes with a handle
 * @buffer: room for a long string, or NULL
 * @size: bytes at @buffer
 *
 * Return: -ENOENT if the array is empty; -ENOBUFS as from kshape_get().  After any
 * error the element is still there.
 */
int kshape_array_pop(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_datum *value, void *buffer, size_t size);

/**
 * kshape_array_shift() - kshape_array_pop() for the first element
 * @store: the store
 * @place: the array
 * @value: set to the element
 * @buffer: room for a long string, or NULL
 * @size: bytes at @buffer
 */
int kshape_array_shift(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_datum *value, void *buffer, size_t size);

/**
 * kshape_array_splice() - replace part of an array with any number of values
 * @store: the store
 * @place: the array
 * @start: the first index to replace
 * @remove: how many to replace, at most to the end
 * @values: as for kshape_array_set_range()
 * @count: how many there are
 * @removed: unless NULL, set to the handle of a new array of what was there
 */
int kshape_array_splice(struct kshape_store *store, struct kshape_place *place, int64_t start,
			uint64_t remove, const struct kshape_datum *values, uint32_t count,
			uint32_t *removed);

/**
 * kshape_array_unshift() - put values before an array's first element
 * @store: the store
 * @place: the array
 * @values: as for kshape_array_set_range()
 * @count: how many there are
 */
int kshape_array_unshift(struct kshape_store *store, struct kshape_place *place,
			 const struct kshape_datum *values, uint32_t count);

/**
 * kshape_restrict() - prevent extensions, seal or freeze
 * @store: the store
 * @place: an array or an object
 * @integrity: the level to raise it to; %KSHAPE_EXTENSIBLE only asks
 *
 * Return: The level that it now has, or a negative errno.
 */
int kshape_restrict(struct kshape_store *store, struct kshape_place *place, uint32_t integrity);

/**
 * struct kshape_mapping - the numbers of a typed array, shared with the kernel
 * @data: the numbers; NULL if there are none
 * @size: bytes at @data
 * @length: how many numbers that is
 * @kind: their elements kind
 */
struct kshape_mapping {
	void *data;
	size_t size;
	uint32_t length;
	uint32_t kind;
};

/**
 * kshape_array_map() - map a typed array, for use with no system call
 * @store: the store
 * @place: the typed array
 * @flags: %KSHAPE_OPEN_WRITE, or 0 to read only
 * @mapping: filled in.  It stays valid after the array or the store is gone
 *
 * Return: -EROFS for a writable mapping of a store that is open for reading.
 */
int kshape_array_map(struct kshape_store *store, struct kshape_place *place, uint32_t flags,
		     struct kshape_mapping *mapping);

/**
 * kshape_array_unmap() - give up a mapping, and leave it empty
 * @mapping: from kshape_array_map(), or zeros
 */
void kshape_array_unmap(struct kshape_mapping *mapping);

#endif /* LIBKSHAPE_ARRAY_H */
