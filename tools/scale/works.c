// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each kind of work, through the device.  Single operations go in batches. */
#include <sys/param.h>
#include <unistd.h>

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

static void expect_size(struct job *job, uint32_t handle, uint32_t size)
{
	struct kshape_datum container;

	must(kshape_get_at(job->store, KSHAPE_HANDLE(handle), &container, NULL, 0));
	expect(container.len, size);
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

static struct kshape_op take_oldest(uint32_t index __attribute__((unused)))
{
	return (struct kshape_op){ .code = KSHAPE_OP_TAKE_OLDEST };
}

static struct kshape_op push_integer(uint32_t index)
{
	return (struct kshape_op){ KSHAPE_OP_PUSH, .value = kshape_int(index) };
}

static struct kshape_op shift(uint32_t index __attribute__((unused)))
{
	return (struct kshape_op){ .code = KSHAPE_OP_SHIFT };
}

static void put_record(struct kshape_buffer *document, uint32_t index)
{
	kshape_wire_begin(document, KSHAPE_OBJECT);
	kshape_wire_put(document, kshape_string("id"));
	kshape_wire_put(document, kshape_int(index));
	kshape_wire_put(document, kshape_string("name"));
	kshape_wire_put(document, kshape_string("a name of 18 bytes"));
	kshape_wire_put(document, kshape_string("score"));
	kshape_wire_put(document, kshape_double(index + 0.5));
	must(kshape_wire_end(document));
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

/* Return: How many bytes it gave. */
static uint64_t read_to_end(int fd)
{
	static char part[1 << 18];
	uint64_t total = 0;
	ssize_t size;

	must(fd);
	while ((size = read(fd, part, sizeof(part))) > 0)
		total += size;
	expect(size, 0);
	close(fd);
	return total;
}

static void drain(struct job *job)
{
	must(kshape_drain(job->store, KSHAPE_AT(NULL), &job->handle, NULL));
	expect_size(job, job->handle, job->size);
	read_to_end(kshape_dump_fd(job->store, KSHAPE_HANDLE(job->handle)));
	must(kshape_delivered(job->store, job->handle));
}

static void write_records(struct job *job)
{
	kshape_wire_begin(&job->bytes, KSHAPE_ARRAY);
	for (uint32_t index = 0; index < job->size; index++)
		put_record(&job->bytes, index);
	must(kshape_wire_end(&job->bytes));
}

static void load(struct job *job)
{
	must(kshape_set_at(job->store, KSHAPE_AT(NULL), kshape_document(&job->bytes)));
	expect_size(job, KSHAPE_ROOT, job->size);
}

static void load_records(struct job *job)
{
	write_records(job);
	load(job);
}

static void dump(struct job *job)
{
	expect(read_to_end(kshape_dump_fd(job->store, KSHAPE_AT(NULL))), job->bytes.size);
}

static void query(struct job *job)
{
	struct kshape_query even = {};
	struct kshape_code *code;
	uint64_t count;

	must(kshape_compile("u => u.id % 2 === 0", 0, &code, NULL));
	must(kshape_function_load(job->store, kshape_code_program(code), &even.where));
	must(kshape_query_count(job->store, KSHAPE_AT(NULL), &even, &count));
	expect(count, (job->size + 1) / 2);
	kshape_code_free(code);
}

static int open_image(struct job *job)
{
	struct kshape_op op = { .code = KSHAPE_OP_SAVE };

	must(kshape_op(job->store, &op));
	return (int)op.result.bits;
}

static void save(struct job *job)
{
	read_to_end(open_image(job));
}

static void keep_only_an_image(struct job *job)
{
	int image;

	load_records(job);
	image = open_image(job);
	job->bytes.size = 0;
	must(kshape_buffer_read(&job->bytes, image, SIZE_MAX));
	close(image);
	must(kshape_clear(job->store, KSHAPE_ROOT));
}

static void restore(struct job *job)
{
	struct kshape_saved saved = { .image = job->bytes.data, .image_size = job->bytes.size };

	must(kshape_restore(job->store, &saved));
	expect_size(job, KSHAPE_ROOT, job->size);
}

static void destroy(struct job *job)
{
	kshape_close(job->store);
	job->store = NULL;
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
	{ "restore", KSHAPE_ARRAY, keep_only_an_image, restore },
	{ "destroy", KSHAPE_ARRAY, load_records, destroy },
	{ "collect", KSHAPE_ARRAY, make_cycle, collect },
	{}
};
