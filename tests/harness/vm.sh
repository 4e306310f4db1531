#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# tools/vm/run passes on what a command does, and fails when the kernel does.

# shellcheck source=tests/tap.sh
. tests/tap.sh

vm() {
	tools/vm/run --no-tools "$@"
}

# with_faults KERNEL SCRIPT: with the modules of faults/ in the directory $0.
with_faults() {
	local kernel

	kernel=$(tools/vm/kernel "$1") &&
		cp -ruT tests/harness/faults "$scratch/$1" &&
		env -u MAKEFLAGS make -s -C "$kernel/build" M="$scratch/$1" modules >&2 &&
		vm --kernel "$1" -- bash -ec "$2" "$scratch/$1"
}

head -c 3000000 /dev/urandom >"$scratch/noise"
vm -- sh -c 'cat; printf %s "$0" >&2; exit 42' $'it\'s "$one"\nword' \
	<"$scratch/noise" >"$scratch/echo" 2>"$scratch/errors"
check_equal "the exit status is the command's" 42 $?
check "standard input and output carry any bytes" cmp "$scratch/noise" "$scratch/echo"
check_match "arguments and standard error arrive intact" $'it\'s "\\$one"\nword$' \
	cat "$scratch/errors"

check_output "--no-load leaves the module out, and only TMPDIR can be written" "$PWD" \
	vm --no-load -- sh -ec 'test ! -e /sys/module/kshape
		insmod "$KSHAPE_MODULES/kshape.ko"
		touch "$TMPDIR/file"
		touch "$0/file" || pwd' "$scratch"

check_error "a hang fails the run" 125 "timed out" vm --timeout 8 -- sleep 1000
check_error "a crash fails the run" 125 "Kernel panic" \
	vm -- sh -c 'echo c >/proc/sysrq-trigger'

check_error "a warning fails the run" 125 "WARNING: .*the kernel reported a fault" \
	with_faults stock 'insmod "$0/faults.ko" fault=warn'
check_error "a module that stays fails the run" 125 "cannot unload faults" \
	with_faults stock 'insmod "$0/faults.ko" fault=pin_module'

# This kernel is slow to boot, so one run serves all its checkers: after each
# fault it prints what the harness would find. KASAN turns lockdep off.
check_error "a leak fails the run" 125 "memory leaked; " with_faults debug '
	. tools/vm/reports.sh
	for fault in invert_locks sleep_in_reader shift_too_far use_after_free leak; do
		dmesg -C
		insmod "$0/faults.ko" fault=$fault
		rmmod faults
		dmesg | find_reports || true
	done'
reports=$stdout
check_match "KASAN reports" "KASAN: slab-use-after-free" echo "$reports"
check_match "UBSAN reports" "UBSAN: shift-out-of-bounds" echo "$reports"
check_match "lockdep reports" "circular locking" echo "$reports"
check_match "sleeping under RCU is reported" "sleeping function" echo "$reports"

run with_faults debug '
	for filter in mixed unstarted mixed.pass absent; do
		tests/run-kunit "$0/suites.ko" $filter | grep -v "^#"
		rmmod suites
	done'
check_equal "KUnit's results become TAP, and missing cases stay in the plan" \
	"ok 1 - mixed.passes
not ok 2 - mixed.fails
ok 3 - mixed.skips # SKIP on purpose
1..3
1..1
ok 1 - mixed.passes
1..1
1..0" "$stdout"

done_testing
