/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Appending to a buffer without a call, for the loops that fill large ones. */
#ifndef LIBKSHAPE_BUFFER_H
#define LIBKSHAPE_BUFFER_H

#include "libkshape-data.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

bool kshape_buffer_grow(struct kshape_buffer *buffer, size_t room);

/* Make room for @room more bytes at buffer_tail(), or record the error. */
static inline bool buffer_reserve(struct kshape_buffer *buffer, size_t room)
{
	return buffer->capacity - buffer->size > room || kshape_buffer_grow(buffer, room);
}

static inline char *buffer_tail(const struct kshape_buffer *buffer)
{
	return buffer->data + buffer->size;
}

static inline void buffer_put_byte(struct kshape_buffer *buffer, char byte)
{
	if (buffer_reserve(buffer, 1))
		buffer->data[buffer->size++] = byte;
}

static inline void buffer_put(struct kshape_buffer *buffer, const void *bytes, size_t size)
{
	if (buffer_reserve(buffer, size)) {
		memcpy(buffer_tail(buffer), bytes, size);
		buffer->size += size;
	}
}

/* As memcpy(), but a few bytes take two moves that overlap, and no call. */
static inline void copy_short(char *to, const char *from, size_t size)
{
	if (size > 16) {
		memmove(to, from, size);
	} else if (size >= 8) {
		memcpy(to, from, 8);
		memcpy(to + size - 8, from + size - 8, 8);
	} else if (size >= 4) {
		memcpy(to, from, 4);
		memcpy(to + size - 4, from + size - 4, 4);
	} else if (size) {
		to[0] = from[0];
		to[size / 2] = from[size / 2];
		to[size - 1] = from[size - 1];
	}
}

static inline void buffer_put_text(struct kshape_buffer *buffer, const char *text)
{
	buffer_put(buffer, text, strlen(text));
}

#endif /* LIBKSHAPE_BUFFER_H */
