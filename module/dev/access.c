// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/capability.h>
#include <linux/cred.h>

#include "core/payer.h"
#include "dev/access.h"

struct owner {
	kuid_t uid;
	kgid_t gid;
	umode_t mode;
};

static struct owner owner_of(struct kshape_store *store)
{
	struct owner owner;

	spin_lock(&store->root_lock);
	owner = (struct owner){ store->uid, store->gid, store->mode };
	spin_unlock(&store->root_lock);
	return owner;
}

/* Stores belong to the machine, so a capability in another user namespace counts for nothing. */
static bool has(const struct file *file, int capability)
{
	return file_ns_capable(file, &init_user_ns, capability);
}

static bool is_member(const struct cred *cred, kgid_t gid)
{
	int i;

	for (i = 0; i < cred->group_info->ngroups; i++)
		if (gid_eq(cred->group_info->gid[i], gid))
			return true;
	return gid_eq(cred->egid, gid);
}

/* The rules of System V IPC. */
bool kshape_may_attach(const struct file *file, struct kshape_store *store, bool write)
{
	umode_t wanted = write ? MAY_READ | MAY_WRITE : MAY_READ;
	struct owner owner = owner_of(store);
	umode_t granted = owner.mode;

	if (uid_eq(file->f_cred->euid, owner.uid))
		granted >>= 6;
	else if (is_member(file->f_cred, owner.gid))
		granted >>= 3;
	return !(wanted & ~granted) || has(file, CAP_IPC_OWNER);
}

bool kshape_may_manage(const struct file *file, struct kshape_store *store)
{
	return uid_eq(file->f_cred->euid, owner_of(store).uid) || has(file, CAP_SYS_ADMIN);
}

/* Owners and groups change as those of files do. */
bool kshape_may_configure(const struct file *file, struct kshape_store *store,
			  const struct kshape_settings *settings)
{
	kuid_t uid = make_kuid(current_user_ns(), settings->uid);
	kgid_t gid = make_kgid(current_user_ns(), settings->gid);
	struct owner owner = owner_of(store);
	bool gives_away = (settings->which & KSHAPE_SET_UID && !uid_eq(uid, owner.uid)) ||
			  (settings->which & KSHAPE_SET_GID && !gid_eq(gid, owner.gid) &&
			   !is_member(file->f_cred, gid));

	if (!kshape_may_manage(file, store) || (gives_away && !has(file, CAP_CHOWN)))
		return false;
	/* Unless the store counts against its owner's total, its quota is the only limit. */
	return settings->max_bytes <= READ_ONCE(store->max_bytes) ||
	       (store->payer && uid_eq(store->payer->uid, owner.uid)) ||
	       !kshape_is_unprivileged(file);
}

bool kshape_is_unprivileged(const struct file *file)
{
	return !has(file, CAP_SYS_RESOURCE);
}
