// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A script's functions, which run in the kernel, and the methods of arrays that are queries. */

#include "script.h"

static struct kshape_datum any_name(void *, const struct kshape_datum *)
{
	return kshape_undefined();
}

static struct kshape_datum outer_value(void *script, const struct kshape_datum *name)
{
	const struct variable *variable = find_variable(script, name);

	if (!variable && ((struct script *)script)->has_root && kshape_is_text(name, "root"))
		return kshape_container(KSHAPE_OBJECT, KSHAPE_ROOT);
	return variable ? variable->value.datum : kshape_absent();
}

static struct kshape_code *compile(struct script *script, const struct kshape_node *node,
				   const struct kshape_scope *scope)
{
	struct kshape_text_error flaw;
	struct kshape_code *code = NULL;
	int error = kshape_compile_node(node, scope, KSHAPE_PROGRAM_STRICT, &code, &flaw);

	if (error == -EINVAL) {
		script->node = &(struct kshape_node){ .line = flaw.line, .column = flaw.column };
		throw(script, "SyntaxError: %s", flaw.reason);
	}
	check(script, error);
	return code;
}

struct value new_function(struct script *script, const struct kshape_node *node)
{
	struct cell *cell = new_cell(script);

	cell->function.node = node;
	return (struct value){ { .type = TYPE_FUNCTION }, cell };
}

/* Name what a function cannot do where it is written, before the names in it have values. */
void vet_function(struct script *script, const struct kshape_node *node)
{
	kshape_code_free(compile(script, node, &(struct kshape_scope){ .lookup = any_name }));
}

static bool is_same_program(const struct kshape_code *a, const struct kshape_code *b)
{
	const struct kshape_buffer *x = kshape_code_program(a), *y = kshape_code_program(b);

	return x->size == y->size && !memcmp(x->data, y->data, x->size);
}

/*
 * The variables that a function reads are constants in its code, so it is compiled for
 * each use.  The kernel's copy, with its feedback, is replaced only if they have changed.
 */
uint32_t load_function(struct script *script, struct value value)
{
	struct function *function = &expect(script, value, TYPE_FUNCTION).cell->function;
	struct function *fresh = &new_cell(script)->function, stale = *function;

	fresh->node = function->node;
	fresh->code =
		compile(script, function->node, &(struct kshape_scope){ outer_value, script });
	if (!function->code || !is_same_program(function->code, fresh->code)) {
		check(script, kshape_function_load(script->store, kshape_code_program(fresh->code),
						   &fresh->number));
		*function = *fresh;
		*fresh = stale;
	}
	return function->number;
}

static struct kshape_query query_with(struct script *script, uint32_t where, uint32_t select)
{
	return (struct kshape_query){
		.where = where,
		.select = select,
		.buffer = script->room,
		.buffer_size = ROOM_SIZE,
	};
}

static void check_query(struct script *script, const struct kshape_query *query,
			struct value function, int result)
{
	if (result == -EDOM && query->fault.reason) {
		const struct cell *cell = expect(script, function, TYPE_FUNCTION).cell;
		char **text = &new_buffer(script)->data;

		*text = fault_text(&query->fault, cell->function.code);
		throw(script, "TypeError: %s", *text ?: strerror(ENOMEM));
	}
	check(script, result);
}

struct value call_function(struct script *script, struct value function, struct value value,
			   struct value key)
{
	struct kshape_query query = query_with(script, 0, load_function(script, function));
	struct kshape_datum result;

	check_query(script, &query, function,
		    kshape_query_call(script->store, &query, storable(script, value),
				      storable(script, key), &result));
	return adopt(script, result);
}

static struct value collect(struct script *script, struct value array, struct value function,
			    bool filters)
{
	uint32_t number = load_function(script, function), handle;
	struct kshape_query query = query_with(script, filters ? number : 0, filters ? 0 : number);

	check_query(script, &query, function,
		    kshape_query_collect(script->store, PLACE(array), &query, &handle));
	return adopt_handle(script, KSHAPE_ARRAY, handle);
}

struct value map_array(struct script *script, struct value array, struct value function)
{
	return collect(script, array, function, false);
}

static struct value array_collect(const struct call *call)
{
	struct value result = collect(call->script, call->self, argument(call, 0), call->variant);
	int kind = kind_of(call->script, call->self);

	return kind >= KSHAPE_INT8 ? make_typed(call->script, kind, result) : result;
}

static struct value array_find(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_query query = query_with(script, load_function(script, argument(call, 0)), 0);
	struct kshape_datum result;

	if (field_value(kshape_reader(description(script, call->self)), "holes").bits)
		return array_find_slowly(call);
	check_query(script, &query, argument(call, 0),
		    kshape_query_find(script->store, PLACE(call->self), &query, &result));
	return result.type ? adopt(script, result) : UNDEFINED;
}

/* Return: A function that is true where @function is false.  It borrows @nodes. */
static struct value negated(struct script *script, struct value function,
			    struct kshape_node nodes[2])
{
	nodes[0] = *expect(script, function, TYPE_FUNCTION).cell->function.node;
	nodes[1] = *nodes[0].last;
	nodes[1].kind = KSHAPE_NODE_NOT;
	nodes[1].first = nodes[0].last;
	nodes[1].last = nodes[0].last;
	nodes[0].last = &nodes[1];
	return new_function(script, nodes);
}

/* some() looks for a row that passes, and every() for one that fails. */
static struct value array_quantify(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_node nodes[2];
	struct value test = call->variant ? negated(script, argument(call, 0), nodes) :
					    argument(call, 0);
	struct kshape_query query = { .where = load_function(script, test), .limit = 1 };
	uint64_t count;

	check_query(script, &query, test,
		    kshape_query_count(script->store, PLACE(call->self), &query, &count));
	return BOOLEAN(call->variant ? !count : count);
}

const struct method callback_methods[] = {
	{ "map", array_collect, false },
	{ "filter", array_collect, true },
	{ "find", array_find, 0 },
	{ "some", array_quantify, false },
	{ "every", array_quantify, true },
	{}
};
