// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making and changing inputs.  As text, one is a line with a word of hex for each step. */
#include <stdlib.h>
#include <sys/param.h>

#include "fuzz.h"

static void randomise_from(struct step *step, uint32_t first)
{
	for (step->size = first; step->size < STEP_BYTES; step->size++)
		step->bytes[step->size] = random_bits();
}

void random_input(struct input *input)
{
	input->count = STEPS_MAX / 2;
	for (uint32_t i = 0; i < input->count; i++)
		randomise_from(&input->steps[i], 0);
}

/* In a full input, the last step gives way. */
static struct step *insert_step(struct input *input, uint32_t at)
{
	input->count = MIN(input->count + 1, STEPS_MAX);
	at = MIN(at, STEPS_MAX - 1);
	memmove(&input->steps[at + 1], &input->steps[at],
		(input->count - 1 - at) * sizeof(struct step));
	return &input->steps[at];
}

static void remove_steps(struct input *input, uint32_t at, uint32_t most)
{
	uint32_t count = MIN(most, input->count - at);

	input->count -= count;
	memmove(&input->steps[at], &input->steps[at + count],
		(input->count - at) * sizeof(struct step));
}

static void borrow_steps(struct input *input, uint32_t at, const struct input *other)
{
	uint32_t first = random_below(other->count), end = first + 1 + random_below(8);

	for (uint32_t i = MIN(other->count, end); i > first; i--)
		*insert_step(input, at) = other->steps[i - 1];
}

/* The first step makes the store, and so keeps its place. */
static void mutate_once(struct input *input, const struct input *other)
{
	uint32_t at = random_below(input->count);
	struct step *step = &input->steps[at], copy = *step;
	uint32_t byte = random_below(step->size);

	switch (random_below(8)) {
	case 0:
	case 1:
		step->bytes[byte] = random_bits();
		break;
	case 2:
		randomise_from(step, byte);
		break;
	case 3:
	case 4:
		randomise_from(insert_step(input, at + 1), 0);
		break;
	case 5:
		*insert_step(input, 1 + random_below(input->count)) = copy;
		break;
	case 6:
		borrow_steps(input, at + 1, other);
		break;
	default:
		remove_steps(input, at + 1, 1 + random_below(12));
	}
}

/* A run is dear, so each tries many changes. */
void mutate(struct input *input, const struct input *other)
{
	for (uint32_t changes = 2 << random_below(4); changes; changes--)
		mutate_once(input, other);
}

void print_input(const char *label, const struct input *input)
{
	static char line[STEPS_MAX * (2 * STEP_BYTES + 1) + 1];
	char *end = line;

	for (const struct step *step = input->steps; step < input->steps + input->count; step++) {
		*end++ = ' ';
		for (uint32_t i = 0; i < step->size; i++) {
			*end++ = "0123456789abcdef"[step->bytes[i] >> 4];
			*end++ = "0123456789abcdef"[step->bytes[i] & 15];
		}
	}
	*end = '\0';
	printf("%s%s\n", label, line);
}

void read_input(const char *path, struct input *input)
{
	FILE *file = fopen(path, "r");
	char *word;

	if (!file)
		fail(HERE, "%s: %m", path);
	for (input->count = 0; input->count < STEPS_MAX && fscanf(file, "%ms", &word) == 1;) {
		struct step *step = &input->steps[input->count++];

		step->size = MIN(strlen(word) / 2, STEP_BYTES);
		for (size_t i = 0; i < step->size; i++) {
			char digits[] = { word[2 * i], word[2 * i + 1], '\0' };

			step->bytes[i] = strtoul(digits, NULL, 16);
		}
		free(word);
	}
	fclose(file);
	if (!input->count)
		fail(HERE, "%s is empty", path);
}
