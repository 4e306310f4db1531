// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on the values in a store. */
#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

#include "kshapectl.h"

enum status parse_path(struct request *request)
{
	const char *text = request->operand[OPERAND_PATH] ?: request->option[OPTION_AT] ?: ".";
	struct kshape_text_error flaw;
	int error = kshape_path_parse(text, &request->path, &flaw);

	if (error == -EINVAL)
		return report("path '%s', column %zu: %s", text, flaw.column, flaw.reason);
	return report_store_error(request, error);
}

static enum status parse_json(const char *text, size_t size, unsigned int flags, const char *origin,
			      const char *hint, struct kshape_buffer *document)
{
	struct kshape_text_error flaw;
	int error = kshape_json_parse(text, size, flags, document, &flaw);

	if (error == -EINVAL)
		return report_text_error(origin, &flaw, hint);
	return error ? report("%s: %s", origin, kshape_strerror(error)) : STATUS_OK;
}

enum status parse_json_argument(const char *text, const char *origin,
				struct kshape_buffer *document)
{
	bool lost_quotes = isalpha((unsigned char)*text) && !strchr(text, '"');

	return parse_json(text, strlen(text), 0, origin,
			  lost_quotes ? " (in a shell, '\"like this\"')" : "", document);
}

static enum status parse_json_operand(struct request *request)
{
	return parse_json_argument(request->operand[OPERAND_JSON], "<argument>",
				   &request->document);
}

static bool reads_stdin(const struct request *request)
{
	return !strcmp(request->operand[OPERAND_FILE] ?: "-", "-");
}

const char *file_operand_name(const struct request *request)
{
	return reads_stdin(request) ? "<stdin>" : request->operand[OPERAND_FILE];
}

/* Return: A descriptor to close, or a negative errno. */
int open_file_operand(const struct request *request)
{
	int fd = reads_stdin(request) ? dup(STDIN_FILENO) :
		 open(request->operand[OPERAND_FILE], O_RDONLY | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

/* Read FILE or standard input, and give the @name that messages call it by. */
enum status read_file_operand(const struct request *request, struct kshape_buffer *text,
			      const char **name)
{
	int fd = open_file_operand(request);
	int result = fd < 0 ? fd : kshape_buffer_read(text, fd, UINT32_MAX);

	*name = file_operand_name(request);
	if (fd >= 0)
		close(fd);
	if (result < 0)
		return report("%s: %s", *name, strerror(-result));
	return result ? report("%s: %s", *name, kshape_strerror(EFBIG)) : STATUS_OK;
}

static enum status parse_json_file(struct request *request)
{
	unsigned int flags = (request->option[OPTION_LINES] ? KSHAPE_JSON_LINES : 0) |
			     (request->option[OPTION_MAP] ? KSHAPE_JSON_MAP : 0);
	struct kshape_buffer text = {};
	const char *name;
	enum status status = read_file_operand(request, &text, &name) ?:
			     parse_json(text.data, text.size, flags, name, "", &request->document);

	kshape_buffer_free(&text);
	return status;
}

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

/* Only a writer may see bucket chains; a reader gets the rest. */
enum status open_store_widely(struct request *request)
{
	int error = try_open_store(request, KSHAPE_OPEN_WRITE);

	return error == -EACCES ? open_store(request, 0) : report_store_error(request, error);
}
