# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Flatten the results of KUnit suites into TAP, one test for each case. The
# plan is the sum of the suites', so cases that never ran are missed.

/^    # Subtest: / {
	suite = $3
	next
}

/^    1\.\.[0-9]+$/ {
	planned += substr($1, 4)
	next
}

/^    (not )?ok [0-9]+ / {
	verdict = $1 == "ok" ? "ok" : "not ok"
	sub(/^    (not )?ok [0-9]+ /, "")
	print verdict, ++cases, "-", suite "." $0
	next
}

# Framing, and the parameters of a case that passed
/^ *(KTAP version|1\.\.|ok |# module:|# Subtest:|# Totals:|# .*: pass:)/ {
	next
}

{
	sub(/^ *(# )?/, "")
	print "#", $0
}

END {
	print "1.." planned + 0
}
