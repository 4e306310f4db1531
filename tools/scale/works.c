// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each kind of work, through the device.  Single operations go in batches. */
#include <sys/param.h>

#include "scale.h"

#define BATCH 1024U

/* Room for the key of the operation at the same place in its batch. */
static uint64_t long_keys[BATCH][2];

typedef struct kshape_op op_fn(uint32_t index);

static void run_batches(struct job *job, op_fn *op_for)
{
	static struct kshape_op ops[BATCH];

	for (uint32_t first = 0; first < job->size; first += BATCH) {
		uint32_t count = MIN(BATCH, job->size - first);

		for (uint32_t i = 0; i < count; i++)
			ops[i] = op_for(first + i);
		must(kshape_batch(job->store, ops, count, NULL));
	}
}

static struct kshape_op set_integer(uint32_t index)
{
	return (struct kshape_op){ KSHAPE_OP_SET, .key = kshape_int(index),
				   .value = kshape_int(index) };
}

static struct kshape_op set_string(uint32_t index)
{
	struct kshape_op op = set_integer(index);

	long_keys[index % BATCH][0] = index;
	op.key = kshape_bytes(long_keys[index % BATCH], sizeof(*long_keys));
	return op;
}

static struct kshape_op delete_integer(uint32_t index)
{
	return (struct kshape_op){ KSHAPE_OP_DELETE, .key = kshape_int(index) };
}

static struct kshape_op take_oldest(uint32_t)
{
	return (struct kshape_op){ .code = KSHAPE_OP_TAKE_OLDEST };
}

static struct kshape_op push_integer(uint32_t index)
{
	return (struct kshape_op){ KSHAPE_OP_PUSH, .value = kshape_int(index) };
}

static struct kshape_op shift(uint32_t)
{
	return (struct kshape_op){ .code = KSHAPE_OP_SHIFT };
}

static struct kshape_op push_record(uint32_t index)
{
	static struct kshape_buffer record;

	if (!index)
		put_record(&record, index);
	return (struct kshape_op){ KSHAPE_OP_PUSH, .value = kshape_document(&record) };
}

/* Each leaves the root with all the elements, or with none. */
#define BATCHED(name, op_for, fills)				\
	static void name(struct job *job)			\
	{							\
		run_batches(job, op_for);			\
		expect_size(job, KSHAPE_ROOT, (fills) ? job->size : 0);	\
	}

BATCHED(insert_integers, set_integer, true)
BATCHED(insert_strings, set_string, true)
BATCHED(delete_all, delete_integer, false)
BATCHED(take_all, take_oldest, false)
BATCHED(push_integers, push_integer, true)
BATCHED(shift_all, shift, false)
BATCHED(push_records, push_record, true)

static void load_records(struct job *job)
{
	write_records(job);
	load(job);
}

static void save_records(struct job *job)
{
	load_records(job);
	kshape_buffer_free(&job->bytes);
	keep_only_an_image(job);
}

static void query(struct job *job)
{
	struct kshape_query even = { .where = load_function(job, "u => u.id % 2 === 0") };
	uint64_t count;

	must(kshape_query_count(job->store, KSHAPE_AT(NULL), &even, &count));
	expect(count, (job->size + 1) / 2);
}

/* An array that only its handle holds, of the records and itself. */
static void make_cycle(struct job *job)
{
	write_records(job);
	must(kshape_new_from(job->store, &job->bytes, &job->handle));
	must(kshape_set(job->store, job->handle, kshape_int(0),
			kshape_container(KSHAPE_ARRAY, job->handle)));
}

static void collect(struct job *job)
{
	must(kshape_close_handle(job->store, job->handle));
	expect(settled(job->store).objects, 0);
}

const struct work works[] = {
	{ "insert-integers", KSHAPE_MAP, NULL, insert_integers },
	{ "insert-strings", KSHAPE_MAP, NULL, insert_strings },
	{ "delete", KSHAPE_MAP, insert_integers, delete_all },
	{ "take-oldest", KSHAPE_MAP, insert_integers, take_all },
	{ "drain", KSHAPE_MAP, insert_integers, drain },
	{ "push", KSHAPE_ARRAY, NULL, push_integers },
	{ "shift", KSHAPE_ARRAY, push_integers, shift_all },
	{ "objects", KSHAPE_ARRAY, NULL, push_records },
	{ "load", KSHAPE_ARRAY, write_records, load },
	{ "dump", KSHAPE_ARRAY, load_records, dump },
	{ "query", KSHAPE_ARRAY, load_records, query },
	{ "save", KSHAPE_ARRAY, load_records, save },
	{ "restore", KSHAPE_ARRAY, save_records, restore },
	{ "destroy", KSHAPE_ARRAY, load_records, destroy },
	{ "collect", KSHAPE_ARRAY, make_cycle, collect },
	{}
};
