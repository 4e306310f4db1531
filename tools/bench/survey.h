/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The survey looks for slow corners: it tries each probe, an operation through one interface,
 * on each scene that suits it, beside a limit.
 */
#ifndef BENCH_SURVEY_H
#define BENCH_SURVEY_H

#include "bench.h"
#include "jobs.h"
#include "module/survey.h"

/* Up to this size, a system call costs more than work on the whole scene. */
#define SMALL_SCENE_MAX 1000

struct scene {
	const char *name;
	unsigned int kinds;
	size_t sizes[2];	/* one, and a 0.  A file counts as one element */
	void (*write)(struct job *job);
	uint32_t root_type;
	enum key_set key_set;
	struct kshape_datum (*value)(void);
	void (*age)(struct job *job);
	const char *file;
};

/* What a call or a command does with the scene. */
enum extent {
	ONE_KEY,
	WHOLE,
	USES_UP,	/* the whole, which must then be built again */
};

struct probe {
	const char *name;
	unsigned int scenes;
	enum extent extent;
	enum survey_limit limit;
	unsigned int system_calls;
	int (*call)(struct kshape_datum key);
	const char *command;
};

/* Whether the row works on all of a large scene.  Its cost is then for one element. */
static inline bool is_bulk(const struct row *row)
{
	return row->probe->extent != ONE_KEY &&
	       (row->sizes[0] > SMALL_SCENE_MAX || row->scene->file);
}

/* The scene that is in the store. */
extern struct stage {
	struct job job;
	struct trial keys;
	struct kshape_datum value;	/* what every key has */
} stage;

/* scenes.c; the last has no name. */
extern const struct scene scenes[];
void set_stage(const struct trial *trial);
void next_keys(size_t count);
struct kshape_datum key_at(const struct keys *keys, size_t index);

/* survey-api.c, survey-library.c and survey-commands.c; the last has no name. */
extern const struct probe api_probes[], library_probes[], command_probes[];
void describe_api_row(struct row *row);
void describe_library_row(struct row *row);
void describe_command_row(struct row *row);

#endif
