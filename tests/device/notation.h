/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Documents and paths as text, for every type that JSON lacks too:
 *
 *	{name: word, list: [1, 2.5, null], map: Map{7: true}, set: Set[a, b]}
 *
 * A word that is no number or constant is a string.  Commas and colons are spaces,
 * and a path is a row of keys: "list 0".  In an image, NEW, SHARED, REF, SKIP and END
 * are those tags.
 */
#ifndef TESTS_DEVICE_NOTATION_H
#define TESTS_DEVICE_NOTATION_H

#include <libkshape.h>

#include "runner.h"

#define AT(keys)	KSHAPE_AT(wire(keys))
#define DOCUMENT(text)	kshape_document(wire(text))

/* These allocate what they return. */
struct kshape_buffer *wire(const char *text);
__attribute__((format(printf, 1, 2)))
char *format(const char *pattern, ...);
/* An array of @count times @element. */
struct kshape_buffer *repeated(const struct kshape_buffer *element, uint32_t count);

struct kshape_datum scalar(const char *text);
struct kshape_buffer *append(struct kshape_buffer *document, const char *text);
struct kshape_datum next_item(struct kshape_reader *reader);
/* Return: A reader at the value that @names lead to, through the objects of @document. */
struct kshape_reader find_field(const struct kshape_buffer *document, const char *names);
struct kshape_datum field(const struct kshape_buffer *document, const char *names);

bool same_datum(struct kshape_datum a, struct kshape_datum b);
void check_datum(struct site site, struct kshape_datum actual, struct kshape_datum expected);
void check_wire(struct site site, const struct kshape_buffer *actual,
		const struct kshape_buffer *expected);

#define CHECK_DATUM(actual, expected)	check_datum(HERE, actual, expected)
#define CHECK_WIRE(actual, expected)	check_wire(HERE, actual, expected)

#endif
