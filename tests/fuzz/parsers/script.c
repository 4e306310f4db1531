// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A script's tree is sound, prints safely, and has functions that compile or are refused. */
#include "target.h"

/* Every name around a function is a string: itself. */
static struct kshape_datum look_up(void *, const struct kshape_datum *name)
{
	return *name;
}

static void check_function(const struct kshape_node *function, size_t size)
{
	struct kshape_text_error where = {};
	struct kshape_code *code;
	int error = kshape_compile_node(function, &(struct kshape_scope){ .lookup = look_up },
					KSHAPE_PROGRAM_STRICT, &code, &where);

	if (error) {
		check_refusal(error, &where, size);
		return;
	}
	check_code(code);
	kshape_code_free(code);
}

/* NOLINTNEXTLINE(misc-no-recursion): no tree is taller than KSHAPE_NESTING_MAX */
static void check_node(const struct kshape_node *node, size_t size, FILE *out)
{
	const struct kshape_node *last = NULL;
	size_t count = 0;

	assert(node->kind < KSHAPE_NODE_KINDS && node->height <= KSHAPE_NESTING_MAX);
	assert(node->size <= size);
	kshape_node_quote(node, out);
	if (node->kind == KSHAPE_NODE_FUNCTION)
		check_function(node, size);
	for (const struct kshape_node *child = node->first; child; child = child->next) {
		assert(child->height < node->height);
		check_node(child, size, out);
		last = child;
		count++;
	}
	assert(node->count == count && node->last == last);
}

static void parse_as(const char *bytes, size_t size, unsigned int flags)
{
	struct kshape_text_error where = {};
	struct kshape_tree *tree;
	struct text printed;
	int error = kshape_parse(bytes, size, flags, &tree, &where);

	if (error == -ENODATA && flags & KSHAPE_PARSE_PROMPT)
		return;
	if (error) {
		check_refusal(error, &where, size);
		return;
	}
	kshape_node_print(kshape_tree_root(tree), 0, start_text(&printed));
	check_node(kshape_tree_root(tree), size, printed.file);
	discard_safe_text(&printed);
	kshape_tree_free(tree);
}

void fuzz(const char *bytes, size_t size)
{
	parse_as(bytes, size, 0);
	parse_as(bytes, size, KSHAPE_PARSE_PROMPT);
}
