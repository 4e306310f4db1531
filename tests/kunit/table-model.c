// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random operations on Maps and Sets, against the model and V8's rules for sizes. */
#include "model.h"

#define TIDES 8

struct sizes {
	u32 capacity;
	u32 used;	/* entries and holes */
	bool small;
	u32 rehashes[KSHAPE_REHASH_CAUSES];
};

static void rehash(struct sizes *sizes, enum kshape_rehash_cause cause, u32 capacity, u32 live)
{
	sizes->capacity = sizes->small && capacity == 256 ? 254 : capacity;
	sizes->small &= capacity <= 256;
	sizes->used = live;
	sizes->rehashes[cause]++;
}

static void note_insertion(struct sizes *sizes, u32 live_before)
{
	u32 capacity = sizes->capacity;

	if (sizes->used == capacity && capacity - live_before >= capacity / 2)
		rehash(sizes, KSHAPE_REHASH_COMPACT, capacity, live_before);
	else if (sizes->used == capacity)
		rehash(sizes, KSHAPE_REHASH_GROW, capacity == 254 ? 512 : 2 * capacity,
		       live_before);
	sizes->used++;
}

static void note_removal(struct sizes *sizes, u32 live)
{
	u32 capacity = sizes->capacity;

	if (live < capacity / 4 && capacity > 4)
		rehash(sizes, KSHAPE_REHASH_SHRINK, capacity == 254 ? 128 : capacity / 2, live);
}

static void remove_one(struct model *model, struct sizes *sizes)
{
	u32 way = roll(&model->dice, 8);

	if (way < 2 || !model->count) {
		if (!model_delete(model, roll(&model->dice, MODEL_KEYS)))
			return;
	} else if (way < 4) {
		KUNIT_ASSERT_EQ(model->test, kshape_delete_oldest(model->container), 0);
		model_forget(model, 0);
	} else {
		model_delete(model, model->order[roll(&model->dice, model->count)].key);
	}
	note_removal(sizes, model->count);
}

static void check_sizes(struct model *model, const struct sizes *sizes)
{
	struct kunit *test = model->test;
	struct kshape_table_info info = table_of(test, model->container);

	KUNIT_ASSERT_EQ_MSG(test, info.capacity, sizes->capacity, "step %u", model->step);
	KUNIT_ASSERT_EQ_MSG(test, info.small, sizes->small, "step %u", model->step);
	KUNIT_ASSERT_EQ_MSG(test, info.holes, sizes->used - model->count, "step %u", model->step);
	KUNIT_ASSERT_MEMEQ_MSG(test, info.rehashes, sizes->rehashes, sizeof(info.rehashes),
			       "step %u", model->step);
}

/* Drift to @level entries, and then churn there. */
static void run_tide(struct model *model, struct sizes *sizes, u32 level)
{
	u32 churn = 300;

	while (churn) {
		churn -= abs((int)model->count - (int)level) <= 2;
		if (roll(&model->dice, 8) >= (model->count < level ? 7 : 1))
			remove_one(model, sizes);
		else if (model_set(model, roll(&model->dice, MODEL_KEYS)))
			note_insertion(sizes, model->count - 1);
		if (model->step % 8 == 0)
			check_sizes(model, sizes);
		model_check(model);
	}
}

static void run_model(struct kunit *test, u32 type)
{
	static const u32 levels[TIDES] = { 3, 100, 10, 300, 0, 40, 200, 5 };
	struct sizes sizes = { .capacity = 4, .small = true };
	struct model *model = new_model(test, type);
	u32 tide, cause;

	for (tide = 0; tide < TIDES; tide++) {
		run_tide(model, &sizes, levels[tide] + roll(&model->dice, levels[tide] / 2 + 2));
		if (tide != 5)
			continue;
		KUNIT_ASSERT_EQ(test, kshape_clear(model->container), 0);
		model->count = 0;
		sizes.small = true;
		rehash(&sizes, KSHAPE_REHASH_CLEAR, 4, 0);
	}
	check_sizes(model, &sizes);
	for (cause = KSHAPE_REHASH_GROW; cause <= KSHAPE_REHASH_CLEAR; cause++)
		KUNIT_EXPECT_GT(test, sizes.rehashes[cause], 0);
}

static void maps_match_the_model(struct kunit *test)
{
	run_model(test, KSHAPE_MAP);
}

static void sets_match_the_model(struct kunit *test)
{
	run_model(test, KSHAPE_SET);
}

static struct kunit_case cases[] = {
	SEEDED_CASE(maps_match_the_model),
	SEEDED_CASE(sets_match_the_model),
	{}
};

KSHAPE_SUITE("table-model", cases);
