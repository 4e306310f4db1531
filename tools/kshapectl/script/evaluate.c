// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Expressions.  An absent value stands for a hole, or for a chain that a "?." has cut short. */
#include "script.h"

static const char *name_text(struct script *script, const struct kshape_datum *name)
{
	return format(script, "%.*s", name->len, kshape_as_bytes(name));
}

static bool is_root(const struct script *script, const struct kshape_datum *name)
{
	return script->has_root && kshape_is_text(name, "root");
}

static struct variable *initialised(struct script *script, const struct kshape_datum *name)
{
	struct variable *variable = find_variable(script, name);

	if (!variable && (statics_of(name) || find_method(constructors, name)))
		throw(script, "TypeError: %s is built in, and is not a value",
		      name_text(script, name));
	if (!variable)
		throw(script, "ReferenceError: %s is not defined%s", name_text(script, name),
		      kshape_is_text(name, "root") ? "; --store binds it" : "");
	if (!variable->value.datum.type)
		throw(script, "ReferenceError: %s is not yet initialised", name_text(script, name));
	return variable;
}

/* The root is read each time, since another process may replace it. */
struct value read_name(struct script *script, const struct kshape_datum *name)
{
	if (is_root(script, name) && !find_variable(script, name))
		return lookup(script, KSHAPE_ROOT, kshape_absent());
	return initialised(script, name)->value;
}

static void write_name(struct script *script, const struct kshape_datum *name, struct value value)
{
	if ((is_root(script, name) && !find_variable(script, name)) ||
	    initialised(script, name)->kind == KSHAPE_NODE_CONST)
		throw(script, "TypeError: %s is a constant", name_text(script, name));
	reassign(script, &initialised(script, name)->value, value);
}

static struct kshape_buffer *evaluate_list(struct script *script, const struct kshape_node *node)
{
	struct kshape_buffer *list = new_buffer(script);

	for (; node; node = node->next) {
		struct iterator iterator;
		struct value item;

		if (node->kind != KSHAPE_NODE_SPREAD) {
			list_add(script, list, evaluate(script, node));
			continue;
		}
		iterator = iterate(script, evaluate(script, node->first));
		while (next_value(script, &iterator, &item))
			list_add(script, list, item);
	}
	return list;
}

static struct value object_literal(struct script *script, const struct kshape_node *node)
{
	struct value object = new_container(script, KSHAPE_OBJECT);

	for (node = node->first; node; node = node->next) {
		struct value first = evaluate(script, node->first);

		if (node->kind == KSHAPE_NODE_SPREAD)
			assign_members(script, object, first);
		else
			set_member(script, object, first, evaluate(script, node->last));
	}
	return object;
}

static struct value invoke(struct script *script, const struct method *method, struct value self,
			   const struct kshape_node *arguments)
{
	const struct kshape_buffer *list = evaluate_list(script, arguments);

	return method->run(&(struct call){ script, self, list_items(list), list_count(list),
					   method->variant });
}

static struct value run_function(const struct call *call)
{
	return call_function(call->script, call->self, argument(call, 0), argument(call, 1));
}

/* Call the function called @name in @methods, which a message shows after @prefix. */
static struct value call_builtin(struct script *script, const struct method *methods,
				 const char *prefix, struct value name,
				 const struct kshape_node *arguments)
{
	const struct method *method = find_method(methods, &name.datum);

	name = to_string(script, name);
	if (!method)
		throw(script, "TypeError: %s%s is not supported", prefix,
		      name_text(script, &name.datum));
	return invoke(script, method, UNDEFINED, arguments);
}

static bool is_undeclared(struct script *script, const struct kshape_node *node)
{
	return node->kind == KSHAPE_NODE_NAME && !find_variable(script, &node->value) &&
	       !is_root(script, &node->value);
}

static struct value call_method(struct script *script, const struct kshape_node *member)
{
	const struct kshape_node *holder = member->first;
	const struct method *method;
	struct value self, key;

	if (is_undeclared(script, holder) && statics_of(&holder->value))
		return call_builtin(script, statics_of(&holder->value),
				    format(script, "%s.", name_text(script, &holder->value)),
				    evaluate(script, member->last), member->next);
	self = evaluate(script, holder);
	if (!self.datum.type)
		return self;
	key = evaluate(script, member->last);
	method = method_of(self, &key.datum);
	if (!method)
		throw(script, "TypeError: %s has no method %s", noun(self), inspect(script, key));
	return invoke(script, method, self, member->next);
}

static struct value evaluate_call(struct script *script, const struct kshape_node *callee)
{
	struct value function;

	if (callee->kind == KSHAPE_NODE_MEMBER)
		return call_method(script, callee);
	if (is_undeclared(script, callee) && find_method(constructors, &callee->value)) {
		/* Object() and Array(), which alone have functions of their own, need no "new". */
		if (!statics_of(&callee->value))
			throw(script, "TypeError: %s needs 'new'",
			      name_text(script, &callee->value));
		return call_builtin(script, constructors, "", scalar(callee->value), callee->next);
	}
	function = evaluate(script, callee);
	if (!function.datum.type)
		return function;
	return invoke(script, &(struct method){ .run = run_function }, function, callee->next);
}

/* @node is "a = b", or for "a += b" the node of "a + b". */
static struct value assign(struct script *script, const struct kshape_node *node)
{
	const struct kshape_node *target = node->first;
	bool is_member = target->kind == KSHAPE_NODE_MEMBER;
	struct value holder = is_member ? evaluate(script, target->first) : UNDEFINED;
	struct value key = is_member ? evaluate(script, target->last) : UNDEFINED, value;

	if (node->kind == KSHAPE_NODE_ASSIGN) {
		value = evaluate(script, node->last);
	} else {
		value = is_member ? get_member(script, holder, key) : evaluate(script, target);
		value = operate(script, node->kind, value, evaluate(script, node->last));
	}
	if (is_member)
		set_member(script, holder, key, value);
	else
		write_name(script, &target->value, value);
	return value;
}

/* For the kinds of node that start by evaluating their first child. */
static struct value continue_from(struct script *script, const struct kshape_node *node,
				  struct value first)
{
	switch (node->kind) {
	case KSHAPE_NODE_MEMBER:
		return first.datum.type ? get_member(script, first, evaluate(script, node->last)) :
					  first;
	case KSHAPE_NODE_OPTIONAL:
		return kshape_is_nullish(first.datum.type) ? scalar(kshape_absent()) : first;
	case KSHAPE_NODE_CHAIN:
		return first.datum.type ? first : UNDEFINED;
	case KSHAPE_NODE_CONDITIONAL:
		return evaluate(script, is_truthy(first) ? node->first->next : node->last);
	case KSHAPE_NODE_AND ... KSHAPE_NODE_OR:
		return is_truthy(first) == (node->kind == KSHAPE_NODE_OR) ? first :
		       evaluate(script, node->last);
	case KSHAPE_NODE_COALESCE:
		return kshape_is_nullish(first.datum.type) ? evaluate(script, node->last) : first;
	default:
		return operate(script, node->kind, first,
			       node->count > 1 ? evaluate(script, node->last) : UNDEFINED);
	}
}

static struct value evaluate_node(struct script *script, const struct kshape_node *node)
{
	const struct kshape_buffer *list;
	struct value holder;

	switch (node->kind) {
	case KSHAPE_NODE_LITERAL:
	case KSHAPE_NODE_HOLE:
		return scalar(node->value);
	case KSHAPE_NODE_NAME:
		return read_name(script, &node->value);
	case KSHAPE_NODE_FUNCTION:
		vet_function(script, node);
		return new_function(script, node);
	case KSHAPE_NODE_ARRAY:
		list = evaluate_list(script, node->first);
		return make_array(script, list_items(list), list_count(list));
	case KSHAPE_NODE_OBJECT:
		return object_literal(script, node);
	case KSHAPE_NODE_CALL:
		return evaluate_call(script, node->first);
	case KSHAPE_NODE_NEW:
		return call_builtin(script, constructors, "new ", scalar(node->value), node->first);
	case KSHAPE_NODE_NATIVE:
		return call_builtin(script, natives, "%", scalar(node->value), node->first);
	case KSHAPE_NODE_ASSIGN:
		return assign(script, node);
	case KSHAPE_NODE_UPDATE:
		return assign(script, node->first);
	case KSHAPE_NODE_DELETE:
		holder = evaluate(script, node->first->first);
		delete_member(script, holder, evaluate(script, node->first->last));
		return BOOLEAN(true);
	default:
		if (node->kind == KSHAPE_NODE_TYPEOF && is_undeclared(script, node->first) &&
		    !statics_of(&node->first->value) &&
		    !find_method(constructors, &node->first->value))
			return TEXT("undefined");
		return continue_from(script, node, evaluate(script, node->first));
	}
}

struct value evaluate(struct script *script, const struct kshape_node *node)
{
	const struct kshape_node *outer = script->node;
	struct value value;

	script->node = node;
	value = evaluate_node(script, node);
	script->node = outer;
	return value;
}
