// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The data that the survey works on. */
#include <stdlib.h>

#include "survey.h"
#include "system.h"
#include "table.h"

#define LARGE		100000
#define PAST_A_RESIZE	131073
#define CHURN_PASSES	3
#define HOUR		3600000000000ULL

struct stage stage;

struct kshape_datum key_at(const struct keys *keys, size_t index)
{
	uint64_t key = keys->items[index];

	if (!keys->text)
		return kshape_uint(key);
	return kshape_bytes(keys->text + (key >> BENCH_WORD_LENGTH_BITS), (uint8_t)key);
}

static struct kshape_datum integer(void)
{
	return kshape_int(7);
}

static struct kshape_datum fraction(void)
{
	return kshape_double(7.25);
}

static struct kshape_datum name(void)
{
	return kshape_string("a name of 18 bytes");
}

static struct kshape_datum page(void)
{
	static char text[SURVEY_VALUE_BYTES];

	return kshape_bytes(memset(text, 'x', sizeof(text)), sizeof(text));
}

static const struct scene *current;

static void write_keyed(struct job *job)
{
	kshape_wire_begin(&job->bytes, current->root_type);
	for (size_t i = 0; i < job->size; i++) {
		if (current->root_type != KSHAPE_ARRAY)
			kshape_wire_put(&job->bytes, key_at(&stage.keys.present, i));
		if (current->root_type != KSHAPE_SET)
			kshape_wire_put(&job->bytes, stage.value);
	}
	must(kshape_wire_end(&job->bytes));
}

/* Arrays, objects, Maps and Sets in turn, of one element each. */
static void write_tiny(struct job *job)
{
	kshape_wire_begin(&job->bytes, KSHAPE_ARRAY);
	for (size_t i = 0; i < job->size; i++) {
		uint32_t type = KSHAPE_MAP + i % 4;

		kshape_wire_begin(&job->bytes, type);
		if (type == KSHAPE_MAP || type == KSHAPE_OBJECT)
			kshape_wire_put(&job->bytes, kshape_string("a"));
		kshape_wire_put(&job->bytes, kshape_uint(i));
		kshape_wire_end(&job->bytes);
	}
	must(kshape_wire_end(&job->bytes));
}

static void write_deep(struct job *job)
{
	for (size_t i = 0; i < SURVEY_DEPTH; i++) {
		kshape_wire_begin(&job->bytes, KSHAPE_OBJECT);
		kshape_wire_put(&job->bytes, kshape_string("a"));
	}
	kshape_wire_put(&job->bytes, stage.value);
	for (size_t i = 0; i < SURVEY_DEPTH; i++)
		must(kshape_wire_end(&job->bytes));
}

static void read_json(struct job *job)
{
	struct kshape_buffer text = {};

	read_file(current->file, &text);
	must(kshape_json_parse(text.data, text.size, 0, &job->bytes, NULL));
	kshape_buffer_free(&text);
}

/* Each key leaves and comes back several times, in random order. */
static void churn(struct job *job)
{
	static struct kshape_op ops[BATCH];
	const struct keys *keys = &stage.keys.stream;

	next_keys(CHURN_PASSES * (size_t)job->size);
	for (size_t next = 0; next < keys->count;) {
		uint32_t count = 0;

		for (; count < BATCH && next < keys->count; next++) {
			struct kshape_op op = { KSHAPE_OP_DELETE, .key = key_at(keys, next) };

			ops[count++] = op;
			op.code = KSHAPE_OP_SET;
			op.value = stage.value;
			ops[count++] = op;
		}
		must(kshape_batch(job->store, ops, count, NULL));
	}
}

#define WRITTEN(size, writer, type, keys, value_) \
	.sizes = { size }, .write = (writer), .root_type = KSHAPE_##type, .key_set = (keys), \
	.value = (value_)
#define KEYED(size, type, keys, value)	WRITTEN(size, write_keyed, type, keys, value)
#define ARRAY(size, value)		KEYED(size, ARRAY, SEQUENTIAL, value)
#define NESTED(size, writer)		WRITTEN(size, writer, ARRAY, SEQUENTIAL, integer)
#define JSON(path)			.file = (path), NESTED(1, read_json)

const struct scene scenes[] = {
	{ "map-8", ON_MAPS | ON_ONE, KEYED(8, MAP, RANDOM, integer) },
	{ "map-resized", ON_MAPS, KEYED(PAST_A_RESIZE, MAP, RANDOM, integer) },
	{ "map-churned", ON_ODD_MAPS, KEYED(LARGE, MAP, RANDOM, integer), .age = churn },
	{ "map-strided", ON_ODD_MAPS, KEYED(LARGE, MAP, STRIDED, integer) },
	{ "map-words", ON_ODD_MAPS | ON_DOCUMENTS, KEYED(LARGE, MAP, WORDS, integer) },
	{ "map-long-keys", ON_ODD_MAPS | ON_DOCUMENTS, KEYED(20000, MAP, LONG_KEYS, integer) },
	{ "map-4k-values", ON_TEXTS, KEYED(2000, MAP, RANDOM, page) },
	{ "set", ON_SETS, KEYED(LARGE, SET, RANDOM, integer) },
	{ "cache", ON_CACHES, KEYED(LARGE, MAP, RANDOM, integer) },
	{ "object-8", ON_OBJECTS, KEYED(8, OBJECT, WORDS, integer) },
	{ "object-100", ON_OBJECTS, KEYED(100, OBJECT, WORDS, integer) },
	{ "object-20000", ON_OBJECTS, KEYED(20000, OBJECT, WORDS, integer) },
	{ "array-8", ON_ARRAYS, ARRAY(8, integer) },
	{ "array-integers", ON_ARRAYS, ARRAY(LARGE, integer) },
	{ "array-doubles", ON_ARRAYS, ARRAY(LARGE, fraction) },
	{ "array-strings", ON_ARRAYS, ARRAY(LARGE, name) },
	{ "records-8", ON_RECORDS, NESTED(8, write_records) },
	{ "records", ON_RECORDS, NESTED(LARGE, write_records) },
	{ "tiny", ON_DOCUMENTS, NESTED(LARGE, write_tiny) },
	{ "deep", ON_DEEP, NESTED(1, write_deep) },
	{ "iso-codes", ON_DOCUMENTS, JSON("/usr/share/iso-codes/json/iso_639-3.json") },
	{ "caniuse", ON_DOCUMENTS, JSON("/usr/share/nodejs/caniuse-db/data.json") },
	{}
};

/* Put so many in the stream: each key once in random order, and then again. */
void next_keys(size_t count)
{
	struct row row = { .stream = PRESENT, .operations = count };

	stage.keys.row = &row;
	stage.keys.drawn = 0;
	keys_next_stream(&stage.keys);
	stage.keys.row = NULL;
}

static void strike_stage(void)
{
	kshape_destroy(SURVEY_STORE);
	destroy(&stage.job);
}

static void write_scene(const struct scene *scene, size_t size)
{
	if (!current)
		atexit(strike_stage);
	current = scene;
	keys_free(&stage.keys);
	stage.keys = (struct trial){ .key_set = scene->key_set, .size = size };
	keys_generate(&stage.keys);
	stage.value = scene->value();
	stage.job.size = size;
	stage.job.bytes.size = 0;
	scene->write(&stage.job);
}

/* A trial starts with a fresh store, and so does each round that uses it up. */
void set_stage(const struct trial *trial)
{
	static const struct row *last;
	const struct scene *scene = trial->row->scene;
	bool cache = scene->kinds & ON_CACHES;
	struct job *job = &stage.job;
	struct kshape_datum root;

	if (trial->row == last && last->probe->extent != USES_UP)
		return;
	last = trial->row;
	if (scene != current)
		write_scene(scene, trial->size);
	strike_stage();
	must(kshape_create(SURVEY_STORE,
			   KSHAPE_CREATE_OPTS(.root_type = KSHAPE_MAP, .ttl_ns = cache ? HOUR : 0,
					      .max_entries = cache ? trial->size : 0),
			   &job->store));
	must(kshape_set_at(job->store, KSHAPE_AT(NULL), kshape_document(&job->bytes)));
	must(kshape_get_at(job->store, KSHAPE_AT(NULL), &root, NULL, 0));
	job->size = root.len;
	if (scene->age)
		scene->age(job);
	settled(job->store);
}
