// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/events.h"
#include "debug/text.h"

#define NAME_WIDTH 12

static void print_untrusted(struct seq_file *seq, const struct kshape_value *string)
{
	seq_putc(seq, '"');
	seq_escape_mem(seq, kshape_bytes(string), string->len, KSHAPE_ESCAPE_FLAGS,
		       KSHAPE_ESCAPE_ALSO);
	seq_putc(seq, '"');
}

static void print_value(struct seq_file *seq, const struct kshape_field *field, int width)
{
	const struct kshape_value *value = &field->value;

	if (field->untrusted)
		print_untrusted(seq, value);
	else if (value->type == KSHAPE_STRING)
		seq_printf(seq, "%*.*s", width, value->len, kshape_bytes(value));
	else if (value->type == KSHAPE_BOOLEAN)
		seq_printf(seq, "%*s", width, value->bits ? "true" : "false");
	else if (value->type == KSHAPE_INT)
		seq_printf(seq, "%*lld", width, value->integer);
	else
		seq_printf(seq, "%*llu", width, value->bits);
}

/* Padding on the right waits for the next field, so that no line ends in spaces. */
static void end_column(struct kshape_text *text, size_t start, int width)
{
	text->gap = 1 + max(-width - (int)(text->seq->count - start), 0);
}

static void write_in_list(struct kshape_text *text, const struct kshape_field *field)
{
	struct seq_file *seq = text->seq;
	bool empty = seq->count == text->list_start;

	if (kshape_is_absent(field->value)) {
		if (empty)
			seq_putc(seq, '-');
		end_column(text, text->list_start, text->list_width);
		text->in_list = false;
	} else if (text->style == KSHAPE_TEXT_ROW) {
		if (!empty)
			seq_putc(seq, ',');
		print_value(seq, field, 0);
	}
}

static void write_column(struct kshape_text *text, const struct kshape_field *field)
{
	int width = max_t(int, abs(field->width), strlen(field->name));
	struct seq_file *seq = text->seq;
	size_t start;

	if (field->width <= 0)
		width = -width;
	seq_printf(seq, "%*s", text->gap + (field->width ? 0 : text->indent), "");
	start = seq->count;
	if (text->style == KSHAPE_TEXT_HEADING)
		seq_printf(seq, "%*s", max(width, 0), field->name);
	else if (field->value.type != KSHAPE_ARRAY)
		print_value(seq, field, max(width, 0));
	end_column(text, start, width);

	text->in_list = field->value.type == KSHAPE_ARRAY;
	text->list_start = start;
	text->list_width = width;
}

static void write_field(struct kshape_report *report, const struct kshape_field *field)
{
	struct kshape_text *text = container_of(report, struct kshape_text, report);

	if (text->in_list) {
		write_in_list(text, field);
	} else if (text->style == KSHAPE_TEXT_LINES) {
		seq_printf(text->seq, "%-*s ", NAME_WIDTH, field->name);
		print_value(text->seq, field, 0);
		seq_putc(text->seq, '\n');
	} else if (field->value.type != KSHAPE_OBJECT && !kshape_is_absent(field->value)) {
		/* The fields of a group are columns like any other. */
		write_column(text, field);
	}
}

void kshape_text_begin(struct kshape_text *text, struct seq_file *seq, enum kshape_text_style style)
{
	*text = (struct kshape_text){ .report.write = write_field, .seq = seq, .style = style };
}

void kshape_text_end(struct kshape_text *text)
{
	if (text->style != KSHAPE_TEXT_LINES)
		seq_putc(text->seq, '\n');
}
