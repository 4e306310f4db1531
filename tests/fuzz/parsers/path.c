// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A path that is parsed, printed and parsed again has the same keys. */
#include "target.h"

static void check_round_trip(const struct kshape_buffer *path)
{
	struct kshape_buffer again = {};
	struct text printed;
	int error = kshape_path_print(path, SIZE_MAX, start_text(&printed));

	error = error ?: fflush(printed.file) ?: kshape_path_parse(printed.bytes, &again, NULL);
	assert(!error);
	check_same_items(path, &again);
	discard_safe_text(&printed);
	kshape_buffer_free(&again);
}

void fuzz(const char *bytes, size_t size)
{
	struct kshape_buffer path = {}, raw = { .data = (char *)bytes, .size = size };
	struct kshape_text_error where = {};
	char *text = strndup(bytes, size);
	int error = kshape_path_parse(text, &path, &where);
	struct text printed;

	if (error)
		check_refusal(error, &where, size);
	else
		check_round_trip(&path);
	kshape_buffer_free(&path);
	free(text);

	kshape_path_print(&raw, SIZE_MAX, start_text(&printed));
	discard_safe_text(&printed);
}
