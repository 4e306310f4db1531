// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A Map whose keys collide at will, since they are made from its secret, which no process can
 * read.  A key's upper half is its group and its lower half its number in that.  The members
 * of a group have one hash; number 0 is for a key that is alone and falls where it may.
 */
#include <kshape/inspect.h>
#include <kshape/map.h>

#include "subject.h"

#define GROUPS_MAX BIT(21)

struct colliding {
	struct kshape_store *store;
	struct kshape_container *map;
	u64 salt;
	u32 tried;
	u32 tags[GROUPS_MAX];	/* each gives its group a bucket of its own */
};

struct key_bytes {
	u64 salt;	/* makes a factor 0, so that the hash ignores @member */
	u64 member;
	u64 tag;
	u64 factor;	/* of @tag */
};

static int init(void *table)
{
	struct kshape_store_options options = { .root_type = KSHAPE_MAP, .max_bytes = U64_MAX };
	struct colliding *colliding = table;

	colliding->store = kshape_store_create(&options);
	if (IS_ERR(colliding->store))
		return PTR_ERR(colliding->store);
	rcu_read_lock();
	colliding->map = kshape_root(colliding->store).container;
	colliding->salt = __kshape_table(colliding->map)->hasher.secret.key[1];
	rcu_read_unlock();
	return 0;
}

static void settle(void *table)
{
	kshape_store_settle(((struct colliding *)table)->store);
}

static void destroy(void *table)
{
	kshape_store_close(((struct colliding *)table)->store);
}

/* Two groups in one bucket would wake the guard, and growth only splits buckets. */
static u32 free_tag(struct colliding *colliding)
{
	struct key_bytes bytes = { .salt = colliding->salt, .factor = GOLDEN_RATIO_64 };
	const struct kshape_table *table;
	struct kshape_link link;
	u32 meta;

	rcu_read_lock();
	table = __kshape_table(colliding->map);
	do {
		bytes.tag = ++colliding->tried;
		meta = kshape_probe_bytes(&table->hasher, (char *)&bytes, sizeof(bytes)).meta;
	} while (kshape_table_chain(colliding->map, kshape_bucket_of(table, meta), &link, 1) > 0);
	rcu_read_unlock();
	return bytes.tag;
}

static struct kshape_value spell(struct colliding *colliding, u64 key, struct key_bytes *bytes)
{
	u32 group = upper_32_bits(key);

	*bytes = (struct key_bytes){ colliding->salt, lower_32_bits(key), group, GOLDEN_RATIO_64 };
	if (bytes->member)
		bytes->tag = colliding->tags[group % GROUPS_MAX];
	return kshape_string((char *)bytes, sizeof(*bytes));
}

static int add(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct colliding *colliding = table;
	struct key_bytes bytes;

	bench_for_each_key(key, chunk) {
		u32 *tag = &colliding->tags[upper_32_bits(*key) % GROUPS_MAX];
		int err;

		if (lower_32_bits(*key) && !*tag)
			*tag = free_tag(colliding);
		err = kshape_set(colliding->map, spell(colliding, *key, &bytes), kshape_null());
		if (err)
			return err;
	}
	return 0;
}

/* Each key that is found counts, with 1 in the sum if the table has moved to SipHash. */
static int get(void *table, const struct bench_chunk *chunk, struct bench_tally *tally)
{
	struct colliding *colliding = table;
	struct kshape_container *map = colliding->map;
	struct key_bytes bytes;

	rcu_read_lock();
	bench_for_each_key(key, chunk)
		if (!kshape_is_absent(kshape_map_get(map, spell(colliding, *key, &bytes))))
			bench_count(tally, __kshape_table(map)->hasher.siphash);
	rcu_read_unlock();
	return 0;
}

const struct bench_subject bench_kshape_colliding = {
	.name = "kshape-colliding",
	.size = sizeof(struct colliding),
	.init = init,
	.settle = settle,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = add, [BENCH_GET] = get },
};
