/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a fragment of a module in the docs may use without declaring it. */
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/skbuff.h>

#include <kshape/atomic.h>
#include <kshape/kshape.h>
#include <kshape/map.h>
#include <kshape/nowait.h>
#include <kshape/object.h>
#include <kshape/site.h>

extern struct kshape_store *store;
extern struct kshape_container *map, *config;
extern struct kshape_counters *counters;
extern struct kshape_site *site;
extern struct kshape_value port;
extern struct sk_buff *skb;
extern unsigned int count;
extern u64 flow;
extern int err;

int report(struct kshape_container *drained);
