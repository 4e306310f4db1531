/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Writing containers and checking what they hold.  A check that returns false
 * has logged why, and leaves the verdict to its caller, whose line is reported.
 */
#ifndef KSHAPE_TEST_CONTENTS_H
#define KSHAPE_TEST_CONTENTS_H

#include "fixture.h"

/* Each is one read section.  What they lend lasts only while the container keeps it. */
struct kshape_value lookup(struct kshape_container *container, struct kshape_value key);
u32 size_of(struct kshape_container *container);
unsigned int read_some(struct kshape_container *container, struct kshape_cursor *cursor,
		       struct kshape_entry *entries, unsigned int max);

void must_set(struct kunit *test, struct kshape_container *container, struct kshape_value key,
	      struct kshape_value value);
void must_delete(struct kunit *test, struct kshape_container *container, struct kshape_value key);

/* Stricter than kshape_equal(): -0 is not 0. */
bool same(struct kunit *test, struct kshape_value got, struct kshape_value want);
bool holds(struct kunit *test, struct kshape_container *container, struct kshape_value key,
	   struct kshape_value want);
bool lacks(struct kunit *test, struct kshape_container *container, struct kshape_value key);
bool yields(struct kunit *test, struct kshape_container *container, struct kshape_cursor *cursor,
	    const struct kshape_entry *want, u32 count);
bool ends(struct kunit *test, struct kshape_container *container, struct kshape_cursor *cursor);
bool has_exactly(struct kunit *test, struct kshape_container *container,
		 const struct kshape_entry *want, u32 count);

/* Numbered entries suit any container: an object's keys are names, and a Set's values true. */
struct kshape_value name_of(u32 number);
struct kshape_value key_in(struct kshape_container *container, u32 number);
struct kshape_entry entry_in(struct kshape_container *container, u32 number);

/* A range is the numbered entries from @from up to, but without, @to. */
void set_range(struct kunit *test, struct kshape_container *container, u32 from, u32 to);
void delete_every(struct kunit *test, struct kshape_container *container, u32 from, u32 to,
		  u32 step);
bool yields_every(struct kunit *test, struct kshape_container *container,
		  struct kshape_cursor *cursor, u32 from, u32 to, u32 step);
bool has_range(struct kunit *test, struct kshape_container *container, u32 from, u32 to);
struct kshape_container *new_filled(struct kunit *test, u32 type, u32 count);

static inline void delete_range(struct kunit *test, struct kshape_container *container, u32 from,
				u32 to)
{
	delete_every(test, container, from, to, 1);
}

static inline bool yields_range(struct kunit *test, struct kshape_container *container,
				struct kshape_cursor *cursor, u32 from, u32 to)
{
	return yields_every(test, container, cursor, from, to, 1);
}

#endif
