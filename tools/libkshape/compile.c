// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Syntax tree to bytecode.  A node is compiled for its value, for a branch on its truth,
 * or as the result.  Each may use the register @to and all above it.
 */
#include <math.h>

#include "code.h"

#define FIRST_TEMPORARY	2

/* The instruction of each operator that has one; for "&&" and the like, what skips its right. */
static const uint8_t codes[KSHAPE_NODE_KINDS] = {
	[KSHAPE_NODE_NOT] = KSHAPE_BC_NOT,		[KSHAPE_NODE_NEGATE] = KSHAPE_BC_NEGATE,
	[KSHAPE_NODE_TYPEOF] = KSHAPE_BC_TYPEOF,	[KSHAPE_NODE_IN] = KSHAPE_BC_IN,
	[KSHAPE_NODE_IS_NULLISH] = KSHAPE_BC_IS_NULLISH,
	[KSHAPE_NODE_AND] = KSHAPE_BC_JUMP_FALSE,	[KSHAPE_NODE_OR] = KSHAPE_BC_JUMP_TRUE,
	[KSHAPE_NODE_COALESCE] = KSHAPE_BC_JUMP_PRESENT,
	[KSHAPE_NODE_EQ] = KSHAPE_BC_EQ,		[KSHAPE_NODE_NE] = KSHAPE_BC_NE,
	[KSHAPE_NODE_LT] = KSHAPE_BC_LT,		[KSHAPE_NODE_LE] = KSHAPE_BC_LE,
	[KSHAPE_NODE_GT] = KSHAPE_BC_GT,		[KSHAPE_NODE_GE] = KSHAPE_BC_GE,
	[KSHAPE_NODE_ADD] = KSHAPE_BC_ADD,		[KSHAPE_NODE_SUB] = KSHAPE_BC_SUB,
	[KSHAPE_NODE_MUL] = KSHAPE_BC_MUL,		[KSHAPE_NODE_DIV] = KSHAPE_BC_DIV,
	[KSHAPE_NODE_MOD] = KSHAPE_BC_MOD,
};

static unsigned int value(struct compiler *compiler, const struct kshape_node *node,
			  unsigned int to);

static void value_into(struct compiler *compiler, const struct kshape_node *node, unsigned int to)
{
	unsigned int operand = value(compiler, node, to);

	if (operand != to)
		kshape_emit(compiler, node, KSHAPE_BC_MOVE, to, operand, 0);
}

/* Go to @label if @node's truth is @when. */
static void branch(struct compiler *compiler, const struct kshape_node *node, bool when,
		   struct label *label, unsigned int to)
{
	uint8_t code = when ? KSHAPE_BC_JUMP_TRUE : KSHAPE_BC_JUMP_FALSE;
	struct label skip = {};

	if (node->kind == KSHAPE_NODE_NOT) {
		branch(compiler, node->first, !when, label, to);
	} else if (node->kind == KSHAPE_NODE_AND || node->kind == KSHAPE_NODE_OR) {
		bool decisive = node->kind == KSHAPE_NODE_OR;

		branch(compiler, node->first, decisive, decisive == when ? label : &skip, to);
		branch(compiler, node->last, when, label, to);
		kshape_place_label(compiler, &skip);
	} else if (node->kind == KSHAPE_NODE_IS_NULLISH || node->kind == KSHAPE_NODE_IS_PRESENT) {
		code = when == (node->kind == KSHAPE_NODE_IS_NULLISH) ? KSHAPE_BC_JUMP_NULLISH :
									KSHAPE_BC_JUMP_PRESENT;
		kshape_emit_jump(compiler, node, code, value(compiler, node->first, to), label);
	} else {
		kshape_emit_jump(compiler, node, code, value(compiler, node, to), label);
	}
}

static unsigned int variable(struct compiler *compiler, const struct kshape_node *node)
{
	const struct kshape_node *function = compiler->code->function;
	const char *name = kshape_as_bytes(&node->value);
	int size = node->value.len < 40 ? node->value.len : 40;
	struct kshape_datum outer = {};

	for (const struct kshape_node *known = function->first; known->next; known = known->next)
		if (kshape_is_same(&known->value, &node->value))
			return known != function->first;
	if (compiler->scope)
		outer = compiler->scope->lookup(compiler->scope->context, &node->value);
	if (!outer.type)
		kshape_refuse_node(compiler, node, "'%.*s' is not defined; a string needs quotes",
				   size, name);
	else if (outer.type > KSHAPE_STRING)
		kshape_refuse_node(compiler, node,
				   "a function can take only scalars from around it, and '%.*s' is not one",
				   size, name);
	return compiler->error ? 0 : kshape_constant(compiler, node, outer);
}

static unsigned int operate(struct compiler *compiler, const struct kshape_node *node, uint8_t code,
			    const struct kshape_node *left, unsigned int to)
{
	unsigned int a = value(compiler, left, to);
	unsigned int b = left == node->last ? 0 : value(compiler, node->last, to + (a == to));

	if (code == KSHAPE_BC_INDEX && b >= KSHAPE_CONSTANT &&
	    compiler->constants[b - KSHAPE_CONSTANT].type == KSHAPE_STRING)
		code = KSHAPE_BC_GET;
	return kshape_emit(compiler, node, code, to, a, b);
}

/* [1, 2].includes(x) is x === 1 || x === 2, except that it finds NaN. */
static unsigned int one_of(struct compiler *compiler, const struct kshape_node *call,
			   const struct kshape_node *list, unsigned int to)
{
	unsigned int sought = value(compiler, call->last, to + 1);
	struct label end = {};

	for (const struct kshape_node *item = list->first; item; item = item->next) {
		unsigned int known = value(compiler, item, to);

		if (known < KSHAPE_CONSTANT)
			kshape_refuse_node(compiler, item, "this list takes only constants");
		else if (compiler->constants[known - KSHAPE_CONSTANT].type == KSHAPE_DOUBLE &&
			 isnan(kshape_as_double(&compiler->constants[known - KSHAPE_CONSTANT])))
			kshape_emit(compiler, call, KSHAPE_BC_NE, to, sought, sought);
		else
			kshape_emit(compiler, call, KSHAPE_BC_EQ, to, sought, known);
		if (item->next)
			kshape_emit_jump(compiler, call, KSHAPE_BC_JUMP_TRUE, to, &end);
	}
	kshape_place_label(compiler, &end);
	return list->first ? to : kshape_constant(compiler, call, kshape_bool(false));
}

static unsigned int method_call(struct compiler *compiler, const struct kshape_node *node,
				unsigned int to)
{
	const struct kshape_node *member = node->first;
	bool is_named = member->kind == KSHAPE_NODE_MEMBER &&
			member->last->kind == KSHAPE_NODE_LITERAL;
	bool includes = is_named && kshape_is_text(&member->last->value, "includes");

	if (!includes && !(is_named && kshape_is_text(&member->last->value, "startsWith")))
		kshape_refuse_node(compiler, is_named ? member->last : node,
				   "a function can call only startsWith and includes");
	else if (node->count != 2)
		kshape_refuse_node(compiler, member->last,
				   "in a function, this method takes one argument");
	else if (includes && member->first->kind == KSHAPE_NODE_ARRAY)
		return one_of(compiler, node, member->first, to);
	else
		return operate(compiler, node,
			       includes ? KSHAPE_BC_INCLUDES : KSHAPE_BC_STARTS_WITH, member->first,
			       to);
	return 0;
}

/* Whether a chain's keys and arguments are all constants or names, which cannot fail. */
static bool is_plain_chain(const struct kshape_node *node)
{
	if (node->kind != KSHAPE_NODE_MEMBER && node->kind != KSHAPE_NODE_CALL &&
	    node->kind != KSHAPE_NODE_OPTIONAL)
		return true;
	return (node->count == 1 || !node->last->count) && is_plain_chain(node->first);
}

/* Outside strict mode every read is optional, so a jump is only for skipping what might fail. */
static unsigned int chain(struct compiler *compiler, const struct kshape_node *node,
			  unsigned int to)
{
	bool jumps = (compiler->code->header.flags & KSHAPE_PROGRAM_STRICT) ||
		     !is_plain_chain(node->first);
	struct label *outer = compiler->chain_end, cut = {}, end = {};

	compiler->chain_end = jumps ? &cut : NULL;
	value_into(compiler, node->first, to);
	compiler->chain_end = outer;
	if (jumps) {
		kshape_emit_jump(compiler, node, KSHAPE_BC_JUMP, 0, &end);
		kshape_place_label(compiler, &cut);
		kshape_emit(compiler, node, KSHAPE_BC_MOVE, to,
			    kshape_constant(compiler, node, kshape_undefined()), 0);
		kshape_place_label(compiler, &end);
	}
	return to;
}

static unsigned int unsupported(struct compiler *compiler, const struct kshape_node *node)
{
	if (node->kind == KSHAPE_NODE_ARRAY || node->kind == KSHAPE_NODE_OBJECT)
		kshape_refuse_node(compiler, node,
				   "an %s literal can be only the function's result, or part of it",
				   kshape_syntax_name(node->kind));
	else if (node->kind == KSHAPE_NODE_ASSIGN || node->kind == KSHAPE_NODE_UPDATE)
		kshape_refuse_node(compiler, node,
				   "a function cannot assign; to compare, write '==='");
	else
		kshape_refuse_node(compiler, node, "'%s' is not supported in a function",
				   kshape_syntax_name(node->kind));
	return 0;
}

/* Return: The operand that has @node's value: a constant, a parameter or @to. */
static unsigned int value(struct compiler *compiler, const struct kshape_node *node,
			  unsigned int to)
{
	struct label otherwise = {}, end = {};

	switch (node->kind) {
	case KSHAPE_NODE_LITERAL:
		return kshape_constant(compiler, node, node->value);
	case KSHAPE_NODE_NAME:
		return variable(compiler, node);
	case KSHAPE_NODE_MEMBER:
		return operate(compiler, node, KSHAPE_BC_INDEX, node->first, to);
	case KSHAPE_NODE_CALL:
		return method_call(compiler, node, to);
	case KSHAPE_NODE_CHAIN:
		return chain(compiler, node, to);
	case KSHAPE_NODE_OPTIONAL:
		to = value(compiler, node->first, to);
		if (compiler->chain_end)
			kshape_emit_jump(compiler, node, KSHAPE_BC_JUMP_NULLISH, to,
					 compiler->chain_end);
		return to;
	case KSHAPE_NODE_IS_PRESENT:
		operate(compiler, node, KSHAPE_BC_IS_NULLISH, node->first, to);
		return kshape_emit(compiler, node, KSHAPE_BC_NOT, to, to, 0);
	case KSHAPE_NODE_AND ... KSHAPE_NODE_COALESCE:
		value_into(compiler, node->first, to);
		kshape_emit_jump(compiler, node, codes[node->kind], to, &end);
		break;
	case KSHAPE_NODE_CONDITIONAL:
		branch(compiler, node->first, false, &otherwise, to);
		value_into(compiler, node->first->next, to);
		kshape_emit_jump(compiler, node, KSHAPE_BC_JUMP, 0, &end);
		kshape_place_label(compiler, &otherwise);
		break;
	default:
		if (!codes[node->kind])
			return unsupported(compiler, node);
		return operate(compiler, node, codes[node->kind], node->first, to);
	}
	value_into(compiler, node->last, to);
	kshape_place_label(compiler, &end);
	return to;
}

static void output(struct compiler *compiler, const struct kshape_node *node, unsigned int depth);

static void output_property(struct compiler *compiler, const struct kshape_node *object,
			    const struct kshape_node *property, unsigned int depth)
{
	const struct kshape_node *key = property->first;

	if (key->kind != KSHAPE_NODE_LITERAL || key->value.type != KSHAPE_STRING)
		kshape_refuse_node(compiler, key, "in a function, a key is a name or a string");
	for (const struct kshape_node *other = object->first; other != property;
	     other = other->next)
		if (kshape_is_same(&other->first->value, &key->value))
			kshape_refuse_node(compiler, key, "this key is repeated");
	output(compiler, key, depth);
	output(compiler, property->last, depth);
}

static void output_literal(struct compiler *compiler, const struct kshape_node *node,
			   unsigned int depth)
{
	uint8_t code =
		node->kind == KSHAPE_NODE_ARRAY ? KSHAPE_BC_OPEN_ARRAY : KSHAPE_BC_OPEN_OBJECT;

	if (depth == KSHAPE_LITERAL_DEPTH_MAX)
		kshape_refuse_node(compiler, node,
				   "literals nest deeper than the limit of %d levels",
				   KSHAPE_LITERAL_DEPTH_MAX);
	kshape_emit(compiler, node, code, 0, 0, 0);
	for (const struct kshape_node *item = node->first; item && !compiler->error;
	     item = item->next)
		if (item->kind == KSHAPE_NODE_PROPERTY)
			output_property(compiler, node, item, depth + 1);
		else
			output(compiler, item, depth + 1);
	kshape_emit(compiler, node, KSHAPE_BC_CLOSE, 0, 0, 0);
}

static bool is_logic(const struct kshape_node *node)
{
	return node->kind >= KSHAPE_NODE_AND && node->kind <= KSHAPE_NODE_COALESCE;
}

static bool may_give_literal(const struct kshape_node *node)
{
	if (node->kind == KSHAPE_NODE_CONDITIONAL && may_give_literal(node->first->next))
		return true;
	if (node->kind == KSHAPE_NODE_CONDITIONAL || is_logic(node))
		return may_give_literal(node->last);
	return node->kind == KSHAPE_NODE_ARRAY || node->kind == KSHAPE_NODE_OBJECT;
}

/* Write @node as the result or, inside @depth literals, as part of it. */
static void output(struct compiler *compiler, const struct kshape_node *node, unsigned int depth)
{
	const struct kshape_node *second = node->last;
	struct label otherwise = {}, end = {};
	unsigned int operand = 0;

	if (node->kind == KSHAPE_NODE_ARRAY || node->kind == KSHAPE_NODE_OBJECT) {
		output_literal(compiler, node, depth);
		return;
	}
	if (node->kind == KSHAPE_NODE_CONDITIONAL) {
		branch(compiler, node->first, false, &otherwise, FIRST_TEMPORARY);
		second = node->first->next;
	} else if (may_give_literal(node)) {
		operand = value(compiler, node->first, FIRST_TEMPORARY);
		kshape_emit_jump(compiler, node, codes[node->kind], operand, &otherwise);
	} else {
		kshape_emit(compiler, node, KSHAPE_BC_OUTPUT, 0,
			    value(compiler, node, FIRST_TEMPORARY), 0);
		return;
	}

	output(compiler, second, depth);
	/* A whole result ends the function. */
	if (depth)
		kshape_emit_jump(compiler, node, KSHAPE_BC_JUMP, 0, &end);
	kshape_place_label(compiler, &otherwise);
	if (is_logic(node))
		kshape_emit(compiler, node, KSHAPE_BC_OUTPUT, 0, operand, 0);
	else
		output(compiler, node->last, depth);
	kshape_place_label(compiler, &end);
}

void kshape_compile_result(struct compiler *compiler, const struct kshape_node *node)
{
	output(compiler, node, 0);
}
