// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Growing bytes. */
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "buffer.h"

#define FIRST_CAPACITY	256
#define READ_SIZE	65536

bool kshape_buffer_grow(struct kshape_buffer *buffer, size_t room)
{
	size_t capacity = buffer->capacity + MAX(buffer->capacity, room) + FIRST_CAPACITY;
	bool overflows = room > SIZE_MAX / 4 || buffer->capacity > SIZE_MAX / 4;
	char *data = overflows || buffer->error ? NULL : realloc(buffer->data, capacity);

	if (!data) {
		buffer->error = buffer->error ?: -ENOMEM;
		return false;
	}
	buffer->data = data;
	buffer->capacity = capacity;
	return true;
}

int kshape_buffer_append(struct kshape_buffer *buffer, const void *bytes, size_t size)
{
	if (size)
		buffer_put(buffer, bytes, size);
	return buffer->error;
}

int kshape_buffer_read(struct kshape_buffer *buffer, int fd, size_t limit)
{
	while (buffer->size < limit) {
		ssize_t count;

		if (!buffer_reserve(buffer, READ_SIZE))
			return buffer->error;
		count = read(fd, buffer_tail(buffer), MIN(buffer->capacity, limit) - buffer->size);
		if (!count)
			return 0;
		if (count > 0)
			buffer->size += count;
		else if (errno != EINTR)
			return -errno;
	}
	return 1;
}

void kshape_buffer_free(struct kshape_buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct kshape_buffer){};
}
