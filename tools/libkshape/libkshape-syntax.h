/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libkshape: turning the source of functions and scripts into syntax trees. */
#ifndef LIBKSHAPE_SYNTAX_H
#define LIBKSHAPE_SYNTAX_H

#include "libkshape-text.h"

/* No tree is taller, so a walk over one may recurse. */
#define KSHAPE_NESTING_MAX	400

/* Each kind of node, with its children. */
enum kshape_syntax {
	KSHAPE_NODE_SCRIPT,		/* statements */
	KSHAPE_NODE_CONST,		/* a declaration of @value: its initialiser, if any */
	KSHAPE_NODE_LET,
	KSHAPE_NODE_VAR,
	KSHAPE_NODE_HOISTED,		/* the same, for "function f() {}" */
	KSHAPE_NODE_FUNCTION,		/* called @value: parameters, then the result */
	KSHAPE_NODE_LITERAL,		/* @value */
	KSHAPE_NODE_NAME,		/* @value */
	KSHAPE_NODE_HOLE,
	KSHAPE_NODE_SPREAD,		/* what is spread */
	KSHAPE_NODE_ARRAY,		/* elements */
	KSHAPE_NODE_OBJECT,		/* properties and spreads */
	KSHAPE_NODE_PROPERTY,		/* key, value */
	KSHAPE_NODE_MEMBER,		/* holder, key */
	KSHAPE_NODE_OPTIONAL,		/* what comes before a "?." */
	KSHAPE_NODE_CHAIN,		/* all that a "?." can cut short */
	KSHAPE_NODE_CALL,		/* callee, arguments */
	KSHAPE_NODE_NEW,		/* of the type @value: arguments */
	KSHAPE_NODE_NATIVE,		/* a call of %@value: arguments */
	KSHAPE_NODE_CONDITIONAL,	/* test, then, else */
	KSHAPE_NODE_ASSIGN,		/* target, value */
	KSHAPE_NODE_UPDATE,		/* for "a += b", the node of "a + b" */
	/* One operand. */
	KSHAPE_NODE_NOT,
	KSHAPE_NODE_NEGATE,
	KSHAPE_NODE_TYPEOF,
	KSHAPE_NODE_DELETE,
	KSHAPE_NODE_IS_NULLISH,
	KSHAPE_NODE_IS_PRESENT,
	/* Two operands. */
	KSHAPE_NODE_AND,
	KSHAPE_NODE_OR,
	KSHAPE_NODE_COALESCE,
	KSHAPE_NODE_EQ,
	KSHAPE_NODE_NE,
	KSHAPE_NODE_LT,
	KSHAPE_NODE_LE,
	KSHAPE_NODE_GT,
	KSHAPE_NODE_GE,
	KSHAPE_NODE_IN,
	KSHAPE_NODE_ADD,
	KSHAPE_NODE_SUB,
	KSHAPE_NODE_MUL,
	KSHAPE_NODE_DIV,
	KSHAPE_NODE_MOD,
	KSHAPE_NODE_POWER,
	KSHAPE_NODE_KINDS
};

/**
 * struct kshape_node - one construct
 * @kind: which
 * @value: a scalar or a name, if its kind has one; else %KSHAPE_ABSENT
 * @first: its first child, or NULL
 * @last: its last child, or NULL
 * @next: its parent's next child, or NULL
 * @count: how many children it has
 * @height: levels below it
 * @parenthesised: whether it is written in parentheses
 * @text: its source
 * @size: bytes at @text
 * @line: where it starts, from 1
 * @column: where in that line, in characters from 1
 */
struct kshape_node {
	enum kshape_syntax kind;
	struct kshape_datum value;
	struct kshape_node *first, *last, *next;
	size_t count;
	unsigned int height;
	bool parenthesised;
	const char *text;
	size_t size;
	size_t line, column;
};

struct kshape_tree;

/* The text is one function, which is the root; otherwise the root is a script. */
#define KSHAPE_PARSE_FUNCTION	(1U << 0)
/* A statement may start with an object literal, and text that stops short gives -ENODATA. */
#define KSHAPE_PARSE_PROMPT	(1U << 1)

/**
 * kshape_parse() - turn JavaScript into a syntax tree
 * @text: UTF-8, with or without a byte-order mark; the tree has its own copy
 * @size: bytes at @text
 * @flags: %KSHAPE_PARSE_FUNCTION, %KSHAPE_PARSE_PROMPT or 0
 * @tree: set to the tree, on success
 * @error: filled in after -EINVAL, unless NULL.  It may quote a name from the text
 */
int kshape_parse(const char *text, size_t size, unsigned int flags, struct kshape_tree **tree,
		 struct kshape_text_error *error);

/**
 * kshape_tree_root() - find the outermost node, which lasts as long as its tree
 * @tree: the tree
 */
const struct kshape_node *kshape_tree_root(const struct kshape_tree *tree);

/**
 * kshape_tree_free() - release a tree and its nodes
 * @tree: the tree, or NULL
 */
void kshape_tree_free(struct kshape_tree *tree);

/**
 * kshape_syntax_name() - name a kind of node: "member", "&&" and so on
 * @kind: the kind
 */
const char *kshape_syntax_name(enum kshape_syntax kind);

/**
 * kshape_node_print() - write a node and those below it, one a line, safe for a terminal
 * @node: the node
 * @indent: spaces before it; each level has two more
 * @out: where to
 */
int kshape_node_print(const struct kshape_node *node, int indent, FILE *out);

/**
 * kshape_node_quote() - write the start of a node's source on one line, safe for a terminal
 * @node: the node
 * @out: where to
 */
int kshape_node_quote(const struct kshape_node *node, FILE *out);

/* Whether @datum is the string @text. */
static inline bool kshape_is_text(const struct kshape_datum *datum, const char *text)
{
	return datum->type == KSHAPE_STRING && datum->len == strlen(text) &&
	       !memcmp(kshape_as_bytes(datum), text, datum->len);
}

/* Whether two scalars have the same type and bits: NaN is NaN, and -0 is not 0. */
static inline bool kshape_is_same(const struct kshape_datum *a, const struct kshape_datum *b)
{
	if (a->type != b->type || a->len != b->len)
		return false;
	return a->type == KSHAPE_STRING ? !memcmp(kshape_as_bytes(a), kshape_as_bytes(b), a->len) :
					  a->bits == b->bits;
}

/* A number as a store would give it back: an integer if one holds it. */
static inline struct kshape_datum kshape_number(long double value)
{
	struct kshape_datum inexact = kshape_double((double)value);

	/* The sign of a NaN is the processor's whim. */
	if (__builtin_isnan(value))
		return kshape_double(__builtin_nan(""));
	if (value >= -0x1p63L && value < 0 && value == (int64_t)value)
		return kshape_int((int64_t)value);
	if (!(inexact.bits >> 63) && value < 0x1p64L && value == (uint64_t)value)
		return kshape_uint((uint64_t)value);
	return inexact;
}

/* A number of any type, with no rounding where a long double has 64 bits of precision. */
static inline long double kshape_as_number(const struct kshape_datum *datum)
{
	if (datum->type == KSHAPE_INT)
		return (int64_t)datum->bits;
	return datum->type == KSHAPE_UINT ? (long double)datum->bits : kshape_as_double(datum);
}

static inline bool kshape_is_number(uint32_t type)
{
	return type >= KSHAPE_INT && type <= KSHAPE_DOUBLE;
}

static inline bool kshape_is_nullish(uint32_t type)
{
	return type == KSHAPE_UNDEFINED || type == KSHAPE_NULL;
}

#endif /* LIBKSHAPE_SYNTAX_H */
