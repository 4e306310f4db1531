// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A save file gives back the parts that it was made of, and none once it is cut or damaged. */
#include <zlib.h>

#include "save-format.h"
#include "target.h"

static void check_parts(const char *file, size_t image_size, const struct kshape_saved *saved)
{
	struct save_header header = {
		.version = htole32(saved->version),
		.mode = htole32(saved->mode),
		.uid = htole32(saved->uid),
		.gid = htole32(saved->gid),
		.max_bytes = htole64(saved->max_bytes),
		.time_ns = htole64(saved->time_ns),
	};

	memcpy(header.magic, SAVE_MAGIC, sizeof(header.magic));
	assert(!memcmp(file, &header, sizeof(header)));
	assert(saved->image == file + sizeof(header) && saved->image_size == image_size);
	assert(saved->version == KSHAPE_SAVE_VERSION && saved->max_bytes && saved->mode <= 0666);
}

static void check_spoiled(char *file, size_t size, uint32_t choice)
{
	struct kshape_saved saved;
	int error = kshape_saved_parse(file, choice % size, &saved);

	assert(error);
	file[choice / 8 % size] ^= (char)(1 << choice % 8);
	error = kshape_saved_parse(file, size, &saved);
	assert(error);
}

/* No fuzzer guesses a checksum, so the input is also tried with a trailer that suits it. */
void fuzz(const char *bytes, size_t size)
{
	size_t image_size = size - sizeof(struct save_header);
	struct save_trailer trailer = { .image_size = htole64(image_size) };
	struct kshape_saved saved;
	char *file = malloc(size + sizeof(trailer));
	uint32_t checksum = crc32_z(crc32_z(0, (const void *)bytes, size), (const void *)&trailer,
				    sizeof(trailer.image_size));

	if (!kshape_saved_parse(bytes, size, &saved))
		check_parts(bytes, image_size - sizeof(trailer), &saved);

	assert(file);
	trailer.checksum = htole32(checksum);
	memcpy(mempcpy(file, bytes, size), &trailer, sizeof(trailer));
	if (!kshape_saved_parse(file, size + sizeof(trailer), &saved)) {
		check_parts(file, image_size, &saved);
		check_spoiled(file, size + sizeof(trailer), checksum);
	}
	free(file);
}
