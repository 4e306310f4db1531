// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The arguments that every request has, and what must hold of every answer. */
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "../faults/inject.h"
#include "fuzz.h"

#define ROOM_SIZE	(128 * KIB)
#define ROOMS		3

struct world world;
bool tracing;

static const int documented_errors[] = {
	0, E2BIG, EACCES, EBADE, EBADF, EBADMSG, EBUSY, ECANCELED, EDOM, EDQUOT, EEXIST, EFAULT,
	EINVAL, EISCONN, EISNAM, ELOOP, EMSGSIZE, ENAMETOOLONG, ENOBUFS, ENODATA, ENOENT, ENOTCONN,
	ENOTDIR, ENOTTY, EOPNOTSUPP, EOVERFLOW, EPERM, ERANGE, EROFS, ESTALE, ENOMEM,
};

static void check_error(int error)
{
	for (size_t i = 0; i < ARRAY_SIZE(documented_errors); i++)
		if (error == -documented_errors[i])
			return;
	fail(HERE, "no call should give \"%s\"", strerror(-error));
}

int request(int fd, unsigned long command, void *argument)
{
	int error;

	if (tracing)
		printf("# ioctl %lu of %lu bytes on %d, fault %u%s\n", _IOC_NR(command),
		       _IOC_SIZE(command), fd, world.fault, world.fault_lasts ? " for good" : "");
	if (world.fault)
		start_failing(world.fault, world.fault_lasts);
	error = call(fd, command, argument);
	if (world.fault)
		stop_failing();
	if (tracing)
		printf("#   %s\n", strerror(-error));
	check_error(error);
	world.fault = 0;
	world.fault_lasts = false;
	figures.calls++;
	figures.successes += !error;
	return error;
}

void *output_room(unsigned int which, size_t size)
{
	static char *ends[ROOMS];

	if (!ends[which]) {
		ends[which] = memset(map_zeros(2 * ROOM_SIZE), 0, ROOM_SIZE) + ROOM_SIZE;
		CHECK_OK(mprotect(ends[which], ROOM_SIZE, PROT_NONE));
	}
	CHECK(size <= ROOM_SIZE);
	return memset(ends[which] - size, 0, size);
}

/* @types has a bit for each type that would suit. */
uint32_t pick_handle(unsigned int types)
{
	uint32_t suitable[HANDLES_KNOWN], count = 0;

	for (uint32_t handle = HANDLES_KNOWN; handle--;)
		if (types >> world.client->types[handle] & 1)
			suitable[count++] = handle;
	return count && !one_in(32) ? suitable[pick(count)] : pick(HANDLES_KNOWN / 4);
}

static struct kshape_datum pick_container(void)
{
	uint32_t handle = pick_handle(~0U << KSHAPE_MAP) ?: 1;

	return kshape_container(world.client->types[handle], handle);
}

struct kshape_datum pick_key(uint32_t handle)
{
	uint32_t type = one_in(16) ? KSHAPE_MAP : world.client->types[handle];

	if (type == KSHAPE_ARRAY)
		return kshape_int(pick_integer());
	if (type == KSHAPE_OBJECT)
		return pick_name();
	return type >= KSHAPE_WEAKMAP || one_in(8) ? pick_container() : pick_scalar();
}

struct kshape_datum pick_value(void)
{
	if (!one_in(3))
		return pick_scalar();
	return one_in(2) ? kshape_document(pick_document(KSHAPE_MAP + pick(4))) : pick_container();
}

/* No word of the kernel's may come out: a container is a handle, and a string is in the room. */
void learn_datum(struct kshape_datum datum)
{
	CHECK(datum.type <= KSHAPE_WEAKSET);
	if (datum.type == KSHAPE_STRING && datum.len > KSHAPE_INLINE_MAX)
		CHECK_RANGE(ADDRESS(output_room(0, 0)) - datum.bits, datum.len, ROOM_SIZE);
	if (!kshape_is_container(datum.type))
		return;
	CHECK(datum.bits <= KSHAPE_HANDLES_MAX);
	if (datum.bits && datum.bits < HANDLES_KNOWN)
		world.client->types[datum.bits] = datum.type;
}
