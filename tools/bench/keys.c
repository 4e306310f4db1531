// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The keys of a trial, the same in every run, and the order of each round. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "system.h"

#define DICTIONARY	"/usr/share/dict/american-english"
#define WORD_MAX	40
#define LONG_KEY_BYTES	200
#define STRIDE		4096

/* SplitMix64, which gives no number twice, so random keys are distinct. */
uint64_t next_random(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

/* One step of a shuffle, which starts again when all have been drawn. */
static uint32_t draw(struct trial *trial)
{
	size_t at = trial->drawn++ % trial->size;
	size_t from = at + next_random(&trial->random) % (trial->size - at);
	uint32_t drawn = trial->order[from];

	trial->order[from] = trial->order[at];
	trial->order[at] = drawn;
	return drawn;
}

static void reserve(struct keys *keys, size_t count, bool words)
{
	keys->items = resize(keys->items, count, sizeof(*keys->items));
	if (words)
		keys->text = resize(keys->text, count, LONG_KEY_BYTES + 1);
	keys->count = 0;
	keys->text_size = 0;
}

/* Add the word that has just been written at the end of the text. */
static void commit_word(struct keys *keys, size_t length)
{
	keys->items[keys->count++] = keys->text_size << BENCH_WORD_LENGTH_BITS | length;
	keys->text_size += length;
}

/* A word is copied, so that lookups read their keys in order, as from a request. */
static void append(struct keys *to, const struct keys *from, size_t index)
{
	uint64_t key = from->items[index];
	uint8_t length = key;

	if (!from->text) {
		to->items[to->count++] = key;
		return;
	}
	memcpy(to->text + to->text_size, from->text + (key >> BENCH_WORD_LENGTH_BITS), length);
	commit_word(to, length);
}

struct word {
	char letters[WORD_MAX + 2];
};

static size_t read_dictionary(struct word **words)
{
	FILE *file = open_file(DICTIONARY, "re");
	size_t count = 0, room = 0;
	struct word word;

	while (fgets(word.letters, sizeof(word.letters), file)) {
		if (count == room) {
			room = 2 * room + 1024;
			*words = resize(*words, room, sizeof(word));
		}
		word.letters[strcspn(word.letters, "\n")] = '\0';
		(*words)[count++] = word;
	}
	close_file(file, DICTIONARY);
	return count;
}

/* Words from all over the dictionary; when it runs out, distinct pairs of them. */
static void generate_words(struct trial *trial)
{
	struct keys *keys = &trial->present;
	struct word *words = NULL;
	size_t count = read_dictionary(&words);

	if (!count)
		errx(1, "%s is empty", DICTIONARY);
	for (size_t i = 0; i < trial->size; i++) {
		size_t first = (count > trial->size ? i * count / trial->size : i) % count;
		size_t second = (i + i / count * 997) % count;
		char *start = keys->text + keys->text_size;
		char *end = stpcpy(start, words[first].letters);

		if (i >= count)
			end = stpcpy(stpcpy(end, " "), words[second].letters);
		commit_word(keys, end - start);
	}
	free(words);
}

/* They differ only at their ends, as paths and URLs do. */
static void generate_long_keys(struct trial *trial)
{
	struct keys *keys = &trial->present;

	for (size_t i = 0; i < trial->size; i++)
		commit_word(keys, snprintf(keys->text + keys->text_size, LONG_KEY_BYTES + 1,
					   "%0*zu", LONG_KEY_BYTES, i));
}

static void generate_numbers(struct trial *trial, struct keys *keys, uint64_t first)
{
	uint64_t stride = trial->key_set == STRIDED ? STRIDE : 1;

	reserve(keys, trial->size, false);
	for (size_t i = 0; i < trial->size; i++)
		keys->items[i] = trial->key_set == RANDOM ? next_random(&trial->random) :
							    (first + i) * stride;
	keys->count = trial->size;
}

void keys_generate(struct trial *trial)
{
	if (trial->key_set == RECORDS)
		return;
	trial->order = resize(NULL, trial->size, sizeof(*trial->order));
	for (size_t i = 0; i < trial->size; i++)
		trial->order[i] = i;
	if (trial->key_set == WORDS) {
		reserve(&trial->present, trial->size, true);
		generate_words(trial);
	} else if (trial->key_set == LONG_KEYS) {
		reserve(&trial->present, trial->size, true);
		generate_long_keys(trial);
	} else {
		generate_numbers(trial, &trial->present, 0);
		generate_numbers(trial, &trial->absent, trial->size);
	}
}

static void stream_shuffled(struct trial *trial, const struct keys *from, size_t count)
{
	reserve(&trial->stream, count, from->text);
	while (count--)
		append(&trial->stream, from, draw(trial));
}

static void stream_in_order(struct trial *trial, const struct keys *from)
{
	for (size_t i = 0; i < from->count; i++)
		append(&trial->stream, from, i);
}

void keys_next_stream(struct trial *trial)
{
	size_t operations = trial->row->operations;

	if (trial->key_set == RECORDS)
		return;
	switch (trial->row->stream) {
	case PRESENT:
		stream_shuffled(trial, &trial->present, operations);
		break;
	case ABSENT:
		stream_shuffled(trial, &trial->absent, operations);
		break;
	case EMPTYING:
		stream_shuffled(trial, &trial->present, trial->size);
		break;
	case PASSES:
	case SOUGHT:
		stream_shuffled(trial, &trial->present, operations / trial->size ?: 1);
		break;
	case FILLING:
		reserve(&trial->stream, trial->size, trial->present.text);
		stream_in_order(trial, &trial->present);
		break;
	case REPLACING:
		reserve(&trial->stream, 2 * trial->size, false);
		stream_in_order(trial, &trial->absent);
		stream_in_order(trial, &trial->present);
		break;
	}
}

void keys_free(struct trial *trial)
{
	struct keys *all[] = { &trial->present, &trial->absent, &trial->stream };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		free(all[i]->items);
		free(all[i]->text);
	}
	free(trial->order);
}
