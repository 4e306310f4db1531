# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Sums gcov's listings of the files under module/ in the directory "root". A header
# is listed once for each object, and its line counts as run if any of them ran it.

BEGIN { FS = ":" }

$2 == 0 && $3 == "Source" {
	file = index($4, root "module/") == 1 ? substr($4, length(root) + 1) : ""
}

file && $1 ~ /^ *([0-9]+\*?|#####)$/ && $2 > 0 {
	place = file ":" ($2 + 0)
	if (!(place in text))
		lines[file]++
	text[place] = substr($0, length($1 $2) + 3)
	if ($1 !~ /#/ && !(place in reached)) {
		reached[place]
		run[file]++
	}
}

function row(name, some, all) {
	return sprintf("%-36s %5d of %5d %6.1f%%", name, some, all, 100 * some / all)
}

END {
	sorted = "sort -t: -k1,1 -k2,2n"
	for (place in text)
		if (!(place in reached))
			print place ":" text[place] | sorted
	close(sorted)
	print ""
	fflush()
	for (file in lines) {
		print row(file, run[file], lines[file]) | sorted
		total_run += run[file]
		total += lines[file]
	}
	close(sorted)
	print row("total", total_run, total)
}
