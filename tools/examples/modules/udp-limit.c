// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Drop the long UDP datagrams that reach some ports on loopback.  A process pushes the rules,
 * and each packet meets all of the old ones or all of the new:
 *
 *	echo '{"rules": [{"port": 5000, "max_length": 512}]}' | kshapectl load udp-limit
 */
#include <linux/ip.h>
#include <linux/module.h>
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <linux/sizes.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <kshape/array.h>
#include <kshape/site.h>

/* The process chooses how many rules there are, but not how long a packet takes. */
#define RULES_MAX 16U

enum { RULES, PORT, MAX_LENGTH, SITES };

static struct kshape_store *store;
static struct kshape_site *sites[SITES];

/* What is not an object has no properties, so reads chain with no check between them. */
static struct kshape_value property(struct kshape_value object, unsigned int site)
{
	return kshape_site_get(sites[site], kshape_to_container(object));
}

/* The first rule for the port decides.  One that makes no sense is passed over. */
static bool is_allowed(u16 port, u32 length)
{
	struct kshape_container *rules = kshape_to_container(property(kshape_root(store), RULES));
	u32 count = min(kshape_size(rules), RULES_MAX), i;

	for (i = 0; i < count; i++) {
		struct kshape_value rule = kshape_array_at(rules, i), max;

		if (!kshape_equal(property(rule, PORT), kshape_int(port)))
			continue;
		max = property(rule, MAX_LENGTH);
		if (max.type == KSHAPE_INT && max.integer >= 0)
			return length <= max.integer;
	}
	return true;
}

/* Hooks run in a read section. */
static unsigned int judge_packet(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	unsigned int start = ip_hdrlen(skb);
	struct udphdr udp;

	if (!(state->in->flags & IFF_LOOPBACK) || ip_hdr(skb)->protocol != IPPROTO_UDP ||
	    skb_copy_bits(skb, start, &udp, sizeof(udp)))
		return NF_ACCEPT;
	return is_allowed(ntohs(udp.dest), skb->len - start - sizeof(udp)) ? NF_ACCEPT : NF_DROP;
}

static const struct nf_hook_ops hook = {
	.hook = judge_packet,
	.pf = NFPROTO_IPV4,
	.hooknum = NF_INET_LOCAL_IN,
	.priority = NF_IP_PRI_FILTER,
};

static int create_sites(void)
{
	static const char *const names[SITES] = {
		[RULES] = "rules", [PORT] = "port", [MAX_LENGTH] = "max_length",
	};
	unsigned int i;

	for (i = 0; i < SITES; i++) {
		struct kshape_site *site = kshape_site_create(store, kshape_text(names[i]));

		if (IS_ERR(site))
			return PTR_ERR(site);
		sites[i] = site;
	}
	return 0;
}

static void end_store(void)
{
	unsigned int i;

	for (i = 0; i < SITES; i++)
		kshape_site_destroy(sites[i]);
	kshape_store_unprotect(store);
	kshape_store_destroy(store);
	kshape_store_close(store);
}

static int __init udp_limit_init(void)
{
	static const struct kshape_store_options options = {
		.name = "udp-limit", .max_bytes = SZ_1M,
	};
	int err;

	store = kshape_store_create(&options);
	if (IS_ERR(store))
		return PTR_ERR(store);
	err = kshape_store_protect(store);
	if (err) {
		kshape_store_close(store);
		return err;
	}
	err = create_sites() ?: nf_register_net_hook(&init_net, &hook);
	if (err)
		end_store();
	return err;
}
module_init(udp_limit_init);

static void __exit udp_limit_exit(void)
{
	nf_unregister_net_hook(&init_net, &hook);
	/* That does not wait for packets that are in the hook. */
	synchronize_net();
	end_store();
}
module_exit(udp_limit_exit);

MODULE_DESCRIPTION("An example for kshape: pushed config, read through inline caches");
MODULE_LICENSE("Dual MIT/GPL");
