// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A row for each probe on each scene that suits it. */
#include "survey.h"
#include "system.h"

#define SURVEY_ROUNDS 3

static const struct {
	const struct probe *probes;
	void (*describe)(struct row *row);
} interfaces[] = {
	{ api_probes, describe_api_row },
	{ library_probes, describe_library_row },
	{ command_probes, describe_command_row },
};

static struct row *made;
static size_t count;

static void add_row(const struct scene *scene, const struct probe *probe,
		    void (*describe)(struct row *row))
{
	if (!(scene->kinds & probe->scenes))
		return;
	made = resize(made, count + 1, sizeof(*made));
	made[count] = (struct row){
		.group = "survey", .name = probe->name, .unit = "ns", .rounds = SURVEY_ROUNDS,
		.key_sets = RECORDS, .sizes = scene->sizes, .scene = scene, .probe = probe,
	};
	describe(&made[count++]);
}

/* Scene by scene, so that the keys and the document of each are made once. */
const struct row *survey_rows(void)
{
	for (const struct scene *scene = scenes; scene->name; scene++)
		for (size_t i = 0; i < ARRAY_SIZE(interfaces); i++)
			for (const struct probe *probe = interfaces[i].probes; probe->name; probe++)
				add_row(scene, probe, interfaces[i].describe);
	made = resize(made, count + 1, sizeof(*made));
	made[count] = (struct row){};
	return made;
}

const char *scene_name(const struct scene *scene)
{
	return scene->name;
}
