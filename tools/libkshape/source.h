/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Text that is being parsed, and what can be wrong with it. */
#ifndef LIBKSHAPE_SOURCE_H
#define LIBKSHAPE_SOURCE_H

#include "libkshape-text.h"

struct source {
	const char *start;
	const char *end;
	struct kshape_text_error *error;
};

int kshape_source_refuse(const struct source *source, const char *at, const char *reason);
int kshape_source_check_json(struct source *source);

/* lookalike.c */
const char *kshape_name_format(const char *start, const char *end);
const char *kshape_name_lookalike(const char *at, const char *end);

static inline const char *skip_blanks(const char *at, const char *end)
{
	while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
		at++;
	return at;
}

#endif /* LIBKSHAPE_SOURCE_H */
