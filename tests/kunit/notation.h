/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Values as text, in words that spaces part:
 *
 *	[1 _ 0.5]  an array with a hole		(a b)	   a Set
 *	{name Ada} an object			<1 one>	   a Map
 *
 * A word that is no number or constant is a string, and so is what follows a quote: '1.
 */
#ifndef KSHAPE_TEST_NOTATION_H
#define KSHAPE_TEST_NOTATION_H

#include <linux/seq_buf.h>

#include "contents.h"

/* Return: The next word or bracket, as a string that is empty at the end. */
struct kshape_value next_word(const char **text);
struct kshape_value scalar_for(struct kshape_value word);
/* A container lasts until the test ends. */
struct kshape_value value_for(struct kunit *test, const char *text);
/* For a value that nothing is changing. */
void write_value(struct seq_buf *out, struct kshape_value value);
const char *text_of(struct kunit *test, struct kshape_value value);

#define EXPECT_TEXT(test, container, want) \
	KUNIT_EXPECT_STREQ(test, text_of(test, kshape_ref(container)), want)

static inline struct kshape_container *container_for(struct kunit *test, const char *text)
{
	return kshape_to_container(value_for(test, text));
}

#endif
