/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Acting as users other than root. */
#ifndef TESTS_DEVICE_USERS_H
#define TESTS_DEVICE_USERS_H

#include "fixtures.h"

struct user {
	uid_t uid;
	gid_t gid;
	gid_t other_gid;
};

/* The colleague and, by its other group, the guest are in the owner's group. */
extern const struct user owner, colleague, guest, stranger, root;

/* The user may open the device, as after an administrator's grant, and has no capability. */
void become(const struct user *user);
void become_capable(const struct user *user, unsigned int capability);

/* Become the owner, and make the store called STORE_NAME. */
struct kshape_store *create_as_owner(uint32_t mode);
int try_open(uint32_t flags);

/* Send @store over a socket to a process of @user that has no other, and wait for @use there. */
void lend(struct kshape_store *store, const struct user *user,
	  void (*use)(struct kshape_store *store));

#endif
