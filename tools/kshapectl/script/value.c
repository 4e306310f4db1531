// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A script's values: who holds them, how they travel to and from the kernel, and errors. */
#include <stdarg.h>
#include <stdlib.h>

#include "script.h"

#define MESSAGE_MAX 512

/* Report an error, and abandon the statement.  With no construct to blame, only abandon it. */
void throw(struct script *script, const char *format, ...)
{
	char message[MESSAGE_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fflush(stdout);
	if (script->node && script->at_prompt)
		report("%s", message);
	else if (script->node)
		report("%s:%zu:%zu: %s", script->origin, script->node->line, script->node->column,
		       message);
	longjmp(script->catcher, 1);
}

/* Return: What a call of the library returned, unless that is an error. */
int check(struct script *script, int result)
{
	switch (result) {
	case -EPERM:
		throw(script,
		      "TypeError: the property is read-only, or its holder is frozen, sealed or not extensible");
	case -EDOM:
		throw(script, "TypeError: this container does not take such a key or value");
	case -EOPNOTSUPP:
		throw(script, "TypeError: %s", kshape_strerror(result));
	case -EOVERFLOW:
		throw(script, "RangeError: %s", kshape_strerror(result));
	case -ERANGE:
		throw(script, "RangeError: past the end of the typed array");
	}
	if (result < 0)
		throw(script, "Error: %s", kshape_strerror(result));
	return result;
}

/* As check(), for a call that may find no such key, or a key that could not be there. */
bool found(struct script *script, int result)
{
	return result != -ENOENT && result != -EDOM && check(script, result) >= 0;
}

static void add_temporary(struct script *script, struct cell *cell)
{
	if (kshape_buffer_append(&script->temporaries, &cell, sizeof(cell))) {
		release(script, cell);
		check(script, -ENOMEM);
	}
}

struct cell *new_cell(struct script *script)
{
	struct cell *cell = calloc(1, sizeof(*cell));

	if (!cell)
		throw(script, "Error: %s", strerror(ENOMEM));
	cell->references = 1;
	add_temporary(script, cell);
	return cell;
}

/* Make @holder keep @value.  What it had may still be in use, so it becomes a temporary. */
void reassign(struct script *script, struct value *holder, struct value value)
{
	struct cell *old = holder->cell;

	if (value.cell)
		value.cell->references++;
	*holder = value;
	if (old)
		add_temporary(script, old);
}

void release(struct script *script, struct cell *cell)
{
	if (!cell || --cell->references)
		return;
	if (cell->handle)
		kshape_close_handle(script->store, cell->handle);
	if (cell->function.number)
		kshape_function_forget(script->store, cell->function.number);
	kshape_code_free(cell->function.code);
	release(script, cell->iterator.source.cell);
	kshape_buffer_free(&cell->bytes);
	free(cell);
}

/* Release those made since the temporaries had the size @mark. */
void release_temporaries(struct script *script, size_t mark)
{
	struct kshape_buffer *cells = &script->temporaries;

	while (cells->size > mark) {
		cells->size -= sizeof(struct cell *);
		release(script, ((struct cell **)cells->data)[cells->size / sizeof(struct cell *)]);
	}
}

struct kshape_buffer *new_buffer(struct script *script)
{
	return &new_cell(script)->bytes;
}

void list_add(struct script *script, struct kshape_buffer *list, struct value value)
{
	check(script, kshape_buffer_append(list, &value, sizeof(value)));
}

/* Take over a result's handle, or copy its string. */
struct value adopt(struct script *script, struct kshape_datum datum)
{
	struct value value = scalar(datum);

	if (kshape_is_container(datum.type)) {
		value.datum.len = 0;
		value.cell = new_cell(script);
		value.cell->handle = handle_of(value);
	} else if (datum.len > KSHAPE_INLINE_MAX) {
		value.cell = new_cell(script);
		check(script, kshape_buffer_append(&value.cell->bytes, kshape_as_bytes(&datum),
						   datum.len));
		value.datum = kshape_bytes(value.cell->bytes.data, datum.len);
	}
	return value;
}

struct value adopt_handle(struct script *script, uint32_t type, uint32_t handle)
{
	return adopt(script, kshape_container(type, handle));
}

struct value new_container(struct script *script, uint32_t type)
{
	uint32_t handle;

	check(script, kshape_new(script->store, type, &handle));
	return adopt_handle(script, type, handle);
}

struct kshape_datum storable(struct script *script, struct value value)
{
	if (value.datum.type >= TYPE_FUNCTION)
		throw(script, "TypeError: a store has only data, and cannot take %s", noun(value));
	return value.datum;
}

const struct kshape_datum *storables(struct script *script, const struct value *values,
				     size_t count)
{
	struct kshape_buffer *data = new_buffer(script);

	for (size_t i = 0; i < count; i++) {
		struct kshape_datum datum = storable(script, values[i]);

		check(script, kshape_buffer_append(data, &datum, sizeof(datum)));
	}
	return (const struct kshape_datum *)data->data;
}

const char *noun(struct value value)
{
	if (value.datum.type >= TYPE_FUNCTION)
		return is(value, TYPE_FUNCTION) ? "a function" : "an iterator";
	return kshape_type_noun(value.datum.type);
}

/* Return: @value, if it has @type. */
struct value expect(struct script *script, struct value value, uint32_t type)
{
	if (!is(value, type))
		throw(script, "TypeError: expected %s, not %s",
		      noun((struct value){ .datum.type = type }), noun(value));
	return value;
}

/* Return: What 'inspect' says of a container. */
struct kshape_buffer *description(struct script *script, struct value container)
{
	struct kshape_buffer *document = new_buffer(script);

	check(script, kshape_inspect(script->store, PLACE(container), document));
	return document;
}
