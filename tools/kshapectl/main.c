// SPDX-License-Identifier: GPL-2.0 OR MIT
/* kshapectl: the command table. */
#include <fcntl.h>
#include <unistd.h>

#include "kshapectl.h"

#define QUOTE(tokens) #tokens
#define QUOTED(macro) QUOTE(macro)

#define ROOT_TYPES (BIT(OPTION_MAP) | BIT(OPTION_SET) | BIT(OPTION_ARRAY))
#define SETTINGS (BIT(OPTION_MAX_BYTES) | BIT(OPTION_MODE))
#define CONDITIONS (BIT(OPTION_IF_ABSENT) | BIT(OPTION_IF_EQUALS))
#define SUMMARIES (BIT(OPTION_COUNT) | BIT(OPTION_MIN) | BIT(OPTION_MAX))

static const struct command commands[] = {
	{
		.name = "create", .run = run_create,
		.operands = { OPERAND_STORE }, .required = 1,
		.options = ROOT_TYPES | SETTINGS | BIT(OPTION_MAX_ENTRIES) | BIT(OPTION_TTL),
		.exclusive = ROOT_TYPES,
		.summary = "Make an empty store, with an object at its root by default.",
		.example = "flows --map --max-bytes 64M --mode 0660",
	}, {
		.name = "list", .run = run_list,
		.options = BIT(OPTION_JSON),
		.summary = "Show the stores.",
		.example = "--json",
	}, {
		.name = "stat", .run = run_stat,
		.operands = { OPERAND_STORE }, .required = 1,
		.options = BIT(OPTION_JSON),
		.summary = "Show a store's owner, mode, quota and use.",
		.example = "flows",
	}, {
		.name = "configure", .run = run_configure,
		.operands = { OPERAND_STORE }, .required = 1,
		.options = SETTINGS | BIT(OPTION_OWNER),
		.summary = "Change a store's quota, mode or owner.",
		.example = "flows --owner root:adm --mode 0640",
	}, {
		.name = "destroy", .run = run_destroy,
		.operands = { OPERAND_STORE }, .required = 1,
		.options = BIT(OPTION_JSON),
		.summary = "Remove a store and its data.",
		.example = "flows",
	}, {
		.name = "load", .run = run_load,
		.operands = { OPERAND_STORE, OPERAND_FILE }, .required = 1,
		.options = BIT(OPTION_AT) | BIT(OPTION_LINES) | BIT(OPTION_MAP),
		.exclusive = BIT(OPTION_LINES) | BIT(OPTION_MAP),
		.summary = "Load JSON, all or nothing, creating the store if needed.",
		.example = "app users.jsonl --lines --at .users",
	}, {
		.name = "get", .run = run_get,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 1,
		.options = BIT(OPTION_LINES),
		.summary = "Print a value as JSON.",
		.example = "app '.users[0].name'",
	}, {
		.name = "set", .run = run_set,
		.operands = { OPERAND_STORE, OPERAND_PATH, OPERAND_JSON }, .required = 3,
		.options = CONDITIONS, .exclusive = CONDITIONS,
		.summary = "Add a value, or replace one.",
		.example = "app '.users[0].name' '\"Ada\"'",
	}, {
		.name = "delete", .run = run_delete,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 2,
		.summary = "Remove a key; in an array, leave a hole.",
		.example = "app '.users[0].name'",
	}, {
		.name = "push", .run = run_push,
		.operands = { OPERAND_STORE, OPERAND_PATH, OPERAND_JSON }, .required = 3,
		.summary = "Append a value to an array or a Set.",
		.example = "app .users '{\"name\": \"Grace\"}'",
	}, {
		.name = "add", .run = run_add,
		.operands = { OPERAND_STORE, OPERAND_PATH, OPERAND_AMOUNT }, .required = 2,
		.summary = "Add N, or 1, to an integer that starts at 0, and print the sum.",
		.example = "app .stock.pears -3",
	}, {
		.name = "touch", .run = run_touch,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 2,
		.summary = "Make a key the newest of its Map or Set, and renew its lifetime.",
		.example = "sessions .ada",
	}, {
		.name = "pop", .run = run_pop,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 1,
		.options = BIT(OPTION_WAIT) | BIT(OPTION_DISCARD),
		.summary = "Take the oldest entry of a Map, Set, array or object, and print it.",
		.example = "app .jobs --wait",
	}, {
		.name = "drain", .run = run_drain,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 1,
		.options = BIT(OPTION_LINES) | BIT(OPTION_DISCARD),
		.exclusive = BIT(OPTION_LINES) | BIT(OPTION_DISCARD),
		.summary = "Take all that a Map, Set, array or object holds, and print it.",
		.example = "app .stock --lines",
	}, {
		.name = "watch", .run = run_watch,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 1,
		.summary = "Print a value now and whenever it changes, a line each time.",
		.example = "app .config",
	}, {
		.name = "save", .run = run_save,
		.operands = { OPERAND_STORE, OPERAND_FILE }, .required = 2,
		.summary = "Write one consistent image of a store to FILE; - is standard output.",
		.example = "app app.kshape",
	}, {
		.name = "restore", .run = run_restore,
		.operands = { OPERAND_STORE, OPERAND_FILE }, .required = 2,
		.summary = "Load a save file, all or nothing, creating the store if needed.",
		.example = "app app.kshape",
	}, {
		.name = "inspect", .run = run_inspect,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 1,
		.options = BIT(OPTION_JSON) | BIT(OPTION_DOT),
		.exclusive = BIT(OPTION_JSON) | BIT(OPTION_DOT),
		.summary = "Show a container's layout: chains, holes, kind or shape.",
		.example = "app .users",
	}, {
		.name = "query", .run = run_query,
		.operands = { OPERAND_STORE, OPERAND_PATH }, .required = 1,
		.options = BIT(OPTION_WHERE) | BIT(OPTION_SELECT) | SUMMARIES | BIT(OPTION_LIMIT) |
			   BIT(OPTION_EXPLAIN),
		.exclusive = SUMMARIES,
		.summary = "Filter and project a container's rows, a JSON value a line.",
		.example = "app .users --where 'u => u.age > 30' --select 'u => u.name'",
	}, {
		.name = "run", .run = run_script,
		.operands = { OPERAND_FILE },
		.options = BIT(OPTION_STORE) | BIT(OPTION_KEEP_GOING),
		.summary = "Run straight-line JavaScript; with no FILE on a terminal, prompt.",
		.example = "--store app tidy.js",
	},
};

static void print_help(FILE *out)
{
	fputs("usage: kshapectl COMMAND [ARGUMENT]...\n\n", out);
	for (size_t i = 0; i < COUNT(commands); i++) {
		fputs("  ", out);
		print_synopsis(&commands[i], out);
		fprintf(out, "\n      %s\n      $ kshapectl %s %s\n", commands[i].summary,
			commands[i].name, commands[i].example);
	}
	fputs("\nPATH is jq's: .a.b[0] or .[\"639-3\"]. The root is . and the default.\n"
	      "The exit status is 0; 1 for no such key or a failed condition; else 2.\n"
	      "'kshapectl COMMAND --help' explains a command's options.\n"
	      "'kshapectl --version' names this release, and 'man kshapectl' has the rules.\n",
	      out);
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < COUNT(commands); i++)
		if (!strcmp(name, commands[i].name))
			return &commands[i];
	return NULL;
}

static enum status run_command(struct request *request, char **arguments)
{
	enum status status = parse_arguments(request, arguments);

	if (request->help)
		print_command_help(request->command);
	else if (!status)
		status = request->command->run(request);
	return status;
}

static enum status with_request(const struct command *command, char **arguments,
				enum status (*act)(struct request *request, char **arguments))
{
	struct request request = { .command = command, .place.path = &request.path };
	enum status status = act(&request, arguments);

	kshape_close(request.store);
	kshape_buffer_free(&request.path);
	kshape_buffer_free(&request.document);
	return status;
}

static enum status help(const char *topic)
{
	const struct command *command = find_command(topic ?: "");

	if (command)
		print_command_help(command);
	else
		print_help(stdout);
	return STATUS_OK;
}

/* @words are those of a command line after the program's name, up to the one being typed. */
static enum status suggest(char **words)
{
	const char *first = words[0] ?: "";
	const struct command *command = find_command(first);

	if (words[0] && words[1])
		return command ? with_request(command, words + 1, suggest_argument) : STATUS_OK;
	for (size_t i = 0; i < COUNT(commands); i++)
		suggest_word(first, commands[i].name);
	suggest_word(first, "--help");
	suggest_word(first, "--version");
	return STATUS_OK;
}

/* Or a store would open as one of them.  With these modes, using them still fails. */
static void occupy_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
	const struct command *command;

	occupy_closed_streams();
	/* A message is put together in pieces, but must not be mixed with another process's. */
	setvbuf(stderr, NULL, _IOLBF, 0);

	if (argc < 2) {
		print_help(stderr);
		return STATUS_ERROR;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return close_output(help(argv[2]));
	if (!strcmp(argv[1], "--complete"))
		return close_output(suggest(argv + 2));
	if (!strcmp(argv[1], "--version")) {
		puts("kshapectl " QUOTED(KSHAPE_VERSION));
		return close_output(STATUS_OK);
	}
	command = find_command(argv[1]);
	if (!command)
		return report("no command is called '%s'; see 'kshapectl --help'", argv[1]);
	return close_output(with_request(command, argv + 2, run_command));
}
