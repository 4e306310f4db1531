// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The 'inspect' command. */
#include <unistd.h>

#include "inspect.h"

static enum status describe(struct request *request, bool in_detail)
{
	request->document.size = 0;
	return report_place_error(request, (in_detail ? kshape_inspect_detail : kshape_inspect)
					   (request->store, &request->place, &request->document));
}

static enum status draw_for_graphviz(struct request *request)
{
	struct kshape_reader description = kshape_reader(&request->document);
	int (*draw)(struct kshape_reader description) =
		has_field(description, "table") ? dot_table :
		has_field(description, "kind") ? dot_kinds :
		has_field(description, "shapes") ? dot_shapes : NULL;
	int error;

	if (!draw)
		return report_at(request, SIZE_MAX,
				 "only a container has a picture; leave out --dot");
	error = dot_begin(request) ?: draw(description);
	if (!error)
		puts("}");
	return report_write_error(error);
}

static enum status draw_on_terminal(struct request *request)
{
	struct kshape_reader description = kshape_reader(&request->document);
	struct kshape_reader table = find_field(description, "table");

	if (field_number(table, "live"))
		print_histogram(table);
	if (!field_number(table, "holes") && !field_number(description, "holes"))
		return STATUS_OK;
	if (describe(request, true))
		return STATUS_ERROR;
	print_hole_map(kshape_reader(&request->document));
	return STATUS_OK;
}

enum status run_inspect(struct request *request)
{
	bool dot = request->option[OPTION_DOT];
	bool figures = !request->option[OPTION_JSON] && isatty(STDOUT_FILENO);
	enum status status = parse_path(request) ?: open_store_widely(request) ?:
			     describe(request, dot);

	if (status || dot)
		return status ?: draw_for_graphviz(request);
	return output_description(request) ?: (figures ? draw_on_terminal(request) : STATUS_OK);
}
