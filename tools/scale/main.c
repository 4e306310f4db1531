// SPDX-License-Identifier: GPL-2.0 OR MIT
/* usage: kshape-scale list | WORK SIZE: one measurement, in a guest that tools/scale/run boots. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scale.h"

#define CGROUP "/sys/fs/cgroup/scale"

static int write_to_cgroup(const char *path)
{
	int fd = open(path, O_RDWR);

	if (write(fd, "0", 1) != 1)
		err(1, "cannot write %s", path);
	return fd;
}

/* Return: The first number in a file of the cgroup's. */
static double figure(int fd)
{
	char text[64] = "";

	if (pread(fd, text, sizeof(text) - 1, 0) <= 0)
		err(1, "cannot read the cgroup's figures");
	return strtod(text + strcspn(text, "0123456789"), NULL);
}

/* The memory is the kernel's at its peak: the store, and whatever the work needs beside it. */
static void measure(const struct work *work, uint32_t size)
{
	struct job job = { .size = size };
	double own, time;
	uint64_t start;
	int peak;

	if (mkdir(CGROUP, 0755))
		err(1, "cannot make %s", CGROUP);
	close(write_to_cgroup(CGROUP "/cgroup.procs"));
	must(kshape_create(NULL, KSHAPE_CREATE_OPTS(.root_type = work->root_type,
						    .max_bytes = UINT64_MAX), &job.store));
	if (work->prepare)
		work->prepare(&job);
	settled(job.store);
	own = figure(open(CGROUP "/memory.stat", O_RDONLY));
	/* A write starts the peak afresh. */
	peak = write_to_cgroup(CGROUP "/memory.peak");

	start = now();
	work->run(&job);
	if (job.store)
		settled(job.store);
	time = (double)(now() - start);
	printf("%-16s %10u %12.1f %14.1f\n", work->name, size, time / size,
	       (figure(peak) - own) / size);
}

int main(int argc, char **argv)
{
	const struct work *work = works;
	uint32_t size = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;

	if (argc == 2 && !strcmp(argv[1], "list")) {
		for (; work->name; work++)
			printf("%s ", work->name);
		puts("collisions");
		return 0;
	}
	if (!size)
		errx(2, "usage: kshape-scale list | WORK SIZE");
	if (!strcmp(argv[1], "collisions"))
		return measure_collisions(size);
	while (work->name && strcmp(work->name, argv[1]) != 0)
		work++;
	if (!work->name)
		errx(2, "no work is called '%s'", argv[1]);
	measure(work, size);
	return 0;
}
