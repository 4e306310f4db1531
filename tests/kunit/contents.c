// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/sched.h>

#include "contents.h"

#define BATCH 24U

struct kshape_value lookup(struct kshape_container *container, struct kshape_value key)
{
	guard(rcu)();
	return kshape_get(container, key);
}

u32 size_of(struct kshape_container *container)
{
	guard(rcu)();
	return kshape_size(container);
}

unsigned int read_some(struct kshape_container *container, struct kshape_cursor *cursor,
		       struct kshape_entry *entries, unsigned int max)
{
	guard(rcu)();
	return kshape_read(container, cursor, entries, max);
}

void must_set(struct kunit *test, struct kshape_container *container, struct kshape_value key,
	      struct kshape_value value)
{
	KUNIT_ASSERT_EQ_MSG(test, kshape_set(container, key, value), 0, "key %#llx", key.bits);
}

void must_delete(struct kunit *test, struct kshape_container *container, struct kshape_value key)
{
	KUNIT_ASSERT_EQ_MSG(test, kshape_delete(container, key), 0, "key %#llx", key.bits);
}

bool same(struct kunit *test, struct kshape_value got, struct kshape_value want)
{
	if (got.type == want.type && got.len == want.len &&
	    (want.len > KSHAPE_INLINE_MAX ? !memcmp(got.bytes, want.bytes, want.len) :
					    got.bits == want.bits))
		return true;
	kunit_err(test, "got type %u, length %u, bits %#llx; wanted %u, %u, %#llx\n",
		  got.type, got.len, got.bits, want.type, want.len, want.bits);
	return false;
}

bool holds(struct kunit *test, struct kshape_container *container, struct kshape_value key,
	   struct kshape_value want)
{
	return same(test, lookup(container, key), want);
}

bool lacks(struct kunit *test, struct kshape_container *container, struct kshape_value key)
{
	return holds(test, container, key, kshape_absent());
}

/* Whether the cursor gives these entries next, and lookups agree with it. */
bool yields(struct kunit *test, struct kshape_container *container, struct kshape_cursor *cursor,
	    const struct kshape_entry *want, u32 count)
{
	struct kshape_entry got[BATCH];

	while (count && !kshape_cursor_done(cursor)) {
		unsigned int found, i;

		guard(rcu)();
		found = kshape_read(container, cursor, got, min(count, BATCH));
		for (i = 0; i < found; i++, want++, count--)
			if (!same(test, got[i].key, want->key) ||
			    !same(test, got[i].value, want->value) ||
			    !same(test, kshape_get(container, want->key), want->value))
				return false;
	}
	if (count)
		kunit_err(test, "the cursor ended before key %#llx\n", want->key.bits);
	return !count;
}

bool ends(struct kunit *test, struct kshape_container *container, struct kshape_cursor *cursor)
{
	struct kshape_entry extra;

	while (!kshape_cursor_done(cursor))
		if (read_some(container, cursor, &extra, 1))
			return same(test, extra.key, kshape_absent());
	return true;
}

static bool has_size(struct kunit *test, struct kshape_container *container, u32 size)
{
	return same(test, kshape_int(size_of(container)), kshape_int(size));
}

bool has_exactly(struct kunit *test, struct kshape_container *container,
		 const struct kshape_entry *want, u32 count)
{
	struct kshape_cursor cursor = {};

	return yields(test, container, &cursor, want, count) && ends(test, container, &cursor) &&
	       has_size(test, container, count);
}

/* The name is short enough to lie in the value, with a zero after it. */
struct kshape_value name_of(u32 number)
{
	char name[KSHAPE_INLINE_MAX];

	return kshape_string(name, scnprintf(name, sizeof(name), "p%u", number));
}

struct kshape_value key_in(struct kshape_container *container, u32 number)
{
	return kshape_ref(container).type == KSHAPE_OBJECT ? name_of(number) : kshape_int(number);
}

struct kshape_entry entry_in(struct kshape_container *container, u32 number)
{
	bool is_set = kshape_ref(container).type == KSHAPE_SET;

	return (struct kshape_entry){
		.key = key_in(container, number),
		.value = is_set ? kshape_bool(true) : kshape_int(3 * number + 1),
	};
}

/* Return: How many entries it made, having moved *@from past them. */
static u32 next_batch(struct kshape_container *container, struct kshape_entry *batch, u32 *from,
		      u32 to, u32 step)
{
	u32 count;

	for (count = 0; count < BATCH && *from < to; count++, *from += step)
		batch[count] = entry_in(container, *from);
	cond_resched();
	return count;
}

void set_range(struct kunit *test, struct kshape_container *container, u32 from, u32 to)
{
	struct kshape_entry batch[BATCH];
	unsigned int count, done;

	while ((count = next_batch(container, batch, &from, to, 1)))
		KUNIT_ASSERT_EQ(test, kshape_set_many(container, batch, count, &done), 0);
}

void delete_every(struct kunit *test, struct kshape_container *container, u32 from, u32 to,
		  u32 step)
{
	for (; from < to; from += step)
		must_delete(test, container, key_in(container, from));
}

bool yields_every(struct kunit *test, struct kshape_container *container,
		  struct kshape_cursor *cursor, u32 from, u32 to, u32 step)
{
	struct kshape_entry batch[BATCH];
	u32 count;

	while ((count = next_batch(container, batch, &from, to, step)))
		if (!yields(test, container, cursor, batch, count))
			return false;
	return true;
}

/* Whether the range is all that the container holds. */
bool has_range(struct kunit *test, struct kshape_container *container, u32 from, u32 to)
{
	struct kshape_cursor cursor = {};

	return yields_range(test, container, &cursor, from, to) && ends(test, container, &cursor) &&
	       has_size(test, container, to - from);
}

struct kshape_container *new_filled(struct kunit *test, u32 type, u32 count)
{
	struct kshape_container *container = new_container(test, type);

	set_range(test, container, 0, count);
	return container;
}
