// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random operations on arrays, against a plain C array. */
#include "contents.h"
#include "dice.h"
#include "samples.h"

#define ARRAYS		12
#define STEPS		250
#define LENGTH_MAX	400

struct model {
	struct kunit *test;
	struct rnd_state dice;
	struct kshape_container *array;
	struct kshape_value slots[LENGTH_MAX];	/* absent for a hole */
	u32 length;
	u32 capacity;
	u32 packed_kind;
	bool holey;
};

/* Values wider than the array are rare, so that it spends time in each kind. */
static unsigned int pick_sample(struct model *model)
{
	bool may_widen = !roll(&model->dice, 80);
	unsigned int sample;

	do {
		sample = roll(&model->dice, sample_count);
	} while (!may_widen && samples[sample].kind > model->packed_kind);
	return sample;
}

static void store_sample(struct model *model, u32 index, bool by_push)
{
	unsigned int sample = pick_sample(model);
	struct kshape_value value = sample_value(sample);
	u32 needed = index + 1;

	if (index >= LENGTH_MAX)
		return;
	KUNIT_ASSERT_EQ(model->test, by_push ? kshape_push(model->array, value) :
			kshape_set(model->array, kshape_int(index), value), 0);
	model->slots[index] = value;
	model->packed_kind = max(model->packed_kind, samples[sample].kind);
	model->holey |= index > model->length;
	model->length = max(model->length, needed);
	if (needed > model->capacity)
		model->capacity = needed + needed / 2 + 16;
}

static void do_push(struct model *model)
{
	store_sample(model, model->length, true);
}

static void do_overwrite(struct model *model)
{
	store_sample(model, roll(&model->dice, model->length + 1), false);
}

static void do_skip_ahead(struct model *model)
{
	store_sample(model, model->length + roll(&model->dice, 70), false);
}

static void do_delete(struct model *model)
{
	u32 index = roll(&model->dice, min(model->length + 2, (u32)LENGTH_MAX));
	bool present = !kshape_is_absent(model->slots[index]);

	KUNIT_ASSERT_EQ(model->test, kshape_delete(model->array, kshape_int(index)),
			present ? 0 : -ENOENT);
	model->slots[index] = kshape_absent();
	model->holey |= present;
}

static void do_clear(struct model *model)
{
	KUNIT_ASSERT_EQ(model->test, kshape_clear(model->array), 0);
	memset(model->slots, 0, sizeof(model->slots));
	model->length = 0;
	model->capacity = 0;
}

/* Chances in a thousand.  Holes are rare until there has been one. */
static const struct {
	void (*run)(struct model *model);
	u32 chance[2];	/* while packed, and once holey */
} operations[] = {
	{ do_push, { 585, 350 } },
	{ do_overwrite, { 400, 400 } },
	{ do_skip_ahead, { 5, 20 } },
	{ do_delete, { 5, 220 } },
	{ do_clear, { 5, 10 } },
};

static void run_operation(struct model *model)
{
	u32 rolled = roll(&model->dice, 1000), i;

	for (i = 0; rolled >= operations[i].chance[model->holey]; i++)
		rolled -= operations[i].chance[model->holey];
	operations[i].run(model);
}

static void check_figures(struct model *model, u32 step)
{
	struct kshape_array_info info = array_of(model->test, model->array);
	u32 holey_offset = KSHAPE_HOLEY_SMI - KSHAPE_PACKED_SMI, holes = 0, i;
	struct kunit *test = model->test;

	for (i = 0; i < model->length; i++)
		holes += kshape_is_absent(model->slots[i]);
	KUNIT_ASSERT_EQ_MSG(test, info.kind, model->packed_kind + model->holey * holey_offset,
			    "step %u", step);
	KUNIT_ASSERT_EQ_MSG(test, info.length, model->length, "step %u", step);
	KUNIT_ASSERT_EQ_MSG(test, info.capacity, model->capacity, "step %u", step);
	KUNIT_ASSERT_EQ_MSG(test, info.holes, holes, "step %u", step);
}

static bool has_same_elements(struct model *model)
{
	struct kshape_cursor cursor = {};
	u32 i;

	for (i = 0; i < min(model->length + 2, (u32)LENGTH_MAX); i++) {
		struct kshape_entry want = { kshape_int(i), model->slots[i] };

		if (kshape_is_absent(want.value) ? !lacks(model->test, model->array, want.key) :
		    !yields(model->test, model->array, &cursor, &want, 1))
			return false;
	}
	return ends(model->test, model->array, &cursor);
}

static void arrays_match_the_model(struct kunit *test)
{
	struct model *model = new_zeros(test, 1, sizeof(*model));
	u32 round, step;

	model->test = test;
	seed_dice(test, &model->dice);
	for (round = 0; round < ARRAYS; round++) {
		model->array = new_container(test, KSHAPE_ARRAY);
		model->packed_kind = KSHAPE_PACKED_SMI;
		model->holey = false;
		do_clear(model);
		for (step = round * STEPS; step < (round + 1) * STEPS; step++) {
			run_operation(model);
			check_figures(model, step);
			if (step % 25 == 24)
				KUNIT_ASSERT_TRUE_MSG(test, has_same_elements(model),
						      "step %u", step);
		}
	}
}

static struct kunit_case cases[] = {
	SEEDED_CASE(arrays_match_the_model),
	{}
};

KSHAPE_SUITE("array-model", cases);
