// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Create the store "example", set a key and read it back, with ioctl(2) alone. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include <linux/kshape.h>

int main(void)
{
	struct kshape_create create = { .name = "example", .root_type = KSHAPE_MAP };
	struct kshape_datum key = { .type = KSHAPE_STRING, .chars = "answer", .len = 6 };
	struct kshape_op set = {
		.code = KSHAPE_OP_SET,
		.key = key,
		.value = { .type = KSHAPE_INT, .bits = 42 },
	};
	struct kshape_op get = { .code = KSHAPE_OP_GET, .key = key };
	int fd = open("/dev/kshape", O_RDWR);

	if (fd < 0)
		err(1, "/dev/kshape");
	if (ioctl(fd, KSHAPE_IOC_CREATE, &create) < 0)
		err(1, "create");
	if (ioctl(fd, KSHAPE_IOC_OP, &set) < 0)
		err(1, "set");
	if (ioctl(fd, KSHAPE_IOC_OP, &get) < 0)
		err(1, "get");
	printf("answer = %lld\n", (long long)get.result.bits);
	return 0;
}
