// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The dictionary form: a node for each element, in a latched tree.  Unlike a hash
 * table it gives elements in index order, so a walk never pays for the holes.
 */
#include <linux/kcsan-checks.h>
#include <linux/rbtree_latch.h>

#include "array/elements.h"

struct node {
	struct latch_tree_node link;
	u64 slot;		/* changes only while the store is private */
	u64 word;
};

static_assert(sizeof(struct node) == KSHAPE_SPARSE_NODE_BYTES);

struct sparse {
	struct latch_tree_root tree;
	struct kshape_store *store;
};

struct search {
	u64 slot;
	struct node *best;
};

static struct sparse *sparse_of(const struct kshape_elements *elements)
{
	return (struct sparse *)elements->slots;
}

static struct node *node_of(struct latch_tree_node *link)
{
	return container_of(link, struct node, link);
}

static __always_inline bool is_less(struct latch_tree_node *a, struct latch_tree_node *b)
{
	return node_of(a)->slot < node_of(b)->slot;
}

/* A pass that is retried may leave a node that has just gone, which a reader may see. */
static __always_inline int compare(void *key, struct latch_tree_node *link)
{
	struct node *node = node_of(link);
	struct search *search = key;

	if (node->slot < search->slot)
		return 1;
	if (!search->best || node->slot <= search->best->slot)
		search->best = node;
	return node->slot == search->slot ? 0 : -1;
}

static const struct latch_tree_ops tree_ops = { is_less, compare };

/* Readers race with this by design, and retry; the kernel's latch does not tell KCSAN so. */
static void change_tree(struct sparse *sparse, struct node *node, bool insert)
{
	kcsan_nestable_atomic_begin();
	if (insert)
		latch_tree_insert(&node->link, &sparse->tree, &tree_ops);
	else
		latch_tree_erase(&node->link, &sparse->tree, &tree_ops);
	kcsan_nestable_atomic_end();
}

static struct node *first_from(const struct kshape_elements *elements, u64 slot)
{
	struct search search = { .slot = slot };

	latch_tree_find(&search, &sparse_of(elements)->tree, &tree_ops);
	return search.best;
}

static struct node *node_at(const struct kshape_elements *elements, u64 slot)
{
	struct node *node = first_from(elements, slot);

	return node && node->slot == slot ? node : NULL;
}

/* For the writer, which sees both copies of the tree the same. */
static struct node *node_after(struct node *node)
{
	return rb_entry_safe(rb_next(&node->link.node[0]), struct node, link.node[0]);
}

static size_t sparse_bytes(u32 capacity)
{
	return sizeof(struct sparse);
}

static int sparse_reset(struct kshape_store *store, struct kshape_elements *elements)
{
	*sparse_of(elements) = (struct sparse){ .store = store };
	seqcount_latch_init(&sparse_of(elements)->tree.seq);
	return 0;
}

static void release_node(struct kshape_reaper *reaper, void *item)
{
	struct node *node = item;

	kshape_reap(reaper, node->word);
	kshape_free(reaper->store, node, sizeof(*node));
}

static void sparse_release(struct kshape_reaper *reaper, struct kshape_elements *elements)
{
	struct node *node, *next;

	rbtree_postorder_for_each_entry_safe(node, next, &sparse_of(elements)->tree.tree[0],
					     link.node[0])
		release_node(reaper, node);
	sparse_reset(reaper->store, elements);
}

static u64 sparse_word(const struct kshape_elements *elements, u64 slot)
{
	struct node *node = node_at(elements, slot);

	return node ? READ_ONCE(node->word) : KSHAPE_HOLE;
}

static struct kshape_value sparse_load(const struct kshape_elements *elements, u64 slot)
{
	return kshape_unpack(sparse_word(elements, slot));
}

static u64 sparse_next(const struct kshape_elements *elements, u64 slot)
{
	struct node *node = first_from(elements, slot);

	return node ? node->slot : U64_MAX;
}

/* A raw element is a node, so storing it cannot fail.  Takes over @word, even if it fails. */
int kshape_sparse_wrap(struct kshape_store *store, u64 word, enum kshape_budget budget, u64 *raw)
{
	struct node *node = kshape_alloc_as(store, sizeof(*node), budget);

	if (IS_ERR(node)) {
		kshape_drop(store, word);
		return PTR_ERR(node);
	}
	node->word = word;
	*raw = (unsigned long)node;
	return 0;
}

void kshape_sparse_discard(struct kshape_store *store, u64 raw)
{
	kshape_release_now(store, release_node, (struct node *)raw);
}

static int sparse_encode(struct kshape_store *store, u32 kind, struct kshape_value value, u64 *raw)
{
	u64 word;

	return kshape_pack(store, value, &word) ?:
	       kshape_sparse_wrap(store, word, KSHAPE_WITHIN_QUOTA, raw);
}

static void sparse_store(struct kshape_elements *elements, u64 slot, u64 raw)
{
	struct node *old = node_at(elements, slot), *node = (struct node *)raw;
	struct sparse *sparse = sparse_of(elements);

	if (old) {
		kshape_retire(sparse->store, kshape_word_replace(&old->word, node->word));
		kshape_free(sparse->store, node, sizeof(*node));
		return;
	}
	node->slot = slot;
	change_tree(sparse, node, true);
}

static void erase_range(struct kshape_elements *elements, u64 slot, u64 end)
{
	struct sparse *sparse = sparse_of(elements);
	struct node *node, *next;

	for (node = first_from(elements, slot); node && node->slot < end; node = next) {
		next = node_after(node);
		change_tree(sparse, node, false);
		kshape_defer(sparse->store, release_node, node);
		cond_resched();
	}
}

static void sparse_punch(struct kshape_elements *elements, u64 slot, u32 count)
{
	erase_range(elements, slot, slot + count);
}

/* Only the tail of a private store moves.  Its order stays, so the tree does too. */
static void sparse_move(struct kshape_elements *to, u64 to_slot, const struct kshape_elements *from,
			u64 from_slot, u32 count)
{
	struct node *node;

	erase_range(to, to_slot, from_slot);
	for (node = first_from(to, from_slot); node; node = node_after(node)) {
		node->slot += to_slot - from_slot;
		cond_resched();
	}
}

static void sparse_forget(struct kshape_elements *elements)
{
	erase_range(elements, 0, elements->window.head);
	erase_range(elements, (u64)elements->window.head + elements->window.length, U64_MAX);
}

const struct kshape_form kshape_sparse_form = {
	.bytes = sparse_bytes,
	.init = sparse_reset,
	.release = sparse_release,
	.load = sparse_load,
	.word = sparse_word,
	.next = sparse_next,
	.encode = sparse_encode,
	.store = sparse_store,
	.punch = sparse_punch,
	.move = sparse_move,
	.forget = sparse_forget,
};
