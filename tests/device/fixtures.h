/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Stores and data for tests.  Whatever does not return an error checks that there is none. */
#ifndef TESTS_DEVICE_FIXTURES_H
#define TESTS_DEVICE_FIXTURES_H

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "notation.h"

#define KIB		(1U << 10)
#define MIB		(1U << 20)
#define ADDRESS(at)	((uintptr_t)(at))
#define ABSENT		((struct kshape_datum){})
/* Too long to travel in a datum. */
#define LONG_TEXT	"a-string-of-twenty-six-abc"

/* An unnamed store, and the one called STORE_NAME, with @text at the root. */
struct kshape_store *store_of(const char *text);
struct kshape_store *named_store_of(const char *text);
struct kshape_store *store_with_quota(uint32_t root_type, uint64_t max_bytes);
struct kshape_store *open_named(uint32_t flags);

int load(struct kshape_store *store, const struct kshape_buffer *document);
struct kshape_buffer *dump_at(struct kshape_store *store, struct kshape_place *place);
struct kshape_buffer *inspect_at(struct kshape_store *store, const char *path);
uint32_t handle_at(struct kshape_store *store, const char *path);
uint32_t new_handle(struct kshape_store *store, uint32_t type);
/* Put the container at @to, whose type is @type, at @from as well. */
void tie(struct kshape_store *store, const char *from, uint32_t type, const char *to);
const struct kshape_buffer *program_of(const char *source);
uint32_t function_of(struct kshape_store *store, const char *source);
/* A long string lasts until this thread's next call. */
struct kshape_datum value_of(struct kshape_store *store, uint32_t handle, struct kshape_datum key);
struct kshape_datum value_at(struct kshape_store *store, const char *path);
/* A container as it comes back without a handle. */
struct kshape_datum sized(uint32_t type, uint32_t size);
uint64_t rehashes(struct kshape_store *store, const char *path, const char *cause);

struct kshape_stat stat_of(struct kshape_store *store);
/* The same once all that was removed is freed, for a quota of up to KSHAPE_STRING_MAX. */
struct kshape_stat settled(struct kshape_store *store);

/* Set or delete the @count integer keys from @first up.  Each has its negative for a value. */
void set_numbers(struct kshape_store *store, uint32_t handle, int64_t first, uint32_t count);
void delete_numbers(struct kshape_store *store, uint32_t handle, int64_t first, uint32_t count);
void check_number_pair(struct kshape_datum key, struct kshape_datum value, int64_t number);

#define CHECK_CONTENTS(store, text) CHECK_WIRE(dump_at(store, AT("")), wire(text))

/* The device without the library.  These return a negative errno. */
int open_device(int flags);
int call(int fd, unsigned long command, void *argument);
ssize_t read_some(int fd, void *to, size_t size);
/* Append the rest of a file, @step bytes to a call.  Return: 0 or the error that ended it. */
int read_in_steps(int fd, size_t step, struct kshape_buffer *out);

/* Fresh pages, which nothing has touched. */
void *map_zeros(size_t size);
/* The same numbers in every run, for each thread. */
void seed_random(uint64_t seed);
uint64_t random_bits(void);
uint32_t random_below(uint32_t limit);
struct kshape_datum random_string(uint32_t size);

#endif
