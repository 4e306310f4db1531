#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The commands for data that is shared while it changes. The parts share a guest.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# await_sleep PID: until that kshapectl is blocked, or has ended.
await_sleep() {
	local name state

	while read -r _ name state _ 2>/dev/null <"/proc/$1/stat"; do
		[[ $name$state != '(kshapectl)'[SZ] ]] || break
		sleep 0.02
	done
}

# to_broken_pipe COMMAND...: its output has no reader, from the start.
to_broken_pipe() {
	local both writer status=0

	exec {both}<>"$fifo"
	exec {writer}>"$fifo" {both}<&-
	"$@" >&"$writer" || status=$?
	exec {writer}>&-
	return "$status"
}

# interrupted COMMAND...: it gets SIGTERM while its output is a pipe that nobody empties.
interrupted() {
	local both pid

	exec {both}<>"$fifo"
	"$@" >"$fifo" &
	pid=$!
	# Once a byte has come, the data is out of the store.
	read -rN1 -u "$both"
	kill -TERM "$pid"
	wait "$pid"
	set -- $?
	exec {both}<&-
	return "$1"
}

# has_figures NAME STORE REGEX
has_figures() {
	check_match "$1" "$3" kshapectl stat "$2" --json
}

fifo=$scratch/fifo
mkfifo "$fifo"
chmod 666 /dev/kshape

# shellcheck source=tests/cli/live/updates.bash
. tests/cli/live/updates.bash
# shellcheck source=tests/cli/live/taking.bash
. tests/cli/live/taking.bash
# shellcheck source=tests/cli/live/waiting.bash
. tests/cli/live/waiting.bash
# shellcheck source=tests/cli/live/saving.bash
. tests/cli/live/saving.bash

done_testing
