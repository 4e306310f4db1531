// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A rate limiter that several processes share, with no daemon and no lock.
 *
 * Each client has a counter in a Map whose entries last for one window.  One call creates
 * the counter and adds to it, and the kernel removes it when the window ends.
 */
#include <err.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libkshape.h"

#define LIMIT		100			/* requests of one client in a window */
#define WINDOW_NS	(3600 * 1000000000ULL)
#define CLIENTS_MAX	10000			/* one more evicts the oldest */
#define WORKERS		4

/* What each worker is asked to serve. */
static const struct traffic {
	const char *client;
	int requests;
} traffic[] = { { "ada", 10 }, { "grace", 25 }, { "edsger", 500 }, {} };

static void must(int error)
{
	if (error)
		errx(EXIT_FAILURE, "%s", kshape_strerror(error));
}

static uint64_t count(struct kshape_store *store, uint32_t map, const char *client)
{
	struct kshape_datum sum;

	must(kshape_add(store, KSHAPE_HANDLE(map), kshape_string(client), kshape_int(1), &sum));
	return sum.bits;
}

/* This is the whole limiter. */
static bool allow(struct kshape_store *store, const char *client)
{
	return count(store, KSHAPE_ROOT, client) <= LIMIT;
}

static void work(struct kshape_store *store, uint32_t served)
{
	for (const struct traffic *from = traffic; from->client; from++)
		for (int i = 0; i < from->requests; i++)
			if (allow(store, from->client))
				count(store, served, from->client);
}

static unsigned long long total(struct kshape_store *store, uint32_t map, const char *client)
{
	struct kshape_datum value;

	must(kshape_get(store, map, kshape_string(client), &value, NULL, 0));
	return value.bits;
}

int main(void)
{
	struct kshape_store *store;
	uint32_t served;
	int status;

	/* Children inherit the store and its handles.  With a name, any process could open it. */
	must(kshape_create(NULL, KSHAPE_CREATE_OPTS(.root_type = KSHAPE_MAP, .ttl_ns = WINDOW_NS,
						    .max_entries = CLIENTS_MAX), &store));
	must(kshape_new(store, KSHAPE_MAP, &served));

	for (int i = 0; i < WORKERS; i++) {
		pid_t child = fork();

		if (child < 0)
			err(EXIT_FAILURE, "fork");
		if (!child) {
			work(store, served);
			exit(EXIT_SUCCESS);
		}
	}
	while (wait(&status) > 0)
		if (status)
			errx(EXIT_FAILURE, "a worker failed");

	for (const struct traffic *from = traffic; from->client; from++)
		printf("%s: %llu of %llu requests served\n", from->client,
		       total(store, served, from->client), total(store, KSHAPE_ROOT, from->client));
	kshape_close(store);
	return EXIT_SUCCESS;
}
