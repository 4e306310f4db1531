// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Standard output.  Commands make a wire document, and its form is chosen here. */
#include <signal.h>
#include <unistd.h>

#include "kshapectl.h"

static volatile sig_atomic_t interruption;

/* This fails a write that is blocked, and also one that is about to start. */
static void interrupt(int number)
{
	int saved = errno;

	if (!interruption)
		close(STDOUT_FILENO);
	interruption = number;
	errno = saved;
}

/*
 * Turn the usual signals into a failure of the output, so that a command can make safe what
 * it has taken.  close_output() then ends the process as the signal would have.
 */
void survive_output_failure(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };
	struct sigaction action = { .sa_handler = interrupt }, before;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	for (size_t i = 0; i < COUNT(numbers); i++)
		if (!sigaction(numbers[i], NULL, &before) && before.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
}

bool was_interrupted(void)
{
	return interruption;
}

enum status report_write_error(int error)
{
	if (!error)
		return STATUS_OK;
	return report("cannot write the output: %s",
		      interruption ? strsignal(interruption) : strerror(-error));
}

unsigned int output_flags(void)
{
	return isatty(STDOUT_FILENO) ? KSHAPE_JSON_TERMINAL : 0;
}

int print_json(struct request *request, unsigned int flags)
{
	/* The way to a number that JSON lacks continues the user's own path. */
	return kshape_json_print(&request->document, flags | output_flags(), stdout,
				 &request->path);
}

/* Report what print_json() returned, if that is an error. */
enum status report_json_error(const struct request *request, int error)
{
	if (!error || ferror(stdout))
		return report_write_error(error);
	if (error == -ENOTDIR)
		return report_at(request, SIZE_MAX,
				 "only a container has lines; leave out --lines");
	if (error == -ERANGE)
		return report_at(request, SIZE_MAX, "JSON has no NaN or Infinity");
	return report_at(request, SIZE_MAX, kshape_strerror(error));
}

enum status output_data(struct request *request)
{
	unsigned int flags = (request->option[OPTION_LINES] ? KSHAPE_JSON_LINES : 0) |
			     (isatty(STDOUT_FILENO) ? KSHAPE_JSON_INDENT : 0);

	return report_json_error(request, print_json(request, flags));
}

enum status output_description(struct request *request)
{
	if (request->option[OPTION_JSON])
		return output_data(request);
	return report_write_error(print_aligned(&request->document, stdout));
}

/* What stdio still holds is written only now, and may not fit. */
enum status flush_output(void)
{
	return fflush(stdout) || ferror(stdout) ? report_write_error(-errno ?: -EIO) : STATUS_OK;
}

enum status close_output(enum status status)
{
	status = status ?: flush_output();
	/* A command that got its work done before the signal has succeeded. */
	if (status && interruption) {
		signal(interruption, SIG_DFL);
		raise(interruption);
	}
	return status;
}
