/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Work on the whole of a store, for the survey and for tools/scale.  A failure ends the program. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <libkshape.h>

struct job {
	struct kshape_store *store;	/* NULL once it is destroyed */
	uint32_t size;			/* of the root, when it is full */
	struct kshape_buffer bytes;	/* its document */
	struct kshape_buffer image;
	uint32_t handle;
};

void must(int error);
void expect(uint64_t actual, uint64_t expected);
void expect_size(struct job *job, uint32_t handle, uint32_t size);

/* Wait until all that was removed is freed. */
struct kshape_stat settled(struct kshape_store *store);

/* Close @fd at its end.  Return: How many bytes it gave. */
uint64_t read_to_end(int fd);

/* Replace the contents of @text. */
void read_file(const char *path, struct kshape_buffer *text);

uint32_t load_function(struct job *job, const char *source);
void put_record(struct kshape_buffer *document, uint32_t index);

/* These prepare: the document of @size records; an image of the store, which is then cleared. */
void write_records(struct job *job);
void keep_only_an_image(struct job *job);

void load(struct job *job);
void dump(struct job *job);
void drain(struct job *job);
void save(struct job *job);
void restore(struct job *job);
void destroy(struct job *job);

#endif
