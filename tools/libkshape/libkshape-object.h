/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libkshape: objects, weak collections and prepared paths.  docs/objects.md is the guide. */
#ifndef LIBKSHAPE_OBJECT_H
#define LIBKSHAPE_OBJECT_H

#include "libkshape-data.h"

struct kshape_place;
struct kshape_store;

/* No value: kshape_define() then keeps the one that the property has. */
static inline struct kshape_datum kshape_absent(void)
{
	return (struct kshape_datum){ .type = KSHAPE_ABSENT };
}

/**
 * kshape_new_from() - build a container that only its handle holds
 * @store: the store
 * @document: a wire document of a container
 * @handle: set to its handle
 */
int kshape_new_from(struct kshape_store *store, const struct kshape_buffer *document,
		    uint32_t *handle);

/**
 * kshape_define() - give an own property a value and attributes, as defineProperty() does
 * @store: the store
 * @place: the object
 * @name: a string
 * @value: as for kshape_set(); kshape_absent() keeps the old one, or gives a new
 *	   property undefined
 * @attributes: any of %KSHAPE_NONWRITABLE, %KSHAPE_NONENUMERABLE and %KSHAPE_NONCONFIGURABLE
 *
 * Return: -EPERM where JavaScript would throw.
 */
int kshape_define(struct kshape_store *store, struct kshape_place *place, struct kshape_datum name,
		  struct kshape_datum value, uint32_t attributes);

/**
 * kshape_attributes() - look up a property without following prototypes
 * @store: the store
 * @place: the object
 * @name: a string
 *
 * Return: Its attributes, or a negative errno: -ENOENT if it is not the object's own.
 */
int kshape_attributes(struct kshape_store *store, struct kshape_place *place,
		      struct kshape_datum name);

/**
 * kshape_keys() - make an array of an object's own enumerable names, in their order
 * @store: the store, open for writing since the array takes its memory
 * @place: the object
 * @handle: set to the array's handle
 */
int kshape_keys(struct kshape_store *store, struct kshape_place *place, uint32_t *handle);

/**
 * kshape_prototype() - find what an object inherits from
 * @store: the store
 * @place: the object
 * @prototype: set to null, or to an object with a new handle in its @bits
 */
int kshape_prototype(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_datum *prototype);

/**
 * kshape_set_prototype() - change what an object inherits from
 * @store: the store
 * @place: the object
 * @prototype: kshape_null(), or an object as a kshape_container() or a kshape_document()
 *
 * Return: -ELOOP for a cycle or a chain of more than %KSHAPE_DEPTH_MAX prototypes;
 * -EPERM if the object is not extensible.
 */
int kshape_set_prototype(struct kshape_store *store, struct kshape_place *place,
			 struct kshape_datum prototype);

/**
 * kshape_weak_new() - make a collection whose entries go when their keys do
 * @store: the store
 * @type: %KSHAPE_WEAKMAP or %KSHAPE_WEAKSET
 * @handle: set to its handle, which alone holds it
 *
 * kshape_get(), kshape_set(), kshape_push() and kshape_delete() work on it, with a
 * kshape_container() as the key.
 */
int kshape_weak_new(struct kshape_store *store, uint32_t type, uint32_t *handle);

/**
 * kshape_prepare() - have the kernel keep a path, with an inline cache for each name in it
 * @store: the store, open for reading or writing
 * @path: at least one key
 * @prepared: set to the path's number, which serves from any handle
 */
int kshape_prepare(struct kshape_store *store, const struct kshape_buffer *path,
		   uint32_t *prepared);

/**
 * kshape_get_prepared() - kshape_get() through a prepared path
 * @store: the store
 * @handle: where the path starts
 * @prepared: the path's number
 * @value: set to the value
 * @buffer: room for a long string, or NULL
 * @size: bytes at @buffer
 */
int kshape_get_prepared(struct kshape_store *store, uint32_t handle, uint32_t prepared,
			struct kshape_datum *value, void *buffer, size_t size);

/**
 * kshape_set_prepared() - kshape_set() through a prepared path
 * @store: the store
 * @handle: where the path starts
 * @prepared: the path's number
 * @value: the value
 */
int kshape_set_prepared(struct kshape_store *store, uint32_t handle, uint32_t prepared,
			struct kshape_datum value);

/**
 * kshape_release() - give up a prepared path and its caches
 * @store: the store
 * @prepared: the path's number
 */
int kshape_release(struct kshape_store *store, uint32_t prepared);

#endif /* LIBKSHAPE_OBJECT_H */
