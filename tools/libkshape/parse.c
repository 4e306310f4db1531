// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scripts, statements and functions, and what to say of a token that does not belong. */
#include <stdlib.h>

#include "parser.h"
#include "source.h"
#include "unicode.h"

/* JavaScript that is left out.  Each token has a space on both sides. */
static const struct {
	const char *tokens, *advice;
} omissions[] = {
	{ " for while do break continue ", ": there are no loops" },
	{ " if else switch case default ", ": choose a value with '?:'" },
	{ " ++ -- ", ": write '+= 1' or '-= 1'" },
	{ " & | ^ ~ << >> >>> ", ": there are no bitwise operators" },
	{ " ` ", ": there are no template literals" },
	{ " try catch finally throw class extends super this import export await yield ", "" },
	{ " instanceof void with debugger &&= ||= ?\?= ", "" },
};

/* The other words that cannot be names. */
static const char reserved[] = " const let var function return new delete typeof in enum static ";
static const char constants[] = " true false null undefined NaN Infinity ";

static bool is_listed(const struct token *token, const char *list)
{
	size_t size = token->end - token->start;

	for (; token->kind != TOKEN_LITERAL && list[1]; list = strchr(list + 1, ' '))
		if (!strncmp(list + 1, token->start, size) && list[1 + size] == ' ')
			return true;
	return false;
}

static const char *omission_advice(const struct token *token)
{
	for (size_t i = 0; i < COUNT(omissions); i++)
		if (is_listed(token, omissions[i].tokens))
			return omissions[i].advice;
	return NULL;
}

void kshape_refuse_unexpected(struct parser *parser, const char *wanted)
{
	const struct token *token = &parser->token;
	const char *advice = omission_advice(token);
	int size = token->end - token->start < 40 ? token->end - token->start : 40;

	if (token->kind == TOKEN_END && (parser->flags & KSHAPE_PARSE_PROMPT))
		parser_fail(parser, -ENODATA);
	else if (token->kind == TOKEN_END)
		kshape_refuse_token(parser, "expected %s, but the text ends", wanted);
	else if (token->kind == TOKEN_LITERAL)
		kshape_refuse_token(parser, "expected %s, not a %s", wanted,
				    kshape_type_name(token->value.type));
	else if (advice)
		kshape_refuse_token(parser, "'%.*s' is not supported%s", size, token->start,
				    advice);
	else
		kshape_refuse_token(parser, "expected %s, not '%.*s'", wanted, size, token->start);
}

void kshape_expect(struct parser *parser, const char *text)
{
	char wanted[16];

	if (accept(parser, text))
		return;
	snprintf(wanted, sizeof(wanted), "'%s'", text);
	kshape_refuse_unexpected(parser, wanted);
}

/* Take the name of a variable. */
struct kshape_datum kshape_parse_name(struct parser *parser)
{
	struct token token = parser->token;

	if (at(parser, "[") || at(parser, "{"))
		kshape_refuse_token(parser, "destructuring is not supported");
	else if (token.kind != TOKEN_WORD || is_listed(&token, reserved) ||
		 is_listed(&token, constants) || omission_advice(&token))
		kshape_refuse_unexpected(parser, "a name");
	kshape_lex(parser);
	return token.value;
}

/* An arrow function shows itself only after its parameters, so look ahead. */
bool kshape_at_function(struct parser *parser)
{
	struct token start = parser->token;
	bool found;

	if (at(parser, "function"))
		return true;
	if (accept(parser, "(")) {
		while (parser->token.kind == TOKEN_WORD || at(parser, ","))
			kshape_lex(parser);
		found = accept(parser, ")");
	} else {
		found = start.kind == TOKEN_WORD;
		if (found)
			kshape_lex(parser);
	}
	found = found && at(parser, "=>");
	if (!parser->error)
		parser->token = start;
	return found;
}

static void parse_parameter(struct parser *parser, struct kshape_node *function)
{
	struct kshape_node *name = kshape_node_begin(parser, KSHAPE_NODE_NAME, &parser->token);

	if (function->count == 2)
		kshape_refuse_token(parser, "a function takes at most a value and a key");
	else if (function->first && kshape_is_same(&function->first->value, &parser->token.value))
		kshape_refuse_token(parser, "both parameters have this name");
	name->value = kshape_parse_name(parser);
	kshape_node_add(parser, function, kshape_node_end(parser, name));
}

static void parse_body(struct parser *parser, struct kshape_node *function)
{
	kshape_expect(parser, "{");
	if (parser->token.kind != TOKEN_END && !at(parser, "return"))
		kshape_refuse_token(parser,
				    "a function is one expression: write { return ...; }, or ({...}) for an object");
	kshape_expect(parser, "return");
	if (parser->token.starts_line && parser->token.kind != TOKEN_END)
		kshape_refuse_token(parser, "the result must start on the line of its 'return'");
	kshape_node_add(parser, function, kshape_parse_expression(parser));
	accept(parser, ";");
	kshape_expect(parser, "}");
}

struct kshape_node *kshape_parse_function(struct parser *parser)
{
	struct kshape_node *node = kshape_node_begin(parser, KSHAPE_NODE_FUNCTION, &parser->token);
	bool is_arrow = !accept(parser, "function");

	if (!is_arrow && !at(parser, "("))
		node->value = kshape_parse_name(parser);
	if (is_arrow && !at(parser, "(")) {
		parse_parameter(parser, node);
	} else {
		kshape_expect(parser, "(");
		while (!at(parser, ")")) {
			parse_parameter(parser, node);
			if (!accept(parser, ","))
				break;
		}
		kshape_expect(parser, ")");
	}
	if (is_arrow)
		kshape_expect(parser, "=>");
	if (is_arrow && !at(parser, "{"))
		kshape_node_add(parser, node, kshape_parse_expression(parser));
	else
		parse_body(parser, node);
	return kshape_node_end(parser, node);
}

/* "let a, b" becomes two statements. */
static void parse_declarations(struct parser *parser, struct kshape_node *script,
			       enum kshape_syntax kind)
{
	do {
		struct kshape_node *node = kshape_node_begin(parser, kind, &parser->token);

		node->value = kshape_parse_name(parser);
		if (kind == KSHAPE_NODE_CONST || at(parser, "=")) {
			kshape_expect(parser, "=");
			kshape_node_add(parser, node, kshape_parse_expression(parser));
		}
		/* A function takes the name that it is declared with. */
		if (node->first && node->first->kind == KSHAPE_NODE_FUNCTION &&
		    !node->first->value.type)
			node->first->value = node->value;
		kshape_node_add(parser, script, kshape_node_end(parser, node));
	} while (accept(parser, ","));
}

static void parse_statement(struct parser *parser, struct kshape_node *script)
{
	struct token start = parser->token;
	enum kshape_syntax kind = KSHAPE_NODE_CONST;

	if (at(parser, "function")) {
		struct kshape_node *function = kshape_parse_function(parser);
		struct kshape_node *node = wrap(parser, KSHAPE_NODE_HOISTED, &start, function);

		/* With no name, it declares nothing. */
		node->value = function->value;
		kshape_node_add(parser, script, node->value.type ? node : function);
		return;
	}
	if (at(parser, "{") && !(parser->flags & KSHAPE_PARSE_PROMPT))
		kshape_refuse_token(parser, "blocks are not supported");

	while (kind <= KSHAPE_NODE_VAR && !accept(parser, kshape_syntax_name(kind)))
		kind++;
	if (kind <= KSHAPE_NODE_VAR)
		parse_declarations(parser, script, kind);
	else
		kshape_node_add(parser, script, kshape_parse_expression(parser));
	if (parser->token.kind != TOKEN_END && !parser->token.starts_line)
		kshape_expect(parser, ";");
}

static struct kshape_node *parse_script(struct parser *parser)
{
	struct kshape_node *script = kshape_node_begin(parser, KSHAPE_NODE_SCRIPT, &parser->token);

	while (parser->token.kind != TOKEN_END)
		if (!accept(parser, ";"))
			parse_statement(parser, script);
	return script;
}

static struct kshape_node *parse_lone_function(struct parser *parser)
{
	struct token start = parser->token;
	struct kshape_node *node = at(parser, ".") ? NULL : kshape_parse_expression(parser);

	if (!parser->error && (!node || node->kind != KSHAPE_NODE_FUNCTION)) {
		parser->token = start;
		kshape_refuse_token(parser, NOT_A_FUNCTION);
	}
	accept(parser, ";");
	if (parser->token.kind != TOKEN_END)
		kshape_refuse_unexpected(parser, "the end of the function");
	return node;
}

int kshape_parse(const char *text, size_t size, unsigned int flags, struct kshape_tree **tree,
		 struct kshape_text_error *error)
{
	struct parser parser = { .flags = flags, .flaw = error };
	const char *format;
	char *copy;

	parser.tree = calloc(1, sizeof(*parser.tree));
	if (!parser.tree)
		return -ENOMEM;
	copy = kshape_tree_alloc(&parser, size + 1);
	if (copy) {
		parser.end = size ? mempcpy(copy, text, size) : copy;
		if (!strncmp(copy, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
			copy += strlen(BYTE_ORDER_MARK);
		parser.token = (struct token){ .start = copy, .end = copy, .line = 1, .column = 1 };
		format = kshape_name_format(copy, parser.end);
		if (format)
			kshape_refuse_token(&parser, "%s", format);
		kshape_lex(&parser);
		parser.tree->root = flags & KSHAPE_PARSE_FUNCTION ? parse_lone_function(&parser) :
								    parse_script(&parser);
	}
	if (parser.error)
		kshape_tree_free(parser.tree);
	else
		*tree = parser.tree;
	return parser.error;
}
