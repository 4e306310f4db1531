// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "jobs.h"

void must(int error)
{
	if (error < 0)
		errx(1, "%s", kshape_strerror(error));
}

void expect(uint64_t actual, uint64_t expected)
{
	if (actual != expected)
		errx(1, "got %ju instead of %ju", (uintmax_t)actual, (uintmax_t)expected);
}

/* A quota is found too small only once all that was removed is freed. */
struct kshape_stat settled(struct kshape_store *store)
{
	struct kshape_settings too_small = { .which = KSHAPE_SET_MAX_BYTES, .max_bytes = 1 };
	struct kshape_stat stat;

	expect(-kshape_configure_store(store, &too_small), EBUSY);
	must(kshape_stat(store, &stat));
	return stat;
}

void expect_size(struct job *job, uint32_t handle, uint32_t size)
{
	struct kshape_datum container;

	must(kshape_get_at(job->store, KSHAPE_HANDLE(handle), &container, NULL, 0));
	expect(container.len, size);
}

uint64_t read_to_end(int fd)
{
	static char part[1 << 18];
	uint64_t total = 0;
	ssize_t size;

	must(fd);
	while ((size = read(fd, part, sizeof(part))) > 0)
		total += size;
	expect(size, 0);
	close(fd);
	return total;
}

void read_file(const char *path, struct kshape_buffer *text)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err(1, "cannot open %s", path);
	text->size = 0;
	must(kshape_buffer_read(text, fd, SIZE_MAX));
	close(fd);
}

uint32_t load_function(struct job *job, const char *source)
{
	struct kshape_code *code;
	uint32_t function;

	must(kshape_compile(source, 0, &code, NULL));
	must(kshape_function_load(job->store, kshape_code_program(code), &function));
	kshape_code_free(code);
	return function;
}

void put_record(struct kshape_buffer *document, uint32_t index)
{
	kshape_wire_begin(document, KSHAPE_OBJECT);
	kshape_wire_put(document, kshape_string("id"));
	kshape_wire_put(document, kshape_int(index));
	kshape_wire_put(document, kshape_string("name"));
	kshape_wire_put(document, kshape_string("a name of 18 bytes"));
	kshape_wire_put(document, kshape_string("score"));
	kshape_wire_put(document, kshape_double(index + 0.5));
	must(kshape_wire_end(document));
}

void write_records(struct job *job)
{
	kshape_wire_begin(&job->bytes, KSHAPE_ARRAY);
	for (uint32_t index = 0; index < job->size; index++)
		put_record(&job->bytes, index);
	must(kshape_wire_end(&job->bytes));
}

void load(struct job *job)
{
	must(kshape_set_at(job->store, KSHAPE_AT(NULL), kshape_document(&job->bytes)));
	expect_size(job, KSHAPE_ROOT, job->size);
}

void dump(struct job *job)
{
	expect(read_to_end(kshape_dump_fd(job->store, KSHAPE_AT(NULL))), job->bytes.size);
}

void drain(struct job *job)
{
	must(kshape_drain(job->store, KSHAPE_AT(NULL), &job->handle, NULL));
	expect_size(job, job->handle, job->size);
	read_to_end(kshape_dump_fd(job->store, KSHAPE_HANDLE(job->handle)));
	must(kshape_delivered(job->store, job->handle));
}

static int open_image(struct job *job)
{
	struct kshape_op op = { .code = KSHAPE_OP_SAVE };

	must(kshape_op(job->store, &op));
	return (int)op.result.bits;
}

void save(struct job *job)
{
	read_to_end(open_image(job));
}

void keep_only_an_image(struct job *job)
{
	int image = open_image(job);

	job->image.size = 0;
	must(kshape_buffer_read(&job->image, image, SIZE_MAX));
	close(image);
	must(kshape_set_at(job->store, KSHAPE_AT(NULL), kshape_null()));
}

void restore(struct job *job)
{
	struct kshape_saved saved = { .image = job->image.data, .image_size = job->image.size };

	must(kshape_restore(job->store, &saved));
	expect_size(job, KSHAPE_ROOT, job->size);
}

void destroy(struct job *job)
{
	kshape_close(job->store);
	job->store = NULL;
}
