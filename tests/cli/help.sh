#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The examples of --help work, one after another.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

declare -A prints=(
	[list]='*"name":"flows"*'
	[stat]='*mode*0660*max_bytes*67108864*'
	[get]='"Edsger"'
	[add]=-3
	[pop]='"wash"'
	[drain]='\["pears",-3\]'
	[watch]='{"debug":true}'
	[inspect]='*PACKED_ELEMENTS*'
	[query]='"Alan"'
	[run]=3
)

cd "$scratch" || exit
kshapectl load app <<<'{"stock": {}, "jobs": ["wash"], "config": {"debug": true}}'
kshapectl load sessions --map <<<'{"ada": 1, "grace": 2}'
printf '%s\n' '{"name": "Edsger", "age": 29}' '{"name": "Alan", "age": 41}' >users.jsonl
echo 'console.log(root.users.length)' >tidy.js

set -o pipefail
mapfile -t examples < <(kshapectl --help | sed -n 's/^ *\$ //p')
for example in "${examples[@]}"; do
	read -r _ command _ <<<"$example"
	[[ $command != watch ]] || example+=' | head -n 1'
	run eval "$example"
	# shellcheck disable=SC2053
	[[ $status == 0 && ! $stderr && $stdout == ${prints[$command]-} ]]
	tap_judge_run $? "$example" "success, and the output ${prints[$command]-}"
done
holds "together they leave this" \
	'{"stock":{},"jobs":[],"config":{"debug":true},"users":[{"age":29},{"name":"Alan","age":41},{"name":"Grace"}]}' app
holds "and this" '{"grace":2,"ada":1}' sessions

done_testing
