// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Messages on standard error.  Whatever they quote is made safe for a terminal. */
#include <stdarg.h>
#include <stdlib.h>

#include "kshapectl.h"

enum status report(const char *format, ...)
{
	va_list arguments;
	char *message;
	int size;

	progress_stop();
	va_start(arguments, format);
	size = vasprintf(&message, format, arguments);
	va_end(arguments);
	if (size < 0) {
		perror("kshapectl");
		return STATUS_ERROR;
	}
	fputs("kshapectl: ", stderr);
	kshape_text_print(message, size, stderr);
	fputc('\n', stderr);
	free(message);
	return STATUS_ERROR;
}

enum status report_text_error(const char *origin, const struct kshape_text_error *error,
			      const char *hint)
{
	return report("%s:%zu:%zu: %s%s", origin, error->line, error->column, error->reason, hint);
}

/* Report what a call on the store as a whole returned, if that is an error. */
enum status report_store_error(const struct request *request, int error)
{
	const char *name = request->operand[OPERAND_STORE];
	struct kshape_stat stat;

	if (!error)
		return STATUS_OK;
	if (error == -ENODEV || error == -ECONNREFUSED)
		return report("%s", kshape_strerror(error));
	if (error == -ENOENT)
		return report("%s: no such store; 'list' shows them, and 'create' makes one", name);
	if (error == -EACCES)
		return report("%s: the store's mode denies this; %s", name,
			      "its owner or root can 'configure' a wider --mode");
	if (error == -EDQUOT && request->store && !kshape_stat(request->store, &stat))
		return report("%s: past the store's quota of %llu bytes; %s", name,
			      (unsigned long long)stat.max_bytes,
			      "delete data, or 'configure' a larger --max-bytes");
	return report("%s: %s", name, kshape_strerror(error));
}

/* Report on what the first @keys keys of the path lead to. */
enum status report_at(const struct request *request, size_t keys, const char *reason)
{
	progress_stop();
	/* The store is open, so its name is harmless. */
	fprintf(stderr, "kshapectl: %s: ", request->operand[OPERAND_STORE] ?: "");
	kshape_path_print(&request->path, keys, stderr);
	fprintf(stderr, ": %s\n", reason);
	return STATUS_ERROR;
}

static const char *key_advice(uint32_t type)
{
	switch (type) {
	case KSHAPE_ARRAY:
		return "takes an index such as [0], or [-1] for its last element";
	case KSHAPE_OBJECT:
		return "takes a string key such as .name or [\"7\"]";
	case KSHAPE_SET:
		return "has members but no values; add one with 'push'";
	default:
		return "does not take that key";
	}
}

/* Report what a call by path returned, if that is an error. */
enum status report_place_error(const struct request *request, int error)
{
	const struct kshape_place *place = &request->place;
	const char *type = kshape_type_name(place->reached);
	char reason[160];

	switch (error) {
	case -ENOENT:
		snprintf(reason, sizeof(reason),
			 "no such key; 'get' the %s before it to see what it holds", type);
		report_at(request, place->followed + 1, reason);
		return STATUS_NO;
	case -ENOTDIR:
		snprintf(reason, sizeof(reason), "this %s has no keys; end the path here", type);
		break;
	case -EDOM:
		snprintf(reason, sizeof(reason), "this %s %s", type, key_advice(place->reached));
		break;
	case -EOPNOTSUPP:
		snprintf(reason, sizeof(reason), "'%s' does not apply to this %s; see its --help",
			 request->command->name, type);
		break;
	case -EMLINK:
		return report_at(request, SIZE_MAX, kshape_strerror(error));
	default:
		return report_store_error(request, error);
	}
	return report_at(request, place->followed, reason);
}
