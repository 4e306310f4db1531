// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Making a scenario fail at every point, in every way.  A request that fails must change nothing,
 * and one that does not must have its whole effect, however many failures came before it.
 *
 * Without $EVERY, each state gets one scenario and one way, which $SEED chooses.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "inject.h"
#include "scene.h"

#define HALF_ROOM	(32 * KIB)
#define HANG_SECONDS	240
#define SAMPLED_POINTS	3
#define TWO_IDS_BYTES	18

/*
 * The kernel recovers from many single failures, as kvmalloc() does, so memory also runs out for
 * good.  It injects nothing into get_user() and put_user(), so those meet a bad page.
 */
enum way {
	FAILS_ONCE,
	FAILS_FOR_GOOD,
	UNMAPPED,
	READ_ONLY,
	WAYS
};

static const char *const way_names[] = { "once", "for good", "unmapped", "read-only" };

struct outcome {
	struct kshape_buffer *contents, *results;
	struct kshape_stat stat;
	uint32_t done;
};

struct run {
	const struct state *state;
	const struct scenario *scenario;
	struct kshape_store *store;
	char *bad_page;
	uint64_t empty_bytes;
	struct kshape_buffer *before;	/* the contents */
	struct outcome after;		/* with no fault */

	struct scene scene;		/* its store is NULL when none is set */
	char request[HALF_ROOM];	/* before the kernel wrote to it */
};

static struct tally {
	unsigned int scenarios, faults, no_memory, bad_address;
} *tally;

static size_t request_size(const struct scene *scene)
{
	return scene->room - (char *)scene->argument;
}

static void set_scene(struct run *run, size_t good_bytes)
{
	struct scene *scene = &run->scene;

	*scene = (struct scene){ .room = run->bad_page - good_bytes, .spare_fd = -1 };
	CHECK_OK(kshape_reopen(run->store, KSHAPE_OPEN_WRITE, &scene->store));
	run->state->build(scene);
	make_request(scene, run->scenario);
	memcpy(run->request, scene->argument, request_size(scene));
	scene->stat = settled(run->store);
}

static uint64_t bytes_when_emptied(struct run *run)
{
	CHECK_OK(kshape_set_at(run->store, KSHAPE_AT(NULL), kshape_null()));
	return settled(run->store).bytes;
}

static void strike_scene(struct run *run)
{
	kshape_close(run->scene.store);
	run->scene.store = NULL;
	if (run->scene.mapping)
		CHECK_OK(munmap(run->scene.mapping, 1));
	if (run->scene.spare_fd >= 0) {
		close(run->scene.spare_fd);
		kshape_destroy(STORE_NAME);
	}
	CHECK_EQ(bytes_when_emptied(run), run->empty_bytes);
}

/* Also strikes the scene. */
static struct outcome take_outcome(struct run *run)
{
	struct outcome outcome = { .stat = settled(run->store) };

	outcome.results = results_of(&run->scene, run->scenario);
	outcome.contents = contents_of(&run->scene);
	outcome.done = run->scene.done ? *run->scene.done : 0;
	strike_scene(run);
	return outcome;
}

static void check_outcome(struct run *run, const struct outcome *expected)
{
	struct outcome actual = take_outcome(run);

	CHECK_WIRE(actual.results, expected->results);
	CHECK_WIRE(actual.contents, expected->contents);
}

/* What was reported as done is what a request for only that much does. */
static void check_part(struct run *run)
{
	struct outcome actual = take_outcome(run);

	set_scene(run, HALF_ROOM);
	*run->scene.count = actual.done;
	CHECK_OK(act(&run->scene, run->scenario));
	check_outcome(run, &actual);
}

/* Return: Whether the store's bytes are the same too. */
static bool check_unchanged(struct run *run)
{
	struct kshape_stat now = settled(run->store), then = run->scene.stat;

	CHECK_WIRE(contents_of(&run->scene), run->before);
	CHECK_EQ(now.maps, then.maps);
	CHECK_EQ(now.sets, then.sets);
	CHECK_EQ(now.arrays, then.arrays);
	CHECK_EQ(now.objects, then.objects);
	/* What was made ready for success may stay: a dictionary, a larger table, or ids. */
	if (now.shapes >= then.shapes || now.shapes != run->after.stat.shapes)
		CHECK_EQ(now.shapes, then.shapes);
	CHECK_RANGE(now.bytes, 0, MAX(then.bytes + TWO_IDS_BYTES, run->after.stat.bytes));
	memcpy(run->scene.argument, run->request, request_size(&run->scene));
	return now.bytes == then.bytes;
}

static void finish_unharmed(struct run *run)
{
	CHECK_EQ(act(&run->scene, run->scenario), run->scenario->error);
	check_outcome(run, &run->after);
}

static bool is_short(const struct run *run)
{
	return run->scene.done && *run->scene.done != run->after.done;
}

/* A scene that the failure left just as it was stays, for the next point. */
static void judge(struct run *run, int error)
{
	bool failed = error != run->scenario->error;

	if (failed && error != -ENOMEM)
		CHECK_EQ(error, -EFAULT);
	tally->no_memory += error == -ENOMEM;
	tally->bad_address += error == -EFAULT;
	if (run->scene.done && *run->scene.done && (failed || is_short(run)))
		check_part(run);
	else if (!failed)
		check_outcome(run, &run->after);
	else if (!check_unchanged(run))
		finish_unharmed(run);
}

/* The page starts in an operation's header, value and result, and then in what follows it. */
static size_t good_bytes_at(unsigned int point)
{
	static const size_t within[] = { 8, 56, 72, 104 };

	return point <= ARRAY_SIZE(within) ? within[point - 1] : 208 * (point - ARRAY_SIZE(within));
}

/* Return: Whether the request got as far as @point, which counts from 1. */
static bool fail_at(struct run *run, enum way way, unsigned int point)
{
	bool reached;
	int error;

	if (run->scene.store && way >= UNMAPPED)
		finish_unharmed(run);
	if (!run->scene.store)
		set_scene(run, way < UNMAPPED ? HALF_ROOM : good_bytes_at(point));
	note("\"%s\", %s, point %u", run->scenario->name, way_names[way], point);
	if (way < UNMAPPED) {
		start_failing(point, way == FAILS_FOR_GOOD);
		error = act(&run->scene, run->scenario);
		reached = stop_failing();
	} else {
		int rights = way == UNMAPPED ? PROT_NONE : PROT_READ;

		CHECK_OK(mprotect(run->bad_page, HALF_ROOM, rights));
		error = act(&run->scene, run->scenario);
		CHECK_OK(mprotect(run->bad_page, HALF_ROOM, PROT_READ | PROT_WRITE));
		reached = error != run->scenario->error || is_short(run);
	}
	if (!reached)
		CHECK_EQ(error, run->scenario->error);
	tally->faults += reached;
	judge(run, error);
	return reached;
}

/* This also touches every page that the request will use. */
static void rehearse(struct run *run)
{
	note("\"%s\", with no fault", run->scenario->name);
	run->bad_page = memset(map_zeros(2 * HALF_ROOM), 0, 2 * HALF_ROOM) + HALF_ROOM;
	run->empty_bytes = bytes_when_emptied(run);
	set_scene(run, HALF_ROOM);
	run->before = contents_of(&run->scene);
	CHECK_EQ(act(&run->scene, run->scenario), run->scenario->error);
	run->after = take_outcome(run);
}

/* Where a result goes does not depend on whether a table is about to grow. */
static void fail_everywhere(struct run *run)
{
	enum way ways = run->state->traits & (FORM | ONCE | ROWS) ? WAYS : UNMAPPED;
	unsigned int errors = tally->no_memory + tally->bad_address;

	for (enum way way = 0; way < ways; way++)
		for (unsigned int point = 1; fail_at(run, way, point); point++)
			alarm(HANG_SECONDS);
	CHECK(tally->no_memory + tally->bad_address > errors);
}

static void fail_somewhere(struct run *run)
{
	enum way way = random_below(2) ? FAILS_FOR_GOOD : random_below(WAYS);
	unsigned int point = 1 + random_below(3);

	for (int i = 0; i < SAMPLED_POINTS && fail_at(run, way, point); i++)
		point += 1 + random_below(2 * point);
	if (run->scene.store)
		finish_unharmed(run);
}

static bool passes(const struct state *state, const struct scenario *scenario,
		   void (*fail_some)(struct run *run))
{
	struct run run = { .state = state, .scenario = scenario };
	pid_t child = spawn();

	if (child)
		return succeeds(child);
	alarm(HANG_SECONDS);
	prepare_injection();
	run.store = store_of("null");
	rehearse(&run);
	fail_some(&run);
	tally->scenarios++;
	_exit(EXIT_SUCCESS);
}

void sweep(const struct state *state, const char *name)
{
	const struct scenario *const tables[] = { operations, commands }, *chosen = NULL;
	const char *every = getenv("EVERY"), *seed = getenv("SEED");
	unsigned int suitable = 0, failed = 0;

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	CHECK(tally != MAP_FAILED);
	seed_random(strtoull(seed ?: "", NULL, 10));
	for (; *name; name++)
		seed_random(random_bits() + *name);
	/* Each scenario has an alarm of its own. */
	alarm(0);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct scenario *scenario = tables[i]; scenario->name; scenario++) {
			if (!(scenario->traits & state->traits))
				continue;
			if (!every && !random_below(++suitable))
				chosen = scenario;
			if (every && strstr(scenario->name, every))
				failed += !passes(state, scenario, fail_everywhere);
		}
	}
	if (chosen)
		failed += !passes(state, chosen, fail_somewhere);
	printf("# %u scenarios, %u faults: %u gave ENOMEM and %u EFAULT\n", tally->scenarios,
	       tally->faults, tally->no_memory, tally->bad_address);
	CHECK_EQ(failed, 0);
}
