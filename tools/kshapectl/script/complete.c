// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Completion at the prompt: names, natives, and what can follow "a.b.". */
#include <ctype.h>
#include <editline/readline.h>
#include <search.h>
#include <stdlib.h>

#include "script.h"

#define KEYS_OFFERED_MAX 1000

/* libedit gives its callback no context.  @word is being completed, and @stem is its last name. */
static struct {
	struct script *script;
	const char *word, *stem;
	struct kshape_buffer offers;
} completion;

/* Only plain names are offered, so no key in a store can drive the terminal. */
static void offer(const struct kshape_datum *name)
{
	const char *bytes = kshape_as_bytes(name);
	size_t typed = strlen(completion.stem);
	char *text;

	for (uint32_t i = 0; i < name->len; i++)
		if (!isascii(bytes[i]) || !(isalpha(bytes[i]) || bytes[i] == '_' ||
					    bytes[i] == '$' || (i && isdigit(bytes[i]))))
			return;
	if (!name->len || name->len < typed || memcmp(bytes, completion.stem, typed) != 0 ||
	    asprintf(&text, "%s%.*s", completion.word, (int)(name->len - typed), bytes + typed) < 0)
		return;
	if (kshape_buffer_append(&completion.offers, &text, sizeof(text)))
		free(text);
}

static void offer_text(const char *name)
{
	struct kshape_datum datum = kshape_string(name);

	offer(&datum);
}

static void offer_methods(const struct method *method)
{
	for (; method->name; method++)
		offer_text(method->name);
}

static void offer_variable(const void *entry, VISIT visit, int)
{
	if (visit == postorder || visit == leaf)
		offer(&(*(struct variable *const *)entry)->name);
}

static void offer_globals(struct script *script)
{
	twalk(script->variables, offer_variable);
	offer_methods(constructors);
	for (const struct namespace *namespace = namespaces; namespace->name; namespace++) {
		struct kshape_datum name = kshape_string(namespace->name);

		if (!find_method(constructors, &name))
			offer(&name);
	}
	if (script->has_root)
		offer_text("root");
}

static void offer_members(struct script *script, struct value holder)
{
	struct iterator iterator = { .source = holder };
	struct value name, value;

	for (const struct method *const *table = method_tables(holder); *table; table++)
		offer_methods(*table);
	if (is(holder, KSHAPE_ARRAY) || is(holder, KSHAPE_STRING))
		offer_text("length");
	if (is(holder, KSHAPE_MAP) || is(holder, KSHAPE_SET))
		offer_text("size");
	if (!is(holder, KSHAPE_OBJECT))
		return;
	for (int i = 0; i < KEYS_OFFERED_MAX && next_pair(script, &iterator, &name, &value); i++)
		offer(&name.datum);
}

/* Names are only read, so completing changes nothing. */
static void gather(struct script *script, const struct kshape_node *)
{
	const char *word = completion.word, *dot = strchr(word, '.');
	struct kshape_datum first = kshape_bytes(word, dot ? dot - word : 0);
	struct value holder;

	completion.stem = dot ? strrchr(word, '.') + 1 : word + (*word == '%');
	if (!dot) {
		if (*word == '%')
			offer_methods(natives);
		else
			offer_globals(script);
	} else if (statics_of(&first) && dot + 1 == completion.stem) {
		offer_methods(statics_of(&first));
	} else {
		holder = read_name(script, &first);
		for (word = dot + 1; (dot = strchr(word, '.')); word = dot + 1)
			holder = get_member(script, holder, scalar(kshape_bytes(word, dot - word)));
		offer_members(script, holder);
	}
}

/* Return: The next offer, which libedit frees, or NULL. */
static char *next_offer(const char *word, int index)
{
	struct kshape_buffer *offers = &completion.offers;

	if (!index) {
		completion.word = word;
		attempt(completion.script, NULL, gather);
	}
	if (!offers->size) {
		kshape_buffer_free(offers);
		return NULL;
	}
	offers->size -= sizeof(char *);
	return ((char **)offers->data)[offers->size / sizeof(char *)];
}

static char **complete(const char *word, int, int)
{
	rl_attempted_completion_over = true;
	rl_completion_append_character = '\0';
	return rl_completion_matches(word, next_offer);
}

void enable_completion(struct script *script)
{
	completion.script = script;
	rl_basic_word_break_characters = " \t\n\"'()[]{},;:=<>!&|?+-*/";
	rl_attempted_completion_function = complete;
}
