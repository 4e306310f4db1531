// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Peers that run on the host, in turn with our side in the guest.  The guest asks for a
 * sample on its standard output, and waits for it on its standard input.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "system.h"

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

struct sample ask_host(const struct trial *trial, size_t round)
{
	char line[LINE_BYTES_MAX];

	printf(REQUEST "%td %d %zu %zu\n", trial->row - rows, trial->key_set, trial->size, round);
	fflush(stdout);
	if (!fgets(line, sizeof(line), stdin))
		errx(1, "no answer from the host for %s", trial->row->peer_name);
	return parse_sample(line);
}

/* The keys are the same in every process, so the host makes its own. */
static struct sample sample_for(char *request)
{
	struct trial trial = { .row = &rows[strtoul(request, &request, 10)] };
	struct side side = { .trial = &trial };
	struct sample sample;

	trial.key_set = strtoul(request, &request, 10);
	trial.size = strtoul(request, &request, 10);
	keys_generate(&trial);
	for (size_t rounds = strtoul(request, NULL, 10) + 1; rounds; rounds--)
		keys_next_stream(&trial);
	sample = trial.row->peer.measure(&side);
	keys_free(&trial);
	return sample;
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
