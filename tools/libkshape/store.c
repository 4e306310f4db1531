// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making, finding and ending stores. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "store.h"

/* Stores have an ENOENT and an EACCES of their own, so the device's get other numbers. */
static int open_device(void)
{
	int fd = open(KSHAPE_DEVICE, O_RDWR | O_CLOEXEC);

	if (fd >= 0)
		return fd;
	if (errno == ENOENT || errno == ENXIO)
		return -ENODEV;
	return errno == EACCES || errno == EPERM ? -ECONNREFUSED : -errno;
}

static int call_without_store(unsigned long command, void *argument)
{
	int fd = open_device();
	int error;

	if (fd < 0)
		return fd;
	error = device_call(fd, command, argument);
	close(fd);
	return error;
}

static int attach(unsigned long command, void *argument, struct kshape_store **result)
{
	struct kshape_store *store = malloc(sizeof(*store));
	int error;

	if (!store)
		return -ENOMEM;
	store->fd = open_device();
	error = store->fd < 0 ? store->fd : device_call(store->fd, command, argument);
	if (error)
		kshape_close(store);
	else
		*result = store;
	return error;
}

/* An empty name would ask for an unnamed store, which only NULL does. */
static int copy_name(char field[KSHAPE_NAME_MAX + 1], const char *name)
{
	size_t length = strlen(name);

	if (!length || length > KSHAPE_NAME_MAX)
		return -EINVAL;
	memcpy(field, name, length + 1);
	return 0;
}

/* Callers may be older or newer than the library, but may not set what it does not know. */
static int copy_options(void *known, size_t known_size, const void *given, size_t given_size)
{
	if (given_size < sizeof(given_size))
		return -EINVAL;
	for (size_t i = known_size; i < given_size; i++)
		if (((const char *)given)[i])
			return -E2BIG;
	memcpy(known, given, given_size < known_size ? given_size : known_size);
	return 0;
}

int kshape_create(const char *name, const struct kshape_create_opts *opts,
		  struct kshape_store **store)
{
	struct kshape_create_opts known = {};
	struct kshape_create request = {};
	int error = opts ? copy_options(&known, sizeof(known), opts, opts->size) : 0;

	if (!error && name)
		error = copy_name(request.name, name);
	if (error)
		return error;
	request.max_bytes = known.max_bytes;
	request.root_type = known.root_type;
	request.mode = known.mode;
	request.flags = kshape_size32(known.flags) | (known.mode ? KSHAPE_CREATE_MODE : 0);
	request.max_entries = known.max_entries < UINT32_MAX ? known.max_entries : UINT32_MAX;
	request.ttl_ns = known.ttl_ns;
	return attach(KSHAPE_IOC_CREATE, &request, store);
}

int kshape_open(const char *name, uint32_t flags, struct kshape_store **store)
{
	struct kshape_name request = { .flags = flags };

	return copy_name(request.name, name) ?: attach(KSHAPE_IOC_OPEN, &request, store);
}

int kshape_reopen(struct kshape_store *store, uint32_t flags, struct kshape_store **again)
{
	return attach(KSHAPE_IOC_JOIN, &(struct kshape_join){ store->fd, flags }, again);
}

int kshape_from_fd(int fd, struct kshape_store **result)
{
	struct kshape_store *store;
	struct kshape_stat stat;
	int error = kshape_stat(&(struct kshape_store){ fd }, &stat);

	if (error)
		return error;
	store = malloc(sizeof(*store));
	if (!store)
		return -ENOMEM;
	store->fd = fd;
	*result = store;
	return 0;
}

int kshape_name(struct kshape_store *store, const char *name)
{
	struct kshape_name request = {};

	return copy_name(request.name, name) ?: device_call(store->fd, KSHAPE_IOC_NAME, &request);
}

static struct kshape_settings without_name(struct kshape_settings settings)
{
	memset(settings.name, 0, sizeof(settings.name));
	return settings;
}

int kshape_configure(const char *name, const struct kshape_settings *settings)
{
	struct kshape_settings request = without_name(*settings);

	return copy_name(request.name, name) ?: call_without_store(KSHAPE_IOC_CONFIGURE, &request);
}

int kshape_configure_store(struct kshape_store *store, const struct kshape_settings *settings)
{
	struct kshape_settings request = without_name(*settings);

	return device_call(store->fd, KSHAPE_IOC_CONFIGURE, &request);
}

void kshape_close(struct kshape_store *store)
{
	if (store && store->fd >= 0)
		close(store->fd);
	free(store);
}

int kshape_fd(const struct kshape_store *store)
{
	return store->fd;
}

int kshape_destroy(const char *name)
{
	struct kshape_name request = {};

	return copy_name(request.name, name) ?: call_without_store(KSHAPE_IOC_DESTROY, &request);
}

int kshape_list(struct kshape_stat *stat)
{
	*stat = (struct kshape_stat){ .id = stat->id };
	return call_without_store(KSHAPE_IOC_LIST, stat);
}

int kshape_stat(struct kshape_store *store, struct kshape_stat *stat)
{
	*stat = (struct kshape_stat){};
	return device_call(store->fd, KSHAPE_IOC_STAT, stat);
}
