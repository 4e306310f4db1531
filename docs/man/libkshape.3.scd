; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

libkshape - use the stores of the kshape module from C

# SYNOPSIS

*#include <libkshape.h>*

; include docs/library.md

# SEE ALSO

*kshapectl*(1), *kshape*(4)

The pages named above, such as arrays.md, are installed in _share/doc/kshape_.
