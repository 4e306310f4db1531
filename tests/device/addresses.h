/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Copies of bytes, in pages that the kernel cannot simply use. */
#ifndef TESTS_DEVICE_ADDRESSES_H
#define TESTS_DEVICE_ADDRESSES_H

#include <sys/mman.h>

#include "fixtures.h"

#define PAGE 4096UL

/* The last @overhang bytes lie in a page with @protection. */
void *straddling(const void *bytes, size_t size, size_t overhang, int protection);
void *read_only(const void *bytes, size_t size);
void *read_only_end(const void *bytes, size_t size);
/* The first access has to fault it in. */
void *paged_out(const void *bytes, size_t size);

#endif
