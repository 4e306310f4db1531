# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Succeed if the input is what $shown shows, allowing for the block's mark.

function comparable(line) {
	if (mark == "numbers vary") {
		gsub(/[0-9]+/, "N", line)
		gsub(/ +/, " ", line)
	}
	return line
}

# Whether the lines from those two on agree.
function agree(i, j) {
	while (i <= count && j <= NR && shown[i] != "..." && comparable(shown[i]) == printed[j]) {
		i++
		j++
	}
	if (i > count || shown[i] != "...")
		return i > count && j > NR
	for (; j <= NR + 1; j++)
		if (agree(i + 1, j))
			return 1
	return 0
}

{ printed[NR] = comparable($0) "" }

END {
	count = split(ENVIRON["shown"], shown, "\n")
	exit !(mark == "rows vary" ? NR > 1 && shown[1] == printed[1] : agree(1, 1))
}
