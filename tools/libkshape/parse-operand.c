// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What operators work on: literals, names, members and calls. */
#include <math.h>

#include "parser.h"

/* Take the token as a node that has a value and no children. */
static struct kshape_node *take_leaf(struct parser *parser, enum kshape_syntax kind,
				     struct kshape_datum value)
{
	struct kshape_node *node = kshape_node_begin(parser, kind, &parser->token);

	node->value = value;
	kshape_lex(parser);
	return kshape_node_end(parser, node);
}

/* Take a word as a string.  After a dot or a '%', even a reserved one will do. */
static struct kshape_node *take_word(struct parser *parser)
{
	if (parser->token.kind != TOKEN_WORD)
		kshape_refuse_unexpected(parser, "a name");
	return take_leaf(parser, KSHAPE_NODE_LITERAL, parser->token.value);
}

static struct kshape_node *parse_variable(struct parser *parser)
{
	struct kshape_node *node = kshape_node_begin(parser, KSHAPE_NODE_NAME, &parser->token);

	node->value = kshape_parse_name(parser);
	return kshape_node_end(parser, node);
}

static struct kshape_node *parse_enclosed(struct parser *parser, const char *closer)
{
	struct kshape_node *node = kshape_parse_expression(parser);

	kshape_expect(parser, closer);
	return node;
}

static struct kshape_node *parse_argument(struct parser *parser)
{
	struct token start = parser->token;

	if (accept(parser, "..."))
		return wrap(parser, KSHAPE_NODE_SPREAD, &start, kshape_parse_expression(parser));
	return kshape_parse_expression(parser);
}

static struct kshape_node *parse_element(struct parser *parser)
{
	if (at(parser, ","))
		return kshape_node_begin(parser, KSHAPE_NODE_HOLE, &parser->token);
	return parse_argument(parser);
}

static struct kshape_node *parse_property(struct parser *parser)
{
	struct token start = parser->token;
	struct kshape_node *key, *node;

	if (at(parser, "..."))
		return parse_argument(parser);
	if (accept(parser, "["))
		key = parse_enclosed(parser, "]");
	else if (start.kind == TOKEN_LITERAL)
		key = take_leaf(parser, KSHAPE_NODE_LITERAL, start.value);
	else
		key = take_word(parser);
	node = wrap(parser, KSHAPE_NODE_PROPERTY, &start, key);

	/* {x} is {x: x}. */
	if (start.kind == TOKEN_WORD && (at(parser, ",") || at(parser, "}"))) {
		parser->token = start;
		return kshape_node_add(parser, node, parse_variable(parser));
	}
	if (at(parser, "(") || (parser->token.kind == TOKEN_WORD &&
				(kshape_is_text(&key->value, "get") ||
				 kshape_is_text(&key->value, "set"))))
		kshape_refuse_token(parser, "methods and accessors are not supported");
	kshape_expect(parser, ":");
	return kshape_node_add(parser, node, kshape_parse_expression(parser));
}

/* Add what lies between two brackets to @node.  The last item may have a comma too. */
static struct kshape_node *parse_list(struct parser *parser, struct kshape_node *node,
				      const char *opener, const char *closer,
				      struct kshape_node *(*parse_item)(struct parser *))
{
	kshape_expect(parser, opener);
	while (!at(parser, closer)) {
		kshape_node_add(parser, node, parse_item(parser));
		if (!accept(parser, ","))
			break;
	}
	kshape_expect(parser, closer);
	return kshape_node_end(parser, node);
}

/* "new Map()" and "%DebugPrint(a)". */
static struct kshape_node *parse_builtin(struct parser *parser, enum kshape_syntax kind)
{
	struct kshape_node *node = kshape_node_begin(parser, kind, &parser->token);

	kshape_lex(parser);
	node->value = take_word(parser)->value;
	if (kind == KSHAPE_NODE_NEW && !at(parser, "("))
		return kshape_node_end(parser, node);
	return parse_list(parser, node, "(", ")", parse_argument);
}

/* Return: The value that the token spells, or %KSHAPE_ABSENT. */
static struct kshape_datum literal_value(const struct parser *parser)
{
	if (parser->token.kind == TOKEN_LITERAL)
		return parser->token.value;
	if (at(parser, "true") || at(parser, "false"))
		return kshape_bool(at(parser, "true"));
	if (at(parser, "NaN") || at(parser, "Infinity"))
		return kshape_double(at(parser, "NaN") ? NAN : INFINITY);
	if (at(parser, "null"))
		return kshape_null();
	return at(parser, "undefined") ? kshape_undefined() : (struct kshape_datum){};
}

static struct kshape_node *parse_primary(struct parser *parser)
{
	const struct token *token = &parser->token;
	struct kshape_datum value = literal_value(parser);
	struct kshape_node *node;

	if (value.type)
		return take_leaf(parser, KSHAPE_NODE_LITERAL, value);
	if (at(parser, "["))
		return parse_list(parser, kshape_node_begin(parser, KSHAPE_NODE_ARRAY, token),
				  "[", "]", parse_element);
	if (at(parser, "{"))
		return parse_list(parser, kshape_node_begin(parser, KSHAPE_NODE_OBJECT, token),
				  "{", "}", parse_property);
	if (at(parser, "new") || at(parser, "%"))
		return parse_builtin(parser,
				     at(parser, "%") ? KSHAPE_NODE_NATIVE : KSHAPE_NODE_NEW);
	if (accept(parser, "(")) {
		node = parse_enclosed(parser, ")");
		node->parenthesised = true;
		return node;
	}
	if (at(parser, "/"))
		kshape_refuse_token(parser, "regular expressions are not supported");
	else if (at(parser, "+"))
		kshape_refuse_token(parser, "unary '+' is not supported: there is no coercion");
	else if (token->kind != TOKEN_WORD)
		kshape_refuse_unexpected(parser, "an expression");
	return parse_variable(parser);
}

struct kshape_node *kshape_parse_operand(struct parser *parser)
{
	struct token start = parser->token;
	struct kshape_node *node = parse_primary(parser), *key;
	bool is_chain = false;

	for (;;) {
		bool optional = at(parser, "?.");

		if (optional) {
			node = wrap(parser, KSHAPE_NODE_OPTIONAL, &start, node);
			is_chain = true;
			kshape_lex(parser);
		}
		if (at(parser, "(")) {
			node = parse_list(parser, wrap(parser, KSHAPE_NODE_CALL, &start, node),
					  "(", ")", parse_argument);
			continue;
		}
		if (accept(parser, "["))
			key = parse_enclosed(parser, "]");
		else if (optional || accept(parser, "."))
			key = take_word(parser);
		else
			return is_chain ? wrap(parser, KSHAPE_NODE_CHAIN, &start, node) : node;
		node = kshape_node_add(parser, wrap(parser, KSHAPE_NODE_MEMBER, &start, node), key);
	}
}
