#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# What inspect draws, for Graphviz and on a terminal.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

cd "$scratch" || exit

# picture N FILTER: what jq makes of the Nth graph, as dot laid it out. A node is its text.
picture() {
	jq --raw-output --slurp '
		def texts: [._ldraw_[]? | .text // empty];
		def text: texts | join(" | ");
		def nodes: .objects[]? | select(.pos);
		def edges: . as $graph | .edges[] | select(.style != "invis") |
			.from = ($graph.objects[.tail] | text) | .to = ($graph.objects[.head] | text);
		def inches: .bb | split(",")[2:] | map(tonumber / 72) | max;
		.['"$1"'] | '"$2" drawn.json
}

chmod 666 /dev/kshape
kshapectl create s --mode 0644
kshapectl run --store s <<'END'
root.odd = new Map().set("gone", 0).set("a\"b\n\u001b[2J", 1).set("<b>&amp;</b>]]>", 2)
root.odd.set("\\N\\G\\", 3).set("é\uffff", 4).set(7, 5).delete("gone")
root.odd.set("€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€", 6)
root["<&\\N>"] = [1, 2, 3]; root["<&\\N>"].push(0.5); delete root["<&\\N>"][1]
root.list = [1]; root.list[4000] = 2
END
kshapectl set s '.odd[{"$hex": "ff3c"}]' 7
kshapectl load points <<<'[{"x": 1, "<y>": 0.5, "w": 1}, {"x": 2, "<y>": 1, "w": 2}, {"x": 3, "z": ""}]'
seq 3000 | sed 's/.*/"&":0/' | paste -sd, | sed 's/.*/{&}/' | kshapectl load large --map
seq 1000 | sed 's/.*/{"id":0,"a&":0,"b":0}/' | kshapectl load many --lines

# dot is slow to start in an emulator, so one run does them all.
{
	kshapectl inspect s .odd --dot
	as_nobody kshapectl inspect s .odd --dot
	kshapectl inspect large --dot
	kshapectl inspect s '.["<&\\N>"]' --dot
	kshapectl inspect points '.[2]' --dot
	kshapectl inspect many '.[999]' --dot
} >all.dot
check_output "Graphviz takes each picture with no warning" "" eval 'dot -Tjson all.dot 2>&1 >drawn.json'

check_output "a table has each key as text" '1: "a\"b\n\u001b[2J"
2: "<b>&amp;</b>]]>"
3: "\\N\\G\\"
4: "é\uffff"
5: 7
6: "€€€€€€€€€€€€€€€€€€€€…
7: {"$hex":"ff3c"}' picture 0 '[edges.to] | sort[]'
check_equal "in the chains that inspect lists" \
	"$(kshapectl inspect s .odd --json | jq -r '[.chains[] | [.bucket] + .indices |
		range(1; length) as $i | "\(.[$i - 1])>\(.[$i])"] | sort[]')" \
	"$(picture 0 '[edges | "\(.from | sub(":.*"; ""))>\(.to | sub(":.*"; ""))"] | sort[]')"
check_output "a reader gets no buckets, and is told why" \
	$'0\nChains are not drawn: that needs write permission' \
	picture 1 '([nodes] | length), (texts[] | select(startswith("Chains")))'
check_match "a large table is cut, and says so" \
	$'^The first 16 of 2[0-9]{3} chains[^\n]*\n[0-9]+–8191 not drawn\ntrue$' \
	picture 2 '(texts[], (nodes | text) | select(test("first|not drawn"))), inches < 20'
check_output "an array has its path through the kinds" 's .["<&\\N>"]
1. wider-value: PACKED_SMI to PACKED_DOUBLE
2. delete: PACKED_DOUBLE to HOLEY_DOUBLE
PACKED_SMI 1 PACKED_DOUBLE
PACKED_DOUBLE 2 HOLEY_DOUBLE' picture 3 'texts[0], (texts[] | select(test("^.\\. "))),
	(edges | select(.penwidth == "2") | .from + .label + .to)'
check_output "the shape tree has the objects of each shape" \
	'0 objects | {} -> 0 objects | "x": smi
0 objects | "x": smi -> 2 objects | "<y>": double | "w": smi
0 objects | "x": smi -> 1 object | "z": tagged' \
	picture 4 'edges | .from + " -> " + .to | gsub("shape [0-9]+: "; "")'
check_output "a large tree keeps the object's own shape, and counts what it leaves out" \
	'0 objects | "id": smi | + 1966 shapes, 983 objects
1 object | "a1000": smi | "b": smi
19
true' picture 5 '(nodes | text | select(test("[+]|a1000")) | sub("shape [0-9]+: "; "")),
	([nodes] | length), inches < 20'
fails "a scalar has no picture" 2 "s: .list[0]: only a container has a picture; leave out --dot" \
	kshapectl inspect s '.list[0]' --dot

on_terminal 'kshapectl inspect s .odd; kshapectl inspect s .list' >screen
check_equal "a terminal gets a histogram of the chains" \
	"$(kshapectl inspect s .odd --json | jq -r '.table.chain_lengths | max as $most |
		to_entries[] | "\(.key) \(.value) \(.value * 50 / $most | ceil)"')" \
	"$(sed -n '/^buckets by/,/^$/p' screen | awk '/^ / { print $1, $2, length($3) }')"
check_output "and maps of the holes" "holes by index
  0  .#######
  # live  . hole
holes by index, 16 to a mark
     0  :$(repeat 63 .)
  1024  $(repeat 64 .)
  2048  $(repeat 64 .)
  3072  $(repeat 58 .)#
  # no holes  : half or more holes  . all holes" awk '/^[a-z]/ { on = /^holes by/ } on' screen
check_match "a pipe gets neither" $'\ncause +too-sparse$' kshapectl inspect s .list

done_testing
