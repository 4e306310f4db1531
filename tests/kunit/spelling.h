/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Arrays spelt as strings, and their methods as data.  Each character is an element:
 *
 *	0-9  that integer	h  0.5			u  undefined
 *	_    a hole		z  -0			s  a string that needs a box
 *				n  NaN			b  2^53 + 1, which no double holds
 *				t  a double so tiny that it needs a box among words
 */
#ifndef KSHAPE_TEST_SPELLING_H
#define KSHAPE_TEST_SPELLING_H

#include <kshape/array.h>

#include "contents.h"

#define SPELLING_MAX	4096
#define END		S64_MAX

enum method {
	SET, SET_RANGE, DELETE, PUSH, POP, SHIFT, SPLICE, FILL, LENGTH, RESTRICT,
	SLICE, CONCAT, FROM, INDEX_OF, INCLUDES, METHODS
};

/* The numbers are JavaScript's arguments, in order.  With no values, concat doubles the array. */
struct call {
	enum method method;
	const char *values;
	s64 a, b;
};

struct subject {
	struct kunit *test;
	struct kshape_container *array;
	char text[SPELLING_MAX];
	char result[2 * SPELLING_MAX];	/* what the last call took or made */
	u32 result_kind;
};

struct kshape_value value_spelt(char letter);
u32 kind_spelt(char letter);

struct subject *new_subject(struct kunit *test);
/* Each replaces the subject's array.  The first gives it the narrowest kind. */
void start_from(struct subject *subject, const char *spelling);
void start_with(struct subject *subject, struct kshape_container *array);
/* The same elements as a dictionary. */
void start_sparse(struct subject *subject, const char *spelling);

/* Return: What the method does, or 0 in place of an array that it makes. */
s64 perform(struct subject *subject, struct call call);
void must_perform(struct subject *subject, struct call call);
/* It fails the test if range reads, cursors and the count of holes disagree. */
const char *spelling_of(struct subject *subject);

#define PERFORM(subject, ...)	perform(subject, (struct call){ __VA_ARGS__ })
#define MUST(subject, ...)	must_perform(subject, (struct call){ __VA_ARGS__ })

static inline struct kshape_array_info info_of(struct subject *subject)
{
	return array_of(subject->test, subject->array);
}

#endif
