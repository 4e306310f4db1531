// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Clients that are killed in the middle of a call.  They share the test's memory, which makes
 * them cheap to start, and lets it see how far the kernel says that their last batch got.  So
 * they must not allocate.
 */
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>

#include "sharing.h"

#define KILLS		1000
#define CLIENTS		10
#define ADDS		256
#define STACK_SIZE	(64 * KIB)

/* A batch, each operation of which changes the count by @worth, and those before it. */
struct account {
	struct kshape_batch batch;
	int64_t worth;
	int64_t earlier;
};

struct client {
	void (*work)(struct client *client);
	pid_t pid;
	long lifetime_ns;
	atomic_bool in_call;
	atomic_uint current;	/* one store switches it, so a death leaves a whole account */
	struct account accounts[2];
	struct kshape_op ops[ADDS];
	char stack[STACK_SIZE];
};

static struct kshape_store *store;
static struct kshape_buffer *document;

static int call_killably(struct client *client, unsigned long command, void *argument)
{
	int error;

	client->in_call = true;
	error = call(kshape_fd(store), command, argument);
	client->in_call = false;
	return error;
}

static uint32_t run(struct client *client, uint16_t code, const char *key,
		    struct kshape_datum value)
{
	struct kshape_op op = { .code = code, .key = key ? scalar(key) : ABSENT, .value = value };

	CHECK_OK(call_killably(client, KSHAPE_IOC_OP, &op));
	return op.result.bits;
}

static int64_t balance(const struct client *client)
{
	const struct account *account = &client->accounts[client->current];

	return account->earlier + account->worth * account->batch.done;
}

static void run_on_account(struct client *client, uint32_t count, int64_t worth)
{
	struct account *next = &client->accounts[!client->current];

	*next = (struct account){
		{ .ops = ADDRESS(client->ops), .op_size = sizeof(*client->ops), .count = count },
		worth, balance(client),
	};
	client->current = !client->current;
	CHECK_OK(call_killably(client, KSHAPE_IOC_BATCH, &next->batch));
}

static void add(struct client *client)
{
	run_on_account(client, ADDS, 1);
}

static void replace_the_document(struct client *client)
{
	run(client, KSHAPE_OP_SET, "document", kshape_document(document));
}

static void drain(struct client *client)
{
	uint32_t drained = run(client, KSHAPE_OP_DRAIN, "counts", ABSENT);

	client->ops[0] = (struct kshape_op){ .code = KSHAPE_OP_DELIVERED, .handle = drained };
	run_on_account(client, 1, -count_of(store, drained, scalar("n")));
}

static void read_to_the_end(struct client *client, int fd)
{
	char part[8 * KIB];
	ssize_t count;

	do {
		client->in_call = true;
		count = read_some(fd, part, sizeof(part));
		client->in_call = false;
	} while (count > 0);
	CHECK_OK(count);
	CHECK_OK(close(fd));
}

static void save(struct client *client)
{
	read_to_the_end(client, (int)run(client, KSHAPE_OP_SAVE, NULL, ABSENT));
}

static void dump(struct client *client)
{
	read_to_the_end(client, (int)run(client, KSHAPE_OP_DUMP, NULL, ABSENT));
}

__attribute__((noreturn))
static int live_and_die(void *argument)
{
	struct sigevent death = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL };
	struct kshape_join join = { kshape_fd(store), KSHAPE_OPEN_WRITE };
	struct client *client = argument;
	struct itimerspec when = { .it_value.tv_nsec = client->lifetime_ns };
	int own = open_device(O_RDWR);
	timer_t timer;

	CHECK_OK(call(own, KSHAPE_IOC_JOIN, &join));
	CHECK_EQ(dup2(own, join.fd), join.fd);
	CHECK_OK(timer_create(CLOCK_MONOTONIC, &death, &timer));
	CHECK_OK(timer_settime(timer, 0, &when, NULL));
	for (;;)
		client->work(client);
}

static void start(struct client *client)
{
	/* Now and then one lasts through a grace period, and so gets to deliver. */
	uint32_t most = random_below(16) || client->work != drain ? 1 : 50;

	client->lifetime_ns = MILLISECOND / unless_debug(4, 1) + random_below(most * MILLISECOND);
	client->in_call = false;
	client->pid = clone(live_and_die, ARRAY_END(client->stack), CLONE_VM | SIGCHLD, client);
	CHECK(client->pid > 0);
}

static struct client *bury(struct client *clients)
{
	int status;
	pid_t dead = wait(&status);

	CHECK(dead > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
	while (clients->pid != dead)
		clients++;
	clients->pid = 0;
	return clients;
}

static int64_t drain_the_rest(void)
{
	int64_t count = 0;
	uint32_t drained;
	bool kept;

	do {
		CHECK_OK(kshape_drain(store, AT("counts"), &drained, &kept));
		count += count_of(store, drained, scalar("n"));
		CHECK_OK(kshape_delivered(store, drained));
	} while (kept);
	return count;
}

TEST(a_thousand_killed_clients_stop_nobody_and_lose_nothing)
{
	static void (*const jobs[])(struct client *client) = {
		add, replace_the_document, drain, save, dump,
	};
	struct client *clients = map_zeros(CLIENTS * sizeof(*clients));
	uint32_t kills[ARRAY_SIZE(jobs)] = {}, running = CLIENTS, cut_batches = 0;
	struct kshape_buffer *counts = wire("counts");
	int64_t expected = 0;
	uint64_t bytes;

	store = store_of("null");
	bytes = settled(store).bytes;
	document = repeated(wire("{a: [" LONG_TEXT "], b: 2}"), unless_debug(100, 2));
	CHECK_OK(load(store, wire("{counts: Map{}}")));
	replace_the_document(clients);
	for (int i = 0; i < CLIENTS; i++) {
		for (int j = 0; j < ADDS; j++)
			clients[i].ops[j] = (struct kshape_op){
				.code = KSHAPE_OP_ADD, .path = ADDRESS(counts->data),
				.path_size = counts->size, .key = scalar("n"), .value = scalar("1"),
			};
		clients[i].work = jobs[i % ARRAY_SIZE(jobs)];
		start(&clients[i]);
	}

	while (running) {
		struct client *dead = bury(clients);
		uint32_t *count = &kills[(dead - clients) % ARRAY_SIZE(jobs)];

		*count += dead->in_call;
		cut_batches += dead->work == add && dead->accounts[dead->current].batch.done % ADDS;
		if (*count < KILLS / ARRAY_SIZE(jobs)) {
			start(dead);
		} else {
			expected += balance(dead);
			running--;
		}
	}
	CHECK(cut_batches > 0);
	CHECK_EQ(drain_the_rest(), expected);
	CHECK_WIRE(dump_at(store, AT("document")), document);
	CHECK_EQ(stat_of(store).undelivered, 0);
	CHECK_OK(load(store, wire("null")));
	CHECK_EQ(settled(store).bytes, bytes);
}
