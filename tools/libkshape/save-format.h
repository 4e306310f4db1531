/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A save file is a header, the kernel's image and a trailer.  Numbers are little-endian. */
#ifndef LIBKSHAPE_SAVE_FORMAT_H
#define LIBKSHAPE_SAVE_FORMAT_H

#include <endian.h>
#include <stdint.h>
#include <time.h>

/* The first byte keeps it from passing for text. */
#define SAVE_MAGIC	"\x89kshape\n"

struct save_header {
	char magic[sizeof(SAVE_MAGIC) - 1];
	uint32_t version;
	uint32_t mode;
	uint32_t uid;
	uint32_t gid;
	uint64_t max_bytes;
	uint64_t time_ns;
};

/* The size comes last so that the file can be written to a pipe. */
struct save_trailer {
	uint64_t image_size;
	uint32_t checksum;	/* CRC-32 of every byte before it */
} __attribute__((packed));

static inline uint64_t wall_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

#endif /* LIBKSHAPE_SAVE_FORMAT_H */
