// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A private Redis server on a unix socket, with 8-byte strings for keys and values, or counters. */
#include <err.h>
#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

#define START_MILLISECONDS	30000
#define RETRY_MILLISECONDS	20
/* Requests left unanswered, so that the server works while the client does. */
#define PIPELINE_DEPTH		2

struct redis {
	redisContext *client;
	char *socket;
	unsigned int unanswered;
	size_t count;
	const char *arguments[1 + 2 * BATCH];
	size_t lengths[1 + 2 * BATCH];
	uint64_t values[BATCH];
};

static pid_t server;

static void stop_server(void)
{
	pid_t child = server;

	server = 0;
	if (child && !kill(child, SIGKILL))
		waitpid(child, NULL, 0);
}

static redisContext *connect_when_ready(const char *socket)
{
	for (int waited = 0; waited < START_MILLISECONDS; waited += RETRY_MILLISECONDS) {
		redisContext *client = redisConnectUnix(socket);

		if (client && !client->err)
			return client;
		redisFree(client);
		sleep_milliseconds(RETRY_MILLISECONDS);
	}
	errx(1, "redis-server does not answer at %s", socket);
}

static void *create(size_t)
{
	struct redis *redis = resize(NULL, 1, sizeof(*redis));
	char *socket = scratch_path("redis");

	/* One program serves under both names.  The server's package would start a service. */
	server = spawn(COMMAND("bash", "-c", "exec -a redis-server redis-check-rdb \"$@\"", "-",
			       "--port", "0", "--unixsocket", socket, "--unixsocketperm", "600",
			       "--save", "", "--logfile", "/dev/null"),
		       STDERR_FILENO);
	atexit(stop_server);
	*redis = (struct redis){ .client = connect_when_ready(socket), .socket = socket };
	return redis;
}

static void destroy(void *state)
{
	struct redis *redis = state;

	redisFree(redis->client);
	stop_server();
	unlink(redis->socket);
	free(redis->socket);
	free(redis);
}

static void receive(struct redis *redis, struct bench_tally *tally)
{
	redisReply *reply;
	uint64_t value;

	if (redisGetReply(redis->client, (void **)&reply) != REDIS_OK)
		errx(1, "Redis: %s", redis->client->errstr);
	if (reply->type == REDIS_REPLY_ERROR)
		errx(1, "Redis: %s", reply->str);
	if (reply->type == REDIS_REPLY_INTEGER)
		bench_count(tally, reply->integer);
	for (size_t i = 0; i < reply->elements; i++) {
		if (reply->element[i]->len == sizeof(value)) {
			memcpy(&value, reply->element[i]->str, sizeof(value));
			bench_count(tally, value);
		}
	}
	freeReplyObject(reply);
	redis->unanswered--;
}

static void add_argument(struct redis *redis, const void *bytes, size_t length)
{
	redis->arguments[redis->count] = bytes;
	redis->lengths[redis->count++] = length;
}

static void end_command(struct redis *redis)
{
	if (redisAppendCommandArgv(redis->client, (int)redis->count, redis->arguments,
				   redis->lengths) != REDIS_OK)
		errx(1, "Redis: %s", redis->client->errstr);
	redis->count = 0;
	redis->unanswered++;
}

/* Send the commands, and take answers until only @left_unanswered remain. */
static void exchange(struct redis *redis, size_t left_unanswered, struct bench_tally *tally)
{
	for (int sent = 0; !sent;)
		if (redisBufferWrite(redis->client, &sent) != REDIS_OK)
			errx(1, "Redis: %s", redis->client->errstr);
	while (redis->unanswered > left_unanswered)
		receive(redis, tally);
}

static void submit(struct redis *redis, struct bench_tally *tally)
{
	end_command(redis);
	exchange(redis, PIPELINE_DEPTH, tally);
}

static void finish(void *redis, struct bench_tally *tally)
{
	exchange(redis, 0, tally);
}

static void add(void *state, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	struct redis *redis = state;

	add_argument(redis, "MSET", strlen("MSET"));
	for (size_t i = 0; i < count; i++) {
		redis->values[i] = bench_value(keys[i]);
		add_argument(redis, &keys[i], sizeof(*keys));
		add_argument(redis, &redis->values[i], sizeof(*redis->values));
	}
	submit(redis, tally);
}

static void get_batch(void *redis, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	add_argument(redis, "MGET", strlen("MGET"));
	for (size_t i = 0; i < count; i++)
		add_argument(redis, &keys[i], sizeof(*keys));
	submit(redis, tally);
}

static void add_counters(void *redis, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	static char digits[BATCH][12];

	add_argument(redis, "MSET", strlen("MSET"));
	for (size_t i = 0; i < count; i++) {
		add_argument(redis, &keys[i], sizeof(*keys));
		add_argument(redis, digits[i],
			     snprintf(digits[i], sizeof(digits[i]), "%u", bench_value(keys[i])));
	}
	submit(redis, tally);
}

static void append_incr(struct redis *redis, const uint64_t *key)
{
	add_argument(redis, "INCR", strlen("INCR"));
	add_argument(redis, key, sizeof(*key));
	end_command(redis);
}

static void increment(void *redis, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	for (size_t i = 0; i < count; i++) {
		append_incr(redis, &keys[i]);
		finish(redis, tally);
	}
}

static void increment_batch(void *redis, const uint64_t *keys, size_t count,
			    struct bench_tally *tally)
{
	for (size_t i = 0; i < count; i++)
		append_incr(redis, &keys[i]);
	exchange(redis, PIPELINE_DEPTH * count, tally);
}

const struct subject redis_counters = {
	.create = create,
	.destroy = destroy,
	.verbs = {
		[BENCH_ADD] = add_counters,
		[BENCH_INCREMENT] = increment,
		[BENCH_INCREMENT_BATCH] = increment_batch,
	},
	.finish = finish,
};

const struct subject redis_server = {
	.create = create,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = add, [BENCH_GET_BATCH] = get_batch },
	.finish = finish,
};
