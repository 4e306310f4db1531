#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The scripts in tests/cli/scripts do what they do under node 20. After a statement,
# "//> TEXT" is a line that it prints, and "//! NAME" the kind of error that it throws.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

for script in tests/cli/scripts/*.js; do
	kshapectl run --keep-going "$script" 2>&1 |
		sed -E 's/^kshapectl: [^ ]* ([A-Za-z]*Error): .*/\1/' >"$scratch/transcript"
	check "${script##*/}" diff <(sed -nE 's,^//[>!] ?,,p' "$script") "$scratch/transcript"
done
done_testing
