#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The scripts in tests/cli/scripts do what they do under node.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

for script in tests/cli/scripts/*.js; do
	check_script "${script##*/}" "$script"
done
done_testing
