// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The tally: all that processes and softirqs add to it must be delivered, once. */
#include "stress.h"

/* To a number, or by a longer path to a record that a softirq has made. */
ROLE(adder, 256, ONLY_LASTING | SPARED)
{
	uint32_t number = random_below(TALLY_KEYS), amount = 1 + random_below(9);
	struct kshape_buffer *path = scratch();
	bool nested = ONE_IN(2);
	char letter = 'a' + number;

	kshape_wire_put(path, kshape_string(TALLY));
	kshape_wire_put(path, nested ? kshape_bytes(&letter, 1) : kshape_int(number));
	if (nested)
		kshape_wire_put(path, kshape_string("notes"));
	if (!MAY(kshape_add(session.store, KSHAPE_AT(path), ABSENT, kshape_int(amount), NULL),
		 nested ? -ENOENT : 0))
		board->feats[ADDED] += amount;
}

static int64_t next_counter(struct kshape_reader *reader, const char *name)
{
	CHECK_DATUM(next_item(reader), kshape_string(name));
	return next_item(reader).bits;
}

static uint64_t next_amount(struct kshape_reader *reader)
{
	struct kshape_datum value = next_item(reader);
	int64_t packets, bytes, notes;

	if (value.type == KSHAPE_INT)
		return value.bits;
	CHECK_EQ(value.type, KSHAPE_OBJECT);
	packets = next_counter(reader, "packets");
	bytes = next_counter(reader, "bytes");
	notes = next_counter(reader, "notes");
	CHECK_EQ(next_item(reader).type, KSHAPE_ABSENT);
	CHECK_EQ(bytes, packets * BYTES_PER_PACKET);
	return packets + notes;
}

static uint64_t sum_of(struct kshape_store *store, uint32_t drained)
{
	struct kshape_buffer *document = scratch();
	struct kshape_reader reader;
	uint64_t sum = 0;

	MUST(kshape_dump(store, KSHAPE_HANDLE(drained), document));
	reader = kshape_reader(document);
	CHECK_EQ(next_item(&reader).type, KSHAPE_MAP);
	while (next_item(&reader).type != KSHAPE_ABSENT)
		sum += next_amount(&reader);
	return sum;
}

/* Return: Whether the data had been kept from an earlier drain. */
static bool drain(struct kshape_store *store, bool deliver)
{
	uint32_t drained;
	uint64_t sum;
	bool kept;

	MUST(kshape_drain(store, at_member(TALLY), &drained, &kept));
	sum = sum_of(store, drained);
	MUST(deliver ? kshape_delivered(store, drained) : kshape_close_handle(store, drained));
	if (deliver && !session.doomed)
		board->feats[DELIVERED] += sum;
	return kept;
}

/* One that may be killed between delivering and counting never delivers. */
ROLE(drainer, 8, 0)
{
	board->feats[DRAINS_KEPT] += drain(session.store, !session.victim && session.step % 3);
}

/* Once every role has stopped. */
void check_tally(struct kshape_store *store)
{
	while (drain(store, true))
		;
	CHECK_EQ(stat_of(store).undelivered, 0);
	CHECK_EQ(board->feats[DELIVERED], board->feats[ADDED]);
}
