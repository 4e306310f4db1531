// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The pass before a document is printed.  It finds whatever would stop that, and sees
 * which containers have a key that is not text, since that decides their very first character.
 */
#include <math.h>

#include "json-survey.h"
#include "scan.h"
#include "unicode.h"

/**
 * struct survey_level - a container that the survey is in
 * @type: its type
 * @ordinal: how many containers with keys start before it
 * @count: items that have started in it
 * @key: the latest key
 */
struct survey_level {
	uint32_t type;
	size_t ordinal;
	size_t count;
	const char *key;
};

/* Append the path to the current item, or to the container where a path cannot name it. */
static void trace(const struct survey_level *level, const struct survey_level *last,
		  const char *end, struct kshape_buffer *path)
{
	for (; level <= last && level->type != KSHAPE_SET; level++) {
		struct kshape_reader reader = { level->key, end };
		struct kshape_datum key = kshape_uint(level->count - 1);

		if (has_keys(level->type) && (level->count % 2 || kshape_wire_next(&reader, &key) ||
					      kshape_is_container(key.type)))
			return;
		kshape_wire_put(path, key);
	}
}

static inline bool is_text(const struct wire_item *item, const char *limit)
{
	if (item->type != KSHAPE_STRING)
		return false;
	if (item->len <= BLOCK_SIZE && block_none(block_load(item->bytes, limit) < 0, item->len))
		return true;
	return is_utf8(item->bytes, item->len);
}

static int mark_paired(struct kshape_buffer *paired, size_t ordinal)
{
	while (paired->size <= ordinal && !paired->error)
		buffer_put_byte(paired, false);
	if (!paired->error)
		paired->data[ordinal] = true;
	return paired->error;
}

/*
 * Give @paired a byte for each container with keys, up to the last for which it is
 * true: whether it must be [key, value]s.
 */
int kshape_json_survey(struct kshape_reader reader, bool finite, struct kshape_buffer *paired,
		       struct kshape_buffer *where)
{
	struct survey_level levels[1 + KSHAPE_DEPTH_MAX], *level = levels;
	size_t keyed = 0;

	*level = (struct survey_level){};
	do {
		const char *start = reader.next;
		struct wire_item item;

		if (wire_next(&reader, &item))
			return -EBADMSG;
		if (item.type == KSHAPE_ABSENT) {
			if (level == levels || (has_keys(level->type) && level->count % 2))
				return -EBADMSG;
			level--;
			continue;
		}
		if (level->count++ % 2 == 0 && has_keys(level->type)) {
			level->key = start;
			if (!is_text(&item, reader.end) && mark_paired(paired, level->ordinal))
				return paired->error;
		}
		if (kshape_is_container(item.type)) {
			if (level == &levels[KSHAPE_DEPTH_MAX])
				return -ELOOP;
			*++level = (struct survey_level){ item.type, keyed, 0, NULL };
			keyed += has_keys(item.type);
		} else if (item.type == KSHAPE_DOUBLE && !isfinite(item.real) && finite) {
			if (where)
				trace(levels + 1, level, reader.end, where);
			return -ERANGE;
		}
	} while (level > levels);
	return reader.next == reader.end ? 0 : -EBADMSG;
}
