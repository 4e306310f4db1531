# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
#
# Completion of kshapectl for bash. 'kshapectl --complete' knows the commands and the
# data; this takes quotes off the line and puts them on the answers. It evaluates neither.

# Set words to those of the line up to the cursor, quote to the one that is still open, and
# escaped if a backslash ends it. COMP_WORDS has its quotes, and is also split at = and :.
_kshapectl_split() {
	local line=${COMP_LINE:0:COMP_POINT} word='' started='' character i

	for ((i = 0; i < ${#line}; i++)); do
		character=${line:i:1}
		if [[ $escaped ]]; then
			[[ $quote != \" || $character == [\"\\\$\`] ]] || word+=\\
			word+=$character escaped=''
		elif [[ $character == \\ && $quote != \' ]]; then
			escaped=\\
		elif [[ $character == "$quote" ]]; then
			quote=''
		elif [[ ! $quote && $character == [\'\"] ]]; then
			quote=$character
		elif [[ ! $quote && $character == [[:space:]] ]]; then
			[[ ! $started ]] || words+=("$word")
			word='' started=''
			continue
		else
			word+=$character
		fi
		started=yes
	done
	words+=("$word")
}

# Write text so that it means itself inside the open quote.
_kshapectl_quote() {
	local special

	case $quote in
	\') text=${text//\'/"'\\''"} ;;
	\")
		for special in \\ \" \$ \`; do
			text=${text//"$special"/"\\$special"}
		done
		text=${text//!/'"\!"'}
		;;
	*) [[ ! $text ]] || printf -v text %q "$text" ;;
	esac
}

# $2 is the end of the last word as it was typed, which each reply replaces.
_kshapectl() {
	local words=() quote='' escaped='' answers='' status=1 answer text

	COMPREPLY=()
	_kshapectl_split
	if [[ $3 != *[\<\>] ]]; then
		answers=$("${words[0]/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
		status=$?
	fi
	((status != 1)) || compopt -o default
	while IFS= read -r answer; do
		[[ $answer && $answer == "${words[-1]}"* ]] || continue
		# A path may go on.
		[[ $answer != .* && $answer != --*=.* ]] || compopt -o nospace
		text=${answer:${#words[-1]}}
		_kshapectl_quote
		COMPREPLY+=("${2%"$escaped"}$text")
	done <<<"$answers"
}

complete -F _kshapectl kshapectl
