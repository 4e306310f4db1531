// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on the values in a store. */
#include "kshapectl.h"

static enum status set_document(struct request *request)
{
	int error;

	progress_build(request->store);
	error = kshape_set_at(request->store, &request->place, kshape_document(&request->document));
	progress_stop();
	return report_place_error(request, error);
}

/* The store gets its name last, so nobody sees it empty and a failure leaves none. */
static enum status load_new_store(struct request *request)
{
	int error = kshape_create(NULL, NULL, &request->store);
	enum status status = report_store_error(request, error) ?: set_document(request);

	if (status)
		return status;
	error = kshape_name(request->store, request->operand[OPERAND_STORE]);
	if (error != -EEXIST)
		return report_store_error(request, error);

	/* Another process was quicker. */
	kshape_close(request->store);
	request->store = NULL;
	return open_store(request, KSHAPE_OPEN_WRITE) ?: set_document(request);
}

enum status run_load(struct request *request)
{
	progress_start(request, STAGE_READING);
	return open_store_if_there(request) ?: parse_path(request) ?: parse_json_file(request) ?:
	       (request->store ? set_document(request) : load_new_store(request));
}

enum status run_get(struct request *request)
{
	/* The way to a cycle continues the user's own path. */
	request->place.cycle = &request->path;
	return parse_path(request) ?: open_store(request, 0) ?:
	       report_place_error(request, kshape_dump(request->store, &request->place,
						       &request->document)) ?:
	       output_data(request);
}

enum status run_set(struct request *request)
{
	bool conditional = request->option[OPTION_IF_ABSENT] || request->option[OPTION_IF_EQUALS];

	return parse_path(request) ?: parse_json_operand(request) ?:
	       open_store(request, KSHAPE_OPEN_WRITE) ?:
	       (conditional ? set_conditionally(request) : set_document(request));
}

enum status run_delete(struct request *request)
{
	if (parse_path(request) || open_store(request, KSHAPE_OPEN_WRITE))
		return STATUS_ERROR;
	if (!request->path.size)
		return report_at(request, 0,
				 "the root cannot be deleted; set it, or destroy the store");
	return report_place_error(request, kshape_delete_at(request->store, &request->place));
}

enum status run_push(struct request *request)
{
	return parse_path(request) ?: parse_json_operand(request) ?:
	       open_store(request, KSHAPE_OPEN_WRITE) ?:
	       report_place_error(request, kshape_push_at(request->store, &request->place,
							  kshape_document(&request->document)));
}
