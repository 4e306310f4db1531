/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What the lexer and the parts of the parser share.  The first error sticks, and from
 * then on every token is the end, so no caller has to check for one.
 */
#ifndef LIBKSHAPE_PARSER_H
#define LIBKSHAPE_PARSER_H

#include <errno.h>
#include <stdarg.h>

#include "buffer.h"
#include "libkshape-syntax.h"

#define NOT_A_FUNCTION "expected a function, such as u => u.age > 30"

/* @blocks holds a pointer to each piece of memory that the tree owns. */
struct kshape_tree {
	struct kshape_node *root;
	struct kshape_buffer blocks;
};

enum token_kind {
	TOKEN_END,
	TOKEN_WORD,
	TOKEN_LITERAL,
	TOKEN_SYMBOL,
};

struct token {
	enum token_kind kind;
	const char *start, *end;
	const char *previous_end;
	struct kshape_datum value;
	bool starts_line;
	size_t line, column;
};

struct parser {
	struct token token;
	const char *end;		/* of the text, where there is a NUL */
	unsigned int flags;
	unsigned int depth;
	struct kshape_tree *tree;
	struct kshape_node spare;	/* stands in for a node that could not be made */
	int error;
	struct kshape_text_error *flaw;
};

/* lexer.c */
void kshape_lex(struct parser *parser);
__attribute__((format(printf, 2, 3)))
void kshape_refuse_token(struct parser *parser, const char *format, ...);

/* lex-literal.c: each returns the end of the literal that starts the token. */
const char *kshape_lex_number(struct parser *parser);
const char *kshape_lex_string(struct parser *parser);

/* tree.c */
void *kshape_tree_alloc(struct parser *parser, size_t size);
struct kshape_node *kshape_node_begin(struct parser *parser, enum kshape_syntax kind,
				      const struct token *start);
struct kshape_node *kshape_node_end(struct parser *parser, struct kshape_node *node);
struct kshape_node *kshape_node_add(struct parser *parser, struct kshape_node *node,
				    struct kshape_node *child);
__attribute__((format(printf, 4, 0)))
int kshape_flaw_set(struct kshape_text_error *flaw, size_t line, size_t column,
		    const char *format, va_list arguments);

/* parse.c */
void kshape_refuse_unexpected(struct parser *parser, const char *wanted);
void kshape_expect(struct parser *parser, const char *text);
struct kshape_datum kshape_parse_name(struct parser *parser);
bool kshape_at_function(struct parser *parser);
struct kshape_node *kshape_parse_function(struct parser *parser);

/* parse-operator.c */
struct kshape_node *kshape_parse_expression(struct parser *parser);

/* parse-operand.c */
struct kshape_node *kshape_parse_operand(struct parser *parser);

/* Whether the token is this word or symbol. */
static inline bool at(const struct parser *parser, const char *text)
{
	const struct token *token = &parser->token;

	return (size_t)(token->end - token->start) == strlen(text) &&
	       !memcmp(token->start, text, strlen(text));
}

static inline bool accept(struct parser *parser, const char *text)
{
	bool found = at(parser, text);

	if (found)
		kshape_lex(parser);
	return found;
}

static inline void parser_fail(struct parser *parser, int error)
{
	parser->error = parser->error ?: error;
	parser->token.kind = TOKEN_END;
	parser->token.end = parser->token.start;
}

/* Make a node of @kind that starts at @start and has @child first. */
static inline struct kshape_node *wrap(struct parser *parser, enum kshape_syntax kind,
				       const struct token *start, struct kshape_node *child)
{
	return kshape_node_add(parser, kshape_node_begin(parser, kind, start), child);
}

static inline void refuse_nesting(struct parser *parser)
{
	kshape_refuse_token(parser, "nested deeper than the limit of %d levels",
			    KSHAPE_NESTING_MAX);
}

#endif /* LIBKSHAPE_PARSER_H */
