// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Standard output.  Commands make a wire document, and its form is chosen here. */
#include <unistd.h>

#include "kshapectl.h"

enum status report_write_error(int error)
{
	return error ? report("cannot write the output: %s", strerror(-error)) : STATUS_OK;
}

enum status output_data(struct request *request)
{
	unsigned int style = isatty(STDOUT_FILENO) ? KSHAPE_JSON_INDENT | KSHAPE_JSON_TERMINAL : 0;
	unsigned int flags = style | (request->option[OPTION_LINES] ? KSHAPE_JSON_LINES : 0);
	/* The way to a number that JSON lacks continues the user's own path. */
	int error = kshape_json_print(&request->document, flags, stdout, &request->path);

	if (!error || ferror(stdout))
		return report_write_error(error);
	if (error == -ENOTDIR)
		return report_at(request, SIZE_MAX,
				 "only a container has lines; leave out --lines");
	if (error == -ERANGE)
		return report_at(request, SIZE_MAX, "JSON has no NaN or Infinity");
	return report_at(request, SIZE_MAX, kshape_strerror(error));
}

enum status output_description(struct request *request)
{
	if (request->option[OPTION_JSON])
		return output_data(request);
	return report_write_error(print_aligned(&request->document, stdout));
}

/* What stdio still holds is written only now, and may not fit. */
enum status close_output(enum status status)
{
	if (!status && (fflush(stdout) || ferror(stdout)))
		return report_write_error(-errno ?: -EIO);
	return status;
}
