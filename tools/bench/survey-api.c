// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The survey of the exported API, whose loops are in kshape-bench.ko. */
#include <stdlib.h>
#include <sys/param.h>

#include "survey.h"
#include "system.h"
#include "table.h"

#define KEYS_MIN		32768
#define COPIES_MAX		1024
#define SMALL_BLOCK_BYTES	64

#define API_ROW(name_, scenes_, limit_, ...) \
	{ .name = "api/" #name_, .scenes = (scenes_), .limit = (limit_) },

const struct probe api_probes[] = {
#include "module/probes.h"
	{}
};

/* An even number of passes over the scene, by key or whole. */
static size_t steps_of(const struct trial *trial)
{
	size_t passes = 2 * howmany(KEYS_MIN / 2, trial->size);

	if (trial->size > SMALL_SCENE_MAX && trial->row->probe->limit != LIMIT_COPY)
		passes = howmany(KEYS_MIN, trial->size);
	return trial->row->probe->limit == LIMIT_COPY ? passes : passes * trial->size;
}

static struct sample per_element(const struct trial *trial, struct sample sample)
{
	size_t elements = trial->row->probe->limit == LIMIT_COPY ? trial->size : 1;

	return (struct sample){ .cost = sample.cost / (double)(steps_of(trial) * elements) };
}

static struct sample apply_once(const char *name, enum bench_verb verb, const struct keys *keys)
{
	struct subject subject = { .in_kernel = name };
	struct table *table = table_create(&subject, 0, 1);
	struct sample sample = table_apply(table, verb, keys);

	table_destroy(table);
	return sample;
}

static struct sample time_probe(struct side *side)
{
	const struct trial *trial = side->trial;
	const struct probe *probe = trial->row->probe;
	const char *subject = probe->name + strlen("api/");
	enum bench_verb verb = probe->limit == LIMIT_READ ? BENCH_GET : BENCH_SET;

	set_stage(trial);
	next_keys(steps_of(trial));
	return per_element(trial, apply_once(subject, verb, &stage.keys.stream));
}

static struct sample time_copy(struct side *side)
{
	const struct trial *trial = side->trial;
	struct keys *sizes = &stage.keys.stream;
	size_t bytes = MAX(stage.value.len, SMALL_BLOCK_BYTES);

	if (trial->row->probe->limit == LIMIT_COPY)
		bytes = trial->size * sizeof(uint64_t);
	for (size_t i = 0; i < sizes->count; i++)
		sizes->items[i] = bytes;
	return per_element(trial, apply_once("copy", BENCH_GET, &(struct keys){
		.items = sizes->items, .count = sizes->count }));
}

static bool is_array(const struct scene *scene)
{
	return scene->kinds & ON_ARRAYS;
}

static struct sample time_peer(struct side *side)
{
	const struct trial *trial = side->trial;
	bool inserts = trial->row->probe->limit == LIMIT_INSERT;
	size_t copies = inserts ? MIN(howmany(KEYS_MIN, trial->size), COPIES_MAX) : 1;
	struct subject subject = {
		.in_kernel = is_array(trial->row->scene) ? "xarray" :
			     stage.keys.present.text ? "rhashtable-words" : "rhashtable",
	};
	struct table *table = table_create(&subject, trial->size, copies);
	struct sample sample = table_apply(table, BENCH_ADD, &stage.keys.present);

	if (inserts)
		sample = (struct sample){ .cost = sample.cost / (double)(trial->size * copies) };
	else
		sample = per_element(trial, table_apply(table, BENCH_GET, &stage.keys.stream));
	table_destroy(table);
	return sample;
}

void describe_api_row(struct row *row)
{
	static const char *const peers[2][2] = {
		{ "an rhashtable lookup", "an rhashtable insertion" },
		{ "an XArray load", "an XArray store" },
	};
	enum survey_limit limit = row->probe->limit;
	bool copies = limit >= LIMIT_ALLOC || (row->scene->kinds & ON_TEXTS && limit != LIMIT_READ);

	row->rigs = UML;
	row->ours.measure = time_probe;
	row->peer.measure = copies ? time_copy : time_peer;
	row->peer_name = copies ? "kmalloc and memcpy" :
				  peers[is_array(row->scene)][limit == LIMIT_INSERT];
}
