// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writes the description of a value or a function as a document. */
#include <linux/slab.h>

#include "debug/describe.h"
#include "dev/stream.h"

/* Descriptions cut keys and lists short, and the largest takes well under this. */
#define BUFFER_BYTES	(128 << 10)
/* And so does a row of the shape tree, with the two ends that may follow it. */
#define SHAPE_BYTES	1024

struct inspection {
	struct kshape_stream stream;
	struct kshape_report report;
	struct kshape_store *store;	/* in use if its shapes are being listed, or NULL */
	struct kshape_shape_path path;	/* to the next of those */
};

static void write_item(struct kshape_stream *stream, struct kshape_value value)
{
	if (!kshape_stream_put(stream, value))
		stream->state = -ENOBUFS;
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
	struct inspection *inspection = container_of(stream, struct inspection, stream);

	if (inspection->store)
		kshape_store_close(inspection->store);
	kfree(inspection);
}

/* The tree has any size, so it is written as it is read, and ends the description. */
static int fill_with_shapes(struct kshape_stream *stream)
{
	struct inspection *inspection = container_of(stream, struct inspection, stream);
	struct kshape_report *report = &inspection->report;
	struct kshape_shape *shape;

	while (stream->limit - stream->end >= SHAPE_BYTES) {
		shape = kshape_shape_seek(inspection->store, &inspection->path);
		if (!shape) {
			kshape_report_close(report);
			kshape_report_close(report);
			return 0;
		}
		kshape_report_group(report, NULL);
		kshape_describe_shape(report, shape);
		kshape_report_close(report);
		kshape_shape_put(shape);
		kshape_shape_path_skip(&inspection->path);
		cond_resched();
	}
	return 1;
}

static void begin_shapes(struct inspection *inspection, struct kshape_store *store)
{
	kshape_report_list(&inspection->report, "shapes", 0);
	refcount_inc(&store->users);
	inspection->store = store;
	inspection->stream.fill = fill_with_shapes;
	inspection->stream.state = inspection->stream.state ?: 1;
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
	err = err ?: min(inspection->stream.state, 0);
	if (err)
		kshape_stream_free(&inspection->stream);
	return ERR_PTR(err) ?: &inspection->stream;
}

struct kshape_stream *kshape_inspect(struct kshape_store *store, struct kshape_value value,
				     bool for_writer, bool in_detail)
{
	struct inspection *inspection = begin();
	int ret;

	if (!inspection)
		return ERR_PTR(-ENOMEM);
	kshape_report_group(&inspection->report, NULL);
	ret = kshape_describe_value(&inspection->report, store, value,
				    (for_writer ? KSHAPE_WITH_CHAINS : 0) |
				    (in_detail ? KSHAPE_WITH_DETAIL : 0));
	if (ret > 0 && in_detail)
		begin_shapes(inspection, store);
	else
		kshape_report_close(&inspection->report);
	return end(inspection, min(ret, 0));
}

struct kshape_stream *kshape_explain(struct kshape_function *function)
{
	struct inspection *inspection = begin();

	if (!inspection)
		return ERR_PTR(-ENOMEM);
	kshape_describe_function(&inspection->report, function);
	return end(inspection, 0);
}
