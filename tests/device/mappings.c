// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Typed arrays, mapped into processes. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "cgroup.h"

#define PAGE	((size_t)getpagesize())

/* The named store, whose root is a typed array that no handle holds. */
static struct kshape_store *typed_store(uint32_t kind, uint32_t length)
{
	struct kshape_store *store = named_store_of("null");
	uint32_t array;

	CHECK_OK(kshape_typed_array_new(store, kind, length, &array));
	CHECK_OK(kshape_set_at(store, AT(""), kshape_container(KSHAPE_ARRAY, array)));
	CHECK_OK(kshape_close_handle(store, array));
	return store;
}

static struct kshape_mapping map_root(struct kshape_store *store, uint32_t flags)
{
	struct kshape_mapping mapping;

	CHECK_OK(kshape_array_map(store, AT(""), flags, &mapping));
	return mapping;
}

static int descriptor_of(struct kshape_store *store)
{
	struct kshape_op op = { .code = KSHAPE_OP_MMAP };

	CHECK_OK(kshape_op(store, &op));
	return (int)op.result.bits;
}

/* It leaves no mapping, which the kernel could extend without asking the module. */
static int map_error(int fd, size_t size, int protection, size_t offset)
{
	void *pages = mmap(NULL, size, protection, MAP_SHARED, fd, (off_t)offset);

	return pages == MAP_FAILED ? -errno : munmap(pages, size);
}

/* Return: The signal that writing there brings, or 0. */
static int signal_from_writing(char *at)
{
	pid_t child = spawn();
	int status;

	if (!child) {
		__atomic_store_n(at, 1, __ATOMIC_RELAXED);
		_exit(0);
	}
	CHECK_EQ(waitpid(child, &status, 0), child);
	return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TEST(the_kernel_and_two_processes_share_the_numbers)
{
	struct kshape_store *store = typed_store(KSHAPE_INT32, 5000);
	struct kshape_mapping mapping = map_root(store, KSHAPE_OPEN_WRITE);
	int32_t *ours = mapping.data;
	pid_t child;

	CHECK_EQ(mapping.kind, KSHAPE_INT32);
	CHECK_EQ(mapping.length, 5000);
	CHECK_EQ(mapping.size, 20000);
	CHECK_EQ(ours[4999], 0);
	CHECK_OK(mlock(ours, mapping.size));
	ours[0] = -1;
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(2500), kshape_int(-20)));
	child = spawn();
	if (!child) {
		int32_t *theirs = map_root(open_named(KSHAPE_OPEN_WRITE), KSHAPE_OPEN_WRITE).data;

		theirs[4999] = theirs[0] + theirs[2500];
		return;
	}
	CHECK(succeeds(child));
	CHECK_EQ(ours[4999], -21);
	CHECK_DATUM(value_at(store, "4999"), kshape_int(-21));
}

TEST(a_reader_cannot_get_a_writable_mapping)
{
	struct kshape_store *store = typed_store(KSHAPE_UINT8, 100), *reader = open_named(0);
	char *shared = map_root(reader, 0).data, *copy;
	int fd = descriptor_of(reader);
	struct kshape_mapping mapping;

	CHECK_EQ(kshape_array_map(reader, AT(""), KSHAPE_OPEN_WRITE, &mapping), -EROFS);
	CHECK_EQ(map_error(fd, PAGE, PROT_READ | PROT_WRITE, 0), -EACCES);
	CHECK_EQ(mprotect(shared, PAGE, PROT_READ | PROT_WRITE) ? -errno : 0, -EACCES);
	CHECK_EQ(signal_from_writing(shared), SIGSEGV);
	copy = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
	CHECK(copy != MAP_FAILED);
	copy[0] = 9;
	CHECK_DATUM(value_at(store, "0"), kshape_int(0));

	CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(0), kshape_int(7)));
	CHECK_EQ(shared[0], 7);
}

TEST(a_mapping_ends_with_the_last_page)
{
	struct kshape_store *store = typed_store(KSHAPE_UINT8, PAGE + 1);
	int fd = descriptor_of(store);
	char *grown;

	CHECK_OK(map_error(fd, PAGE, PROT_READ, PAGE));
	CHECK_EQ(map_error(fd, 2 * PAGE + 1, PROT_READ, 0), -ENXIO);
	CHECK_EQ(map_error(fd, PAGE, PROT_READ, 2 * PAGE), -ENXIO);
	grown = mremap(map_root(store, KSHAPE_OPEN_WRITE).data, 2 * PAGE, 3 * PAGE, MREMAP_MAYMOVE);
	CHECK(grown != MAP_FAILED);
	CHECK_EQ(grown[2 * PAGE - 1], 0);
	CHECK_EQ(signal_from_writing(grown + 2 * PAGE), SIGBUS);
}

TEST(only_typed_arrays_can_be_mapped)
{
	struct kshape_store *store = store_of("[[1], {}, 5, " LONG_TEXT "]");
	struct kshape_mapping mapping;
	uint32_t empty;

	for (int i = 0; i < 4; i++)
		CHECK_EQ(kshape_array_map(store, AT(format("%d", i)), 0, &mapping), -EOPNOTSUPP);
	CHECK_EQ(kshape_array_map(store, AT("4"), 0, &mapping), -ENOENT);
	CHECK_OK(kshape_typed_array_new(store, KSHAPE_INT8, 0, &empty));
	CHECK_EQ(empty, 1);
	CHECK_EQ(kshape_array_map(store, KSHAPE_HANDLE(empty), 2, &mapping), -EINVAL);
	CHECK_OK(kshape_array_map(store, KSHAPE_HANDLE(empty), 0, &mapping));
	CHECK(!mapping.data && !mapping.size);
}

TEST(a_mapping_outlasts_its_array_and_counts_against_the_quota)
{
	struct kshape_store *store = typed_store(KSHAPE_FLOAT64, MIB / 8);
	struct kshape_mapping mapping = map_root(store, KSHAPE_OPEN_WRITE);
	uint64_t bytes;

	CHECK_OK(kshape_array_fill(store, AT(""), kshape_double(0.5), -1, INT64_MAX));
	CHECK_OK(load(store, wire("null")));
	bytes = settled(store).bytes;
	CHECK_EQ(stat_of(store).arrays, 0);
	CHECK(((double *)mapping.data)[MIB / 8 - 1] == 0.5);
	kshape_array_unmap(&mapping);
	CHECK_RANGE(bytes - settled(store).bytes, MIB, MIB + KIB);
}

TEST(a_mapping_outlasts_its_store_and_stays_charged_to_the_cgroup)
{
	const int64_t size = 8 * MIB;
	struct kshape_mapping mapping;
	struct kshape_store *store;
	int64_t before;

	enter_cgroup();
	before = cgroup_charge();
	store = typed_store(KSHAPE_UINT8, size);
	mapping = map_root(store, KSHAPE_OPEN_WRITE);
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(size - 1), kshape_int(7)));
	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);

	CHECK_EQ(++((uint8_t *)mapping.data)[size - 1], 8);
	CHECK_RANGE(cgroup_charge() - before, size - CHARGE_SLACK, size + CHARGE_SLACK);
	kshape_array_unmap(&mapping);
	CHECK_RANGE(cgroup_charge() - before, -CHARGE_SLACK, CHARGE_SLACK);
}
