/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Numbers to and from decimal text, exactly and in any locale. */
#ifndef LIBKSHAPE_NUMBER_H
#define LIBKSHAPE_NUMBER_H

#include "libkshape-data.h"

/* Room that the formatters need.  They return the end of the text, where there may be no NUL. */
#define NUMBER_TEXT_MAX	48

char *kshape_uint_format(char *out, uint64_t value);
char *kshape_int_format(char *out, int64_t value);
char *kshape_double_format(char *out, double value);
const char *kshape_number_parse(const char **at, const char *end, struct kshape_datum *number);

#endif /* LIBKSHAPE_NUMBER_H */
