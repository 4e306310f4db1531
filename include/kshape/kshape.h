/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Stores and their containers: Maps, Sets, arrays and objects.
 * docs/kernel-api.md is the guide; each function's kernel-doc is at its definition.
 */
#ifndef _KSHAPE_KSHAPE_H
#define _KSHAPE_KSHAPE_H

#include <kshape/value.h>

struct kshape_store;

/**
 * struct kshape_limits - what makes a Map a cache; zero is no limit
 * @max_entries: the size at which a new key evicts the oldest
 * @ttl_ns: how long an entry lasts once it is inserted or moved to the end
 */
struct kshape_limits {
	u32 max_entries;
	u64 ttl_ns;
};

/**
 * struct kshape_store_options - how to make a store; zero gives each default
 * @name: see &struct kshape_create; %NULL for a store that ends with its last user
 * @max_bytes: the quota; a quarter of RAM by default
 * @root_type: the type of the empty container at the root; an object by default
 * @limits: those of the root, if it is a Map
 * @mode: read and write permission for processes, if @has_mode; 0600 by default
 * @has_mode: whether @mode is given
 */
struct kshape_store_options {
	const char *name;
	u64 max_bytes;
	u32 root_type;
	struct kshape_limits limits;
	umode_t mode;
	bool has_mode;
};

/**
 * struct kshape_entry - a key and its value
 * @key: in an array, the index
 * @value: in a Set, true
 */
struct kshape_entry {
	struct kshape_value key;
	struct kshape_value value;
};

/* Stores.  These may sleep. */
struct kshape_store *kshape_store_create(const struct kshape_store_options *options);
struct kshape_store *kshape_store_open(const char *name);
void kshape_store_close(struct kshape_store *store);
int kshape_store_destroy(struct kshape_store *store);
int kshape_store_protect(struct kshape_store *store);
void kshape_store_unprotect(struct kshape_store *store);
int kshape_store_configure(struct kshape_store *store, const struct kshape_settings *settings);
void kshape_store_stat(struct kshape_store *store, struct kshape_stat *stat);
void kshape_store_settle(struct kshape_store *store);

/* Readers.  These need rcu_read_lock() and nothing else. */
struct kshape_value kshape_root(struct kshape_store *store);
struct kshape_value kshape_get(struct kshape_container *container, struct kshape_value key);
void kshape_get_many(struct kshape_container *container, struct kshape_entry *entries,
		     unsigned int count);
u32 kshape_size(struct kshape_container *container);
unsigned int kshape_read(struct kshape_container *container, struct kshape_cursor *cursor,
			 struct kshape_entry *entries, unsigned int max);
struct kshape_container *kshape_hold(struct kshape_container *container);

static inline bool kshape_has(struct kshape_container *container, struct kshape_value key)
{
	return !kshape_is_absent(kshape_get(container, key));
}

static inline bool kshape_cursor_done(const struct kshape_cursor *cursor)
{
	return cursor->flags & KSHAPE_CURSOR_DONE;
}

/* Writers.  These may sleep, and need a reference to each container they are given. */
struct kshape_container *kshape_new(struct kshape_store *store, u32 type);
struct kshape_container *kshape_cache_new(struct kshape_store *store,
					  const struct kshape_limits *limits);
void kshape_put(struct kshape_container *container);
int kshape_set_root(struct kshape_store *store, struct kshape_value value);
int kshape_set(struct kshape_container *container, struct kshape_value key,
	       struct kshape_value value);
int kshape_set_many(struct kshape_container *container, const struct kshape_entry *entries,
		    unsigned int count, unsigned int *done);
int kshape_push(struct kshape_container *container, struct kshape_value value);
int kshape_delete(struct kshape_container *container, struct kshape_value key);
int kshape_delete_oldest(struct kshape_container *container);
int kshape_clear(struct kshape_container *container);
int kshape_restrict(struct kshape_container *container, u32 integrity);
void kshape_value_put(struct kshape_store *store, struct kshape_value value);

#endif /* _KSHAPE_KSHAPE_H */
