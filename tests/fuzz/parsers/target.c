// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>

#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	fuzz((const char *)bytes, size);
	return 0;
}

FILE *start_text(struct text *text)
{
	text->file = open_memstream(&text->bytes, &text->size);
	assert(text->file);
	return text->file;
}

void end_text(struct text *text)
{
	int error = fclose(text->file);

	assert(!error);
}

void discard_safe_text(struct text *text)
{
	end_text(text);
	for (size_t i = 0; i < text->size; i++)
		assert(text->bytes[i] == '\n' || !iscntrl((unsigned char)text->bytes[i]));
	free(text->bytes);
}

void check_refusal(int error, const struct kshape_text_error *where, size_t size)
{
	assert(error == -EINVAL);
	assert(where->line && where->column && where->line + where->column <= size + 2);
	assert(where->reason[0] && memchr(where->reason, 0, sizeof(where->reason)));
}

static struct kshape_datum in_one_form(struct kshape_datum item)
{
	return kshape_is_number(item.type) ? kshape_number(kshape_as_number(&item)) : item;
}

void check_same_items(const struct kshape_buffer *first, const struct kshape_buffer *second)
{
	struct kshape_reader ours = kshape_reader(first), theirs = kshape_reader(second);

	while (ours.next != ours.end || theirs.next != theirs.end) {
		struct kshape_datum a, b;
		int error = kshape_wire_next(&ours, &a) ?: kshape_wire_next(&theirs, &b);

		assert(!error);
		a = in_one_form(a);
		b = in_one_form(b);
		assert(kshape_is_same(&a, &b));
	}
}

/* The program is within the limits, has just the parts that it declares, and jumps forward. */
void check_code(const struct kshape_code *code)
{
	const struct kshape_buffer *bytes = kshape_code_program(code);
	const struct kshape_program *program = (const void *)bytes->data;
	const struct kshape_instruction *instructions = (const void *)(program + 1);
	struct kshape_reader constants = kshape_reader(bytes);
	struct text listing;
	int error = kshape_code_print(code, start_text(&listing));

	discard_safe_text(&listing);
	assert(program->instructions && program->instructions <= KSHAPE_INSTRUCTIONS_MAX);
	assert(program->registers >= 2 && program->registers <= KSHAPE_REGISTERS_MAX);
	assert(program->constants && program->constants <= KSHAPE_CONSTANTS_MAX);
	for (unsigned int i = 0; i < program->instructions; i++) {
		struct kshape_instruction step = instructions[i];

		assert(kshape_code_origin(code, i));
		if (step.code >= KSHAPE_BC_JUMP && step.code <= KSHAPE_BC_JUMP_PRESENT)
			assert(step.to > i && step.to < program->instructions);
		else
			assert(step.to < program->registers);
	}
	constants.next = (const char *)(instructions + program->instructions);
	for (unsigned int i = 0; i < program->constants; i++)
		error = error ?: kshape_wire_skip(&constants);
	assert(!error && constants.next == constants.end);
}
