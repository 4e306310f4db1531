# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034
#
# What every build and test script starts from.

set -euo pipefail
shopt -s inherit_errexit nullglob

top=$(realpath "${BASH_SOURCE[0]%/*}/..")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kshape

# The exit status for "this machine cannot have that", as in Automake.
readonly EXIT_SKIP=77
# Our own failures, which must not pass for those of a command that we run.
readonly EXIT_BROKEN=125

# The C that Kbuild compiles; the rest is userspace.
kernel_c='^(include|module|tests/kunit|tests/harness/faults|tests/stress/module|tools/bench/module|tools/examples/modules)/'

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit "$EXIT_BROKEN"
}

# locked FILE COMMAND...: run COMMAND while no one else holds FILE.
locked() {
	mkdir -p "${1%/*}"
	(
		flock 9
		"${@:2}" 9>&-
	) 9>"$1"
}

# quietly COMMAND...: show COMMAND's output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1 </dev/null) && return
	tail -n 60 <<<"$output" >&2
	die "failed: $*"
}

# A parallel make that takes no flags or variables from a make that called us.
fresh_make() {
	env -u MAKEFLAGS -u MAKELEVEL make -s -j"$(nproc)" "$@"
}
