// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random operations on Maps with an entry limit, against the model. */
#include <kshape/atomic.h>

#include "model.h"

static void add_one(struct model *model, u32 key)
{
	struct kshape_value had = model_value(model, key), sum;
	int err = kshape_add(model->container, model->keys[key], kshape_int(1), &sum);

	if (kshape_is_absent(had) || kshape_equal(had, kshape_int(0)))
		had = kshape_int(0);
	if (!kshape_is_integer(had)) {
		MODEL_ASSERT(model, err == -EBADE);
	} else if (kshape_equal(had, kshape_uint(U64_MAX))) {
		MODEL_ASSERT(model, err == -ERANGE);
	} else {
		bool negative = had.type == KSHAPE_INT && had.integer < 0;
		struct kshape_value want = negative ? kshape_int(had.integer + 1) :
						      kshape_uint(had.bits + 1);

		MODEL_ASSERT(model, !err && same(model->test, sum, want));
		model_note(model, key, want);
	}
}

static void take(struct model *model)
{
	struct kshape_entry taken;
	bool right;

	MODEL_ASSERT(model, kshape_take_oldest(model->container, &taken) ==
			    (model->count ? 0 : -ENODATA));
	if (!model->count)
		return;
	right = same(model->test, taken.key, model->entries[0].key) &&
		same(model->test, taken.value, model->entries[0].value);
	kshape_value_put(test_store(model->test), taken.key);
	kshape_value_put(test_store(model->test), taken.value);
	MODEL_ASSERT(model, right);
	model_forget(model, 0);
}

static void drain(struct model *model)
{
	struct kshape_container *drained = kshape_drain(model->container, NULL);
	bool right;

	MODEL_ASSERT(model, !IS_ERR(drained));
	right = has_exactly(model->test, drained, model->entries, model->count);
	kshape_drain_end(model->container, drained, true);
	MODEL_ASSERT(model, right);
	model->count = 0;
}

static void operate(struct model *model)
{
	u32 way = roll(&model->dice, 16), any = roll(&model->dice, MODEL_KEYS);
	u32 present = model->count ? model->order[roll(&model->dice, model->count)].key : any;
	u32 key = roll(&model->dice, 4) ? present : any;

	if (way < 8)
		model_set(model, any);
	else if (way < 11)
		add_one(model, way % 2 ? key : any);
	else if (way < 14)
		model_move(model, key);
	else if (way < 15)
		model_delete(model, key);
	else
		take(model);
}

/* Return: How many entries the limit pushed out. */
static u32 run_cache(struct model *model, u32 limit, u64 ttl_ns)
{
	u32 steps = 400 + 6 * limit, evictions = 0;

	model_start(model, new_cache(model->test, limit, ttl_ns));
	while (steps--) {
		if (steps == 200)
			drain(model);
		else
			operate(model);
		if (model->count > limit) {
			model_forget(model, 0);
			evictions++;
		}
		model_check(model);
	}
	KUNIT_EXPECT_GT(model->test, evictions, 0);
	return evictions;
}

static void caches_match_the_model(struct kunit *test)
{
	struct model *model = new_model(test, KSHAPE_MAP);
	u32 evictions = run_cache(model, 1, 0);

	evictions += run_cache(model, 2 + roll(&model->dice, 30), HOUR_NS);
	evictions += run_cache(model, 240 + roll(&model->dice, 30),
			       roll(&model->dice, 2) * HOUR_NS);
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).evictions, evictions);
}

static struct kunit_case cases[] = {
	SEEDED_CASE(caches_match_the_model),
	{}
};

KSHAPE_SUITE("cache-model", cases);
