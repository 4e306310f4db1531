#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# The files under debugfs have the right figures, whatever the keys are.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

cd /sys/kernel/debug/kshape || exit

# columns FILE NAME...: those columns of each row, found by their headings.
columns() {
	awk -v names="${*:2}" '
		NR == 1 { for (i = 1; i <= NF; i++) place[$i] = i; count = split(names, name); next }
		{ for (i = 1; i <= count; i++) printf "%s%s", $place[name[i]], i < count ? " " : "\n" }
	' "$1"
}

# chained STORE: "INDEX KEY" for each link of each chain, in the order of the entries.
chained() {
	columns "$1/chains" indices keys |
		awk '{ n = split($1, at, ","); split($2, key, ","); while (n) { print at[n], key[n]; n-- } }' |
		sort -n
}

kshapectl load s --map <<<'{"a":0, "b":[1,2,3], "c":{"x":1,"y":2}, "d":{"x":3,"y":4}, "e":{"x":5,"z":6}}'
kshapectl delete s .a
kshapectl push s .b 0.5
kshapectl delete s '.b[1]'
kshapectl set s '.[7]' 7

check_output "a store has its files" "arrays chains functions ics shapes stats tables transitions" eval 'cd s; echo *; cd ..'
check_output "stats counts what is there" $'root map\nmaps 1\nsets 0\narrays 1\nobjects 3\nshapes 4' \
	awk '/^(root|maps|sets|arrays|objects|shapes) / { print $1, $2 }' s/stats
check_equal "and agrees with stat" "$(kshapectl stat s | sed -n '/^\(id\|mode\|max_bytes\) /s/  */ /p')" \
	"$(sed -n '/^\(id\|mode\|max_bytes\) /s/  */ /p' s/stats)"

check_output "tables shows the hole, and the growth" "map small 8 5 1 1 0 0" \
	columns s/tables type form capacity live holes grow compact shrink
read -r buckets lengths < <(columns s/tables buckets chain_lengths)
check_output "its histogram covers each bucket and entry" "$buckets 5" \
	awk -F, '{ for (i = 1; i <= NF; i++) { all += $i; live += $i * (i - 1) } print all, live }' <<<"$lengths"
check_output "chains has each live entry once" $'1 "b"\n2 "c"\n3 "d"\n4 "e"\n5 7' chained s
check_equal "in as many chains as the histogram has" $((buckets - ${lengths%%,*})) \
	"$(columns s/chains bucket | sort -u | wc -l)"

check_output "arrays shows the kind and the hole" "HOLEY_DOUBLE 4 1" columns s/arrays kind length holes
check_equal "transitions shows how it got there" \
	$'array PACKED_SMI PACKED_DOUBLE\narray PACKED_DOUBLE HOLEY_DOUBLE' \
	"$(columns s/transitions subject from to | grep ^array)"
check_output "shapes counts the objects of each" $'0 - {}\n0 0 "x"\n2 1 "y"\n1 1 "z"' \
	columns s/shapes objects offset name
check_output "and links each to its parent" $'{} "x"\n"x" "y"\n"x" "z"' \
	awk '{ name[$1] = $3 } NR > 1 { print name[$2], $3 }' < <(columns s/shapes shape parent name)
check_match "ics has no sites to show" '^ *id +state +shapes +hits +misses [a-z_ ]* name$' cat s/ics

iso=/usr/share/iso-codes/json/iso_639-3.json
kshapectl load iso $iso
check_equal "like records share a shape" \
	"$(jq '[[.. | objects | keys_unsorted] | group_by(.)[] | length] | sort[]' $iso)" \
	"$(columns iso/shapes objects | grep -vx 0 | sort -n)"

key='"\n 9 9 \"x\",\u001b\u007f\u009b\\"'
kshapectl load hostile --map <<<"{$key: {$key: 1}}"
kshapectl set hostile '.[{"$hex":"ff0a00"}]' 1
check_output "chains escapes a hostile key" \
	'0 "\x0a\x209\x209\x20\x22x\x22\x2c\x1b\x7f\xc2\x9b\x5c"'$'\n''1 "\xff\x0a\x00"' chained hostile
for file in chains shapes transitions; do
	check_output "which adds no line or field to $file" "" \
		awk 'NR == 1 { fields = NF } NF != fields; END { if (NR < 2) print "no rows" }' hostile/$file
done
check_output "and nothing unprintable anywhere" "" env LC_ALL=C awk '/[^ -~]/' hostile/*

kshapectl destroy s
check_output "a store takes its files with it" "hostile iso" eval 'echo *'

done_testing
