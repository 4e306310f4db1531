/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Files that read as documents in wire format. */
#ifndef KSHAPE_DEV_STREAM_H
#define KSHAPE_DEV_STREAM_H

#include <linux/kshape_query.h>
#include <linux/mutex.h>

#include "api/wire.h"

struct kshape_function;
struct kshape_scan;

struct kshape_stream {
	struct mutex lock;	/* orders readers, and guards the rest */
	/* Put more at @end.  Return: 1 if there may be more still, 0 at the end, or an error. */
	int (*fill)(struct kshape_stream *stream);
	void (*free)(struct kshape_stream *stream);
	int state;		/* what @fill last returned */
	struct kshape_fault fault;	/* of a query, once that is -EDOM */
	u8 *at;			/* what has not been read */
	u8 *end;
	u8 *buffer;
	u8 *limit;
};

/* Return: Whether the item @value is written whole; if not, nothing is. */
static __always_inline bool kshape_stream_put(struct kshape_stream *stream,
					      struct kshape_value value)
{
	if (stream->limit - stream->end < KSHAPE_WIRE_ITEM_ROOM + (long)value.len)
		return false;
	stream->end = kshape_wire_encode(stream->end, value);
	if (kshape_is_long_string(value)) {
		memcpy(stream->end, value.bytes, value.len);
		stream->end += value.len;
	}
	return true;
}

int kshape_stream_init(struct kshape_stream *stream, size_t size);
void kshape_stream_free(struct kshape_stream *stream);
struct file *kshape_stream_file(struct kshape_stream *stream);

/* The caller holds what lends @value.  Each returns a stream or an error pointer. */
struct kshape_stream *kshape_dump(struct kshape_store *store, struct kshape_value value);
struct kshape_stream *kshape_inspect(struct kshape_store *store, struct kshape_value value,
				     bool for_writer, bool in_detail);

/* The first takes over @scan, even if it fails or is an error pointer. */
struct kshape_stream *kshape_dump_scan(struct kshape_store *store, struct kshape_scan *scan);
struct kshape_stream *kshape_explain(struct kshape_function *function);

#endif
