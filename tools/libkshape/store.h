/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* An open store is only a descriptor, so threads have nothing here to fight over. */
#ifndef LIBKSHAPE_STORE_H
#define LIBKSHAPE_STORE_H

#include <errno.h>
#include <sys/ioctl.h>

#include "libkshape.h"

struct kshape_store {
	int fd;
};

static inline int device_call(int fd, unsigned long command, void *argument)
{
	return ioctl(fd, command, argument) < 0 ? -errno : 0;
}

int kshape_trace_cycle(struct kshape_reader reader, struct kshape_buffer *path);

#endif /* LIBKSHAPE_STORE_H */
