// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

struct table {
	const struct subject *subject;
	void *state;
	int fd;
};

static int create_in_kernel(const char *subject, size_t copies)
{
	struct bench_create request = { .tables = copies };
	int fd = open("/dev/" BENCH_DEVICE, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		err(1, "cannot open /dev/%s; is kshape-bench.ko loaded?", BENCH_DEVICE);
	snprintf(request.subject, sizeof(request.subject), "%s", subject);
	if (ioctl(fd, BENCH_IOC_CREATE, &request))
		err(1, "cannot create %s", subject);
	return fd;
}

struct table *table_create(const struct subject *subject, size_t size, size_t copies)
{
	struct table *table = resize(NULL, 1, sizeof(*table));

	*table = (struct table){ .subject = subject };
	if (subject->in_kernel)
		table->fd = create_in_kernel(subject->in_kernel, copies);
	else
		table->state = subject->create(size);
	return table;
}

void table_destroy(struct table *table)
{
	if (!table)
		return;
	if (table->subject->in_kernel)
		close(table->fd);
	else
		table->subject->destroy(table->state);
	free(table);
}

static struct sample apply_in_kernel(struct table *table, enum bench_verb verb,
				     const struct keys *keys)
{
	struct bench_apply request = {
		.verb = verb,
		.keys = (uintptr_t)keys->items,
		.count = keys->count,
		.text = (uintptr_t)keys->text,
		.text_size = keys->text_size,
	};

	if (ioctl(table->fd, BENCH_IOC_APPLY, &request))
		err(1, "%s failed at verb %d", table->subject->in_kernel, verb);
	return (struct sample){ (double)request.nanoseconds, request.tally };
}

static void apply_in_batches(struct table *table, verb_fn verb, const struct keys *keys,
			     struct bench_tally *tally)
{
	for (size_t done = 0; done < keys->count; done += BATCH)
		verb(table->state, keys->items + done, MIN(keys->count - done, BATCH), tally);
	if (table->subject->finish)
		table->subject->finish(table->state, tally);
}

struct sample table_apply(struct table *table, enum bench_verb verb, const struct keys *keys)
{
	const struct subject *subject = table->subject;
	struct sample sample = {};
	uint64_t start;

	if (subject->in_kernel)
		return apply_in_kernel(table, verb, keys);
	start = now();
	if (verb == BENCH_WALK) {
		for (size_t pass = 0; pass < keys->count; pass++)
			subject->walk(table->state, &sample.answer);
	} else {
		apply_in_batches(table, subject->verbs[verb], keys, &sample.answer);
	}
	sample.cost = (double)(now() - start);
	return sample;
}

struct bench_tally table_contents(struct table *table)
{
	uint64_t pass = 0;

	return table_apply(table, BENCH_WALK, &(struct keys){ .items = &pass, .count = 1 }).answer;
}
