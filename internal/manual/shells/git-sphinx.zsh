#compdef git-sphinx git-quiz git-receipts
#description hold a push or commit until its author can say what it does

# Completes git sphinx, git quiz and git receipts in zsh. Its completion for git
# calls the function that is named after the subcommand.

_git-sphinx() {
	local -a typed=("${(@)words[2,CURRENT]}") found
	local name=${${words[1]:t}#git-}
	[[ $name == (quiz|receipts) ]] && typed=("$name" "${typed[@]}")
	found=(${(f)"$(git-sphinx complete "${typed[@]}" 2>/dev/null)"})
	if (( $#found )); then
		found=("${(@)found/$'\t'/:}")
		_describe 'git sphinx' found
	else
		_files
	fi
}

_git-quiz() { _git-sphinx "$@" }
_git-receipts() { _git-sphinx "$@" }

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
	_git-sphinx "$@"
else
	compdef _git-sphinx git-sphinx git-quiz git-receipts
fi
