# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# shellcheck disable=SC2154 # live.sh sets them
#
# pop and drain, which lose nothing whatever becomes of their output.

long=$(repeat 70000 x) # more than a pipe holds
kshapectl create work
kshapectl run --store work <<END
root.jobs = [{id: 1}, "second", "$long", {bad: NaN}, 5]
root.map = new Map([["a key that is long", "and a long value"], [[1], {b: 2}], ["c", 3]])
root.set = new Set([7, 8])
root.object = {a: 1}
root.closed = Object.preventExtensions({a: 1, b: [NaN, -Infinity]})
root.odd = new Map([["x", NaN]])
root.big = ["$long"]
END

check_output "pop takes an array's first element" '{"id":1}' kshapectl pop work .jobs
check_output "a Map's oldest entry" '["a key that is long","and a long value"]' kshapectl pop work .map
check_output "a Set's oldest member" 7 kshapectl pop work .set
check_output "and an object's first property" '["a",1]' kshapectl pop work .object
check_error "an empty container gives status 1, silently" 1 '^$' kshapectl pop work .object
fails "a scalar has no entries" 2 "work: .jobs[0]: 'pop' does not apply to this string; see its --help" \
	kshapectl pop work '.jobs[0]'

put_back=$'\n'"kshapectl: the entry was put back; 'pop --discard' drops one"
fails "pop to a broken pipe" 2 "cannot write the output: Broken pipe$put_back" \
	to_broken_pipe kshapectl pop work .jobs
check_output "puts the element back in front" '"second"' kshapectl pop work .jobs
fails "an interrupted pop" 143 "cannot write the output: Terminated$put_back" \
	interrupted kshapectl pop work .jobs
check_output "does too" "\"$long\"" kshapectl pop work .jobs
fails "as does one of NaN" 2 "work: .jobs[0].bad: JSON has no NaN or Infinity$put_back" \
	kshapectl pop work .jobs
check_output "which --discard gets past" 5 eval 'kshapectl pop work .jobs --discard; kshapectl pop work .jobs'
fails "pop of a Map to a full disk" 2 "cannot write the output: No space left on device$put_back" \
	to_full_disk kshapectl pop work .map
holds "puts the entry back at the end" '[["c",3],[[1],{"b":2}]]' work .map
check_error "what cannot go back goes to standard error" 2 $'so it follows: .*\n\\["a",1\\]$' \
	to_full_disk kshapectl pop work .closed
check_error "even with NaN in it" 2 $'so it follows: .*\n\\["b",\\[NaN,-Infinity\\]\\]$' \
	kshapectl pop work .closed

check_output "drain prints all" $'["c",3]\n[[1],{"b":2}]' kshapectl drain work .map --lines
check_output "and leaves nothing" '{}' kshapectl drain work .map

kept=$'\n'"kshapectl: the data is kept, and the next drain gives it; 'drain --discard' drops it"
fails "drain to a broken pipe" 2 "cannot write the output: Broken pipe$kept" \
	to_broken_pipe kshapectl drain work .set
kshapectl push work .set 9
fails "and then to a full disk" 2 "cannot write the output: No space left on device$kept" \
	to_full_disk kshapectl drain work .set
has_figures "is counted" work '"undelivered":1,'
check_output "the next drain gives just that data" '[8]' kshapectl drain work .set
check_equal "and says that more waits" \
	"kshapectl: work: .set: that was kept from an earlier drain; drain again for the newer data" "$stderr"
check_output "which the one after gives" '[9]' kshapectl drain work .set
check_equal "without remark" "" "$stderr"

fails "an interrupted drain" 143 "cannot write the output: Terminated$kept" \
	interrupted kshapectl drain work .big
check_output "keeps all, also what it had written" "[\"$long\"]" kshapectl drain work .big
fails "a drain of NaN" 2 "work: .odd.x: JSON has no NaN or Infinity$kept" kshapectl drain work .odd
check_output "is dropped by --discard" "" kshapectl drain work .odd --discard
has_figures "and then nothing is kept" work '"undelivered":0,'
