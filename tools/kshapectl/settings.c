// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A store's settings as options, and the commands that take them. */
#include <ctype.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>

#include "kshapectl.h"

#define SECOND_NS 1000000000ULL

struct unit {
	const char *name;
	uint64_t worth;
};

static const struct unit no_units[] = { { "", 1 }, {} };

static const struct unit size_units[] = {
	{ "", 1 }, { "K", 1ULL << 10 }, { "M", 1ULL << 20 }, { "G", 1ULL << 30 },
	{ "T", 1ULL << 40 }, { "k", 1ULL << 10 }, { "m", 1ULL << 20 }, { "g", 1ULL << 30 },
	{ "t", 1ULL << 40 }, {}
};

static const struct unit time_units[] = {
	{ "ms", SECOND_NS / 1000 }, { "s", SECOND_NS }, { "m", 60 * SECOND_NS },
	{ "h", 3600 * SECOND_NS }, { "d", 86400 * SECOND_NS }, {}
};

/* Return: What follows the digits, or NULL if there are none or too many. */
const char *parse_digits(const char *text, int base, uint64_t *number)
{
	char *rest;

	errno = 0;
	*number = strtoull(text, &rest, base);
	return isdigit((unsigned char)*text) && !errno ? rest : NULL;
}

/* Return: Whether @text is a number and a unit that come to between 1 and @max. */
static bool parse_quantity(const char *text, const struct unit *unit, uint64_t max,
			   uint64_t *quantity)
{
	const char *suffix = parse_digits(text, 10, quantity);

	if (!suffix || !*quantity)
		return false;
	while (unit->name && strcmp(unit->name, suffix) != 0)
		unit++;
	return unit->name && !__builtin_mul_overflow(*quantity, unit->worth, quantity) &&
	       *quantity <= max;
}

static enum status parse_max_bytes(const char *text, struct kshape_settings *settings)
{
	uint64_t size;

	if (!text)
		return STATUS_OK;
	if (!parse_quantity(text, size_units, UINT64_MAX, &size))
		return report("--max-bytes takes a size above 0, such as 4096 or 64M, not '%s'",
			      text);
	settings->max_bytes = size;
	settings->which |= KSHAPE_SET_MAX_BYTES;
	return STATUS_OK;
}

static enum status parse_mode(const char *text, struct kshape_settings *settings)
{
	const char *rest;
	uint64_t bits;

	if (!text)
		return STATUS_OK;
	rest = parse_digits(text, 8, &bits);
	if (!rest || *rest || (bits & ~0666ULL))
		return report("--mode takes read and write bits in octal, such as 0660, not '%s'",
			      text);
	settings->mode = (uint32_t)bits;
	settings->which |= KSHAPE_SET_MODE;
	return STATUS_OK;
}

/* As for chown, a name comes before a number.  @known is the id of the name, or NULL. */
static enum status parse_id(const char *text, const char *kind, const uint32_t *known, uint32_t *id)
{
	uint64_t number;
	const char *rest = parse_digits(text, 10, &number);

	if (!known && (!rest || *rest || number >= UINT32_MAX))
		return report("--owner: no %s is called '%s'", kind, text);
	*id = known ? *known : (uint32_t)number;
	return STATUS_OK;
}

static enum status parse_user(const char *text, size_t length, struct kshape_settings *settings)
{
	char *name = strndup(text, length);
	const struct passwd *user;
	enum status status;

	if (!name)
		return report("%s", strerror(ENOMEM));
	user = getpwnam(name);
	status = parse_id(name, "user", user ? &user->pw_uid : NULL, &settings->uid);
	settings->which |= KSHAPE_SET_UID;
	free(name);
	return status;
}

static enum status parse_group(const char *name, struct kshape_settings *settings)
{
	const struct group *group = getgrnam(name);

	settings->which |= KSHAPE_SET_GID;
	return parse_id(name, "group", group ? &group->gr_gid : NULL, &settings->gid);
}

static enum status parse_owner(const char *text, struct kshape_settings *settings)
{
	const char *colon;

	if (!text)
		return STATUS_OK;
	colon = strchrnul(text, ':');
	if (*text != ':' && parse_user(text, colon - text, settings))
		return STATUS_ERROR;
	return *colon ? parse_group(colon + 1, settings) : STATUS_OK;
}

static enum status parse_settings(const struct request *request, struct kshape_settings *settings)
{
	return parse_max_bytes(request->option[OPTION_MAX_BYTES], settings) ?:
	       parse_mode(request->option[OPTION_MODE], settings) ?:
	       parse_owner(request->option[OPTION_OWNER], settings);
}

static enum status parse_limits(const struct request *request, struct kshape_create_opts *opts)
{
	const char *entries = request->option[OPTION_MAX_ENTRIES];
	const char *ttl = request->option[OPTION_TTL];

	if ((entries || ttl) && !request->option[OPTION_MAP])
		return report("only a Map has %s; add --map", ttl ? "--ttl" : "--max-entries");
	if (entries && !parse_quantity(entries, no_units, KSHAPE_ENTRIES_MAX, &opts->max_entries))
		return report("--max-entries takes a number from 1 to %u, not '%s'",
			      KSHAPE_ENTRIES_MAX, entries);
	if (ttl && !parse_quantity(ttl, time_units, KSHAPE_TTL_MAX, &opts->ttl_ns))
		return report("--ttl takes a whole number of ms, s, m, h or d, such as 60s, %s'%s'",
			      "above 0 and under 146 years; not ", ttl);
	return STATUS_OK;
}

enum status run_create(struct request *request)
{
	const char *name = request->operand[OPERAND_STORE];
	struct kshape_create_opts *opts = KSHAPE_CREATE_OPTS();
	struct kshape_settings settings = {};
	int error;

	if (parse_settings(request, &settings) || parse_limits(request, opts))
		return STATUS_ERROR;
	opts->max_bytes = settings.max_bytes;
	opts->mode = settings.mode;
	if (settings.which & KSHAPE_SET_MODE)
		opts->flags = KSHAPE_CREATE_MODE;
	if (request->option[OPTION_MAP])
		opts->root_type = KSHAPE_MAP;
	if (request->option[OPTION_SET])
		opts->root_type = KSHAPE_SET;
	if (request->option[OPTION_ARRAY])
		opts->root_type = KSHAPE_ARRAY;

	error = kshape_create(name, opts, &request->store);
	if (error == -EDQUOT)
		return report("%s: even an empty store does not fit in --max-bytes %s", name,
			      request->option[OPTION_MAX_BYTES] ?: "");
	return report_store_error(request, error);
}

enum status run_configure(struct request *request)
{
	const char *name = request->operand[OPERAND_STORE];
	struct kshape_settings settings = {};
	int error;

	if (parse_settings(request, &settings))
		return STATUS_ERROR;
	if (!settings.which)
		return report("nothing to configure: give --max-bytes, --mode or --owner");

	error = kshape_configure(name, &settings);
	if (error == -EPERM)
		return report("%s: only its owner or root may configure a store, and %s", name,
			      "only root may give it away or raise a quota that root set");
	if (error == -EBUSY)
		return report("%s: it already uses more than --max-bytes %s; delete data first",
			      name, request->option[OPTION_MAX_BYTES]);
	return report_store_error(request, error);
}
