#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# usage: [SEEDS='1 2 3'] tests/run tests/differential/node.sh
#
# Random scripts and queries give what node gives. This runs on the host, since node is
# slow in a guest, and boots one for kshapectl.

set -euo pipefail

cases=$(mktemp -d --tmpdir kshape-cases.XXXXXX)
trap 'rm -rf "$cases"' EXIT

read -ra seeds <<<"${SEEDS:-1 2 3 4 5 6}"
node --allow-natives-syntax tests/differential/generate.js "$cases" "${seeds[@]}"
tools/vm/run -- tests/differential/compare "$cases"
