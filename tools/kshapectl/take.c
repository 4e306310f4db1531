// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands that take data out of a store.  What they cannot print stays in it. */
#include <stdlib.h>

#include "kshapectl.h"

/**
 * struct taken - an entry that only this process has
 * @from: the container that it was in, with a handle
 * @entry: its key and value
 * @strings: where those are, if they are long strings
 */
struct taken {
	struct kshape_datum from;
	struct kshape_pair entry;
	char *strings;
};

static uint32_t handle_of(struct kshape_datum container)
{
	return (uint32_t)container.bits;
}

static int unsuitable(struct request *request, uint32_t type)
{
	request->place.followed = UINT32_MAX;
	request->place.reached = type;
	return -EOPNOTSUPP;
}

/* A handle makes sure that an entry goes back where it came from, whatever the path leads to. */
static int open_container(struct request *request, struct kshape_datum *container)
{
	struct kshape_op op = { .code = KSHAPE_OP_GET, .flags = KSHAPE_F_HANDLES };
	int error = kshape_op_at(request->store, &request->place, &op);

	*container = op.result;
	if (error == -ENOBUFS)
		return unsuitable(request, KSHAPE_STRING);
	if (!error && !kshape_is_container(container->type))
		return unsuitable(request, container->type);
	return error;
}

static int take_oldest(struct request *request, struct taken *taken)
{
	int error = open_container(request, &taken->from);
	size_t size = 0;

	if (error)
		return error;
	for (;;) {
		error = kshape_take_oldest(request->store, KSHAPE_HANDLE(handle_of(taken->from)),
					   &taken->entry, taken->strings, size);
		if (error != -ENOBUFS)
			break;
		size = taken->entry.value.len;
		free(taken->strings);
		taken->strings = malloc(size);
		if (!taken->strings)
			return -ENOMEM;
	}
	if (error)
		kshape_close_handle(request->store, handle_of(taken->from));
	return error == -EOPNOTSUPP ? unsuitable(request, taken->from.type) : error;
}

static int put_value(struct request *request, struct kshape_datum value)
{
	if (!kshape_is_container(value.type))
		return kshape_wire_put(&request->document, value);
	return kshape_dump(request->store, KSHAPE_HANDLE(handle_of(value)), &request->document);
}

/* As the one line of a container like its own, the entry looks as it does in 'get --lines'. */
static int describe_entry(struct request *request, const struct taken *taken)
{
	uint32_t type = taken->from.type;
	int error = kshape_wire_begin(&request->document, type);

	if (!error && type != KSHAPE_ARRAY)
		error = put_value(request, taken->entry.key);
	if (!error && type != KSHAPE_SET)
		error = put_value(request, taken->entry.value);
	return error ?: kshape_wire_end(&request->document);
}

static int put_back(struct kshape_store *store, const struct taken *taken)
{
	struct kshape_place place = { .handle = handle_of(taken->from) };
	const struct kshape_pair *entry = &taken->entry;

	if (taken->from.type == KSHAPE_ARRAY)
		return kshape_array_unshift(store, &place, &entry->value, 1);
	if (taken->from.type == KSHAPE_SET)
		return kshape_push_at(store, &place, entry->key);
	return kshape_set_if_absent(store, &place, entry->key, entry->value);
}

static enum status deliver_entry(struct request *request, const struct taken *taken)
{
	int error;

	if (!report_place_error(request, describe_entry(request, taken)) &&
	    !report_json_error(request, print_json(request, KSHAPE_JSON_LINES)) && !flush_output())
		return STATUS_OK;

	error = put_back(request->store, taken);
	if (!error)
		return report("the entry was put back; 'pop --discard' drops one");
	report("the entry cannot be put back, so it follows: %s",
	       error == -ECANCELED ? "its key has a new value" : kshape_strerror(error));
	if (kshape_json_print(&request->document,
			      KSHAPE_JSON_LINES | KSHAPE_JSON_TERMINAL | KSHAPE_JSON_NONFINITE,
			      stderr, NULL))
		report("the entry cannot be printed either, and is lost");
	return STATUS_ERROR;
}

static int take_when_there(struct request *request, struct taken *taken)
{
	for (;;) {
		int error = take_oldest(request, taken);

		if (!request->option[OPTION_WAIT] || (error != -ENODATA && error != -ENOENT))
			return error;
		error = wait_for_change(request->store);
		if (error)
			return error;
	}
}

enum status run_pop(struct request *request)
{
	struct taken taken = {};
	enum status status;
	int error;

	if (parse_path(request) || open_store(request, KSHAPE_OPEN_WRITE))
		return STATUS_ERROR;
	survive_output_failure();

	error = take_when_there(request, &taken);
	if (error == -ENODATA)
		status = STATUS_NO;
	else if (error == -EPIPE)
		status = was_interrupted() ? STATUS_ERROR : report_write_error(error);
	else if (error == -EPERM)
		status = report_at(request, SIZE_MAX, "its oldest entry is sealed or frozen");
	else if (error || request->option[OPTION_DISCARD])
		status = report_place_error(request, error);
	else
		status = deliver_entry(request, &taken);
	free(taken.strings);
	return status;
}

static enum status deliver_drained(struct request *request, uint32_t handle)
{
	struct kshape_place drained = { .handle = handle, .cycle = &request->path };
	int error = kshape_dump(request->store, &drained, &request->document);

	if (!report_place_error(request, error) && !output_data(request) && !flush_output())
		return STATUS_OK;
	return report("the data is kept, and the next drain gives it; 'drain --discard' drops it");
}

static void note_kept(struct request *request)
{
	struct kshape_datum rest;
	bool more = !kshape_get_at(request->store, KSHAPE_AT(&request->path), &rest, NULL, 0) &&
		    rest.len;

	report_at(request, SIZE_MAX,
		  more ? "that was kept from an earlier drain; drain again for the newer data" :
			 "that was kept from an earlier drain");
}

enum status run_drain(struct request *request)
{
	uint32_t handle;
	bool kept;
	int error;

	if (parse_path(request) || open_store(request, KSHAPE_OPEN_WRITE))
		return STATUS_ERROR;
	survive_output_failure();

	error = kshape_drain(request->store, &request->place, &handle, &kept);
	if (error == -EBUSY)
		return report_at(request, SIZE_MAX, "too many drains are under way; try again");
	if (error == -EPERM)
		return report_at(request, SIZE_MAX,
				 "it is not extensible, or has properties with attributes");
	if (error)
		return report_place_error(request, error);
	if (!request->option[OPTION_DISCARD] && deliver_drained(request, handle))
		return STATUS_ERROR;
	if (kept)
		note_kept(request);
	return report_store_error(request, kshape_delivered(request->store, handle));
}
