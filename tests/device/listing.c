// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdlib.h>

#include "listing.h"

const char *const listing_files[LISTING_FILES] = {
	"stats", "tables", "chains", "arrays", "shapes", "ics", "functions", "transitions",
};

int open_listing(const char *file)
{
	char *path = format(DEBUGFS STORE_NAME "/%s", file);
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		fd = -errno;
	free(path);
	return fd;
}

char *read_listing(const char *file, size_t step)
{
	struct kshape_buffer text = {};
	int fd = open_listing(file);

	CHECK_OK(read_in_steps(fd, step, &text));
	CHECK_OK(kshape_buffer_append(&text, "", 1));
	CHECK_OK(close(fd));
	return text.data;
}

size_t next_row(char **text, char **fields, size_t max)
{
	char *line = strsep(text, "\n"), *rest;
	size_t count = 0;

	/* Only the empty rest after the last line may lack a newline. */
	CHECK(line && !*line == !*text);
	for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		CHECK(count < max);
		fields[count++] = word;
	}
	return count;
}
