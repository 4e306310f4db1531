// SPDX-License-Identifier: GPL-2.0 OR MIT
/* All that a caller can see after a request, as documents to compare. */
#include "scene.h"

/* More than any scene opens. */
#define HANDLES_MAX 12

static char stream_bytes[64 * KIB];
struct kshape_buffer streamed = { .data = stream_bytes, .capacity = sizeof(stream_bytes) };

static void put_number(struct kshape_buffer *out, int64_t number)
{
	CHECK_OK(kshape_wire_put(out, kshape_int(number)));
}

struct kshape_buffer *image_of(struct kshape_store *store)
{
	struct kshape_op save = { .code = KSHAPE_OP_SAVE };
	struct kshape_buffer *image = wire("");

	CHECK_OK(kshape_op(store, &save));
	CHECK_OK(read_in_steps((int)save.result.bits, 8 * KIB, image));
	close((int)save.result.bits);
	return image;
}

static void put_open_handles(struct scene *scene, struct kshape_buffer *out)
{
	for (uint32_t handle = 1; handle <= HANDLES_MAX; handle++) {
		struct kshape_op get = { .code = KSHAPE_OP_GET, .handle = handle };

		if (kshape_op(scene->store, &get) != -EBADF)
			put_number(out, handle);
	}
	append(out, "handles");
}

/* Sums, because ids start again from 1 when the XArray lacks memory, which changes the order. */
static void put_stores(struct scene *scene, struct kshape_buffer *out)
{
	struct kshape_stat stat = {};
	uint64_t settings = 0, named = 0;

	put_number(out, call(scene->spare_fd, KSHAPE_IOC_STAT, &stat));
	for (stat.id = 0; !kshape_list(&stat);) {
		settings += stat.max_bytes + stat.mode;
		named += !!stat.name[0];
	}
	put_number(out, (int64_t)settings);
	put_number(out, (int64_t)named);
}

struct kshape_buffer *contents_of(struct scene *scene)
{
	struct kshape_place target = { .handle = scene->handle, .path = scene->path };
	struct kshape_buffer *out = wire(""), *data;
	struct kshape_stat stat = stat_of(scene->store);
	int lowest_fd = dup(scene->fd);

	close(lowest_fd);
	put_number(out, lowest_fd);
	put_number(out, kshape_array_kind(scene->store, &target));
	put_number(out, (int64_t)stat.undelivered);
	put_open_handles(scene, out);
	if (scene->spare_fd >= 0)
		put_stores(scene, out);
	data = scene->has_lifetimes ? dump_at(scene->store, AT("")) : image_of(scene->store);
	CHECK_OK(kshape_buffer_append(out, data->data, data->size));
	kshape_buffer_free(data);
	return out;
}

static void put_result(struct kshape_buffer *out, struct kshape_datum result)
{
	put_number(out, result.type);
	put_number(out, result.len);
	if (result.type == KSHAPE_STRING && result.bits)
		CHECK_OK(kshape_wire_put(out, result));
	else
		put_number(out, (int64_t)result.bits);
}

/* A handle, function or descriptor that a failure left open shifts the next one's number. */
struct kshape_buffer *results_of(struct scene *scene, const struct scenario *scenario)
{
	uint32_t count = scene->done ? *scene->done : 1;
	const char *at = (const char *)scene->results;
	struct kshape_buffer *out = wire("");

	for (uint32_t i = 0; at && i < count; i++, at += scene->result_stride)
		put_result(out, *(const struct kshape_datum *)at);
	if (scenario->stream == READ && !scene->has_lifetimes)
		CHECK_OK(kshape_buffer_append(out, streamed.data, streamed.size));
	return out;
}
