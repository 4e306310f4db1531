// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on the values in a store. */
#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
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

static enum status parse_json(struct request *request, const char *text, size_t size,
			      const char *origin, const char *hint)
{
	unsigned int flags = (request->option[OPTION_LINES] ? KSHAPE_JSON_LINES : 0) |
			     (request->option[OPTION_MAP] ? KSHAPE_JSON_MAP : 0);
	struct kshape_text_error flaw;
	int error = kshape_json_parse(text, size, flags, &request->document, &flaw);

	if (error == -EINVAL)
		return report_text_error(origin, &flaw, hint);
	return error ? report("%s: %s", origin, kshape_strerror(error)) : STATUS_OK;
}

static enum status parse_json_operand(struct request *request)
{
	const char *text = request->operand[OPERAND_JSON];
	bool lost_quotes = isalpha((unsigned char)*text) && !strchr(text, '"');

	return parse_json(request, text, strlen(text), "<argument>",
			  lost_quotes ? " (in a shell, '\"like this\"')" : "");
}

/* Read FILE or standard input, and give the @name that messages call it by. */
enum status read_file_operand(const struct request *request, struct kshape_buffer *text,
			      const char **name)
{
	const char *path = request->operand[OPERAND_FILE] ?: "-";
	bool is_stdin = !strcmp(path, "-");
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	int result = fd < 0 ? -errno : kshape_buffer_read(text, fd, UINT32_MAX);

	*name = is_stdin ? "<stdin>" : path;
	if (!is_stdin && fd >= 0)
		close(fd);
	if (result < 0)
		return report("%s: %s", *name, strerror(-result));
	return result ? report("%s: %s", *name, kshape_strerror(EFBIG)) : STATUS_OK;
}

static enum status parse_json_file(struct request *request)
{
	struct kshape_buffer text = {};
	const char *name;
	enum status status = read_file_operand(request, &text, &name) ?:
			     parse_json(request, text.data, text.size, name, "");

	kshape_buffer_free(&text);
	return status;
}

static enum status set_document(struct request *request)
{
	return report_place_error(request, kshape_set_at(request->store, &request->place,
							 kshape_document(&request->document)));
}

/* Create the store and fill it, or leave none. */
static enum status load_new_store(struct request *request)
{
	const char *name = request->operand[OPERAND_STORE];
	sigset_t all, before;
	enum status status;
	int error;

	/* A signal in between would leave an empty store. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	error = kshape_create(name, NULL, &request->store);
	if (error == -EEXIST) /* another process was quicker */
		status = open_store(request, KSHAPE_OPEN_WRITE) ?: set_document(request);
	else
		status = report_store_error(request, error) ?: set_document(request);
	if (status && !error)
		report_store_error(request, kshape_destroy(name));
	sigprocmask(SIG_SETMASK, &before, NULL);
	return status;
}

enum status run_load(struct request *request)
{
	/* Open first, so that a refusal does not wait for the input. */
	int error = try_open_store(request, KSHAPE_OPEN_WRITE);

	if (error && error != -ENOENT)
		return report_store_error(request, error);
	return parse_path(request) ?: parse_json_file(request) ?:
	       (error ? load_new_store(request) : set_document(request));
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
	return parse_path(request) ?: parse_json_operand(request) ?:
	       open_store(request, KSHAPE_OPEN_WRITE) ?: set_document(request);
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

enum status run_inspect(struct request *request)
{
	return parse_path(request) ?: open_store_widely(request) ?:
	       report_place_error(request, kshape_inspect(request->store, &request->place,
							  &request->document)) ?:
	       output_description(request);
}
