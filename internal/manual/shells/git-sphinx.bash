# Completes git sphinx, git quiz and git receipts in bash. Git's own completion
# calls the function that is named after the subcommand.

# __git_sphinx_complete NAME [WORD...] completes what follows NAME on the line, as
# if it followed the words.
__git_sphinx_complete() {
	local name=$1 at=0 word
	shift
	until ((at >= COMP_CWORD - 1)) || [[ ${COMP_WORDS[at]} == "$name" || ${COMP_WORDS[at]} == *"git-$name" ]]; do
		at=$((at + 1))
	done
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		COMPREPLY+=("$word ")
	done < <(git-sphinx complete "$@" "${COMP_WORDS[@]:at+1:COMP_CWORD-at}" 2>/dev/null)
}

_git_sphinx() { __git_sphinx_complete sphinx; }
_git_quiz() { __git_sphinx_complete quiz quiz; }
_git_receipts() { __git_sphinx_complete receipts receipts; }

complete -o default -o nospace -F _git_sphinx git-sphinx
complete -o default -o nospace -F _git_quiz git-quiz
complete -o default -o nospace -F _git_receipts git-receipts
