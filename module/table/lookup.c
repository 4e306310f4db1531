// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lookups in a map that are not inline. */
#include "table/map.h"

/* Keys looked up together, so that their cache misses overlap. */
#define GROUP_KEYS	32U

/* The rest of kshape_map_get(). */
struct kshape_value __kshape_map_get(struct kshape_container *map, struct kshape_value key)
{
	const struct kshape_table *table = __kshape_table(map);

	return kshape_table_get(table, kshape_probe_any(&table->hasher, key));
}
EXPORT_SYMBOL_GPL(__kshape_map_get);

/* One copy of kshape_map_get(), for callers to whom a call is nothing. */
struct kshape_value kshape_map_get_any(struct kshape_map *map, struct kshape_value key)
{
	return kshape_map_get(&map->container, key);
}

struct search {
	struct kshape_probe probe;
	void *link;			/* that it has reached */
	const struct kshape_table_entry *entry;	/* behind that, or else the first of all */
};

static __always_inline void fetch(const struct kshape_table *table, struct search *search, u32 link)
{
	search->entry = kshape_link_entry(table, link, false);
	kshape_entry_prefetch(search->entry);
}

/* Neither this nor the next branches: a wrong guess would cost more than the work. */
static __always_inline void fetch_head(const struct kshape_table *table, struct search *search)
{
	u32 link = kshape_link_load(search->link, false);

	fetch(table, search, link & -(u32)kshape_link_admits(link, search->probe.meta, false));
}

/* Pass the fetched entry if it is another key's. */
static __always_inline void pass_other(const struct kshape_table *table, struct search *search)
{
	const struct kshape_table_entry *entry = search->entry;
	/* Entry 0 may be unlinked or half written, so it is never passed. */
	long passes = (entry != table->entries) & (data_race(entry->meta) != search->probe.meta);

	search->link += ((void *)&entry->next - search->link) & -passes;
	fetch(table, search, kshape_link_load(search->link, false));
}

/* Each loop starts the cache misses that the next one needs.  The table is large. */
static __always_inline void get_group(const struct kshape_table *shared, struct search *searches,
				      struct kshape_entry *entries, unsigned int count)
{
	/* Only what never changes, which the compiler can then keep in registers. */
	const struct kshape_table table = {
		.buckets = shared->buckets, .entries = shared->entries, .shift = shared->shift,
	};
	struct search *end = searches + count, *search;
	u32 lens = 0;

	for (search = searches; search < end; search++) {
		search->probe = kshape_probe(&shared->hasher, entries[search - searches].key);
		search->link = kshape_bucket_link(&table,
						  kshape_bucket_of(&table, search->probe.meta),
						  false);
		prefetch(search->link);
		lens |= search->probe.len;
	}
	for (search = searches; search < end; search++)
		fetch_head(&table, search);
	for (search = searches; search < end; search++)
		pass_other(&table, search);
	for (search = searches; unlikely(lens) && search < end; search++)
		prefetch((const void *)data_race(search->entry->key));	/* only a hint */
	for (search = searches; search < end; search++) {
		struct kshape_trail trail = { search->link };
		struct kshape_probe probe = search->probe;
		const struct kshape_table_entry *entry =
			kshape_chain_find(&table, probe, probe.meta, &trail, false);

		entries++->value = kshape_table_value(shared, probe, entry);
	}
}

void kshape_map_get_many(struct kshape_map *map, struct kshape_entry *entries, unsigned int count)
{
	const struct kshape_table *table = kshape_map_table(map);
	struct search searches[GROUP_KEYS];
	unsigned int at;

	if (table->small) {
		for (at = 0; at < count; at++)
			entries[at].value = kshape_map_get(&map->container, entries[at].key);
		return;
	}
	for (at = 0; at < count; at += GROUP_KEYS)
		get_group(table, searches, entries + at, min(count - at, GROUP_KEYS));
}
