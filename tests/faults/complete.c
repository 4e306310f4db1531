// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every operation and ioctl that the headers define has a scenario. */
#include <stdlib.h>
#include <sys/ioctl.h>

#include "scene.h"

static bool has_operation(unsigned long code)
{
	for (const struct scenario *scenario = operations; scenario->name; scenario++)
		if (scenario->code == code)
			return true;
	return false;
}

static bool has_command(unsigned long number)
{
	for (const struct scenario *scenario = operations; scenario->name; scenario++)
		if (number == _IOC_NR(KSHAPE_IOC_OP) ||
		    (number == _IOC_NR(KSHAPE_IOC_FAULT) && scenario->stream && scenario->error))
			return true;
	for (const struct scenario *scenario = commands; scenario->name; scenario++)
		if (scenario->command && _IOC_NR(scenario->command) == number)
			return true;
	return false;
}

static void check_header(const char *path)
{
	FILE *header = fopen(path, "r");
	unsigned int operations_seen = 0, commands_seen = 0;
	char line[256], name[64], number[8];

	CHECK(header);
	while (fgets(line, sizeof(line), header)) {
		if (sscanf(line, "#define KSHAPE_OP_%63s %7s", name, number) == 2) {
			if (!has_operation(strtoul(number, NULL, 0)))
				fail(HERE, "KSHAPE_OP_%s has no scenario", name);
			operations_seen++;
		} else if (sscanf(line, "#define KSHAPE_IOC_%63s %*s %7s", name, number) == 2) {
			if (!has_command(strtoul(number, NULL, 0)))
				fail(HERE, "KSHAPE_IOC_%s has no scenario", name);
			commands_seen++;
		}
	}
	CHECK(operations_seen && commands_seen);
	fclose(header);
}

TEST(every_operation_and_command_has_a_scenario)
{
	check_header("include/uapi/linux/kshape.h");
	check_header("include/uapi/linux/kshape_query.h");
}
