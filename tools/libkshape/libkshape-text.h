/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libkshape: reading and writing paths, JSON and messages. */
#ifndef LIBKSHAPE_TEXT_H
#define LIBKSHAPE_TEXT_H

#include <stdio.h>

#include "libkshape-data.h"

/**
 * struct kshape_text_error - why text was refused
 * @line: where, from 1
 * @column: where in that line, in characters from 1
 * @reason: a phrase.  For JavaScript, it may quote a name or a symbol
 */
struct kshape_text_error {
	size_t line;
	size_t column;
	char reason[160];
};

/**
 * kshape_path_parse() - turn a path such as .a["b c"][0] into keys
 * @text: the path, in jq's syntax
 * @path: its keys are appended here
 * @error: filled in after -EINVAL, unless NULL
 */
int kshape_path_parse(const char *text, struct kshape_buffer *path,
		      struct kshape_text_error *error);

/**
 * kshape_path_print() - write keys as kshape_path_parse() reads them, safe for a terminal
 * @path: the keys
 * @count: how many to write, at most
 * @out: where to
 *
 * A key of NaN, Infinity or undefined is written by name, which the parser refuses.
 */
int kshape_path_print(const struct kshape_buffer *path, size_t count, FILE *out);

#define KSHAPE_JSON_LINES	(1U << 0)	/* the outermost container is a value a line */
#define KSHAPE_JSON_MAP		(1U << 1)	/* in: the outermost object becomes a Map */
#define KSHAPE_JSON_INDENT	(1U << 2)	/* out: a member a line */
#define KSHAPE_JSON_TERMINAL	(1U << 3)	/* out: escape all that a terminal may obey */
#define KSHAPE_JSON_NONFINITE	(1U << 4)	/* out: name NaN and Infinity, which JSON lacks */

/**
 * kshape_json_parse() - turn JSON into a wire document
 * @text: UTF-8, with or without a byte-order mark
 * @size: bytes at @text
 * @flags: %KSHAPE_JSON_LINES, %KSHAPE_JSON_MAP or 0
 * @document: appended to, on success only
 * @error: filled in after -EINVAL, unless NULL
 *
 * A text of 1 MiB or more is shared among up to eight threads, unless the caller may run on
 * only one CPU.  They take no signals and end before this returns.  The result is the same
 * with or without them.
 */
int kshape_json_parse(const char *text, size_t size, unsigned int flags,
		      struct kshape_buffer *document, struct kshape_text_error *error);

/**
 * kshape_json_print() - write a wire document as JSON, ending each line
 * @document: the document
 * @flags: %KSHAPE_JSON_LINES or %KSHAPE_JSON_INDENT, and %KSHAPE_JSON_TERMINAL; or 0
 * @out: where to.  Nothing is written unless the whole document has a JSON form
 * @where: after -ERANGE, the path to the number is appended here, unless NULL
 *
 * Return: -ERANGE for NaN or an infinity, unless the flags allow them; -ENOTDIR for the
 * lines of a scalar.
 */
int kshape_json_print(const struct kshape_buffer *document, unsigned int flags, FILE *out,
		      struct kshape_buffer *where);

/**
 * kshape_scalar_print() - write a scalar for a person, safe for a terminal
 * @value: written as JSON if it has a form there, else as JavaScript names it
 * @out: where to
 */
int kshape_scalar_print(struct kshape_datum value, FILE *out);

/**
 * kshape_text_print() - write any bytes, with \xNN for those that are not printable UTF-8
 * @text: the bytes
 * @size: how many there are
 * @out: where to
 */
int kshape_text_print(const char *text, size_t size, FILE *out);

/**
 * kshape_type_name() - name a type: "number", "map", "array" and so on
 * @type: a type of value
 */
const char *kshape_type_name(uint32_t type);

/**
 * kshape_type_noun() - name a type in a sentence: "a number", "an array", "null" and so on
 * @type: a type of value
 */
const char *kshape_type_noun(uint32_t type);

/**
 * kshape_strerror() - name the limit behind an error, or say what to do about it
 * @error: what a call returned, of either sign
 */
const char *kshape_strerror(int error);

#endif /* LIBKSHAPE_TEXT_H */
