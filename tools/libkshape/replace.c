// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Replacing a file so that a failure or a crash leaves the old one or the new, whole. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "replace.h"

#define PRIVATE 0600

struct contents {
	int (*fill)(int fd, const void *context);
	const void *context;
	mode_t mode;
};

static int checked(int result)
{
	return result < 0 ? -errno : 0;
}

/* Return: @error, or else that of close(), which is when some filesystems write. */
static int close_after(int fd, int error)
{
	int late = checked(close(fd));

	return error ?: late;
}

static int write_and_rename(char *temporary, const char *path, const struct contents *contents)
{
	int fd = mkostemp(temporary, O_CLOEXEC);
	int error;

	if (fd < 0)
		return -errno;
	/* It is private already, and a filesystem without modes would refuse. */
	error = contents->mode == PRIVATE ? 0 : checked(fchmod(fd, contents->mode));
	error = error ?: contents->fill(fd, contents->context) ?: checked(fsync(fd));
	error = close_after(fd, error) ?: checked(rename(temporary, path));
	if (error)
		unlink(temporary);
	return error;
}

static int write_beside(const char *path, const struct contents *contents)
{
	static const char template[] = ".kshape-XXXXXX";
	const char *slash = strrchr(path, '/');
	size_t prefix = slash ? slash + 1 - path : 0;
	char name[PATH_MAX + sizeof(template)];
	sigset_t all, before;
	int directory, error;

	if (prefix >= PATH_MAX)
		return -ENAMETOOLONG;
	memcpy(name, path, prefix);
	memcpy(name + prefix, ".", sizeof("."));
	directory = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (directory < 0)
		return -errno;
	memcpy(name + prefix, template, sizeof(template));

	/* A signal that ended the process would leave the temporary file behind. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	error = write_and_rename(name, path, contents) ?: checked(fsync(directory));
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	close(directory);
	return error;
}

/* A rename would replace the pipe or the device itself.  A terminal would obey the bytes. */
static int write_into(const char *path, int flags, const struct contents *contents)
{
	int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC | flags);

	if (fd < 0)
		return -errno;
	return close_after(fd, isatty(fd) ? -ENOTTY : contents->fill(fd, contents->context));
}

/* Whether @path, which exists, stands for an open file, as /dev/stderr and /dev/fd/3 do. */
static bool names_descriptor(const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_MAGICLINKS };
	int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof(how));

	if (fd < 0)
		return errno == ELOOP;
	close(fd);
	return false;
}

static int write_behind_link(const char *path, const struct stat *target,
			     const struct contents *contents)
{
	char resolved[PATH_MAX];
	struct stat found;

	if (!realpath(path, resolved) || lstat(resolved, &found))
		return -errno;
	/* stat() obeys fs.protected_symlinks and realpath() does not, so they must agree. */
	if (found.st_dev != target->st_dev || found.st_ino != target->st_ino)
		return -EAGAIN;
	return write_beside(resolved, contents);
}

/* The new file is its owner's alone, and has no permission that the old one lacked. */
int kshape_replace_file(const char *path, int (*fill)(int fd, const void *context),
			const void *context)
{
	struct contents contents = { fill, context, PRIVATE };
	struct stat old;
	bool is_link;

	if (lstat(path, &old))
		return errno == ENOENT ? write_beside(path, &contents) : -errno;
	is_link = S_ISLNK(old.st_mode);
	if (is_link && stat(path, &old))
		return -errno;
	if (!S_ISREG(old.st_mode))
		return write_into(path, 0, &contents);
	if (is_link && names_descriptor(path))
		return write_into(path, O_APPEND, &contents);
	contents.mode &= old.st_mode;
	return is_link ? write_behind_link(path, &old, &contents) : write_beside(path, &contents);
}
