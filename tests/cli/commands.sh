#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# Each command, when all goes well.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

check_output "list prints nothing without stores" "" kshapectl list
check_output "or an empty JSON array" "[]" kshapectl list --json

check_output "create is silent" "" kshapectl create app
holds "the root is an object by default" "{}" app
check "create takes a type, a quota and a mode" kshapectl create flows --map --max-bytes 64M --mode=0660
check_match "stat --json shows them" \
	'^\{"name":"flows","id":[0-9]+,"uid":0,"gid":0,"mode":"0660","root":"map","bytes":[1-9][0-9]*,"max_bytes":67108864,"maps":1,"sets":0,"arrays":0,"objects":0,"shapes":1,"max_entries":null,"ttl_ns":null,"evictions":0,"expirations":0,"refused":0,"undelivered":0,"protectors":0\}$' \
	kshapectl stat flows --json
check_match "stat aligns them" $'^name         flows\n.*\nmode         0660\n.*\nmax_bytes    67108864\n' \
	kshapectl stat flows
check_match "list is a table" \
	$'^name   id  uid  gid  mode  root    bytes[^\n]*\napp    [0-9 ]+0600  object [^\n]*\nflows  [0-9 ]+0660  map    [^\n]*$' \
	kshapectl list
check_match "list --json is an array" '^\[\{"name":"app",[^}]*\},\{"name":"flows",[^}]*\}\]$' \
	kshapectl list --json
kshapectl create closed --mode 0
check_match "a mode of 0 is not the default" '"mode":"0000"' kshapectl stat closed --json

check_output "set is silent" "" kshapectl set app .users '[{"name": "Ada"}]'
check "push appends" kshapectl push app .users '{"name": "Grace"}'
check "a negative number is no option" kshapectl set app '.users[-1].debt' -5
holds "get prints compact JSON" '{"users":[{"name":"Ada"},{"name":"Grace","debt":-5}]}' app
check_equal "and ends its line" 1 "$(wc -l <"$scratch/.stdout")"
holds "get follows a path" '"Grace"' app '.users[1].name'
holds "in any of jq's spellings" '"Ada"' app '."users".[ -2 ]["n\u0061me"]'
holds "get --lines prints an element a line" $'{"name":"Ada"}\n{"name":"Grace","debt":-5}' app .users --lines
holds "and an object's entries as pairs" $'["name","Grace"]\n["debt",-5]' app '.users[1]' --lines
check "delete removes a key" kshapectl delete app '.users[1].name'
check "and an element" kshapectl delete app '.users[0]'
holds "which leaves a hole" '[null,{"debt":-5}]' app .users
check_output "a terminal gets indented JSON" $'[\n  null,\n  {\n    "debt": -5\n  }\n]' \
	on_terminal 'kshapectl get app .users'
kshapectl set app . '"plain"'
holds "set replaces the root, with a scalar too" '"plain"' app

kshapectl set flows .a 1
kshapectl set flows '.["7"]' 2
holds "a Map with text keys is an object" '{"a":1,"7":2}' flows
kshapectl set flows '.[7]' '{"b":[]}'
kshapectl set flows '.[null]' 4
kshapectl set flows '.[1.5]' 5
holds "one with other keys is pairs" '[["a",1],["7",2],[7,{"b":[]}],[null,4],[1.5,5]]' flows
holds "equal numbers are one key" '{"b":[]}' flows '.[7.0]'

kshapectl create bytes
kshapectl set bytes '.[{"$hex": "ff00"}]' 1
kshapectl set bytes '.["\ud83d\ude00\u00e9\u20ac"]' 2
holds "bytes that are not UTF-8 come out as hex" '[[{"$hex":"ff00"},1],["😀é€",2]]' bytes
holds "and are a key in a path" 1 bytes '.[{"$hex":"FF00"}]'

kshapectl create tags --set
for member in '"b"' 1 '"b"' 1.0 '"a"'; do kshapectl push tags . "$member"; done
holds "a Set is an array, without repeats" '["b",1,"a"]' tags
kshapectl delete tags '.[1]'
holds "delete takes a member" $'"b"\n"a"' tags --lines
kshapectl create queue --array
holds "an empty array has no lines" "" queue --lines

echo '{"b": 1, "a": [2]}' >"$scratch/file.json"
check_output "load is silent" "" kshapectl load new "$scratch/file.json"
holds "and creates its store" '{"b":1,"a":[2]}' new
load_bytes new '1\n"two"\n[3]' --lines --at .a
holds "load --lines --at puts an array at a path" '{"b":1,"a":[1,"two",[3]]}' new
kshapectl load new - --map <<<'{"x": {"y": 1}}'
check_match "load --map makes only the outermost a Map" '^\{"type":"map".*\{"type":"object"' \
	eval 'kshapectl inspect new --json; kshapectl inspect new .x --json'

check_match "inspect shows a Map's table and chains" \
	$'^type  map\nid    [0-9]+\ntable\n  form      small\n.*\n  live      1\n.*\nchains\n  bucket  indices  keys\n  [0-9 ]{8}0        "x"$' \
	kshapectl inspect new
check_match "an object's properties" $'\nproperties\n  shape +offset [a-z ]* name\n  [0-9]+ +0 [a-z ]* y(\n|$)' \
	kshapectl inspect new .x
kshapectl push queue . 0.5
check_match "and an array's kind" $'\nkind +PACKED_DOUBLE\nlength +1\n' kshapectl inspect queue

check_output "destroy is silent" "" kshapectl destroy new
check_error "and the store is gone" 2 "no such store" kshapectl get new

run kshapectl --help
commands=$(sed -n 's/^  \([a-z]\+\).*/\1/p' <<<"$stdout" | xargs)
check_equal "--help lists every command" \
	"create list stat configure destroy load get set delete push add touch pop drain watch save restore inspect query run" \
	"$commands"

done_testing
