// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/word.h"
#include "debug/report.h"

void kshape_report_value(struct kshape_report *report, const char *name, int width,
			 struct kshape_value value)
{
	report->write(report, &(struct kshape_field){ name, value, width });
}

void kshape_report_number(struct kshape_report *report, const char *name, int width, u64 number)
{
	kshape_report_value(report, name, width, kshape_uint(number));
}

void kshape_report_label(struct kshape_report *report, const char *name, int width,
			 const char *label)
{
	kshape_report_value(report, name, -width, kshape_text(label));
}

void kshape_report_list(struct kshape_report *report, const char *name, int width)
{
	kshape_report_value(report, name, -width, __kshape_value(KSHAPE_ARRAY, 0));
}

void kshape_report_group(struct kshape_report *report, const char *name)
{
	kshape_report_value(report, name, 0, __kshape_value(KSHAPE_OBJECT, 0));
}

void kshape_report_close(struct kshape_report *report)
{
	kshape_report_value(report, NULL, 0, kshape_absent());
}

const char *kshape_type_name(u32 type)
{
	static const char *const names[] = {
		[KSHAPE_ABSENT] = "absent",	[KSHAPE_UNDEFINED] = "undefined",
		[KSHAPE_NULL] = "null",		[KSHAPE_BOOLEAN] = "boolean",
		[KSHAPE_INT] = "integer",	[KSHAPE_UINT] = "integer",
		[KSHAPE_DOUBLE] = "double",	[KSHAPE_STRING] = "string",
		[KSHAPE_MAP] = "map",		[KSHAPE_SET] = "set",
		[KSHAPE_ARRAY] = "array",	[KSHAPE_OBJECT] = "object",
		[KSHAPE_WEAKMAP] = "weakmap",	[KSHAPE_WEAKSET] = "weakset",
	};

	return names[type];
}

/* The first @kept of a user's @len bytes. */
void kshape_report_text(struct kshape_report *report, const char *name, const char *bytes, u32 kept,
			u32 len)
{
	char text[KSHAPE_SHOWN_BYTES + sizeof(KSHAPE_ELLIPSIS)];

	kept = min3(kept, len, (u32)KSHAPE_SHOWN_BYTES);
	memcpy(text, bytes, kept);
	if (kept < len)
		kept += strscpy(text + kept, KSHAPE_ELLIPSIS, sizeof(KSHAPE_ELLIPSIS));
	report->write(report, &(struct kshape_field){
		.name = name,
		.value = kshape_string(text, kept),
		.untrusted = true,
	});
}

/* As C's "%a" would: exact, and with no arithmetic. */
static void format_double(char *text, size_t size, u64 bits)
{
	const char *sign = bits & KSHAPE_SIGN ? "-" : "";
	int exponent = (bits & ~KSHAPE_SIGN) >> KSHAPE_FRACTION_BITS;

	if (bits == KSHAPE_NAN)
		strscpy(text, "NaN", size);
	else if ((bits & ~KSHAPE_SIGN) == KSHAPE_INFINITY)
		snprintf(text, size, "%sInfinity", sign);
	else
		snprintf(text, size, "%s0x%x.%013llxp%+d", sign, !!exponent,
			 bits & GENMASK_ULL(KSHAPE_FRACTION_BITS - 1, 0),
			 max(exponent, 1) - KSHAPE_EXPONENT_BIAS);
}

void kshape_report_key(struct kshape_report *report, const char *name, struct kshape_value key)
{
	char label[32];

	if (key.type == KSHAPE_STRING)
		return kshape_report_text(report, name, kshape_bytes(&key), key.len, key.len);
	if (key.type == KSHAPE_DOUBLE)
		format_double(label, sizeof(label), key.bits);
	else if (kshape_is_container_type(key.type))
		snprintf(label, sizeof(label), "%s#%u", kshape_type_name(key.type),
			 kshape_id(key.container));
	else if (key.type < KSHAPE_BOOLEAN)
		strscpy(label, kshape_type_name(key.type), sizeof(label));
	else
		return kshape_report_value(report, name, 0, key);
	kshape_report_label(report, name, 0, label);
}
