/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Maps, Sets (whose values are all true) and the dictionaries of objects. */
#ifndef KSHAPE_TABLE_MAP_H
#define KSHAPE_TABLE_MAP_H

#include <linux/mutex.h>
#include <kshape/inspect.h>
#include <kshape/map.h>

#include "table/table.h"

struct kshape_map {
	struct kshape_container container;
	struct kshape_table __rcu *table;	/* replaced under both locks */
	u64 dead_link;
	struct kshape_store *store;
	struct mutex rehash_mutex;		/* orders rehashes; outside lock */

	/* What writers dirty lies past the cache line that readers need. */
	spinlock_t lock;			/* guards the rest, and the table's contents */
	u32 live;
	struct kshape_rehash *rehash;		/* under way, or NULL */
	bool long_chain;			/* the next rehash changes the hash */
	bool eager;				/* it grows early, for writers that cannot wait */
	u8 floor_bits;				/* of the least capacity that it keeps */
	u8 serves;				/* its type, or KSHAPE_OBJECT; never changes */
	u32 rehashes[KSHAPE_REHASH_CAUSES];
	struct kshape_cache *cache;		/* or NULL; never changes */
	struct list_head in_upkeep;		/* the lock of the store's upkeep */
};

extern const struct kshape_type_ops kshape_map_ops;

static __always_inline struct kshape_map *kshape_as_map(struct kshape_container *container)
{
	return container_of(container, struct kshape_map, container);
}

static __always_inline bool kshape_is_weak(const struct kshape_container *container)
{
	return (kshape_cell_type(&container->cell) | 1) == KSHAPE_WEAKSET;
}

static __always_inline struct kshape_table *kshape_map_table(struct kshape_map *map)
{
	return __kshape_table(&map->container);
}

static __always_inline struct kshape_table *kshape_map_locked_table(struct kshape_map *map)
{
	return rcu_dereference_protected(map->table, lockdep_is_held(&map->lock));
}

/* For a map that nobody else can reach. */
static inline struct kshape_table *kshape_map_private_table(struct kshape_map *map)
{
	return rcu_dereference_protected(map->table, true);
}

/* map.c */
struct kshape_map *kshape_map_create(struct kshape_store *store, u32 serves,
				     struct kshape_table_size size, enum kshape_budget budget);
struct kshape_container *kshape_map_new(struct kshape_store *store, u32 type,
					const struct kshape_limits *limits,
					enum kshape_budget budget);
void kshape_map_preset(struct kshape_map *map, struct kshape_value key, struct kshape_value value);

/* lookup.c */
struct kshape_value kshape_map_get_any(struct kshape_map *map, struct kshape_value key);
void kshape_map_get_many(struct kshape_map *map, struct kshape_entry *entries, unsigned int count);

/* plain.c */
bool kshape_map_try_store(struct kshape_map *map, struct kshape_value key, u64 *word);
int kshape_map_set(struct kshape_map *map, struct kshape_value key, struct kshape_value value);
unsigned int kshape_map_set_run(struct kshape_map *map, const struct kshape_entry *entries,
				unsigned int count);
unsigned int kshape_map_add_run(struct kshape_map *map, struct kshape_entry *entries,
				unsigned int count);
int kshape_map_delete(struct kshape_map *map, struct kshape_value key);
bool kshape_map_try_take_oldest(struct kshape_map *map, struct kshape_entry *taken);

/* write.c */
u64 kshape_map_expunge(struct kshape_container *container, struct kshape_container *key);

/* empty.c */
int kshape_map_clear(struct kshape_map *map);
int kshape_map_drain(struct kshape_map *from, struct kshape_map *to);

/* upkeep.c */
int kshape_upkeep_init(struct kshape_store *store);
void kshape_upkeep_stop(struct kshape_store *store);
void kshape_map_forgo_upkeep(struct kshape_map *map);
void kshape_map_tidy_weak(struct kshape_container *container);

/* cache.c */
int kshape_cache_attach(struct kshape_map *map, const struct kshape_limits *limits);
void kshape_cache_free(struct kshape_map *map);
struct kshape_limits kshape_map_limits(struct kshape_container *container);
u64 kshape_map_deadline(struct kshape_map *map, struct kshape_value key, u64 end);

/* inspect.c */
void kshape_map_info(struct kshape_map *map, struct kshape_table_info *info);
int kshape_map_chain(struct kshape_map *map, u32 bucket, struct kshape_link *links,
		     unsigned int max);
u64 kshape_map_end(struct kshape_map *map);
bool kshape_map_next_chain(struct kshape_map *map, u32 *bucket);

static inline unsigned int kshape_map_read(struct kshape_map *map, struct kshape_cursor *cursor,
					   struct kshape_entry *entries, unsigned int max)
{
	return kshape_table_read(kshape_map_table(map), cursor, entries, max);
}

#endif
