// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Saves, restores, and the ends of stores and of their clients. */
#include <sys/mman.h>

#include "stress.h"

#define DOOMED_LIFE_US	3000000
#define VICTIM_LIFE_US	300000
#define VICTIM_START_WAITS 10
/* What a starved store has to spare. */
#define HEADROOM	(48 * KIB)

static void save_and_restore(struct kshape_store *from, struct kshape_store *to)
{
	int file = memfd_create("saved", 0), error = kshape_save_fd(from, file);
	struct kshape_saved saved;

	CHECK_OK(lseek(file, 0, SEEK_SET));
	error = error ?: kshape_saved_read(file, scratch(), &saved);
	close(file);
	MUST(error);
	MUST(kshape_restore(to, &saved));
}

static int64_t add_to_end(struct kshape_store *store, const char *end, int64_t amount)
{
	struct kshape_datum sum;

	MUST(kshape_add(store, at_member(end), kshape_int(0), kshape_int(amount), &sum));
	return sum.bits;
}

ROLE(ends_writer, 256, ONLY_LASTING | SPARED)
{
	int64_t first = add_to_end(session.store, "first", 1);

	CHECK_EQ(add_to_end(session.store, "last", 1), first);
}

static void check_copy(struct kshape_store *copy)
{
	CHECK_RANGE(add_to_end(copy, "first", 0) - add_to_end(copy, "last", 0), 0, 1);
	for (enum arena_id arena = 0; arena < ARENAS; arena++)
		check_dump(copy, arena);
}

static void starve(struct kshape_store *store)
{
	struct kshape_settings settings = {
		.max_bytes = stat_of(store).bytes + HEADROOM,
		.which = KSHAPE_SET_MAX_BYTES,
	};

	CHECK_OK(kshape_configure_store(store, &settings));
}

/* Each doomed store starts as a copy of the lasting one, and takes the name of the one before. */
ROLE(destroyer, 4, ONLY_LASTING | SPARED | FAVOURED)
{
	struct kshape_store *copy = store_with_quota(KSHAPE_OBJECT, KSHAPE_STRING_MAX);
	unsigned long restores = board->feats[RESTORES];

	save_and_restore(session.store, copy);
	check_copy(copy);
	if (session.step == 1)
		starve(copy);
	MAY(kshape_destroy(DOOMED_NAME), -ENOENT);
	CHECK_OK(kshape_name(copy, DOOMED_NAME));
	kshape_close(copy);
	usleep(random_below(DOOMED_LIFE_US));
	/* The others may not live long enough for a restore to end. */
	while (!session.step && board->feats[RESTORES] == restores && !board->stop)
		usleep(100000);
}

ROLE(restorer, 1, ONLY_DOOMED | FAVOURED)
{
	save_and_restore(session.store, session.store);
	board->feats[RESTORES]++;
	usleep(random_below(DOOMED_LIFE_US));
}

ROLE(killer, 4, ONLY_LASTING | SPARED | FAVOURED)
{
	unsigned long steps = board->victims.steps;
	pid_t victim = start_victim();

	/* On a crowded machine it would nearly always die before it had begun. */
	for (int i = 0; i < VICTIM_START_WAITS && board->victims.steps == steps; i++)
		usleep(VICTIM_LIFE_US);
	usleep(random_below(VICTIM_LIFE_US));
	kill_victim(victim);
	usleep(VICTIM_LIFE_US);
}
