// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Waiting for a store to change.  Writers pay nothing for a descriptor until it is first read. */
#include <linux/poll.h>

#include "core/attention.h"
#include "dev/client.h"

ssize_t kshape_client_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	struct kshape_client *client = file->private_data;
	struct kshape_store *store = kshape_client_store(client);
	u64 version;

	if (IS_ERR(store))
		return PTR_ERR(store);
	if (size < sizeof(version))
		return -EINVAL;
	if (mutex_lock_killable(&client->lock))
		return -EINTR;
	if (!client->watching)
		kshape_watch_begin(store);
	client->watching = true;
	version = kshape_watch_arm(store);
	mutex_unlock(&client->lock);

	if (copy_to_user(to, &version, sizeof(version)))
		return -EFAULT;
	WRITE_ONCE(client->seen, version);
	return sizeof(version);
}

__poll_t kshape_client_poll(struct file *file, struct poll_table_struct *table)
{
	struct kshape_client *client = file->private_data;
	/* Pairs with the release in attach(). */
	struct kshape_store *store = smp_load_acquire(&client->store);

	if (!store)
		return EPOLLERR;
	poll_wait(file, &store->changed, table);
	smp_mb();	/* the queue, then the state: the waker takes the queue's lock */
	if (READ_ONCE(store->destroyed))
		return EPOLLIN | EPOLLRDNORM | EPOLLHUP;
	if (atomic64_read(&store->version) != READ_ONCE(client->seen))
		return EPOLLIN | EPOLLRDNORM;
	return 0;
}
