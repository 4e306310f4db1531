// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations that only objects have. */
#include <kshape/object.h>

#include "dev/op.h"

int kshape_op_define(struct kshape_request *request)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);
	int err = kshape_request_value(request, &value, request->path.followed + 1);

	if (err)
		return err;
	err = kshape_object_define(request->target, request->key, kshape_share_box(value),
				   request->op->flags / KSHAPE_F_ATTRIBUTES(1));
	kshape_drop(request->client->store, kshape_lender(value));
	return err;
}

int kshape_op_attributes(struct kshape_request *request)
{
	struct kshape_value value;
	int attributes;

	rcu_read_lock();
	attributes = kshape_object_own(request->target, request->key, &value);
	rcu_read_unlock();
	return attributes < 0 ? attributes : kshape_reply(request, kshape_int(attributes));
}

int kshape_op_keys(struct kshape_request *request)
{
	return kshape_reply_new(request, kshape_object_keys(request->target));
}

int kshape_op_prototype(struct kshape_request *request)
{
	struct kshape_container *prototype;
	struct kshape_value value;

	if (!kshape_is_object(request->target))
		return -EOPNOTSUPP;
	rcu_read_lock();
	prototype = kshape_object_prototype(request->target);
	value = prototype ? kshape_ref(prototype) : kshape_null();
	return kshape_reply_lent(request, &value, true);
}

int kshape_op_set_prototype(struct kshape_request *request)
{
	struct kshape_value value = kshape_unchecked(&request->op->value);
	int err = kshape_request_value(request, &value, 0);

	if (err)
		return err;
	if (value.type == KSHAPE_OBJECT || value.type == KSHAPE_NULL)
		err = kshape_object_set_prototype(request->target, kshape_to_container(value));
	else
		err = -EDOM;
	kshape_drop(request->client->store, kshape_lender(value));
	return err;
}
