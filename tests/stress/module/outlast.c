// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A read section that outlasts the value that it borrowed, and gives the workers time to err. */
#include <linux/jiffies.h>

#include "run.h"

#define LINGER_MS 40

static int replace(struct run *run, struct kshape_container *map)
{
	struct text text;
	struct kshape_datum proof = make_proof(0, FORM_LONG_STRING, roll(run), &text);

	return kshape_set_nowait(map, kshape_int(0), to_value(proof));
}

static int outlast_one(struct run *run, struct kshape_container *map)
{
	unsigned long end = jiffies + msecs_to_jiffies(LINGER_MS);
	struct kshape_value borrowed;
	int err = replace(run, map);

	if (err)
		return err;
	borrowed = kshape_get(map, kshape_int(0));
	err = replace(run, map);
	while (time_before(jiffies, end))
		cpu_relax();
	EXPECT(run, is_proof(0, to_datum(borrowed)), "a value changed while it was lent\n");
	return err;
}

int torture_outlast(struct run *run)
{
	struct kshape_store_options options = { .root_type = KSHAPE_MAP };
	struct kshape_store *store = kshape_store_create(&options);
	int err = 0;

	if (IS_ERR(store))
		return PTR_ERR(store);
	while (!err && run->request.rounds--) {
		rcu_read_lock();
		err = outlast_one(run, kshape_to_container(kshape_root(store)));
		rcu_read_unlock();
		cond_resched();
	}
	kshape_store_close(store);
	return is_refusal(err) ? 0 : err;
}
