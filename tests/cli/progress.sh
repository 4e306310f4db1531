#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Slow loads, saves and restores show progress on a terminal, and only there. Each is kept
# waiting on a pipe until it has.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

cd "$scratch" || exit

# start NAME COMMAND: run it on a terminal, whose output goes to NAME.screen.
start() {
	script -qec "$2" /dev/null </dev/null >"$1.screen" &
}

# shows NAME REGEX: wait for a line of progress.
shows() {
	local tries

	for ((tries = 0; tries < 300; tries++)); do
		[[ $(<"$1.screen") =~ $2 ]] && return
		sleep 0.2
	done
	tail -c 100 "$1.screen" | cat -v >&2
	return 1
}

# left_on NAME: the lines of the screen, once each has been written over.
left_on() {
	awk -F '\r' '{
		line = ""
		for (i = 1; i <= NF; i++) line = $i substr(line, length($i) + 1)
		sub(/ +$/, "", line); print line
	}' "$1.screen"
}

printf '"%600000s"\n' "" >text.json
kshapectl load s text.json
kshapectl save s saved
mkfifo {quiet,load,bad,restore,save}.pipe

kshapectl load quiet quiet.pipe 2>quiet.errors &
exec {quiet}>quiet.pipe
start load 'kshapectl load loaded load.pipe'
start bad 'kshapectl load bad <bad.pipe'
start restore 'kshapectl restore restored restore.pipe'
start save 'kshapectl save s - >save.pipe'
exec {load}>load.pipe {bad}>bad.pipe {restore}>restore.pipe {save}<save.pipe

cat text.json >&"$load"
cat saved >&"$restore"
head -c 300000 <&"$save" >copy
taken='0\.6 MiB read' given='0\.[1-5] MiB written'
[[ -e /proc/self/io ]] || taken=reading given=writing
check "a load shows what it has read" shows load "load: [0-9]+ s, $taken"
check "so does a restore" shows restore "restore: [0-9]+ s, $taken"
check "and a save what it has written" shows save "save: [0-9]+ s, $given"
check "a load that will fail shows progress too" shows bad 'load: [0-9]+ s'

echo '[1,]' >&"$bad"
echo 1 >&"$quiet"
cat <&"$save" >>copy
exec {quiet}>&- {load}>&- {bad}>&- {restore}>&-
wait

check_equal "each wipes its line" "" "$(left_on load; left_on restore; left_on save)"
check_output "before any message, too" \
	"kshapectl: <stdin>:1:4: JSON allows no comma before a closing bracket" left_on bad
check_output "a file gets no progress, though its load took longer" "" cat quiet.errors
kshapectl restore copied copy
check "and the data is whole" cmp <(cat text.json{,,}) \
	<(for store in loaded restored copied; do kshapectl get $store; done)

done_testing
