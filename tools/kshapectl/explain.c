// SPDX-License-Identifier: GPL-2.0 OR MIT
/* How a function has run, in words that say how to make it faster. */
#include "explain.h"

struct meaning {
	const char *name, *words;
};

static const struct meaning step_meanings[] = {
	{ "field", "checks the shape, then reads at a fixed offset" },
	{ "integer-compare", "checks for integers, then compares them directly" },
	{ "number-compare", "checks for numbers, then compares them" },
	{ "word-compare", "compares two words" },
	{ "generic", "does the baseline's work for each row" },
	{}
};

static const struct meaning deopt_meanings[] = {
	{ "wrong-shape", "met a shape that it was not optimised for" },
	{ "not-an-object", "was optimised for objects, and met something else" },
	{ "not-an-integer", "was optimised for integers, and met something else" },
	{ "not-a-number", "was optimised for numbers, and met something else" },
	{}
};

#define ONE_SHAPE \
	"Give every record the same keys in the same order, with null or undefined for a missing value."
#define OWN_FIELD \
	"is inherited, or not always read from an object. Make it each record's own field."
#define ONE_TYPE "Keep one type in each field."

/* By the state of a cache, its last miss, or the reason for a deopt. */
static const struct meaning remedies[] = {
	{ "dictionary",
	  "meets dictionary objects, which no cache helps. Set fields to null instead of deleting them, and keep to 128 keys."
	},
	{ "second-name",
	  "reads more than one name, so it searches each time. Write the name out if you can." },
	{ "megamorphic", "meets more than 4 shapes, so it searches each time. " ONE_SHAPE },
	{ "polymorphic", "tries several shapes for each row. " ONE_SHAPE },
	{ "not-an-object", "reads from values that are not all objects. " ONE_TYPE },
	{ "not-an-integer", "compares values that are not all integers. " ONE_TYPE },
	{ "not-a-number", "compares values that are not all numbers. " ONE_TYPE },
	{}
};

struct explanation {
	struct kshape_reader report;
	const struct kshape_code *code;
	unsigned int remedies;
};

static const char *meaning_of(const struct meaning *meanings, struct kshape_datum name)
{
	while (meanings->name && !kshape_is_text(&name, meanings->name))
		meanings++;
	return meanings->words;
}

static bool says(struct kshape_reader object, const char *name, const char *text)
{
	struct kshape_datum value = field_value(object, name);

	return kshape_is_text(&value, text);
}

static void print_label(struct kshape_reader object, const char *name)
{
	struct kshape_datum label = field_value(object, name);

	kshape_text_print(kshape_as_bytes(&label), label.len, stdout);
}

static void print_count(unsigned long long count, const char *one, const char *many)
{
	printf("%llu %s", count, count == 1 ? one : many);
}

/* Start the line about the instruction that @item names. */
static void print_subject(const struct explanation *explanation, struct kshape_reader item)
{
	printf("%5llu  ", field_number(item, "instruction"));
	kshape_node_quote(kshape_code_origin(explanation->code, field_number(item, "instruction")),
			  stdout);
}

static void print_cache(struct explanation *explanation, struct kshape_reader cache)
{
	struct kshape_reader shapes = field_items(cache, "shapes");
	const char *separator = says(cache, "state", "polymorphic") ? " on shapes " : " on shape ";
	struct kshape_datum shape;

	print_subject(explanation, cache);
	fputs(": ", stdout);
	print_label(cache, "state");
	while (!says(cache, "state", "megamorphic") && next_scalar(&shapes, &shape)) {
		printf("%s%llu", separator, (unsigned long long)shape.bits);
		separator = ", ";
	}
	fputs("; ", stdout);
	print_count(field_number(cache, "hits"), "hit, ", "hits, ");
	print_count(field_number(cache, "misses"), "miss", "misses");
	if (field_number(cache, "misses")) {
		fputs(" (last: ", stdout);
		print_label(cache, "last_miss");
		putchar(')');
	}
	putchar('\n');
}

static void print_meaning(const struct explanation *explanation, struct kshape_reader item,
			  const char *name, const char *words)
{
	print_subject(explanation, item);
	fputs(": ", stdout);
	print_label(item, name);
	printf(", %s\n", words);
}

/* Moves, branches and outputs cost the same whatever the data, and are left out. */
static void print_step(struct explanation *explanation, struct kshape_reader step)
{
	const char *words = meaning_of(step_meanings, field_value(step, "step"));

	if (words)
		print_meaning(explanation, step, "step", words);
}

static void print_deopt(struct explanation *explanation, struct kshape_reader deopt)
{
	print_meaning(explanation, deopt, "reason",
		      meaning_of(deopt_meanings, field_value(deopt, "reason")) ?: "a guard failed");
}

/* Whether a read that has met one shape, and one name, still cannot go by an offset. */
static bool lacks_offset(const struct explanation *explanation, struct kshape_reader cache)
{
	struct kshape_reader steps = field_items(explanation->report, "steps"), step;

	while (next_item(&steps, &step))
		if (field_number(step, "instruction") == field_number(cache, "instruction"))
			return says(step, "step", "generic") &&
			       says(cache, "state", "monomorphic") && !says(cache, "name", "[key]");
	return false;
}

static void print_remedy(struct explanation *explanation, struct kshape_reader item)
{
	const char *words = meaning_of(remedies, field_value(item, "last_miss")) ?:
			    meaning_of(remedies, field_value(item, "state")) ?:
			    meaning_of(remedies, field_value(item, "reason"));

	if (!words && lacks_offset(explanation, item))
		words = OWN_FIELD;
	if (words) {
		print_subject(explanation, item);
		printf(" %s\n", words);
		explanation->remedies++;
	}
}

/* Return: How many items the list called @name has. */
static size_t print_each(struct explanation *explanation, const char *name,
			 void (*print)(struct explanation *, struct kshape_reader))
{
	struct kshape_reader items = field_items(explanation->report, name), item;
	size_t count = 0;

	for (; next_item(&items, &item); count++)
		print(explanation, item);
	return count;
}

static void print_section(struct explanation *explanation, const char *title, const char *name,
			  void (*print)(struct explanation *, struct kshape_reader))
{
	puts(title);
	if (!print_each(explanation, name, print))
		puts("    none");
}

static void print_tier(struct kshape_reader report)
{
	fputs("tier\n    ", stdout);
	print_label(report, "tier");
	fputs("; ", stdout);
	print_count(field_number(report, "calls"), "call", "calls");
	printf(", %llu of them optimised; ", field_number(report, "optimised_calls"));
	print_count(field_number(report, "optimisations"), "optimisation\n", "optimisations\n");
}

static void print_advice(struct explanation *explanation)
{
	struct kshape_reader report = explanation->report;

	puts("advice");
	print_each(explanation, "caches", print_remedy);
	print_each(explanation, "deopts", print_remedy);
	if (!field_number(report, "optimisations"))
		puts("    It is still cold: a function is optimised after 1000 calls.");
	else if (says(report, "tier", "baseline"))
		puts("    It has just deoptimised, and is optimised again after 500 more calls.");
	else if (!explanation->remedies)
		puts("    Nothing in the data slows it down.");
}

/* Describe the function that was loaded from @code, under a line that starts with @role. */
int print_explanation(struct kshape_store *store, uint32_t function, const struct kshape_code *code,
		      const char *role)
{
	struct kshape_buffer report = {};
	int error = kshape_function_explain(store, function, &report);
	struct explanation explanation = { kshape_reader(&report), code, 0 };

	if (!error) {
		printf("%s ", role);
		kshape_node_quote(kshape_code_tree(code), stdout);
		puts("\nsyntax tree");
		kshape_node_print(kshape_code_tree(code), 4, stdout);
		puts("bytecode (r0 starts as the value, r1 as the key)");
		kshape_code_print(code, stdout);
		print_section(&explanation, "inline caches", "caches", print_cache);
		print_tier(explanation.report);
		if (says(explanation.report, "tier", "optimised"))
			print_section(&explanation, "optimised steps", "steps", print_step);
		print_section(&explanation, "deopts", "deopts", print_deopt);
		print_advice(&explanation);
	}
	kshape_buffer_free(&report);
	return error;
}

/* Return: Words for free(), or NULL. */
char *fault_text(const struct kshape_fault *fault, const struct kshape_code *code)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (out) {
		kshape_fault_print(fault, code, out);
		fclose(out);
	}
	return text;
}
