// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A dump stops just before a container that is inside itself, so what it gave leads there. */
#include "store.h"
#include "wire.h"

/* A container that has not ended. */
struct open_container {
	uint32_t type;
	size_t whole_items;
	struct wire_item last_item;
};

/* Append the key of the item that comes next in @open.  Return: Whether a path can name it. */
static bool put_next_key(const struct open_container *open, struct kshape_buffer *path)
{
	if (open->type == KSHAPE_ARRAY)
		return !kshape_wire_put(path, kshape_uint(open->whole_items));
	if (open->type == KSHAPE_SET || open->whole_items % 2 == 0 ||
	    kshape_is_container(open->last_item.type))
		return false;
	return !kshape_wire_put(path, wire_item_datum(&open->last_item));
}

/* Return: -EMLINK if a cycle cut the dump in @reader short, or -ELOOP if its depth did. */
int kshape_trace_cycle(struct kshape_reader reader, struct kshape_buffer *path)
{
	struct open_container stack[KSHAPE_DEPTH_MAX];
	struct wire_item item;
	size_t depth = 0;

	while (!wire_next(&reader, &item)) {
		if (kshape_is_container(item.type) && depth < KSHAPE_DEPTH_MAX) {
			stack[depth++] = (struct open_container){ .type = item.type };
			continue;
		}
		if (item.type == KSHAPE_ABSENT && depth)
			item.type = stack[--depth].type;
		if (depth) {
			stack[depth - 1].whole_items++;
			stack[depth - 1].last_item = item;
		}
	}
	if (depth == KSHAPE_DEPTH_MAX)
		return -ELOOP;
	for (size_t level = 0; path && level < depth; level++)
		if (!put_next_key(&stack[level], path))
			break;
	return -EMLINK;
}
