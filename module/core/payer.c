// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "core/memory.h"

/* What a store costs apart from its contents: itself, and its directory in debugfs. */
#define STORE_BYTES SZ_32K

unsigned long kshape_user_max_bytes;
module_param_named(user_max_bytes, kshape_user_max_bytes, ulong, 0644);
MODULE_PARM_DESC(user_max_bytes, "Bytes in all stores of an unprivileged user (a quarter of RAM)");

static DEFINE_MUTEX(payers_lock);
static DEFINE_XARRAY(payers);

void kshape_payers_init(void)
{
	if (!kshape_user_max_bytes)
		kshape_user_max_bytes = kshape_default_quota();
}

static struct kshape_payer *find_or_add(kuid_t uid)
{
	struct kshape_payer *payer = xa_load(&payers, __kuid_val(uid));

	if (payer)
		return payer;
	payer = kzalloc(sizeof(*payer), KSHAPE_GFP);
	if (!payer)
		return NULL;
	payer->uid = uid;
	if (!xa_insert(&payers, __kuid_val(uid), payer, GFP_KERNEL))
		return payer;
	kfree(payer);
	return NULL;
}

static void forget_store(struct kshape_payer *payer)
{
	lockdep_assert_held(&payers_lock);
	if (!--payer->stores)
		kfree(xa_erase(&payers, __kuid_val(payer->uid)));
}

/* Count one more store.  Return: The payer, or an error pointer: -EUSERS or -ENOMEM. */
struct kshape_payer *kshape_payer_join(kuid_t uid)
{
	struct kshape_payer *payer;

	mutex_lock(&payers_lock);
	payer = find_or_add(uid) ?: ERR_PTR(-ENOMEM);
	if (!IS_ERR(payer)) {
		payer->stores++;
		if (!kshape_payer_charge(payer, STORE_BYTES)) {
			forget_store(payer);
			payer = ERR_PTR(-EUSERS);
		}
	}
	mutex_unlock(&payers_lock);
	return payer;
}

void kshape_payer_leave(struct kshape_payer *payer)
{
	if (!payer)
		return;
	mutex_lock(&payers_lock);
	atomic64_sub(STORE_BYTES, &payer->bytes);
	forget_store(payer);
	mutex_unlock(&payers_lock);
}
