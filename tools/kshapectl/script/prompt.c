// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The prompt of 'run': lines from libedit, gathered until they parse. */
#include <editline/readline.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>

#include "script.h"

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
	interrupted = number;
}

/* Ctrl-C drops the input here.  Elsewhere it stays fatal, which alone stops a long call. */
static char *read_line(const char *prompt)
{
	struct sigaction before;
	char *line;

	fflush(stdout);
	interrupted = 0;
	sigaction(SIGINT, &(struct sigaction){ .sa_handler = note_interrupt }, &before);
	line = readline(prompt);
	sigaction(SIGINT, &before, NULL);
	if (!line)
		putchar('\n');
	else if (*line)
		add_history(line);
	return line;
}

/* Return: Whether @text is dealt with, and does not go on in another line. */
static bool run_text(struct script *script, const struct kshape_buffer *text,
		     struct kshape_buffer *trees)
{
	struct kshape_tree *tree = NULL;
	struct kshape_text_error flaw = {};
	int error = text->error ?:
		    kshape_parse(text->data, text->size, KSHAPE_PARSE_PROMPT, &tree, &flaw) ?:
		    kshape_buffer_append(trees, &tree, sizeof(tree));

	if (error)
		kshape_tree_free(tree);
	else
		run_statements(script, kshape_tree_root(tree), false);
	if (error == -EINVAL)
		report("%zu:%zu: SyntaxError: %s", flaw.line, flaw.column, flaw.reason);
	else if (error && error != -ENODATA)
		report("%s", kshape_strerror(error));
	return error != -ENODATA;
}

enum status run_prompt(struct script *script)
{
	struct kshape_buffer text = {}, trees = {};
	char *line;

	/* libedit takes only ASCII unless the locale says otherwise. */
	setlocale(LC_CTYPE, "");
	rl_readline_name = "kshapectl";
	enable_completion(script);
	puts("Tab completes, %DebugPrint(value) shows a layout, and Ctrl-D leaves.");
	while ((line = read_line(text.size ? "... " : "> ")) || interrupted) {
		if (line) {
			put(&text, line);
			put(&text, "\n");
		}
		if (!line || run_text(script, &text, &trees))
			kshape_buffer_free(&text);
		free(line);
	}

	free_variables(script);
	for (size_t i = 0; i < trees.size / sizeof(struct kshape_tree *); i++)
		kshape_tree_free(((struct kshape_tree **)trees.data)[i]);
	kshape_buffer_free(&trees);
	kshape_buffer_free(&text);
	return STATUS_OK;
}
