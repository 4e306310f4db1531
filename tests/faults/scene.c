// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turning a scenario into a request, and making it. */
#include <sys/mman.h>

#include "scene.h"

#define BUFFER_SIZE	(4 * KIB)
#define VALUES_MAX	8

void *place(struct scene *scene, size_t size)
{
	scene->room += size;
	return memset(scene->room - size, 0, size);
}

uint32_t handle_of(struct scene *scene, const char *text)
{
	uint32_t handle;

	CHECK_OK(kshape_new_from(scene->store, wire(text), &handle));
	return handle;
}

uint32_t target_of(struct scene *scene)
{
	uint32_t handle;

	CHECK_OK(kshape_open_handle(scene->store, scene->handle, scene->path, &handle));
	return handle;
}

static struct kshape_datum next_value(struct kshape_reader *reader)
{
	struct kshape_reader first = *reader;
	struct kshape_datum item = next_item(&first);
	struct kshape_buffer document = { .data = (char *)reader->next };

	CHECK_OK(kshape_wire_skip(reader));
	document.size = reader->next - document.data;
	return kshape_is_container(item.type) ? kshape_document(&document) : item;
}

static struct kshape_datum value_from(struct scene *scene, const char *text)
{
	struct kshape_reader reader;

	if (!text)
		return ABSENT;
	reader = kshape_reader(wire(text + (*text == '@')));
	if (*text == '@')
		return kshape_container(next_item(&reader).type, handle_of(scene, text + 1));
	return next_value(&reader);
}

static void add_values(struct scene *scene, struct kshape_array_op *op, const char *text)
{
	struct kshape_datum *values = place(scene, VALUES_MAX * sizeof(*values));
	struct kshape_reader reader = kshape_reader(wire(text));

	op->values = ADDRESS(values);
	while (reader.next != reader.end)
		values[op->count++] = next_value(&reader);
}

static void make_operation(struct scene *scene, const struct scenario *scenario)
{
	bool is_long = scenario->start || scenario->end || scenario->values || scenario->where ||
		       scenario->select;
	struct kshape_op *op = place(scene, is_long ? sizeof(struct kshape_array_op) : sizeof(*op));
	struct kshape_array_op *range = (void *)op;
	struct kshape_query_op *query = (void *)op;

	scene->command = is_long ? KSHAPE_IOC_ARRAY_OP : KSHAPE_IOC_OP;
	scene->results = &op->result;
	*op = (struct kshape_op){
		.code = scenario->code,
		.flags = scenario->flags,
		.handle = scene->handle,
		.path = scene->path ? ADDRESS(scene->path->data) : 0,
		.path_size = scene->path ? scene->path->size : 0,
		.key = scene->keys[scenario->key],
		.value = value_from(scene, scenario->value),
		.buffer_size = BUFFER_SIZE,
	};
	if (scenario->where || scenario->select) {
		query->where = scenario->where ? function_of(scene->store, scenario->where) : 0;
		query->select = scenario->select ? function_of(scene->store, scenario->select) : 0;
		query->fault = ADDRESS(place(scene, sizeof(struct kshape_fault)));
	} else if (is_long) {
		range->start = scenario->start;
		range->end = scenario->end;
		range->kind = scenario->kind;
	}
	if (scenario->values)
		add_values(scene, range, scenario->values);
	op->buffer = ADDRESS(place(scene, BUFFER_SIZE));
}

void make_request(struct scene *scene, const struct scenario *scenario)
{
	scene->fd = kshape_fd(scene->store);
	scene->argument = scene->room;
	scene->command = scenario->command;
	if (!scenario->command && !scenario->act)
		make_operation(scene, scenario);
	if (scenario->adjust)
		scenario->adjust(scene);
}

/* Nothing here may allocate in this process, since a page fault would meet the injection. */
static int read_stream(int fd)
{
	struct kshape_fault fault;
	ssize_t count;

	while ((count = read_some(fd, streamed.data + streamed.size,
				  streamed.capacity - streamed.size)) > 0)
		streamed.size += count;
	CHECK(streamed.size < streamed.capacity);
	return count == -EDOM ? call(fd, KSHAPE_IOC_FAULT, &fault) ?: -EDOM : (int)count;
}

static int map_stream(struct scene *scene, int fd)
{
	void *pages = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0);

	if (pages == MAP_FAILED)
		return -errno;
	scene->mapping = pages;
	return 0;
}

int act(struct scene *scene, const struct scenario *scenario)
{
	int error, fd;

	streamed.size = 0;
	if (scenario->act)
		return scenario->act(scene);
	error = call(scene->fd, scene->command, scene->argument);
	if (error || scenario->stream == UNREAD)
		return error;
	fd = (int)scene->results->bits;
	error = scenario->stream == MAPPED ? map_stream(scene, fd) : read_stream(fd);
	CHECK_OK(close(fd));
	return error;
}
