// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every command and every operation, by those who have no right to a store or only to read it. */
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "catalogue.h"
#include "listing.h"
#include "sharing.h"
#include "users.h"

/* What a command is sent through. */
enum descriptor { UNATTACHED, OWN_STORE, READ_ONLY, DESCRIPTORS };

#define SET_ROOT { .code = KSHAPE_OP_SET, .value.type = KSHAPE_NULL }

static struct kshape_op set_root = SET_ROOT;
static struct kshape_pair pair = {
	{ .type = KSHAPE_STRING, .len = 3, .chars = "map" }, { .type = KSHAPE_INT },
};

/* Each does all that it can to the store called STORE_NAME, or to the attached one. */
static const struct command {
	unsigned long number;
	union argument {
		struct kshape_create create;
		struct kshape_name name;
		struct kshape_stat stat;
		struct kshape_join join;
		struct kshape_settings settings;
		struct kshape_op op;
		struct kshape_batch batch;
		struct kshape_many many;
	} argument;
	int errors[DESCRIPTORS];
} commands[] = {
	{ KSHAPE_IOC_CREATE, { .create.name = STORE_NAME }, { EEXIST, EISCONN, EISCONN } },
	{ KSHAPE_IOC_OPEN, { .name.name = STORE_NAME }, { EACCES, EISCONN, EISCONN } },
	{ KSHAPE_IOC_OPEN, { .name = { STORE_NAME, KSHAPE_OPEN_WRITE, 0 } },
	  { EACCES, EISCONN, EISCONN } },
	{ KSHAPE_IOC_DESTROY, { .name.name = STORE_NAME }, { EPERM, EISCONN, EISCONN } },
	{ KSHAPE_IOC_LIST, { .stat = {} }, { ENOENT, EISCONN, EISCONN } },
	{ KSHAPE_IOC_JOIN, { .join.flags = KSHAPE_OPEN_WRITE }, { ENOTCONN, EISCONN, EISCONN } },
	{ KSHAPE_IOC_CONFIGURE,
	  { .settings = { STORE_NAME, .mode = 0666, .which = KSHAPE_SET_MODE } },
	  { EPERM, EISCONN, EISCONN } },
	{ KSHAPE_IOC_CONFIGURE, { .settings = { .mode = 0666, .which = KSHAPE_SET_MODE } },
	  { ENOTCONN, 0, EROFS } },
	{ KSHAPE_IOC_NAME, { .name.name = STORE_NAME }, { ENOTCONN, EEXIST, EROFS } },
	{ KSHAPE_IOC_STAT, { .stat = {} }, { ENOTCONN, 0, 0 } },
	{ KSHAPE_IOC_GET_MANY, { .many.count = 1 }, { ENOTCONN, 0, 0 } },
	{ KSHAPE_IOC_READ, { .many.count = 1 }, { ENOTCONN, 0, 0 } },
	{ KSHAPE_IOC_SET_MANY, { .many.count = 1 }, { ENOTCONN, 0, EROFS } },
	{ KSHAPE_IOC_ADD_MANY, { .many.count = 1 }, { ENOTCONN, 0, EROFS } },
	{ KSHAPE_IOC_BATCH, { .batch = { .op_size = sizeof(set_root), .count = 1 } },
	  { ENOTCONN, 0, EROFS } },
	{ KSHAPE_IOC_OP, { .op = SET_ROOT }, { ENOTCONN, 0, EROFS } },
};

static void try_every_command(int fd, enum descriptor descriptor)
{
	for (const struct command *command = commands; command < ARRAY_END(commands); command++) {
		union argument argument = command->argument;
		struct kshape_pair copy = pair;

		note("command %td, descriptor %d", command - commands, descriptor);
		if (command->number == KSHAPE_IOC_JOIN)
			argument.join.fd = fd;
		else if (command->number == KSHAPE_IOC_BATCH)
			argument.batch.ops = ADDRESS(&set_root);
		else if (_IOC_SIZE(command->number) == sizeof(argument.many))
			argument.many.pairs = ADDRESS(&copy);
		CHECK_EQ(call(fd, command->number, &argument), -command->errors[descriptor]);
	}
	CHECK(mmap(NULL, KIB, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED && errno == ENODEV);
	CHECK(write(fd, "x", 1) < 0 && errno == EINVAL);
}

TEST(no_command_is_left_out)
{
	int fd = open_device(O_RDWR);

	for (unsigned int number = 0; number <= _IOC_NRMASK; number++) {
		for (unsigned int direction = 0; direction <= _IOC_DIRMASK; direction++) {
			unsigned long unsized = _IOC(direction, KSHAPE_IOC_MAGIC, number, 0);
			bool listed = false;

			for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
				listed |= (commands[i].number & ~IOCSIZE_MASK) == unsized;
			note("command %u, direction %u", number, direction);
			CHECK_EQ(call(fd, unsized, NULL) != -ENOTTY, listed);
		}
	}
}

TEST(no_operation_is_left_out)
{
	int fd = kshape_fd(reopened(store_of("{}"), 0));
	bool *listed = map_zeros(UINT16_MAX);

	for_each_use(use)
		listed[use->code] = true;
	for (uint32_t code = 0; code < scaled(8 * KIB); code++) {
		/* One that exists objects to the descriptor, the handle or the longer form. */
		struct kshape_array_op op = { .op.code = code, .op.handle = 99, .start = 1 };

		if ((call(fd, KSHAPE_IOC_ARRAY_OP, &op) != -EINVAL) != listed[code])
			fail(HERE, "the catalogue is wrong about operation %u", code);
	}
}

static struct kshape_store *victim;
static struct kshape_buffer *image_before;
static struct kshape_stat stat_before;

/* An image shows which containers are held by handles, and that of a copy does not. */
static struct kshape_buffer *image_of_the_victim(void)
{
	struct kshape_store *copy = restored(image_of(victim));

	settled(copy);
	return image_of(copy);
}

static void make_the_victim(uint32_t mode)
{
	victim = create_as_owner(mode);
	stock(victim);
	CHECK_OK(kshape_close_handle(victim, check_drain(victim, "list", "[1, 2, 3]", false)));
	CHECK_OK(kshape_push_at(victim, AT("list"), kshape_int(4)));
	image_before = image_of_the_victim();
	stat_before = settled(victim);
}

static void check_the_victim(void)
{
	struct kshape_stat stat = settled(victim);

	CHECK_EQ(stat.bytes, stat_before.bytes);
	CHECK(!memcmp(&stat, &stat_before, sizeof(stat)));
	CHECK_WIRE(image_of_the_victim(), image_before);
}

static void try_everything_without_a_right(void)
{
	int fd = open_device(O_RDWR);
	struct pollfd watch = { .fd = fd, .events = POLLIN };
	struct kshape_stat own = {};
	uint64_t version;

	try_every_command(fd, UNATTACHED);
	CHECK_EQ(read_some(fd, &version, sizeof(version)), -ENOTCONN);
	CHECK_EQ(poll(&watch, 1, 0), 1);
	CHECK_EQ(watch.revents, POLLERR);

	try_every_command(kshape_fd(store_of("{}")), OWN_STORE);
	CHECK_OK(kshape_list(&own));
	CHECK(own.id != stat_before.id);
	CHECK_EQ(kshape_list(&own), -ENOENT);
}

static void check_kept_out(const struct user *user, uint32_t mode, int namespaces)
{
	pid_t outsider;

	make_the_victim(mode);
	outsider = spawn();
	if (!outsider) {
		closefrom(STDERR_FILENO + 1);
		become(user);
		CHECK_OK(unshare(namespaces));
		try_everything_without_a_right();
		_exit(EXIT_SUCCESS);
	}
	CHECK(succeeds(outsider));
	check_the_victim();
}

TEST(a_stranger_gets_nowhere_by_any_command)
{
	check_kept_out(&stranger, 0660, 0);
}

TEST(nor_does_a_colleague_who_may_only_write)
{
	check_kept_out(&colleague, 0626, 0);
}

TEST(nor_does_a_stranger_with_a_user_namespace)
{
	check_kept_out(&stranger, 0660, CLONE_NEWUSER);
}

TEST(debugfs_shows_a_stranger_nothing)
{
	named_store_of("Map{secret: 1}");
	CHECK_OK(setuid(stranger.uid));
	for (int i = 0; i < LISTING_FILES; i++)
		CHECK_EQ(open_listing(listing_files[i]), -EACCES);
}

static void try_everything_as_a_reader(struct kshape_store *store)
{
	struct kshape_datum result;
	struct kshape_store *again;

	for (enum route route = 0; route < ROUTES; route++) {
		for_each_use(use) {
			CHECK_EQ(try_use(store, use, route, &result),
				 use->effect >= NEEDS_WRITE ? -EROFS : 0);
			if (use->effect == GIVES_FILE)
				CHECK_EQ(fcntl((int)result.bits, F_GETFL) & O_ACCMODE, O_RDONLY);
		}
	}
	try_every_command(kshape_fd(store), READ_ONLY);
	CHECK_EQ(kshape_reopen(store, KSHAPE_OPEN_WRITE, &again), -EROFS);
	CHECK_EQ(kshape_set_at(reopened(store, 0), AT(""), kshape_null()), -EROFS);
	kshape_close(store);
}

TEST(a_read_only_descriptor_changes_nothing_in_the_hands_of_a_stranger)
{
	make_the_victim(0600);
	lend(reopened(victim, 0), &stranger, try_everything_as_a_reader);
	check_the_victim();
}

TEST(nor_in_those_of_its_owner_or_of_root)
{
	make_the_victim(0600);
	try_everything_as_a_reader(open_named(0));
	become(&root);
	try_every_command(kshape_fd(open_named(0)), READ_ONLY);
	check_the_victim();
}

static void write_but_do_not_manage(struct kshape_store *store)
{
	struct kshape_store *both[] = { store, reopened(store, KSHAPE_OPEN_WRITE) };
	struct kshape_name name = { .name = STORE_NAME };
	struct kshape_datum result;
	struct kshape_stat stat = {};

	for (int i = 0; i < 2; i++) {
		CHECK_EQ(kshape_configure_store(both[i], SETTINGS(KSHAPE_SET_MODE, .mode = 0666)),
			 -EPERM);
		CHECK_EQ(kshape_name(both[i], "taken"), -EPERM);
	}
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_OPEN, &name), -EISCONN);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_DESTROY, &name), -EISCONN);
	CHECK_EQ(call(kshape_fd(store), KSHAPE_IOC_LIST, &stat), -EISCONN);
	for_each_use(use)
		CHECK_OK(try_use(store, use, IN_A_BATCH, &result));
}

TEST(a_writable_descriptor_gives_its_store_and_no_other_right_of_its_owner)
{
	struct kshape_store *lent;

	make_the_victim(0600);
	lent = store_of("null");
	stock(lent);
	lend(lent, &stranger, write_but_do_not_manage);
	CHECK_CONTENTS(lent, "restored");
	check_the_victim();
}
