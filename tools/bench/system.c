// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "system.h"

void *resize(void *memory, size_t count, size_t size)
{
	memory = reallocarray(memory, count ?: 1, size);
	if (!memory)
		err(1, "cannot allocate");
	return memory;
}

char *format(const char *pattern, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, pattern);
	length = vasprintf(&text, pattern, arguments);
	va_end(arguments);
	if (length < 0)
		err(1, "cannot allocate");
	return text;
}

FILE *open_file(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		err(1, "cannot open %s", path);
	return file;
}

void close_file(FILE *file, const char *path)
{
	if (ferror(file) || fclose(file))
		err(1, "cannot use %s", path);
}

char *scratch_path(const char *name)
{
	return format("%s/kshape-bench-%d-%s", getenv("TMPDIR") ?: "/tmp", getpid(), name);
}

uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

void sleep_milliseconds(unsigned int milliseconds)
{
	usleep(milliseconds * 1000);
}

pid_t spawn(const char *const *command, int output)
{
	posix_spawn_file_actions_t actions;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	errno = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
	if (errno)
		err(1, "cannot start %s", command[0]);
	posix_spawn_file_actions_destroy(&actions);
	return child;
}

void await_success(pid_t child, const char *name)
{
	int status;

	if (waitpid(child, &status, 0) < 0)
		err(1, "cannot wait for %s", name);
	if (status)
		errx(1, "%s failed (wait status %#x)", name, status);
}
