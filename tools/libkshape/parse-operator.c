// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Expressions, by the precedence of their operators. */
#include <ctype.h>

#include "parser.h"

/* Higher binds tighter. */
static const uint8_t precedences[KSHAPE_NODE_KINDS] = {
	[KSHAPE_NODE_COALESCE] = 1,
	[KSHAPE_NODE_OR] = 2,
	[KSHAPE_NODE_AND] = 3,
	[KSHAPE_NODE_IS_NULLISH ... KSHAPE_NODE_IS_PRESENT] = 4,
	[KSHAPE_NODE_EQ ... KSHAPE_NODE_NE] = 4,
	[KSHAPE_NODE_LT ... KSHAPE_NODE_IN] = 5,
	[KSHAPE_NODE_ADD ... KSHAPE_NODE_SUB] = 6,
	[KSHAPE_NODE_MUL ... KSHAPE_NODE_MOD] = 7,
	[KSHAPE_NODE_POWER] = 8,
};

/* Return: The kind from @first to @last that the token spells with @suffix after it, or 0. */
static enum kshape_syntax spelled(const struct parser *parser, enum kshape_syntax first,
				  enum kshape_syntax last, const char *suffix)
{
	for (enum kshape_syntax kind = first; kind <= last; kind++) {
		char text[16];

		stpcpy(stpcpy(text, kshape_syntax_name(kind)), suffix);
		if (at(parser, text))
			return kind;
	}
	return 0;
}

static enum kshape_syntax binary_operator(const struct parser *parser)
{
	const struct token *token = &parser->token;

	/* With no semicolon before it, %DebugPrint still starts a statement. */
	if (token->starts_line && at(parser, "%") && isupper((unsigned char)*token->end))
		return 0;
	if (at(parser, "==") || at(parser, "!="))
		return at(parser, "==") ? KSHAPE_NODE_IS_NULLISH : KSHAPE_NODE_IS_PRESENT;
	return spelled(parser, KSHAPE_NODE_AND, KSHAPE_NODE_POWER, "");
}

/* Refuse a token that has been taken. */
static void refuse_at(struct parser *parser, const struct token *token, const char *reason)
{
	if (!parser->error)
		parser->token = *token;
	kshape_refuse_token(parser, "%s", reason);
}

static void descend(struct parser *parser)
{
	if (++parser->depth > KSHAPE_NESTING_MAX)
		refuse_nesting(parser);
}

static struct kshape_node *parse_unary(struct parser *parser)
{
	enum kshape_syntax kind = spelled(parser, KSHAPE_NODE_NOT, KSHAPE_NODE_DELETE, "");
	struct token start = parser->token;
	struct kshape_node *operand, *node;

	if (!kind)
		return kshape_parse_operand(parser);
	kshape_lex(parser);
	descend(parser);
	operand = parse_unary(parser);
	parser->depth--;
	if (at(parser, "**"))
		kshape_refuse_token(parser, "what comes before '**' needs parentheses");
	if (kind == KSHAPE_NODE_DELETE && operand->kind != KSHAPE_NODE_MEMBER)
		refuse_at(parser, &start, "'delete' takes a property or an element");

	if (kind != KSHAPE_NODE_NEGATE || !kshape_is_number(operand->value.type))
		return wrap(parser, kind, &start, operand);
	node = kshape_node_begin(parser, KSHAPE_NODE_LITERAL, &start);
	node->value = kshape_number(-kshape_as_number(&operand->value));
	return kshape_node_end(parser, node);
}

static bool is_bare_logic(const struct kshape_node *node)
{
	return (node->kind == KSHAPE_NODE_AND || node->kind == KSHAPE_NODE_OR) &&
	       !node->parenthesised;
}

/* Return: What is compared with null, which is all that "==" can do without coercion. */
static struct kshape_node *loose_operand(struct parser *parser, const struct token *operator,
					 struct kshape_node *left, struct kshape_node *right)
{
	if (kshape_is_nullish(right->value.type))
		return left;
	if (!kshape_is_nullish(left->value.type))
		refuse_at(parser, operator, *operator->start == '=' ?
			  "'==' is supported only with null; write '==='" :
			  "'!=' is supported only with null; write '!=='");
	return right;
}

/* Parse operands joined by operators that bind tighter than @floor. */
static struct kshape_node *parse_binary(struct parser *parser, unsigned int floor)
{
	struct token start = parser->token;
	struct kshape_node *left = parse_unary(parser), *right;
	enum kshape_syntax kind;

	while (precedences[kind = binary_operator(parser)] > floor) {
		struct token operator = parser->token;

		kshape_lex(parser);
		descend(parser);
		right = parse_binary(parser, precedences[kind] - (kind == KSHAPE_NODE_POWER));
		parser->depth--;
		if (kind == KSHAPE_NODE_COALESCE && (is_bare_logic(left) || is_bare_logic(right)))
			refuse_at(parser, &operator, "'?\?' beside '&&' or '||' needs parentheses");
		if (kind == KSHAPE_NODE_IS_NULLISH || kind == KSHAPE_NODE_IS_PRESENT)
			left = wrap(parser, kind, &start,
				    loose_operand(parser, &operator, left, right));
		else
			left = kshape_node_add(parser, wrap(parser, kind, &start, left), right);
	}
	return left;
}

static struct kshape_node *parse_assignment(struct parser *parser)
{
	struct token start = parser->token;
	struct kshape_node *node = parse_binary(parser, 0);
	enum kshape_syntax update = spelled(parser, KSHAPE_NODE_ADD, KSHAPE_NODE_POWER, "=");

	if (accept(parser, "?")) {
		node = wrap(parser, KSHAPE_NODE_CONDITIONAL, &start, node);
		kshape_node_add(parser, node, kshape_parse_expression(parser));
		kshape_expect(parser, ":");
		return kshape_node_add(parser, node, kshape_parse_expression(parser));
	}
	if (at(parser, "=>"))
		refuse_at(parser, &start,
			  "parameters are plain names: destructuring and defaults are not supported");
	if (!update && !at(parser, "="))
		return node;

	if (node->kind != KSHAPE_NODE_NAME && node->kind != KSHAPE_NODE_MEMBER)
		refuse_at(parser, &start, "only a name, a property or an element can be assigned");
	kshape_lex(parser);
	node = wrap(parser, update ?: KSHAPE_NODE_ASSIGN, &start, node);
	kshape_node_add(parser, node, kshape_parse_expression(parser));
	return update ? wrap(parser, KSHAPE_NODE_UPDATE, &start, node) : node;
}

struct kshape_node *kshape_parse_expression(struct parser *parser)
{
	struct kshape_node *node;

	descend(parser);
	node = kshape_at_function(parser) ? kshape_parse_function(parser) :
					    parse_assignment(parser);
	parser->depth--;
	return node;
}
