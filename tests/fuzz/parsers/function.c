// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A function compiles to a sound program, and the source that its tree keeps gives the same. */
#include "target.h"

static void check_round_trip(const struct kshape_code *code)
{
	const struct kshape_node *function = kshape_code_tree(code);
	const struct kshape_buffer *first = kshape_code_program(code), *second;
	char *source = strndup(function->text, function->size);
	struct kshape_code *again;
	int error = kshape_compile(source, 0, &again, NULL);

	assert(!error);
	second = kshape_code_program(again);
	assert(first->size == second->size && !memcmp(first->data, second->data, first->size));
	kshape_code_free(again);
	free(source);
}

void fuzz(const char *bytes, size_t size)
{
	struct kshape_text_error where = {};
	char *source = strndup(bytes, size);
	struct kshape_code *code;
	int error = kshape_compile(source, 0, &code, &where);

	free(source);
	if (error) {
		check_refusal(error, &where, size);
		return;
	}
	check_code(code);
	check_round_trip(code);
	kshape_code_free(code);
}
