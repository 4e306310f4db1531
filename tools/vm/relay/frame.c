// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "relay.h"

#define HEADER_SIZE offsetof(struct frame, bytes)

int must(int result, const char *what)
{
	if (result < 0)
		err(EXIT_RELAY, "%s", what);
	return result;
}

bool write_all(int fd, const void *data, size_t length)
{
	struct pollfd writable = { .fd = fd, .events = POLLOUT };

	while (length) {
		ssize_t done = write(fd, data, length);

		if (done >= 0) {
			data = (const char *)data + done;
			length -= done;
		} else if (errno == EAGAIN) {
			poll(&writable, 1, -1);
		} else {
			return false;
		}
	}
	return true;
}

static bool read_all(int fd, void *data, size_t length)
{
	while (length) {
		ssize_t done = read(fd, data, length);

		if (done <= 0)
			return false;
		data = (char *)data + done;
		length -= done;
	}
	return true;
}

/* Returns false once the other end has gone. */
bool frame_receive(int line, struct frame *frame)
{
	if (!read_all(line, frame, HEADER_SIZE))
		return false;
	if (frame->length > FRAME_MAX)
		errx(EXIT_RELAY, "the line is garbled");
	return read_all(line, frame->bytes, frame->length);
}

/* A dead line is left for the next frame_receive() to find. */
void frame_send(int line, enum frame_type type, const void *data, size_t length)
{
	static struct frame frame;

	frame.type = type;
	frame.length = length;
	if (length)
		memcpy(frame.bytes, data, length);
	write_all(line, &frame, HEADER_SIZE + length);
}
