// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random operations on objects, against the model, read also through inline caches. */
#include <kshape/site.h>

#include "model.h"

#define OBJECTS	20
#define SITES	8

struct object_run {
	struct model *model;
	struct kshape_site *sites[SITES];	/* for the first keys */
	u32 names;				/* how many keys this object draws from */
	bool dictionary;
};

static void delete_place(struct object_run *run, u32 place)
{
	struct model *model = run->model;

	run->dictionary |= place != model->count - 1;
	model_delete(model, model->order[place].key);
}

static void run_operation(struct object_run *run)
{
	struct model *model = run->model;
	u32 way = roll(&model->dice, 400);

	if (way < 320 || !model->count)
		model_set(model, roll(&model->dice, run->names));
	else if (way == 320 || (run->dictionary && way < 380))
		delete_place(run, roll(&model->dice, model->count));
	else
		delete_place(run, model->count - 1);
	run->dictionary |= model->count > 128;
}

static void check_sites(struct object_run *run)
{
	struct model *model = run->model;
	u32 key = roll(&model->dice, SITES);
	struct kshape_value got;

	rcu_read_lock();
	got = kshape_site_get(run->sites[key], model->container);
	rcu_read_unlock();
	KUNIT_ASSERT_TRUE_MSG(model->test, same(model->test, got, model_value(model, key)),
			      "step %u", model->step);
}

/* However the object came by its names, one built straight from them has its shape. */
static void check_shape(struct object_run *run)
{
	struct model *model = run->model;
	struct kunit *test = model->test;
	struct kshape_container *twin = new_container(test, KSHAPE_OBJECT);
	unsigned int done;

	KUNIT_ASSERT_EQ(test, kshape_set_many(twin, model->entries, model->count, &done), 0);
	KUNIT_ASSERT_EQ(test, object_of(test, twin).shape, object_of(test, model->container).shape);
	put_early(test, twin);
}

static void run_object(struct object_run *run, u32 steps)
{
	struct model *model = run->model;

	for (run->dictionary = false; steps; steps--) {
		struct kshape_object_info info;

		run_operation(run);
		info = object_of(model->test, model->container);
		KUNIT_ASSERT_EQ_MSG(model->test, !info.shape, run->dictionary, "step %u",
				    model->step);
		KUNIT_ASSERT_EQ_MSG(model->test, info.properties, model->count, "step %u",
				    model->step);
		check_sites(run);
		if (!run->dictionary && steps % 32 == 1)
			check_shape(run);
		model_check(model);
	}
}

static void objects_match_the_model(struct kunit *test)
{
	struct object_run run = { .model = new_model(test, KSHAPE_OBJECT) };
	u32 i;

	for (i = 0; i < SITES; i++)
		run.sites[i] = new_site(test, run.model->keys[i]);
	for (i = 0; i < OBJECTS; i++) {
		/* Few names make objects meet in the tree; many make them outgrow it. */
		run.names = i % 10 == 9 ? MODEL_KEYS : 3 + 8 * (i % 10);
		run_object(&run, i % 10 == 9 ? 400 : 100);
		/* Half of them die, so that shapes come and go. */
		if (i % 2)
			put_early(test, run.model->container);
		model_start(run.model, new_container(test, KSHAPE_OBJECT));
	}
}

static struct kunit_case cases[] = {
	SEEDED_CASE(objects_match_the_model),
	{}
};

KSHAPE_SUITE("object-model", cases);
