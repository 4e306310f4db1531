# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# shellcheck disable=SC2154 # live.sh sets them
#
# pop --wait and watch. Each step waits for the one before, never for a time.

# start COMMAND...: in the background, with both its outputs for next_line.
start() {
	"$@" >"$fifo" 2>&1 &
	pid=$!
	exec {lines}<"$fifo"
}

# next_line NAME EXPECTED
next_line() {
	local line

	read -r -u "$lines" line
	check_equal "$1" "$2" "$line"
}

# ends NAME STATUS: once its reader has left.
ends() {
	exec {lines}<&-
	wait "$pid"
	check_equal "$1" "$2" $?
}

kshapectl create news
start kshapectl pop news .queue --wait
await_sleep "$pid"
kshapectl set news .queue '[]'
await_sleep "$pid"
kshapectl push news .queue 1
next_line "pop --wait waits for the path, and then for an entry" 1
ends "and succeeds" 0

start kshapectl pop news .queue --wait
await_sleep "$pid"
ends "it gives up when its reader does" 2

kshapectl set news .value 1
start kshapectl watch news .value
next_line "watch prints the value at once" 1
kshapectl set news .other 1
kshapectl set news .value 1
kshapectl set news .value '{"a": [2]}'
next_line "then only when it changes" '{"a":[2]}'
kshapectl delete news .value
next_line "it outlasts the key" "kshapectl: news: .value: no such key; waiting for it"
kshapectl run --store news <<<'root.value = {a: NaN}'
next_line "and what it cannot print" "kshapectl: news: .value.a: JSON has no NaN or Infinity"
kshapectl add news .value.b >/dev/null
next_line "each time that it changes" "kshapectl: news: .value.a: JSON has no NaN or Infinity"
kshapectl set news .value 3
next_line "and goes on" 3
await_sleep "$pid"
ends "a watch ends well when its reader leaves" 0
fails "but not on a full disk" 2 "cannot write the output: No space left on device" \
	to_full_disk kshapectl watch news

kshapectl configure news --mode 0644
start as_nobody kshapectl watch news .value
next_line "a reader may watch" 3
kshapectl destroy news
next_line "until the store goes" "kshapectl: news: the store was destroyed"
ends "which is no failure" 0

kshapectl create brief --map --ttl 1ms
kshapectl set brief .a 1
until kshapectl stat brief --json | grep -q '"expirations":1,'; do :; done
holds "an entry expires unprompted" '{}' brief
