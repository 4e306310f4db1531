// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commits the fault that it is asked to, to show that a run notices. */
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/slab.h>
#include <linux/string.h>

static char *fault = "";
module_param(fault, charp, 0);

static void warn(void)
{
	WARN_ON(1);
}

static void pin_module(void)
{
	__module_get(THIS_MODULE);
}

static void use_after_free(void)
{
	char *object = kmalloc(32, GFP_KERNEL);
	char *stale = object;

	OPTIMIZER_HIDE_VAR(stale);
	kfree(object);
	pr_info("read %d\n", READ_ONCE(*stale));
}

static void shift_too_far(void)
{
	int bits = 40;

	OPTIMIZER_HIDE_VAR(bits);
	pr_info("shifted to %d\n", 1 << bits);
}

static void invert_locks(void)
{
	static DEFINE_MUTEX(first);
	static DEFINE_MUTEX(second);

	mutex_lock(&first);
	mutex_lock(&second);
	mutex_unlock(&first);
	mutex_lock(&first);
	mutex_unlock(&second);
	mutex_unlock(&first);
}

static void sleep_in_reader(void)
{
	rcu_read_lock();
	might_sleep();
	rcu_read_unlock();
}

/* Several, since a stale word on some stack can hide one. */
static void leak(void)
{
	for (int i = 0; i < 16; i++) {
		void *object = kmalloc(64, GFP_KERNEL);

		barrier_data(object);
	}
}

static const struct {
	const char *name;
	void (*commit)(void);
} faults[] = {
	{ "warn", warn },
	{ "pin_module", pin_module },
	{ "use_after_free", use_after_free },
	{ "shift_too_far", shift_too_far },
	{ "invert_locks", invert_locks },
	{ "sleep_in_reader", sleep_in_reader },
	{ "leak", leak },
};

static int __init faults_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		if (!strcmp(fault, faults[i].name)) {
			faults[i].commit();
			return 0;
		}
	}
	return -EINVAL;
}
module_init(faults_init);

static void __exit faults_exit(void)
{
}
module_exit(faults_exit);

MODULE_DESCRIPTION("Deliberate faults, for testing the test harness");
MODULE_LICENSE("Dual MIT/GPL");
