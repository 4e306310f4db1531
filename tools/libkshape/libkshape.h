/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libkshape: stores, keys, paths and handles.  docs/library.md is the guide.
 *
 * Unless it says otherwise, a call returns 0 or a negative errno, which
 * kshape_strerror() puts in words.  Any number of threads may share a store,
 * except to wait: see kshape_arm().
 */
#ifndef LIBKSHAPE_H
#define LIBKSHAPE_H

#include "libkshape-array.h"
#include "libkshape-data.h"
#include "libkshape-live.h"
#include "libkshape-object.h"
#include "libkshape-query.h"
#include "libkshape-save.h"
#include "libkshape-text.h"

#define KSHAPE_DEVICE	"/dev/kshape"

/* The handle that is always open: a store's root value. */
#define KSHAPE_ROOT	0

struct kshape_store;

/**
 * struct kshape_create_opts - settings of a new store; 0 leaves one at its default
 * @size: the size of this structure, so that it can grow
 * @max_bytes: the quota; by default a quarter of RAM
 * @root_type: the type of the empty container at the root; by default an object
 * @mode: read and write permission bits; by default 0600
 * @flags: %KSHAPE_CREATE_MODE to take a @mode of 0 literally
 * @max_entries: for a Map at the root, the size at which a new key evicts the oldest
 * @ttl_ns: likewise, how long an entry lasts once inserted or moved to the end
 */
struct kshape_create_opts {
	size_t size;
	uint64_t max_bytes;
	uint32_t root_type;
	uint32_t mode;
	uint64_t flags;
	uint64_t max_entries;
	uint64_t ttl_ns;
};

/* Options in place: kshape_create(name, KSHAPE_CREATE_OPTS(.mode = 0660), &store) */
#define KSHAPE_CREATE_OPTS(...) \
	(&(struct kshape_create_opts){ .size = sizeof(struct kshape_create_opts), __VA_ARGS__ })

/**
 * kshape_create() - make a store, and open it for writing
 * @name: its name, or NULL for a store that ends with its last descriptor
 * @opts: its settings, or NULL
 * @store: set to the open store
 *
 * Return: As in every call that opens the device, -ENODEV if the module is not
 * loaded and -ECONNREFUSED if the caller may not use the device.
 */
int kshape_create(const char *name, const struct kshape_create_opts *opts,
		  struct kshape_store **store);

/**
 * kshape_open() - open a named store
 * @name: its name
 * @flags: %KSHAPE_OPEN_WRITE, or 0 to read only
 * @store: set to the open store
 */
int kshape_open(const char *name, uint32_t flags, struct kshape_store **store);

/**
 * kshape_reopen() - open a store again, with handles and a state of waiting of its own
 * @store: an open store, named or not
 * @flags: %KSHAPE_OPEN_WRITE, or 0 for one that is safe to give to a mere reader
 * @again: set to the same store, opened anew
 *
 * Return: -EROFS if that would give more rights than @store has.
 */
int kshape_reopen(struct kshape_store *store, uint32_t flags, struct kshape_store **again);

/**
 * kshape_from_fd() - use a descriptor that was inherited, or received over a socket
 * @fd: another process's kshape_fd(), with its rights and its handles
 * @store: set to the open store, which then owns @fd
 */
int kshape_from_fd(int fd, struct kshape_store **store);

/**
 * kshape_name() - name an unnamed store, so that others find it only once it is filled
 * @store: the caller's own store, open for writing
 * @name: its name
 *
 * Return: -EEXIST if the name is taken; -EISNAM if the store has one.
 */
int kshape_name(struct kshape_store *store, const char *name);

/**
 * kshape_configure() - change a store's owner, group, mode or quota, all or none
 * @name: its name.  Its mode does not matter, and whoever has it open keeps their rights
 * @settings: the fields that @settings->which selects; its name is not used
 *
 * Return: -EPERM if the caller is not the owner or root, or may not make this change;
 * -EBUSY if the quota is below what is in use.
 */
int kshape_configure(const char *name, const struct kshape_settings *settings);

/**
 * kshape_configure_store() - kshape_configure() for an open store, named or not
 * @store: the store, open for writing
 * @settings: the new settings
 */
int kshape_configure_store(struct kshape_store *store, const struct kshape_settings *settings);

/**
 * kshape_close() - give up a store and its handles; a named store keeps its data
 * @store: an open store that no other thread is using, or NULL
 */
void kshape_close(struct kshape_store *store);

/**
 * kshape_fd() - the descriptor behind a store, which still owns it
 * @store: an open store
 */
int kshape_fd(const struct kshape_store *store);

/**
 * kshape_destroy() - remove a named store; whoever has it open gets -ESTALE
 * @name: its name
 *
 * Return: -EBUSY if a module protects it.
 */
int kshape_destroy(const char *name);

/**
 * kshape_list() - describe the next store that the caller owns or may read
 * @stat: zeros for the first store, then what the last call left there
 *
 * Return: -ENOENT after the last store.
 */
int kshape_list(struct kshape_stat *stat);

/**
 * kshape_stat() - describe an open store
 * @store: the store
 * @stat: set to its settings and use
 */
int kshape_stat(struct kshape_store *store, struct kshape_stat *stat);

/**
 * kshape_get() - read the value of a key
 * @store: the store
 * @handle: the container
 * @key: the key, name or index
 * @value: set to the value; a container comes as its type and size
 * @buffer: room for a string longer than %KSHAPE_INLINE_MAX, or NULL
 * @size: bytes at @buffer
 *
 * Return: -ENOENT if there is no such key; -ENOBUFS if the string needs the
 * @value->len bytes that @buffer lacks.
 */
int kshape_get(struct kshape_store *store, uint32_t handle, struct kshape_datum key,
	       struct kshape_datum *value, void *buffer, size_t size);

/**
 * kshape_set() - give a key a value, adding the key if it is new
 * @store: the store
 * @handle: the container
 * @key: the key, name or index
 * @value: a scalar, a kshape_container() or a kshape_document(); in a Set, true
 */
int kshape_set(struct kshape_store *store, uint32_t handle, struct kshape_datum key,
	       struct kshape_datum value);

/**
 * kshape_delete() - remove a key; in an array, leave a hole
 * @store: the store
 * @handle: the container
 * @key: the key, name or index
 */
int kshape_delete(struct kshape_store *store, uint32_t handle, struct kshape_datum key);

/**
 * kshape_push() - append a value
 * @store: the store
 * @handle: an array or a Set
 * @value: as for kshape_set()
 */
int kshape_push(struct kshape_store *store, uint32_t handle, struct kshape_datum value);

/**
 * kshape_clear() - empty a container
 * @store: the store
 * @handle: a Map, a Set or an array
 */
int kshape_clear(struct kshape_store *store, uint32_t handle);

/**
 * kshape_new() - make an empty container that only its handle holds
 * @store: the store
 * @type: %KSHAPE_MAP, %KSHAPE_SET, %KSHAPE_ARRAY or %KSHAPE_OBJECT
 * @handle: set to its handle
 */
int kshape_new(struct kshape_store *store, uint32_t type, uint32_t *handle);

/**
 * kshape_open_handle() - get a handle to the container that a path leads to
 * @store: the store
 * @from: where the path starts
 * @path: the keys to follow, or NULL for none
 * @handle: set to the new handle
 *
 * Return: -ENOTDIR if the value there is no container.
 */
int kshape_open_handle(struct kshape_store *store, uint32_t from,
		       const struct kshape_buffer *path, uint32_t *handle);

/**
 * kshape_close_handle() - give up a handle
 * @store: the store
 * @handle: the handle
 */
int kshape_close_handle(struct kshape_store *store, uint32_t handle);

/**
 * struct kshape_place - where a call by path acts, and how far it got
 * @handle: where the path starts
 * @path: the keys to follow, from kshape_path_parse() or kshape_wire_put(); or NULL
 * @followed: after -ENOENT, -ENOTDIR, -EDOM or -EOPNOTSUPP, how many keys were followed
 * @reached: then, the type of the value that they led to
 * @cycle: after -EMLINK from kshape_dump(), the keys from the value to the container
 *	   that is inside itself are appended here, unless NULL
 */
struct kshape_place {
	uint32_t handle;
	const struct kshape_buffer *path;
	uint32_t followed;
	uint32_t reached;
	struct kshape_buffer *cycle;
};

/* A path from the root, in place: kshape_delete_at(store, KSHAPE_AT(&path)) */
#define KSHAPE_AT(keys) (&(struct kshape_place){ .path = (keys) })

/**
 * kshape_get_at() - kshape_get() by path
 * @store: the store
 * @place: the value
 * @value: set to the value
 * @buffer: room for a long string, or NULL
 * @size: bytes at @buffer
 */
int kshape_get_at(struct kshape_store *store, struct kshape_place *place,
		  struct kshape_datum *value, void *buffer, size_t size);

/**
 * kshape_set_at() - kshape_set() by path
 * @store: the store
 * @place: where the value goes; with no keys, it replaces the root
 * @value: the value
 */
int kshape_set_at(struct kshape_store *store, struct kshape_place *place,
		  struct kshape_datum value);

/**
 * kshape_delete_at() - kshape_delete() by path
 * @store: the store
 * @place: the value to remove
 */
int kshape_delete_at(struct kshape_store *store, struct kshape_place *place);

/**
 * kshape_push_at() - kshape_push() by path
 * @store: the store
 * @place: an array or a Set
 * @value: the value
 */
int kshape_push_at(struct kshape_store *store, struct kshape_place *place,
		   struct kshape_datum value);

/**
 * kshape_clear_at() - kshape_clear() by path
 * @store: the store
 * @place: a Map, a Set or an array
 */
int kshape_clear_at(struct kshape_store *store, struct kshape_place *place);

/**
 * kshape_dump_fd() - start to read a value and all that it holds
 * @store: the store
 * @place: the value
 *
 * Return: A descriptor that reads its wire document, or a negative errno.
 */
int kshape_dump_fd(struct kshape_store *store, struct kshape_place *place);

/**
 * kshape_dump() - read a value and all that it holds
 * @store: the store
 * @place: the value
 * @document: its wire document is appended here
 *
 * Return: -EMLINK for a cycle; see @place->cycle.
 */
int kshape_dump(struct kshape_store *store, struct kshape_place *place,
		struct kshape_buffer *document);

/**
 * kshape_inspect() - read how a container is laid out
 * @store: the store; bucket chains are shown only if it is open for writing
 * @place: the container
 * @document: a wire object that describes it is appended here
 */
int kshape_inspect(struct kshape_store *store, struct kshape_place *place,
		   struct kshape_buffer *document);

/**
 * kshape_inspect_detail() - read a layout with its holes, changes of kind or shape tree
 * @store: the store
 * @place: the container
 * @document: what kshape_inspect() gives, with those fields added, is appended here
 *
 * It takes time for each entry of a container with holes, or each shape of the store.
 */
int kshape_inspect_detail(struct kshape_store *store, struct kshape_place *place,
			  struct kshape_buffer *document);

/**
 * kshape_op() - run any one operation of the ABI
 * @store: the store
 * @op: the operation, which receives its result
 */
int kshape_op(struct kshape_store *store, struct kshape_op *op);

/**
 * kshape_op_at() - kshape_op() by path
 * @store: the store
 * @place: gives the operation its handle and path
 * @op: the operation, which receives its result
 */
int kshape_op_at(struct kshape_store *store, struct kshape_place *place, struct kshape_op *op);

/**
 * kshape_batch() - run operations in one call, up to the first that fails
 * @store: the store
 * @ops: the operations, which receive their results
 * @count: how many there are
 * @done: set to how many succeeded, unless NULL
 */
int kshape_batch(struct kshape_store *store, struct kshape_op *ops, uint32_t count,
		 uint32_t *done);

/**
 * kshape_pairs() - make a request for the calls below, with no buffer for long strings
 * @handle: the container
 * @pairs: the pairs
 * @count: how many there are
 */
static inline struct kshape_many kshape_pairs(uint32_t handle, struct kshape_pair *pairs,
					      uint32_t count)
{
	return (struct kshape_many){ .handle = handle, .pairs = (uintptr_t)pairs, .count = count };
}

/**
 * kshape_get_many() - fill in each pair's value, or %KSHAPE_ABSENT
 * @store: the store
 * @many: the request; @many->done is short of the count if the buffer fills
 */
int kshape_get_many(struct kshape_store *store, struct kshape_many *many);

/**
 * kshape_set_many() - store each pair, up to the first that fails
 * @store: the store
 * @many: the request; @many->done counts those stored
 */
int kshape_set_many(struct kshape_store *store, struct kshape_many *many);

/**
 * kshape_read() - read a container's next pairs, in order
 * @store: the store
 * @many: the request; repeat it until @many->cursor has %KSHAPE_CURSOR_DONE
 */
int kshape_read(struct kshape_store *store, struct kshape_many *many);

#endif /* LIBKSHAPE_H */
