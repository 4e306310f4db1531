/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What libFuzzer's targets share.  A property that does not hold aborts. */
#ifndef TESTS_FUZZ_PARSERS_TARGET_H
#define TESTS_FUZZ_PARSERS_TARGET_H

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include <libkshape.h>

/* Each target defines this. */
void fuzz(const char *bytes, size_t size);

struct text {
	FILE *file;
	char *bytes;
	size_t size;
};

FILE *start_text(struct text *text);
void end_text(struct text *text);
/* End the text, check that it cannot drive a terminal, and free it. */
void discard_safe_text(struct text *text);

void check_refusal(int error, const struct kshape_text_error *where, size_t size);
/* A number may have changed its form, but not its value. */
void check_same_items(const struct kshape_buffer *first, const struct kshape_buffer *second);
void check_code(const struct kshape_code *code);

#endif
