// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Count the packets and bytes of each IPv4 flow of UDP or TCP on loopback.  An agent
 * collects them, and loses none, with:
 *
 *	while sleep 10; do kshapectl drain flows --lines; done
 */
#include <linux/ip.h>
#include <linux/module.h>
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <linux/sizes.h>
#include <net/ip.h>
#include <kshape/nowait.h>

#define FLOWS_EXPECTED 4096

/* Every byte is part of the key, so there must be no padding. */
struct flow {
	__be32 source, destination;
	__be16 ports[2];
	u8 protocol;
} __packed;

static struct kshape_store *store;
static struct kshape_counters *counters;

static bool find_flow(const struct sk_buff *skb, struct flow *flow)
{
	const struct iphdr *ip = ip_hdr(skb);

	flow->source = ip->saddr;
	flow->destination = ip->daddr;
	flow->protocol = ip->protocol;
	return (ip->protocol == IPPROTO_UDP || ip->protocol == IPPROTO_TCP) &&
	       !skb_copy_bits(skb, ip_hdrlen(skb), flow->ports, sizeof(flow->ports));
}

/*
 * Hooks run in a read section.  A process can replace the root with anything, so it is looked
 * up for each packet.  What cannot be counted shows as "refused" in "kshapectl stat".
 */
static unsigned int count_packet(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	const s64 amounts[] = { 1, skb->len };
	struct flow flow;

	if (state->in->flags & IFF_LOOPBACK && find_flow(skb, &flow))
		kshape_count(kshape_to_container(kshape_root(store)),
			     kshape_string(&flow, sizeof(flow)), counters, amounts);
	return NF_ACCEPT;
}

static const struct nf_hook_ops hook = {
	.hook = count_packet,
	.pf = NFPROTO_IPV4,
	.hooknum = NF_INET_LOCAL_IN,
	.priority = NF_IP_PRI_FIRST,
};

/* A burst of new flows then need not wait for the table to grow. */
static int reserve_room(void)
{
	struct kshape_container *root;
	int err;

	rcu_read_lock();
	root = kshape_hold(kshape_to_container(kshape_root(store)));
	rcu_read_unlock();
	err = kshape_map_reserve(root, FLOWS_EXPECTED);
	kshape_put(root);
	return err;
}

static int __init flow_counter_init(void)
{
	static const char *const names[] = { "packets", "bytes" };
	static const struct kshape_store_options options = {
		.name = "flows", .root_type = KSHAPE_MAP, .max_bytes = SZ_16M,
	};
	int err;

	store = kshape_store_create(&options);
	if (IS_ERR(store))
		return PTR_ERR(store);
	err = kshape_store_protect(store);
	if (err)
		goto close;
	counters = kshape_counters_create(store, names, ARRAY_SIZE(names));
	err = PTR_ERR_OR_ZERO(counters);
	if (err)
		goto destroy_store;
	err = reserve_room() ?: nf_register_net_hook(&init_net, &hook);
	if (err)
		goto destroy_counters;
	return 0;

destroy_counters:
	kshape_counters_destroy(counters);
destroy_store:
	kshape_store_unprotect(store);
	kshape_store_destroy(store);
close:
	kshape_store_close(store);
	return err;
}
module_init(flow_counter_init);

static void __exit flow_counter_exit(void)
{
	nf_unregister_net_hook(&init_net, &hook);
	/* That does not wait for packets that are in the hook. */
	synchronize_net();
	kshape_counters_destroy(counters);
	kshape_store_unprotect(store);
	kshape_store_destroy(store);
	kshape_store_close(store);
}
module_exit(flow_counter_exit);

MODULE_DESCRIPTION("An example for kshape: counters written in softirq");
MODULE_LICENSE("Dual MIT/GPL");
