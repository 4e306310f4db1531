// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The 'query' command. */
#include <stdlib.h>

#include "explain.h"

/* The two functions, in the order of a fault's places. */
#define ROLES 2

static const char *const role_names[ROLES] = { "--where", "--select" };

struct job {
	struct request *request;
	struct kshape_code *code[ROLES];
	uint32_t function[ROLES];
	struct kshape_query query;
};

static enum status report_query_error(const struct job *job, const struct kshape_fault *fault,
				      int error)
{
	const struct request *request = job->request;
	bool in_function = fault->place < ROLES;
	char *text;

	/* The rows before the fault come first, if both streams go to one place. */
	fflush(stdout);
	if (error == -EOPNOTSUPP)
		return report_at(request, SIZE_MAX,
				 "only an array, Set, Map or object has rows; give a PATH to one");
	if (error != -EDOM || !fault->reason)
		return report_place_error(request, error);
	text = fault_text(fault, in_function ? job->code[fault->place] : NULL);
	report("%s: %s: %s", request->operand[OPERAND_STORE],
	       in_function ? role_names[fault->place] :
	       request->option[OPTION_MIN] ? "--min" : "--max", text ?: strerror(ENOMEM));
	free(text);
	return STATUS_ERROR;
}

/* @number counts results from 0. */
static enum status print_result(const struct job *job, const struct kshape_buffer *document,
				uint64_t number, unsigned int flags)
{
	int error = kshape_json_print(document, flags, stdout, NULL);

	if (!error || ferror(stdout))
		return report_write_error(error);
	fflush(stdout);
	return report("%s: result %llu: %s", job->request->operand[OPERAND_STORE],
		      (unsigned long long)number,
		      error == -ERANGE ? "JSON has no NaN or Infinity" : kshape_strerror(error));
}

static enum status print_rows(struct job *job)
{
	struct request *request = job->request;
	unsigned int flags = output_flags();
	struct kshape_buffer document;
	struct kshape_stream stream;
	enum status status = STATUS_OK;
	int result = kshape_query_stream(request->store, &request->place, &job->query, &stream);

	for (uint64_t number = 0; result >= 0 && !status; number++) {
		result = kshape_stream_next(&stream, &document);
		if (result <= 0)
			break;
		status = print_result(job, &document, number, flags);
	}
	if (result == -ELOOP)
		status = report_at(request, SIZE_MAX,
				   "a result holds a cycle, or is nested deeper than the limit of 1000 levels");
	else if (result < 0)
		status = report_query_error(job, &stream.fault, result);
	kshape_stream_close(&stream);
	return status;
}

static int summarise(struct job *job, struct kshape_datum *result)
{
	struct request *request = job->request;
	struct kshape_query *query = &job->query;
	uint64_t count;
	int error;

	if (request->option[OPTION_COUNT]) {
		error = kshape_query_count(request->store, &request->place, query, &count);
		*result = kshape_uint(count);
		return error;
	}
	query->buffer = malloc(STRING_ROOM);
	query->buffer_size = STRING_ROOM;
	if (!query->buffer)
		return -ENOMEM;
	if (request->option[OPTION_MIN])
		return kshape_query_min(request->store, &request->place, query, result);
	return kshape_query_max(request->store, &request->place, query, result);
}

static enum status print_summary(struct job *job)
{
	struct request *request = job->request;
	struct kshape_datum result = {};
	int error = summarise(job, &result);

	if (error)
		return report_query_error(job, &job->query.fault, error);
	if (!result.type) {
		report_at(request, SIZE_MAX, "no row gives a number or a string");
		return STATUS_NO;
	}
	kshape_wire_put(&request->document, result);
	return print_result(job, &request->document, 0, output_flags());
}

static enum status compile(struct job *job, unsigned int role)
{
	const char *source = job->request->option[OPTION_WHERE + role];
	struct kshape_text_error flaw;
	int error = source ? kshape_compile(source, 0, &job->code[role], &flaw) : 0;

	if (error == -EINVAL)
		return report_text_error(role_names[role], &flaw, "");
	return report_store_error(job->request, error);
}

static enum status load(struct job *job, unsigned int role)
{
	if (!job->code[role])
		return STATUS_OK;
	return report_store_error(job->request,
				  kshape_function_load(job->request->store,
						       kshape_code_program(job->code[role]),
						       &job->function[role]));
}

static enum status explain(const struct job *job, unsigned int role)
{
	if (!job->code[role])
		return STATUS_OK;
	putchar('\n');
	return report_store_error(job->request,
				  print_explanation(job->request->store, job->function[role],
						    job->code[role], role_names[role]));
}

static enum status parse_limit(struct job *job)
{
	const char *text = job->request->option[OPTION_LIMIT];
	const char *rest = text ? parse_digits(text, 10, &job->query.limit) : NULL;

	if (text && (!rest || *rest || !job->query.limit))
		return report("--limit takes a number of rows above 0, not '%s'", text);
	return STATUS_OK;
}

static enum status run_job(struct job *job)
{
	const char *const *option = job->request->option;
	enum status status;

	job->query.where = job->function[KSHAPE_IN_WHERE];
	job->query.select = job->function[KSHAPE_IN_SELECT];
	status = option[OPTION_COUNT] || option[OPTION_MIN] || option[OPTION_MAX] ?
		 print_summary(job) : print_rows(job);
	if (status == STATUS_ERROR || !option[OPTION_EXPLAIN])
		return status;
	if (!job->query.where && !job->query.select)
		puts("\nWith no --where or --select, no function runs.");
	return explain(job, KSHAPE_IN_WHERE) ?: explain(job, KSHAPE_IN_SELECT) ?: status;
}

enum status run_query(struct request *request)
{
	struct job job = { .request = request };
	enum status status = parse_path(request) ?: parse_limit(&job) ?:
			     compile(&job, KSHAPE_IN_WHERE) ?: compile(&job, KSHAPE_IN_SELECT) ?:
			     open_store(request, 0) ?:
			     load(&job, KSHAPE_IN_WHERE) ?: load(&job, KSHAPE_IN_SELECT) ?:
			     run_job(&job);

	kshape_code_free(job.code[KSHAPE_IN_WHERE]);
	kshape_code_free(job.code[KSHAPE_IN_SELECT]);
	free(job.query.buffer);
	return status;
}
