// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on whole stores. */
#include <ctype.h>
#include <stdlib.h>

#include "kshapectl.h"

int try_open_store(struct request *request, uint32_t flags)
{
	return kshape_open(request->operand[OPERAND_STORE], flags, &request->store);
}

enum status open_store(struct request *request, uint32_t flags)
{
	return report_store_error(request, try_open_store(request, flags));
}

/* Return: What follows the digits, or NULL if there are none or too many. */
const char *parse_digits(const char *text, int base, uint64_t *number)
{
	char *rest;

	errno = 0;
	*number = strtoull(text, &rest, base);
	return isdigit((unsigned char)*text) && !errno ? rest : NULL;
}

static bool parse_size(const char *text, uint64_t *size)
{
	static const char units[] = "KMGT";
	const char *suffix = parse_digits(text, 10, size), *unit;

	if (!suffix || !*size)
		return false;
	if (!*suffix)
		return true;
	unit = strchr(units, toupper((unsigned char)*suffix));
	return unit && !suffix[1] &&
	       !__builtin_mul_overflow(*size, 1024ULL << 10 * (unit - units), size);
}

static bool parse_mode(const char *text, uint32_t *mode)
{
	uint64_t bits;
	const char *rest = parse_digits(text, 8, &bits);

	*mode = (uint32_t)bits;
	return rest && !*rest && !(bits & ~0666ULL);
}

enum status run_create(struct request *request)
{
	const char *size = request->option[OPTION_MAX_BYTES], *mode = request->option[OPTION_MODE];
	struct kshape_create_opts *opts = KSHAPE_CREATE_OPTS();
	int error;

	if (size && !parse_size(size, &opts->max_bytes))
		return report("--max-bytes takes a size above 0, such as 4096 or 64M, not '%s'",
			      size);
	if (mode && !parse_mode(mode, &opts->mode))
		return report("--mode takes read and write bits in octal, such as 0660, not '%s'",
			      mode);
	if (mode)
		opts->flags = KSHAPE_CREATE_MODE;
	if (request->option[OPTION_MAP])
		opts->root_type = KSHAPE_MAP;
	if (request->option[OPTION_SET])
		opts->root_type = KSHAPE_SET;
	if (request->option[OPTION_ARRAY])
		opts->root_type = KSHAPE_ARRAY;

	error = kshape_create(request->operand[OPERAND_STORE], opts, &request->store);
	if (error == -EDQUOT)
		return report("%s: even an empty store does not fit in --max-bytes %s",
			      request->operand[OPERAND_STORE], size ?: "");
	return report_store_error(request, error);
}

static void put_field(struct kshape_buffer *document, const char *name, struct kshape_datum value)
{
	kshape_wire_put(document, kshape_string(name));
	kshape_wire_put(document, value);
}

static void describe(struct kshape_buffer *document, const struct kshape_stat *stat)
{
	char mode[16];

	snprintf(mode, sizeof(mode), "%04o", stat->mode);
	kshape_wire_begin(document, KSHAPE_OBJECT);
	put_field(document, "name", *stat->name ? kshape_string(stat->name) : kshape_null());
	put_field(document, "id", kshape_uint(stat->id));
	put_field(document, "uid", kshape_uint(stat->uid));
	put_field(document, "gid", kshape_uint(stat->gid));
	put_field(document, "mode", kshape_string(mode));
	put_field(document, "root", kshape_string(kshape_type_name(stat->root_type)));
	put_field(document, "bytes", kshape_uint(stat->bytes));
	put_field(document, "max_bytes", kshape_uint(stat->max_bytes));
	put_field(document, "maps", kshape_uint(stat->maps));
	put_field(document, "sets", kshape_uint(stat->sets));
	put_field(document, "arrays", kshape_uint(stat->arrays));
	put_field(document, "objects", kshape_uint(stat->objects));
	put_field(document, "shapes", kshape_uint(stat->shapes));
	kshape_wire_end(document);
}

enum status run_list(struct request *request)
{
	struct kshape_stat stat = {};
	int error;

	kshape_wire_begin(&request->document, KSHAPE_ARRAY);
	for (error = kshape_list(&stat); !error; error = kshape_list(&stat))
		describe(&request->document, &stat);
	kshape_wire_end(&request->document);
	if (error != -ENOENT)
		return report("%s", kshape_strerror(error));
	return output_description(request);
}

enum status run_stat(struct request *request)
{
	struct kshape_stat stat;

	if (open_store(request, 0) ||
	    report_store_error(request, kshape_stat(request->store, &stat)))
		return STATUS_ERROR;
	describe(&request->document, &stat);
	return output_description(request);
}

enum status run_destroy(struct request *request)
{
	const char *name = request->operand[OPERAND_STORE];
	int error = kshape_destroy(name);

	if (error == -EPERM)
		return report("%s: only its owner or root may destroy a store", name);
	return report_store_error(request, error);
}
