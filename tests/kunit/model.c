// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <kshape/atomic.h>

#include "model.h"
#include "samples.h"

#define READ_MAX		6
#define FULL_CHECK_STEPS	64

static struct kshape_value make_key(struct model *model, u32 type, u32 number)
{
	char *bytes = model->key_bytes[number];

	/* The last sample is -0, which is no key of its own. */
	if (number < sample_count - 1 &&
	    (type != KSHAPE_OBJECT || samples[number].type == KSHAPE_STRING))
		return sample_value(number);
	if (number % 8 == 0)
		return kshape_string(bytes, scnprintf(bytes, sizeof(model->key_bytes[0]),
						      "a longer key %u", number));
	if (type == KSHAPE_OBJECT || number % 8 == 1)
		return name_of(number);
	if (number % 32 == 2)
		return kshape_ref(new_container(model->test, KSHAPE_MAP + number / 32 % 4));
	return kshape_int(1000 + number);
}

struct model *new_model(struct kunit *test, u32 type)
{
	struct model *model = new_zeros(test, 1, sizeof(*model));
	u32 i;

	model->test = test;
	seed_dice(test, &model->dice);
	for (i = 0; i < MODEL_KEYS; i++)
		model->keys[i] = make_key(model, type, i);
	model_start(model, new_container(test, type));
	return model;
}

static void restart_cursor(struct model *model, unsigned int which)
{
	model->cursors[which] = (struct model_cursor){
		.real.flags = which % 2 ? KSHAPE_CURSOR_FOLLOW : 0,
	};
}

/* Go on with another container, which is empty. */
void model_start(struct model *model, struct kshape_container *container)
{
	unsigned int i;

	model->container = container;
	model->count = 0;
	for (i = 0; i < MODEL_CURSORS; i++)
		restart_cursor(model, i);
}

/* Return: The key's place in the order, or -1. */
int model_find(struct model *model, u32 key)
{
	int place = model->count - 1;

	while (place >= 0 && model->order[place].key != key)
		place--;
	return place;
}

struct kshape_value model_value(struct model *model, u32 key)
{
	int place = model_find(model, key);

	return place < 0 ? kshape_absent() : model->entries[place].value;
}

static struct kshape_value pick_value(struct model *model)
{
	if (kshape_ref(model->container).type == KSHAPE_SET)
		return kshape_bool(true);
	if (roll(&model->dice, 4))
		return kshape_int(model->step);
	return sample_value(roll(&model->dice, sample_count));
}

/* Set a key in the model alone.  Return: Whether it is new. */
bool model_note(struct model *model, u32 key, struct kshape_value value)
{
	struct kshape_entry entry = { model->keys[key], value };
	int place = model_find(model, key);

	if (place >= 0) {
		model->entries[place] = entry;
		return false;
	}
	model->order[model->count].key = key;
	model->order[model->count].birth = ++model->births;
	model->entries[model->count++] = entry;
	return true;
}

/* Return: Whether the key is new. */
bool model_set(struct model *model, u32 key)
{
	struct kshape_entry entry = { model->keys[key], pick_value(model) };
	unsigned int done;

	if (model->step % 2)
		MODEL_ASSERT(model, !kshape_set(model->container, entry.key, entry.value));
	else
		MODEL_ASSERT(model, !kshape_set_many(model->container, &entry, 1, &done));
	return model_note(model, key, entry.value);
}

/* Remove an entry from the model alone. */
void model_forget(struct model *model, u32 place)
{
	u32 later = --model->count - place;

	memmove(&model->order[place], &model->order[place] + 1, later * sizeof(model->order[0]));
	memmove(&model->entries[place], &model->entries[place] + 1,
		later * sizeof(model->entries[0]));
}

/* Return: Whether the key was there. */
bool model_delete(struct model *model, u32 key)
{
	int place = model_find(model, key);

	MODEL_ASSERT(model, kshape_delete(model->container, model->keys[key]) ==
			    (place < 0 ? -ENOENT : 0));
	if (place >= 0)
		model_forget(model, place);
	return place >= 0;
}

void model_move(struct model *model, u32 key)
{
	int place = model_find(model, key);
	struct kshape_value value;

	MODEL_ASSERT(model, kshape_move_to_end(model->container, model->keys[key]) ==
			    (place < 0 ? -ENOENT : 0));
	if (place < 0)
		return;
	value = model->entries[place].value;
	model_forget(model, place);
	model_note(model, key, value);
}

static void advance_cursor(struct model *model, unsigned int which)
{
	struct model_cursor *cursor = &model->cursors[which];
	u32 max = 1 + roll(&model->dice, READ_MAX), first = 0, count = 0;

	if (!cursor->end)
		cursor->end = which % 2 ? U64_MAX : model->births + 1;
	while (first < model->count && model->order[first].birth < cursor->next)
		first++;
	while (count < max && first + count < model->count &&
	       model->order[first + count].birth < cursor->end)
		count++;

	if (!count) {
		MODEL_ASSERT(model, ends(model->test, model->container, &cursor->real));
		restart_cursor(model, which);
		return;
	}
	MODEL_ASSERT(model, yields(model->test, model->container, &cursor->real,
				   &model->entries[first], count));
	cursor->next = model->order[first + count - 1].birth + 1;
}

/* End a step.  The later cursors seldom move, so they sleep through several rehashes. */
void model_check(struct model *model)
{
	u32 key = roll(&model->dice, MODEL_KEYS);
	unsigned int i;

	MODEL_ASSERT(model, holds(model->test, model->container, model->keys[key],
				  model_value(model, key)));
	for (i = 0; i < MODEL_CURSORS; i++)
		if (!roll(&model->dice, i < 2 ? 3 : 100))
			advance_cursor(model, i);
	if (++model->step % FULL_CHECK_STEPS == 0) {
		MODEL_ASSERT(model, has_exactly(model->test, model->container, model->entries,
						model->count));
		cond_resched();
	}
}
