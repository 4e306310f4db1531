// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * JSON in memory to a store and back, at native speed.  Neither rig runs both halves so: the
 * library's is timed on the host and the kernel's on uml, and the two are added.
 */
#include <err.h>
#include <stdlib.h>

#include "jobs.h"
#include "records.h"
#include "system.h"

/* Buffers are used again, as node's heap is.  The document is what passes between the halves. */
static struct kshape_buffer text, document;
static struct kshape_store *store;

static struct sample since(uint64_t start)
{
	return (struct sample){ .cost = (double)(now() - start) };
}

static struct sample parse(struct side *)
{
	uint64_t start = now();

	document.size = 0;
	must(kshape_json_parse(text.data, text.size, 0, &document, NULL));
	return since(start);
}

struct sample time_parsing(struct side *side)
{
	read_file(records_path(side), &text);
	return typical_of(JSON_RUNS, side, parse);
}

/* Over the text that the document came from.  The answer is its length and the sum of its bytes. */
static struct sample print(struct side *)
{
	FILE *out = fmemopen(memset(text.data, 0, text.size), text.capacity, "w");
	uint64_t start = now();
	struct sample sample;

	must(kshape_json_print(&document, 0, out, NULL));
	close_file(out, "memory");
	sample = since(start);
	for (size_t i = 0; i < text.size && text.data[i] != '\n'; i++)
		bench_count(&sample.answer, (uint8_t)text.data[i]);
	return sample;
}

struct sample time_printing(struct side *side)
{
	read_file(records_path(side), &text);
	parse(side);
	return typical_of(JSON_RUNS, side, print);
}

static struct sample read_out(struct side *)
{
	uint64_t start = now();

	document.size = 0;
	must(kshape_dump(store, KSHAPE_AT(NULL), &document));
	return since(start);
}

struct sample time_reading_out(struct side *side)
{
	struct sample sample;

	must(kshape_open(records_store(side), 0, &store));
	sample = typical_of(JSON_RUNS, side, read_out);
	kshape_close(store);
	return sample;
}

/* The last one is freed first, outside the time, as node's is. */
static struct sample build(struct side *)
{
	uint64_t start;

	must(kshape_set_at(store, KSHAPE_AT(NULL), kshape_null()));
	settled(store);
	start = now();
	must(kshape_set_at(store, KSHAPE_AT(NULL), kshape_document(&document)));
	return since(start);
}

struct sample time_building(struct side *side)
{
	struct sample sample;

	must(kshape_open(records_store(side), KSHAPE_OPEN_WRITE, &store));
	read_out(side);
	sample = typical_of(JSON_RUNS, side, build);
	sample.answer = tally_ids(store, KSHAPE_ROOT);
	kshape_close(store);
	return sample;
}
