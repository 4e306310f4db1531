// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/mm.h>
#include <linux/slab.h>

#include "dev/datum.h"

/* The longest string that is copied out inside a read section. */
#define DIRECT_COPY_MAX (16 << 10)

void kshape_inbox_empty(struct kshape_inbox *inbox)
{
	while (inbox->extras) {
		inbox->extras--;
		kvfree(inbox->extra[inbox->extras].memory);
		kshape_drop_container(inbox->client->store, inbox->extra[inbox->extras].container);
	}
	inbox->used = 0;
}

static void keep(struct kshape_inbox *inbox, void *memory, struct kshape_container *container)
{
	inbox->extra[inbox->extras].memory = memory;
	inbox->extra[inbox->extras++].container = container;
}

/* Return: A copy of the caller's bytes, or an error pointer. */
const void *kshape_inbox_copy(struct kshape_inbox *inbox, u64 address, u32 len)
{
	void *copy = inbox->bytes + inbox->used;

	if (len <= sizeof(inbox->bytes) - inbox->used) {
		inbox->used += len;
	} else {
		copy = kvmalloc(len, KSHAPE_GFP);
		if (!copy)
			return ERR_PTR(-ENOMEM);
		keep(inbox, copy, NULL);
	}
	return copy_from_user(copy, u64_to_user_ptr(address), len) ? ERR_PTR(-EFAULT) : copy;
}

int __kshape_import_plain(struct kshape_value *value)
{
	if (value->type == KSHAPE_STRING)
		return __kshape_chars(value->chars, value->len) == value->bits ? 0 : -EINVAL;
	if (value->len)
		return -EINVAL;
	if (value->type == KSHAPE_DOUBLE)
		*value = kshape_double(value->bits);
	else if (value->bits > (value->type == KSHAPE_BOOLEAN))
		return -EINVAL;
	return 0;
}

/* Unless this fails, the container is held. */
static int import_handle(struct kshape_client *client, struct kshape_value *value)
{
	struct kshape_container *container;

	if (!kshape_is_container_type(value->type))
		return -EINVAL;
	/* A result without a handle has 0 here, which must not come to mean the root. */
	if (!value->bits || value->bits > U32_MAX)
		return -EBADF;
	container = kshape_handle_hold(client, value->bits);
	if (IS_ERR(container))
		return PTR_ERR(container);
	if (kshape_type(container) != value->type) {
		kshape_drop_container(client->store, container);
		return -EINVAL;
	}
	*value = kshape_ref(container);
	return 0;
}

int kshape_import_cell(struct kshape_inbox *inbox, struct kshape_value *value, bool is_key)
{
	int err;

	if (value->type != KSHAPE_STRING) {
		err = import_handle(inbox->client, value);
		if (!err)
			keep(inbox, NULL, value->container);
		return err;
	}
	if (value->len > (is_key ? KSHAPE_KEY_MAX : KSHAPE_STRING_MAX))
		return is_key ? -ENAMETOOLONG : -EMSGSIZE;
	value->bytes = kshape_inbox_copy(inbox, value->bits, value->len);
	return PTR_ERR_OR_ZERO(value->bytes);
}

static int import_box(struct kshape_store *store, struct kshape_value *value)
{
	struct kshape_string *string = kshape_string_alloc(store, value->len, KSHAPE_WITHIN_QUOTA);

	if (IS_ERR(string))
		return PTR_ERR(string);
	if (copy_from_user(string->bytes, u64_to_user_ptr(value->bits), value->len)) {
		kshape_box_put(store, &string->cell);
		return -EFAULT;
	}
	value->bytes = string->bytes;
	return 0;
}

/* Import a datum into the store's own memory.  Unless this fails, drop what lends it. */
int kshape_import_owned(struct kshape_client *client, struct kshape_value *value)
{
	if (!kshape_needs_cell(*value))
		return kshape_import_plain(value);
	if (value->type == KSHAPE_STRING)
		return import_box(client->store, value);
	return import_handle(client, value);
}

/*
 * Turn a lent value that needs a cell into a datum, as far as a read section
 * allows.  The outbox must have room for it.
 * Return: The hole if that is all, or else a reference for export_end().
 */
static u64 export_begin(struct kshape_outbox *outbox, struct kshape_value *value)
{
	u64 lender = kshape_lender(*value);

	if (value->type == KSHAPE_STRING) {
		if (value->len <= DIRECT_COPY_MAX &&
		    !copy_to_user_nofault(u64_to_user_ptr(outbox->buffer), value->bytes,
					  value->len))
			lender = KSHAPE_HOLE;
		value->bits = outbox->buffer;
		outbox->buffer += value->len;
		outbox->room -= value->len;
		return kshape_word_hold(lender);
	}
	value->len = kshape_size(value->container);
	value->bits = 0;
	return outbox->handles ? kshape_word_hold(lender) : KSHAPE_HOLE;
}

/* Do the part that may sleep, and give up @pin. */
static int export_end(struct kshape_outbox *outbox, struct kshape_value *value, u64 pin)
{
	struct kshape_value pinned = kshape_unpack(pin);
	u32 handle = 0;
	int err = 0;

	if (pinned.type == KSHAPE_STRING) {
		if (copy_to_user(u64_to_user_ptr(value->bits), pinned.bytes, pinned.len))
			err = -EFAULT;
	} else {
		err = kshape_handle_open(outbox->client, pinned.container, &handle);
		value->bits = err ? 0 : handle;
	}
	kshape_drop(outbox->client->store, pin);
	return err;
}

/* Close the handles in datums that the caller will never see. */
void kshape_export_undo(struct kshape_outbox *outbox, const struct kshape_value *values,
			unsigned int count, unsigned int stride)
{
	for (; count; count--, values += stride)
		if (kshape_is_container_type(values->type))
			kshape_handle_close(outbox->client, values->bits);
}

/*
 * Turn at most %KSHAPE_EXPORT_MAX lent values, which the outbox has room for, into
 * datums, and end the read section.  If it fails, no handle is left open.
 */
int kshape_export(struct kshape_outbox *outbox, struct kshape_value *values, unsigned int count,
		  unsigned int stride)
	__releases(RCU)
{
	u64 pins[KSHAPE_EXPORT_MAX];
	unsigned int i;
	int err = 0;

	for (i = 0; i < count; i++)
		pins[i] = kshape_needs_cell(values[i * stride]) ?
			  export_begin(outbox, &values[i * stride]) : KSHAPE_HOLE;
	rcu_read_unlock();
	for (i = 0; i < count; i++)
		if (pins[i] != KSHAPE_HOLE)
			err = export_end(outbox, &values[i * stride], pins[i]) ?: err;
	if (err)
		kshape_export_undo(outbox, values, count, stride);
	return err;
}
