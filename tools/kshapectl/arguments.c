// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A command's arguments, and the help that describes them.  getopt_long() would
 * take the JSON operand -5 for an option.
 */
#include "kshapectl.h"

static const struct {
	const char *name, *value, *help;
} options[OPTIONS] = {
	[OPTION_MAP]	   = { "--map", NULL, "make the outermost value a Map" },
	[OPTION_SET]	   = { "--set", NULL, "make the outermost value a Set" },
	[OPTION_ARRAY]	   = { "--array", NULL, "make the outermost value an array" },
	[OPTION_MAX_BYTES] = { "--max-bytes", "SIZE", "the quota, such as 64M; at first RAM / 4" },
	[OPTION_MODE]	   = { "--mode", "MODE", "read and write bits in octal; at first 0600" },
	[OPTION_OWNER]	   = { "--owner", "USER[:GROUP]", "names or numbers; :GROUP alone works" },
	[OPTION_MAX_ENTRIES] = { "--max-entries", "N", "past N, a new key evicts the oldest" },
	[OPTION_TTL]	   = { "--ttl", "TIME", "how long an entry lasts, in ms, s, m, h or d" },
	[OPTION_IF_ABSENT] = { "--if-absent", NULL, "only if there is no value yet" },
	[OPTION_IF_EQUALS] = { "--if-equals", "JSON", "only if the value is this scalar" },
	[OPTION_WAIT]	   = { "--wait", NULL, "if there is no entry, wait for one" },
	[OPTION_AT]	   = { "--at", "PATH", "where the data goes (the root)" },
	[OPTION_LINES]	   = { "--lines", NULL, "JSON Lines: one element of an array a line" },
	[OPTION_DISCARD]   = { "--discard", NULL, "drop what is taken, and print nothing" },
	[OPTION_JSON]	   = { "--json", NULL, "print JSON, not aligned text" },
	[OPTION_DOT]	   = { "--dot", NULL, "draw it for Graphviz; pipe that to dot -Tsvg" },
	[OPTION_WHERE]	   = { "--where", "FN", "keep the rows for which FN(value, key) is true" },
	[OPTION_SELECT]	   = { "--select", "FN", "give FN(value, key) in place of each value" },
	[OPTION_COUNT]	   = { "--count", NULL, "print only how many rows are kept" },
	[OPTION_MIN]	   = { "--min", NULL, "print only the least number or string" },
	[OPTION_MAX]	   = { "--max", NULL, "print only the greatest" },
	[OPTION_LIMIT]	   = { "--limit", "N", "stop once N rows are kept" },
	[OPTION_EXPLAIN]   = { "--explain", NULL, "then show how the functions ran, with advice" },
	[OPTION_STORE]	   = { "--store", "STORE", "work in STORE, and call its root 'root'" },
	[OPTION_KEEP_GOING] = { "--keep-going", NULL, "report a statement that throws, and go on" },
};

static const char *const operand_names[OPERANDS] = {
	[OPERAND_STORE]	= "STORE",
	[OPERAND_PATH]	= "PATH",
	[OPERAND_JSON]	= "JSON",
	[OPERAND_AMOUNT] = "N",
	[OPERAND_FILE]	= "FILE",
};

const char *option_name(enum option option)
{
	return options[option].name;
}

bool option_takes_value(enum option option)
{
	return options[option].value;
}

/* Return: The operand that the option's value is like, or %OPERAND_NONE. */
enum operand option_operand(enum option option)
{
	for (enum operand operand = OPERAND_NONE + 1; operand < OPERANDS; operand++)
		if (!strcmp(options[option].value ?: "", operand_names[operand]))
			return operand;
	return OPERAND_NONE;
}

/* Return: The width of what was printed. */
static int print_option(enum option option, FILE *out)
{
	const char *value = options[option].value;

	return fprintf(out, "%s%s%s", options[option].name, value ? " " : "", value ?: "");
}

/* Print, in one pair of brackets, the options that have a bit in @choices. */
static void print_choices(unsigned int choices, FILE *out)
{
	const char *separator = " [";

	for (enum option option = 0; option < OPTIONS; option++) {
		if (choices & BIT(option)) {
			fputs(separator, out);
			print_option(option, out);
			separator = "|";
		}
	}
	if (choices)
		fputc(']', out);
}

void print_synopsis(const struct command *command, FILE *out)
{
	fputs(command->name, out);
	for (unsigned int i = 0; i < COMMAND_OPERANDS_MAX && command->operands[i]; i++)
		fprintf(out, i < command->required ? " %s" : " [%s]",
			operand_names[command->operands[i]]);
	print_choices(command->exclusive, out);
	for (enum option option = 0; option < OPTIONS; option++)
		print_choices(command->options & ~command->exclusive & BIT(option), out);
}

void print_command_help(const struct command *command)
{
	const int option_width = 22;

	fputs("usage: kshapectl ", stdout);
	print_synopsis(command, stdout);
	printf("\n\n%s\n", command->summary);
	for (enum option option = 0; option < OPTIONS; option++) {
		if (command->options & BIT(option)) {
			fputs("  ", stdout);
			printf("%*s%s\n", option_width - print_option(option, stdout), "",
			       options[option].help);
		}
	}
	printf("\nexample: kshapectl %s %s\n", command->name, command->example);
}

static enum status misuse(const struct request *request, const char *before, const char *subject,
			  const char *after)
{
	report("%s%s%s", before, subject, after);
	fputs("usage: kshapectl ", stderr);
	print_synopsis(request->command, stderr);
	fputc('\n', stderr);
	return STATUS_ERROR;
}

/* Return: The option that @argument names, before any '='; or %OPTIONS. */
enum option find_option(const struct command *command, const char *argument)
{
	size_t length = strcspn(argument, "=");
	enum option option;

	for (option = 0; option < OPTIONS; option++)
		if ((command->options & BIT(option)) && strlen(options[option].name) == length &&
		    !strncmp(argument, options[option].name, length))
			break;
	return option;
}

/* Take the option at **@next, and move to its value if that is an argument of its own. */
static enum status take_option(struct request *request, char ***next)
{
	const char *argument = **next, *equals = strchrnul(argument, '=');
	enum option option = find_option(request->command, argument);

	if (option == OPTIONS)
		return misuse(request, "unknown option '", argument, "'");
	if (!options[option].value && *equals)
		return misuse(request, "", options[option].name, " takes no value");
	if (options[option].value && request->option[option])
		return misuse(request, "", options[option].name, " is given twice");
	if (!options[option].value)
		request->option[option] = "";
	else
		request->option[option] = *equals ? equals + 1 : *++*next;
	if (!request->option[option])
		return misuse(request, "", options[option].name, " needs a value");

	for (enum option other = 0; other < OPTIONS; other++) {
		unsigned int both = BIT(option) | BIT(other);

		if (other != option && request->option[other] &&
		    (request->command->exclusive & both) == both)
			return misuse(request, options[other].name, " does not go with ", argument);
	}
	return STATUS_OK;
}

enum status parse_arguments(struct request *request, char **arguments)
{
	const struct command *command = request->command;
	bool options_ended = false;
	unsigned int count = 0;

	for (char **next = arguments; *next; next++) {
		if (options_ended || (strncmp(*next, "--", 2) != 0 && strcmp(*next, "-h") != 0)) {
			if (count == COMMAND_OPERANDS_MAX || !command->operands[count])
				return misuse(request, "unexpected argument '", *next, "'");
			request->operand[command->operands[count++]] = *next;
		} else if (!strcmp(*next, "--")) {
			options_ended = true;
		} else if (!strcmp(*next, "--help") || !strcmp(*next, "-h")) {
			request->help = true;
			return STATUS_OK;
		} else if (take_option(request, &next)) {
			return STATUS_ERROR;
		}
	}
	if (count < command->required)
		return misuse(request, "", operand_names[command->operands[count]], " is missing");
	return STATUS_OK;
}
