# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Turn the Markdown that docs/ uses into scdoc's source. A table becomes a list of
# terms, since a terminal has no room for columns of sentences.

BEGIN {
	manual["cli.md"] = "kshapectl(1)"
	manual["library.md"] = "libkshape(3)"
	manual["abi.md"] = "kshape(4)"
	print ""
}

# Put a backslash before each of the characters.
function escape(text, characters,    out, i, c) {
	for (i = 1; i <= length(text); i++) {
		c = substr(text, i, 1)
		out = out (index(characters, c) ? "\\" : "") c
	}
	return out
}

function link(label, target) {
	sub(/#.*/, "", target)
	if (target !~ /^[a-z0-9-]+\.md$/)
		return label
	if (!(target in manual))
		return label " (" target ")"
	return index(manual[target], label "(") == 1 ? manual[target] : label " in " manual[target]
}

function resolve_links(text,    out, parts) {
	while (match(text, /\[[^][]+\]\([^)]+\)/)) {
		split(substr(text, RSTART + 1, RLENGTH - 2), parts, /\]\(/)
		out = out substr(text, 1, RSTART - 1)
		text = substr(text, RSTART + RLENGTH)
		out = out link(parts[1], parts[2])
	}
	return out text
}

# Code and strong text become bold, and emphasis is underlined.
function inline(text,    out, span, mark) {
	text = resolve_links(text)
	while (match(text, /`[^`]+`|\*\*[^*]+\*\*|\*[A-Za-z][^*`]*\*/)) {
		out = out escape(substr(text, 1, RSTART - 1), "\\*_")
		span = substr(text, RSTART + 1, RLENGTH - 2)
		mark = substr(text, RSTART, 2) ~ /^\*[^*]/ ? "_" : "*"
		if (substr(text, RSTART, 2) == "**")
			span = substr(span, 2, length(span) - 2)
		out = out mark escape(span, "\\*_") mark
		text = substr(text, RSTART + RLENGTH)
	}
	out = out escape(text, "\\*_")
	return out ~ /^[][#|:;-]/ ? "\\" out : out
}

function end_block() {
	if (paragraph != "")
		print bullet inline(paragraph) "\n"
	paragraph = bullet = ""
	columns = 0
}

function split_row(cells,    row, count, i) {
	row = $0
	gsub(/\\\|/, SUBSEP, row)
	count = split(substr(row, 2), cells, "|") - 1
	for (i = 1; i <= count; i++) {
		gsub(/^ +| +$/, "", cells[i])
		gsub(SUBSEP, "|", cells[i])
	}
	return count
}

# A heading such as `KSHAPE_OP_` is the start of each name below it.
function is_prefix(heading) {
	return heading ~ /^`.*_`$/
}

function start_table(    caption) {
	columns = split_row(headings)
	caption = headings[1] (columns == 2 ? " / " headings[2] : "")
	gsub(/[`*]/, "", caption)
	if (caption != "" && !is_prefix(headings[1]))
		print "_" escape(caption, "\\_") ":_\n"
}

function table_row(    cells, i, label, text) {
	split_row(cells)
	for (i = 1; i <= columns; i++) {
		label = columns > 2 && !is_prefix(headings[i]) ? headings[i] ": " : ""
		if (is_prefix(headings[i])) {
			gsub(/`[A-Z0-9_]+`/, headings[i] "&", cells[i])
			gsub(/``/, "", cells[i])
		}
		if (i > 1 && cells[i] != "")
			text = text (text == "" ? "\t" : "++\n") inline(label cells[i])
	}
	print inline(cells[1]) "\n" text "\n"
}

# What is typed as it stands is bold, and a placeholder is underlined.
function synopsis(text,    out, word) {
	while (match(text, /[a-z-]+|[A-Z]+/)) {
		word = substr(text, RSTART, RLENGTH)
		out = out substr(text, 1, RSTART - 1) (word ~ /^[A-Z]/ ? "_" word "_" : "*" word "*")
		text = substr(text, RSTART + RLENGTH)
	}
	return out text
}

/^```/ {
	end_block()
	print "```" (literal ? "\n" : "")
	literal = !literal
	next
}
literal { print escape($0, "\\`"); next }
/^$|^<!--.*-->$/ { end_block(); next }
/^# / { print "# DESCRIPTION\n"; next }
/^## / { print "# " toupper(substr($0, 4)) "\n"; next }
/^### / { print substr($0, 2) "\n"; next }
/^\|-/ { next }
/^\|/ { if (columns) table_row(); else start_table(); next }
/^    / && paragraph == "" { print synopsis(substr($0, 5)) "\n"; next }
/^- / { end_block(); bullet = "- "; sub(/^- /, "") }
{ sub(/^ +/, ""); paragraph = paragraph (paragraph == "" ? "" : " ") $0 }
END { end_block() }
