// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The test module's device, and the timer that gives its jobs a softirq to run in. */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "run.h"

#define TICK_NS NSEC_PER_MSEC

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct run *run = container_of(timer, struct run, timer);

	rcu_read_lock();
	if (run->request.job == JOB_HISTORY)
		torture_history(run);
	else
		torture_traffic(run);
	rcu_read_unlock();

	if (!--run->request.rounds) {
		complete(&run->finished);
		return HRTIMER_NORESTART;
	}
	/* From the end of the work, so that a slow machine has time for processes too. */
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), TICK_NS));
	return HRTIMER_RESTART;
}

static int run_in_softirq(struct run *run)
{
	int err;

	init_completion(&run->finished);
	hrtimer_init(&run->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_SOFT);
	run->timer.function = tick;
	hrtimer_start(&run->timer, TICK_NS, HRTIMER_MODE_REL_PINNED_SOFT);
	err = wait_for_completion_killable(&run->finished);
	hrtimer_cancel(&run->timer);
	return err;
}

static int run_with_sites(struct run *run, int (*job)(struct run *run))
{
	struct text text;
	int err;

	run->anchor_site = kshape_site_create(run->store,
					      to_value(key_of(OBJECT, ANCHOR_STEP, &text)));
	if (IS_ERR(run->anchor_site))
		return PTR_ERR(run->anchor_site);
	run->keyed_site = kshape_site_create(run->store, kshape_absent());
	err = PTR_ERR_OR_ZERO(run->keyed_site);
	if (!err) {
		err = job(run);
		kshape_site_destroy(run->keyed_site);
	}
	kshape_site_destroy(run->anchor_site);
	return err;
}

static int run_traffic(struct run *run)
{
	static const char *const names[] = { "packets", "bytes", "notes" };
	int err;

	run->counters = kshape_counters_create(run->store, names, ARRAY_SIZE(names));
	if (IS_ERR(run->counters))
		return PTR_ERR(run->counters);
	err = run_with_sites(run, run_in_softirq);
	kshape_counters_destroy(run->counters);
	return err;
}

static int run_duel(struct run *run)
{
	return run_with_sites(run, torture_duel);
}

static int run_history(struct run *run)
{
	int err = run_in_softirq(run);

	if (copy_to_user(u64_to_user_ptr(run->request.history), &run->history,
			 sizeof(run->history)))
		return -EFAULT;
	return err;
}

static int run_borrow(struct run *run)
{
	while (run->request.rounds--) {
		rcu_read_lock();
		torture_borrow(run);
		rcu_read_unlock();
		cond_resched();
	}
	return 0;
}

static int run_settle(struct run *run)
{
	while (run->request.rounds--)
		kshape_store_settle(run->store);
	return 0;
}

static int (*const jobs[JOBS])(struct run *run) = {
	[JOB_TRAFFIC] = run_traffic,
	[JOB_HISTORY] = run_history,
	[JOB_BORROW] = run_borrow,
	[JOB_OUTLAST] = torture_outlast,
	[JOB_DUEL] = run_duel,
	[JOB_SETTLE] = run_settle,
};

static int serve(struct run *run, struct request __user *request)
{
	int err;

	if (copy_from_user(&run->request, request, sizeof(*request)))
		return -EFAULT;
	if (run->request.job >= JOBS || !run->request.rounds || run->request.arena >= ARENAS ||
	    run->request.store[KSHAPE_NAME_MAX])
		return -EINVAL;
	run->store = kshape_store_open(run->request.store);
	if (IS_ERR(run->store))
		return PTR_ERR(run->store);
	err = jobs[run->request.job](run);
	kshape_store_close(run->store);

	if (run->unsound)
		return -EILSEQ;
	return copy_to_user(request, &run->request, sizeof(*request)) ? -EFAULT : err;
}

static long device_ioctl(struct file *file, unsigned int number, unsigned long arg)
{
	struct run *run;
	int err;

	if (number != TORTURE_IOC_RUN)
		return -ENOTTY;
	run = kvzalloc(sizeof(*run), GFP_KERNEL);
	if (!run)
		return -ENOMEM;
	err = serve(run, (void __user *)arg);
	kvfree(run);
	return err;
}

static const struct file_operations device_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = device_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = TORTURE_DEVICE,
	.fops = &device_fops,
	.mode = 0600,
};
module_misc_device(device);

MODULE_DESCRIPTION("The torture test's users of kshape in softirq and in read sections");
MODULE_LICENSE("Dual MIT/GPL");
