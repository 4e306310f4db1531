/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef KSHAPECTL_H
#define KSHAPECTL_H

#include <errno.h>

#include "libkshape.h"

#define COUNT(array)	(sizeof(array) / sizeof((array)[0]))
#define BIT(number)	(1U << (number))

enum status {
	STATUS_OK,
	STATUS_NO,	/* no such key, or a failed condition */
	STATUS_ERROR,
};

enum option {
	OPTION_MAP,
	OPTION_SET,
	OPTION_ARRAY,
	OPTION_MAX_BYTES,
	OPTION_MODE,
	OPTION_OWNER,
	OPTION_MAX_ENTRIES,
	OPTION_TTL,
	OPTION_IF_ABSENT,
	OPTION_IF_EQUALS,
	OPTION_WAIT,
	OPTION_AT,
	OPTION_LINES,
	OPTION_DISCARD,
	OPTION_JSON,
	OPTION_DOT,
	OPTION_WHERE,
	OPTION_SELECT,
	OPTION_COUNT,
	OPTION_MIN,
	OPTION_MAX,
	OPTION_LIMIT,
	OPTION_EXPLAIN,
	OPTION_STORE,
	OPTION_KEEP_GOING,
	OPTIONS
};

enum operand {
	OPERAND_NONE,
	OPERAND_STORE,
	OPERAND_PATH,
	OPERAND_JSON,
	OPERAND_AMOUNT,
	OPERAND_FILE,
	OPERANDS
};

#define COMMAND_OPERANDS_MAX 3

struct request;

/**
 * struct command - a row of the command table
 * @name: what the user types
 * @run: does it, and reports its own failure
 * @operands: what follows the name, in order
 * @required: how many of those must be given
 * @options: a BIT() for each option that it takes
 * @exclusive: the same for those of which only one may be given
 * @summary: what it does, for the help
 * @example: its arguments in an example, for the help
 */
struct command {
	const char *name;
	enum status (*run)(struct request *request);
	enum operand operands[COMMAND_OPERANDS_MAX];
	unsigned int required;
	unsigned int options;
	unsigned int exclusive;
	const char *summary;
	const char *example;
};

/**
 * struct request - one run of a command; main() releases what it holds
 * @command: the command
 * @help: whether help was asked for instead
 * @option: the value of each option, "" for one that takes none, or NULL
 * @operand: each operand, or NULL
 * @store: the store, once it is open
 * @path: the keys of PATH
 * @place: @path from the root
 * @document: the data on its way in or out
 */
struct request {
	const struct command *command;
	bool help;
	const char *option[OPTIONS];
	const char *operand[OPERANDS];
	struct kshape_store *store;
	struct kshape_buffer path;
	struct kshape_place place;
	struct kshape_buffer document;
};

/* arguments.c */
enum status parse_arguments(struct request *request, char **arguments);
const char *option_name(enum option option);
bool option_takes_value(enum option option);
enum operand option_operand(enum option option);
enum option find_option(const struct command *command, const char *argument);
void print_synopsis(const struct command *command, FILE *out);
void print_command_help(const struct command *command);

/* suggest.c */
void suggest_word(const char *typed, const char *whole);
enum status suggest_argument(struct request *request, char **words);

/* stores.c */
int try_open_store(struct request *request, uint32_t flags);
enum status open_store(struct request *request, uint32_t flags);
enum status open_store_widely(struct request *request);
enum status open_store_if_there(struct request *request);
enum status run_list(struct request *request);
enum status run_stat(struct request *request);
enum status run_destroy(struct request *request);

/* settings.c */
const char *parse_digits(const char *text, int base, uint64_t *number);
enum status run_create(struct request *request);
enum status run_configure(struct request *request);

/* input.c */
enum status parse_path(struct request *request);
enum status parse_json_argument(const char *text, const char *origin,
				struct kshape_buffer *document);
enum status parse_json_operand(struct request *request);
const char *file_operand_name(const struct request *request);
int open_file_operand(const struct request *request);
enum status read_file_operand(const struct request *request, struct kshape_buffer *text,
			      const char **name);
enum status parse_json_file(struct request *request);

/* data.c */
enum status run_load(struct request *request);
enum status run_get(struct request *request);
enum status run_set(struct request *request);
enum status run_delete(struct request *request);
enum status run_push(struct request *request);

/* inspect/inspect.c */
enum status run_inspect(struct request *request);

/* atomic.c */
enum status set_conditionally(struct request *request);
enum status run_add(struct request *request);
enum status run_touch(struct request *request);

/* take.c */
enum status run_pop(struct request *request);
enum status run_drain(struct request *request);

/* watch.c */
int wait_for_change(struct kshape_store *store);
enum status run_watch(struct request *request);

/* saving.c */
enum status run_save(struct request *request);
enum status run_restore(struct request *request);

/* query.c */
enum status run_query(struct request *request);

/* script/run.c */
enum status run_script(struct request *request);

/* output.c */
void survive_output_failure(void);
bool was_interrupted(void);
enum status report_write_error(int error);
unsigned int output_flags(void);
int print_json(struct request *request, unsigned int flags);
enum status report_json_error(const struct request *request, int error);
enum status output_data(struct request *request);
enum status output_description(struct request *request);
enum status flush_output(void);
enum status close_output(enum status status);

/* progress.c */
enum stage { STAGE_READING, STAGE_BUILDING, STAGE_WRITING };

void progress_start(const struct request *request, enum stage stage);
void progress_build(struct kshape_store *store);
void progress_stop(void);

/* fields.c */
struct kshape_reader find_field(struct kshape_reader object, const char *name);
bool has_field(struct kshape_reader object, const char *name);
struct kshape_datum field_value(struct kshape_reader object, const char *name);
unsigned long long field_number(struct kshape_reader object, const char *name);
struct kshape_reader field_items(struct kshape_reader object, const char *name);
bool next_item(struct kshape_reader *items, struct kshape_reader *item);
bool next_scalar(struct kshape_reader *items, struct kshape_datum *item);
size_t count_items(struct kshape_reader items);

/* aligned.c */
int print_aligned(const struct kshape_buffer *document, FILE *out);

/* report.c */
__attribute__((format(printf, 1, 2)))
enum status report(const char *format, ...);
enum status report_text_error(const char *origin, const struct kshape_text_error *error,
			      const char *hint);
enum status report_store_error(const struct request *request, int error);
enum status report_place_error(const struct request *request, int error);
enum status report_at(const struct request *request, size_t keys, const char *reason);

#endif /* KSHAPECTL_H */
