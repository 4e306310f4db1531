// SPDX-License-Identifier: GPL-2.0 OR MIT
/* node, jq and SQLite.  The answer to a filter is its records' count and the sum of their ids. */
#include <err.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

#include "records.h"
#include "system.h"

#define NODE_SCRIPT	"tools/bench/peer-node.js"
#define JQ_IDS		".[] | select(.age > 30 and .country == \"KR\") | .id"

static struct sample run_node(const char *job, const char *path, const char *detail)
{
	return parse_sample(run_command(COMMAND("node", NODE_SCRIPT, job, path, detail)).text);
}

struct sample time_node_filter(struct side *side)
{
	return run_node("filter", records_path(side), RECORD_FILTER);
}

/* A young generation that holds all the records spares it every collection. */
static struct sample run_node_on_json(const char *job, const struct side *side)
{
	return parse_sample(run_command(COMMAND("node", "--expose-gc", "--min-semi-space-size=512",
						"--max-semi-space-size=512", NODE_SCRIPT, job,
						records_path(side))).text);
}

struct sample time_node_parse(struct side *side)
{
	return run_node_on_json("parse", side);
}

struct sample time_node_stringify(struct side *side)
{
	return run_node_on_json("stringify", side);
}

static struct sample run_node_on_numbers(const char *job, const struct trial *trial)
{
	char *path = scratch_path("numbers"), *size = format("%zu", trial->size);
	FILE *file = open_file(path, "we");
	struct sample sample;

	for (size_t i = 0; i < trial->size; i++)
		fprintf(file, "%c%u", i ? ',' : '[', bench_value(trial->present.items[i]));
	for (size_t i = 0; i < trial->stream.count; i++)
		fprintf(file, ",%u", bench_value(trial->stream.items[i]));
	fputc(']', file);
	close_file(file, path);
	sample = run_node(job, path, size);
	unlink(path);
	free(path);
	free(size);
	return sample;
}

struct sample time_node_search(struct side *side)
{
	return run_node_on_numbers("search", side->trial);
}

/* Our values are its keys too: small integers, which it hashes fastest. */
struct sample time_node_get(struct side *side)
{
	return run_node_on_numbers("get", side->trial);
}

/* Its first line marks the end of parsing, which is not timed, and stands in for the cost. */
struct sample time_jq_filter(struct side *side)
{
	struct output output = run_jq(side, "0, ([" JQ_IDS "] | length, add), empty");
	struct sample sample = parse_sample(output.text);

	sample.cost = (double)(output.last_byte - output.first_byte) / (double)side->trial->size;
	return sample;
}

static struct sqlite3 *database;

static void expect(int status, int wanted)
{
	if (status != wanted)
		errx(1, "SQLite: %s", sqlite3_errmsg(database));
}

static sqlite3_stmt *prepare(const char *text)
{
	sqlite3_stmt *statement;

	expect(sqlite3_prepare_v2(database, text, -1, &statement, NULL), SQLITE_OK);
	return statement;
}

static void execute(const char *text)
{
	expect(sqlite3_exec(database, text, NULL, NULL, NULL), SQLITE_OK);
}

/* In memory, with a column for each property and, like the others, no index. */
static void fill_database(size_t count)
{
	uint64_t random = 0;
	sqlite3_stmt *insert;

	expect(sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
			       NULL), SQLITE_OK);
	execute("CREATE TABLE users (id INTEGER PRIMARY KEY, name, age, country, score, active)");
	execute("BEGIN");
	insert = prepare("INSERT INTO users VALUES (?, ?, ?, ?, ?, ?)");
	for (size_t id = 0; id < count; id++) {
		struct record record = next_record(&random);

		sqlite3_bind_int64(insert, 1, (int64_t)id);
		sqlite3_bind_text(insert, 2, format(RECORD_NAME, id), -1, free);
		sqlite3_bind_int(insert, 3, record.age);
		sqlite3_bind_text(insert, 4, record.country, -1, SQLITE_STATIC);
		sqlite3_bind_double(insert, 5, record.hundredths / 100.0);
		sqlite3_bind_int(insert, 6, record.active);
		expect(sqlite3_step(insert), SQLITE_DONE);
		sqlite3_reset(insert);
	}
	sqlite3_finalize(insert);
	execute("COMMIT");
}

static struct sample select_ids(struct side *)
{
	sqlite3_stmt *select = prepare("SELECT id FROM users WHERE age > 30 AND country = 'KR'");
	struct sample sample = {};
	uint64_t start = now();

	while (sqlite3_step(select) == SQLITE_ROW)
		bench_count(&sample.answer, sqlite3_column_int64(select, 0));
	sample.cost = (double)(now() - start);
	expect(sqlite3_finalize(select), SQLITE_OK);
	return sample;
}

struct sample time_sqlite_filter(struct side *side)
{
	struct sample sample;

	fill_database(side->trial->size);
	sample = typical_of(QUERY_RUNS, side, select_ids);
	sqlite3_close(database);
	return sample;
}
