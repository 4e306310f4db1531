/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a fragment of a process in the docs may use without declaring it. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <libkshape.h>

extern struct kshape_store *store;
extern struct kshape_buffer path, document;
extern struct kshape_datum value, sum;
extern struct kshape_pair job;
extern struct kshape_op take_oldest;
extern uint32_t hits, queue, drained, rate;
extern int fd, error;

void must(int result);
void run(uint64_t number);
bool send_away(const struct kshape_buffer *data);
