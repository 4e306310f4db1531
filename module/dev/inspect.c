// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writes the description of a value or a function as a document. */
#include <linux/slab.h>

#include "debug/describe.h"
#include "dev/stream.h"

/* Descriptions cut keys and lists short, and the largest takes well under this. */
#define BUFFER_BYTES (128 << 10)

struct inspection {
	struct kshape_stream stream;
	struct kshape_report report;
};

static void write_item(struct kshape_stream *stream, struct kshape_value value)
{
	if (stream->limit - stream->end < KSHAPE_WIRE_HEAD_MAX + KSHAPE_INLINE_MAX + value.len) {
		stream->state = -ENOBUFS;
		return;
	}
	stream->end = kshape_wire_encode(stream->end, value);
	if (kshape_is_long_string(value)) {
		memcpy(stream->end, value.bytes, value.len);
		stream->end += value.len;
	}
}

static void write_field(struct kshape_report *report, const struct kshape_field *field)
{
	struct kshape_stream *stream = &container_of(report, struct inspection, report)->stream;

	if (field->name)
		write_item(stream, kshape_text(field->name));
	write_item(stream, field->value);
}

static void inspection_free(struct kshape_stream *stream)
{
	kfree(container_of(stream, struct inspection, stream));
}

/* Return: An empty description, or NULL. */
static struct inspection *begin(void)
{
	struct inspection *inspection = kzalloc(sizeof(*inspection), KSHAPE_GFP);

	if (!inspection)
		return NULL;
	inspection->stream.free = inspection_free;
	inspection->report.write = write_field;
	if (!kshape_stream_init(&inspection->stream, BUFFER_BYTES))
		return inspection;
	kshape_stream_free(&inspection->stream);
	return NULL;
}

static struct kshape_stream *end(struct inspection *inspection, int err)
{
	err = err ?: inspection->stream.state;
	if (err)
		kshape_stream_free(&inspection->stream);
	return ERR_PTR(err) ?: &inspection->stream;
}

struct kshape_stream *kshape_inspect(struct kshape_store *store, struct kshape_value value,
				     bool for_writer, bool in_detail)
{
	struct inspection *inspection = begin();

	if (!inspection)
		return ERR_PTR(-ENOMEM);
	return end(inspection,
		   kshape_describe_value(&inspection->report, store, value, for_writer));
}

struct kshape_stream *kshape_explain(struct kshape_function *function)
{
	struct inspection *inspection = begin();

	if (!inspection)
		return ERR_PTR(-ENOMEM);
	kshape_describe_function(&inspection->report, function);
	return end(inspection, 0);
}
