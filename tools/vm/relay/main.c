// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "relay.h"

int main(int argc, char **argv)
{
	if (argc > 4 && !strcmp(argv[1], "host"))
		return relay_host(strtoul(argv[2], NULL, 10), argv[3], &argv[4]);
	if (argc > 3 && !strcmp(argv[1], "guest"))
		return relay_guest(argv[2], &argv[3]);
	errx(EXIT_RELAY, "usage: relay host SECONDS LOG MACHINE... | guest DEVICE COMMAND...");
}
