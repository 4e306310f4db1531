// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The 'save' and 'restore' commands. */
#include <unistd.h>

#include "kshapectl.h"

static enum status refuse_terminal(void)
{
	return report("a save file is not for a terminal; name a FILE, or redirect");
}

enum status run_save(struct request *request)
{
	const char *path = request->operand[OPERAND_FILE];
	/* Standard output may be a socket, which /dev/stdout cannot open again. */
	bool is_stdout = !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
	int error;

	if (is_stdout && isatty(STDOUT_FILENO))
		return refuse_terminal();
	error = try_open_store(request, KSHAPE_OPEN_WRITE);
	if (error == -EACCES)
		return report("%s: saving pauses a store's writers, so it needs write permission",
			      request->operand[OPERAND_STORE]);
	if (error)
		return report_store_error(request, error);

	progress_start(request, STAGE_WRITING);
	error = is_stdout ? kshape_save_fd(request->store, STDOUT_FILENO) :
			    kshape_save(request->store, path);
	progress_stop();
	if (!error || error == -ESTALE || error == -ENOMEM)
		return report_store_error(request, error);
	if (error == -ENOTTY)
		return refuse_terminal();
	return is_stdout ? report_write_error(error) : report("%s: %s", path, strerror(-error));
}

static enum status read_saved(struct request *request, struct kshape_saved *saved)
{
	const char *name = file_operand_name(request);
	int fd = open_file_operand(request);
	int error = fd < 0 ? fd : kshape_saved_read(fd, &request->document, saved);

	if (fd >= 0)
		close(fd);
	switch (error) {
	case 0:
		return STATUS_OK;
	case -EPROTONOSUPPORT:
		report("%s: the save file has format %u, newer than this kshapectl's %u; update it",
		       name, saved->version, KSHAPE_SAVE_VERSION);
		break;
	case -EMEDIUMTYPE:
		report("%s: %s; JSON goes in with 'load'", name, kshape_strerror(error));
		break;
	case -ENOMSG:
	case -EILSEQ:
		report("%s: %s", name, kshape_strerror(error));
		break;
	default:
		report("%s: %s", name, strerror(-error));
	}
	return STATUS_ERROR;
}

static int restore(struct request *request, const struct kshape_saved *saved)
{
	int error;

	progress_build(request->store);
	if (request->store)
		return kshape_restore(request->store, saved);
	error = kshape_restore_new(request->operand[OPERAND_STORE], saved, &request->store);
	if (error != -EEXIST)
		return error;
	/* Another process was quicker. */
	return try_open_store(request, KSHAPE_OPEN_WRITE) ?: kshape_restore(request->store, saved);
}

enum status run_restore(struct request *request)
{
	struct kshape_saved saved = {};
	int error;

	progress_start(request, STAGE_READING);
	if (open_store_if_there(request) || read_saved(request, &saved))
		return STATUS_ERROR;
	error = restore(request, &saved);
	progress_stop();
	if (error == -EBADMSG)
		return report("%s: the save file's checksum is right, but its image is invalid",
			      file_operand_name(request));
	if (error == -EDQUOT && !request->store)
		return report("%s: past the saved quota of %llu bytes; %s",
			      request->operand[OPERAND_STORE], (unsigned long long)saved.max_bytes,
			      "first 'create' the store with a larger --max-bytes");
	return report_store_error(request, error);
}
