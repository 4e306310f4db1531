# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Turn a header of libkshape into the Markdown of the manual page called "page".
# The first comment starts "libkshape: SUMMARY.", and each later one, kernel-doc or
# plain, describes the declarations that follow it up to a blank line.

function emit(text) {
	body = body text "\n"
}

# Mark up kernel-doc's @parameter, %CONSTANT and &struct, and calls and errors.
function prose(text,    out, word) {
	gsub(/&struct/, "struct", text)
	gsub(/docs\//, "", text)
	while (match(text, /@[a-z_]+((->|\.)[a-z_]+)*|%[A-Z][A-Z0-9_]+|-E[A-Z0-9]+|kshape_[a-z0-9_]+\(\)/)) {
		word = substr(text, RSTART, RLENGTH)
		sub(/^%/, "", word)
		out = out substr(text, 1, RSTART - 1) (sub(/^@/, "", word) ? "*" word "*" : "`" word "`")
		text = substr(text, RSTART + RLENGTH)
	}
	return out text
}

function sentence(text) {
	return (text ~ /^kshape_/ ? text : toupper(substr(text, 1, 1)) substr(text, 2)) "."
}

function emit_comment(    i, line, in_example) {
	for (i = 1; i <= lines; i++) {
		line = comment[i]
		if ((line ~ /^\t/) != in_example) {
			emit("```")
			in_example = !in_example
		}
		if (i == 1 && sub(/^(struct [a-z_]+|[a-z0-9_]+\(\)) - /, "", line))
			line = sentence(line) "\n"
		else if (line ~ /^@[a-z0-9_]+: /)
			line = "- " line
		sub(/^Return:/, "**Returns:**", line)
		emit(in_example ? substr(line, 2) : prose(line))
	}
	emit(in_example ? "```\n" : "")
	lines = 0
}

# The name of what the code declares, with () if it is a function.
function title() {
	if (match(code, /^(struct|enum) [a-z_]+ \{/))
		return substr(code, 1, RLENGTH - 2)
	if (match(code, /^#define [A-Z0-9_]+/))
		return substr(code, 9, RLENGTH - 8)
	if (match(code, /kshape_[a-z0-9_]+\(/))
		return substr(code, RSTART, RLENGTH) ")"
}

# The headers are wider than a manual page.
function prototype(text,    parts, count, i, out, line) {
	gsub(/[ \t\n]+/, " ", text)
	sub(/;? $/, ";", text)
	count = split(text, parts, ", ")
	line = parts[1]
	for (i = 2; i <= count; i++) {
		if (length(line parts[i]) > 64) {
			out = out line ",\n"
			line = "        " parts[i]
		} else {
			line = line ", " parts[i]
		}
	}
	return out line "\n"
}

function end_item(    name) {
	name = title()
	if (name ~ /\)$/) {
		calls = calls ", " substr(name, 1, length(name) - 2)
		code = prototype(code)
	}
	if (name != "")
		emit("### " name "\n\n```\n" code "```\n")
	emit_comment()
	code = ""
}

function add_to_comment(line) {
	sub(/ ?\*\/$/, "", line)
	sub(/^(\/\*\*?| \*) ?/, "", line)
	if (summary == "" && sub(/^libkshape: /, "", line)) {
		summary = substr(line, 1, index(line, ".") - 1)
		line = substr(line, length(summary) + 2)
	}
	# A parameter's text goes on in lines that start with a tab, as an example does.
	if (lines && comment[lines] ~ /^@/ && sub(/^\t[ \t]*/, " ", line))
		comment[lines] = comment[lines] line
	else if (lines || line != "")
		comment[++lines] = line
}

/SPDX-License/ { next }
/^\/\*/ && code != "" { end_item() }
/^\/\*|^ \*/ { add_to_comment($0); next }
/^#(if|endif|include|pragma|define LIBKSHAPE)|^struct [a-z_]+;$/ { next }
/^\{$/, /^\}$/ { next }
/^$/ { end_item(); next }
{ code = code $0 "\n" }

END {
	end_item()
	print "## Name\n\n" page calls " - " summary "\n"
	print "## Synopsis\n\n```\n#include <libkshape.h>\n```\n"
	print "Compile and link with `pkg-config --cflags --libs libkshape`.\n"
	print "## Description\n\n" body
	print "## Return value\n"
	print "Unless it says otherwise, a call that returns an int gives 0 or a negative errno,"
	print "which `kshape_strerror()` puts in words. `kshape`(4) lists the errors.\n"
	print "## See also\n\n`kshapectl`(1), `libkshape`(3), `kshape`(4)"
}
