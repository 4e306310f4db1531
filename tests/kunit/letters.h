/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Objects spelt as strings: "ab" is { a: 'a', b: 'b' }, with the letters' codes as values. */
#ifndef KSHAPE_TEST_LETTERS_H
#define KSHAPE_TEST_LETTERS_H

#include "contents.h"

static inline struct kshape_value letter(char name)
{
	return kshape_string(&name, 1);
}

static inline void add_letters(struct kunit *test, struct kshape_container *object,
			       const char *names)
{
	for (; *names; names++)
		must_set(test, object, letter(*names), kshape_int(*names));
}

static inline struct kshape_container *new_spelt(struct kunit *test, const char *names)
{
	struct kshape_container *object = new_container(test, KSHAPE_OBJECT);

	add_letters(test, object, names);
	return object;
}

static inline bool yields_letters(struct kunit *test, struct kshape_container *object,
				  struct kshape_cursor *cursor, const char *names)
{
	for (; *names; names++) {
		struct kshape_entry want = { letter(*names), kshape_int(*names) };

		if (!yields(test, object, cursor, &want, 1))
			return false;
	}
	return true;
}

static inline bool spells(struct kunit *test, struct kshape_container *object, const char *names)
{
	struct kshape_cursor cursor = {};

	return yields_letters(test, object, &cursor, names) && ends(test, object, &cursor);
}

static inline u64 shape_of(struct kunit *test, struct kshape_container *object)
{
	return object_of(test, object).shape;
}

#endif
