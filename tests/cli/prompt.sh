#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The prompt of kshapectl run, on a terminal.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# await PATTERN: read the terminal into $screen until that matches.
await() {
	local character

	screen=
	# shellcheck disable=SC2053
	while [[ $screen != $1 ]]; do
		IFS= read -r -N 1 -t 20 -u "$from_terminal" character || return
		screen+=${character#$'\r'}
	done
}

# answers NAME KEYS REPLY: after KEYS, a line or more of REPLY come before the next prompt.
answers() {
	printf %b "$2" >&"$to_terminal"
	if await "*"$'\n'"$3"$'\n'"*> "; then
		pass "$1"
	else
		fail "$1" "expected: $3" "got: $(cat -v <<<"$screen")"
	fi
}

kshapectl load s <<<'{"users": {"first": 1, "\u001b[2J": 2}}'
# A process in the background starts with Ctrl-C ignored.
coproc terminal { TERM=xterm script -qec "exec env --default-signal kshapectl run --store s" /dev/null; }
from_terminal=${terminal[0]} to_terminal=${terminal[1]} pid=$!
await "*> "

answers "a value is echoed" '{a: "x", b: [1, , 2]}\n' "{ a: 'x', b: ? 1, <1 empty item>, 2 ? }"
answers "a name can be declared again" 'const count = 1; const count = count + 1; count\n' 2
answers "the history has it" '\e[A\e[H\e[3~\e[3~\e[3~\e[3~\e[3~var\e[F * 3\n' 6
answers "an error does not end it" 'nope\n' "kshapectl: ReferenceError: nope is not defined"
answers "nor does a syntax error" '1 +* 2\n' \
	"kshapectl: 1:4: SyntaxError: expected an expression, not '?'"
printf 'new Set([1,\n' >&"$to_terminal"
await '*... '
answers "a statement goes on over lines" '2])\n' "Set(2) { 1, 2 }"
printf '[1,\n' >&"$to_terminal"
await '*... '
printf 'unfinished' >&"$to_terminal"
await '*unfinished'
printf '\003' >&"$to_terminal"
await '*> '
answers "Ctrl-C drops one" '7\n' 7
answers "Tab completes a variable" 'cou\t\n' 2
answers "a key in the store" 'ro\t.us\t.fi\t\n' 1
answers "a function of Object" 'Object.isFr\t(1)\n' true
answers "and a native" '%HasHol\t([, 1])\n' true
answers "it lists methods and keys, but no controls" 'root.users.\t\t' \
	"root.users.first *root.users.hasOwnProperty"
check_equal "in that list" "" "$(grep -F '[2J' <<<"$screen")"
printf '\025\004' >&"$to_terminal"
wait "$pid"
check_equal "Ctrl-D ends it" 0 $?

done_testing
