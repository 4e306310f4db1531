// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Checking a save file.  This depends on its bytes and on nothing else. */
#include <errno.h>
#include <sys/param.h>
#include <zlib.h>

#include "libkshape-save.h"
#include "save-format.h"

static int parse_header(const char *bytes, size_t size, struct kshape_saved *saved)
{
	struct save_header header;

	if (!size || memcmp(bytes, SAVE_MAGIC, MIN(size, sizeof(header.magic))) != 0)
		return -EMEDIUMTYPE;
	if (size < sizeof(header))
		return -ENOMSG;
	memcpy(&header, bytes, sizeof(header));
	*saved = (struct kshape_saved){
		.version = le32toh(header.version),
		.mode = le32toh(header.mode),
		.uid = le32toh(header.uid),
		.gid = le32toh(header.gid),
		.max_bytes = le64toh(header.max_bytes),
		.time_ns = le64toh(header.time_ns),
	};
	/* A later format may have another trailer, so this comes before the checksum. */
	return saved->version > KSHAPE_SAVE_VERSION ? -EPROTONOSUPPORT : 0;
}

int kshape_saved_parse(const void *bytes, size_t size, struct kshape_saved *saved)
{
	const size_t frame = sizeof(struct save_header) + sizeof(struct save_trailer);
	int error = parse_header(bytes, size, saved);
	struct save_trailer trailer;

	if (error)
		return error;
	if (size < frame)
		return -ENOMSG;
	memcpy(&trailer, (const char *)bytes + size - sizeof(trailer), sizeof(trailer));
	if (le64toh(trailer.image_size) != size - frame)
		return -ENOMSG;
	if (le32toh(trailer.checksum) != crc32_z(0, bytes, size - sizeof(trailer.checksum)))
		return -EILSEQ;
	if (!saved->version || !saved->max_bytes || (saved->mode & ~0666U))
		return -EILSEQ;
	saved->image = (const char *)bytes + sizeof(struct save_header);
	saved->image_size = size - frame;
	return 0;
}
