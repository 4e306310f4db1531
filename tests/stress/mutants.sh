#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The torture test fails, and for the right reason, when the module is broken.
# Each fault is made in a copy of the tree.

# shellcheck source=tests/tap.sh
. tests/tap.sh

original=$PWD
cp -r Kbuild Makefile include module tests tools "$scratch"
cd "$scratch" || exit

torture() {
	tools/vm/run --kernel "$1" --no-tools --with torture -- \
		env DURATION=40 build/tests/torture torture. 2>&1
}

# mutant NAME KERNEL FILE FUNCTION SED-COMMAND REGEX: the run fails, and says REGEX.
mutant() {
	sed -i "/^[a-z].*[ *]$4(/,/^}/ { $5 }" "$3"
	if cmp -s "$3" "$original/$3"; then
		fail "$1" "the edit '$5' no longer applies to $4() in $3"
		return
	fi
	run torture "$2"
	cp "$original/$3" "$3"
	if ((status)) && grep -m1 -E "$6" <<<"$stdout" >"$scratch/.reason"; then
		pass "$1"
		sed 's/^#* */# /' "$scratch/.reason"
	else
		fail "$1" "expected: $6" "status: $status" "$stdout"
	fi
}

# The duel and the check of histories race to see it.
lost_update='kernel.c.*subject_in.* not 1000|history of an object is not linearisable'

mutant "without the grace period before a free" debug \
	module/core/reclaim.c empty_graveyard '/synchronize_rcu/d' \
	'KASAN: slab-use-after-free'
mutant "without the lock of an object's slots" kcsan \
	module/object/change.c kshape_update_slot '/lock_bh/d' \
	"$lost_update"
mutant "without the optimised tier's guard on the shape" kcsan \
	module/exec/fields.c offset_in 's/likely(shape == step->shapes\[0\])/shape/' \
	'queries.c.*sound_rows is'
mutant "without the comparison in a compare and set" kcsan \
	module/object/change.c kshape_update_slot 's/!is_met(.*)$/false)/' \
	"$lost_update"
mutant "without the wake-up of watchers" kcsan \
	module/core/attention.c kshape_wake_watchers '/wake_up/d' \
	'stack of .* (rally|watcher)'
mutant "without the release that publishes a value" kcsan \
	module/core/word.h kshape_word_replace 's/smp_store_release(slot, word)/*slot = word/' \
	'KCSAN: data-race'

done_testing
