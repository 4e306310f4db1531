// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Inline caches: their life, and all that the inline path leaves over. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "core/trace.h"
#include "object/site.h"

/* It fits no shape, and no body either. */
#define WAY_EMPTY	U64_MAX
/* The shape lacks the name.  The inline path never takes such a way. */
#define WAY_LACKS	BIT_ULL(63)

#define PRIMARY_BITS	11
#define SECONDARY_BITS	9

static_assert(KSHAPE_PROPERTIES_MAX <= 1 << KSHAPE_WAY_OFFSET_BITS);

/*
 * Ways that megamorphic sites share, by shape and name.  An entry does not say which
 * name it is for, so it is checked against the shape; no race can then do harm.
 */
struct stub_cache {
	u64 primary[1 << PRIMARY_BITS];
	u64 secondary[1 << SECONDARY_BITS];
};

static struct stub_cache __percpu *stub_caches;

int kshape_sites_init(void)
{
	stub_caches = alloc_percpu(struct stub_cache);
	return stub_caches ? 0 : -ENOMEM;
}

void kshape_sites_exit(void)
{
	rcu_barrier();	/* for prepared paths too */
	free_percpu(stub_caches);
}

static u64 shape_of(u64 way)
{
	return (way & ~WAY_LACKS) >> KSHAPE_WAY_OFFSET_BITS;
}

static u64 way_for(const struct kshape_shape *shape, int offset)
{
	return shape->layout.shape_id << KSHAPE_WAY_OFFSET_BITS | (offset < 0 ? WAY_LACKS : offset);
}

static __always_inline bool way_has(u64 way, const struct kshape_shape *shape,
				    struct kshape_value name)
{
	return way >> KSHAPE_WAY_OFFSET_BITS == shape->layout.shape_id &&
	       kshape_shape_has_at(shape, (u8)way, name);
}

static u64 *secondary_for(struct stub_cache *cache, u32 index, u64 shape_id)
{
	return &cache->secondary[hash_64(shape_id << PRIMARY_BITS | index, SECONDARY_BITS)];
}

static __always_inline u32 primary_index(const struct kshape_shape *shape, struct kshape_value name)
{
	return hash_64(kshape_name_digest(name) * GOLDEN_RATIO_64 + shape->layout.shape_id,
		       PRIMARY_BITS);
}

static int find_in_stubs(const struct kshape_shape *shape, struct kshape_value name,
			 enum kshape_miss *miss)
{
	u64 id = shape->layout.shape_id, way, second;
	u32 index = primary_index(shape, name);
	struct stub_cache *cache = raw_cpu_ptr(stub_caches);
	int offset;

	way = READ_ONCE(cache->primary[index]);
	if (way_has(way, shape, name))
		return (u8)way;
	second = READ_ONCE(*secondary_for(cache, index, id));
	if (way_has(second, shape, name))
		return (u8)second;

	offset = kshape_shape_find(shape, shape->count, name);
	*miss = *miss ?: offset < 0 ? KSHAPE_MISS_ABSENT : KSHAPE_MISS_STUB_CACHE;
	if (offset >= 0) {
		if (way)
			WRITE_ONCE(*secondary_for(cache, index, shape_of(way)), way);
		WRITE_ONCE(cache->primary[index], way_for(shape, offset));
	}
	return offset;
}

static unsigned int ways_filled(const struct kshape_site *site)
{
	unsigned int count = 0;

	while (count < KSHAPE_SITE_WAYS && READ_ONCE(site->ways[count]) != WAY_EMPTY)
		count++;
	return count;
}

/* @from and @to count shapes, and more than there are ways is megamorphic. */
static noinline void trace_state(const struct kshape_site *site, unsigned int from, unsigned int to,
				 enum kshape_miss why)
{
	struct kshape_event event = {
		.id = site->id,
		.from.name = kshape_site_state_name(min_t(u32, from, KSHAPE_POLYMORPHIC)),
		.to.name = kshape_site_state_name(to > KSHAPE_SITE_WAYS ? KSHAPE_MEGAMORPHIC :
						  min_t(u32, to, KSHAPE_POLYMORPHIC)),
		.cause = kshape_miss_name(why),
	};

	kshape_event_set_key(&event, site->name);
	trace_kshape_cache_state(site->store, &event);
}

static void go_megamorphic(struct kshape_site *site, enum kshape_miss why, enum kshape_miss *miss)
{
	trace_state(site, ways_filled(site), KSHAPE_SITE_WAYS + 1, why);
	WRITE_ONCE(site->megamorphic, true);
	*miss = why;
}

/* Return: Whether one of @ways has, or now learns, the answer in *@offset. */
static __always_inline bool find_in_ways(u64 *ways, const struct kshape_shape *shape,
					 struct kshape_value name, int *offset, bool *learnt)
{
	unsigned int i;

	for (i = 0; i < KSHAPE_SITE_WAYS; i++) {
		u64 way = READ_ONCE(ways[i]);

		if (unlikely(way == WAY_EMPTY)) {
			*learnt = true;
			way = way_for(shape, kshape_shape_find(shape, shape->count, name));
			cmpxchg(&ways[i], WAY_EMPTY, way);
			way = READ_ONCE(ways[i]);
		}
		if (shape_of(way) == shape->layout.shape_id) {
			*offset = way & WAY_LACKS ? -1 : (u8)way;
			return true;
		}
	}
	return false;
}

/* A keyed site caches one name.  It knows that name only by a hash, so it checks each answer. */
static int check_key(const struct kshape_shape *shape, struct kshape_value name, int offset,
		     enum kshape_miss *miss)
{
	if (offset >= 0 && kshape_shape_has_at(shape, offset, name))
		return offset;
	*miss = *miss ?: KSHAPE_MISS_ABSENT;
	return kshape_shape_find(shape, shape->count, name);
}

static void note_key(struct kshape_site *site, struct kshape_value name, enum kshape_miss *miss)
{
	u64 hash = kshape_name_digest(name) * GOLDEN_RATIO_64 | 1;
	u64 first = READ_ONCE(site->first_name) ?: cmpxchg(&site->first_name, 0, hash);

	if (first && first != hash)
		go_megamorphic(site, KSHAPE_MISS_SECOND_NAME, miss);
}

/* Return: The offset of @name in @shape, or -1.  *@miss is set if that took a search. */
static __always_inline int find(struct kshape_site *site, const struct kshape_shape *shape,
				struct kshape_value name, bool inherited, enum kshape_miss *miss)
{
	bool keyed = kshape_is_absent(site->name), learnt = false;
	int offset;

	if (keyed && !READ_ONCE(site->megamorphic))
		note_key(site, name, miss);
	if (READ_ONCE(site->megamorphic))
		return find_in_stubs(shape, name, miss);
	if (!find_in_ways(inherited ? site->prototype_ways : site->ways, shape, name, &offset,
			  &learnt)) {
		if (!inherited)
			go_megamorphic(site, KSHAPE_MISS_TOO_MANY_SHAPES, miss);
		return find_in_stubs(shape, name, miss);
	}
	if (unlikely(learnt) && !*miss) {
		unsigned int count = ways_filled(site);

		*miss = inherited ? KSHAPE_MISS_PROTOTYPE :
			count > 1 ? KSHAPE_MISS_NEW_SHAPE : KSHAPE_MISS_FIRST_USE;
		if (!inherited)
			trace_state(site, count - 1, count, *miss);
	}
	return keyed ? check_key(shape, name, offset, miss) : offset;
}

/* For a write, which goes to the object itself. */
int kshape_site_find(struct kshape_site *site, const struct kshape_shape *shape,
		     struct kshape_value name)
{
	enum kshape_miss miss = KSHAPE_MISS_NONE;
	int offset = find(site, shape, name, false, &miss);

	kshape_site_count(site, miss);
	return offset;
}

/* Each prototype is asked by the shape that it has now, so no change needs to tell the sites. */
struct kshape_value kshape_site_load(struct kshape_site *site, struct kshape_container *object,
				     struct kshape_value name)
{
	struct kshape_value value = kshape_absent();
	enum kshape_miss miss = KSHAPE_MISS_NONE;
	struct kshape_container *holder = object;

	kshape_assert_reader();
	while (holder && kshape_is_absent(value)) {
		struct kshape_view view = kshape_object_view(kshape_as_object(holder));

		if (likely(view.shape)) {
			int offset = find(site, view.shape, name, holder != object, &miss);

			if (offset >= 0)
				value = kshape_unpack(READ_ONCE(view.slots[offset]));
		} else {
			miss = miss ?: KSHAPE_MISS_DICTIONARY;
			value = kshape_map_get_any(view.body->dictionary->values, name);
		}
		holder = kshape_view_prototype(view);
	}
	kshape_site_count(site, miss);
	return value;
}

/* Return: The way that has the offset of the site's name in @shape, or 0. */
static __always_inline u64 known_way(const struct kshape_site *site,
				     const struct kshape_shape *shape)
{
	u64 way, found = 0;
	unsigned int i;

	if (READ_ONCE(site->megamorphic)) {
		i = primary_index(shape, site->name);
		way = READ_ONCE(raw_cpu_ptr(stub_caches)->primary[i]);
		return way_has(way, shape, site->name) ? way : 0;
	}
	/* Among several shapes, a branch would often guess wrong. */
#pragma GCC unroll 4
	for (i = 0; i < KSHAPE_SITE_WAYS; i++) {
		way = READ_ONCE(site->ways[i]);
		found |= way & -(u64)(way >> KSHAPE_WAY_OFFSET_BITS == shape->layout.shape_id);
	}
	return found;
}

/* The rest of kshape_site_get(). */
struct kshape_value __kshape_site_get(struct kshape_site *site, struct kshape_container *object)
{
	struct kshape_view view = kshape_object_view(kshape_as_object(object));
	u64 way;

	if (unlikely(kshape_is_absent(site->name)))
		return kshape_absent();
	way = likely(view.shape) ? known_way(site, view.shape) : 0;
	if (unlikely(!way))
		return kshape_site_load(site, object, site->name);
	kshape_site_count(site, KSHAPE_MISS_NONE);
	return kshape_unpack(READ_ONCE(view.slots[(u8)way]));
}
EXPORT_SYMBOL_GPL(__kshape_site_get);

static void free_site(struct rcu_head *rcu)
{
	struct kshape_site *site = container_of(rcu, struct kshape_site, rcu);

	free_percpu(site->counts);
	kvfree(site);
}

/**
 * kshape_site_create() - make an inline cache
 * @store: the store whose objects it is for, and whose debugfs lists it
 * @name: the property's name, a string, which is copied; or %KSHAPE_ABSENT for a keyed
 *	  site, which is for kshape_site_get_key() and kshape_site_set_key()
 *
 * A site is its maker's memory and not the store's, so a reader cannot fill the store.
 *
 * Context: Process context.  May sleep.
 * Return: The site, for kshape_site_destroy(), or an error pointer: -EDOM for any
 * other @name, -ENAMETOOLONG or -ENOMEM.
 */
struct kshape_site *kshape_site_create(struct kshape_store *store, struct kshape_value name)
{
	struct kshape_site *site;
	int err = -ENOMEM;

	if (name.type != KSHAPE_STRING && !kshape_is_absent(name))
		return ERR_PTR(-EDOM);
	if (name.len > KSHAPE_KEY_MAX)
		return ERR_PTR(-ENAMETOOLONG);
	site = kvzalloc(struct_size(site, bytes, name.len), KSHAPE_GFP);
	if (!site)
		return ERR_PTR(-ENOMEM);
	memset64(site->ways, WAY_EMPTY, KSHAPE_SITE_WAYS);
	memset64(site->prototype_ways, WAY_EMPTY, KSHAPE_SITE_WAYS);
	site->store = store;
	if (!kshape_is_absent(name))
		site->name = kshape_string(memcpy(site->bytes, kshape_bytes(&name), name.len),
					   name.len);
	site->counts = alloc_percpu_gfp(struct kshape_site_counts, KSHAPE_GFP);
	if (site->counts)
		err = xa_alloc(&store->sites, &site->id, site, xa_limit_31b, KSHAPE_GFP);
	if (err) {
		free_site(&site->rcu);
		return ERR_PTR(err);
	}
	return site;
}
EXPORT_SYMBOL_GPL(kshape_site_create);

/**
 * kshape_site_destroy() - free an inline cache
 * @site: the site, or %NULL
 *
 * Read sections that have already begun may go on using it.
 *
 * Context: Process context.
 */
void kshape_site_destroy(struct kshape_site *site)
{
	if (!site)
		return;
	xa_erase(&site->store->sites, site->id);
	call_rcu(&site->rcu, free_site);
}
EXPORT_SYMBOL_GPL(kshape_site_destroy);

/* Return: Whether that way is filled.  *@offset is -1 if its shape lacks the name. */
bool kshape_site_way(const struct kshape_site *site, unsigned int index, u64 *shape_id, int *offset)
{
	u64 way = READ_ONCE(site->ways[index]);

	if (way == WAY_EMPTY)
		return false;
	*shape_id = shape_of(way);
	*offset = way & WAY_LACKS ? -1 : (u8)way;
	return true;
}

/**
 * kshape_site_info() - report an inline cache's state
 * @site: the site
 * @info: filled in
 *
 * Context: Any context.
 */
void kshape_site_info(const struct kshape_site *site, struct kshape_site_info *info)
{
	int cpu, offset;

	*info = (struct kshape_site_info){ .last_miss = READ_ONCE(site->last_miss) };
	while (info->count < KSHAPE_SITE_WAYS &&
	       kshape_site_way(site, info->count, &info->shapes[info->count], &offset))
		info->count++;
	info->state = READ_ONCE(site->megamorphic) ? KSHAPE_MEGAMORPHIC :
						     min_t(u32, info->count, KSHAPE_POLYMORPHIC);
	for_each_possible_cpu(cpu) {
		info->hits += READ_ONCE(per_cpu_ptr(site->counts, cpu)->hits);
		info->misses += READ_ONCE(per_cpu_ptr(site->counts, cpu)->misses);
	}
}
EXPORT_SYMBOL_GPL(kshape_site_info);

const char *kshape_site_state_name(enum kshape_site_state state)
{
	static const char *const names[] = {
		"uninitialised", "monomorphic", "polymorphic", "megamorphic",
	};

	return names[state];
}

const char *kshape_miss_name(enum kshape_miss miss)
{
	static const char *const names[] = {
		[KSHAPE_MISS_NONE] = "-",
		[KSHAPE_MISS_FIRST_USE] = "first-use",
		[KSHAPE_MISS_NEW_SHAPE] = "new-shape",
		[KSHAPE_MISS_TOO_MANY_SHAPES] = "too-many-shapes",
		[KSHAPE_MISS_SECOND_NAME] = "second-name",
		[KSHAPE_MISS_STUB_CACHE] = "not-in-stub-cache",
		[KSHAPE_MISS_PROTOTYPE] = "new-prototype-shape",
		[KSHAPE_MISS_DICTIONARY] = "dictionary",
		[KSHAPE_MISS_ABSENT] = "absent",
	};

	return names[miss];
}
