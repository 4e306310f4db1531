// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <endian.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "fixtures.h"

#define GROUP 256U

static struct kshape_store *create_with(const char *name, const char *text)
{
	struct kshape_store *store;

	CHECK_OK(kshape_create(name, KSHAPE_CREATE_OPTS(.max_bytes = KSHAPE_STRING_MAX), &store));
	CHECK_OK(load(store, wire(text)));
	return store;
}

struct kshape_store *store_of(const char *text)
{
	return create_with(NULL, text);
}

struct kshape_store *named_store_of(const char *text)
{
	return create_with(STORE_NAME, text);
}

struct kshape_store *store_with_quota(uint32_t root_type, uint64_t max_bytes)
{
	struct kshape_store *store;

	CHECK_OK(kshape_create(NULL, KSHAPE_CREATE_OPTS(.root_type = root_type,
							.max_bytes = max_bytes), &store));
	return store;
}

struct kshape_store *open_named(uint32_t flags)
{
	struct kshape_store *store;

	CHECK_OK(kshape_open(STORE_NAME, flags, &store));
	return store;
}

int load(struct kshape_store *store, const struct kshape_buffer *document)
{
	return kshape_set_at(store, KSHAPE_AT(NULL), kshape_document(document));
}

struct kshape_buffer *dump_at(struct kshape_store *store, struct kshape_place *place)
{
	struct kshape_buffer *document = wire("");

	CHECK_OK(kshape_dump(store, place, document));
	return document;
}

struct kshape_buffer *inspect_at(struct kshape_store *store, const char *path)
{
	struct kshape_buffer *description = wire("");

	CHECK_OK(kshape_inspect(store, AT(path), description));
	return description;
}

uint32_t handle_at(struct kshape_store *store, const char *path)
{
	uint32_t handle;

	CHECK_OK(kshape_open_handle(store, KSHAPE_ROOT, wire(path), &handle));
	return handle;
}

uint32_t new_handle(struct kshape_store *store, uint32_t type)
{
	uint32_t handle;

	CHECK_OK(kshape_new(store, type, &handle));
	return handle;
}

void tie(struct kshape_store *store, const char *from, uint32_t type, const char *to)
{
	uint32_t handle = handle_at(store, to);

	CHECK_OK(kshape_set_at(store, AT(from), kshape_container(type, handle)));
	CHECK_OK(kshape_close_handle(store, handle));
}

const struct kshape_buffer *program_of(const char *source)
{
	struct kshape_code *code;

	CHECK_OK(kshape_compile(source, 0, &code, NULL));
	return kshape_code_program(code);
}

uint32_t function_of(struct kshape_store *store, const char *source)
{
	uint32_t function;

	CHECK_OK(kshape_function_load(store, program_of(source), &function));
	return function;
}

static __thread char lent_bytes[KIB];

struct kshape_datum value_of(struct kshape_store *store, uint32_t handle, struct kshape_datum key)
{
	struct kshape_datum value;

	CHECK_OK(kshape_get(store, handle, key, &value, lent_bytes, sizeof(lent_bytes)));
	return value;
}

struct kshape_datum value_at(struct kshape_store *store, const char *path)
{
	struct kshape_datum value;

	CHECK_OK(kshape_get_at(store, AT(path), &value, lent_bytes, sizeof(lent_bytes)));
	return value;
}

struct kshape_datum sized(uint32_t type, uint32_t size)
{
	return (struct kshape_datum){ .type = type, .len = size };
}

uint64_t rehashes(struct kshape_store *store, const char *path, const char *cause)
{
	return field(inspect_at(store, path), format("table rehashes %s", cause)).bits;
}

struct kshape_stat stat_of(struct kshape_store *store)
{
	struct kshape_stat stat;

	CHECK_OK(kshape_stat(store, &stat));
	return stat;
}

/* A writer waits for pending frees before it reports a full store, so ask for too much. */
struct kshape_stat settled(struct kshape_store *store)
{
	static struct kshape_buffer too_much = { .size = 5 + KSHAPE_STRING_MAX };
	uint32_t length = htole32(KSHAPE_STRING_MAX);

	if (!too_much.data) {
		too_much.data = map_zeros(too_much.size);
		too_much.data[0] = KSHAPE_WIRE_STRING32;
		memcpy(too_much.data + 1, &length, sizeof(length));
	}
	CHECK_EQ(load(store, &too_much), -EDQUOT);
	return stat_of(store);
}

void set_numbers(struct kshape_store *store, uint32_t handle, int64_t first, uint32_t count)
{
	struct kshape_pair pairs[GROUP];

	while (count) {
		struct kshape_many many = kshape_pairs(handle, pairs, MIN(count, GROUP));

		for (uint32_t i = 0; i < many.count; i++, first++)
			pairs[i] = (struct kshape_pair){ kshape_int(first), kshape_int(-first) };
		CHECK_OK(kshape_set_many(store, &many));
		CHECK_EQ(many.done, many.count);
		count -= many.done;
	}
}

void delete_numbers(struct kshape_store *store, uint32_t handle, int64_t first, uint32_t count)
{
	struct kshape_op ops[GROUP], op = { .code = KSHAPE_OP_DELETE, .handle = handle };

	while (count) {
		uint32_t part = MIN(count, GROUP);

		for (uint32_t i = 0; i < part; i++) {
			op.key = kshape_int(first++);
			ops[i] = op;
		}
		CHECK_OK(kshape_batch(store, ops, part, NULL));
		count -= part;
	}
}

void check_number_pair(struct kshape_datum key, struct kshape_datum value, int64_t number)
{
	CHECK_DATUM(key, kshape_int(number));
	CHECK_DATUM(value, kshape_int(-number));
}

int open_device(int flags)
{
	int fd = open(KSHAPE_DEVICE, flags);

	return fd < 0 ? -errno : fd;
}

int call(int fd, unsigned long command, void *argument)
{
	return ioctl(fd, command, argument) ? -errno : 0;
}

ssize_t read_some(int fd, void *to, size_t size)
{
	ssize_t count = read(fd, to, size);

	return count < 0 ? -errno : count;
}

int read_in_steps(int fd, size_t step, struct kshape_buffer *out)
{
	char part[8 * KIB];
	ssize_t count;

	CHECK(step <= sizeof(part));
	while ((count = read_some(fd, part, step)) > 0)
		CHECK_OK(kshape_buffer_append(out, part, count));
	return (int)count;
}

void *map_zeros(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	CHECK(pages != MAP_FAILED);
	/* Faults are slow under emulation.  A kernel may refuse, which only costs time. */
	if (size >= 16 * MIB)
		madvise(pages, size, MADV_HUGEPAGE);
	return pages;
}

static __thread uint64_t random_state;

void seed_random(uint64_t seed)
{
	random_state = seed << 32;
}

/* A counter, stirred.  The C library's generators are slow under emulation. */
uint64_t random_bits(void)
{
	uint64_t bits = ++random_state;

	for (int round = 0; round < 3; round++) {
		bits *= 0xd3a94f6c58e2b17d;
		bits ^= bits >> 29;
	}
	return bits;
}

uint32_t random_below(uint32_t limit)
{
	return (random_bits() >> 32) * limit >> 32;
}

struct kshape_datum random_string(uint32_t size)
{
	uint64_t *words = calloc(size / sizeof(*words) + 1, sizeof(*words));
	struct kshape_datum string;

	CHECK(words);
	for (size_t i = 0; i <= size / sizeof(*words); i++)
		words[i] = random_bits();
	string = kshape_bytes(words, size);
	if (size <= KSHAPE_INLINE_MAX)
		free(words);
	return string;
}
