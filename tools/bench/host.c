// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Peers that run on the host, in turn with our side in the guest.  The guest asks for a
 * sample on its standard output, and waits for it on its standard input.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"
#include "table.h"

#define REQUEST		"sample "
#define ANSWERS_FD	3
#define LINE_BYTES_MAX	8192

struct sample parse_sample(const char *text)
{
	struct sample sample;
	char *end;

	sample.cost = strtod(text, &end);
	sample.answer.count = strtoull(end, &end, 10);
	sample.answer.sum = strtoull(end, &end, 10);
	if (*end != '\n')
		errx(1, "'%s' is not a cost, a count and a sum", text);
	return sample;
}

struct sample ask_host(const struct trial *trial, size_t round, bool ours)
{
	char line[LINE_BYTES_MAX];

	printf(REQUEST "%td %d %zu %zu %d\n", trial->row - rows, trial->key_set, trial->size,
	       round, ours);
	fflush(stdout);
	if (!fgets(line, sizeof(line), stdin))
		errx(1, "no answer from the host for %s", trial->row->peer_name);
	return parse_sample(line);
}

/* The keys are the same in every process, so the host makes its own, and keeps them for a trial. */
static struct sample sample_for(char *request)
{
	static struct trial trial;
	static struct side side = { .trial = &trial };
	struct trial asked = { .row = &rows[strtoul(request, &request, 10)] };
	size_t round;
	bool ours;

	asked.key_set = strtoul(request, &request, 10);
	asked.size = strtoul(request, &request, 10);
	round = strtoul(request, &request, 10);
	ours = strtoul(request, NULL, 10);
	if (!round) {
		table_destroy(side.table);
		keys_free(&trial);
		trial = asked;
		side = (struct side){ .trial = &trial, .subject = trial.row->peer.subject };
		keys_generate(&trial);
	}
	if (ours)
		return trial.row->our_rest(&side);
	keys_next_stream(&trial);
	return trial.row->peer.measure(&side);
}

/* Answer the guest's requests, and pass on all else that it prints. */
void serve_guest(void)
{
	char line[LINE_BYTES_MAX];

	while (fgets(line, sizeof(line), stdin)) {
		struct sample sample;

		if (strncmp(line, REQUEST, strlen(REQUEST)) != 0) {
			fputs(line, stdout);
			fflush(stdout);
			continue;
		}
		sample = sample_for(line + strlen(REQUEST));
		if (dprintf(ANSWERS_FD, "%f %llu %llu\n", sample.cost, sample.answer.count,
			    sample.answer.sum) < 0)
			err(1, "cannot answer the guest");
	}
}
