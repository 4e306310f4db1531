// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random appends, moves and deletes between the steps of a rehash, against the model. */
#include <kshape/nowait.h>

#include "model.h"
#include "softirq.h"
#include "table/rehash.h"
#include "threads.h"

/* The least that has headroom, so that it is rehashed before it is full. */
#define CAPACITY	(2 * KSHAPE_NOWAIT_REHASH_MAX)
#define LIVE		(CAPACITY / 4 + 20)
#define WRITES_PER_STEP	16

/* A thread holds the mutex and takes the steps, since an assertion can end the test's own. */
struct stall {
	struct model *model;
	struct kshape_map *map;
	enum kshape_rehash_cause cause;
	struct kshape_rehash rehash;
	struct completion go, gone;
	bool under_way;
	u32 appends;
};

static void await_go(struct stall *stall)
{
	complete(&stall->gone);
	wait_for_completion(&stall->go);
}

static void rehash_on_request(void *item)
{
	struct stall *stall = item;
	bool shrinks = stall->cause == KSHAPE_REHASH_SHRINK;

	mutex_lock(&stall->map->rehash_mutex);
	await_go(stall);
	stall->under_way = kshape_rehash_begin(stall->map, &stall->rehash, shrinks ?
					       KSHAPE_NEED_LESS : KSHAPE_NEED_HEADROOM) > 0;
	while (stall->under_way) {
		await_go(stall);
		stall->under_way = kshape_rehash_step(stall->map, &stall->rehash);
	}
	mutex_unlock(&stall->map->rehash_mutex);
	complete(&stall->gone);
}

static bool advance(struct stall *stall)
{
	complete(&stall->go);
	wait_for_completion(&stall->gone);
	return stall->under_way;
}

KUNIT_DEFINE_ACTION_WRAPPER(let_it_finish, complete_all, struct completion *);

static u32 used(struct stall *stall)
{
	guard(rcu)();
	return kshape_map_table(stall->map)->used;
}

static bool has_room(struct stall *stall)
{
	return used(stall) < stall->rehash.append_limit;
}

static u32 present_key(struct model *model)
{
	return model->order[roll(&model->dice, model->count)].key;
}

/* A writer that cannot wait takes no container as a key. */
static u32 scalar_key(struct model *model, bool present)
{
	u32 key;

	do {
		key = roll(&model->dice, MODEL_KEYS);
	} while (kshape_to_container(model->keys[key]) || (model_find(model, key) >= 0) != present);
	return key;
}

static void append(struct stall *stall)
{
	struct model *model = stall->model;
	struct kshape_value value = kshape_int(model->step);
	u32 key = scalar_key(model, false);
	int want = has_room(stall) ? 0 : -ENOBUFS;
	int err = ATOMICALLY(kshape_set_nowait(model->container, model->keys[key], value));

	/* Until the hash has changed, no chain may get longer. */
	if (err == -ENOBUFS && stall->cause == KSHAPE_REHASH_GUARD)
		return;
	MODEL_ASSERT(model, err == want);
	if (!err)
		stall->appends += model_note(model, key, value);
}

static void write_some(struct stall *stall)
{
	struct model *model = stall->model;

	for (u32 i = 0; i < WRITES_PER_STEP; i++) {
		u32 way = roll(&model->dice, 4);

		if (way == 0)
			append(stall);
		else if (way == 1 && has_room(stall))
			model_move(model, present_key(model));
		else if (way == 2 || model->count == 1)	/* so that a key is always present */
			model_set(model, present_key(model));
		else
			model_delete(model, present_key(model));
		model_check(model);
	}
}

/* With @gaps there are holes among the entries, and not only before them. */
static void move_one(struct model *model, bool gaps)
{
	model_move(model, gaps ? present_key(model) : model->order[0].key);
}

static void delete_down_to(struct model *model, u32 count, bool gaps)
{
	while (model->count > count)
		model_delete(model, gaps ? present_key(model) : model->order[0].key);
}

static void give_cause(struct stall *stall, bool gaps)
{
	struct model *model = stall->model;
	u32 key;

	if (stall->cause == KSHAPE_REHASH_GUARD) {
		delete_down_to(model, LIVE - 10, gaps);
		stall->map->long_chain = true;
	} else if (stall->cause == KSHAPE_REHASH_SHRINK) {
		delete_down_to(model, CAPACITY / 8, gaps);
		/* A writer that can wait would do the shrinking itself. */
		key = scalar_key(model, true);
		MODEL_ASSERT(model, !kshape_delete_nowait(model->container, model->keys[key]));
		model_forget(model, model_find(model, key));
	} else {
		if (stall->cause == KSHAPE_REHASH_COMPACT)
			delete_down_to(model, CAPACITY / 4, gaps);
		while (used(stall) < CAPACITY - kshape_headroom(CAPACITY))
			move_one(model, gaps);
	}
}

static struct stall *new_stall(struct kunit *test, enum kshape_rehash_cause cause)
{
	struct stall *stall = new_zeros(test, 1, sizeof(*stall));
	struct model *model = new_model(test, KSHAPE_MAP);

	*stall = (struct stall){ model, kshape_as_map(model->container), cause };
	init_completion(&stall->go);
	init_completion(&stall->gone);
	while (model->count < LIVE)
		model_set(model, model->count);
	/* Each move leaves a hole, until the table is full and doubles. */
	while (used(stall) < CAPACITY / 2)
		move_one(model, false);
	move_one(model, false);
	KUNIT_ASSERT_EQ(test, kshape_map_reserve(model->container, 0), 0);
	KUNIT_ASSERT_EQ(test, table_of(test, model->container).capacity, CAPACITY);

	spawn(test, rehash_on_request, stall);
	at_end(test, let_it_finish, &stall->go);
	wait_for_completion(&stall->gone);
	return stall;
}

static void run_stall(struct kunit *test, enum kshape_rehash_cause cause)
{
	struct stall *stall = new_stall(test, cause);
	struct model *model = stall->model;
	u32 i;

	for (i = 0; i < 100; i++)
		model_check(model);
	give_cause(stall, ((unsigned long)test->param_value + cause) % 2);
	KUNIT_ASSERT_TRUE(test, advance(stall));
	KUNIT_ASSERT_EQ(test, stall->rehash.cause, cause);
	for (i = 0; stall->under_way; i++) {
		/* Only a smaller table runs out of room before the old one does. */
		while (i == 1 && cause == KSHAPE_REHASH_SHRINK && has_room(stall))
			move_one(model, true);
		write_some(stall);
		advance(stall);
	}
	KUNIT_EXPECT_GT(test, stall->appends, 0);
	for (i = 0; i < 200; i++)
		model_check(model);
	KUNIT_EXPECT_TRUE(test, has_exactly(test, model->container, model->entries, model->count));
}

static void growth_matches_the_model(struct kunit *test)
{
	run_stall(test, KSHAPE_REHASH_GROW);
}

static void compaction_matches_the_model(struct kunit *test)
{
	run_stall(test, KSHAPE_REHASH_COMPACT);
}

static void shrinking_matches_the_model(struct kunit *test)
{
	run_stall(test, KSHAPE_REHASH_SHRINK);
}

static void a_change_of_hash_matches_the_model(struct kunit *test)
{
	run_stall(test, KSHAPE_REHASH_GUARD);
}

static struct kunit_case cases[] = {
	SEEDED_CASE(growth_matches_the_model),
	SEEDED_CASE(compaction_matches_the_model),
	SEEDED_CASE(shrinking_matches_the_model),
	SEEDED_CASE(a_change_of_hash_matches_the_model),
	{}
};

KSHAPE_SUITE("stall-model", cases);
