// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Writes a value, or each result of a query, as a document, one buffer to a read
 * section.  What is still to be written waits on a stack.  It is only lent while the
 * section lasts, so between sections the dump pins it.
 */
#include <linux/mm.h>
#include <linux/slab.h>

#include "dev/stream.h"
#include "exec/scan.h"

#define BUFFER_BYTES	(32 << 10)
#define READ_ENTRIES	16
/* Stack that one step may need: a key and a value for each entry. */
#define STEP_ROOM	(2 * READ_ENTRIES)
/* Steps in one section, which among holes might never fill the buffer. */
#define STEPS_MAX	1024

struct pending {
	struct kshape_value value;
	struct kshape_cursor cursor;	/* in a container; in a long string, next is an offset */
	u32 holes;			/* to write first, as undefined */
	bool begun;
	u32 outer;			/* once it has begun, the dump's inner before it */
	u64 pins[2];			/* the last section's, and a place for this one's */
};

struct dump {
	struct kshape_stream stream;
	struct kshape_store *store;
	struct kshape_scan *scan;	/* or NULL */
	struct pending *stack;
	u32 count;
	u32 room;
	u32 pinned;			/* the count at the end of the last section */
	u32 depth;
	u32 inner;			/* the innermost open container's place, plus one */
	/* Not on the stack, which many kernels would zero for each container. */
	struct kshape_entry entries[READ_ENTRIES];
};

static void push(struct dump *dump, struct kshape_value value, u32 holes)
{
	struct pending *pending = &dump->stack[dump->count++];

	pending->value = value;
	pending->cursor = (struct kshape_cursor){};
	pending->holes = holes;
	pending->begun = false;
}

/* Return: Whether @value is written whole; if not, nothing is. */
static __always_inline bool write_scalar(struct kshape_stream *stream, struct kshape_value value)
{
	return !kshape_is_container_type(value.type) && kshape_stream_put(stream, value);
}

/* Write the next entries of the container on top, and stack those that must wait. */
static void read_entries(struct dump *dump, struct pending *top)
{
	struct kshape_entry *entries = dump->entries;
	bool is_array = top->value.type == KSHAPE_ARRAY;
	bool has_keys = !is_array, has_values = top->value.type != KSHAPE_SET;
	u64 from = top->cursor.next;
	bool key_written = false;
	unsigned int count, at;

	count = kshape_read(top->value.container, &top->cursor, entries, READ_ENTRIES);
	if (is_array && top->cursor.next > from)
		top->holes = top->cursor.next - (count ? entries[count - 1].key.bits + 1 : from);

	for (at = 0; at < count; at++) {
		if (is_array && entries[at].key.bits != from + at)
			break;
		if (has_keys && !write_scalar(&dump->stream, entries[at].key))
			break;
		if (has_values && !write_scalar(&dump->stream, entries[at].value)) {
			key_written = true;
			break;
		}
	}
	while (count-- > at) {
		u64 expected = count ? entries[count - 1].key.bits + 1 : from;

		if (has_values)
			push(dump, entries[count].value,
			     is_array ? entries[count].key.bits - expected : 0);
		if (has_keys && !(count == at && key_written))
			push(dump, entries[count].key, 0);
	}
}

/* Return: False if the container on top is too deep, or inside itself. */
static bool enter(struct dump *dump, struct pending *top)
{
	u32 open;

	for (open = dump->inner; open; open = dump->stack[open - 1].outer)
		if (dump->stack[open - 1].value.container == top->value.container)
			return false;
	top->outer = dump->inner;
	dump->inner = dump->count;
	return ++dump->depth <= KSHAPE_DEPTH_MAX;
}

/* Do some of what is on top of the stack.  There is room for an item. */
static int step(struct dump *dump)
{
	struct pending *top = &dump->stack[dump->count - 1];
	struct kshape_stream *stream = &dump->stream;
	size_t room = stream->limit - stream->end;
	/* The opening of a literal has a container's type, but is written as a scalar is. */
	bool is_container = kshape_to_container(top->value);

	if (top->holes) {
		room = min_t(size_t, room, top->holes);
		memset(stream->end, KSHAPE_WIRE_UNDEFINED, room);
		stream->end += room;
		top->holes -= room;
	} else if (!top->begun) {
		if (is_container && !enter(dump, top))
			return -ELOOP;
		stream->end = kshape_wire_encode(stream->end, top->value);
		top->begun = true;
		if (!is_container && !kshape_is_long_string(top->value))
			dump->count--;
	} else if (!is_container) {
		room = min_t(size_t, room, top->value.len - top->cursor.next);
		memcpy(stream->end, top->value.bytes + top->cursor.next, room);
		stream->end += room;
		top->cursor.next += room;
		if (top->cursor.next == top->value.len)
			dump->count--;
	} else if (kshape_cursor_done(&top->cursor)) {
		*stream->end++ = KSHAPE_WIRE_END;
		dump->inner = top->outer;
		dump->depth--;
		dump->count--;
	} else {
		read_entries(dump, top);
	}
	return 0;
}

static void pin(struct dump *dump)
{
	u32 i;

	for (i = 0; i < dump->count; i++)
		dump->stack[i].pins[1] = kshape_word_hold(kshape_lender(dump->stack[i].value));
}

static void unpin_older(struct dump *dump)
{
	u32 i;

	for (i = 0; i < dump->pinned; i++)
		kshape_drop(dump->store, dump->stack[i].pins[0]);
	for (i = 0; i < dump->count; i++)
		dump->stack[i].pins[0] = dump->stack[i].pins[1];
	dump->pinned = dump->count;
}

static int grow_stack(struct dump *dump)
{
	u32 room = max(2 * dump->room, 3U * STEP_ROOM + (dump->scan ? KSHAPE_INSTRUCTIONS_MAX : 0));
	struct pending *stack = kvmalloc_array(room, sizeof(*stack), KSHAPE_GFP);

	if (!stack)
		return -ENOMEM;
	if (dump->count)
		memcpy(stack, dump->stack, dump->count * sizeof(*stack));
	kvfree(dump->stack);
	dump->stack = stack;
	dump->room = room;
	return 0;
}

static bool has_step_room(const struct dump *dump)
{
	return dump->room - dump->count >= STEP_ROOM;
}

/* Return: 1 if the stack, which is empty, has been given a result; else as the scan says. */
static int next_result(struct dump *dump)
{
	int ret = dump->scan ? kshape_scan_next(dump->scan) : 0;
	u32 item;

	for (item = ret > 0 ? dump->scan->result.count : 0; item; item--)
		push(dump, dump->scan->result.items[item - 1], 0);
	if (ret == -EDOM)
		dump->stream.fault = dump->scan->fault;
	return ret;
}

static int dump_fill(struct kshape_stream *stream)
{
	struct dump *dump = container_of(stream, struct dump, stream);
	int state = (has_step_room(dump) ? 0 : grow_stack(dump)) ?: 1;
	unsigned int steps;

	rcu_read_lock();
	for (steps = 0; steps < STEPS_MAX && state > 0 && has_step_room(dump) &&
	     stream->limit - stream->end >= KSHAPE_WIRE_ITEM_ROOM; steps++)
		state = dump->count ? step(dump) ?: 1 : next_result(dump);
	pin(dump);
	if (dump->scan)
		kshape_scan_unlock(dump->scan);
	else
		rcu_read_unlock();
	unpin_older(dump);
	return state == -EAGAIN ? 1 : state;
}

static void dump_free(struct kshape_stream *stream)
{
	struct dump *dump = container_of(stream, struct dump, stream);

	dump->count = 0;
	unpin_older(dump);
	if (dump->scan)
		kshape_scan_free(dump->scan);
	kshape_store_close(dump->store);
	kvfree(dump->stack);
	kfree(dump);
}

struct kshape_stream *kshape_dump_scan(struct kshape_store *store, struct kshape_scan *scan)
{
	struct dump *dump;
	int err;

	if (IS_ERR(scan))
		return ERR_CAST(scan);
	dump = kzalloc(sizeof(*dump), KSHAPE_GFP);
	if (!dump) {
		if (scan)
			kshape_scan_free(scan);
		return ERR_PTR(-ENOMEM);
	}
	dump->stream.fill = dump_fill;
	dump->stream.free = dump_free;
	dump->store = store;
	dump->scan = scan;
	refcount_inc(&store->users);
	err = kshape_stream_init(&dump->stream, BUFFER_BYTES) ?: grow_stack(dump);
	if (err)
		kshape_stream_free(&dump->stream);
	return ERR_PTR(err) ?: &dump->stream;
}

struct kshape_stream *kshape_dump(struct kshape_store *store, struct kshape_value value)
{
	struct kshape_stream *stream = kshape_dump_scan(store, NULL);
	struct dump *dump = container_of(stream, struct dump, stream);

	if (IS_ERR(stream))
		return stream;
	push(dump, value, 0);
	pin(dump);
	unpin_older(dump);
	return stream;
}
