// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Choose trials, run their two sides in turn, and print the samples as JSON Lines. */
#include <err.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"
#include "table.h"

/* Three rounds at least, unless they are very slow, and more while they are quick. */
#define ROUNDS_MIN		3
#define ROUNDS_MAX		99
#define ROUNDS_QUICK_MAX	21
#define QUICK_NANOSECONDS	700000000ULL
#define PATIENCE_NANOSECONDS	8000000000ULL

#define SIZE_ASKED_MAX		16000000

/* Indexed by the number of a flag's bit. */
static const char *const rig_names[] = { "uml", "stock", "native" };
static const char *const key_set_names[] = { "random", "sequential", "words", "records" };

/* Lists of shell patterns are separated by commas, and an empty one allows all. */
static struct {
	const char *groups, *names, *rigs, *key_sets;
	size_t size, rounds;
	bool plan;
} wanted;

static void refuse_arguments(void)
{
	errx(2, "usage: kshape-bench plan|run [BENCH=LIST] [ONLY=LIST] [RIG=LIST] [KEYS=LIST] %s",
	     "[SIZE=N] [ROUNDS=N]\n       kshape-bench serve 3>ANSWERS");
}

static size_t parse_number(const char *text, size_t max)
{
	char *end;
	size_t number = strtoul(text, &end, 10);

	if (*end || number > max || (*text && !number))
		errx(2, "'%s' is not a number from 1 to %zu", text, max);
	return number;
}

static void parse_setting(char *value)
{
	const char *name = strsep(&value, "=");

	if (!value)
		refuse_arguments();
	if (!strcmp(name, "BENCH"))
		wanted.groups = value;
	else if (!strcmp(name, "ONLY"))
		wanted.names = value;
	else if (!strcmp(name, "RIG"))
		wanted.rigs = value;
	else if (!strcmp(name, "KEYS"))
		wanted.key_sets = value;
	else if (!strcmp(name, "SIZE"))
		wanted.size = parse_number(value, SIZE_ASKED_MAX);
	else if (!strcmp(name, "ROUNDS"))
		wanted.rounds = parse_number(value, ROUNDS_MAX);
	else
		refuse_arguments();
}

static bool is_listed(const char *list, const char *name)
{
	while (list && *list) {
		size_t length = strcspn(list, ",");
		char *pattern = format("%.*s", (int)length, list);
		bool matches = !fnmatch(pattern, name, 0);

		free(pattern);
		if (matches)
			return true;
		list += length + (list[length] == ',');
	}
	return false;
}

static bool allows(const char *list, const char *name)
{
	return !list || !*list || is_listed(list, name);
}

static bool wants_round(const struct row *row, size_t done, uint64_t elapsed)
{
	if (wanted.rounds || row->rounds)
		return done < (wanted.rounds ?: row->rounds);
	if (!done)
		return true;
	if (done < ROUNDS_MIN)
		return elapsed < PATIENCE_NANOSECONDS;
	return done < ROUNDS_QUICK_MAX && elapsed < QUICK_NANOSECONDS;
}

static void print_costs(const char *name, const struct sample *samples, size_t count)
{
	printf(",\"%s\":[", name);
	for (size_t i = 0; i < count; i++)
		printf("%s%.4f", i ? "," : "", samples[i].cost);
	printf("]");
}

static void compare_answers(const struct row *row, struct bench_tally ours, struct bench_tally peer)
{
	if (ours.count != peer.count || ours.sum != peer.sum)
		errx(1, "%s %s: kshape answers %llu (digest %llx), but %s answers %llu (%llx)",
		     row->group, row->name, ours.count, ours.sum, row->peer_name, peer.count,
		     peer.sum);
}

static void add_sample(struct sample *sum, struct sample part)
{
	sum->cost += part.cost;
	sum->answer.count += part.answer.count;
	sum->answer.sum += part.answer.sum;
}

static void run_trial(const struct row *row, const char *rig, size_t key_set, size_t size)
{
	struct trial trial = { .row = row, .key_set = 1 << key_set, .size = size };
	struct side our_side = { .trial = &trial, .subject = row->ours.subject };
	struct side peer_side = { .trial = &trial, .subject = row->peer.subject };
	struct sample ours[ROUNDS_MAX], peer[ROUNDS_MAX];
	uint64_t begun = now(), start;
	size_t round;

	keys_generate(&trial);
	start = now();
	for (round = 0; wants_round(row, round, now() - start); round++) {
		keys_next_stream(&trial);
		/* Strictly in turn, so that each always follows the other into the caches. */
		ours[round] = row->ours.measure(&our_side);
		if (row->our_rest)
			add_sample(&ours[round], ask_host(&trial, round, true));
		peer[round] = row->peer_on_host ? ask_host(&trial, round, false) :
						  row->peer.measure(&peer_side);
		if (!row->goal)
			compare_answers(row, ours[round].answer, peer[round].answer);
		/* What is kept was built in the first round, which makes it untypical. */
		if (!round && (our_side.table || row->peer_on_host))
			start = now();
	}
	table_destroy(our_side.table);
	table_destroy(peer_side.table);
	keys_free(&trial);

	printf("{\"group\":\"%s\",\"name\":\"%s\",\"size\":%zu,\"keys\":\"%s\",\"rig\":\"%s%s\"",
	       row->group, row->name, size,
	       row->scene ? scene_name(row->scene) : key_set_names[key_set], rig,
	       row->our_rest ? "+host" : "");
	printf(",\"peer_name\":\"%s\",\"unit\":\"%s\",\"target\":%g", row->peer_name, row->unit,
	       row->target);
	printf(",\"next_target\":%g,\"seconds\":%.3f", row->next_target,
	       (double)(now() - begun) / 1e9);
	print_costs("ours", ours, round);
	print_costs("peer", peer, round);
	printf("}\n");
	fflush(stdout);
}

/* Emulation is slow, so what runs on uml too is repeated on stock with random keys alone. */
static bool uses_keys(const struct row *row, size_t rig, size_t set)
{
	if (!(row->key_sets & 1 << set))
		return false;
	if (row->scene)
		return allows(wanted.key_sets, scene_name(row->scene));
	if (1 << rig == STOCK && row->rigs & UML && 1 << set != RANDOM)
		return is_listed(wanted.key_sets, key_set_names[set]);
	return allows(wanted.key_sets, key_set_names[set]);
}

/* Return: Whether the row has any trial that is wanted. */
static bool run_row(const struct row *row, size_t rig)
{
	const size_t asked[] = { wanted.size, 0 };
	const size_t *sizes = wanted.size ? asked : row->sizes;
	bool any = false;

	if (!allows(wanted.groups, row->group) || !allows(wanted.names, row->name))
		return false;
	for (size_t set = 0; set < ARRAY_SIZE(key_set_names); set++) {
		if (!uses_keys(row, rig, set))
			continue;
		any = true;
		for (const size_t *size = sizes; !wanted.plan && *size; size++)
			run_trial(row, rig_names[rig], set, *size);
	}
	return any;
}

/* Any row can run natively, but only on request. */
static bool runs_on(const struct row *row, size_t rig)
{
	if (1 << rig == NATIVE)
		return is_listed(wanted.rigs, rig_names[rig]);
	return row->rigs & 1 << rig && allows(wanted.rigs, rig_names[rig]);
}

/* Return: Whether any was wanted. */
static bool run_rows(const struct row *row, size_t rig)
{
	const char *group = NULL;

	for (; row->group; row++) {
		if (!runs_on(row, rig) || !run_row(row, rig))
			continue;
		if (wanted.plan && (!group || strcmp(group, row->group) != 0))
			printf("%s/%s\n", rig_names[rig], row->group);
		group = row->group;
	}
	return group;
}

static void refuse_selection(void)
{
	warnx("nothing matches; the groups and their rows are:");
	for (const struct row *row = rows; row->group; row++)
		fprintf(stderr, "  BENCH=%s ONLY=%s\n", row->group, row->name);
	fprintf(stderr, "  BENCH=survey ONLY='api/*,lib/*,ctl/*'\n");
	exit(2);
}

/* "plan" names the rigs and groups that are wanted; "run" is then called on each, into "serve". */
int main(int argc, char **argv)
{
	const struct row *lists[] = { rows, survey_rows() };
	bool any = false;

	if (argc < 2)
		refuse_arguments();
	if (!strcmp(argv[1], "serve")) {
		serve_guest();
		return 0;
	}
	wanted.plan = !strcmp(argv[1], "plan");
	if (!wanted.plan && strcmp(argv[1], "run") != 0)
		refuse_arguments();
	for (int i = 2; i < argc; i++)
		parse_setting(argv[i]);

	for (size_t rig = 0; rig < ARRAY_SIZE(rig_names); rig++)
		for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
			any |= run_rows(lists[i], rig);
	if (!any)
		refuse_selection();
	return 0;
}
