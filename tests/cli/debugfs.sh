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

tracing=/sys/kernel/debug/tracing
if [[ $KSHAPE_KERNEL != @(stock|lts) ]]; then
	skip "each change has its tracepoint" "only Debian's kernels have tracing"
	done_testing
fi
echo 1 >$tracing/events/kshape/enable
kshapectl run <<'END'
const m = new Map().set(1, 1).set(2, 1).set(3, 1).set(4, 1).set(5, 1)
const a = [1]; a.push(1.5)
const o = {"a\n\"b": 1, c: 2}; o.c = "x"; delete o["a\n\"b"]
const f = u => u.x
%PrepareFunctionForOptimization(f); f({x: 1}); %OptimizeFunctionOnNextCall(f); f({x: 1})
f({y: 1, x: 2})
END
echo 0 >$tracing/events/kshape/enable
check_output "each change has its tracepoint, with keys escaped" \
	'rehash small:4 small:8 grow ""
kind_change PACKED_SMI PACKED_DOUBLE wider-value ""
shape_transition shape shape add "a\x0a\x22b"
field_widen smi tagged wider-value "c"
dictionary shape dictionary delete ""
cache_state uninitialised monomorphic first-use "x"
tier_up baseline optimised:1 asked ""
deopt optimised:1 baseline wrong-shape ""' \
	awk 'sub(/.* kshape_/, "") && !seen[$1]++ {
		gsub(/: store=[0-9]+ id=[0-9]+|[a-z]+=/, ""); gsub(/shape:[0-9]+/, "shape"); print
	}' $tracing/trace
check_output "and a format with no quote inside it, which perf could not parse" "" \
	awk -F '"' '/^print fmt/ && NF != 3' $tracing/events/kshape/*/format

done_testing
