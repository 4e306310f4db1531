// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Many pairs of one container in one call, a group at a time. */
#include <kshape/atomic.h>

#include "dev/datum.h"
#include "object/object.h"

#define GROUP_PAIRS (KSHAPE_EXPORT_MAX / 2)

static_assert(sizeof(struct kshape_pair) == sizeof(struct kshape_entry));

struct transfer {
	struct kshape_many many;
	struct kshape_container *container;
	struct kshape_outbox outbox;
	struct kshape_inbox inbox;
	u64 need;			/* bytes for the pair that did not fit */
	/* Datums and values by turns.  Each pair is a key and then a value. */
	union {
		struct kshape_entry entries[GROUP_PAIRS];
		struct kshape_value values[2 * GROUP_PAIRS];
	};
};

/* Each does at most @count pairs, and adds them to many.done. */
typedef int group_fn(struct transfer *transfer, unsigned int count);

static void __user *next_pair(const struct transfer *transfer)
{
	return u64_to_user_ptr(transfer->many.pairs +
			       (u64)transfer->many.done * sizeof(struct kshape_pair));
}

/* Return: How many pairs are ready, or the error of the first.  A later one's waits its turn. */
static __always_inline int import_group(struct transfer *transfer, unsigned int count,
					bool with_values)
{
	struct kshape_inbox *inbox = &transfer->inbox;
	unsigned int i;
	int err = 0;

	if (copy_from_user(transfer->entries, next_pair(transfer),
			   count * sizeof(struct kshape_pair)))
		return -EFAULT;
	for (i = 0; i < count && !inbox->extras; i++) {
		struct kshape_entry *entry = &transfer->entries[i];

		/* Start a new group rather than allocate. */
		if (inbox->used && inbox->used + (u64)entry->key.len > sizeof(inbox->bytes))
			break;
		err = kshape_import(inbox, &entry->key, true);
		if (with_values && !err)
			err = kshape_import(inbox, &entry->value, false);
		if (err)
			break;
	}
	return i ?: err;
}

/* Return: How many of @count entries fit in the buffer. */
static unsigned int count_fitting(struct transfer *transfer, unsigned int count, bool with_keys)
{
	u64 room = transfer->outbox.room;
	unsigned int i;

	for (i = 0; i < count; i++) {
		u64 need = kshape_room_for(transfer->entries[i].value);

		if (with_keys)
			need += kshape_room_for(transfer->entries[i].key);
		if (need > room) {
			transfer->need = need;
			break;
		}
		room -= need;
	}
	return i;
}

static int write_values(struct transfer *transfer, unsigned int count)
{
	struct kshape_pair __user *pairs = next_pair(transfer);
	/* UBSAN checks an index into the array itself with a call, which user access forbids. */
	const struct kshape_entry *entries = transfer->entries;
	unsigned int i;

	if (!user_write_access_begin(pairs, count * sizeof(*pairs)))
		return -EFAULT;
	for (i = 0; i < count; i++) {
		unsafe_put_user(entries[i].value.bits, &pairs[i].value.bits, fault);
		unsafe_put_user(entries[i].value.type, &pairs[i].value.type, fault);
		unsafe_put_user(entries[i].value.len, &pairs[i].value.len, fault);
	}
	user_write_access_end();
	return 0;
fault:
	user_write_access_end();
	return -EFAULT;
}

static int write_group(struct transfer *transfer, unsigned int count, bool with_keys)
{
	if (!with_keys)
		return write_values(transfer, count);
	if (copy_to_user(next_pair(transfer), transfer->entries,
			 count * sizeof(struct kshape_pair)))
		return -EFAULT;
	return 0;
}

/* Deliver all of @count lent entries, which fit, or none.  Ends the read section. */
static noinline int export_cells(struct transfer *transfer, unsigned int count, bool with_keys)
	__releases(RCU)
{
	struct kshape_value *values = transfer->values + !with_keys;
	unsigned int stride = with_keys ? 1 : 2;
	int err = kshape_export(&transfer->outbox, values, 2 * count / stride, stride);

	if (err)
		return err;
	err = write_group(transfer, count, with_keys);
	if (err)
		kshape_export_undo(&transfer->outbox, values, 2 * count / stride, stride);
	return err;
}

static __always_inline bool any_cells(const struct transfer *transfer, unsigned int count,
				      bool with_keys)
{
	u32 types = 0, lens = 0;
	unsigned int i;

	BUILD_BUG_ON(KSHAPE_STRING != 7 || KSHAPE_INLINE_MAX != 8);
	for (i = 0; i < count; i++) {
		const struct kshape_entry *entry = &transfer->entries[i];

		types |= entry->value.type | (with_keys ? entry->key.type : 0);
		lens |= entry->value.len | (with_keys ? entry->key.len : 0);
	}
	return types > KSHAPE_STRING || lens > KSHAPE_INLINE_MAX;
}

/* Return: How many of @count lent entries were delivered, or an error.  Ends the read section. */
static __always_inline int export_group(struct transfer *transfer, unsigned int count,
					bool with_keys, bool all_or_none)
	__releases(RCU)
{
	unsigned int fitting;

	if (likely(!any_cells(transfer, count, with_keys))) {
		rcu_read_unlock();
		return write_group(transfer, count, with_keys) ?: count;
	}
	fitting = count_fitting(transfer, count, with_keys);
	if (!fitting || (all_or_none && fitting < count)) {
		rcu_read_unlock();
		return -ENOBUFS;
	}
	return export_cells(transfer, fitting, with_keys) ?: fitting;
}

/* Return: How many of @count keys one read section may look up, or an error if none. */
static int count_affordable(struct transfer *transfer, unsigned int count)
{
	unsigned int i;
	u64 work = 0;

	for (i = 0; i < count; i++)
		if (kshape_check_name(transfer->container, transfer->entries[i].key, &work))
			break;
	return i ?: -ENAMETOOLONG;
}

static int get_group(struct transfer *transfer, unsigned int count)
{
	int ret = import_group(transfer, count, false);

	if (ret < 0)
		return ret;
	rcu_read_lock();
	if (kshape_is_object(transfer->container))
		ret = count_affordable(transfer, ret);
	if (ret < 0) {
		rcu_read_unlock();
		return ret;
	}
	kshape_get_many(transfer->container, transfer->entries, ret);
	ret = export_group(transfer, ret, false, false);
	if (ret < 0)
		return ret;
	transfer->many.done += ret;
	return 0;
}

static int set_group(struct transfer *transfer, unsigned int count)
{
	int ret = import_group(transfer, count, true);

	if (ret < 0)
		return ret;
	ret = kshape_set_many(transfer->container, transfer->entries, ret, &count);
	transfer->many.done += count;
	return ret;
}

/* The pairs of a group lie on at most two pages. */
static bool is_writable(const struct transfer *transfer, unsigned int count)
{
	struct kshape_pair __user *pairs = next_pair(transfer);

	BUILD_BUG_ON(GROUP_PAIRS * sizeof(*pairs) > PAGE_SIZE);
	return !put_user(transfer->entries[0].key.len, &pairs[0].key.len) &&
	       !put_user(transfer->entries[count - 1].value.len, &pairs[count - 1].value.len);
}

static int add_group(struct transfer *transfer, unsigned int count)
{
	int ret = import_group(transfer, count, true);

	if (ret < 0)
		return ret;
	/* Fail now, and not after work that could not be reported. */
	if (!is_writable(transfer, ret))
		return -EFAULT;
	ret = kshape_add_many(transfer->container, transfer->entries, ret, &count);
	ret = write_values(transfer, count) ?: ret;
	transfer->many.done += count;
	return ret;
}

static bool writes(group_fn *group)
{
	return group == set_group || group == add_group;
}

/* The cursor moves only past what is delivered, so a group that does not fit is read again. */
static int read_group(struct transfer *transfer, unsigned int count)
{
	struct kshape_cursor cursor;
	int ret;

	do {
		cursor = transfer->many.cursor;
		rcu_read_lock();
		count = kshape_read(transfer->container, &cursor, transfer->entries, count);
		ret = export_group(transfer, count, true, true);
		count /= 2;
	} while (ret == -ENOBUFS && count);
	if (ret < 0)
		return ret;
	/* A cursor that follows must not end in a call that found something. */
	if (transfer->many.done && cursor.flags & KSHAPE_CURSOR_FOLLOW &&
	    kshape_cursor_done(&cursor))
		transfer->many.count = transfer->many.done;
	else
		transfer->many.cursor = cursor;
	transfer->many.done += ret;
	return 0;
}

static bool is_valid(const struct kshape_many *many, group_fn *group)
{
	u32 cursor_flags = KSHAPE_CURSOR_FOLLOW | KSHAPE_CURSOR_STARTED | KSHAPE_CURSOR_DONE |
			   KSHAPE_CURSOR_ALL;

	if (many->flags & ~(writes(group) ? 0 : KSHAPE_F_HANDLES))
		return false;
	if (group == read_group)
		return !(many->cursor.flags & ~cursor_flags);
	return !memchr_inv(&many->cursor, 0, sizeof(many->cursor));
}

static int run_groups(struct transfer *transfer, group_fn *group)
{
	struct kshape_many *many = &transfer->many;
	int err = 0;

	while (!err && many->done < many->count && !kshape_cursor_done(&many->cursor)) {
		err = kshape_yield() ?: group(transfer, min(many->count - many->done, GROUP_PAIRS));
		kshape_inbox_empty(&transfer->inbox);
	}
	if (err != -ENOBUFS)
		return err;
	if (many->done)
		return 0;
	many->buffer_size = transfer->need;
	return err;
}

static int report_progress(struct kshape_many __user *theirs, const struct kshape_many *many)
{
	if (put_user(many->done, &theirs->done) ||
	    put_user(many->buffer_size, &theirs->buffer_size) ||
	    copy_to_user(&theirs->cursor, &many->cursor, sizeof(many->cursor)))
		return -EFAULT;
	return 0;
}

static int transfer_many(struct kshape_client *client, void __user *arg, size_t size,
			 group_fn *group)
{
	struct transfer transfer;
	struct kshape_many *many = &transfer.many;
	int err = kshape_fetch(many, sizeof(*many), arg, size);

	if (err)
		return err;
	/* Fail now, and not after work that could not be reported. */
	many->done = 0;
	if (report_progress(arg, many))
		return -EFAULT;
	if (!is_valid(many, group))
		return -EINVAL;
	if (writes(group) && !client->writable)
		return -EROFS;
	transfer.container = kshape_handle_hold(client, many->handle);
	if (IS_ERR(transfer.container))
		return PTR_ERR(transfer.container);
	transfer.outbox = (struct kshape_outbox){ client, many->buffer, many->buffer_size,
						  many->flags & KSHAPE_F_HANDLES };
	kshape_inbox_init(&transfer.inbox, client);

	err = run_groups(&transfer, group);
	kshape_drop_container(client->store, transfer.container);
	return report_progress(arg, many) ?: err;
}

int kshape_cmd_get_many(struct kshape_client *client, void __user *arg, size_t size)
{
	return transfer_many(client, arg, size, get_group);
}

int kshape_cmd_set_many(struct kshape_client *client, void __user *arg, size_t size)
{
	return transfer_many(client, arg, size, set_group);
}

int kshape_cmd_add_many(struct kshape_client *client, void __user *arg, size_t size)
{
	return transfer_many(client, arg, size, add_group);
}

int kshape_cmd_read(struct kshape_client *client, void __user *arg, size_t size)
{
	return transfer_many(client, arg, size, read_group);
}
