// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <grp.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "users.h"

const struct user owner = { 1000, 2000, 3000 };
const struct user colleague = { 1001, 2000, 3000 };
const struct user guest = { 1002, 2001, 2000 };
const struct user stranger = { 1003, 2001, 3000 };
const struct user root = { 0, 0, 0 };

static void set_capabilities(uint32_t effective)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	CHECK_OK(syscall(SYS_capget, &header, sets));
	sets[0].effective = effective;
	sets[1].effective = 0;
	CHECK_OK(syscall(SYS_capset, &header, sets));
}

/* The file system still sees the device's owner, which would also bring CAP_CHOWN and others. */
void become(const struct user *user)
{
	CHECK_OK(setresuid(0, 0, 0));
	CHECK_OK(setgroups(1, &user->other_gid));
	CHECK_OK(setresgid(user->gid, user->gid, user->gid));
	CHECK_OK(setresuid(user->uid, user->uid, 0));
	setfsuid(0);
	if (user->uid)
		set_capabilities(0);
}

void become_capable(const struct user *user, unsigned int capability)
{
	become(user);
	set_capabilities(CAP_TO_MASK(capability));
}

struct kshape_store *create_as_owner(uint32_t mode)
{
	struct kshape_create_opts *opts = KSHAPE_CREATE_OPTS(.flags = KSHAPE_CREATE_MODE);
	struct kshape_store *store;

	opts->mode = mode;
	opts->max_bytes = MIB;
	become(&owner);
	CHECK_OK(kshape_create(STORE_NAME, opts, &store));
	return store;
}

int try_open(uint32_t flags)
{
	struct kshape_store *store = NULL;
	int error = kshape_open(STORE_NAME, flags, &store);

	kshape_close(store);
	return error;
}

void lend(struct kshape_store *store, const struct user *user,
	  void (*use)(struct kshape_store *store))
{
	size_t control[CMSG_SPACE(sizeof(int)) / sizeof(size_t)] = {};
	struct msghdr message = { .msg_control = control, .msg_controllen = sizeof(control) };
	struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
	int fd = kshape_fd(store), ends[2];
	pid_t borrower;

	CHECK_OK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	borrower = spawn();
	if (!borrower) {
		CHECK_EQ(dup2(ends[1], STDIN_FILENO), STDIN_FILENO);
		closefrom(STDERR_FILENO + 1);
		become(user);
		CHECK_OK(recvmsg(STDIN_FILENO, &message, 0));
		memcpy(&fd, CMSG_DATA(rights), sizeof(fd));
		CHECK_OK(kshape_from_fd(fd, &store));
		use(store);
		_exit(EXIT_SUCCESS);
	}
	rights->cmsg_len = CMSG_LEN(sizeof(fd));
	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
	CHECK_OK(sendmsg(ends[0], &message, 0));
	CHECK(succeeds(borrower));
}
