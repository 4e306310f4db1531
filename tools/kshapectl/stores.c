// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on whole stores. */
#include "kshapectl.h"

int try_open_store(struct request *request, uint32_t flags)
{
	return kshape_open(request->operand[OPERAND_STORE], flags, &request->store);
}

enum status open_store(struct request *request, uint32_t flags)
{
	return report_store_error(request, try_open_store(request, flags));
}

/* Only a writer may see bucket chains; a reader gets the rest. */
enum status open_store_widely(struct request *request)
{
	int error = try_open_store(request, KSHAPE_OPEN_WRITE);

	return error == -EACCES ? open_store(request, 0) : report_store_error(request, error);
}

/* For a command that can make the store.  Opening first spares a refusal the wait for input. */
enum status open_store_if_there(struct request *request)
{
	int error = try_open_store(request, KSHAPE_OPEN_WRITE);

	return error == -ENOENT ? STATUS_OK : report_store_error(request, error);
}

static void put_field(struct kshape_buffer *document, const char *name, struct kshape_datum value)
{
	kshape_wire_put(document, kshape_string(name));
	kshape_wire_put(document, value);
}

/* What 'list' has room for. */
static void put_summary(struct kshape_buffer *document, const struct kshape_stat *stat)
{
	char mode[16];

	snprintf(mode, sizeof(mode), "%04o", stat->mode);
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
}

static struct kshape_datum limit(uint64_t value)
{
	return value ? kshape_uint(value) : kshape_null();
}

static void put_details(struct kshape_buffer *document, const struct kshape_stat *stat)
{
	put_field(document, "max_entries", limit(stat->max_entries));
	put_field(document, "ttl_ns", limit(stat->ttl_ns));
	put_field(document, "evictions", kshape_uint(stat->evictions));
	put_field(document, "expirations", kshape_uint(stat->expirations));
	put_field(document, "refused", kshape_uint(stat->refused));
	put_field(document, "undelivered", kshape_uint(stat->undelivered));
	put_field(document, "protectors", kshape_uint(stat->protectors));
}

static void describe(struct kshape_buffer *document, const struct kshape_stat *stat, bool in_full)
{
	kshape_wire_begin(document, KSHAPE_OBJECT);
	put_summary(document, stat);
	if (in_full)
		put_details(document, stat);
	kshape_wire_end(document);
}

enum status run_list(struct request *request)
{
	struct kshape_stat stat = {};
	int error;

	kshape_wire_begin(&request->document, KSHAPE_ARRAY);
	for (error = kshape_list(&stat); !error; error = kshape_list(&stat))
		describe(&request->document, &stat, false);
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
	describe(&request->document, &stat, true);
	return output_description(request);
}

enum status run_destroy(struct request *request)
{
	const char *name = request->operand[OPERAND_STORE];
	int error = kshape_destroy(name);

	if (error == -EPERM)
		return report("%s: only its owner or root may destroy a store", name);
	if (error == -EBUSY)
		return report("%s: a module protects this store; unload it first", name);
	return report_store_error(request, error);
}
