// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Waiting for changes, and the 'watch' command. */
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "kshapectl.h"

/*
 * Call this between looks at the store.  The first call returns at once, so a change just
 * after the first look is not missed.
 *
 * Return: 0, -ESTALE, or -EPIPE once nobody reads the output.
 */
int wait_for_change(struct kshape_store *store)
{
	struct pollfd files[] = {
		{ .fd = STDOUT_FILENO },
		{ .fd = kshape_fd(store), .events = POLLIN },
	};

	while (poll(files, COUNT(files), -1) < 0)
		if (errno != EINTR)
			return -errno;
	return files[0].revents ? -EPIPE : kshape_arm(store);
}

/**
 * struct sight - what a look at the path gave
 * @error: why it had no value, or 0
 * @document: its value
 */
struct sight {
	int error;
	struct kshape_buffer document;
};

static bool is_same(const struct sight *last, int error, const struct kshape_buffer *document)
{
	return error == last->error && document->size == last->document.size &&
	       (!document->size || !memcmp(document->data, last->document.data, document->size));
}

/* Whether a later write may put the error right. */
static bool may_pass(int error)
{
	return error == -ENOENT || error == -ENOTDIR || error == -EDOM || error == -EMLINK ||
	       error == -ELOOP;
}

/* Return: An error that ends the watch, or 0. */
static int print_line(struct request *request)
{
	int error = print_json(request, 0);

	if (error == -ERANGE)
		report_json_error(request, error);
	else if (error)
		return error;
	return fflush(stdout) ? -errno : 0;
}

/* Print the value, or say why not, unless that is no news. */
static int look(struct request *request, struct sight *last)
{
	struct kshape_buffer spare = last->document;
	size_t path_size = request->path.size;
	int error, failure = 0;

	request->document.size = 0;
	error = kshape_dump(request->store, &request->place, &request->document);
	if (error && !may_pass(error))
		return error;
	if (is_same(last, error, &request->document))
		return 0;

	if (error == -ENOENT)
		report_at(request, request->place.followed + 1, "no such key; waiting for it");
	else if (error)
		report_place_error(request, error);
	else
		failure = print_line(request);
	request->path.size = path_size;
	*last = (struct sight){ error, request->document };
	request->document = spare;
	return failure;
}

enum status run_watch(struct request *request)
{
	struct sight last = {};
	int error;

	if (parse_path(request) || open_store(request, 0))
		return STATUS_ERROR;
	signal(SIGPIPE, SIG_IGN);
	do
		error = look(request, &last) ?: wait_for_change(request->store);
	while (!error);
	kshape_buffer_free(&last.document);

	/* These are the two ways in which a watch is meant to end. */
	if (error == -EPIPE) {
		clearerr(stdout);
		return STATUS_OK;
	}
	if (error == -ESTALE) {
		report_store_error(request, error);
		return STATUS_OK;
	}
	return ferror(stdout) ? report_write_error(error) : report_store_error(request, error);
}
