#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The examples do what they say.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

check "raw-ioctl.c builds with the ABI's header alone" \
	cc -Wall -Werror -Iinclude/uapi -o "$scratch/raw-ioctl" tools/examples/raw-ioctl.c
check_output "it reads back what it set" "answer = 42" "$scratch/raw-ioctl"
holds "and its store outlives it" '{"answer":42}' example
kshapectl destroy example

check_output "the rate limiter's four processes share each limit exactly" \
	"ada: 40 of 40 requests served
grace: 100 of 100 requests served
edsger: 100 of 2000 requests served" build/examples/rate-limiter

check "the demo runs" tools/examples/demo
tour=$stdout
check_equal "without a complaint" "" "$stderr"
shows() {
	check "it shows $1" grep -qE "$2" <<<"$tour"
}
shows "a changed record" '^\{"alpha_3":"aaa",.*"speakers":9000\}$'
shows "the shape tree" ' [0-9]{4} +3 .* "type"$'
shows "a kind change" 'array .* PACKED_SMI +PACKED_DOUBLE '
shows "an array's hole" 'HOLEY_DOUBLE +4 +[0-9]+ +1 '
shows "a table's holes" ' map +small +[a-z]+ +8 +6 +2 '
shows "bucket chains" '^ +[0-9]+ +[0-9]+ [0-9,]+ +[^ ]*"ko"'
check_output "and leaves no store" "" kshapectl list

kshapectl load codes <<<'"mine"'
check_error "it stops at a store that has one of its names" 2 "exists" tools/examples/demo
holds "and leaves that alone" '"mine"' codes

done_testing
