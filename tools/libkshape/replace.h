/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef LIBKSHAPE_REPLACE_H
#define LIBKSHAPE_REPLACE_H

int kshape_replace_file(const char *path, int (*fill)(int fd, const void *context),
			const void *context);

#endif /* LIBKSHAPE_REPLACE_H */
