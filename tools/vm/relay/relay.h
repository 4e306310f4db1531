/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The relay carries a command's standard streams and exit status between a
 * guest and its host, as frames on the one byte stream that every machine has.
 *
 * Input flows only when the guest asks for it, so the host never blocks on the
 * line, and the guest's serial driver never has more than it can buffer.
 */
#ifndef RELAY_H
#define RELAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>

/* The relay itself failed; the same status as tools/vm/run's own failures. */
#define EXIT_RELAY	125

#define FRAME_MAX	32760

enum frame_type {
	/* From the guest */
	FRAME_HELLO,
	FRAME_WANT_INPUT,	/* number: at most this many bytes */
	FRAME_STDOUT,
	FRAME_STDERR,
	FRAME_EXIT,		/* number: the status */

	/* From the host */
	FRAME_TERMINAL,		/* the answer to HELLO, and news of a resize */
	FRAME_STDIN,		/* empty at the end of the input */
	FRAME_GOODBYE,		/* the answer to EXIT: all output has arrived */
};

struct terminal {
	struct winsize size;
	bool stands_for[3];	/* by descriptor */
};

struct frame {
	uint32_t type;
	uint32_t length;
	union {
		char bytes[FRAME_MAX];
		uint32_t number;
		struct terminal terminal;
	};
};

int must(int result, const char *what);
bool write_all(int fd, const void *data, size_t length);
bool frame_receive(int line, struct frame *frame);
void frame_send(int line, enum frame_type type, const void *data, size_t length);

int relay_host(unsigned int timeout, const char *log, char **machine);
int relay_guest(const char *device, char **command);

#endif
