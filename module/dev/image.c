// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An image's memory.  Like any stream's, it is the reader's cost, and goes as it is read. */
#include <linux/slab.h>

#include "dev/image.h"

#define PIECE_BYTES (32 << 10)

struct piece {
	struct list_head in_image;
	u8 *end;
	u8 bytes[];
};

static void close_piece(struct kshape_image *image)
{
	if (!list_empty(&image->pieces))
		list_last_entry(&image->pieces, struct piece, in_image)->end = image->at;
}

/* Return: Whether there is room for @size bytes, which is little. */
static bool make_room(struct kshape_image *image, size_t size)
{
	struct piece *piece;

	if (likely(image->end - image->at >= size))
		return true;
	image->err = image->err ?: kshape_yield();
	piece = image->err ? NULL : kvmalloc(PIECE_BYTES, KSHAPE_GFP);
	if (!piece) {
		image->err = image->err ?: -ENOMEM;
		return false;
	}
	close_piece(image);
	list_add_tail(&piece->in_image, &image->pieces);
	image->at = piece->bytes;
	image->end = (u8 *)piece + PIECE_BYTES;
	return true;
}

void kshape_image_put_tag(struct kshape_image *image, u8 tag)
{
	if (make_room(image, 1))
		*image->at++ = tag;
}

/* A container gives only its opening, and an absent value an end. */
void kshape_image_put(struct kshape_image *image, struct kshape_value value)
{
	size_t left = kshape_is_long_string(value) ? value.len : 0;

	if (make_room(image, KSHAPE_WIRE_ITEM_ROOM))
		image->at = kshape_wire_encode(image->at, value);
	while (left && make_room(image, 1)) {
		size_t part = min_t(size_t, left, image->end - image->at);

		memcpy(image->at, value.bytes + value.len - left, part);
		image->at += part;
		left -= part;
	}
}

/* The stream's buffer is the piece that is being read. */
static int image_fill(struct kshape_stream *stream)
{
	struct kshape_image *image = container_of(stream, struct kshape_image, stream);
	struct piece *piece = list_first_entry(&image->pieces, struct piece, in_image);

	list_del(&piece->in_image);
	kvfree(stream->buffer);
	stream->buffer = (u8 *)piece;
	stream->at = piece->bytes;
	stream->end = piece->end;
	return !list_empty(&image->pieces);
}

static void image_free(struct kshape_stream *stream)
{
	struct kshape_image *image = container_of(stream, struct kshape_image, stream);
	struct piece *piece, *next;

	list_for_each_entry_safe(piece, next, &image->pieces, in_image) {
		kvfree(piece);
		cond_resched();
	}
	kfree(image);
}

/* Return: The image, or NULL. */
struct kshape_image *kshape_image_create(void)
{
	struct kshape_image *image = kzalloc(sizeof(*image), KSHAPE_GFP);

	if (!image)
		return NULL;
	INIT_LIST_HEAD(&image->pieces);
	image->stream.fill = image_fill;
	image->stream.free = image_free;
	image->err = kshape_stream_init(&image->stream, 0);
	return image;
}

/* Takes over @image, which is not empty.  Return: Its stream, or its error as a pointer. */
struct kshape_stream *kshape_image_finish(struct kshape_image *image)
{
	int err = image->err;

	close_piece(image);
	if (err)
		kshape_stream_free(&image->stream);
	return ERR_PTR(err) ?: &image->stream;
}
