// SPDX-License-Identifier: GPL-2.0 OR MIT
/* /dev/kshape and its command table. */
#include <linux/indirect_call_wrapper.h>
#include <linux/kshape_query.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/slab.h>

#include "core/attention.h"
#include "dev/op.h"
#include "exec/function.h"

/* The same layout serves 32-bit processes. */
static_assert(sizeof(struct kshape_datum) == 16);
static_assert(sizeof(struct kshape_create) == 96);
static_assert(sizeof(struct kshape_name) == 72);
static_assert(sizeof(struct kshape_stat) == 192);
static_assert(sizeof(struct kshape_join) == 8);
static_assert(sizeof(struct kshape_settings) == 88);
static_assert(sizeof(struct kshape_op) == 80);
static_assert(sizeof(struct kshape_array_op) == 112);
static_assert(sizeof(struct kshape_query_op) == sizeof(struct kshape_array_op));
static_assert(sizeof(struct kshape_fault) == 16);
static_assert(sizeof(struct kshape_batch) == 24);
static_assert(sizeof(struct kshape_many) == 64);

#define UNSIZED(number) ((number) & ~IOCSIZE_MASK)
#define COMMAND(name, handler, attached) \
	[_IOC_NR(KSHAPE_IOC_##name)] = { handler, UNSIZED(KSHAPE_IOC_##name), attached }

static const struct command {
	kshape_command_fn *run;
	unsigned int number;
	bool needs_store;
} commands[] = {
	COMMAND(CREATE,		kshape_cmd_create,	false),
	COMMAND(OPEN,		kshape_cmd_open,	false),
	COMMAND(DESTROY,	kshape_cmd_destroy,	false),
	COMMAND(LIST,		kshape_cmd_list,	false),
	COMMAND(STAT,		kshape_cmd_stat,	true),
	COMMAND(OP,		kshape_cmd_op,		true),
	COMMAND(BATCH,		kshape_cmd_batch,	true),
	COMMAND(GET_MANY,	kshape_cmd_get_many,	true),
	COMMAND(SET_MANY,	kshape_cmd_set_many,	true),
	COMMAND(READ,		kshape_cmd_read,	true),
	COMMAND(JOIN,		kshape_cmd_join,	false),
	COMMAND(CONFIGURE,	kshape_cmd_configure,	false),
	COMMAND(NAME,		kshape_cmd_name,	true),
	COMMAND(ADD_MANY,	kshape_cmd_add_many,	true),
};

static long device_ioctl(struct file *file, unsigned int number, unsigned long arg)
{
	struct kshape_client *client = file->private_data;
	unsigned int index = _IOC_NR(number);
	const struct command *command;

	if (index >= ARRAY_SIZE(commands))
		return -ENOTTY;
	command = &commands[array_index_nospec(index, ARRAY_SIZE(commands))];
	if (UNSIZED(number) != command->number)
		return -ENOTTY;
	if (command->needs_store) {
		struct kshape_store *store = kshape_client_store(client);

		if (IS_ERR(store))
			return PTR_ERR(store);
	}
	return INDIRECT_CALL_1(command->run, kshape_cmd_op, client, (void __user *)arg,
			       _IOC_SIZE(number));
}

static void put_function(void *function)
{
	kshape_function_put(function);
}

static int device_open(struct inode *inode, struct file *file)
{
	struct kshape_client *client = kzalloc(sizeof(*client), KSHAPE_GFP);

	if (!client)
		return -ENOMEM;
	xa_init_flags(&client->handles, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	kshape_numbered_init(&client->prepared, kshape_prepared_put);
	kshape_numbered_init(&client->functions, put_function);
	xa_init_flags(&client->drains, XA_FLAGS_ACCOUNT);
	mutex_init(&client->lock);
	client->file = file;
	file->private_data = client;
	return nonseekable_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct kshape_client *client = file->private_data;

	kshape_handles_close_all(client);
	kshape_numbered_close_all(&client->prepared);
	kshape_numbered_close_all(&client->functions);
	if (client->watching)
		kshape_watch_end(client->store);
	if (client->store)
		kshape_store_close(client->store);
	mutex_destroy(&client->lock);
	kfree(client);
	return 0;
}

static const struct file_operations device_fops = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.read = kshape_client_read,
	.poll = kshape_client_poll,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "kshape",
	.fops = &device_fops,
	.mode = 0600,
};

int kshape_device_init(void)
{
	return misc_register(&device);
}

void kshape_device_exit(void)
{
	misc_deregister(&device);
}
