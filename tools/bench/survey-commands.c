// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The survey of kshapectl: beside /bin/true, or beside cat of the scene as JSON. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "survey.h"
#include "system.h"

#define WORDS_MAX 8

#define CTL(name_, scenes_, extent_, command_) \
	{ .name = "ctl/" name_, .scenes = (scenes_), .extent = (extent_), .command = (command_) }

/* A word in capitals stands for the store, the path of a key, or a file. */
const struct probe command_probes[] = {
	CTL("help", ON_ONE, ONE_KEY, "--help"),
	CTL("list", ON_ONE, ONE_KEY, "list"),
	CTL("stat", ON_ONE, ONE_KEY, "stat STORE"),
	CTL("configure", ON_ONE, ONE_KEY, "configure STORE --mode 0600"),
	CTL("get_key", ON_MAPS | ON_TEXTS | ON_DEEP, ONE_KEY, "get STORE PATH"),
	CTL("set", ON_MAPS | ON_DEEP, ONE_KEY, "set STORE PATH 1"),
	CTL("set_if", ON_ONE, ONE_KEY, "set STORE PATH 7 --if-equals 7"),
	CTL("add", ON_ONE, ONE_KEY, "add STORE PATH"),
	CTL("touch", ON_CACHES, ONE_KEY, "touch STORE PATH"),
	CTL("delete", ON_ONE, USES_UP, "delete STORE PATH"),
	CTL("push", ON_RECORDS, ONE_KEY, "push STORE . 1"),
	CTL("pop", ON_CACHES, ONE_KEY, "pop STORE"),
	CTL("run", ON_ONE, ONE_KEY, "run /dev/null"),
	CTL("inspect", ON_MAPS | ON_RECORDS, ONE_KEY, "inspect STORE"),
	CTL("load", ON_DOCUMENTS | ON_TEXTS | ON_RECORDS, USES_UP, "load STORE JSON"),
	CTL("get", ON_DOCUMENTS | ON_TEXTS | ON_RECORDS, WHOLE, "get STORE"),
	CTL("get_lines", ON_RECORDS, WHOLE, "get STORE --lines"),
	CTL("query", ON_RECORDS, WHOLE, "query STORE --where u=>u.id%2===0"),
	CTL("drain", ON_RECORDS, USES_UP, "drain STORE"),
	CTL("save", ON_TEXTS | ON_RECORDS, WHOLE, "save STORE SAVED"),
	CTL("restore", ON_TEXTS | ON_RECORDS, USES_UP, "restore STORE SAVED"),
	CTL("destroy", ON_RECORDS, USES_UP, "destroy STORE"),
	{}
};

static char *json, *saved;

static void remove_files(void)
{
	unlink(json);
	unlink(saved);
}

static void write_files(const struct scene *scene)
{
	static const struct scene *written;
	FILE *file;

	if (!written) {
		json = scratch_path("scene.json");
		saved = scratch_path("scene.kshape");
		atexit(remove_files);
	}
	if (written == scene)
		return;
	written = scene;
	file = open_file(json, "we");
	must(kshape_json_print(&stage.job.bytes, 0, file, NULL));
	close_file(file, json);
	must(kshape_save(stage.job.store, saved));
}

static char *path_of_a_key(const struct scene *scene)
{
	struct kshape_buffer path = {};
	char *text;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	next_keys(1);
	if (scene->kinds & ON_DEEP)
		for (size_t i = 0; i < SURVEY_DEPTH; i++)
			kshape_wire_put(&path, kshape_string("a"));
	else
		kshape_wire_put(&path, key_at(&stage.keys.stream, 0));
	must(kshape_path_print(&path, SURVEY_DEPTH, file));
	close_file(file, "a path");
	kshape_buffer_free(&path);
	return text;
}

static struct sample time_command(const struct trial *trial, const char *const *command)
{
	int output = open("/dev/null", O_WRONLY | O_CLOEXEC);
	uint64_t start = now();
	double cost;

	await_success(spawn(command, output), trial->row->name);
	cost = (double)(now() - start);
	close(output);
	return (struct sample){ .cost = is_bulk(trial->row) ? cost / (double)trial->size : cost };
}

static struct sample time_kshapectl(struct side *side)
{
	const struct row *row = side->trial->row;
	const char *words[WORDS_MAX] = { "kshapectl" };
	char *line = format("%s", row->probe->command), *rest = line, *path;
	struct sample sample;

	set_stage(side->trial);
	if (is_bulk(row) || strstr(line, "JSON") || strstr(line, "SAVED"))
		write_files(row->scene);
	path = path_of_a_key(row->scene);
	for (size_t i = 1; rest; i++) {
		const char *word = strsep(&rest, " ");

		words[i] = !strcmp(word, "STORE") ? SURVEY_STORE : !strcmp(word, "PATH") ? path :
			   !strcmp(word, "JSON") ? json : !strcmp(word, "SAVED") ? saved : word;
	}
	sample = time_command(side->trial, words);
	free(path);
	free(line);
	return sample;
}

static struct sample time_limit(struct side *side)
{
	return time_command(side->trial, is_bulk(side->trial->row) ? COMMAND("/bin/cat", json) :
								     COMMAND("/bin/true"));
}

void describe_command_row(struct row *row)
{
	row->rigs = STOCK;
	row->ours.measure = time_kshapectl;
	row->peer.measure = time_limit;
	row->peer_name = is_bulk(row) ? "cat" : "/bin/true";
}
