/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Fixtures for atomic operations, caches, drains and images. */
#ifndef TESTS_DEVICE_SHARING_H
#define TESTS_DEVICE_SHARING_H

#include "fixtures.h"

#define MILLISECOND	1000000LL
#define HOUR		(3600000 * MILLISECOND)

#define SETTINGS(flags, ...) (&(struct kshape_settings){ .which = (flags), __VA_ARGS__ })

struct kshape_store *reopened(struct kshape_store *store, uint32_t flags);
/* An unnamed store with a cache at the root. */
struct kshape_store *cache_of(uint32_t max_entries, uint64_t ttl_ns);
/* Put a new container at @path, and close its @handle. */
void settle_at(struct kshape_store *store, const char *path, uint32_t type, uint32_t handle);

int set_quota(struct kshape_store *store, uint64_t max_bytes);
/* Lower the quota to exactly what is in use. */
void leave_no_room(struct kshape_store *store);

int add_at(struct kshape_store *store, const char *path, int64_t amount);
/* The integer at @key, or 0 if it is absent. */
int64_t count_of(struct kshape_store *store, uint32_t handle, struct kshape_datum key);
/* Return: The handle of a drain that gave @text, which was or was not @kept from before. */
uint32_t check_drain(struct kshape_store *store, const char *path, const char *text, bool kept);

struct kshape_buffer *image_of(struct kshape_store *store);
int restore(struct kshape_store *store, const struct kshape_buffer *image, int64_t age_ns);
/* A new store with that image. */
struct kshape_store *restored(const struct kshape_buffer *image);

#endif
