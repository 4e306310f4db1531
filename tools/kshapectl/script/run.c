// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The 'run' command. */
#include <stdlib.h>
#include <unistd.h>

#include "script.h"

/* As in JavaScript, nothing runs unless all of the text parses. */
static enum status run_file(struct request *request, struct script *script)
{
	struct kshape_buffer *text = &request->document;
	struct kshape_tree *tree = NULL;
	struct kshape_text_error flaw;
	enum status status = read_file_operand(request, text, &script->origin);
	int error = status ? 0 : kshape_parse(text->data, text->size, 0, &tree, &flaw);

	if (error == -EINVAL)
		return report("%s:%zu:%zu: SyntaxError: %s", script->origin, flaw.line, flaw.column,
			      flaw.reason);
	status = status ?: report_store_error(request, error) ?:
		 run_statements(script, kshape_tree_root(tree), request->option[OPTION_KEEP_GOING]);
	free_variables(script);
	kshape_tree_free(tree);
	return status;
}

static enum status attach(struct request *request)
{
	request->operand[OPERAND_STORE] = request->option[OPTION_STORE] ?: "run";
	if (request->option[OPTION_STORE])
		return open_store_widely(request);
	return report_store_error(request, kshape_create(NULL, NULL, &request->store));
}

enum status run_script(struct request *request)
{
	struct script script = {
		.has_root = request->option[OPTION_STORE],
		.at_prompt = !request->operand[OPERAND_FILE] && isatty(STDIN_FILENO),
		.room = malloc(ROOM_SIZE),
	};
	enum status status = script.room ? attach(request) : report("%s", strerror(ENOMEM));

	script.store = request->store;
	if (!status)
		status = script.at_prompt ? run_prompt(&script) : run_file(request, &script);
	kshape_buffer_free(&script.temporaries);
	free(script.room);
	return status;
}
