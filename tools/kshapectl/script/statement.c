// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Statements and the variables that they declare. */
#include <search.h>
#include <stdlib.h>

#include "script.h"

/* A variable starts with its name, so a name alone can be looked for. */
static int compare_names(const void *a, const void *b)
{
	const struct kshape_datum *x = a, *y = b;

	if (x->len != y->len)
		return x->len < y->len ? -1 : 1;
	return memcmp(kshape_as_bytes(x), kshape_as_bytes(y), x->len);
}

struct variable *find_variable(struct script *script, const struct kshape_datum *name)
{
	struct variable **entry = tfind(name, &script->variables, compare_names);

	return entry ? *entry : NULL;
}

void free_variables(struct script *script)
{
	while (script->variables) {
		struct variable *variable = *(struct variable **)script->variables;

		tdelete(variable, &script->variables, compare_names);
		release(script, variable->value.cell);
		free(variable);
	}
}

static bool is_declaration(const struct kshape_node *node)
{
	return node->kind >= KSHAPE_NODE_CONST && node->kind <= KSHAPE_NODE_HOISTED;
}

static struct variable *new_variable(struct script *script, const struct kshape_node *node)
{
	struct variable *variable = malloc(sizeof(*variable));

	if (variable)
		*variable = (struct variable){ .name = node->value, .kind = node->kind };
	if (!variable || !tsearch(variable, &script->variables, compare_names)) {
		free(variable);
		throw(script, "Error: %s", strerror(ENOMEM));
	}
	return variable;
}

/* Every name exists from the start of its script, and a function also has its value. */
static void hoist(struct script *script, const struct kshape_node *node)
{
	struct variable *variable = find_variable(script, &node->value);

	if (variable && !script->at_prompt &&
	    (variable->kind < KSHAPE_NODE_VAR || node->kind < KSHAPE_NODE_VAR))
		throw(script, "SyntaxError: %.*s is already declared", node->value.len,
		      kshape_as_bytes(&node->value));
	variable = variable ?: new_variable(script, node);
	if (node->kind == KSHAPE_NODE_HOISTED)
		reassign(script, &variable->value, new_function(script, node->first));
	else if (node->kind == KSHAPE_NODE_VAR && !variable->value.datum.type)
		variable->value = UNDEFINED;
}

/* At the prompt, a name that is declared again has its old value until it gets the new. */
static void initialise(struct script *script, const struct kshape_node *node)
{
	struct variable *variable = find_variable(script, &node->value);

	if (node->kind == KSHAPE_NODE_HOISTED)
		vet_function(script, node->first);
	else if (node->first || node->kind == KSHAPE_NODE_LET)
		reassign(script, &variable->value,
			 node->first ? evaluate(script, node->first) : UNDEFINED);
	variable->kind = node->kind;
}

static void execute(struct script *script, const struct kshape_node *node)
{
	struct kshape_buffer *text;
	struct value value;

	if (is_declaration(node)) {
		initialise(script, node);
		return;
	}
	value = evaluate(script, node);
	if (script->at_prompt && !node->next) {
		text = new_buffer(script);
		put(text, inspect(script, value));
		print_line(script, text, stdout);
	}
}

/* Return: Whether @action ended without throwing. */
bool attempt(struct script *script, const struct kshape_node *node,
	     void (*action)(struct script *script, const struct kshape_node *node))
{
	script->node = node;
	if (setjmp(script->catcher)) {
		release_temporaries(script, 0);
		return false;
	}
	action(script, node);
	release_temporaries(script, 0);
	return true;
}

/* The variables borrow their names and functions from @tree, so it must outlast them. */
enum status run_statements(struct script *script, const struct kshape_node *tree, bool keep_going)
{
	enum status status = STATUS_OK;
	const struct kshape_node *node;

	for (node = tree->first; node; node = node->next)
		if (is_declaration(node) && !attempt(script, node, hoist))
			return STATUS_ERROR;
	for (node = tree->first; node && (keep_going || !status) && !ferror(stdout);
	     node = node->next)
		if (!attempt(script, node, execute))
			status = STATUS_ERROR;
	return status;
}
