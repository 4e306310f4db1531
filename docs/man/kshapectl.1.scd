; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

kshapectl - load, read, share and inspect the stores of the kshape module

# SYNOPSIS

*kshapectl* _COMMAND_ [_ARGUMENT_]...

*kshapectl* [_COMMAND_] *--help*

*kshapectl* *--version*

; include docs/cli.md

# SEE ALSO

*jq*(1), *libkshape*(3), *kshape*(4)

The pages named above, such as queries.md, are installed in _share/doc/kshape_.
