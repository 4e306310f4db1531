// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The memory of a table, as the kernel charges it to a cgroup of its own. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

#define CGROUPS		"/sys/fs/cgroup"
/* Charges come in pages, so small tables are weighed in numbers. */
#define KEYS_WEIGHED_MIN	131072
#define COPIES_MAX		256
/* Several grace periods, after which both sides have freed what they retired. */
#define QUIET_MILLISECONDS	150

static void write_control(const char *cgroup, const char *name, const char *text)
{
	char *path = format("%s/%s", cgroup, name);
	FILE *file = open_file(path, "we");

	fputs(text, file);
	close_file(file, path);
	free(path);
}

/* The first line of a file, from after @prefix. */
static char *read_line(const char *path, const char *prefix)
{
	FILE *file = open_file(path, "re");
	char line[4096];

	if (!fgets(line, sizeof(line), file) || strncmp(line, prefix, strlen(prefix)) != 0)
		errx(1, "cannot understand %s", path);
	close_file(file, path);
	line[strcspn(line, "\n")] = '\0';
	return format("%s", line + strlen(prefix));
}

static double charged_bytes(const char *cgroup)
{
	char *path = format("%s/memory.current", cgroup);
	char *text;
	double bytes;

	/* This gives back the page cache, and what each CPU has charged in advance. */
	write_control(cgroup, "memory.high", "0");
	text = read_line(path, "");
	bytes = strtod(text, NULL);
	free(text);
	free(path);
	return bytes;
}

static double settled_bytes(const char *cgroup)
{
	double before, after = -1;

	do {
		before = after;
		sleep_milliseconds(QUIET_MILLISECONDS);
		after = charged_bytes(cgroup);
	} while (after != before);
	return after;
}

static struct table *filled_table(const struct subject *subject, struct keys keys, size_t size)
{
	struct table *table = table_create(subject, size, 1);

	keys.count = size;
	table_apply(table, BENCH_ADD, &keys);
	return table;
}

static struct sample weigh(const struct trial *trial, const struct subject *subject)
{
	size_t copies = MIN(KEYS_WEIGHED_MIN / trial->size, COPIES_MAX) ?: 1;
	char *own = read_line("/proc/self/cgroup", "0::");
	char *home = format(CGROUPS "%s", own);
	char *scales = format(CGROUPS "/kshape-bench-%d", getpid());
	struct table *tables[COPIES_MAX] = {};
	struct sample sample = {};

	/* A rehearsal, so that this process's own pages are charged elsewhere. */
	table_destroy(filled_table(subject, trial->present, MIN(trial->size, BATCH)));

	if (mkdir(scales, 0700))
		err(1, "cannot create %s", scales);
	write_control(scales, "cgroup.procs", "0");
	for (size_t i = 0; i < copies; i++)
		tables[i] = filled_table(subject, trial->present, trial->size);
	write_control(home, "cgroup.procs", "0");
	sample.cost = settled_bytes(scales) / (double)(trial->size * copies);

	sample.answer = table_contents(tables[0]);
	while (copies)
		table_destroy(tables[--copies]);
	if (rmdir(scales))
		err(1, "cannot remove %s", scales);
	free(scales);
	free(home);
	free(own);
	return sample;
}

struct sample weigh_tables(struct side *side)
{
	return weigh(side->trial, side->subject);
}

struct sample weigh_leaner_bpf(struct side *side)
{
	struct sample preallocated = weigh(side->trial, &bpf_preallocated);
	struct sample on_demand = weigh(side->trial, &bpf_on_demand);

	return preallocated.cost < on_demand.cost ? preallocated : on_demand;
}
