# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # common.bash sets them
#
# No key, value or argument reaches a terminal raw through any command, or breaks JSON.

# A new line, an escape, DEL, a C1 control, an override and an isolate of direction, and a line
# separator, between two words that show whether a command printed it.
export text=$'before\n\e[2J\x7f\xc2\x9b\xe2\x80\xae\xe2\x81\xa6\xe2\x80\xa8/after'
export quoted='"before\n\u001b[2J\u007f\u009b\u202e\u2066\u2028/after"'
export not_utf8=$text$'\xff\x9b\xc0\xaf' bytes='{"$hex":"9bff0a22"}'

# Each of these prints the text. They run in order on one terminal, which is slow to start.
shows_text=(
	'get text'
	'inspect text .map'
	'inspect text .object'
	'query text .rows --select "u => u[$quoted]" --explain'
	'query text .rows --select "u => u[$quoted] * 2 + $quoted"'
	'pop text .queue'
	'drain text .queue'
	'add text ".object[$quoted]"'
	'add text .n "$not_utf8"'
	'touch text ".map[$quoted][0]"'
	'set text ".object[$quoted]" 1 --if-absent'
	'create "$not_utf8"'
	'create t --map --ttl "$not_utf8"'
	'configure text --owner "$not_utf8"'
	'save text "$not_utf8"'
	'restore text "$not_utf8"'
	'run --store text <<<"console.log(root.object, root.map); %DebugPrint(root.object)"'
	'run <<<"null[$quoted]"'
)

kshapectl load text <<<"{\"object\": {$quoted: $quoted}, \"rows\": [{$quoted: $quoted}],
	\"queue\": [$quoted, $quoted]}"
kshapectl load text --map --at .map <<<"{$quoted: $quoted}"
kshapectl set text ".map[$bytes]" '"a"'

{
	printf 'kshapectl %s; echo =====\n' "${shows_text[@]}"
	# Once it waits for a change, it has printed the value.
	echo 'kshapectl watch text .object & until [[ $(</proc/$!/wchan) == *poll* ]]; do sleep 0.2; done'
	echo 'kill $!; echo ====='
} >"$scratch/commands"
on_terminal "bash $scratch/commands" >"$scratch/screen"

# For each command: whether the text is on one line, and all is printable ASCII.
mapfile -t verdicts < <(LC_ALL=C awk '
	/^=====$/ { print shown && !raw ? "safe" : "unsafe:" seen; shown = raw = 0; seen = ""; next }
	{ seen = seen " " $0; gsub(/[^ -~]/, "<RAW>", seen) }
	/before.*after/ { shown = 1 }
	/[^ -~]/ { raw = 1 }' "$scratch/screen")
shows_text+=('watch text .object')
for i in "${!shows_text[@]}"; do
	check_equal "text stays text in ${shows_text[i]}" safe "${verdicts[i]-nothing}"
done

kshapectl set text .queue "[$quoted, $quoted]"
{
	kshapectl get text .object
	kshapectl get text .map --lines
	kshapectl inspect text .map --json
	kshapectl query text .map --select '(v, k) => k'
	kshapectl pop text .queue
	kshapectl drain text .queue --lines
} >"$scratch/lines"
check_output "each line of JSON parses alone, and gives the text back" \
	'[true,true,false,true,true,false,true,true]' \
	jq --compact-output --raw-input --null-input \
	'[inputs | fromjson | any(..; . == env.text)]' "$scratch/lines"
check "and all of it is UTF-8" iconv -f UTF-8 -t UTF-8 "$scratch/lines"
kshapectl destroy text
