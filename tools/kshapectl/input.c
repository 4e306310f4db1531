// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a command is given: paths, JSON and files. */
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

enum status parse_json_operand(struct request *request)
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

enum status parse_json_file(struct request *request)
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
