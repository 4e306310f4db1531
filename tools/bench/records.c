// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Records in JSON: commands that load and print them, and the memory that holds them. */
#include <err.h>
#include <fcntl.h>
#include <libkshape.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jobs.h"
#include "records.h"
#include "system.h"

#define RECORD_BYTES_MAX	128
#define HEAP_SCRIPT		"tools/bench/heap.js"
#define PIPE_BYTES		(1024 * 1024)

/* Made once for all rows, since that takes longer than kshape does. */
static struct {
	size_t count;
	unsigned int shapes;
	bool loaded;	/* whether the store has what the file has */
	char *path;
	char *store;
	char *buffer;	/* for output */
	size_t room;
} records;

struct record next_record(uint64_t *random)
{
	static const char *const countries[] = { "KR", "US", "DE", "JP", "BR", "IN", "FR", "NG" };
	uint64_t bits = next_random(random);

	return (struct record){
		.age = 18 + (uint16_t)bits % 62,
		.country = countries[(bits >> 16) % ARRAY_SIZE(countries)],
		/* It ends in an odd digit, so every printer spells it the same way. */
		.hundredths = (uint16_t)(bits >> 24) % 100 * 100 +
			((uint16_t)(bits >> 40) % 100 | 1),
		.active = bits >> 63,
	};
}

static void write_record(FILE *file, size_t id, struct record record, unsigned int shape)
{
	char fields[BENCH_PROPERTY_COUNT][40];
	uint8_t order[BENCH_PROPERTY_COUNT];

	snprintf(fields[0], sizeof(*fields), "\"id\":%zu", id);
	snprintf(fields[1], sizeof(*fields), "\"name\":\"" RECORD_NAME "\"", id);
	snprintf(fields[2], sizeof(*fields), "\"age\":%d", record.age);
	snprintf(fields[3], sizeof(*fields), "\"country\":\"%s\"", record.country);
	snprintf(fields[4], sizeof(*fields), "\"score\":%d.%02d", record.hundredths / 100,
		 record.hundredths % 100);
	snprintf(fields[5], sizeof(*fields), "\"active\":%s", record.active ? "true" : "false");
	bench_key_order(shape, order);
	for (size_t i = 0; i < BENCH_PROPERTY_COUNT; i++) {
		fputc(i ? ',' : '{', file);
		fputs(fields[order[i]], file);
	}
	fputc('}', file);
}

static void write_file(void)
{
	FILE *file = open_file(records.path, "we");
	uint64_t random = 0, shape_random = 1;

	for (size_t id = 0; id < records.count; id++) {
		fputc(id ? ',' : '[', file);
		write_record(file, id, next_record(&random),
			     next_random(&shape_random) % (records.shapes ?: 1));
	}
	fputs("]\n", file);
	close_file(file, records.path);
}

static void remove_records(void)
{
	unlink(records.path);
	kshape_destroy(records.store);
}

const char *records_path(const struct side *side)
{
	if (!records.path) {
		records.path = scratch_path("records.json");
		records.store = format("bench-%d", getpid());
		atexit(remove_records);
	}
	if (records.count != side->trial->size || records.shapes != side->trial->row->shapes) {
		records.count = side->trial->size;
		records.shapes = side->trial->row->shapes;
		records.loaded = false;
		write_file();
	}
	return records.path;
}

/* Return: Room for any command's output. */
static char *output_buffer(void)
{
	size_t room = (records.count + 1) * RECORD_BYTES_MAX;

	if (records.room != room) {
		records.room = room;
		records.buffer = resize(records.buffer, room, 1);
		/* No command should wait for this process's page faults. */
		memset(records.buffer, ' ', room);
	}
	return records.buffer;
}

struct output run_command(const char *const *command)
{
	struct output output = { .text = output_buffer() };
	uint64_t start;
	ssize_t size;
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC))
		err(1, "cannot make a pipe");
	fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
	start = now();
	child = spawn(command, ends[1]);
	close(ends[1]);
	while ((size = read(ends[0], records.buffer + output.size,
			    records.room - 1 - output.size)) > 0) {
		output.last_byte = now() - start;
		output.first_byte = output.first_byte ?: output.last_byte;
		output.size += size;
	}
	records.buffer[output.size] = '\0';
	close(ends[0]);
	await_success(child, command[0]);
	output.exit = now() - start;
	return output;
}

/* A cost for each record, with an FNV-1a digest of @text for an answer. */
static struct sample sample_of(uint64_t cost, const char *text)
{
	struct sample sample = { (double)cost / (double)records.count, { 0, 0xcbf29ce484222325 } };

	for (; *text; text++, sample.answer.count++)
		sample.answer.sum = (sample.answer.sum ^ (uint8_t)*text) * 0x100000001b3;
	return sample;
}

/* Return: How long the command took. */
static uint64_t load_store(const struct side *side)
{
	const char *path = records_path(side);

	kshape_destroy(records.store);
	records.loaded = true;
	return run_command(COMMAND("kshapectl", "load", records.store, path)).exit;
}

const char *records_store(const struct side *side)
{
	records_path(side);
	if (!records.loaded)
		load_store(side);
	return records.store;
}

static struct output print_store(const char *path)
{
	return run_command(COMMAND("kshapectl", "get", records.store, path));
}

/* Ours are whole commands.  The answer to a load is the last record. */
struct sample time_our_load(struct side *side)
{
	uint64_t cost = load_store(side);

	return sample_of(cost, print_store(".[-1]").text);
}

struct sample time_our_dump(struct side *side)
{
	struct output output;

	records_store(side);
	output = print_store(".");
	return sample_of(output.exit, output.text);
}

/*
 * jq parses, prints and frees in one process, so its output marks where each part ends.
 * A filter that ends in "empty" keeps the input alive, so that freeing it is not timed.
 */
struct output run_jq(const struct side *side, const char *filter)
{
	return run_command(COMMAND("jq", "--unbuffered", "-c", filter, records_path(side)));
}

struct sample time_jq_load(struct side *side)
{
	struct output output = run_jq(side, ".[-1], empty");

	return sample_of(output.first_byte, output.text);
}

struct sample time_jq_dump(struct side *side)
{
	struct output output = run_jq(side, "., empty");

	return sample_of(output.last_byte - output.first_byte, output.text);
}

struct sample weigh_our_records(struct side *side)
{
	struct kshape_store *store;
	uint64_t bytes;

	must(kshape_open(records_store(side), KSHAPE_OPEN_WRITE, &store));
	bytes = settled(store).bytes;
	kshape_close(store);
	return sample_of(bytes, side->trial->row->goal ? "" : print_store(".").text);
}

struct sample weigh_node_records(struct side *side)
{
	const char *path = records_path(side);
	struct output output = run_command(COMMAND("node", "--expose-gc", HEAP_SCRIPT, path));
	char *json;
	uint64_t bytes = strtoull(output.text, &json, 10);

	return sample_of(bytes, json + strspn(json, "\n"));
}
