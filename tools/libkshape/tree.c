// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making, printing and freeing syntax trees. */
#include <stdlib.h>

#include "parser.h"

#define QUOTE_MAX	60	/* bytes */

/* Return: -EINVAL. */
int kshape_flaw_set(struct kshape_text_error *flaw, size_t line, size_t column,
		    const char *format, va_list arguments)
{
	if (flaw) {
		*flaw = (struct kshape_text_error){ .line = line, .column = column };
		vsnprintf(flaw->reason, sizeof(flaw->reason), format, arguments);
	}
	return -EINVAL;
}

/* Return: Zeros that last as long as the tree, or NULL. */
void *kshape_tree_alloc(struct parser *parser, size_t size)
{
	void *block = calloc(1, size);

	if (block && !kshape_buffer_append(&parser->tree->blocks, &block, sizeof(block)))
		return block;
	free(block);
	parser_fail(parser, -ENOMEM);
	return NULL;
}

void kshape_tree_free(struct kshape_tree *tree)
{
	if (!tree)
		return;
	for (size_t i = 0; i < tree->blocks.size / sizeof(void *); i++)
		free(((void **)tree->blocks.data)[i]);
	kshape_buffer_free(&tree->blocks);
	free(tree);
}

const struct kshape_node *kshape_tree_root(const struct kshape_tree *tree)
{
	return tree->root;
}

struct kshape_node *kshape_node_begin(struct parser *parser, enum kshape_syntax kind,
				      const struct token *start)
{
	struct kshape_node *node = kshape_tree_alloc(parser, sizeof(*node)) ?: &parser->spare;

	*node = (struct kshape_node){
		.kind = kind,
		.text = start->start,
		.line = start->line,
		.column = start->column,
	};
	return node;
}

/* Stretch a node's source over the tokens that have been taken. */
struct kshape_node *kshape_node_end(struct parser *parser, struct kshape_node *node)
{
	if (parser->token.previous_end > node->text)
		node->size = parser->token.previous_end - node->text;
	return node;
}

struct kshape_node *kshape_node_add(struct parser *parser, struct kshape_node *node,
				    struct kshape_node *child)
{
	/* "a + b + c" grows a tall tree with no recursion in the parser. */
	if (child->height >= KSHAPE_NESTING_MAX)
		refuse_nesting(parser);
	if (parser->error)
		return node;
	*(node->last ? &node->last->next : &node->first) = child;
	node->last = child;
	node->count++;
	if (node->height <= child->height)
		node->height = child->height + 1;
	return kshape_node_end(parser, node);
}

const char *kshape_syntax_name(enum kshape_syntax kind)
{
	static const char *const names[KSHAPE_NODE_KINDS] = {
		[KSHAPE_NODE_SCRIPT] = "script",	[KSHAPE_NODE_CONST] = "const",
		[KSHAPE_NODE_LET] = "let",		[KSHAPE_NODE_VAR] = "var",
		[KSHAPE_NODE_HOISTED] = "declaration",	[KSHAPE_NODE_FUNCTION] = "function",
		[KSHAPE_NODE_LITERAL] = "literal",	[KSHAPE_NODE_NAME] = "name",
		[KSHAPE_NODE_HOLE] = "hole",		[KSHAPE_NODE_SPREAD] = "...",
		[KSHAPE_NODE_ARRAY] = "array",		[KSHAPE_NODE_OBJECT] = "object",
		[KSHAPE_NODE_PROPERTY] = "property",	[KSHAPE_NODE_MEMBER] = "member",
		[KSHAPE_NODE_OPTIONAL] = "?.",		[KSHAPE_NODE_CHAIN] = "chain",
		[KSHAPE_NODE_CALL] = "call",		[KSHAPE_NODE_NEW] = "new",
		[KSHAPE_NODE_NATIVE] = "native",	[KSHAPE_NODE_CONDITIONAL] = "?:",
		[KSHAPE_NODE_ASSIGN] = "=",		[KSHAPE_NODE_UPDATE] = "update",
		[KSHAPE_NODE_NOT] = "!",		[KSHAPE_NODE_NEGATE] = "-",
		[KSHAPE_NODE_TYPEOF] = "typeof",	[KSHAPE_NODE_DELETE] = "delete",
		[KSHAPE_NODE_IS_NULLISH] = "== null",	[KSHAPE_NODE_IS_PRESENT] = "!= null",
		[KSHAPE_NODE_AND] = "&&",		[KSHAPE_NODE_OR] = "||",
		[KSHAPE_NODE_COALESCE] = "??",		[KSHAPE_NODE_IN] = "in",
		[KSHAPE_NODE_EQ] = "===",		[KSHAPE_NODE_NE] = "!==",
		[KSHAPE_NODE_LT] = "<",			[KSHAPE_NODE_LE] = "<=",
		[KSHAPE_NODE_GT] = ">",			[KSHAPE_NODE_GE] = ">=",
		[KSHAPE_NODE_ADD] = "+",		[KSHAPE_NODE_SUB] = "-",
		[KSHAPE_NODE_MUL] = "*",		[KSHAPE_NODE_DIV] = "/",
		[KSHAPE_NODE_MOD] = "%",		[KSHAPE_NODE_POWER] = "**",
	};

	return kind < KSHAPE_NODE_KINDS ? names[kind] : "unknown";
}

int kshape_node_print(const struct kshape_node *node, int indent, FILE *out)
{
	int error = 0;

	fprintf(out, "%*s%s", indent, "", kshape_syntax_name(node->kind));
	if (node->value.type) {
		fputc(' ', out);
		if (node->kind == KSHAPE_NODE_LITERAL)
			error = kshape_scalar_print(node->value, out);
		else
			error = kshape_text_print(kshape_as_bytes(&node->value), node->value.len,
						  out);
	}
	fputc('\n', out);
	for (const struct kshape_node *child = node->first; child && !error; child = child->next)
		error = kshape_node_print(child, indent + 2, out);
	return error;
}

int kshape_node_quote(const struct kshape_node *node, FILE *out)
{
	size_t size = 0;
	int error;

	while (size < node->size && size < QUOTE_MAX && !strchr("\r\n", node->text[size]))
		size++;
	while (size && size < node->size && (node->text[size] & 0xc0) == 0x80)
		size--;
	error = kshape_text_print(node->text, size, out);
	if (size < node->size)
		fputs("...", out);
	return error;
}
