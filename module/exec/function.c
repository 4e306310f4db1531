// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A function's life and tier.  Like a site, it is its maker's memory and not the store's. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "api/wire.h"
#include "core/trace.h"
#include "exec/function.h"

#define CALLS_TO_OPTIMISE	1000
#define CALLS_TO_REOPTIMISE	500

/* Return: A word for @value, or the hole if there is no memory. */
static u64 make_constant(struct kshape_value value)
{
	u64 word = kshape_pack_immediate(value);
	struct kshape_string *string;
	struct kshape_number *number;

	if (word != KSHAPE_HOLE)
		return word;
	/* Results copy what they take from a box, so the store never frees one of these. */
	if (value.type == KSHAPE_STRING) {
		string = kvmalloc(struct_size(string, bytes, value.len), KSHAPE_GFP);
		if (!string)
			return KSHAPE_HOLE;
		kshape_cell_init(&string->cell, KSHAPE_STRING, value.len);
		memcpy(string->bytes, kshape_bytes(&value), value.len);
		return kshape_cell_word(&string->cell);
	}
	number = kmalloc(sizeof(*number), KSHAPE_GFP);
	if (!number)
		return KSHAPE_HOLE;
	kshape_cell_init(&number->cell, value.type, 0);
	number->bits = value.bits;
	return kshape_cell_word(&number->cell);
}

static int parse(struct kshape_function *function, const u8 *at, size_t size)
{
	const u8 *end = at + size;
	struct kshape_program header;
	u32 i;

	if (size < sizeof(header) || size > KSHAPE_PROGRAM_MAX)
		return -EBADMSG;
	memcpy(&header, at, sizeof(header));
	at += sizeof(header);
	size = header.instructions * sizeof(struct kshape_instruction);
	if (header.flags & ~KSHAPE_PROGRAM_STRICT)
		return -EINVAL;
	if (!header.instructions || header.instructions > KSHAPE_INSTRUCTIONS_MAX ||
	    header.registers < 2 || header.registers > KSHAPE_REGISTERS_MAX ||
	    !header.constants || header.constants > KSHAPE_CONSTANTS_MAX || size > end - at)
		return -EBADMSG;
	memcpy(function->code, at, size);
	at += size;
	function->length = header.instructions;
	function->register_count = header.registers;
	function->constant_count = header.constants;
	function->strict = header.flags & KSHAPE_PROGRAM_STRICT;

	for (i = 0; i < header.constants; i++) {
		struct kshape_value value;

		at = at < end ? kshape_wire_decode(at, end, &value) : NULL;
		if (!at || (!i && value.type != KSHAPE_STRING))
			return -EBADMSG;
		function->constants[i] = make_constant(value);
		if (function->constants[i] == KSHAPE_HOLE)
			return -ENOMEM;
	}
	return at == end ? 0 : -EBADMSG;
}

static int make_sites(struct kshape_function *function)
{
	u32 at;

	for (at = 0; at < function->length; at++) {
		const struct kshape_instruction *instruction = &function->code[at];
		struct kshape_site *site = NULL;

		if (instruction->code == KSHAPE_BC_GET)
			site = kshape_site_create(function->store,
						  kshape_constant(function, instruction->b));
		else if (instruction->code == KSHAPE_BC_INDEX || instruction->code == KSHAPE_BC_IN)
			site = kshape_site_create(function->store, kshape_absent());
		if (IS_ERR(site))
			return PTR_ERR(site);
		function->sites[at] = site;
	}
	return 0;
}

/**
 * kshape_function_create() - verify a program and make a function of it
 * @store: the store whose rows it is for, and whose debugfs lists it
 * @program: a &struct kshape_program and all that follows it.  Any bytes are safe
 * @size: how many bytes there are
 *
 * Context: Process context.  May sleep.
 * Return: The function, for kshape_function_put(), or an error pointer: -EBADMSG,
 * -EINVAL for an unknown flag, or -ENOMEM.
 */
struct kshape_function *kshape_function_create(struct kshape_store *store, const void *program,
					       size_t size)
{
	struct kshape_function *function = kvzalloc(sizeof(*function), KSHAPE_GFP);
	int err;

	if (!function)
		return ERR_PTR(-ENOMEM);
	spin_lock_init(&function->lock);
	refcount_set(&function->refs, 1);
	function->hot_at = CALLS_TO_OPTIMISE;
	function->store = store;
	err = parse(function, program, size) ?: kshape_verify(function) ?: make_sites(function) ?:
	      xa_alloc(&store->functions, &function->id, function, xa_limit_31b, KSHAPE_GFP);
	if (err) {
		function->id = 0;
		kshape_function_put(function);
	}
	return ERR_PTR(err) ?: function;
}
EXPORT_SYMBOL_GPL(kshape_function_create);

/**
 * kshape_function_put() - give up a function
 * @function: the function, or %NULL
 *
 * Context: Process context.  May sleep.
 */
void kshape_function_put(struct kshape_function *function)
{
	u32 i;

	if (!function || !refcount_dec_and_test(&function->refs))
		return;
	if (function->id)
		xa_erase(&function->store->functions, function->id);
	for (i = 0; i < function->length; i++)
		kshape_site_destroy(function->sites[i]);
	for (i = 0; i < function->constant_count; i++)
		if (kshape_is_cell(function->constants[i]))
			kvfree(kshape_word_cell(function->constants[i]));
	kvfree(function);
}
EXPORT_SYMBOL_GPL(kshape_function_put);

/* Return: The live function with the lowest id from *@id up, held, or NULL. */
struct kshape_function *kshape_function_next(struct kshape_store *store, unsigned long *id)
{
	struct kshape_function *function;

	xa_lock(&store->functions);
	function = xa_find(&store->functions, id, ULONG_MAX, XA_PRESENT);
	while (function && !refcount_inc_not_zero(&function->refs))
		function = xa_find_after(&store->functions, id, ULONG_MAX, XA_PRESENT);
	xa_unlock(&store->functions);
	return function;
}

/**
 * kshape_function_info() - report how a function has run
 * @function: the function
 * @info: filled in
 *
 * Context: Process context.
 */
void kshape_function_info(struct kshape_function *function, struct kshape_function_info *info)
{
	spin_lock(&function->lock);
	*info = function->info;
	spin_unlock(&function->lock);
}
EXPORT_SYMBOL_GPL(kshape_function_info);

/**
 * kshape_function_optimise() - optimise a function from its next call, however cold it is
 * @function: the function
 *
 * Context: Process context.
 */
void kshape_function_optimise(struct kshape_function *function)
{
	spin_lock(&function->lock);
	function->hot_at = 0;
	spin_unlock(&function->lock);
	kshape_function_tally(function, 0, 0);
}
EXPORT_SYMBOL_GPL(kshape_function_optimise);

/* Count calls.  Return: 0 for the baseline, or which optimisation of the function is in force. */
u32 kshape_function_tally(struct kshape_function *function, u64 calls, u64 optimised_calls)
{
	struct kshape_function_info *info = &function->info;
	u32 version;

	spin_lock(&function->lock);
	info->calls += calls;
	info->optimised_calls += optimised_calls;
	if (!info->optimised && info->calls >= function->hot_at) {
		info->optimised = true;
		info->optimisations++;
		trace_kshape_tier_up(function->store, &(struct kshape_event){
			.id = function->id,
			.from.name = "baseline",
			.to = { "optimised", info->optimisations },
			.cause = function->hot_at ? "hot" : "asked",
		});
	}
	version = info->optimised ? info->optimisations : 0;
	spin_unlock(&function->lock);
	return version;
}

/* A guard of that @version failed.  Another query may have said so already. */
void kshape_function_deopt(struct kshape_function *function, u32 version, struct kshape_deopt deopt)
{
	struct kshape_function_info *info = &function->info;

	spin_lock(&function->lock);
	if (info->optimised && info->optimisations == version &&
	    info->deopt_count < KSHAPE_DEOPTS_MAX) {
		info->optimised = false;
		info->deopts[info->deopt_count++] = deopt;
		function->hot_at = info->calls + CALLS_TO_REOPTIMISE;
		trace_kshape_deopt(function->store, &(struct kshape_event){
			.id = function->id,
			.from = { "optimised", version },
			.to.name = "baseline",
			.cause = kshape_deopt_name(deopt.reason),
		});
	}
	spin_unlock(&function->lock);
}

const char *kshape_deopt_name(enum kshape_deopt_reason reason)
{
	static const char *const names[] = {
		[KSHAPE_DEOPT_WRONG_SHAPE] = "wrong-shape",
		[KSHAPE_DEOPT_NOT_AN_OBJECT] = "not-an-object",
		[KSHAPE_DEOPT_NOT_AN_INTEGER] = "not-an-integer",
		[KSHAPE_DEOPT_NOT_A_NUMBER] = "not-a-number",
	};

	return names[reason];
}
