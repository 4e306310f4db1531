// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The longest that a growing Map's lock is held.  Each insertion and each step of a rehash takes
 * it once, so the time of the whole call is an upper bound.  The steps are the module's own, but
 * only a kernel with KUnit exports them.  Not timed is the start of a rehash, which holds the
 * lock to choose a size and then allocates without it.
 */
#include <linux/module.h>
#include <linux/timekeeping.h>

#include "subject.h"
#include "table/rehash.h"

/* The host's interruptions seldom hit the same call twice, and a real cost is there each time. */
#define GROWTHS 3

struct stopwatch {
	u32 *least;	/* for each call in order, its shortest time in any growth */
	size_t calls;
	size_t room;
	u64 total;
};

/* For how long the latest growth was being timed.  Callers hold bench_mutex. */
static u64 exposure;

static void note_call(struct stopwatch *watch, u64 start)
{
	u64 taken = ktime_get_ns() - start;

	watch->total += taken;
	if (watch->calls < watch->room)
		watch->least[watch->calls] = min_t(u64, watch->least[watch->calls], taken);
	watch->calls++;
	cond_resched();
}

/* As kshape_set() would, if the table is full. */
static int make_room(struct kshape_map *map, struct stopwatch *watch)
{
	struct kshape_rehash rehash;
	int more;

	mutex_lock(&map->rehash_mutex);
	more = kshape_rehash_begin(map, &rehash, KSHAPE_NEED_ROOM);
	while (more > 0) {
		u64 start = ktime_get_ns();

		more = kshape_rehash_step(map, &rehash);
		note_call(watch, start);
	}
	mutex_unlock(&map->rehash_mutex);
	return more;
}

static int insert(struct kshape_container *map, u64 key, struct stopwatch *watch)
{
	int err = make_room(kshape_as_map(map), watch);
	u64 start = ktime_get_ns();

	err = err ?: kshape_set(map, kshape_uint(key), kshape_int(bench_value(key)));
	note_call(watch, start);
	return err;
}

static int grow(const struct bench_chunk *all, struct stopwatch *watch)
{
	struct kshape_store_options options = { .max_bytes = S64_MAX };
	struct kshape_store *store = kshape_store_create(&options);
	struct kshape_container *map;
	int err;

	if (IS_ERR(store))
		return PTR_ERR(store);
	watch->calls = 0;
	watch->total = 0;
	map = kshape_new(store, KSHAPE_MAP);
	err = PTR_ERR_OR_ZERO(map);
	bench_for_each_key(key, all)
		err = err ?: insert(map, *key, watch);
	if (!IS_ERR(map))
		kshape_put(map);
	kshape_store_settle(store);
	kshape_store_close(store);
	return err ?: watch->calls > watch->room ? -EOVERFLOW : 0;
}

static int longest_of(unsigned int growths, const struct bench_chunk *all, u64 *nanoseconds)
{
	size_t keys = all->end - all->keys, i;
	struct stopwatch watch = { .room = keys + keys / 16 + 64 };
	int err = 0;

	if (!IS_ENABLED(CONFIG_KUNIT))
		return -EOPNOTSUPP;
	watch.least = kvmalloc_array(watch.room, sizeof(*watch.least), GFP_KERNEL);
	if (!watch.least)
		return -ENOMEM;
	memset32(watch.least, U32_MAX, watch.room);
	while (!err && growths--)
		err = grow(all, &watch);
	*nanoseconds = 0;
	for (i = 0; !err && i < watch.calls; i++)
		*nanoseconds = max_t(u64, *nanoseconds, watch.least[i]);
	exposure = watch.total;
	kvfree(watch.least);
	return err;
}

static int longest_every_time(const struct bench_chunk *all, u64 *nanoseconds)
{
	return longest_of(GROWTHS, all, nanoseconds);
}

static int longest_seen(const struct bench_chunk *all, u64 *nanoseconds)
{
	return longest_of(1, all, nanoseconds);
}

/* What interrupts and the host alone do to a clock that is read for as long. */
static int longest_gap(const struct bench_chunk *all, u64 *nanoseconds)
{
	u64 last = ktime_get_ns(), end = last + exposure;

	*nanoseconds = 0;
	while (last < end) {
		u64 now = ktime_get_ns();

		*nanoseconds = max(*nanoseconds, now - last);
		last = cond_resched() ? ktime_get_ns() : now;
	}
	return 0;
}

const struct bench_subject
	bench_kshape_holds = { .name = "kshape-holds", .longest = longest_every_time },
	bench_kshape_holds_raw = { .name = "kshape-holds-raw", .longest = longest_seen },
	bench_idle_loop = { .name = "idle-loop", .longest = longest_gap };

MODULE_IMPORT_NS(EXPORTED_FOR_KUNIT_TESTING);
