/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A store's files in debugfs. */
#ifndef TESTS_DEVICE_LISTING_H
#define TESTS_DEVICE_LISTING_H

#include "fixtures.h"

#define DEBUGFS "/sys/kernel/debug/kshape/"

#define LISTING_FILES 8
extern const char *const listing_files[LISTING_FILES];

/* For the store called STORE_NAME.  Return: A descriptor or a negative errno. */
int open_listing(const char *file);
/* Return: The whole file as a string, read @step bytes at a time. */
char *read_listing(const char *file, size_t step);
/* Cut *@text at its next line, and that into @fields.  Return: How many, or 0 at the end. */
size_t next_row(char **text, char **fields, size_t max);

#endif
