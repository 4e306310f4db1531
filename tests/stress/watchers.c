// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Waiting for changes.  A wake-up that is lost leaves its role hanging. */
#include <pthread.h>

#include "stress.h"

#define VOLLEYS 32

/* It makes a change itself, since the other writers may have stopped. */
ROLE(watcher, 64, 0)
{
	MUST(kshape_arm(session.store));
	MUST(kshape_add(session.store, at_member("pulse"), ABSENT, kshape_int(1), NULL));
	MUST(kshape_wait(session.store, -1));
}

struct player {
	struct kshape_store *court;
	uint64_t first;
};

static void *play(void *argument)
{
	const struct player *player = argument;
	struct kshape_datum ball = kshape_string("ball");
	struct kshape_store *court;

	note("a rally");
	CHECK_OK(kshape_reopen(player->court, KSHAPE_OPEN_WRITE, &court));
	for (uint64_t turn = player->first; turn < VOLLEYS; turn += 2) {
		for (;;) {
			CHECK_OK(kshape_arm(court));
			if (value_of(court, KSHAPE_ROOT, ball).bits == turn)
				break;
			CHECK_OK(kshape_wait(court, -1));
		}
		CHECK_OK(kshape_set(court, KSHAPE_ROOT, ball, kshape_int(turn + 1)));
	}
	kshape_close(court);
	return NULL;
}

/* In a busy store the next change would hide a lost wake-up, so two take turns in a quiet one. */
ROLE(rally, 4, ONLY_LASTING)
{
	struct kshape_store *court = store_with_quota(ONE_IN(2) ? KSHAPE_MAP : KSHAPE_OBJECT, MIB);
	struct player server = { court, 0 }, receiver = { court, 1 };
	pthread_t thread;

	CHECK_OK(kshape_set(court, KSHAPE_ROOT, kshape_string("ball"), kshape_int(0)));
	CHECK_OK(pthread_create(&thread, NULL, play, &receiver));
	play(&server);
	CHECK_OK(pthread_join(thread, NULL));
	kshape_close(court);
}
