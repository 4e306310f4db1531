// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writing a save file. */
#include <unistd.h>
#include <zlib.h>

#include "replace.h"
#include "save-format.h"
#include "store.h"

#define CHUNK_SIZE (1 << 18)

struct snapshot {
	struct save_header header;
	int image_fd;
};

struct output {
	int fd;
	uLong checksum;
};

static int take_snapshot(struct kshape_store *store, struct snapshot *snapshot)
{
	struct kshape_op *op = OP(SAVE);
	uint64_t now = wall_clock_ns();
	struct kshape_stat stat;
	int error = kshape_stat(store, &stat) ?: kshape_op(store, op);

	if (error)
		return error;
	snapshot->image_fd = (int)op->result.bits;
	snapshot->header = (struct save_header){
		.version = htole32(KSHAPE_SAVE_VERSION),
		.mode = htole32(stat.mode),
		.uid = htole32(stat.uid),
		.gid = htole32(stat.gid),
		.max_bytes = htole64(stat.max_bytes),
		.time_ns = htole64(now),
	};
	memcpy(snapshot->header.magic, SAVE_MAGIC, sizeof(snapshot->header.magic));
	return 0;
}

static int put(struct output *output, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = write(output->fd, (const char *)bytes + done, size - done);

		if (count >= 0)
			done += count;
		else if (errno != EINTR)
			return -errno;
	}
	output->checksum = crc32_z(output->checksum, bytes, size);
	return 0;
}

static int put_image(struct output *output, int image_fd, uint64_t *size)
{
	struct kshape_buffer chunk = {};
	int more, error;

	do {
		chunk.size = 0;
		more = kshape_buffer_read(&chunk, image_fd, CHUNK_SIZE);
		error = more < 0 ? more : put(output, chunk.data, chunk.size);
		*size += chunk.size;
	} while (more && !error);
	kshape_buffer_free(&chunk);
	return error;
}

static int put_trailer(struct output *output, uint64_t image_size)
{
	uint64_t size = htole64(image_size);
	int error = put(output, &size, sizeof(size));
	uint32_t checksum = htole32(output->checksum);

	return error ?: put(output, &checksum, sizeof(checksum));
}

static int write_snapshot(int fd, const void *context)
{
	const struct snapshot *snapshot = context;
	struct output output = { .fd = fd };
	uint64_t size = 0;

	return put(&output, &snapshot->header, sizeof(snapshot->header)) ?:
	       put_image(&output, snapshot->image_fd, &size) ?: put_trailer(&output, size);
}

/* To @path, or to @fd if that is NULL. */
static int save(struct kshape_store *store, const char *path, int fd)
{
	struct snapshot snapshot;
	int error = take_snapshot(store, &snapshot);

	if (error)
		return error;
	error = path ? kshape_replace_file(path, write_snapshot, &snapshot) :
		       write_snapshot(fd, &snapshot);
	close(snapshot.image_fd);
	return error;
}

int kshape_save(struct kshape_store *store, const char *path)
{
	return save(store, path, -1);
}

int kshape_save_fd(struct kshape_store *store, int fd)
{
	return save(store, NULL, fd);
}
