// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The description of a function: its tier, its deopts, and what each instruction has become. */
#include "debug/describe.h"
#include "exec/tiers.h"

static void describe_tier(struct kshape_report *report, const struct kshape_function_info *info)
{
	kshape_report_label(report, "tier", 9, info->optimised ? "optimised" : "baseline");
	kshape_report_number(report, "calls", 12, info->calls);
	kshape_report_number(report, "optimised_calls", 15, info->optimised_calls);
	kshape_report_number(report, "optimisations", 13, info->optimisations);
}

/* On one line, where each deopt is "reason@instruction". */
void kshape_describe_function_row(struct kshape_report *report,
				  const struct kshape_function_info *info,
				  struct kshape_value source)
{
	char label[32];
	u32 i;

	describe_tier(report, info);
	kshape_report_list(report, "deopts", 16);
	for (i = 0; i < info->deopt_count; i++) {
		snprintf(label, sizeof(label), "%s@%u", kshape_deopt_name(info->deopts[i].reason),
			 info->deopts[i].instruction);
		kshape_report_label(report, NULL, 0, label);
	}
	kshape_report_close(report);
	kshape_report_key(report, "source", source);
}

static void open_instruction(struct kshape_report *report, u32 at)
{
	kshape_report_group(report, NULL);
	kshape_report_number(report, "instruction", 0, at);
}

/* The steps are those that the feedback gives now, whichever tier the function is in. */
void kshape_describe_function(struct kshape_report *report, struct kshape_function *function)
{
	struct kshape_function_info info;
	struct kshape_site_info site;
	struct kshape_step step;
	u32 at;

	kshape_function_info(function, &info);
	kshape_report_group(report, NULL);
	kshape_report_number(report, "id", 0, function->id);
	describe_tier(report, &info);
	kshape_report_list(report, "deopts", 0);
	for (at = 0; at < info.deopt_count; at++) {
		open_instruction(report, info.deopts[at].instruction);
		kshape_report_label(report, "reason", 0, kshape_deopt_name(info.deopts[at].reason));
		kshape_report_close(report);
	}
	kshape_report_close(report);
	kshape_report_key(report, "source", kshape_constant(function, KSHAPE_CONSTANT));

	kshape_report_list(report, "steps", 0);
	for (at = 0; at < function->length; at++) {
		kshape_plan_step(function, at, info.deopt_count < KSHAPE_DEOPTS_MAX, &step);
		open_instruction(report, at);
		kshape_report_label(report, "step", 0, kshape_step_name(step.kind));
		kshape_report_close(report);
	}
	kshape_report_close(report);

	kshape_report_list(report, "caches", 0);
	for (at = 0; at < function->length; at++) {
		if (!function->sites[at])
			continue;
		kshape_site_info(function->sites[at], &site);
		open_instruction(report, at);
		kshape_describe_site(report, &site, function->sites[at]->name);
		kshape_report_close(report);
	}
	kshape_report_close(report);
	kshape_report_close(report);
}
