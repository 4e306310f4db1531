// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands that read a value and change it in one step. */
#include "kshapectl.h"

static enum status parse_amount(const char *text, struct kshape_datum *amount)
{
	bool negative = *text == '-';
	uint64_t size;
	const char *rest = parse_digits(text + (negative || *text == '+'), 10, &size);

	*amount = negative ? kshape_int((int64_t)-size) : kshape_uint(size);
	if (!rest || *rest || (negative && size > 1ULL << 63))
		return report("N is an integer from -2^63 to 2^64-1, not '%s'", text);
	return STATUS_OK;
}

enum status run_add(struct request *request)
{
	struct kshape_datum amount, sum;
	int error;

	if (parse_path(request) || parse_amount(request->operand[OPERAND_AMOUNT] ?: "1", &amount) ||
	    open_store(request, KSHAPE_OPEN_WRITE))
		return STATUS_ERROR;

	error = kshape_add(request->store, &request->place, kshape_absent(), amount, &sum);
	if (error == -EBADE)
		return report_at(request, SIZE_MAX, "this is no integer; 'set' it to one first");
	if (error == -ERANGE)
		return report_at(request, SIZE_MAX, "the sum would be outside -2^63 to 2^64-1");
	if (error)
		return report_place_error(request, error);
	kshape_wire_put(&request->document, sum);
	return output_data(request);
}

static enum status set_if(struct request *request, struct kshape_datum expected,
			  const char *otherwise)
{
	int error = kshape_set_if(request->store, &request->place, kshape_absent(), expected,
				  kshape_document(&request->document));

	if (error != -ECANCELED)
		return report_place_error(request, error);
	report_at(request, SIZE_MAX, otherwise);
	return STATUS_NO;
}

/* A long string in @expected stays in @wire. */
static enum status parse_expected(const char *text, struct kshape_buffer *wire,
				  struct kshape_datum *expected)
{
	struct kshape_reader reader;

	if (parse_json_argument(text, "--if-equals", wire))
		return STATUS_ERROR;
	reader = kshape_reader(wire);
	if (kshape_wire_next(&reader, expected) || kshape_is_container(expected->type))
		return report("--if-equals takes a number, a string, true, false or null; %s",
			      "to guard a container, compare a version number beside it");
	return STATUS_OK;
}

/* Store the request's document, if the condition among its options holds. */
enum status set_conditionally(struct request *request)
{
	const char *text = request->option[OPTION_IF_EQUALS];
	struct kshape_buffer wire = {};
	struct kshape_datum expected;
	enum status status;

	if (!text)
		return set_if(request, kshape_absent(), "not set, since it has a value");
	status = parse_expected(text, &wire, &expected) ?:
		 set_if(request, expected, "not set, since it does not have the expected value");
	kshape_buffer_free(&wire);
	return status;
}

enum status run_touch(struct request *request)
{
	if (parse_path(request) || open_store(request, KSHAPE_OPEN_WRITE))
		return STATUS_ERROR;
	if (!request->path.size)
		return report_at(request, 0, "the root is in no order; name a key of a Map or Set");
	return report_place_error(request, kshape_move_to_end(request->store, &request->place,
							      kshape_absent()));
}
