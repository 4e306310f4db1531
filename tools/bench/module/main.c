// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A device that times loops in the kernel.  The program chooses the keys and the order. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "subject.h"

#define KEYS_MAX	BIT(26)
#define TABLES_MAX	1024

static const struct bench_subject *const subjects[] = {
	&bench_kshape_map,	&bench_rhashtable, &bench_rhashtable_rcu, &bench_rhashtable_list,
	&bench_kshape_map_call,	&bench_kshape_map_batch,
	&bench_kshape_words,	&bench_rhashtable_words,
	&bench_kshape_array,	&bench_xarray,
	&bench_kshape_objects,	&bench_rhashtable_objects,
	&bench_kshape_polymorphic, &bench_kshape_megamorphic, &bench_kshape_uncached,
	&bench_structs,
	&bench_kshape_colliding,
	&bench_kshape_counters,	&bench_rhashtable_counters,
	&bench_kshape_holds,	&bench_kshape_holds_raw, &bench_idle_loop,
};

/* The tables of one descriptor. */
struct fixture {
	const struct bench_subject *subject;
	unsigned int count;
	void *tables[TABLES_MAX];
};

/* Guards every fixture, since two runs at once would be timed as one. */
static DEFINE_MUTEX(bench_mutex);

static int add_table(struct fixture *fixture)
{
	void *table = kvzalloc(fixture->subject->size, GFP_KERNEL);
	int err = table ? fixture->subject->init(table) : -ENOMEM;

	if (err)
		kvfree(table);
	else
		fixture->tables[fixture->count++] = table;
	return err;
}

static int create(struct fixture *fixture, const struct bench_create __user *argument)
{
	struct bench_create request;
	unsigned int i;
	int err = 0;

	if (copy_from_user(&request, argument, sizeof(request)))
		return -EFAULT;
	if (fixture->subject || request.tables > TABLES_MAX)
		return -EINVAL;
	request.subject[sizeof(request.subject) - 1] = '\0';
	fixture->subject = bench_find_probe(request.subject);
	for (i = 0; i < ARRAY_SIZE(subjects); i++)
		if (!strcmp(subjects[i]->name, request.subject))
			fixture->subject = subjects[i];
	if (!fixture->subject)
		return -ENOENT;
	if (!fixture->subject->init != !request.tables)
		return -EINVAL;
	while (!err && fixture->count < request.tables)
		err = add_table(fixture);
	return err;
}

static int apply_in_chunks(bench_verb_fn verb, void *table, const struct bench_chunk *all,
			   struct bench_tally *total)
{
	struct bench_chunk chunk = *all;
	int err = 0;

	for (; !err && chunk.keys < all->end; chunk.keys = chunk.end) {
		struct bench_tally tally = {};

		chunk.end = chunk.keys + min_t(size_t, all->end - chunk.keys, BENCH_CHUNK_KEYS);
		err = verb(table, &chunk, &tally);
		total->count += tally.count;
		total->sum += tally.sum;
		cond_resched();
	}
	return err;
}

static void settle(struct fixture *fixture)
{
	unsigned int i;

	for (i = 0; fixture->subject->settle && i < fixture->count; i++)
		fixture->subject->settle(fixture->tables[i]);
	rcu_barrier();
}

static int time_verb(struct fixture *fixture, const struct bench_chunk *all,
		     struct bench_apply *request)
{
	bench_verb_fn verb = fixture->subject->verbs[request->verb];
	bool writes = request->verb != BENCH_GET && request->verb != BENCH_WALK &&
		      request->verb != BENCH_SEARCH;
	u64 start = bench_busy_nanoseconds();
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < fixture->count; i++)
		err = apply_in_chunks(verb, fixture->tables[i], all, &request->tally);
	if (writes)
		settle(fixture);
	request->nanoseconds = bench_busy_nanoseconds() - start;
	return err;
}

static int measure(struct fixture *fixture, const struct bench_chunk *all,
		   struct bench_apply *request)
{
	const struct bench_subject *subject = fixture->subject;

	if (request->verb == BENCH_LONGEST)
		return subject->longest ? subject->longest(all, &request->nanoseconds) : -EINVAL;
	if (request->verb == BENCH_ONE_READER || request->verb == BENCH_TWO_READERS)
		return fixture->count != 1 ? -EINVAL :
		       bench_time_readers(subject, fixture->tables[0], all, request);
	return subject->verbs[request->verb] ? time_verb(fixture, all, request) : -EINVAL;
}

static bool words_fit(const struct bench_chunk *all, size_t text_size)
{
	bench_for_each_key(key, all)
		if ((*key >> BENCH_WORD_LENGTH_BITS) + (u8)*key > text_size)
			return false;
	return true;
}

static int apply(struct fixture *fixture, struct bench_apply __user *argument)
{
	struct bench_apply request;
	struct bench_chunk all;
	int err;

	if (copy_from_user(&request, argument, sizeof(request)))
		return -EFAULT;
	if (!fixture->subject || request.verb >= BENCH_VERBS || request.count > KEYS_MAX ||
	    request.text_size > INT_MAX || (fixture->subject->words && !request.text_size))
		return -EINVAL;

	all.keys = vmemdup_user(u64_to_user_ptr(request.keys), request.count * sizeof(u64));
	all.end = all.keys + request.count;
	all.text = vmemdup_user(u64_to_user_ptr(request.text), request.text_size);
	err = PTR_ERR_OR_ZERO(all.keys) ?: PTR_ERR_OR_ZERO(all.text);
	if (!err && request.text_size && !words_fit(&all, request.text_size))
		err = -EINVAL;
	if (!err)
		err = measure(fixture, &all, &request);
	if (!IS_ERR(all.keys))
		kvfree(all.keys);
	if (!IS_ERR(all.text))
		kvfree(all.text);
	return !err && copy_to_user(argument, &request, sizeof(request)) ? -EFAULT : err;
}

static long bench_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	int err = -ENOTTY;

	if (mutex_lock_killable(&bench_mutex))
		return -EINTR;
	if (command == BENCH_IOC_CREATE)
		err = create(file->private_data, (void __user *)argument);
	else if (command == BENCH_IOC_APPLY)
		err = apply(file->private_data, (void __user *)argument);
	mutex_unlock(&bench_mutex);
	return err;
}

static int bench_open(struct inode *inode, struct file *file)
{
	struct fixture *fixture = kvzalloc(sizeof(*fixture), GFP_KERNEL);

	file->private_data = fixture;
	return fixture ? 0 : -ENOMEM;
}

static int bench_release(struct inode *inode, struct file *file)
{
	struct fixture *fixture = file->private_data;

	mutex_lock(&bench_mutex);
	while (fixture->count--) {
		fixture->subject->destroy(fixture->tables[fixture->count]);
		kvfree(fixture->tables[fixture->count]);
	}
	mutex_unlock(&bench_mutex);
	kvfree(fixture);
	/* The other side is next, and must not pay for this one's frees. */
	rcu_barrier();
	return 0;
}

static const struct file_operations bench_fops = {
	.owner = THIS_MODULE,
	.open = bench_open,
	.release = bench_release,
	.unlocked_ioctl = bench_ioctl,
};

static struct miscdevice bench_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = BENCH_DEVICE,
	.fops = &bench_fops,
	.mode = 0600,
};

static int __init bench_init(void)
{
	int err = bench_caches_init();

	if (err)
		return err;
	err = misc_register(&bench_device);
	if (err)
		bench_caches_exit();
	return err;
}
module_init(bench_init);

static void __exit bench_exit(void)
{
	misc_deregister(&bench_device);
	bench_caches_exit();
}
module_exit(bench_exit);

MODULE_DESCRIPTION("Benchmarks of kshape and its peers in the kernel");
MODULE_LICENSE("Dual MIT/GPL");
