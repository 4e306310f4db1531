; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

kshape - ordered tables, arrays and objects that the kernel holds for processes

# SYNOPSIS

*#include <linux/kshape.h>*

; include docs/abi.md

# FILES

_/dev/kshape_
	The device. It exists while the module *kshape* is loaded.

_/sys/kernel/debug/kshape/_
	A directory for each store; debugfs.md describes its files.

# SEE ALSO

*kshapectl*(1), *ioctl*(2), *libkshape*(3)

The pages named above, such as arrays.md, are installed in _share/doc/kshape_.
