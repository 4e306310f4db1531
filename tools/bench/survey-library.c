// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The survey of libkshape.  Where system calls are most of the cost, it runs on stock beside as
 * many empty ones.  Work on the whole of a large scene runs on uml beside a copy of its document.
 */
#include <assert.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>

#include "survey.h"
#include "system.h"
#include "table.h"

/* In a sample; but fewer if they are slow, as those that wait for a grace period are. */
#define STEPS		256
#define FIRST_STEPS	4
#define SAMPLE_NANOSECONDS 10000000
#define EMPTY_CALLS	2048
#define WHERE		"u => u.id % 2 === 0"

#define STORE		stage.job.store
#define ROOT		KSHAPE_AT(NULL)
#define JOB(work)	(work(&stage.job), 0)

/* What calls need beside the scene. */
static struct {
	struct kshape_buffer path, output;
	uint32_t prepared;
	struct kshape_query even, scores, twice;
} props;

/* Where their results go. */
static struct kshape_store *other;
static struct kshape_pair pairs[BATCH];
static struct kshape_datum result, values[BATCH];
static char room[BATCH * SURVEY_VALUE_BYTES];
static uint32_t handle;
static uint64_t total;

static size_t step;

static int closed(int error)
{
	return error ?: kshape_close_handle(STORE, handle);
}

static int shut(int error)
{
	if (!error)
		kshape_close(other);
	return error;
}

static struct kshape_buffer *emptied(struct kshape_buffer *buffer)
{
	buffer->size = 0;
	return buffer;
}

static struct kshape_many with_room(uint32_t count)
{
	struct kshape_many many = kshape_pairs(KSHAPE_ROOT, pairs, count);

	many.buffer = (uintptr_t)room;
	many.buffer_size = sizeof(room);
	return many;
}

static int for_all_pairs(int (*call)(struct kshape_store *store, struct kshape_many *many))
{
	const struct keys *keys = &stage.keys.present;

	for (size_t first = 0; first < keys->count; first += BATCH) {
		uint32_t count = MIN(BATCH, keys->count - first);
		struct kshape_many many = call == kshape_get_many ? with_room(count) :
					  kshape_pairs(KSHAPE_ROOT, pairs, count);

		for (size_t i = 0; i < count; i++)
			pairs[i] = (struct kshape_pair){ key_at(keys, first + i), stage.value };
		must(call(STORE, &many));
		expect(many.done, count);
	}
	return 0;
}

static int get_by_batch(struct kshape_store *store, struct kshape_many *many)
{
	static struct kshape_op ops[BATCH];

	for (size_t i = 0; i < many->count; i++)
		ops[i].key = pairs[i].key;
	return kshape_batch(store, ops, many->count, &many->done);
}

static int get_by_range(struct kshape_store *store, struct kshape_many *many)
{
	struct kshape_range range = { pairs->key.bits, values, many->count, .buffer = room,
				      .buffer_size = sizeof(room) };
	int error = kshape_array_get_range(store, KSHAPE_AT(NULL), &range);

	many->done = range.done;
	return error;
}

static int set_by_range(struct kshape_store *store, struct kshape_many *many)
{
	for (; many->done < many->count; many->done++)
		values[many->done] = stage.value;
	return kshape_array_set_range(store, KSHAPE_AT(NULL), pairs->key.bits, values, many->count);
}

static int read_all(void)
{
	struct kshape_many many = with_room(BATCH);

	for (total = 0; !(many.cursor.flags & KSHAPE_CURSOR_DONE); total += many.done)
		must(kshape_read(STORE, &many));
	expect(total, stage.job.size);
	return 0;
}

static int map_typed(void)
{
	struct kshape_mapping mapping;

	must(kshape_typed_array_new(STORE, KSHAPE_INT32, 8, &handle));
	must(kshape_array_map(STORE, KSHAPE_HANDLE(handle), 0, &mapping));
	kshape_array_unmap(&mapping);
	return closed(0);
}

static int stream_all(struct kshape_query *query)
{
	struct kshape_stream stream;
	struct kshape_buffer row;
	int more;

	must(kshape_query_stream(STORE, ROOT, query, &stream));
	do
		more = kshape_stream_next(&stream, &row);
	while (more > 0);
	kshape_stream_close(&stream);
	return more;
}

static int read_debugfs(const char *file)
{
	char *path = format("/sys/kernel/debug/kshape/" SURVEY_STORE "/%s", file);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err(1, "cannot open %s", path);
	free(path);
	read_to_end(fd);
	return 0;
}

#define LIB_ROW(name, scenes, extent, system_calls, ...)				\
static int call_##name([[maybe_unused]] struct kshape_datum key)		\
{										\
	static_assert((scenes) && (extent) <= USES_UP && (system_calls), #name);	\
	return __VA_ARGS__;							\
}

#include "calls.h"
#undef LIB_ROW

#define LIB_ROW(name_, scenes_, extent_, system_calls_, ...)			\
	{ .name = "lib/" #name_, .scenes = (scenes_), .extent = (extent_),	\
	  .system_calls = (system_calls_), .call = call_##name_ },

const struct probe library_probes[] = {
#include "calls.h"
	{}
};

static void set_props(const struct row *row)
{
	for (props.path.size = total = 0; total < SURVEY_DEPTH; total++)
		kshape_wire_put(&props.path, kshape_string("a"));
	if (row->scene->kinds & ON_DEEP)
		must(kshape_prepare(STORE, &props.path, &props.prepared));
	if (strstr(row->name, "query")) {
		props.even.where = load_function(&stage.job, WHERE);
		props.scores.select = load_function(&stage.job, "u => u.score");
		props.twice.select = load_function(&stage.job, "n => n * 2");
	}
	if (row->probe->call == call_restore)
		keep_only_an_image(&stage.job);
	settled(STORE);
}

/* Freeing what the work removed is part of it, where that can be told from waiting. */
static struct sample time_calls(struct side *side)
{
	const struct row *row = side->trial->row;
	size_t steps = is_bulk(row) || row->probe->extent == USES_UP ? 1 : STEPS;
	size_t done = 0;
	uint64_t start;

	set_stage(side->trial);
	set_props(row);
	next_keys(steps);
	start = now();
	for (; done < steps; done++, step++) {
		if (done == FIRST_STEPS && now() - start > SAMPLE_NANOSECONDS)
			break;
		must(row->probe->call(key_at(&stage.keys.stream, done)));
	}
	if (is_bulk(row) && STORE)
		settled(STORE);
	return (struct sample){
		.cost = (double)(now() - start) / (double)(is_bulk(row) ? side->trial->size : done)
	};
}

static struct sample time_empty_calls(struct side *side)
{
	static uint64_t unused[EMPTY_CALLS];
	struct keys calls = { .items = unused, .count = EMPTY_CALLS };
	struct table *table = table_create(&device_map, 0, 1);
	double cost = table_apply(table, BENCH_NOTHING, &calls).cost / EMPTY_CALLS;

	table_destroy(table);
	return (struct sample){ .cost = cost * side->trial->row->probe->system_calls };
}

static struct sample time_memcpy(struct side *side)
{
	const struct kshape_buffer *bytes = &stage.job.bytes;
	uint64_t start;

	must(kshape_buffer_append(emptied(&props.output), bytes->data, bytes->size));
	start = now();
	memcpy(props.output.data, bytes->data, bytes->size);
	return (struct sample){ .cost = (double)(now() - start) / (double)side->trial->size };
}

void describe_library_row(struct row *row)
{
	row->rigs = is_bulk(row) ? UML : STOCK;
	row->ours.measure = time_calls;
	row->peer.measure = is_bulk(row) ? time_memcpy : time_empty_calls;
	row->peer_name = is_bulk(row) ? "memcpy of the document" : "as many empty ioctls";
}
