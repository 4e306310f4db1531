// SPDX-License-Identifier: GPL-2.0 OR MIT
/* 'kshapectl --complete WORD...': what the last word could become, for a shell. */
#include <stdlib.h>

#include "kshapectl.h"

/* With more, none is offered: a shell would type the common start of only some. */
#define PATHS_MAX	1000
#define KEY_SIZE_MAX	1000

/**
 * struct word - the word that is being typed
 * @text: all of it
 * @stem: what follows its "--option=", or all of it
 */
struct word {
	const char *text;
	const char *stem;
};

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static void offer(const struct word *word, const char *stem)
{
	if (starts_with(stem, word->stem))
		printf("%.*s%s\n", (int)(word->stem - word->text), word->text, stem);
}

void suggest_word(const char *typed, const char *whole)
{
	offer(&(struct word){ typed, typed }, whole);
}

static void offer_stores(const struct word *word)
{
	struct kshape_stat stat = {};

	while (!kshape_list(&stat))
		if (*stat.name)
			offer(word, stat.name);
}

/* Return: Whether the first @length bytes of @text are a path, which is then in @path. */
static bool parse_start(const char *text, size_t length, struct kshape_buffer *path)
{
	char *start = strndup(text, length);
	bool parsed = start && !kshape_path_parse(start, path, NULL);

	free(start);
	return parsed;
}

/* Return: Where the unfinished step of @text starts.  @path leads up to it. */
static size_t find_last_step(const char *text, struct kshape_buffer *path)
{
	for (size_t at = strlen(text); at; at--)
		if ((text[at] == '.' || text[at] == '[') && parse_start(text, at, path))
			return at;
	return 0;
}

/* Return: For free(), @text with @key in place of the step at @step; or NULL if none names it. */
static char *path_to_key(const char *text, size_t step, const struct kshape_buffer *key)
{
	struct kshape_reader reader = kshape_reader(key);
	char *spelling = NULL, *whole = NULL;
	struct kshape_buffer parsed = {};
	struct kshape_datum item;
	size_t size;
	FILE *out;

	if (kshape_wire_next(&reader, &item) || kshape_is_container(item.type) ||
	    item.len > KEY_SIZE_MAX)
		return NULL;
	out = open_memstream(&spelling, &size);
	if (!out)
		return NULL;
	kshape_path_print(key, 1, out);
	/* The spelling starts with a dot, which a bracket can do without. */
	if (fclose(out) || !size ||
	    asprintf(&whole, "%.*s%s", (int)step, text, spelling + (text[step] == '[')) < 0)
		whole = NULL;
	if (whole && kshape_path_parse(whole, &parsed, NULL)) {
		free(whole);
		whole = NULL;
	}
	kshape_buffer_free(&parsed);
	free(spelling);
	return whole;
}

/* A query reads the keys without their values, which may be large. */
static int open_keys(struct request *request, struct kshape_stream *stream)
{
	struct kshape_query query = {};
	struct kshape_code *code;
	int error;

	error = try_open_store(request, 0) ?: kshape_compile("(value, key) => key", 0, &code, NULL);
	if (error)
		return error;
	error = kshape_function_load(request->store, kshape_code_program(code), &query.select) ?:
		kshape_query_stream(request->store, &request->place, &query, stream);
	kshape_code_free(code);
	return error;
}

static void offer_paths(struct request *request, const struct word *word)
{
	size_t step = find_last_step(word->stem, &request->path), count = 0;
	struct kshape_stream stream = { .fd = -1 };
	char *paths[PATHS_MAX + 1];
	struct kshape_buffer key;
	int error = open_keys(request, &stream);

	while (!error && count <= PATHS_MAX && kshape_stream_next(&stream, &key) > 0) {
		char *path = path_to_key(word->stem, step, &key);

		if (path && starts_with(path, word->stem))
			paths[count++] = path;
		else
			free(path);
	}
	kshape_stream_close(&stream);
	for (size_t i = 0; i < count; i++) {
		if (count <= PATHS_MAX)
			offer(word, paths[i]);
		free(paths[i]);
	}
}

static void offer_options(const struct request *request, const struct word *word)
{
	unsigned int left = request->command->options;

	for (enum option option = 0; option < OPTIONS; option++)
		if (request->option[option])
			left &= request->command->exclusive & BIT(option) ?
				~request->command->exclusive : ~BIT(option);
	for (enum option option = 0; option < OPTIONS; option++)
		if (left & BIT(option))
			offer(word, option_name(option));
	offer(word, "--help");
}

static enum status offer_operand(struct request *request, const struct word *word,
				 enum operand operand)
{
	if (operand == OPERAND_STORE)
		offer_stores(word);
	else if (operand == OPERAND_PATH && request->operand[OPERAND_STORE])
		offer_paths(request, word);
	return operand == OPERAND_FILE ? STATUS_NO : STATUS_OK;
}

/**
 * suggest_argument() - print what the last of a command's arguments could become
 * @request: has the command
 * @words: the arguments; at least one
 *
 * Return: %STATUS_NO if it is the name of a file, which is left to the shell.
 */
enum status suggest_argument(struct request *request, char **words)
{
	const struct command *command = request->command;
	enum option awaiting = OPTIONS, option;
	bool options_ended = false;
	unsigned int count = 0;
	struct word word;

	for (; words[1]; words++) {
		option = find_option(command, *words);
		if (awaiting != OPTIONS) {
			awaiting = OPTIONS;
		} else if (!options_ended && option != OPTIONS) {
			request->option[option] = "";
			if (option_takes_value(option) && !strchr(*words, '='))
				awaiting = option;
		} else if (!options_ended && !strcmp(*words, "--")) {
			options_ended = true;
		} else if (count < COMMAND_OPERANDS_MAX) {
			request->operand[command->operands[count++]] = *words;
		}
	}

	word = (struct word){ *words, *words };
	if (awaiting != OPTIONS)
		return offer_operand(request, &word, option_operand(awaiting));
	option = find_option(command, *words);
	if (!options_ended && option != OPTIONS && strchr(*words, '=')) {
		word.stem = strchr(*words, '=') + 1;
		return offer_operand(request, &word, option_operand(option));
	}
	if (count < COMMAND_OPERANDS_MAX && command->operands[count] &&
	    (options_ended || **words != '-'))
		return offer_operand(request, &word, command->operands[count]);
	if (!options_ended)
		offer_options(request, &word);
	return STATUS_OK;
}
