// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <sys/mman.h>

#include "addresses.h"

void *straddling(const void *bytes, size_t size, size_t overhang, int protection)
{
	size_t before = (size / PAGE + 1) * PAGE;
	char *edge = (char *)map_zeros(before + PAGE) + before;

	memcpy(edge + overhang - size, bytes, size);
	CHECK_OK(mprotect(edge, PAGE, protection));
	return edge + overhang - size;
}

void *read_only(const void *bytes, size_t size)
{
	return straddling(bytes, size, size, PROT_READ);
}

void *read_only_end(const void *bytes, size_t size)
{
	return straddling(bytes, size, 8, PROT_READ);
}

void *paged_out(const void *bytes, size_t size)
{
	int fd = memfd_create("paged-out", 0);
	void *copy;

	CHECK_EQ(write(fd, bytes, size), size);
	copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
	CHECK(copy != MAP_FAILED);
	CHECK_OK(close(fd));
	return copy;
}
