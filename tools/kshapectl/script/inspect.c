// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Values as node's console.log() shows them.  It only reads, so any store will do. */
#include <ctype.h>

#include "script.h"

#define LEVELS_SHOWN	3
#define ITEMS_SHOWN	100
#define INDENT		2

/**
 * struct level - a container that is being shown, or what lies outside them all
 * @script: the script
 * @value: the container
 * @outer: the level that it is in
 * @depth: how many containers that makes
 * @label: its number, once something in it leads back to it; outside, the latest number
 * @entries: the text of each of its items
 */
struct level {
	struct script *script;
	struct value value;
	struct level *outer;
	unsigned int depth, label;
	struct kshape_buffer *entries;
};

static const char *show(struct level *outer, struct value value);

static void add(struct level *level, const char *text)
{
	add_text(level->script, level->entries, text);
}

static const char *counted(struct script *script, uint64_t count, const char *adjective)
{
	return format(script, "%llu %s item%s", (unsigned long long)count, adjective,
		      count == 1 ? "" : "s");
}

static void add_remainder(struct level *level, uint64_t count)
{
	if (count)
		add(level, format(level->script, "... %s", counted(level->script, count, "more")));
}

/* The container's own indentation. */
static unsigned int indent_of(const struct level *level)
{
	return (level->depth - 1) * INDENT;
}

/* Call this after showing the items, which may give the container a label. */
static const char *labelled(const struct level *level, const char *opener)
{
	return level->label ? format(level->script, "<ref *%u> %s", level->label, opener) : opener;
}

static const char *enclose(const struct level *level, const char *opener)
{
	return lay_out(level->script, labelled(level, opener), level->entries, "}",
		       indent_of(level));
}

static const char *show_name(struct script *script, const struct kshape_datum *name)
{
	const char *bytes = kshape_as_bytes(name);
	bool is_word = name->len && !isdigit((unsigned char)*bytes);

	for (uint32_t i = 0; i < name->len; i++)
		is_word &=
			isascii(bytes[i]) && (isalnum((unsigned char)bytes[i]) || bytes[i] == '_');
	if (kshape_is_text(name, "__proto__"))
		return "['__proto__']";
	return is_word ? format(script, "%.*s", name->len, bytes) : quote(script, name, 0, false);
}

static const char *show_object(struct level *level)
{
	struct iterator iterator = { .source = level->value };
	struct script *script = level->script;
	struct value name, value;

	while (next_pair(script, &iterator, &name, &value)) {
		if (level->depth > LEVELS_SHOWN)
			return "[Object]";
		add(level,
		    format(script, "%s: %s", show_name(script, &name.datum), show(level, value)));
	}
	return level->entries->size ? enclose(level, "{") : "{}";
}

/* A run of holes is one item. */
static const char *show_array(struct level *level)
{
	struct script *script = level->script;
	struct iterator iterator = { .source = level->value };
	uint64_t length = size_of(script, level->value), index = 0;
	int kind = kind_of(script, level->value);
	const char *type = typed_array_name(kind);
	const char *opener = type ? format(script, "%s(%u) [", type, (uint32_t)length) : "[";
	struct value key = INTEGER(0), value = UNDEFINED;
	bool numbers = true;

	if (!length)
		return format(script, "%s]", opener);
	if (level->depth > LEVELS_SHOWN)
		return format(script, "[%s]", type ?: "Array");
	for (unsigned int shown = 0; shown < ITEMS_SHOWN && index < length; shown++) {
		if ((!index || key.datum.bits < index) &&
		    !next_pair(script, &iterator, &key, &value))
			key = INTEGER(length);
		if (key.datum.bits > index) {
			add(level, format(script, "<%s>",
					  counted(script, key.datum.bits - index, "empty")));
			index = key.datum.bits;
			numbers = false;
		} else {
			add(level, format(script, "%s%s", show(level, value),
					  kind >= KSHAPE_BIGINT64 ? "n" : ""));
			index++;
			numbers &= kshape_is_number(value.datum.type);
		}
	}
	if (index < length) {
		add_remainder(level, length - index);
		value = get_member(script, level->value, INTEGER(index));
		numbers &= kshape_is_number(value.datum.type);
	}
	return lay_out_elements(script, labelled(level, opener), level->entries, numbers,
				index < length, indent_of(level));
}

static const char *show_pair(struct level *level, struct value key, struct value value)
{
	struct kshape_buffer *pair = new_buffer(level->script);

	add_text(level->script, pair, show(level, key));
	add_text(level->script, pair, show(level, value));
	return lay_out(level->script, "[", pair, "]", indent_of(level) + INDENT);
}

static const char *show_collection(struct level *level)
{
	struct script *script = level->script;
	struct iterator iterator = { .source = level->value };
	bool is_map = is(level->value, KSHAPE_MAP);
	uint32_t size = size_of(script, level->value), shown = 0;
	const char *type = is_map ? "Map" : "Set";
	struct value key, value;

	if (!size)
		return format(script, "%s(0) {}", type);
	if (level->depth > LEVELS_SHOWN)
		return format(script, "[%s]", type);
	for (; shown < ITEMS_SHOWN && next_pair(script, &iterator, &key, &value); shown++) {
		const char *text = show(level, key);

		add(level, is_map ? format(script, "%s => %s", text, show(level, value)) : text);
	}
	add_remainder(level, size > shown ? size - shown : 0);
	return enclose(level, format(script, "%s(%u) {", type, size));
}

/* A copy of the iterator shows what is left, and leaves it where it is. */
static const char *show_iterator(struct level *level)
{
	struct iterator iterator = level->value.cell->iterator;
	struct script *script = level->script;
	size_t count = 0, mark = script->temporaries.size;
	struct value entry[2];

	if (is(iterator.source, KSHAPE_ARRAY))
		return "Object [Array Iterator] {}";
	while (next_pair(script, &iterator, &entry[PART_KEYS], &entry[PART_VALUES])) {
		if (count++ >= ITEMS_SHOWN)
			release_temporaries(script, mark);
		else if (iterator.part == PART_ENTRIES)
			add(level, show_pair(level, entry[PART_KEYS], entry[PART_VALUES]));
		else
			add(level, show(level, entry[iterator.part]));
		mark = script->temporaries.size;
	}
	add_remainder(level, count > ITEMS_SHOWN ? count - ITEMS_SHOWN : 0);
	if (!count)
		add(level, "");
	return enclose(level,
		       format(script, "[%s %s] {", is(iterator.source, KSHAPE_MAP) ? "Map" : "Set",
			      iterator.part == PART_ENTRIES ? "Entries" : "Iterator"));
}

static const char *show_function(struct script *script, const struct kshape_datum *name)
{
	return name->type ? format(script, "[Function: %.*s]", name->len, kshape_as_bytes(name)) :
			    "[Function (anonymous)]";
}

/* Return: The label of the container around @level that is @value, or 0. */
static unsigned int label_of_cycle(struct level *level, struct value value)
{
	struct level *outside = level;

	while (outside->outer)
		outside = outside->outer;
	for (; level != outside; level = level->outer) {
		if (is_identical(level->script, level->value, value)) {
			level->label = level->label ?: ++outside->label;
			return level->label;
		}
	}
	return 0;
}

static const char *show(struct level *outer, struct value value)
{
	struct script *script = outer->script;
	struct level level = { script, value, outer, outer->depth + 1, 0, NULL };
	unsigned int label;

	if (is(value, KSHAPE_STRING))
		return quote(script, &value.datum, indent_of(&level), true);
	if (value.datum.type < KSHAPE_STRING)
		return scalar_text(script, value.datum);
	label = label_of_cycle(outer, value);
	if (label)
		return format(script, "[Circular *%u]", label);

	level.entries = new_buffer(script);
	switch (value.datum.type) {
	case KSHAPE_OBJECT:
		return show_object(&level);
	case KSHAPE_ARRAY:
		return show_array(&level);
	case KSHAPE_MAP ... KSHAPE_SET:
		return show_collection(&level);
	case TYPE_ITERATOR:
		return show_iterator(&level);
	case TYPE_FUNCTION:
		return show_function(script, &value.cell->function.node->value);
	default:
		return format(script,
			      level.depth > LEVELS_SHOWN ? "[%s]" : "%s { <items unknown> }",
			      is(value, KSHAPE_WEAKMAP) ? "WeakMap" : "WeakSet");
	}
}

const char *inspect(struct script *script, struct value value)
{
	return show(&(struct level){ .script = script }, value);
}
