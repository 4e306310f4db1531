/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Services of the system, each of which ends the program if it fails. */
#ifndef BENCH_SYSTEM_H
#define BENCH_SYSTEM_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

void *resize(void *memory, size_t count, size_t size);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
FILE *open_file(const char *path, const char *mode);
void close_file(FILE *file, const char *path);

/* A path in $TMPDIR that no other process uses, for free(). */
char *scratch_path(const char *name);

uint64_t now(void);
void sleep_milliseconds(unsigned int milliseconds);

#define COMMAND(...) ((const char *const []){ __VA_ARGS__, NULL })

/* Start a command with @output as its standard output. */
pid_t spawn(const char *const *command, int output);
void await_success(pid_t child, const char *name);

#endif
